"""Following `argmin` with several unknowns or with constraints, to a programme for `smt/programmes.py`.

The loss is read as a sum of ridges. A ridge is a function of one linear form, which `losses.py` takes apart.
"""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NoReturn

from symagg.encoding.loss_arithmetic import LossValue, Relation
from symagg.encoding.losses import (
    Curve,
    LossReader,
    Polynomial,
    convex_slope,
    reading_with,
    slope_of_loss,
    tie_breaks,
    times,
)
from symagg.logic import ascending
from symagg.smt import terms
from symagg.smt.minimisers import Hinge, Slope, minimiser
from symagg.smt.programmes import Direction, Programme, solution
from symagg.smt.terms import ONE, ZERO, Term, Value
from symagg.usercode.runs import Opaque, decide, refuse
from symagg.usercode.stand_ins.losses import can_be_merged, is_pure, known_number

Linear = dict[int, Value]
"""The weight of each unknown, where that is not 0."""

NO_RIDGE = "a summand of its loss is not a function of one fixed linear form of the unknowns"
NO_CONDITION = "its constraints are not a list of linear conditions with fixed weights"


def _combined(*parts: tuple[Value, Linear]) -> Linear:
    total: Linear = {}
    for factor, linear in parts:
        for index, weight in linear.items():
            total[index] = total.get(index, ZERO) + times(factor, weight)
    return {index: weight for index, weight in total.items() if (weight == 0) is not True}


def _factored(linear: Linear) -> tuple[Value, Direction]:
    """As a multiple of a direction whose first weight is 1."""

    def size(value: Value) -> Fraction:
        return value if not isinstance(value, Term) else value.data[1][0] if value.op == "sum" else ONE

    factor = linear[min(linear)]
    direction = tuple((index, size(linear[index]) / size(factor)) for index in sorted(linear))
    return refuse(NO_RIDGE) if _combined((ONE, linear), (-factor, dict(direction))) else (factor, direction)


@dataclass(eq=False, repr=False)
class Requirement(Opaque):
    """A linear function is 0, or at most 0."""

    gap: "Surface"
    is_equation: bool
    described = "a constraint"

    def __bool__(self) -> NoReturn:
        refuse(NO_CONDITION)


@dataclass(eq=False, repr=False)
class Surface(LossValue):
    """A function of the unknowns: an affine one, plus a curve along each of some directions."""

    reader: "RidgeReader"
    constant: Value = ZERO
    linear: Linear = field(default_factory=dict)
    curves: dict[Direction, Curve] = field(default_factory=dict)
    """None has a constant or a linear part of its own."""

    @property
    def is_constant(self) -> bool:
        return not (self.linear or self.curves)

    @property
    def may_be_plain(self) -> bool:
        is_merged = any(curve.parts for curve in self.curves.values())
        return self.reader.line.has_plain_piece and (is_merged or self.is_constant)

    def as_ridge(self) -> tuple[Direction, Curve]:
        """Also turns the reader that way, for the comparisons that follow."""
        factor, direction = _factored(self.linear) if self.linear else (ZERO, next(iter(self.curves), ()))
        if self.curves.keys() - {direction}:
            refuse(NO_RIDGE)
        self.reader.facing = direction
        affine = Curve(self.reader.line, Polynomial(self.constant, factor))
        return direction, affine + self.curves[direction] if self.curves else affine

    def scaled(self, factor: Value) -> "Surface":
        curves = {direction: curve.scaled(factor) for direction, curve in self.curves.items()}
        return Surface(self.reader, times(self.constant, factor), _combined((factor, self.linear)), curves)

    def _plus(self, other: "Surface") -> "Surface":
        curves = dict(self.curves)
        for direction, curve in other.curves.items():
            curves[direction] = curves[direction] + curve if direction in curves else curve
            if curves[direction].is_constant:
                del curves[direction]
        linear = _combined((ONE, self.linear), (ONE, other.linear))
        return Surface(self.reader, self.constant + other.constant, linear, curves)

    def _times(self, other: "Surface") -> "Surface":
        for one, another in ((self, other), (other, self)):
            if another.is_constant:
                return one.scaled(another.constant)
        (direction, curve), (its_direction, its_curve) = self.as_ridge(), other.as_ridge()
        if direction == its_direction:
            return self.reader.ridge(direction, curve * its_curve)
        if self.curves or other.curves:
            refuse(NO_RIDGE)
        u, v = (Surface(self.reader, linear=dict(each)) for each in (direction, its_direction))
        crossed: Surface = ((u + v) ** 2 - u**2 - v**2).scaled(
            times(curve.smooth.linear, its_curve.smooth.linear) / 2
        )
        rest = Surface(self.reader, linear=self.linear).scaled(other.constant)
        return crossed._plus(rest)._plus(other.scaled(self.constant))

    def as_constant(self) -> Value | None:
        return self.constant if self.is_constant else None

    def against_zero(self, relation: Relation) -> bool | Requirement:
        if self.reader.states_constraints:
            if self.curves or not relation(0, 0):
                refuse(NO_CONDITION)
            if self.linear:
                return Requirement(-self if relation is operator.ge else self, relation is operator.eq)
        curve = self.as_ridge()[1]
        if curve.here().degree > 1:  # The untouched `argmin` raises.
            refuse("its loss compares a square of several unknowns")
        return relation(curve.sign(), 0)


