"""`symagg check RULE all`."""

import json

import pytest

import symagg


@pytest.mark.slow
def test_violations_come_first_and_what_was_left_out_is_named(cli):
    done = cli("check", "left-median", "all", "--reviewers", 2, "--papers", 2)
    lines = done.stdout.splitlines()
    verdicts = [word for line in lines for word in line.split()[1:2] if word in ("violated", "holds")]
    assert done.returncode == 1 and len(lines) < 45
    assert set(verdicts) == {"violated", "holds"} and verdicts == sorted(verdicts, reverse=True)
    assert "abstention" in done.stdout and "--abstain" in done.stdout


def test_each_verdict_is_that_of_the_axiom_alone():
    flags = {"reviewers": 2, "papers": 2, "look_past": False}
    results = symagg.check("mean", "all", **flags).results
    alone = symagg.check("mean", *(each.axiom for each in results), **flags).results
    assert {"monotonicity", "consensus"} <= {each.axiom for each in results}
    assert [each.verdict for each in results] == [each.verdict for each in alone]


def test_a_sort_key_gets_only_the_axioms_that_need_an_order():
    report = symagg.check(
        lambda scores: (min(scores), max(scores)), "all", reviewers=2, papers=2, look_past=False
    )
    asked = {each.axiom for each in report.results}
    assert "monotonicity" in asked and "consensus" not in asked


@pytest.mark.slow
def test_a_fixture_found_on_ints_is_replayed_on_ints(cli, tmp_path):
    (tmp_path / "rule.py").write_text("def by_index(scores):\n    return [1, 1, 2][max(scores)]\n")
    rule = f"{tmp_path}/rule.py:by_index"
    assert cli("check", rule, "consensus", "--scale", "0..2:1", "--save", tmp_path / "kept").returncode == 1
    done = cli("conform", "--rule", rule, "--fixtures", tmp_path / "kept", "--json")
    assert (done.returncode, json.loads(done.stdout)["passed"]) == (0, 1)
