"""The conditions under which values minimise an L(p,q) loss, with ties going to the least norm.

The fit and the aggregation differ only in what the values may be. Each says so by its `Balance`.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TypeAlias

from symagg.encoding.lpq.draft import Draft
from symagg.encoding.lpq.loss import Loss
from symagg.encoding.lpq.slopes import absolute_slope, power, power_slope
from symagg.logic import implies
from symagg.smt.terms import ONE, Value, fresh

Rows: TypeAlias = Sequence[Sequence[Value]]

Balance: TypeAlias = Callable[[Sequence[Value]], None]
"""Gets one slope for each residual, row after row, and requires that no allowed move goes downhill."""


def require_optimal(
    draft: Draft, loss: Loss, residuals: Rows, heights: Sequence[Value], balance: Balance, step: str
) -> None:
    """`heights` are the values themselves, row after row, measured from the origin of the norm."""
    draft.use("optimality-conditions")
    flat = [residual for row in residuals for residual in row]
    if loss.p == loss.q == 1:
        # A slight tilt picks the least minimiser, which has the least norm.
        draft.use("tilt")
        balance([absolute_slope(draft, residual, ONE) + Fraction(1, len(flat) + 1) for residual in flat])
        return
    if loss.separable:
        balance([power_slope(draft, residual, loss.p, step) for residual in flat])
        return
    conditions = _sums_of_sizes if loss.p == 1 else _lengths_and_directions
    slopes, reactions = conditions(draft, loss, residuals, step)
    balance(slopes)
    if reactions:
        # The minimisers form a polyhedron. The least norm on it is a second convex problem.
        draft.use("least-norm")
        balance([height + reaction for height, reaction in zip(heights, reactions, strict=True)])


def non_negative(draft: Draft, name: str) -> Value:
    value = fresh(name)
    draft.require(value >= 0)
    return value


def _sums_of_sizes(draft: Draft, loss: Loss, residuals: Rows, step: str) -> tuple[list[Value], list[Value]]:
    """For p = 1 < q. All minimisers give a row the same sum, so each row's sum is one constraint."""
    slopes, reactions = [], []
    for row in residuals:
        weight = power_slope(draft, sum(map(abs, row)), loss.q, step)
        multiplier = non_negative(draft, "multiplier")
        slopes += [absolute_slope(draft, residual, weight) for residual in row]
        reactions += [absolute_slope(draft, residual, multiplier) for residual in row]
    return slopes, reactions


def _lengths_and_directions(
    draft: Draft, loss: Loss, residuals: Rows, step: str
) -> tuple[list[Value], list[Value]]:
    """For 1 < p != q. A row is its length times a direction, which may fall short of norm 1 at length 0.

    Only q = 1 leaves ties: all minimisers keep each row's direction, and the sum of the lengths.
    """
    assert isinstance(loss.q, Fraction)
    slopes, reactions = [], []
    multiplier = non_negative(draft, "multiplier")
    for row in residuals:
        length = non_negative(draft, "length")
        direction = [fresh("direction") for _ in row]
        gradient = [power_slope(draft, part, loss.p, step) for part in direction]
        norm = dot(direction, gradient)
        draft.require(*(residual == length * part for residual, part in zip(row, direction, strict=True)))
        draft.require(norm <= 1, implies(length > 0, norm == 1))
        slopes += [power(length, loss.q - 1) * part for part in gradient]
        if loss.q == 1:
            reaction = [fresh("reaction") for _ in row]
            along = dot(reaction, direction)
            draft.require(implies(norm == 1, along <= multiplier), implies(length > 0, along == multiplier))
            reactions += reaction
    return slopes, reactions


def dot(first: Sequence[Value], second: Sequence[Value]) -> Value:
    return sum(a * b for a, b in zip(first, second, strict=True))
