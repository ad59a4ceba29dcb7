import dataclasses
import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from cs4786lib import datasets
from cs4786lib.probabilistic import hmm, particle_filter, sampling
from tests.tracing import entered

RIVER = {"mean": 1000, "variance": 200**2, "drift": 1469.1, "noise": 15099}
FLOW = datasets.nile()[1]
STILL = particle_filter.StateSpace(
    lambda n, rng: np.arange(n), lambda z, t, rng: z, lambda z, logs: np.array(logs)[z]
)


def from_hmm(model):
    """The same model for particles, each of which is a state from 0 to k − 1."""
    ends = model.transition.cumsum(axis=1)[:, :-1]
    return particle_filter.StateSpace(
        lambda n, rng: rng.choice(len(model.start), n, p=model.start),
        lambda z, t, rng: (rng.random((len(z), 1)) >= ends[z]).sum(axis=1),
        lambda z, observation: model.emission.log_evidence([observation])[0, z],
    )


def test_kalman_equals_conditioning_the_joint_gaussian():
    exact = particle_filter.kalman(FLOW, **RIVER)
    for T in 1, 2, 30, 100:
        C = RIVER["variance"] + RIVER["drift"] * np.minimum.outer(np.arange(T), np.arange(T))
        gains = np.linalg.solve(C + RIVER["noise"] * np.eye(T), C[-1])
        assert exact.means[T - 1] == pytest.approx(1000 + gains @ (FLOW[:T] - 1000))
        assert exact.variances[T - 1] == pytest.approx(C[-1, -1] - gains @ C[-1])


@pytest.mark.parametrize("shift", [0, 1e9])
def test_particles_follow_the_exact_filter_on_the_nile(shift):
    exact = particle_filter.kalman(FLOW, **RIVER)
    model = particle_filter.random_walk(**RIVER | {"mean": 1000 + shift})
    track = particle_filter.run(model, FLOW + shift, 20_000, rng=0)
    assert_allclose(track.means - shift, exact.means, atol=7)
    assert_allclose(track.variances, exact.variances, rtol=0.15)
    assert_array_equal(track.resampled, track.ess < 10_000)


@pytest.mark.parametrize("resample", [sampling.multinomial, sampling.systematic])
@pytest.mark.parametrize("threshold", [0, 0.5, 1])
def test_no_bias_against_the_forward_algorithm(resample, threshold):
    A = [[0.7, 0.3, 0], [0.1, 0.5, 0.4], [0.3, 0.1, 0.6]]
    model, x = hmm.HMM([0.6, 0.1, 0.3], A, hmm.Poisson([1, 3, 6])), [2, 0, 4, 7, 3, 1]
    options = {"threshold": threshold, "resample": resample, "rng": np.random.default_rng(0)}
    runs = (particle_filter.steps(from_hmm(model), x, 2000, **options) for _ in range(40))
    beliefs = np.array([[np.bincount(c.particles, c.weights, 3) for c in run] for run in runs])
    errors = beliefs.mean(axis=0) - hmm.forward(model, x).filtered
    assert (np.abs(errors) <= 5 * beliefs.std(axis=0) / np.sqrt(40)).all()


def test_published_umbrella_values():
    B = hmm.Categorical([[0.1, 0.9], [0.8, 0.2]])
    model = from_hmm(hmm.HMM([0.5, 0.5], [[0.7, 0.3], [0.3, 0.7]], B))
    dry = particle_filter.run(model, [1, 1], 100_000, rng=0).means
    assert_allclose(1 - dry, [0.8181818, 0.8833570], atol=0.005)


def test_weights_are_carried_over_unless_the_particles_are_resampled():
    x = [[np.log(2), -np.inf, 0, 0], np.log([1, 1, 2, 4])]
    kept, reset = (list(particle_filter.steps(STILL, x, 4, threshold=t, rng=0))[1] for t in (0, 1))
    assert_allclose(kept.weights, [0.25, 0, 0.25, 0.5])
    assert_array_equal(kept.parents, [0, 1, 2, 3])
    assert_allclose(reset.weights, [0.125, 0.125, 0.25, 0.5])
    assert_array_equal(reset.parents, [0, 0, 2, 3])


def test_a_weight_that_underflowed_can_recover():
    track = particle_filter.run(STILL, [[0, -2000], [-3000, 0]], 2, threshold=0)
    assert_allclose(track.means, [0, 1])


def test_a_move_in_place_spoils_no_earlier_cloud_and_is_told_the_step():
    def move(z, t, rng):
        z += t
        return z

    model = particle_filter.StateSpace(lambda n, rng: np.zeros((n, 2)), move, lambda z, x: -z[:, 0])
    clouds = list(itertools.islice(particle_filter.steps(model, itertools.count(), 3), 4))
    assert_allclose([cloud.mean for cloud in clouds], [[0, 0], [1, 1], [3, 3], [6, 6]])


def test_a_long_run_stays_on_track():
    rng = np.random.default_rng(0)
    x = rng.normal(size=10_000).cumsum() + rng.normal(size=10_000)
    track = particle_filter.run(particle_filter.random_walk(0, 1, 1, 1), x, 200, rng=rng)
    assert np.abs(track.means - particle_filter.kalman(x, 0, 1, 1, 1).means)[-1000:].mean() < 0.1


def test_bad_input_is_explained():
    walk = particle_filter.random_walk(0, 1, 1, 1)
    flat = dataclasses.replace(walk, log_evidence=lambda z, x: 0.0)
    for call, message in [
        (lambda: particle_filter.run(STILL, [[0], [-np.inf]], 1), "At step 1, no particle"),
        (lambda: particle_filter.run(walk, [0, 0, np.nan], 5), "At step 2, .* nan"),
        (lambda: particle_filter.run(flat, [0], 5), "must give shape"),
        (lambda: particle_filter.run(walk, [], 5), "empty"),
        (lambda: particle_filter.run(walk, [0], 0), "n must"),
        (lambda: particle_filter.run(walk, [0], 5, threshold=2), "fraction"),
        (lambda: particle_filter.random_walk(0, 1, -1, 1), "drift"),
        (lambda: particle_filter.kalman([0], 0, 1, 1, 0), "noise"),
        (lambda: particle_filter.kalman([], 0, 1, 1, 1), "shape"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()


def test_run_takes_the_taught_steps():
    taught = {"particle_filter.reweigh", "sampling.effective_sample_size", "sampling.systematic"}
    assert taught <= entered(particle_filter.run, particle_filter.random_walk(**RIVER), FLOW, 50)


def test_a_tables_observations_are_its_rows():
    model, table = (
        particle_filter.random_walk(**RIVER),
        pytest.importorskip("pandas").DataFrame(FLOW),
    )
    tracks = [particle_filter.run(model, x, 50, rng=0).means for x in (table, FLOW)]
    assert_array_equal(*tracks)
    with pytest.raises(ValueError, match=r"At step 1.*missing"):
        particle_filter.run(model, np.ma.masked_equal([1000, 0], 0), 50)
