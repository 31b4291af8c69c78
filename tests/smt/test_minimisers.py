"""What the solver is told about two minimisers must be true of any two points."""

from fractions import Fraction

import pytest

from symagg.logic import all_of, negation
from symagg.smt.minimisers import Hinge, Slope, comparisons
from symagg.smt.solver import solve
from symagg.smt.terms import ONE, ZERO, fresh


@pytest.mark.parametrize("kind", ["step", "line", "below", "above", "between"])
@pytest.mark.parametrize("other_width", [1, 2])
def test_the_comparisons_of_two_hinges_rule_out_no_points(kind, other_width):
    def pair(width):
        start = fresh("start")
        low = ZERO if kind in ("line", "below") else start
        high = start + Fraction(width) if kind in ("below", "between") else ZERO
        return Slope(ZERO, [Hinge(kind, ONE, low, high)]), fresh("point")

    told = all_of(comparisons(pair(1), pair(other_width)))
    assert solve(negation(told), timeout=60).status == "unsat"
