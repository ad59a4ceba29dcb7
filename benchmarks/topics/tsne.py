"""t-SNE beside scikit-learn and openTSNE, at one perplexity and for one number of steps.

Each library reports a KL of its own, from its own approximations. So none of those is used: every
embedding is judged by one function.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import openTSNE
from numpy.random import Generator
from sklearn.manifold import TSNE
from threadpoolctl import threadpool_info

from benchmarks.case import Case, randomized
from benchmarks.inputs import (
    Points,
    between,
    points,
)
from cs4786lib.reduction import tsne, tsne_fast

STEPS, EARLY = 600, 200


def _ours(X: np.ndarray, perplexity: int, seed: int) -> np.ndarray:
    model = tsne.fit(X, perplexity=perplexity, max_iter=STEPS, rng=seed)
    assert model.kl > 0  # computed on demand, and timed because the peers compute theirs
    return model.embedding


def _scikit_learn(X: np.ndarray, perplexity: int, seed: int) -> np.ndarray:
    return TSNE(perplexity=perplexity, max_iter=STEPS, random_state=seed).fit_transform(X)


def _open_tsne(X: np.ndarray, perplexity: int, seed: int) -> np.ndarray:
    """It keeps to one thread unless it is told how many the others may use."""
    threads = max(pool["num_threads"] for pool in threadpool_info())
    steps = {"early_exaggeration_iter": EARLY, "n_iter": STEPS - EARLY}
    peer = openTSNE.TSNE(perplexity=perplexity, n_jobs=threads, random_state=seed, **steps)
    return np.array(peer.fit(X))


def _judge(X: np.ndarray, perplexity: int) -> Callable[[np.ndarray], float]:
    """The KL over all pairs; where that is too large, with P on each point's nearest."""
    if len(X) > 5000:
        return partial(tsne_fast.kl, tsne.sparse_affinities(X, perplexity))
    P = tsne.affinities(X, perplexity)
    return lambda Y: tsne.kl(P, tsne.student_q(Y))


def _case(data: Points, perplexity: int) -> Case:
    task = data.X, perplexity
    kl = _judge(*task)
    peers = {"openTSNE": partial(_open_tsne, *task)}
    if data.size == "classroom":  # on large inputs it is far slower than openTSNE
        peers["scikit-learn"] = partial(_scikit_learn, *task)
    return randomized(
        f"t-SNE, {STEPS} steps",
        *data.row(f"perplexity {perplexity}"),
        partial(_ours, *task),
        peers,
        lambda Y: np.log(kl(Y.astype(float))),
        slack=0.01,  # local minima differ
    )


def cases(rng: Generator) -> Iterator[Case]:
    for data in points(rng, ["wide", "medium", "medium"], ["medium MNIST crops"], most=11_000):
        yield _case(data, between(rng, 20, 40))
