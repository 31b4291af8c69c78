"""Following a per-paper function on a panel of unknown size."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from symagg.any_size import library, loops
from symagg.any_size.counts import Count, as_number
from symagg.any_size.elements import OrNone, decided_in_a_body, require_outside_a_body
from symagg.any_size.lists import AnyList, AnyTuple, Lazy, Unsized, joined
from symagg.any_size.panels import Panel
from symagg.any_size.rewriting import AnySizeRewriter
from symagg.any_size.wholes import by_residue, is_met_by_a_few
from symagg.core.errors import UsageError
from symagg.encoding.paths import PrunedBySolver, Sample, SymbolicRun, follow
from symagg.encoding.piecewise import Piecewise, merged_paths
from symagg.logic import all_of
from symagg.rules import PythonRule
from symagg.smt.terms import Condition, Formula, Term
from symagg.smt.walking import nodes_of, variables_of
from symagg.usercode.calling import score_from
from symagg.usercode.number_types import unwrapped
from symagg.usercode.reading import number_from
from symagg.usercode.reals import Kind, Real
from symagg.usercode.runs import refuse

LEAST_SIZE = 2
"""Beside the reviewer whom an axiom speaks of, there must be another."""


class AnySizeRun(SymbolicRun):
    """Its public methods are what `AnySizeRewriter` puts calls to."""

    panel: Panel
    rewriter = AnySizeRewriter
    call = staticmethod(library.call)
    call_starred = staticmethod(library.call_starred)
    after_loop = staticmethod(loops.after_loop)
    Ending = loops.Ending
    minimiser = fit = staticmethod(lambda *loss, **options: refuse("it minimises a loss"))

    def decide(self, condition: Condition) -> bool:
        taken = decided_in_a_body(condition) if isinstance(condition, Formula) else None
        return super().decide(condition) if taken is None else taken

    def objection_to(self, error: BaseException) -> str:
        return loops.UNKNOWN_VARIABLE if isinstance(error, UnboundLocalError) else super().objection_to(error)

    def is_unsized(self, values: Any) -> bool:
        return isinstance(values, Unsized)

    def each(self, values: Any, body: Callable[[Any], Any], is_lazy: bool) -> Any:
        def run() -> AnyList:
            listed: AnyList = values.listed()
            return listed.comprehension(lambda item: body([item]))

        if not isinstance(values, Unsized):
            return library.guarded(body(values))
        return Lazy(run) if is_lazy else run()

    def unpacked(self, values: Any) -> Any:
        """After a `*`, as it is now."""
        return values.listed().copy() if isinstance(values, Unsized) else list(values)

    def spread(self, *parts: Any) -> Any:
        """A list that is written with `*`."""
        if any(isinstance(each, Unsized) for each in parts):
            return joined(*parts)
        return [item for each in parts for item in each]

    def split(self, values: Any, before: int, after: int) -> tuple[Any, ...]:
        """For targets with one `*`: so many items, a list of the next ones, and so many more."""
        items = self.unpacked(values)
        if isinstance(items, Unsized):
            items = AnyList(**vars(items))  # Of a tuple too.
        if (items.length() if isinstance(items, AnyList) else len(items)) < before + after:
            raise ValueError("not enough values to unpack")
        first, last = ([items[place] for place in places] for places in (range(before), range(-after, 0)))
        return (*first, items[before or None : -after or None], *last)

    def has_returned(self, ending: Any) -> bool:
        return not isinstance(ending, loops.Ending)

    def to_change(self, value: Any) -> Any:
        if not isinstance(value, Real | Count | int):
            require_outside_a_body("changes a list, a dict or an object")
        return value

    def in_place(self, operand: Any) -> Any:
        """Python would let its `+` answer, and leave the plain list on the left as it was."""
        if isinstance(operand, Unsized):
            refuse("it adds a list of unknown length to something in place")
        return operand

    def after_percent(self, value: Any) -> Any:
        if isinstance(value, AnyTuple):
            refuse("it fills in a format from a tuple of unknown length")
        return value

    def bound(self, /, **readers: Callable[[], Any]) -> dict[str, Any]:
        """Those of the variables that have a value."""
        values = {}
        for name, read in readers.items():
            with suppress(NameError):
                values[name] = read()
        return values


class PrunedBySize(PrunedBySolver):
    """Leaves out a path that no size takes. The rest are followed, since no summary is known yet."""

    most_paths, most_decisions = 200, 60

    def __init__(self, counts: list[Term], given: Condition) -> None:
        super().__init__()
        self.counts, self.sizes = counts, given
        self._are_impossible: dict[Formula, bool] = {}

    def is_impossible(self, condition: Condition) -> bool:
        """For any size. Each path through the function gets the same answer."""
        if not isinstance(condition, Formula):
            return not condition
        if condition not in self._are_impossible:
            self._are_impossible[condition] = not super().reachable([condition], [])[0]
        return self._are_impossible[condition]

    def _is_about_sizes(self, condition: Condition) -> bool:
        """And has an exact value at each, which a logarithm has not."""
        is_smooth = any(node.op == "apply" for node in nodes_of([condition]))
        return not is_smooth and set(variables_of([condition])) <= set(self.counts)

    def reachable(self, conditions: list[Condition], variables: list[Term]) -> tuple[bool, Sample | None]:
        on_size = [each for each in conditions if self._is_about_sizes(each)]
        if not on_size or on_size[-1] is not conditions[-1]:
            return True, None
        formula = all_of([self.sizes, *on_size])
        if is_met_by_a_few(formula, self.counts):
            return True, None
        return not self.is_impossible(by_residue(formula, self.counts)), None


def score_on(
    rule: PythonRule,
    of_each: Mapping[str, Any],
    panel: Panel,
    is_none: Condition,
    feasibility: PrunedBySize,
    deadline: float,
) -> Piecewise:
    """`of_each` is what the rule would get for a panel of one review, the one that stands for each."""
    types = unwrapped(rule.function)[1]
    marks, levels = Kind[types.marks.upper()], Kind[types.confidence.upper()]
    items: dict[str, Callable[[Any], Any]] = {
        "scores": lambda mark: Real(mark, marks) if is_none is False else OrNone(is_none, Real(mark, marks)),
        "confidence": lambda level: Real(level, levels),
        "criteria": lambda vector: [Real(each, marks) for each in vector],
    }
    arguments = {
        name: AnyList(panel, items[name](value[0])) if name in items else value
        for name, value in of_each.items()
    }

    def finish(returned: Any) -> Any:
        try:
            return score_from(returned, rule.name, lambda number: number_from(as_number(number)))
        except UsageError:  # Perhaps no panel takes this path.
            refuse("it may return something other than a number")

    on_panel = type("OnPanel", (AnySizeRun,), {"panel": panel})
    paths = follow(rule.function, arguments, finish, feasibility, deadline, on_panel)
    if any(path.arbitrary for path in paths):
        return Piecewise(None, False, True, "it goes through a set", {})
    return merged_paths(paths)
