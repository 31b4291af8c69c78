"""The operators of a value inside a loss, which are the same for one unknown and for several."""

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NoReturn, Self

from symagg.smt.terms import ONE, Value
from symagg.usercode.runs import decide, refuse
from symagg.usercode.stand_ins.losses import Unknown, has_own_arithmetic

NOT_QUADRATIC = "its loss is not linear or quadratic in pieces"

Relation = Callable[[int, int], bool]


def _binary(operation: Callable[[Any, Any], Any]) -> tuple[Any, Any]:
    def operand_for(self: Any, other: Any) -> Any:
        if has_own_arithmetic(other) and self.may_be_plain:
            refuse(
                "its loss combines a sum that is in places a plain number with a Decimal or NumPy's number"
            )
        return self.reader.operand(other)

    def method(self: Any, other: Any) -> Any:
        operand = operand_for(self, other)
        return NotImplemented if operand is None else operation(self, operand)

    def reflected(self: Any, other: Any) -> Any:
        operand = operand_for(self, other)
        return NotImplemented if operand is None else operation(operand, self)

    return method, reflected


def _comparison(relation: Relation) -> Any:
    return lambda self, other: (self - other).against_zero(relation)


class LossValue(Unknown):
    """A subclass also has a `reader`, and says whether it `may_be_plain`."""

    def as_constant(self) -> Value | None:
        raise NotImplementedError

    def scaled(self, factor: Value) -> Self:
        raise NotImplementedError

    def against_zero(self, relation: Relation) -> Any:
        raise NotImplementedError

    def _plus(self, other: Self) -> Self:
        raise NotImplementedError

    def _times(self, other: Self) -> Self:
        raise NotImplementedError

    def _over(self, other: Self) -> Self:
        divisor = other.as_constant()
        if divisor is None or decide(divisor == 0):
            refuse("its loss divides by the unknown, or by 0")
        return self.scaled(ONE / divisor)

    def _power(self, other: Self) -> Self:
        exponent = other.as_constant()
        if not (isinstance(exponent, Fraction) and exponent in (1, 2)):
            refuse(NOT_QUADRATIC)
        return self if exponent == 1 else self._times(self)

    __add__, __radd__ = _binary(lambda x, y: x._plus(y))
    __sub__, __rsub__ = _binary(lambda x, y: x._plus(-y))
    __mul__, __rmul__ = _binary(lambda x, y: x._times(y))
    __truediv__, __rtruediv__ = _binary(_over)
    __pow__, __rpow__ = _binary(_power)
    __lt__, __le__, __gt__, __ge__ = map(_comparison, (operator.lt, operator.le, operator.gt, operator.ge))
    __eq__, __ne__ = map(_comparison, (operator.eq, operator.ne))
    __hash__ = Unknown.__hash__

    def __neg__(self) -> Self:
        return self.scaled(-ONE)

    def __pos__(self) -> Self:
        return self

    def __abs__(self) -> Self:
        return -self if self.against_zero(operator.lt) else self

    def __bool__(self) -> bool:
        return bool(self.against_zero(operator.ne))

    def __float__(self) -> NoReturn:
        refuse("its loss passes the unknown to a function that needs a float")
