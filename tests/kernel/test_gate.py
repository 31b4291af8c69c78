"""Only the gate makes a theorem, only from evidence that fits, and no command goes round it."""

import logging
import math
import re
import sys
import time
from dataclasses import replace
from importlib import import_module
from itertools import product
from pathlib import Path

import pytest

import symagg
from symagg import InternalError
from symagg.axioms import built_in_axiom
from symagg.core.scope import ScopeFlags, Size
from symagg.kernel import trust
from symagg.kernel.cases import CaseSplit
from symagg.kernel.gate import Evidence, NoSolution, Theorem, Unsat, admit, deduce, no_solution
from symagg.kernel.statements import Holds, NoWitness, Receipt, conclude
from symagg.problems.cases import setups_of
from symagg.problems.encodings import Encodings
from symagg.problems.layout import Layout
from symagg.problems.problem import Problem
from symagg.problems.queries import Query
from symagg.runtime import workers
from symagg.search import Search
from symagg.search.method import Method
from symagg.search.shrinking import Finding
from symagg.smt.solver import observing, solve
from symagg.smt.terms import variable
from symagg.usercode.loading import load_rule
from symagg.witnesses.replay import replay
from tests.kernel.forging import problem_of

PACKAGE = Path(symagg.__file__).parent
X = variable("x")
ONE_REVIEW, TWO_REVIEWS = Size(1, 1, 0, 1), Size(2, 2, 0, 1)


def searched(problem):
    search = Search(problem, time.monotonic() + 60)
    search.run()
    return search


def absurdity():
    return no_solution(solve(X > 0, X < 0, timeout=10))


def test_a_theorem_cannot_be_made_or_changed():
    with pytest.raises(InternalError, match="only the gate"):
        Theorem(NoSolution(True))
    with pytest.raises(InternalError, match="only the gate"):
        replace(absurdity(), statement=NoSolution(True))
    with pytest.raises(AttributeError):
        absurdity().statement = NoSolution(True)


def test_an_answer_is_evidence_only_if_it_is_unsat_and_for_its_own_formula():
    assert absurdity().assumes == {trust.SOLVER}
    for answer in (solve(X > 0, timeout=10), solve(X > 0, X < 0, timeout=0)):
        assert no_solution(answer) is None
        with pytest.raises(InternalError, match="no evidence"):
            admit(NoSolution(answer.formula), Unsat(answer))
    with pytest.raises(InternalError, match="no evidence"):
        admit(NoSolution(X > 1), absurdity().evidence)


def test_a_deduction_needs_theorems_and_proved_lemmas_and_is_no_verdict():
    for theorems, lemmas in (([], ()), (["proved"], ()), ([absurdity()], ["lemma/wishful"])):
        with pytest.raises(InternalError):
            deduce("anything", theorems, lemmas)
    with pytest.raises(InternalError, match="no verdict"):
        Search(problem_of(), math.inf).blank().proved_by(deduce("it holds", [absurdity()]))


def test_holds_needs_every_size_and_the_premise():
    search = searched(problem_of(reviewers=2, papers=1))
    holds = Holds(search.problem)
    assert len(holds.obligations()) == 3 and conclude(holds, search.known)
    for missing in holds.obligations():
        assert conclude(holds, {key: each for key, each in search.known.items() if key != missing}) is None
    assert conclude(Holds(problem_of(reviewers=2, papers=1)), search.known) is None
    swapped = dict.fromkeys(search.known, search.known[NoWitness(search.problem, ONE_REVIEW)])
    with pytest.raises(InternalError, match="no evidence"):
        conclude(holds, swapped)


def test_a_size_needs_every_case_closed_by_its_own_query():
    problem = problem_of(axiom="strategy-proofness")
    statement = NoWitness(problem, TWO_REVIEWS)
    split = CaseSplit(statement, Encodings(problem, math.inf))
    false = no_solution(solve(False, timeout=1))
    has_scores = split.next_case()
    split.close(has_scores, next(has_scores.queries()), false, false)
    assert not split.proves(statement), "a case is still to come"
    question = split.next_case()
    assert split.next_case() is None
    with pytest.raises(InternalError, match="no evidence"):
        admit(statement, split)
    for query in (next(question.queries()), Query([False], proves=True, refutes=True)):
        with pytest.raises(InternalError, match="do not close"):
            split.close(question, query, false, false)


