"""Each axiom at its boundary, on fractions and, as an audit sees it, on floats."""

import itertools
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from symagg import Profile, Review
from symagg.axioms import Situation, built_in_axiom
from symagg.axioms.domination import dominates
from symagg.axioms.sort_keys import SortKey
from symagg.axioms.tolerant import Tolerant


def test_domination_finds_the_one_matching_that_works():
    vectors = [(0, 2), (1, 1), (2, 0)]
    assert all(dominates(list(order), vectors) for order in itertools.permutations(vectors))
    assert not dominates([(2, 2), (0, 2), (0, 2)], vectors)
    # Plain bools prune the search at once. Arrays, like terms, go through all of it.
    in_arrays = [tuple(Tolerant(np.array([float(part)])) for part in vector) for vector in vectors]
    assert dominates(in_arrays[::-1], in_arrays).all()


def test_floats_are_equal_up_to_the_tolerance_and_no_further():
    zero, edge, past = map(Tolerant, (0.0, 1e-6, 2e-6))
    assert (edge == zero, edge <= zero, zero >= edge, edge != zero, edge > zero, zero < edge) == (
        True,
    ) * 3 + (False,) * 3
    assert (past == zero, past <= zero, zero >= past, past != zero, past > zero, zero < past) == (
        False,
    ) * 3 + (True,) * 3
    assert (Tolerant(1.0) != 1, 3 - Tolerant(1.0) == 2, 1 + Tolerant(1.0) == 2) == (False, True, True)


def test_a_sentence_says_by_how_much():
    s = Situation(Profile((Review("1", "a", Fraction(3)),)), {"a": Fraction(5)}, ("a",))
    assert (
        built_in_axiom("consensus").explain(s).endswith("recommends 3, yet it scores 5, a difference of 2.")
    )


@given(st.integers(1, 4), st.integers(1, 2), st.data())
def test_domination_is_the_existence_of_a_permutation(reviews, width, data):
    vectors = st.lists(st.tuples(*[st.integers(0, 2)] * width), min_size=reviews, max_size=reviews)
    upper, lower = data.draw(vectors), data.draw(vectors)
    matchings = (zip(upper, order, strict=True) for order in itertools.permutations(lower))
    expected = any(all(a >= b for pair in each for a, b in zip(*pair, strict=True)) for each in matchings)
    assert dominates(upper, lower) == expected
    assert not dominates(upper, [*lower, lower[0]])


@given(*[st.lists(st.integers(0, 1), max_size=3).map(tuple)] * 2)
def test_sort_keys_compare_as_tuples_do(a, b):
    x, y = SortKey(a), SortKey(b)
    assert (x < y, x <= y, x == y, x != y, x >= y, x > y) == (a < b, a <= b, a == b, a != b, a >= b, a > b)


