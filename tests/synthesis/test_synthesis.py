import json
import math
from fractions import Fraction
from itertools import product
from statistics import median

import pytest
from hypothesis import given
from hypothesis import strategies as st

import symagg
from symagg import UsageError
from symagg.runtime import workers
from symagg.synthesis.families import phantom_median

SP = "strategy-proofness"


@pytest.fixture
def in_process(monkeypatch):
    """Jobs run as if this were their worker, which saves starting one for each user's function."""
    monkeypatch.setattr(workers, "listeners", [lambda event: None])


def values(found):
    return [tuple(map(Fraction, rule.values)) for rule in found.rules]


def units(count):
    return [tuple(int(row == column) for column in range(count)) for row in range(count)]


def test_the_strategy_proof_owas_are_the_order_statistics(cli):
    done = cli("synthesize", "consensus", SP, "--family", "owa", "--reviewers", 4, "--json")
    document = json.loads(done.stdout)
    assert (done.returncode, document["verdict"], document["complete"]) == (0, "found", True)
    assert document["rules"] == [{"weights": [str(weight) for weight in unit]} for unit in units(4)]


def test_adding_consistency_is_impossible_and_consensus_is_not_to_blame():
    found = symagg.synthesize("consensus", SP, "consistency", family="owa", reviewers=4)
    assert (found.verdict, found.rules, found.exit_code) == ("impossible", (), 0)
    assert found.impossibility.axioms == (SP, "consistency")
    assert found.impossibility.minimal and found.impossibility.replayed
    assert "No rule of the family" in str(found) and "Every rule" not in str(found)


def test_a_continuum_gives_one_member_and_its_region():
    found = symagg.synthesize("consensus", "consistency", family="owa")
    (weights,) = values(found)
    assert min(weights) > 0 and not found.complete
    assert set(found.region) == {"w1 > 0", "w2 > 0", "w3 > 0", "w4 > 0", "w1 + w2 + w3 + w4 = 1"}


def test_anonymous_weights_are_the_mean():
    found = symagg.synthesize("anonymity", "consensus", family="weighted", reviewers=3)
    assert (values(found), found.complete) == ([(Fraction(1, 3),) * 3], True)


def test_strategy_proof_weights_are_dictators():
    found = symagg.synthesize(SP, family="weighted", reviewers="2..3")
    assert (values(found), found.complete) == (units(3), True)


