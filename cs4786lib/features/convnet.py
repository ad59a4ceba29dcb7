"""The smallest convolutional network: filters, pooling, a ReLU, and softmax regression on top.

    scores = max(0, pool(convolve(x, F))) · W + b

The filters F are learned along with W and b, by stochastic gradient descent on the cross-entropy.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cs4786lib.features import convolution
from cs4786lib.learning import bases, units
from cs4786lib.learning.network import batches, new_velocity
from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import (
    Floats,
    Ints,
    Seed,
    as_count,
    as_labels,
    as_positive,
)
from cs4786lib.numerics.probability import softmax
from cs4786lib.numerics.runs import last, stepwise

BATCH_SIZE, MOMENTUM = 20, 0.9


@frozen
class ConvNet:
    """A network after some epochs of training.

    Attributes
    ----------
    filters : (f, side, side)
    weights, bias : (m, k) and (k,), which turn an image's m pooled features into k scores
    pool : the side of a pooling block
    shape : the height and width of an image
    classes : the sorted labels, one for each score
    iterations : how many epochs, or passes over the data, it has had
    """

    filters: Floats
    weights: Floats
    bias: Floats
    pool: int
    shape: tuple[int, ...]
    classes: NDArray
    iterations: int = 0

    def probabilities(self, images: ArrayLike) -> Floats:
        """Return the (n, k) probabilities of the classes for (n, H, W) images."""
        images = convolution.as_images(images)
        if images.shape[1:] != self.shape:
            raise ValueError(f"Each image must have shape {self.shape}, not {images.shape[1:]}.")
        Z = convolution.features(images, self.filters, self.pool)
        return softmax(Z @ self.weights + self.bias)[0]

    def predict(self, images: ArrayLike) -> NDArray:
        """Return each image's most probable class."""
        return self.classes[self.probabilities(images).argmax(axis=1)]


def gradient(net: ConvNet, images: Floats, labels: Ints) -> tuple[float, list[Floats]]:
    """Return the mean cross-entropy, and its slopes by the filters, the weights and the bias.

    `labels` are positions in ``net.classes``.
    """
    n = len(images)
    maps = convolution.convolve(images, net.filters)
    Z = convolution.pool(maps, net.pool).clip(min=0).reshape(n, -1)
    targets = bases.one_hot(labels, np.arange(len(net.classes)))
    loss, by_scores = units.cross_entropy(Z @ net.weights + net.bias, targets)
    by_pooled = (by_scores @ net.weights.T) * (Z > 0)
    by_maps = convolution.pool_gradient(maps, by_pooled, net.pool)
    by_filters = convolution.filter_gradient(images, by_maps)
    return loss, [by_filters, Z.T @ by_scores, by_scores.sum(axis=0)]


def _brightest(images: Floats) -> float:
    """The largest pixel, unless dividing by it would leave most images too dim to learn from."""
    each = np.abs(images).max(axis=(1, 2))
    if each.any() and each.max() > 100 * (typical := np.median(each[each > 0])):
        raise ValueError(
            f"images[{each.argmax()}] has a pixel of size {each.max():g}, and a typical image's "
            f"largest is {typical:g}. Clip such pixels, or scale each image by itself."
        )
    return float(each.max()) or 1.0


@stepwise
def steps(
    images: ArrayLike,
    y: ArrayLike,
    filters: int = 12,
    *,
    side: int = 5,
    pool: int = 6,
    epochs: int = 6,
    rate: float = 0.03,
    rng: Seed = None,
) -> Iterator[ConvNet]:
    """Yield the untrained network, and then the network after each epoch. See `fit`."""
    images = convolution.as_images(images)
    classes, labels = as_labels(y, n=len(images))
    k = as_count(len(classes), "The number of classes in y", low=2)
    n, H, W = images.shape
    side = as_count(side, "side", high=min(H, W), why=f"the images are {H}×{W}")
    pool = as_count(pool, "pool", high=min(H, W) - side + 1, why="a block must fit in a map")
    f, epochs = as_count(filters, "filters"), as_count(epochs, "epochs", low=0)
    rate, rng = as_positive(rate, "rate"), np.random.default_rng(rng)

    # Train on pixels of at most 1, so that `rate` suits any unit. The filters absorb the scale.
    scale = _brightest(images)
    m = f * ((H - side + 1) // pool) * ((W - side + 1) // pool)
    theta = [rng.normal(0, 0.2 / side, (f, side, side)), np.zeros((m, k)), np.zeros(k)]
    net = ConvNet(theta[0], theta[1], theta[2], pool, (H, W), classes)

    velocities = [np.zeros_like(part) for part in theta]
    yield replace(net, filters=net.filters / scale)

    for epoch in range(1, epochs + 1):
        for rows in batches(n, BATCH_SIZE, rng):
            loss, slopes = gradient(net, images[rows] / scale, labels[rows])
            if not loss < 1e6:  # NaN fails too
                raise ValueError(f"Training blew up in epoch {epoch}. Use a rate below {rate:g}.")
            for j, slope in enumerate(slopes):
                velocities[j] = new_velocity(velocities[j], slope, rate, MOMENTUM)
                theta[j] = theta[j] + velocities[j]
            net = replace(net, filters=theta[0], weights=theta[1], bias=theta[2], iterations=epoch)
        yield replace(net, filters=net.filters / scale)


def fit(
    images: ArrayLike,
    y: ArrayLike,
    filters: int = 12,
    *,
    side: int = 5,
    pool: int = 6,
    epochs: int = 6,
    rate: float = 0.03,
    rng: Seed = None,
) -> ConvNet:
    """Learn side×side `filters`, pooled in blocks of `pool`, to predict y from (n, H, W) images.

    The background of an image should be near 0. Training always runs for all the `epochs`.

    >>> upright, flat = np.zeros((2, 4, 4))
    >>> upright[:, 1] = flat[1, :] = 1
    >>> net = fit([upright, flat], ["|", "-"], side=2, pool=3, epochs=100, rng=0)
    >>> net.predict([np.roll(upright, 1, axis=1)]).tolist()
    ['|']
    """
    run = steps(images, y, filters, side=side, pool=pool, epochs=epochs, rate=rate, rng=rng)
    return last(run)
