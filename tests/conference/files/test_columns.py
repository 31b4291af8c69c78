"""Roles, cells and scales."""

import numpy as np
import pytest

from symagg import UsageError
from symagg.conference.files.reading import accepted_papers
from symagg.conference.files.scales import expertise_of

LAYOUTS = {
    "hotcrp": "paper,title,review,reviewername,email,OveMer,RevExp,Sou\n"
    "1,T,1A,Ann,a@x,4,3,2\n1,T,1B,Ann,b@x,1,1,3\n",
    "hotcrp letters": "paper,review,email,Overall merit,Reviewer expertise,Soundness\n"
    "1,1A,a@x,A,X,2\n1,1B,b@x,d,Z,3\n",
    "openreview": "id,forum,weaknesses,soundness,rating,confidence\n"
    'n1,f,"1. Too short\n2. Vague",2 fair,"4: accept, top 5%",3: sure\n'
    "n2,f,1. Long,3 good,1: reject,1: a guess\n",
    "easychair": "#,submission #,member #,member name,number,version,scores,total score,reviewer email\n"
    '1,1,8,A,1,1,"Overall evaluation: 4\nReviewer\'s confidence: 3\nSoundness: 2",9,\n'
    '2,1,9,B,2,1,"Soundness: 3\nOverall evaluation: 1\nReviewer\u2019s confidence: 1",5,sub@x\n',
    "cmt": "Conference\n\nPaper ID,Reviewer Email,Reviewer Number,Q1 ([Soundness] (Overall sound?)),"
    "Q1 ([Soundness] (Overall sound?) - Value),Q2 (Overall Rating),Q2 (Overall Rating - Value),"
    "Q3 (Confidence - Value)\n1,a@x,1,Fair,2,Accept,4,3\n1,b@x,2,Good,3,Reject,1,1\n",
    "hotcrp RevCon": "paper,review,email,OveMer,RevCon,Nov\n1,1A,a@x,4,3,2\n1,1B,b@x,1,1,3\n",
    "hotcrp Con": "paper,review,email,OveMer,Con,Nov\n1,1A,a@x,4,3,2\n1,1B,b@x,1,1,3\n",
    "hotcrp Con beside RevExp": "paper,review,email,OveMer,RevExp,Con\n1,1A,a@x,4,3,2\n1,1B,b@x,1,1,3\n",
    "hotcrp batch": "pid,review,email,submitted_at,vtag,Overall merit,Reviewer expertise,Novelty,Topics\n"
    '1,1A,a@x,17,3,4,3,2,"1, 3"\n1,1B,b@x,18,7,1,1,3,2\n',
    "cmt with a leading space": "Paper ID,Reviewer Email,Q1 ( [Soundness] (Overall sound?) - Value),"
    "Q2 ( Overall Rating - Value),Q3 ( Confidence - Value)\n1,a@x,2,4,3\n1,b@x,3,1,1\n",
    "a form": "Timestamp,Email Address,Team,Design,Score,Confidence\nt,a@x,K,2,4,3\nt,b@x,K,3,1,1\n",
    "a name alone": "Name,Judge,Design,Score,Confidence,Comments\nK,a,2,4,3,good\nK,b,3,1,1,bad\n",
    "other words": "Proposal No.,Judge,Year,Budget,Feasibility,Score (1-5),Overall comments,Expertise\n"
    "A,x,2025,50000,2,4,fine,3\nA,y,2025,50000,3,1,weak,1\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_is_read_without_flags(read, layout):
    file = read(LAYOUTS[layout])
    assert (len(file.papers), len(file.reviewers)) == (1, 2)
    assert file.overall.values.tolist() == [4, 1]
    assert file.confidence.values.tolist() == [3, 1]
    assert [each.values.tolist() for each in file.criteria] == [[2, 3]]


def test_numbers_without_a_role_are_named(read):
    assert [column.name for column in read(LAYOUTS["other words"]).roles.unread] == ["Year", "Budget"]
    assert [column.name for column in read("paper,art,overall\na,3/5,1").roles.unread] == ["art"]


def test_flags_override_what_is_detected(read):
    file = read(
        "Title\nArbeit;Gutachter;Note;A;B;score\nx;g;2;1;5;9\n",
        paper_column="arbeit",
        reviewer_column="Gutachter",
        overall_column="Note",
        criteria_columns="B",
        confidence_column="none",
    )
    assert (file.papers, file.reviewers, file.overall.values.tolist()) == (["x"], ["g"], [2])
    assert [each.column.name for each in file.criteria] == ["B"]


def test_a_last_review_that_says_average_is_not_a_row_of_totals(read):
    assert read("paper,overall,remark\n1,4,good\n2,3,average\n").papers == ["1", "2"]


def test_totals_among_the_reviews_stay_with_a_note(read):
    file = read("paper,overall\na,1\na Total,1\nb,2\nMax,3\nGrand Total,6\n")
    assert file.papers == ["a", "a Total", "b", "Max"]
    assert "Row 6" in file.warnings[0] and "'a Total' counts as a paper" in file.warnings[1]


@pytest.mark.parametrize(
    ("row", "scale", "expected"),
    [("a,2,3,3", "1..10", "2..3"), ("a,1,4,0", "-3..3", "1..4"), ("a,-1,2,0", "-3..3", "-3..3")],
)
def test_criteria_have_their_own_scale(read, row, scale, expected):
    assert str(read(f"paper,x,y,overall\n{row}", scale=scale).criteria_scale) == expected


def test_a_scale_anchors_letters(read):
    assert read("paper,overall\n1,B\n2,C\n", scale="1..4").overall.values.tolist() == [3, 2]


def test_an_id_beside_its_title_is_not_ambiguous(read):
    assert read("paper,paper id,overall\nOn ties,1,2\nOn cuts,2,3\n").papers == ["1", "2"]


def test_teams_with_one_project_each_are_not_ambiguous(read):
    assert read("Team,Project title,Score\nA,Kite,1\nA,Kite,2\nB,Loom,3").papers == ["A", "B"]


ROWS = "paper,reviewer,novelty,overall,confidence\na,x,1,2,3\nb,x,2,3,3\n"


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (ROWS + "a,x,1,2,3", {}, r"row 4, column 'reviewer': 'x' has a duplicate .* 'a': see row 2"),
        (ROWS + "\nc,x,1,11,3", {"scale": "1..10"}, "row 5, column 'overall': '11' is off the scale 1..10"),
        (ROWS + "c,x,1,2.5,3", {"scale": "1..10:1"}, "row 4, column 'overall'"),
        (ROWS + "c,x,1,4,3", {"scale": "1,2,3,5"}, "row 4, column 'overall'"),
        (ROWS + "c,x,11,4,3", {"scale": "1..10"}, "row 4, column 'novelty'.*--criteria-scale"),
        (ROWS + "c,x,1,4,9", {"confidence_scale": "1..5"}, "row 4, column 'confidence'"),
        (ROWS + "c,x,good,4,3", {}, "row 4, column 'novelty': 'good' is not a number"),
        *((ROWS + f"c,x,1,{cell},3", {}, "row 4, column 'overall'") for cell in ("nan", "inf", "1e999")),
        *((ROWS + f"c,x,1,{cell},3", {}, "row 4, column 'overall'") for cell in ("3 or 4", "1_0", "B", "4x")),
        *(
            (ROWS + f'c,x,1,"{cell}",3', {}, "row 4, column 'overall'")
            for cell in ("3 ½", "3 and a half", "03. Mai", "8: accept / 3: reject", "8: accept\n3: reject")
        ),
        (ROWS + 'c,x,1,"1,234",3', {}, "decimal comma or a thousands separator"),
        (ROWS + ",x,1,4,3", {}, "row 4, column 'paper'"),
        (ROWS + "#REF!,x,1,4,3", {}, "row 4, column 'paper'"),
        ("paper,rating,score\na,1,2", {}, "row 1: the columns 'rating' and 'score'.*--overall-column"),
        ("paper,overall,Overall\na,1,2", {}, "row 1: the columns 'overall' and 'Overall'"),
        ("paper,x,x,overall\na,1,2,3", {}, "row 1: two columns are called 'x'"),
        ("paper,submission,overall\na,1,2\nb,1,2", {}, "'paper' and 'submission'"),
        ("Email,Name,Booth,Score\na@x,Ann,Kite,1\nb@x,Bob,Loom,2", {}, "'Name' and 'Booth'.*--paper-column"),
        ("Email,Name,Car_ID,Score\na@x,Sam,1,1\nb@x,Sam,2,2", {}, "'Name' and 'Car_ID'.*--paper-column"),
        ("ID,Booth,Judge,Score\n1,Kite,a,1\n2,Kite,b,2", {}, "'ID' and 'Booth'.*--paper-column"),
        ("Team,Project title,Score\nA,Kite,1\nA,Loom,2", {}, "'Team' and 'Project title'"),
        ("Timestamp,Name,Car,Score\nt,Ann,12,1\nt,Ann,13,2", {}, "'Name' and 'Car'.*--paper-column"),
        ("thing,overall\na,1", {}, "--paper-column"),
        ("paper,text\na,b", {}, "--overall-column"),
        ('paper,scores\na,"Overall: 1\nOverall: 2"', {}, "row 2, column 'scores'"),
        (ROWS, {"overall_column": "overal"}, "did you mean 'overall'"),
        (ROWS, {"overall_column": "novelty", "criteria_columns": ["novelty"]}, "named twice"),
        (ROWS, {"scales": "1..3"}, "unknown option 'scales'"),
    ],
)
def test_bad_input_is_refused_with_its_place(read, content, options, message):
    with pytest.raises(UsageError, match=message):
        read(content, **options)


