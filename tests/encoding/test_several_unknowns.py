"""`argmin` with several unknowns: its encoding, its exact values, its floats and CVXPY agree."""

import math
import random
from fractions import Fraction
from typing import get_args

import pytest

import symagg
from symagg import argmin
from symagg.core.errors import NoScore, UnreadableLoss
from symagg.encoding.piecewise import Followed
from symagg.exact.numbers.algebraic import root
from symagg.minimising import Ties
from symagg.minimising.certainty import certain_minima
from symagg.smt.solver import solve
from symagg.smt.terms import variable
from symagg.smt.walking import evaluate_all
from symagg.usercode.reading import number_from, read_call
from symagg.usercode.runs import Run

MARKS = [variable(f"mark{index}") for index in range(3)]


def huber(r):
    return r**2 / 2 if abs(r) <= 1 else abs(r) - 0.5


SHAPES = (
    abs,
    huber,
    lambda r: r * r,
    lambda r: max(abs(r) - 1, 0),
    lambda r: max(r, 0) ** 2,
    lambda r: r / 2,
)


def dot(weights, x):
    return sum(weight * each for weight, each in zip(weights, x, strict=True))


def random_problem(seed):
    """Few small weights, so that ties, empty constraints and unbounded losses all turn up."""
    draw = random.Random(seed)
    size = 1 + seed % 3
    rows = [[draw.choice((-1, 0, 1, 1, 2)) for _ in range(size)] for _ in range(5)]
    shapes = [draw.randrange(len(SHAPES)) for _ in MARKS]
    ties = draw.choice(get_args(Ties)) if size == 1 else "least-norm"
    return draw, size, rows[:3], shapes, rows[3 : 3 + draw.randint(0, 2)], draw.random() < 0.3, ties


def conditions(x, scores, walls, equal):
    return [
        dot(row, x) == y if equal else dot(row, x) <= y for row, y in zip(walls, scores[::-1], strict=False)
    ]


def rule_of(size, rows, shapes, walls, equal, ties):
    functions = [SHAPES[each] for each in shapes]

    def rule(scores):
        def loss(x):
            residuals = [y - dot(row, x) for row, y in zip(rows, scores, strict=True)]
            return sum(shape(r) for shape, r in zip(functions, residuals, strict=True))

        return tuple(argmin(loss, size, subject_to=lambda x: conditions(x, scores, walls, equal), ties=ties))

    return rule


def or_none(call, *arguments):
    try:
        return call(*arguments)
    except (ValueError, NoScore) as error:
        assert "no minimum" in str(error) or "none of them" in str(error)
        return None


def finish(returned, *_):
    return tuple(map(number_from, returned))


@pytest.mark.parametrize("seed", range(30))
def test_encoding_evaluator_and_floats_agree(seed):
    draw, *problem = random_problem(seed)
    rule = rule_of(*problem)
    term = Followed(rule, finish, math.inf).on({"scores": MARKS})
    assert term.unfollowed is False, term.refusal
    for _ in range(3):
        scores = [Fraction(draw.randint(-4, 4), draw.choice((1, 1, 10))) for _ in MARKS]
        exact, floats = or_none(rule, scores), or_none(rule, list(map(float, scores)))
        assert or_none(read_call, rule, {"scores": scores}, Run(root), finish) == exact
        (undefined,) = evaluate_all([term.undefined], dict(zip(MARKS, scores, strict=True)), root)
        assert undefined == (exact is None) == (floats is None)
        given = [mark == score for mark, score in zip(MARKS, scores, strict=True)]
        if exact:
            assert floats == pytest.approx(exact, abs=1e-12)
            same = symagg.logic.all_of([*(a == b for a, b in zip(term.value, exact, strict=True))])
            wrong = symagg.logic.negation(same) | term.undefined
            assert solve(*given, same, timeout=60).status == "sat"
            assert solve(*given, wrong, timeout=60).status == "unsat"


@pytest.mark.parametrize("seed", range(20))
def test_against_cvxpy(seed):
    cvxpy = pytest.importorskip("cvxpy")
    draw, size, rows, shapes, walls, equal, _ = random_problem(100 + seed)
    scores = [draw.randint(-4, 4) for _ in MARKS]
    ours = or_none(rule_of(size, rows, shapes, walls, equal, "least-norm"), scores)
    theirs = (
        *(cvxpy.abs, lambda r: cvxpy.huber(r) / 2, cvxpy.square, lambda r: cvxpy.pos(cvxpy.abs(r) - 1)),
        *(lambda r: cvxpy.pos(r) ** 2, SHAPES[-1]),
    )
    x = cvxpy.Variable(size)
    loss = sum(theirs[k](y - dot(row, x)) for k, row, y in zip(shapes, rows, scores, strict=True))
    region = conditions(x, scores, walls, equal)
    least = cvxpy.Problem(cvxpy.Minimize(loss), region).solve(solver="CLARABEL")
    assert math.isfinite(least) == (ours is not None)
    if ours:
        cvxpy.Problem(cvxpy.Minimize(loss + 1e-4 * cvxpy.sum_squares(x)), region).solve(solver="CLARABEL")
        assert list(x.value) == pytest.approx(ours, abs=0.05)
        x.value = list(map(float, ours))
        assert loss.value == pytest.approx(least, abs=1e-6)


