"""Large tables, far from the origin too, against the plain formulas."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

from cs4786lib.numerics.gram import double_center
from cs4786lib.numerics.inputs import as_symmetric
from cs4786lib.numerics.neighbors import nearest
from cs4786lib.numerics.scaling import center
from cs4786lib.reduction import pca


@pytest.mark.parametrize("n", [2, 300, 10_000])
@pytest.mark.parametrize("shift", [0, 1e8, 1e14])
def test_covariance_anywhere(n, shift):
    X = np.random.default_rng(0).normal(size=(n, 40)) + shift
    X[:, 3] = shift + 0.1
    mean, C = center(X)[1], pca.covariance(X)
    assert_allclose(mean, X[0] + (X - X[0]).mean(axis=0), rtol=1e-15, atol=1e-13)
    assert_allclose(C, np.cov((X - X[0]).T), atol=1e-12)
    assert C[3, 3] == 0 and mean[3] == X[0, 3]


def test_double_centering():
    K, H = np.random.default_rng(1).normal(size=(450, 450)), np.eye(450) - 1 / 450
    expected = H @ K @ H
    assert_allclose(double_center(K), expected, atol=1e-12)
    assert double_center(K, out=K) is K
    assert_allclose(K, expected, atol=1e-12)


@pytest.mark.parametrize(("n", "d"), [(700, 8), (700, 100), (700, 250)])
def test_neighbors(n, d):
    X = np.random.default_rng(3).normal(size=(n, d)) + 1e8
    assert_allclose(nearest(X, 5)[1], np.sort(cdist(X, X))[:, 1:6])


@pytest.mark.parametrize("form", [np.array, csr_array])
@pytest.mark.parametrize("change", [-0.5, 0.5])
def test_one_entry_out_of_symmetry_is_found(form, change):
    A = np.ones((200, 200))
    A[190, 70] += change
    as_symmetric(form(A), "A", 0.6)
    with pytest.raises(ValueError, match=rf"A\[70, 190\] is 1 and A\[190, 70\] is {1 + change}"):
        as_symmetric(form(A), "A", 0.4)
