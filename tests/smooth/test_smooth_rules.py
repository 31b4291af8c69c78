"""Verdicts on rules with `exp`, `log`, roots and powers. Monotonicity is held to brute force on floats."""

import inspect
import json
import math
import random
import time
from itertools import pairwise

import numpy as np
import pytest

import symagg
from symagg.core.errors import InternalError
from symagg.core.scope import ScopeFlags
from symagg.kernel.derivative import Differentiated
from symagg.kernel.gate import admit
from symagg.kernel.statements import NoWitness
from symagg.search.requests import Request
from symagg.search.verdicts import Search
from tests.smooth import rules

QUICK = (
    rules.tight_softmax,
    rules.spliced,
    rules.rounded,
    rules.too_sharp,
    rules.drops_at_a_border,
    rules.hole,
)
REVIEWERS = {
    rules.too_sharp: 4,
    rules.less_more_deviation: 5,
    rules.last_seat: 5,
    rules.drops_at_a_curved_border: 2,
    rules.self_weighted: 7,
}


def each_of(listed):
    return [pytest.param(rule, marks=() if rule in QUICK else pytest.mark.slow) for rule in listed]


def takes_confidence(rule):
    return "confidence" in inspect.signature(rule).parameters


def flags_for(rule, reviewers):
    levels = {"confidence_scale": "1..5"} if takes_confidence(rule) else {}
    return {"scale": "1..10", "reviewers": f"{reviewers}..{reviewers}", "papers": 1, **levels}


def worst_fall(rule, reviewers, lines, steps):
    """Along lines on which one mark rises, with the others at the ends of the scale or anywhere."""
    draw, worst = random.Random(0), 0.0
    grid = [1 + 9 * step / steps for step in range(steps + 1)]
    for line in range(lines):
        marks, levels = (
            [(high, 1, draw.uniform(1, high))[min(line, 2)] for _ in range(reviewers)] for high in (10, 5)
        )
        seat, extra = (line - 1) % reviewers, [levels] if takes_confidence(rule) else []
        scores = [rule([*marks[:seat], mark, *marks[seat + 1 :]], *extra) for mark in grid]
        worst = max(worst, *(before - after for before, after in pairwise(scores)))
    return worst


@pytest.mark.parametrize("rule", each_of(rules.SOUND))
def test_a_monotone_rule_is_proved(rule, verdict):
    assert worst_fall(rule, 5, lines=8, steps=90) < 1e-12
    assert verdict(rule, "monotonicity", **flags_for(rule, 5)).verdict == "holds"


@pytest.mark.parametrize("rule", each_of(rules.BROKEN))
def test_a_narrow_failure_is_found_and_the_function_itself_shows_it(rule, verdict):
    result = verdict(rule, "monotonicity", **flags_for(rule, REVIEWERS.get(rule, 1)))
    assert result.verdict == "violated"
    scores = []
    for profile in result.counterexample.profiles():
        levels = [[float(each.confidence) for each in profile.reviews]] if takes_confidence(rule) else []
        scores.append(rule([float(each.overall) for each in profile.reviews], *levels))
    assert scores[1] < scores[0] - 1e-13


def test_a_rule_that_is_linear_for_one_reviewer_is_still_differentiated_for_more(verdict):
    assert verdict(rules.shifted_softmax, "consistency", reviewers=3).verdict == "holds"


def test_one_reviewer_short_of_a_failure_is_proved_by_the_derivative(verdict):
    result = verdict(rules.too_sharp, "monotonicity", **flags_for(rules.too_sharp, 3))
    assert result.verdict == "holds" and "derivative" in result.methods
    assert "lemma/derivative" in result.lemmas and "the mean value theorem" in result.assumes