def test_losses_that_are_no_sum_of_ridges():
    assert argmin(lambda x: max(abs(x[0] - 4), abs(x[1] - 1), 1), 2) == [3, 0]
    assert argmin(lambda x: (abs(x[0] - 1) + abs(x[1] - 3)) ** 2 + x[1] ** 2, 2) == [1, Fraction(3, 2)]


def test_many_equations_may_have_irrational_weights():
    def rule(scores):
        weight = math.sqrt(scores[0])
        return argmin(lambda x: x[0] ** 2, 9, subject_to=lambda x: [weight * y == 3 * weight for y in x])

    assert read_call(rule, {"scores": [Fraction(2)]}, Run(root), finish) == (3,) * 9


def test_a_local_minimum_is_not_certain():
    def two_valleys(x):
        return min(abs(x[0]) + 1, abs(x[0] - 1)) + x[1] ** 2

    with certain_minima():
        assert argmin(lambda x: huber(x[0] - 3) + abs(x[0] + x[1]), 2) == [3, -3]
        with pytest.raises(UnreadableLoss, match="not convex"):
            argmin(lambda x: two_valleys([x[0] * 2 + 2, x[1]]) if x[0] > -9 else 99, 2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": 0}, "whole number from 1"),
        ({"size": 2, "ties": "least"}, "for one number"),
        ({"size": 2, "subject_to": [1]}, "must be a function"),
        ({"size": 2, "subject_to": lambda x: [x[0] >= 1, x[0] <= 0]}, "nothing meets"),
        ({"size": 1, "subject_to": lambda x: [x[0] >= 1, x[0] <= 0]}, "nothing meets"),
        ({"size": 2, "subject_to": lambda x: [x[0] > 0]}, "linear conditions"),
        ({"size": 2, "subject_to": lambda x: [x[0] * x[1] <= 1]}, "linear conditions"),
        ({"size": 2, "subject_to": lambda x: x[0] >= 0}, "a list"),
        ({"size": 2, "subject_to": lambda x: [0 <= x[0] <= 1]}, "range as two"),
        ({"size": 2, "loss": lambda x: x[0] ** 2 - x[1]}, "without bound"),
        ({"size": 2, "loss": lambda x: x[0] * x[1]}, "not convex"),
        ({"size": 2, "loss": lambda x: min(abs(x[0]), 2) + abs(x[1])}, "not convex"),
    ],
)
def test_errors(options, message):
    with pytest.raises(ValueError, match=message):
        argmin(**{"loss": lambda x: abs(x[0] - 1), **options})


def with_biases(shape):
    def rule(profile):
        papers, reviewers = profile.papers, profile.reviewers

        def loss(x):
            quality, bias = (
                dict(zip(papers, x, strict=False)),
                dict(zip(reviewers, x[len(papers) :], strict=True)),
            )
            return sum(shape(r.overall - quality[r.paper] - bias[r.reviewer]) for r in profile.reviews)

        fit = argmin(loss, len(papers) + len(reviewers), subject_to=lambda x: [sum(x[len(papers) :]) == 0])
        return dict(zip(papers, fit, strict=False))

    return rule


def crossed(scores):
    return argmin(lambda x: x[0] ** 2 + x[1] ** 2 - x[0] * x[1] - 3 * scores[0] * x[0] / 2, 2)[0]


def saddle(scores):
    return argmin(lambda x: (x[0] - scores[0]) ** 2 + x[1] ** 2 - 3 * x[0] * x[1], 2)[0]


def falls_on_high_marks(scores):
    return argmin(lambda x: abs(x[0] - scores[0]) + abs(x[1]) + x[1] * scores[0] / 5, 2)[0]


def squeezed(scores):
    return argmin(lambda x: abs(x[0] - x[1]), 2, subject_to=lambda x: [x[0] >= scores[0], x[0] <= 9])[0]


@pytest.mark.parametrize(
    ("rule", "axiom", "expected"),
    [
        (with_biases(lambda r: r**2), "consensus", "holds"),
        (with_biases(abs), "consensus", "violated"),
        (with_biases(huber), "strategy-proofness", "violated"),
    ],
)
@pytest.mark.slow
def test_a_model_with_biases(verdict, rule, axiom, expected):
    assert verdict(rule, axiom, reviewers=2, papers=2).verdict == expected


@pytest.mark.parametrize(
    ("rule", "expected"),
    [(crossed, "holds"), (saddle, "unknown"), (falls_on_high_marks, "undefined"), (squeezed, "undefined")],
)
@pytest.mark.slow
def test_convexity_and_existence_are_obligations(verdict, rule, expected):
    assert verdict(rule, "consensus", reviewers=1, papers=1, timeout=10).verdict == expected


def test_a_comparison_of_a_square_is_not_followed_since_the_call_raises():
    def rule(scores):
        rare = scores[0] == Fraction(2501, 1000)
        return argmin(lambda x: abs(x[0] - scores[0]) + (max(x[1] ** 2, 1) if rare else 0), 2)[0]

    with pytest.raises(UnreadableLoss, match="compares a square"):
        rule([Fraction(2501, 1000)])
    mark = variable("mark")
    term = Followed(rule, lambda returned, *_: number_from(returned), math.inf).on({"scores": [mark]})
    assert evaluate_all([term.unfollowed], {mark: Fraction(2501, 1000)}, root) == [True]


def test_a_point_beside_a_drop_is_no_certain_minimum():
    with certain_minima(), pytest.raises(UnreadableLoss, match="not convex"):
        argmin(lambda x: abs(x[0]) + abs(x[1]) - (x[0] == 0 and x[1] < 0), 2)
