"""Two programs that look alike are still two."""

import functools
import importlib
import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import symagg
from symagg.axioms.changes import Agreement
from symagg.fixtures.selection import saved_from
from symagg.usercode.fingerprints import fingerprint
from symagg.usercode.floats import call_on_floats
from symagg.usercode.loading import load_rule
from symagg.usercode.number_types import NumberTypes, with_types
from symagg.usercode.reach import state_of
from symagg.usercode.shipping import ship

SMALL = {"reviewers": 2, "papers": 1}
BLEND = "return SHARE * max(scores) + (1 - SHARE) * min(scores)"


@pytest.fixture
def versions(tmp_path, monkeypatch):
    """Writes one rule here and in `old/`, with another share beside each."""
    monkeypatch.chdir(tmp_path)

    def write(rule, module="weights.py"):
        for folder, share in ((tmp_path, 0.25), (tmp_path / "old", 0.5)):
            (folder / module).parent.mkdir(parents=True, exist_ok=True)
            (folder / module).write_text(f"SHARE = {share}")
            (folder / "blend.py").write_text(rule)

    return write


@pytest.mark.parametrize(
    ("module", "new"), [("weights", "blend.py:f"), ("weights", "blend:f"), ("shares.weights", "blend.py:f")]
)
def test_each_file_gets_its_own_neighbours(versions, module, new):
    versions(f"from {module} import SHARE\ndef f(scores):\n    {BLEND}", f"{module.replace('.', '/')}.py")
    (result,) = symagg.compare("old/blend.py:f", new, **SMALL).results
    assert result.verdict == "violated"
    case = result.counterexample.cases[0]
    assert (case.expected, case.other) == ({"a": "1/2"}, {"a": "1/4"})


def test_a_late_import_finds_its_own_neighbour(versions, verdict):
    versions(f"def f(scores):\n    from weights import SHARE\n    {BLEND}")
    assert verdict(("old/blend.py:f", "blend.py:f"), Agreement(), **SMALL).verdict == "violated"


def raised_by(amount):
    """A rule that keeps consensus only where the amount is 0."""
    return f"\ndef f(scores):\n    return max(scores) + {amount}\n"


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(**sources):
        for name, source in sources.items():
            path = Path(*name.split("__")).with_suffix(".py")
            path.parent.mkdir(exist_ok=True)
            path.write_text(source)

    yield write
    for name in ("bonus", "middle", "rule"):
        sys.modules.pop(name, None)


def consensus(rule, **options):
    return symagg.check(rule, "consensus", look_past=False, **SMALL, **options).results[0].verdict


@pytest.mark.parametrize(
    "source",
    [
        "import bonus\nbonus.B = {}" + raised_by("bonus.B"),
        "import bonus\nbonus.B = {}\ndef f(scores):\n    import bonus\n    return max(scores) + bonus.B",
        "import os\nB = int(os.environ.setdefault('BONUS', '{}'))" + raised_by("B"),
    ],
)
def test_what_one_file_sets_does_not_reach_the_other(files, verdict, source):
    files(bonus="B = 0", one=source.format(0), other=source.format(1))
    assert verdict(("one.py:f", "other.py:f"), Agreement(), **SMALL).verdict == "violated"
    assert "bonus" not in sys.modules
    assert "BONUS" not in os.environ


def test_a_file_that_changes_folder_does_not_change_which_file_is_named_next(files, verdict):
    files(old__rule="import os\nos.chdir(os.path.dirname(__file__))" + raised_by(0), rule=raised_by(1))
    assert verdict(("old/rule.py:f", "rule.py:f"), Agreement(), **SMALL).verdict == "violated"


def test_a_change_to_a_neighbour_is_made_once_however_often_the_file_is_loaded(files, verdict):
    files(bonus="B = [0, 1]", rule="from bonus import B\nB.reverse()" + raised_by("B[0]"))
    assert [verdict("rule.py:f", "consensus", **SMALL).verdict for _ in range(2)] == ["violated"] * 2


