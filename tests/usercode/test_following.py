"""Each function's term must give what Python gives, and what is not known to be exact must be refused."""

import copy
import functools
import itertools
import math
import operator
import random
import statistics
import time
from collections import Counter
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from statistics import fmean as renamed_mean

import numpy as np
import pytest
from scipy import stats

from symagg.core.domain import Domain
from symagg.core.profile import Profile, Review
from symagg.encoding.python_rules import PythonEncoder
from symagg.exact.evaluation import exact_scores
from symagg.exact.numbers.algebraic import root
from symagg.smt.terms import variable
from symagg.smt.walking import evaluate
from symagg.usercode.loading import load_rule

WEIGHTS = [0.5, 0.25, 0.25]
ARRAY = np.array([0.5, 0.25, 0.25])
TABLE = {"low": 2, "high": 8.5}
CENT = Decimal("0.01")


def helper(values, power=2):
    return sum(value**power for value in values)


def recursive(values):
    return values[0] if len(values) == 1 else (values[0] + recursive(values[1:])) / 2


def with_loop(scores):
    total = count = 0
    for index, score in enumerate(scores):
        if score < 1:
            continue
        total += score * (index + 1)
        count += 1
    total /= max(count, 1)
    return total


def with_list_methods(scores):
    kept = scores.copy()
    kept.sort(reverse=True)
    kept.remove(max(kept))
    kept.insert(0, kept.pop())
    return kept[0] + scores.index(min(scores)) + scores.count(scores[0])


def with_try(scores):
    try:
        return scores[0] / (scores[1] - scores[2])
    except ZeroDivisionError:
        return -1


def with_a_failed_search(scores):
    try:
        return scores.index(2.5, 1)
    except ValueError:
        return -1


def with_inner_import(scores):
    import math as m
    from statistics import median

    return m.floor(median(scores))


def with_nonlocal(scores):
    total = 0

    def add(score):
        nonlocal total
        total += score

    for score in scores:
        add(score)
    return total


def with_best_so_far(scores: list[float]) -> float:
    best: float = float("inf")
    for score in scores:
        if score < best:
            best = score
    return best


def with_array_changes(scores):
    values = np.array(scores)
    alias = values
    values -= values.min()
    values[values > 5] = 5
    return alias.sum()


def with_while(scores):
    value = scores[0]
    while value > 3:
        value -= 3
    return value


def with_match(scores):
    match sorted(scores):
        case [0, *_, 10]:
            return 1
        case [2.5 | 0.5, middle, _] if middle > 3:
            return 2
        case [_, _, math.inf]:
            return 3
        case [lowest, *_]:
            return lowest


def with_a_table(scores):
    table = np.zeros((2, 3), dtype=float)
    table[0], table[1, 2] = scores, 4
    centred = table - table.mean(axis=1, keepdims=True)
    return (centred * np.array([1, 3]).reshape(-1, 1)).max(keepdims=True)[0, 0]


def with_copies(scores):
    table = [scores, scores]
    shallow, deep = copy.copy(table), copy.deepcopy(table)
    deep[0][0] += 1
    shallow[0][1] += 2
    return deep[1][0] + 3 * scores[0] + 5 * scores[1] + 7 * deep[0][1]


def with_a_cut_weight(scores):
    weights = np.array([1, 1, 1])
    weights[0] = 0.5
    return weights @ scores


@functools.cache
def falling_weights(count):
    return [1 / (place + 1) for place in range(count)]


