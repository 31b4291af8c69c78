"""Points at which an encoding that is a little too strong would rule out the true scores."""

from fractions import Fraction
from itertools import product

import pytest

from symagg import Profile, Review, argmin
from symagg.encoding.catalogue import encoders_of
from symagg.encoding.lpq.slopes import _same_sign
from symagg.exact.evaluation import exact_scores
from symagg.rules import built_in_rule
from symagg.smt.solver import solve
from symagg.smt.terms import fresh


def admitted(name, *profiles):
    """Each encoder's answer to the true scores, with every recommendation a pinned variable of its own."""
    rule, pins, symbolic = built_in_rule(name), [], []
    for profile in profiles:
        reviews = [Review(r.reviewer, r.paper, fresh("y"), r.criteria) for r in profile.reviews]
        pins += [new.overall == old.overall for new, old in zip(reviews, profile.reviews, strict=True)]
        symbolic.append(Profile(tuple(reviews)))
    for encoding in filter(None, (encode(symbolic, profiles[0].papers) for encode in encoders_of(rule, 0))):
        true = [
            scores[paper] == score
            for scores, profile in zip(encoding.scores, profiles, strict=True)
            for paper, score in exact_scores(rule, profile).items()
        ]
        yield solve(encoding.constraints, *pins, *true, timeout=60).status


@pytest.mark.parametrize("name", ["linear:2,2", "linear:3,3"])
def test_a_lone_reviewer_who_changes_nothing(name):
    profile = Profile(tuple(Review("1", paper, Fraction(x), (Fraction(x),)) for x, paper in enumerate("ab")))
    assert set(admitted(name, profile, profile)) == {"sat"}


def test_a_median_that_sits_on_a_reviewer():
    reviews = (Review(str(y), paper, Fraction(y)) for y in range(3) for paper in "ab")
    assert set(admitted("lpq:2,1", Profile(tuple(reviews)))) == {"sat"}


def test_an_abstract_slope_has_the_sign_of_its_residual():
    for first, second in product((-1, 0, 1), repeat=2):
        assert _same_sign(first, second) == (first == second)


@pytest.mark.slow
def test_a_constraint_may_weigh_one_of_its_unknowns_by_a_mark(verdict):
    def rule(scores):
        def loss(x):
            return abs(x[0] - scores[0]) + abs(x[1] - 1)

        return argmin(loss, 2, subject_to=lambda x: [x[0] + scores[0] * x[1] <= 100])[0]

    result = verdict(rule, "consensus", reviewers=1, papers=1, scale="1..2:1")
    assert result.verdict == "holds"
