"""Past a bounded scope: a verdict on every number of reviewers, and the brief look of each `holds`."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile

from symagg.any_size.following import LEAST_SIZE
from symagg.core.errors import UsageError
from symagg.core.scope import LIMITS, LIMITS_WHEN_PARTIAL, Size
from symagg.engines.rule import EngineCall
from symagg.kernel.any_size import Sizes
from symagg.kernel.faithfulness import Unfaithful
from symagg.kernel.gate import Evidence, Theorem, admit
from symagg.kernel.known_rules import KnownRule, lemma_for
from symagg.kernel.statements import HoldsForAnyReviewers, NoWitnessFrom, conclude
from symagg.problems.problem import Problem
from symagg.search.advice import settled_part, steps_to_every_size
from symagg.search.by_summaries import BySummaries
from symagg.search.examination import METHODS
from symagg.search.method import Method
from symagg.search.results import Result
from symagg.search.verdicts import Search
from symagg.usercode.reach import things_reached

SECONDS_TO_LOOK = 0.2
MOST_SLOWDOWN = 4
"""On a shared processor the look is stretched as the search was, so that it does as much."""
SHARE_TO_LOOK = 0.1
SECONDS_FOR_A_SUSPECT = 1.5
"""Once the summaries fail at some size past the scope, a counterexample is worth this much more."""
SECONDS_FOR_ALL_SIZES = 12.0
SECONDS_FOR_ONE_SIZE = 1.0
SHARE_TO_TRY_AGAIN = 0.1
"""Of the time left, where the summaries have settled nothing either way. The machine may just be slow."""
SIZES_WITHOUT_SUMMARIES = 12


def looked_past(search: Search, result: Result, seconds_so_far: float, busy_seconds: float) -> Result:
    """The verdict stays. It may gain "any number of reviewers", or a counterexample beyond its scope."""
    search.report(result)
    slowdown = min(MOST_SLOWDOWN, max(1, seconds_so_far / max(busy_seconds, 0.01)))
    seconds = max(SECONDS_TO_LOOK * slowdown, SHARE_TO_LOOK * seconds_so_far)
    summaries = BySummaries(search.problem, min(search.deadline, time.monotonic() + seconds))
    with suppress(UsageError):  # What the function returns outside the scope is no fault of the question.
        if theorem := _for_any_reviewers(search, summaries, seconds):
            return replace(result.proved_by(theorem), as_asked=result)
        deadline = summaries.deadline = min(search.deadline, time.monotonic() + seconds)
        counts = _sizes_mentioned(search.problem)
        if suspect := _some_suspect(summaries):
            deadline = summaries.deadline = min(search.deadline, deadline + SECONDS_FOR_A_SUSPECT)
            smaller = range(search.problem.scope.reviewers[1] + 1, suspect)
            counts = [next((n for n in smaller if summaries.suspects(n, seconds)), suspect)]
        for count in takewhile(lambda _: time.monotonic() < deadline, counts):
            found = Search(_with_reviewers(search.problem, count, count), deadline).run()
            if found.counterexample:
                warning = f"it holds in this scope, but is {found.verdict} with {count} reviewers"
                return replace(
                    result, beyond_scope=found.counterexample, warnings=(*result.warnings, warning)
                )
    return result


def for_every_size(search: Search, result: Result) -> Result:
    """From the verdict on the first few numbers of reviewers to one on all of them."""
    summaries, (least, most) = BySummaries(search.problem, search.deadline), search.problem.scope.reviewers
    theorem = _for_any_reviewers(search, summaries, SECONDS_FOR_ONE_SIZE)
    if not theorem and result.verdict == "holds" and (seconds := _seconds_to_try_again(summaries)):
        theorem = _for_any_reviewers(search, summaries, seconds)
    if theorem:
        return result.proved_by(theorem)
    is_smallest = result.size and result.size.reviews <= most + 1
    if is_smallest or result.verdict == "unknown" or time.monotonic() >= search.deadline:
        return result
    if result.size:
        most = result.size.reviews  # A size with more reviewers but fewer papers may come before it.
    elif _is_telling(summaries):
        most = LIMITS["reviewers"]
    else:
        most = max(most, SIZES_WITHOUT_SUMMARIES, *_sizes_mentioned(search.problem))
    problem = _with_reviewers(search.problem, least, min(most, _most_reviewers(search.problem)))
    larger = _LargerSizes(BySummaries(problem, search.deadline), search.problem.scope.reviewers[1])

    def standing(found: Result) -> Result:
        if found.counterexample:
            return found
        furthest = found if len(found.settled) > len(result.settled) or found.verdict == "holds" else result
        refusal = summaries.obstacle() or (larger.summaries.obstacle() if found.verdict == "holds" else None)
        steps = steps_to_every_size(
            refusal, found.next_steps, is_cut_short=time.monotonic() >= search.deadline
        )
        cause = refusal or "the summaries of a panel do not settle every number of reviewers"
        if furthest.verdict == "unknown":
            steps += settled_part(problem, furthest.settled)
        return furthest.unproved(cause, steps)

    def report(event: Result | str) -> None:
        if not result.size:
            search.report(event if isinstance(event, str) else standing(event))

    wider = Search(problem, search.deadline, report, methods=[lambda solver: larger, *METHODS])
    found = wider.run()
    if theorem := _for_any_reviewers(wider, larger.summaries, SECONDS_FOR_ALL_SIZES):
        return found.proved_by(theorem)
    if result.counterexample and not found.counterexample:
        return replace(result, minimal=False)
    return standing(found)


def _for_any_reviewers(search: Search, summaries: BySummaries, seconds: float) -> Theorem | None:
    whole = HoldsForAnyReviewers(search.problem)
    within, beyond = whole.obligations()
    assert isinstance(beyond, NoWitnessFrom)
    if search.theorem is None or search.theorem.statement != within:
        return None
    if lemma := lemma_for(search.problem):
        return conclude(whole, {within: search.theorem, beyond: admit(beyond, KnownRule(lemma))})
    if evidence := summaries.prove(Sizes(beyond.reviewers, is_open=True), seconds):
        try:
            return conclude(whole, {within: search.theorem, beyond: admit(beyond, evidence)})
        except Unfaithful as error:
            summaries.refusal = str(error)
    return None


def _is_telling(summaries: BySummaries) -> bool:
    """Summaries that fail where the search has a proof are too coarse to point at a size."""
    known = Sizes(max(summaries.problem.scope.reviewers[1], LEAST_SIZE), is_open=False)
    return bool(summaries.prove(known, SECONDS_FOR_ONE_SIZE))


def _seconds_to_try_again(summaries: BySummaries) -> float:
    """For the proof, before the search tries larger sizes, which may take all the time that is left."""
    following = Sizes(summaries.problem.scope.reviewers[1] + 1, is_open=False)
    if summaries.prove(following, SECONDS_FOR_ONE_SIZE):
        return 0 if _some_suspect(summaries) else SECONDS_FOR_ALL_SIZES
    if summaries.has_answered(following):
        return 0
    seconds = min(SECONDS_FOR_ALL_SIZES, SHARE_TO_TRY_AGAIN * (summaries.deadline - time.monotonic()))
    return seconds if seconds > SECONDS_FOR_ONE_SIZE else 0


def _some_suspect(summaries: BySummaries) -> int | None:
    """A number of reviewers at which the summaries fail. With the number fixed, a query is mostly linear."""
    most = summaries.problem.scope.reviewers[1]
    counts = (*_sizes_mentioned(summaries.problem)[:6], most + 1, most + 2, LIMITS["reviewers"])
    likely = (
        n for n in counts if most < n <= LIMITS["reviewers"] and summaries.suspects(n, SECONDS_FOR_ONE_SIZE)
    )
    return next(likely, None) if _is_telling(summaries) else None


class _LargerSizes(Method):
    """A method for the sizes past `few`."""

    def __init__(self, summaries: BySummaries, few: int) -> None:
        self.summaries, self.few = summaries, few

    def attempt(self, size: Size, solver_has_failed: bool) -> Evidence | None:
        if size.reviewers <= self.few:
            return None
        return self.summaries.prove(Sizes(size.reviewers, is_open=False), SECONDS_FOR_ONE_SIZE)


def _with_reviewers(problem: Problem, least: int, most: int) -> Problem:
    return replace(problem, scope=replace(problem.scope, reviewers=(least, most)))


def _most_reviewers(problem: Problem) -> int:
    return (LIMITS_WHEN_PARTIAL if problem.scope.partial else LIMITS)["reviewers"]


def _sizes_mentioned(problem: Problem) -> list[int]:
    """Past the scope, each whole number in the users' code, and the next."""

    def numbers() -> Iterator[int]:
        for rule in problem.functions:
            if rule.is_users and not isinstance(rule.function, EngineCall):
                yield from (each for each in things_reached(rule.function) if type(each) is int)

    sizes = {number + step for number in numbers() for step in (0, 1)}
    return sorted(each for each in sizes if problem.scope.reviewers[1] < each <= _most_reviewers(problem))
