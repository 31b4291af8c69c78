import pytest

import symagg
from symagg.problems.queries import Question

AXIOMS = ("efficiency", "consistency", "strategy-proofness")
HOLDS = None
TABLE = {
    **dict.fromkeys(("mean", "lpq:2,2", "lpq:3,3"), (HOLDS, HOLDS, (2, 1))),
    **dict.fromkeys(("left-median", "right-median", "min", "max", "lpq:1,1"), (HOLDS, (2, 2), HOLDS)),
    **dict.fromkeys(("median", "midrange"), (HOLDS, (3, 2), (2, 1))),
    "trimmed-mean": (HOLDS, (3, 2), (4, 1)),
    "lpq:2,1": ((2, 2), (2, 2), (2, 2)),
    "lpq:1,2": ((2, 3), (2, 2), (2, 1)),
    "lpq:3,1.5": ((3, 2), (3, 2), (2, 1)),
    "lpq:p,p": (HOLDS, HOLDS, (2, 1)),
    "lpq:7/3,7/3": (HOLDS, HOLDS, (2, 1)),
    "lpq:5/2,5/4": ((3, 2), (3, 2), (2, 1)),
    "lpq:p,q": ((3, 2), (3, 2), (2, 1)),
}


@pytest.mark.parametrize("rule", TABLE)
def test_verdicts_and_smallest_sizes(rule, verdict):
    assert verdict(rule, "consensus").verdict == "holds"
    for axiom, size in zip(AXIOMS, TABLE[rule], strict=True):
        result = verdict(rule, axiom)
        assert result.verdict == ("holds" if size is HOLDS else "violated"), axiom
        assert size is HOLDS or ((result.size.reviewers, result.size.papers), result.minimal) == (size, True)


@pytest.mark.parametrize("rule", ["lpq:1,1", "lpq:2,2"])
@pytest.mark.parametrize("axiom", ["consensus", "efficiency", "strategy-proofness"])
def test_score_vectors_break_the_first_three_axioms(rule, axiom, verdict):
    result = verdict(rule, axiom, criteria=2)
    assert (result.verdict, result.minimal) == ("violated", True)
    reviews = [review for case in result.counterexample.cases for review in case.reviews]
    assert all(text.isdigit() for review in reviews for text in (review.overall, *review.criteria))


def test_a_family_names_the_member_that_fails(verdict):
    result = verdict("lpq:p,q", "efficiency")
    assert (result.rule, result.counterexample.rule) == ("lpq:p,q", "lpq:3,1.5")


@pytest.mark.parametrize(
    ("rule", "axiom", "flags", "expected"),
    [
        ("lpq:2,2", "consensus-with-scores", {"reviewers": 3}, "holds"),
        ("lpq:2,2", "consensus-with-scores", {"partial": True}, "violated"),
        ("lpq:1,1", "efficiency-with-scores", {"reviewers": 3, "papers": 2}, "holds"),
        pytest.param("lpq:p,q", "efficiency-with-scores", {}, "violated", marks=pytest.mark.slow),
        ("lpq:1,2", "efficiency", {"reviewers": "3..3", "papers": 2}, "holds"),
        ("lpq:2,2", "consistency-with-scores", {}, "violated"),
        ("lpq:1,1", "strategy-proofness-with-scores", {}, "violated"),
        ("left-median", "strategy-proofness-with-scores", {}, "holds"),
        ("mean", "consistency-with-scores", {}, "violated"),
        ("criteria-mean", "efficiency-with-scores", {"reviewers": 3}, "holds"),
        ("linear:2,2", "consensus-with-scores", {}, "violated"),
        ("calibrated-mean", "independence", {}, "holds"),
        ("calibrated-mean", "independence", {"partial": True}, "violated"),
        ("lpq:2,1", "independence", {}, "violated"),
        ("weighted-mean", "efficiency", {}, "violated"),
        ("weighted-mean", "anonymity", {}, "holds"),
        ("opinion:pignistic", "monotonicity", {}, "holds"),
        ("opinion:belief", "consensus", {}, "violated"),
        ("median", "betweenness", {}, "holds"),
        ("mean", "participation", {"partial": True, "reviewers": 3}, "holds"),
        ("mean", "approximate-strategy-proofness:0.5,1", {"reviewers": "20..20", "papers": 1}, "holds"),
        ("mean", "approximate-strategy-proofness:0.4,1", {"reviewers": "20..20", "papers": 1}, "violated"),
        ("mean", "approximate-strategy-proofness:0,100", {}, "vacuous"),
        ("mean", "efficiency", {"papers": 1}, "vacuous"),
    ],
)
def test_other_axioms(rule, axiom, flags, expected, verdict):
    assert verdict(rule, axiom, **flags).verdict == expected


@pytest.mark.slow
def test_a_solver_that_is_cut_short_gives_the_same_confidence(verdict, monkeypatch):
    monkeypatch.setattr(Question.simplest, "__defaults__", (0.0,))
    witness = verdict("opinion:belief", "strategy-proofness").counterexample
    assert {review.confidence for review in witness.cases[0].reviews} == {"1/2"}


@pytest.mark.slow
def test_functions_with_one_name_have_their_own_rows_and_columns():
    rules = (lambda scores: max(scores)), (lambda scores: max(scores) + 1)
    axioms = (lambda profile, scores: scores["a"] <= 10), (lambda profile, scores: scores["a"] >= 1)
    header, first, second = str(symagg.table(*rules, axiom=axioms, reviewers=1, papers=1)).splitlines()[:3]
    assert header.split() == ["rule", "<lambda>", "<lambda>", "#2"]
    assert first.split() == ["<lambda>", "holds", "violated", "(1,", "1)"]
    assert second.split() == ["<lambda>", "#2", "violated", "(1,", "1)", "holds"]
