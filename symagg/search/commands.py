"""The public functions `check`, `table` and `compare`."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import fields, replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, TypedDict, Unpack

from symagg.axioms import DEFAULT_AXIOMS, Axiom
from symagg.axioms.applicability import ALL, LeftOut
from symagg.axioms.changes import Agreement
from symagg.axioms.names import PLAIN, WITH_NUMBERS, names_built_in_axiom
from symagg.certificates.certifier import Certifier, certifying
from symagg.certificates.subjects import Call, Subject
from symagg.core.errors import UsageError, unknown_name
from symagg.core.files import write_whole
from symagg.core.logs import logging_to_stderr
from symagg.core.scope import SCOPE_OPTIONS, ScopeFlags, first_of_open_range
from symagg.runtime import workers
from symagg.runtime.cross_check import SecondOpinion
from symagg.runtime.executors import pool_for
from symagg.search.requests import Request, usable
from symagg.search.results import Result, Results, TruthTable
from symagg.search.scheduling import verdicts
from symagg.search.sweeps import Sweep
from symagg.smt.solver import warm_up
from symagg.usercode.contexts import in_this_context
from symagg.usercode.loading import Named, is_users_code, name_of
from symagg.usercode.namesakes import name_among
from symagg.usercode.shipping import Shipped, ship

NameOrFunction = str | Callable[..., Any]

TABLE_RULES = (
    *("mean", "median", "left-median", "right-median", "min", "max", "midrange", "trimmed-mean"),
    *("lpq:1,1", "lpq:2,2", "lpq:3,3", "lpq:2,1", "lpq:1,2", "lpq:3,1.5"),
)
SEARCH_MODULES = ("z3", "symagg.search.requests", "symagg.search.verdicts", "symagg.search.any_size")
"""What a worker imports for nearly every verdict."""


class Options(TypedDict, total=False):
    """The command's flags, as keywords. `docs/reference.md` describes each."""

    reviewers: int | str | tuple[int, int | None] | range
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
    numbers: str | None
    tolerance: float | str | None
    timeout: float
    save: str | os.PathLike[str] | None
    progress: Callable[[str], None] | None
    verbose: bool


class CheckOptions(Options, total=False):
    as_run: bool
    look_past: bool
    jobs: int
    executor: Executor | None
    scheduler: str | None
    sweep: str | os.PathLike[str] | None
    smtlib: str | os.PathLike[str] | None
    cross_check: bool
    certify: str | os.PathLike[str] | None


def check(
    rule: NameOrFunction, *axioms: NameOrFunction, engine: str | None = None, **options: Unpack[CheckOptions]
) -> Results:
    """Prove or refute each axiom, by default Axioms 1-4, or `all`, for a rule's name or a function.

    With `engine`, a command, the rule is whatever that program computes under the name `rule`.
    """
    if engine is not None and not isinstance(rule, str):
        raise UsageError("with an engine, the rule must be a name to send to it")
    return Results(*_answer([(rule,)], axioms, options, engine))


def table(
    *rules: NameOrFunction,
    axiom: NameOrFunction | Sequence[NameOrFunction] = (),
    **options: Unpack[CheckOptions],
) -> TruthTable:
    """Check several rules, by default the per-paper ones and some L(p,q), against the same axioms."""
    axioms = [axiom] if isinstance(axiom, str) or callable(axiom) else axiom
    rows = [(rule,) for rule in rules or TABLE_RULES]
    return TruthTable(*_answer(rows, axioms, {"look_past": False, **options}))


def compare(rule: NameOrFunction, other: NameOrFunction, **options: Unpack[CheckOptions]) -> Results:
    """Find the smallest profile on which two rules differ, or prove that they agree in the scope."""
    return Results(*_answer([(rule, other)], [Agreement()], options))


def get_ready() -> None:
    """For a process that is about to call one of the above: a worker loads the search in the meantime."""
    workers.start_ahead([warm_up, *(partial(import_module, name) for name in SEARCH_MODULES)])


def sendable(named: Any, among: Sequence[Any] = ()) -> Named:
    if isinstance(named, str):
        return in_this_context(named)
    if not callable(named):
        raise UsageError(f"expected a name or a function, not {named!r}")
    return ship(named, name_among(named, among))


def _is_all(axiom: object) -> bool:
    return isinstance(axiom, str) and axiom.strip().lower() == ALL


def _refuse_unknown(options: Options, known: type) -> None:
    for name in options.keys() - known.__annotations__.keys():
        raise unknown_name("option", name, known.__annotations__)


def requests_for(
    rows: Sequence[tuple[Any, ...]], axioms: Sequence[Any], options: Options
) -> list[list[Request]]:
    """For each row of rules, a request for each axiom. Nothing is loaded yet."""
    _refuse_unknown(options, Options)
    assume = options.get("assume")
    given: dict[str, Any] = {**options, "assume": assume and name_of(assume)}
    flags = ScopeFlags(**{each.name: given[each.name] for each in fields(ScopeFlags) if each.name in given})
    flags.scope()
    timeout = workers.read_timeout(options.get("timeout", 60))
    assumption = None if assume is None else sendable(assume)
    named = [each if isinstance(each, Axiom) else sendable(each, axioms) for each in axioms or DEFAULT_AXIOMS]
    sent = [each for each in named if not _is_all(each)]
    of_all = [name for name in PLAIN if name not in sent] if len(sent) < len(named) else []
    built_in = all(
        isinstance(each, Axiom) or (isinstance(each, str) and names_built_in_axiom(each)) for each in sent
    )
    requests = []
    for row in rows:
        rules = (sendable(row[0], [other[0] for other in rows]), *map(sendable, row[1:]))
        loads_code = assumption or not built_in or any(map(is_users_code, rules))
        owner = workers.new_owner() if loads_code else None
        requests.append(
            [
                Request(rules, each, flags, timeout, assumption, owner, is_of_all=each in of_all)
                for each in (*of_all, *sent)
            ]
        )
    return requests


