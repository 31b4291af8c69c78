"""A column for each reviewer, reviews packed in a cell, and a row for each criterion."""

import csv
import io
import json
import random

import numpy as np
import pytest

import symagg
from symagg import UsageError
from tests.conference.files.spreadsheets import as_ods, as_xlsx

FIELDS = ["overall", "confidence", "novelty"]
JUDGES = [f"Judge {k}" for k in range(1, 5)]


def invent(draw):
    """For each paper, each of its judges' values of the fields."""
    return {
        f"p{paper}": {
            judge: [draw.randint(2, 20) / 2, draw.randint(1, 5), draw.randint(1, 4)]
            for judge in sorted(draw.sample(JUDGES, draw.randint(1 if paper else 2, 4)))
        }
        for paper in range(draw.randint(2, 7))
    }


def tidy(papers):
    yield ["paper", "reviewer", *FIELDS]
    yield from ([paper, judge, *own] for paper, panel in papers.items() for judge, own in panel.items())


def wide(papers):
    yield ["paper", *JUDGES, "Total", "Average"]
    for paper, panel in papers.items():
        total = sum(own[0] for own in panel.values())
        yield [paper, *(panel.get(judge, [""])[0] for judge in JUDGES), total, total / len(panel)]


def wide_groups(papers):
    yield ["paper", *(f"{judge} {field}" for judge in JUDGES for field in FIELDS)]
    for paper, panel in papers.items():
        yield [paper, *(value for judge in JUDGES for value in panel.get(judge, [""] * 3))]


def packed(papers):
    yield ["paper", "reviewers", *FIELDS]
    yield from ([paper, list(panel), *zip(*panel.values(), strict=True)] for paper, panel in papers.items())


def by_criterion(papers):
    yield ["paper", "reviewer", "aspect", "score"]
    for paper, judge, *own in list(tidy(papers))[1:]:
        yield from ([paper, judge, field, value] for field, value in zip(FIELDS, own, strict=True))


def saved(rows, form, draw):
    separator, point = draw.choice([(",", "."), (";", ","), ("\t", ","), ("|", ".")])

    def cell(value):
        if isinstance(value, list | tuple):
            return ";".join(str(cell(item)) for item in value)
        return str(value).replace(".", point) if isinstance(value, float) and point == "," else value

    header, *body = rows
    case = draw.choice([str, str.upper, str.title])
    if form == "json":
        return json.dumps([dict(zip(map(case, header), row, strict=True)) for row in body])
    rows = [
        *draw.choice([[], [["Scores"], []]]),
        list(map(case, header)),
        *(list(map(cell, r)) for r in body),
    ]
    rows.insert(draw.randint(len(rows) - len(body), len(rows)), [])
    if form != "csv":
        return as_xlsx(rows) if form == "xlsx" else as_ods(rows)
    csv.writer(stream := io.StringIO(), delimiter=separator).writerows(rows)
    return stream.getvalue()


def options_of(shape):
    return {"criterion_column": "aspect"} if shape is by_criterion else {}


@pytest.mark.parametrize("form", ["csv", "json", "xlsx", "ods"])
@pytest.mark.parametrize("shape", [tidy, wide, wide_groups, packed, by_criterion])
def test_random_conferences_are_read_back(read, shape, form):
    for seed in range(12):
        papers = invent(draw := random.Random(seed))
        file = read(saved(shape(papers), form, draw), **options_of(shape))
        values = np.column_stack(
            [each.values for each in (file.overall, file.confidence, *file.criteria) if each]
        )
        found = [
            [file.papers[paper], file.reviewers[judge].title(), *own]
            for paper, judge, own in zip(file.paper, file.reviewer, values.tolist(), strict=True)
        ]
        assert found == [row[: 3 if shape is wide else 5] for row in list(tidy(papers))[1:]], seed


