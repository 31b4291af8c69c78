"""Formulas as a reader wants them: `and` and `or` of polynomial inequalities, with no solver."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from typing import Literal, TypeAlias

from symagg.errors import SymaggError
from symagg.logic import all_of, any_of
from symagg.profile import Number
from symagg.smt import terms
from symagg.smt.terms import Condition, Term, Value

MOST_SUBSETS = 500

Monomial: TypeAlias = tuple[str, ...]
"""The names of its factors, in order. The empty one is the number 1."""
Relation: TypeAlias = Literal[">=", ">", "="]


class NotPolynomial(SymaggError):
    """The formula has a root, a rounding or too long a sort in it."""


@dataclass(frozen=True)
class Inequality:
    """A sum of monomials against 0."""

    parts: tuple[tuple[Monomial, Fraction], ...]
    relation: Relation

    @classmethod
    def of(cls, weights: Mapping[Monomial, Fraction], relation: Relation) -> "Inequality":
        """Scaled so that the unknowns have whole weights with no common factor."""
        parts = sorted(((key, weight) for key, weight in weights.items() if weight), key=_reading_order)
        moving = [weight for monomial, weight in parts if monomial] or [Fraction(1)]
        scale = Fraction(math.lcm(*(w.denominator for w in moving)), math.gcd(*(w.numerator for w in moving)))
        scale *= -1 if relation == "=" and moving[0] < 0 else 1
        return cls(tuple((monomial, weight * scale) for monomial, weight in parts), relation)

    def __str__(self) -> str:
        left = [(monomial, weight) for monomial, weight in self.parts if monomial and weight > 0]
        right = [(monomial, -weight) for monomial, weight in self.parts if (monomial, weight) not in left]
        if left or not any(monomial for monomial, _ in right):
            return f"{_sum_text(left)} {self.relation} {_sum_text(right)}"
        constant = [(monomial, -weight) for monomial, weight in right if not monomial]
        unknowns = [(monomial, weight) for monomial, weight in right if monomial]
        return f"{_sum_text(unknowns)} {self.relation.replace('>', '<')} {_sum_text(constant)}"


def _reading_order(part: tuple[Monomial, Fraction]) -> tuple[bool, list[tuple[int, str]]]:
    return not part[0], [(len(name), name) for name in part[0]]


def _sum_text(parts: list[tuple[Monomial, Fraction]]) -> str:
    texts = (" ".join([str(weight)] * (weight != 1 or not names) + [*names]) for names, weight in parts)
    return " + ".join(texts).replace("+ -", "- ") or "0"


@dataclass(frozen=True)
class Both:
    parts: tuple["Statement", ...]

    def __str__(self) -> str:
        return " and ".join(f"({part})" if isinstance(part, Either) else str(part) for part in self.parts)


@dataclass(frozen=True)
class Either:
    parts: tuple["Statement", ...]

    def __str__(self) -> str:
        return " or ".join(f"({part})" if isinstance(part, Both) else str(part) for part in self.parts)


Statement: TypeAlias = Inequality | Both | Either
TRUE, FALSE = Both(()), Inequality((), ">")


def conjuncts(statement: Statement) -> tuple[Statement, ...]:
    return statement.parts if isinstance(statement, Both) else (statement,)


def both(statements: Iterable[Statement]) -> Statement:
    parts = tuple(dict.fromkeys(part for each in statements for part in conjuncts(each)))
    return FALSE if FALSE in parts else parts[0] if len(parts) == 1 else Both(parts)


def either(statements: Iterable[Statement]) -> Statement:
    flat = (part for each in statements for part in (each.parts if isinstance(each, Either) else [each]))
    parts = tuple(dict.fromkeys(part for part in flat if part != FALSE))
    return TRUE if TRUE in parts else Either(parts) if len(parts) > 1 else next(iter(parts), FALSE)


def inequalities_in(statement: Statement) -> Iterator[Inequality]:
    if isinstance(statement, Inequality):
        yield statement
    else:
        yield from (each for part in statement.parts for each in inequalities_in(part))


def condition_of(statement: Statement, value_of: Mapping[Monomial, Number]) -> Condition:
    """The statement on numbers or terms, given a value for each monomial in it but the empty one."""
    if not isinstance(statement, Inequality):
        join = all_of if isinstance(statement, Both) else any_of
        return join(condition_of(part, value_of) for part in statement.parts)
    total = terms.weighted_sum((weight, value_of[key] if key else 1) for key, weight in statement.parts)
    return _compared(total, statement.relation)


def _compared(value: Value, relation: Relation) -> Condition:
    return value == 0 if relation == "=" else value > 0 if relation == ">" else value >= 0


def statement_of(condition: Condition, is_true: bool = True) -> Statement:
    """The same condition, or its negation, with absolute values, sorts, branches and quotients spelt out."""
    if isinstance(condition, bool):
        return TRUE if condition == is_true else FALSE
    if condition.op == "not":
        return statement_of(condition.args[0], not is_true)
    if condition.op in ("and", "or"):
        join = both if (condition.op == "and") == is_true else either
        return join(statement_of(part, is_true) for part in condition.args)
    term = -condition.args[0] if condition.op == "<=" else condition.args[0]
    if condition.op != "=":
        return _against_zero(term, ">=") if is_true else _against_zero(-term, ">")
    return _against_zero(term, "=") if is_true else either(_against_zero(t, ">") for t in (term, -term))


def _summands(value: Value) -> list[tuple[Fraction, Value]]:
    if isinstance(value, Term) and value.op == "sum":
        return [(value.data[0], 1), *zip(value.data[1], value.args, strict=True)]
    return [(Fraction(1), value)]


def _factors(value: Value) -> tuple[Term, ...]:
    return () if not isinstance(value, Term) else value.args if value.op == "product" else (value,)


def _against_zero(value: Value, relation: Relation) -> Statement:
    if not isinstance(value, Term):
        return statement_of(_compared(value, relation))
    summands = _summands(value)
    for weight, node in summands:
        factors = list(_factors(node))
        if (index := next((i for i, each in enumerate(factors) if each.op != "variable"), None)) is not None:
            inner = factors.pop(index)
            return _opened(value - weight * node, terms.product([weight, *factors]), inner, relation)
    weights = {tuple(sorted(each.data[0] for each in _factors(node))): weight for weight, node in summands}
    return Inequality.of(weights, relation)


def _opened(rest: Value, factor: Value, inner: Term, relation: Relation) -> Statement:
    """`rest + factor * inner` against 0, by what kind of term `inner` is."""

    def with_value(value: Value) -> Statement:
        return _against_zero(rest + sum(w * factor * part for w, part in _summands(value)), relation)

    def if_then(condition: Condition, then: Statement) -> Statement:
        return both([statement_of(condition), then])

    match inner.op, inner.args:
        case "sum", _:
            return with_value(inner)
        case "select", (condition, then, otherwise):
            return either([if_then(condition, with_value(then)), if_then(~condition, with_value(otherwise))])
        case "quotient", (above, below):
            cleared = rest * below + factor * above
            signs = [if_then(sign * below > 0, _against_zero(sign * cleared, relation)) for sign in (1, -1)]
            return either([*signs, if_then(below == 0, with_value(0))])
        case "abs" | "ranked", _ if relation == "=":
            return both(_opened(sign * rest, sign * factor, inner, ">=") for sign in (1, -1))
        case "abs" | "ranked", values:
            values, rank = ((values[0], -values[0]), 1) if inner.op == "abs" else (values, inner.data)
            if math.comb(len(values), rank) <= MOST_SUBSETS:
                # It rises with `inner` or falls with it, so it is true there when it is of enough values.
                each = [with_value(value) for value in values]
                cases = ((factor >= 0, len(values) - rank), (factor < 0, rank + 1))
                return either(
                    if_then(sign, either(map(both, combinations(each, enough))))
                    for sign, enough in cases
                    if sign is not False
                )
    raise NotPolynomial(inner.op)
