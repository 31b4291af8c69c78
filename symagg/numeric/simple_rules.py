"""The built-in rules that have a formula, for all papers at once."""

from collections.abc import Callable

import numpy as np

from symagg.numeric.arrays import Floats, Indices, ReviewArrays, means, order_statistics, sums


def _mean_of_places(*places: Callable[[Indices], Indices]) -> Callable[[ReviewArrays], Floats]:
    """The mean of some of a paper's sorted recommendations. A place is a function of their number."""

    def scores(arrays: ReviewArrays) -> Floats:
        ascending, first, size = order_statistics(arrays.paper, arrays.overall)
        return np.asarray(np.mean([ascending[first + place(size)] for place in places], axis=0))

    return scores


def _trimmed_mean(arrays: ReviewArrays) -> Floats:
    ascending, first, size = order_statistics(arrays.paper, arrays.overall)
    kept = np.ones(len(ascending), dtype=bool)
    kept[first[size >= 3]] = kept[(first + size - 1)[size >= 3]] = False
    return means(np.sort(arrays.paper)[kept], ascending[kept])


def _weighted_mean(arrays: ReviewArrays) -> Floats:
    assert arrays.confidence is not None
    total = sums(arrays.paper, arrays.confidence)
    return sums(arrays.paper, arrays.confidence * arrays.overall) / np.where(total == 0, np.nan, total)


def _calibrated_mean(arrays: ReviewArrays) -> Floats:
    own_mean = means(arrays.reviewer, arrays.overall)[arrays.reviewer]
    return means(arrays.paper, arrays.overall - own_mean) + float(arrays.overall.mean())


SIMPLE_RULES: dict[str, Callable[[ReviewArrays], Floats]] = {
    "mean": lambda arrays: means(arrays.paper, arrays.overall),
    "median": _mean_of_places(lambda n: (n - 1) // 2, lambda n: n // 2),
    "left-median": _mean_of_places(lambda n: (n - 1) // 2),
    "right-median": _mean_of_places(lambda n: n // 2),
    "min": _mean_of_places(np.zeros_like),
    "max": _mean_of_places(lambda n: n - 1),
    "midrange": _mean_of_places(np.zeros_like, lambda n: n - 1),
    "trimmed-mean": _trimmed_mean,
    "weighted-mean": _weighted_mean,
    "criteria-mean": lambda arrays: means(arrays.paper, arrays.criteria.mean(axis=1)),
    "calibrated-mean": _calibrated_mean,
}
