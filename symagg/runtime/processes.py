"""One worker, as its parent sees it: starting it, giving it a job, and killing it.

`multiprocessing` is no help here: it would rerun a script that has no `__main__` guard.
"""

import contextlib
import logging
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn

from symagg.core.errors import SymaggError
from symagg.core.logs import LOGGER
from symagg.runtime.forking import Fork, fork
from symagg.runtime.serving import Listener, forward, send, serve
from symagg.usercode.neighbours import users_path

GC_THRESHOLD = 100_000
"""Imports and terms make many objects and little garbage, so Python's default of 700 only costs time."""

ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


class WorkerStopped(SymaggError):
    """The job was killed at its timeout, or its process died."""

    def __init__(self, reason: str, timed_out: bool = False) -> None:
        super().__init__(reason)
        self.timed_out = timed_out


def started(function: Callable[..., object], *args: object, **streams: Any) -> "subprocess.Popen[bytes]":
    """A fresh Python that calls the function."""
    home, name = str(Path(__file__).parents[2]), function.__name__
    start = f"import gc, sys; gc.set_threshold({GC_THRESHOLD}); sys.path.append({home!r}); "
    start += f"from {function.__module__} import {name}; {name}(*{args!r})"
    return subprocess.Popen(
        [sys.executable, "-P", "-c", start],
        **streams,
        env={**ONE_THREAD, **os.environ},
        start_new_session=True,  # Ctrl-C reaches the parent alone, which then kills the whole group.
    )


def spawned() -> "subprocess.Popen[bytes]":
    return started(serve, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def forked(preparations: Sequence[Callable[[], object]]) -> Fork:
    def work() -> NoReturn:
        os.environ.update({**ONE_THREAD, **os.environ})
        serve(preparations)

    return Fork(*fork(work))


class Worker:
    def __init__(self, process: "subprocess.Popen[bytes] | Fork") -> None:
        self.process = process
        self.owner: str | None = None
        self.thread = ""
        self.messages: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=forward, args=(self.process.stdout, self.messages), daemon=True).start()

    def alive(self) -> bool:
        return self.process.poll() is None

    def perform(self, job: bytes, timeout: float, listener: Listener) -> tuple[bool, Any]:
        deadline = time.monotonic() + timeout
        assert self.process.stdin
        with contextlib.suppress(OSError):  # A dead worker is reported below.
            surroundings = os.getcwd(), users_path(), {**ONE_THREAD, **os.environ}
            send(self.process.stdin, (job, timeout, surroundings, LOGGER.getEffectiveLevel()))
        while True:
            remaining = deadline - time.monotonic()
            if remaining <= 0:
                raise WorkerStopped("the timeout ran out", timed_out=True)
            try:
                message = self.messages.get(timeout=min(remaining, 1))
            except queue.Empty:
                continue
            if message is None:
                raise WorkerStopped("the worker process died")
            kind, content = pickle.loads(message)
            if kind == "event":
                listener(content)
            elif kind == "log":
                name, level, text = content
                logging.getLogger(name).log(level, "%s", text)
            else:
                return kind == "error", content

    def kill(self) -> None:
        with contextlib.suppress(OSError):
            if self.process.returncode is None and hasattr(os, "killpg"):
                os.killpg(self.process.pid, signal.SIGKILL)
        with contextlib.suppress(OSError):  # It may not have its own group yet.
            self.process.kill()
        self.process.wait()
        with contextlib.suppress(OSError):
            assert self.process.stdin
            self.process.stdin.close()
