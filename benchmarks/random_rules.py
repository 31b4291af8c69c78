"""Verdicts on random rules, against exhaustive enumeration.

With `python -m benchmarks.random_rules --log FILE` the run can be resumed.
"""

import argparse
import json
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

from tests.differential.trials import described, outcomes

RULES = 10_000


def run(count: int, log: Path, folder: Path) -> list[dict[str, Any]]:
    """A record for each seed below `count`. A line that an interruption cut short is run again."""
    lines = log.read_text().splitlines() if log.exists() else []
    records = {record["seed"]: record for record in map(json.loads, (s for s in lines if s.endswith("]}")))}
    with log.open("a") as file:
        for seed in (seed for seed in range(count) if seed not in records):
            started = time.process_time()
            found = [outcome._asdict() for outcome in outcomes(seed, folder, small=True)]
            records[seed] = {"seed": seed, "seconds": time.process_time() - started, "outcomes": found}
            print(f"\n{json.dumps(records[seed])}", end="", file=file, flush=True)
    return [records[seed] for seed in range(count)]


def report(records: list[dict[str, Any]]) -> int:
    """Prints the counts, and returns the number of disagreements."""
    found = [(record["seed"], outcome) for record in records for outcome in record["outcomes"]]
    wrong = [(seed, outcome) for seed, outcome in found if outcome["disagreement"]]
    for seed, outcome in wrong:
        print(f"{described(seed, small=True)}\n{outcome['axiom']}: {outcome['disagreement']}\n")
    seconds = sum(record["seconds"] for record in records)
    print(
        f"{len(records):,} rules, {len(found):,} verdicts, {len(wrong)} disagreements, {seconds:.0f} s of CPU"
    )
    for verdict, count in Counter(outcome["verdict"] for _, outcome in found).most_common():
        print(f"{verdict:>10} {count:7,} {count / len(found):7.2%}")
    witnesses = [outcome for _, outcome in found if outcome["verdict"] in ("violated", "undefined")]
    print(f"{sum(outcome['minimal'] for outcome in witnesses):,} of {len(witnesses):,} witnesses are minimal")
    print(f"{sum('enumeration' in outcome['methods'] for _, outcome in found):,} proofs use enumeration")
    apart = [seed for seed, outcome in found if outcome["rounding"]]
    print(f"{len(apart)} verdicts are right over the reals but not as run, of seeds {sorted(set(apart))}")
    return len(wrong)


def main(count: int = RULES, log: Path | None = None) -> int:
    with tempfile.TemporaryDirectory() as folder:
        return report(run(count, log or Path(folder, "log.jsonl"), Path(folder)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", type=int, default=RULES)
    parser.add_argument("--log", type=Path, help="keeps finished rules; delete a line to run its rule again")
    arguments = parser.parse_args()
    raise SystemExit(bool(main(arguments.rules, arguments.log)))
