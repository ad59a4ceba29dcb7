import numpy as np
from numpy.testing import assert_allclose

from cs4786lib.learning import losses


def test_the_logistic_loss_is_a_likelihood_and_the_hinge_is_not():
    s = np.array([0, 1, 3])
    assert_allclose(np.exp(-losses.logistic(s)) + np.exp(-losses.logistic(-s)), 1)
    totals = np.exp(-losses.hinge(s)) + np.exp(-losses.hinge(-s))
    assert_allclose(totals, [0.736, 1.135, 1.018], atol=5e-4)
