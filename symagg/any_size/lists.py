"""A list of unknown length. It offers only what can be told from a panel's summaries, and refuses the rest.

Nothing here depends on the order of the reviewers, so a function that is followed on it is symmetric.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any, ClassVar, Literal, NoReturn

from symagg.any_size.counts import Count, Rounded, as_number, depends_on_scores
from symagg.any_size.elements import (
    PLAIN_KINDS,
    Outcomes,
    Position,
    common_kind,
    depth,
    each_path,
    merged,
    moved,
    require_fixed,
    require_outside_a_body,
)
from symagg.any_size.panels import Panel
from symagg.any_size.unknowns import EACH, Row, Unknowns, varies
from symagg.core.domain import Domain
from symagg.logic import all_of, any_of, choose
from symagg.smt import terms
from symagg.smt.terms import Condition, Term, Value
from symagg.smt.walking import substitute
from symagg.usercode.reals import Kind, Real, finite, real
from symagg.usercode.runs import Opaque, current, decide, refuse

Order = Literal["given", "ascending", "descending", "other"]


class Unsized(Opaque):
    described = "a list of unknown length"
    __hash__ = Opaque.__hash__

    def listed(self) -> "AnyList":
        raise NotImplementedError

    def __iter__(self) -> NoReturn:
        refuse("it goes through the reviews in a way that depends on their number or order")

    def __eq__(self, other: object) -> NoReturn:
        refuse("it compares whole lists")

    def __contains__(self, wanted: Any) -> bool:
        return bool(self.listed().filtered(lambda item: item == wanted))


class Lazy(Unsized):
    """A generator, which is run when it is used, and only once."""

    def __init__(self, make: Callable[[], "AnyList"]) -> None:
        self.make, self.depth, self.is_used = make, depth(), False

    def listed(self) -> "AnyList":
        if self.is_used or depth() != self.depth:
            refuse("it uses a generator more than once")
        self.is_used = True
        return self.make()


@dataclass(eq=False, repr=False)
class AnyList(Unsized):
    panel: Panel
    item: Any
    """What each review gives: a number, or a tuple of them."""
    keep: Condition = True
    order: Order = "given"
    """Where it is sorted, that is by the panel's marks, and `item` depends on nothing else."""
    window: tuple[Any, Any] | None = None
    """For a slice of a sorted list: how many of the lowest marks come before it, and before its end."""
    offered: ClassVar[tuple[str, ...]] = (
        "sort",
        "reverse",
        "copy",
        "count",
        "pop",
        "remove",
        "append",
        "extend",
    )

    def listed(self) -> "AnyList":
        return self

    def copy(self) -> "AnyList":
        return replace(self)

    def ends(self) -> tuple[Any, Any]:
        return self.window or (0, Count.of_size(self.panel.unknowns, self.panel.size))

    def length(self) -> Any:
        if self.keep is not True:
            return Count.of_size(self.panel.unknowns, self.panel.viewed(keep=self.keep).size)
        start, end = self.ends()
        return end - start

    def has(self, condition: Condition) -> bool:
        """Whether an item's review meets the condition."""
        if self.window and condition is not False:
            refuse("it tests the items of a slice")
        return decide(self.panel.has(all_of([self.keep, condition])))

    def __bool__(self) -> bool:
        return self.has(True) if self.window is None else bool(self.length() > 0)

    def number(self) -> Real:
        return real(as_number(self.item))

    def require_no_failure(self, fails: Condition) -> None:
        if decide(self.panel.has(all_of([self.keep, fails]))):
            refuse("it may fail on one of the reviews")

    def comprehension(self, body: Callable[[Any], Any]) -> "AnyList":
        """`body` gives, for one item, a list of what it adds."""
        outcomes, fails = each_path(lambda item: list(body(item)), self.panel, self.item)
        self.require_no_failure(fails)
        return self.extended(outcomes)

    def extended(self, outcomes: Outcomes) -> "AnyList":
        """The list to which each item adds what it does under these conditions."""
        longest = max((len(added) for _, added in outcomes), default=0)
        if longest > 1:
            return joined(
                *(self.extended([(c, added[k : k + 1]) for c, added in outcomes]) for k in range(longest))
            )
        kept = [(condition, added[0]) for condition, added in outcomes if added]
        keep = True if len(kept) == len(outcomes) else any_of(condition for condition, _ in kept)
        if self.window and keep is not True:
            refuse("it filters a slice")
        item = merged(kept) if kept else self.item
        return AnyList(self.panel, item, all_of([self.keep, keep]), self.order, self.window)

    def mapped(self, function: Callable[[Any], Any]) -> "AnyList":
        return self.comprehension(lambda item: [function(item)])

    def filtered(self, test: Callable[[Any], Any]) -> "AnyList":
        return self.comprehension(lambda item: [item] if test(item) else [])

    def count(self, wanted: Any, /) -> Any:
        return self.filtered(lambda item: item == wanted).length()

    def _kind_of_fold(self) -> Kind:
        """The sum or the product of nothing is an int."""
        kind = self.number().kind
        is_open = self.window or self.panel.has(self.keep) is not True
        return common_kind({kind, Kind.INT}) if is_open and kind in PLAIN_KINDS else kind

    def total(self) -> Any:
        number = self.number()
        if number.kind is Kind.INT and not depends_on_scores(self.item):
            return self.length() * self.item
        if number.kind not in PLAIN_KINDS and not self:
            return 0
        total = Real(self._sum(finite(number)), self._kind_of_fold())
        if isinstance(number.value, Term) and not varies(number.value):  # As `1 / len(scores)` in each turn.
            rounded = Rounded.NEVER if total.kind is Kind.INT else Rounded.BY_ORDER
            return Count.of_fold(self.panel.unknowns, total, rounded)
        return self._fold(total, Count.of_tally)

    def product(self) -> Any:
        number = self.number()
        if self.window or number.kind not in PLAIN_KINDS or not varies(number.value):
            refuse("it multiplies up a constant, a slice, or numbers other than ints and floats")
        product = Real(
            self.panel.product(choose(self.keep, finite(number), Fraction(1))), self._kind_of_fold()
        )
        rounded = Rounded.NEVER if product.kind is Kind.INT else Rounded.BY_ORDER
        return self._fold(product, lambda unknowns, fold, _: Count.of_fold(unknowns, fold, rounded))

    def _fold(self, result: Real, as_count: Callable[..., Count]) -> Any:
        """Python works out on floats what is made of constants alone, which tests on the reviews choose."""
        parts = [_constants_in(each(self.number().value), self.panel.unknowns) for each in self.panel.parts]
        if not all(parts):
            return result
        if result.kind not in PLAIN_KINDS and not all(
            terms.is_whole(each) for part in parts for each in part
        ):
            refuse("it adds up constants whose rounding depends on their number")
        return as_count(self.panel.unknowns, result, [each for part in parts for each in part])

    def _sum(self, quantity: Value) -> Value:
        if self.window is None:
            return self.panel.total(choose(self.keep, quantity, Fraction(0)))
        (offset,) = substitute([quantity], {EACH.mark: Fraction(0)})
        slope = substitute([quantity], {EACH.mark: Fraction(1)})[0] - offset
        if (quantity == offset + slope * EACH.mark) is not True:
            refuse("it adds up something other than the marks of a slice")
        start, end = (finite(as_number(each)) for each in self.window)
        ranking = self.panel.ranking
        return slope * (ranking.lowest(end) - ranking.lowest(start)) + offset * (end - start)

    def extreme(self, is_greatest: bool) -> Any:
        if not self:
            refuse("it may take the least or the greatest of nothing")
        number = self.number()
        if not depends_on_scores(self.item):
            return self.item
        if self.window:
            return self.in_order()[-1 if is_greatest else 0]
        return Real(self.panel.viewed(keep=self.keep).extreme(finite(number), is_greatest), number.kind)

    def as_marks(self) -> "AnyList":
        """The same items in no known order, as the marks of a panel of their own."""
        number = self.number()
        if number.value is EACH.mark and self.keep is True:
            return AnyList(self.panel, self.item, True, "other", self.window)
        if self.window:
            refuse("it sorts or joins something other than the marks of a slice")
        return AnyList(
            self.panel.viewed(finite(number), self.keep), Real(EACH.mark, number.kind), True, "other"
        )

    def in_order(self, *, key: Any = None, reverse: Any = False) -> "AnyList":
        if not isinstance(reverse, int) or type(self.item) in (tuple, list):
            refuse("it sorts something other than numbers")
        if key is not None:
            value, keys = finite(self.number()), self.mapped(partial(_checked_call, key)).number().value
            if (keys == value) is not True and (keys == -value) is not True:
                refuse("it sorts with a key, and ties may then go by the order of the reviews")
            reverse = bool(reverse) == ((keys == value) is True)
        if not depends_on_scores(self.item):
            return AnyList(self.panel, self.item, self.keep, "other", self.window)
        return replace(self.as_marks(), order="descending" if reverse else "ascending")

    def __add__(self, other: Any) -> Any:
        is_alike = type(other) in (type(self), list if type(self) is AnyList else tuple)
        return type(self)(**vars(joined(self, other))) if is_alike else NotImplemented

    __radd__ = __add__

    def extend(self, more: Any, /) -> None:
        if type(more) not in (list, tuple, AnyList, AnyTuple):
            refuse("it extends a list by something other than a list")
        self._become(joined(self, more))

    def append(self, item: Any, /) -> None:
        self.extend([item])

    def __iadd__(self, more: Any) -> Any:
        self.extend(more)
        return self

    def __setitem__(self, index: Any, value: Any) -> None:
        """As in winsorising: an end of the sorted marks moves inwards, at most to its neighbour."""
        if type(index) is not int or index not in (0, -1) or self.window or self.keep is not True:
            refuse("it changes an item other than an end of a sorted list")
        number, new = self.number(), real(as_number(value))
        is_lowest = (index == 0) == (self.order == "ascending")
        is_a_mark = self._is_rising() and depends_on_scores(value)
        if not is_a_mark or self.length() < 2 or not self._is_inwards(index, new, is_lowest):
            refuse("it changes an end of a sorted list to something other than its neighbour")
        clamped = terms.ranked(int(is_lowest), [number.value, new.value])
        self._become(replace(self, item=Real(clamped, common_kind({number.kind, new.kind}))))

    def _is_inwards(self, index: int, number: Real, is_lowest: bool) -> bool:
        """Then clamping every mark at `new` changes that end alone."""
        new, neighbour = finite(number), finite(self[1 if index == 0 else -2])
        if (new == neighbour) is True:
            return True
        if number.kind is not self.number().kind:  # The other marks would seem to change their type.
            return False
        low, high = (finite(self[index]), neighbour) if is_lowest else (neighbour, finite(self[index]))
        return decide(all_of([low <= new, new <= high]))

    def _is_rising(self) -> bool:
        """Whether the item is the mark, perhaps clamped."""
        value = self.number().value
        while isinstance(value, Term) and value.op == "ranked" and sum(map(varies, value.args)) == 1:
            value = next(filter(varies, value.args))
        return value is EACH.mark

    def backwards(self) -> "AnyList":
        opposite: dict[Order, Order] = {"ascending": "descending", "descending": "ascending"}
        return replace(self, order=opposite.get(self.order, "other"))

    def _become(self, other: "AnyList") -> None:
        require_outside_a_body("changes a list")
        vars(self).update(vars(other))

    def sort(self, **options: Any) -> None:
        self._become(self.in_order(**options))

    def reverse(self) -> None:
        self._become(self.backwards())

    def pop(self, index: Any = -1, /) -> Any:
        if type(index) is not int or index not in (0, -1):
            refuse("it takes an item from the middle of a list")
        item = self[index]
        self._become(self[1:] if index == 0 else self[:-1])
        return item

    def __delitem__(self, index: Any) -> None:
        self.pop(index)

    def remove(self, wanted: Any, /) -> None:
        """Of the least or the greatest item. Which of equal ones goes, the order that is left cannot show."""
        value, ordered = finite(as_number(wanted)), self.in_order()
        are_ends = [value == finite(as_number(self.extreme(each))) for each in (False, True)]
        if not any(each is True for each in are_ends):
            are_ends = [*map(decide, are_ends)]
        if not any(each is True for each in are_ends):
            refuse("it removes an item from the middle of a list")
        self._become(replace(ordered[1:] if are_ends[0] is True else ordered[:-1], order="other"))

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, Position) and index.panel is self.panel and self.is_as_given:
            return moved(self.item, dict(zip(EACH, index.row, strict=False)))
        match index:
            case slice(start=None, stop=None, step=None):
                return self.copy()
            case slice(start=None, stop=None, step=int(-1)):
                return self.backwards()
        if self.order not in ("ascending", "descending"):
            refuse("it picks by position from a list that is not sorted")
        if self.keep is not True:
            kept = AnyList(self.panel.viewed(keep=self.keep), self.item, True, self.order)
            return kept[index] if type(self) is AnyList else type(self)(**vars(kept))[index]
        (start, end), length = self.ends(), self.length()
        if isinstance(index, slice):
            return self._slice(index)
        place = self._place(index)
        if place < 0 or place >= length:
            raise IndexError("list index out of range")
        rank = start + place + 1 if self.order == "ascending" else end - place
        return moved(self.item, {EACH.mark: self.panel.ranking.at(finite(as_number(rank)))})

    @property
    def is_as_given(self) -> bool:
        return self.order == "given" and self.keep is True

    def _place(self, index: Any) -> Any:
        number = real(as_number(index))
        if number.kind is not Kind.INT:
            refuse(f"it uses a {number.kind.value} where Python wants an int")
        require_fixed(number.value)
        return index + self.length() if index < 0 else index

    def _slice(self, part: slice) -> "AnyList":
        if part.step is not None:
            refuse("it slices with a step")
        (start, end), length = self.ends(), self.length()

        def clamped(index: Any, least: Any) -> Any:
            place = self._place(index)
            return least if place < least else length if place > length else place

        first = 0 if part.start is None else clamped(part.start, 0)
        last = length if part.stop is None else clamped(part.stop, first)
        window = (start + first, start + last) if self.order == "ascending" else (end - last, end - first)
        return replace(self, window=window)


