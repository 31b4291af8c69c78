"""Users' own claims, from a file and as a notebook declares them."""

import json
from fractions import Fraction
from functools import partial
from pathlib import Path

import pytest

import symagg
from symagg import UsageError, claims
from symagg.claims import catalogue, reals
from symagg.testing import assert_proved

EXAMPLE = Path(__file__).parents[2] / "examples" / "claims.py"
HEAD = "from symagg.claims import claim, reals\n"
claim = partial(claims.claim, scope="all", verdict="proved")


def declared(id, step):
    return f"@claim({id!r}, 'So.', scope='all', verdict='proved')\ndef argument(proof):\n    {step}\n"


@pytest.fixture(autouse=True)
def unseen_by_other_tests(monkeypatch):
    monkeypatch.setattr(catalogue, "_declared", catalogue.all_claims())


def test_a_file_gives_a_proof_and_a_false_steps_witness(cli):
    done = cli("prove", EXAMPLE, "--json")
    true, false = json.loads(done.stdout)["claims"]
    assert (done.returncode, true["verdict"], false["verdict"]) == (1, "proved", "unknown")
    at = {name: Fraction(text) for name, text in false["steps"][0]["values"].items()}
    top, bottom = at["total"] + at["weight"] * at["prior"], at["count"] + at["weight"]
    assert at["mark"] > at["total"] / at["count"] and (top + at["mark"]) / (bottom + 1) <= top / bottom
    assert "mark = " in false["witness"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "has no claim"),
        ("def (", "syntax error"),
        (declared("thm-3.4", "pass"), "built-in claim"),
        (declared("mine", "pass") * 2, "twice"),
        (declared("mine", "1 / 0"), "ZeroDivisionError.*line 4"),
        (declared("mine", "raise SystemExit"), "SystemExit"),
        (declared("mine", "proof.uses('nothing')"), "no claim"),
        (declared("mine", "proof.uses('mine')"), "circle"),
        (declared("mine", "proof.valid('', max(reals('x y')) > 0.5)"), "line 4"),
    ],
)
def test_bad_files(tmp_path, text, cause):
    (tmp_path / "mine.py").write_text(HEAD + text)
    with pytest.raises(UsageError, match=cause):
        symagg.prove(tmp_path / "mine.py")


@pytest.mark.parametrize(("step", "is_advised"), [("reals('x')[0] * 0.5", True), ("len(3)", False)])
def test_only_a_misused_variable_gets_advice_on_variables(tmp_path, step, is_advised):
    (tmp_path / "mine.py").write_text(HEAD + declared("mine", step))
    with pytest.raises(UsageError, match="TypeError") as failure:
        symagg.prove(tmp_path / "mine.py")
    assert ("Fraction(1, 2) for 0.5" in str(failure.value)) == is_advised


@pytest.mark.slow
def test_an_edited_file_is_read_again_and_an_endless_claim_is_stopped(tmp_path):
    file, verdicts = tmp_path / "mine.py", []
    for step in ("proof.fact('', True)", "proof.fact('', False)", "while True: pass"):
        file.write_text(HEAD + declared("mine", step) + declared("next", "proof.uses('mine')"))
        verdicts.append([each.verdict for each in symagg.prove(str(file), timeout=2, jobs=2).claims])
    assert verdicts == [["proved"] * 2, ["unknown"] * 2, ["unknown"] * 2]


@pytest.mark.slow
def test_running_a_cell_again_replaces_its_claim():
    def cell(least):
        @claim("mine/square", "A square is not small.")
        def square(proof):
            (x,) = reals("x")
            proof.valid("It is not.", x * x >= least)

        return square

    claim("mine/corollary", "So it is.")(lambda proof: proof.uses("mine/square"))
    first = cell(0)
    assert_proved(first, "mine")
    cell(1)
    assert [each.verdict for each in symagg.prove("mine").claims] == ["unknown", "unknown"]
    with pytest.raises(AssertionError, match="x = 0"):
        assert_proved("mine/square")
    with pytest.raises(UsageError, match="replaced"):
        symagg.prove(first)
    assert not any(each.is_users for each in catalogue.claims_starting_with([]))


def test_a_check_brings_its_scope_or_its_counterexample():
    def argument_for(combine):
        def rule(profile):  # Of the whole profile, so that no slow lemma about per-paper rules is proved too.
            return {"a": combine(profile.recommendations("a"))}

        return lambda proof: proof.check("", rule, "consensus", reviewers=3, papers=1)

    claim("mine/a", "It keeps consensus.")(argument_for(max))
    claim("mine/b", "It keeps consensus.")(argument_for(sum))
    kept, broken = symagg.prove("mine").claims
    assert kept.verdict == "proved" and "3 reviewers" in kept.scope and kept.assumes
    assert broken.rejected and broken.counterexample.axiom == "consensus"
