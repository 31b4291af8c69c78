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
from symagg.numeric.smoothed_loss import Loss, Slopes

_FEW_MEETINGS = 3


def coupled_fit(loss: Loss, order: Order, start: Floats, width: float) -> Floats:
    """A minimiser, for values in [0, 1]. Among tied ones, it has a zero residual only where all do.

    `start` is monotone, and `width` is how much the loss is smoothed at first.
    """
    precision = loss.precision
    with np.errstate(over="ignore", invalid="ignore"):
        descent = _Descent(loss, order, start, width)
        while width > precision.final_width:
            steps = descent.settle(slack=width / 100)
            factor = 1000 if steps <= 1 else 50 if steps <= 12 * precision.pace else 5
            width = max(width / factor**precision.pace, precision.final_width)
            descent.narrow(width)
        descent.settle(slack=0)
    heaviest = maxima(descent.group, descent.slopes.weight, descent.count)
    if (heaviest[~descent.unanimous] <= precision.least_weight).any():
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
        farthest, descent = np.abs(move).max(), -(gradient * move).sum()
        if self.steps_left < 0 or not 0 < farthest < np.inf:
            raise NotConverged(f"no minimum of the L({float(loss.p):g},{float(loss.q):g}) loss was reached")
        closing = self.order.rise(move[self.block])
        room = np.full(len(closing), 2 / farthest)
        np.divide(self.order.rise(slopes.fit), -closing, out=room, where=closing < 0)
        longest = room.min(initial=1 / farthest)
        if (room < 1).sum() > _FEW_MEETINGS and self._leap(move, descent, longest):
            return
        length = self._advance(move, descent, longest) if longest > 0 else 0
        if (room <= length).any():
            self._join(self.tight | (room <= length))
            self.slopes = Slopes(loss, self._pooled(self._levelled(self.slopes.fit)), slopes.width)

    def _leap(self, move: Floats, descent: float, longest: float) -> bool:
        """Go past many meetings of blocks at once, if that gains more than stopping at the first would."""
        start, tight = self.slopes, self.tight
        wanted = max(descent * longest, 100 * self.loss.precision.rounding * start.total)
        for divisor in (1, 3, 10, 30, 100):
            if divisor * wanted >= descent:
                break
            there = Slopes(
                self.loss, self._pooled(start.fit + move[self.block] / divisor), start.width, start.unit
            )
            if there.total < start.total - wanted:
                self.slopes = there
                return True
            self._join(tight)
        return False

    def _advance(self, move: Floats, descent: float, longest: float) -> float:
        start, tried = self.slopes, {}
        noise = (sums(self.group, start.noise) * np.abs(move)).sum()

        def precise(length: float) -> float:
            return longest if length == float(longest) else self.loss.precision.number(length)

        def slope(length: float) -> float:
            fit = start.fit + precise(length) * move[self.block]
            there = tried[length] = Slopes(self.loss, fit, start.width, start.unit)
            rate = (sums(self.group, there.gradient) * move).sum()
            return 0.0 if abs(rate) <= noise else float(rate / max(descent, noise))

        length = step_length(slope, float(longest))
        self.slopes = tried.get(length, start)
        if 2 * self.slopes.norm.max() < start.unit:
            self.slopes = Slopes(self.loss, self.slopes.fit, start.width)
        return precise(length)

    def _part(self, allowed: Floats) -> bool:
        """Cut the blocks in which some nodes would rise or fall away from the rest. False if none is."""
        if not self.tight.any():
            return False
        edges = self.order.keeping(self.tight)
        pull, doubt = -sums(self.loss.node, self.slopes.gradient), 4 * sums(self.loss.node, allowed)
        leaves = rising_set(pull - doubt, edges, self.block)
        whole = sums(self.block, leaves)[self.block] == 0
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
