"""Constants, decimal contexts, output and names: a function is read as its own program runs it."""

import decimal
import inspect
import math
import pickle
import sys
import textwrap
import warnings
from fractions import Fraction

import pytest

from symagg.core.errors import NoScore, UsageError
from symagg.core.files import slug
from symagg.core.profile import Profile, Review
from symagg.exact.evaluation import exact_scores
from symagg.exact.numbers.algebraic import root
from symagg.rules import names_users_code
from symagg.search.commands import sendable
from symagg.usercode.floats import exact_from, float_scores
from symagg.usercode.loading import load_function, load_rule
from symagg.usercode.reading import read_call
from symagg.usercode.runs import NotFollowed, Run

HEAD = """
import dataclasses, decimal, functools, logging, math, statistics, sys, types, warnings
from decimal import Decimal
import numpy as np
from symagg import opinion
"""


@pytest.fixture
def module(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr("symagg.usercode.sources._remembered", {})  # Or other tests' files are traced too.

    def write(source, name="scoring"):
        (path := tmp_path / f"{name}.py").write_text(HEAD + textwrap.dedent(source))
        return str(path)

    return write


def profile_of(*marks):
    return Profile(tuple(Review(str(number), "a", Fraction(mark)) for number, mark in enumerate(marks)))


def score(rule, *marks):
    return exact_scores(load_rule(rule), profile_of(*marks))["a"]


@pytest.mark.parametrize(
    ("source", "expression", "expected"),
    [
        ("A, B = 0.7, 0.3\nC = 1 - A - B", "C", 0),
        ("C = 1\nfor each in (0.7, 0.3):\n    C -= each", "C", 0),
        ("W = np.array([0.5, 0.3, 0.4])\nW /= W.sum()", "W.sum()", 1),
        ("class K:\n    a = 0.7\n    b = 1 - a - 0.3", "K.b", 0),
        ("@dataclasses.dataclass\nclass K:\n    b: float = 1 - 0.7 - 0.3", "K().b", 0),
        ("D = {'a': 0.7}\nD['b'] = 1 - D['a'] - 0.3", "D['b']", 0),
        ("def make(a):\n    b = 1 - a - 0.3\n    return lambda: b\nf = make(0.7)", "f()", 0),
        ("def g(b=1 - 0.7 - 0.3):\n    return b", "g()", 0),
        ("f = functools.partial(max, 0, 1 - 0.7 - 0.3)", "f()", 0),
        ("T = Decimal(1) / 3", "float(3 * T)", 1),
        ("from fractions import Fraction\nT = 1 - Fraction(0.7) - Fraction(0.3)", "T", 0),
        ("R = math.sqrt(2)", "R * R", 2),
        ("", "math.exp(2.3) - math.e**2 * math.exp(0.3)", 0),
        ("L = math.log(6)", "L - math.log(2) - math.log(3)", 0),
        ("", "math.log1p(len(scores)) - math.log(2) - math.log(3)", 0),
        ("", "int(len(scores) * (1 - 0.8) * 2)", 1),
        ("", "math.floor(len(scores) * (1 - 0.8)) + np.floor(5 * (1 - 0.8))", 0),
        ("", "math.ceil(len(scores) * (1 - 0.7) * 2)", 4),
        ("", "len(scores) // 0.1", 49),
        ("", "round(2.675, 2)", Fraction(267, 100)),
        ("", "0.1 + 0.2 == 0.3", 0),
        ("", "int(math.log(1000, 10))", 2),
        ("", "np.array([5 * (1 - 0.8)]).astype(int)[0]", 0),
    ],
)
def test_a_constant_is_exact_and_a_step_on_it_is_pythons(module, source, expression, expected):
    assert score(f"{module(source)}:scores[0] * ({expression})", 1, 1, 1, 1, 1) == expected


def test_a_constant_of_another_module_is_traced_without_its_side_effects(module, tmp_path, monkeypatch):
    monkeypatch.delitem(sys.modules, "settings_of_test", raising=False)
    module(f"REST = 1 - 0.9 - 0.1\nopen({str(tmp_path / 'log')!r}, 'a').write('x')", "settings_of_test")
    rule = load_function(
        module("from settings_of_test import REST\nf = lambda scores: scores[0] * REST") + ":f"
    )
    assert score(pickle.loads(pickle.dumps(sendable(rule))), 3) == 0
    assert (tmp_path / "log").read_text() == "x"


@pytest.mark.parametrize(
    ("source", "expression", "cause"),
    [
        ("import json\nC = json.loads('0.7310585786300049')", "C", "cannot be told"),
        ("", "1 / (1 - 0.7 - 0.3)", "rounding noise"),
        ("", "scores[0] / (1 - 0.7 - 0.3)", "rounding noise"),
        ("", "scores[0] % (1 + 1e-20 - 1)", "rounding noise"),
        ("", "math.exp(0.25) * math.exp(0.25) - math.exp(0.5)", "cancelling"),
        ("", "math.sin(1) ** 2 + math.cos(1) ** 2", "cancelling"),
        ("decimal.getcontext().prec = 3", "float(Decimal(1) / 3)", "3 digits"),
        ("decimal.getcontext().traps[decimal.Inexact] = True", "float(Decimal(1) / 3)", "traps"),
        ("", "print(f'{scores[0]:d}') or 1", "may raise"),
        ("", "print('%s %s' % (scores[0],)) or 1", "may raise"),
        ("class K:\n    def __repr__(self):\n        return 1 / 0", "print(K()) or 1", "into text"),
        ("", "f'{scores[0]}' == '1.0'", "into text"),
        ("", "np.min(scores) / max(0.0, np.ptp(scores))", "by zero"),
        ("", "0.0 / max(0.0, np.ptp(scores))", "by zero"),
    ],
)
def test_what_could_be_misread_is_refused(module, source, expression, cause):
    with pytest.raises(NotFollowed, match=cause):
        score(f"{module(source)}:scores[0] * ({expression})", 1)


ROUNDED = "def f(scores):\n    return float(round(Decimal(str(scores[0])), 1))\n"


def test_each_rule_keeps_the_decimal_context_of_its_module(module, verdict):
    module("decimal.getcontext().rounding = decimal.ROUND_HALF_UP", "rounding_of_test")
    up = module("import rounding_of_test\n" + ROUNDED, "up") + ":f"
    even = module(ROUNDED, "even") + ":f"
    rules = [load_rule(each) for each in (up, even, up)]
    assert [exact_scores(each, profile_of("1/4"))["a"] * 10 for each in rules] == [3, 2, 3]
    assert [float_scores(each, profile_of("1/4"))["a"] for each in rules] == [0.3, 0.2, 0.3]
    assert decimal.getcontext().rounding == decimal.ROUND_HALF_EVEN


def test_the_callers_decimal_context_is_sent_along(module):
    name = module(ROUNDED) + ":f"
    with decimal.localcontext(rounding=decimal.ROUND_UP):
        sent = pickle.dumps([sendable(name), sendable(load_function(name))])
    assert [score(each, "0.21") for each in pickle.loads(sent)] == [Fraction(3, 10)] * 2


TALK = """
log = logging.getLogger(__name__)
POINTS = {1: -3, 2: 0.5}

class Talk:
    def __init__(self, marks):
        self.reviews = [types.SimpleNamespace(mark=each) for each in marks]
    @functools.cached_property
    def best(self):
        return max(each.mark for each in self.reviews)
    def worst(self):
        return min(each.mark for each in self.reviews)
    @staticmethod
    def middle(values: list[int]):
        return statistics.mean(values)
    @classmethod
    def top(cls, values):
        return cls(values).best

def shrunk(mean, count, prior=3):
    return (mean * count + prior) / (count + 1)

def noisy(marks, *, loud=True):
    print(f"{marks} {marks[0]:>6.2f}", "%.1f" % marks[0], "{:g}".format(marks[1]), file=sys.stderr)
    log.debug("got %s", ", ".join(str(each) for each in marks))
    logging.log(logging.INFO, "at " + str(marks[0]))
    warnings.warn(f"only {len(marks)} from {marks[0]}")
    return marks[0]
"""


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("Talk.middle", 1.5),
        ("Talk.top", 2),
        ("Talk(scores).worst()", 1),
        ("shrunk(sum(scores) / len(scores), len(scores), prior=6)", 3),
        ("lambda marks: marks[-1]", 2),
        ("noisy", 1),
        ("float(f'{scores[0] / 3:.1f}')", 0.3),
        ("POINTS[scores[0]] + POINTS.get(scores[1] + 1, 7) + (scores[1] in POINTS)", 5),
        ("opinion.pignistic(opinion.combine_all([opinion.from_score(1 / s, 0.5) for s in scores])).b", 5 / 7),
        ("opinion.to_score(opinion.from_score(scores[0] / 5, 0.25))[0]", 0.2),
        ("opinion.to_score(opinion.from_score(scores[0] / 5, 0.25))[1]", 0.25),
        ("scores[0] * math.pi * math.log(len(scores))", math.pi * math.log(2)),
    ],
)
def test_code_is_taken_as_it_is_written(module, code, expected):
    rule = load_rule(f"{module(TALK)}:{code}")
    assert rule.parameters == ("scores",)
    with warnings.catch_warnings(action="ignore"):
        assert float(exact_scores(rule, profile_of(1, 2))["a"]) == pytest.approx(expected)
    assert float_scores(rule, profile_of(1, 2))["a"] == pytest.approx(expected)


