"""`--certify` and `verify`, as a user and a referee meet them."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import symagg
from symagg.certificates import certifier
from symagg.certificates.folder import Folder
from symagg.certificates.subjects import Call
from symagg.kernel import checker
from tests.certificates.folders import obligation, seal, verdicts_in, with_one_verdict

STORED = Path(__file__).with_name("format-1")
SMALL = {"reviewers": 2, "papers": 1, "look_past": False}
RULE = "from helper import lowest\n\ndef rule(scores):\n    return (lowest(scores) + max(scores)) / 2\n"
HELPER = "def lowest(scores):\n    return min(scores)\n"
OWN = """
def within(profile, scores):
    return scores["a"] >= 1

def high(profile):
    return all(y >= 1 for y in profile.recommendations("a"))
"""
CLAIM = """
from symagg.claims import claim, reals

@claim("own/sum", "A sum is at least its part.", scope="reals", verdict="proved")
def argument(proof):
    x, y = reals("x \N{GREEK SMALL LETTER DELTA}", low=0)
    proof.valid("It is.", x + 2 * y >= x)
"""


@pytest.fixture(autouse=True, scope="module")
def without_lemmas():
    """Proving them again takes most of a `--certify`, and `prove` has its own test."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(certifier.Certifier, "of_lemma", lambda self, lemma: [])
        yield


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(STORED, tmp_path / "folder"))


@pytest.fixture(scope="module")
def own(tmp_path_factory, without_lemmas):
    """A user's rule, its helper and their certificates."""
    place = tmp_path_factory.mktemp("own")
    (place / "stars.py").write_text(RULE)
    (place / "helper.py").write_text(HELPER)
    report = symagg.check(f"{place}/stars.py:rule", "betweenness", certify=place / "folder", **SMALL)
    counts = report.to_json()["results"][0]["certificate"]
    assert counts["obligations"] == counts["certified"] > 0
    return place


def first_certified(folder):
    return next(each for each in verdicts_in(folder)[0]["obligations"] if each["certificate"])


def test_the_stored_format_still_verifies():
    report = symagg.verify(STORED)
    assert report.exit_code == 0
    assert all(each.certified == each.obligations > 0 for each in report.verdicts)
    texts = "".join(path.read_text() for path in STORED.glob("obligations/*.json"))
    assert all(f'"{kind}"' in texts for kind in ("atom", "whole", "same", "sum", "unit", "tables"))


def test_the_copy_needs_only_python(own):
    done = subprocess.run(
        [sys.executable, "-I", "-S", own / "folder/checker.py"], capture_output=True, cwd=own
    )
    assert (done.returncode, done.stderr) == (0, b"") and b"betweenness" in done.stdout


def test_verify_needs_no_solver_and_runs_nothing_in_the_folder(folder, tmp_path):
    trap = f"open({str(tmp_path / 'sprung')!r}, 'w')\n"
    for name in ("checker.py", "stars.py", "__init__.py", "sitecustomize.py"):
        (folder / name).write_text(trap)
    verdicts = verdicts_in(folder)
    verdicts[0]["rule"] = verdicts[0]["call"]["arguments"][0] = f"{folder}/stars.py:rule"
    seal(folder, verdicts)
    script = "import sys; sys.modules.update(z3=None, cvc5=None); from symagg.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", script, "verify", folder, "--json"], capture_output=True)
    report = json.loads(done.stdout)
    assert done.returncode == 0 and not (tmp_path / "sprung").exists()
    assert {"rule", "axiom", "obligations", "certified", "rejected"} <= report["verdicts"][0].keys()
    assert "read it before you run it" in report["warnings"][0]