FOLLOWED = [
    with_loop,
    with_list_methods,
    with_try,
    with_a_failed_search,
    with_inner_import,
    with_nonlocal,
    with_best_so_far,
    with_array_changes,
    with_while,
    lambda scores: recursive(scores) + helper(scores, power=3),
    lambda scores: round(scores[0]) + round(scores[1] - 5) + round(scores[2] / 4, 2),
    lambda scores: (
        int(scores[0] - 5) + math.floor(scores[1] - 5) + math.ceil(scores[2]) + math.trunc(-scores[0])
    ),
    lambda scores: (scores[0] - 5) // 2 + (scores[1] - 5) % 3 + scores[2] % -2 + divmod(scores[0], 4)[1],
    lambda scores: float(Fraction(1, 4) * Fraction(scores[0])) + 2**-2 + pow(scores[1], 2),
    lambda scores: math.sqrt(math.fsum(each * each for each in scores)) + scores[0] ** 0.5,
    lambda scores: any(each > 9 for each in scores) + 2 * all(scores) + abs(scores[0] - scores[1]),
    lambda scores: (
        statistics.mean(scores) + 2 * statistics.median(scores[:2]) + 4 * renamed_mean(scores, WEIGHTS)
    ),
    lambda scores: statistics.median_low(scores[:2]) + 2 * statistics.median_high(scores[1:]),
    lambda scores: statistics.harmonic_mean(scores),
    lambda scores: statistics.geometric_mean([each + 1 for each in scores]),
    lambda scores: statistics.median_grouped(scores) + statistics.mode(scores),
    lambda scores: statistics.pstdev(scores) + statistics.stdev(scores) + statistics.variance(scores),
    lambda scores: np.mean(scores) + np.median(np.array(scores)[:2]) + np.sort(scores)[-1],
    lambda scores: np.clip(scores, 2, 8).mean() + np.clip(scores[0], 3, None),
    lambda scores: np.average(scores, weights=[1, 2, 5]) + ARRAY @ scores + np.std(scores),
    lambda scores: np.median(np.array([scores, WEIGHTS]), axis=0).sum() + np.percentile(scores, 25),
    lambda scores: np.where(np.array(scores) > 5, 1, scores).sum() + (np.array(scores) >= 2).mean(),
    lambda scores: statistics.mean(np.sort(scores)[1:]) + np.round(scores[0]),
    lambda scores: sorted(scores, key=lambda each: abs(each - 5))[0] + max(scores, key=operator.neg),
    lambda scores: max(scores[0], 5, scores[1]) + min([], default=1),
    lambda scores: [0, 3, 9][int(scores[0]) % 3] + len(range(round(scores[1]))),
    lambda scores: TABLE["high" if scores[0] > 5 else "low"],
    lambda scores: len(set(scores)) + sum(set(scores)) + (scores[0] in {0, 2.5}),
    lambda scores: max(scores.count(each) for each in set(scores)),
    lambda scores: Counter(scores).most_common(1)[0][0] + Counter(scores)[10],
    lambda scores: (Decimal(str(scores[0])) / 8).quantize(CENT, ROUND_HALF_UP),
    lambda scores: functools.reduce(operator.add, itertools.accumulate(scores)),
    lambda scores: (
        isinstance(scores[0], float) + 2 * isinstance(scores[0], int | Fraction) + (scores[0] is None)
    ),
    lambda scores: scores[0] if math.isclose(scores[0], scores[1], abs_tol=0.5) else 0,
    with_match,
    with_a_table,
    lambda scores: stats.trim_mean([*scores, 3, 4], 0.25) + stats.trim_mean(scores, 0.1),
    lambda scores: np.unique(scores).mean() + np.linalg.norm(scores) + np.isclose(scores, 2, atol=0.5).sum(),
    lambda scores: sorted(scores, key=functools.cmp_to_key(lambda a, b: b - a))[0],
    lambda scores: round(round(scores[0] * 2) / 4) + round(-scores[1]) + round(math.floor(scores[2])),
    with_copies,
    with_a_cut_weight,
    lambda scores: {7.5: 0, 10: 2.5}.get(scores[0], scores[1]) + math.pi * (scores[2] in {0: 1}),
    lambda scores: {0: [1], 1: [2, 3]}[int(scores[0]) % 2][-1] + float(f"{scores[1]:.0f}"),
    lambda scores: next(reversed(Counter(scores))),
    lambda scores: statistics.quantiles(scores)[0] + 3 * statistics.quantiles(scores, n=10)[8],
    lambda scores: sum(statistics.quantiles(scores, n=3, method="inclusive")),
    lambda scores: (
        math.dist(scores[:2], scores[1:]) + math.isinf(scores[0]) + math.copysign(1, -scores[0] - 1)
    ),
    lambda scores: WEIGHTS[np.argmax(scores)] + np.array(scores).argmin() + np.cumsum(scores)[1],
    lambda scores: np.array(scores)[np.argsort(scores)] @ ARRAY,
    lambda scores: sum(WEIGHTS[rank] * place for rank, place in enumerate(np.argsort(scores, kind="stable"))),
    lambda scores: np.ptp(scores) + np.diff(scores)[0] + np.flip(scores)[0] + np.sign(scores[0] - 2.5),
    lambda scores: np.delete(scores, np.argmax(scores))[0] + np.append(scores, 5).mean().round(1),
    lambda scores: np.concatenate([scores, [1]]) @ np.linspace(1, 2, 4) + np.full(3, 0.5) @ np.square(scores),
    lambda scores: np.searchsorted(np.sort(scores), 2.5) + 3 * np.searchsorted([0, 10], scores[0], "right"),
    lambda scores: np.nanmean(np.array(scores)[~np.isnan(scores)]) + np.count_nonzero(scores),
    lambda scores: np.percentile(scores, [25, 75])[1] + (np.ones_like(scores) + np.power(scores, 2)).sum(),
    lambda scores: [0, 1, 5, 7][(np.array(scores) > 2).sum()],
    lambda scores: sum(itertools.chain.from_iterable([scores, dict.fromkeys("ab", 1).values()])),
    lambda scores: scores[1] if np.array(scores[:1]) > 2 else scores[2],
    lambda scores: np.dot(scores, falling_weights(len(scores))),
    lambda scores: sum(scores[len(name)] for name in {"", "a", "bb"}),
]


