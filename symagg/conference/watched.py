"""A user's rule in a worker process, where it can be stopped if it hangs."""

import math
import os
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from symagg.core.defaults import AUDIT_TIMEOUT
from symagg.core.errors import UsageError
from symagg.rules import PythonRule, Rule
from symagg.runtime import workers
from symagg.usercode.loading import Named, is_users_code, load_rule, name_of
from symagg.usercode.shipping import ship

LEAST_PATIENCE = 5.0
"""Seconds. Importing a library can take this long, so anything shorter is not taken for a hang."""

Answer = TypeVar("Answer")

_loaded: dict[str, PythonRule] = {}
"""In a worker: its rule, by owner."""


class Hung(UsageError):
    """A user's rule was stopped."""


class Watched:
    """Stands where the user's function would."""

    def __init__(self, named: Named, patience: float, deadline: float) -> None:
        self._named, self._patience, self._deadline = named, patience, deadline
        self._owner = workers.new_owner()
        self._slowest = 0.0
        self.has_hung = False

    def run(self, job: Callable[..., Answer], *args: Any, wanted_by: float = math.inf) -> Answer:
        """`job(rule, *args)`. Past `wanted_by`, it gets only as long as an honest call could need."""
        started, name = time.monotonic(), name_of(self._named)
        needed = max(LEAST_PATIENCE, 10 * self._slowest)
        seconds = min(
            max(self._patience, needed), max(wanted_by - started, 0) + needed, self._deadline - started
        )
        if not self.has_hung:
            try:
                answer: Answer = workers.run(
                    _with_rule, self._named, self._owner, job, args, timeout=seconds, owner=self._owner
                )
            except workers.WorkerStopped as stop:
                if not stop.timed_out:
                    raise UsageError(f"{name} ended the process that ran it") from None
            else:
                self._slowest = max(self._slowest, time.monotonic() - started)
                return answer
        self.has_hung = True
        raise Hung(f"{name} was stopped, as it did not finish within the --timeout")

    def __call__(self, *args: Any, **named: Any) -> Any:
        raise NotImplementedError("the function is in another process; use `run`")


def load_watched(
    rule: str | Callable[..., Any], *, each_call: float | None = None, in_all: float | None = None
) -> Rule:
    """`load_rule`, with limits in seconds. With no limit, a user's rule stays in this process."""
    seconds = math.inf if in_all is None else workers.read_timeout(in_all)
    if not is_users_code(rule) or (each_call is None and in_all is None):
        return load_rule(rule)
    try:
        named = rule if isinstance(rule, str) else ship(rule, name_of(rule))
    except UsageError:
        if in_all is not None:
            raise
        return load_rule(rule)  # An audit's timeout still ends its search, between two calls.
    watched = Watched(named, math.inf if each_call is None else each_call, time.monotonic() + seconds)
    return replace(watched.run(_description), function=watched)


def load_for_audit(rule: str | Callable[..., Any], timeout: float) -> Rule:
    """The default ends only the search. It lets a function from Python stay where its side effects are."""
    if timeout is not AUDIT_TIMEOUT:
        return load_watched(rule, each_call=timeout)
    return load_watched(rule, each_call=math.inf if isinstance(rule, str) else None)


def _description(rule: PythonRule) -> PythonRule:
    return replace(rule, function=print)  # The user's own could not be sent back.


def _with_rule(named: Named, owner: str, job: Callable[..., Answer], args: tuple[Any, ...]) -> Answer:
    if owner not in _loaded:
        os.dup2(2, 1)  # What the rule prints is still seen.
        sys.stderr = sys.__stderr__
        _loaded[owner] = load_rule(named).as_function()
    try:
        return job(_loaded[owner], *args)
    finally:
        sys.stdout.flush()
