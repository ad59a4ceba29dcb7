import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, stats

from cs4786lib import datasets
from cs4786lib.numerics.derivatives import numerical_gradient
from cs4786lib.probabilistic import estimation
from cs4786lib.probabilistic.estimation import Beta, Dirichlet, NormalInverseGamma
from tests.tracing import entered


def test_the_earthquake_rate():
    assert estimation.poisson_mle(datasets.earthquakes()[1]) == pytest.approx(2072 / 107)


@pytest.mark.parametrize("seed", range(5))
def test_no_other_parameter_is_more_likely(seed):
    rng = np.random.default_rng(seed)
    tosses, counts, x = rng.random(9) < 0.3, rng.poisson(4, 11), rng.integers(0, 4, 7)
    rivals = rng.random((500, 1))

    def likeliest(log_p, best, others):
        return log_p(best).sum() >= log_p(others).sum(axis=1).max() - 1e-12

    assert likeliest(
        lambda p: stats.bernoulli.logpmf(tosses, p), estimation.category_mle(tosses, 2)[1], rivals
    )
    rate = estimation.poisson_mle(counts)
    assert likeliest(lambda r: stats.poisson.logpmf(counts, r), rate, 9 * rivals)
    chances = estimation.category_mle(x, 5)
    assert likeliest(lambda p: np.log(p[..., x]), chances, rng.dirichlet(np.ones(5), 500))


def test_the_gaussian_agrees_with_scipy_even_far_from_the_origin():
    X = datasets.penguins().X
    mean, covariance = stats.multivariate_normal.fit(X)
    model = estimation.gaussian_mle(X)
    assert_allclose(model.mean, mean)
    assert_allclose(model.covariance, covariance)
    assert_allclose(model.log_density(X), stats.multivariate_normal(mean, covariance).logpdf(X))
    assert_allclose(estimation.gaussian_mle(X + 1e9).covariance, covariance, rtol=1e-6)


def test_gaussian_draws_have_the_right_moments():
    mean, C, n = np.array([3.0, -1.0]), np.array([[4.0, 1.5], [1.5, 1.0]]), 40_000
    X = estimation.Gaussian(mean, C).sample(n, rng=0)
    assert (abs(X.mean(axis=0) - mean) < 5 * np.sqrt(C.diagonal() / n)).all()
    errors = np.sqrt((C**2 + np.outer(C.diagonal(), C.diagonal())) / n)
    assert (abs(np.cov(X.T) - C) < 5 * errors).all()


def test_the_coin_posterior_is_prior_times_likelihood():
    tosses, theta = np.array([1, 0, 0, 1, 0, 0, 0]), np.linspace(0, 1, 20_001)
    product = stats.beta.pdf(theta, 3, 2) * stats.bernoulli.pmf(tosses[:, None], theta).prod(axis=0)
    product /= integrate.simpson(product, x=theta)
    belief = Beta(3, 2).update(tosses)
    assert_allclose(np.exp(belief.log_density(theta)), product, atol=1e-9)
    assert belief.mode == pytest.approx(theta[product.argmax()], abs=1e-4)
    assert belief.mean == pytest.approx(integrate.simpson(theta * product, x=theta))
    assert_allclose(belief.interval(0.9), stats.beta.interval(0.9, 5, 7))


def test_the_category_posterior_is_prior_times_likelihood():
    x, prior = [0, 2, 2, 2, 0], Dirichlet([2, 3, 1.5])
    belief = prior.update(x)
    theta = belief.sample(20_000, rng=0)
    ratio = belief.log_density(theta) - prior.log_density(theta) - np.log(theta[:, x]).sum(axis=1)
    assert np.ptp(ratio) < 1e-10
    assert belief.log_density(belief.mode) >= belief.log_density(theta).max()
    assert (abs(theta.mean(axis=0) - belief.mean) < 5 * stats.sem(theta)).all()
    assert_allclose(Dirichlet(np.ones(4)).update(x).mode, estimation.category_mle(x, 4))