@pytest.mark.parametrize("part", ["formula", "certificate"])
@pytest.mark.parametrize("damage", ["cut", "edited", "gone", "oversized", "binary"])
def test_a_damaged_file_is_named(folder, part, damage):
    name = first_certified(folder)[part]
    path, data = folder / name, (folder / name).read_bytes()
    path.write_bytes({"cut": data[:-9], "binary": b"\xff\0"}.get(damage, data.replace(b"1", b"2", 1) + b" "))
    if damage == "gone":
        path.unlink()
    if damage == "oversized":
        with path.open("ab") as stream:
            stream.truncate(checker.MOST_BYTES + 1)
    report = symagg.verify(folder)
    assert (report.exit_code, report.verdicts[0].rejected) == (1, 1)
    assert name in report.verdicts[0].faults[0] and str(report).endswith("Not verified.")


def test_swapped_files_are_rejected(folder):
    verdicts = verdicts_in(folder)
    first, last = verdicts[0]["obligations"][-1], verdicts[-1]["obligations"][-1]
    paths = [folder / each["certificate"] for each in (first, last)]
    first["certificate"], last["certificate"] = last["certificate"], first["certificate"]
    report = symagg.verify(seal(folder, verdicts))
    assert report.verdicts[0].rejected and report.verdicts[-1].rejected
    for path, text in zip(paths, [each.read_text() for each in reversed(paths)], strict=True):
        path.write_text(text)
    assert symagg.verify(folder).exit_code == 1


def test_a_dropped_obligation_breaks_the_seal(folder):
    manifest = json.loads((folder / "manifest.json").read_text())
    manifest["verdicts"][0]["obligations"].pop()
    (folder / "manifest.json").write_text(json.dumps(manifest))
    assert symagg.verify(folder).faults == ("manifest.json: it was changed",)


@pytest.mark.parametrize("text", ["", '{"format": "symagg cert', "[]", "null", "[" * 10**5], ids=len)
def test_a_manifest_that_is_no_manifest_fails(folder, text):
    (folder / "manifest.json").write_text(text)
    report = symagg.verify(folder)
    assert report.exit_code == 1 and "manifest.json" in str(report)


@pytest.mark.parametrize(
    "junk", [None, 7, [], [[]], {"a": 1}, "../outside", "\0", "\ud800\x1b[2J"], ids=ascii
)
def test_no_field_of_a_manifest_makes_verify_crash(tmp_path, junk):
    good = obligation(tmp_path)
    verdict = {"rule": "r", "axiom": "a", "scope": "s", "obligations": [good]}
    for field in verdict:
        report = symagg.verify(seal(tmp_path, [verdict | {field: junk}]))
        assert report.exit_code == (field == "obligations") and str(report).encode().count(b"\x1b") == 0
    for field in good:
        report = symagg.verify(with_one_verdict(tmp_path, good | {field: junk}))
        assert report.exit_code in (1, 3) and str(report).encode() and json.dumps(report.to_json())


def test_an_obligation_without_a_certificate_is_listed(tmp_path):
    open_one = obligation(tmp_path, certificate=None) | {"reason": "the timeout ran out"}
    report = symagg.verify(with_one_verdict(tmp_path, obligation(tmp_path), open_one))
    assert (report.exit_code, report.verdicts[0].certified) == (3, 1)
    assert "timeout" in report.verdicts[0].not_certified[0]


def test_a_folder_that_holds_none_is_bad_input(tmp_path):
    for place, cause in ((tmp_path / "gone", "not a folder"), (tmp_path, "no manifest")):
        with pytest.raises(symagg.UsageError, match=cause):
            symagg.verify(place)
    with pytest.raises(symagg.UsageError, match="no verdict was"):
        symagg.verify(seal(tmp_path, []))
    with pytest.raises(symagg.UsageError, match="has the format"):
        symagg.verify(seal(tmp_path, [], format="symagg certificates 2"))


def test_an_interrupted_run_leaves_no_folder_that_verifies(folder):
    def stopped_by(error):
        with pytest.raises(error), certifier.certifying(folder, 1, None):
            raise error("stop")

    stopped_by(symagg.UsageError)
    before = symagg.verify(folder)
    for error in (KeyboardInterrupt, symagg.UsageError):
        stopped_by(error)
        with pytest.raises(symagg.UsageError, match="did not finish"):
            symagg.verify(folder)
    with certifier.certifying(folder, 1, None):
        pass
    assert symagg.verify(folder) == before and before.exit_code == 0


