"""Each encoding admits the evaluator's scores and, where it says that it is exact, nothing else."""

import json
from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symagg.encoding.linear import linear_encoders
from symagg.encoding.lpq import lpq_encoders
from symagg.exact.linear import linear_scores
from symagg.exact.lpq import lpq_scores
from symagg.logic import negation
from symagg.profile import Profile, Review
from symagg.rules.kinds import Linear, Lpq, LpqFamily
from symagg.smt.solver import solve
from symagg.smt.terms import connect, fresh
from symagg.smt.walking import is_nonlinear, nodes_of, substitute

ENCLOSURE = Fraction(1, 10**8)


def lpq(p, q):
    return Lpq(Fraction(p), Fraction(q))


def linear(p, q):
    return Linear(Fraction(p), Fraction(q))


def encoders_of(rule):
    return linear_encoders(rule) if isinstance(rule, Linear) else lpq_encoders(rule)


def true_scores(rule, profile):
    return (linear_scores if isinstance(rule, Linear) else lpq_scores)(rule.p, rule.q, profile)


@st.composite
def profiles(draw, reviewers, papers, criteria):
    """Few distinct values, so many ties; gaps; reviewers who need not be monotone; scales on both sides of 0."""
    low = draw(st.sampled_from([0, 0, -2, 1]))
    values = st.integers(low, low + 4).map(Fraction)
    count = draw(st.sampled_from(criteria))
    seats = [(str(i + 1), paper) for i in range(reviewers) for paper in "abcd"[:papers]]
    skipped = draw(st.sets(st.sampled_from(seats), max_size=len(seats) // 2))
    reviews = [
        Review(*seat, draw(values), tuple(draw(values) for _ in range(count)))
        for seat in seats
        if seat not in skipped
    ]
    return Profile(tuple(reviews), (Fraction(low), Fraction(low + 4)))


@st.composite
def queries(draw, reviewers, papers, criteria):
    """One profile, or one with a second as the axioms make them: changed, renamed or shorter."""
    first = draw(profiles(reviewers, papers, criteria))
    head, *rest = first.reviews
    renamed = dict(zip(first.reviewers, draw(st.permutations(first.reviewers)), strict=True))
    seconds = [
        [replace(head, overall=first.scale[0] + draw(st.integers(0, 4))), *rest],
        [replace(review, reviewer=renamed[review.reviewer]) for review in reversed(first.reviews)],
        rest or [head],
    ]
    both = [first, *map(first.with_reviews, draw(st.lists(st.sampled_from(seconds), max_size=1)))]
    return both, sorted(draw(st.sets(st.sampled_from(both[-1].papers), min_size=1)))


def symbolic(concrete):
    """The profiles with a variable for each value, and the variables' values. Unchanged reviews share them."""
    variables, pins = {}, {}
    hidden = []
    for profile in concrete:
        reviews = []
        for position, review in enumerate(profile.reviews):
            content = replace(review, reviewer="")
            copies = sum(replace(r, reviewer="") == content for r in profile.reviews[:position])
            terms = []
            for index, value in enumerate((review.overall, *review.criteria)):
                key = (content, copies) if index == 0 else (review.paper, review.criteria, copies, index)
                terms.append(variables.setdefault(key, fresh("value")))
                pins[terms[-1]] = value
            reviews.append(replace(review, overall=terms[0], criteria=tuple(terms[1:])))
        hidden.append(profile.with_reviews(reviews))
    return hidden, pins


def is_at(term, value):
    if isinstance(value, Fraction):
        return term == value
    return abs(term - Fraction(float(value))) <= ENCLOSURE


def assert_agrees(rule, concrete, papers, expected):
    """Returns how many exact encodings were shown to admit nothing else."""
    hidden, pins = symbolic(concrete)
    settled = 0
    for encoder in encoders_of(rule):
        if (encoding := encoder(hidden, papers)) is None:
            continue
        pairs = zip(encoding.scores, expected, strict=True)
        right = connect("and", (is_at(terms[a], values[a]) for terms, values in pairs for a in papers))
        constraints, right = substitute([encoding.constraints, right], pins)
        # Z3 may not finish on a nonlinear query. It must never give the wrong answer.
        nonlinear = is_nonlinear(nodes_of([constraints, right]))
        undecided, timeout = ({"unknown"}, 1) if nonlinear else (set(), 60)
        assert solve(constraints, right, timeout=timeout).status in {"sat", *undecided}, encoder.__name__
        if encoding.exact:
            status = solve(constraints, negation(right), timeout=timeout).status
            assert status in {"unsat", *undecided}, encoder.__name__
            settled += status == "unsat"
    return settled


def hold_to_evaluator(rule, shape, examples, *, member=None):
    settled = []

    @settings(max_examples=examples)
    @given(queries(*shape))
    def run(query):
        concrete, papers = query
        expected = [true_scores(member or rule, profile) for profile in concrete]
        settled.append(assert_agrees(rule, concrete, papers, expected))

    run()
    return sum(map(bool, settled)) / len(settled)


def name(value):
    return getattr(value, "name", str(value))


QUICK = [
    (lpq(1, 1), (3, 2, [0, 1, 2])),
    (lpq(2, 2), (3, 2, [0, 1, 2])),
    (lpq(1, 2), (3, 2, [0, 1, 2])),
    (lpq(2, 1), (2, 3, [0])),
    (lpq(1, 3), (2, 3, [0])),
    (lpq(3, "3/2"), (2, 3, [0])),
    (lpq(3, 3), (3, 1, [0, 1])),
    (linear(1, 1), (2, 3, [1, 2])),
    (linear(2, 2), (2, 3, [1, 2])),
    (linear(1, 2), (3, 2, [1, 2])),
]
NONLINEAR = [
    (lpq(2, 1), (3, 2, [0])),
    (lpq(2, 1), (2, 2, [1])),
    (lpq(1, 3), (3, 2, [0, 1])),
    (lpq(3, 3), (2, 2, [1, 2])),
    (lpq("3/2", "3/2"), (3, 1, [0, 1])),
    (lpq(4, 2), (2, 2, [1])),
    (lpq(3, "3/2"), (3, 2, [0])),
    (linear(2, 1), (2, 2, [1])),
    (linear(3, 3), (2, 2, [1])),
]


@pytest.mark.parametrize(("rule", "shape"), QUICK, ids=name)
def test_exact_encodings_admit_the_true_scores_alone(rule, shape):
    assert hold_to_evaluator(rule, shape, 15) > 0.5


@pytest.mark.slow
@pytest.mark.parametrize(("rule", "shape"), QUICK, ids=name)
def test_exact_encodings_on_more_profiles(rule, shape):
    assert hold_to_evaluator(rule, shape, 100) > 0.5


@pytest.mark.slow
@pytest.mark.parametrize(("rule", "shape"), NONLINEAR, ids=name)
def test_polynomial_encodings(rule, shape):
    assert hold_to_evaluator(rule, shape, 12) > 0


@pytest.mark.parametrize(
    ("rule", "member"),
    [
        (LpqFamily(equal_exponents=True), lpq("7/3", "7/3")),
        (LpqFamily(equal_exponents=True), lpq(2, 2)),
        (LpqFamily(equal_exponents=False), lpq("5/2", "5/4")),
        (lpq(1, "7/3"), None),
        (linear("7/3", "7/3"), None),
    ],
    ids=name,
)
def test_relaxations_admit_the_true_scores(rule, member):
    hold_to_evaluator(rule, (3, 2, [1, 2] if isinstance(rule, Linear) else [0, 1, 2]), 8, member=member)


@pytest.mark.slow
def test_reference_values(shared_data):
    checked = 0
    for line in (shared_data / "reference-values.jsonl").read_text().splitlines():
        case = json.loads(line)
        kind, _, exponents = case["rule"].partition(":")
        if kind not in ("lpq", "linear"):
            continue
        reviews = [
            Review(r["reviewer"], r["paper"], Fraction(r["overall"]), tuple(map(Fraction, r["criteria"])))
            for r in case["reviews"]
        ]
        profile = Profile(tuple(reviews), tuple(map(Fraction, case["scale"])))
        rule = (lpq if kind == "lpq" else linear)(*exponents.split(","))
        expected = {paper: float(Fraction(score)) for paper, score in case["expected"].items()}
        checked += bool(assert_agrees(rule, [profile], profile.papers, [expected]))
    assert checked >= 40
