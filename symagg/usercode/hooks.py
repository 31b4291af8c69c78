"""What rewritten code calls in place of a literal, an attribute, `is`, a branch or an exception."""

import math
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any

from symagg.errors import UsageError
from symagg.profile import Profile, Review
from symagg.rational import to_fraction
from symagg.usercode.loading import describe_line
from symagg.usercode.reals import Real, lifted, wrap
from symagg.usercode.runs import HOOKS, Branch, Opaque, current, refuse
from symagg.usercode.stand_ins import basics, decimals, ordering
from symagg.usercode.stand_ins.containers import Set
from symagg.usercode.stand_ins.table import Type

__all__ = ["lifted", "refuse"]

_RAISED_ALIKE = (ZeroDivisionError, LookupError, ValueError, AssertionError, StopIteration)
"""A stand-in raises these just where the real thing does. A TypeError may be the stand-in's own."""

_ON_PURPOSE = "_symagg_raised_on_purpose"

_FIELDS = {
    Review: ("reviewer", "paper", "overall", "criteria", "confidence"),
    Profile: ("reviews", "scale", "papers", "reviewers", "by_paper", "by_reviewer", "recommendations"),
}


def step() -> None:
    current().step()


def stepping(items: Iterable[Any]) -> Iterator[Any]:
    return map(current().step, items)


def set_of(items: list[Any]) -> Set:
    return Set(items)


def literal(written: str, value: float) -> Any:
    if not math.isfinite(value):
        return wrap(value)
    try:
        exact = to_fraction(written)
    except UsageError:  # Python 3.11 misplaces what is inside an f-string.
        exact = to_fraction(value)
    return wrap(exact if float(exact) == value else to_fraction(value))


def branch(test: Any, filename: str, line: int, column: int, true_line: int, false_line: int) -> bool:
    taken, run = bool(test), current()
    lines = {True: true_line, False: false_line}
    run.reached.add(Branch(filename, line, column, taken, lines[taken]))
    run.missed.add(Branch(filename, line, column, not taken, lines[not taken]))
    return taken


def identical(left: Any, right: Any, expected: bool) -> bool:
    has_identity = (bool, list, dict, Review)
    if not (
        left is None or right is None or (isinstance(left, has_identity) and isinstance(right, has_identity))
    ):
        refuse("it uses `is` on a number or another value")
    return (left is right) is expected


def attribute(owner: Any, name: str) -> Any:
    kind = type(owner)
    if kind is list and name == "sort":
        return partial(ordering.sort_in_place, owner)
    if kind in (list, tuple, dict, defaultdict, str, range) and not name.startswith(("_", "format")):
        return getattr(owner, name)
    if name in _FIELDS.get(kind, ()):
        if name == "confidence" and owner.confidence is None:
            refuse("it reads confidence in a way that was not noticed beforehand")
        return getattr(owner, name)
    if isinstance(owner, Real):
        return basics.method_of_number(owner, name) or decimals.method_of_decimal(owner, name)
    if isinstance(owner, Opaque) and name in getattr(owner, "offered", ()):
        return getattr(owner, name)
    if hasattr(kind, "admit_attribute"):
        return owner.admit_attribute(name)
    refuse(f"it uses the attribute `{name}`")


def call_with_text(function: Any, to_text: Any, value: Any) -> Any:
    """`Decimal(str(x))` is how a float is made exact, and over the reals it changes nothing."""
    parses = isinstance(function, Type) and function.original in (Decimal, Fraction, float)
    if parses and isinstance(to_text, Type) and to_text.original is str and basics.prints_as_decimal(value):
        return function(value)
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
    if current().refusal is not None or not (isinstance(error, _RAISED_ALIKE) or hasattr(error, _ON_PURPOSE)):
        refuse(f"following it raised {type(error).__name__}", place_of(error))


def place_of(error: BaseException) -> str | None:
    trace, place = error.__traceback__, None
    while trace:
        if HOOKS in trace.tb_frame.f_globals:
            place = describe_line(trace.tb_frame.f_code.co_filename, trace.tb_lineno)
        trace = trace.tb_next
    return place
