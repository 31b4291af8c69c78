import itertools
from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_matrix

from symagg.core.errors import UsageError
from symagg.numeric import coupled, cuts, order, separable
from symagg.numeric.arrays import ReviewArrays
from symagg.numeric.convergence import NotConverged
from symagg.numeric.evaluation import evaluate
from symagg.numeric.newton import solve_sparse
from symagg.rules import built_in_rule
from tests.numeric.profiles import scores, written


def conference(reviews, seed=0):
    draw = np.random.default_rng(seed)
    criteria = draw.integers(1, 7, (reviews, 3)).astype(float)
    overall = np.clip(np.round(criteria.mean(axis=1) + 2 * draw.normal(size=reviews)), 0, 10)
    names = [str(number) for number in range(reviews // 3)]
    paper = np.arange(reviews) // 3
    return ReviewArrays(
        names, names, np.arange(reviews) % len(names), paper, overall, criteria, None, (0, 10)
    )


@pytest.mark.parametrize(
    ("rule", "reviews", "expected"),
    [
        ("lpq:3,1.5", "1a 0; 2a 1; 3a 2; 1b 1; 2b 2; 3b 0", [0.7675918792, 1.2324081208]),
        # Tied minimisers: the least norm.
        ("lpq:1,1", "1a 2; 2a 7", [2]),
        ("lpq:2,1", "1a 0; 2a 2; 1b 1; 2b 0", [0.4, 0.8]),
        ("lpq:10,1", "1a 10; 1b 5; 2a 1; 2b 3", [1, 3]),
        ("lpq:1,2", "1a 2,2:3; 1b 1,2:4; 1c 1,1:9; 2a 2,2:4; 2b 0,2:9; 2c 2,0:8", [5.5, 5.5, 5.5]),
        # Residuals vanish, and the loss is flat there to a high order.
        ("lpq:1,5", "1a 2; 1b 2; 1c 0; 2a 0; 2b 0; 2c 2; 3a 0; 3b 2; 3c 1", [0, 2, 1]),
        ("lpq:6,1", "1a 1:7; 1b 0:8; 2a 2:3; 2b 2:7", [7, 7]),
        ("lpq:3,1", "1a 0:9; 1b 1:10; 2a 3:10; 2b 2:4", [9, 9]),
        ("lpq:50,50", "1a 0:2; 2b 1:0; 3c 2:1.01", [1, 1, 1.01]),
        ("lpq:100,2", "1a 0; 2a 10; 1b 5; 2b 5.1", [5, 5.05]),
        # Barceló §5: off the scale, and either side of a loss of rank.
        ("linear:2,2", "1a 0:0; 1b 1:10; 2a 0:0; 2b 2:10", [0, 11.25]),
        ("linear:2,2", "1a 1:0; 1b 2:1", [0.4, 0.8]),
    ],
)
def test_known_scores(rule, reviews, expected):
    assert list(scores(rule, written(reviews)).values()) == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize(("vector", "expected"), [("2,2.00001", 1.25), ("2.00001,2", 1)])
def test_a_reviewer_of_almost_deficient_rank(vector, expected):
    profile = written(f"1a 0,0:0; 1b 1,1:1; 1c {vector}:2; 2a 0,0:0; 2b 1,0:1; 2c 0,1:1")
    assert scores("linear:2,2", profile)["b"] == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize("exponents", ["1,1", "2,2", "3,1.5"])
def test_an_undetermined_function_has_the_least_norm(exponents):
    outcome = evaluate(built_in_rule(f"linear:{exponents}"), ReviewArrays.of(written("1a 2,0:5; 1b 2,0:5")))
    assert outcome.coefficients[0] == pytest.approx([2, 0, 1])
    assert outcome.weights == pytest.approx([2, 0, 1])
    assert outcome.vectors.tolist() == [[2, 0], [2, 0]]


def test_a_negative_scale_is_shifted_before_ties_are_broken():
    profile = written("1a -3; 2a -1; 1b -2; 2b -3", scale=(-3, 3))
    assert scores("lpq:2,1", profile) == pytest.approx({"a": -2.6, "b": -2.2})


def test_covering_pairs_are_those_with_nothing_between():
    vectors = np.random.default_rng(0).integers(0, 4, (80, 3)).astype(float)
    node, covers = order.order_of(vectors)
    distinct = vectors[np.unique(node, return_index=True)[1]]
    assert (distinct[node] == vectors).all()
    below = (distinct[:, None] <= distinct).all(axis=2) & ~np.eye(len(distinct), dtype=bool)
    expected = np.argwhere(below & ~(below @ below)).tolist()
    assert sorted(np.column_stack([covers.lower, covers.upper]).tolist()) == expected


@pytest.mark.parametrize("limit", ["MOST_VECTORS", "MOST_COVERING_PAIRS"])
def test_too_large_an_order_is_refused(monkeypatch, limit):
    monkeypatch.setattr(order, limit, 10)
    with pytest.raises(UsageError, match="limit"):
        evaluate(built_in_rule("lpq:2,2"), conference(60))


@pytest.mark.parametrize("few_edges", [0, 1000], ids=["scipy", "python"])
def test_cuts_match_brute_force_across_magnitudes(monkeypatch, few_edges):
    monkeypatch.setattr(cuts, "FEW_EDGES", few_edges)
    draw = np.random.default_rng(0)
    _, grid = order.order_of(np.array(list(itertools.product(range(3), repeat=2)), dtype=float))
    subsets = map(np.array, itertools.product([False, True], repeat=9))
    closed = [subset for subset in subsets if (subset[grid.lower] <= subset[grid.upper]).all()]
    for _ in range(60):
        pull = draw.integers(-2, 3, 9) * 2.0 ** draw.choice([0, 20, 45], 9)
        best = max(closed, key=lambda subset: (sum(map(int, pull[subset])), -subset.sum()))
        assert cuts.rising_set(pull, grid, np.zeros(9, dtype=int)).tolist() == best.tolist()


@pytest.mark.parametrize("exponents", ["1,1", "2,2", "20,20", "3,1.5", "1.5,3", "2,1", "1,2"])
def test_the_methods_for_large_and_small_profiles_agree(monkeypatch, exponents):
    rule, arrays = built_in_rule(f"lpq:{exponents}"), conference(450)
    large = evaluate(rule, arrays)
    for name in ("cuts.FEW_EDGES", "separable.FEW_EDGES", "newton._DENSE_ENTRIES", "ties._DENSE_ENTRIES"):
        monkeypatch.setattr(f"symagg.numeric.{name}", 10**9)
    small = evaluate(rule, arrays)
    assert large.fitted == pytest.approx(small.fitted, abs=1e-6)
    assert large.scores == pytest.approx(small.scores, abs=1e-6)


def test_wrong_rough_cuts_are_repaired(monkeypatch):
    rule, arrays = built_in_rule("lpq:2,2"), conference(450)
    expected = evaluate(rule, arrays).fitted

    def careless(pull, edges, block, rough=False):
        return cuts.rising_set(pull * (1 + rough * np.sin(np.arange(len(pull)))), edges, block, rough=rough)

    monkeypatch.setattr(separable, "rising_set", careless)
    assert evaluate(rule, arrays).fitted == pytest.approx(expected, abs=1e-8)


def test_a_fit_that_does_not_converge_raises(monkeypatch):
    monkeypatch.setattr(coupled, "newton_direction", lambda slopes, group, gradient, _: 0 * gradient)
    with pytest.raises(NotConverged):
        scores("lpq:3,1.5", written("1a 0; 2a 1; 3a 2; 1b 1; 2b 2; 3b 0"))


@pytest.mark.parametrize("exponents", ["1,1", "2,2", "3,1.5", "2,1", "1,2"])
def test_scores_follow_the_unit_of_the_scale(exponents):
    rule, arrays = built_in_rule(f"lpq:{exponents}"), conference(30)
    for unit in (1e-9, 1e9):
        rescaled = replace(arrays, overall=arrays.overall * unit, scale=(0, 10 * unit))
        assert evaluate(rule, rescaled).scores / unit == pytest.approx(
            evaluate(rule, arrays).scores, abs=1e-6
        )


@pytest.mark.slow
@pytest.mark.parametrize(("p", "q"), [(1, 1), (2, 2), (3, 3), (2, 1), (1, 2), (3, 1.5), (1.5, 3)])
def test_the_loss_matches_cvxpy(p, q):
    cvxpy = pytest.importorskip("cvxpy")
    arrays = conference(150)
    fit = cvxpy.Variable(150)
    lower, upper = np.nonzero((arrays.criteria[:, None] <= arrays.criteria).all(axis=2) > np.eye(150))
    norms = [cvxpy.norm((fit - arrays.overall)[arrays.reviewer == each], p) for each in range(50)]
    least = cvxpy.Problem(
        cvxpy.Minimize(cvxpy.norm(cvxpy.hstack(norms), q)), [fit[lower] <= fit[upper]]
    ).solve()
    assert evaluate(built_in_rule(f"lpq:{p},{q}"), arrays).loss == pytest.approx(least, rel=1e-5)


@pytest.mark.parametrize("size", [0, 1e-200, 1, 1e200])
def test_a_sparse_system_is_solved_at_any_magnitude(size):
    solution = solve_sparse(csr_matrix([[2.0, 1.0], [1.0, 3.0]]), size * np.array([4.0, 7.0]))
    assert solution == pytest.approx([size, 2 * size], rel=1e-9, abs=0)
