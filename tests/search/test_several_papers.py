"""Approximate strategy-proofness on several papers, by the frontier of one, against brute force."""

import math
import statistics
import time
from fractions import Fraction
from itertools import combinations_with_replacement, product

import pytest

from symagg.core.errors import InternalError
from symagg.core.scope import ScopeFlags, Size
from symagg.frontiers.evidence import AddedUp, adds_up
from symagg.kernel.gate import Evidence, admit
from symagg.kernel.statements import NoWitness
from symagg.search.by_frontier import ByFrontier
from symagg.search.examination import Examiner
from symagg.search.requests import Request
from symagg.search.shrinking import Finding

MARKS = [Fraction(each) for each in range(4)]


def chair_counts_double(scores):
    return (scores[-1] + sum(scores)) / (len(scores) + 1)


def bonus_for_agreement(scores):
    return statistics.mean(scores) + (1 if max(scores) == min(scores) == 2 else 0)


def no_score_for_a_split(scores):
    return None if max(scores) - min(scores) == 3 else statistics.mean(scores)


def unfollowed_at_the_top(scores):
    return math.atan(scores[0]) if min(scores) == 3 else statistics.median_low(scores)


def method_for(rule, epsilon, delta, **flags):
    request = Request((rule,), f"approximate-strategy-proofness:{epsilon},{delta}", ScopeFlags(**flags), 60)
    deadline = time.monotonic() + 60
    return ByFrontier(Examiner(request.problem(deadline), deadline).solver)


def least_kept_square(rule, reviewers, papers, delta):
    def pairs(seat):
        return {
            (
                (rule(marks) - marks[seat]) ** 2,
                (rule([*marks[:seat], lie, *marks[seat + 1 :]]) - marks[seat]) ** 2,
            )
            for *marks, lie in product(MARKS, repeat=reviewers + 1)
        }

    chosen = (
        each for seat in range(reviewers) for each in combinations_with_replacement(pairs(seat), papers)
    )
    sums = (tuple(map(sum, zip(*each, strict=True))) for each in chosen)
    return min(after / before for before, after in sums if before >= delta**2)


@pytest.mark.parametrize("rule", [statistics.mean, chair_counts_double, bonus_for_agreement])
@pytest.mark.parametrize("delta", [Fraction(3, 2), Fraction(2)])
def test_the_threshold_is_the_one_that_every_profile_gives(rule, delta):
    gain = 1 - math.sqrt(least_kept_square(rule, 3, 2, delta))
    assert gain > 0

    def outcome(epsilon):
        method = method_for(
            lambda scores: rule(scores), round(epsilon, 4), delta, scale="0..3", integers=True
        )
        return method.attempt(Size(6, 3, 0, 2), True)

    assert isinstance(outcome(gain + 0.001), Evidence)
    assert isinstance(outcome(gain - 0.001), Finding)


@pytest.mark.slow
def test_an_irrational_threshold_is_settled_on_both_sides(verdict):
    scope = {"scale": "0..1", "reviewers": "5..5"}  # The least epsilon is 0.61602...
    kept = verdict("mean", "approximate-strategy-proofness:0.6161,0.4", **scope)
    assert (kept.verdict, kept.scope.any_number_of_papers) == ("holds", False)
    broken = verdict("mean", "approximate-strategy-proofness:0.616,0.4", **scope)
    assert (broken.verdict, broken.size.papers, broken.minimal) == ("violated", 3, True)


@pytest.mark.parametrize("rule", [no_score_for_a_split, unfollowed_at_the_top])
def test_a_rule_without_a_followed_score_everywhere_gets_no_proof(rule):
    assert method_for(rule, 1, 1, scale="0..3").attempt(Size(4, 2, 0, 2), True) is None


@pytest.mark.parametrize(
    ("rule", "flags"), [("calibrated-mean", {}), ("mean", {"coalition": 2}), ("lpq:2,3", {})]
)
def test_papers_that_are_tied_together_do_not_add_up(rule, flags):
    assert not adds_up(method_for(rule, 1, 1, **flags).problem, Size(4, 2, 0, 2))


def test_the_gate_takes_neither_an_open_frontier_nor_that_of_another_panel():
    method = method_for("mean", "0.1", 1, partial=True)
    panel = method.one_paper(Size(2, 2, 0, 1), time.monotonic() + 60)
    statement = NoWitness(method.problem, Size(4, 2, 0, 2))
    evidence = AddedUp(statement, [panel])
    assert not evidence.close(evidence.open[0], None, time.monotonic() + 60)
    with pytest.raises(InternalError):
        admit(statement, evidence)
    for size in (Size(6, 3, 0, 2), Size(3, 2, 0, 2)):
        with pytest.raises(InternalError):
            AddedUp(NoWitness(method.problem, size), [panel])
