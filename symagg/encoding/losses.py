"""Following the loss of an `argmin` to its slope, from which `smt/minimisers.py` makes the conditions.

The loss is run once for each region between its cuts. A summand that can change nothing is taken apart by
itself, so the cuts of different reviews are never put in order, and their branches do not multiply.
"""

import math
import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from symagg.core.premises import PremiseNotMet
from symagg.encoding.loss_arithmetic import NOT_QUADRATIC, LossValue, Relation
from symagg.logic import all_of
from symagg.smt import terms
from symagg.smt.minimisers import Hinge, Slope
from symagg.smt.terms import ONE, ZERO, Term, Value
from symagg.usercode.runs import current, decide, refuse
from symagg.usercode.stand_ins.losses import can_be_merged, is_pure, known_number

MOST_CUTS = 40


def times(left: Value, right: Value) -> Value:
    """Multiplied out, so that polynomials which are equal are the same term."""

    def summands(value: Value) -> list[tuple[Fraction, Value]]:
        if isinstance(value, Term) and value.op == "sum":
            return [(value.data[0], ONE), *zip(value.data[1], value.args, strict=True)]
        return [(ONE, value)]

    if not (isinstance(left, Term) and isinstance(right, Term)):
        return left * right
    return terms.weighted_sum((v * w, x * y) for v, x in summands(left) for w, y in summands(right))


def _is_zero(value: Value) -> bool:
    return (value == 0) is True


class Polynomial(NamedTuple):
    constant: Value = ZERO
    linear: Value = ZERO
    square: Value = ZERO

    @property
    def degree(self) -> int:
        return max((power for power, each in enumerate(self) if not _is_zero(each)), default=0)

    def plus(self, other: "Polynomial") -> "Polynomial":
        return Polynomial(*map(operator.add, self, other))

    def scaled(self, factor: Value) -> "Polynomial":
        return Polynomial(*(times(each, factor) for each in self))

    def times(self, other: "Polynomial") -> "Polynomial":
        if self.degree + other.degree > 2:
            refuse(NOT_QUADRATIC)
        return Polynomial(*(sum(times(self[k], other[n - k]) for k in range(n + 1)) for n in range(3)))

    def at(self, point: Value) -> Value:
        return times(times(self.square, point) + self.linear, point) + self.constant

    def slope_at(self, point: Value) -> Value:
        return 2 * times(self.square, point) + self.linear

    def roots(self) -> list[Value]:
        leading = self[self.degree]
        if isinstance(leading, Term):
            refuse("its loss compares the unknown times a score")
        if self.degree == 1:
            return [-self.constant / leading]
        middle = -self.linear / (2 * leading)
        square = times(middle, middle) - self.constant / leading
        if isinstance(square, Fraction):
            if square < 0:
                return []
            reach = Fraction(math.isqrt(square.numerator), math.isqrt(square.denominator))
            if reach**2 == square:
                return [middle - reach, middle + reach]
        refuse("its loss has pieces that may meet at an irrational point")


class Part(NamedTuple):
    """Polynomials for the regions of some ascending cuts: below the first, at it, above it, and so on."""

    cuts: tuple[Value, ...]
    pieces: tuple[Polynomial, ...]

    def simplified(self) -> "Part":
        """Without the cuts at which nothing changes, but for one."""
        cuts, pieces = list(self.cuts), list(self.pieces)
        for index in reversed(range(len(cuts))):
            before, *later = pieces[2 * index : 2 * index + 3]
            if len(cuts) > 1 and all(
                (a == b) is True for each in later for a, b in zip(before, each, strict=True)
            ):
                del cuts[index], pieces[2 * index : 2 * index + 2]
        return Part(tuple(cuts), tuple(pieces))

    def identity(self) -> list[Any]:
        numbers = (*self.cuts, *(each for piece in self.pieces for each in piece))
        return [(each.serial,) if isinstance(each, Term) else each for each in numbers]


@dataclass(eq=False, repr=False)
class Curve(LossValue):
    """A function of the unknown: a polynomial, plus parts that have been taken apart already."""

    reader: "LossReader"
    smooth: Polynomial
    parts: tuple[Part, ...] = ()

    @property
    def is_constant(self) -> bool:
        return not self.parts and self.smooth.degree == 0

    @property
    def may_be_plain(self) -> bool:
        """Whether in some region the untouched loss may have an int or a float in its place."""
        return self.reader.has_plain_piece and (bool(self.parts) or self.is_constant)

    def identity(self) -> list[Any]:
        return [each.identity() for each in (Part((), (self.smooth,)), *self.parts)]

    def here(self) -> Polynomial:
        """What it is in the region that is being run."""
        total = self.smooth
        for part in self.parts:
            total = total.plus(part.pieces[sum(self.reader.side_of(cut) + 1 for cut in part.cuts)])
        return total

    def sign(self) -> int:
        gap = self.here()
        leading = gap[gap.degree]
        sides = [self.reader.side_of(root) for root in gap.roots()] if gap.degree else []
        return math.prod(sides, start=1 if decide(leading > 0) else -1 if decide(leading < 0) else 0)

    def scaled(self, factor: Value) -> "Curve":
        parts = (Part(cuts, tuple(each.scaled(factor) for each in pieces)) for cuts, pieces in self.parts)
        return Curve(self.reader, self.smooth.scaled(factor), tuple(parts))

    def _plus(self, other: "Curve") -> "Curve":
        return Curve(self.reader, self.smooth.plus(other.smooth), self.parts + other.parts)

    def _times(self, other: "Curve") -> "Curve":
        for one, another in ((self, other), (other, self)):
            if another.is_constant:
                return one.scaled(another.smooth.constant)
        return Curve(self.reader, self.here().times(other.here()))

    def as_constant(self) -> Value | None:
        return self.smooth.constant if self.is_constant else None

    def against_zero(self, relation: Relation) -> bool:
        return relation(self.sign(), 0)