@pytest.mark.parametrize("shape", [wide_groups, packed, by_criterion])
def test_each_shape_gives_the_results_of_the_tidy_one(shape):
    def results(shape):
        header, *rows = shape(invent(random.Random(5)))
        records = [dict(zip(header, row, strict=True)) for row in rows]
        ranking = symagg.rank(records, "lpq:3,2", **options_of(shape))
        audit = symagg.audit(records, "mean", accept=2, **options_of(shape))
        return ranking.papers, audit.violations, audit.assumptions, audit.manipulability, audit.flips

    assert results(shape) == results(tidy)


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("Team,Judge A,Judge B,Judge C,Total Score,Rank\na,3,8,,11,1\nb,6,2,1,9,2", {}),
        ("id,rating_1,rating_2,rating_3,rating_avg\na,3,8,,5.5\nb,6,2,1,3", {}),
        ("id,Reviewer 1,Score 1,Reviewer 2,Score 2,Reviewer 3,Score 3\na,7,3,9,8,,\nb,9,6,7,2,4,1", {}),
        ("id,Judge 1 (Ann),Judge 2 (Bo),Guest judge\na,3,8,\nb,6,2,1", {}),
        ("id,Judge 1,Judge 1 comments,Judge 2,Judge 2 comments,Judge 3\na,3,ok,8,,\nb,6,,2,no,1", {}),
        ("Film,Ann,Mark,Max,Mean\na,3,8,NA,5.5\nb,6,2,1,3\nAverage,4.5,5,1,4", {"wide": True, "empty": "NA"}),
        ("Film,Ann,Bo,Cy,Min,Max\na,3,8,,3,8\nb,6,2,1,1,6", {"wide": True}),
        ("Film,Ann,Bo,Cy,Budget\na,3,8,,1\nb,6,2,1,2", {"reviewer_columns": "ann,bo,cy"}),
        ("Film,Ann,Bo,Cy,Won\na,3,8,,1\nb,6,2,1,0", {"wide": True, "decision_column": "Won"}),
        ("Scores\n\nFilm,101,102,103\na,3,8,\nb,6,2,1", {"wide": True}),
        ("Film,Ann,Bo,Cy,Comments\na,3,8,,\nb,6,2,1,Best overall", {"wide": True}),
        (",Ann,Bo,Cy,Comments,Status\na,3.0,8.0,,Best overall,Accepted\nb,6,2,1,,", {"wide": True}),
        ("Name,Grant,Bo,Cy,Summe\na,3,8,,11\nb,6,2,1,9", {"wide": True}),
        (f"id,Judge 1,,Judge 2,,Judge 3,\n{',Art,Score' * 3}\na,1,3,1,8,,\nb,1,6,1,2,1,1", {}),
        (f",Judge 1,,Judge 2,,Judge 3,\nTeam{',Art,Score' * 3}\na,1,3,1,8,,\nb,1,6,1,2,1,1", {}),
        ('id,rating\na,"3,8"\nb,"6,2,1"', {}),
        ("id,email,rating\na,author@x,3;8\nb,author@y,6;2;1", {}),
        ("id,ratings,score_avg\na,3 | 8,5.5\nb,6 | 2 | 1,3", {}),
        ("id,rating\na,3: reject; 8: accept\nb,6: fair; 2: weak; 1: no", {}),
        ("id,rating\na,\"['3: no, weak', '8: yes']\"\nb,[6 2 1]", {}),
        ('[{"id": "a", "reviews": [3, 8]}, {"id": "b", "reviews": [6, 2, 1]}]', {}),
        (
            "id,criterion,Judge 1,Judge 2,Judge 3\na,Overall,3,8,\na,Art,1,1,\nb,Overall,6,2,1",
            {"criterion_column": "criterion"},
        ),
    ],
)
def test_other_spellings_of_the_same_reviews(read, content, options):
    file = read(content, **options)
    assert (file.papers, file.paper.tolist()) == (["a", "b"], [0, 0, 1, 1, 1])
    assert file.overall.values.tolist() == [3, 8, 6, 2, 1]


def test_a_total_by_any_name_is_no_reviewer(read):
    file = read("Film,Ann,Bo,Gesamt,Schnitt\na,3,8,11,5.5\nb,6,2,8,4\nc,1,,1,1", wide=True)
    assert file.reviewers == ["Ann", "Bo"]
    assert "'Gesamt' sums up" in file.warnings[0]


def test_a_comma_that_may_part_two_reviews_gets_a_note(read):
    assert "decimal commas" in read('id,rating\na,"3,8"\nb,"6,3"').warnings[0]


def test_a_comma_parts_two_reviews_beside_a_panel_although_another_paper_has_one_reviewer(read):
    file = read('id,reviewers,rating\na,"x,y","3,8"\nb,x,6')
    assert (file.reviewers, file.overall.values.tolist()) == (["x", "y"], [3, 8, 6])


def test_a_comma_beside_packed_scores_parts_reviews_only_if_it_parts_the_scores(read):
    (novelty,) = read('id,reviewers,rating,novelty\na,"x,y","3,8","1,2"').criteria
    assert novelty.values.tolist() == [1, 2]
    assert not read('id,reviewers,rating,price\na,x;y,3;8,"1,2"').criteria


