"""The monotone fit for p = q, where the loss is a sum over reviews: by recursive minimum cuts.

At any level, the nodes whose fit lies above it are the upward-closed set that is pulled up hardest there.
"""

from dataclasses import dataclass

import numpy as np

from symagg.numeric.arrays import Floats, Indices, Mask, distinct_rows, maxima, order_statistics, sums
from symagg.numeric.convergence import NotConverged
from symagg.numeric.cuts import FEW_EDGES, rising_set
from symagg.numeric.order import Order

ACCURACY = 1e-10
"""The fit is shown to be this close to the minimiser, relative to the range of the values."""


def separable_fit(node: Indices, values: Floats, order: Order, p: float) -> Floats:
    """The least monotone function on the nodes that minimises the sum of |function - value| ** p."""
    if p == 1:
        return _least_absolute_fit(node, values, order)
    least = values.min()
    targets = _Targets.pooled(node, values - least, p)
    if not len(order.lower):
        return np.asarray(least + targets.centres(np.arange(order.size)))
    margin = ACCURACY * float(values.max() - least)
    joined = np.ones(len(order.lower), dtype=bool)
    if len(joined) > FEW_EDGES:
        joined = order.within(_split_fully(targets, order, margin, rough=True)[0])
    while True:
        # Optimal on each part, and monotone across the parts, is optimal. Rough cuts only guess the parts.
        _, fit = _split_fully(targets, order.keeping(joined), margin, rough=False)
        falling = order.rise(fit) < -4 * margin
        if not falling.any():
            return np.asarray(least + fit)
        if joined[falling].all():
            raise NotConverged("the fit is not monotone")
        joined = order.within(order.keeping(joined | falling).components())


def _least_absolute_fit(node: Indices, values: Floats, order: Order) -> Floats:
    """The fit takes only values that occur, so bisect among those. Whole pulls make it exact."""
    if not len(order.lower):
        ascending, first, size = order_statistics(node, values)
        return np.asarray(ascending[first + (size - 1) // 2])
    levels, level = np.unique(values, return_inverse=True)
    low, high = np.zeros(order.size, dtype=np.intp), np.full(order.size, len(levels) - 1)
    while (undecided := low < high).any():
        middle = (low + high) // 2
        pull = sums(node, np.where(level > middle[node], 1.0, -1.0)) * undecided
        rises = rising_set(pull, order.keeping(order.within(low) & undecided[order.lower]), low)
        low, high = np.where(rises, middle + 1, low), np.where(rises, high, middle)
    return np.asarray(levels[low])


@dataclass(frozen=True, eq=False)
class _Targets:
    """The values that pull at each node, with how often each occurs."""

    node: Indices
    value: Floats
    count: Floats
    p: float

    @classmethod
    def pooled(cls, node: Indices, values: Floats, p: float) -> "_Targets":
        if p == 2:
            count = np.bincount(node).astype(float)
            return cls(np.arange(len(count)), sums(node, values) / count, count, p)
        first, place = distinct_rows(np.column_stack([node, values]))
        return cls(node[first], values[first], np.bincount(place).astype(float), p)

    def centres(self, block: Indices) -> Floats:
        """The best constant for each block."""
        group = block[self.node]
        if self.p == 2:
            return sums(group, self.count * self.value) / sums(group, self.count)
        count = int(block.max()) + 1
        low, high = least, most = -maxima(group, -self.value, count), maxima(group, self.value, count)
        for _ in range(50):
            middle = (low + high) / 2
            pull = sums(group, self._pulls(group, middle, np.maximum(most - middle, middle - least)))
            low, high = np.where(pull >= 0, middle, low), np.where(pull <= 0, middle, high)
        return (low + high) / 2

    def pull(self, block: Indices, level: Floats) -> Floats:
        """How hard each node is pulled up when each block is at its level."""
        group = block[self.node]
        farthest = maxima(group, np.abs(self.value - level[group]), len(level))
        return sums(self.node, self._pulls(group, level, farthest))

    def _pulls(self, group: Indices, level: Floats, farthest: Floats) -> Floats:
        # Relative to the block's farthest value, a large power cannot overflow; nor may it vanish.
        distance = (self.value - level[group]) / (farthest + 1e-300)[group]
        return np.asarray(self.count * np.sign(distance) * (np.abs(distance) ** (self.p - 1) + 1e-300))


def _split_fully(targets: _Targets, order: Order, margin: float, *, rough: bool) -> tuple[Indices, Floats]:
    """Each node's block and fit, once no part of a block would rise above, or fall below, its centre."""
    unsettled: Mask = np.ones(order.size, dtype=bool)
    while True:
        block = order.components()
        centre = targets.centres(block)
        leaves = np.zeros(order.size, dtype=bool)
        for sign, facing in [(1, order)] if rough else [(1, order), (-1, order.reversed())]:
            if len((edges := facing.keeping(unsettled[order.lower])).lower):
                pull = sign * targets.pull(block, centre + sign * margin) * unsettled
                leaves |= rising_set(pull, edges, block, rough=rough)
                unsettled &= sums(block, leaves)[block] == 0
        kept = order.within(leaves)
        if kept.all():
            if leaves.any() and not rough:
                raise NotConverged(f"floats cannot tell the minimum of the loss with exponent {targets.p!r}")
            return block, centre[block]
        unsettled = sums(block, leaves)[block] > 0
        order = order.keeping(kept)
