import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from cs4786lib.probabilistic import sampling

UNIFORM = sampling.Proposal(lambda n, rng: rng.random(n), np.zeros_like)
RESAMPLERS = [sampling.multinomial, sampling.systematic]


def log_beta_3_2(z):
    """z²(1 − z), whose integral is 1/12 and whose peak is 4/27."""
    return 2 * np.log(z) + np.log1p(-z)


def assert_unbiased(estimates, truth):
    estimates = np.asarray(estimates)
    error = estimates.std(axis=0) / np.sqrt(len(estimates))
    assert (np.abs(estimates.mean(axis=0) - truth) <= 5 * error + 1e-12).all()


@pytest.mark.parametrize("slack", [1, 3])
def test_rejection_draws_the_target_at_the_rate_z_over_m(slack):
    darts = sampling.rejection(log_beta_3_2, UNIFORM, np.log(slack * 4 / 27), 50_000, rng=0)
    assert stats.kstest(darts.samples, stats.beta(3, 2).cdf).pvalue > 1e-6
    assert_unbiased(darts.accepted, (1 / 12) / (slack * 4 / 27))


def test_rejection_corrects_for_an_uneven_proposal_in_two_dimensions():
    target, proposal = sampling.gaussian([0, 5], [1, 0.5]), sampling.gaussian([0, 5], [2, 1.5])
    samples = sampling.rejection(target.log_density, proposal, np.log(6), 60_000, rng=0).samples
    assert_unbiased(samples, [0, 5])
    assert_unbiased((samples - [0, 5]) ** 2, [1, 0.25])


def test_rejection_refuses_a_low_bound_and_may_accept_nothing():
    with pytest.raises(ValueError, match="Raise it to at least"):
        sampling.rejection(log_beta_3_2, UNIFORM, np.log(0.1), 100, rng=0)
    assert sampling.rejection(log_beta_3_2, UNIFORM, 2000, 100, rng=0).samples.shape == (0,)


def test_importance_is_unbiased_for_unnormalized_integrals_even_with_five_draws():
    rng = np.random.default_rng(0)
    runs = [sampling.importance(log_beta_3_2, UNIFORM, 5, rng) for _ in range(3000)]
    totals = [np.exp(run.log_normalizer) * np.array([1, run.mean()]) for run in runs]
    assert_unbiased(totals, [1 / 12, 0.6 / 12])


@pytest.mark.parametrize(("shift", "offset"), [(0, 0), (1e9, 0), (0, -5000), (0, 5000)])
def test_importance_against_the_gaussian_formulas(shift, offset):
    target, n = sampling.gaussian(np.full(3, shift), 1), 100_000
    proposal = sampling.gaussian(np.full(3, shift), 1.5)
    result = sampling.importance(lambda z: target.log_density(z) + offset, proposal, n, rng=0)
    assert_allclose(result.mean() - shift, 0, atol=0.02)
    assert_allclose(result.mean(lambda z: (z - shift) ** 2), 1, atol=0.03)
    assert result.log_normalizer == pytest.approx(offset, abs=0.02)
    assert result.ess / n == pytest.approx((np.sqrt(3.5) / 2.25) ** 3, rel=0.02)


def test_a_function_is_not_evaluated_where_the_target_is_zero():
    exponential = sampling.importance(
        lambda z: np.where(z > 0, -z, -np.inf), sampling.gaussian(1, 4), 100_000, rng=0
    )
    assert exponential.mean(np.sqrt) == pytest.approx(np.sqrt(np.pi) / 2, abs=0.02)


@pytest.mark.parametrize("scale", [1e-300, 1, 1e300])
def test_effective_sample_size_ignores_scale(scale):
    assert sampling.effective_sample_size(scale * np.arange(5)) == pytest.approx(10 / 3)


@pytest.mark.parametrize("resample", RESAMPLERS)
@pytest.mark.parametrize("weights", [[0.1, 0.2, 0.3, 0.4], [0, 7, 0, 2, 1, 0], [1]])
def test_resampling_is_unbiased(resample, weights):
    rng, n = np.random.default_rng(0), len(weights)
    counts = np.array([np.bincount(resample(weights, rng), minlength=n) for _ in range(3000)])
    assert (counts.sum(axis=1) == n).all()
    assert_unbiased(counts / n, np.divide(weights, sum(weights)))


@pytest.mark.parametrize("seed", range(5))
def test_systematic_counts_are_rounded_expectations(seed):
    weights = np.random.default_rng(seed).dirichlet(np.full(200, 0.3))
    counts = np.bincount(sampling.systematic(weights, seed), minlength=200)
    assert (np.abs(counts - 200 * weights) < 1).all()


def test_the_ends_never_pick_a_zero_weight():
    assert_array_equal(sampling.pick([0, *[0.1] * 10, 0], [0, np.nextafter(1, 0), 1]), [1, 10, 10])


@pytest.mark.parametrize("resample", RESAMPLERS)
def test_seeds_repeat_and_differ(resample):
    a, b, c = (resample(np.arange(100), seed) for seed in (0, 0, 1))
    assert (a == b).all() and (a != c).any()


@pytest.mark.parametrize("use", [sampling.effective_sample_size, *RESAMPLERS])
@pytest.mark.parametrize("weights", [[], [[1]], [0, 0], [1, -1], [1, np.nan], [1, np.inf]])
def test_bad_weights(use, weights):
    with pytest.raises(ValueError, match="weights must"):
        use(weights)


@pytest.mark.parametrize(
    ("log_target", "proposal", "n", "message"),
    [
        (lambda z: z - np.inf, UNIFORM, 9, "all 9 draws impossible"),
        (lambda z: z * np.nan, UNIFORM, 9, "log_target gave nan"),
        (lambda z: z + np.inf, UNIFORM, 9, "log_target gave inf"),
        (lambda z: z[:, None], UNIFORM, 9, "must give shape"),
        (log_beta_3_2, UNIFORM, 0, "n must"),
        (log_beta_3_2, sampling.Proposal(UNIFORM.draw, lambda z: z - np.inf), 9, "its own"),
    ],
)
def test_bad_targets_and_proposals(log_target, proposal, n, message):
    with pytest.raises(ValueError, match=message):
        sampling.importance(log_target, proposal, n)


@pytest.mark.parametrize(("mean", "spread"), [(0, 0), ([0, 0], [1, 1, 1]), ([[0]], 1)])
def test_bad_gaussians(mean, spread):
    with pytest.raises(ValueError, match="spread"):
        sampling.gaussian(mean, spread)


def test_masked_numbers_are_refused():
    masked = np.ma.masked_equal([0.5, 0.25], 0.25)
    for call in (
        lambda: sampling.systematic(masked),
        lambda: sampling.pick([1, 1], masked),
        lambda: sampling.importance(lambda z: masked, sampling.gaussian(0, 1), 2),
    ):
        with pytest.raises(ValueError, match=r"nan|missing"):
            call()
