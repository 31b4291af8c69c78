"""A child process that is a copy of this one, and so need not import again what this one has."""

import gc
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable


def can_fork() -> bool:
    """A copy has none of the threads, and Z3 and NumPy start their own. On macOS it is never safe.

    It would also keep options such as `python -O`, which a spawned worker does not get.
    """
    options = sys.orig_argv[1 : len(sys.orig_argv) - len(sys.argv)]
    is_pristine = threading.active_count() == 1 and not {"z3", "numpy"} & sys.modules.keys()
    return sys.platform == "linux" and is_pristine and options in ([], ["-m"])


def fork(work: Callable[[], object]) -> tuple[int, int, int]:
    """Like `python -P -c ...` in a new session. Gives its pid, and pipes to its input and from its output."""
    (its_input, stdin), (stdout, its_output) = os.pipe(), os.pipe()
    gc.freeze()  # A collection would write to every page that the two processes share.
    if not (pid := os.fork()):
        try:
            os.setsid()
            os.dup2(its_input, 0)
            os.dup2(its_output, 1)
            for each in {its_input, stdin, stdout, its_output} - {0, 1}:
                os.close(each)
            sys.argv[:] = ["-c"]
            if not sys.flags.safe_path:
                del sys.path[0]
            work()
        except BaseException:
            traceback.print_exc(file=sys.__stderr__)
        finally:
            os._exit(1)
    os.close(its_input)
    os.close(its_output)
    return pid, stdin, stdout


class Fork:
    """What `fork` gives, as a `Popen`."""

    def __init__(
        self, pid: int, stdin: int, stdout: int, waitpid: Callable[[int, int], tuple[int, int]] = os.waitpid
    ) -> None:
        self.pid, self._waitpid = pid, waitpid
        self.stdin, self.stdout = os.fdopen(stdin, "wb"), os.fdopen(stdout, "rb")
        self.returncode: int | None = None

    def poll(self) -> int | None:
        return self._collected(os.WNOHANG)

    def wait(self) -> int | None:
        return self._collected(0)

    def kill(self) -> None:
        if self.poll() is None:
            os.kill(self.pid, signal.SIGKILL)

    def _collected(self, options: int) -> int | None:
        if self.returncode is None:
            try:
                pid, status = self._waitpid(self.pid, options)
            except ChildProcessError:  # Another thread was first, or the fork server has gone.
                pid, status = self.pid, 0
            if pid:
                self.returncode = os.waitstatus_to_exitcode(status)
        return self.returncode
