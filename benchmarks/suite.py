"""How long the tests take on two cores, once their tools are installed."""

import subprocess
import time

from benchmarks.measure import CORES, ROOT, keep_to

MINUTES_FOR_TEST, MINUTES_FOR_CI = 5, 20


def minutes_for(target: str) -> float:
    started = time.perf_counter()
    subprocess.run(["make", target], cwd=ROOT, stdout=subprocess.DEVNULL, check=True)
    return (time.perf_counter() - started) / 60


def main() -> None:
    keep_to(*CORES[-2:])
    minutes_for(".venv/installed")
    minutes = 0.0
    for target, label, most in (
        ("test", "`make test`", MINUTES_FOR_TEST),
        ("test-slow", "with `make test-slow`, as in CI", MINUTES_FOR_CI),
    ):
        minutes += minutes_for(target)
        outcome = "met" if minutes < most else "MISSED"
        print(f"{minutes:5.1f} min  target {most} min, {outcome}: {label}", flush=True)
