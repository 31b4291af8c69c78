"""Constructs that are easily followed wrongly on a list of unknown length."""

import random
import textwrap

import pytest

from symagg.kernel.any_size import Sizes, real_panels
from symagg.kernel.gate import admit
from symagg.kernel.statements import NoWitnessFrom
from symagg.kernel.trust import SMALL_ROUNDING
from tests.any_size.direct import misreading, summarised

SOURCE = """
import collections, functools, itertools, math, statistics
from decimal import Decimal
import numpy as np

def rule(scores):
    if len(scores) < 7:
        return max(scores)
{}
"""

DECEPTIVE = {
    "pop-after-reversed": "s = sorted(scores); r = reversed(s); s.pop(); return sum(r)",
    "append-after-reversed": "s = list(scores); r = reversed(s); s.append(1); return sum(r)",
    "sorted-tuple": "t = tuple(scores); t.sort(); return t[0]",
    "tuple-in-a-format": "'%s' % tuple(scores); return 1",
    "list-is-no-tuple": "return [3, 3] in [[s, s] for s in scores]",
    "truth-is-a-bool": "return isinstance(max(s > 3 for s in scores), bool)",
    "zip-never-used": "zip(scores, 5); return 1",
    "numpy-truth-and-size": "return int((np.mean(scores) > 0) == len(scores) // 9)",
    "median-is-no-index": "return [0, 1, 2, 3, 4, 5][statistics.median(np.array(scores))]",
    "rounded-filter": "return len([s for s in scores if s > 0]) * 0.28 > 7",
    "rounded-tally": "return math.ceil(sum(s > 0 for s in scores) * 0.28)",
    "rounded-loop": "k = 0\nfor s in scores:\n    if s > 0: k += 1\nreturn k * 0.28 > 7",
    "rounded-share": "return statistics.fmean([s > 0 for s in scores]) * len(scores) * 0.28 > 7",
    "filtered-tenths": "return sum(0.1 for s in scores if s > 0) == 1",
    "tenths-or-nothing": "return sum(0.1 if s > 3 else 0 for s in scores) > 0.3",
    "size-in-tenths": "return len(scores) // 0.1",
    "root-near-zero": "return math.sqrt(7 - len(scores) * 0.28)",
    "divisor-near-zero": "try: 1 / (len(scores) * 0.28 - 7)\nexcept ZeroDivisionError: return 0\nreturn 1",
    "number-then-none": "x = c = 0\nfor s in scores:\n    c += x is None\n    x = None\nreturn c",
    "infinite-start": "x = math.inf; c = 0\nfor s in scores:\n    c += math.isinf(x)\n    x = s\nreturn c",
    "start-comes-back": "x = 5\nfor s in scores:\n    x = s if x == 5 else max(x, s)\nreturn x",
    "list-bound-twice": "a, a = [], [9]\nfor s in scores:\n    a.append(s)\nreturn max(a)",
    "list-after-a-star": "a, b, c = *[[], [9]], []\nfor s in scores:\n    b.append(s)\nreturn max(b)",
    "int-then-float": "t = 0\nfor s in scores:\n    y = t + Decimal(1)\n    t += s / 2\nreturn t",
    "end-past-its-neighbour": "s = sorted(scores); s[0] = s[3]; return sum(s)",
    "end-outwards": "s = sorted(scores); s[-1] = s[-1] + s[0]; return sum(s)",
    "end-part-way": "s = sorted(scores); s[0] = min(s[1], s[0] + 1); return sum(s) + min(s)",
    "ends-from-a-copy": "m = sorted(scores)[::-1]; s = list(m); s[0] = m[1]; s[-1] = m[-2]; return sum(s)",
    "decay": "return max(scores) * 0.9 ** len(scores) + 0.5 ** math.log10(len(scores))",
    "test-on-a-logarithm": "return 1 if math.log(len(scores)) else 0",
    "logarithm-of-a-logarithm": "return math.sqrt(math.log2(len(scores)))",
    "growth": "return 0.5 ** (8 - len(scores))",
    "decay-at-a-tie": "return 0.1 ** (len(scores) - 6) > 0.01",
    "decay-as-a-divisor": "try: 1 / 1e-40 ** len(scores)\nexcept ZeroDivisionError: return 0\nreturn 1",
    "score-over-a-residue": "return min(max(scores) / (len(scores) * 0.1 - 0.7), 5)",
    "over-a-logarithm-of-one": "return min(max(scores) / math.log10(len(scores) - 6), 5)",
    "over-a-logarithm-near-one": "return min(max(scores) / math.log10(len(scores) * 0.28 - 6), 5)",
    "score-modulo-what-is-lost": "return max(scores) % (1 + 1e-20 * len(scores) - 1) * 0",
    "star-of-unsorted": "first, *rest = scores; return sum(rest)",
    "star-of-few": "try: a, *b, c = sorted(s for s in scores if s > 4)\nexcept ValueError: a = 9\nreturn a",
    "star-makes-a-copy": "s = sorted(scores); *t, = s; t.pop(); return sum(s)",
    "walrus-keeps-the-last": "x = 0\nfor s in scores:\n    if (x := s) > 9: x = 0\nreturn x",
    "walrus-shares-a-list": "a = []\nb = (c := a)\nfor s in scores:\n    a.append(s)\nreturn len(c)",
    "defaultdict": "d = collections.defaultdict(int); [d[1] for s in scores if s > 9]; return len(d)",
    "groupby": "g = next(itertools.groupby([1]))[1]; return sum(sum(g) for s in scores)",
    "partial": "a = []; p = functools.partial(max, key=a.append); [p([1]) for s in scores]; return len(a)",
}

