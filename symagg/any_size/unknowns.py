"""The variables of a question about panels of any size, and the values that they have on real panels.

A quantity that depends on one review, such as `mark * confidence`, is a term in the variables of `EACH`.
"""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Generic, TypeVar

from symagg.core.domain import Domain
from symagg.core.scope import LIMITS, Scope
from symagg.exact.numbers.algebraic import root
from symagg.logic import all_of, negation
from symagg.smt import terms
from symagg.smt.terms import Condition, Node, Term, Value
from symagg.smt.walking import evaluate, evaluator, is_nonlinear, nodes_of, substitute, variables_of


class Row(tuple[Value, ...]):
    """One review: its mark, its confidence, and then its criteria scores."""

    @property
    def mark(self) -> Value:
        return self[0]

    @property
    def confidence(self) -> Value:
        return self[1]

    @property
    def criteria(self) -> tuple[Value, ...]:
        return self[2:]

    def with_mark(self, mark: Value) -> "Row":
        return self if mark is self[0] else Row((mark, *self[1:]))

    def __call__(self, quantity: Any) -> Any:
        """The quantity for this review."""
        return substitute([quantity], dict(zip(EACH, self, strict=False)))[0]


_FIELDS = ("mark", "confidence", *(f"criterion{index}_" for index in range(LIMITS["criteria"])))
EACH = Row(terms.variable(f"each_{name}") for name in _FIELDS)

Meaning = Callable[["RealPanels"], Any]
Kept = TypeVar("Kept")


def varies(quantity: Any) -> bool:
    return not set(EACH).isdisjoint(variables_of([quantity]))


def key_of(value: Any) -> Hashable:
    """A dict would compare terms with `==`, and take True for 1."""
    return ("node", value.serial) if isinstance(value, Node) else (isinstance(value, bool), value)


class Memo(Generic[Kept]):
    """A function of a term or a fraction that lists what it was asked."""

    def __init__(self, make: Callable[[Value], Kept]) -> None:
        self.make = make
        self.entries: dict[Hashable, tuple[Value, Kept]] = {}

    def __call__(self, value: Value) -> Kept:
        if (key := key_of(value)) not in self.entries:
            self.entries[key] = value, self.make(value)
        return self.entries[key][1]

    def items(self) -> list[tuple[Value, Kept]]:
        return list(self.entries.values())


class Unknowns:
    def __init__(self, scope: Scope, criteria: int, is_impossible: Callable[[Condition], bool]) -> None:
        self.marks, self.levels, self.criteria = scope.marks, scope.confidence_scale, criteria
        self.abstention, self.is_impossible = scope.abstention, is_impossible
        self.on_scale = Memo(self._on_scale)
        """A quantity without the tests that go the same way for every review of the scope."""
        self.meanings: dict[Term, Meaning] = {}
        self.sources: dict[Node, tuple[Any, ...]] = {}
        """For a summary, the quantities and ranks that it is made from."""
        self.roundings: dict[object, Term] = {}
        self.facts: list[Condition] = []
        """About variables that belong to no one group of reviews."""
        self.counts: list[Term] = []
        """The variables that are sizes of panels, or of their parts."""
        self.wholes: list[Term] = []
        """The variables that count reviews."""
        self.has_floats = False
        """Whether some step on a number of reviews gives a float."""
        self._made: dict[tuple[Hashable, ...], Any] = {}

    def new(
        self, name: str, meaning: Meaning, domain: Domain | None = None, of: tuple[Any, ...] = ()
    ) -> Term:
        """Its name is the same in every question that is put in the same way, so those share a formula."""
        variable = terms.variable(f"{name}!s{len(self.meanings)}", domain)
        self.meanings[variable], self.sources[variable] = meaning, of
        return variable

    def row(self, meaning: Meaning, of: tuple[Any, ...] = ()) -> Row:
        def field(index: int, domain: Domain | None) -> Value:
            if domain is None:
                return Fraction(0)
            return self.new(_FIELDS[index], lambda real: meaning(real)[index], domain, of)

        row = Row(
            field(*each) for each in enumerate([self.marks, self.levels, *[self.marks] * self.criteria])
        )
        self.facts.append(self.is_given(row.mark))
        return row

    def any_review(self, suffix: str, is_on_scale: bool) -> tuple[Row, Condition]:
        """Variables that stand for any review, and what is known of it beside their domains."""
        domains = [self.marks if is_on_scale else None, self.levels, *[self.marks] * self.criteria]
        row = Row(terms.variable(f"{each.name}{suffix}", d) for each, d in zip(EACH, domains, strict=False))
        return row, not is_on_scale or self.is_given(row.mark)

    def _on_scale(self, quantity: Any) -> Any:
        row, given = self.any_review("_on_scale", True)
        tests = (node for node in nodes_of([quantity]) if node.op in ("<=", ">=", "="))
        settled = {
            test: outcome
            for test in tests
            if set(variables_of([test])) <= set(EACH) and not is_nonlinear(nodes_of([test]))
            for outcome in (True, False)
            if self.is_impossible(all_of([given, negation(row(test)) if outcome else row(test)]))
        }
        return substitute([quantity], settled)[0]

    def is_given(self, mark: Value) -> Condition:
        """What records an abstention is no mark."""
        return self.abstention is None or mark != self.abstention

    def once(self, make: Callable[..., Kept], *arguments: Any) -> Kept:
        """The same object on every path through a function, and for every panel that needs it."""
        key = (make, *map(key_of, arguments))
        if key not in self._made:
            self._made[key] = make(*arguments), arguments
        made: Kept = self._made[key][0]
        return made

    def has_made(self, make: Callable[..., Any]) -> bool:
        return any(key[0] is make for key in self._made)


@dataclass
class RealPanels:
    """Evaluates terms on actual reviews."""

    unknowns: Unknowns
    values: dict[Term, Any]
    draw: Callable[[], Row]

    def __post_init__(self) -> None:
        self._rows: dict[object, list[Row]] = {}

    def rows(self, owner: object, number: Value = 1) -> list[Row]:
        """By mark, and the same at each call."""
        if owner not in self._rows:
            self._rows[owner] = sorted(self.draw() for _ in range(int(self(number))))
        return self._rows[owner]

    def __call__(self, term: Any, row: Row | None = None) -> Any:
        return self.on_each(term, [row or Row()])[0]

    def on_each(self, term: Any, rows: list[Row]) -> list[Any]:
        nodes, value_on = nodes_of([term]), evaluator([term], root)
        variables = [each for each in nodes if isinstance(each, Term) and each.is_variable]
        smooth = [each for each in nodes if each.op == "apply"]  # `exp` or `log`.

        def on(row: Row) -> Any:
            known: dict[Any, Any] = dict(zip(EACH, row, strict=False))
            for variable in (each for each in variables if each not in known):
                if variable not in self.values:
                    self.values[variable] = self.unknowns.meanings[variable](self)
                known[variable] = self.values[variable]
            for node in smooth:
                try:
                    known[node] = Fraction(getattr(math, node.data)(evaluate(node.args[0], known, root)))
                except (ValueError, OverflowError):
                    known[node] = Fraction(0)  # On a path that the function does not take.
            return value_on(known)[0]

        distinct = {id(row): row for row in rows}  # By identity, as fractions are slow to hash.
        values = {key: on(row) for key, row in distinct.items()}
        return [values[id(row)] for row in rows]
