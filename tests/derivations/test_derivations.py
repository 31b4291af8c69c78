import itertools
import json
from fractions import Fraction as F
from functools import cache, reduce

import mpmath
import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from symagg import UsageError
from symagg.derivations.derive import TITLES, derive
from symagg.opinion import combine, from_score

derived = cache(derive)
few = settings(max_examples=8)
unit = st.fractions(0, 1, max_denominator=8)
uncertain = st.tuples(unit, unit.filter(lambda e: e < 1)).map(lambda score: from_score(*score))
STEP = mpmath.mpf(10) ** -20


def value_of(name, result, arrays=(), **values):
    """A result at named values. `arrays` holds (name, index, value) for indexed symbols."""
    symbols = derived(name).symbols
    expression = derived(name).results[result].subs({symbols[key]: value for key, value in values.items()})
    return expression.doit().subs({symbols[key][index]: value for key, index, value in arrays})


def minimiser(reviews, p):
    low, high = mpmath.mpf(min(reviews)), mpmath.mpf(max(reviews))
    for _ in range(170):
        middle = (low + high) / 2
        slope = sum(mpmath.sign(middle - y) * abs(middle - y) ** (p - 1) for y in reviews)
        low, high = (low, middle) if slope > 0 else (middle, high)
    return low


def finite_difference(reviews, p):
    with mpmath.workdps(60):
        return float((minimiser([reviews[0] + STEP, *reviews[1:]], p) - minimiser(reviews, p)) / STEP)


@pytest.mark.slow
@few
@given(st.lists(st.integers(0, 10), min_size=2, max_size=4), st.sampled_from([1.5, 2, 3, 4.5]))
def test_sensitivity_matches_finite_differences(reviews, p):
    score = float(minimiser(reviews, p))
    assume(all(abs(score - y) > 1e-3 for y in reviews))
    arrays = [("s", 1, score), *(("y", (k, 1), y) for k, y in enumerate(reviews, 1))]
    slopes = [
        value_of("sensitivity", "derivative", arrays, p=p, n=len(reviews), i=1, a=1, b=b) for b in (1, 2)
    ]
    assert slopes == pytest.approx([finite_difference(reviews, p), 0], abs=1e-9)


@pytest.mark.parametrize(
    ("reviews", "p"), [([1, 0, 2], 1.5), ([1, 1, 1, 0, 2], 1.5), ([1, 1, 1], 3), ([1, 1, 1, 1], 2)]
)
def test_sensitivity_among_ties_matches_finite_differences(reviews, p):
    slope = value_of("sensitivity", "derivative_among_ties", p=p, m=reviews.count(1))
    assert float(slope) == pytest.approx(finite_difference(reviews, p), abs=1e-6)


def test_the_weight_at_a_tie():
    assert [value_of("sensitivity", "weight_at_tie", p=p) for p in (F(3, 2), 2, 3)] == [sympy.oo, 1, 0]


def test_the_matrix_form_matches_finite_differences():
    p, q, reviews = 3, 1.5, [(0, 0), (0, 1), (2, 0)]

    def scores(reviews):
        def gradient(*s):
            residuals = [[s[0] - a, s[1] - b] for a, b in reviews]
            return [sum(mpmath.norm(r, p) ** (q - p) * r[c] * abs(r[c]) for r in residuals) for c in (0, 1)]

        return mpmath.findroot(gradient, (0.7, 0.3))

    def hessian(review):
        r = [float(s[c] - review[c]) for c in (0, 1)]
        arrays, norm = [("r", 1, r[0]), ("r", 2, r[1])], float(mpmath.norm(r, p))
        return sympy.Matrix(
            2,
            2,
            lambda a, b: value_of("sensitivity", "hessian_entry", arrays, p=p, q=q, R=norm, a=a + 1, b=b + 1),
        )

    with mpmath.workdps(60):
        s = scores(reviews)
        expected = [float(each) for each in (scores([(0, STEP), *reviews[1:]]) - s) / STEP]
    matrices = [hessian(review) for review in reviews]
    form = derived("sensitivity").results["matrix_form"].subs(sympy.Symbol("papers"), 2)
    given = {"H_i": matrices[0], "H": reduce(sympy.Matrix.add, matrices)}
    slopes = form.subs({each: given[each.name] for each in form.atoms(sympy.MatrixSymbol)}).doit()
    assert list(slopes[:, 1]) == pytest.approx(expected)
    assert expected[0] == pytest.approx(-0.2771450920)


