"""Haenni's rules on floats.

The products in the n-ary formula underflow after a few hundred confident reviews, and the binary
formula loses all its digits after twenty. So every mass is kept as a logarithm.
"""

import numpy as np

from symagg.numeric.arrays import Floats, ReviewArrays, sums

SHARE_OF_IGNORANCE = {"opinion:belief": 0.0, "opinion:plausibility": 1.0, "opinion:pignistic": 0.5}
"""How much of the ignorance each transformation adds to both belief and disbelief."""


def opinion_scores(name: str, arrays: ReviewArrays) -> tuple[Floats, Floats]:
    """Each paper's score and combined expertise. Total conflict makes both NaN."""
    expertise = arrays.confidence
    assert expertise is not None
    low, high = arrays.scale

    def log_mass(quality: Floats) -> Floats:
        """log(prod(mass + ignorance) - prod(ignorance)), with no subtraction of nearly equal numbers."""
        mass = expertise * quality
        with_ignorance = sums(arrays.paper, np.log(mass + (1 - expertise)))
        ratio = sums(arrays.paper, np.where(expertise < 1, np.log1p(mass / (1 - expertise)), np.inf))
        return with_ignorance + np.log(-np.expm1(-ratio))

    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        belief = log_mass((arrays.overall - low) / (high - low))
        disbelief = log_mass((high - arrays.overall) / (high - low))
        ignorance = sums(arrays.paper, np.log1p(-expertise))
        added = ignorance + np.log(SHARE_OF_IGNORANCE[name])
        quality = _share(np.logaddexp(belief, added), np.logaddexp(disbelief, added))
        return low + (high - low) * quality, _share(np.logaddexp(belief, disbelief), ignorance)


def _share(log_part: Floats, log_rest: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(log_rest - log_part)))