FOLLOWED = {
    "outer-quartiles": "low, _, high = statistics.quantiles(scores); return low + 10 * high",
    "deviation-is-a-float": "return statistics.pstdev(scores) * 0.5",
    "deviation-of-decimals": "return statistics.pstdev([Decimal(s) for s in scores]) * Decimal('0.5')",
    "backwards": "return sum(reversed(scores))",
    "printed": "print(scores, len(scores)); return min(scores)",
    "two-lists-trimmed": "return sum(sorted(scores + [s / 2 for s in scores])[3:])",
    "starred-middle": "low, *middle, high = sorted(scores); return sum(middle) + 10 * low + 100 * high",
    "starred-tuple": "a, b, *rest = tuple(sorted(scores))[::-1]; rest.pop(); return a - 10 * b + sum(rest)",
    "starred-array": "*rest, top = np.sort(scores); return isinstance(rest, list) + sum(rest) + 10 * top",
    "starred-fixed": "a, *b = min(scores), max(scores), 3; return a + 10 * sum(b)",
    "walrus": "return top if (top := max(scores)) > 4 else top - min(scores)",
    "walrus-in-a-loop": "t = 0\nfor s in scores:\n    if (gap := s - 3) > 0: t += gap\nreturn t",
    "else-unless-broken": "for s in scores:\n    if s < 2: break\nelse:\n    return sum(scores)\nreturn 0",
    "else-of-no-turn": "for s in [s for s in scores if s > 5]:\n    break\nelse:\n    return 1\nreturn 0",
    "else-leaves-the-outer-loop": (
        "for k in range(6):\n    for s in scores:\n        if s > k: break\n    else: break\nreturn k"
    ),
    "divmod-by-the-size": "whole, rest = divmod(sum(scores), len(scores)); return 100 * whole + rest",
    "least-from-none": "x = None\nfor s in scores:\n    x = s if x is None else min(x, s)\nreturn x",
}

MONOTONE = {
    "majority": "return 5 if sum(s >= 4 for s in scores) / len(scores) >= 0.6 else 1",
    "third": "return 5 if len([s for s in scores if s >= 4]) >= len(scores) / 3 else 1",
    "fading-prior": "pull = 0.9 ** len(scores); return (1 - pull) * statistics.mean(scores) + pull * 3",
    "over-a-logarithm": "return sum(scores) / math.log2(len(scores))",
    "over-a-small-logarithm": "return sum(scores) / math.log10(len(scores) + 1)",
    "bonus": "return max(scores) + sum(0.1 for s in scores if s > 3)",
    "shares": "return max(scores) + sum(1 / len(scores) if s > 3 else 0 for s in scores)",
    "guarded": "return max(scores) if len(scores) == 9 or 0.3 / (len(scores) - 9) < 2 else min(scores)",
}


@pytest.fixture
def summaries_of(tmp_path):
    def make(body, axiom="monotonicity"):
        (path := tmp_path / "late.py").write_text(SOURCE.format(textwrap.indent(body, "    ")))
        return summarised(f"{path}:rule", axiom, scale="1..5:1")

    return make


@pytest.mark.parametrize("name", DECEPTIVE)
def test_it_is_followed_rightly_or_refused(name, summaries_of):
    questions = summaries_of(DECEPTIVE[name], "anonymity").questions
    assert questions
    for question in questions:
        assert misreading(question, (7, 8, 9, 10, 12, 25) * 2, random.Random(0)) is None


@pytest.mark.parametrize("name", FOLLOWED)
def test_it_is_followed_to_the_score_that_python_gives(name, summaries_of):
    question, draw = summaries_of(FOLLOWED[name], "anonymity").questions[-1], random.Random(0)
    assert not real_panels(question, 8, draw)(question.unfollowed)
    assert misreading(question, (7, 8, 9, 10), draw) is None