def test_a_second_run_adds_to_the_folder(own, tmp_path):
    folder = shutil.copytree(own / "folder", tmp_path / "folder")
    for _ in range(2):
        symagg.check("max", "consensus", certify=folder, sweep=tmp_path / "sweep", **SMALL)
        report = symagg.verify(folder)
        assert (report.exit_code, [each.axiom for each in report.verdicts]) == (
            0,
            ["betweenness", "consensus"],
        )
    report = symagg.verify(folder, rule="max")
    assert [each.matches_rule for each in report.verdicts] == [None, True]
    with pytest.raises(symagg.UsageError, match="no verdict is about min"):
        symagg.verify(folder, rule=["max", "min"])


def test_a_run_keeps_what_another_wrote_meanwhile(tmp_path):
    with certifier.certifying(tmp_path, 1, None):
        shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    assert symagg.verify(tmp_path) == symagg.verify(STORED)


def test_a_place_that_cannot_be_a_folder_is_refused_at_once():
    with pytest.raises(symagg.UsageError, match="is a file"):
        symagg.check("max", "consensus", certify=STORED / "manifest.json" / "inner")


def test_files_of_others_are_not_overwritten(tmp_path):
    for name in ("checker.py", "manifest.json"):
        (place := tmp_path / Path(name).stem).mkdir()
        (place / name).write_text("{}")
        with pytest.raises(symagg.UsageError, match="give another folder"):
            symagg.check("max", "consensus", certify=place, **SMALL)


@pytest.mark.parametrize(
    ("rule", "helper", "matches"),
    [
        (f"# A comment.\n{RULE}", HELPER, True),
        (RULE.replace("/ 2", "/ 3"), HELPER, False),
        (RULE, HELPER.replace("min(scores)", "sum(scores) / len(scores)"), False),
    ],
    ids=["moved, with a comment", "no longer holds", "another helper"],
)
def test_the_rule_is_compared(own, tmp_path, rule, helper, matches):
    (tmp_path / "moved.py").write_text(rule)
    (tmp_path / "helper.py").write_text(helper)
    report = symagg.verify(own / "folder", rule=f"{tmp_path}/moved.py:rule")
    assert (report.verdicts[0].matches_rule, report.exit_code) == (matches, 0 if matches else 1)


@pytest.mark.parametrize(
    ("claim", "exit_code"),
    [
        ({"axiom": "consistency"}, 1),
        ({"rule": "mean"}, 1),
        ({"verdict": "vacuous"}, 1),
        ({"scope": "every profile"}, 3),
    ],
)
def test_a_verdict_cannot_be_relabelled(own, tmp_path, claim, exit_code):
    folder = shutil.copytree(own / "folder", tmp_path / "folder")
    seal(folder, [each | claim for each in verdicts_in(folder)])
    assert symagg.verify(folder, rule=f"{own}/stars.py:rule").exit_code == exit_code


def test_a_verdict_on_another_rule_cannot_pass_under_the_name_of_this_one(own, tmp_path):
    folder = shutil.copytree(own / "folder", tmp_path / "folder")
    (honest,) = verdicts_in(folder)
    forged = honest | {"axiom": "consistency", "call": honest["call"] | {"arguments": ["max", "consistency"]}}
    report = symagg.verify(seal(folder, [honest, forged]), rule=f"{own}/stars.py:rule")
    assert report.exit_code == 3 and "asked of max" in report.verdicts[1].not_compared


