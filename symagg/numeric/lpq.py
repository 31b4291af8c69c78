"""Barceló §2 on floats: both of its steps minimise an L(p,q) loss, one of them under an order."""

from dataclasses import replace

import numpy as np

from symagg.numeric.arrays import Floats, Indices, maxima
from symagg.numeric.coupled import coupled_fit
from symagg.numeric.order import Order, order_of
from symagg.numeric.separable import separable_fit
from symagg.numeric.smoothed_loss import Loss
from symagg.numeric.ties import least_norm_minimiser

_FARTHEST_ORIGIN = 1e4
"""In ranges of the values. A polytope's point nearest to a receding origin stops moving; digits are lost."""


def monotone_fit(
    reviewer: Indices, criteria: Floats, values: Floats, p: float, q: float
) -> tuple[Floats, float]:
    """The fitted value of each review, and the loss. The values are not negative."""
    node, order = order_of(criteria)
    loss = Loss(reviewer, node, values, p, q)
    fit = _minimiser(loss, order)
    return fit[node], loss.at(fit)


def aggregate(reviewer: Indices, item: Indices, values: Floats, p: float, q: float) -> Floats:
    """One value for each item, from the reviewers' values for it, which are not negative."""
    return _minimiser(Loss(reviewer, item, values, p, q), Order.unordered(int(item.max()) + 1))


def _minimiser(loss: Loss, order: Order) -> Floats:
    """The monotone function of least loss; among several, the one of least norm over the terms."""
    highest = maxima(loss.node, loss.value, order.size)
    if (highest[loss.node] == loss.value).all() and (order.rise(highest) >= 0).all():
        return highest
    if loss.p == loss.q or loss.reviewers == 1:
        return separable_fit(loss.node, loss.value, order, loss.p)
    if loss.reviewers == len(loss.value):
        return separable_fit(loss.node, loss.value, order, loss.q)
    least, span = float(loss.value.min()), float(np.ptp(loss.value))
    loss = replace(loss, value=(loss.value - least) / span)
    fit = coupled_fit(loss, order, separable_fit(loss.node, loss.value, order, 2))
    if min(loss.p, loss.q) == 1:
        fit = least_norm_minimiser(loss, order, fit, max(-least / span, -_FARTHEST_ORIGIN))
    return least + span * fit
