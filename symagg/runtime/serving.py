"""Inside a worker: taking jobs from standard input, and sending back their events, logs and results."""

import logging
import os
import pickle
import queue
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Sequence
from typing import IO, Any, NoReturn

from symagg.core.errors import InternalError, SymaggError
from symagg.core.logs import LOGGER
from symagg.usercode.neighbours import callers_path

Listener = Callable[[Any], None]

listeners: list[Listener] = []
"""Only a worker has any: the last one takes the events of the running job."""


def send(stream: IO[bytes], message: Any) -> None:
    content = pickle.dumps(message)
    stream.write(len(content).to_bytes(8) + content)
    stream.flush()


def forward(stream: IO[bytes], messages: "queue.SimpleQueue[Any]") -> None:
    """Queue each message, and then None when the other end has gone."""
    with stream:
        while len(header := stream.read(8)) == 8:
            content = stream.read(size := int.from_bytes(header))
            if len(content) < size:
                break
            messages.put(content)
    messages.put(None)


class _LogToParent(logging.Handler):
    def __init__(self, stream: IO[bytes]) -> None:
        super().__init__()
        self.stream = stream

    def emit(self, record: logging.LogRecord) -> None:
        send(self.stream, ("log", (record.name, record.levelno, record.getMessage())))


def _adopt(folder: str, path: list[str], environment: dict[str, str]) -> None:
    """The caller's, as they are now: a worker may have been started long before."""
    os.chdir(folder)
    sys.path += [entry for entry in path if entry not in sys.path]
    callers_path[:] = path
    if os.environ != environment:
        os.environ.clear()
        os.environ.update(environment)


def serve(preparations: Sequence[Callable[[], object]] = ()) -> NoReturn:
    inbound, outbound = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)  # What a user's function reads or prints must not touch the messages.
    os.dup2(nowhere, 1)
    sys.stderr = os.fdopen(nowhere, "w", errors="backslashreplace")  # It may log on each of a million calls.
    jobs: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def outlive_no_parent() -> None:
        forward(inbound, jobs)
        if hasattr(os, "killpg"):
            os.killpg(0, signal.SIGKILL)
        os._exit(0)

    threading.Thread(target=outlive_no_parent, daemon=True).start()
    listeners.append(lambda event: send(outbound, ("event", event)))
    LOGGER.addHandler(_LogToParent(outbound))
    LOGGER.propagate = False
    alarm = getattr(signal, "alarm", lambda seconds: 0)
    for prepare in preparations:
        if jobs.empty():
            prepare()
    while (message := jobs.get()) is not None:
        job, timeout, surroundings, level = pickle.loads(message)
        LOGGER.setLevel(level)
        alarm(int(min(timeout, 1e8)) + 5)  # Ends an orphan even while native code blocks the thread above.
        try:
            _adopt(*surroundings)
            function, args = pickle.loads(job)
            send(outbound, ("result", function(*args)))
        except SymaggError as error:
            send(outbound, ("error", error))
        except Exception as error:
            traceback.print_exc(file=sys.__stderr__)
            send(outbound, ("error", InternalError(repr(error))))
        alarm(0)
    os._exit(0)
