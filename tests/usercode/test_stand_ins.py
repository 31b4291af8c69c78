"""Each stand-in for NumPy, SciPy, `statistics` and `math` against the real function."""

import math
import random
import statistics
import warnings
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from symagg.core.errors import NoScore
from symagg.exact.numbers.germs import root
from symagg.usercode.number_types import NumberTypes, Typed, native
from symagg.usercode.reading import read_call
from symagg.usercode.reals import NumpyBool, Real
from symagg.usercode.runs import NotFollowed, Run
from symagg.usercode.stand_ins import array_functions, trimming  # noqa: F401
from symagg.usercode.stand_ins.table import STAND_INS, package_of


def of(module, names):
    return [getattr(module, name) for name in names.split()]


PICKS = ("lower", "higher", "nearest")
USES = [
    (of(math, "floor ceil trunc sqrt fabs isfinite isnan isinf"), lambda f, s: f(s[0])),
    (of(math, "fsum prod"), lambda f, s: f(s)),
    (of(math, "hypot isclose"), lambda f, s: f(s[0], s[1])),
    ([math.copysign], lambda f, s: f(s[0], 8 * s[1] - 1)),
    ([math.pow], lambda f, s: f(s[0], -2)),
    ([math.dist], lambda f, s: f(s[:2], s[-2:])),
    (of(math, "factorial isqrt"), lambda f, s: f(len(s))),
    (of(math, "comb perm gcd lcm fmod atan2"), lambda f, s: f(len(s), 2)),
    (
        of(math, "exp exp2 expm1 log log2 log10 log1p cbrt sin cos tan asin acos atan sinh cosh tanh asinh")
        + of(math, "atanh erf erfc gamma lgamma degrees radians")
        + of(np, "exp exp2 expm1 log log2 log10 log1p sin cos tanh"),
        lambda f, s: f(len(s) / 7),
    ),
    ([math.acosh], lambda f, s: f(len(s))),
    (
        of(statistics, "mean fmean geometric_mean harmonic_mean median median_low median_high median_grouped")
        + of(statistics, "quantiles multimode mode pvariance variance pstdev stdev"),
        lambda f, s: f(s),
    ),
    ([statistics.NormalDist], lambda f, s: f(1, 2).cdf(len(s))),
    (
        of(
            np,
            "sum prod mean min max var std any all round cumsum argmin argmax nansum nanmean nanmin nanmax",
        )
        + of(
            np, "nanstd amin amax around asarray array ones_like zeros_like sort median nanmedian average ptp"
        )
        + of(np, "diff flip count_nonzero unique square sign isnan abs floor ceil")
        + [np.linalg.norm],
        lambda f, s: f(s),
    ),
    (of(np, "dot minimum maximum isclose append"), lambda f, s: f(s, s[::-1])),
    (of(np, "power delete full_like"), lambda f, s: f(s, 2)),
    ([np.full_like], lambda f, s: f(s, s[0] / 2)),
    (of(np, "ones zeros arange"), lambda f, s: f(len(s))),
    ([np.quantile, np.percentile, stats.trim_mean], lambda f, s: f(s, 1 - 0.8)),
    ([np.quantile], lambda f, s: [f(s, [0.5, 1 - 0.9, 1], method=each) for each in PICKS]),
    ([np.percentile], lambda f, s: [f([s, s[::-1]], 37.5, 1, method=each) for each in PICKS]),
    ([np.sqrt], lambda f, s: f(np.abs(s))),
    ([np.argsort], lambda f, s: f(s, kind="stable")),
    ([np.float64], lambda f, s: f(s[0])),
    ([np.ndarray], lambda f, s: isinstance(s, f)),
    ([np.full], lambda f, s: f(2, s[0])),
    ([np.linspace], lambda f, s: f(s[0], s[1], 4)),
    ([np.clip], lambda f, s: f(s, 1, 2.5)),
    ([np.where], lambda f, s: f(np.array(s) > 1, s, 0)),
    ([np.concatenate], lambda f, s: f([s, [1]])),
    ([np.searchsorted], lambda f, s: f(sorted(s), s[0])),
]
CASES = [(function, use) for functions, use in USES for function in functions]


