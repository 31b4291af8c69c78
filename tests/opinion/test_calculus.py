import json
import math
import pickle
from fractions import Fraction as F
from functools import reduce

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from symagg import UsageError, opinion
from symagg.opinion import E, N, Opinion, P, U, Z, combine, combine_all, from_score
from symagg.rules import BUILT_IN

unit = st.sampled_from([F(0), F(1)]) | st.fractions(0, 1, max_denominator=12)
scores = st.tuples(unit, unit)
opinions = scores.map(lambda score: from_score(*score))
TRANSFORMATIONS = (opinion.belief, opinion.plausibility, opinion.pignistic)


def score_under(transformation, reviews):
    bayesian = transformation(combine_all(from_score(*review) for review in reviews))
    return None if bayesian in (None, Z) else bayesian.b


@given(opinions, opinions)
def test_combination_is_dempsters_rule_on_sets(x, y):
    focal = [frozenset("y"), frozenset("n"), frozenset("yn")]
    mass = dict.fromkeys([*focal, frozenset()], 0)
    for one, first in zip(focal, x, strict=True):
        for other, second in zip(focal, y, strict=True):
            mass[one & other] += first * second
    kept = 1 - mass[frozenset()]
    assert combine(x, y) == (tuple(mass[each] / kept for each in focal) if kept else Z)


@given(st.lists(opinions | st.just(Z), max_size=5))
def test_the_product_formula_is_repeated_combination(many):
    assert combine_all(many) == reduce(combine, many, E)


@given(st.lists(scores, min_size=1, max_size=4))
def test_the_rules_agree_with_the_calculus(reviews):
    for transformation in TRANSFORMATIONS:
        rule = BUILT_IN[f"opinion:{transformation.__name__}"]
        score = rule.function([4 * q + 1 for q, _ in reviews], [e for _, e in reviews], [F(1), F(5)])
        expected = score_under(transformation, reviews)
        assert score == (None if expected is None else 4 * expected + 1)


def test_reference_values(shared_data):
    lines = (shared_data / "reference-values.jsonl").read_text().splitlines()
    cases = [case for case in map(json.loads, lines) if case["rule"].startswith("opinion:")]
    assert cases
    for case in cases:
        low, high = map(F, case["scale"])
        for paper, expected in case["expected"].items():
            own = [review for review in case["reviews"] if review["paper"] == paper]
            reviews = [((F(each["overall"]) - low) / (high - low), F(each["confidence"])) for each in own]
            score = score_under(getattr(opinion, case["rule"].partition(":")[2]), reviews)
            assert score == (None if expected is None else (F(expected) - low) / (high - low))


def test_total_conflict_is_z_and_has_no_score():
    assert combine(P, N) == combine((1.0, 0.0, 0.0), (0.0, 1.0, 0.0)) == combine_all([P, U, N]) == Z
    assert [transformation(Z) for transformation in TRANSFORMATIONS] == [Z, Z, Z]
    assert opinion.to_score(Z) is opinion.to_score(E) is opinion.belief(E) is None


def test_floats_stay_right_near_total_conflict():
    yes, no = from_score(1.0, 0.99), from_score(0.0, 0.99)
    assert combine(reduce(combine, [yes] * 9), reduce(combine, [no] * 9)) == pytest.approx((0.5, 0.5, 0))
    many = combine_all([from_score(1.0, 0.999)] * 1000 + [from_score(0.0, 0.999)] * 999)
    assert many == pytest.approx((1000 / 1001, 1 / 1001, 0))
    assert all(isinstance(mass, float) for mass in many)


def test_whole_numbers_divide_exactly():
    assert opinion.plausibility((0, 0, 1)) == U
    assert all(isinstance(mass, F) for mass in opinion.plausibility((0, 0, 1)))


def test_symbols_give_the_printed_formula():
    b1, d1, i1, b2, d2, i2, q, e = sympy.symbols("b1 d1 i1 b2 d2 i2 q e")
    assert combine((b1, d1, i1), (b2, d2, i2)).i == i1 * i2 / (1 - b1 * d2 - d1 * b2)
    assert opinion.to_score(from_score(q, e)) == (q, e)
    assert combine((sympy.S.One, sympy.S.Zero, sympy.S.Zero), N) == Z


def test_classes():
    def names(x):
        return {name for name, is_in in opinion.classes(x).items() if is_in}

    assert names(P) == {"positive", "simple", "extremal", "bayesian"}
    assert names(E) == {"indifferent", "simple", "neutral"}
    assert names((0.1, 0.7, 0.2)) == {"negative"}
    assert names(Z) == set()


def test_ranks_share_places_and_skip_what_has_no_score():
    documents = [U, P, (0.5 + 1e-9, 0.5 - 1e-9, 0.0), N, Z, E]
    assert opinion.ranks(documents, opinion.belief) == [2, 1, 2, 4, None, None]
    assert opinion.strictly_precedes(N, U) is True
    assert opinion.strictly_precedes(E, U) is False
    with pytest.raises(UsageError, match=r"\(1, 1, -1\) has no score"):
        opinion.precedes(Z, U)


@pytest.mark.parametrize(
    ("bad", "named"),
    [
        ((0.7, 0.7, -0.4), "-0.4"),
        ((F(1, 2), F(1, 3), 0), "1/3"),
        ((math.nan, 0.5, 0.5), "nan"),
        ((math.inf, 0, 0), "inf"),
        ((sympy.nan, 0, 1), "nan"),
        ((sympy.Symbol("b"), 2, 0), "2"),
        (("1", 0, 0), "'1'"),
        ((1j, 0, 1), "1j"),
        ((0.5, 0.5), "0.5, 0.5"),
        (None, "None"),
    ],
)
def test_what_is_no_opinion_is_named(bad, named):
    with pytest.raises(UsageError, match=named):
        combine(bad, E)


@pytest.mark.parametrize("bad", [1.5, -1, math.nan, "high"])
def test_a_score_outside_the_unit_square_is_named(bad):
    with pytest.raises(UsageError, match=f"expertise .* {bad}"):
        from_score(0.5, bad)


def test_an_opinion_survives_pickling():
    assert isinstance(pickle.loads(pickle.dumps(U)), Opinion)
