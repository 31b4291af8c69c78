"""The functions that every tool is given."""

import statistics


def mean(scores):
    return sum(scores) / len(scores)


def upper_median(scores):
    return sorted(scores)[len(scores) // 2]


def median(scores):
    return statistics.median(scores)


def mean_with_a_narrow_bug(scores):
    return mean(scores) + (1 if any(7.3001 < score < 7.3002 for score in scores) else 0)


def lowest(scores):
    return min(scores)
