import json
import math
import time
from fractions import Fraction as F
from pathlib import Path

import numpy as np
import pytest

from symagg import UsageError
from symagg.operators.carriers import CARRIERS
from symagg.operators.fusion import BUILT_IN
from symagg.operators.law_verdicts import settle
from symagg.operators.laws import laws
from symagg.opinion import E, N, P, U, Z, combine

EXAMPLES = Path(__file__).parents[2] / "examples" / "operators.py"
HOLDS, VIOLATED = "holds", "violated"


def one(operator, law, on="general"):
    return settle(operator, CARRIERS[on].without_z(), law, False, time.monotonic() + 120)


def verdicts(report):
    return [law.verdict for law in report.laws]


@pytest.mark.slow
def test_dempster_is_a_monoid_with_a_zero(cli):
    done = cli("laws", "dempster", "--json")
    found = {law["law"]: (law["verdict"], law["element"]) for law in json.loads(done.stdout)["laws"]}
    assert done.returncode == 0
    assert found == {
        "closure": (HOLDS, None),
        "commutativity": (HOLDS, None),
        "associativity": (HOLDS, None),
        "identity": (HOLDS, ["0", "0", "1"]),
        "zero": (HOLDS, ["1", "1", "-1"]),
    }


@pytest.mark.parametrize(("name", "identity"), [("yager", E), ("cumulative", E), ("averaging", None)])
def test_the_others_are_commutative_and_not_associative(name, identity):
    report = laws(name)
    assert verdicts(report) == [HOLDS, HOLDS, VIOLATED, HOLDS if identity else VIOLATED, VIOLATED]
    assert (report.laws[3].element, report.laws[4].element, report.exit_code) == (identity, None, 1)
    times, (x, y, w) = BUILT_IN[name].function, report.laws[2].witness
    assert times(times(x, y), w) != times(x, times(y, w))


def test_fusion_by_hand():
    x, y = (F(1, 2), F(0), F(1, 2)), (F(0), F(3, 4), F(1, 4))
    assert list(BUILT_IN["yager"].function(x, y)) == [F(1, 8), F(3, 8), F(1, 2)]
    assert BUILT_IN["cumulative"].function(x, y) == [F(1, 5), F(3, 5), F(1, 5)]
    assert BUILT_IN["averaging"].function(x, y) == [F(1, 6), F(1, 2), F(1, 3)]
    assert BUILT_IN["cumulative"].function(P, N) == BUILT_IN["averaging"].function(P, N) == list(U)


def test_cumulative_is_associative_on_uncertain_opinions():
    assert one("cumulative", "associativity", on="uncertain").verdict == HOLDS


@pytest.mark.parametrize(
    ("on", "identity", "zero"),
    [
        pytest.param("non-negative", E, P, marks=pytest.mark.slow),
        pytest.param("non-positive", E, N, marks=pytest.mark.slow),
        pytest.param("uncertain", E, None, marks=pytest.mark.slow),
        ("simple-non-negative", E, P),
        pytest.param("simple-non-positive", E, N, marks=pytest.mark.slow),
        ("indifferent", E, U),
        ("bayesian", U, Z),
    ],
)
def test_it_finds_haennis_table(on, identity, zero):
    report = laws("dempster", on=on)
    assert verdicts(report)[:4] == [HOLDS] * 4
    assert [law.element for law in report.laws[3:]] == [identity, zero]


@pytest.mark.slow
def test_dividing_by_zero_is_undefined_and_the_rest_say_where_they_were_checked():
    closure, commutativity, associativity, identity, zero = laws(f"{EXAMPLES}:dempster").laws
    assert (closure.verdict, set(closure.witness)) == ("undefined", {P, N})
    assert "ZeroDivisionError" in closure.note
    for law in (commutativity, associativity):
        assert (law.verdict, law.note) == (HOLDS, "Checked where both sides have a value.")
    assert (identity.element, zero.verdict, zero.element) == (E, VIOLATED, None)


@pytest.mark.parametrize("law", ["commutativity", "associativity"])
def test_a_sliver_is_found(law):
    result = one(f"{EXAMPLES}:dempster_with_a_shortcut", law)
    assert result.verdict == VIOLATED
    assert any(F("0.3141") < x.b < F("0.3142") for x in result.witness)


def test_dividing_by_zero_is_undefined():
    closure = one(f"{EXAMPLES}:dempster", "closure")
    assert (closure.verdict, closure.witness) == ("undefined", (P, N))


def test_an_identity_need_not_be_a_corner():
    def product(x, y):
        masses = [x[0] * y[0], 2 * x[1] * y[1], 4 * x[2] * y[2]]
        return [mass / sum(masses) for mass in masses]

    assert one(product, "identity").element == (F(4, 7), F(2, 7), F(1, 7))


@pytest.mark.slow
def test_an_irrational_identity_is_found_and_written_with_enough_digits():
    def product(x, y):
        masses = [math.sqrt(2) * x[0] * y[0], x[1] * y[1], x[2] * y[2]]
        return [mass / sum(masses) for mass in masses]

    result = one(product, "identity", on="uncertain")
    b, d, i = result.element
    assert (result.verdict, 2 * b * b, d) == (HOLDS, d * d, i)
    assert result.to_json()["element"][0].startswith("0.26120387496374144251")


@pytest.mark.slow
def test_an_irrational_element_that_fails_in_a_sliver_is_no_identity():
    def product(x, y):
        masses = [math.sqrt(2) * x[0] * y[0], x[1] * y[1], x[2] * y[2]]
        return y if 0.31415 < x[0] < 0.31416 else [mass / sum(masses) for mass in masses]

    assert one(product, "identity", on="uncertain").verdict == VIOLATED


