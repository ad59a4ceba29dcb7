"""Inference along a chain of hidden states: the recursions inside a hidden Markov model.

A[i, j] is the chance of moving from state i to state j, and the evidence eₜ(j) = p(xₜ | zₜ = j)
is all that these recursions know of the observations. Every array over states and time is (k, T),
one column for each step. The (T,) mask `firsts` marks the steps at which a sequence begins.

`forward` and `backward` rescale at each step, which keeps a belief's *largest* entry from
underflowing. Where some state falls hundreds of orders of magnitude behind, `log_chain` takes over.
"""

import numpy as np

from cs4786lib.numerics.compiled import Mask, Matrix, Vector, compiled
from cs4786lib.numerics.inputs import Floats, Ints
from cs4786lib.numerics.probability import level, log

TINY = 1e-100
"""While every chance is above this, whatever underflowed in one step cannot have mattered."""


@compiled
def forward(start: Vector, A: Matrix, evidence: Matrix, firsts: Mask) -> tuple[Floats, ...]:
    """Predict and update in turn. Return the predicted and filtered beliefs, and the (T,) cₜ.

    >>> forward([0.5, 0.5], [[0.7, 0.3], [0.3, 0.7]], [[0.9, 0.9], [0.2, 0.2]], [1, 0])[1].round(2)
    array([[0.82, 0.88],
           [0.18, 0.12]])
    """
    k, T = evidence.shape
    if len(start) != k or A.shape != (k, k) or len(firsts) != T or not firsts[0]:
        raise ValueError("evidence is (k, T), so pass k states, and T firsts that begin with True.")
    predicted, filtered, c = np.empty((k, T)), np.empty((k, T)), np.empty(T)
    for t in range(T):
        total = 0.0
        for j in range(k):
            chance = 0.0
            if firsts[t]:
                chance = start[j]
            else:
                for i in range(k):
                    chance += filtered[i, t - 1] * A[i, j]  # f⁻ₜ(j) = Σᵢ fₜ₋₁(i) Aᵢⱼ
            predicted[j, t] = chance
            total += chance * evidence[j, t]  # cₜ = Σⱼ f⁻ₜ(j) eₜ(j)
        c[t] = total
        for j in range(k):
            filtered[j, t] = predicted[j, t] * evidence[j, t] / total  # fₜ(j) = f⁻ₜ(j) eₜ(j) / cₜ
    return predicted, filtered, c


def underflowed(predicted: Floats, c: Floats, firsts: Mask) -> bool:
    """Whether `forward` may have lost a state that later proves to be the only one left."""
    return not (c.min() > TINY and predicted.min(initial=1, where=~firsts) > TINY)


@compiled
def backward(A: Matrix, evidence: Matrix, c: Vector, firsts: Mask) -> Floats:
    """Return βₜ(i) = p(xₜ₊₁ … x_T | zₜ = i), rescaled by the later cₜ so that γₜ = fₜ βₜ.

    >>> backward(np.eye(2), [[0.5, 0.9], [0.5, 0.1]], [0.5, 0.5], [1, 0])
    array([[1.8, 1. ],
           [0.2, 1. ]])
    """
    k, T = evidence.shape
    if A.shape != (k, k) or len(c) != T or len(firsts) != T:
        raise ValueError("evidence is (k, T), so A must be (k, k), and c and firsts (T,).")
    beta = np.ones((k, T))
    for t in range(T - 2, -1, -1):
        if not firsts[t + 1]:  # the last step of a sequence has no future to explain
            for i in range(k):
                future = 0.0
                for j in range(k):
                    future += A[i, j] * evidence[j, t + 1] * beta[j, t + 1]
                beta[i, t] = future / c[t + 1]
    return beta


def expected_moves(
    A: Floats, predicted: Floats, filtered: Floats, posteriors: Floats, firsts: Mask
) -> Floats:
    """Return the (k, k) sums over t of P(zₜ = i, zₜ₊₁ = j | x) = γₜ₊₁(j) fₜ(i) Aᵢⱼ / f⁻ₜ₊₁(j)."""
    # No move leads from one sequence into the next.
    ratios = np.divide(posteriors, predicted, out=np.zeros_like(predicted), where=~firsts)
    return A * (filtered[:, :-1] @ ratios[:, 1:].T)


def best_scores(start: Floats, A: Floats, log_evidence: Floats) -> Floats:
    """Viterbi's pass: log δₜ(j), the best path to state j at t, up to a constant in each column.

    It is the forward pass with each sum replaced by a maximum, in logarithms.

    >>> scores = best_scores(np.array([0.5, 0.5]), np.eye(2), np.log([[0.8, 1], [0.2, 1]]))
    >>> np.exp(scores - scores[0])
    array([[1.  , 1.  ],
           [0.25, 0.25]])
    """
    k, _ = np.shape(log_evidence)
    if np.shape(start) != (k,) or np.shape(A) != (k, k):
        raise ValueError(f"log_evidence has {k} rows, so start and A must be for {k} states.")
    return _best_scores(log(start), log(A), level(log_evidence)[0])


@compiled
def _best_scores(log_start: Vector, log_A: Matrix, log_evidence: Matrix) -> Floats:
    k, T = log_evidence.shape
    scores = np.empty((k, T))
    for t in range(T):
        top = -1e300
        for j in range(k):
            best = log_start[j] if t == 0 else -np.inf
            for i in range(k if t else 0):
                best = max(best, scores[i, t - 1] + log_A[i, j])
            scores[j, t] = log_evidence[j, t] + best  # δₜ(j) = eₜ(j) maxᵢ δₜ₋₁(i) Aᵢⱼ
            top = max(top, scores[j, t])
        for j in range(k):
            scores[j, t] -= top  # or one wild observation would drown all later digits
    return scores


def trace_back(A: Floats, scores: Floats) -> Ints:
    """Return the (T,) best path: end in the best state, then step back to each one's best source.

    These are the lecture's pointers. Only those on the path are needed, so they are found here.

    >>> trace_back(np.eye(2), np.log([[0.9, 0.4], [0.1, 0.6]]))
    array([1, 1])
    """
    if np.shape(A) != (len(scores), len(scores)):
        raise ValueError(f"scores has {len(scores)} rows, so A must be for {len(scores)} states.")
    return _trace_back(log(A), scores)


@compiled
def _trace_back(log_A: Matrix, scores: Matrix) -> Ints:
    k, T = scores.shape
    path = np.zeros(T, np.intp)
    path[-1] = scores[:, -1].argmax()
    for t in range(T - 2, -1, -1):
        best = -np.inf
        for i in range(k):
            route = scores[i, t] + log_A[i, path[t + 1]]
            if route > best:
                best, path[t] = route, i
    return path


def require_possible(log_chances: Floats) -> None:
    """Raise an error that names the first step whose entry in (T,) `log_chances` is −∞."""
    if (impossible := log_chances == -np.inf).any():
        t = impossible.argmax()
        raise ValueError(
            f"x[{t}] is impossible: no state that the model can be in at step {t} can emit it. "
            "Replace the zeros in start, transition or the emissions with small probabilities."
        )
