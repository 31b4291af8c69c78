"""`set` and `Counter`, which here find their members by equality, as hashing a score cannot be followed."""

import collections
from collections.abc import Iterable, Iterator
from enum import Enum
from fractions import Fraction
from typing import Any

from symagg.usercode.reals import Real
from symagg.usercode.runs import Opaque, current, every_order, refuse
from symagg.usercode.stand_ins.table import stands_for


def _numbers_in(member: Any) -> list[Any]:
    """Also checks that Python could hash the member."""
    if isinstance(member, tuple):
        return [number for part in member for number in _numbers_in(part)]
    if not isinstance(member, Real | int | str | Enum | None):
        raise TypeError("unhashable, or not known to be hashable")
    return [member.value] if isinstance(member, Real) else []


def _has_known_hash(member: Any) -> bool:
    """That of text changes from one process to the next, and that of 0.1 is not that of a tenth."""
    if isinstance(member, tuple):
        return all(map(_has_known_hash, member))
    if isinstance(member, Real):
        return isinstance(member.value, Fraction) and member.value == float(member.value)
    return isinstance(member, int)


def _position(members: list[Any], member: Any) -> int | None:
    _numbers_in(member)
    return next((index for index, each in enumerate(members) if each is member or each == member), None)


def in_any_order(values: Iterable[Any]) -> Iterable[Any]:
    """For a caller whose result does not depend on the order."""
    return list(values.members) if isinstance(values, Set) else values


class Set(Opaque):
    described = "a set"

    def __init__(self, members: Iterable[Any] = (), /, *, frozen: bool = False) -> None:
        self.members: list[Any] = []
        self.filled_one_by_one = False
        """Two such sets with the same names, added in the same order, are laid out alike."""
        self.order: list[Any] | None = None
        self.offered = {"union", "intersection", "difference", "issubset", "issuperset", "copy"}
        self.offered |= set() if frozen else {"add", "update", "discard", "remove"}
        self.update(members)

    def contents(self) -> list[Any]:
        return list(self.members)

    def __len__(self) -> int:
        return len(self.members)

    def __contains__(self, member: Any) -> bool:
        return _position(self.members, member) is not None

    def __iter__(self) -> Iterator[Any]:
        if self.order is None:
            self.order = self.some_order()
        order = self.order
        for member in order:
            yield member
            if self.order is not order:
                refuse("it changes a set while going through it")

    def some_order(self) -> list[Any]:
        """Python's order comes from the hashes. Where those are not known, every order is tried."""
        if all(map(_has_known_hash, self.members)):
            return list(set(self.members))
        if self.filled_one_by_one and all(type(member) is str for member in self.members):
            orders, names = current().orders, tuple(self.members)
            order = orders[names] = orders.get(names) or every_order(self.members)
        else:
            order = every_order(self.members)
        if order is not None:
            return list(order)
        can_hash = all(isinstance(number, Fraction) for number in _numbers_in(tuple(self.members)))
        return list(set(self.members) if can_hash else self.members)

    def add(self, member: Any, /) -> None:
        if member not in self:
            self.members.append(member)
            self.order = None

    def update(self, *others: Iterable[Any]) -> None:
        self.filled_one_by_one = False
        for other in others:
            for member in in_any_order(other):
                self.add(member)

    def discard(self, member: Any, /) -> None:
        if (index := _position(self.members, member)) is not None:
            del self.members[index]
            self.order, self.filled_one_by_one = None, False

    def remove(self, member: Any, /) -> None:
        if member not in self:
            raise KeyError(member)
        self.discard(member)

    def like(self, members: Iterable[Any]) -> "Set":
        return Set(members, frozen="add" not in self.offered)

    def copy(self) -> "Set":
        return self.like(self.members)

    def union(self, other: Iterable[Any], /) -> "Set":
        return self.like([*self.members, *in_any_order(other)])

    def intersection(self, other: Iterable[Any], /) -> "Set":
        return self.like(filter(Set(other).__contains__, self.members))

    def difference(self, other: Iterable[Any], /) -> "Set":
        removed = Set(other)
        return self.like(member for member in self.members if member not in removed)

    def issubset(self, other: Iterable[Any], /) -> bool:
        return not self.difference(other)

    def issuperset(self, other: Iterable[Any], /) -> bool:
        return Set(other).issubset(self)

    def __or__(self, other: Any) -> "Set":
        return self.union(_a_set(other))

    def __and__(self, other: Any) -> "Set":
        return self.intersection(_a_set(other))

    def __sub__(self, other: Any) -> "Set":
        return self.difference(_a_set(other))

    def __le__(self, other: Any) -> bool:
        return self.issubset(_a_set(other))

    def __eq__(self, other: Any) -> bool:
        return len(self) == len(_a_set(other)) and self.issubset(other)

    def __ior__(self, other: Any) -> "Set":
        refuse("it changes a set with an operator")

    __iand__ = __isub__ = __ior__
    __hash__ = Opaque.__hash__


