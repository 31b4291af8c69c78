"""The engine against the certified evaluator, with which it shares no code."""

import pytest

from symagg.exact.linear import linear_scores
from symagg.exact.lpq import lpq_scores
from symagg.rules import Linear, built_in_rule
from tests.numeric.profiles import drawn, scores

SEVEN_REGIMES = ["1,1", "2,2", "3,3", "2,1", "1,2", "3,1.5", "1.5,3"]
OTHERS = ["5/2,5/4", "7/3,7/3", "1.5,1", "1,1.5", "4,1", "1,4", "5,2", "2,5", "1.1,1.1", "10,10"]
RULES = [f"{method}:{exponents}" for method in ("lpq", "linear") for exponents in SEVEN_REGIMES + OTHERS]


def compare(name, seeds):
    rule = built_in_rule(name)
    for seed in seeds:
        if isinstance(rule, Linear):
            exact = linear_scores(rule.p, rule.q, profile := drawn(seed, criteria=(1, 2)))
        else:
            exact = lpq_scores(rule.p, rule.q, profile := drawn(seed))
        expected = {paper: float(score) for paper, score in exact.items()}
        assert scores(name, profile) == pytest.approx(expected, abs=1e-6), f"seed {seed}"


@pytest.mark.parametrize("name", RULES)
def test_a_few_random_profiles(name):
    compare(name, range(4))


@pytest.mark.slow
@pytest.mark.parametrize("name", RULES)
def test_many_random_profiles(name):
    compare(name, range(4, 40))
