import csv
import json
from decimal import Decimal

import pytest
from openpyxl import load_workbook

import symagg
from symagg import UsageError
from symagg.numeric.evaluation import numeric_scores
from symagg.rules import BUILT_IN, built_in_rule


def scores_of(ranking):
    return {each.paper: each.score for each in ranking.papers}


def ranks_of(ranking):
    return [(each.paper, each.rank) for each in ranking.papers]


@pytest.mark.parametrize("rule", [*BUILT_IN, "lpq:1,1", "lpq:3,1.5", "linear:2,2"])
def test_every_rule_scores_the_file_as_it_scores_the_profile(invent, rule):
    path, profile = invent(1)
    ranking = symagg.rank(path, rule, scale="1..5", confidence_scale="1,2,3")
    assert scores_of(ranking) == pytest.approx(numeric_scores(built_in_rule(rule), profile))
    assert (ranking.loss is not None) == rule.startswith("lpq")
    assert (ranking.papers[0].expertise is not None) == rule.startswith("opinion")


def test_ties_share_a_rank_and_reverse_only_turns_the_order_round(write):
    path = write("paper,overall", "a,1", "b,2", "c,2.0000001", "d,3", "d,9", "e,")
    assert ranks_of(symagg.rank(path, "min")) == [("d", 1), ("b", 2), ("c", 2), ("a", 4), ("e", None)]
    reverse = symagg.rank(path, "min", reverse=True)
    assert ranks_of(reverse) == [("a", 1), ("b", 2), ("c", 2), ("d", 4), ("e", None)]
    assert scores_of(reverse)["d"] == 3


def test_the_loss_is_that_of_the_monotone_fit(write):
    ranking = symagg.rank(write("paper,reviewer,x,overall", "a,1,1,3", "b,2,2,1"), "lpq:2,2")
    assert scores_of(ranking) == pytest.approx({"a": 2, "b": 2})
    assert ranking.loss == pytest.approx(2**0.5)


def test_linear_reports_its_function_in_the_files_units_on_a_negative_scale(write):
    path = write("paper,reviewer,x,overall", "a,r,1,-1", "b,r,2,1", "c,r,3,3")
    ranking = symagg.rank(path, "linear:2,2", scale="-3..3")
    assert (ranking.weights, ranking.constant) == (pytest.approx({"x": 2}), pytest.approx(-3))
    assert (ranking.papers[0].vector, ranking.papers[0].score) == (pytest.approx((3,)), pytest.approx(3))


class TestEmptyCells:
    @pytest.fixture
    def path(self, write):
        return write("paper,x,overall", "a,1,1", "a,,5", "a,3,3", "b,,2", "c,8,4")

    def test_are_dropped_and_counted_where_the_rule_reads_them(self, path):
        ranking = symagg.rank(path, "criteria-mean")
        assert (scores_of(ranking), ranking.incomplete_reviews) == ({"c": 8, "a": 2, "b": None}, 2)
        assert "2 reviews with an empty cell in 'x' (the first in row 3): left out" in ranking.warnings[0]
        assert "--missing fill" in ranking.warnings[0]

    def test_cost_nothing_where_it_does_not(self, path):
        assert scores_of(symagg.rank(path, "mean", missing="error")) == {"c": 4, "a": 3, "b": 2}

    def test_of_confidence_cost_only_a_rule_that_weighs_by_it(self, write):
        path = write("paper,overall,confidence", "a,1,2", "a,5,")
        scores = [scores_of(symagg.rank(path, rule))["a"] for rule in ("mean", "weighted-mean")]
        assert scores == pytest.approx([3, 1])

    def test_can_be_filled_from_the_paper_or_else_the_column(self, path):
        assert scores_of(symagg.rank(path, "criteria-mean", missing="fill")) == {"c": 8, "b": 4, "a": 2}

    def test_can_be_refused(self, path):
        with pytest.raises(UsageError, match=r"row 3 \(and 1 more\), column 'x'"):
            symagg.rank(path, "lpq:2,2", missing="error")


@pytest.mark.parametrize(
    ("rule", "matters"),
    [("calibrated-mean", True), ("linear:2,2", True), ("lpq:3,2", True), ("lpq:2,2", False), ("mean", False)],
)
def test_a_rule_says_when_it_misses_the_reviewer_column(write, rule, matters):
    ranking = symagg.rank(write("paper,x,overall", "a,1,2", "b,2,3"), rule)
    assert any("no reviewer column" in warning for warning in ranking.warnings) == matters


