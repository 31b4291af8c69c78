"""Functions that cannot be followed, judged by running them on every profile."""

import itertools
import math
import os
import random
import statistics
import time
from decimal import Decimal
from fractions import Fraction

import pytest

import symagg
from symagg.core.errors import Undecided, UsageError
from symagg.enumeration.tables import _as_table
from symagg.kernel import trust

SMALL = {"scale": "1..4:1", "reviewers": 3, "papers": 2}
AXIOMS = [
    "consensus",
    "efficiency",
    "consistency",
    "strategy-proofness",
    "rank-strategy-proofness",
    "monotonicity",
    "unanimity",
    "anonymity",
    "betweenness",
    "participation",
    "independence",
    "shift-invariance",
    "homogeneity",
    "self-duality",
]


def first_counts_double(scores):
    return (scores[0] + sum(scores)) / (len(scores) + 1)


def dips_at_three(scores):
    return statistics.median_low(scores) - 2 * (sum(scores) == 9 and scores[-1] == 3)


def spread_above_the_least(scores):
    return min(scores) + 1 / (sum(scores) - 7)


def hidden(function):
    """The same program, behind a step that the reader refuses."""
    return lambda scores: function([float.fromhex(float(each).hex()) for each in scores])


@pytest.mark.slow
@pytest.mark.parametrize("function", [first_counts_double, dips_at_three, spread_above_the_least])
def test_the_table_gives_the_verdict_that_the_solver_gives(function, verdict):
    results = symagg.check(hidden(function), *AXIOMS, look_past=False, **SMALL).results
    for axiom, by_table in zip(AXIOMS, results, strict=True):
        by_solver = verdict(function, axiom, **SMALL)
        assert by_solver.verdict != "unknown", axiom
        assert (by_table.verdict, by_table.size) == (by_solver.verdict, by_solver.size), axiom
        if by_table.verdict == "holds":
            assert "enumeration" in by_table.methods and trust.REPEATABLE in by_table.assumes, axiom


def test_a_function_of_the_whole_profile_is_tabulated():
    def above_the_rest(profile):
        means = {paper: statistics.fmean(profile.recommendations(paper)) for paper in profile.papers}
        return {paper: math.erf(mean - statistics.fmean(means.values())) for paper, mean in means.items()}

    flags = {"scale": "1..3:1", "reviewers": 2, "papers": 2, "look_past": False}
    results = symagg.check(above_the_rest, "monotonicity", "independence", **flags).results
    assert [each.verdict for each in results] == ["holds", "violated"]


CALLS = itertools.count()


def reads_the_clock(scores):
    return max(scores) * (time.time() > 0)


def is_rarely_random(scores):
    return random.choice(scores) if sum(scores) == 1000 else float(f"{max(scores)}")


def counts_its_calls(scores):
    return max(scores) + (next(CALLS) > 10**9)


def knows_its_process(scores):
    return max(scores) + os.getpid()


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (reads_the_clock, "clock"),
        (is_rarely_random, "random"),
        (counts_its_calls, "state"),
        (knows_its_process, "fresh process"),
    ],
)
def test_an_answer_that_depends_on_more_than_the_marks_proves_nothing(function, cause, verdict):
    result = verdict(function, "monotonicity", scale="1..3:1", reviewers=2, papers=1)
    assert result.verdict == "unknown" and cause in result.reason


@pytest.mark.parametrize(
    ("error", "flags", "expected"),
    [
        (1e-12, {}, "holds"),
        (1e-6, {}, "unknown"),
        (1e-2, {}, "violated"),
        (1e-6, {"tolerance": 1e-7}, "violated"),
    ],
)
def test_a_difference_between_noise_and_the_tolerance_decides_nothing(error, flags, expected):
    rule = hidden(lambda scores: max(scores) + error)
    (result,) = symagg.check(rule, "consensus", look_past=False, **SMALL, **flags).results
    assert result.verdict == expected
    assert expected != "unknown" or "--tolerance" in result.reason


def running_total(scores):
    total = 0
    for score in scores:
        total += score
    return total


