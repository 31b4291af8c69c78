"""Each part of an audit against a brute-force twin, or against figures worked by hand."""

import json
import math
from dataclasses import replace
from fractions import Fraction
from itertools import permutations, product

import numpy as np
import pytest

import symagg
from symagg import UsageError
from symagg.axioms import Situation, built_in_axiom
from symagg.conference import audit, trials, violations
from symagg.conference.files.reading import read_reviews
from symagg.conference.scoring import score_file
from symagg.numeric.evaluation import numeric_scores
from symagg.usercode.loading import load_rule

SCALES = {"confidence_scale": "1,2,3", "criteria_scale": "1..3:1"}


@pytest.fixture
def unwatched(monkeypatch):
    """`timeout=0` skips the search for misreports, but would also start a worker for a user's rule."""
    monkeypatch.setattr(audit, "load_for_audit", lambda rule, timeout: load_rule(rule))


def zigzag(scores):
    return sum(score % 3 for score in scores) / len(scores) + 1


def scores_of(rule, profile, reports=None):
    """With `reports`, a recommendation for each of some reviews, in place of the true one."""
    told = (replace(r, overall=(reports or {}).get(r, r.overall)) for r in profile.reviews)
    return numeric_scores(load_rule(rule), profile.with_reviews(told))


@pytest.mark.parametrize("rule", ["left-median", "calibrated-mean", "lpq:1,1", "linear:2,2", zigzag])
@pytest.mark.usefixtures("unwatched")
def test_violations_are_those_of_each_pair_taken_alone(invent, monkeypatch, rule):
    monkeypatch.setattr(violations, "_CELLS_AT_ONCE", 30)
    path, profile = invent(2, papers=24)
    scores = {p: Fraction(s).limit_denominator(10**6) for p, s in scores_of(rule, profile).items()}
    audit = symagg.audit(path, rule, timeout=0)
    assert len(audit.violations) == 8
    assert any(found.count for found in audit.violations)
    for found in audit.violations:
        axiom = built_in_axiom(found.axiom)
        chosen = permutations(profile.papers, 1 if found.axiom in violations.ONE_PAPER else 2)
        expected = {papers for papers in chosen if axiom.violation(Situation(profile, scores, papers))}
        assert ({each.papers for each in found.worst}, found.count) == (expected, len(expected))
        gaps = [round(each.gap, 6) for each in found.worst]
        assert gaps == sorted(gaps, reverse=True)


@pytest.mark.usefixtures("unwatched")
def test_only_the_worst_are_kept_but_all_are_counted(invent, monkeypatch):
    path, _ = invent(2, papers=24)
    whole = symagg.audit(path, zigzag, timeout=0).violations
    monkeypatch.setattr(audit, "_VIOLATIONS_KEPT", 3)
    monkeypatch.setattr(violations, "_CELLS_AT_ONCE", 30)
    cut = symagg.audit(path, zigzag, timeout=0, top=2).violations
    assert list(cut) == [replace(each, worst=each.worst[:3]) for each in whole]


def test_a_rule_in_other_units_is_mapped_back(write):
    path = write("paper,overall", "a,1", "a,1", "b,9")
    consensus = [
        symagg.audit(path, lambda scores: 10 * max(scores), score_scale=units).violations[0].count
        for units in (None, "10..90")
    ]
    assert consensus == [2, 0]


def test_sort_keys_get_the_axioms_that_need_only_an_order(write):
    path = write("paper,overall", "a,1", "a,5", "b,1", "b,3", "c,4", "c,4")
    audit = symagg.audit(path, lambda scores: (min(scores), -max(scores)), accept=1)
    assert {each.axiom: each.count for each in audit.violations} == {
        "efficiency": 1,
        "consistency": 1,
        "unanimity": 0,
    }
    assert audit.manipulability is None
    assert [(each.paper, each.new_fate) for each in audit.flips.flips] == [
        ("a", "accepted"),
        ("c", "rejected"),
    ]


