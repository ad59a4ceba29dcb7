"""Losses that judge a two-class score s by its margin m = ys, where y is +1 or −1.

A positive margin means a right answer. Each loss returns a number for each point, and their mean is
a risk.
"""

import numpy as np
from numpy.typing import ArrayLike

from cs4786lib.numerics.inputs import Floats, as_floats


def logistic(margins: ArrayLike) -> Floats:
    """Return log(1 + e⁻ᵐ), the negative log-likelihood of logistic regression.

    >>> logistic([-1000, 0]).round(4).tolist()
    [1000.0, 0.6931]
    """
    return np.logaddexp(0, -as_floats(margins, "margins"))


def hinge(margins: ArrayLike) -> Floats:
    """Return max(0, 1 − m), the support vector machine's loss. It is no negative log-likelihood.

    >>> hinge([-1, 0.5, 3])
    array([2. , 0.5, 0. ])
    """
    return np.maximum(0, 1 - as_floats(margins, "margins"))
