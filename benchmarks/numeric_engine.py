"""The numeric engine beside CVXPY, and how it grows. Reading files is left out of every time."""

import csv
import time
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np

from symagg.core.profile import Profile, Review
from symagg.numeric.arrays import ReviewArrays
from symagg.numeric.evaluation import evaluate
from symagg.numeric.order import order_of
from symagg.rules import built_in_rule

NIH = Path(__file__).parents[2] / "shared" / "data" / "real" / "nih.csv"
"""NIH R01 reviews (Erosheva et al. 2020), which may not be redistributed. Made-up ones stand in if absent."""


def nih() -> ReviewArrays:
    with NIH.open() as file:
        _, *rows = csv.reader(file)
    reviews = (Review(reviewer, paper, overall, tuple(rest)) for paper, reviewer, *rest, overall, _ in rows)
    return ReviewArrays.of(Profile(tuple(reviews)))


def conference(reviews: int, criteria: int = 5, seed: int = 0) -> ReviewArrays:
    """Four reviews a paper and four a reviewer, with noisy scores from 1 to 9."""
    draw = np.random.default_rng(seed)
    paper = np.arange(reviews) // 4
    quality = 5 + 1.3 * draw.normal(size=reviews)[paper]
    vectors = np.clip(np.round(quality[:, None] + 1.2 * draw.normal(size=(reviews, criteria))), 1, 9)
    overall = np.clip(np.round(vectors.mean(axis=1) + draw.normal(size=reviews)), 1, 9)
    names = [str(number) for number in range(paper[-1] + 1)]
    return ReviewArrays(names, names, draw.permutation(paper), paper, overall, vectors, None, (1, 9))


def seconds(rule: str, arrays: ReviewArrays, runs: int = 3) -> float:
    """The best of a few runs, of the order, the fit and the aggregation."""
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        evaluate(built_in_rule(rule), arrays)
        times.append(time.perf_counter() - started)
    return min(times)


def megabytes(rule: str, arrays: ReviewArrays) -> float:
    """The peak of what the engine allocates."""
    tracemalloc.start()
    evaluate(built_in_rule(rule), arrays)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def with_cvxpy(arrays: ReviewArrays, p: int, all_pairs: bool) -> tuple[float, float]:
    """The seconds and the loss of the fit alone, with equal vectors pooled. The pairs are given for free."""
    import cvxpy

    node, order = order_of(arrays.criteria)
    lower, upper = order.lower, order.upper
    if all_pairs:
        vectors = arrays.criteria[np.unique(node, return_index=True)[1]]
        lower, upper = np.nonzero((vectors[:, None] <= vectors).all(axis=2) > np.eye(order.size))
    started = time.perf_counter()
    fit = cvxpy.Variable(order.size)
    loss = (cvxpy.norm1 if p == 1 else cvxpy.sum_squares)(fit[node] - arrays.overall)
    least = cvxpy.Problem(cvxpy.Minimize(loss), [fit[lower] <= fit[upper]]).solve(solver="CLARABEL")
    return time.perf_counter() - started, least ** (1 / p)


def report(text: str, target: str, met: bool) -> None:
    print(f"{text}; target {target}, {'met' if met else 'MISSED'}", flush=True)


def beside_cvxpy(arrays: ReviewArrays) -> None:
    for p in (1, 2):
        rule = f"lpq:{p},{p}"
        ours, loss = seconds(rule, arrays), evaluate(built_in_rule(rule), arrays).loss
        for pairs, wanted in (("covering", 5), ("all", 200)):
            theirs, their_loss = with_cvxpy(arrays, p, all_pairs=pairs == "all")
            times = f"{ours:.3f} s, CVXPY on {pairs} pairs {theirs:.2f} s, {theirs / ours:.0f} times faster"
            losses = f"losses {loss:.6f} and {their_loss:.6f}"
            report(f"{rule}: {times}, {losses}", f"{wanted} times", theirs > wanted * ours)
    ours = seconds("lpq:3,1.5", arrays)
    report(f"lpq:3,1.5: {ours:.2f} s", "3 s", ours < 3)


def growth() -> None:
    small, large = conference(5_800), conference(58_000)
    for rule in ("lpq:1,1", "lpq:2,2", "lpq:3,1.5"):
        slower, larger = (measure(rule, large) / measure(rule, small) for measure in (seconds, megabytes))
        text = f"{rule}, 5,800 to 58,000 made-up reviews: time x{slower:.1f}, memory x{larger:.1f}"
        report(text, "x15", max(slower, larger) <= 15)
    largest = conference(500_000)
    taken, memory = seconds("lpq:2,2", largest, runs=1), megabytes("lpq:2,2", largest)
    text = f"lpq:2,2, 500,000 made-up reviews: {taken:.1f} s, {memory:.0f} MB"
    report(text, "10 s and 1 GB", taken < 10 and memory < 1024)


def latency() -> None:
    profiles = [
        replace(conference(12, 2, seed), reviewers=list("1234"), reviewer=np.arange(12) % 4)
        for seed in range(100)
    ]
    for rule in ("median", "lpq:1,1", "lpq:2,2", "lpq:3,1.5", "lpq:2,1", "lpq:1,2", "linear:2,2"):
        typical = np.median([seconds(rule, arrays, runs=1) for arrays in profiles])
        print(f"{rule}, 12 reviews: {1000 * typical:.2f} ms (median)", flush=True)


def main() -> None:
    print("On the NIH reviews:" if NIH.exists() else "On 1,500 made-up reviews:")
    beside_cvxpy(nih() if NIH.exists() else conference(1_500))  # Each has about 400,000 comparable pairs.
    growth()
    latency()
