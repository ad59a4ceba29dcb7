"""Spectral clustering of a given graph, beside scikit-learn's solvers."""

import warnings
from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.random import Generator
from sklearn.cluster import spectral_clustering

from benchmarks.case import Case, randomized
from benchmarks.inputs import Size, between, connected_graph, draw, sizes
from cs4786lib import datasets
from cs4786lib.clustering import spectral
from cs4786lib.numerics.inputs import Matrix


def _peer(A: Matrix, k: int, solver: str, seed: int) -> np.ndarray:
    with warnings.catch_warnings(action="ignore"):  # LOBPCG often stops short of its tolerance
        return spectral_clustering(A, n_clusters=k, eigen_solver=solver, random_state=seed)


def _graph(rng: Generator, size: Size, n: int, kind: str) -> tuple[str, Matrix, int]:
    if kind == "communities":
        k = between(rng, 3, 10)
        return kind, datasets.communities(n, k, between(rng, 4, 6), 1, rng=rng)[0], k
    if kind == "dense":
        moons = draw(rng, size, n, "narrow moons").X
        return "moons, dense", spectral.gaussian_graph(moons, rng.uniform(0.1, 0.2)), 2
    data = draw(rng, size, n, kind)
    return f"neighbors in {data.name}", connected_graph(rng, data.X)[0], len(set(data.y))


def _case(rng: Generator, size: Size, n: int, kind: str) -> Case:
    name, A, k = _graph(rng, size, n, kind)
    solvers = ["arpack", "lobpcg"]
    # Each solver suits one kind of large graph: LOBPCG crawls on a surface, and ARPACK factors
    # the matrix, which fills in on a social network.
    if size == "large":
        solvers = ["lobpcg" if kind == "communities" else "arpack"]
    return randomized(
        "Spectral clustering",
        size,
        f"{name}, {A.shape[0]:,} nodes, k={k}",
        lambda seed: spectral.fit(A, k, rng=seed).labels,
        {f"scikit-learn ({solver})": partial(_peer, A, k, solver) for solver in solvers},
        lambda labels: np.log(spectral.normalized_cut(A, labels)),
        slack=0.02,
    )


def cases(rng: Generator) -> Iterator[Case]:
    large = ["narrow moons", "communities", "narrow Swiss roll"]
    for plan in sizes(rng, ["communities", "wide", "dense", "medium"], large):
        yield _case(rng, *plan)
