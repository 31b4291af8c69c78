import shlex
import shutil
import sys
from pathlib import Path

import pytest

import symagg
from symagg.fixtures.loading import load_fixtures

EXAMPLES = Path(__file__).parents[2] / "examples"


def assert_passes_just(report, is_served):
    statuses = {each.id: "passed" if is_served(each.rule) else "unsupported" for each in load_fixtures()}
    assert {each.id: each.status for each in report.results} == statuses, str(report)
    assert report.exit_code == 0


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")
def test_the_javascript_engine_conforms_on_per_paper_and_opinion_rules():
    report = symagg.conform("node", EXAMPLES / "engine.js", timeout=60)
    assert_passes_just(report, lambda rule: not rule.startswith(("lpq", "linear", "calibrated")))


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")
@pytest.mark.parametrize(("rule", "expected"), [("left-median", "holds"), ("median", "violated")])
def test_the_javascript_engine_is_judged_on_every_profile(rule, expected):
    engine = shlex.join(["node", str(EXAMPLES / "engine.js")])
    (result,) = symagg.check(rule, "strategy-proofness", engine=engine, scale="1..5:1", papers=1).results
    assert (result.verdict, result.minimal) == (expected, expected == "violated")


@pytest.mark.slow
def test_the_cvxpy_engine_conforms_on_lpq():
    report = symagg.conform(sys.executable, EXAMPLES / "cvxpy_engine.py", timeout=60)
    assert_passes_just(report, lambda rule: rule.startswith("lpq"))
