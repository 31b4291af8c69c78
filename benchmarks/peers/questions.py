"""A question, and its axiom as a peer's user would state it: a predicate on a flat list of marks."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations, product
from typing import Any, NamedTuple

from benchmarks.peers import rules

LOW, HIGH = 0, 10


class Size(NamedTuple):
    reviewers: int
    papers: int

    def __str__(self) -> str:
        return f"{self.reviewers} x {self.papers}"


@dataclass(frozen=True)
class Question:
    rule: str
    """A function in `rules`, or `lpq:2,2`, which is given one criterion."""
    axiom: str
    scope: Size
    integers: bool = True

    @property
    def function(self) -> Callable[..., Any] | None:
        return getattr(rules, self.rule, None)

    @property
    def margin(self) -> float:
        """For rounding. CVXPY is off by 1e-4 at a tie, and a float beside whole numbers slows CrossHair."""
        if not self.function:
            return 1e-3
        return 0 if self.integers else 1e-6

    def sizes(self) -> list[Size]:
        """In symagg's order, without those that have too few papers for the axiom."""
        fewest = 2 if self.axiom in ("efficiency", "consistency") else 1
        counts = product(range(1, self.scope.reviewers + 1), range(fewest, self.scope.papers + 1))
        return sorted(map(Size._make, counts), key=lambda size: (size.reviewers * size.papers, size))

    def mark_count(self, size: Size) -> int:
        reviews = size.reviewers * size.papers
        extra = {"consensus": 1 - size.reviewers, "strategy-proofness": size.papers}.get(self.axiom, 0)
        return reviews * (1 if self.function else 2) + extra

    def __str__(self) -> str:
        return f"{self.rule}, {self.axiom}, {self.scope}{'' if self.integers else ', reals'}"


class Finding(NamedTuple):
    """A counterexample of this size, or a proof for every size up to it."""

    violated: bool
    size: Size
    seconds_lost: float = 0
    """On smaller sizes that were left open. They are not counted, as a user might have skipped those."""


def size_by_size(
    question: Question, deadline: float, is_violated: Callable[[Size, float], bool | None], hunting: bool
) -> Iterator[Finding]:
    """When hunting for a counterexample, an open size is left after its share of the time."""
    sizes, all_proved, lost = question.sizes(), True, 0.0
    for index, size in enumerate(sizes):
        started = time.perf_counter()
        seconds = (deadline - started) / (len(sizes) - index if hunting else 1)
        violated = is_violated(size, seconds) if seconds > 0 else None
        if violated is None and (spent := time.perf_counter() - started) >= seconds:
            lost += spent
        all_proved &= violated is False
        if violated or all_proved:
            yield Finding(bool(violated), size, lost)
        if violated or not (all_proved or hunting):
            return


class Logic(NamedTuple):
    """So that the axioms serve Z3's terms as well as numbers."""

    all: Callable[..., Any] = all
    any: Callable[..., Any] = any
    implies: Callable[..., Any] = lambda premise, conclusion: not premise or conclusion()
    sorted: Callable[..., Any] = sorted
    margin: float = 0


def is_kept(
    question: Question, size: Size, marks: Sequence[Any], scores_of: Callable[..., Any], logic: Logic
) -> Any:
    """The peers are given the symmetries: only the first reviewer lies, and the first papers are judged."""
    remaining = iter(marks)

    def panels(count: int) -> list[list[Any]]:
        return [[next(remaining) for _ in range(size.reviewers)] for _ in range(count)]

    criteria = [] if question.function else panels(size.papers)

    def is_valid(overall: list[list[Any]]) -> Any:
        """Each reviewer is monotone in the criterion."""
        return logic.all(
            [
                logic.any([criteria[a][reviewer] > criteria[b][reviewer], mark <= overall[b][reviewer]])
                for a, b in permutations(range(len(criteria)), 2)
                for reviewer, mark in enumerate(overall[a])
            ]
        )

    def consensus() -> Any:
        return abs(scores_of(overall, criteria)[0] - overall[0][0]) <= logic.margin

    def efficiency() -> Any:
        pairs = list(zip(logic.sorted(overall[0]), logic.sorted(overall[1]), strict=True))

        def is_ahead() -> Any:
            a, b, *_ = scores_of(overall, criteria)
            if question.axiom == "efficiency":
                return a >= b - logic.margin
            return logic.all([a >= b - logic.margin, logic.any([a > b, logic.all(x == y for x, y in pairs)])])

        return logic.implies(logic.all(x >= y for x, y in pairs), is_ahead)

    def strategy_proofness() -> Any:
        def distance(reported: list[list[Any]]) -> Any:
            scores = scores_of(reported, criteria)
            gaps = [score - panel[0] for score, panel in zip(scores, overall, strict=True)]
            return abs(gaps[0]) if len(gaps) == 1 else sum(gap * gap for gap in gaps)

        told = [[next(remaining), *panel[1:]] for panel in overall]
        return logic.implies(is_valid(told), lambda: distance(told) >= distance(overall) - logic.margin)

    agreed = [[next(remaining)] * size.reviewers] if question.axiom == "consensus" else []
    overall = agreed + panels(size.papers - len(agreed))
    axioms = {"consensus": consensus, "strategy-proofness": strategy_proofness}
    return logic.implies(is_valid(overall), axioms.get(question.axiom, efficiency))


def paper_by_paper(function: Callable[..., Any]) -> Callable[..., list[Any]]:
    return lambda overall, criteria: [function(panel) for panel in overall]
