import os
import subprocess
import sys
import time
from fractions import Fraction
from pathlib import Path

import pytest

from symagg import Profile, Review, UsageError
from symagg.engines.client import EngineFailure, EngineProcess

PROFILE = Profile((Review("1", "a", Fraction(1)), Review("1", "b", Fraction(2))))

ENGINE = """
import json, os, sys, time
for line in sys.stdin:
    request = json.loads(line)
    answer = {"id": request["id"], "scores": {"a": 1, "b": None}}
    if request["rule"] == "bad":
        %s
    print(json.dumps(answer), flush=True)
"""


def engine_that(statement, timeout=20):
    return EngineProcess([sys.executable, "-S", "-c", ENGINE % statement], timeout=timeout)


@pytest.mark.parametrize(
    ("statement", "fault", "words"),
    [
        ("sys.exit('out of cheese')", "died", "code 1, and its stderr ends 'out of cheese'"),
        ("sys.exit()", "died", "exited with code 0"),
        ("os.kill(os.getpid(), 9)", "died", "signal 9"),
        ("while True: print('x' * 999, end='')", "flood", "bytes"),
        ("while True: print('\\n' * 999)", "flood", "bytes"),
        ("answer['id'] = '0'", "out-of-order", '"id": "0"'),
        ("del answer['scores']['b']", "missing-paper", "'b'"),
        ("answer['scores']['c'] = 1", "extra-paper", "'c'"),
        ("answer['scores']['a'] = float('nan')", "not-finite", "NaN"),
        ("answer['scores']['a'] = '-inf'", "not-finite", "-inf"),
        ("answer['scores']['a'] = True", "garbage", "true"),
        ("print('Loading...')", "garbage", "Loading..."),
        ("os.write(1, b'\\xff\\xfe\\x00\\n')", "garbage", "not JSON"),
    ],
)
def test_a_fault_is_named_and_the_engine_restarted(statement, fault, words):
    with engine_that(statement) as engine:
        with pytest.raises(EngineFailure) as failure:
            engine.ask("bad", PROFILE)
        assert failure.value.fault == fault
        assert words in failure.value.detail
        assert engine.ask("good", PROFILE).scores == {"a": 1, "b": None}


def test_an_engine_that_reads_nothing_cannot_block_a_large_request():
    profile = Profile(tuple(Review(str(number), "a", Fraction(1)) for number in range(5000)))
    command = [sys.executable, "-S", "-c", "import time; time.sleep(60)"]
    with EngineProcess(command, timeout=0.2) as engine, pytest.raises(EngineFailure, match="hang"):
        engine.ask("mean", profile)


@pytest.mark.parametrize(
    "statement", ["print(); print('x' * 10**6, file=sys.stderr)", "answer['id'] = int(answer['id'])"]
)
def test_harmless_habits_are_accepted(statement):
    with engine_that(statement) as engine:
        assert engine.ask("bad", PROFILE).scores == {"a": 1, "b": None}


@pytest.mark.parametrize(
    ("command", "words"), [("/no/such/engine --fast", "No such file"), ("", "empty"), ("a 'b", "quotation")]
)
def test_a_command_that_does_not_start_is_bad_usage(command, words):
    with pytest.raises(UsageError, match=words), EngineProcess(command, timeout=1):
        pass


def is_running(pid):
    try:
        return ") Z" not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


@pytest.mark.skipif(not os.path.isdir("/proc/self"), reason="reads /proc")
@pytest.mark.parametrize("ending", ["pass", "os.kill(os.getpid(), 9)"])
def test_no_descendant_outlives_the_client(ending):
    spawner = ENGINE % "answer['scores']['a'] = os.fork() or time.sleep(60)"
    client = f"""
import os, sys
from symagg import Profile, Review
from symagg.engines.client import EngineProcess
with EngineProcess([sys.executable, "-c", {spawner!r}], timeout=20) as engine:
    print(int(engine.ask("bad", Profile((Review("1", "a", 1), Review("1", "b", 1)))).scores["a"]), flush=True)
    {ending}
"""
    grandchild = int(subprocess.run([sys.executable, "-c", client], capture_output=True, check=False).stdout)
    for _ in range(500):
        if is_running(grandchild):
            time.sleep(0.01)
    assert not is_running(grandchild)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (r"C:\Python\python.exe engine.py", [r"C:\Python\python.exe", "engine.py"]),
        (r'"C:\Program Files\R.exe" .\e.R', [r"C:\Program Files\R.exe", r".\e.R"]),
        (r"python tools\engine.py", ["python", r"tools\engine.py"]),
        (r"\\server\share\e.exe", [r"\\server\share\e.exe"]),
        (r"my\ engine 'a b' #1", ["my engine", "a b", "#1"]),
    ],
)
def test_the_backslashes_of_a_windows_path_stay(command, words):
    assert EngineProcess(command, timeout=1).command == words
