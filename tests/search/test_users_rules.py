import json
import math
import os
import random
import statistics
from fractions import Fraction

import pytest

from symagg.axioms.changes import Agreement
from symagg.core.errors import InternalError, UsageError


def marks(result, case=0):
    return [Fraction(review.overall) for review in result.counterexample.cases[case].reviews]


def sliver(scores):
    return sum(scores) / len(scores) + any(7.3001 < score < 7.3002 for score in scores)


def test_a_sliver_is_found_at_its_simplest_fraction(verdict):
    result = verdict(sliver, "consensus")
    simplest = next(
        Fraction(n, d)
        for d in range(1, 1000)
        if Fraction("7.3001") < Fraction(n := 73002 * d // 10000, d) < Fraction("7.3002")
    )
    assert marks(result) == [simplest]


def test_the_sliver_holds_no_whole_number(verdict):
    assert verdict(sliver, "consensus", integers=True).verdict == "holds"


@pytest.mark.parametrize("axiom", ["consensus", "efficiency", "strategy-proofness", "consistency"])
def test_a_sorted_list_gets_the_verdicts_of_the_right_median(axiom, verdict):
    own, built_in = (
        verdict(rule, axiom) for rule in (lambda scores: sorted(scores)[len(scores) // 2], "right-median")
    )
    assert (own.verdict, own.size) == (built_in.verdict, built_in.size)


def test_the_witness_is_the_documented_minimum(verdict):
    result = verdict("mean", "strategy-proofness")
    assert (marks(result), marks(result, 1), result.counterexample.reviewers) == ([1, 0], [2, 0], ("1",))


def test_an_irrational_witness_is_replayed_exactly(verdict):
    result = verdict(lambda scores: scores[0] + (scores[0] ** 2 == 2), "consensus")
    assert result.counterexample.cases[0].reviews[0].overall.startswith("1.41421356237309504880")
    assert "vanishes on floats" in result.warnings[0]


def test_a_rule_that_depends_on_the_order_is_not_taken_as_symmetric(verdict):
    assert verdict(lambda scores: scores[0], "efficiency").verdict == "violated"
    assert verdict(lambda scores: scores[0], "anonymity").verdict == "violated"
    assert (
        verdict(
            lambda scores: scores[0] if len(scores) < 4 else (scores[2] + scores[3]) / 2, "strategy-proofness"
        ).size.reviewers
        == 4
    )


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        (lambda scores: sum(s * s for s in scores) / sum(scores), "ZeroDivisionError"),
        (lambda scores: scores[1], "IndexError"),
        (lambda scores: None if scores[0] == 3 else scores[0], "None"),
        (lambda scores: float("nan") if scores[0] == 3 else scores[0], "NaN"),
        (lambda scores: math.exp(math.log(scores[0])), "math domain error"),
        (lambda scores: scores[0] + "a" if scores[0] == 6.125 else scores[0], "TypeError"),
    ],
)
def test_a_rule_without_a_value_is_undefined(rule, cause, verdict):
    result = verdict(rule, "efficiency")
    assert result.verdict == "undefined"
    assert cause in result.counterexample.note or "expected a positive" in result.counterexample.note
    assert result.counterexample.cases[0].expected == {"a": None}


@pytest.mark.parametrize("numbers", ["int", "decimal", "fraction"])
def test_a_score_too_large_for_a_float_is_still_a_score(numbers, verdict):
    flags = {"reviewers": 1, "papers": 1, "scale": "0,1", "numbers": numbers}
    assert verdict(lambda scores: (max(scores) + 10) ** 400, "consensus", **flags).verdict in (
        "violated",
        "unknown",
    )


def test_undefined_comes_before_violated_at_one_size(verdict):
    assert verdict(lambda scores: 1 / (scores[0] - 9), "consensus").verdict == "undefined"


def by_angle(scores):
    return math.tan(statistics.mean(math.atan(score) for score in scores))


@pytest.mark.slow
def test_a_function_that_cannot_be_followed_never_holds(verdict):
    result = verdict(by_angle, "consensus", reviewers=2, papers=1)
    assert result.verdict == "unknown"
    assert "math.tan" in result.reason and "line" in result.reason


@pytest.mark.slow
def test_it_can_still_be_refuted(verdict):
    result = verdict(by_angle, "strategy-proofness")
    assert (result.verdict, result.minimal) == ("violated", False)


def test_a_random_function_is_found_out(verdict):
    result = verdict(lambda scores: random.choice(scores), "strategy-proofness")
    assert result.verdict == "unknown" and "random" in result.reason


@pytest.mark.slow
def test_on_floats_a_violation_needs_a_margin(tmp_path, cli):
    (tmp_path / "own.py").write_text("import math\ndef f(s): return s[0] + 1e-8 * math.atan(2 + s[0])")
    asked = ("check", "own.py:f", "consensus", "--reviewers=1", "--papers=1", "--json")
    done = cli(*asked, cwd=tmp_path, env=os.environ | {"TMPDIR": str(tmp_path)})
    assert json.loads(done.stdout)["results"][0]["verdict"] == "unknown"
    assert [each.name for each in tmp_path.iterdir()] == ["own.py"], "sampling leaves no file behind"


def test_an_unfollowed_sliver_is_sampled(verdict):
    assert (
        verdict(
            lambda scores: math.atan(scores[0]) if 7.3001 < scores[0] < 7.3002 else scores[0], "consensus"
        ).verdict
        == "violated"
    )


def test_an_unfollowed_branch_outside_the_scope_does_no_harm(verdict):
    result = verdict(lambda scores: math.atan(scores[0]) if scores[0] > 11 else scores[0], "consensus")
    assert result.verdict == "holds"
    assert "never true" in result.warnings[0]


@pytest.mark.slow
def test_a_term_that_differs_from_the_function_gives_no_proof(verdict):
    result = verdict(lambda scores: scores[0] + 2.0**70 - 2.0**70, "consensus")
    assert result.verdict == "unknown" or "floats round" in result.warnings[0]


@pytest.mark.slow
def test_a_wrong_stand_in_is_caught_before_holds(verdict, monkeypatch):
    from symagg.usercode.stand_ins.table import STAND_INS

    monkeypatch.setitem(STAND_INS, id(math.ceil), (math.ceil, lambda number: number))
    result = verdict(lambda scores: math.ceil(scores[0]), "consensus")
    assert result.verdict == "unknown"
    assert "not followed faithfully" in result.reason


def test_a_wrong_encoding_is_an_internal_error(verdict, monkeypatch):
    monkeypatch.setattr("symagg.smt.terms.ranked", lambda rank, values: sum(values))
    with pytest.raises(InternalError, match="does not replay"):
        verdict("max", "consensus")


@pytest.mark.parametrize("axiom", ["efficiency", "monotonicity"])
def test_a_rounded_mean(axiom, verdict):
    assert verdict(lambda scores: round(sum(scores) / len(scores), 2), axiom).verdict == "holds"


def test_text_is_bad_input(verdict):
    with pytest.raises(UsageError, match="returned the text 'accept'"):
        verdict(lambda scores: "accept", "consensus")


def by_median_then_mean(scores):
    return statistics.median(scores), statistics.mean(scores)


def test_a_sort_key_serves_the_axioms_of_order(verdict):
    assert verdict(by_median_then_mean, "consistency").verdict == "holds"
    result = verdict(by_median_then_mean, "rank-strategy-proofness")
    assert len(result.counterexample.cases[0].expected["a"]) == 2
    assert (
        verdict(lambda criteria: (sum(map(sum, criteria)), criteria[0][0]), "efficiency", reviewers=2).verdict
        == "violated"
    )


def test_a_profile_rule_is_not_assumed_to_treat_papers_alike(verdict):
    def favours_c(profile):
        return {review.paper: review.overall + (review.paper == "c") for review in profile.reviews}

    assert verdict(favours_c, "consensus").size.papers == 3


def test_counting_the_other_papers_breaks_independence(verdict):
    def crowded(profile):
        return {review.paper: review.overall / len(profile.reviews) for review in profile.reviews}

    assert verdict(crowded, "independence").verdict == "violated"


def test_an_assumption_does_not_hide_a_dependence(verdict):
    def rule(profile):
        return {review.paper: review.overall + (len(profile.papers) == 3) for review in profile.reviews}

    result = verdict(rule, "independence", assume=lambda profile: len(profile.papers) != 2, reviewers=1)
    assert result.verdict == "violated"


def test_an_axiom_that_forgets_all_is_bad_input(verdict):
    with pytest.raises(UsageError, match="must return True or False"):
        verdict("mean", lambda profile, scores: [score > 100 for score in scores.values()])


def test_abstentions(verdict):
    def drops_one(scores):
        if None in scores:
            scores.remove(None)
        return statistics.mean(score or 0 for score in scores)

    def drops_all(scores):
        return statistics.mean(score for score in scores if score is not None)

    assert verdict(drops_one, "abstention", abstain="none").size.reviewers == 3
    assert verdict(drops_all, "abstention", abstain="none", papers=2).verdict == "holds"
    assert verdict(lambda scores: max(scores), "abstention", abstain="none").verdict == "undefined"


@pytest.mark.parametrize("end", [0, -1])
def test_symmetry_on_the_scale_says_nothing_of_abstentions(end, verdict):
    def rule(scores):
        return 0 if scores[end] == -1 else max(scores)

    assert verdict(rule, "abstention", abstain=-1, reviewers=2, papers=1).verdict == "violated"


def test_uneven_panels(verdict):
    assert verdict(lambda scores: sum(scores), "unanimity").verdict == "holds"
    assert verdict(lambda scores: sum(scores), "unanimity", partial=True).verdict == "violated"
    assert verdict(lambda scores: sum(scores), "participation").verdict == "violated"


@pytest.mark.slow
def test_an_assumption_narrows_the_scope(verdict):
    def near_the_ends(profile):
        return all(review.overall in (0, 10) for review in profile.reviews)

    assert (
        verdict("mean", "strategy-proofness", assume=near_the_ends, reviewers=2, papers=2).verdict == "holds"
    )
    assert (
        verdict("mean", "consensus", assume=lambda profile: profile.reviews[0].overall > 10).verdict
        == "vacuous"
    )
    unfollowed = verdict(
        "mean",
        "consensus",
        assume=lambda profile: math.log(1 + profile.reviews[0].overall) > 1,
        reviewers=1,
        papers=1,
    )
    assert unfollowed.verdict == "unknown"


def test_users_axioms(verdict):
    from examples.axioms import bounded_influence, majority_accepts

    assert verdict("mean", majority_accepts).size.reviewers == 3
    assert verdict("left-median", majority_accepts).verdict == "holds"
    assert verdict("mean", bounded_influence, reviewers="3..4").verdict == "holds"
    assert verdict("mean", bounded_influence, reviewers="2..4").verdict == "violated"
    with pytest.raises(UsageError, match="KeyError"):
        verdict("mean", lambda profile, scores: scores["b"] >= 0)


def test_a_witness_can_be_typed_into_the_form(verdict):
    result = verdict("weighted-mean", "efficiency", scale="1,3,5,6,8,10", confidence_scale="1..5:1")
    reviews = result.counterexample.cases[0].reviews
    assert {review.overall for review in reviews} == {"1", "3"}
    assert {(review.confidence_level, review.confidence) for review in reviews} == {
        ("1", "1/6"),
        ("2", "1/3"),
    }


def test_comparing_rules(verdict):
    assert verdict(("lpq:1,1", "left-median"), Agreement()).verdict == "holds"
    result = verdict(("median", "left-median"), Agreement())
    (case,) = result.counterexample.cases
    assert (result.size.reviewers, result.size.papers, case.expected, case.other) == (
        2,
        1,
        {"a": "1/2"},
        {"a": "0"},
    )
    assert verdict(("lpq:2,2", "mean"), Agreement(), criteria=1).verdict == "violated"
    assert verdict(("mean", lambda scores: 1 / scores[0]), Agreement()).verdict == "undefined"
    assert verdict(("lpq:p,p", "mean"), Agreement()).counterexample.rule == "lpq:3,3"


def test_a_rule_that_lacks_a_value_only_over_the_reals_is_undefined_with_a_warning(verdict):
    def rule(scores):
        return None if scores[0] * 0.1 * 3 == 0.3 else scores[0]

    result = verdict(rule, "efficiency", reviewers=1, papers=1, scale="0..1", integers=True)
    assert result.verdict == "undefined"
    assert "vanishes on floats" in result.warnings[0]


def test_unanimity_follows_where_each_score_lies_among_its_marks(verdict):
    def contraharmonic(scores):
        return sum(score**2 for score in scores) / sum(scores)

    def pulled_up(scores):
        return contraharmonic(scores) + (max(scores) - min(scores)) / 2

    scope = {"scale": "1..10", "reviewers": 3, "papers": 2}
    assert verdict(contraharmonic, "unanimity", **scope).verdict == "holds"
    assert verdict(pulled_up, "unanimity", **scope).verdict == "violated"


def test_a_witness_that_floats_show_is_preferred_to_a_simpler_one(verdict):
    def rule(scores):
        return scores[0] + (scores[0] * 0.1 * 3 == 0.3) + (scores[0] == 5)

    result = verdict(rule, "consensus", reviewers=1, papers=1)
    assert marks(result) == [5] and not any("vanishes" in each for each in result.warnings)


def test_a_built_in_rule_is_not_tried_in_several_types(verdict):
    flags = {"reviewers": 1, "papers": 1, "integers": True}
    assert "int" in verdict(lambda scores: max(scores), "consensus", **flags).scope.numbers
    assert "int" not in verdict("max", "consensus", **flags).scope.numbers
