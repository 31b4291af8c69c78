"""Settling a number of reviewers, or all from there on, by the summaries of a panel."""

import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from symagg.any_size.questions import Question
from symagg.any_size.shapes import SIZE, obstacle_to_any_size
from symagg.any_size.smooth import smooth_facts
from symagg.core.errors import Undecided, UsageError
from symagg.kernel.any_size import Sizes, Summarised, subjects
from symagg.kernel.gate import NoSolution, Theorem, no_solution
from symagg.logic import all_of
from symagg.problems.problem import Problem
from symagg.smt.solver import solve, unobserved
from symagg.smt.terms import Condition, Value

FIRST_SECONDS = 0.06
"""For each relaxation in turn. Then each gets four times as long."""

NOT_FOLLOWED = "the function cannot be followed for every number of reviewers"
SECONDS_FOR_BLAME = 0.3

log = logging.getLogger(__name__)


class BySummaries:
    def __init__(self, problem: Problem, deadline: float) -> None:
        self.problem, self.deadline = problem, deadline
        self.refusal: str | None = None
        self._lucky: dict[int, int] = {}
        """For each question, the place of the relaxation that last gave a proof."""
        self._proofs: dict[Sizes, Summarised | None] = {}
        """None where the summaries allow a violation."""

    @cached_property
    def questions(self) -> Sequence[Question]:
        """Empty if none can be put, and `refusal` then says why."""
        return self._questions(SIZE)

    def _questions(self, size: Value) -> Sequence[Question]:
        if obstacle := obstacle_to_any_size(self.problem):
            self.refusal = f"a proof for every number of reviewers does not cover {obstacle}"
            return []
        try:
            questions = [Question(each, self.deadline, case) for each, case in subjects(self.problem, size)]
        except UsageError as error:  # Of a path that perhaps no panel takes. The search finds out.
            self.refusal = f"on some path through the function, {error}"
            return []
        if cause := next((each.refusal for each in questions if each.refusal), None):
            self.refusal = f"{NOT_FOLLOWED}, as {cause}"
        return [] if any(each.is_never_followed for each in questions) else questions

    def obstacle(self) -> str | None:
        """The refusal, unless it lies on a path that no panel takes."""
        is_of_a_path = bool(self.questions) and (self.refusal or "").startswith(NOT_FOLLOWED)
        return None if is_of_a_path and self._is_always_followed else self.refusal

    @cached_property
    def _is_always_followed(self) -> bool:
        beyond = self.problem.scope.reviewers[1] < SIZE
        doubts = (all_of([beyond, each.given, each.linear_facts, each.unfollowed]) for each in self.questions)
        with unobserved():
            return all(no_solution(solve(d, smooth_facts(d), timeout=SECONDS_FOR_BLAME)) for d in doubts)

    def prove(self, sizes: Sizes, seconds: float) -> Summarised | None:
        if sizes not in self._proofs and self.questions:
            started = time.monotonic()
            with suppress(Undecided):
                self._proofs[sizes] = self._settled(sizes, min(self.deadline, started + seconds))
            outcome = "proved" if self._proofs.get(sizes) else "not proved"
            log.info("  %s: %s by summaries, %.3f s", sizes, outcome, time.monotonic() - started)
        return self._proofs.get(sizes)

    def suspects(self, reviewers: int, seconds: float) -> bool:
        """Whether the summaries are seen to allow a violation with this many reviewers."""
        sizes = Sizes(reviewers, is_open=False)
        return not self.prove(sizes, seconds) and self.has_answered(sizes)

    def has_answered(self, sizes: Sizes) -> bool:
        """With a proof or a violation, before the time ran out."""
        return sizes in self._proofs

    def _settled(self, sizes: Sizes, deadline: float) -> Summarised | None:
        refutations: list[Theorem] = []
        questions = self.questions if sizes.panel is SIZE else self._questions(sizes.panel)
        if not questions or not all(map(sizes.fits, questions)):
            return None
        for index, question in enumerate(questions):
            formulas = sizes.formulas(question)
            same = (each for each in refutations if each.statement in [*map(NoSolution, formulas)])
            if not (theorem := next(same, None) or refuted(formulas, self._lucky.get(index), deadline)):
                return None
            self._lucky[index] = [NoSolution(each) == theorem.statement for each in formulas].index(True)
            refutations.append(theorem)
        return Summarised(self.problem, sizes, questions, refutations)


def refuted(formulas: list[Condition], lucky: int | None, deadline: float) -> Theorem | None:
    """Each formula is a relaxation of the last, so once that has a model there is no hope."""
    closest, seconds = formulas[-1], FIRST_SECONDS
    if lucky is not None and lucky < len(formulas):
        answer = solve(formulas[lucky], timeout=(deadline - time.monotonic()) / 2)
        if theorem := no_solution(answer):
            return theorem
    while time.monotonic() < deadline:
        for formula in formulas[:]:
            answer = solve(formula, timeout=min(seconds, deadline - time.monotonic()))
            if theorem := no_solution(answer):
                return theorem
            if answer.status == "sat" and formula is closest:
                return None
            if answer.status == "sat":
                formulas = [each for each in formulas if each is not formula]
        seconds *= 4
    raise Undecided("the time for the summaries ran out")
