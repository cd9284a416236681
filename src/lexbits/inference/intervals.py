"""Confidence limits for a count whose occurrences come in clusters."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_TAIL = 0.025
_NEXT_TO_NONE = 0.001  # A lower limit of 1e-37 occurrences is better read as 0.
_UNSEEN_BURST = 2  # With 1, the limits of rare words cover only 92% of the time.


def widening(clusters: Floats) -> Floats:
    """The factor for a variance that was estimated from so many clusters: (t/z)²."""
    from scipy.special import ndtri, stdtrit

    factor: Floats = (stdtrit(np.maximum(clusters - 1, 1), _TAIL) / ndtri(_TAIL)) ** 2
    return factor


def count_limits(count: NDArray[np.int64], variance: Floats) -> tuple[Floats, Floats]:
    """95% limits for the mean of each count; NaN where its variance is NaN.

    A count is taken as a Poisson number of bursts of the size variance/count, at least 1. The
    limits are then quantiles of gamma distributions. The upper one has room for one more burst, of
    twice that size: a sample that missed a word's rich documents shows neither its rate nor its
    variance.
    """
    from scipy.special import gammaincinv

    burst = np.maximum(variance / np.maximum(count, 1), 1)
    bursts = count / burst
    low = np.where(count > 0, gammaincinv(bursts, _TAIL), 0) * burst
    mean, spread = bursts + _UNSEEN_BURST, bursts + _UNSEEN_BURST**2
    high = gammaincinv(mean**2 / spread, 1 - _TAIL) * spread / mean
    return low * (low > _NEXT_TO_NONE), high * burst