@pytest.mark.parametrize("name", MONOTONE)
def test_counts_of_reviews_are_still_proved_of(name, summaries_of):
    summaries = summaries_of(MONOTONE[name])
    theorem = admit(NoWitnessFrom(summaries.problem, 5), summaries.prove(Sizes(5, is_open=True), 20))
    assert name == "bonus" or SMALL_ROUNDING in theorem.assumes


@pytest.mark.parametrize(
    "body",
    [
        "w = 0.5 ** len(scores); return sum(w * s for s in scores) / sum(w for s in scores)",
        "return max(scores) + math.log(0.5 ** len(scores) * max(scores))",
    ],
)
def test_a_decay_that_ends_at_zero_leaves_large_panels_without_a_score(body, summaries_of):
    summaries = summaries_of(body, "anonymity")
    with pytest.raises((ZeroDivisionError, ValueError)):
        summaries.problem.rules[0].function(scores=[3.0] * 1075)
    assert not summaries.prove(Sizes(5, is_open=True), 20)


@pytest.mark.parametrize(
    "body",
    [
        "share = 0.0\nfor s in scores:\n    if s > 4: share += 1 / len(scores)",
        "share = sum(1 / len(scores) if s > 4 else 0 for s in scores)",
        "share = sum(w / len(scores) for w in [1 if s > 4 else 0 for s in scores])",
        "share = sum(sorted(1 / len(scores) if s > 4 else 0 for s in scores))",
        "k = sum(s > 2 for s in scores) + 1; share = sum(1 / k if s > 4 else 0 for s in scores)",
        "w = sum(1 if s > 2 else 0.5 for s in scores); share = sum(1 / w if s > 4 else 0 for s in scores)",
        "share = np.where(np.array(scores) > 4, 1 / len(scores), 0.0).sum()",
    ],
)
def test_shares_of_a_panel_are_added_up_on_floats(body, summaries_of):
    """Seven sevenths fall short of 1."""
    beyond = Sizes(5, is_open=True)
    assert summaries_of(f"{body}\nreturn share", "anonymity").prove(beyond, 20)
    assert not summaries_of(f"{body}\nreturn int(share >= 1)", "anonymity").prove(beyond, 20)


def test_shares_of_an_agreed_mark_are_read_over_the_reals(summaries_of):
    summaries = summaries_of("return round(sum(s / len(scores) for s in scores))", "consensus")
    assert summaries.questions and not summaries.refusal


@pytest.mark.parametrize("step", ["last = s", "last = (last + s) / 2"])
def test_a_variable_that_a_loop_leaves_unknown_is_not_called_a_failure(step, summaries_of):
    summaries = summaries_of(f"last = 3\nfor s in scores:\n    {step}\nreturn last")
    assert summaries.questions and "in which a loop keeps" in summaries.refusal


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("top = 0; [top := max(top, s) for s in scores]; return top", "`:=` in a comprehension"),
        ("match scores:\n    case [*_]: return 1\nreturn 0", "`match`"),
        ("return np.percentile(scores, 25, method='lower')", "`method=`"),
    ],
)
def test_a_refusal_says_what_was_written(body, cause, summaries_of):
    summaries = summaries_of(body, "anonymity")
    assert not summaries.prove(Sizes(5, is_open=True), 5) and cause in summaries.refusal


@pytest.mark.parametrize("later", ["return 0", "best = None"])
def test_a_loop_that_spares_its_first_review_keeps_no_extreme(later, summaries_of):
    turn = f"if best is None: best = s\n    elif s < 2: {later}\n    else: best = max(best, s)"
    summaries = summaries_of(f"best = None\nfor s in scores:\n    {turn}\nreturn best", "anonymity")
    assert not summaries.prove(Sizes(5, is_open=True), 5) and "in which a loop keeps" in summaries.refusal


def test_a_float_of_a_huge_count_states_the_assumption(summaries_of):
    proof = summaries_of("return len(scores) ** 12 + 1.0", "anonymity").prove(Sizes(5, is_open=True), 20)
    assert SMALL_ROUNDING in proof.assumes


@pytest.mark.parametrize("odd", ["'text'", "(1, 2)"])
@pytest.mark.parametrize("test", ["max(scores) < min(scores)", "sum(scores) <= 0"])
def test_a_path_that_no_panel_takes_is_no_usage_error(odd, test, summaries_of):
    summaries = summaries_of(f"return {odd} if {test} else max(scores)", "betweenness")
    assert summaries.prove(Sizes(5, is_open=True), 20) or summaries.refusal