def test_an_obligation_without_a_formula_cannot_pass_for_certified(tmp_path):
    (tmp_path / "own.py").write_text(
        CLAIM.replace("x + 2 * y >= x", "1 < 2").replace("valid", "fact"), "utf-8"
    )
    folder, claims = tmp_path / "folder", str(tmp_path / "own.py")
    symagg.prove(claims, certify=folder)
    (verdict,) = verdicts_in(folder)
    assert symagg.verify(folder).exit_code == 3
    forged = [each | obligation(folder) for each in verdict["obligations"]]
    assert symagg.verify(seal(folder, [verdict | {"obligations": forged}]), rule=claims).exit_code == 3


def test_what_a_resealed_folder_lacks_is_certified_anew(own, tmp_path):
    folder = shutil.copytree(own / "folder", tmp_path / "folder")
    seal(folder, [each | {"obligations": [obligation(folder)]} for each in verdicts_in(folder)])
    report = symagg.verify(folder, rule=f"{own}/stars.py:rule")
    assert report.verdicts[0].certified_anew > 0 and "Made again" in str(report)


@pytest.mark.parametrize("role", ["check", "compare", "assume", "over", "map"])
@pytest.mark.parametrize("code", ["lambda\tscores, _={}: 0", "lambda*a,_={}:0", "os:{}", "os.py:{}"])
def test_code_that_only_the_manifest_names_is_not_run(tmp_path, role, code):
    code = code.format(f"open({str(tmp_path / 'sprung')!r}, 'w')")
    call = {"command": role, "arguments": ["max", code], "options": {}, "code": []}
    if role == "assume":
        call |= {"command": "check", "arguments": ["max", "consensus"], "options": {role: code}}
    if role in ("over", "map"):
        call |= {"command": "laws", "arguments": ["max"], "options": {role: code}}
    verdict = {"rule": "max", "axiom": "a", "call": call, "source": {}, "obligations": [obligation(tmp_path)]}
    report = symagg.verify(seal(tmp_path, [verdict]), rule="max")
    assert "it also needs --rule" in report.verdicts[0].not_compared and report.exit_code == 3
    assert not (tmp_path / "sprung").exists()


@pytest.mark.parametrize(
    "options", [{"save": "x"}, {"scale": {}}, {"scale": 3}, {"reviewers": ["a"]}], ids=str
)
def test_a_call_that_symagg_does_not_make_is_bad_input(tmp_path, options):
    call = {"command": "check", "arguments": ["max", "consensus"], "options": options, "code": []}
    verdict = {"rule": "max", "axiom": "a", "call": call, "source": {}, "obligations": [obligation(tmp_path)]}
    with pytest.raises(symagg.UsageError):
        symagg.verify(seal(tmp_path, [verdict]), rule="max")


def round_trip(folder, rule, **options):
    report = symagg.verify(folder, rule=rule, **options)
    assert report.exit_code == 0, str(report)
    assert all(each.matches_rule for each in report.verdicts)
    return report


@pytest.mark.slow
def test_own_axioms_and_assumptions_must_be_named(tmp_path):
    (tmp_path / "own.py").write_text(OWN)
    axiom, assumed = (f"{tmp_path}/own.py:{name}" for name in ("within", "high"))
    symagg.check("mean", axiom, assume=assumed, certify=tmp_path / "folder", **SMALL)
    assert assumed in symagg.verify(tmp_path / "folder", rule=["mean", axiom]).verdicts[0].not_compared
    (tmp_path / "own.py").rename(tmp_path / "moved.py")
    round_trip(tmp_path / "folder", [each.replace("own.py", "moved.py") for each in (axiom, "mean", assumed)])


@pytest.mark.slow
def test_a_function_from_python(tmp_path):
    def middle(scores):
        return (min(scores) + max(scores)) / 2

    symagg.check(middle, "betweenness", "consensus", certify=tmp_path, jobs=2, **SMALL)
    assert len(round_trip(tmp_path, middle).verdicts) == 2
    assert symagg.verify(tmp_path, rule=lambda scores: max(scores)).exit_code == 1


