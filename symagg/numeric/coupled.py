"""The monotone fit for p != q, where a reviewer's residuals weigh on each other: an active-set method.

Nodes joined by tight edges form a block and share a value. Newton's method moves the blocks, joining
those that meet; a minimum cut parts those that are pulled apart. The loss is smoothed, less and less.
"""

import numpy as np

from symagg.numeric.arrays import Floats, Mask, maxima, sums
from symagg.numeric.convergence import NotConverged, step_length
from symagg.numeric.cuts import rising_set
from symagg.numeric.newton import newton_direction
from symagg.numeric.order import Order
from symagg.numeric.smoothed_loss import LEAST_WEIGHT, Loss, Slopes

FINAL_WIDTH = 1e-12


def coupled_fit(loss: Loss, order: Order, start: Floats) -> Floats:
    """A minimiser, for values in [0, 1]. Among tied ones, it has a zero residual only where all do."""
    width = FINAL_WIDTH if min(loss.p, loss.q) >= 2 else 0.03
    with np.errstate(over="ignore", invalid="ignore"):
        descent = _Descent(loss, order, start, width)
        while width > FINAL_WIDTH:
            steps = descent.settle(slack=0.01 * width)
            width = max(width * (1e-3 if steps <= 1 else 0.02 if steps <= 12 else 0.2), FINAL_WIDTH)
            descent.narrow(width)
        descent.settle(slack=0)
    if (maxima(descent.group, descent.slopes.weight, descent.count) <= LEAST_WEIGHT)[
        ~descent.unanimous
    ].any():
        raise NotConverged("the exponents are so large that some residuals underflow")
    return descent.slopes.fit


class _Descent:
    def __init__(self, loss: Loss, order: Order, start: Floats, width: float) -> None:
        self.loss, self.order = loss, order
        self.steps_left = 3000 + 20 * order.size
        self._join(order.rise(start) <= 0)
        self.slopes = Slopes(loss, self._levelled(start), width)

    def settle(self, slack: float) -> int:
        """Step until the conditions of optimality hold, to `slack` beyond rounding. Returns the steps taken.

        They are that the gradient sums to 0 on each block, and that no part of a block would rise or fall.
        """
        steps, parted_at = 0, None
        while True:
            slopes = self.slopes
            allowed = slopes.noise + slack * np.minimum(slopes.weight * slopes.size, slopes.curvature * 10)
            gradient = sums(self.group, slopes.gradient)
            if (np.abs(gradient) <= sums(self.group, allowed)).all():
                # What the slack lets pass can close a cut again at once. The next width will reopen it.
                stalled = slack > 0 and parted_at is not None and np.array_equal(parted_at, slopes.fit)
                if stalled or not self._part(allowed):
                    return steps
                parted_at = slopes.fit
            self._step()
            steps += 1

    def narrow(self, width: float) -> None:
        """Smooth less, and move to where the minimiser is then expected."""
        gradient = sums(self.group, self.slopes.gradient_towards(width))
        direction = newton_direction(self.slopes, self.group, gradient, self.unanimous)[self.block]
        # The minimiser moves about as far as the width does. Any more is drift along a line of ties.
        reach = 30 * self.slopes.width
        self.slopes = Slopes(
            self.loss, self._pooled(self.slopes.fit + np.clip(direction, -reach, reach)), width
        )

    def _step(self) -> None:
        self.steps_left -= 1
        slopes, loss = self.slopes, self.loss
        gradient = sums(self.group, slopes.gradient)
        # Rounding in the heavy blocks must not drown what is left to do in the light ones.
        gradient[np.abs(gradient) <= sums(self.group, slopes.noise)] = 0
        if not gradient.any():
            raise NotConverged("a block is pulled apart, yet cannot move")
        move = newton_direction(slopes, self.group, gradient, self.unanimous)
        farthest = float(np.abs(move).max())
        if self.steps_left < 0 or not 0 < farthest < np.inf:
            raise NotConverged(f"no minimum of the L({loss.p:g},{loss.q:g}) loss was reached")
        direction = move[self.block]
        closing = self.order.rise(direction)
        room = np.full(len(closing), np.inf)
        np.divide(self.order.rise(slopes.fit), -closing, out=room, where=closing < 0)
        longest = min(float(room.min(initial=np.inf)), 1 / farthest)
        length = 0.0
        if longest > 0:
            length = self._advance(direction, move, float(gradient @ move), longest)
        if (room <= length).any():
            self._join(self.tight | (room <= length * (1 + 1e-9)))
            self.slopes = Slopes(loss, self._pooled(self._levelled(self.slopes.fit)), slopes.width)

    def _advance(self, direction: Floats, move: Floats, initial_slope: float, longest: float) -> float:
        start, tried = self.slopes, {}

        def slope(length: float) -> float:
            there = tried[length] = Slopes(self.loss, start.fit + length * direction, start.width, start.unit)
            gradient = sums(self.group, there.gradient)
            return float(np.where(np.abs(gradient) <= noise, 0, gradient) @ move)

        noise = sums(self.group, start.noise)
        length = step_length(slope, initial_slope, longest)
        self.slopes = tried.get(length, start)
        if self.slopes.norm.max() < 0.5 * start.unit:
            self.slopes = Slopes(self.loss, self.slopes.fit, start.width)
        return length

    def _part(self, allowed: Floats) -> bool:
        """Cut the blocks in which some nodes would rise or fall away from the rest. False if there is none."""
        if not self.tight.any():
            return False
        edges = self.order.keeping(self.tight)
        pull, doubt = -sums(self.loss.node, self.slopes.gradient), 4 * sums(self.loss.node, allowed)
        leaves = rising_set(pull - doubt, edges, self.block)
        whole = sums(self.block, leaves * 1.0)[self.block] == 0
        leaves |= rising_set((-pull - doubt) * whole, edges.reversed(), self.block)
        if leaves.any():
            self._join(self.tight & self.order.within(leaves))
        return bool(leaves.any())

    def _join(self, tight: Mask) -> None:
        self.block = self.order.keeping(tight).components()
        self.tight = self.order.within(self.block)
        self.group = self.block[self.loss.node]
        self.count = int(self.block.max()) + 1
        highest = maxima(self.group, self.loss.value, self.count)
        self.unanimous = sums(self.group, highest[self.group] - self.loss.value) == 0

    def _levelled(self, fit: Floats) -> Floats:
        return maxima(self.block, fit, self.count)[self.block]

    def _pooled(self, fit: Floats) -> Floats:
        """The fit made monotone, by joining blocks that have crossed at their weighted mean."""
        while (crossed := self.order.rise(fit) < 0).any():
            self._join(self.tight | crossed)
            top, weight = self._levelled(fit), self.slopes.weight
            drop = sums(self.group, weight * (top - fit)[self.loss.node]) / sums(self.group, weight)
            fit = top - drop[self.block]
        return fit