def test_sort_keys_beyond_all_the_truthful_ones_keep_their_order(write):
    file = read_reviews(write("paper,overall", "a,4", "b,5"))
    scoring = score_file(file, load_rule(lambda scores: (min(scores), max(scores))), "drop")
    lowest, low = scoring.comparable(np.array([[1.0, 1.0], [1.0, 2.0]]))
    high, highest = scoring.comparable(np.array([[8.0, 8.0], [8.0, 9.0]]))
    assert lowest < low < scoring.scores[0] < scoring.scores[1] < high < highest


def test_assumptions(write):
    rows = ["a,ann,1,3", "b,ann,2,1", "c,ann,2,2", "a,bob,1,1", "b,bob,1,1", "a,cy,1,2", "c,dee,,2"]
    found = symagg.audit(write("paper,reviewer,x,overall", *rows), "mean").assumptions
    (ann,) = found.not_monotone
    assert (ann.reviewer, ann.pairs, ann.papers, found.repeat_reviewers) == ("ann", 3, ("a", "b"), 2)
    assert found.undetermined == ("bob", "cy", "dee")
    assert (found.reviewers_of_every_paper, found.uneven_pairs) == (1, pytest.approx(2 / 3))
    assert (found.papers_with_one_agreed_vector, found.papers_with_several_vectors) == (1, 2)


def distance(own, scores):
    return math.dist([scores[review.paper] for review in own], [review.overall for review in own])


def assert_real(rule, profile, misreport):
    own = profile.by_reviewer[misreport.reviewer]
    told = {change.paper: change.reported for change in misreport.changes}
    reports = {review: told[review.paper] for review in own if review.paper in told}
    assert distance(own, scores_of(rule, profile)) == pytest.approx(misreport.distance, abs=2e-6)
    assert distance(own, scores_of(rule, profile, reports)) == pytest.approx(misreport.new_distance, abs=2e-6)


PER_PAPER = [*sorted(trials._MONOTONE - {"criteria-mean"}), zigzag]


@pytest.mark.parametrize("rule", PER_PAPER)
def test_exact_misreports_are_the_best_of_all_on_the_scale(invent, rule):
    path, profile = invent(3, papers=4)
    found = symagg.audit(path, rule, scale="1..5:0.5", **SCALES).manipulability
    assert found.exact
    assert found.misreports
    for misreport in found.misreports:
        assert_real(rule, profile, misreport)
        gaps = [
            min(distance([review], scores_of(rule, profile, {review: half / 2})) for half in range(2, 11))
            for review in profile.by_reviewer[misreport.reviewer]
        ]
        assert misreport.new_distance == pytest.approx(math.hypot(*gaps), abs=2e-6)


@pytest.mark.parametrize("reviewers", [None, 5])
@pytest.mark.parametrize(
    ("rule", "criteria"),
    [
        ("lpq:2,2", 2),
        ("lpq:1,1", 2),
        ("calibrated-mean", 0),
        pytest.param("lpq:3,1.5", 0, marks=pytest.mark.slow),
        pytest.param("lpq:3,1.5", 2, marks=pytest.mark.slow),
        pytest.param("linear:2,2", 2, marks=pytest.mark.slow),
    ],
)
def test_misreports_under_linked_rules_are_real_and_exact_only_if_best(invent, rule, criteria, reviewers):
    path, profile = invent(4, papers=4, reviewers=reviewers, criteria=criteria)
    found = symagg.audit(path, rule, scale="1..5:1", timeout=600, **SCALES).manipulability
    assert len(found.misreports) == found.reviewers_with_a_distance > 0
    for misreport in found.misreports:
        assert_real(rule, profile, misreport)
        own = profile.by_reviewer[misreport.reviewer]
        if misreport.exact and len(own) <= 2:
            every = (dict(zip(own, told, strict=True)) for told in product(range(1, 6), repeat=len(own)))
            best = min(distance(own, scores_of(rule, profile, reports)) for reports in every)
            assert misreport.new_distance == pytest.approx(best, abs=2e-6)


