from fractions import Fraction

import pytest

from examples import gallery
from symagg import Profile, Review
from symagg.exact.evaluation import exact_scores
from symagg.usercode.loading import load_rule

JUDGES = {"reviewers": "5..5", "score_scale": "0..30"}
ROWS = [
    (gallery.expertise_weighted, "efficiency", {"confidence_scale": "1,2,3,4"}, "violated", (2, 2)),
    (gallery.impact_score, "consensus", {"scale": "1..9", "score_scale": "10..90"}, "holds", None),
    (gallery.impact_score, "consensus", {"scale": "1..9"}, "violated", (1, 1)),
    (gallery.peer_assessment, "betweenness", {"integers": True, "criteria": 2}, "violated", (2, 1)),
    (gallery.trampoline, "consensus", JUDGES, "holds", None),
    (gallery.trampoline, "consistency", JUDGES, "violated", (5, 2)),
    (gallery.dressage, "monotonicity", {"reviewers": "7..7", "scale": "60..72"}, "violated", (7, 1)),
    (gallery.hackathon, "independence", {}, "undefined", (1, 1)),
    (gallery.hackathon, "independence", {"assume": gallery.judges_have_spread}, "violated", (1, 2)),
    (gallery.counts_zeros, "abstention", {"abstain": 0}, "violated", (2, 1)),
    (gallery.skips_zeros, "abstention", {"abstain": 0, "papers": 2}, "holds", None),
    (gallery.skips_zeros, "consensus", {"abstain": 0}, "holds", None),
    ("left-median", "decision-strategy-proofness:5", {}, "holds", None),
    ("left-median", "rank-strategy-proofness", {}, "violated", (2, 2)),
    ("left-median", "strategy-proofness", {"coalition": 2}, "violated", (2, 2)),
    ("left-median", "strategy-proofness", {"coalition": 2, "papers": 1}, "holds", None),
    ("mean", "decision-strategy-proofness:5", {}, "violated", (2, 1)),
]


@pytest.mark.parametrize(("rule", "axiom", "flags", "expected", "size"), ROWS)
def test_each_formula_gets_its_verdict(rule, axiom, flags, expected, size, verdict):
    result = verdict(rule, axiom, **flags)
    assert (result.verdict, result.size and (result.size.reviewers, result.size.papers)) == (expected, size)


def test_a_branch_that_the_scope_never_reaches_is_named(verdict):
    result = verdict(gallery.expertise_weighted, "efficiency")
    assert result.verdict == "holds"
    (warning,) = result.warnings
    assert f"line {gallery.expertise_weighted.__code__.co_firstlineno + 2}" in warning


def test_a_branch_that_an_assumption_excludes_is_named(verdict):
    def rule(scores):
        return 9 if scores[0] > 9 else scores[0]

    result = verdict(
        rule, "consensus", assume=lambda profile: all(r.overall < 8 for r in profile.reviews), papers=1
    )
    assert (result.verdict, len(result.warnings)) == ("holds", 1)


def test_the_open_edx_witness_is_the_known_one(verdict):
    (case,) = verdict(gallery.peer_assessment, "betweenness", integers=True, criteria=2).counterexample.cases
    assert ([review.criteria for review in case.reviews], case.expected) == (
        [("0", "1"), ("1", "0")],
        {"a": "2"},
    )


def test_the_seventh_judge_lowers_the_score_by_raising_her_mark():
    def score(last):
        reviews = (Review(str(judge), "a", Fraction(mark)) for judge, mark in enumerate([64] * 6 + [last]))
        return exact_scores(load_rule(gallery.dressage), Profile(tuple(reviews)))["a"]

    assert score(70) < score(69)
