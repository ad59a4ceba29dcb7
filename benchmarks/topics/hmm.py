"""Hidden Markov models beside both of hmmlearn's implementations, which are compiled."""

import logging
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from hmmlearn.hmm import CategoricalHMM, GaussianHMM, PoissonHMM
from numpy.random import Generator

from benchmarks.case import Case
from benchmarks.inputs import Size, between, sizes
from cs4786lib import datasets
from cs4786lib.probabilistic import hmm

WAYS = ("scaling", "log")
ITERATIONS = 10

logging.getLogger("hmmlearn").setLevel(logging.ERROR)


def _peer(model: hmm.HMM, way: str) -> Any:
    k, emission = len(model.start), model.emission
    options = {"implementation": way, "init_params": "", "n_iter": ITERATIONS, "tol": -np.inf}
    if isinstance(emission, hmm.Categorical):
        peer = CategoricalHMM(k, **options)
        peer.emissionprob_ = emission.probabilities
    elif isinstance(emission, hmm.Poisson):
        peer = PoissonHMM(k, **options)
        peer.lambdas_ = emission.rates[:, None]
    else:
        peer = GaussianHMM(k, "full", covars_prior=0, **options)
        peer.means_, peer.covars_ = emission.means, emission.covariances
    peer.startprob_, peer.transmat_ = model.start, model.transition
    return peer


def _learn(model: hmm.HMM, way: str, X: np.ndarray, lengths: list[int] | None) -> float:
    return _peer(model, way).fit(X, lengths).score(X, lengths)


def _learning(
    size: Size, data: str, model: hmm.HMM, x: np.ndarray, lengths: list[int] | None = None
) -> Case:
    k, X = len(model.start), x.reshape(len(x), -1)
    return Case(
        f"Baum-Welch, {ITERATIONS} iterations",
        size,
        f"{data}, T={len(x):,}, k={k}",
        partial(hmm.fit, x, k, init=model, lengths=lengths, max_iter=ITERATIONS, tol=0),
        {f"hmmlearn ({way})": partial(_learn, model, way, X, lengths) for way in WAYS},
        lambda ours, peer: np.isclose(ours.log_likelihood, peer, rtol=1e-8),
    )


def _inference(rng: Generator, size: Size, T: int, name: str, model: hmm.HMM) -> Iterator[Case]:
    x = hmm.sample(model, T, rng)[1]
    X, data = x.reshape(T, -1), f"{name}, T={T:,}, k={len(model.start)}"
    yield Case(
        "Forward-backward",
        size,
        data,
        partial(hmm.forward_backward, model, x),
        {f"hmmlearn ({way})": partial(_peer(model, way).predict_proba, X) for way in WAYS},
        lambda ours, peer: np.allclose(ours.posteriors, peer, atol=1e-6),
    )
    yield Case(
        "Viterbi",
        size,
        data,
        partial(hmm.viterbi, model, x),
        {"hmmlearn": partial(_peer(model, "log").decode, X)},
        lambda ours, peer: np.allclose(
            [ours.log_joint, hmm.log_joint(model, x, ours.path)], peer[0], rtol=1e-10
        ),
    )


def _model(rng: Generator, kind: str) -> hmm.HMM:
    k, stay = between(rng, 2, 6), rng.uniform(0.7, 0.95)
    emission: hmm.Emission
    if kind == "counts":
        emission = hmm.Poisson(rng.uniform(5, 12, k).cumsum())
    elif kind == "vectors":
        d = between(rng, 2, 10)
        emission = hmm.Gaussian(rng.normal(size=(k, d)), np.stack([np.eye(d)] * k))
    else:
        emission = hmm.Categorical(rng.dirichlet(np.ones(between(rng, 6, 30)), k))
    moves = stay * np.eye(k) + (1 - stay) * rng.dirichlet(np.full(k, 5), k)
    return hmm.HMM(np.full(k, 1 / k), moves, emission)


def _drawn_learning(rng: Generator, size: Size, T: int, kind: str) -> Case:
    if kind == "Moby-Dick":
        text = datasets.moby_dick().lower()
        first = rng.integers(len(text) - T)
        letters = np.unique(list(text[first : first + T]), return_inverse=True)[1]
        start = hmm.random_start(letters, between(rng, 2, 4), hmm.Categorical, rng)
        return _learning(size, kind, start, letters)
    model = _model(rng, kind)
    if kind == "words":
        lengths = rng.integers(5, 16, T // 10).tolist()
        x = hmm.sample(model, sum(lengths), rng)[1]
        return _learning(size, f"{len(lengths):,} words", model, x, lengths)
    return _learning(size, kind, model, hmm.sample(model, T, rng)[1])


def cases(rng: Generator) -> Iterator[Case]:
    yield _learning("classroom", "earthquakes", _model(rng, "counts"), datasets.earthquakes()[1])
    classroom = ["words", "vectors", "Moby-Dick", "words"]
    for plan in sizes(rng, classroom, ["counts", "vectors", "Moby-Dick"]):
        yield _drawn_learning(rng, *plan)
    kinds = ["vectors", "symbols", "counts"]
    for size, T, kind in sizes(rng, kinds, kinds):
        yield from _inference(rng, size, T, kind, _model(rng, kind))
    for size, T, _ in sizes(rng, [], range(2)):
        leave, rate = 1 / between(rng, 300, 3000), rng.uniform(5, 20)
        A, rates = np.array([[1 - leave, leave], [0, 1]]), np.array([rate, 1.2 * rate])
        one_way = hmm.HMM(np.array([1.0, 0]), A, hmm.Poisson(rates))
        yield next(_inference(rng, size, T, "a state never left", one_way))