def test_the_mean_is_manipulated_as_lemma_1_says(write):
    path = write("paper,reviewer,overall", "a,x,4", "a,y,6", "b,z,1", "b,w,9")
    found = symagg.audit(path, "mean", scale="0..10").manipulability
    best = {each.reviewer: (each.changes[0].reported, each.ratio) for each in found.misreports}
    assert best == {"x": (2, 0), "y": (8, 0), "z": (0, 7 / 8), "w": (10, 7 / 8)}
    assert [(p.distance, p.ratio, p.bound) for p in found.curve] == [(1, 0, 0), (4, 7 / 8, 0)]
    assert (found.area, found.mean_height, found.exact) == (3 * 7 / 16, 7 / 16, True)


def test_the_bound_is_theorem_3_4_on_the_files_scale(write):
    found = symagg.audit(write("paper,overall", "a,0", *["a,10"] * 4), "mean").manipulability
    assert [point.bound for point in found.curve] == [0, 1 - 10 / (5 * 8)]


def test_a_users_rule_on_a_range_is_never_called_exact_unless_she_gets_her_way(write):
    path = write("paper,overall", "a,4", "a,6", "b,1", "b,9")
    found = symagg.audit(path, lambda scores: sum(scores) / 2, scale="0..10").manipulability
    assert (
        sorted((each.ratio, each.exact) for each in found.misreports)
        == [(0, True)] * 2 + [(7 / 8, False)] * 2
    )
    assert not found.exact


def test_criteria_are_misreported_only_when_asked(write):
    path = write("paper,reviewer,x,overall", "a,r,1,5", "b,s,2,1", "c,t,3,5")

    def ratio(**options):
        found = symagg.audit(path, "lpq:2,2", **options).manipulability
        return next(each.ratio for each in found.misreports if each.reviewer == "r")

    assert (ratio(), ratio(with_scores=True)) == (1, 0)


def test_a_misreport_of_whole_criteria_is_exact_only_if_best(write):
    """Ann gets her 2 by reporting 1 and 2, but not by giving both criteria the same mark."""
    path = write("paper,reviewer,x,y", "a,ann,2,2", "a,bob,2,3")
    found = symagg.audit(path, "criteria-mean", scale="1..3", criteria_scale="1..3:1").manipulability
    (ann,) = (each for each in found.misreports if each.reviewer == "ann")
    assert ann.exact == (ann.new_distance == 0)


def test_like_reviews_count_differently_through_what_else_their_reviewers_wrote(write):
    def scoring(ann=2, bob=2):
        rows = [f"a,ann,1,{ann}", f"a,bob,1,{bob}", "b,ann,2,9", "b,bob,2,4", "b,cy,2,4"]
        file = read_reviews(write("paper,reviewer,x,overall", *rows), scale="1..9")
        return score_file(file, load_rule("lpq:2,3"), "drop")

    expected = [scoring(ann=1).scores, scoring(bob=1).scores]
    assert expected[0] != pytest.approx(expected[1], abs=0.01)
    tried = trials.Trials(scoring(), with_scores=False, score_scale=None)
    for review, scores in enumerate(expected):
        assert tried.together(np.array([review]), np.array([1.0])) == pytest.approx(scores)


def test_working_in_small_portions_changes_nothing(example, monkeypatch):
    whole = symagg.audit(example, "median")
    monkeypatch.setattr(trials, "_REVIEWS_AT_ONCE", 5)
    assert symagg.audit(example, "median") == whole


def test_running_out_of_time_is_said_and_is_never_exact(example):
    audit = symagg.audit(example, "mean", timeout=0)
    assert (audit.manipulability.exact, audit.flips.exact, audit.flips.papers_searched) == (False, False, 0)
    assert str(audit).count("Time ran out") == 2