def _screened(requests: list[Request], by_default: bool) -> Sequence[Request | Result | LeftOut]:
    """Bad input is refused before any search. Users' code is loaded for that, and may never return."""
    if requests[0].owner is None:
        return usable(requests, by_default)
    heard: list[str] = []
    try:
        timeout, owner = requests[0].timeout, requests[0].owner
        return workers.run(usable, requests, by_default, timeout=timeout, on_event=heard.append, owner=owner)
    except workers.WorkerStopped as stop:
        reason = "; ".join([*heard[:1], f"{stop} while the function was loaded and first called"])
        blanks = [request.unanswered(reason) for request in requests]
        return [each.on_every_size() if requests[0].is_open else each for each in blanks]


def _answer(
    rows: Sequence[tuple[Any, ...]], axioms: Sequence[Any], options: CheckOptions, engine: str | None = None
) -> tuple[tuple[Result, ...], tuple[str, ...], tuple[LeftOut, ...]]:
    _refuse_unknown(options, CheckOptions)
    workers.preload(SEARCH_MODULES)
    timeout = workers.read_timeout(options.get("timeout", 60))
    with certifying(options.get("certify"), timeout, options.get("progress")) as certifier:
        return _answered(rows, axioms, options, engine, certifier)


def _answered(
    rows: Sequence[tuple[Any, ...]],
    axioms: Sequence[Any],
    options: CheckOptions,
    engine: str | None,
    certifier: Certifier | None,
) -> tuple[tuple[Result, ...], tuple[str, ...], tuple[LeftOut, ...]]:
    folder = options.get("save")
    if folder is not None and Path(folder).is_file():
        raise UsageError(f"--save needs a folder, but {folder} is a file")
    sweep = Sweep(place) if (place := options.get("sweep")) is not None else None
    opinion = SecondOpinion.of(options.get("smtlib"), bool(options.get("cross_check")), bool(certifier))
    as_run = bool(options.get("as_run"))
    shared: Any = {name: value for name, value in options.items() if name in Options.__annotations__}
    if first_few := first_of_open_range(options.get("reviewers")):
        shared["reviewers"] = first_few
    travels = options.get("scheduler") is not None or options.get("executor") is not None
    work: list[Request | Result | LeftOut] = []
    calls: list[Call] = []
    for row, requests in zip(rows, requests_for(rows, axioms, shared), strict=True):
        requests = [
            replace(
                each,
                flags=replace(each.flags, as_run=as_run),
                engine=engine,
                second_opinion=opinion,
                in_sweep=bool(sweep),
                travels=travels,
                is_open=bool(first_few),
                looks_past=options.get("look_past", True) and engine is None,
            )
            for each in requests
        ]
        work += (screened := _screened(requests, by_default=not axioms))
        if certifier:
            asked = [each for each in screened if not isinstance(each, LeftOut)]
            calls += [_call_for(row, rows, each.axiom, axioms, options, engine) for each in asked]
    if sweep and not (opinion.smtlib or certifier):
        work = [(isinstance(each, Request) and sweep.recall(each)) or each for each in work]
    waiting = {index: each for index, each in enumerate(work) if isinstance(each, Request)}
    with (
        logging_to_stderr(options.get("verbose", False)),
        pool_for(options.get("jobs", 1), options.get("executor"), options.get("scheduler")) as pool,
    ):
        for position, result in verdicts(list(waiting.values()), pool, options.get("progress")):
            work[list(waiting)[position]] = result
            if sweep:
                sweep.keep(result)
        results = tuple(each for each in work if isinstance(each, Result))
        if certifier:
            subjects = [_subject(result, call) for result, call in zip(results, calls, strict=True)]
            results = tuple(certifier.certified(list(zip(subjects, results, strict=True)), pool))
    left_out = list(dict.fromkeys(each for each in work if isinstance(each, LeftOut)))
    if any(map(_is_all, axioms)):
        left_out += [
            LeftOut(name, f"its numbers, as {name}:{form}") for name, (form, _) in WITH_NUMBERS.items()
        ]
    return results, () if folder is None else tuple(_saved(results, Path(folder))), tuple(left_out)


def _call_for(
    row: tuple[Any, ...],
    rows: Sequence[tuple[Any, ...]],
    axiom: Any,
    axioms: Sequence[Any],
    options: CheckOptions,
    engine: str | None,
) -> Call:
    """The call that asks for this one verdict."""
    given: dict[str, Any] = {**options, "engine": engine}
    flags = {name: given[name] for name in (*SCOPE_OPTIONS, "engine") if name in given}
    if len(row) == 2:
        return Call("compare", row, flags)
    if isinstance(axiom, Shipped):
        axiom = next(each for each in axioms if name_among(each, axioms) == axiom.name)
    named = axiom.name if isinstance(axiom, Axiom) else axiom
    return Call("check", [*row, named], flags, among=[*(rule for (rule,) in rows), *axioms])


def _subject(result: Result, call: Call) -> Subject:
    axiom = f"{result.axiom} with {result.other_rule}" if result.other_rule else result.axiom
    return Subject(result.rule, axiom, call)


def _saved(results: Sequence[Result], folder: Path) -> Iterator[str]:
    for fixture in filter(None, (result.counterexample or result.beyond_scope for result in results)):
        write_whole(path := folder / f"{fixture.id}.json", fixture.file_text())
        yield str(path)
