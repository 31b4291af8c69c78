"""Coq as a second checker."""

import json
import math
import re
import shutil
from pathlib import Path

import pytest

import symagg
from symagg.certificates.coq import running
from symagg.certificates.coq.replay import module
from symagg.certificates.coq.statement import Statement
from symagg.certificates.prover.refuting import certificate_for
from symagg.claims import reals
from symagg.kernel import checker
from symagg.kernel.obligations import stated
from symagg.smt import terms
from tests.certificates.folders import CERTIFICATE, FORMULA, obligation, with_one_verdict
from tests.certificates.formulas import KINDS, text_of
from tests.certificates.test_soundness import proofs

STORED = Path(__file__).with_name("format-1")
needs_coq = pytest.mark.skipif(not shutil.which("coqc"), reason="Coq is not installed")


def test_without_coq_it_is_bad_input(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(symagg.UsageError, match="`coqc` is not on the PATH"):
        symagg.verify(STORED, coq=True)


def test_the_statement_follows_the_text():
    text = """(declare-const x Real) (declare-const k Int) (declare-fun f (Real) Real)
    (assert (or (< (f x) (/ 1.0 3.0)) (not (= (ite true x (- 2.5)) (* 2.0 (to_real k)))))) (check-sat)"""
    assert [line.removeprefix("Definition ") for line in Statement(text).lines] == [
        "s0 := real m 0.",
        "s1 := IZR (integer m 1).",
        "s2 := function m 0 [s0].",
        "s3 := Rlt s2 (1 / 3).",
        "s4 := choose True s0 (-5 / 2).",
        "s5 := (2) * s1.",
        "s6 := eq s4 s5.",
        "s7 := ~ s6.",
        "s8 := s3 \\/ s7 \\/ False.",
        "formula := all_hold m [s8].",
    ]


def test_no_word_of_the_folder_reaches_coq():
    steps = json.loads(CERTIFICATE)["steps"]
    hostile = FORMULA.replace(" x", " |*) Axiom boom : False. (*|")
    assert module("M", hostile, steps) == module("M", FORMULA, steps)


@pytest.mark.slow
@needs_coq
def test_coq_proves_every_kind_of_step(tmp_path):
    folder = shutil.copytree(STORED, tmp_path / "folder")
    before = sorted(folder.rglob("*"))
    report = symagg.verify(folder, coq_file=tmp_path / "kept.v", timeout=300)
    coq = report.to_json()["coq"]
    assert (report.exit_code, coq["fault"]) == (0, None) and coq["proved"] == coq["certificates"] > 3
    assert coq["tables"] > 0 and sorted(folder.rglob("*")) == before
    assert not re.search("Admit|admit|Axiom|Parameter", (tmp_path / "kept.v").read_text())


@pytest.mark.slow
@needs_coq
def test_coq_proves_random_certificates():
    pairs = [pair for kind in KINDS for pair in proofs(kind)]
    modules = [module(f"M{k}", text_of(x), json.loads(y)["steps"]) for k, (x, y) in enumerate(pairs)]
    assert running.run(running.source_of(modules), 300) == (len(pairs), None)


@pytest.mark.slow
@needs_coq
def test_coq_catches_a_fault_in_the_python_checker(tmp_path, monkeypatch):
    def backwards(self, formula, honest=checker.Clauses.literal):
        return honest(self, ["<=", *formula[1:]] if formula[0] == ">=" else formula)

    wrong = obligation(tmp_path, FORMULA.replace("(<= x 0)", "(>= x 0)"))
    with_one_verdict(tmp_path, obligation(tmp_path), wrong)
    monkeypatch.setattr(checker.Clauses, "literal", backwards)
    assert symagg.verify(tmp_path).exit_code == 0
    report = symagg.verify(tmp_path, coq=True, timeout=300)
    assert (report.exit_code, report.coq.proved) == (1, 1) and "Coq refuses it" in str(report)


@needs_coq
def test_running_out_of_time_is_no_proof():
    report = symagg.verify(STORED, coq=True, timeout=0.001)
    assert (report.exit_code, report.coq.proved) == (3, 0) and "timeout" in str(report)


def test_a_literal_speaks_of_the_unknowns_of_the_statement():
    text = module("M", FORMULA, json.loads(CERTIFICATE)["steps"])
    inequalities = re.findall(r"Definition L\d+ .*0 <= (.*)", text)
    assert len(inequalities) == 2 and all("s0" in each for each in inequalities)


def test_equal_arguments_are_shown_from_both_of_their_inequalities():
    x, y, z = reals("x y z")
    formula = stated(x <= y, y <= x, terms.apply("f", x, z + x) < terms.apply("f", y, z + y)).formula
    text = module("M", formula, json.loads(certificate_for(formula, math.inf))["steps"])
    assert set(re.findall(r"revert (h\S+ h\S+)\.", text)) == {"h1 h2", "h3 h4"}
