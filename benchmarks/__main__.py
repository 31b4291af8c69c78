"""`python -m benchmarks [NAME...]` runs the benchmarks named, or all of them, the longest last."""

import compileall
import os
import pkgutil
import subprocess
import sys
import time
from importlib import import_module
from pathlib import Path

from benchmarks.measure import CORES, ROOT, keep_to

FIRST = ["decided", "start_up", "peers"]
LAST = ["suite", "mutants", "random_rules"]

known = [each.name for each in pkgutil.iter_modules([str(Path(__file__).parent)])]
known = [*FIRST, *(name for name in known if name not in ("__main__", "measure", *FIRST, *LAST)), *LAST]
if unknown := [name for name in sys.argv[1:] if name not in known]:
    sys.exit(f"no benchmark is named {unknown[0]}; choose from {', '.join(known)}")

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
for folder in ("symagg", "proofs"):  # As pip does on installing, so that no figure includes it.
    compileall.compile_dir(ROOT / folder, quiet=1)

if len(names := sys.argv[1:] or known) > 1:
    # Each has its own process, since a command's peak of memory starts at that of its parent.
    codes = [subprocess.call([sys.executable, "-m", "benchmarks", name], cwd=ROOT) for name in names]
    sys.exit(any(codes))

keep_to(CORES[-1])
print(f"\n== {names[0]}", flush=True)
started = time.perf_counter()
import_module(f"benchmarks.{names[0]}").main()
print(f"({names[0]} took {time.perf_counter() - started:.0f} s)", flush=True)
