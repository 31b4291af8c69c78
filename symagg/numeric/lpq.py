"""Barceló §2 on floats: both of its steps minimise an L(p,q) loss, one of them under an order."""

from dataclasses import replace

import numpy as np

from symagg.numeric.arrays import Floats, Indices, maxima
from symagg.numeric.convergence import FLOATS, NotConverged
from symagg.numeric.coupled import coupled_fit
from symagg.numeric.order import Order, order_of
from symagg.numeric.refinement import doubtful_parts, fit_on_decimals, is_small
from symagg.numeric.separable import separable_fit
from symagg.numeric.smoothed_loss import Loss
from symagg.numeric.ties import ZERO_RESIDUAL, least_norm_minimiser

_FIRST_WIDTH = 0.03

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
    return _coupled_minimiser(loss, order)


def _coupled_minimiser(given: Loss, order: Order) -> Floats:
    least, span = float(given.value.min()), float(np.ptp(given.value))
    loss = replace(given, value=(given.value - least) / span)
    start = separable_fit(loss.node, loss.value, order, 2)
    try:
        fit = coupled_fit(
            loss, order, start, FLOATS.final_width if min(loss.p, loss.q) >= 2 else _FIRST_WIDTH
        )
    except NotConverged:
        if not is_small(loss):
            raise
        fit = fit_on_decimals(given, order, (least, span), start, _FIRST_WIDTH)
    else:
        for nodes, part, part_order in doubtful_parts(given, order, fit[loss.node] - loss.value):
            fit[nodes] = fit_on_decimals(part, part_order, (least, span), fit[nodes], FLOATS.final_width)
    if min(loss.p, loss.q) == 1:
        fit = least_norm_minimiser(loss, order, fit, max(-least / span, -_FARTHEST_ORIGIN))
    # A value that is met is met exactly, so that the next step sees the tie.
    met = np.abs(fit[loss.node] - loss.value) < (ZERO_RESIDUAL if min(loss.p, loss.q) == 1 else 1e-11)
    fit = least + span * fit
    fit[given.node[met]] = given.value[met]
    return fit
