"""`argmin`: its encoding, its exact evaluator and its float path agree, and it fails closed."""

import collections
import functools
import math
import random
import statistics
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import get_args

import numpy as np
import pytest

from symagg import argmin
from symagg.core.errors import NoScore
from symagg.encoding.piecewise import Followed
from symagg.exact.numbers.algebraic import root
from symagg.minimising import Ties
from symagg.minimising.certainty import convex_losses
from symagg.minimising.on_floats import quick_minimiser
from symagg.smt.solver import solve
from symagg.smt.terms import variable
from symagg.smt.walking import evaluate_all
from symagg.usercode.reading import number_from, read_call
from symagg.usercode.runs import NotFollowed, Run

MARKS = [variable(f"mark{index}") for index in range(3)]


def huber(residual):
    return residual**2 / 2 if abs(residual) <= 1 else abs(residual) - 0.5


def random_loss(draw):
    """A sum of convex shapes. Most weights are 0 and the rest small, so that ties abound."""
    up, down, curved, robust, tilt = (draw.choice((0, 0, 0, 1, 1, 2)) for _ in range(5))
    width = draw.choice((0, 1, 2))

    def loss(r):
        kinks = up * max(r - width, 0) + down * max(-r, 0) + robust * huber(r)
        return kinks + (curved * (r + width) ** 2 if r < -width else 0) + tilt * r / 3

    return loss


def random_rule(draw, ties):
    loss = random_loss(draw)
    return lambda scores: argmin(lambda s: sum(loss(y - s) for y in scores), ties=ties)


def or_none(call, *arguments):
    try:
        return call(*arguments)
    except (ValueError, NoScore):
        return None


@pytest.mark.parametrize("seed", range(40))
def test_encoding_evaluator_and_floats_agree(seed):
    draw = random.Random(seed)
    rule, marks = random_rule(draw, get_args(Ties)[seed % 4]), MARKS[: draw.randint(1, 3)]
    term = Followed(rule, lambda returned, *_: number_from(returned), math.inf).on({"scores": marks})
    assert term.unfollowed is False
    for _ in range(4):
        scores = [Fraction(draw.randint(-8, 8), draw.choice((1, 1, 10))) for _ in marks]
        exact, floats = or_none(rule, scores), or_none(rule, list(map(float, scores)))
        assert or_none(read_call, rule, {"scores": scores}, Run(root), number_from) == exact
        undefined, value = evaluate_all(
            [term.undefined, term.value], dict(zip(marks, scores, strict=True)), root
        )
        assert undefined == (exact is None) == (floats is None)
        if not undefined:
            assert value == exact and floats == pytest.approx(exact, abs=1e-12)
            given = [mark == score for mark, score in zip(marks, scores, strict=True)]
            assert solve(*given, term.value == exact, timeout=60).status == "sat"
            assert solve(*given, term.value != exact, timeout=60).status == "unsat"


def test_the_result_is_exact_unless_floats_decide_it():
    exact, rounded = (
        argmin(lambda s, ys=ys: sum(huber(y - s) for y in ys)) for ys in ([0, 0, 5], [0, 0, 5.0])
    )
    assert (type(exact), type(rounded), exact, rounded) == (Fraction, float, 0.5, 0.5)


@pytest.mark.parametrize("seed", range(16))
def test_bisection_finds_what_the_sweep_does(seed):
    draw = random.Random(seed)
    rule, scores = random_rule(draw, get_args(Ties)[seed % 4]), draw.sample(range(-20, 20), 8)
    for marks in (scores, [each / 10 for each in scores]):
        with convex_losses():
            bisected = or_none(rule, marks)
        assert bisected == or_none(rule, marks)