def test_a_list_of_criteria_has_a_column_for_each_place(read):
    file = read('paper,overall,criteria\na,1,"[4, 5, 6]"\na,2,"[7, 8, 9]"')
    found = {each.column.name: each.values.tolist() for each in file.criteria}
    assert found == {"criteria": [4, 7], "criteria 2": [5, 8], "criteria 3": [6, 9]}


def test_numbered_criteria_of_a_tidy_file_stay_criteria(read):
    for content in ("paper,reviewer,score 1,score 2\na,x,1,2\nb,x,3,4", "paper,R1,R2\na,1,2\na,3,4"):
        assert len(read(content).criteria) == 2


@pytest.mark.parametrize("content", ["paper,Judge 1,Judge 2\na,,\nb,1,3", "paper,rating\na,\nb,1;3"])
def test_a_paper_with_no_review_is_listed(write, content):
    path = write(*content.splitlines())
    assert [(each.paper, each.score) for each in symagg.rank(path, "mean").papers] == [("b", 2), ("a", None)]
    assert symagg.audit(path, "mean", accept=1).file.papers == 2


def test_an_audit_says_what_it_leaves_out_without_reviewers(write):
    named = symagg.audit(write("paper,reviewers,rating", "a,x;y,1;2", "b,x;y,3;4"), "mean")
    unnamed = symagg.audit(write("paper,rating", "a,1;2", "b,3;4"), "mean")
    assert [any("left out" in note for note in each.warnings) for each in (named, unnamed)] == [False, True]
    assert ["everyone reviews every paper" in str(each) for each in (named, unnamed)] == [True, False]
    assert len({each.reviewer for each in unnamed.manipulability.misreports}) == 4


LONG = "paper,reviewer,criterion,score\na,x,Art,1\na,x,Craft,2\nb,x,Art,3\n"


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (
            "id,rating,confidence\na,1;2,3;3\nb,1;2;3,3;3",
            {},
            "row 3, column 'confidence'.*list of 2.*list of 3",
        ),
        ("id,reviewers,rating\na,x;y;z,1;2", {}, "row 2, column 'reviewers'.*list of 3"),
        ("id,reviewers,rating\na,x;x,1;2", {}, "row 2, column 'reviewers': 'x' has a duplicate"),
        ("id,rating\na,1;2\nb,1;x", {}, "row 3, column 'rating': 'x' is not a number"),
        ("id,scores,overall\na,1;2,3", {}, "'scores' and 'overall'.*--overall-column"),
        (LONG + "a,x,art,4", {"criterion_column": "criterion"}, "row 5, column 'criterion'.*twice.*row 2"),
        (LONG + "b,x,Craft,?", {"criterion_column": "criterion"}, r"row 5, column 'score': '\?'"),
        (LONG, {}, "--criterion-column 'criterion'"),
        ("Team,Judge 1,Judge 2\na,1,2\nb,3,COI", {}, "row 3, column 'Judge 2': 'COI' is not a number"),
        ("Team,Ann,Bo\na,1,8/10\nb,3,7/10", {"wide": True}, "column 'Bo': '8/10' is not a number"),
        ("Team,Score 1,Score 2\na,10,80%\nb,30,70%", {}, "column 'Score 2': '80%' is not a number"),
        ("Team,Judge 1,Judge 2\na,1,2\na,3,4", {}, "row 3, column 'Team': 'a' has a second row"),
        ("Ann,Bo\n1,2", {"reviewer_columns": "Ann,Bo"}, "no column holds the papers"),
        ("Team,Total,Notes\na,1,x", {"wide": True}, "row 1: no column holds a reviewer's scores"),
        ("Team,Ann,Bo,Total\na,1,2,3\nb,2,,2", {}, "'Ann' and 'Bo' may be criteria.*--wide"),
        ("Team,score 1,score 2,overall\na,1,2,3", {}, "may be reviewers or criteria"),
        ("Film,Maker,Ann,Bo\na,x,1,2\nb,y,1,2", {"wide": True}, "'Film' and 'Maker'.*--paper-column"),
    ],
)
def test_bad_input_is_refused_with_its_place(read, content, options, message):
    with pytest.raises(UsageError, match=message):
        read(content, **options)


def test_rank_advises_wide_and_leaves_its_output_alone(write, cli, tmp_path):
    path, out = write("Team,Ann,Bo", "a,1,2"), tmp_path / "out.csv"
    out.write_text("earlier")
    with pytest.raises(UsageError, match="--wide"):
        symagg.rank(path, "mean", out=out)
    assert out.read_text() == "earlier"
    assert cli("rank", path, "--rule", "mean", "--out", out, "--wide").returncode == 0
    assert "a,1.5" in out.read_text()
