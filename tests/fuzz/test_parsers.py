"""Whatever a parser is given, it reads it or raises `UsageError`, and what it has read can be used."""

import csv
import io
import json
import math

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import symagg
from symagg.axioms.names import PLAIN, built_in_axiom, names_built_in_axiom
from symagg.conference.files.reading import accepted_papers, read_reviews
from symagg.core.domain import read_scale
from symagg.core.scope import ScopeFlags
from symagg.engines.format import EngineRequest, Response, read_message
from symagg.fixtures.loading import load_fixture
from symagg.rules import built_in_rule
from symagg.usercode.loading import is_users_code
from tests.fuzz.texts import ODD, damaged, fuzzed, json_values, near, pieces, read_or_refused

RULES = ["mean", "left-median", "lpq:3,1.5", "L(2,3/2)", "lpq:p,q", "linear:2,2", "opinion:belief"]
AXIOMS = [*list(PLAIN)[:2], "approximate-strategy-proofness:0.2,1/5", "decision-strategy-proofness:5"]
SCALES = ["0..10", "-3..3", "0..5:0.5", "1,3,5,6", "1/3..2/3:1/9"]
COUNTS = ["2", "3..5", "0"]
TABLE = [
    ["paper", "reviewer", "overall", "novelty", "confidence", "decision"],
    ["a", "1", "8: accept", "3", "X", "accept"],
    ["a", "2", "3", "2,5", "Y", "accept"],
    ["b", "1", "5.5", "1", "Z", "reject"],
    ["b", "2", "1", "4", "X", "reject"],
]


def reviews():
    return [
        {"reviewer": reviewer, "paper": "a", "criteria": ["1"], "overall": overall, "confidence": "1/2"}
        for reviewer, overall in (("1", "0"), ("2", "3/2"))
    ]


def fixture():
    cases = [{"reviews": reviews(), "expected": {"a": "3/4"}, "other": {"a": None}}]
    named = {"id": "x", "rule": "mean", "axiom": "consensus", "papers": ["a"], "reviewers": ["1"]}
    return {"format": 1, **named, "scale": ["0", "10"], "jump": "1", "cases": cases}


def request():
    return {"id": "17", "rule": "mean", "scale": ["0", "10"], "reviews": reviews()}


def lines(make_document):
    return damaged(make_document).map(json.dumps) | near([json.dumps(make_document())])


def as_bytes(text):
    return text.encode(errors="surrogatepass")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


def test_the_undamaged_inputs_are_read(folder):
    (folder / "fixture.json").write_text(json.dumps(fixture()))
    assert load_fixture(folder / "fixture.json").id == "x"
    assert len(EngineRequest.of(request()).profile.reviews) == 2
    assert len(read_reviews(written(TABLE, folder, "csv")).paper) == 4
    assert len(read_reviews(written(TABLE, folder, "json")).paper) == 4


@pytest.mark.slow
def test_each_odd_text_in_the_place_of_a_number(folder):
    for text in ODD:
        test_rule_names.hypothesis.inner_test(f"lpq:{text},2")
        test_axiom_names.hypothesis.inner_test(f"decision-strategy-proofness:{text}")
        test_scales.hypothesis.inner_test(f"0..{text}")
        test_scopes.hypothesis.inner_test([("abstain", text)], integers=False, partial=False)
        test_fixtures.hypothesis.inner_test(folder, json.dumps(fixture()).replace('"3/2"', json.dumps(text)))


@fuzzed
@given(near(RULES))
def test_rule_names(name):
    with read_or_refused():
        is_users_code(name)
        canonical = built_in_rule(name).name
        assert as_read(built_in_rule, canonical).name == canonical


@fuzzed
@given(near(AXIOMS))
def test_axiom_names(name):
    with read_or_refused():
        names_built_in_axiom(name)
        canonical = built_in_axiom(name).name
        assert as_read(built_in_axiom, canonical).name == canonical


def as_read(parser, text):
    try:
        return parser(text)
    except symagg.UsageError as error:
        raise AssertionError(f"what symagg wrote, it cannot read: {error}") from None


