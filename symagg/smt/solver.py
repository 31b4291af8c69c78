"""The one wrapper around Z3. Call it in a worker process: Z3 can overrun its timeout."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from typing import Any, Literal, TypeAlias

from symagg.smt.smtlib import Script, script_of
from symagg.smt.terms import Condition, Node, Term, connect

Status: TypeAlias = Literal["sat", "unsat", "unknown"]


@dataclass(frozen=True)
class IrrationalRoot:
    """A value in a model: the one root of a polynomial between two bounds. Lowest degree first."""

    coefficients: tuple[Fraction, ...]
    low: Fraction
    high: Fraction


@dataclass(frozen=True)
class Answer:
    status: Status
    model: dict[Node, Any] = field(default_factory=dict)
    """For `sat`: a `Fraction` or an `IrrationalRoot` for each variable in `show`."""


Observer: TypeAlias = Callable[[Script, Status], None]
_observers: list[Observer] = []


@contextmanager
def observing(observer: Observer) -> Iterator[None]:
    """Show every query in the block, and its answer, to `observer`."""
    _observers.append(observer)
    try:
        yield
    finally:
        _observers.remove(observer)


@contextmanager
def unobserved() -> Iterator[None]:
    """For queries that no verdict rests on, such as those that shrink a witness."""
    hidden = _observers[:]
    _observers.clear()
    try:
        yield
    finally:
        _observers[:] = hidden


def solve(*conditions: Condition, timeout: float, show: Sequence[Term] = ()) -> Answer:
    """Whether the conditions can all be true, with each variable in its domain, within `timeout` seconds."""
    if connect("and", conditions) is False:
        return Answer("unsat")
    if timeout <= 0:
        return Answer("unknown")
    script = script_of([condition for condition in conditions if condition is not True], show)
    deadline = time.monotonic() + timeout
    for make_solver, share in _attempts(script.logic):
        answer = _ask(make_solver(), script, show, min(share * timeout, deadline - time.monotonic()))
        if answer.status != "unknown":
            break
    for observer in _observers:
        observer(script, answer.status)
    return answer


@cache
def _linear_context() -> Any:
    import z3

    return z3.Context()


def _attempts(logic: str) -> list[tuple[Callable[[], Any], float]]:
    """Solvers to try in turn, with their shares of the time. Each nonlinear one gets a fresh context."""
    import z3

    def general() -> Any:
        return z3.SimpleSolver(ctx=z3.Context())

    def complete() -> Any:
        return z3.Tactic("qfnra-nlsat", ctx=z3.Context()).solver()

    if "N" not in logic:
        return [(lambda: z3.SimpleSolver(ctx=_linear_context()), 1)]
    if logic == "QF_NRA":
        return [(complete, 0.1), (general, 0.3), (complete, 1)]
    return [(general, 1)]


def _ask(solver: Any, script: Script, show: Sequence[Term], timeout: float) -> Answer:
    import z3

    solver.set("timeout", max(1, int(min(timeout, 1e6) * 1000)))
    solver.set("ctrl_c", False)  # Else Z3 takes Ctrl-C for itself and answers `unknown`.
    solver.from_string(script.text)
    try:
        status = str(solver.check())
    except z3.Z3Exception:  # Z3 reports running out of time or memory in this way too.
        return Answer("unknown")
    if status != "sat":
        return Answer("unsat" if status == "unsat" else "unknown")
    model = solver.model()
    constants = {node: z3.Real(script.names[node].strip("|"), solver.ctx) for node in show}
    return Answer(
        "sat", {node: _number(model.eval(c, model_completion=True)) for node, c in constants.items()}
    )


def _number(value: Any) -> Fraction | IrrationalRoot:
    import z3

    if not z3.is_algebraic_value(value):
        return Fraction(value.as_string())
    low, high = (
        Fraction(z3.RatNumRef(bound(value.ctx_ref(), value.as_ast(), 40), value.ctx).as_string())
        for bound in (z3.Z3_get_algebraic_number_lower, z3.Z3_get_algebraic_number_upper)
    )
    return IrrationalRoot(tuple(Fraction(each.as_string()) for each in value.poly()), low, high)