@pytest.mark.slow
@few
@given(st.lists(st.integers(0, 6), min_size=2, max_size=4))
def test_lemma_1_matches_brute_force(sixths):
    n, y, s = len(sixths), F(sixths[0], 6), F(sum(sixths), 6 * len(sixths))
    assume(s != y)
    ratio, report = min((abs(s + (F(r, 6) - y) / n - y) / abs(s - y), F(r, 6)) for r in range(7))
    assert value_of("manipulation-bound", "ratio", n=n, y=y, s=s) == ratio
    assert value_of("manipulation-bound", "best_report", n=n, y=y, s=s) == report


@few
@given(st.integers(2, 5), st.integers(1, 9))
def test_the_least_epsilon_matches_brute_force(n, tenths):
    delta, steps = F(tenths, 10), 10 * (n - 1)
    grid = [F(k, steps) for k in range(steps + 1)]
    distances = [(y, (others - y) * (n - 1) / n) for y, others in itertools.product(grid, grid)]
    gains = [min(1, y / n / distance) for y, distance in distances if distance >= delta]
    assert value_of("manipulation-bound", "least_epsilon", n=n, delta=delta) == max(gains, default=0)
    assert value_of("manipulation-bound", "epsilon", n=n, delta=delta) >= max(gains, default=0)


@few
@given(st.lists(uncertain, min_size=3, max_size=3))
def test_both_bracketings_match_the_binary_rule(opinions):
    values = {f"{name}{k}": getattr(x, name) for k, x in enumerate(opinions, 1) for name in "bdi"}
    for side in ("left", "right"):
        assert tuple(value_of("associativity", side, **values)) == reduce(combine, opinions)
    assert tuple(derived("associativity").results["difference"]) == (0, 0, 0)


@few
@given(st.lists(uncertain, min_size=1, max_size=5))
def test_the_n_ary_formula_matches_repeated_combination(opinions):
    arrays = [(name, k, getattr(x, name)) for k, x in enumerate(opinions, 1) for name in "bdi"]
    formula = value_of("n-ary-combination", "combination", arrays, n=len(opinions))
    assert tuple(formula) == reduce(combine, opinions)


@pytest.mark.slow
@few
@given(st.integers(0, 5), st.integers(1, 2), st.sampled_from([1, 2]))
def test_the_jump_matches_brute_force(low, gap, p):
    high = low + gap

    def best(candidates, loss):
        return min(candidates, key=lambda each: (loss(each), each))

    def score_of_b(chain):
        """`chain` has the recommendations at each criterion score, with paper b's first where it has one."""
        thirds = range(9 * low, 9 * high + 1, 3)  # All is counted in ninths.
        fit = best(
            itertools.combinations_with_replacement(thirds, 4),
            lambda fit: sum(abs(h - 9 * y) ** p for h, (ys, _) in zip(fit, chain, strict=True) for y in ys),
        )
        fitted = [h for h, (_, has_b) in zip(fit, chain, strict=True) if has_b]
        return F(best(range(9 * high + 1), lambda s: sum(abs(s - h) ** p for h in fitted)), 9)

    first, moved, still, last = ([low, low], True), ([high], True), ([low, low], False), ([high], True)
    jump = score_of_b([first, still, moved, last]) - score_of_b([first, moved, still, last])
    assert value_of("discontinuity", f"jump_l{p}{p}", y_low=low, y_high=high) == jump


@pytest.mark.parametrize("name", TITLES)
def test_each_prints_as_text_latex_and_json(name):
    derivation = derived(name)
    document = json.loads(json.dumps(derivation.to_json()))
    assert len(document["steps"]) == derivation.to_latex().count(r"\[") >= 3
    assert document["conditions"] and "Side conditions" in str(derivation)
    assert all(isinstance(result, sympy.Basic) for result in derivation.results.values())


def test_the_command_lists_them(cli):
    done = cli("derive", "--json")
    assert [each["name"] for each in json.loads(done.stdout)["derivations"]] == list(TITLES)


def test_an_unknown_name():
    with pytest.raises(UsageError, match="did you mean 'sensitivity'"):
        derive("sensitive")
