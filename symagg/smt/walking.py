"""Walking a term: listing its nodes, substituting into it, and evaluating it."""

import math
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from symagg.logic import all_of, any_of, ascending, choose, negation
from symagg.smt import terms
from symagg.smt.terms import Node, Term


def nodes_of(roots: Iterable[Any]) -> list[Node]:
    """Every node under the roots, once, each after its arguments."""
    found: dict[int, Node] = {}
    waiting = [root for root in roots if isinstance(root, Node)]
    while waiting:
        node = waiting.pop()
        if node.serial not in found:
            found[node.serial] = node
            waiting += [arg for arg in node.args if isinstance(arg, Node)]
    return [found[serial] for serial in sorted(found)]  # A node is always younger than its arguments.


def variables_of(roots: Iterable[Any]) -> list[Term]:
    return [node for node in nodes_of(roots) if isinstance(node, Term) and node.op == "variable"]


def is_nonlinear(nodes: Iterable[Node]) -> bool:
    return any(node.op in ("product", "quotient", "root") for node in nodes)


def substitute(roots: Sequence[Any], replacements: Mapping[Any, Any]) -> list[Any]:
    """The roots with some nodes replaced by terms or fractions. With all variables replaced, their values.

    Where a division by 0 arises it is read as 0. A root of a constant stays a term.
    """
    done = {node.serial: value for node, value in replacements.items()}

    def result(item: Any) -> Any:
        return done[item.serial] if isinstance(item, Node) else item

    for node in nodes_of(roots):
        if node.serial not in done:
            done[node.serial] = rebuild(node, [result(arg) for arg in node.args])
    return [result(root) for root in roots]


def rebuild(node: Node, args: list[Any]) -> Any:
    """A node of the same kind on other arguments."""
    if all(new is old for new, old in zip(args, node.args, strict=True)):
        return node
    match node.op:
        case "variable":
            return node
        case "sum":
            return terms.weighted_sum([(terms.ONE, node.data[0]), *zip(node.data[1], args, strict=True)])
        case "product":
            return terms.product(args)
        case "quotient":
            return terms.ZERO if (args[1] == 0) is True else terms.quotient(*args)
        case "root":
            return terms.root(args[0], node.data)
        case "ranked":
            return terms.ranked(node.data, args)
        case "apply":
            return terms.apply(node.data, *args)
        case "and" | "or":
            return terms.connect(node.op, args)
    return _ANY_NUMBER[node.op](*args)


def evaluate(root: Any, values: Mapping[Any, Any], root_of: Callable[[Any, int], Any]) -> Any:
    return evaluate_all([root], values, root_of)[0]


def evaluate_all(
    roots: Sequence[Any], values: Mapping[Any, Any], root_of: Callable[[Any, int], Any]
) -> list[Any]:
    """The values on numbers of any kind. A branch that is not taken may divide by 0 without harm."""
    done: dict[int, Any] = {node.serial: value for node, value in values.items()}
    for node in nodes_of(roots):
        if node.serial in done:
            continue
        args = [done[arg.serial] if isinstance(arg, Node) else arg for arg in node.args]
        match node.op:
            case "sum":
                value = node.data[0] + sum(map(operator.mul, node.data[1], args))
            case "product":
                value = math.prod(args)
            case "quotient":
                value = terms.ZERO if args[1] == 0 else args[0] / args[1]
            case "root":
                value = terms.ZERO if args[0] < 0 else root_of(args[0], node.data)
            case "ranked":
                value = ascending(args)[node.data]
            case "and" | "or":
                value = (all_of if node.op == "and" else any_of)(args)
            case _:
                value = _ANY_NUMBER[node.op](*args)
        done[node.serial] = value
    return [done[root.serial] if isinstance(root, Node) else root for root in roots]


def _floor(value: Any) -> Any:
    whole = math.floor(value)
    return Fraction(whole) if isinstance(whole, int) else whole


_ANY_NUMBER: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "floor": _floor,
    "select": choose,
    "not": negation,
    "<=": lambda value: value <= 0,
    ">=": lambda value: value >= 0,
    "=": lambda value: value == 0,
}
