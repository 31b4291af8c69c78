"""What rewritten code calls in place of a literal, an attribute, `is`, a branch or an exception."""

import enum
import itertools
import math
import operator
import sys
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from fractions import Fraction
from functools import partial, reduce
from typing import Any

from symagg.core.errors import UsageError
from symagg.core.profile import Profile, Review
from symagg.core.rational import to_fraction
from symagg.usercode.constants import as_printed
from symagg.usercode.loading import describe_line
from symagg.usercode.reals import Kind, Real, constant, lifted, recast
from symagg.usercode.runs import HOOKS, Branch, Namespace, Opaque, current, refuse
from symagg.usercode.stand_ins import basics, decimals, lookups, ordering, texts
from symagg.usercode.stand_ins.containers import Set, to_set
from symagg.usercode.stand_ins.lookups import contains, item
from symagg.usercode.stand_ins.objects import Fields, Instance, attribute_of_value
from symagg.usercode.stand_ins.table import Type, stands_for
from symagg.usercode.stand_ins.texts import formatted, joined, modulo

__all__ = ["Fields", "contains", "formatted", "item", "joined", "lifted", "modulo", "refuse"]

_RAISED_ALIKE = (ZeroDivisionError, LookupError, ValueError, AssertionError, StopIteration)
"""A stand-in raises these just where the real thing does. A TypeError may be the stand-in's own."""

_ON_PURPOSE = "_symagg_raised_on_purpose"

_FIELDS = {
    Review: ("reviewer", "paper", "overall", "criteria", "confidence"),
    Profile: ("reviews", "scale", "papers", "reviewers", "by_paper", "by_reviewer", "recommendations"),
}


_CONTAINERS = (list, tuple, dict, defaultdict, OrderedDict, deque, str, range)
_METHODS: dict[tuple[type, str], Any] = {
    (list, "sort"): ordering.sort_in_place,
    (dict, "get"): lookups.get,
    (str, "format"): texts.format_method,
    (str, "join"): texts.join,
}
_CONSTRUCTORS = ((dict, "fromkeys"), (itertools.chain, "from_iterable"))


class _Literals(Namespace):
    def admit_attribute(self, name: str) -> Any:
        return literal(name, float(name))


literals = _Literals()
"""The floats in patterns."""


def step() -> None:
    current().step()


def stepping(items: Iterable[Any]) -> Iterator[Any]:
    return map(current().step, items)


def summand(compute: Callable[[], Any]) -> Any:
    take_apart = current().summand
    return take_apart(compute) if take_apart else compute()


def set_of(items: list[Any]) -> Set:
    return Set(items)


def set_by_comprehension(items: list[Any]) -> Set:
    return to_set(items)


def literal(written: str, value: float) -> Any:
    if not math.isfinite(value):
        return constant(value, Kind.FLOAT, value)
    try:
        exact = to_fraction(written)
    except UsageError:  # Python 3.11 misplaces what is inside an f-string.
        exact = to_fraction(value)
    return constant(exact if float(exact) == value else to_fraction(value), Kind.FLOAT, value)


def branch(test: Any, filename: str, line: int, column: int, true_line: int, false_line: int) -> bool:
    taken, run = bool(test), current()
    lines = {True: true_line, False: false_line}
    run.reached.add(Branch(filename, line, column, taken, lines[taken]))
    run.missed.add(Branch(filename, line, column, not taken, lines[not taken]))
    return taken


def case(filename: str, line: int, column: int, taken_line: int, case_lines: tuple[int, ...]) -> None:
    current().reached.add(Branch(filename, line, column, True, taken_line))
    current().missed.update(Branch(filename, line, column, True, each) for each in case_lines)


def identical(left: Any, right: Any, expected: bool) -> bool:
    is_unique = any(each is None or isinstance(each, enum.Enum | Instance) for each in (left, right))
    if not (is_unique or all(isinstance(each, bool | list | dict | Review) for each in (left, right))):
        refuse("it uses `is` on a number or another value")
    return (left is right) is expected


def attribute(owner: Any, name: str) -> Any:
    kind = type(owner)
    if kind is list and name == "index":
        return partial(_index, owner)
    if (kind, name) in _METHODS:
        return partial(_METHODS[kind, name], owner)
    if kind in _CONTAINERS and not name.startswith(("_", "format")):
        return getattr(owner, name)
    if name in _FIELDS.get(kind, ()):
        if name == "confidence" and owner.confidence is None:
            refuse("it reads confidence in a way that was not noticed beforehand")
        return getattr(owner, name)
    if isinstance(owner, Real):
        return basics.method_of_number(owner, name) or decimals.method_of_decimal(owner, name)
    if isinstance(owner, Opaque) and name in getattr(owner, "offered", ()):
        return getattr(owner, name)
    if isinstance(owner, Namespace):
        return owner.admit_attribute(name)
    if isinstance(owner, enum.Enum) or (isinstance(owner, tuple) and hasattr(kind, "_fields")):
        return attribute_of_value(owner, name)
    if any(owner is home and name == constructor for home, constructor in _CONSTRUCTORS):
        return getattr(owner, name)
    refuse(f"it uses the attribute `{name}`")


@stands_for(getattr)
def attribute_by_name(owner: Any, name: Any, _default: Any = None, /) -> Any:
    """The default is never used: what `attribute` cannot find, it refuses."""
    if type(name) is not str or name.startswith("__"):
        refuse("it uses getattr with an unusual name")
    return attribute(owner, name)


@stands_for(operator.attrgetter)
def attribute_getter(*paths: str) -> Any:
    def get(owner: Any, /) -> Any:
        found = tuple(reduce(attribute_by_name, path.split("."), owner) for path in paths)
        return found if len(found) > 1 else found[0]

    return get


def _index(values: list[Any], /, *arguments: Any) -> int:
    """A list would turn a missing score into text for its message. A tuple does not."""
    return tuple(values).index(*arguments)


def call_with_text(function: Any, to_text: Any, value: Any) -> Any:
    """`Decimal(str(x))` is how a float is made exact, and over the reals it changes nothing."""
    parses = isinstance(function, Type) and function.original in (Decimal, Fraction, float)
    if parses and isinstance(to_text, Type) and to_text.original is str and basics.prints_as_decimal(value):
        if value.native is None:
            return function(value)
        if (
            value.value == as_printed(value.native)
        ) is not True:  # The text has the constant's rounding noise.
            kind = Kind[function.original.__name__.upper()]
            return recast(value, kind, lambda native: function.original(str(native)))
    return function(to_text(value))


def raised(error: Any) -> Any:
    instance = error() if isinstance(error, type) else error
    if isinstance(instance, Exception):
        setattr(instance, _ON_PURPOSE, True)
    return instance


def caught() -> None:
    error = sys.exception()
    assert error is not None
    check_raised_alike(error)


def check_raised_alike(error: BaseException) -> None:
    """Go on only if the untouched function is known to raise this error too."""
    if isinstance(error, MemoryError):
        refuse("it ran out of memory", place_of(error))
    if current().refusal is not None or not (isinstance(error, _RAISED_ALIKE) or hasattr(error, _ON_PURPOSE)):
        refuse(current().objection_to(error), place_of(error))


def place_of(error: BaseException) -> str | None:
    trace, place = error.__traceback__, None
    while trace:
        if HOOKS in trace.tb_frame.f_globals:
            place = describe_line(trace.tb_frame.f_code.co_filename, trace.tb_lineno)
        trace = trace.tb_next
    return place
