"""A `for` loop over the reviews, from one turn of its body.

A variable is known afterwards if each turn adds to it, multiplies it, keeps an extreme in it, sets it to
one constant, or appends to it. The others are unbound, so that reading one is refused.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple, NoReturn

from symagg.any_size.counts import Count, as_number, depends_on_scores
from symagg.any_size.elements import Outcomes, common_kind, depth, each_path, is_impossible, merged
from symagg.any_size.lists import AnyList, Unsized
from symagg.any_size.unknowns import key_of, varies
from symagg.logic import all_of, any_of, choose
from symagg.smt import terms
from symagg.smt.terms import ONE, ZERO, Condition, Term, Value
from symagg.smt.walking import substitute, variables_of
from symagg.usercode.reals import Kind, Real
from symagg.usercode.runs import refuse

UNKNOWN_VARIABLE = "it reads a variable in which a loop keeps no sum, product, extreme or flag"


@dataclass
class Ending:
    """Of a turn or of the whole loop. A body that gives anything else has returned it."""

    variables: dict[str, Any] = field(default_factory=dict)
    has_broken: bool = False


class _Appended(Unsized):
    """Stands for a list in the one turn, and only takes items."""

    offered = ("append",)

    def __init__(self) -> None:
        self.items: list[Any] = []
        self.depth = depth()

    def append(self, item: Any, /) -> None:
        if depth() != self.depth:
            self.listed()
        self.items.append(item)

    def listed(self) -> NoReturn:
        refuse("it reads a list while it appends to it")

    __bool__ = listed


class _Path(NamedTuple):
    condition: Condition
    ending: str
    returned: Any
    numbers: dict[str, Any]
    appended: dict[str, list[Any]]


def after_loop(source: Unsized, body: Callable[..., Any], before: Mapping[str, Any], lists: list[str]) -> Any:
    """`lists` names the variables that hold an empty list which nothing else can reach."""
    loop = _Loop(source.listed(), body, lists)
    return loop.run(
        {name: each for name, each in before.items() if _is_finite_number(each) or _is_unset(each)}
    )


@dataclass
class _Loop:
    values: AnyList
    body: Callable[..., Any]
    lists: list[str]
    totals: dict[str, Term] = field(default_factory=dict)

    def run(self, starts: dict[str, Any]) -> Any:
        self.totals = {name: terms.variable(f"so_far{depth()}_{index}") for index, name in enumerate(starts)}
        unset = {name: start for name, start in starts.items() if _is_unset(start)}
        kinds = {name: as_number(start).kind for name, start in starts.items() if name not in unset}
        first = self.paths(kinds, unset)
        if unset and (useless := self.never_set(unset, first)):
            return self.run({name: start for name, start in starts.items() if name not in useless})
        kinds |= {name: self.value_of(name, first).kind for name in unset}
        paths = self.paths(kinds, {}) if unset else first
        going = [each for each in paths if each.ending != "return"]
        updates = {
            name: self.update(name, start, going) for name, start in starts.items() if name not in unset
        }
        updates |= {name: self.best(name, start, first, paths, unset) for name, start in unset.items()}
        if not all(updates.values()):
            return self.run({name: starts[name] for name, update in updates.items() if update})
        self.require_alike(kinds, paths)
        returning, breaking = ([each for each in paths if each.ending == e] for e in ("return", "break"))
        if returning and self.happens(returning):
            return self.returned(returning, breaking)
        if breaking and self.happens(breaking):  # The other variables depend on which review comes first.
            flags = {name: flag for name in starts if (flag := _common(name, breaking)) is not None}
            return Ending(flags, has_broken=True)
        numbers = {name: update() for name, update in updates.items() if update}
        lists = {name: self.appended(name, going) for name in self.lists}
        return Ending(numbers | lists)

    def paths(self, kinds: Mapping[str, Kind], unset: Mapping[str, Any]) -> list[_Path]:
        def turn(item: Any) -> list[Any]:
            lists = {name: _Appended() for name in self.lists}
            state = {name: Real(self.totals[name], kind) for name, kind in kinds.items()}
            try:
                ending = self.body([item], {**state, **unset, **lists})
            except UnboundLocalError:
                refuse(UNKNOWN_VARIABLE)
            if not isinstance(ending, Ending):
                return ["return", ending, [], []]
            numbers = [ending.variables.get(name) for name in self.totals]
            return ["break" if ending.has_broken else "end", None, numbers, [e.items for e in lists.values()]]

        outcomes, fails = each_path(turn, self.values.panel, self.values.item, list(self.totals.values()))
        self.values.require_no_failure(self.of_the_review(fails))
        return [
            _Path(
                condition,
                ending,
                returned,
                dict(zip(self.totals, numbers, strict=False)),
                dict(zip(self.lists, appended, strict=False)),
            )
            for condition, (ending, returned, numbers, appended) in outcomes
        ]

    def require_alike(self, kinds: Mapping[str, Kind], paths: list[_Path]) -> None:
        """A turn may change a variable's type, and the later turns must then do just the same."""
        tried = [dict(kinds)]
        for state in tried:
            again = paths if state is tried[0] else self.paths(state, {})
            if list(map(_outline, again)) != list(map(_outline, paths)):
                refuse("what a turn of a loop does depends on the type of a running value")
            for path in (each for each in again if each.ending == "end"):
                if (after := {name: as_number(n).kind for name, n in path.numbers.items()}) not in tried:
                    tried.append(after)

    def is_running(self, value: Any) -> bool:
        return not set(self.totals.values()).isdisjoint(variables_of([value]))

    def at_zero(self, value: Any) -> Any:
        return substitute([value], dict.fromkeys(self.totals.values(), ZERO))[0]

    def fixed(self, value: Value) -> Value | None:
        """The value as one of the review alone, if the running values make no difference to it."""
        if not self.is_running(value):
            return value
        return self.at_zero(value) if is_impossible(value != self.at_zero(value)) else None

    def of_the_review(self, condition: Condition) -> Condition:
        if not self.is_running(condition):
            return condition
        if self.fixed(choose(condition, ONE, ZERO)) is None:
            refuse("it tests a running value while it goes through the reviews")
        return self.at_zero(condition)

    def happens(self, paths: list[_Path]) -> bool:
        return self.values.has(self.of_the_review(any_of(each.condition for each in paths)))

    def returned(self, returning: list[_Path], breaking: list[_Path]) -> Any:
        value = returning[0].returned
        is_same = value is None or (_is_finite_number(value) and not self.is_moving(as_number(value).value))
        if breaking or not is_same or any(_key(each.returned) != _key(value) for each in returning):
            refuse("what it returns from a loop depends on which review comes first")
        return value

    def is_moving(self, value: Value) -> bool:
        return varies(value) or self.is_running(value)

    def update(self, name: str, start: Any, paths: list[_Path]) -> Callable[[], Any] | None:
        """What gives the variable's last value, if the loop runs to its end."""
        total, reached = self.totals[name], [(each.condition, each.numbers[name]) for each in paths]
        if not all(_is_finite_number(value) for _, value in reached):
            return None
        unchanged = _key(Real(total, as_number(start).kind))
        if not (changing := [each for each in paths if _key(each.numbers[name]) != unchanged]):
            return lambda: start
        if (flag := _common(name, changing)) is not None:
            return lambda: flag if self.happens(changing) else start
        return self.folded(total, start, [(condition, as_number(value)) for condition, value in reached])

    def folded(self, total: Term, start: Any, reached: Outcomes) -> Callable[[], Any] | None:
        def by(change: Callable[[Value], Value]) -> Real:
            number: Real = merged([(c, Real(change(value.value), value.kind)) for c, value in reached])
            return number

        def at(value: Value) -> Value:
            return substitute([after.value], {total: value})[0]

        def items(step: Real, value: Value) -> AnyList:
            is_int = step.kind is Kind.INT and isinstance(value, Fraction)
            return replace(self.values, item=int(value) if is_int else Real(value, step.kind))

        after, step, first = by(lambda value: value), by(lambda value: value - total), as_number(start)
        if (addend := self.fixed(step.value)) is not None:
            return lambda: start + items(step, addend).total()
        if (factor := self.fixed(at(ONE))) is not None and is_impossible(after.value != total * factor):
            return lambda: start * items(after, factor).product()
        if (best := self.fixed(at(first.value))) is None or not varies(best):
            return None
        return self.extreme(total, after, Real(best, common_kind({first.kind, after.kind})), start)

    def never_set(self, unset: Mapping[str, Any], first: list[_Path]) -> list[str]:
        """The variables that start as None or infinity, and that the first turn may not give a number."""
        if self.lists or not first or any(each.ending != "end" for each in first):
            return list(unset)
        return [name for name in unset if not all(_is_finite_number(each.numbers[name]) for each in first)]

    def value_of(self, name: str, paths: list[_Path]) -> Real:
        number: Real = as_number(merged([(each.condition, each.numbers[name]) for each in paths]))
        return number

    def best(
        self, name: str, start: Any, first: list[_Path], later: list[_Path], unset: Mapping[str, Any]
    ) -> Callable[[], Any] | None:
        """The first turn sets it, later ones keep an extreme in it, and to the rest all turns are alike."""
        if not later or not all(
            e.ending == "end" and all(map(_is_finite_number, e.numbers.values())) for e in later
        ):
            return None
        pairs = ((self.value_of(n, first), self.value_of(n, later)) for n in self.totals if n not in unset)
        if not all(a.kind is b.kind and is_impossible(a.value != b.value) for a, b in pairs):
            return None
        own, after = self.value_of(name, first), self.value_of(name, later)
        if (value := self.fixed(own.value)) is None or not varies(value):
            return None
        return self.extreme(self.totals[name], after, Real(value, common_kind({own.kind, after.kind})), start)

    def extreme(self, total: Term, after: Real, own: Real, start: Any) -> Callable[[], Any] | None:
        """If each turn keeps the lesser or the greater of `total` and `own`, which takes in any start."""
        values = replace(self.values, item=own)
        for is_greatest in (True, False):
            bound = total if _is_unset(start) else as_number(start).value
            is_reached = total >= bound if is_greatest else total <= bound
            if is_impossible(
                all_of([is_reached, after.value != terms.ranked(int(is_greatest), [total, own.value])])
            ):
                return partial(_extreme_or, values, is_greatest, start)
        return None

    def appended(self, name: str, paths: list[_Path]) -> AnyList:
        added = [(each.condition, each.appended[name]) for each in paths]
        if any(
            self.is_running(each) for condition, items in added for each in (condition, *_terms_in(items))
        ):
            refuse("what it appends may depend on a running value")
        return self.values.extended(added)


