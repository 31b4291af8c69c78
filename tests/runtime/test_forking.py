"""Most workers are forks. A user's function must not be able to tell."""

import json
import os
import signal
import subprocess
import sys

import psutil
import pytest

from symagg.runtime import workers
from symagg.search.commands import SEARCH_MODULES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")

RULES = """
import gc, json, os, signal, sys
from pathlib import Path

seen = {
    "is_a_fork": not sys.orig_argv[-1].endswith("serve(*())"),
    "arguments": sys.argv,
    "path": list(dict.fromkeys(sys.path)),
    "input": sys.stdin.read(),
    "written": [stream.write("noise") for stream in (sys.stdout, sys.stderr)],
    "threads": os.environ["OPENBLAS_NUM_THREADS"],
    "has_own_session": os.getsid(0) == os.getpid(),
    "signals": [repr(signal.getsignal(each)) for each in (signal.SIGALRM, signal.SIGPIPE)],
    "open_sockets": [each.name for each in Path("/dev/fd").iterdir() if each.is_socket()],
    "collector": gc.get_threshold(),
    "asserts": __debug__,
}
with open("seen", "w") as file:
    print(json.dumps(seen), file=file)

def first(scores):
    return scores[0]

def dies(scores):
    os._exit(7)

def never_ends(scores):
    while True:
        pass
"""

NEVER_FORKING = """
import runpy
from symagg.runtime import workers

workers.preload = lambda modules: None
runpy.run_module("symagg", run_name="__main__")
"""


@pytest.fixture
def check(tmp_path):
    """Runs the command, and returns its result."""
    (tmp_path / "own.py").write_text(RULES)

    def run(rule, *flags, options=(), program=("-m", "symagg"), closed=()):
        arguments = ["check", f"own.py:{rule}", "consensus", "--reviewers=1", "--papers=1", "--json", *flags]
        done = subprocess.run(
            [sys.executable, *options, *program, *arguments],
            cwd=tmp_path,
            capture_output=True,
            preexec_fn=lambda: [os.close(each) for each in closed],
            check=False,
        )
        return json.loads(done.stdout)["results"][0]

    return run


def test_a_function_sees_the_same_in_a_fork_as_in_a_new_process(check, tmp_path):
    def seen(**start):
        assert check("first", **start)["verdict"] == "holds"
        return json.loads((tmp_path / "seen").read_text())

    forked = seen()
    assert forked["is_a_fork"] and seen(closed=(0, 2)) == forked
    assert seen(closed=(0, 2), options=["-O"]) == forked  # This one is the fork server's.
    (tmp_path / "plain.py").write_text(NEVER_FORKING)
    assert seen(program=["-B", "plain.py"]) == forked | {"is_a_fork": False}


@pytest.mark.parametrize(("rule", "timeout", "cause"), [("dies", 60, "died"), ("never_ends", 1, "timeout")])
def test_a_fork_that_dies_or_hangs_gives_unknown(check, rule, timeout, cause):
    result = check(rule, f"--timeout={timeout}")
    assert result["verdict"] == "unknown" and cause in result["reason"]


@pytest.fixture
def served():
    """Runs a job in a new worker from the fork server."""
    workers.preload(SEARCH_MODULES)

    def run(function, *args):
        return workers.run(function, *args, timeout=60, owner=workers.new_owner())

    for _ in list(workers._idle):  # Those that other tests left are used first.
        run(int)
    return run


def test_the_server_has_no_thread_and_no_numpy_to_pass_on(served):
    assert psutil.Process(served(os.getppid)).num_threads() == 1
    assert served(eval, "{'z3', 'numpy'} & __import__('sys').modules.keys()") == {"z3"}
    assert served(eval, "__import__('random').random()") != served(eval, "__import__('random').random()")


def test_a_spent_worker_leaves_no_process(served):
    pid = served(os.getpid)
    assert served(os.getpid) != pid and not psutil.pid_exists(pid)


def test_a_server_that_has_gone_is_replaced(served):
    os.kill(first := served(os.getppid), signal.SIGKILL)
    assert first not in {served(os.getppid), later := served(os.getppid)} and later != os.getpid()


def test_a_workers_own_worker_orders_a_set_anew(served, monkeypatch):
    """Enumeration repeats its calls there, to notice a function that depends on that order."""
    monkeypatch.delenv("PYTHONHASHSEED", raising=False)
    apart = "__import__('symagg').runtime.workers.run_apart(hash, 'text', timeout=60, owner=None)"
    assert served(eval, f"hash('text') != {apart}")
