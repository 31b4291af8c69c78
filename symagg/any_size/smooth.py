"""`exp` and `log` of a score, known only by their order and their tangents. That too can only prove."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import combinations, permutations, starmap
from typing import Any

from symagg.logic import all_of, implies
from symagg.smt import terms
from symagg.smt.elementary import Point, in_order
from symagg.smt.intervals import ANYTHING, Interval, enclosures
from symagg.smt.operators import LARGEST_APPLIED_EXPONENT
from symagg.smt.terms import ONE, ZERO, Condition, Term, Value
from symagg.smt.walking import nodes_of
from symagg.usercode.reals import Kind, Real, finite
from symagg.usercode.runs import decide, refuse

UNDERFLOW = -1075
"""A float is 0 in place of 2 to this power, or less."""


def _exp(power: Any, /) -> Real:
    value = finite(power)
    if decide(abs(value) > LARGEST_APPLIED_EXPONENT):
        raise OverflowError  # Python might not, but a function that catches this is refused.
    return Real(terms.apply("exp", value), Kind.FLOAT)


def _log(number: Any, /, *base: Any, name: str = "log") -> Real:
    value = finite(number)
    if base:
        refuse("it takes a logarithm to a base")
    if decide(value <= 0):
        raise ValueError("math domain error")
    return Real(terms.apply(name, value), Kind.FLOAT)


def power(base: Any, exponent: Any, /) -> Any:
    """A decay, as in `0.5 ** len(scores)`, cannot overflow but ends at 0. Other powers are left to `Real`."""
    is_constant = isinstance(base, Real) and base.kind is Kind.FLOAT and isinstance(base.value, Fraction)
    is_a_share = is_constant and 0 < float(base.value) < 1
    is_moving = isinstance(exponent, Real) and isinstance(exponent.value, Term)
    if not (is_a_share and is_moving and exponent.kind in (Kind.INT, Kind.FLOAT)):
        return base**exponent
    if decide(exponent.value < 0):
        refuse("it takes a power that may grow with the size of the panel")
    decay = terms.apply("exp", exponent.value * terms.apply("log", base.value))
    has_vanished = exponent.value >= Fraction(UNDERFLOW / math.log2(base.value))
    return Real(Fraction(0) if decide(has_vanished) else decay, Kind.FLOAT)


SMOOTH: dict[str, Callable[..., Any]] = {
    "math.exp": _exp,
    "math.expm1": lambda power, /: _exp(power) - 1,
    "math.log": lambda *arguments: _log(*arguments),
    "math.log2": lambda number, /: _log(number, name="log2"),
    "math.log10": lambda number, /: _log(number, name="log10"),
    "math.log1p": lambda number, /: _log(number + 1),
    "math.tanh": lambda number, /: 1 - 2 / (_exp(2 * number) + 1),
}


def smooth_facts(formula: Condition) -> Condition:
    """For each `exp` and `log` in it, as a point on the graph of `exp`. `log` has one only above 0."""
    applied = [node for node in nodes_of([formula]) if node.op == "apply"]
    points = [
        Point(True, node.args[0], node) if node.data == "exp" else Point(node.args[0] > 0, node, node.args[0])
        for node in applied
        if node.data in ("exp", "log")
    ]
    facts = list(_about([Point(True, ZERO, ONE), *points])) if points else []
    for base in (2, 10):  # Their order alone, which keeps a query linear.
        graph = [Point(True, ONE, ZERO), Point(True, Fraction(base), ONE)]
        logs = (node for node in applied if node.data == f"log{base}")
        graph += [Point(log.args[0] > 0, log.args[0], log) for log in logs]
        facts += starmap(in_order, combinations(graph, 2))
    return all_of(facts)


def _about(points: list[Point]) -> Iterator[Condition]:
    yield from (implies(exists, height > 0) for exists, _, height in points)
    yield from starmap(in_order, combinations(points, 2))
    for (one, x, y), (other, u, v) in permutations(points, 2):
        yield implies(all_of([one, other]), v >= y * (1 + u - x))


def range_of(value: Value) -> Interval:
    """By the tangents, `log x` lies between 1 - 1/x and x - 1."""
    if not isinstance(value, Term):
        return Interval(value, value)
    nodes, box = nodes_of([value]), {}
    for node in (each for each in nodes if each.op == "apply"):
        low, high, _ = range_of(node.args[0])
        box[node] = Interval(1 - 1 / low, high - 1) if node.data == "log" and low > 0 else ANYTHING
    found: Interval = enclosures(nodes, box)[value.serial]
    return found
