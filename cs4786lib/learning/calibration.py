"""Calibration: of the things that a model calls 80% likely, about 80% should happen."""

import numpy as np
from numpy.typing import ArrayLike

from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import (
    Floats,
    Ints,
    as_bits,
    as_count,
    as_fractions,
    as_vector,
)


@frozen
class Reliability:
    """Forecasts grouped into bins. Each array has an entry for each bin that is not empty.

    Attributes
    ----------
    forecast : the mean probability that was given
    observed : the fraction of those events that happened
    counts : the number of forecasts
    """

    forecast: Floats
    observed: Floats
    counts: Ints

    @property
    def error(self) -> float:
        """The expected calibration error: |forecast − observed|, averaged over the forecasts."""
        return float(np.average(np.abs(self.forecast - self.observed), weights=self.counts))


def reliability(forecasts: ArrayLike, happened: ArrayLike, bins: int = 10) -> Reliability:
    """Compare (n,) probabilities with whether each event `happened`, in equal bins from 0 to 1.

    A bin includes its lower edge, and the last includes 1 too.

    >>> table = reliability([0.1, 0.9, 0.9, 0.9], [False, True, True, False], bins=2)
    >>> table.observed.round(3), round(table.error, 3)
    (array([0.   , 0.667]), 0.2)
    """
    p, bins = as_fractions(as_vector(forecasts, "forecasts"), "forecasts"), as_count(bins, "bins")
    outcomes = as_bits(happened, "happened", p.shape)
    which = np.minimum((p * bins + 1e-9).astype(int), bins - 1)  # 0.29 × 100 rounds to below 29
    counts = np.bincount(which)
    used = counts > 0
    forecast, observed = (np.bincount(which, v)[used] / counts[used] for v in (p, outcomes))
    return Reliability(forecast, observed, counts[used])
