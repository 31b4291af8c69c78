"""The functions of NumPy that can be followed."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from itertools import groupby
from typing import Any

import numpy as np

from symagg.logic import choose
from symagg.usercode.reals import Kind, NumpyBool, finite, real
from symagg.usercode.rounding import floor
from symagg.usercode.runs import MOST_STEPS, refuse
from symagg.usercode.stand_ins.arrays import (
    Array,
    as_array,
    cell_of,
    combine,
    objects,
    plain_index,
    result_of,
    scalar,
    widest,
)
from symagg.usercode.stand_ins.averages import median as median_of
from symagg.usercode.stand_ins.ordering import highest, in_order, lowest
from symagg.usercode.stand_ins.pure import on_constants
from symagg.usercode.stand_ins.table import STAND_INS, only_for_isinstance, stands_for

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
for _name in ("cumsum", "argmin", "argmax", "argsort"):
    stands_for(getattr(np, _name))(_by_method(_name))
for _name in ("sum", "mean", "min", "max", "std"):  # No array that is computed with holds a NaN.
    stands_for(getattr(np, f"nan{_name}"))(_by_method(_name))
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
    return cell_of(value, float)


@stands_for(np.ones)
def ones(shape: Any, dtype: Any = None) -> Array:
    return filled(shape, scalar(1), dtype)


@stands_for(np.full)
def filled(shape: Any, fill_value: Any, dtype: Any = None) -> Array:
    sides = tuple(map(operator.index, shape if isinstance(shape, list | tuple) else [shape]))
    if not sides or min(sides) < 0 or math.prod(sides) > MOST_STEPS:
        refuse("it makes an array of an unusual shape")
    cell = as_array(fill_value)
    if cell.ndim:
        refuse("it fills an array with another")
    array = Array(objects(sides, [cell.cells.item()] * math.prod(sides)), cell.dtype)
    return array if dtype is None else array.astype(dtype)


@stands_for(np.full_like)
def filled_like(a: Any, fill_value: Any, dtype: Any = None) -> Any:
    array = to_array(a)
    if dtype is None and array.dtype is bool:
        refuse("it makes an array like one of booleans")
    if dtype is None and array.dtype is None:
        if type(fill_value) is not int:
            refuse("it fills an array whose type depends on the scores")
        return Array(filled(array.shape, fill_value).cells, None)
    return filled(array.shape, fill_value, dtype or array.dtype)


@stands_for(np.ones_like)
def ones_like(a: Any, dtype: Any = None) -> Any:
    return filled_like(a, 1, dtype)


@stands_for(np.zeros_like)
def zeros_like(a: Any, dtype: Any = None) -> Any:
    return filled_like(a, 0, dtype)


@stands_for(np.linspace)
def evenly_spaced(start: Any, stop: Any, num: Any = 50) -> Any:
    if operator.index(num) < 0:
        raise ValueError("the number of samples must be non-negative")
    return (
        whole_numbers(num) * scalar((finite(stop) - finite(start)) / max(operator.index(num) - 1, 1)) + start
    )


@stands_for(np.zeros)
def zeros(shape: Any, dtype: Any = None) -> Array:
    return filled(shape, scalar(0), dtype)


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


@stands_for(np.median, np.nanmedian)
def median(a: Any, axis: Any = None) -> Any:
    return as_array(a).counted().along(axis, median_of, float)


@stands_for(np.quantile)
def quantile(a: Any, q: Any, axis: Any = None, *, method: Any = "linear") -> Any:
    if isinstance(q, list | tuple | Array):
        return as_array([quantile(a, each, axis, method=method) for each in q])
    if not isinstance(share := finite(q), Fraction) or not 0 <= share <= 1:
        refuse("it asks for a quantile that is not a constant from 0 to 1")

    def interpolated(line: list[Any]) -> Any:
        ordered = in_order(line)
        below, part = divmod(share * (len(line) - 1), 1)
        return ordered[below] + scalar(part) * (ordered[min(below + 1, len(line) - 1)] - ordered[below])

    def picked(line: list[Any]) -> Any:
        """NumPy finds the rank, since it rounds a float to do so."""
        return in_order(line)[int(np.quantile(range(len(line)), real(q).native, method=method))]

    if method == "linear":
        return as_array(a).along(axis, interpolated, float)
    if method not in ("lower", "higher", "nearest") or real(q).native is None:
        refuse("it asks for a quantile by a method other than linear, lower, higher or nearest")
    return as_array(a).along(axis, picked, as_array(a).dtype)


@stands_for(np.percentile)
def percentile(a: Any, q: Any, axis: Any = None, *, method: Any = "linear") -> Any:
    return quantile(a, combine(operator.truediv, q, 100), axis, method=method)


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


def _line(a: Any) -> Array:
    array = to_array(a)
    if array.ndim != 1 or array.dtype is bool:
        refuse("it gives this function of NumPy something other than a list of numbers")
    return array


@stands_for(np.ptp)
def spread(a: Any) -> Any:
    return _line(a).max() - _line(a).min()


@stands_for(np.diff)
def differences(a: Any) -> Any:
    return _line(a)[1:] - _line(a)[:-1]


@stands_for(np.flip)
def reversed_view(m: Any) -> Any:
    return _line(m)[::-1]


@stands_for(np.delete)
def without(arr: Any, obj: Any) -> Any:
    return Array(np.delete(_line(arr).cells, plain_index(obj)), _line(arr).dtype)


@stands_for(np.concatenate)
def joined(arrays: Any, /) -> Any:
    if type(arrays) not in (list, tuple):
        refuse("it gives np.concatenate something other than a list")
    lines = [_line(each) for each in arrays]
    return Array(np.concatenate([line.cells for line in lines]), widest({line.dtype for line in lines}))


@stands_for(np.append)
def appended(arr: Any, values: Any) -> Any:
    return joined([as_array(arr).flatten(), as_array(values).flatten()])


@stands_for(np.searchsorted)
def place_in_order(a: Any, v: Any, side: str = "left") -> Any:
    line, value = _line(a), scalar(finite(v))
    if side not in ("left", "right") or (line[1:] < line[:-1]).counted().sum() > 0:
        refuse("it searches an array that is not sorted")
    return ((line < value) if side == "left" else (line <= value)).sum()


@stands_for(np.count_nonzero)
def count_of_nonzero(a: Any) -> Any:
    return combine(operator.ne, to_array(a), 0).sum()


@stands_for(np.unique)
def distinct(ar: Any) -> Array:
    values = [value for value, _ in groupby(sorted_copy(_line(ar)).cells)]
    return Array(objects((len(values),), values), _line(ar).dtype)


@stands_for(np.linalg.norm)
def length(x: Any) -> Any:
    return square_root(squared(_line(x)).sum())


@stands_for(np.isclose)
def is_close(a: Any, b: Any, rtol: Any = None, atol: Any = None) -> Any:
    rtol = scalar(Fraction(1, 10**5)) if rtol is None else rtol
    atol = scalar(Fraction(1, 10**8)) if atol is None else atol
    gap = size(combine(operator.sub, a, b))
    return (gap <= atol + rtol * size(b)) | (gap == 0)


@stands_for(np.square)
def squared(a: Any, /) -> Any:
    return as_array(a) * a


@stands_for(np.power)
def to_the_power(a: Any, b: Any, /) -> Any:
    return as_array(a) ** b


@stands_for(np.sign)
def sign(a: Any, /) -> Any:
    array = as_array(a)
    return array.mapped(
        lambda cell: scalar(choose(cell.value > 0, 1, choose(cell.value < 0, -1, 0))), array.dtype
    )


@stands_for(np.isnan)
def is_nan(a: Any, /) -> Any:
    return as_array(a).mapped(lambda cell: NumpyBool(False), bool)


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


def _cell_by_cell(original: np.ufunc) -> Callable[[Any], Any]:
    function = on_constants(original, f"numpy.{original.__name__}", Kind.NUMPY)
    return lambda a, /: as_array(a).mapped(function, float)


for _ufunc in (np.exp, np.exp2, np.expm1, np.log, np.log2, np.log10, np.log1p, np.sin, np.cos, np.tanh):
    STAND_INS[id(_ufunc)] = _ufunc, _cell_by_cell(_ufunc)
