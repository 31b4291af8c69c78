"""The public functions `check`, `table` and `compare`."""

import math
import os
from collections.abc import Callable, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, TypedDict, Unpack

from symagg.axioms import DEFAULT_AXIOMS, Axiom
from symagg.axioms.changes import Agreement
from symagg.axioms.names import names_built_in_axiom
from symagg.errors import UsageError, unknown_name
from symagg.files import write_whole
from symagg.scope import ScopeFlags
from symagg.search import workers
from symagg.search.requests import Request, decide, usable
from symagg.search.results import Result, Results, TruthTable
from symagg.usercode.loading import Named, is_users_code, name_of
from symagg.usercode.shipping import ship

NameOrFunction = str | Callable[..., Any]

TABLE_RULES = (
    *("mean", "median", "left-median", "right-median", "min", "max", "midrange", "trimmed-mean"),
    *("lpq:1,1", "lpq:2,2", "lpq:3,3", "lpq:2,1", "lpq:1,2", "lpq:3,1.5"),
)


class Options(TypedDict, total=False):
    """The command's flags, as keywords. `docs/reference.md` describes each."""

    reviewers: int | str | tuple[int, int] | range
    papers: int | str | tuple[int, int] | range
    criteria: int | str | tuple[int, int] | range | None
    scale: str | Sequence[Any]
    integers: bool
    partial: bool
    confidence_scale: str | Sequence[Any] | None
    score_scale: str | Sequence[Any] | None
    abstain: str | float | None
    coalition: int
    assume: NameOrFunction | None
    timeout: float
    save: str | os.PathLike[str] | None
    progress: Callable[[str], None] | None


def check(rule: NameOrFunction, *axioms: NameOrFunction, **options: Unpack[Options]) -> Results:
    """Prove or refute each axiom, by default Axioms 1-4, for a rule's name or a function."""
    return Results(*_answer([(rule,)], axioms, options))


def table(
    *rules: NameOrFunction, axiom: NameOrFunction | Sequence[NameOrFunction] = (), **options: Unpack[Options]
) -> TruthTable:
    """Check several rules, by default the per-paper ones and some L(p,q), against the same axioms."""
    axioms = [axiom] if isinstance(axiom, str) or callable(axiom) else axiom
    return TruthTable(*_answer([(rule,) for rule in rules or TABLE_RULES], axioms, options))


def compare(rule: NameOrFunction, other: NameOrFunction, **options: Unpack[Options]) -> Results:
    """Find the smallest profile on which two rules differ, or prove that they agree in the scope."""
    return Results(*_answer([(rule, other)], [Agreement()], options))


def sendable(named: Any) -> Named:
    if isinstance(named, str):
        return named
    if not callable(named):
        raise UsageError(f"expected a name or a function, not {named!r}")
    return ship(named, name_of(named))


def read_timeout(timeout: object) -> float:
    if isinstance(timeout, bool) or not isinstance(timeout, int | float) or not 0 < timeout < math.inf:
        raise UsageError(f"--timeout must be a number of seconds above 0, not {timeout!r}")
    return float(timeout)


def requests_for(
    rows: Sequence[tuple[Any, ...]], axioms: Sequence[Any], options: Options
) -> list[list[Request]]:
    """For each row of rules, a request for each axiom. Nothing is loaded yet."""
    for name in options.keys() - Options.__annotations__.keys():
        raise unknown_name("option", name, Options.__annotations__)
    assume = options.get("assume")
    given: dict[str, Any] = {**options, "assume": assume and name_of(assume)}
    flags = ScopeFlags(**{each.name: given[each.name] for each in fields(ScopeFlags) if each.name in given})
    flags.scope()
    timeout = read_timeout(options.get("timeout", 60))
    assumption = None if assume is None else sendable(assume)
    sent = [each if isinstance(each, Axiom) else sendable(each) for each in axioms or DEFAULT_AXIOMS]
    built_in = all(
        isinstance(each, Axiom) or (isinstance(each, str) and names_built_in_axiom(each)) for each in sent
    )
    requests = []
    for row in rows:
        rules = tuple(map(sendable, row))
        loads_code = assumption or not built_in or any(map(is_users_code, rules))
        owner = os.urandom(8).hex() if loads_code else None
        requests.append([Request(rules, each, flags, timeout, assumption, owner) for each in sent])
    return requests


def _screened(requests: list[Request], by_default: bool) -> Sequence[Request | Result]:
    """Bad input is refused before any search. Users' code is loaded for that, and may never return."""
    if requests[0].owner is None:
        return usable(requests, by_default)
    heard: list[str] = []
    try:
        timeout, owner = requests[0].timeout, requests[0].owner
        return workers.run(usable, requests, by_default, timeout=timeout, on_event=heard.append, owner=owner)
    except workers.WorkerStopped as stop:
        reason = "; ".join([*heard[:1], f"{stop} while the function was loaded and first called"])
        return [request.unanswered(reason) for request in requests]


def _answer(
    rows: Sequence[tuple[Any, ...]], axioms: Sequence[Any], options: Options
) -> tuple[tuple[Result, ...], tuple[str, ...]]:
    folder = options.get("save")
    if folder is not None and Path(folder).exists() and not Path(folder).is_dir():
        raise UsageError(f"--save needs a folder, but {folder} is a file")
    work = [
        each for requests in requests_for(rows, axioms, options) for each in _screened(requests, not axioms)
    ]
    results = tuple(
        each if isinstance(each, Result) else decide(each, options.get("progress")) for each in work
    )
    saved = []
    for fixture in (result.counterexample for result in results):
        if fixture and folder is not None:
            saved.append(str(Path(folder, f"{fixture.id}.json")))
            write_whole(saved[-1], fixture.file_text())
    return results, tuple(saved)
