from fractions import Fraction
from itertools import product

import pytest

from symagg.claims.catalogue import claim_named


def test_two_marks_have_no_conflict(rejects):
    rejects("finite-scale/conflict", scale="0..1")


@pytest.mark.slow
def test_the_general_step_needs_strict_consistency(rejects):
    rejects("finite-scale/conflict", strictly=False)


def test_the_mean_fails_one_step_up(rejects):
    rejects("finite-scale/just-below", scale="0..2")


@pytest.mark.slow
def test_the_mean_fails_with_a_second_reviewer(rejects):
    rejects("finite-scale/just-below", alone=2)


@pytest.mark.slow
def test_the_mean_as_a_table_does_not_escape(rejects):
    rejects("finite-scale/every-rule", table=[[10 * sum(own)] * 9 for own in product(range(3), repeat=2)])


def test_the_table_for_two_papers_by_brute_force():
    table = claim_named("finite-scale/every-rule").argument.__kwdefaults__["table"]
    panels = list(product(range(3), repeat=2))

    def score(own, other):
        return Fraction(table[panels.index(own)][panels.index(other)], 20)

    for a, b in product(panels, repeat=2):
        assert a[0] != a[1] or score(a, b) == a[0]
        if min(a) >= min(b) and max(a) >= max(b):
            assert score(a, b) > score(b, a) if sum(a) > sum(b) else score(a, b) == score(b, a)
        for her, (x, y) in product(range(2), panels):
            c, d = ((x, a[1]), (y, b[1])) if her == 0 else ((a[0], x), (b[0], y))
            honest = (score(a, b) - a[her]) ** 2 + (score(b, a) - b[her]) ** 2
            assert (score(c, d) - a[her]) ** 2 + (score(d, c) - b[her]) ** 2 >= honest
