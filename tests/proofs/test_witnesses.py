import time
from contextlib import nullcontext

import pytest

from symagg.claims import Proof, attempt
from symagg.claims.profiles import reviews
from symagg.claims.proof import StepNotPassed
from symagg.claims.witnesses import find_violation, fixtures_of


@pytest.fixture
def proof():
    return Proof(time.monotonic() + 60, attempt)


def with_criteria(x1b):
    return reviews(a=[(0, 0), (2, 0)], b=[(x1b, 1), (4, 1)])


@pytest.mark.parametrize(
    ("rule", "axiom", "shaped", "counts"),
    [
        ("mean", "strategy-proofness", (reviews(a=[9, 0]), reviews(a=[10, 0])), True),
        ("mean", "strategy-proofness", (reviews(a=[9, 0]), reviews(a=[11, 0])), False),
        ("mean", "strategy-proofness", (reviews(a=[9, 0]), reviews(a=[10, 1])), False),
        ("lpq:2,2", "strategy-proofness-with-scores", (with_criteria(1), with_criteria(3)), True),
        ("lpq:2,2", "strategy-proofness", (with_criteria(1), with_criteria(3)), False),
        ("lpq:2,2", "consensus-with-scores", reviews(a=[(0, 1)], b=[(1, 0)]), False),
    ],
    ids=["a lie", "off the scale", "two liars", "lie in x", "lie in x, under Axiom 3", "not monotone"],
)
def test_only_what_the_axiom_allows_is_a_witness(proof, rule, axiom, shaped, counts):
    with nullcontext() if counts else pytest.raises(StepNotPassed):
        find_violation(proof, rule, axiom, lambda: shaped)
    assert [step.outcome for step in proof.steps] == ["passed" if counts else "failed"]


def test_the_simplest_numbers_are_found(proof):
    found = find_violation(proof, "min", "consistency", lambda u, v: reviews(a=[0, u], b=[0, v]))
    assert found.profiles() == [reviews(a=[0, 0], b=[0, 1])]


def test_a_refutation_keeps_each_of_its_profiles_once():
    result = attempt("prop-5.1")
    assert len(fixtures_of(result)) == 3
    assert [step["fixture"]["rule"] for step in result.to_json()["steps"]][-1] == "linear:3,1.5"
