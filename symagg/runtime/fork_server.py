"""A process that imports the search once, runs no job itself, and forks workers. Linux only.

Each call with a user's function needs a new worker, and importing would be most of its time.
"""

import contextlib
import os
import pickle
import socket
import subprocess
import threading
from collections.abc import Sequence
from importlib import import_module
from typing import Any

from symagg.runtime.forking import Fork, fork
from symagg.runtime.processes import started
from symagg.runtime.serving import serve

LONGEST_MESSAGE = 256


class ForkServer:
    def __init__(self, modules: Sequence[str]) -> None:
        self._lock = threading.Lock()
        self._line, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        for end in (self._line, theirs):
            end.settimeout(None)  # The caller may have set a default.
        with theirs:
            self._process = started(_serve_forks, list(modules), stdin=theirs, stdout=subprocess.DEVNULL)

    def forked(self) -> Fork:
        pid, (stdin, stdout) = self._ask()
        for each in (stdin, stdout):
            os.set_inheritable(each, False)
        return Fork(pid, stdin, stdout, self._waitpid)

    def stop(self) -> None:
        """Its workers go on."""
        self._line.close()
        self._process.kill()
        self._process.wait()

    def _waitpid(self, pid: int, options: int) -> Any:
        return self._ask(pid, options)[0]

    def _ask(self, *request: int) -> tuple[Any, list[int]]:
        with self._lock:
            try:
                self._line.send(pickle.dumps(request), socket.MSG_NOSIGNAL)
                reply, pipes, *_ = socket.recv_fds(self._line, LONGEST_MESSAGE, 2)
                return pickle.loads(reply), pipes
            except BaseException as error:
                self.stop()  # After Ctrl-C, a late reply would be taken for the next.
                if isinstance(error, OSError | EOFError):
                    raise ChildProcessError("the fork server has gone") from error
                raise


def _serve_forks(modules: Sequence[str]) -> None:
    """A request is empty for a new worker, or else has the arguments of `os.waitpid`."""
    for name in modules:
        import_module(name)
    with socket.socket(fileno=0) as line, contextlib.suppress(ConnectionError, EOFError):
        while True:
            if request := pickle.loads(line.recv(LONGEST_MESSAGE)):
                try:
                    line.send(pickle.dumps(os.waitpid(*request)))
                except ChildProcessError:  # Two threads asked.
                    line.send(pickle.dumps((request[0], 0)))
            else:
                pid, *pipes = fork(serve)
                socket.send_fds(line, [pickle.dumps(pid)], pipes)
                for each in pipes:
                    os.close(each)
