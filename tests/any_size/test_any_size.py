"""Verdicts on every number of reviewers."""

import json
import math
import random
import time
from fractions import Fraction

import pytest

import symagg
from symagg.any_size.panels import Panel
from symagg.any_size.rankings import Repeated
from symagg.core.scope import ScopeFlags
from symagg.encoding.piecewise import flat
from symagg.kernel import trust
from symagg.kernel.any_size import Sizes, real_panels
from symagg.kernel.faithfulness import Unfaithful
from symagg.kernel.gate import admit
from symagg.kernel.statements import NoWitnessFrom
from symagg.search.requests import Request, search
from symagg.usercode.floats import call_on_floats
from tests.any_size import rules
from tests.any_size.direct import summarised


def for_all(rule, *axioms, **options):
    return symagg.check(rule, *axioms, **{"reviewers": "all", **options}).results


@pytest.mark.parametrize("function", rules.FOLLOWED)
@pytest.mark.parametrize("axiom", ["efficiency", "unanimity"])
def test_real_panels_meet_the_facts_and_get_the_functions_score(function, axiom):
    questions, draw = summarised(function, axiom, scale="1..5:1").questions, random.Random(0)
    assert questions
    for question in questions:
        for size in (2, 3, 4, 5, 8, 10, 17, 30):
            real = real_panels(question, size, draw)
            assert real(question.facts) and real(question.further_facts) and not real(question.unfollowed)
            for rule, panel, piece in question.scored:
                score = call_on_floats(rule.function, question.arguments(rule, panel.real_rows(real)))
                assert [float(real(each)) for each in flat(piece.value)] == pytest.approx(
                    list(map(float, flat(score)))
                )


@pytest.mark.parametrize("function", rules.DECEPTIVE)
def test_what_depends_on_the_size_unseen_is_never_proved(function):
    """Without the gate's comparison with the function, which would veto most of these too."""
    assert summarised(function, "monotonicity").prove(Sizes(5, is_open=True), 5) is None


@pytest.mark.parametrize("copies", [0, 1, 4])
def test_the_lowest_of_equal_marks_add_up_to_a_multiple(copies):
    ranking, marks = Repeated(Fraction(3), Fraction(copies)), [3] * copies
    assert all(ranking.lowest(Fraction(few)) == sum(marks[:few]) for few in range(copies + 1))


def test_the_gate_vetoes_a_wrong_summary(monkeypatch):
    monkeypatch.setattr(Panel, "extreme", lambda self, quantity, _: self.parts[-1].extreme(quantity, True))
    wrong = summarised("max", "monotonicity")
    with pytest.raises(Unfaithful):
        admit(NoWitnessFrom(wrong.problem, 5), wrong.prove(Sizes(5, is_open=True), 5))


def test_a_proof_for_some_sizes_is_none_for_others():
    proved = summarised("max", "monotonicity")
    one, rest = (proved.prove(Sizes(6, is_open), 5) for is_open in (False, True))
    assert rest.proves(NoWitnessFrom(proved.problem, 7))
    assert not rest.proves(NoWitnessFrom(proved.problem, 5)) and not one.proves(
        NoWitnessFrom(proved.problem, 6)
    )
    assert not rest.proves(NoWitnessFrom(summarised("max", "consensus").problem, 7))


def test_a_theorem_for_every_number_of_reviewers(cli):
    done = cli("check", "left-median", "strategy-proofness", "--reviewers", "all", "--json")
    (result,) = json.loads(done.stdout)["results"]
    assert (done.returncode, result["scope"]["reviewers"]) == (0, [1, None])
    assert result["scope"]["any_number_of_reviewers"] and "any-size" in result["methods"]
    assert "lemma/summaries" in result["lemmas"]


@pytest.mark.slow
def test_a_late_counterexample_is_the_smallest():
    (result,) = for_all(rules.range_penalty, "monotonicity")
    assert (result.verdict, result.size.reviewers, result.minimal) == ("violated", 26, True)


def test_a_rule_needs_a_value_at_every_size():
    (result,) = for_all(rules.fails_at_thirty, "anonymity")
    assert (result.verdict, result.size.reviewers) == ("undefined", 30)
    assert for_all(rules.fails_at_thirty, "anonymity", reviewers="31..")[0].verdict == "holds"


@pytest.mark.slow
def test_two_rules_are_compared_at_every_size():
    (same,) = symagg.compare(lambda scores: sorted(scores)[0], "min", reviewers="all").results
    (late,) = symagg.compare(rules.trim_an_eighth, "mean", reviewers="all").results
    assert (same.verdict, late.verdict, late.size.reviewers) == ("holds", "violated", 8)


@pytest.mark.parametrize(
    ("rule", "flags", "cause"),
    [
        (lambda scores: scores[0], {}, "by position"),
        (lambda profile: {"a": max(profile.recommendations("a"))}, {}, "one paper's marks"),
        ("max", {"assume": lambda profile: True}, "--assume"),
    ],
)
def test_what_the_summaries_cannot_serve_never_holds(rule, flags, cause):
    (result,) = for_all(rule, "monotonicity", papers=1, **flags)
    assert result.verdict == "unknown" and cause in result.reason and result.settled
    assert "any number of reviewers" in str(result)


