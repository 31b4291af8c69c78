"""Newton's direction for the smoothed loss, when the nodes of each block move together."""

from typing import Any

import numpy as np

from symagg.numeric.arrays import Floats, Indices, Mask, sums
from symagg.numeric.smoothed_loss import Slopes

_DENSE_ENTRIES = 20_000


def newton_direction(slopes: Slopes, group: Indices, gradient: Floats, unanimous: Mask) -> Floats:
    """The move of each block, given the block of each term and the gradient for each block.

    A block whose values all agree heads straight for that value, where the Hessian is 0 or infinite.
    """
    loss, count = slopes.loss, len(gradient)
    weight = sums(group, slopes.weight)
    damping = 1000 * loss.precision.rounding  # Keeps the Hessian invertible along a line of ties.
    diagonal = np.where(unanimous, weight, sums(group, slopes.curvature) + damping * weight)
    # Scaled by its weight, a block with a tiny share of the loss is solved as precisely as any.
    scale = 1 / np.sqrt(weight)
    diagonal, target = diagonal / weight, -gradient * scale
    coupling = slopes.coupling * (scale * ~unanimous)[group]
    if (loss.reviewers * count <= _DENSE_ENTRIES and count <= 200) or weight.dtype == object:
        rows = sums(loss.reviewer * count + group, coupling, loss.reviewers * count).reshape(-1, count)
        hessian = (loss.q - loss.p) * (rows.T @ rows)
        hessian.flat[:: count + 1] += diagonal
        return scale * _solve_dense(hessian, target)

    from scipy.sparse import csr_matrix, diags

    sparse_rows = csr_matrix((coupling, (loss.reviewer, group)), shape=(loss.reviewers, count))
    sparse_hessian = diags(diagonal) + (loss.q - loss.p) * (sparse_rows.T @ sparse_rows)
    return scale * solve_sparse(sparse_hessian.tocsr(), target)


def _solve_dense(matrix: Floats, target: Floats) -> Floats:
    if matrix.dtype != object:
        return np.asarray(np.linalg.solve(matrix, target))
    system = np.column_stack([matrix, target])
    for pivot in range(len(target)):  # A positive definite matrix needs no exchange of rows.
        row = system[pivot, pivot:] / system[pivot, pivot]
        system[:, pivot:] -= np.outer(system[:, pivot], row)
        system[pivot, pivot:] = row
    return system[:, -1]


def solve_sparse(matrix: Any, target: Floats) -> Floats:
    """Solve a positive definite system. Conjugate gradients come first: conferences factorise densely."""
    from scipy.sparse import diags
    from scipy.sparse.linalg import cg, splu

    size = float(np.abs(target).max()) or 1.0
    solution, failed = cg(matrix, target / size, rtol=1e-9, maxiter=60, M=diags(1 / matrix.diagonal()))
    if failed:
        factors = splu(
            matrix.tocsc(), permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True}
        )
        solution = factors.solve(target / size)
    return np.asarray(solution * size)
