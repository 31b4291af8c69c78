"""Each rule written again by hand for Z3. The fit is quantified: no monotone one has a smaller loss."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations
from typing import Any

import z3

from benchmarks.peers import rules
from benchmarks.peers.questions import (
    HIGH,
    LOW,
    Finding,
    Logic,
    Question,
    Size,
    is_kept,
    paper_by_paper,
    size_by_size,
)


def ascending(values: list[Any]) -> list[Any]:
    values = list(values)
    for end in range(1, len(values)):
        for index in range(end, 0, -1):
            a, b = values[index - 1], values[index]
            values[index - 1], values[index] = z3.If(a <= b, a, b), z3.If(a <= b, b, a)
    return values


def median(scores: list[Any]) -> Any:
    ordered = ascending(scores)
    return (ordered[(len(scores) - 1) // 2] + ordered[len(scores) // 2]) / 2


def mean_with_a_narrow_bug(scores: list[Any]) -> Any:
    inside = [z3.And(score > Fraction("7.3001"), score < Fraction("7.3002")) for score in scores]
    return rules.mean(scores) + z3.If(z3.Or(inside), 1, 0)


RULES = {
    "mean": rules.mean,
    "upper_median": lambda scores: ascending(scores)[len(scores) // 2],
    "median": median,
    "mean_with_a_narrow_bug": mean_with_a_narrow_bug,
    "lowest": lambda scores: ascending(scores)[0],
}

LOGIC = Logic(
    all=lambda parts: z3.And(*parts),
    any=lambda parts: z3.Or(*parts),
    implies=lambda premise, conclusion: z3.Implies(premise, conclusion()),
    sorted=ascending,
)


def least_squares(solver: z3.Solver, overall: list[list[Any]], criteria: list[list[Any]]) -> list[Any]:
    xs, ys = ([mark for panel in panels for mark in panel] for panels in (criteria, overall))
    fit, rival = ([z3.FreshReal() for _ in ys] for _ in range(2))

    def monotone(h: list[Any]) -> Any:
        return z3.And([z3.Implies(xs[k] <= xs[m], h[k] <= h[m]) for k, m in permutations(range(len(h)), 2)])

    def loss(h: list[Any]) -> Any:
        return sum((value - y) * (value - y) for value, y in zip(h, ys, strict=True))

    solver.add(monotone(fit), z3.ForAll(rival, z3.Implies(monotone(rival), loss(fit) <= loss(rival))))
    reviewers = len(overall[0])
    return [rules.mean(fit[start : start + reviewers]) for start in range(0, len(fit), reviewers)]


def search(question: Question, deadline: float, hunting: bool) -> Iterator[Finding]:
    def is_violated(size: Size, seconds: float) -> bool | None:
        solver = z3.Solver()
        solver.set(timeout=math.ceil(1000 * seconds))
        marks = [
            z3.ToReal(z3.FreshInt()) if question.integers else z3.FreshReal()
            for _ in range(question.mark_count(size))
        ]
        scores_of = (
            paper_by_paper(RULES[question.rule])
            if question.function
            else lambda overall, criteria: least_squares(solver, overall, criteria)
        )
        solver.add([z3.And(mark >= LOW, mark <= HIGH) for mark in marks])
        solver.add(z3.Not(is_kept(question, size, marks, scores_of, LOGIC)))
        return {"sat": True, "unsat": False}.get(str(solver.check()))

    return size_by_size(question, deadline, is_violated, hunting)
