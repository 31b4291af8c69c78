"""The point of a polyhedron nearest to a target: the last step of every least-norm tie-break."""

from typing import Any

import numpy as np

from symagg.numeric.arrays import Floats
from symagg.numeric.convergence import NotConverged
from symagg.numeric.newton import solve_sparse

_FEASIBLE = 1e-11
_NEARLY_FEASIBLE = 1e-7


def nearest_point(target: Floats, rows: Any, limits: Floats) -> Floats:
    """The x nearest to `target` with rows @ x <= limits. `rows` is dense or sparse, with entries near 1.

    The constraints come from a computed minimiser, so they are often dependent, leave no interior, and
    carry its rounding. The method of multipliers takes all that in its stride.
    """
    point, multipliers = target, np.zeros(len(limits))
    if (rows @ point <= limits + _FEASIBLE).all():
        return point
    for stiffness in (1e2, 1e4, 1e6, 1e6, 1e8, 1e8, 1e8, 1e8):
        shifted = limits - multipliers / stiffness
        point = _penalised_minimum(point, target, rows, shifted, stiffness)
        updated = stiffness * np.maximum(rows @ point - shifted, 0)
        # This bounds both the violation of a constraint and the slack of one that has a multiplier.
        error = float(np.abs(updated - multipliers).max()) / stiffness
        multipliers = updated
        if error <= _FEASIBLE:
            break
    if error > _NEARLY_FEASIBLE:
        raise NotConverged("the tie between minimisers could not be broken")
    return point


def _penalised_minimum(point: Floats, target: Floats, rows: Any, limits: Floats, stiffness: float) -> Floats:
    """Minimise |x - target|**2 + stiffness * |violations|**2, which is piecewise quadratic, by Newton."""
    for _ in range(200 + len(limits)):
        excess = rows @ point - limits
        active = rows[excess > 0]
        descent = (target - point) / stiffness - active.T @ excess[excess > 0]
        if isinstance(rows, np.ndarray):
            move = np.linalg.solve(active.T @ active + np.eye(len(point)) / stiffness, descent)
        else:
            from scipy.sparse import identity

            move = solve_sparse((active.T @ active + identity(len(point)) / stiffness).tocsr(), descent)
        change = rows @ move
        switching = np.flatnonzero((excess > 0) != (excess + change > 0))
        if (np.abs(excess + change)[switching] < 1e-15).all() or np.abs(move).max() < 1e-13:
            return np.asarray(point + move)
        # The slope along the move is piecewise linear, and bends where a constraint switches.
        switching = switching[np.argsort(-excess[switching] / change[switching])]
        bends = np.concatenate([[0], -excess[switching] / change[switching], [1]])
        curvature = move @ move / stiffness + change[excess > 0] @ change[excess > 0]
        curvatures = np.cumsum(np.append(curvature, change[switching] * np.abs(change[switching])))
        slopes = np.cumsum(np.append(-descent @ move, curvatures * np.diff(bends)))
        point = point + np.interp(0, slopes, bends) * move
    raise NotConverged("the tie between minimisers could not be broken")
