"""The textbook properties of aggregation functions, against definitions that try every panel."""

import math
import statistics
from fractions import Fraction
from itertools import combinations, product

import pytest

import symagg
from symagg import UsageError
from symagg.axioms import Situation, built_in_axiom
from symagg.claims import reviews
from symagg.fixtures.loading import load_fixtures

MOST = 3


def splits(panel):
    places = range(len(panel))
    for part in (each for count in places for each in combinations(places, count + 1)):
        yield part, [panel[i] for i in part], [panel[i] for i in places if i not in part]


def shift_invariance(f, panel, marks):
    for t in (mark - panel[0] for mark in marks):
        if all(y + t in marks for y in panel):
            yield f([y + t for y in panel]) == f(panel) + t


def homogeneity(f, panel, marks):
    for c in {a / b for a in marks for b in marks if a * b > 0} | {2}:
        if all(y * c in marks for y in panel):
            yield f([y * c for y in panel]) == f(panel) * c


def self_duality(f, panel, marks):
    ends = marks[0] + marks[-1]
    if all(ends - y in marks for y in panel):
        yield f([ends - y for y in panel]) == ends - f(panel)


def lipschitz(f, panel, marks):
    for i, mark in product(range(len(panel)), marks):
        yield abs(f([*panel[:i], mark, *panel[i + 1 :]]) - f(panel)) <= abs(mark - panel[i]) / 2


def decomposability(f, panel, marks):
    for part, given, _ in splits(panel):
        if f(given) in marks:
            yield f([f(given) if i in part else y for i, y in enumerate(panel)]) == f(panel)


def reinforcement(f, panel, marks):
    for _, one, other in splits(panel):
        if other:
            yield min(f(one), f(other)) <= f(panel) <= max(f(one), f(other))


DEFINITIONS = {
    "shift-invariance": shift_invariance,
    "homogeneity": homogeneity,
    "self-duality": self_duality,
    "lipschitz:1/2": lipschitz,
    "decomposability": decomposability,
    "reinforcement": reinforcement,
}
RULES = {
    "mean": lambda scores: sum(scores) / len(scores),
    "median": lambda scores: statistics.median(scores),
    "second": lambda scores: scores[:2][-1],
    "bonus": lambda scores: max(scores) + (len(scores) == 3),
    "kinked": lambda scores: min(scores) if sum(scores) < 4 else max(scores),
    "odd at zero": lambda scores: max(scores) if any(scores) else 1,
    "odd in pairs": lambda scores: scores[0] if len(scores) == 2 else max(scores),
    "not followed": lambda scores: float(f"{max(scores) + min(scores):.3f}") / 2,
}


def by_enumeration(f, definition, marks, least):
    asked = False
    for count in range(least, MOST + 1):
        outcomes = [o for panel in product(marks, repeat=count) for o in definition(f, list(panel), marks)]
        if not all(outcomes):
            return "violated", count
        asked |= bool(outcomes)
    return "holds" if asked else "vacuous", None


@pytest.mark.slow
@pytest.mark.parametrize(("scale", "least"), [("0,1,2,4", 2), ("-2,-1,0,1,2", 3)])
@pytest.mark.parametrize("name", RULES)
def test_verdicts_are_those_of_trying_every_panel(name, scale, least):
    marks = [Fraction(each) for each in scale.split(",")]
    exact = RULES[name] if name != "not followed" else lambda scores: (max(scores) + min(scores)) / 2
    report = symagg.check(RULES[name], *DEFINITIONS, scale=scale, reviewers=f"{least}..{MOST}", papers=1)
    found = [(each.verdict, each.size and each.size.reviewers) for each in report.results]
    assert found == [by_enumeration(exact, each, marks, least) for each in DEFINITIONS.values()]


def test_the_premise_of_homogeneity_on_a_large_panel_is_a_positive_factor():
    axiom = built_in_axiom("homogeneity")
    for panel, factor in product(product((-1, 0, 1, 3), repeat=4), (-1, 0, Fraction(1, 2), 3)):
        s = Situation(reviews(a=panel), {}, ("a",), (), reviews(a=[y * factor for y in panel]))
        assert axiom.premise(s) == (factor > 0 or not any(panel))


