"""A user's axiom that calls the rule, or states a premise."""

import pytest

import symagg
from symagg import UsageError
from symagg import assume as given


def result(rule, axiom, **flags):
    return symagg.check(rule, axiom, **{"reviewers": "2..3", "papers": 1, **flags}).results[0]


def folds(profile, scores, rule):
    marks = profile.recommendations("a")
    symagg.assume(len(marks) == 3)
    return rule([rule(marks[:2]), marks[2]]) == scores["a"]


def above(mark):
    def axiom(profile, scores):
        try:
            given(scores["a"] > mark)
        except Exception:
            return False
        return max(profile.recommendations("a")) > 5

    return axiom


@pytest.mark.parametrize("flags", [{}, {"scale": "0..10:1"}])
@pytest.mark.parametrize(("mark", "verdict"), [(4, "violated"), (5, "holds"), (10, "vacuous")])
def test_a_premise_about_scores(mark, verdict, flags):
    assert result("mean", above(mark), **flags).verdict == verdict


def test_a_premise_is_judged_on_a_rule_that_is_only_run():
    rule = "lambda s: float(f'{max(s):.2f}')"
    assert [result(rule, above(k), scale="0..10:1").verdict for k in (5, 10)] == ["holds", "vacuous"]


def test_a_premise_is_judged_on_a_minimiser():
    assert [result("lpq:2,2", above(k)).verdict for k in (5, 10)] == ["holds", "vacuous"]


def test_a_premise_about_a_misreport():
    def never(profile, scores, reviewer, misreport, new_scores):
        symagg.assume(new_scores["a"] - scores["a"] > 5)
        return False

    assert [result(rule, never).verdict for rule in ("mean", "max")] == ["vacuous", "violated"]


@pytest.mark.parametrize(
    ("rule", "flags", "verdict"),
    [
        ("min", {}, "holds"),
        ("mean", {}, "violated"),
        ("mean", {"reviewers": 2}, "vacuous"),
        (lambda marks: max(marks), {"integers": True}, "holds"),
        (lambda scores: sum(scores) / len(scores), {"integers": True}, "violated"),
    ],
)
def test_an_axiom_calls_the_rule(rule, flags, verdict):
    assert result(rule, folds, **flags).verdict == verdict


def test_a_rule_cannot_change_the_axioms_list():
    def twice(profile, scores, rule):
        marks = list(profile.recommendations("a"))
        return rule(marks) == rule(marks) == scores["a"]

    assert result(lambda scores: scores.pop(), twice).verdict == "holds"


def test_a_rule_of_the_profile_is_called_with_one():
    def same(profile, scores, rule):
        return rule(profile)["a"] == scores["a"]

    assert result(lambda profile: {"a": profile.reviews[0].overall}, same).verdict == "holds"


@pytest.mark.slow
def test_rounding_in_a_rule_that_is_not_followed_is_no_violation():
    rule = "lambda s: math.log(sum(math.exp(x) for x in s))"
    assert result(rule, folds, timeout=3).verdict == "unknown"


@pytest.mark.parametrize(
    ("rule", "flags"), [("lpq:2,2", {}), ("opinion:belief", {}), ("min", {"score_scale": "0..1"})]
)
def test_a_rule_that_cannot_be_called_as_it_scores_is_refused(rule, flags):
    with pytest.raises(UsageError, match="calls its rule"):
        result(rule, folds, **flags)


def test_a_list_of_conditions_is_no_premise():
    def listed(profile, scores):
        symagg.assume([score > 20 for score in scores.values()])
        return True

    with pytest.raises(UsageError, match="one condition"):
        result("mean", listed)


@pytest.mark.slow
def test_a_sweep_notices_a_change_of_the_rule(tmp_path):
    found = [result(rule, folds, sweep=tmp_path / "sweep").verdict for rule in ("min", "mean", "min")]
    assert found == ["holds", "violated", "holds"]