def _extreme_or(values: AnyList, is_greatest: bool, default: Any) -> Any:
    return values.extreme(is_greatest) if values else default


def _is_unset(value: Any) -> bool:
    return value is None or (
        isinstance(value, Real) and isinstance(value.value, float) and math.isinf(value.value)
    )


def _common(name: str, paths: list[_Path]) -> Any:
    """The one constant that all these paths leave in a variable, or None."""
    values = [each.numbers[name] for each in paths]
    is_constant = bool(values) and _is_finite_number(values[0]) and not depends_on_scores(values[0])
    return values[0] if is_constant and all(_key(each) == _key(values[0]) for each in values) else None


def _key(value: Any) -> Any:
    number = as_number(value)
    if isinstance(value, Count):
        return repr(value.recipe)
    return (
        (type(value), key_of(number.value), number.kind, number.native)
        if isinstance(number, Real)
        else id(value)
    )


def _terms_in(item: Any) -> list[Any]:
    if type(item) in (tuple, list):
        return [term for each in item for term in _terms_in(each)]
    return [number.value] if isinstance(number := as_number(item), Real) else []


def _outline(path: _Path) -> tuple[Any, ...]:
    parts = [path.returned, *path.numbers.values(), *path.appended.values()]
    return key_of(path.condition), path.ending, [[*map(key_of, _terms_in(each))] for each in parts]


def _is_finite_number(value: Any) -> bool:
    return isinstance(value, Count | Real | int) and not isinstance(as_number(value).value, float)