class _NewCut(BaseException):
    """The regions have changed, so the runs start again."""


class LossReader:
    def __init__(self) -> None:
        self.cuts: list[Value] = []
        self.region = 0
        self.has_plain_piece = False

    def operand(self, value: Any) -> Curve | None:
        if isinstance(value, Curve):
            return value
        known = known_number(value)
        return None if known is None else Curve(self, Polynomial(known))

    def side_of(self, cut: Value) -> int:
        """The sign of the unknown less the cut, in the region that is being run."""
        index = next((k for k, each in enumerate(self.cuts) if decide(cut <= each)), len(self.cuts))
        if index < len(self.cuts) and decide(cut == self.cuts[index]):
            return (self.region > 2 * index + 1) - (self.region < 2 * index + 1)
        if len(self.cuts) == MOST_CUTS:
            refuse(f"its loss has more than {MOST_CUTS} kinks in one summand")
        self.cuts.insert(index, cut)
        raise _NewCut

    def in_each_region(self, compute: Callable[[], Any]) -> list[Any]:
        results: list[Any] = []
        while len(results) <= 2 * len(self.cuts):
            self.region = len(results)
            try:
                results.append(compute())
            except _NewCut:
                results.clear()
            except (Exception, PremiseNotMet) as error:
                if not self.cuts:
                    raise
                # The loss could catch it, and would then seem to do so in every region.
                refuse(f"its loss raises {type(error).__name__} for some values of the unknown")
        return results

    def taken_apart(self, compute: Callable[[], Any]) -> Any:
        """One curve for all the regions. None if that is needed, but cannot stand for the results."""
        outer, self.cuts = (self.cuts, self.region), []
        try:
            results = self.in_each_region(compute)
            if not self.cuts:
                return results[0]
            if not all(map(can_be_merged, results)):
                return None
            self.has_plain_piece |= not all(isinstance(each, Curve) for each in results)
            curves = [self.number_from(each) for each in results]
            parts = [[part.identity() for part in each.parts] for each in curves]
            if all(each == parts[0] for each in parts):
                shared, pieces = curves[0].parts, [each.smooth for each in curves]
            else:
                shared, pieces = (), self.in_each_region(lambda: self.number_from(compute()).here())
            return Curve(self, Polynomial(), (*shared, Part(tuple(self.cuts), tuple(pieces)).simplified()))
        finally:
            self.cuts, self.region = outer

    def number_from(self, returned: Any) -> Curve:
        curve = self.operand(returned)
        return refuse("its loss does not return a number") if curve is None else curve

    def summand(self, compute: Callable[[], Any]) -> Any:
        merged = self.taken_apart(compute) if is_pure(compute) else None
        return compute() if merged is None else merged


def _hinges(part: Part) -> Iterator[Hinge]:
    cuts, stretches = part.cuts, part.pieces[::2]
    yield Hinge("below", 2 * stretches[0].square, high=cuts[0])
    for index, cut in enumerate(cuts):
        before, after = stretches[index : index + 2]
        yield Hinge("step", after.slope_at(cut) - before.slope_at(cut), cut)
        if index + 1 < len(cuts):
            yield Hinge("between", 2 * after.square, cut, cuts[index + 1])
    yield Hinge("above", 2 * stretches[-1].square, cuts[-1])


def convex_slope(loss: Curve) -> Slope:
    """A condition that is not plain from the terms is a path left out, and so an obligation of the gate."""
    hinges = [Hinge("line", 2 * loss.smooth.square), *(each for part in loss.parts for each in _hinges(part))]
    joins = [
        pieces[2 * index + 1].at(cut) == pieces[2 * index + beside].at(cut)
        for cuts, pieces in loss.parts
        for index, cut in enumerate(cuts)
        for beside in (0, 2)
    ]
    if not decide(all_of([*joins, *(each.weight >= 0 for each in hinges)])):
        refuse("its loss is not shown to be convex")
    return Slope(
        sum((pieces[0].slope_at(cuts[0]) for cuts, pieces in loss.parts), loss.smooth.linear), hinges
    )


@contextmanager
def reading_with(summand: Callable[[Callable[[], Any]], Any]) -> Iterator[None]:
    run = current()
    if run.summand is not None:
        refuse("it minimises inside a loss")
    run.summand = summand
    try:
        yield
    except Exception as error:
        refuse(f"following its loss raised {type(error).__name__}")
    finally:
        run.summand = None


def slope_of_loss(loss: Callable[[Any], Any]) -> Slope:
    reader = LossReader()
    with reading_with(reader.summand):
        curve = reader.taken_apart(lambda: reader.number_from(loss(Curve(reader, Polynomial(linear=ONE)))))
    return convex_slope(curve)


def tie_breaks(slope: Slope, ties: str) -> tuple[str, ...]:
    """Those whose minimisers have the wanted one as their mean."""
    ends = ("least", "greatest") if ties == "midpoint" else (ties,)
    if not decide(all_of(map(slope.has_minimiser, ends))):
        raise ValueError(f"the loss has no minimum, or no {ties} one")
    return ends