class TestUsersRules:
    @pytest.fixture
    def path(self, write):
        return write("paper,reviewer,x,y,overall,confidence", "a,r,1,2,3,4", "b,s,4,1,2,2", "b,r,2,2,4,1")

    def test_get_confidence_unchanged_and_lists_in_reviewer_order(self, path):
        ranking = symagg.rank(path, lambda scores, confidence: 10 * scores[0] + confidence[-1])
        assert scores_of(ranking) == {"b": 42, "a": 34}

    def test_may_read_the_whole_profile(self, path):
        ranking = symagg.rank(path, lambda profile: {r.paper: r.criteria[0] for r in profile.reviews})
        assert scores_of(ranking) == {"b": 2, "a": 1}

    def test_may_need_no_overall_column(self, write):
        ranking = symagg.rank(write("paper,x,y", "a,1,2", "a,3,1"), lambda criteria: max(map(sum, criteria)))
        assert scores_of(ranking) == {"a": 4}

    def test_may_return_sort_keys(self, write):
        path = write("paper,overall", "a,3", "b,3", "b,1", "c,1", "c,3", "d,4", "e,3", "e,2")
        ranking = symagg.rank(path, lambda scores: tuple(sorted(scores, reverse=True)))
        assert ranks_of(ranking) == [("d", 1), ("e", 2), ("b", 3), ("c", 3), ("a", 5)]
        assert (scores_of(ranking)["e"], scores_of(ranking)["a"]) == ((3, 2), (3,))

    def test_that_raise_give_no_score_there_and_say_why(self, path):
        ranking = symagg.rank(path, lambda scores: scores[1])
        assert scores_of(ranking) == {"b": 2, "a": None}
        assert "IndexError" in ranking.warnings[0]
        with pytest.raises(UsageError, match=r"scores no paper.*IndexError"):
            symagg.rank(path, lambda scores: scores[2])

    def test_that_print_leave_the_json_whole(self, path, tmp_path, cli):
        rule = tmp_path / "noisy.py"
        rule.write_text(
            "import os\nprint(1)\ndef f(scores):\n    os.write(1, b'x')\n    return max(scores)\n"
        )
        done = cli("rank", path, "--rule", f"{rule}:f", "--json")
        assert json.loads(done.stdout)["papers"][0] == {"paper": "b", "score": 4, "rank": 1, "reviews": 2}


def test_text_from_the_file_stays_text(write, tmp_path):
    ids = ["=1+1", "@x", "007", "a\x1b[2Jb", "é"]
    path = write("paper,overall", *([name, 9 - k] for k, name in enumerate(ids)))
    assert "\x1b" not in str(symagg.rank(path, "mean"))
    symagg.rank(path, "mean", out=tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.reader(stream))
    assert rows[:2] == [["paper", "score", "rank", "reviews"], ["'=1+1", "9.0", "1", "1"]]
    assert [row[0] for row in rows[2:]] == ["'@x", "007", "a\\x1b[2Jb", "é"]
    symagg.rank(path, "mean", out=tmp_path / "out.xlsx")
    sheet = load_workbook(tmp_path / "out.xlsx").active
    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:4]] == [(name, "s") for name in ids[:3]]
    assert sheet["B2"].value == 9


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_names_survive_a_round_trip(write, tmp_path, suffix):
    names = ["\U0001f469\u200d\U0001f52c", "\u0645\u06cc\u200c\u0631\u0648\u0645"]
    out = tmp_path / f"out.{suffix}"
    symagg.rank(write("paper,overall", *([name, 1] for name in names)), "mean", out=out)
    assert list(scores_of(symagg.rank(out, "mean"))) == names


@pytest.mark.parametrize(
    ("header", "cells", "rule"),
    [
        ("x", "good", "lpq:2,2"),
        ("confidence", "high", "weighted-mean"),
        ("expertise,confidence", "1,1", "weighted-mean"),
    ],
)
def test_only_a_column_that_the_rule_reads_can_block_it(write, header, cells, rule):
    good = ",".join("1" for _ in cells.split(","))
    path = write(f"paper,overall,{header}", f"a,1,{good}", f"a,2,{good}", f"b,3,{cells}")
    ranking = symagg.rank(path, "mean")
    assert scores_of(ranking) == {"a": 1.5, "b": 3}
    assert "which the rule does not use" in ranking.warnings[0]
    assert symagg.audit(path, "mean", timeout=0).file.reviews == 3
    with pytest.raises(UsageError, match=header.split(",")[0]):
        symagg.rank(path, rule)


@pytest.mark.parametrize(
    ("rule", "options", "message"),
    [
        ("weighted-mean", {}, "needs confidence values"),
        ("linear:2,2", {}, "needs criteria values"),
        ("lpq:p,q", {}, "family"),
        ("mean", {"missing": "zero"}, "--missing"),
        ("mean", {"out": "ranking.pdf"}, "must end in"),
        ("mean", {"out": "reviews.csv"}, "would overwrite"),
    ],
)
def test_bad_usage_names_the_cause(write, monkeypatch, tmp_path, rule, options, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UsageError, match=message):
        symagg.rank(write("paper,overall", "a,1"), rule, **options)


def test_the_command_refuses_a_bad_cell_with_exit_2(write, cli):
    done = cli("rank", write("paper,overall", "a,-4"), "--rule", "mean", "--scale", "-3..3")
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert "row 2, column 'overall'" in done.stderr


def test_a_function_gets_the_type_of_number_that_it_takes():
    def by_index(scores):
        return [0, 10, 30][max(scores)]

    def in_decimals(scores: list[Decimal]):
        return sum(scores) * Decimal("0.5")

    records = [{"paper": "A", "reviewer": "1", "score": 1}, {"paper": "A", "reviewer": "2", "score": 2}]
    assert scores_of(symagg.rank(records, by_index)) == {"A": 30}
    assert scores_of(symagg.rank(records, in_decimals)) == {"A": 1.5}