@fuzzed
@given(near(SCALES))
@example("0:..10")
def test_scales(text):
    with read_or_refused():
        scale = read_scale(text)
        assert as_read(read_scale, str(scale)) == scale
        assert all(end in scale for end in scale.ends)


@fuzzed
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["reviewers", "papers", "criteria", "coalition"]), near(COUNTS) | json_values
        )
        | st.tuples(st.sampled_from(["scale", "confidence_scale", "score_scale"]), near(SCALES) | json_values)
        | st.tuples(st.just("abstain"), json_values),
        max_size=2,
    ),
    st.booleans(),
    st.booleans(),
)
def test_scopes(flags, integers, partial):
    with read_or_refused():
        scope = ScopeFlags(**dict(flags), integers=integers, partial=partial).scope(reads_confidence=True)
        assert scope.sizes() and str(scope)


@fuzzed
@given(text=lines(fixture))
def test_fixtures(folder, text):
    (folder / "fixture.json").write_bytes(as_bytes(text))
    with read_or_refused():
        loaded = load_fixture(folder / "fixture.json")
        assert all(profile.reviews for profile in loaded.profiles()) and str(loaded).encode()
        (folder / "fixture.json").write_text(loaded.file_text())
        assert as_read(load_fixture, folder / "fixture.json") == loaded


@fuzzed
@given(lines(request), st.sampled_from(RULES))
def test_the_engine_answers_every_line(line, rule):
    line, answers = as_bytes(line.replace('"mean"', f'"{rule}"')), io.StringIO()
    with read_or_refused():
        symagg.engine([line], responses=answers)
    (answer,) = answers.getvalue().splitlines()
    assert "internal error" not in json.loads(answer).get("error", "")


@fuzzed
@given(lines(lambda: {"id": "17", "scores": {"a": 1.5, "b": None}, "unsupported": False, "error": None}))
def test_responses(line):
    with read_or_refused():
        response = Response.of(read_message(as_bytes(line)))
        assert all(score is None or math.isfinite(score) for score in (response.scores or {}).values())


def written(table, folder, suffix):
    text = io.StringIO()
    if suffix == "json":
        json.dump([dict(zip(table[0], row, strict=True)) for row in table[1:]], text)
    else:
        csv.writer(text, delimiter="," if suffix == "csv" else "\t").writerows(table)
    (folder / f"reviews.{suffix}").write_bytes(as_bytes(text.getvalue()))
    return folder / f"reviews.{suffix}"


def assert_usable(path):
    with read_or_refused():
        file = read_reviews(path)
        assert len(file.paper) == len(file.reviewer) > 0
        accepted_papers(file)
        assert symagg.rank(path, rule="mean").to_json()["papers"]


@fuzzed
@given(
    changes=st.lists(
        st.tuples(st.integers(0, 4), st.integers(0, 5), pieces | near(TABLE[1]) | json_values),
        min_size=1,
        max_size=3,
    ),
    suffix=st.sampled_from(["csv", "tsv", "json"]),
)
def test_cells_of_review_files(folder, changes, suffix):
    table = [row[:] for row in TABLE]
    for row, column, cell in changes:
        table[row][column] = cell if row else str(cell)
    assert_usable(written(table, folder, suffix))


@fuzzed
@given(column=st.integers(0, 5), cells=st.lists(st.sampled_from(ODD), min_size=1, max_size=2))
def test_whole_columns_of_review_files(folder, column, cells):
    table = [row[:] for row in TABLE]
    for index, row in enumerate(table[1:]):
        row[column] = cells[index % len(cells)]
    assert_usable(written(table, folder, "csv"))


@fuzzed
@given(text=near(["paper,reviewer,overall\na,1,3\na,2,4\nb,1,5\n"]))
def test_the_layout_of_review_files(folder, text):
    (folder / "reviews.csv").write_bytes(as_bytes(text))
    assert_usable(folder / "reviews.csv")