@pytest.mark.parametrize("seed", range(120))
def test_the_quick_path_on_floats_agrees_with_fractions(seed):
    draw = random.Random(seed)
    loss, ties = random_loss(draw), get_args(Ties)[seed % 4]
    marks = [Fraction(draw.randint(-40, 40), draw.choice((1, 10, 7))) for _ in range(draw.randint(1, 8))]
    floor = draw.choice((None, None, Fraction(1, 2)))
    walls = None if floor is None else lambda s: [s >= floor]
    exact = or_none(lambda: argmin(lambda s: sum(loss(y - s) for y in marks), subject_to=walls, ties=ties))
    for few in (None, 3):
        quick = quick_minimiser(lambda s: sum(loss(float(y) - s) for y in marks), ties, floor, None, few)
        assert quick == (None if exact is None else pytest.approx(exact, abs=1e-12))


def test_the_quick_path_leaves_other_losses_to_the_exact_one():
    marks = (0.0, 0.0, 2.0)
    for loss in (lambda r: min(r * r, 4), lambda r: min(abs(r), 1), lambda r: r != 0):
        assert (
            quick_minimiser(lambda s, f=loss: sum(f(y - s) for y in marks), "least", None, None, 150) is None
        )
    assert argmin(lambda s: sum(min((y - s) ** 2, 4) for y in marks)) == 2 / 3
    assert argmin(lambda s: sum(huber(y - s) for y in [0.1] * 3)) == 0.1


def test_a_loss_that_is_level_wherever_bisection_looks_is_not_taken_for_convex():
    def dips_once(s):
        return sum(float(y == 5) * (not y < s < y + 1) for y in map(float, range(16)))

    quick = quick_minimiser(dips_once, "least-norm", None, None, 3)
    assert quick is None or 5 < quick < 6


CAPPED = (
    lambda r: min(abs(r), 2),
    lambda r: min(r * r, 4),
    lambda r: min(max(abs(r) - 1, 0), 1),
    lambda r: abs(abs(abs(r) - 1) - 2),
    lambda r: abs(r) > 1,
)


@pytest.mark.parametrize("seed", range(40))
def test_a_loss_that_is_not_convex_has_the_same_minimum_on_floats(seed):
    draw = random.Random(seed)
    loss, ties = CAPPED[seed % 5], get_args(Ties)[seed % 4]
    marks = [Fraction(draw.randint(-40, 40), 10) for _ in range(draw.randint(1, 5))]
    walls = draw.choice((None, lambda s: [s >= -1, s <= 2]))

    def centre(scores):
        return argmin(lambda s: sum(loss(y - s) for y in scores), subject_to=walls, ties=ties)

    exact = or_none(centre, marks)
    assert or_none(centre, list(map(float, marks))) == (exact and pytest.approx(exact, abs=1e-12))


@pytest.mark.parametrize(
    ("loss", "ties", "expected"),
    [
        (lambda r: min(r * r, 4), "least", 1.5),
        (lambda r: max(abs(r) - 20, 0), "least", 10 - 20),
        (lambda r: max(abs(r) - 20, 0), "greatest", 1 + 20),
    ],
)
def test_of_many_pieces_on_floats_few_are_read_as_polynomials(loss, ties, expected):
    marks, calls = [1 + k / 64 for k in range(65)] + [10 - k / 16 for k in range(15)], []

    def total(s):
        calls.append(type(s))
        return sum(loss(y - s) for y in marks)

    assert argmin(total, ties=ties) == expected
    assert len(calls) - calls.count(float) < 60


def test_many_marks_with_few_values_are_not_read_piece_by_piece():
    marks, calls = [k / 4 for k in range(41)] * 7, []

    def total(s):
        calls.append(type(s))
        return sum(huber(y - s) for y in marks)

    assert argmin(total) == 5
    assert len(calls) - calls.count(float) < 40


def test_rounding_does_not_break_a_tie():
    def pinball(s):
        return sum(max(0.7 * (y - s), (0.7 - 1) * (y - s)) for y in range(1, 11))

    assert [argmin(pinball, ties=ties) for ties in get_args(Ties)] == [7, 7, 8, 7.5]


