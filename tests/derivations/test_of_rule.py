import json
import time
from dataclasses import replace
from fractions import Fraction as F
from itertools import combinations_with_replacement, product
from pathlib import Path
from random import Random

import pytest
import sympy
from sympy import Max, Min, Piecewise, Rational

import symagg
from symagg import UsageError, derive
from symagg.axioms import Situation, built_in_axiom
from symagg.core.errors import InternalError, Undecided
from symagg.derivations.of_rule import asking, job, tidying
from symagg.derivations.of_rule.every_size import SIZE, _at_each_size, delta, n, proved_from
from symagg.derivations.of_rule.guessing import rational_function
from symagg.derivations.of_rule.manipulation_bound import Form
from symagg.derivations.of_rule.prover import Prover
from symagg.exact.evaluation import exact_scores
from symagg.fixtures.loading import load_fixture
from symagg.rules import built_in_rule
from tests.differential.grammar import Grammar
from tests.differential.oracle import Review

ROOT = Path(__file__).parents[2]
GALLERY = f"{ROOT}/examples/gallery.py"
y1, y2, y3 = sympy.symbols("y_1a y_2a y_3a")


def here(name, rule=None, at=None, seconds=60, **options):
    """`derive` in this process, which saves starting a worker."""
    task = asking._task(name, rule, at, None, None, options)
    return job.run(task, time.monotonic() + seconds)[0]


def theorem_4_1(axiom, rule="2-2"):
    return ROOT / "counterexamples" / f"thm-4.1-{axiom}--lpq-{rule}--paper.json"


def at(expression, values):
    return expression.xreplace({sympy.Symbol(name): sympy.S(value) for name, value in values.items()})


def champion(scores):
    return max(scores) if max(scores) >= 9 else sum(scores) / len(scores)


def capped(scores):
    if scores[0] > 20:
        return 0
    return scores[0] if scores[0] < scores[1] + 1 else scores[1] + 1


def squared(scores):
    return scores[0] * scores[1] / 10


@pytest.mark.parametrize(
    ("rule", "score"),
    [
        ("lpq:2,2", (y1 + y2 + y3) / 3),
        ("midrange", (Min(y1, y2, y3) + Max(y1, y2, y3)) / 2),
        ("lpq:1,1", y2),
        (capped, Min(y1, y2 + 1)),
        (champion, Piecewise((y3, y3 >= 9), ((y1 + y2 + y3) / 3, True))),
    ],
)
def test_a_formula_is_tidy(rule, score):
    found = here("formula", rule)
    assert (found.results["score"], found.status) == (score, "proved")
    assert ("y_1a <= y_2a <= y_3a" in str(found)) == (rule in ("lpq:1,1", champion))


def test_a_table_lookup_has_one_piece_for_each_value():
    score = here("formula", f"{GALLERY}:net_promoter", integers=True, reviewers=1).results["score"]
    assert len(score.args) == 3 and [score.subs(y1, mark) for mark in (6, 7, 8, 9)] == [-100, 0, 0, 100]


def test_a_wrong_formula_is_not_confirmed(monkeypatch):
    wrong_on_the_border = Piecewise((y3, y3 > 9), ((y1 + y2 + y3) / 3, True))
    monkeypatch.setattr(tidying.Tidier, "written", lambda *_: wrong_on_the_border)
    with pytest.raises(InternalError, match="refutes"):
        here("formula", champion)


def test_a_whole_profile_function():
    def centred(profile):
        mean = sum(review.overall for review in profile.reviews) / len(profile.reviews)
        return {paper: profile.recommendations(paper)[0] - mean for paper in profile.papers}

    scores = here("formula", centred, reviewers=1, papers=2).results["scores"]
    assert scores["b"] == (sympy.Symbol("y_1b") - y1) / 2 == -scores["a"]