@pytest.mark.parametrize("part", ["None", "math.nan"])
def test_a_sort_key_that_lacks_a_part_is_no_score(module, part):
    assert float_scores(load_rule(f"{module('')}:(scores[0], {part})"), profile_of(1)) == {"a": None}


@pytest.mark.parametrize(
    ("returned", "expected"),
    [
        (Fraction(1, 3), Fraction(1, 3)),
        (decimal.Decimal("0.1"), Fraction(1, 10)),
        (2**53 + 1, 2**53 + 1),
        (decimal.Decimal("NaN"), None),
    ],
)
def test_an_exact_score_keeps_all_its_digits(returned, expected):
    assert exact_from(returned) == expected


@pytest.mark.parametrize(("parts", "may_round"), [(2, False), (3, True), (4, False), (7, True), (10, True)])
def test_rounding_can_explain_a_tie_only_after_a_step_that_floats_round(parts, may_round):
    run = Run(root)
    assert read_call(lambda scores: scores[0] / parts * parts == 1, {"scores": [Fraction(1)]}, run, bool)
    assert run.fragile == may_round


def test_a_missing_key_and_a_warning_that_is_an_error_are_not_hidden(module):
    with pytest.raises(NoScore, match="KeyError"):
        score(f"{module(TALK)}:POINTS[scores[0]]", 3)
    with warnings.catch_warnings(action="error"), pytest.raises(NotFollowed, match="warning"):
        score(f"{module(TALK)}:noisy", 1, 2)


