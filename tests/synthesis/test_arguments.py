import math
import time
from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from symagg.axioms import built_in_axiom
from symagg.axioms.setups import Setup
from symagg.core.scope import ScopeFlags
from symagg.problems.layout import Layout
from symagg.problems.problem import Problem
from symagg.smt import solver, terms
from symagg.smt.walking import substitute
from symagg.synthesis.arguments import Cases, Sum, is_sound, premises_of, ranges_of
from symagg.synthesis.facts import Fact, FamilyScorer
from symagg.synthesis.families import load_family
from symagg.synthesis.farkas import FarkasProver, needed
from symagg.synthesis.inequalities import (
    Either,
    Inequality,
    condition_of,
    inequalities_in,
    simplified,
    statement_of,
)

SCOPE = ScopeFlags(reviewers="2..2", scale="0..2", integers=True).scope()
FAMILY = load_family("any", SCOPE, None, None)
ONE_PAPER = (("1", "a"), ("2", "a"))
TWO_PAPERS = (("1", "a"), ("1", "b"), ("2", "a"), ("2", "b"))


def fact(name, assignment, marks, which=0):
    axiom = built_in_axiom(name)
    setup = list(axiom.setups(assignment, SCOPE))[which]
    layout = Layout(Problem((FAMILY.member(()),), axiom, SCOPE), setup, 0)
    values = {each.name: Fraction(mark) for each, mark in zip(layout.unknowns, marks, strict=True)}
    return Fact(layout, values, FamilyScorer(FAMILY))


FACTS = [
    fact("strategy-proofness", ONE_PAPER, (1, 2, 0)),
    fact("strategy-proofness", ONE_PAPER, (0, 1, 2), which=1),
    fact("consistency", TWO_PAPERS, (0, 2, 0, 1)),
    fact("consistency", TWO_PAPERS, (1, 2, 0, 2)),
]


@pytest.fixture(scope="module")
def argument():
    premises = list(premises_of(FAMILY, FACTS))
    return FarkasProver(premises, time.monotonic() + 60).against(premises)


def test_the_checker_asks_no_solver(argument, monkeypatch):
    monkeypatch.setattr(solver, "script_of", lambda *_: pytest.fail("a query was made"))
    assert is_sound(argument, FAMILY, FACTS)


def corruptions(argument):
    if isinstance(argument, Sum):
        for index, (inequality, multiple) in enumerate(argument.multiples):
            others = argument.multiples[:index] + argument.multiples[index + 1 :]
            stronger = Inequality.of(dict(inequality.parts) | {(): Fraction(-9)}, ">")
            yield from (
                Sum(others),
                Sum((*others, (inequality, 2 * multiple))),
                Sum((*others, (stronger, multiple))),
            )
        yield Sum(tuple((inequality, -multiple) for inequality, multiple in argument.multiples))
        return
    yield replace(argument, arguments=argument.arguments[1:])
    yield replace(argument, arguments=argument.arguments[::-1])
    yield Cases(Either(argument.split.parts[1:]), argument.arguments[1:])
    yield from argument.arguments
    for index, branch in enumerate(argument.arguments):
        for wrong in corruptions(branch):
            yield replace(
                argument, arguments=(*argument.arguments[:index], wrong, *argument.arguments[index + 1 :])
            )


def test_every_corruption_is_rejected(argument):
    wrong = list(corruptions(argument))
    assert len(wrong) > 20
    assert not any(is_sound(each, FAMILY, FACTS) for each in wrong)


@pytest.mark.parametrize("dropped", range(len(FACTS)))
def test_it_is_rejected_without_any_one_profile(argument, dropped):
    assert not is_sound(argument, FAMILY, FACTS[:dropped] + FACTS[dropped + 1 :])


@pytest.mark.parametrize(
    "wrong", [fact("efficiency", TWO_PAPERS, (1, 2, 0, 2)), fact("consistency", TWO_PAPERS, (1, 1, 0, 2))]
)
def test_it_is_rejected_with_a_weaker_axiom_or_another_profile(argument, wrong):
    assert not is_sound(argument, FAMILY, [*FACTS[:3], wrong])


def test_weak_inequalities_do_not_add_up_to_a_strict_one():
    facts = [fact("efficiency", TWO_PAPERS, marks) for marks in ((0, 1, 1, 0), (1, 0, 0, 1))]
    assert not is_sound(Sum(tuple((each, Fraction(1)) for each in premises_of(FAMILY, facts))), FAMILY, facts)


def test_a_setup_that_is_not_the_axioms_demands_nothing_of_it():
    layout = Layout(FACTS[0].layout.problem, Setup(ONE_PAPER, ("a",)), 0)
    assert replace(FACTS[0], layout=layout).demand is True


def test_what_is_said_of_products_of_parameters_is_true_of_the_whole_family():
    family = load_family(lambda scores, parameters: 0, SCOPE, 3, None)
    p1, p2, _ = family.parameters
    ranges = list(ranges_of(family, {("p1", "p2"), ("p3", "p3"), ("p1", "p2", "p3")}))
    assert {statement_of(p1 * p2 <= p1), statement_of(p1 * p2 <= p2)} <= set(map(statement_of, ranges))
    for point in product(map(Fraction, (0, "1/3", 1)), repeat=3):
        assert all(substitute(ranges, dict(zip(family.parameters, point, strict=True))))


X, Y = terms.variable("x"), terms.variable("y")
SMALL = st.integers(-2, 2).map(Fraction)
TERMS = st.recursive(
    st.sampled_from([X, Y]) | SMALL,
    lambda inner: st.one_of(
        st.builds(abs, inner),
        st.builds(lambda a, b: a - b, inner, inner),
        st.builds(lambda a, b: a * b, inner, inner),
        st.builds(lambda a: terms.quotient(a, X + Y), inner),
        st.builds(lambda a, b: terms.select(a >= X, a, b), inner, inner),
        st.builds(lambda k, a, b: terms.ranked(k, [a, b, Y]), st.integers(0, 2), inner, inner),
    ),
    max_leaves=3,
)


@example(X, abs(X))
@given(TERMS, TERMS)
def test_a_statement_says_what_its_formula_says(left, right):
    for formula in (left <= right, left < right, left == right, left != right):
        statement = simplified(statement_of(formula))
        keys = {key for each in inequalities_in(statement) for key, _ in each.parts}
        for x, y in ((0, 0), (1, -1), (1, 1), (-1, 2), (2, 0), (-2, -1), (0, 1)):
            value_of = {key: math.prod({"x": x, "y": y}[name] for name in key) for key in keys}
            assert (
                condition_of(statement, value_of)
                == substitute([formula], {X: Fraction(x), Y: Fraction(y)})[0]
            )


@given(st.sets(st.integers(0, 20)))
def test_needed_keeps_just_what_is_needed(core):
    assert sorted(needed(range(21), lambda some: core <= set(some))) == sorted(core)