def on_borders(formula):
    """Pairs of marks in 0..3 at which a linear test of the formula is a tie."""
    for test, fixed in product(formula.atoms(sympy.Rel), (F(2, 7), F(11, 7), F(19, 7))):
        for moving, held in ((y1, y2), (y2, y1)):
            line = (test.lhs - test.rhs).subs(held, fixed).as_poly(moving)
            if (
                line
                and line.degree() == 1
                and (mark := -line.nth(0) / line.nth(1)).is_Rational
                and 0 <= mark <= 3
            ):
                yield (F(mark.p, mark.q), fixed)[:: 1 if moving is y1 else -1]


def test_borders_are_found():
    assert (F(9, 7), F(2, 7)) in on_borders(Piecewise((0, y1 > y2 + 1), (1, True)))


def huber(scores):
    return symagg.argmin(
        lambda s: sum((y - s) ** 2 if abs(y - s) <= 1 else 2 * abs(y - s) - 1 for y in scores)
    )


def in_order(scores):
    def loss(v):
        return (v[0] - scores[0]) ** 2 + (v[1] - scores[1]) ** 2

    return symagg.argmin(loss, 2, subject_to=lambda v: [v[0] <= v[1]])[0]


def by_confidence(scores, confidence):
    return symagg.argmin(lambda s: sum(c * (y - s) ** 2 for y, c in zip(scores, confidence, strict=True)))


def test_the_formula_of_a_loss_is_its_minimiser():
    score = here("formula", huber).results["score"]
    for marks in combinations_with_replacement([F(k, 2) for k in (0, 1, 2, 3, 4, 6, 9)], 3):
        assert at(score, dict(zip(("y_1a", "y_2a", "y_3a"), marks, strict=True))) == huber(marks)


def test_losses_with_constraints_and_with_weights():
    assert here("formula", in_order, reviewers=2).results["score"] == Min(y1, (y1 + y2) / 2)
    c1, c2 = sympy.symbols("c_1a c_2a")
    score = here("formula", by_confidence, reviewers=2).results["score"]
    assert sympy.cancel(score - (c1 * y1 + c2 * y2) / (c1 + c2)) == 0


def test_a_monotone_fit_around_a_fixture_is_that_of_lpq():
    fixture = load_fixture(theorem_4_1("consensus"))
    rule = f"{ROOT}/examples/losses.py:l22"
    found = here("formula", rule, replace(fixture, rule=rule))
    assert found.results["scores"] == here("formula", at=fixture).results["scores"]


def test_a_smooth_rule_has_a_formula_and_a_conjectured_influence():
    rule = "lambda scores: math.log(sum(math.exp(each) for each in scores))"
    total = sympy.exp(y1) + sympy.exp(y2)
    assert here("formula", rule, reviewers=2).results["score"] == sympy.log(total)
    found = here("sensitivity", rule, reviewers=2, scale="0..1")
    assert (found.status, found.results["gradient"][0]) == ("conjectured", sympy.exp(y1) / total)
    assert found.results["influence"] == sympy.E / (1 + sympy.E)


def test_no_influence_is_guessed_where_a_sample_is_steeper():
    results = here("sensitivity", "lambda scores: 1 / (1 + math.exp(2 - scores[0]))", reviewers=1).results
    assert "influence" not in results and 0 < results["influence_at_least"] < Rational(1, 4)


def test_a_stretch_without_a_score_is_no_jump():
    rule = "lambda scores: scores[0] if scores[0] <= 2 else scores[0] + 3 if scores[0] >= 3 else None"
    assert here("sensitivity", rule, reviewers=1).results["influence"] == 1