def term_of(function):
    scores = [variable(name, Domain(Fraction(0), Fraction(10))) for name in "xyz"]
    panel = [Review(str(number), "a", score) for number, score in enumerate(scores)]
    return scores, PythonEncoder(load_rule(function), time.monotonic() + 600).on_panel(panel, (0, 10))


def name_of(function):
    return f"{function.__name__}-{function.__code__.co_firstlineno}"


@pytest.mark.parametrize("function", FOLLOWED, ids=name_of)
def test_the_term_and_the_replay_give_what_python_gives(function):
    variables, piecewise = term_of(function)
    assert piecewise.refusal is None
    assert piecewise.undefined is False
    draw = random.Random(1)
    for _ in range(25):
        few = [
            Fraction(draw.choice([0, 40, 10, 2, draw.randint(0, 40), draw.randint(0, 40)]), 4)
            for _ in range(4)
        ]
        values = draw.choices(few, k=3)
        found = evaluate(piecewise.value, dict(zip(variables, values, strict=True)), root)
        assert float(found) == pytest.approx(float(function([float(value) for value in values]))), values
        profile = Profile(tuple(Review(str(number), "a", value) for number, value in enumerate(values)))
        assert exact_scores(load_rule(function), profile) == {"a": found}


CALLS = []
COUNT = 0


def appends_outside(scores):
    CALLS.append(1)
    return scores[0]


def counts_calls(scores):
    global COUNT
    COUNT += 1
    return scores[0]


def remembers_in_default(scores, seen=[]):  # noqa: B006
    seen.append(scores[0])
    return seen[0]


def remembers_in_attribute(scores):
    remembers_in_attribute.last = scores[0]
    return scores[0]


def swallows_everything(scores):
    try:
        return math.log(scores[0] + 1)
    except BaseException:
        return scores[0]


def swallows_a_hash(scores):
    try:
        return len({scores[0]: 0})
    except:  # noqa: E722
        return scores[0]


def catches_a_stand_ins_error(scores):
    try:
        return np.mean(scores, where=True) + 1
    except TypeError:
        return scores[0]


def never_ends(scores):
    while True:
        scores.reverse()


def cuts_short(scores):
    weights = np.array([1, 1, 1])
    weights *= 0.5
    return weights @ scores


def closure_with_state():
    calls = 0

    def rule(scores):
        nonlocal calls
        calls += 1
        return scores[0]

    return rule


