from fractions import Fraction

from symagg.core.domain import Domain
from symagg.smt.intervals import Interval
from symagg.smt.solver import refuted_by_intervals
from symagg.smt.terms import variable


def test_an_end_at_zero_has_a_sign_only_if_it_is_left_out():
    assert [Interval(0, 1, is_open).is_positive for is_open in (True, False)] == [True, False]
    assert [Interval(-1, 0, is_open).is_negative for is_open in (True, False)] == [True, False]


def test_one_part_that_is_never_zero_keeps_a_sum_from_zero():
    x, y = (variable(name, Domain(Fraction(0), Fraction(1))) for name in "xy")
    inside = variable("inside", Domain(Fraction(0), Fraction(1), open=True))
    assert refuted_by_intervals(inside + y <= 0)
    assert refuted_by_intervals(x + y <= 0) is None