@pytest.mark.parametrize("seed", range(24))
def test_the_formula_of_a_random_rule_is_the_rule(seed, tmp_path):
    """The grid has the grammar's own thresholds, which are marks and halves."""
    rule = Grammar(Random(seed), range(4)).rule("scores")
    (tmp_path / "rule.py").write_text(rule.module)
    try:
        found = here("formula", f"{tmp_path}/rule.py:rule", reviewers=2, scale="0..3", seconds=5)
    except (UsageError, Undecided) as error:
        pytest.skip(str(error))
    grid = product([F(k, 2) for k in range(7)] + [F(4, 3)], repeat=2)
    score, is_for_sorted_marks = found.results["score"], "symmetric" in " ".join(found.conditions)
    for marks in dict.fromkeys([*grid, *on_borders(score)]):
        if marks[0] <= marks[1] or not is_for_sorted_marks:
            reviews = [Review(str(k), "a", mark, (), None) for k, mark in enumerate(marks, 1)]
            expected = rule.score(reviews, reviews)
            value = at(score, {"y_1a": marks[0], "y_2a": marks[1]})
            assert value == (sympy.nan if expected is None else expected), (rule.source, marks)


def test_the_piece_of_theorem_4_1():
    found = here("formula", at=theorem_4_1("consensus"))
    s = found.symbols
    assert found.results["scores"]["b"] == (s["y_1b"] + s["y_2a"]) / 4 + s["y_2b"] / 2
    assert len(found.results["region"].args) == 6


def values_of(fixture):
    values = {}
    for prime, profile in zip(("", "prime"), fixture.profiles(), strict=False):
        for r in profile.reviews:
            values[f"y{prime}_{r.reviewer}{r.paper}"] = r.overall
            values |= {f"x{prime}_{r.reviewer}{r.paper}_{k}": x for k, x in enumerate(r.criteria, 1)}
    return values


@pytest.mark.parametrize(
    ("axiom", "rule", "gap"),
    [
        ("consensus", "2-2", Rational(1, 4)),
        ("efficiency", "2-2", Rational(2, 9)),
        ("strategy-proofness", "2-2", (sympy.sqrt(2) - 1) / 2),
        ("consensus", "1-1", None),
    ],
)
def test_a_violations_region_holds_the_fixture_and_only_violations(axiom, rule, gap):
    fixture = load_fixture(theorem_4_1(axiom, rule))
    results, start = here("violation", at=fixture).results, values_of(fixture)
    assert at(results["region"], start) is sympy.true
    assert gap is None or at(results["gap"], start) == gap
    random, inside = Random(0), 0
    for _ in range(150):
        moved = random.choice([name for name in start if name[0] == "y"])
        values = start | {moved: F(random.randint(0, 20), 2)}
        if at(results["region"], values) is sympy.true:
            inside += 1
            profiles = [
                each.with_reviews(
                    replace(
                        r,
                        overall=values[
                            f"y{'prime' * (k and r.reviewer in fixture.reviewers)}_{r.reviewer}{r.paper}"
                        ],
                    )
                    for r in each.reviews
                )
                for k, each in enumerate(fixture.profiles())
            ]
            scores = [exact_scores(built_in_rule(fixture.rule), each) for each in profiles]
            situation = Situation(
                profiles[0], scores[0], fixture.papers, fixture.reviewers, profiles[-1], scores[-1]
            )
            assert built_in_axiom(axiom).violation(situation)
    assert inside > 5


def test_a_violation_by_a_users_rule():
    fixture = symagg.check(champion, "strategy-proofness", papers=1).results[0].counterexample
    assert at(here("violation", champion, fixture).results["gap"], values_of(fixture)) > 0
    with pytest.raises(UsageError, match="name it with --rule"):
        derive("violation", at=fixture)
    changed = replace(fixture, rule="squared")
    with pytest.raises(UsageError, match=r"another rule|no violation"):
        here("formula", squared, replace(changed, cases=(replace(fixture.cases[0], expected={"a": "77"}),)))


def test_other_names_in_a_fixture(tmp_path):
    text = (
        theorem_4_1("consensus")
        .read_text()
        .replace('"a"', '"A|1"')
        .replace('"reviewer": "2"', '"reviewer": "Bo"')
    )
    (tmp_path / "f.json").write_text(text)
    assert "Bo is 2, A|1 is a" in " ".join(here("violation", at=tmp_path / "f.json").conditions)