def test_a_holds_looks_past_its_scope(monkeypatch):
    from symagg.search import any_size, requests

    monkeypatch.setattr(any_size, "SECONDS_TO_LOOK", 20)

    def looked(axiom):
        request = Request((rules.trim_an_eighth,), axiom, ScopeFlags(), 120, looks_past=True)
        return requests.search(request, time.monotonic() + 120)

    kept, broken = looked("monotonicity"), looked("consistency")
    assert (kept.verdict, kept.scope.any_number_of_reviewers, kept.scope.reviewers) == ("holds", True, (1, 4))
    assert (broken.exit_code, broken.scope.any_number_of_reviewers) == (0, False)
    assert "8 reviewers" in broken.warnings[0] and len(broken.beyond_scope.cases[0].reviews) == 16


@pytest.mark.slow
def test_a_sweep_keeps_every_size_apart_from_a_few(tmp_path):
    for _ in range(2):
        few, every = (
            for_all(rules.range_penalty, "monotonicity", reviewers=n, sweep=tmp_path)[0] for n in (4, "all")
        )
        assert (few.verdict, every.verdict, every.scope.reviewers) == ("holds", "violated", (1, None))


@pytest.mark.slow
@pytest.mark.parametrize("function", rules.FOLLOWED[:-2])
def test_a_proof_for_all_sizes_agrees_with_the_search_at_each(function, verdict):
    proofs = 0
    for axiom in ("consensus", "monotonicity", "consistency", "participation", "strategy-proofness"):
        seconds = 5 if axiom == "monotonicity" else 1  # Often the only proof, even on a busy machine.
        if summarised(function, axiom, scale="1..5:1").prove(Sizes(2, is_open=True), seconds):
            proofs += 1
            result = verdict(function, axiom, scale="1..5:1", reviewers="2..6", papers=2, timeout=3)
            assert result.counterexample is None
    assert proofs or function is rules.best_passing


def geometric(scores):
    return math.exp(sum(math.log(score) for score in scores) / len(scores))


@pytest.mark.parametrize("sizes", [Sizes(1, is_open=False), Sizes(2, is_open=True)], ids=str)
@pytest.mark.parametrize(
    ("rule", "axiom", "scale", "is_proved"),
    [
        (geometric, "consensus", "1..5", True),
        (geometric, "consistency", "1..5", True),
        (geometric, "monotonicity", "0..5", False),
        (lambda scores: 1 / (1 + math.exp(max(scores) - 3)), "monotonicity", "1..5", False),
        (lambda scores: 1 / (1 + math.exp(3 - max(scores))), "monotonicity", "1..5", True),
        (lambda scores: math.exp(-max(scores)), "monotonicity", "0..5", False),
        (lambda scores: math.log1p(max(scores)), "consensus", "0..5", False),
        (lambda scores: math.exp(200 * max(scores)), "monotonicity", "0..5", False),
    ],
)
def test_exp_and_log_are_known_by_their_order(rule, axiom, scale, is_proved, sizes):
    assert bool(summarised(rule, axiom, scale=scale).prove(sizes, 30 if is_proved else 1)) == is_proved


def test_summaries_settle_what_the_solver_cannot(verdict):
    def with_tangent(scores):  # Only the summaries know that exp lies above each of its tangents.
        low, high = min(scores), max(scores)
        return high if math.exp(high) >= math.exp(low) * (1 + high - low) else high + 1

    result = verdict(with_tangent, "betweenness", scale="1..5", reviewers="2..2", papers=1)
    assert result.verdict == "holds" and trust.EXPONENTIAL in result.assumes


def test_a_proof_from_two_reviewers_on_says_nothing_of_one():
    proved = summarised(lambda scores: max(scores) if len(scores) > 1 else -max(scores), "monotonicity")
    assert proved.prove(Sizes(2, is_open=True), 5)
    assert not proved.prove(Sizes(1, is_open=True), 5) and not proved.prove(Sizes(1, is_open=False), 5)


def test_the_influence_of_one_mark_is_bounded_from_some_size_on():
    bounded = summarised("mean", "lipschitz:1/6")
    assert bounded.prove(Sizes(6, is_open=True), 30) and not bounded.prove(Sizes(5, is_open=True), 30)


def test_a_slow_proof_is_tried_again_before_larger_sizes_take_the_time(monkeypatch):
    monkeypatch.setattr("symagg.search.any_size.SECONDS_FOR_ONE_SIZE", 0)
    request = Request(("mean",), "consensus", ScopeFlags(reviewers=4, papers=1), 120, is_open=True)
    result = search(request, time.monotonic() + 120)
    assert result.verdict == "holds" and result.scope.any_number_of_reviewers
    assert max(size.reviewers for size in result.settled) == 4
