"""The rules on floats, for the peers that run them: the function itself, or L(2,2) in CVXPY."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import cvxpy
import numpy as np

from benchmarks.peers.questions import Logic, Question, Size, is_kept, paper_by_paper


@lru_cache
def monotone_fit(levels: tuple[int, ...]) -> tuple[cvxpy.Problem, cvxpy.Parameter, cvxpy.Expression]:
    """One problem for each order of the criterion, with a parameter, as CVXPY advises for repeated solves."""
    marks, values = cvxpy.Parameter(len(levels)), cvxpy.Variable(max(levels) + 1)
    fit, rising = values[list(levels)], [cvxpy.diff(values) >= 0] if max(levels) else []
    return cvxpy.Problem(cvxpy.Minimize(cvxpy.sum_squares(fit - marks)), rising), marks, fit


def least_squares(overall: list[list[float]], criteria: list[list[float]]) -> list[float]:
    problem, marks, fit = monotone_fit(tuple(np.unique(np.ravel(criteria), return_inverse=True)[1]))
    marks.value = np.ravel(overall)
    problem.solve(solver="CLARABEL")
    return list(fit.value.reshape(len(overall), -1).mean(axis=1))


def predicate_of(question: Question) -> Callable[[Size, Sequence[float]], bool]:
    scores_of = paper_by_paper(question.function) if question.function else least_squares
    logic = Logic(margin=question.margin)
    return lambda size, marks: is_kept(question, size, marks, scores_of, logic)