def test_a_receipt_is_for_its_own_problem_and_size():
    search = searched(problem_of(reviewers=1, papers=1))
    receipt = Receipt.of(search.known[NoWitness(search.problem, ONE_REVIEW)])
    assert admit(NoWitness(problem_of(reviewers=1, papers=1), ONE_REVIEW), receipt).methods == {"solver"}
    for other in (
        NoWitness(search.problem, TWO_REVIEWS),
        NoWitness(problem_of("max", reviewers=1, papers=1), ONE_REVIEW),
    ):
        with pytest.raises(InternalError, match="no evidence"):
            admit(other, receipt)


@pytest.fixture
def in_this_process(monkeypatch):
    monkeypatch.setattr(workers, "listeners", [lambda event: None])


class Shut(BaseException):
    pass


COMMANDS = {
    "check": lambda: symagg.check("mean", "consensus"),
    "vacuous": lambda: symagg.check("mean", "continuity", integers=True),
    "table": lambda: symagg.table("lpq:1,1", axiom="efficiency"),
    "compare": lambda: symagg.compare("mean", "lpq:2,2"),
    "minimal": lambda: symagg.check(lambda scores: scores[0] + 1, "consensus"),
    "bound": lambda: symagg.bound("mean", delta=4, reviewers=2, papers=1),
    "synthesize": lambda: symagg.synthesize("anonymity", family="weighted", reviewers=2, papers=1),
    "impossible": lambda: symagg.synthesize(family="owa", reviewers=2, papers=2),
    "laws": lambda: symagg.laws("yager", on="bayesian"),
    "derive": lambda: symagg.derive("associativity"),
    "regenerate": lambda: symagg.regenerate(check=True),
    "prove": lambda: symagg.prove("lemma/chords"),
}
FINAL_STATEMENT = {
    "check": "HoldsForAnyPapers",
    "vacuous": "Vacuous",
    "table": "HoldsForAnyPapers",
    "compare": "HoldsForAnyPapers",
    "minimal": "Minimal",
    "bound": "the upper bound at every size",
    "synthesize": "no other member passes",
    "impossible": "no other member passes",
    "laws": "commutativity: holds",
    "derive": "The two closed forms",
    "regenerate": "NoSolution",
    "prove": "NoSolution",
}


@pytest.mark.parametrize("name", COMMANDS)
def test_no_command_goes_round_the_gate(name, in_this_process, monkeypatch):
    """With the gate shut to the command's own statement, the command cannot end."""

    def shut(statement, evidence):
        if getattr(statement, "text", type(statement).__name__).startswith(FINAL_STATEMENT[name]):
            raise Shut
        return admit(statement, evidence)

    import_module("symagg.operators.face_search")
    for module in [each for key, each in sys.modules.items() if key.startswith("symagg.")]:
        if getattr(module, "admit", None) is admit:
            monkeypatch.setattr(module, "admit", shut)
    with pytest.raises(Shut):
        COMMANDS[name]()


def sources_with(pattern):
    files = (path for path in PACKAGE.rglob("*.py") if re.search(pattern, path.read_text("utf-8")))
    return {path.relative_to(PACKAGE).as_posix() for path in files}


def test_nothing_else_reads_an_unsat_as_a_proof():
    hands_them_to_the_gate = {"encoding/paths.py", "encoding/piecewise.py", "enumeration/deciding.py"}
    assert sources_with('"unsat"') == {
        "kernel/gate.py",
        "smt/solver.py",
        "runtime/cross_check.py",
        "smooth/branching.py",  # It makes such answers.
        *hands_them_to_the_gate,
    }


