import json
import math
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from itertools import combinations_with_replacement, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import symagg
from symagg import UsageError
from symagg.axioms.manipulation import ApproximateStrategyProofness
from symagg.axioms.setups import Setup
from symagg.bounds.bisection import simplest_between
from symagg.core.scope import ScopeFlags
from symagg.frontiers import gains
from symagg.frontiers.simplex import CONSTANT, Simplex
from symagg.problems.layout import Layout
from symagg.problems.problem import Problem
from symagg.rules.definitions import BUILT_IN
from symagg.runtime import workers
from symagg.usercode.loading import load_rule
from symagg.witnesses.replay import replay


@pytest.fixture
def in_process(monkeypatch):
    """Jobs run as if this were their worker, which saves starting one for each user's function."""
    monkeypatch.setattr(workers, "listeners", [lambda event: None])


def gain_in(fixture):
    (reviewer,) = fixture.reviewers
    own = fixture.profiles()[0].by_reviewer[reviewer]
    before, after = (
        math.hypot(*(Fraction(c.expected[r.paper]) - r.overall for r in own)) for c in fixture.cases
    )
    return 1 - after / before


def test_twenty_reviewers(cli):
    scope = ["--scale", "0..1", "--reviewers", "20..20", "--papers", 1]
    done = cli("bound", "mean", "--delta", "0.2", *scope, "--json")
    document = json.loads(done.stdout)
    assert (done.returncode, document["epsilon"], document["attained"]) == (0, "15/76", True)
    assert len(document["counterexample"]["cases"]) == 2


def test_the_left_median_has_none():
    found = symagg.bound("left-median", delta=1)
    assert (found.verdict, found.epsilon, found.counterexample) == ("exact", "0", None)


def test_the_mean_in_the_default_scope():
    found = symagg.bound("mean", delta=1)
    assert (found.epsilon, gain_in(found.counterexample)) == ("1", 1)


@pytest.mark.parametrize("rule", ["mean", "lpq:2,2"])
def test_several_papers_give_more_and_an_irrational_number(rule):
    found = symagg.bound(rule, delta="0.4", scale="0..1", reviewers="5..5", papers=3)
    assert abs(Decimal(found.epsilon) - (Decimal(3).sqrt() / 2 - Decimal("0.25"))) < Decimal("1e-25")
    assert gain_in(found.counterexample) == pytest.approx(float(found.epsilon))


def test_a_bound_that_is_only_approached():
    def top_wins(scores):
        return sum(scores) / 2 if max(scores) < 10 else 10

    found = symagg.bound(top_wins, delta=4.5, reviewers="2..2", papers=1)
    assert (found.epsilon, found.attained) == ("1", False)
    assert 0.999 < gain_in(found.counterexample) < 1


@pytest.mark.usefixtures("in_process")
def test_a_limit_that_is_never_delta_away_does_not_count():
    def top_wins(scores):
        return min(scores) if max(scores) < 10 else 5 + min(scores) / 2

    # Believing just under 10 beside a 0, she would gain half; but she is then just under 10 away.
    assert symagg.bound(top_wins, delta=10, reviewers="2..2", papers=1).epsilon == "0"


def leaning(scores):
    return Fraction(7, 10) * scores[0] + Fraction(3, 10) * scores[-1]


def by_brute_force(function, reviewers, papers, delta):
    best = 0
    for her in range(reviewers):
        pairs = {
            (function([*m]) - m[her], function([*m[:her], lie, *m[her + 1 :]]) - m[her])
            for m in product(map(Fraction, range(5)), repeat=reviewers)
            for lie in map(Fraction, range(5))
        }
        for chosen in combinations_with_replacement({(b * b, a * a) for b, a in pairs}, papers):
            before, after = map(sum, zip(*chosen, strict=True))
            best = max(best, 1 - math.sqrt(after / before)) if before >= delta**2 else best
    return best


