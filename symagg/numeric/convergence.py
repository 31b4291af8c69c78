"""What the iterative methods share: their error, and their line search."""

from collections.abc import Callable

from symagg.errors import SymaggError

ROUNDING = 1e-15
"""The relative error allowed for a few operations on floats."""


class NotConverged(SymaggError):
    """A fit failed its check of optimality, so there is no result."""

    def __init__(self, what: str) -> None:
        super().__init__(f"the numeric engine did not converge: {what}")


def step_length(slope: Callable[[float], float], initial_slope: float, longest: float) -> float:
    """How far to follow a direction in which a convex loss falls: to where its slope has mostly gone.

    Only slopes are compared, since they keep twice the digits that values of the loss do near a minimum.
    """
    short, short_slope, length = 0.0, initial_slope, min(1.0, longest)
    while (long_slope := slope(length)) <= 0:
        if length == longest or long_slope >= 0.2 * initial_slope:
            return length
        short, short_slope, length = length, long_slope, min(2 * length, longest)
    long = length
    for attempt in range(80):
        share = short_slope / (short_slope - long_slope)
        # The secant is right for a smooth loss and halving for a kink, so they take turns.
        length = short + (long - short) * (share if attempt % 2 == 0 and 0.05 < share < 1 else 0.5)
        found = slope(length)
        if 0.2 * initial_slope <= found <= -1e-3 * initial_slope:
            return length
        if found <= 0:
            short, short_slope = length, found
        else:
            long, long_slope = length, found
        if long - short < 1e-3 * short:
            break
    return short
