"""`rank` and `audit` as whole commands, on invented conferences and on ICLR 2022 where that is at hand."""

import tempfile
from pathlib import Path

import numpy as np

from benchmarks.measure import report_command

ICLR = Path(__file__).parents[2] / "shared" / "data" / "real" / "iclr2022.csv"


def write_conference(path: Path, reviews: int) -> str:
    """Four reviews a paper and five a reviewer, with five criteria on 1..9 that follow a paper's quality."""
    random = np.random.default_rng(0)
    paper = np.arange(reviews) // 4
    reviewer = np.arange(reviews) % (reviews // 5)
    quality = random.normal(3.2, 1, paper[-1] + 1)[paper]
    criteria = np.clip(np.round(quality[:, None] + random.normal(0, 1, (reviews, 5))), 1, 9)
    overall = np.clip(np.round(criteria.mean(axis=1) + random.normal(0.5, 0.8, reviews)), 1, 9)
    table = np.column_stack([paper, reviewer, criteria, overall, random.integers(1, 6, reviews)])
    header = "paper,reviewer,novelty,soundness,clarity,relevance,impact,overall,confidence"
    np.savetxt(path, table, fmt="p%d,r%d" + ",%d" * 7, header=header, comments="")
    return str(path)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        large = write_conference(Path(folder, "500000-reviews.csv"), 500_000)
        for flags in (["--rule", "mean"], ["--rule", "lpq:2,2"], ["--rule", "lpq:2,2", "--json"]):
            report_command("rank", large, *flags, target=10, exit_codes=(0,))
        medium = write_conference(Path(folder, "100000-reviews.csv"), 100_000)
        report_command("audit", medium, "--rule", "mean", "--accept", "6000", target=60, exit_codes=(0,))
        if not ICLR.is_file():
            print("iclr2022.csv is not beside this checkout, so it is not audited")
            return
        for rule in ("mean", "lpq:1,1", "lpq:2,2", "lpq:3,1.5", "linear:2,2"):
            flags = ["--rule", rule, "--against", "criteria-mean", "--html", str(Path(folder, "audit.html"))]
            report_command("audit", str(ICLR), *flags, target=60, exit_codes=(0,))
