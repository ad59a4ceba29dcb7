from dataclasses import replace

import numpy as np
import pytest

from cs4786lib import datasets
from cs4786lib.features import convnet
from cs4786lib.numerics import splits
from tests.tracing import entered

IMAGES, LABELS = np.random.default_rng(0).normal(size=(6, 8, 9)), np.arange(6) % 3
SMALL = {"filters": 2, "side": 3, "pool": 2, "rng": 0}


def test_every_gradient_matches_finite_differences():
    net = convnet.fit(IMAGES, LABELS, epochs=3, **SMALL)
    loss, slopes = convnet.gradient(net, IMAGES, LABELS)

    def loss_of(**change):
        return -np.log(replace(net, **change).probabilities(IMAGES)[range(6), LABELS]).mean()

    assert loss == pytest.approx(loss_of())
    for name, slope in zip(["filters", "weights", "bias"], slopes, strict=True):
        values = getattr(net, name)
        for step, expected in zip(1e-6 * np.eye(values.size), slope.flat, strict=True):
            up, down = (loss_of(**{name: values + s.reshape(values.shape)}) for s in (step, -step))
            assert (up - down) / 2e-6 == pytest.approx(expected, abs=1e-7)


def test_it_reads_held_out_digits():
    mnist = datasets.mnist()
    images = mnist.X.reshape(-1, 28, 28)
    train, test = splits.per_class(mnist.y, 100, rng=1)
    net = convnet.fit(images[train], mnist.y[train], rng=1)
    assert np.mean(net.predict(images[test]) == mnist.y[test]) > 0.91


def test_units_do_not_matter_and_states_stand_alone():
    states = list(convnet.steps(IMAGES, LABELS, epochs=2, **SMALL))
    assert [state.iterations for state in states] == [0, 1, 2]
    assert not states[0].weights.any()
    bright = convnet.fit(255 * IMAGES, np.array(list("abc"))[LABELS], epochs=2, **SMALL)
    assert np.allclose(bright.probabilities(255 * IMAGES), states[-1].probabilities(IMAGES))
    assert set(bright.predict(IMAGES)) <= set("abc")


def test_bad_input_is_named():
    for options, words in [
        ({"y": [0] * 6}, "number of classes"),
        ({"y": [0, 1]}, "one label for each"),
        ({"side": 9}, "side must be"),
        ({"pool": 7}, "pool must be"),
        ({"rate": 1e6}, "blew up"),
    ]:
        with pytest.raises(ValueError, match=words):
            convnet.fit(IMAGES, **{"y": LABELS} | SMALL | options)
    with pytest.raises(ValueError, match="Each image must have shape"):
        convnet.fit(IMAGES, LABELS, **SMALL).predict(IMAGES[:, :7])


def test_a_loss_of_nan_counts_as_blowing_up(monkeypatch):
    gradient = convnet.gradient
    monkeypatch.setattr(convnet, "gradient", lambda *given: (np.nan, gradient(*given)[1]))
    with pytest.raises(ValueError, match="blew up in epoch 1"):
        convnet.fit(np.ones((2, 3, 3)), [0, 1], side=2, pool=2, rng=0)


def test_fit_runs_the_taught_steps():
    steps = "convolve", "pool", "pool_gradient", "filter_gradient"
    seen = entered(convnet.fit, np.eye(4).reshape(4, 2, 2), [0, 1, 0, 1], side=1, pool=2)
    assert {f"convolution.{step}" for step in steps} <= seen


def test_one_wild_pixel_does_not_dim_every_image():
    images = np.ones((40, 4, 4))
    images[7, 0, 0] = 1e6
    with pytest.raises(ValueError, match=r"images\[7\] has a pixel of size 1e\+06"):
        convnet.fit(images, np.arange(40) % 2, side=2, pool=3)
