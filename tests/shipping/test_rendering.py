"""Results in a notebook and in a paper."""

import json
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from IPython.lib.pretty import pretty

# A notebook's kernel runs cells in IPython's shell, and shows what its formatter makes of the last value.
KERNEL = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
shown = []
for cell in json.load(sys.stdin):
    outcome = shell.run_cell(cell, store_history=True)
    outcome.raise_error()
    if outcome.result is not None:
        shown.append(shell.display_formatter.format(outcome.result)[0])
print("\\n" + json.dumps(shown))
"""


@pytest.fixture
def notebook(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))

    def run(*cells):
        command = [sys.executable, "-c", KERNEL]
        done = subprocess.run(command, input=json.dumps(cells), capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout.splitlines()[-1])

    return run


def elements(shown, tag):
    return [each.text for each in ElementTree.fromstring(f"<div>{shown['text/html']}</div>").iter(tag)]


@pytest.mark.slow
def test_functions_defined_in_cells_are_followed_as_they_now_stand(notebook):
    check = "symagg.check(rule, 'strategy-proofness', reviewers=3, papers=1)"
    before, after = notebook(
        "import statistics, symagg",
        "def middle(values):\n    return statistics.median_low(values)",
        "def rule(scores):\n    return middle(scores)",
        check,
        "def middle(values):\n    return sum(values) / len(values)",
        check,
    )
    assert elements(before, "h3") == ["rule, strategy-proofness: holds"]
    assert elements(after, "h3") == ["rule, strategy-proofness: violated"]
    assert "reviewer 2" in elements(after, "td")


def test_ipython_in_a_terminal_shows_the_report(verdict):
    assert pretty(verdict("mean", "consensus", reviewers=1)).startswith("== mean, consensus: holds\n")


@pytest.mark.slow
def test_tables_and_derivations_render(notebook):
    table, derivation = notebook(
        "import symagg", "symagg.table('mean', axiom='consensus')", "symagg.derive('manipulation-bound')"
    )
    assert elements(table, "th") + elements(table, "td") == ["rule", "consensus", "mean", "holds"]
    assert any(re.fullmatch(r"\$\$.*\\frac.*\$\$", text) for text in elements(derivation, "p"))


def latex_faults(latex):
    """What stops LaTeX: unpaired groups, a row of the wrong width, and special characters in plain text."""
    plain = re.sub(r"\\\\|\\[#$%&_{}]", lambda found: "ROW" if found[0] == r"\\" else "", latex)
    opened = []
    for token in re.findall(r"\\(?:begin|end)\{\w+\}|\\left\b|\\right\b|\\[][]|[{}]", plain):
        closers = {"{": "}", r"\[": r"\]", r"\left": r"\right"}
        if token in closers or token.startswith(r"\begin"):
            opened.append(closers.get(token) or token.replace("begin", "end", 1))
        elif not opened or opened.pop() != token:
            yield f"{token} closes nothing"
    yield from (f"{token} is missing" for token in opened)

    tables = re.compile(r"\\begin\{tabular\}\{(l+)\}(.*?)\\end\{tabular\}", re.DOTALL)
    text = re.sub(r"\\\[.*?\\\]", "", plain, flags=re.DOTALL)
    for columns, body in tables.findall(text):
        rows = body.split("ROW")[:-1]
        yield from (f"wrong width: {row}" for row in rows if row.count("&") != len(columns) - 1)
    yield from re.findall(r"[#$%_^]|[^\x00-\x7f\xc0-\xff]", text) + re.findall("&", tables.sub("", text))


@pytest.mark.parametrize(
    "latex", ["a_b", "a & b", r"\[ \frac{1}{2 \]", r"\[ \left( \]", r"\begin{tabular}{l}a&b\\\end{tabular}"]
)
def test_faulty_latex_is_noticed(latex):
    assert list(latex_faults(latex))


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "check 50%_&#{.py:my_rule",
        "check lpq:3,1.5 strategy-proofness",
        "table mean min",
        "compare mean median",
        "prove thm-3.4 --verbose",
        "laws yager",
        "derive manipulation-bound",
        "derive sensitivity",
    ],
)
def test_latex_is_well_formed(command, cli, tmp_path):
    (tmp_path / "50%_&#{.py").write_text("def my_rule(scores):\n    return scores[0] ** 2 / 10\n")
    done = cli(*command.split(), "--latex", cwd=tmp_path)
    assert done.returncode in (0, 1), done.stderr
    assert re.search(r"\\(subsection|begin)", done.stdout)
    assert list(latex_faults(done.stdout)) == []