class _Line(LossReader):
    """Reads along the direction of the summand that is being taken apart."""

    def __init__(self, ridges: "RidgeReader") -> None:
        super().__init__()
        self.ridges = ridges

    def side_of(self, cut: Value) -> int:
        self.ridges.direction = self.ridges.direction or self.ridges.facing
        return super().side_of(cut) if self.ridges.direction == self.ridges.facing else refuse(NO_RIDGE)


class RidgeReader:
    def __init__(self, size: int) -> None:
        self.size, self.line = size, _Line(self)
        self.states_constraints = False
        self.direction: Direction = ()
        """Of the summand, once it has compared something."""
        self.facing: Direction = ()
        """Of what is being compared now."""

    def unknowns(self) -> list[Surface]:
        return [Surface(self, linear={index: ONE}) for index in range(self.size)]

    def operand(self, value: Any) -> Surface | None:
        if isinstance(value, Surface):
            return value
        known = known_number(value)
        return None if known is None else Surface(self, known)

    def ridge(self, direction: Direction, curve: Curve) -> Surface:
        constant, linear, square = curve.smooth
        rest = Curve(self.line, Polynomial(square=square), curve.parts)
        curves = {} if rest.is_constant else {direction: rest}
        return Surface(self, constant, _combined((linear, dict(direction))), curves)

    def taken_apart(self, compute: Callable[[], Any]) -> Any:
        """What differs between its regions must be a ridge. The rest is set aside."""
        aside: list[Surface] = []

        def along_its_direction() -> Any:
            returned = compute()
            if not self.direction or not can_be_merged(returned) or (whole := self.operand(returned)) is None:
                return returned
            self.line.has_plain_piece |= whole is not returned
            if not aside:
                across = {key: each for key, each in whole.curves.items() if key != self.direction}
                aside.append(Surface(self, ZERO, whole.linear, across))
            others = {key: each.identity() for key, each in whole.curves.items() if key != self.direction}
            if others != {key: each.identity() for key, each in aside[0].curves.items()}:
                refuse(NO_RIDGE)
            linear = _combined((ONE, whole.linear), (-ONE, aside[0].linear))
            along = {key: each for key, each in whole.curves.items() if key == self.direction}
            direction, curve = Surface(self, whole.constant, linear, along).as_ridge()
            self.facing = self.direction
            return curve if direction in ((), self.direction) else refuse(NO_RIDGE)

        outer, self.direction = self.direction, ()
        try:
            merged = self.line.taken_apart(along_its_direction)
            return aside[0] + self.ridge(self.direction, merged) if aside and merged is not None else merged
        finally:
            self.direction = outer

    def summand(self, compute: Callable[[], Any]) -> Any:
        merged = self.taken_apart(compute) if is_pure(compute) else None
        return compute() if merged is None else merged


