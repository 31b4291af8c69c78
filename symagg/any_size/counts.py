"""Numbers that depend only on how many reviews there are, or how many pass a test: `len(scores) * 0.1`.

Python computes them on floats, so at a tie a comparison or a rounding may go either way. Both are allowed.
"""

import math
import operator
from collections.abc import Callable
from enum import IntEnum
from fractions import Fraction
from typing import Any

from symagg.any_size.smooth import power
from symagg.any_size.unknowns import RealPanels, Unknowns
from symagg.core.domain import Domain
from symagg.smt.terms import Term, Value
from symagg.usercode.reals import Kind, NumpyBool, Real, lifted
from symagg.usercode.runs import Opaque, decide, refuse

NOISE = Domain(Fraction(-1, 10**6), Fraction(1, 10**6))

_KEEP_EXACT = (operator.add, operator.sub, operator.mul, operator.neg, abs, min, max, float)
_TO_WHOLE = (int, math.trunc, math.floor, math.ceil, round)
_OF_WHOLES = (operator.floordiv, operator.mod)
_LOGARITHMS = (math.log, math.log2, math.log10, math.log1p)
_FAIL_AT_ZERO: dict[Any, int] = {
    **dict.fromkeys((operator.truediv, *_OF_WHOLES), -1),
    **dict.fromkeys((operator.pow, pow, math.sqrt, math.log, math.log2, math.log10), 0),
}
"""With the operand whose sign decides whether they raise."""


class Rounded(IntEnum):
    NEVER = 0
    ONCE = 1
    """One division of exact numbers, which never carries a value across a whole number or a half."""
    OFTEN = 2
    BY_ORDER = 3
    """A sum of floats, one for each review, whose rounding depends on their order too."""


def _arithmetic(operation: Callable[[Any, Any], Any], stand_in: Any = None) -> tuple[Any, Any]:
    def method(left: Any, right: Any) -> Any:
        if not all(isinstance(each, Count | Real | int) for each in (left, right)):
            return NotImplemented
        return computed(operation, stand_in or operation, left, right)

    return method, lambda self, other: method(other, self)


def _comparison(relation: Callable[[Any, Any], Any]) -> Any:
    def method(self: "Count", other: Any) -> Any:
        if not isinstance(other, Count | Real | int | NumpyBool):
            return NotImplemented
        other = lifted(other)
        if _keeps_its_side(self, other) or _keeps_its_side(other, self):
            return relation(self.number, as_number(other))
        if depends_on_scores(other) or isinstance(getattr(other, "value", 0), float):
            return relation(self.blurred(), other)
        return relation((self - other).blurred(), 0)

    return method


def _keeps_its_side(share: Any, bound: Any) -> bool:
    """A quotient and a short bound, each rounded to the nearest float, compare as they do exactly."""
    if not (isinstance(share, Count) and share.rounded is Rounded.ONCE):
        return False
    if share.number.kind not in (Kind.FLOAT, Kind.MIXED, Kind.NUMPY):
        return False
    if isinstance(bound, Count):
        return bound.number.kind is Kind.INT
    is_short = isinstance(bound.value, Fraction) and bound.value.denominator <= 1000
    return is_short and bound.kind in (Kind.INT, Kind.FLOAT) and float(bound.value) == bound.native


class Count(Opaque):
    described = "a number that depends on the size of the panel"
    __array_ufunc__ = None
    has_exact_sign = False
    """Though it is rounded, as a logarithm of an exact number is."""

    def __init__(self, unknowns: Unknowns, number: Real, recipe: Any, rounded: Rounded) -> None:
        """A recipe is a size, a constant, or a function with the recipes of its arguments."""
        self.unknowns, self.number, self.recipe, self.rounded = unknowns, number, recipe, rounded

    @classmethod
    def of_size(cls, unknowns: Unknowns, size: Value) -> "Count":
        return cls(unknowns, Real(size, Kind.INT), _Size(size), Rounded.NEVER)

    @classmethod
    def of_tally(cls, unknowns: Unknowns, total: Real, addends: list[Value]) -> "Count":
        """A sum to which each review adds one of a few constants."""
        rounded = (
            Rounded.NEVER if total.kind is Kind.INT or all(map(_is_short, addends)) else Rounded.BY_ORDER
        )
        return cls.of_fold(unknowns, total, rounded)

    @classmethod
    def of_fold(cls, unknowns: Unknowns, result: Real, rounded: Rounded) -> "Count":
        return cls(unknowns, result, _Size(result.value), rounded)

    def blurred(self) -> Real:
        """With its rounding error, which is the same wherever the same steps are taken."""
        if self.rounded is Rounded.NEVER:
            return self.number

        if self.rounded is Rounded.BY_ORDER:
            refuse("it tests or rounds a sum of constant floats, whose rounding depends on their order")

        def error(real: RealPanels) -> Any:
            try:
                return Fraction(_in_python(self.recipe, real)) - real(self.number.value)
            except (ArithmeticError, TypeError, ValueError):  # These panels take another path.
                return Fraction(0)

        known = self.unknowns.roundings
        if (key := repr(self.recipe)) not in known:
            known[key] = self.unknowns.new("rounding", error, NOISE)
        return Real(self.number.value + known[key], self.number.kind)

    __add__, __radd__ = _arithmetic(operator.add)
    __sub__, __rsub__ = _arithmetic(operator.sub)
    __mul__, __rmul__ = _arithmetic(operator.mul)
    __truediv__, __rtruediv__ = _arithmetic(operator.truediv)
    __floordiv__, __rfloordiv__ = _arithmetic(operator.floordiv)
    __mod__, __rmod__ = _arithmetic(operator.mod)
    __pow__, __rpow__ = _arithmetic(operator.pow, power)
    __lt__, __le__, __gt__, __ge__ = map(_comparison, (operator.lt, operator.le, operator.gt, operator.ge))
    __eq__, __ne__ = map(_comparison, (operator.eq, operator.ne))
    __hash__ = Opaque.__hash__

    def __neg__(self) -> Any:
        return computed(operator.neg, operator.neg, self)

    def __divmod__(self, other: Any) -> tuple[Any, Any]:
        return self // other, self % other

    def __rdivmod__(self, other: Any) -> tuple[Any, Any]:
        return other // self, other % self

    def __bool__(self) -> bool:
        return bool(self != 0)