def test_the_premises_of_a_shift_and_a_reflection_on_a_large_panel_are_just_those_maps():
    shift, reflection = map(built_in_axiom, ("shift-invariance", "self-duality"))
    for panel in product((0, 1, 3), repeat=4):
        for axiom, moved in ((shift, [y + 2 for y in panel]), (reflection, [10 - y for y in panel])):
            for given in (moved, moved[::-1]):
                s = Situation(reviews(a=panel), {}, ("a",), (), reviews(a=given))
                assert axiom.premise(s) == (given == moved)


def test_weights_by_rank_are_settled_on_a_large_panel():
    def peaked(scores):
        weights = [k * (len(scores) + 1 - k) for k in range(1, len(scores) + 1)]
        return sum(w * y for w, y in zip(weights, sorted(scores), strict=True)) / sum(weights)

    asked = {"reviewers": "8..8", "papers": 1, "look_past": False}
    assert verdicts(peaked, "shift-invariance", "self-duality", **asked) == ["holds", "holds"]


def test_a_factor_comes_out_of_a_sum_of_reciprocals():
    rule = "lambda s: len(s) / sum(1 / y for y in s)"
    assert verdicts(rule, "homogeneity", reviewers="all", scale="1..10", papers=1) == ["holds"]


@pytest.mark.slow
@pytest.mark.parametrize("axiom", ["shift-invariance", "homogeneity", "self-duality", "decomposability"])
def test_samples_meet_the_premise_on_a_large_panel(axiom):
    def only_run(scores):
        """Unanimous panels, which come first among samples, show nothing."""
        return sum(scores) / len(scores) + math.sin(max(scores)) * (len(set(scores)) > 3) / 10

    assert verdicts(only_run, axiom, reviewers="7..7", papers=1, timeout=20) == ["violated"]


def test_fixtures_save_load_and_conform(tmp_path):
    rule = "lambda scores: sum(scores) + 1"
    report = symagg.check(rule, *DEFINITIONS, reviewers=2, save=tmp_path)
    assert {each.id: each for each in load_fixtures(tmp_path)} == {
        each.counterexample.id: each.counterexample for each in report.results
    }
    assert [len(each.counterexample.cases) for each in report.results] == [2, 2, 2, 2, 3, 3]
    assert symagg.conform(rule=rule, fixtures=tmp_path).passed == len(DEFINITIONS)


def verdicts(rule, *axioms, **flags):
    return [each.verdict for each in symagg.check(rule, *axioms, **{"reviewers": 2, **flags}).results]


def test_other_papers_count_for_a_rule_of_the_whole_profile():
    def with_the_next(profile):
        return dict.fromkeys(profile.papers, profile.reviews[-1].overall)

    def swayed(profile):
        return {p: 2 * profile.reviews[-1].overall * (p != profile.papers[-1]) for p in profile.papers}

    assert verdicts(with_the_next, "shift-invariance", "homogeneity", papers=2) == ["holds", "holds"]
    assert verdicts(swayed, "lipschitz:1", "lipschitz:2", papers=2) == ["violated", "holds"]


def test_scores_are_read_in_the_units_of_the_marks():
    names = ("shift-invariance", "self-duality", "decomposability", "lipschitz:1")
    assert set(verdicts("lambda s: 10 * sum(s) / len(s)", *names, score_scale="0..100")) == {"holds"}


def test_a_part_without_a_score_is_undefined():
    assert verdicts("lambda s: s[1]", "reinforcement", "decomposability") == ["undefined"] * 2


@pytest.mark.slow
def test_only_reinforcement_suits_sort_keys_and_rules_of_criteria():
    for rule in (lambda scores: (max(scores), min(scores)), lambda criteria: max(c[0] for c in criteria)):
        assert verdicts(rule, "reinforcement", papers=1) == ["holds"]
        for name in list(DEFINITIONS)[:-1]:
            with pytest.raises(UsageError, match=r"tuple|only criteria"):
                symagg.check(rule, name)


@pytest.mark.parametrize("name", ["lipschitz", "lipschitz:-1", "lipschitz:1,2", "lipschitz:x"])
def test_lipschitz_needs_one_constant(name):
    with pytest.raises(UsageError, match="lipschitz"):
        symagg.check("mean", name)
