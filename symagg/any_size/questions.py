"""An axiom on panels of unknown size, as one formula that has no solution if the rule keeps it.

Each axiom's own predicate is asked of the few reviews that it reads. The rest of a panel is summarised.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

from symagg.any_size.following import LEAST_SIZE, PrunedBySize, score_on
from symagg.any_size.jumps import may_jump
from symagg.any_size.panels import Panel
from symagg.any_size.rankings import Merged
from symagg.any_size.shapes import OTHER_SIZE, SIZE, Case, Seen, asks_only_for_a_score, profiles_of
from symagg.any_size.smooth import smooth_facts
from symagg.any_size.summaries import Others
from symagg.any_size.unknowns import EACH, RealPanels, Row, Unknowns
from symagg.any_size.wholes import in_whole_numbers
from symagg.axioms import Situation, continuity, domination, manipulation
from symagg.axioms.setups import Setup
from symagg.core.domain import Domain
from symagg.core.errors import UsageError
from symagg.core.profile import Profile, Review
from symagg.encoding.piecewise import Piecewise, flat
from symagg.logic import all_of, any_of
from symagg.problems.problem import Problem
from symagg.rules import PythonRule
from symagg.smt import terms
from symagg.smt.terms import ONE, ZERO, Condition, Term, Value
from symagg.smt.walking import is_nonlinear, nodes_of, substitute
from symagg.usercode.calling import panel_arguments


@dataclass
class Question:
    """For a problem in one typing, and one of its cases."""

    problem: Problem
    deadline: float
    case: Case
    others: list[Others] = field(default_factory=list)
    scored: list[tuple[PythonRule, Panel, Piecewise]] = field(default_factory=list)
    new_marks: list[tuple[Others, Value]] = field(default_factory=list)
    """Reviews whose marks the axiom changes. It asks nothing where that leaves the scale."""
    was_compared: bool = False
    """With the untouched function, by the gate."""

    def __post_init__(self) -> None:
        self.unknowns = Unknowns(
            self.problem.scope, self.case.criteria, lambda test: self.feasibility.is_impossible(test)
        )
        self.sizes = [each for each in (SIZE, OTHER_SIZE) if any(each is n for n in self.case.sizes)]
        self.counts = self.unknowns.counts = list(self.sizes)
        """The variables that are numbers of reviews."""
        self.least_size = max(LEAST_SIZE, self.case.coalition + 1)
        self.given = all_of(each >= self.least_size for each in self.sizes)
        self.unknowns.meanings[OTHER_SIZE] = lambda real: real(SIZE) // 3 + LEAST_SIZE
        if self.case.is_split:
            self.part = self.unknowns.new("part", _some_part)
            self.counts.append(self.part)
            self.given = all_of([self.given, self.part >= 1, self.part + 1 <= SIZE])
        self.feasibility = PrunedBySize(self.counts, self.given)
        seen = profiles_of(self)
        scores = [
            {paper: self.score(index, panel) for paper, (panel, _) in each.items()}
            for index, each in enumerate(seen)
        ]
        pieces = [piece for *_, piece in self.scored]
        self.refusal = next((each.refusal for each in pieces if each.refusal), None)
        self.unfollowed = any_of(each.unfollowed for each in pieces)
        self.is_never_followed = any(each.value is None for each in pieces)
        self.violations = [False] if self.is_never_followed else self._violations(seen, scores)

    def _violations(self, seen: list[Seen], scores: list[dict[str, Any]]) -> list[Condition]:
        """Each is met by every violation. The last is the closest."""
        axiom = self.problem.axiom
        if isinstance(axiom, continuity.Continuity):
            return [any_of(may_jump(each, self.unknowns, self.new_row()) for each in flat(scores[0]["a"]))]
        if asks_only_for_a_score(self.problem, self.case):
            return [False]
        reviewers = tuple(str(number + 1) for number in range(self.case.coalition))
        profiles = [
            self.profile({p: [*map(self._as_read, rows)] for p, (_, rows) in s.items()}) for s in seen
        ]
        situation = self.problem.situation(Setup((), tuple(seen[0]), reviewers), profiles, scores)
        return self._bounds(situation)

    def _bounds(self, situation: Situation) -> list[Condition]:
        axiom = self.problem.axiom
        if isinstance(axiom, domination.ConsistencyWithScores):
            # A step that raises nothing must cost nothing.
            score_falls = domination.EfficiencyWithScores().violation(situation)
            return [any_of([axiom.violation(situation), score_falls])]
        if isinstance(axiom, manipulation.ApproximateStrategyProofness) and self.problem.scope.partial:
            return [axiom.gains(situation, "1")]  # On one of her papers, however many she has.
        bounds = axiom.violation_bounds(situation)
        return [*(bounds[:1] if bounds else ()), axiom.violation(situation)]

    def _as_read(self, row: Row) -> Row:
        return row.with_mark(row(self.recommendation(EACH)))

    def recommendation(self, row: Row) -> Value:
        """Its mark, or under an `f(criteria)` the score that it gets alone."""
        is_derived = self.problem.derives_overall and self.problem.axiom.reads_recommendations
        return row(self._derived) if is_derived else row.mark

    @cached_property
    def _derived(self) -> Value:
        row = self.new_row()
        score = self.in_marks(self.score(0, self.panel(row)))
        return substitute([score], {a: b for a, b in zip(row, EACH, strict=False) if isinstance(a, Term)})[0]

    def in_marks(self, score: Any) -> Value:
        """For a score that serves as a mark."""
        if isinstance(score, tuple):
            raise UsageError("a sort key stands for a recommendation")
        return ZERO if score is None else self.problem.in_marks(score)

    @property
    def blank(self) -> Fraction:
        """The mark of an abstention. For `none` it is one off the scale, which the function gets as None."""
        scope = self.problem.scope
        return scope.scale.ends[0] - 1 if scope.abstention is None else scope.abstention

    def profile(self, rows: dict[str, list[Row]]) -> Profile:
        has_confidence = self.problem.scope.confidence_scale is not None
        reviews = (
            Review(
                str(number),
                paper,
                row.mark,
                row.criteria[: self.case.criteria],
                row.confidence if has_confidence else None,
            )
            for paper, panel in rows.items()
            for number, row in enumerate(panel, 1)
        )
        return Profile(tuple(reviews), self.problem.scope.scale.ends)

    def arguments(self, rule: PythonRule, rows: list[Row]) -> dict[str, Any]:
        if self._has_nones:
            rows = [row.with_mark(None) if (row.mark == self.blank) is True else row for row in rows]
        profile = self.problem.as_seen_by(rule, self.profile({"a": rows}))
        return panel_arguments(rule, profile.reviews, profile.scale)

    @property
    def _has_nones(self) -> bool:
        return self.problem.scope.abstain == "none" and self.problem.axiom.name == "abstention"

    def score(self, case: int, panel: Panel) -> Any:
        rule = self.problem.rule_for(case).as_function()
        piece = next((each for by, on, each in self.scored if by is rule and on is panel), None)
        if piece is None:
            is_none = self._has_nones and not panel.is_on_scale and EACH.mark == self.blank
            piece = score_on(
                rule, self.arguments(rule, [EACH]), panel, is_none, self.feasibility, self.deadline
            )
            self.scored.append((rule, panel, piece))
        return piece.value

    def panel(self, *sources: Others | Row) -> Panel:
        return Panel.of(self.unknowns, *sources)

    def new_others(self, count: Value) -> Others:
        self.others.append(Others(self.unknowns, count))
        return self.others[-1]

    def all_but(self, size: Value, few: int) -> list[Others]:
        return [] if size is ONE else [self.new_others(size - few)]

    def parts(self) -> list[Others]:
        size = self.case.sizes[0]
        return [*map(self.new_others, (self.part, size - self.part) if self.case.is_split else (size,))]

    def remarked(self, others: Others, mark: Value) -> Panel:
        self.new_marks.append((others, mark))
        return self.panel(others).viewed(mark)

    def is_in_scope(self, panel: Panel, rows: list[Row]) -> bool:
        """For a sample of a panel, whose marks the axiom may have changed."""
        is_changed = bool(self.new_marks) and not panel.is_on_scale
        return not is_changed or all(self._is_mark(row.mark) for row in rows)

    def _is_mark(self, value: Value) -> Condition:
        return all_of([is_on(self.unknowns.marks, value), self.unknowns.is_given(value)])

    def new_row(self) -> Row:
        owner = object()
        return self.unknowns.row(lambda real: real.rows(owner, ONE)[0])

    @cached_property
    def _facts(self) -> tuple[Condition, Condition]:
        near = [fact for each in self.others for fact in each.facts()]
        near += self.unknowns.facts
        further = [fact for each in self.others for fact in each.further_facts()]
        return all_of(near), all_of([*further, *self.unknowns.facts])

    @property
    def facts(self) -> Condition:
        return self._facts[0]

    @property
    def further_facts(self) -> Condition:
        return self._facts[1]

    @cached_property
    def goals(self) -> list[Condition]:
        """A panel without a score, or a violation."""
        _ = self._facts  # They name more reviews, whose new marks are on the scale too.
        marks = [row(mark) for others, mark in self.new_marks for row in others.members()]
        is_valid = all_of(map(self._is_mark, marks))
        doubts: dict[bool, list[Condition]] = {True: [], False: []}
        for _, panel, piece in self.scored:
            doubts[panel.is_on_scale] += [piece.unfollowed, piece.undefined]
        return [
            any_of([*doubts[True], all_of([is_valid, any_of([*doubts[False], each])])])
            for each in self.violations
        ]

    @cached_property
    def linear_facts(self) -> Condition:
        return _linear_part(all_of([self.facts, self.further_facts]))

    @cached_property
    def smooth_facts(self) -> Condition:
        return smooth_facts(all_of([self.facts, self.further_facts, self.goals[-1]]))

    @property
    def has_products(self) -> bool:
        return any(each.products.items() for each in self.others)

    def lemmas(self) -> list[str]:
        axiom = self.problem.axiom
        is_approximate = isinstance(axiom, manipulation.ApproximateStrategyProofness)
        used = {
            "lemma/summaries": True,
            "lemma/few-papers": axiom.papers_needed and not self.problem.has_coalitions,
            "lemma/one-mark-at-a-time": isinstance(axiom, domination.Efficiency),
            "lemma/linear-bounds": len(self.violations) > 1 or is_approximate,
            "lemma/products": self.has_products,
            "lemma/merging": self.unknowns.has_made(Merged),
            "lemma/summaries-are-continuous": isinstance(axiom, continuity.Continuity),
        }
        return [*(name for name, applies in used.items() if applies), *axiom.lemmas]

    def formulas(self, sizes: Condition) -> Iterator[Condition]:
        """From the cheapest relaxation to the closest."""
        smooth, sizes = self.smooth_facts, all_of([sizes, self.given])
        wholes = [*self.counts, *self.unknowns.wholes]
        for goal in self.goals:
            yield all_of([sizes, self.linear_facts, _linear_part(smooth), goal])
            if smooth is not True:
                yield all_of([sizes, self.facts, _linear_part(smooth), goal])
                yield all_of([sizes, self.linear_facts, _linear_part(smooth), smooth_facts(goal), goal])
            if not is_nonlinear(nodes_of([goal])):
                yield in_whole_numbers(all_of([sizes, self.linear_facts, _linear_part(smooth), goal]), wholes)
        for further in dict.fromkeys([True, self.further_facts]):
            yield (closest := all_of([sizes, self.facts, further, smooth, self.goals[-1]]))
            yield in_whole_numbers(closest, wholes)


def _some_part(real: RealPanels) -> Fraction:
    """For samples: any number from 1 to one less than all."""
    return Fraction(1 + hash(real.draw()) % (int(real(SIZE)) - 1))


def is_on(scale: Domain, value: Value) -> Condition:
    low, high = scale.ends
    if scale.listed:
        return any_of(value == each for each in scale.listed)
    steps = (value - low) / scale.step if scale.step else ZERO
    return all_of([low <= value, value <= high, math.floor(steps) == steps])


def _linear_part(fact: Condition) -> Condition:
    """Something that the fact implies."""
    if not is_nonlinear(nodes_of([fact])):
        return fact
    return terms.connect(fact.op, map(_linear_part, fact.args)) if fact.op in ("and", "or") else True