@pytest.mark.parametrize(
    ("rule", "reviewers", "papers", "delta"),
    [
        ("mean", 2, 2, 2),
        pytest.param("midrange", 3, 2, 1.7, marks=pytest.mark.slow),
        ("median", 2, 1, 1.5),
        (leaning, 2, 2, 2.5),
    ],
)
@pytest.mark.usefixtures("in_process")
def test_whole_marks_against_brute_force(rule, reviewers, papers, delta):
    scope = {
        "reviewers": (reviewers, reviewers),
        "papers": (papers, papers),
        "scale": "0..4",
        "integers": True,
    }
    found = symagg.bound(rule, delta=delta, **scope)
    expected = by_brute_force(rule if callable(rule) else BUILT_IN[rule].function, reviewers, papers, delta)
    assert 0 < expected < 1 and float(Fraction(found.epsilon)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("rule", "delta", "scope"),
    [
        pytest.param(leaning, 4, {"reviewers": "2..2", "papers": 1}, marks=pytest.mark.slow),
        ("median", 4, {"reviewers": 4, "papers": 1}),
        pytest.param("mean", 3, {"reviewers": "6..6", "papers": 1, "coalition": 2}, marks=pytest.mark.slow),
    ],
)
def test_check_agrees_on_both_sides(rule, delta, scope):
    epsilon = Fraction(symagg.bound(rule, delta=delta, **scope).epsilon).limit_denominator(1000)
    axioms = [
        f"approximate-strategy-proofness:{epsilon + side * Fraction(1, 100)},{delta}" for side in (-1, 1)
    ]
    assert [result.verdict for result in symagg.check(rule, *axioms, **scope).results] == [
        "violated",
        "holds",
    ]


def stingy(scores):
    return min(scores) / 2 + min(max(scores), 3) / 4


def capped(scores):
    return min(sum(scores) / len(scores), min(scores) + 2) + max(0, max(scores) - 8) / 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rule", "delta"), [(capped, 5), (capped, 8), (stingy, 6), (leaning, 7), ("midrange", 6)]
)
def test_on_two_papers_a_fine_grid_comes_close_from_below(rule, delta):
    function = rule if callable(rule) else BUILT_IN[rule].function
    grid, best = [step / 4 for step in range(41)], 0
    for order in (1, -1):
        pairs = np.array(
            [
                (function([y, x][::order]) - y, min(abs(function([lie, x][::order]) - y) for lie in grid))
                for y, x in product(grid, repeat=2)
            ]
        )
        before, after = (np.hypot.outer(column, column) for column in pairs.T)
        best = max([best, *(1 - after[before >= delta] / before[before >= delta])])
    found = symagg.bound(rule, delta=delta, reviewers="2..2", papers="2..2")
    assert 0 < best <= float(Fraction(found.epsilon)) + 1e-9 < best + 0.03


@pytest.mark.slow
def test_skipped_papers_are_covered_too():
    found = symagg.bound("mean", delta=4, reviewers=3, papers=2, partial=True)
    assert float(found.epsilon) == pytest.approx(10 * math.sqrt(2) / 8 - 1)


@pytest.mark.slow
def test_a_nonlinear_rule_gets_a_narrow_interval():
    def quadratic(scores):
        return math.sqrt(sum(score * score for score in scores) / len(scores))

    found = symagg.bound(quadratic, delta=4, reviewers="2..2", papers=1, timeout=20)
    believed = math.sqrt(132) - 8  # Then the score, beside a 10, is just 4 above.
    assert Fraction(found.lower) <= 1 - (math.sqrt(50) - believed) / 4 <= Fraction(found.upper)
    assert (found.epsilon, found.exit_code) == (None, 3)
    assert Fraction(found.upper) - Fraction(found.lower) < 0.01


@pytest.mark.slow
def test_a_rule_that_cannot_be_followed_has_no_upper_bound():
    def opaque(scores):
        return max(scores) + 0 * math.exp(scores[0])

    found = symagg.bound(opaque, delta=4, reviewers="2..2", papers=1, timeout=2)
    assert (found.verdict, found.epsilon, found.upper, found.exit_code) == ("interval", None, "1", 3)


@pytest.mark.usefixtures("in_process")
def test_an_undefined_rule_has_no_bound():
    found = symagg.bound(lambda scores: 1 / scores[0], delta=1)
    assert (found.verdict, found.epsilon, found.exit_code) == ("undefined", None, 1)


def test_a_delta_past_every_distance_is_vacuous():
    found = symagg.bound("mean", delta=8, reviewers=2, papers=2)
    assert (found.verdict, found.epsilon, found.exit_code) == ("vacuous", "0", 3)


