"""Jobs, sweeps, the second solver, and what is left when something is killed."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

import pytest

import symagg
from symagg.core.scope import ScopeFlags
from symagg.runtime import cross_check, workers
from symagg.runtime.executors import pool_for
from symagg.search import scheduling
from symagg.search.requests import Request, decide
from symagg.search.sweeps import read_verdict

SLOW_RULE = """
import os, pathlib, time
def rule(scores):
    if len(scores) > 1 and scores[0] == scores[1]:
        pathlib.Path(__file__).with_name("pid").write_text(str(os.getpid()))
        time.sleep(600)
    return scores[0]
"""


def wait_for(condition):
    for _ in range(1200):
        if outcome := condition():
            return outcome
        time.sleep(0.05)
    pytest.fail("it never happened")


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True, check=False)
    return state.stdout.strip()[:1] not in ("", "Z")


@pytest.mark.slow
@pytest.mark.parametrize("jobs", ["1", "2"])
@pytest.mark.parametrize("victim", ["interrupt", "solver", "parent"])
def test_killing_midway_leaves_no_orphan_no_file_and_no_verdict(victim, jobs, tmp_path):
    (tmp_path / "slow.py").write_text(SLOW_RULE)
    arguments = [
        "check",
        "slow.py:rule",
        "consensus",
        "--json",
        "--save",
        "out",
        "--jobs",
        jobs,
        "--timeout",
        "15",
    ]
    with subprocess.Popen(
        [sys.executable, "-m", "symagg", *arguments],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        worker = int(wait_for(lambda: (tmp_path / "pid").exists() and (tmp_path / "pid").read_text()))
        os.kill(
            worker if victim == "solver" else command.pid,
            signal.SIGINT if victim == "interrupt" else signal.SIGKILL,
        )
        output = command.communicate()[0]
    wait_for(lambda: not is_running(worker))
    assert not (tmp_path / "out").exists()
    if victim == "solver":
        (result,) = json.loads(output)["results"]
        assert (command.returncode, result["verdict"], result["reason"]) == (
            3,
            "unknown",
            "the worker process died",
        )
    else:
        assert (output, command.returncode) == (b"", 130 if victim == "interrupt" else -signal.SIGKILL)


@pytest.mark.slow
def test_a_timeout_keeps_the_sizes_that_were_settled():
    (result,) = symagg.check("lpq:2,2", "consensus-with-scores", reviewers=40, papers=20, timeout=5).results
    assert result.verdict == "unknown"
    assert 0 < len(result.settled) < len(result.scope.sizes())


@pytest.mark.slow
def test_jobs_and_executors_give_the_same_output():
    alone = symagg.table("mean", "median").to_json()
    assert symagg.table("mean", "median", jobs=2).to_json() == alone
    with ProcessPoolExecutor(2, mp_context=get_context("spawn")) as executor:
        assert symagg.table("mean", "median", executor=executor).to_json() == alone


@pytest.mark.parametrize("axiom", ["consensus", "strategy-proofness"])
def test_spreading_the_sizes_gives_the_same_verdict(axiom):
    request = Request(("examples/rules.py:veto",), axiom, ScopeFlags(scale="3..9"), 60, owner="test")
    alone = decide(request)
    with pool_for(jobs=2) as pool:
        spread = scheduling._by_sizes(request, replace(alone, settled=(), counterexample=None), pool)
    assert spread == alone


@pytest.mark.slow
def test_a_cluster_survives_a_killed_worker(tmp_path):
    distributed = pytest.importorskip("distributed")
    rules = ("mean", "median", "min", "lpq:2,2")
    alone = symagg.table(*rules).to_json()
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        victim = next(iter(cluster.workers.values())).pid
        killer = threading.Thread(
            target=lambda: wait_for(lambda: any(tmp_path.iterdir())) and os.kill(victim, signal.SIGKILL)
        )
        killer.start()
        assert symagg.table(*rules, scheduler=cluster.scheduler_address, sweep=tmp_path).to_json() == alone
        killer.join()
    assert not is_running(victim)


def test_a_sweep_goes_on_from_its_finished_verdicts(tmp_path):
    first = symagg.table("weighted-mean", axiom=["consensus", "efficiency"], sweep=tmp_path)
    heard = []
    assert (
        symagg.table(
            "weighted-mean", axiom=["consensus", "efficiency"], sweep=tmp_path, progress=heard.append
        )
        == first
    )
    assert not heard
    symagg.table("weighted-mean", axiom="consensus", reviewers=2, sweep=tmp_path, progress=heard.append)
    assert heard


def test_an_edited_rule_never_gets_an_old_verdict(tmp_path):
    (tmp_path / "own.py").write_text(
        "import pathlib\nfrom more import shift\n"
        "BY = int(pathlib.Path(__file__).with_name('by.txt').read_text())\n"
        "def rule(scores):\n    return shift(scores[0]) + BY\n"
    )
    verdicts = []
    for by, shift in (("0", "0"), ("1", "0"), ("0", "100"), ("0", "0")):
        (tmp_path / "by.txt").write_text(by)
        (tmp_path / "more.py").write_text(f"def shift(score):\n    return score + {shift}\n")
        verdicts += symagg.check(
            f"{tmp_path}/own.py:rule", "consensus", sweep=tmp_path / "sweep", look_past=False
        ).results
    assert [each.verdict for each in verdicts] == ["holds", "violated", "violated", "holds"]
    assert len(list((tmp_path / "sweep").iterdir())) == 3


def test_a_saved_verdict_of_format_1_opens_whole(tmp_path):
    frozen = Path(__file__).with_name("sweep-format-1.json")
    opened, stored = read_verdict(frozen).to_json(), json.loads(frozen.read_text())["result"]
    assert opened.pop("scope") == stored.pop("scope") | {"any_number_of_reviewers": False}
    assert opened.items() >= stored.items()
    (tmp_path / "newer.json").write_text('{"format": 2}')
    with pytest.raises(symagg.UsageError, match="`format` is 2"):
        read_verdict(tmp_path / "newer.json")


def test_each_exported_query_stands_alone_with_its_status(tmp_path):
    import z3

    symagg.check("median", "efficiency", "strategy-proofness", smtlib=tmp_path)
    statuses = set()
    for path in tmp_path.iterdir():
        solver = z3.Solver()
        solver.from_file(str(path))
        statuses.add(status := str(solver.check()))
        assert path.read_text().startswith(f"(set-info :status {status})\n(set-logic ")
    assert statuses == {"sat", "unsat"}


def test_cvc5_confirms_and_a_contradiction_withdraws_the_verdict(monkeypatch):
    pytest.importorskip("cvc5")
    (result,) = symagg.check("median", "efficiency", cross_check=True).results
    assert (result.verdict, result.cross_check.undecided, result.cross_check.contradicted) == ("holds", 0, 0)
    assert result.cross_check.confirmed > 0
    assert workers.run(cross_check.ask_cvc5, "(set-logic QF_LRA)(assert true)", timeout=60) == "sat"
    assert workers.run(cross_check.ask_cvc5, "(set-logic QF_LRA)(assert", timeout=60) == "unknown"
    monkeypatch.setattr(cross_check, "_asked", lambda text: "sat")
    (result,) = symagg.check("median", "efficiency", cross_check=True).results
    assert (result.verdict, result.settled) == ("unknown", ())
    assert "CONTRADICTION" in str(result)


@pytest.mark.slow
def test_cvc5_contradicts_none_of_the_proofs():
    pytest.importorskip("cvc5")
    claims = symagg.prove(cross_check=True)
    total = cross_check.CrossCheck.total(claim.cross_check for claim in claims.claims)
    assert (claims.exit_code, total.contradicted) == (0, 0)
    assert total.confirmed > total.undecided
