"""Running any rule on floats."""

import math
from dataclasses import dataclass

from symagg.errors import UsageError
from symagg.numeric.arrays import Floats, ReviewArrays
from symagg.numeric.opinions import SHARE_OF_IGNORANCE, opinion_scores
from symagg.numeric.simple_rules import SIMPLE_RULES
from symagg.profile import Profile
from symagg.rules import LpqFamily, Rule


@dataclass(frozen=True, eq=False)
class Outcome:
    """What a rule makes of a profile. A field that does not apply to the rule is None."""

    scores: Floats
    """By paper. NaN is no score."""
    loss: float | None = None
    """`lpq`: the L(p,q) loss of the monotone fit."""
    fitted: Floats | None = None
    """`lpq`: the monotone fit, by review."""
    weights: Floats | None = None
    """`linear`: the weight of each criterion, then the constant."""
    coefficients: Floats | None = None
    """`linear`: the same for each reviewer's own function, one row a reviewer."""
    vectors: Floats | None = None
    """`linear`: the aggregated score vectors, one row a paper."""
    expertise: Floats | None = None
    """`opinion:*`: the combined expertise, by paper."""


def numeric_scores(rule: Rule, profile: Profile) -> dict[str, float | None]:
    """Each paper's score, or None where the rule gives none."""
    arrays = ReviewArrays.of(profile)
    scores = evaluate(rule, arrays).scores.tolist()
    return {paper: None if math.isnan(s) else s for paper, s in zip(arrays.papers, scores, strict=True)}


def evaluate(rule: Rule, arrays: ReviewArrays) -> Outcome:
    """Raises `NotConverged` rather than return a fit that fails its check of optimality."""
    if isinstance(rule, LpqFamily):
        raise UsageError(f"{rule.name} is a family of rules; name one member, such as lpq:2,2")
    if rule.name in SHARE_OF_IGNORANCE:
        scores, expertise = opinion_scores(rule.name, arrays)
        return Outcome(scores, expertise=expertise)
    return Outcome(SIMPLE_RULES[rule.name](arrays))
