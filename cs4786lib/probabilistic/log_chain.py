"""Filtering and smoothing in logarithms, for chains that rescaling cannot follow.

A state can fall 400 orders of magnitude behind, and later prove the only one left. By then its
chance has underflowed to zero, but its logarithm is still an ordinary number. Each sum now costs k
exponentials, so `hmm` comes here only when `chain.underflowed`. The arrays are as in `chain`,
which has checked their shapes.
"""

import numpy as np

from cs4786lib.numerics.compiled import Mask, Matrix, Vector, compiled
from cs4786lib.numerics.inputs import Floats


@compiled
def _log_sum(a: float, b: float) -> float:
    """log(eᵃ + eᵇ). Past a gap of 40, the smaller term is below the last digit of the larger."""
    return max(a, b) + np.log1p(np.exp(-abs(a - b))) if abs(a - b) < 40 else max(a, b)


@compiled
def forward(
    log_start: Vector, log_A: Matrix, log_evidence: Matrix, firsts: Mask
) -> tuple[Floats, ...]:
    """Return the logarithms of what `chain.forward` does: f⁻ₜ, fₜ and cₜ."""
    k, T = log_evidence.shape
    predicted, filtered, c = np.full((k, T), -np.inf), np.empty((k, T)), np.full(T, -np.inf)
    for t in range(T):
        for j in range(k):
            if firsts[t]:
                predicted[j, t] = log_start[j]
            else:
                for i in range(k):
                    predicted[j, t] = _log_sum(predicted[j, t], filtered[i, t - 1] + log_A[i, j])
            c[t] = _log_sum(c[t], predicted[j, t] + log_evidence[j, t])
        for j in range(k):
            filtered[j, t] = predicted[j, t] + log_evidence[j, t] - c[t]
    return predicted, filtered, c


@compiled
def smooth(log_A: Matrix, predicted: Matrix, filtered: Matrix, firsts: Mask) -> tuple[Floats, ...]:
    """Return the posteriors γ and the expected moves, not as logarithms, from those of `forward`.

    The move from i to j has the chance γₜ₊₁(j) fₜ(i) Aᵢⱼ / f⁻ₜ₊₁(j), and γₜ(i) is its sum over j.
    """
    k, T = filtered.shape
    posteriors, moves = np.zeros((k, T)), np.zeros((k, k))
    for t in range(T - 1, -1, -1):
        for i in range(k):
            if t == T - 1 or firsts[t + 1]:
                posteriors[i, t] = np.exp(filtered[i, t])
                continue
            for j in range(k):
                if posteriors[j, t + 1] > 0 and log_A[i, j] > -np.inf:
                    came_from = np.exp(filtered[i, t] + log_A[i, j] - predicted[j, t + 1])
                    posteriors[i, t] += posteriors[j, t + 1] * came_from
                    moves[i, j] += posteriors[j, t + 1] * came_from
    return posteriors, moves
