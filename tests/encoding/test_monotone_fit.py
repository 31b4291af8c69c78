"""`monotone_fit`: its encoding, its exact values, its floats and CVXPY agree."""

import math
import random
import statistics
from fractions import Fraction
from itertools import permutations
from typing import get_args

import pytest

import symagg
from symagg import Profile, Review, monotone_fit
from symagg.core.errors import NoScore
from symagg.encoding.piecewise import Followed
from symagg.exact.numbers.algebraic import root
from symagg.logic import at_most
from symagg.minimising import Ties
from symagg.smt.solver import solve
from symagg.smt.terms import variable
from symagg.usercode.calling import converted, leaves_of
from symagg.usercode.reading import number_from, read_call
from symagg.usercode.runs import Run


def huber(residual):
    return residual**2 / 2 if abs(residual) <= 1 else abs(residual) - 0.5


def loss_of(up, down, curved, robust, width):
    def loss(r):
        kinks = up * max(r - width, 0) + down * max(-r, 0) / 10
        return kinks + robust * huber(r) + (curved * (r + width) ** 2 if r < -width else 0)

    return loss


def random_weights(draw):
    """Most are 0 and the rest small, so that ties abound."""
    return [draw.choice(each) for each in ((0, 1, 1), (0, 10, 10, 30), (0, 0, 1), (0, 0, 1), (0, 1, 2))]


def profile_of(count, criteria, mark):
    rows = [[mark() for _ in range(criteria + 1)] for _ in range(count)]
    return Profile(tuple(Review(str(k // 2), "ab"[k % 2], y, tuple(x)) for k, (y, *x) in enumerate(rows)))


def or_none(call, *arguments):
    try:
        return call(*arguments)
    except (ValueError, NoScore):
        return None


@pytest.mark.parametrize("seed", range(24))
def test_encoding_evaluator_and_floats_agree(seed):
    draw, names = random.Random(seed), iter(range(100))
    loss, ties = loss_of(*random_weights(draw)), get_args(Ties)[seed % 4]

    def rule(profile):
        return tuple(each.overall for each in monotone_fit(profile, loss, ties=ties).reviews)

    def finish(returned, *_):
        return tuple(map(number_from, returned))

    symbolic = profile_of(draw.randint(2, 4), seed % 3, lambda: variable(f"mark{next(names)}"))
    term = Followed(rule, finish, math.inf).on({"profile": symbolic})
    assert term.unfollowed is False
    for _ in range(3):
        values = {each: Fraction(draw.randint(-3, 3)) for each in leaves_of(symbolic.reviews)}
        profile = Profile(converted(symbolic.reviews, values.get))
        exact, floats = or_none(rule, profile), or_none(rule, converted(profile, float))
        assert or_none(read_call, rule, {"profile": profile}, Run(root), finish) == exact
        assert term.undefined is (exact is None) is (floats is None)
        if exact:
            assert {type(each) for each in exact} == {Fraction} and floats == pytest.approx(exact, abs=1e-9)
            given = [mark == value for mark, value in values.items()]
            same = symagg.logic.all_of(a == b for a, b in zip(term.value, exact, strict=True))
            assert solve(*given, same, timeout=60).status == "sat"
            assert solve(*given, ~same, timeout=60).status == "unsat"


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.slow
def test_against_cvxpy(seed):
    cvxpy = pytest.importorskip("cvxpy")
    draw = random.Random(seed)
    up, down, curved, robust, width = weights = [1, *random_weights(draw)[1:]]
    loss, profile = loss_of(*weights), profile_of(150, 3, lambda: draw.randint(-3, 5))
    exact = [each.overall for each in monotone_fit(profile, loss).reviews]
    floats = [each.overall for each in monotone_fit(converted(profile, float), loss).reviews]
    assert floats == pytest.approx(exact, abs=1e-9)
    pairs = permutations(enumerate(each.criteria for each in profile.reviews), 2)
    lower, upper = map(list, zip(*((k, m) for (k, x), (m, z) in pairs if at_most(x, z)), strict=True))
    assert all(exact[k] <= exact[m] for k, m in zip(lower, upper, strict=True))
    fit, overall = cvxpy.Variable(150), [each.overall for each in profile.reviews]
    r = overall - fit
    total = up * cvxpy.pos(r - width) + down * cvxpy.pos(-r) / 10 + robust * cvxpy.huber(r) / 2
    total = cvxpy.sum(total + curved * cvxpy.pos(-r - width) ** 2)
    least = cvxpy.Problem(cvxpy.Minimize(total), [fit[lower] <= fit[upper]]).solve(solver="CLARABEL")
    assert sum(loss(y - h) for y, h in zip(overall, exact, strict=True)) == pytest.approx(least, abs=1e-5)


def test_each_tie_break():
    profile = Profile((Review("1", "a", 4, (0,)), Review("1", "b", -2, (1,))))
    fits = [monotone_fit(profile, abs, ties=ties).recommendations("a") for ties in get_args(Ties)]
    assert fits == [[0], [-2], [4], [1]]


ONE_REVIEW = Profile((Review("1", "a", 1, (1,)),))


@pytest.mark.parametrize(
    ("profile", "loss", "message"),
    [
        (ONE_REVIEW, lambda r: r, "no minimum"),
        (ONE_REVIEW, lambda r: min(r**2, 4), "not convex"),
        (ONE_REVIEW, lambda r: r != 0, "not convex"),
        (ONE_REVIEW, lambda r: r**4, "not linear or quadratic"),
        (ONE_REVIEW, 2, "must be a function"),
        ([1, 2], abs, "needs a symagg.Profile"),
        (Profile((Review("1", "a", math.nan),)), abs, "finite numbers"),
        (Profile((Review("1", "a", 1, (None,)),)), abs, "finite numbers"),
        (Profile((Review("1", "a", 1), Review("1", "b", 1, (1,)))), abs, "same number of criteria"),
    ],
)
def test_errors(profile, loss, message):
    with pytest.raises(ValueError, match=message):
        monotone_fit(profile, loss)


def method(loss, ties="least-norm"):
    def rule(profile):
        fit = monotone_fit(profile, loss, ties=ties)
        return {paper: statistics.mean(fit.recommendations(paper)) for paper in fit.papers}

    return rule


@pytest.mark.parametrize(
    ("loss", "axiom", "expected"),
    [
        (huber, "consensus", "violated"),
        (huber, "consensus-with-scores", "holds"),
        (huber, "monotonicity", "holds"),
        (lambda r: max(abs(r) - 1, 0), "consensus-with-scores", "violated"),
        (lambda r: (r - 1) ** 2, "consensus-with-scores", "violated"),
    ],
)
def test_verdicts(verdict, loss, axiom, expected):
    assert verdict(method(loss), axiom, reviewers=2, papers=2, criteria=1).verdict == expected


@pytest.mark.slow
def test_a_loss_that_is_not_convex_is_unknown():
    rule = method(lambda r: min(r**2, 4))
    (result,) = symagg.check(rule, "consensus-with-scores", reviewers=1, papers=1, criteria=1).results
    assert result.verdict == "unknown" and "convex" in result.reason


@pytest.mark.slow
def test_squares_give_the_method_of_the_paper():
    report = symagg.compare(method(lambda r: r**2), "lpq:2,2", reviewers=2, papers=2, criteria=1)
    assert report.results[0].verdict == "holds"