@pytest.mark.parametrize(
    ("rule", "axiom", "expected"),
    [
        (rules.log_sum_exp, "betweenness", "holds"),
        (rules.power_mean, "consensus", "holds"),
        (rules.flat_at_five, "consistency", "holds"),
        (rules.rounded, "consistency", "violated"),
        (rules.logistic, "unanimity", "holds"),
        (rules.logistic, "betweenness", "violated"),
        (rules.logistic, "lipschitz:1.26", "holds"),
        (rules.logistic, "lipschitz:1.24", "violated"),
        (rules.rounded, "lipschitz:100", "violated"),
        (rules.logit_mean, "consensus", "holds"),
        (rules.log_weighted, "efficiency", "violated"),
        (rules.spliced, "continuity", "holds"),
        (rules.spliced_badly, "continuity", "violated"),
        (rules.with_bonus, "continuity", "violated"),
        (lambda s: math.log(s[0]) + 2 * math.log(s[-1]), "efficiency", "violated"),
    ],
)
def test_other_axioms(rule, axiom, expected, verdict):
    assert verdict(rule, axiom, **flags_for(rule, 2) | {"papers": 2}).verdict == expected


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        (lambda s: math.log(s[0]), "math domain error"),
        (lambda s: math.log1p(s[0] - 1), "math domain error"),
        (lambda s: math.log(2 + s[0], 1 + s[0]), "ZeroDivisionError"),
        (lambda s: math.pow(s[0] - 1, 0.37), "math domain error"),
        (lambda s: s[0] ** -0.37, "ZeroDivisionError"),
        (lambda s: s[0] ** (s[0] - 1), "ZeroDivisionError"),
        (lambda s: math.exp(100 * s[0]), "OverflowError"),
        (lambda s: np.log(s[0]), "infinity"),
    ],
)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_outside_its_domain_a_rule_is_undefined(rule, cause, verdict):
    result = verdict(rule, "monotonicity", reviewers=1, papers=1)
    assert result.verdict == "undefined" and cause in result.counterexample.note


@pytest.mark.slow
def test_a_product_that_underflows_is_not_proved_of(verdict):
    def surprise(scores):
        return -math.log(math.prod(math.exp(-30 * score) for score in scores))

    assert verdict(surprise, "monotonicity", reviewers=2, papers=1).verdict == "holds"
    assert verdict(surprise, "monotonicity", reviewers="3..3", papers=1, timeout=3).verdict != "holds"


@pytest.mark.slow
def test_sampling_goes_on_where_the_gate_refuses_a_proof_by_derivatives(verdict):
    def digits(scores):  # On floats, log(1000, 10) is below 3.
        return math.floor(math.log(max(scores), 10))

    result = verdict(digits, "monotonicity", scale="1..1000", reviewers="2..2", papers=1, timeout=3)
    assert result.verdict in ("holds", "unknown")


LOG_TEN = math.log(10)


@pytest.mark.parametrize(
    ("rule", "axiom"),
    [
        (lambda s: math.log(10 * math.exp(s[0])) - LOG_TEN, "consensus"),
        (lambda s: math.e ** math.log(s[0]), "consensus"),
        (lambda s: math.exp(s[0]) * math.exp(-s[0]) * s[0], "consensus"),
        (lambda s: LOG_TEN if s[0] >= 10 else math.log(s[0]), "continuity"),
        (lambda s: math.sqrt(abs(LOG_TEN - math.log(s[0]))) * 0 + s[0], "consensus"),
    ],
)
def test_the_rounding_of_a_constant_is_no_counterexample(rule, axiom, verdict):
    assert verdict(rule, axiom, timeout=1, scale="1..10", reviewers=1, papers=1).verdict in (
        "holds",
        "unknown",
    )


@pytest.mark.slow
def test_a_witness_is_saved_and_replayed_as_a_fixture(tmp_path):
    rule = f"{rules.__file__}:softmax(scores, 2)"
    fixture = symagg.check(rule, "monotonicity", reviewers=2, papers=1).results[0].counterexample
    document = json.loads(fixture.file_text())
    # 4 e^2 / (1 + e^2), to 30 digits by mpmath.
    assert document["cases"][0]["expected"]["a"] == "3.52318831191152977623891656521"
    (tmp_path / "sharp.json").write_text(fixture.file_text())
    assert symagg.conform(rule=rule, fixtures=tmp_path).exit_code == 0
    assert symagg.conform(rule=f"{rules.__file__}:softmax(scores, 3)", fixtures=tmp_path).exit_code == 1


def test_the_gate_wants_every_obligation_at_the_very_size():
    flags = ScopeFlags(scale="1..10", reviewers="2..3", papers=1)
    problem = Request((rules.softmax,), "monotonicity", flags, 60).problem(time.monotonic() + 60)
    search = Search(problem, time.monotonic() + 60)
    assert search.run().verdict == "holds"
    two, three = problem.scope.sizes()
    evidence = search.outcomes[three].evidence
    assert type(evidence) is Differentiated and admit(NoWitness(problem, three), evidence)
    *_, no_jump, slope = evidence.obligations
    without = {each: proof for each, proof in evidence.proofs.items() if each is not slope}
    wrong = [
        (two, evidence),
        (three, Differentiated(evidence.encodings, evidence.questions, without)),
        (three, Differentiated(evidence.encodings, evidence.questions, without | {slope: without[no_jump]})),
        (three, Differentiated(evidence.encodings, [], evidence.proofs)),
    ]
    for size, each in wrong:
        with pytest.raises(InternalError):
            admit(NoWitness(problem, size), each)