@pytest.mark.slow
def test_dividing_by_zero_at_an_irrational_opinion_is_undefined():
    report = laws(lambda x, y: (x[0] + 0 / (2 * x[0] ** 2 - 1), x[1], x[2]), on="bayesian")
    closure = report.to_json()["laws"][0]
    assert closure["verdict"] == "undefined"
    assert closure["witness"][0][0].startswith("0.70710678118654752440")
    assert "~0.7071067812" in str(report)


@pytest.mark.slow
def test_a_guard_against_near_conflict_keeps_associativity():
    def guarded(x, y):
        if math.isclose(x[0] * y[1] + x[1] * y[0], 1):
            raise ValueError("total conflict")
        masses = [(x[k] + x[2]) * (y[k] + y[2]) - x[2] * y[2] for k in (0, 1)] + [x[2] * y[2]]
        return [mass / sum(masses) for mass in masses]

    assert one(guarded, "associativity").verdict == HOLDS


@pytest.mark.slow
def test_a_witness_that_does_not_repeat_is_none():
    calls = [0]

    def now_and_then(x, y):
        calls[0] += 1
        return x if calls[0] % 50 == 0 else E

    assert one(now_and_then, "commutativity").verdict == "unknown"


def with_numpy(x, y):
    x, y = np.array(x), np.array(y)
    masses = x * y + np.array([1, 1, 0]) * (x * y[2] + x[2] * y)
    return masses / masses.sum()


@pytest.mark.slow
def test_numpys_nan_at_total_conflict_is_no_value():
    assert verdicts(laws(with_numpy, timeout=120)) == ["undefined", HOLDS, HOLDS, HOLDS, VIOLATED]


@pytest.mark.slow
def test_what_happens_after_numpys_nan_is_not_taken_on_trust():
    seen = []

    def remembers(x, y):
        masses = with_numpy(x, y)
        if masses[0] != masses[0]:
            seen.append(x)
        return masses

    assert one(remembers, "commutativity").verdict == "unknown"


def test_a_lambda_with_branches():
    report = laws(lambda x, y: x if x[2] <= y[2] else y)
    assert verdicts(report) == [HOLDS, VIOLATED, HOLDS, HOLDS, VIOLATED]


@pytest.mark.slow
def test_no_zero_although_any_finite_set_has_one():
    assert one(lambda x, y: max(x, y), "zero", on="uncertain").verdict == VIOLATED


@pytest.mark.slow
def test_roots_are_followed():
    def geometric(x, y):
        belief, disbelief = math.sqrt(x[0] * y[0]), math.sqrt(x[1] * y[1])
        return belief, disbelief, 1 - belief - disbelief

    assert [one(geometric, law).verdict for law in ("commutativity", "associativity")] == [HOLDS, VIOLATED]


def test_leaving_the_carrier_by_a_hair_is_found_with_a_warning():
    result = one(lambda x, y: (x[0], x[1], x[2] + 1e-20), "closure")
    assert result.verdict == VIOLATED
    assert "floats" in result.warnings[0]


@pytest.mark.slow
def test_what_cannot_be_followed_is_sampled_and_never_holds():
    def noisy_mean(x, y):
        return [math.log(math.exp((a + b) / 2)) for a, b in zip(x, y, strict=True)]

    commutativity = one(noisy_mean, "commutativity")
    assert commutativity.verdict == "unknown"
    assert "math." in commutativity.reason
    assert one(noisy_mean, "associativity").verdict == VIOLATED
    assert one(noisy_mean, "zero").verdict == "unknown"


@pytest.mark.slow
def test_one_sliver_that_cannot_be_followed_prevents_holds():
    def first(x, y):
        return (x[0] + 0 * math.exp(y[0]), x[1], x[2]) if 0.31415 < x[0] < 0.31416 else x

    assert one(first, "closure").verdict == "unknown"


def test_an_operator_with_no_value_anywhere_is_vacuous():
    assert one(lambda x, y: (x[0] / 0, 0, 0), "commutativity").verdict == "vacuous"


def test_none_on_some_pairs_is_no_value():
    assert one(lambda x, y: None if x[0] * y[1] == 1 else x, "closure").witness == (P, N)


@pytest.mark.slow
def test_an_endless_loop_is_unknown():
    def endless(x, y):
        while True:
            pass

    report = laws(endless, timeout=0.5)
    assert (verdicts(report), report.exit_code) == (["unknown"] * 5, 3)


@pytest.mark.parametrize(
    ("operator", "cause"),
    [
        (lambda x: x, r"takes \(x\)"),
        (lambda scores, confidence: scores, r"must be \(x, y\)"),
        (lambda x, y: x[:2], "a tuple of 2"),
        (lambda x, y: x[0], "one number"),
        (lambda x, y: "bdi", "the text"),
        (lambda x, y: None, "returned None"),
        (lambda x, y: x[:2] if 0.31415 < x[0] < 0.31416 else x, "a tuple of 2"),
    ],
)
def test_what_is_no_operator_is_bad_input(operator, cause):
    with pytest.raises(UsageError, match=cause):
        one(operator, "closure")


@pytest.mark.parametrize(
    ("operator", "options", "cause"),
    [
        ("dempstr", {}, "did you mean 'dempster'"),
        ("yager", {"on": "bayes"}, "did you mean 'bayesian'"),
        ("yager", {"timeout": -1}, "timeout"),
        ("missing.py:f", {}, "cannot read missing.py"),
        (combine(P, P), {}, "a name or a function"),
    ],
)
def test_bad_usage(operator, options, cause):
    with pytest.raises(UsageError, match=cause):
        laws(operator, **options)