def test_as_run_judges_the_rounding_too(verdict):
    flags = {"scale": "0..1:0.1", "reviewers": 3, "papers": 1}
    assert verdict(running_total, "anonymity", **flags).verdict == "holds"
    result = verdict(running_total, "anonymity", as_run=True, **flags)
    one, other = ([float(Fraction(r.overall)) for r in case.reviews] for case in result.counterexample.cases)
    assert sorted(one) == sorted(other) and running_total(one) != running_total(other)


@pytest.mark.slow
def test_as_run_proves_nothing_where_it_cannot_try_every_profile(verdict):
    assert (
        verdict(running_total, "consensus", as_run=True, papers=1, reviewers=1, timeout=1).verdict
        == "unknown"
    )
    with pytest.raises(UsageError, match="lower --reviewers"):
        symagg.check(running_total, "consensus", as_run=True, scale="0..100:1", reviewers=6)


def by_type(scores):
    return scores[0] + isinstance(scores[0], int)


def test_on_whole_marks_a_rule_must_hold_for_ints_and_for_floats(verdict):
    result = verdict(by_type, "consensus", integers=True)
    assert (result.verdict, result.counterexample.numbers) == ("violated", "int")
    assert verdict(by_type, "consensus", integers=True, numbers="float").verdict == "holds"
    assert verdict(by_type, "consensus").verdict == "holds"


def test_a_type_on_which_the_function_always_raises_is_left_out(verdict):
    result = verdict(lambda scores: [0, 1, 2][max(scores)], "consensus", scale="0..2:1")
    assert (result.verdict, result.scope.numbers) == ("holds", ("int",))


def test_an_annotation_gives_the_type(verdict):
    def in_decimals(scores: list[Decimal]):
        return max(scores) * Decimal("1.0")

    def in_ints(scores: list[int]):
        return int(max(scores))

    assert verdict(in_decimals, "consensus").scope.numbers == ("decimal",)
    assert "--integers" in verdict(in_ints, "consensus").warnings[-1]


def test_ints_are_refused_on_a_scale_with_fractions(verdict):
    with pytest.raises(UsageError, match="add --integers"):
        verdict(by_type, "consensus", numbers="int")


def test_a_call_that_always_fails_is_bad_input(verdict):
    with pytest.raises(UsageError, match="seems to want a dict"):
        verdict(lambda scores: scores["overall"], "consensus")


@pytest.mark.parametrize("blank", [1, 2, 3])
def test_a_call_that_takes_only_abstentions_is_bad_input(verdict, blank):
    with pytest.raises(UsageError, match="fails on every profile"):
        verdict(lambda scores: scores.index(blank), "consensus", scale="1..3:1", abstain=blank)


def test_a_call_is_tried_only_on_panels_that_the_scope_has(verdict):
    def for_one(scores):
        (only,) = scores
        return only

    with pytest.raises(UsageError, match="fails on every profile"):
        verdict(for_one, "consensus", reviewers="2..3", papers=1, partial=True)
    assert verdict(for_one, "consensus", reviewers="2..3", papers=2, partial=True).verdict == "undefined"


@pytest.mark.slow
def test_floats_lose_no_pair_of_large_marks_that_are_in_proportion():
    def spiked(scores):
        return float(f"{max(scores):.4f}") + 50 * ([round(each / 100.1) for each in scores] == [6, 9])

    report = symagg.check(spiked, "homogeneity", scale="0..1001:100.1", reviewers="2..2", papers=1)
    assert report.results[0].verdict == "violated"


@pytest.mark.parametrize("axiom", ["betweenness", "monotonicity"])
def test_as_run_a_tie_meets_a_weak_inequality(axiom, verdict):
    flags = {"scale": "1..3:1", "reviewers": 2, "papers": 2, "as_run": True}
    assert verdict(lambda scores: max(scores), axiom, **flags).verdict == "holds"
    assert verdict(lambda scores: -max(scores), axiom, **flags).verdict == "violated"


def test_answers_of_different_shapes_make_no_table():
    with pytest.raises(Undecided, match="different shapes"):
        _as_table([(1.0, 2.0), None, (1.0, 2.0, 3.0)], None)
