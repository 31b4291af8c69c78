"""L(p,q) with an infinite exponent: the engine, the evaluator and CVXPY, no two of which share code."""

import math
import warnings
from dataclasses import replace
from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest

from symagg.core.errors import Undecided, UsageError
from symagg.exact.evaluation import exact_scores
from symagg.logic import at_most
from symagg.numeric import multipliers
from symagg.numeric.arrays import ReviewArrays
from symagg.numeric.convergence import NotConverged
from symagg.numeric.evaluation import evaluate
from symagg.numeric.inequalities import Rows
from symagg.rules import built_in_rule
from tests.numeric.profiles import drawn, scores, written

POLYHEDRAL = ["inf,inf", "1,inf", "inf,1", "inf,2", "inf,3", "inf,1.5"]
ROUND = ["2,inf", "3,inf", "1.5,inf"]


def by_cvxpy(rule, profile, slack=1e-8):
    """One step: each review's fitted value, or without criteria its paper's score."""
    cvxpy = pytest.importorskip("cvxpy")
    reviews, origin = profile.reviews, float(min(profile.scale[0], 0))
    fit = cvxpy.Variable(len(reviews))
    order = [
        fit[k] <= fit[m]
        for (k, one), (m, other) in permutations(enumerate(reviews), 2)
        if (at_most(one.criteria, other.criteria) if one.criteria else one.paper == other.paper)
    ]
    errors = fit - np.array([float(each.overall) for each in reviews])
    own = [errors[[k for k, r in enumerate(reviews) if r.reviewer == name]] for name in profile.reviewers]
    norms = cvxpy.hstack([cvxpy.norm(each, rule.p) for each in own])
    loss, accuracy = (
        cvxpy.norm(norms, rule.q),
        {"tol_gap_abs": 1e-11, "tol_gap_rel": 1e-11, "tol_feas": 1e-11, "max_step_fraction": 0.6},
    )
    with warnings.catch_warnings(action="ignore"):
        least = cvxpy.Problem(cvxpy.Minimize(loss), order).solve("CLARABEL", **accuracy)
        ties = norms <= norms.value + slack if 1 < rule.q < math.inf else loss <= least + slack
        cvxpy.Problem(cvxpy.Minimize(cvxpy.sum_squares(fit - origin)), [*order, ties]).solve(
            "CLARABEL", **accuracy
        )
    return fit.value, least


@pytest.mark.parametrize("exponents", POLYHEDRAL + ROUND)
def test_the_engine_agrees_with_the_evaluator(exponents):
    rule, undecided = built_in_rule(f"lpq:{exponents}"), 0
    for profile in map(drawn, range(16)):
        try:
            expected = {paper: float(score) for paper, score in exact_scores(rule, profile).items()}
        except Undecided:
            undecided += 1
        else:
            assert scores(rule.name, profile) == pytest.approx(expected, abs=1e-7)
    assert undecided <= (8 if exponents in ROUND else 0)


@pytest.mark.parametrize("exponents", POLYHEDRAL + ROUND)
def test_the_engine_agrees_with_cvxpy(exponents):
    """CVXPY's slack on a curved loss moves its minimiser by about the p-th root."""
    rule = built_in_rule(f"lpq:{exponents}")
    tolerance = {"3,inf": 2e-2, "2,inf": 2e-3, "1.5,inf": 2e-3, "inf,3": 2e-3}.get(exponents, 1e-4)
    for profile in map(drawn, range(8)):
        outcome = evaluate(rule, ReviewArrays.of(profile))
        fitted, least = by_cvxpy(rule, profile)
        assert outcome.loss == pytest.approx(least, abs=1e-7)
        assert outcome.fitted == pytest.approx(fitted, abs=tolerance)


@pytest.mark.parametrize(
    ("exponents", "text", "expected"),
    [
        ("inf,1", "1a 1; 2a 1; 1b 0; 2b 4", ["1/2", "1/2"]),
        ("inf,inf", "1a 1; 2a 1; 1b 0; 2b 4", [0, 2]),
        ("1,inf", "1a 1; 2a 1; 1b 0; 2b 4", [1, 2]),
        ("2,inf", "1a 0; 1b 0; 2a 4; 2b 0; 3a 2; 3b 3", [2, "5/6"]),
        ("inf,inf", "1a 0:4; 2b 1:2; 3c 2:9", [3, 3, 8]),
    ],
)
def test_values_from_the_definition(exponents, text, expected):
    rule, profile, expected = built_in_rule(f"lpq:{exponents}"), written(text), [*map(Fraction, expected)]
    assert list(exact_scores(rule, profile).values()) == expected
    assert list(scores(rule.name, profile).values()) == pytest.approx(expected)


@pytest.mark.parametrize("exponents", ["4,inf", "20,inf", "inf,20"])
def test_a_small_term_beside_a_high_power_is_still_placed(exponents):
    text = "1a 0; 2a 8; 3a 4; 1b 3; 2b 3; 3b 3" if exponents[0] != "i" else "1a 0; 2a 8; 3b 3; 4b 3.5; 3c 1"
    profile = written(text)
    expected = exact_scores(built_in_rule(f"lpq:{exponents}"), profile)
    assert scores(f"lpq:{exponents}", profile) == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("seed", [210, 236])
def test_a_reviewer_who_ties_with_the_worst_but_has_no_multiplier(seed):
    """CVXPY's slack then moves its minimiser by the fourth root, so the fit must be the limit of those."""
    rule, profile = built_in_rule("lpq:2,inf"), drawn(seed)
    fitted = evaluate(rule, ReviewArrays.of(profile)).fitted
    far, near = (by_cvxpy(rule, profile, slack)[0] for slack in (16e-8, 1e-8))
    assert fitted == pytest.approx(2 * near - far, abs=2e-3)


def test_the_norm_is_measured_from_the_low_end_of_a_negative_scale():
    profile = replace(written("1a 1; 2a 1; 1b -3; 2b 3"), scale=(Fraction(-3), Fraction(3)))
    assert exact_scores(built_in_rule("lpq:inf,inf"), profile) == {"a": -2, "b": 0}


def test_only_lpq_takes_an_infinite_exponent():
    assert built_in_rule("L(Inf, 3/2)").name == "lpq:inf,1.5"
    for name in ("linear:inf,1", "lpq:inf,p", "lpq:-inf,1", "lpq:inf,0.5"):
        with pytest.raises(UsageError, match="exponent"):
            built_in_rule(name)


def test_the_rounding_of_a_settled_value_does_not_stall_the_rest():
    profile = written("1a 3,3:5; 1b 3,1:4; 1c 3,2:1; 2a 1,1:1; 2b 2,3:5")
    rule = built_in_rule("lpq:3,inf")
    assert evaluate(rule, ReviewArrays.of(profile)).fitted[:3] == pytest.approx([5, 2.5, 2.5], abs=1e-7)


def test_a_search_that_runs_out_of_steps_gives_no_minimum(monkeypatch):
    at_most_5 = Rows(np.array([0]), np.array([0]), np.ones(1), np.array([5.0]))
    nearest_1 = multipliers.Programme(lambda x, _: (x - 1, np.ones(1)), at_most_5, np.ones(1, bool))
    assert nearest_1.solved(np.zeros(1))[0] == pytest.approx([1])
    monkeypatch.setattr(multipliers, "_MOST_STEPS", 0)
    with pytest.raises(NotConverged):
        nearest_1.solved(np.zeros(1))