class AnyTuple(AnyList):
    offered = ("count",)

    def __delitem__(self, index: Any) -> None:
        raise TypeError("a tuple cannot be changed")

    def __setitem__(self, index: Any, value: Any) -> None:
        del self[index]

    def __iadd__(self, more: Any) -> Any:
        return self + more


def _checked_call(function: Any, item: Any) -> Any:
    run: Any = current()
    return run.call(function, item)


def _constants_in(quantity: Any, unknowns: Unknowns) -> list[Value]:
    """What a quantity is built of, if the reviews enter it only by tests and counts. Otherwise none."""
    if not isinstance(quantity, Term):
        return [quantity] if isinstance(quantity, Fraction) else []
    if quantity.is_variable:
        return [quantity] if _is_a_count(quantity, unknowns) else []
    parts = [_constants_in(each, unknowns) for each in quantity.args[quantity.op == "select" :]]
    if not all(parts):
        return []
    if quantity.op not in ("select", "sum", "product"):
        return [quantity]
    own = [quantity.data[0], *quantity.data[1]] if quantity.op == "sum" else []
    return [*own, *(each for part in parts for each in part)]


def _is_a_count(variable: Term, unknowns: Unknowns) -> bool:
    """A number of reviews, a rounding error, or a sum or a product of constants."""
    if variable in {*unknowns.counts, *unknowns.roundings.values()}:
        return True
    sources = unknowns.sources.get(variable)
    is_of_a_review = variable.domain != Domain()
    return bool(sources and not is_of_a_review and _constants_in(sources[0], unknowns))


def zipped(*lists: AnyList) -> AnyList:
    first = lists[0]
    is_aligned = all(
        (each.panel, each.order, each.window) == (first.panel, first.order, None) and each.keep is first.keep
        for each in lists
    )
    if first.order == "other" or not is_aligned:
        refuse("it zips lists that may not line up")
    return AnyList(first.panel, tuple(each.item for each in lists), first.keep, first.order)


def joined(*lists: Any) -> AnyList:
    """The numbers of all, in no known order. At least one list is of unknown length."""
    unsized = [each.listed().as_marks() for each in lists if isinstance(each, Unsized)]
    plain = [real(as_number(item)) for each in lists if not isinstance(each, Unsized) for item in each]
    if any(each.window for each in unsized):
        refuse("it joins a slice to another list")
    require_fixed(*map(finite, plain))
    panel = sum((each.panel for each in unsized[1:]), unsized[0].panel)
    if plain:
        panel += replace(Panel.of(panel.unknowns, *(Row([each.value]) for each in plain)), is_on_scale=False)
    kind = common_kind({each.kind for each in (*plain, *(each.number() for each in unsized))})
    return AnyList(panel, Real(EACH.mark, kind), True, "other")