@pytest.mark.parametrize(
    ("rule", "influence"),
    [("mean", Rational(1, 4)), ("left-median", 1), (champion, sympy.oo), ("weighted-mean", 1), (squared, 1)],
)
def test_influence(rule, influence):
    results = here("sensitivity", rule, reviewers=4).results
    assert results["influence"] == influence and len(results["gradient"]) == 4 and results["profile"]


def test_an_influence_that_is_only_approached_is_proved():
    found = here("sensitivity", lambda scores: scores[0] ** 2 / 10 if scores[0] < 5 else 2.5, reviewers=1)
    assert (found.status, found.results["influence"]) == ("proved", 1)
    assert "approaches it near this profile" in str(found)


def test_a_jump_at_a_single_mark():
    assert here("sensitivity", f"{GALLERY}:skips_zeros").results["influence"] == sympy.oo


def test_the_gradient_around_a_fixture():
    assert here("sensitivity", at=theorem_4_1("consensus")).results["gradient"] == [F(1, 2), F(1, 4)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rule", "options"), [("midrange", {}), (champion, {}), ("mean", {"scale": "0..6", "integers": True})]
)
def test_the_least_epsilon_is_what_bound_finds(rule, options):
    found = here("manipulation-bound", rule, **options)
    for least in (1, F(7, 2), 4, 6):
        exact = symagg.bound(rule, delta=least, reviewers="3..3", papers=1, **options).epsilon
        assert found.results["least_epsilon"].subs(delta, least) == F(exact)


@pytest.mark.parametrize(("is_closed", "at_the_end"), [(True, 1), (False, F(1, 2))])
def test_epsilon_drops_at_the_end_of_an_open_stretch_and_after_that_of_a_closed_one(is_closed, at_the_end):
    """It is 1 as far as delta = 2, and then 1 / delta as far as 4."""
    epsilon = Form((is_closed, True), tuple(map(sympy.S, (1, 0, 2, 0, 1, 4)))).expression
    assert [epsilon.subs(delta, least) for least in (1, 2, 4, 5)] == [1, at_the_end, F(1, 4), 0]


@pytest.mark.slow
def test_any_number_of_reviewers_is_proved_and_agrees_with_lemma_1():
    found = here("manipulation-bound", "mean", reviewers="all", scale="0..1")
    assert (found.status, found.exit_code, found.checked) == ("proved", 0, ())
    lemma = derive("manipulation-bound").results["least_epsilon"]
    assert found.results["least_epsilon"].subs(n, 50) == lemma.subs(n, 50)


def test_a_strategy_proof_rule_needs_no_epsilon_at_any_size():
    found = here("manipulation-bound", "left-median", reviewers="all")
    assert (found.status, found.results["least_epsilon"]) == ("proved", 0)


@pytest.mark.slow
def test_the_trimmed_mean_for_every_n():
    found = here("manipulation-bound", "trimmed-mean", reviewers="4..", scale="0..1")
    assert found.status == "proved" and "lemma/summaries" in found.lemmas
    assert found.results["least_epsilon"] == Min(1, Max(0, 1 / ((n - 2) * delta) - 1 / (n - 3)))


@pytest.mark.parametrize(
    ("epsilon", "fault"),
    [
        (1 / (n * delta) - 1 / (n - 2), "greater gain"),
        (1 / (n * delta) - 1 / n, "no family"),
        (Piecewise((1, sympy.Eq(n, 1000)), (1 / (n * delta) - 1 / (n - 1), True)), "no family"),
        (Piecewise((0, sympy.Eq(n, 1000)), (1 / (n * delta) - 1 / (n - 1), True)), "greater gain"),
    ],
)
def test_a_wrong_epsilon_is_not_proved_for_every_n(epsilon, fault):
    prover, epsilon = Prover(time.monotonic() + 60), Min(1, Max(0, epsilon, evaluate=False), evaluate=False)
    task = asking._task("manipulation-bound", "mean", None, None, None, {"scale": "0..1"})
    with pytest.raises(Undecided, match=fault):
        proved_from(10, epsilon, task.request.problem(prover.deadline), prover)


