"""Timing a whole command, start-up included."""

import os
import subprocess
import sys
import time


def report_command(*arguments: str, target: float, exit_codes: tuple[int, ...] = (0, 1)) -> float:
    """Run `symagg ...`, and print its time and the peak memory of its largest process."""
    started = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "symagg", *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    outcome = "met" if seconds < target else "MISSED"
    if process.returncode not in exit_codes:
        outcome = f"FAILED with exit code {process.returncode}"
    figures = f"{seconds:7.2f} s {usage.ru_maxrss / 1024:5.0f} MB  target {target:g} s, {outcome}"
    print(f"{figures}: symagg {' '.join(arguments)}", flush=True)
    return seconds