@pytest.mark.parametrize("code", ["Talk.middle", "2 * Talk.middle(scores)"])
def test_the_annotation_of_the_marks_stays_visible(module, code):
    function = load_rule(f"{module(TALK)}:{code}").function
    assert inspect.signature(function).parameters["scores"].annotation == list[int]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("Talk.worst", r"Talk\(scores\).worst\(\)'"),
        ("Talk.best", r"Talk\(scores\).best'"),
        ("Talk.midle", "middle"),
        ("shrunk", r"shrunk\(sum\(scores\) / len\(scores\), len\(scores\)\)"),
        ("shrunk(scores", "not a Python expression"),
        ("shrank(scores)", "shrunk"),
    ],
)
def test_a_name_that_does_not_fit_is_bad_input(module, code, message):
    with pytest.raises(UsageError, match=message):
        load_rule(f"{module(TALK)}:{code}")


def test_a_lambda_is_typed_in_place(verdict):
    assert score("lambda marks: statistics.mean(marks[1:]) + math.floor(0.5)", 9, 1, 2) == 1.5
    assert (
        verdict("lambda s: sum({0: 1, 1: 4}[x] for x in s)", "monotonicity", scale="0..1:1").verdict
        == "holds"
    )
    with pytest.raises(UsageError, match="'np'"):
        load_rule("lambda scores: np.mean(scores)")


def test_names_are_told_from_code():
    code = [
        "a.py:f(scores[1:])",
        r"C:\a.py:f",
        "a.b:K.f",
        "a:f(scores)",
        "lambda s: s[0]",
        "lambda_rules.py:f",
    ]
    assert all(map(names_users_code, code))
    assert not any(
        map(names_users_code, ["mean", "lpq:p,q", "lpq:2,2", "opinion:belief", "L(1,2)", "mean:3"])
    )
    assert slug("x/stars.py:sum(scores) / 2") == "stars-sum-scores-2"


@pytest.mark.skipif(sys.version_info < (3, 12), reason="the syntax is new in Python 3.12")
def test_a_generic_function_is_followed(module):
    assert score(module("def f[T](marks: list[T]) -> T:\n    return marks[0] / 3") + ":f", 1) == Fraction(
        1, 3
    )