@pytest.mark.slow
@pytest.mark.parametrize("late", ["min(scores)", "(min(scores) + max(scores)) / 2"])
def test_a_pattern_that_ends_is_only_a_conjecture(late):
    rule = f"lambda scores: statistics.mean(scores) if len(scores) < 40 else {late}"
    found = here("manipulation-bound", rule, reviewers="2..", scale="0..1")
    assert (found.status, found.exit_code, found.checked) == ("conjectured", 3, tuple(range(2, 10)))


def test_neither_a_proof_nor_a_failing_size_is_undecided(monkeypatch):
    monkeypatch.setattr(Prover, "attempt", lambda *_: None)
    with pytest.raises(Undecided, match="whole numbers of reviewers"):
        _at_each_size(SIZE > 1, 2, Prover(time.monotonic() + 60))


def test_a_guess_needs_values_to_spare():
    assert rational_function(n, {k: Rational(1, k - 2) for k in range(4, 9)}) == 1 / (n - 2)
    assert rational_function(n, {k: Rational(1, 2**k) for k in range(4, 14)}) is None


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("formula", {}, "needs --rule RULE or --at"),
        ("violation", {"rule": "mean"}, "needs --at"),
        ("associativity", {"rule": "mean"}, "--rule needs one of"),
        ("sensitivity", {"reviewers": 4}, "--reviewers needs --rule"),
        ("formula", {"rule": "lpq:3,3"}, "no closed form.*root of the sum"),
        ("formula", {"rule": "lpq:2,3", "papers": 2}, "no closed form.*2-norm"),
        ("formula", {"rule": "lpq:p,p"}, "family"),
        ("formula", {"rule": "mean", "reviewers": "all"}, "one count"),
        ("formula", {"rule": "lambda scores: __import__('math').sin(scores[0])"}, "cannot be followed"),
        ("formula", {"rule": "mean", "at": theorem_4_1("consensus")}, "another rule"),
        ("formula", {"at": theorem_4_1("consensus"), "papers": 3}, "sizes from the fixture"),
        ("formula", {"at": "missing.json"}, "cannot read"),
        ("formula", {"rule": "mean", "plot": "a.txt"}, "ends in .png"),
        ("sensitivity", {"rule": "mean", "integers": True}, "all reals"),
        ("manipulation-bound", {"rule": "weighted-mean"}, "not piecewise linear"),
        ("manipulation-bound", {"rule": "mean", "papers": 2}, "one paper"),
    ],
)
def test_bad_input(name, options, message):
    with pytest.raises(UsageError, match=message):
        derive(name, **options)


def test_too_many_pieces():
    with pytest.raises(UsageError, match=r"limit of 64 pieces.*--at FIXTURE or fewer reviewers"):
        here("sensitivity", lambda scores: 10 * scores[0] // 1, reviewers=1)


def test_a_function_that_never_returns():
    def stuck(scores):
        time.sleep(1000)

    started = time.monotonic()
    with pytest.raises(Undecided, match="timeout"):
        derive("formula", rule=stuck, timeout=2)
    assert time.monotonic() - started < 5


@pytest.mark.slow
@pytest.mark.parametrize(
    "arguments",
    [
        ["formula", "--rule", "median", "--axes", "y_2a"],
        ["manipulation-bound", "--rule", "mean"],
        ["violation", "--at", theorem_4_1("consensus"), "--axes", "y_1b,y_2b"],
    ],
)
def test_the_command_with_a_plot(cli, tmp_path, arguments):
    done = cli("derive", *arguments, "--json", "--plot", tmp_path / "plot.svg")
    assert (done.returncode, json.loads(done.stdout)["status"]) == (0, "proved")
    assert "<svg" in (tmp_path / "plot.svg").read_text()