class _Size:
    def __init__(self, term: Value) -> None:
        self.term = term

    def __repr__(self) -> str:
        return f"#{self.term.serial}" if isinstance(self.term, Term) else repr(self.term)


def _in_python(recipe: Any, real: RealPanels) -> Any:
    if isinstance(recipe, tuple):
        return recipe[0](*(_in_python(each, real) for each in recipe[1:]))
    if not isinstance(recipe, _Size):
        return recipe
    value = real(recipe.term)
    return int(value) if value == int(value) else float(value)


def as_number(value: Any) -> Any:
    """A count or an int as a `Real`. Anything else as it is."""
    return value.number if isinstance(value, Count) else lifted(value)


def depends_on_scores(value: Any) -> bool:
    return not isinstance(value, Count) and getattr(lifted(value), "native", None) is None


def computed(original: Callable[..., Any], stand_in: Callable[..., Any], *operands: Any) -> Any:
    """`original(*operands)`, where some operand is a count."""
    numbers = [each.number if isinstance(each, Count) else each for each in operands]
    if original in _FAIL_AT_ZERO:
        _require_clear_of_zero(operands[_FAIL_AT_ZERO[original]])
    if any(map(depends_on_scores, operands)):
        return stand_in(*numbers)
    if original in _OF_WHOLES and any(lifted(each).kind is not Kind.INT for each in numbers):
        refuse("it takes // or % of a float that depends on the size of the panel")
    first = operands[0]
    if original in _TO_WHOLE and not isinstance(first, Count):
        refuse("it rounds to a number of digits that depends on the size of the panel")
    if original in _TO_WHOLE and (first.rounded >= Rounded.OFTEN or len(operands) > 1):
        numbers[0] = first.blurred()
    if original is math.log1p:
        _require_clear_of_zero(first + 1)
    result = lifted(stand_in(*numbers))
    unknowns = next(each.unknowns for each in operands if isinstance(each, Count))
    recipes = (each.recipe if isinstance(each, Count) else lifted(each).native for each in operands)
    rounded = Rounded.NEVER if result.kind is Kind.INT else _rounded(original, operands)
    unknowns.has_floats |= result.kind is not Kind.INT
    count = Count(unknowns, Real(result.value, result.kind), (original, *recipes), rounded)
    count.has_exact_sign = original in _LOGARITHMS and all(map(_is_exact, operands))
    return count


def _require_clear_of_zero(operand: Any) -> None:
    is_noisy = isinstance(operand, Count) and operand.rounded >= Rounded.OFTEN and not operand.has_exact_sign
    if is_noisy and decide(abs(operand.number.value) <= NOISE.ends[1]):
        refuse("it takes a quotient or a power of a number that rounding may carry across zero")


def _rounded(original: Callable[..., Any], operands: tuple[Any, ...]) -> Rounded:
    if not all(map(_is_exact, operands)):
        return max(Rounded.OFTEN, *(each.rounded for each in operands if isinstance(each, Count)))
    if original is operator.truediv:
        divisor = as_number(operands[1]).value
        return Rounded.NEVER if isinstance(divisor, Fraction) and divisor in (1, 2, 4, 8) else Rounded.ONCE
    return Rounded.NEVER if original in _KEEP_EXACT else Rounded.OFTEN


def _is_exact(operand: Any) -> bool:
    if isinstance(operand, Count):
        return operand.rounded is Rounded.NEVER
    number = lifted(operand)
    return _is_short(number.value) and bool(number.value == number.native)


def _is_short(value: Any) -> bool:
    return isinstance(value, Fraction) and 1024 % value.denominator == 0 and abs(value) < 2**20
