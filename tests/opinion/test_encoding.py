from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symagg import Profile, Review
from symagg.encoding.opinions import opinion_encoders
from symagg.rules import BUILT_IN
from symagg.smt.solver import solve
from symagg.smt.terms import Domain, variable

RULES = [rule for name, rule in BUILT_IN.items() if name.startswith("opinion:")]
overall = st.sampled_from([F(0), F(3), F(10)])
reviews = st.lists(
    st.tuples(overall, overall, st.sampled_from([F(0), F(1, 2), F(1)])), min_size=1, max_size=3
)


def profile_of(values, confidence):
    pairs = enumerate(zip(values, confidence, strict=True))
    return Profile(tuple(Review(str(k), "a", value, (), level) for k, (value, level) in pairs))


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
@given(reviews)
def test_the_relaxation_admits_the_true_scores(rule, rows):
    *panels, confidence = map(list, zip(*rows, strict=True))
    (encoder,) = opinion_encoders(rule)
    encoding = encoder([profile_of(panel, confidence) for panel in panels], ["a"])
    true = [rule.function(panel, confidence, [F(0), F(10)]) for panel in panels]
    assert encoding.undefined == (None in true)
    pins = [
        each["a"] == score for each, score in zip(encoding.scores, true, strict=True) if score is not None
    ]
    assert solve(encoding.constraints, *pins, timeout=10).status == "sat"


def test_it_shows_monotonicity_and_no_more():
    y1, y2, raised = (variable(name) for name in ("y1", "y2", "raised"))
    confidence = [variable(name, Domain(F(0), F(1), open=True)) for name in ("e1", "e2")]
    (encoder,) = opinion_encoders(RULES[0])
    encoding = encoder([profile_of([y1, y2], confidence), profile_of([raised, y2], confidence)], ["a"])
    before, after = (each["a"] for each in encoding.scores)
    assert solve(encoding.constraints, raised > y1, after < before, timeout=10).status == "unsat"
    assert solve(encoding.constraints, raised > y1, after > before, timeout=10).status == "sat"
    assert solve(encoding.undefined, timeout=10).status == "unsat"


@pytest.mark.parametrize("abstention", [F(-1), F(11)])
def test_it_says_nothing_of_a_value_off_the_scale(abstention):
    (encoder,) = opinion_encoders(RULES[0])
    assert encoder([profile_of([abstention, variable("y")], [F(1, 2)] * 2)], ["a"]) is None


def test_other_rules_get_none():
    assert opinion_encoders(BUILT_IN["weighted-mean"]) == []
