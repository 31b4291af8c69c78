import json
import math
import time
from fractions import Fraction as F
from pathlib import Path

import pytest

from symagg import UsageError, laws
from symagg.operators.carriers import read_carrier
from symagg.operators.law_verdicts import settle

EXAMPLES = Path(__file__).parents[2] / "examples"
HOLDS, VIOLATED = "holds", "violated"


def one(operator, law, on="0..1", other=None):
    return settle(operator, read_carrier(on).without_z(), law, None, time.monotonic() + 60, other)


def example(name):
    return f"{EXAMPLES}/{name}"


def test_numbers_are_written_as_numbers(cli):
    asked = ["--law", "identity", "--law", "zero", "--law", "idempotence"]
    done = cli("laws", example("t_norms.py:einstein_sum"), "--on", "0..1", *asked, "--json")
    found = [(law["verdict"], law["element"], law["witness"]) for law in json.loads(done.stdout)["laws"]]
    assert found == [(HOLDS, "0", None), (HOLDS, "1", None), (VIOLATED, None, ["1/2"])]
    assert done.returncode == 1


def test_leaving_the_range_is_violated_with_the_operands():
    closure = one(lambda a, b: a + b, "closure", "-2..3")
    assert (closure.verdict, closure.witness) == (VIOLATED, (-2, -2))
    assert "x * y = -4" in closure.note
    assert not closure.warnings


def test_a_fall_is_seen_on_floats():
    falling = one(lambda x, y: math.cos(x + y), "monotonicity")
    assert (falling.verdict, falling.warnings) == (VIOLATED, ())


def test_an_operator_for_another_simplex_is_bad_input():
    with pytest.raises(UsageError, match=r"values to unpack.*a tuple of 4 numbers"):
        one(example("fusion.py:cumulative"), "closure", "simplex:4")


def test_an_identity_inside_the_range_is_found():
    assert one(lambda x, y: x * y * 7 / 3, "identity").element == F(3, 7)


@pytest.mark.parametrize("law", ["idempotence", "bisymmetry", "monotonicity"])
def test_a_mean_has_the_laws_of_a_mean_unless_a_sliver_spoils_them(law):
    assert one(example("operators.py:halfway"), law).verdict == HOLDS
    assert one(lambda x, y: y * y / 2 if 0.31415 < y < 0.31416 else (x + y) / 2, law).verdict == VIOLATED


def test_bisymmetry_follows_from_laws_with_fewer_operands():
    assert one(lambda x, y: x * y / max(x, y, 0.5), "bisymmetry").verdict == HOLDS


@pytest.mark.parametrize(
    "operator",
    [
        lambda x, y: abs(x - y),
        lambda x, y: x if abs(x - 0.5) >= abs(y - 0.5) else y,
        lambda x, y: 2 + x * y if max(x, y) <= 1 else 5 if min(x, y) <= 1 else max(x, y),
    ],
    ids=["not associative", "not commutative", "not closed"],
)
def test_bisymmetry_needs_each_of_those_laws(operator):
    assert one(operator, "bisymmetry").verdict == VIOLATED


def test_operands_go_by_position():
    assert one(lambda y, x: y, "distributivity", other=lambda x, y: x * y).verdict == VIOLATED
    assert one(lambda y, x: x, "distributivity", other=lambda x, y: x * y).verdict == HOLDS


def test_an_identity_of_polynomials_does_not_hide_a_fault_on_an_edge():
    def product(x, y):
        return 0.5 if x == 0 and y * 1000 == 317 else x * y

    assert one(product, "commutativity").witness in ((0, F(317, 1000)), (F(317, 1000), 0))


@pytest.mark.slow
def test_an_open_world_has_the_empty_set_as_its_zero():
    report = laws(example("fusion.py:smets"), on="simplex:4")
    assert [law.element for law in report.laws[3:]] == [(0, 0, 1, 0), (0, 0, 0, 1)]
    assert report.exit_code == 0


@pytest.mark.slow
def test_three_hypotheses_are_associative_where_there_is_a_value():
    law = one(example("fusion.py:dempster_on_any_frame"), "associativity", "simplex:7")
    assert law.verdict == HOLDS
    assert "where both sides have a value" in law.note
    assert "has none: it raised ZeroDivisionError" in law.note


@pytest.mark.parametrize(("name", "verdict"), [("plausibility", HOLDS), ("pignistic", VIOLATED)])
def test_haennis_transformations_are_told_apart(name, verdict):
    assert one("dempster", "homomorphism", "uncertain", example(f"operators.py:{name}")).verdict == verdict


def test_a_built_in_operator_has_no_value_on_what_is_no_opinion():
    assert one("dempster", "homomorphism", "bayesian", lambda x: [2 * m for m in x]).verdict == "vacuous"


@pytest.mark.slow
@pytest.mark.parametrize("law", ["distributivity", "homomorphism"])
def test_a_second_function_that_is_not_followed_in_a_sliver_prevents_holds(law):
    def same(x):
        return x + 0 * math.exp(x) if 0.31415 < x < 0.31416 else x

    other = same if law == "homomorphism" else lambda x, y: same(x)
    assert one(lambda x, y: x * y, law, other=other).verdict == "unknown"


@pytest.mark.slow
def test_rounding_on_a_wide_range_is_no_witness():
    def mean(x, y):
        return math.exp(math.log((x + y) / 2))

    assert one(mean, "idempotence", "1..1e15").verdict == "unknown"


@pytest.mark.slow
def test_the_timeout_is_for_all_laws():
    def endless(x, y):
        while True:
            pass

    started = time.monotonic()
    assert laws(endless, on=(0, 1), timeout=3).exit_code == 3
    assert time.monotonic() - started < 10


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"law": "idempotent"}, "did you mean 'idempotence'"),
        ({"law": []}, "no law"),
        ({"law": "distributivity"}, "needs --over"),
        ({"law": "homomorphism"}, "needs --map"),
        ({"over": "yager"}, "only for --law distributivity"),
        ({"law": "distributivity", "over": "yager"}, "on opinions"),
        ({"law": "distributivity", "over": lambda x: x}, r"must be \(x, y\)"),
        ({"law": "homomorphism", "map": lambda x, y: x}, r"this map must be \(x\)"),
        ({"law": "homomorphism", "map": "yager"}, "needs a function"),
        ({"law": "homomorphism", "map": lambda x: (x, x)}, "must return one number"),
        ({"law": "monotonicity", "on": "simplex:3"}, "give a range"),
        ({"law": "homomorphism", "map": lambda x: x[0]}, "Each is one number here; see --on"),
        ({"law": "distributivity", "over": lambda x, y: x * y, "on": "simplex:2"}, "fails on all operands"),
        ({"on": "simplex:1"}, "K from 2"),
        ({"on": "simplex"}, "K from 2"),
        ({"on": "1..0"}, "reversed"),
        ({"on": "1..5:1"}, "steps"),
    ],
)
def test_bad_input(options, cause):
    with pytest.raises(UsageError, match=cause):
        laws(lambda x, y: x, **{"on": "0..1", **options})