REFUSED = {
    appends_outside: "keeps state",
    counts_calls: "keeps state",
    remembers_in_default: "keeps state",
    remembers_in_attribute: "keeps state",
    closure_with_state(): "keeps state",
    swallows_everything: "math.log",
    swallows_a_hash: "hashes a score",
    catches_a_stand_ins_error: "`where=`",
    (lambda scores: np.mean(scores, None, float)): "TypeError",
    never_ends: "steps",
    cuts_short: "does not hold floats",
    (lambda scores: random.choice(scores)): "random.choice",
    (lambda scores: hash(scores[0])): "hash",
    (lambda scores: len(f"{scores[0]:.1f}")): "into text",
    (lambda scores: len(str(scores))): "into text",
    (lambda scores: len("%d" % scores[0])): "",  # noqa: UP031
    (lambda scores: type(scores[0]) is float): "type",
    (lambda scores: id(scores[0])): "id",
    (lambda scores: scores[0] is scores[1]): "`is`",
    (lambda scores: scores[0].__class__(1)): "__class__",
    (lambda scores: math.exp(scores[0])): "math.exp",
    (lambda scores: 2 ** scores[0]): "exponent",
    (lambda scores: max(set(scores), key=scores.count)): "order of a set",
    (lambda scores: next(iter(set(scores)))): "order of a set",
    (lambda scores: (np.mean(scores) > 3) + (np.mean(scores) > 5)): "NumPy booleans",
    (lambda scores: 1 if np.array(scores) > 2 else 0): "whole array",
    (lambda scores: scores[0].sqrt()): "attribute `sqrt`",
    (lambda scores: Decimal(scores[0]).logb()): "attribute `logb`",
    (lambda scores: np.mean(scores) / np.std(scores)): "by zero",
    (lambda scores: np.nansum(np.array(scores) / sum(scores))): "nan",
    (lambda scores: (np.array(scores) / sum(scores)).round()[0]): "nan",
    (lambda scores: max(1, np.max(scores) / sum(scores))): "NaN",
    (lambda scores: statistics.mean(np.array(scores).astype(int))): "NumPy integers",
    (lambda scores: isinstance(max(0, scores[0]), int)): "type",
    (lambda scores: 10**5000): "too large",
    (lambda scores: scores[0] * 1e308 * 10): "too large",
    (lambda scores: eval("1")): "eval",
    (lambda scores: scores[len(next(iter({"", "a"})))]): "order",
    (lambda scores: scores[0] * next(iter({0.1, 0.7}))): "order",
    (lambda scores: np.argsort(scores)[0]): "order",
    (lambda scores: falling_weights(7).pop()): "keeps state",
    (lambda scores: falling_weights(round(scores[0]))[0]): "cache",
    (lambda scores: np.searchsorted(scores, 5)): "not sorted",
    (lambda scores: math.copysign(1, scores[0])): "sign of a zero",
    (lambda scores: getattr(scores[0], "value", 0)): "`value`",
    eval("lambda scores: scores[0]"): "source code",
}


@pytest.mark.parametrize("function", REFUSED, ids=name_of)
def test_what_is_not_known_to_be_exact_is_refused_with_its_line(function):
    piecewise = term_of(function)[1]
    assert piecewise.unfollowed is not False
    assert REFUSED[function] in piecewise.refusal
    assert ", line " in piecewise.refusal


THIRD = 1 / 3
REST = 1 - 0.7
SHARES = [0.1 * 3, 1 - 0.1 * 3]


@pytest.mark.parametrize(
    "function",
    [
        lambda scores: sum(score * (1 / len(scores)) for score in scores),
        lambda scores: scores[0] * (0.1 + 0.2) / 0.3,
        lambda scores: scores[0] * THIRD * 3,
        lambda scores: scores[0] * (REST + 0.7),
        lambda scores: scores[0] * SHARES[0] / 0.3,
        lambda scores, share=1 - 0.9: scores[0] * share * 10,
    ],
    ids=name_of,
)
def test_literals_and_division_are_exact(function, verdict):
    assert verdict(function, "consensus", reviewers=3, papers=1).verdict == "holds"


@pytest.mark.parametrize(
    "function",
    [lambda scores: (scores[0] - 5) ** 0.5, lambda scores: (scores[0] + 1) * 1e308 * 10],
    ids=name_of,
)
def test_a_result_that_is_no_real_float_is_undefined(function, verdict):
    assert verdict(function, "consensus", reviewers=1, papers=1).verdict == "undefined"


def test_two_lambdas_on_one_line_are_told_apart():
    first, second = (lambda scores: scores[0]), (lambda scores: scores[1])
    assert [repr(term_of(each)[1].value) for each in (first, second)] == ["x", "y"]


def test_a_file_that_changed_after_its_import_is_not_trusted(tmp_path):
    path = tmp_path / "edited.py"
    path.write_text("def rule(scores):\n    return scores[0] + 1\n")
    namespace = {}
    exec(compile(path.read_text(), str(path), "exec"), namespace)
    path.write_text("def rule(scores):\n    return scores[0] + 0\n")
    assert "has changed" in term_of(namespace["rule"])[1].refusal