def _a_set(other: Any) -> Set:
    if not isinstance(other, Set):
        refuse("it combines a set with something else")
    return other


@stands_for(set)
def to_set(members: Iterable[Any] = (), /) -> Set:
    result = Set(members)
    result.filled_one_by_one = not isinstance(members, Set | dict)  # For these Python makes room first.
    return result


@stands_for(frozenset)
def to_frozen_set(members: Iterable[Any] = (), /) -> Set:
    return Set(members, frozen=True)


@stands_for(collections.Counter)
class Counter(Opaque):
    """In order of first appearance, as a dict is."""

    described = "a Counter"
    offered = ("most_common", "keys", "values", "items", "get", "total", "update")

    def __init__(self, members: Iterable[Any] = (), /) -> None:
        self.members: list[Any] = []
        self.counts: list[Any] = []
        self.viewed = False
        self.update(members)

    def contents(self) -> list[Any]:
        return self.members + self.counts

    def update(self, members: Iterable[Any], /) -> None:
        if isinstance(members, dict | Counter):
            refuse("it fills a Counter from a mapping")
        for member in members:
            self[member] += 1

    def get(self, member: Any, default: Any = None, /) -> Any:
        index = _position(self.members, member)
        return default if index is None else self.counts[index]

    def __getitem__(self, member: Any) -> Any:
        return self.get(member, 0)

    def __setitem__(self, member: Any, count: Any) -> None:
        if self.viewed:  # The views below are copies, where Python's would change too.
            refuse("it changes a Counter after going through it")
        if (index := _position(self.members, member)) is None:
            self.members.append(member)
            self.counts.append(count)
        else:
            self.counts[index] = count

    def __len__(self) -> int:
        return len(self.members)

    def __contains__(self, member: Any) -> bool:
        return _position(self.members, member) is not None

    def __iter__(self) -> Iterator[Any]:
        return iter(self.keys())

    def __reversed__(self) -> Iterator[Any]:
        return iter(list(self)[::-1])

    def __eq__(self, other: Any) -> bool:
        refuse("it compares a Counter")

    __hash__ = Opaque.__hash__

    def view(self, items: Iterable[Any]) -> "_View":
        self.viewed = True
        return _View(list(items))

    def keys(self) -> "_View":
        return self.view(self.members)

    def values(self) -> "_View":
        return self.view(self.counts)

    def items(self) -> "_View":
        return self.view(zip(self.members, self.counts, strict=True))

    def total(self) -> Any:
        return sum(self.counts)

    def most_common(self, n: Any = None) -> list[tuple[Any, Any]]:
        pairs = sorted(zip(self.members, self.counts, strict=True), key=lambda pair: pair[1], reverse=True)
        return pairs if n is None else pairs[: max(n, 0)]


class _View(Opaque):
    described = "a view of a Counter"

    def __init__(self, items: list[Any]) -> None:
        self.items = items

    def __iter__(self) -> Iterator[Any]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)

    __eq__ = Counter.__eq__
    __hash__ = Opaque.__hash__
