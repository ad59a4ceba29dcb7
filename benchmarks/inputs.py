"""Drawing the library benchmark's inputs, so that a new seed gives ones that nothing was tuned on.

A topic lists the kinds of input that it wants. The range of n is cut into one stratum for each, in
that order, so every seed has the same mix of small and large, narrow and wide.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.random import Generator
from scipy.sparse.csgraph import connected_components

from cs4786lib import datasets
from cs4786lib.clustering import spectral
from cs4786lib.datasets import Dataset
from cs4786lib.numerics.scaling import standardize

Size = Literal["classroom", "large"]
T = TypeVar("T")

MOST = 50_000
MOST_FOR_PAIRS = 5_500  # for methods that keep an n×n table
WIDTHS = {"narrow": (2, 8), "medium": (16, 100), "wide": (200, 800)}


@dataclass(frozen=True)
class Points:
    """The (n, d) points `X`, dense or sparse, with a class or a target `y` for each."""

    size: Size
    name: str
    X: Any
    y: np.ndarray

    def row(self, *details: str) -> tuple[Size, str]:
        """The size and the description that a `Case` takes."""
        return self.size, ", ".join([self.name, "{:,}×{:,}".format(*self.X.shape), *details])


def generator(seed: int, topic: str) -> Generator:
    """A topic's own stream, which is the same whichever other topics are run."""
    return np.random.default_rng([seed, *topic.encode()])


def between(rng: Generator, low: float, high: float) -> int:
    """A whole number from `low` to `high`, uniform on a log scale."""
    return round(low * (high / low) ** rng.random())


def pick(rng: Generator, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def sizes(
    rng: Generator, classroom: Sequence[T], large: Sequence[T] = (), most: int = MOST
) -> Iterator[tuple[Size, int, T]]:
    """Give each entry an n from a stratum of its own. The first entry gets the smallest."""
    ranges: list[tuple[Size, Sequence[T], int, int]] = [
        ("classroom", classroom, 300, 2000),
        ("large", large, min(10_000, most * 10 // 11), most),
    ]
    for size, entries, low, high in ranges:
        edges = np.geomspace(low, high, len(entries) + 1)
        for j, entry in enumerate(entries):
            yield size, between(rng, edges[j], edges[j + 1]), entry


def _thirds(X: np.ndarray, values: np.ndarray) -> Dataset:
    """Classes for points that have none: whether a value is low, middling or high."""
    return Dataset(X, np.digitize(values, np.quantile(values, [1 / 3, 2 / 3])))


def _penguins() -> Dataset:
    birds = datasets.penguins()
    return Dataset(standardize(birds.X), birds.y)


def _pixels() -> Dataset:
    colors = datasets.coffee().reshape(-1, 3)
    return _thirds(colors, np.arange(len(colors)))


def _swiss_roll(rng: Generator, n: int, d: int) -> Dataset:
    roll = datasets.swiss_roll(n, rng=rng)
    return _thirds(roll.X, roll.y[:, 0])


def _blobs(rng: Generator, n: int, d: int) -> Dataset:
    """Round clouds whose centers are typically 4 to 8 standard deviations apart."""
    centers = rng.normal(0, rng.uniform(4, 8) / np.sqrt(2 * d), (between(rng, 3, 10), d))
    return datasets.blobs(n, centers, rng=rng)


def _gaussian(rng: Generator, n: int, d: int) -> Dataset:
    """One cloud with correlated features, and classes from a noisy linear rule."""
    X, k = rng.normal(size=(n, d)) @ rng.normal(0, d**-0.5, (d, d)), between(rng, 3, 6)
    scores = X @ rng.normal(size=(d, k))
    return Dataset(X, (2 * scores / scores.std(axis=0) + rng.gumbel(size=(n, k))).argmax(axis=1))


def _crops(rng: Generator, n: int, d: int) -> Dataset:
    """Distinct 24×24 windows on MNIST's digits, averaged down to 8×8 unless d is wide."""
    mnist = _real("MNIST")
    windows = sliding_window_view(mnist.X.reshape(-1, 28, 28), (24, 24), axis=(1, 2))
    where = np.unravel_index(rng.choice(25 * len(windows), n, replace=False), windows.shape[:3])
    X = windows[where]
    if d < WIDTHS["wide"][0]:
        X = X.reshape(n, 8, 3, 8, 3).mean(axis=(2, 4))
    return Dataset(X.reshape(n, -1), mnist.y[where[0]])


REAL: dict[str, Callable[[], Dataset]] = {
    "penguins": _penguins,
    "pixels": _pixels,
    "digits": datasets.digits,
    "digit outlines": lambda: datasets.digit_views()["fourier"],
    "digit components": lambda: datasets.digit_views()["karhunen_loeve"],
    "digit pixels": lambda: datasets.digit_views()["pixels"],
    "garments": datasets.fashion,
    "MNIST": datasets.mnist,
}
GENERATED: dict[str, Callable[[Generator, int, int], Dataset]] = {
    "moons": lambda rng, n, d: datasets.moons(n, rng.uniform(0.1, 0.15), rng=rng),
    "Swiss roll": _swiss_roll,
    "blobs": _blobs,
    "Gaussian": _gaussian,
    "MNIST crops": _crops,
}
SOURCES = {
    "narrow": ("penguins", "pixels", "moons", "Swiss roll", "blobs"),
    "medium": ("digits", "digit outlines", "digit components", "MNIST crops", "blobs", "Gaussian"),
    "wide": ("garments", "MNIST", "digit pixels", "MNIST crops", "Gaussian"),
}


@cache
def _real(name: str) -> Dataset:
    return REAL[name]()


def draw(rng: Generator, size: Size, n: int, kind: str) -> Points:
    """n points of a `kind`: a width, as in "narrow", or a width and a source, as in "wide blobs".

    A real dataset that falls a little short of n rows may still be drawn, and is then used whole.
    """
    width, _, source = kind.partition(" ")
    enough = [s for s in SOURCES[width] if s in GENERATED or len(_real(s).X) >= 0.8 * n]
    name, d = source or pick(rng, enough), between(rng, *WIDTHS[width])
    data = GENERATED[name](rng, n, d) if name in GENERATED else _real(name)
    rows = rng.permutation(len(data.X))[:n]
    return Points(size, name, data.X[rows], data.y[rows])


def points(
    rng: Generator, classroom: Sequence[str], large: Sequence[str] = (), most: int = MOST
) -> Iterator[Points]:
    """`draw` each kind, at the `sizes` of its stratum."""
    for size, n, kind in sizes(rng, classroom, large, most):
        yield draw(rng, size, n, kind)


def untied(rng: Generator, data: Points) -> Points:
    """Add faint noise, so that no distances tie and no feature is constant."""
    return replace(data, X=data.X + rng.normal(0, 1e-3 * data.X.std(), data.X.shape))


def leading(data: Points, d: int) -> Points:
    """Keep d principal components, if there are more features than that."""
    if data.X.shape[1] <= d:
        return data
    centered = data.X - data.X.mean(axis=0)
    directions = np.linalg.eigh(centered.T @ centered)[1][:, -d:]
    return replace(data, name=f"{data.name} after PCA", X=centered @ directions)


def connected_graph(rng: Generator, X: np.ndarray) -> tuple[Any, int]:
    """The graph of about 10 neighbors, or of more if that falls apart, and their number."""
    count = between(rng, 8, 14)
    while connected_components(graph := spectral.nearest_graph(X, count))[0] > 1:
        count += count // 2
    return graph, count
