"""Ball arithmetic from python-flint, which is loaded at the first irrational number and no sooner."""

from fractions import Fraction
from typing import Any, TypeAlias

from symagg.errors import Undecided

Ball: TypeAlias = Any
"""A midpoint and a radius. Arithmetic rounds outwards, and a comparison is true only where it is certain."""


def library() -> Any:
    import flint

    return flint


def precision(bits: int) -> Any:
    """A context in which balls are rounded to this many bits."""
    return library().ctx.workprec(bits)


def as_fmpq(value: Fraction | int) -> Any:
    return library().fmpq(value.numerator, value.denominator)


def from_fmpq(value: Any) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def ball_of(value: Any) -> Ball:
    """A ball that holds an exact number, at the current precision."""
    if isinstance(value, Fraction | int):
        return library().arb(as_fmpq(value))
    return value.ball(library().ctx.prec)


def ends(ball: Ball) -> tuple[Fraction, Fraction]:
    """The exact ends of a finite ball."""
    middle, radius = from_fmpq(ball.mid().fmpq()), from_fmpq(ball.rad().fmpq())
    return middle - radius, middle + radius


def middle(ball: Ball) -> Fraction:
    if not ball.is_finite():
        raise Undecided("a number could not be enclosed at the working precision")
    return from_fmpq(ball.mid().fmpq())


def roughly(value: Any) -> Fraction:
    """A fraction close to an exact number: good for guessing and sorting, never for a proof."""
    return Fraction(value) if isinstance(value, Fraction | int) else middle(value.ball(128))