def fate(paper, scores, places, sign):
    above = sum(sign * (score - scores[paper]) > 1e-6 for score in scores.values())
    level = sum(abs(score - scores[paper]) <= 1e-6 for score in scores.values())
    return "accepted" if above + level <= places else "rejected" if above >= places else "tied"


@pytest.mark.parametrize(
    ("rule", "reverse"),
    [("mean", False), ("left-median", True), (zigzag, False), ("calibrated-mean", True), ("lpq:2,2", False)],
)
def test_flips_are_real_and_an_exact_list_is_complete(invent, rule, reverse):
    path, profile = invent(5, reviewers=None if rule == "lpq:2,2" else 5)
    found = symagg.audit(path, rule, accept=3, scale="1..5:1", reverse=reverse).flips
    sign, truthful = -1 if reverse else 1, scores_of(rule, profile)
    possible = {
        (review.paper, review.reviewer, report, new_fate)
        for review in profile.reviews
        for report in (range(1, 6) if found.exact else (1, 5))
        for new_fate in [fate(review.paper, scores_of(rule, profile, {review: report}), 3, sign)]
        if new_fate not in ("tied", fate(review.paper, truthful, 3, sign))
    }
    assert found.flips
    assert {(f.paper, f.reviewer, f.change.reported, f.new_fate) for f in found.flips} <= possible
    assert {flip.paper for flip in found.flips} == {paper for paper, *_ in possible}
    assert found.exact == (rule not in ("calibrated-mean", "lpq:2,2"))


def test_two_rules_and_the_decisions_are_compared_with_ties_shared(write):
    panels = {"a": (9, 9, 1), "b": (1, 8, 0), "c": (5, 5, 1), "d": (5, 6, 0), "withdrawn": (9, 9, "")}
    rows = ([paper, score, panel[2]] for paper, panel in panels.items() for score in panel[:2])
    path = write("paper,overall,decision", *rows)
    found = symagg.audit(path, "min", against="max", band=2).acceptance
    assert (found.accept, found.competing, found.tied_at_the_cut) == (2, 4, (2, 0))
    assert [each.share for each in found.overlaps] == [0.5, 0.75, 0.5]
    assert [each.overlap for each in found.bands] == [0.5, 0.5]
    assert [(each.paper, each.fates) for each in found.depends_on_the_rule] == [
        ("b", ("rejected", "accepted")),
        ("c", ("tied", "rejected")),
        ("d", ("tied", "rejected")),
    ]
    assert symagg.audit(path, "min", accept=2).acceptance.competing == 5
    same = symagg.audit(path, "min", against="min").acceptance
    assert {same.overlaps[0].share, *(each.overlap for each in same.bands)} == {1}


@pytest.mark.parametrize("rule", ["mean", "lpq:3,2", "opinion:belief", "criteria-mean", lambda scores: None])
def test_the_smallest_files_give_plain_json(write, rule):
    path = write("paper,x,overall,confidence", "a,1,1,1", "b,,,")
    text = json.dumps(symagg.audit(path, rule, against="max", accept=1).to_json(), allow_nan=False)
    assert '"False"' not in text
    assert '"True"' not in text


@pytest.mark.parametrize(
    "options", [{"accept": 0}, {"accept": 13}, {"timeout": math.nan}, {"band": 2}, {"html": "page.csv"}]
)
def test_bad_usage_names_the_flag(example, options):
    with pytest.raises(UsageError, match=f"--{next(iter(options))}"):
        symagg.audit(example, "mean", **options)


def test_a_file_past_the_limit_is_refused(example, monkeypatch):
    monkeypatch.setattr(audit, "MOST_PAPERS", 11)
    with pytest.raises(UsageError, match="limit"):
        symagg.audit(example, "mean")


def test_the_command_exits_with_0_although_it_finds_violations(example, cli):
    done = cli("audit", example, "--rule", "left-median", "--against", "mean", "--json")
    assert done.returncode == 0
    assert any(each["count"] for each in json.loads(done.stdout)["violations"])
