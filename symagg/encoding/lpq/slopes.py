"""The slope of a power of a residual: exact where it can be, else abstract."""

from fractions import Fraction

from symagg.encoding.lpq.draft import Draft
from symagg.encoding.lpq.loss import LARGEST_DEGREE, Exponent
from symagg.logic import choose, implies
from symagg.smt.terms import ZERO, Condition, Value, fresh, root


def power(size: Value, exponent: Fraction) -> Value:
    """A power of a value that is not negative."""
    return root(size, exponent.denominator) ** exponent.numerator


def absolute_slope(draft: Draft, residual: Value, weight: Value) -> Value:
    """Any slope of weight * |residual|. At 0 it lies anywhere between -weight and weight."""
    slope = fresh("slope")
    draft.require(
        -weight <= slope,
        slope <= weight,
        implies(residual > 0, slope >= weight),
        implies(residual < 0, slope <= -weight),
    )
    return slope


def power_slope(draft: Draft, residual: Value, exponent: Exponent, step: str) -> Value:
    """The slope of |residual|^exponent / exponent, for an exponent above 1.

    Abstract slopes are compared with each other only within one `step` of a method, across all profiles.
    """
    if exponent == 2:
        return residual
    if not draft.polynomial or isinstance(exponent, str) or exponent.numerator > LARGEST_DEGREE:
        return _abstract_slope(draft, residual, exponent, step)
    if exponent % 2 == 0:
        return residual ** int(exponent - 1)
    size = power(abs(residual), exponent - 1)
    return choose(residual >= 0, size, -size)


def _abstract_slope(draft: Draft, residual: Value, exponent: Exponent, step: str) -> Value:
    """All that is kept of the slope is that it is odd and strictly increasing."""
    draft.relax("abstract-slope")
    slope = fresh("slope")
    known = draft.seen["slope", exponent, step]
    for other, other_slope in [(ZERO, ZERO), *known]:
        draft.require(
            _same_sign(residual - other, slope - other_slope),
            _same_sign(residual + other, slope + other_slope),
        )
    known.append((residual, slope))
    return slope


def _same_sign(first: Value, second: Value) -> Condition:
    return (
        implies(first <= 0, second <= 0)
        & implies(second <= 0, first <= 0)
        & implies(first >= 0, second >= 0)
        & implies(second >= 0, first >= 0)
    )