def test_many_pieces_are_bisected_unless_they_show_that_the_loss_is_not_convex():
    marks = [Fraction(k * k, 400) for k in range(160)]
    found = [argmin(lambda s: sum(abs(y - s) for y in marks), ties=ties) for ties in ("least", "greatest")]
    assert found == marks[79:81]
    assert argmin(lambda s: sum(abs(y - s) for y in marks), subject_to=lambda s: [s >= 50]) == 50
    assert argmin(lambda s: sum(y != s for y in (*marks, marks[7]))) == marks[7]


def test_a_loss_that_is_not_convex_has_its_global_minimum():
    assert argmin(lambda s: sum(min((y - s) ** 2, 4) for y in (0, 0, 2))) == Fraction(2, 3)
    assert argmin(lambda s: sum(y != s for y in (1, 4, 4))) == 4


@pytest.mark.parametrize(
    ("loss", "ties", "message"),
    [
        (lambda s: s, "least", "falls without bound"),
        (lambda s: s if s > 0 else 1 - s, "least", "jumps"),
        (lambda s: max(s, 0), "least", "none of them"),
        (lambda s: abs(abs(s) - 1), "midpoint", "none of them"),
        (lambda s: s**4, "least", "not linear or quadratic"),
        (lambda s: max(s**2, 2), "least", "irrational"),
        (math.exp, "least", "needs a float"),
        (abs, "lowest", "unknown tie-break"),
    ],
)
def test_errors(loss, ties, message):
    with pytest.raises(ValueError, match=message):
        argmin(loss, ties=ties)


def huber_centre(scores):
    return argmin(lambda s: sum(huber(y - s) for y in scores))


def mode(scores):
    return argmin(lambda s: sum(y != s for y in scores))


def quartic(scores):
    return argmin(lambda s: sum((y - s) ** 4 for y in scores))


def counts_its_calls(scores):
    calls = []
    return argmin(lambda s: calls.append(1) or abs(s - scores[0])) + 0 * len(calls)


def tilted(scores):
    return argmin(lambda s: abs(s) + (scores[0] - 5) / 4 * s)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rule", "axiom", "expected"),
    [
        (huber_centre, "monotonicity", "holds"),
        (huber_centre, "strategy-proofness", "violated"),
        (tilted, "monotonicity", "undefined"),
        (mode, "consensus", "unknown"),
        (quartic, "consensus", "unknown"),
        (counts_its_calls, "consensus", "unknown"),
    ],
)
def test_verdicts(verdict, rule, axiom, expected):
    reviewers = 1 if expected == "unknown" else 2
    assert verdict(rule, axiom, reviewers=reviewers, papers=1).verdict == expected


def matches_a_truth_value(scores):
    def loss(s):
        match [s > y for y in scores]:
            case [True]:
                return abs(s - 5) + 2 * (s - scores[0])
        return abs(s - 5)

    return argmin(loss)


def catches_what_one_piece_raises(scores):
    def loss(s):
        try:
            return sum(1 / (y - y) if s > y else y - s for y in scores[:1])
        except ZeroDivisionError:
            return 0

    return argmin(loss)


def is_true(value):
    match value:
        case True:
            return True
    return False


def shortfall(scores, s, least=0):
    return sum(max(y - s, least) for y in scores)


def adds_a_decimal_to_a_float(scores):
    return argmin(lambda s: shortfall(scores, s, 0.0) + Decimal(1) + s * s)


def adds_a_float_to_a_decimal(scores):
    return argmin(lambda u: shortfall(scores, u[0], Decimal(0)) + 0.5 + u[0] ** 2, 2)[0]


def adds_a_decimal_with_several_unknowns(scores):
    return argmin(lambda u: shortfall(scores, u[0], 0.0) + Decimal(1) + u[0] ** 2, 2)[0]


def gets_a_truth_value_of_numpy(scores):
    below = np.min(scores) - 9
    return argmin(lambda s: s * s if is_true(shortfall(scores, s) > below) else s * s - 20 * (s - scores[0]))


