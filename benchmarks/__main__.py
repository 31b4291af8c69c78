"""`python -m benchmarks [NAME...]` runs each module here that has a `main`, or only those named."""

import os
import pkgutil
import sys
from importlib import import_module
from pathlib import Path

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ[variable] = "1"
if hasattr(os, "sched_setaffinity"):  # Every figure is for one core. Child processes inherit this.
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

for name in sys.argv[1:] or [each.name for each in pkgutil.iter_modules([str(Path(__file__).parent)])]:
    if name != "__main__" and hasattr(module := import_module(f"benchmarks.{name}"), "main"):
        print(f"\n== {name}", flush=True)
        module.main()
