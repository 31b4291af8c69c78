import re
import runpy
from pathlib import Path

import pytest

import symagg
from symagg.fixtures.loading import load_fixtures

WRITER = runpy.run_path(str(Path(__file__).parents[2] / "docs/results/write_losses.py"))


@pytest.mark.slow
def test_the_page_is_up_to_date():
    assert WRITER["PAGE"].read_text("utf-8") == WRITER["Study"]().page(), (
        "run: python docs/results/write_losses.py"
    )


@pytest.mark.slow
def test_each_violation_has_a_fixture_that_its_rule_passes(monkeypatch):
    monkeypatch.chdir(WRITER["ROOT"])
    fixtures = load_fixtures(WRITER["FIXTURES"])
    linked = re.findall(r"\[violated\]\(losses/(.*?)\.json\)", WRITER["PAGE"].read_text("utf-8"))
    assert sorted(each.id for each in fixtures) == sorted(linked)
    for rule in {each.rule for each in fixtures}:
        report = symagg.conform(rule=rule, fixtures=WRITER["FIXTURES"])
        assert report.passed == sum(each.rule == rule for each in fixtures), str(report)