def matches_a_truth_value_with_several_unknowns(scores):
    return argmin(lambda u: u[0] ** 2 - 4 * u[0] * is_true(*[abs(u[0] - y) >= 0 for y in scores]), 2)[0]


def hides_a_second_valley_behind_a_truth_value(scores):
    def loss(u):
        flags = [abs(u[0] - y) >= 0 for y in scores]
        return min(u[0] ** 2, u[0] ** 2 - 10 * u[0] + 20) if is_true(*flags) else u[0] ** 2

    return argmin(loss, 2)[0]


def looks_inside_a_constraint(scores):
    return argmin(abs, subject_to=lambda s: [(s >= scores[0])[0] <= 0])


def keeps_the_unknown_of_its_constraints(scores):
    kept = []

    def walls(u):
        kept.append(u[0])
        yield u[0] >= 1

    argmin(lambda u: abs(u[0]), 2, subject_to=walls)
    return argmin(lambda u: (kept[0] - scores[0]) ** 2, 2)[0]


def gives_the_unknown_to(function):
    return lambda scores: argmin(lambda s: function(scores, s))


def by_a_closure(make):
    def rule(scores):
        calls = []
        count = make(calls)
        argmin(lambda s: abs(s - scores[0]) + 0 * count())
        return len(calls)

    return rule


def through_a_view(calls):
    view = {0: calls}.values()
    return lambda: next(iter(view)).append(1) or 0


def through_a_sort_key(calls):
    key = functools.cmp_to_key(lambda a, b: calls.append(1) or 0)
    return lambda: min(0, 0, key=key)


def through_a_default(calls):
    table = collections.defaultdict(lambda: calls.append(1) or 0)
    return lambda: table[0] + table.pop(0)


def takes_its_weights_from_an_iterator(scores):
    def loss(s):
        weights = iter(range(1, 99))
        return sum(next(weights) * abs(y - s) for y in scores) + s * s

    return argmin(loss)


CALLS = []


def through_a_global(scores):
    argmin(lambda s: CALLS.append(1) or abs(s - scores[0]))
    count = len(CALLS)
    CALLS.clear()
    return count


ODD_RULES = [
    matches_a_truth_value,
    catches_what_one_piece_raises,
    adds_a_decimal_to_a_float,
    adds_a_float_to_a_decimal,
    adds_a_decimal_with_several_unknowns,
    gets_a_truth_value_of_numpy,
    matches_a_truth_value_with_several_unknowns,
    looks_inside_a_constraint,
    keeps_the_unknown_of_its_constraints,
    gives_the_unknown_to(statistics.pvariance),
    gives_the_unknown_to(lambda scores, s: statistics.harmonic_mean([0 * s]) + abs(s)),
    gives_the_unknown_to(lambda scores, s: math.isclose(*scores, *scores, abs_tol=abs(s)) + abs(s)),
    *map(by_a_closure, (through_a_view, through_a_sort_key, through_a_default)),
    takes_its_weights_from_an_iterator,
    through_a_global,
]


@pytest.mark.parametrize("rule", ODD_RULES)
def test_an_odd_loss_is_read_as_it_runs_or_not_at_all(rule):
    try:
        expected = rule([3.0])
    except (ValueError, TypeError):
        expected = None
    term = Followed(rule, lambda returned, *_: number_from(returned), math.inf).on({"scores": MARKS[:1]})
    parts = [term.unfollowed, term.undefined, term.value]
    unfollowed, undefined, value = evaluate_all(parts, {MARKS[0]: Fraction(3)}, root)
    assert unfollowed or (None if undefined else value) == expected
    with suppress(NotFollowed):
        assert or_none(read_call, rule, {"scores": [Fraction(3)]}, Run(root), number_from) == expected


def test_a_truth_value_does_not_make_a_local_minimum_certain():
    arguments = {"scores": [Fraction(3)]}
    with pytest.raises(NotFollowed, match="convex"):
        read_call(hides_a_second_valley_behind_a_truth_value, arguments, Run(root), number_from)
