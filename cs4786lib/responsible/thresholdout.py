"""Thresholdout: a holdout set that can be asked many questions without being overfitted.

A query gives each row a score, and its answer estimates the population's mean score. While the
training set and the holdout agree to within a noisy threshold, the answer is the training mean,
which the analyst knew already. Otherwise it is the holdout's mean plus noise.

There are two forms, both from Dwork, Feldman, Hardt, Pitassi, Reingold and Roth, "Generalization
in Adaptive Data Analysis and Holdout Reuse" (2015). `Laplace` is their Figure 1, and has a proof.
`gaussian` is a simpler rule, with the Gaussian noise of their experiments, and has none.

Like `privacy`, this is teaching code, and its noise is unseeded unless you pass `rng`.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cs4786lib.numerics.inputs import (
    Floats,
    Seed,
    as_count,
    as_floats,
    as_fraction,
    as_positive,
    by_name,
    column_names,
    with_nan,
)
from cs4786lib.responsible.privacy import BudgetSpent


def tolerance(n: int, n_queries: int, beta: float) -> float:
    """Return τ = √(ln(2m/β) / 2n), for m = `n_queries` queries *fixed before any is answered*.

    If the n rows are independent draws from the population and scores lie in [0, 1], then with
    probability at least 1 − β all m holdout means are within τ of the truth.

    >>> round(tolerance(10_000, 1000, 0.05), 4)
    0.023
    """
    n, m, beta = (
        as_count(n, "n"),
        as_count(n_queries, "n_queries"),
        as_fraction(beta, "beta", below=1),
    )
    return math.sqrt(math.log(2 * m / beta) / (2 * n))


def gaussian(
    train_means: ArrayLike,
    holdout_means: ArrayLike,
    threshold: float,
    sigma: float,
    *,
    rng: Seed = None,
) -> Floats:
    """Answer queries, given their means in two arrays of one shape. **This has no guarantee.**

    Where |holdout − train| > `threshold` + N(0, σ²), the answer is holdout + N(0, σ²), with a fresh
    draw; elsewhere it is the training mean. There is no budget, so repeating a query and averaging
    recovers the holdout's exact mean.

    >>> gaussian([0.80, 0.95], [0.79, 0.70], threshold=0.04, sigma=1e-6).round(3)
    array([0.8, 0.7])
    """
    train, held = as_floats(train_means, "train_means"), as_floats(holdout_means, "holdout_means")
    if train.shape != held.shape:
        raise ValueError(
            f"holdout_means must have train_means' shape, {train.shape}, but has {held.shape}."
        )
    threshold = as_positive(threshold, "threshold", or_zero=True)
    sigma = as_positive(sigma, "sigma", or_zero=True)
    eta, xi = np.random.default_rng(rng).normal(0, sigma, (2, *train.shape))
    return np.where(np.abs(held - train) > threshold + eta, held + xi, train)


class Laplace:
    """Thresholdout with Laplace noise and a budget of B answers from the holdout.

    However the queries are chosen, all the answers together are (`epsilon`, 0)-differentially
    private for the holdout's n rows, with ε = 2B / (σn). This needs each query to score every row
    *by itself*, and to do nothing else with the rows; and the holdout to be used in no other way.
    The training set is not protected. For answers that are also provably accurate, see `proven`.

    Parameters
    ----------
    train, holdout : arrays with one row for each example. Tables' columns are put in train's order
    threshold : T, the disagreement that is tolerated
    sigma : the *scale* σ of the answers' noise; the threshold's is 2σ, and each comparison's 4σ
    budget : B

    >>> guard = Laplace([1, 1, 1, 1], [1, 0, 0, 0], threshold=0.1, sigma=1e-6, budget=1)
    >>> round(guard.ask(lambda rows: rows), 3), guard.remaining
    (0.25, 0)
    """

    def __init__(
        self,
        train: ArrayLike,
        holdout: ArrayLike,
        *,
        threshold: float,
        sigma: float,
        budget: int,
        rng: Seed = None,
    ) -> None:
        holdout = by_name(holdout, column_names(train), "holdout")
        self._train, self._holdout = _as_rows(train, "train"), _as_rows(holdout, "holdout")
        self._threshold = as_positive(threshold, "threshold", or_zero=True)
        self._sigma = as_positive(sigma, "sigma")
        self._budget = self._remaining = as_count(budget, "budget")
        self._rng = np.random.default_rng(rng)
        self._noisy_threshold = self._threshold + self._noise(2)

    @property
    def epsilon(self) -> float:
        """The privacy cost of the whole budget, 2B / (σn)."""
        return 2 * self._budget / (self._sigma * len(self._holdout))

    @property
    def remaining(self) -> int:
        """How many more answers may come from the holdout."""
        return self._remaining

    def _noise(self, multiple: int) -> float:
        return float(self._rng.laplace(0, multiple * self._sigma))

    def ask(self, query: Callable[[Any], ArrayLike]) -> float:
        """Estimate the mean of `query`, which maps m rows to (m,) scores from 0 to 1.

        Once the budget is spent, every query raises `BudgetSpent`. A score outside [0, 1] is an
        error on the training set. On the holdout an error would leak, so there the score is
        clipped, and a missing one counts as 0.
        """
        if self._remaining == 0:
            raise BudgetSpent(
                f"The holdout has given its {self._budget} answers. Further queries need new data."
            )
        scores = _scores(query, self._train)
        if not (inside := (scores >= 0) & (scores <= 1)).all():
            raise ValueError(
                f"query must give scores from 0 to 1, but gave {scores[~inside][0]:g}. "
                "Rescale it by bounds that you know in advance."
            )
        train = float(scores.mean())
        held = float(np.fmin(np.fmax(_scores(query, self._holdout), 0), 1).mean())

        if abs(held - train) <= self._noisy_threshold + self._noise(4):
            return train
        self._remaining -= 1
        self._noisy_threshold = self._threshold + self._noise(2)
        return held + self._noise(1)


def _as_rows(data: ArrayLike, name: str) -> np.ndarray:
    rows = (data if isinstance(data, np.ma.MaskedArray) else np.asarray(data)).view()
    if rows.ndim == 0 or len(rows) == 0:
        raise ValueError(f"{name} must have at least one row, but has shape {rows.shape}.")
    rows.flags.writeable = False  # so that a query cannot change the caller's data
    return rows


def _scores(query: Callable[[Any], ArrayLike], rows: np.ndarray) -> Floats:
    scores = with_nan(query(rows))
    if scores.shape != (len(rows),):
        raise ValueError(
            f"query must give one score for each row, shape ({len(rows)},), "
            f"but gave shape {scores.shape}. Do not average the scores yourself."
        )
    return scores


@dataclass(frozen=True)
class Settings:
    """A `threshold` and `sigma` for `Laplace`, and a number `n` of holdout rows that suffices."""

    threshold: float
    sigma: float
    n: int


def proven(tau: float, beta: float, n_queries: int, budget: int) -> Settings:
    """Return the settings of the paper's Theorem 25, for m = `n_queries` adaptive queries:

        T = 3τ/4,    σ = τ / (96·ln(4m/β)),    n ≥ 16B / (στ).

    Let the holdout's rows be independent draws from the population, independent of the training
    set too. Call a query overfitted if its training mean is more than τ/2 from the truth. Then,
    with probability at least 1 − β, every query that comes before the Bth overfitted one is
    answered to within τ. (The paper also has a bound in √B, which wins when B is very large.)

    >>> f"{proven(0.05, 0.05, n_queries=1000, budget=10).n:.1e}"
    '6.9e+07'
    """
    tau, beta = as_fraction(tau, "tau", below=1), as_fraction(beta, "beta", below=1)
    m = as_count(n_queries, "n_queries")
    budget = as_count(budget, "budget", high=m, why="the number of queries")
    sigma = tau / (96 * math.log(4 * m / beta))
    # The theorem's other demand, n ≥ 64·ln(12m/β) / τ², is always weaker than this one.
    return Settings(3 * tau / 4, sigma, math.ceil(16 * budget / (sigma * tau)))
