"""The functions of NumPy that can be followed."""

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from symagg.usercode.reals import finite, floor
from symagg.usercode.runs import refuse
from symagg.usercode.stand_ins.arrays import Array, as_array, combine, objects, result_of, scalar, widest
from symagg.usercode.stand_ins.averages import median as median_of
from symagg.usercode.stand_ins.ordering import highest, in_order, lowest
from symagg.usercode.stand_ins.table import only_for_isinstance, stands_for

only_for_isinstance(np.ndarray)


def admit_data(value: Any, admit: Callable[[Any], Any]) -> Any:
    """An array or a number from outside the function. None for anything else."""
    if type(value) not in (np.ndarray, np.float64, np.int64) or value.dtype not in (
        np.float64,
        np.int64,
        bool,
    ):
        return None
    if value.ndim and value.base is not None and value.base.size != value.size:
        return None  # A view: a change through it would go unnoticed.
    admitted = as_array(admit(value.tolist()))
    return result_of(admitted.cells, admitted.dtype)


def _by_method(name: str) -> Callable[..., Any]:
    return lambda a, *arguments, **keywords: getattr(as_array(a), name)(*arguments, **keywords)


for _name in ("sum", "prod", "mean", "min", "max", "var", "std", "any", "all", "round", "dot"):
    stands_for(getattr(np, _name))(_by_method(_name))
stands_for(np.amin)(_by_method("min"))
stands_for(np.amax)(_by_method("max"))
stands_for(np.around)(_by_method("round"))


@stands_for(np.asarray)
def to_array(a: Any, dtype: Any = None) -> Array:
    array = as_array(a)
    if not array.ndim:
        refuse("it makes an array of a single number")
    unchanged = dtype is None or (
        array.dtype is float and getattr(dtype, "original", None) in (float, np.float64)
    )
    if (
        not unchanged
        and array is a
        and array.dtype is not bool
        and (array.dtype, dtype.original) != (int, float)
    ):
        refuse("it converts an array that may or may not be copied")
    return array if unchanged else array.astype(dtype)


@stands_for(np.array)
def new_array(object: Any, dtype: Any = None) -> Array:
    array = to_array(object)
    return array.copy() if dtype is None else array.astype(dtype)


@stands_for(np.float64)
def to_number(value: Any, /) -> Any:
    return scalar(finite(value))


@stands_for(np.ones)
def ones(shape: Any) -> Array:
    return Array(objects((operator.index(shape),), [scalar(1)] * shape), float)


@stands_for(np.zeros)
def zeros(shape: Any) -> Any:
    return combine(operator.mul, ones(shape), 0)


@stands_for(np.arange)
def whole_numbers(*bounds: Any) -> Any:
    return as_array(range(*bounds)).astype(int)


@stands_for(np.sort)
def sorted_copy(a: Any, axis: Any = -1) -> Array:
    array = to_array(a).flatten() if axis is None else to_array(a).copy()
    array.sort(-1 if axis is None else axis)
    return array


@stands_for(np.clip)
def clipped(a: Any, a_min: Any, a_max: Any) -> Any:
    return as_array(a).clip(a_min, a_max)


@stands_for(np.median)
def median(a: Any, axis: Any = None) -> Any:
    return as_array(a).counted().along(axis, median_of, float)


@stands_for(np.quantile)
def quantile(a: Any, q: Any, axis: Any = None) -> Any:
    if not isinstance(share := finite(q), Fraction) or not 0 <= share <= 1:
        refuse("it asks for a quantile that is not a constant from 0 to 1")

    def interpolated(line: list[Any]) -> Any:
        ordered = in_order(line)
        below, part = divmod(share * (len(line) - 1), 1)
        return ordered[below] + scalar(part) * (ordered[min(below + 1, len(line) - 1)] - ordered[below])

    return as_array(a).along(axis, interpolated, float)


@stands_for(np.percentile)
def percentile(a: Any, q: Any, axis: Any = None) -> Any:
    return quantile(a, scalar(finite(q) / 100), axis)


@stands_for(np.average)
def average(a: Any, axis: Any = None, weights: Any = None) -> Any:
    values = as_array(a).astype(float)
    if weights is None:
        return values.mean(axis)
    shares = as_array(weights).astype(float)
    if shares.shape != values.shape:
        if axis is None or shares.shape != (values.shape[axis],):
            refuse("it gives np.average weights of another shape")
        values, axis = Array(np.moveaxis(values.cells, axis, -1), float), -1
    total = shares.sum(axis)
    if as_array(total == 0).any():
        raise ZeroDivisionError("Weights sum to zero, can't be normalized")
    return (values * shares).sum(axis) / total


@stands_for(np.where)
def where(condition: Any, x: Any, y: Any, /) -> Any:
    options = [to_array(condition), as_array(x).counted(), as_array(y).counted()]
    if as_array(x).dtype is as_array(y).dtype is bool:
        refuse("it chooses between booleans with np.where")
    spread = np.broadcast_arrays(*(option.cells for option in options))
    chosen = map(lambda wanted, a, b: a if wanted else b, *(cells.flat for cells in spread))
    return result_of(objects(spread[0].shape, chosen), widest({option.dtype for option in options[1:]}))


@stands_for(np.minimum)
def smaller(a: Any, b: Any, /) -> Any:
    return combine(lowest, a, b)


@stands_for(np.maximum)
def larger(a: Any, b: Any, /) -> Any:
    return combine(highest, a, b)


@stands_for(np.abs)
def size(a: Any, /) -> Any:
    return abs(as_array(a))


@stands_for(np.sqrt)
def square_root(a: Any, /) -> Any:
    return as_array(a).astype(float) ** scalar(Fraction(1, 2))


@stands_for(np.floor)
def round_down(a: Any, /) -> Any:
    array = as_array(a)  # Of ints it gives ints or floats, by NumPy's version.
    return array.mapped(lambda cell: scalar(floor(cell.value)), float if array.dtype is float else None)


@stands_for(np.ceil)
def round_up(a: Any, /) -> Any:
    return -round_down(-as_array(a))