def test_an_empty_cell_is_not_zero_and_other_texts_can_stand_for_one(read):
    file = read("paper,overall\n0,\n1,NA\n2,0\n3,4\n", empty="na,0")
    assert file.papers == ["0", "1", "2", "3"]
    assert np.isnan(file.overall.values).tolist() == [True, True, True, False]


def test_a_review_with_no_reviewer_is_its_own(read):
    file = read("paper,reviewer,overall\na,,1\na,,2\na,x,3\n")
    assert file.reviewer.tolist() == [0, 1, 2]
    assert "2 reviews with an empty cell in 'reviewer'" in file.warnings[0]


@pytest.mark.parametrize("twin", ["P1", "\uff501", "p1.0", "p1."])
def test_ids_that_look_alike_stay_apart_with_a_warning(read, twin):
    file = read(f"paper,overall\np1,1\n{twin},2\n")
    assert len(file.papers) == 2
    assert "look alike" in file.warnings[0]


@pytest.mark.parametrize(
    ("cells", "options", "values", "expertise"),
    [
        ("2 4", {}, [2, 4], [2 / 5, 4 / 5]),
        ("2 4", {"confidence_scale": "1..5"}, [2, 4], [2 / 6, 4 / 6]),
        ("1 1.5 3", {"reverse_confidence": True}, [3, 2.5, 1], [3 / 4, 2.5 / 4, 1 / 4]),
        ("1 2", {"confidence_scale": "1,2,10", "reverse_confidence": True}, [10, 2], [3 / 4, 2 / 4]),
        ("0 1", {"confidence_scale": "0..1:0.5"}, [0, 1], [1 / 4, 3 / 4]),
        ("0.2 0.9", {}, [0.2, 0.9], [0.2, 0.9]),
    ],
)
def test_level_k_of_the_confidence_scale_is_k_over_one_more_than_its_levels(
    read, cells, options, values, expertise
):
    content = "paper,overall,confidence\n" + "".join(f"a,1,{cell}\n" for cell in cells.split())
    confidence = read(content, **options).confidence
    assert confidence.values.tolist() == values
    assert expertise_of(confidence.scale, confidence.values) == pytest.approx(expertise)


def test_decisions_are_read_from_words_and_must_agree(read):
    words = ["Accept (Oral)", "1", "Desk Rejected", "Not accepted", "Withdrawn", ""]
    content = "paper,overall,decision\n" + "".join(f"{k},1,{word}\n" for k, word in enumerate(words))
    assert accepted_papers(read(content)) == [True, True, False, False, None, None]
    for row in ("0,1,reject", "9,1,maybe", "9,1,Funding declined", "9,1,Poster rejected"):
        with pytest.raises(UsageError, match="row 8, column 'decision'"):
            accepted_papers(read(content + row))