@pytest.mark.slow
def test_the_plot_follows_the_formula(tmp_path):
    found = symagg.bound("mean", "max", plot=tmp_path / "e.svg", scale="0..1", reviewers="5..5", papers=1)
    assert b"midrange" not in (picture := (tmp_path / "e.svg").read_bytes()) and b"mean" in picture
    assert len(found.points) == 40 and found.exit_code == 0
    for point in found.points:
        formula = min(max(1 / (5 * Fraction(point.delta)) - Fraction(1, 4), 0), 1)
        assert Fraction(point.epsilon) == (formula if point.rule == "mean" else 0)


@pytest.mark.parametrize(
    ("rule", "options", "cause"),
    [
        ("mean", {"delta": 0}, "above 0"),
        ("mean", {"delta": "-1"}, "above 0"),
        ("mean", {"delta": "nan"}, "finite number"),
        ("mean", {}, "needs --delta"),
        ("meen", {"delta": 1}, "unknown rule"),
        ("mean", {"plot": "e.txt"}, "ends in .png"),
        (lambda scores: (min(scores), max(scores)), {"delta": 1}, "returns a tuple"),
    ],
)
@pytest.mark.usefixtures("in_process")
def test_bad_input(rule, options, cause):
    with pytest.raises(UsageError, match=cause):
        symagg.bound(rule, **options)


WEIGHTS = st.integers(-3, 3).map(Fraction)


@given(st.lists(st.tuples(WEIGHTS, WEIGHTS, st.integers(0, 3)), max_size=5), WEIGHTS, WEIGHTS)
def test_the_simplex_finds_the_best_corner(cuts, p, q):
    rows = [*cuts, (1, 0, 4), (-1, 0, 4), (0, 1, 4), (0, -1, 4)]
    crossings = [
        (Fraction(b * f - c * e, d), Fraction(c * g - a * f, d))
        for (a, b, c), (g, e, f) in product(rows, repeat=2)
        if (d := a * e - b * g)
    ]
    best = max(p * x + q * y for x, y in crossings if all(a * x + b * y + c >= 0 for a, b, c in rows))
    sparse = [{k: Fraction(w) for k, w in zip((0, 1, CONSTANT), row, strict=True) if w} for row in rows]
    x, y = Simplex(2, sparse).maximiser({0: p, 1: q})
    assert p * x + q * y == best and all(a * x + b * y + c >= 0 for a, b, c in rows)


def test_simplest_between():
    assert simplest_between(Fraction("0.1973"), Fraction("0.1974")) == Fraction(15, 76)


@pytest.mark.parametrize(("delta", "expected"), [(20, "vacuous"), (1, "exact")])
def test_vacuity_is_settled_where_papers_are_skipped(delta, expected):
    found = symagg.bound("left-median", delta=delta, reviewers=2, papers=2, partial=True)
    assert (found.verdict, found.epsilon) == (expected, "0")


def test_an_irrational_gain_is_rounded_down_by_little():
    def quadratic(scores):
        return math.sqrt(sum(score * score for score in scores) / len(scores))

    delta, seats = Fraction(1), (("1", "a"), ("2", "a"))
    axiom = ApproximateStrategyProofness(Fraction(0), delta)
    problem = Problem((load_rule(quadratic),), axiom, ScopeFlags().scope())
    layout = Layout(problem, Setup(seats, ("a",), ("1",), seats, seats[:1]), 0)
    values = {"overall_1a": Fraction(2), "overall_2a": Fraction(10), "new_overall_1a": Fraction(0)}
    gain = gains.gain_of(replay(layout, values), Fraction(0), delta)
    assert 0 < 1 - (math.sqrt(50) - 2) / (math.sqrt(52) - 2) - gain.epsilon < 1e-6


@pytest.mark.usefixtures("in_process")
def test_a_spread_is_no_witness_if_one_paper_is_not_where_it_promises(monkeypatch):
    asked, replayed = [], gains._replayed
    monkeypatch.setattr(gains, "_replayed", lambda *given: asked.append(given) or replayed(*given))
    symagg.bound("mean", delta="0.4", scale="0..1", reviewers="5..5", papers="2..2")
    (first, second), frontier, problem = next(each for each in asked if len(each[0]) == 2 and replayed(*each))
    assert replayed([first, replace(second, after=second.after / 2)], frontier, problem) is None