# The recommendations for papers a and b and their scores; then, if there are any, the changed ones.
CASES = [
    ("consensus", "a", [[3, 3]], [4], True),
    ("consensus", "a", [[3, 3]], [3], False),
    ("consensus", "a", [[3, 3, 2]], [4], False),
    ("betweenness", "a", [[1, 3]], [3], False),
    ("betweenness", "a", [[1, 3]], [1], False),
    ("betweenness", "a", [[1, 3]], [4], True),
    ("betweenness", "a", [[1, 3]], [0], True),
    ("efficiency", "ab", [[1, 2], [2, 1]], [1, 2], True),
    ("efficiency", "ab", [[2, 2], [2, 1]], [1, 1], False),
    ("efficiency", "ab", [[0, 9], [2, 1]], [1, 2], False),
    ("consistency", "ab", [[2, 2], [2, 1]], [1, 1], True),
    ("consistency", "ab", [[1, 2], [2, 1]], [1, 1], False),
    ("consistency", "ab", [[1, 2], [2, 1]], [1, 2], True),
    ("consistency-with-scores", "ab", [[1, 2], [2, 1]], [1, 2], False),
    ("consistency-with-scores", "ab", [[2, 2], [2, 1]], [1, 1], True),
    ("consistency-with-scores", "ab", [[2, 2], [2, 1]], [2, 1], False),
    ("unanimity", "ab", [[3], [2, 1]], [1, 1], True),
    ("unanimity", "ab", [[3], [2, 1]], [2, 1], False),
    ("unanimity", "ab", [[2], [2, 1]], [1, 1], False),
    ("strategy-proofness", "a", [[5, 1]], [3], [[9, 1]], [6], True),
    ("strategy-proofness", "a", [[5, 1]], [3], [[9, 1]], [7], False),
    ("strategy-proofness", "ab", [[5], [5]], [0, 5], [[9], [9]], [2, 8], True),
    ("strategy-proofness", "ab", [[5], [5]], [0, 5], [[9], [9]], [2, 9], False),
    ("approximate-strategy-proofness:0.5,4", "a", [[5]], [1], [[9]], [4], True),
    ("approximate-strategy-proofness:0.5,4", "a", [[5]], [1], [[9]], [3], False),
    ("approximate-strategy-proofness:0.5,4", "a", [[5]], [2], [[9]], [5], False),
    ("rank-strategy-proofness", "ab", [[5], [4]], [1, 1], [[9], [0]], [2, 1], True),
    ("rank-strategy-proofness", "ab", [[5], [4]], [1, 2], [[9], [0]], [2, 2], False),
    ("rank-strategy-proofness", "ab", [[5], [4]], [2, 1], [[9], [0]], [3, 1], False),
    ("rank-strategy-proofness", "ab", [[5], [5]], [1, 1], [[9], [0]], [2, 1], False),
    ("decision-strategy-proofness:5", "a", [[5]], [4], [[9]], [5], True),
    ("decision-strategy-proofness:5", "a", [[4]], [5], [[0]], [4], True),
    ("decision-strategy-proofness:5", "a", [[4]], [4], [[9]], [5], False),
    ("decision-strategy-proofness:5", "a", [[5]], [5], [[9]], [9], False),
    ("monotonicity", "a", [[1]], [3], [[2]], [2], True),
    ("monotonicity", "a", [[1]], [3], [[2]], [3], False),
    ("monotonicity", "a", [[1]], [3], [[1]], [2], False),
    ("participation", "a", [[3]], [3], [[3]], [2], True),
    ("participation", "a", [[3]], [3], [[3]], [4], True),
    ("participation", "a", [[3]], [3], [[3]], [3], False),
    ("participation", "a", [[3]], [3], [[5]], [4], False),
    ("participation", "a", [[3]], [3], [[1]], [3], False),
    ("anonymity", "ab", [[1], [1]], [1, 1], [[1], [1]], [1, 2], True),
    ("anonymity", "ab", [[1], [1]], [1, 2], [[1], [1]], [1, 2], False),
]


@pytest.mark.parametrize(
    "number", [Fraction, lambda value: Tolerant(value + 1e-8 * next(WOBBLE))], ids=["exact", "floats"]
)
@pytest.mark.parametrize("case", CASES, ids=str)
def test_violations(case, number):
    name, papers, *data, expected = case
    parts = []
    for panels, scores in zip(data[::2], data[1::2], strict=True):
        reviews = [
            Review(str(reviewer), paper, number(mark))
            for paper, panel in zip(papers, panels, strict=True)
            for reviewer, mark in enumerate(panel, 1)
        ]
        parts += [Profile(tuple(reviews)), dict(zip(papers, map(number, scores), strict=True))]
    situation, axiom = Situation(*parts[:2], tuple(papers), ("1",), *parts[2:]), built_in_axiom(name)
    assert axiom.violation(situation) == expected
    if bounds := axiom.violation_bounds(situation):
        assert bounds[1] <= expected <= bounds[0]


WOBBLE = itertools.cycle([1, -1, 0])
