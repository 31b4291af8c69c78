"""Each `unknown` says what to try next, and what it says works."""

import math
import random
import shlex
from dataclasses import replace

import pytest

import symagg
from symagg.bounds.results import Bound
from symagg.core.advice import LONGER_TIMEOUT, MAKE_IT_REPEAT, remedies
from symagg.core.scope import ScopeFlags
from symagg.operators.results import Law
from symagg.runtime.workers import WorkerStopped
from symagg.search import verdicts
from symagg.search.advice import SEARCH_FURTHER, next_steps
from symagg.search.requests import Request, decide
from symagg.search.results import Results, TruthTable
from symagg.synthesis.results import Synthesis
from tests.any_size.direct import summarised


def by_angle(scores):
    return math.atan(sum(scores))


def by_angle_from_three(scores):
    return sum(scores) if len(scores) < 3 else math.atan(sum(scores))


def weighted_angle(scores, confidence):
    return math.atan(sum(score * weight for score, weight in zip(scores, confidence, strict=True)))


def noisy(scores):
    return sum(scores) + random.random() / 1e3


@pytest.fixture(autouse=True)
def little_sampling(monkeypatch):
    monkeypatch.setattr(verdicts, "EFFORTS", [replace(each, samples=5) for each in verdicts.EFFORTS])


def keywords(step):
    words = shlex.split(step.partition(", ")[0].replace("--integers", "--integers yes"))
    return {flag[2:].replace("-", "_"): value for flag, value in zip(words[::2], words[1::2], strict=True)}


def steps_for(rule, axiom, reason="", settled=(), *, is_cut_short=False, is_provable=True, **flags):
    problem = Request((rule,), axiom, ScopeFlags(**flags), 10).problem(math.inf)
    sizes = [size for size in problem.scope.sizes() if (size.reviewers, size.papers) in settled]
    return next_steps(problem, reason, sizes, is_cut_short=is_cut_short, is_provable=is_provable)


@pytest.mark.parametrize(
    ("rule", "flags", "advised"),
    [
        (by_angle, {"reviewers": 1}, ["--integers"]),
        (by_angle, {"reviewers": 1, "scale": "0..1"}, ["--scale 0..1:0.25"]),
        (weighted_angle, {"reviewers": 1}, ["--integers --confidence-scale 0.25,0.5,0.75"]),
        (by_angle_from_three, {"reviewers": 3}, ["--integers", "--reviewers 2"]),
    ],
)
def test_the_flags_that_are_advised_give_a_verdict(rule, flags, advised, verdict):
    result = verdict(rule, "monotonicity", papers=1, **flags)
    rewrite, *steps = result.next_steps
    assert (result.verdict, "rewriting that line" in rewrite) == ("unknown", True)
    assert [step.partition(", ")[0] for step in steps] == advised
    for step in steps:
        assert verdict(rule, "monotonicity", papers=1, **flags | keywords(step)).verdict == "holds"


def test_a_function_of_chance_is_told_only_to_repeat_itself(verdict):
    assert verdict(noisy, "monotonicity", reviewers=1, papers=1).next_steps == (MAKE_IT_REPEAT,)


def test_no_finite_scale_is_advised_where_it_is_the_case_or_cannot_help():
    def is_advised(*arguments, **flags):
        return any("every profile" in step for step in steps_for(*arguments, **flags))

    assert is_advised(by_angle, "consensus")
    assert is_advised(by_angle, "consensus", scale="0..1000", integers=True)
    assert not is_advised(by_angle, "consensus", integers=True)
    assert not is_advised(by_angle, "consensus", reviewers=50)
    assert not is_advised(by_angle, "continuity")
    assert not is_advised("lpq:3,2", "consensus")


def test_more_time_is_advised_only_where_it_ran_out():
    assert steps_for("lpq:3,2", "consensus", is_cut_short=True) == (LONGER_TIMEOUT,)
    assert steps_for("lpq:3,2", "consensus", is_cut_short=True, is_provable=False) == (SEARCH_FURTHER,)
    (step,) = steps_for("lpq:3,2", "consensus", is_provable=False)
    assert "--timeout" not in step


def test_the_settled_part_has_no_hole_and_suits_the_axiom():
    def part(axiom, *settled):
        return steps_for("lpq:3,2", axiom, settled=settled)[-1].partition(", ")[0]

    one_paper = [(1, 1), (2, 1), (3, 1), (4, 1)]
    assert part("consensus", *one_paper, (1, 2), (3, 2)) == "--reviewers 4 --papers 1"
    assert part("efficiency", *one_paper, (1, 2), (2, 2)) == "--reviewers 2 --papers 2"
    assert not part("efficiency", *one_paper).startswith("--")


def test_a_family_is_told_to_name_a_member():
    assert "such as lpq:2,2" in steps_for("lpq:p,q", "consensus")[0]


def test_every_number_of_reviewers_gives_way_to_a_bounded_scope():
    (result,) = symagg.check("lambda s: s[0]", "consensus", reviewers="all", papers=1).results
    assert result.verdict == "unknown"
    assert result.next_steps[-1] == "--reviewers 12, where the verdict is `holds`"
    assert LONGER_TIMEOUT not in result.next_steps


def test_a_line_that_no_panel_reaches_is_not_blamed():
    unreached = summarised(lambda s: s[0] if max(s) > 10 else max(s), "consistency")
    reached = summarised(lambda s: s[0] if max(s) > 9 else max(s), "consistency")
    assert (unreached.obstacle(), "picks by position" in reached.obstacle()) == (None, True)


def test_a_finite_scale_comes_with_a_bounded_scope_in_place_of_all(verdict):
    result = verdict(by_angle, "monotonicity", reviewers=1, papers=1).on_every_size()
    assert result.next_steps[-1].startswith("--reviewers 1 --integers")


def test_every_report_shows_the_steps(verdict):
    result = Request(("mean",), "consensus", ScopeFlags(), 1).unanswered("the timeout ran out")
    scope, reason = result.scope, result.reason
    reports = [
        result,
        TruthTable((result,)),
        replace(symagg.check("mean", "all", reviewers=1, papers=1, look_past=False), results=(result,)),
        Bound(rule="mean", delta="1", verdict="interval", scope=scope, reason=reason),
        Law("closure", "unknown", reason=reason),
        Synthesis(verdict="unknown", family="owa", axioms=(), scope=scope, reason=reason),
    ]
    assert all("Try a longer --timeout" in " ".join(str(each).split()) for each in reports)
    assert Results((result,)).to_json()["results"][0]["next_steps"] == [LONGER_TIMEOUT]
    assert "next_steps" not in verdict("mean", "consensus", reviewers=1, papers=1).to_json()


def test_causes_outside_the_search_have_their_own_steps():
    assert "--smtlib" in remedies("CONTRADICTION: cvc5 confirmed 0")[0]
    assert LONGER_TIMEOUT not in remedies("the worker process died")


def test_the_remedy_for_a_cause_comes_before_more_time():
    steps = steps_for("lpq:3,2", "consensus", "it has too many paths, and the timeout ran out")
    assert "fewer branches" in steps[0] and steps[1:] == (LONGER_TIMEOUT,)


def test_a_worker_that_dies_is_not_taken_for_a_timeout(monkeypatch):
    def dies(*job, blank, **options):
        return blank, WorkerStopped("the worker process died", timed_out=False)

    monkeypatch.setattr("symagg.search.requests.last_report", dies)
    result = decide(Request(("mean",), "consensus", ScopeFlags(), 1))
    assert (result.verdict, result.reason) == ("unknown", "the worker process died")
    assert LONGER_TIMEOUT not in result.next_steps
