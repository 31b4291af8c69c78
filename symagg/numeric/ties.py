"""The least-norm minimiser of the L(p,q) loss when just one of p and q is 1.

The loss is constant on the minimisers, so each of its convex terms is linear there. Hence no residual
changes sign, and the minimisers form a polyhedron. Its free directions each move their own nodes.
"""

import numpy as np

from symagg.numeric.arrays import Floats, Indices, Mask, distinct_rows, maxima, sums
from symagg.numeric.order import Order
from symagg.numeric.projection import nearest_point
from symagg.numeric.smoothed_loss import Loss

ZERO_RESIDUAL = 5e-8
"""For values in [0, 1]. Smoothing leaves a residual that should be 0 well below this."""

_DENSE_ENTRIES = 50_000


def least_norm_minimiser(loss: Loss, order: Order, fit: Floats, origin: float) -> Floats:
    """The minimiser nearest to `origin`, given one that has a zero residual only where all do."""
    residual = fit[loss.node] - loss.value
    vanishes = np.abs(residual) < ZERO_RESIDUAL
    pinned = sums(loss.node, vanishes) > 0
    if pinned.all():
        return fit
    if loss.p == 1:
        # The loss is strictly convex in each reviewer's norm, so each norm must stay as it is.
        direction, budget, slope = np.arange(order.size), loss.reviewer, np.sign(residual)
        speed = 1.0 * ~_held_by_own_norm(loss, slope, pinned)
    else:
        # A p-norm is linear only along a ray, so each reviewer's residuals must keep their proportions.
        direction, speed = _rays(loss, np.where(vanishes, 0, residual), pinned)
        size = np.abs(residual) + 1e-300
        budget = np.zeros_like(loss.reviewer)
        slope = np.sign(residual) * (size / loss.norms(size)[loss.reviewer]) ** (loss.p - 1)
    moving = speed != 0
    if not moving.any():
        return fit
    direction[moving] = np.unique(direction[moving], return_inverse=True)[1]
    direction[~moving] = 0
    # With directions of unit length over reviews, the tie-break is a plain projection.
    reviews = np.bincount(loss.node)
    speed = speed / np.sqrt(sums(direction, reviews * speed**2))[direction]
    target = sums(direction, reviews * speed * (origin - fit))

    free = np.flatnonzero(moving)
    edges = order.keeping(moving[order.lower] | moving[order.upper])
    up = -maxima(loss.node, np.where(residual < 0, residual, -1), order.size)[free]
    down = -maxima(loss.node, np.where(residual > 0, -residual, -1), order.size)[free]
    constraints = _Constraints(direction, speed)
    constraints.add(np.zeros(budget.max() + 1), (budget, loss.node, slope))
    constraints.add(up, (np.arange(len(free)), free, 1.0))
    constraints.add(down, (np.arange(len(free)), free, -1.0))
    each_edge = np.arange(len(edges.lower))
    constraints.add(edges.rise(fit), (each_edge, edges.lower, 1.0), (each_edge, edges.upper, -1.0))
    return np.asarray(fit + speed * constraints.nearest_to(target)[direction])


def _held_by_own_norm(loss: Loss, sign: Floats, pinned: Mask) -> Mask:
    """The pinned nodes, and those that could only move by changing some reviewer's 1-norm."""
    first, pair = distinct_rows(np.column_stack([loss.reviewer, loss.node]))
    first = first[sums(pair, sign) != 0]
    reviewer, node, held = loss.reviewer[first], loss.node[first], pinned.copy()
    while (alone := ~held[node] & (sums(reviewer, ~held[node])[reviewer] == 1)).any():
        held[node[alone]] = True
    return held


def _rays(loss: Loss, residual: Floats, pinned: Mask) -> tuple[Indices, Floats]:
    """Each node's direction and speed, in the moves that only rescale each reviewer's residuals."""
    nodes, live = len(pinned), residual != 0
    node, reviewer, residual = loss.node[live], loss.reviewer[live], residual[live]
    component = Order(nodes + loss.reviewers, node, nodes + reviewer).components()[:nodes]
    stuck = sums(component, pinned) > 0
    speed, rescaling = np.zeros(nodes), np.zeros(loss.reviewers)
    speed[np.unique(component, return_index=True)[1]] = 1
    speed[stuck[component]] = 0
    while (reached := (speed[node] != 0) & (rescaling[reviewer] == 0)).any():
        rescaling[reviewer[reached]] = (speed[node] / residual)[reached]
        reached = (speed[node] == 0) & (rescaling[reviewer] != 0)
        speed[node[reached]] = (rescaling[reviewer] * residual)[reached]
    disagrees = np.abs(rescaling[reviewer] * residual - speed[node]) > 1e-6 * np.abs(speed[node])
    stuck[component[node[disagrees]]] = True
    return component, np.where(stuck[component], 0, speed)


class _Constraints:
    """Linear inequalities on the moves of nodes, restated on the free directions."""

    def __init__(self, direction: Indices, speed: Floats) -> None:
        self._direction, self._speed = direction, speed
        self._limits: list[Floats] = []
        self._entries: list[tuple[Indices, Indices, Floats]] = []

    def add(self, limits: Floats, *terms: tuple[Indices, Indices, Floats | float]) -> None:
        """Rows that are at most `limits`. A term gives, entry by entry, the row, the node and its factor."""
        first = sum(map(len, self._limits))
        self._limits.append(limits)
        for row, node, factor in terms:
            self._entries.append((first + row, self._direction[node], factor * self._speed[node]))

    def nearest_to(self, target: Floats) -> Floats:
        row, column, entry = map(np.concatenate, zip(*self._entries, strict=True))
        limits = np.maximum(np.concatenate(self._limits), 0)
        shape = (len(limits), len(target))
        if shape[0] * shape[1] <= _DENSE_ENTRIES:
            rows = sums(row * shape[1] + column, entry, shape[0] * shape[1]).reshape(shape)
            return nearest_point(target, rows, limits)

        from scipy.sparse import csr_matrix

        used = entry != 0
        return nearest_point(
            target, csr_matrix((entry[used], (row[used], column[used])), shape=shape), limits
        )
