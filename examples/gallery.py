"""Formulas of the kinds that review and judging systems use. `docs/gallery.md` checks each."""

import math
import statistics


def expertise_weighted(scores, confidence):
    """After the example in HotCRP's manual: a review with expertise below 4 weighs 0.8."""
    weights = [0.8 if expertise < 4 else 1 for expertise in confidence]
    return sum(weight * score for weight, score in zip(weights, scores, strict=True)) / sum(weights)


def impact_score(scores):
    """The NIH's, before rounding."""
    return 10 * statistics.mean(scores)


def peer_assessment(criteria):
    """As in Open edX: each criterion's median, rounded up, then summed."""
    return sum(math.ceil(statistics.median(marks)) for marks in zip(*criteria, strict=True))


def trampoline(scores):
    return sum(sorted(scores)[1:-1])


def dressage(scores):
    """A proposal: an extreme mark 6 or more from the others' mean becomes its neighbour's."""
    marks = sorted(scores)
    tamed = list(marks)
    if statistics.mean(marks[1:]) - marks[0] >= 6:
        tamed[0] = marks[1]
    if marks[-1] - statistics.mean(marks[:-1]) >= 6:
        tamed[-1] = marks[-2]
    return statistics.mean(tamed)


def marks_by_judge(profile):
    marks = {}
    for review in profile.reviews:
        marks.setdefault(review.reviewer, []).append(review.overall)
    return marks


def hackathon(profile):
    """Each judge's marks are standardised, then averaged."""
    marks = marks_by_judge(profile)
    standardised = {}
    for review in profile.reviews:
        own = marks[review.reviewer]
        z = (review.overall - statistics.mean(own)) / statistics.pstdev(own)
        standardised.setdefault(review.paper, []).append(z)
    return {paper: statistics.mean(values) for paper, values in standardised.items()}


def judges_have_spread(profile):
    return all(max(own) > min(own) for own in marks_by_judge(profile).values())


def counts_zeros(scores):
    """0 records "did not vote", and is averaged like any other mark."""
    return statistics.mean(scores)


def skips_zeros(scores):
    return statistics.mean(score for score in scores if score != 0)