def test_the_internals_page_lists_every_kind_of_evidence():
    page = (PACKAGE.parent / "docs" / "internals.md").read_text("utf-8")
    texts = [path.read_text("utf-8") for path in PACKAGE.rglob("*.py")]
    kinds = {name for text in texts for name in re.findall(r"class (\w+)\(Evidence\)", text)}
    assert len(kinds) > 5 and [name for name in kinds if f"`{name}`" not in page] == []


class EveryProfile(Evidence):
    methods, assumes = ("trying all",), ("the replay is right",)

    def __init__(self, statement):
        self.statement = statement

    def proves(self, statement):
        return statement == self.statement


class TryingAll(Method):
    def __init__(self, solver):
        self.problem = solver.problem

    def attempt(self, size, solver_has_failed):
        marks = self.problem.scope.marks
        for setup in setups_of(self.problem, size, frozenset()):
            layout = Layout(self.problem, setup, 0)
            names = [each.name for each in layout.unknowns]
            for point in product(map(marks.value, range(marks.count)), repeat=len(names)):
                if witness := replay(layout, dict(zip(names, point, strict=True))):
                    return Finding(witness)
        return EveryProfile(NoWitness(self.problem, size))


def test_a_new_kind_of_evidence_needs_no_change_to_the_search(verdict, monkeypatch):
    monkeypatch.setattr("symagg.search.verdicts.METHODS", [TryingAll])
    result = verdict("mean", "consensus", scale="0..2:1", reviewers=2)
    assert (result.verdict, result.methods) == ("holds", ("trying all",))
    assert "the replay is right" in result.assumes
    result = verdict("mean", "strategy-proofness", scale="0..2:1", reviewers=2)
    assert (result.verdict, result.minimal) == ("violated", True)


def never_negative(scores):
    return -1 if scores[0] < -5 else max(scores) - (abs(scores[0] - scores[-1]) < 0)


def test_a_second_solver_sees_every_obligation(in_this_process):
    rule = load_rule(never_negative)
    problem = Problem((rule,), built_in_axiom("consensus"), ScopeFlags(reviewers=2).scope())
    seen = set()
    with observing(lambda script, status: status == "unsat" and seen.add(script.text)):
        theorem = searched(problem).theorem
    texts = {
        leaf.evidence.answer.script().text for leaf in theorem.leaves() if isinstance(leaf.evidence, Unsat)
    }
    assert texts <= seen
    assert any("(assert false)" in text for text in texts), "a query that folds"
    assert any("input0" in text for text in texts), "a pruned path"


def test_minimal_needs_the_comparison_with_the_untouched_function(verdict, monkeypatch):
    from symagg.usercode.stand_ins.table import STAND_INS

    monkeypatch.setitem(STAND_INS, id(math.ceil), (math.ceil, lambda number: number))
    result = verdict(lambda scores: math.ceil(scores[0]) + len(scores) - 1, "consensus")
    assert (result.verdict, result.minimal, result.settled) == ("violated", False, ())


def test_a_result_says_what_it_takes_on_trust(verdict):
    result = verdict("mean", "consistency")
    assert result.methods == ("solver",)
    assert {"lemma/sorted-matching", "lemma/strict-domination"} <= set(result.lemmas)
    assert set(result.assumes) == {trust.SOLVER, trust.READING, *trust.assumed_by(result.lemmas)}
    assert str(result).splitlines()[-1].startswith("Taken on trust: Z3 is right; ")
    assert trust.READING not in verdict("lpq:2,2", "consensus").assumes


@pytest.mark.slow
def test_the_log_has_each_size_reduction_and_query(cli, caplog):
    done = cli("check", "median", "efficiency", "--reviewers", 2, "-v", "--json")
    for line in (
        r"2 reviewers, 2 papers: proved, \d+\.\d+ s",
        "reductions: .*sorted panels",
        r"query .*: unsat, \d",
    ):
        assert re.search(line, done.stderr)
    assert done.stdout.startswith("{") and not cli("check", "median", "efficiency").stderr
    with caplog.at_level(logging.INFO, "symagg"):
        symagg.check("median", "consensus")
    assert "follows from fewer papers" in caplog.text and "query" not in caplog.text