def test_the_gaussian_posterior_is_prior_times_likelihood():
    x, prior = np.array([4.0, 7.5, 5.0]), NormalInverseGamma(1, 2, 3, 5)
    belief = prior.update(x)
    means, variances = belief.sample(40_000, rng=0)
    peer = stats.normal_inverse_gamma(1, 2, 3 / 2, 5 / 2).logpdf(means, variances)
    assert_allclose(prior.log_density(means, variances), peer)
    likelihood = stats.norm.logpdf(x[:, None], means, np.sqrt(variances)).sum(axis=0)
    assert np.ptp(belief.log_density(means, variances) - peer - likelihood) < 1e-9
    assert_allclose(numerical_gradient(lambda t: belief.log_density(*t), belief.mode), 0, atol=1e-7)
    for new in -4, 3.5, 9:
        forecasts = stats.norm.pdf(new, means, np.sqrt(variances))
        assert abs(forecasts.mean() - np.exp(belief.log_predictive(new))) < 5 * stats.sem(forecasts)


def test_updating_in_pieces_with_nothing_or_far_away_changes_nothing():
    x, prior = np.array([4.0, 7.5, 5.0, -2.0]), NormalInverseGamma(1, 2, 3, 5)
    assert vars(prior.update(x[:1]).update([]).update(x[1:])) == pytest.approx(
        vars(prior.update(x))
    )
    far = NormalInverseGamma(1 + 1e9, 2, 3, 5).update(x + 1e9)
    assert far.psi == pytest.approx(prior.update(x).psi)
    assert Beta(2, 5).update([]).update([True, False]).update([1.0]) == Beta(4, 6)


def test_a_prior_mends_zero_counts_and_a_single_point():
    assert estimation.category_mle([0, 0], 2)[1] == 0
    assert Dirichlet([1, 1]).update([0, 0]).mean[1] == 0.25
    with pytest.raises(ValueError, match="no variance"):
        estimation.gaussian_mle([[5]]).log_density([[5]])
    assert NormalInverseGamma(5, 1, 1, 10).update([5]).mode == (5, 2)


def test_a_belief_keeps_its_own_parameters():
    alpha = np.ones(2)
    belief = Dirichlet(alpha)
    alpha[0] = 9
    assert_allclose(belief.mean, 0.5)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: estimation.category_mle([], 2, "tosses"), "tosses is empty"),
        (lambda: estimation.category_mle([0, 2], 2, "tosses"), "tosses must run from 0 to 1"),
        (lambda: estimation.category_mle([0.5], 2, "tosses"), "whole"),
        (lambda: estimation.category_mle(["heads"], 2, "tosses"), "real numbers"),
        (lambda: estimation.category_mle([-1], 3), "from 0 to 2"),
        (lambda: estimation.category_mle([[0, 1]], 3), r"shape \(n,\)"),
        (lambda: estimation.poisson_mle([]), "empty"),
        (lambda: estimation.poisson_mle([1, np.nan]), r"counts\[1\] is nan"),
        (lambda: estimation.gaussian_mle([1, 2]), "reshape"),
        (lambda: Beta(0, 1), "a must be"),
        (lambda: Beta(1, 1).mode, "Use the mean"),
        (lambda: Beta(2, 2).interval(95), "0.95"),
        (lambda: Dirichlet([0.5, 4]).mode, "Use the mean"),
        (lambda: Dirichlet(1), "alpha must have shape"),
        (lambda: NormalInverseGamma(0, 1, 1, 0), "psi must be"),
        (lambda: NormalInverseGamma([0, 1], 1, 1, 1), "one number"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_an_update_runs_the_taught_steps():
    assert "estimation.tally" in entered(estimation.Beta(1, 1).update, [0, 1])
    prior = estimation.NormalInverseGamma(0, 1, 1, 1)
    assert "estimation.gaussian_mle" in entered(prior.update, [0, 1])


def test_a_masked_toss_is_not_counted_as_a_toss():
    with pytest.raises(ValueError, match=r"tosses\[1\] is missing"):
        estimation.Beta(1, 1).update(np.ma.masked_equal([0, 1], 1))


def test_a_tables_columns_are_matched_by_name():
    X = np.random.default_rng(0).normal([0, 9], [1, 3], (20, 2))
    table = pytest.importorskip("pandas").DataFrame(X, columns=["a", "b"])
    model = estimation.gaussian_mle(table)
    assert model.log_density(table[["b", "a"]]) == pytest.approx(model.log_density(X))