def _walls(subject_to: Any, size: int) -> list[tuple[Direction, bool, Value]]:
    """Each form is at most its limit, or with True equal to it."""
    reader = RidgeReader(size)
    reader.states_constraints = True
    with reading_with(lambda compute: compute()):
        returned = subject_to(reader.unknowns()) if subject_to else []
        conditions = list(returned) if isinstance(returned, Iterable) else [None]
    walls = []
    for each in conditions:
        if isinstance(each, Requirement) and all(isinstance(w, Fraction) for w in each.gap.linear.values()):
            walls.append((tuple(sorted(each.gap.linear.items())), each.is_equation, -each.gap.constant))
        elif not isinstance(each, bool):
            refuse(NO_CONDITION)
    if any(each is False for each in conditions):
        raise ValueError("nothing meets the constraints")
    return walls


def _with_squares_completed(loss: Surface) -> Surface:
    """x² + y² - xy is convex, though a square in it has a negative weight."""
    fixed = {key: each.smooth.square for key, each in loss.curves.items()}
    fixed = {key: weight for key, weight in fixed.items() if isinstance(weight, Fraction)}
    if min(fixed.values(), default=0) >= 0:
        return loss
    rows: dict[int, Linear] = {}
    for direction, weight in fixed.items():
        loss -= loss.reader.ridge(direction, Curve(loss.reader.line, Polynomial(square=weight)))
        for index, each in direction:
            rows[index] = _combined((ONE, rows.get(index, {})), (weight * each, dict(direction)))
    for index in sorted(rows):
        if row := rows[index]:
            if not row.get(index, ZERO) > 0:
                refuse("its loss is not convex")
            loss += (Surface(loss.reader, linear=row) ** 2).scaled(1 / row[index])
            for other, its_row in rows.items():
                rows[other] = _combined((ONE, its_row), (-its_row.get(index, ZERO) / row[index], row))
    return loss


def _slopes(loss: Surface) -> dict[Direction, Slope]:
    slopes = {direction: convex_slope(curve) for direction, curve in loss.curves.items()}
    for index, weight in loss.linear.items():
        slopes[((index, ONE),)] = slopes.get(((index, ONE),), Slope(ZERO, [])).plus(Slope(weight, []))
    return slopes


def _of_one_number(loss: Callable[[Any], Any], subject_to: Any, ties: str) -> Value:
    """Past each bound a square is added. That minimiser, brought within the bounds, is the true one."""
    floors, ceilings = [], []
    for ((_, weight),), is_equation, limit in _walls(subject_to, 1):
        floors += [limit / weight] if is_equation or weight < 0 else []
        ceilings += [limit / weight] if is_equation or weight > 0 else []
    low, high = ascending(floors)[-1:], ascending(ceilings)[:1]
    if low and high and decide(low[0] > high[0]):
        raise ValueError("nothing meets the constraints")
    penalty = [
        *(Hinge("below", ONE, high=each) for each in low),
        *(Hinge("above", ONE, each) for each in high),
    ]
    slope = slope_of_loss(lambda unknown: loss([unknown])).plus(Slope(ZERO, penalty))
    ends = [terms.ranked(len(low), [*low, minimiser(slope, each)]) for each in tie_breaks(slope, ties)]
    return sum(terms.ranked(0, [each, *high]) for each in ends) / len(ends)


def symbolic_minimiser(loss: Callable[[Any], Any], size: int, subject_to: Any, ties: str) -> list[Value]:
    """Both functions take a list of unknowns."""
    if size == 1:
        return [_of_one_number(loss, subject_to, ties)]
    walls, reader = _walls(subject_to, size), RidgeReader(size)
    with reading_with(reader.summand):
        surface = reader.taken_apart(lambda: reader.operand(loss(reader.unknowns())))
    if surface is None:
        refuse("its loss does not return a number")
    slopes = _slopes(_with_squares_completed(surface))
    ridges = [(direction, *slopes[direction].flattened()) for direction in sorted(slopes)]
    problem = Programme(size + 1, tuple(each[:2] for each in ridges), tuple(each[:2] for each in walls))
    args = [*(number for each in ridges for number in each[2]), *(each[2] for each in walls)]
    *point, found = (solution(index, problem, args) for index in range(size + 1))
    if not decide(found == 1):
        raise ValueError("the loss has no minimum, or nothing meets the constraints")
    return point
