"""Families for `symagg synthesize --family examples/families.py:NAME --parameters K`."""

from statistics import mean, median


def optimism(scores, parameters):
    """From the lowest recommendation to the highest, as Hurwicz weighs outcomes. One parameter."""
    (share,) = parameters
    return (1 - share) * min(scores) + share * max(scores)


def blend(scores, parameters):
    """From the median to the mean. One parameter."""
    (share,) = parameters
    return (1 - share) * median(scores) + share * mean(scores)