@given(
    st.integers(1, 6).flatmap(lambda n: st.lists(st.integers(0, 4), min_size=2 * n - 1, max_size=2 * n - 1))
)
def test_the_phantom_formula_is_the_median(numbers):
    scores, phantoms = numbers[: len(numbers) // 2 + 1], numbers[len(numbers) // 2 + 1 :]
    assert phantom_median(scores, sorted(phantoms)) == median(numbers)


def test_every_phantom_median_is_strategy_proof_and_none_is_consistent():
    found = symagg.synthesize(SP, family="phantom-median", reviewers=3)
    assert set(found.region) == {"p1 >= 0", "p2 >= p1", "p2 <= 10"}
    assert symagg.synthesize("consistency", family="phantom-median", reviewers=3).impossibility.replayed


def strategy_proof_tables(marks, outputs):
    panels = list(product(marks, repeat=2))
    for scores in product(*([a] if a == b else outputs for a, b in panels)):
        f = dict(zip(panels, scores, strict=True))
        if all(
            abs(f[lie, b] - a) >= abs(f[a, b] - a) and abs(f[a, lie] - b) >= abs(f[a, b] - b)
            for (a, b), lie in product(panels, marks)
        ):
            yield scores


@pytest.mark.parametrize("top", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_the_tables_are_those_of_brute_force(top):
    found = symagg.synthesize("consensus", SP, family="any", scale=f"0..{top}", reviewers=2, outputs=3)
    outputs = [Fraction(top * step, 2) for step in range(3)]
    assert found.complete
    assert values(found) == list(strategy_proof_tables(range(top + 1), outputs))


def test_tables_are_found_where_neither_the_mean_nor_the_minimum_will_do():
    axioms = "consensus", "anonymity", "consistency"
    found = symagg.synthesize(*axioms, family="any", scale="0..1", reviewers=2, outputs=4, timeout=20)
    assert found.complete
    assert values(found) == [(0, split, split, 1) for split in (Fraction(1, 3), Fraction(2, 3))]


def test_too_few_outputs_for_consistency():
    found = symagg.synthesize("consistency", family="any", scale="0..1", reviewers=2, outputs=2)
    assert found.verdict == "impossible" and found.impossibility.replayed


def squared(scores, parameters):
    return parameters[0] ** 2 * min(scores) + (1 - parameters[0] ** 2) * max(scores)


def needle(scores, parameters):
    return max(scores) if parameters[0] == 0.123457 else sum(scores) / len(scores)


def normalised(scores, parameters):
    return sum(p * s for p, s in zip(parameters, scores, strict=True)) / sum(parameters)


def irrational(scores, parameters):
    return 2 * parameters[0] ** 2 * max(scores)


def opaque(scores, parameters):
    return max(scores) + (1 if parameters[0] < 1 else math.exp(scores[0]))


def partly_opaque(scores, parameters):
    return max(scores) + (parameters[0] if parameters[0] < 1 else math.exp(scores[0]))


@pytest.mark.parametrize(("family", "members"), [(squared, [0, 1]), (needle, [Fraction("0.123457")])])
@pytest.mark.usefixtures("in_process")
def test_nonlinear_and_branching_families(family, members):
    found = symagg.synthesize(SP, family=family, parameters=1, reviewers=2)
    assert (values(found), found.complete) == ([(each,) for each in members], True)


@pytest.mark.slow
def test_a_member_with_no_score_is_ruled_out_and_takes_no_other_with_it():
    found = symagg.synthesize(SP, family=normalised, parameters=2, reviewers=2, papers=1, timeout=5)
    (member,) = values(found)
    assert sorted(member) == [0, 1]


@pytest.mark.usefixtures("in_process")
def test_an_irrational_member_is_not_called_impossible():
    found = symagg.synthesize("consensus", family=irrational, parameters=1, reviewers=2)
    assert (found.verdict, found.exit_code) == ("unknown", 3) and "0.7071" in found.reason


@pytest.mark.parametrize(("family", "verdict"), [(opaque, "unknown"), (partly_opaque, "found")])
@pytest.mark.usefixtures("in_process")
def test_a_family_that_cannot_be_followed_is_never_complete(family, verdict):
    found = symagg.synthesize("consensus", family=family, parameters=1, reviewers=1, papers=1)
    assert (found.verdict, found.complete) == (verdict, False) and "math.exp" in found.reason


def test_continuity_is_not_read_as_two_equal_scores():
    found = symagg.synthesize("continuity", "consensus", SP, family="owa", reviewers=2, papers=1)
    assert (values(found), found.complete) == (units(2), True)


@pytest.mark.slow
def test_a_users_axiom():
    def never_above_the_mean(profile, scores):
        return all(2 * scores[paper] <= sum(profile.recommendations(paper)) for paper in scores)

    found = symagg.synthesize(never_above_the_mean, SP, family="owa", reviewers=2, papers=1)
    assert (values(found), found.complete) == ([(1, 0)], True)


def test_a_vacuous_axiom_is_said_to_be():
    found = symagg.synthesize("consistency", SP, family="owa", reviewers=2, papers=1)
    assert (len(found.rules), found.exit_code) == (2, 3)
    assert found.warnings == ("consistency is vacuous in this scope",)


@pytest.mark.parametrize(
    ("family", "axiom", "scope", "options"),
    [
        ("owa", "consistency", {}, {}),
        pytest.param("weighted", "anonymity", {}, {}, marks=pytest.mark.slow),
        pytest.param("phantom-median", SP, {}, {}, marks=pytest.mark.slow),
        ("any", "consistency", {"scale": "-0.5,1"}, {}),
        ("examples/families.py:blend", SP, {}, {"parameters": 1}),
    ],
)
def test_check_accepts_what_out_writes(tmp_path, family, axiom, scope, options):
    out, scope = tmp_path / "found.py", {"reviewers": "3..3", "papers": 2, **scope}
    symagg.synthesize(axiom, family=family, out=out, **scope, **options)
    assert symagg.check(f"{out}:rule", axiom, **scope).results[0].verdict == "holds"


@pytest.mark.slow
def test_a_family_that_never_returns_is_stopped():
    def endless(scores, parameters):
        return math.factorial(10**9)

    assert symagg.synthesize(SP, family=endless, parameters=1, timeout=1).verdict == "unknown"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"family": "ow"}, "unknown family 'ow'; did you mean 'owa'"),
        ({"family": "any"}, "11.4 entries, and the limit is 256"),
        ({"family": "any", "scale": "0..1", "outputs": 1}, "--outputs must be"),
        ({"family": "owa", "outputs": 3}, "only for --family any"),
        ({"family": "owa", "parameters": 3}, "only for a family of your own"),
        ({"family": "owa", "partial": True}, "--partial varies"),
        ({"family": "owa", "out": "rules.txt"}, "name of a Python file"),
        ({"family": squared}, "needs --parameters"),
        ({"family": squared, "parameters": 0}, "--parameters must be"),
        ({"family": lambda scores: 0, "parameters": 1}, r"must be \(scores, parameters\)"),
        ({"family": "mine.py:f", "parameters": 1, "out": "mine.py"}, "would overwrite"),
    ],
)
@pytest.mark.usefixtures("in_process")
def test_bad_input(options, cause):
    with pytest.raises(UsageError, match=cause):
        symagg.synthesize("consensus", **options)


@pytest.mark.usefixtures("in_process")
def test_an_axiom_that_changes_the_committee_is_refused():
    with pytest.raises(UsageError, match="participation varies"):
        symagg.synthesize("participation", family="owa")


@pytest.mark.slow
def test_eight_reviewers():
    found = symagg.synthesize("consensus", SP, family="owa", reviewers=8)
    assert (values(found), found.complete) == (units(8), True)