def test_a_quick_edit_of_a_neighbour_is_seen(files, verdict, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    for amount, expected in ((0, "holds"), (1, "violated")):
        files(bonus=f"B = {amount}", rule="from bonus import B" + raised_by("B"))
        os.utime("bonus.py", (1e9, 1e9))
        assert verdict("rule.py:f", "consensus", **SMALL).verdict == expected


@pytest.mark.parametrize("named", ["rule.py:f", "statistics:mean"])
def test_a_module_that_a_library_would_stand_for_is_refused(files, named):
    files(statistics="def mean(scores): return 0", rule="from statistics import mean as f")
    with pytest.raises(symagg.UsageError, match="both the module 'statistics'"):
        load_rule(named)


def test_a_waiting_worker_takes_up_the_callers_path_and_environment(files, monkeypatch):
    files(old__rule=raised_by(0), new__rule="import os\nB = int(os.getenv('BONUS', 0))" + raised_by("B"))
    monkeypatch.syspath_prepend(os.path.abspath("old"))
    assert consensus("mean") == "holds"
    monkeypatch.syspath_prepend(os.path.abspath("new"))
    monkeypatch.setenv("BONUS", "1")
    assert consensus("rule:f") == "violated"


@pytest.mark.parametrize(
    "source",
    [
        "def f(scores):\n    import bonus\n    return max(scores) + bonus.B",
        "def f(scores):\n    import middle\n    return max(scores) + middle.B",
        "import bonus, functools\n@functools.cache\ndef b(n): return bonus.B" + raised_by("b(1)"),
    ],
)
def test_a_function_is_sent_with_its_modules_as_they_are_now(files, monkeypatch, verdict, source):
    files(bonus="B = 0", middle="from bonus import B", rule=source)
    monkeypatch.syspath_prepend(os.getcwd())
    importlib.import_module("bonus").B = 1
    assert verdict(ship(importlib.import_module("rule").f, "f"), "consensus", **SMALL).verdict == "violated"


@pytest.mark.parametrize("parameter", ["scores", "marks"])
def test_a_memo_of_floats_does_not_answer_for_ints(files, parameter):
    remembered = f"MEMO.setdefault({parameter}[0], 1 if type({parameter}[0]) is int else 0)"
    files(rule=f"MEMO = {{None: 0}}\ndef f({parameter}): return {remembered}")
    function, marks = load_rule("rule.py:f").function, {"scores": [3]}
    assert call_on_floats(function, marks) == 0
    assert call_on_floats(with_types(function, NumberTypes("int")), marks) == 1


@pytest.mark.parametrize("counter", ["bonus.calls", "middle.calls", "middle.tally.calls", "middle.tally.n"])
def test_a_count_of_calls_is_seen_in_any_module_or_attribute(files, counter):
    files(
        bonus="calls = 0",
        middle="class Tally:\n    calls = n = 0\ncalls, tally = 0, Tally()",
        rule=f"import bonus, middle\ndef f(scores):\n    {counter} += 7\n    return bonus.calls",
    )
    function = load_rule("rule.py:f").function
    before = state_of(function)
    assert state_of(function) == before
    call_on_floats(function, {"scores": [3]})
    assert state_of(function) != before


def test_a_sweep_tells_lambdas_on_one_line_apart():
    one, other = lambda scores: max(scores) - min(scores), lambda scores: min(scores) - max(scores)
    assert len({fingerprint(one), fingerprint(other), None}) == 3


@pytest.mark.parametrize(
    "function",
    [
        lambda scores: float(open("bonus").read()),  # noqa: SIM115
        lambda scores: float(os.environ["BONUS"]),
        functools.partial(lambda get, scores: get(len(scores)), {2: 1}.get),
    ],
)
def test_a_sweep_keeps_nothing_that_hangs_on_what_it_cannot_see(function):
    assert fingerprint(function) is None


ONLY_ONCE = "import atexit\nassert not hasattr(atexit, 'taken'), 'registered twice'\natexit.taken = True\n"


def test_a_module_that_can_be_imported_only_once_serves_every_axiom_and_type(tmp_path):
    (tmp_path / "metrics.py").write_text(ONLY_ONCE)
    (path := tmp_path / "rule.py").write_text(
        "import metrics\n\ndef score(scores):\n    return max(scores)\n"
    )
    results = symagg.check(f"{path}:score", "consensus", "monotonicity", reviewers=2, integers=True).results
    assert [(each.verdict, each.scope.numbers) for each in results] == [("holds", ("float", "int"))] * 2


def test_a_memo_that_the_types_must_share_is_neither_proved_nor_bad_input(tmp_path):
    (tmp_path / "metrics.py").write_text(ONLY_ONCE)
    remembered = "MEMO.setdefault(scores[0], scores[0] + isinstance(scores[0], int))"
    (path := tmp_path / "rule.py").write_text(
        f"import metrics\nMEMO = {{None: 0}}\ndef f(scores): return {remembered}"
    )
    results = symagg.check(
        f"{path}:f", "consensus", "betweenness", reviewers=1, papers=1, scale="0,1"
    ).results
    assert {each.verdict for each in results} <= {"violated", "unknown"}


@pytest.mark.parametrize(
    ("module", "constant", "rule"),
    [
        (
            "weights.py",
            "K",
            "import weights\nweights = 3\ndef f(scores):\n    from weights import K\n    return K",
        ),
        ("weights.py", "__K__", "import weights\ndef f(scores):\n    return weights.__K__"),
        ("cfg/weights.py", "K", "import cfg\ndef f(scores):\n    from cfg.weights import K\n    return K"),
    ],
    ids=["under the name of a global", "with underscores", "in a part that is not loaded yet"],
)
def test_a_sweep_notices_an_edited_constant(tmp_path, module, constant, rule):
    (tmp_path / "cfg").mkdir()
    (tmp_path / "cfg/__init__.py").touch()
    (tmp_path / "rule.py").write_text(rule)
    prints = []
    for value in (1, 2):
        (tmp_path / module).write_text(f"{constant} = {value}")
        prints.append(fingerprint(load_rule(f"{tmp_path}/rule.py:f").function))
    assert prints[0] is None or prints[0] != prints[1]


def test_saved_fixtures_are_not_taken_for_those_of_a_namesake():
    rules = ["a/r.py:f", "b/r.py:f", "r.py:f", "<lambda>", "<lambda> #2"]
    fixtures = [SimpleNamespace(rule=each) for each in rules]
    for name, own in (("./a/r.py:f", "a/r.py:f"), ("/x/b/r.py:f", "b/r.py:f"), ("/x/r.py:f", "r.py:f")):
        assert [each.rule for each in saved_from(name, fixtures)] == [own]
    for name in ("moved.py:f", "<lambda>"):
        with pytest.raises(symagg.UsageError, match="a folder apart"):
            saved_from(name, fixtures)


def test_a_synthesised_rule_does_not_replace_a_helper_of_its_family(tmp_path):
    (path := tmp_path / "family.py").write_text(
        "def rule(scores): return max(scores)\ndef f(scores, parameters): return rule(scores) + parameters[0]"
    )
    with pytest.raises(symagg.UsageError, match="would replace `rule`"):
        symagg.synthesize("consensus", family=f"{path}:f", parameters=1, out=tmp_path / "out.py", **SMALL)
