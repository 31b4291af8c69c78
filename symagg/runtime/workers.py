"""Child processes that can be killed, so that a timeout and Ctrl-C always work.

Z3 can overrun its timeout and a user's function may never return, so both run in a pool of workers.
"""

import atexit
import contextlib
import gc
import math
import os
import pickle
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from symagg.core.errors import UsageError
from symagg.runtime.forking import can_fork
from symagg.runtime.processes import Worker, forked, spawned
from symagg.runtime.processes import WorkerStopped as WorkerStopped
from symagg.runtime.serving import Listener, listeners
from symagg.smt.solver import Status, observing

if TYPE_CHECKING:
    from symagg.runtime.fork_server import ForkServer

Outcome = TypeVar("Outcome")

CERTIFYING = ContextVar("certifying", default=False)
"""Whether results are to carry their obligations. A job inherits it."""

_idle: list[Worker] = []
_busy: set[Worker] = set()
_pool_lock = threading.Lock()
_preloaded: list[str] = []
_servers: list["ForkServer"] = []
"""At most one."""
_recorded: ContextVar[dict[str, Status] | None] = ContextVar("recorded queries", default=None)


def run(
    function: Callable[..., Outcome],
    *args: Any,
    timeout: float,
    on_event: Listener | None = None,
    owner: str | None = None,
) -> Outcome:
    """`function(*args)` in a worker. Inside a worker it is called directly.

    A user's code can change the process that it runs in. So a job that loads any names an `owner`, and
    its worker serves no other owner afterwards.
    """
    listener = on_event or (lambda event: None)
    if listeners:
        listeners.append(listener)
        try:
            return function(*args)
        finally:
            listeners.pop()
    if CERTIFYING.get():
        function, args = _for_certificates, (function, *args)
    if (queries := _recorded.get()) is not None:
        function, args, listener = (
            _reporting_queries,
            (function, *args),
            partial(_note_query, queries, listener),
        )
    return run_apart(function, *args, timeout=timeout, owner=owner, listener=listener)


def run_apart(
    function: Callable[..., Outcome],
    *args: Any,
    timeout: float,
    owner: str | None,
    listener: Listener = lambda event: None,
) -> Outcome:
    """In another process, even from inside a worker."""
    job = pickle.dumps((function, args))
    worker = _borrow(owner)
    try:
        failed, outcome = worker.perform(job, timeout, listener)
    except BaseException:
        worker.kill()
        raise
    finally:
        _busy.discard(worker)
    with _pool_lock:
        _idle.append(worker)
    if failed:
        raise outcome
    return outcome  # type: ignore[no-any-return]


def start_ahead(preparations: Sequence[Callable[[], object]]) -> None:
    """Where it is safe, fork a worker now. Until its first job comes, it works through `preparations`."""
    if can_fork():
        with contextlib.suppress(OSError):
            _idle.append(Worker(forked(preparations)))


def preload(modules: Sequence[str]) -> None:
    """On Linux, later workers start with these imported. None may start a thread or seed a generator."""
    if sys.platform == "linux":
        _preloaded[:] = modules


def read_timeout(timeout: object) -> float:
    if isinstance(timeout, bool) or not isinstance(timeout, int | float) or not 0 < timeout < math.inf:
        raise UsageError(f"--timeout must be a number of seconds above 0, not {timeout!r}")
    return float(timeout)


def new_owner() -> str:
    return os.urandom(8).hex()


def emit(event: Any) -> None:
    """From a job: pass `event` to the caller's `on_event` now, so that it survives a kill."""
    if listeners:
        listeners[-1](event)


@contextlib.contextmanager
def recording() -> Iterator[dict[str, Status]]:
    """Collects the SMT-LIB text, and the answer, of each query that the jobs in this block make."""
    token = _recorded.set(queries := dict[str, Status]())
    try:
        yield queries
    finally:
        _recorded.reset(token)


@contextlib.contextmanager
def certifying(is_on: bool = True) -> Iterator[None]:
    token = CERTIFYING.set(is_on)
    try:
        yield
    finally:
        CERTIFYING.reset(token)


def _for_certificates(function: Callable[..., Any], *args: Any) -> Any:
    gc.collect()  # Terms are written in order of age, so those of earlier jobs would change the text.
    with certifying():
        return function(*args)


class _Query(NamedTuple):
    text: str
    status: Status


def _reporting_queries(function: Callable[..., Any], *args: Any) -> Any:
    outermost = listeners[0]
    with observing(
        lambda script, status: outermost(_Query(f"(set-logic {script.logic})\n{script.text}", status))
    ):
        return function(*args)


def _note_query(queries: dict[str, Status], listener: Listener, event: Any) -> None:
    if not isinstance(event, _Query):
        listener(event)
    elif queries.get(event.text, "unknown") == "unknown":
        queries[event.text] = event.status


def _borrow(owner: str | None) -> Worker:
    with _pool_lock:
        for spent in [each for each in _idle if each.owner not in (None, owner) or not each.alive()]:
            _idle.remove(spent)
            spent.kill()
        _idle.sort(key=lambda each: each.owner == owner)
        worker = _idle.pop() if _idle else _new_worker()
        worker.owner, worker.thread = owner, threading.current_thread().name
        _busy.add(worker)
        return worker


def _new_worker() -> Worker:
    if _preloaded:
        from symagg.runtime.fork_server import ForkServer  # A command with one worker need not load sockets.

        try:
            _servers[:] = _servers or [ForkServer(_preloaded)]
            return Worker(_servers[0].forked())
        except OSError:
            _servers.clear()
    return Worker(spawned())


@atexit.register
def _stop_all() -> None:
    for worker in [*_idle, *_busy]:
        worker.kill()
    for server in _servers:
        server.stop()


def stop_busy(thread_prefix: str) -> None:
    """Kill the workers that threads of this name are waiting for, and wait for those threads."""
    while threads := [each for each in threading.enumerate() if each.name.startswith(thread_prefix)]:
        for worker in list(_busy):
            if worker.thread.startswith(thread_prefix):
                worker.kill()
        threads[0].join(0.05)


def _forget_parents_workers() -> None:
    global _pool_lock
    _pool_lock = threading.Lock()
    _idle.clear()
    _busy.clear()
    _servers.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_parents_workers)
