import json
import subprocess
import sys

import pytest

import symagg
from symagg import UsageError


@pytest.fixture
def rules(tmp_path):
    path = tmp_path / "rules.py"
    path.write_text(
        "print('loading')\n"
        "def noisy(scores):\n    print(scores)\n    return scores[0] + 1\n"
        "def wrong(marks, count):\n    return 0\n"
        "def text(scores):\n    return 'accept'\n"
        "def key(scores):\n    return max(scores), min(scores)\n"
        "def endless(scores):\n    while True:\n        pass\n"
        "NUMBER = 3\n"
    )
    (tmp_path / "broken.py").write_text("def rule(scores:\n")
    return path


def test_json_exit_code_and_saved_fixture(cli, tmp_path):
    done = cli("check", "L(2,2)", "consensus", "strategy-proofness", "--json", "--save", tmp_path)
    kept, broken = json.loads(done.stdout)["results"]
    assert done.returncode == 1
    assert (kept["rule"], kept["verdict"], kept["counterexample"]) == ("lpq:2,2", "holds", None)
    assert kept["scope"]["reviewers"] == [1, 4]
    assert (broken["verdict"], broken["minimal"], broken["warnings"]) == ("violated", True, [])
    (saved,) = tmp_path.iterdir()
    assert json.loads(saved.read_text()) == broken["counterexample"]
    assert broken["counterexample"]["cases"][0] == {
        "reviews": [
            {"reviewer": "1", "paper": "a", "criteria": [], "overall": "1"},
            {"reviewer": "2", "paper": "a", "criteria": [], "overall": "0"},
        ],
        "expected": {"a": "1/2"},
    }


def test_what_a_rule_prints_stays_out_of_the_json(cli, rules):
    done = cli("check", f"{rules}:noisy", "consensus", "--json")
    assert json.loads(done.stdout)["results"][0]["verdict"] == "violated"


def test_exit_codes(cli):
    assert cli("check", "mean", "consensus").returncode == 0
    assert cli("check", "mean", "efficiency", "--papers", "1").returncode == 3
    assert cli("table", "mean", "--axiom", "strategy-proofness").returncode == 0
    assert cli("compare", "mean", "median").returncode == 1
    done = cli("check", "meen")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == "symagg: error: unknown rule 'meen'; did you mean 'mean'?\n"


@pytest.mark.parametrize(
    ("arguments", "flags", "cause"),
    [
        (["mean", "concensus"], {}, "did you mean 'consensus'"),
        (["lpq:0.5,2"], {}, "below 1"),
        (["lpq:2"], {}, "two exponents"),
        (["mean", "decision-strategy-proofness"], {}, "is written"),
        (["mean", "abstention"], {}, "needs --abstain"),
        (["mean"], {"scale": "10..0"}, "reversed"),
        (["mean"], {"scale": "3..3"}, "empty"),
        (["mean"], {"scale": "0..5:2"}, "step"),
        (["mean"], {"scale": "0.2..0.8", "integers": True}, "no whole number"),
        (["mean"], {"reviewers": "5..3"}, "reversed"),
        (["mean"], {"papers": 0}, "empty"),
        (["trimmed-mean"], {"reviewers": 2}, "empty"),
        (["mean"], {"reviewers": 10**6}, "limit of 100"),
        (["mean", "consensus-with-scores"], {"criteria": 0}, "needs criteria"),
        (["mean"], {"timeout": 0}, "--timeout"),
        (["mean"], {"jobs": 0}, "--jobs"),
        (["mean"], {"reviewer": 3}, "did you mean 'reviewers'"),
        (["mean"], {"engine": "no-such-program"}, "cannot start"),
        (["{folder}/absent.py:rule"], {}, "cannot read"),
        (["{folder}/broken.py:rule"], {}, "syntax error .* line 1"),
        (["{folder}/rules.py"], {}, "FILE.py:NAME"),
        (["{folder}/rules.py:noisey"], {}, "did you mean 'noisy'"),
        (["{folder}/rules.py:NUMBER"], {}, "not a function"),
        (["{folder}/rules.py:wrong"], {}, r"takes \(marks, count\)"),
        (["{folder}/rules.py:text"], {}, "returned the text"),
        (["{folder}/rules.py:key", "consensus"], {}, "returns a tuple"),
    ],
)
def test_bad_input_names_its_cause(arguments, flags, cause, rules):
    with pytest.raises(UsageError, match=cause):
        symagg.check(*(each.format(folder=rules.parent) for each in arguments), **flags)


def test_a_sort_key_leaves_the_axioms_of_order(rules):
    assert [each.axiom for each in symagg.check(f"{rules}:key").results] == ["efficiency", "consistency"]


def test_a_function_that_never_returns_is_stopped(rules):
    (result,) = symagg.check(f"{rules}:endless", "consensus", timeout=1.5).results
    assert result.verdict == "unknown"
    assert "timeout" in result.reason


SCRIPT = """
import symagg
weight = 1 / 2
rule = lambda scores: weight * min(scores) + weight * max(scores)
print(symagg.check(rule, "consensus", reviewers=2, look_past=False).results[0].verdict)
weight = 0.4
print(symagg.check(rule, "consensus").results[0].verdict)
"""


@pytest.mark.parametrize("in_file", [True, False])
def test_a_lambda_in_a_script_without_a_guard(in_file, tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    command = [sys.executable, *([tmp_path / "script.py"] if in_file else ["-c", SCRIPT])]
    assert subprocess.check_output(command, text=True).split() == ["holds", "violated"]


def test_an_edited_helper_module_is_loaded_anew(tmp_path):
    (tmp_path / "main.py").write_text(
        "from offsets import BY\ndef rule(scores):\n    return scores[0] + BY\n"
    )
    verdicts = []
    for text in ("BY = 0\n", "BY = 100\n"):
        (tmp_path / "offsets.py").write_text(text)
        (result,) = symagg.check(f"{tmp_path}/main.py:rule", "consensus", look_past=False).results
        verdicts.append(result.verdict)
    assert verdicts == ["holds", "violated"]


def test_results_print_as_text_html_and_latex():
    def rule(scores):
        return scores[0] + 1

    rule.__name__ = "<b>\x1b[31m_"
    results = symagg.check(rule, "consensus")
    assert "Every reviewer of paper a recommends 0, yet it scores 1" in str(results)
    assert "\x1b" not in str(results)
    assert "&lt;b&gt;" in results._repr_html_() and "<b>" not in results._repr_html_()
    assert r"\textless{}b\textgreater{}" in results.to_latex()


@pytest.mark.slow
def test_another_program_is_refuted_but_never_proved():
    engine = f"{sys.executable} -m symagg engine"
    kept, broken = symagg.check(
        "mean", "consensus", "strategy-proofness", engine=engine, reviewers=2, papers=1
    ).results
    assert (kept.verdict, broken.verdict) == ("unknown", "violated")


def test_help_loads_no_heavy_library():
    code = "import sys, symagg.cli; symagg.cli.build_app(); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not loaded & {"z3", "sympy", "numpy", "scipy", "hypothesis", "matplotlib"}


def test_what_a_function_logs_is_not_shown_for_each_call(cli, tmp_path):
    (tmp_path / "own.py").write_text(
        "import logging, sys\nlogging.basicConfig()\n"
        "def f(scores): logging.warning('few'); print('few', file=sys.stderr); return max(scores)"
    )
    done = cli("check", "own.py:f", "consensus", "--reviewers=2", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