@pytest.mark.slow
def test_the_other_commands(tmp_path):
    (tmp_path / "own.py").write_text(CLAIM, encoding="utf-8")
    operator, folder = "lambda x, y: max(x, y)", tmp_path / "folder"
    symagg.laws(operator, on="0..1", certify=folder)
    symagg.compare("median", "mean", certify=folder, **SMALL)
    symagg.bound("left-median", delta=1, reviewers=2, papers=1, certify=folder)
    symagg.prove(tmp_path / "own.py", certify=folder)
    assert len(round_trip(folder, [operator, "median", "left-median", f"{tmp_path}/own.py"]).verdicts) == 8


OPAQUE = "lambda scores: (lambda y: {})(int(str(max(scores))[0]))"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("result", "axiom", "options"),
    [
        ("y", "strategy-proofness", {"papers": 2}),
        ("math.tan(math.atan(y))", "consensus", {}),
        ("y / 10", "monotonicity", {"as_run": True}),
    ],
)
def test_a_table_is_the_certificate_of_an_enumeration(tmp_path, result, axiom, options):
    rule = OPAQUE.format(result)
    (found,) = symagg.check(rule, axiom, scale="1..4:1", certify=tmp_path, **SMALL | options).results
    assert found.methods == ("enumeration",)
    assert any('"tables"' in path.read_text() for path in tmp_path.glob("obligations/*.json"))
    round_trip(tmp_path, rule)
    assert symagg.verify(tmp_path, rule=OPAQUE.format("min(y, 3)")).exit_code == 1


@pytest.mark.slow
def test_an_engine_is_run_only_if_the_user_names_it(tmp_path):
    engine = f"{sys.executable} -m symagg engine"
    symagg.check("max", "consensus", engine=engine, scale="1..3:1", certify=tmp_path, **SMALL)
    assert "--engine" in symagg.verify(tmp_path, rule="max").verdicts[0].not_compared
    round_trip(tmp_path, "max", engine=engine)


def test_one_lambda_does_not_stand_for_two(tmp_path):
    top, last, bottom = lambda s: max(s), lambda s: sorted(s)[-1], lambda s: min(s)
    symagg.compare(top, last, certify=tmp_path, **SMALL)
    assert "--rule <lambda> #2" in symagg.verify(tmp_path, rule=bottom).verdicts[0].not_compared
    assert symagg.verify(tmp_path, rule=[bottom, last]).exit_code == 1
    round_trip(tmp_path, [top, last])


def test_a_function_does_not_stand_for_the_built_in_rule_of_its_name(tmp_path):
    def midrange(scores):
        return share * max(scores) + (1 - share) * min(scores)

    share = 0.5
    symagg.compare(midrange, "midrange", certify=tmp_path, **SMALL)
    round_trip(tmp_path, midrange)
    share = 0.25
    assert symagg.verify(tmp_path, rule=midrange).exit_code == 1


def test_another_function_of_the_same_file_does_not_match(own):
    assert symagg.verify(own / "folder", rule=f"{own}/stars.py:lowest").verdicts[0].matches_rule is False


def test_a_range_of_marks_is_not_asked_again_as_all_reals():
    options = Call("check", ["max", "consensus"], {"scale": range(1, 4), "papers": range(1, 4)}).as_json
    assert options["options"] == {"scale": [1, 2, 3], "papers": "1..3"}


def test_a_plain_word_is_no_built_in_assumption(tmp_path):
    call = {"command": "check", "arguments": ["max", "consensus"], "options": {"assume": "high"}, "code": []}
    verdict = {"rule": "max", "axiom": "a", "call": call, "source": {}, "obligations": [obligation(tmp_path)]}
    report = symagg.verify(seal(tmp_path, [verdict]), rule="max")
    assert "it also needs --rule high" in report.verdicts[0].not_compared


def test_a_later_run_is_offered_the_certificate_of_the_same_formula(folder):
    formula, certificate = (
        (folder / first_certified(folder)[part]).read_text() for part in ("formula", "certificate")
    )
    assert Folder(folder).earlier_certificate(formula) == certificate
    assert Folder(folder).earlier_certificate("(check-sat)") is None
