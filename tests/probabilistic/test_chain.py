import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax

from cs4786lib.numerics.probability import log
from cs4786lib.probabilistic import chain, hmm

SIZES = [(2, 700), (4, 3500), (7, 300), (12, 500), (20, 200), (35, 200)]
GRAPHS = {
    "any move": lambda k: np.ones((k, k)),
    "rare moves": lambda k: np.eye(k) + 1e-290,
    "left to right": lambda k: 50 * np.eye(k) + np.eye(k, k=1),
    "a ring": lambda k: np.eye(k) + np.roll(np.eye(k), 1, axis=1),
    "a cycle": lambda k: np.roll(np.eye(k), 1, axis=1),
}


def problem(graph, k, T, spread):
    """A start, transitions, and evidence that rules out a few states but never all."""
    rng = np.random.default_rng(T)
    A = GRAPHS[graph](k) * rng.uniform(0.1, 1, (k, k))
    evidence = rng.normal(-50, spread, (k, T))
    evidence[0, T // 2] = -np.inf
    return rng.dirichlet(np.ones(k)), A / A.sum(axis=1, keepdims=True), evidence


class Given(hmm.Poisson):
    """Takes the table of log evidence itself as the observations."""

    def log_evidence(self, x):
        return x


def by_the_book(start, A, evidence):
    """One sequence's α and β in logarithms, never rescaled. Return f, γ, the moves and log p(x)."""
    log_A, alpha, beta = log(A), [log(start) + evidence[0]], [np.zeros(len(A))]
    for forth, back in zip(evidence[1:], evidence[:0:-1], strict=True):
        alpha.append(np.logaddexp.reduce(alpha[-1][:, None] + log_A) + forth)
        beta.append(np.logaddexp.reduce(log_A + back + beta[-1], axis=1))
    alpha, beta = np.array(alpha), np.array(beta[::-1])
    total = np.logaddexp.reduce(alpha[-1])
    pairs = alpha[:-1, :, None] + log_A + (evidence + beta)[1:, None]
    return softmax(alpha, 1), softmax(alpha + beta, 1), np.exp(pairs - total).sum(axis=0), total


@pytest.mark.parametrize("graph", GRAPHS)
@pytest.mark.parametrize(("k", "T"), SIZES)
@pytest.mark.parametrize(("spread", "length"), [(1, None), (300, None), (3, 9), (30, 170)])
def test_both_passes_equal_the_recursions_in_logarithms(graph, k, T, spread, length):
    start, A, evidence = problem(graph, k, T, spread)
    pieces = np.split(evidence.T, range(length or T, T, length or T))
    model = hmm.HMM(start, A, Given(np.ones(k)))
    got = hmm.forward_backward(model, evidence.T, [len(piece) for piece in pieces])
    filtered, posteriors, moves, totals = zip(
        *(by_the_book(start, A, e) for e in pieces), strict=True
    )
    assert_allclose(got.filtered, np.vstack(filtered), atol=1e-8)
    assert_allclose(got.posteriors, np.vstack(posteriors), atol=1e-8)
    assert_allclose(got.moves, sum(moves), rtol=1e-7, atol=1e-8)
    assert got.log_likelihood == pytest.approx(sum(totals), rel=1e-12)


def test_the_loops_refuse_shapes_that_do_not_fit():
    A, evidence = np.eye(2), np.ones((2, 3))
    for call in (
        lambda: chain.forward([1, 0], A, evidence.T, [True, False]),
        lambda: chain.forward([1, 0], A, evidence, [False] * 3),
        lambda: chain.backward(A, evidence, [1, 1], [True, False, False]),
        lambda: chain.best_scores([1, 0], A, evidence.T),
        lambda: chain.trace_back(A, evidence.T),
    ):
        with pytest.raises(ValueError, match=r"must|pass k states"):
            call()


@pytest.mark.parametrize("graph", GRAPHS)
@pytest.mark.parametrize(("k", "T"), [(3, 1), *SIZES])
def test_viterbi_equals_the_one_step_recursion(graph, k, T):
    start, A, evidence = problem(graph, k, T, spread=2)
    best, pointers = log(start) + evidence[:, 0], []
    for column in evidence.T[1:]:
        routes = best[:, None] + log(A)
        pointers.append(routes.argmax(axis=0))
        best = routes.max(axis=0) + column
    path = [best.argmax()]
    for sources in reversed(pointers):
        path.append(sources[path[-1]])
    assert_array_equal(chain.trace_back(A, chain.best_scores(start, A, evidence)), path[::-1])