def test_every_stand_in_is_compared_with_the_real_function():
    libraries = ("math", "statistics", "numpy", "scipy")
    originals = [each for each, _ in STAND_INS.values() if package_of(each) in libraries]
    assert len(originals) > 100
    assert [each for each in originals if not any(each is function for function, _ in CASES)] == []


def plain(value):
    """Each number, and whether it is an int. None where that is left open."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list):
        return [number for part in value for number in plain(part)]
    if isinstance(value, Real):
        is_int = {"INT": True, "NUMPY_INT": True, "FLOAT": False, "NUMPY": False}.get(value.kind.name)
        return [(float(value.value), is_int)]
    return (
        [(float(value.truth), True)]
        if isinstance(value, NumpyBool)
        else [(float(value), isinstance(value, int))]
    )


@pytest.mark.parametrize(("function", "use"), CASES, ids=lambda each: each.__name__.strip("<>"))
def test_a_stand_in_gives_what_the_real_function_gives(function, use):
    draw = random.Random(function.__name__)
    is_for_all = package_of(function) in ("math", "statistics")
    for kind in ("int", "float", "decimal", "fraction")[: 4 if is_for_all else 2] * 4:
        marks = [Fraction(draw.randint(-2, 9), 1 if kind == "int" else 4) for _ in range(draw.randint(3, 5))]
        given = [native(mark, kind) for mark in marks]
        try:
            with warnings.catch_warnings(action="ignore"):
                expected = plain(use(function, given))
        except (ValueError, ZeroDivisionError):
            expected = None
        as_marks = Typed(lambda scores: use(function, scores), NumberTypes(kind))
        as_constants = lambda scores, given=given: use(function, given)  # noqa: E731
        for rule in (as_marks, as_constants):
            if expected is None:
                with pytest.raises((NoScore, NotFollowed)):
                    read_call(rule, {"scores": marks}, Run(root), plain)
                continue
            found = read_call(rule, {"scores": marks}, Run(root), plain)
            assert [each for each, _ in found] == pytest.approx([each for each, _ in expected]), (kind, marks)
            assert all(one[1] in (None, other[1]) for one, other in zip(found, expected, strict=True)), (
                kind,
                marks,
            )


def in_place(scores):
    parts = np.zeros_like(scores)
    parts[0] = scores[0] / 2
    parts += 1
    return parts[0]


@pytest.mark.parametrize(
    ("kind", "function", "expected"),
    [
        ("int", in_place, 3),
        ("float", in_place, Fraction(7, 2)),
        ("int", lambda scores: isinstance(scores[0], int) + len(range(scores[0])), 6),
        ("int", lambda scores: int(scores[0] * (1 - 0.8) * 2), 2),
        ("int", lambda scores: int(sum(mark > 0 for mark in scores * 5) * (1 - 0.8) * 2), 1),
        ("int", lambda scores: np.prod(scores * 30), "overflow"),
        ("int", lambda scores: (np.array(scores) ** 30)[0], "overflow"),
        ("int", lambda scores: scores[0].is_integer(), "is_integer"),
        ("decimal", lambda scores: scores[0] * 0.5, "TypeError"),
        ("decimal", lambda scores: scores[0] / 50 >= 0.1, "not quite"),
        (
            "decimal",
            lambda scores: scores[0] * Decimal(2.675 * 1).quantize(Decimal("0.01")),
            Fraction(1335, 100),
        ),
        ("int", lambda scores: Decimal(str(statistics.mean(scores))), 5),
        ("int", lambda scores: isinstance(statistics.mean(scores), int | float), 1),
        ("fraction", lambda scores: Decimal(str(max(scores[0], 1))), "text"),
        ("fraction", lambda scores: np.mean(scores), "NumPy"),
    ],
)
def test_the_type_of_a_mark_counts(kind, function, expected):
    def read():
        return read_call(Typed(function, NumberTypes(kind)), {"scores": [Fraction(5)]}, Run(root), plain)

    if isinstance(expected, str):
        with pytest.raises(NotFollowed, match=expected):
            read()
    else:
        assert read()[0][0] == float(expected)
