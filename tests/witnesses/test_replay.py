"""The numbers that a replay runs on, and what it accepts as a witness."""

import math
import operator
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symagg.axioms import built_in_axiom
from symagg.axioms.setups import Setup
from symagg.core.errors import Undecided
from symagg.core.scope import ScopeFlags
from symagg.exact.numbers import algebraic, germs
from symagg.problems.layout import Layout
from symagg.problems.problem import Problem
from symagg.search.verdicts import Search
from symagg.usercode.loading import load_rule
from symagg.witnesses.margins import Band, Blurred
from symagg.witnesses.replay import fixture_of, replay, warnings_for

OPERATIONS = [
    operator.add,
    operator.sub,
    operator.mul,
    lambda a, b: a / b if b != 0 else a,
    lambda a, b: abs(a) ** 2 - b,
    lambda a, b: a**-1 if a else b,
    max,
    lambda a, b: germs.root(abs(a), 2) + b,
]
expressions = st.recursive(
    st.just("t") | st.integers(-2, 2).map(Fraction),
    lambda part: st.tuples(st.sampled_from(OPERATIONS), part, part),
    max_leaves=6,
)


def value_of(expression, t):
    if isinstance(expression, tuple):
        return expression[0](*(value_of(part, t) for part in expression[1:]))
    return t if expression == "t" else expression


@pytest.mark.slow
@settings(max_examples=300)
@given(st.tuples(st.sampled_from(OPERATIONS), expressions, expressions))
def test_a_germ_has_the_sign_and_the_limit_of_small_steps(expression):
    around = germs.Neighbourhood()
    try:
        germ = value_of(expression, around.step())
        sign, limit = germs.sign(germ), germs.limit(germ)
    except Undecided:
        return
    for step in (around.radius * Fraction(99, 100), around.radius / 3):
        assert germs.sign(value_of(expression, step)) == sign
    nearly = float(value_of(expression, Fraction(1, 10**64)))
    assert abs(nearly) > 1000 if limit is None else nearly == pytest.approx(float(limit), abs=1e-3)


def test_a_germ_knows_how_far_a_comparison_holds():
    around = germs.Neighbourhood()
    t = around.step()
    assert (math.floor(3 + t), math.floor(3 - t), around.radius) == (3, 2, 1)
    assert (4 * t < 1, around.radius) == (True, Fraction(1, 4))
    assert germs.limit(1 / (germs.root(2 + t, 2) - 1)) == algebraic.root(2, 2) + 1
    assert germs.root(t, 2) > t and germs.root(t * t, 2) == t


def test_blurred_scores_compare_only_by_a_margin():
    one = Blurred(1.0, Band(equal=1e-9, tolerance=1e-6))
    assert one < 1 + 2e-6 and one > 1 - 2e-6 and 1.9 < 3 - one < 2.1 and abs(-one) * 2 + one < 3 + 4e-6
    assert one == 1 + 1e-10 and not one < 1 + 1e-10
    for unsure in (
        lambda: one == 1 + 1e-8,
        lambda: one < 1 + 5e-7,
        lambda: one * one > 1 - 1.5e-6,
        lambda: 2 * one < 2 + 1.5e-6,
    ):
        with pytest.raises(Undecided):
            bool(unsure())


def replayed(rule, marks, **flags):
    problem = Problem((load_rule(rule),), built_in_axiom("consensus"), ScopeFlags(**flags).scope())
    layout = Layout(problem, Setup((("1", "a"), ("1", "b")), ("a",)), problem.scope.criteria[1])
    return replay(
        layout, {each.name: Fraction(mark) for each, mark in zip(layout.unknowns, marks, strict=True)}
    )


def test_only_a_valid_profile_that_breaks_the_axiom_is_a_witness():
    def shifted(scores):
        return scores[0] + 1

    witness = replayed(shifted, [1, 2])
    assert (witness.verdict, witness.scores, warnings_for(witness)) == ("violated", [{"a": 2, "b": 3}], [])
    assert replayed("mean", [1, 2]) is None
    assert replayed(shifted, [11, 2]) is None
    assert replayed(shifted, ["1/2", 2], integers=True) is None
    assert replayed(shifted, [1, 2], abstain=2) is None
    assert replayed(shifted, [0, 1, 1, 2], criteria=1) is not None
    assert replayed(shifted, [1, 1, 0, 2], criteria=1) is None


def test_one_papers_error_leaves_the_other_its_score():
    fixture = fixture_of(replayed(lambda scores: 2 / scores[0], [4, 0]))
    assert (fixture.papers, fixture.cases[0].expected, fixture.other_rule) == (
        ("b",),
        {"a": "1/2", "b": None},
        None,
    )


def jump_of(rule, values, criteria=0):
    problem = Problem((load_rule(rule),), built_in_axiom("continuity"), ScopeFlags(criteria=criteria).scope())
    seats = tuple((reviewer, paper) for reviewer in "12" for paper in "ab") if criteria else (("1", "a"),)
    layout = Layout(problem, next(problem.axiom.setups(seats, problem.scope)), criteria)
    return replay(layout, {each.name: Fraction(v) for each, v in zip(layout.unknowns, values, strict=True)})


def test_a_jump_is_the_limit_unless_the_gap_stays_below_it():
    rising = jump_of(lambda scores: scores[0] + (scores[0] > 5), [5, 6])
    assert (rising.jump, rising.values) == (1, {"overall_1a": 5, "new_overall_1a": 6})
    assert jump_of(lambda scores: scores[0] - (scores[0] > 5), [5, 6]).jump == Fraction(9, 10)
    assert jump_of(lambda scores: scores[0] + (scores[0] > 5), [5, 4]) is None
    assert jump_of(lambda scores: math.sqrt(scores[0] ** 2) - scores[0] + (scores[0] > 5), [5, 6]).jump == 1


def test_the_linear_method_jumps_where_a_reviewer_loses_rank():
    # Reviewer 1 gives both papers 1:1, and then moves one vector.
    values = [1, 1, 0, 0, 1, 1, 2, 2, 1, 2, 0, 2]
    assert jump_of("linear:2,2", values, criteria=1).jump > 0
    assert jump_of("linear:2,3", values, criteria=1) is None


def test_a_violation_that_floats_do_not_show_is_flagged():
    assert "vanishes" in warnings_for(replayed(lambda scores: scores[0] + 1e-9, [1, 2]))[0]
    assert (
        "found on floats, with a tolerance"
        in warnings_for(replayed(lambda scores: math.gamma(scores[0] + 2), [1, 2]))[0]
    )


def test_a_witness_on_floats_counts_only_while_it_repeats():
    offsets = [1.0]
    witness = replayed(lambda scores: math.tan(math.atan(scores[0])) + offsets[0], [1, 2])
    search = Search(witness.layout.problem, math.inf)
    assert witness.on_floats and search.repeats(witness)
    offsets[0] = 0.0
    assert not search.repeats(witness) and "did not repeat" in search.unsteady
