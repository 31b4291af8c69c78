"""Which profiles and cases are tried, and when the search moves on."""

import math
from fractions import Fraction
from itertools import islice, product

import pytest

from symagg.axioms.setups import Setup
from symagg.core.scope import ScopeFlags
from symagg.problems.encodings import Encodings
from symagg.problems.layout import Layout
from symagg.search import Effort
from symagg.search.by_derivative import ByDerivative
from symagg.search.case_solver import CaseSolver
from symagg.search.requests import Request
from symagg.search.sampling import Sampler


def problem_of(axiom="consensus", **flags):
    return Request(("mean",), axiom, ScopeFlags(**flags), 10).problem(math.inf)


def sampled_in_order(scale):
    layout = Layout(problem_of(scale=scale), Setup((("1", "a"), ("2", "a")), ("a",)), 0)
    return [tuple(values.values()) for _, values in islice(Sampler([layout]).in_order, 200) if values]


def test_each_profile_of_a_short_scale_is_sampled_once_and_low_marks_first():
    sampled = sampled_in_order("1..3:1")
    assert sorted(sampled) == list(product((1, 2, 3), repeat=2))
    assert [*map(max, sampled)] == sorted(map(max, sampled))


def test_a_scale_with_no_round_mark_is_sampled_all_over():
    marks = {mark for profile in sampled_in_order("5.01..5.09") for mark in profile}
    assert Fraction("5.01") <= min(marks) < Fraction("5.03") and Fraction("5.07") < max(marks) <= Fraction(
        "5.09"
    )
    assert len(marks) > 2


@pytest.mark.parametrize(("deadline", "expected"), [(math.inf, 1), (-math.inf, 0)])
def test_a_size_waits_once_its_open_cases_or_the_time_are_used_up(deadline, expected, monkeypatch):
    problem, asked = problem_of(), []
    solver = CaseSolver(problem, deadline, Encodings(problem, deadline))
    monkeypatch.setattr(solver, "settle_case", lambda *case: asked.append(case) or "open")
    assert solver.settle(problem.scope.sizes()[0], Effort(1, 1, 0)) == "open"
    assert len(asked) == expected


def peaked(scores):
    return sum(score * (18 - score) for score in scores)


def test_a_quick_look_at_the_slopes_finds_a_fall_before_anything_is_proved(monkeypatch):
    monkeypatch.setattr("symagg.search.by_derivative.FIRST_SECONDS", 60)
    flags = ScopeFlags(scale="1..10", reviewers="2..2", papers=1)
    problem = Request((peaked,), "monotonicity", flags, 10).problem(math.inf)
    method = ByDerivative(CaseSolver(problem, math.inf, Encodings(problem, math.inf)))
    assert method.finding(problem.scope.sizes()[0]).witness.verdict == "violated"
