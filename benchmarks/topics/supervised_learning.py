"""Least squares, ridge and least absolute deviations beside scikit-learn."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator
from sklearn.linear_model import LinearRegression, QuantileRegressor, Ridge

from benchmarks.case import Case
from benchmarks.inputs import Points, Size, between, draw, sizes
from cs4786lib import datasets
from cs4786lib.learning import regression
from cs4786lib.numerics.scaling import standardize


def _squares(data: Points, penalty: float) -> Case:
    X, y = data.X, data.y

    def objective(w: np.ndarray, b: float) -> float:
        return ((y - X @ w - b) ** 2).sum() + penalty * w @ w

    def as_good(ours: regression.Linear, peer: Any) -> bool:
        theirs = objective(peer.coef_, peer.intercept_)
        return objective(ours.weights, ours.bias) <= theirs * (1 + 1e-9)

    peers = {} if penalty else {"lstsq": LinearRegression()}
    if penalty or np.linalg.matrix_rank(np.cov(X.T)) == X.shape[1]:
        peers["cholesky"] = Ridge(penalty, solver="cholesky")
    return Case(
        "Ridge regression" if penalty else "Least squares",
        *data.row(),
        partial(regression.fit, X, y, penalty),
        {f"scikit-learn ({solver})": partial(peer.fit, X, y) for solver, peer in peers.items()},
        as_good,
    )


def _absolute(data: Points) -> Case:
    X, y = data.X, data.y

    def total(model: Any) -> float:
        return np.abs(y - model.predict(X)).sum()

    solvers = ["highs-ipm", "highs-ds"] if data.size == "classroom" else ["highs-ipm"]
    peers = {solver: QuantileRegressor(alpha=0, solver=solver) for solver in solvers}
    return Case(
        "Least absolute deviations",
        *data.row(),
        partial(regression.least_absolute, X, y),
        {f"scikit-learn ({solver})": partial(peer.fit, X, y) for solver, peer in peers.items()},
        lambda ours, peer: total(ours) <= total(peer) * (1 + 1e-9),
    )


def _input(rng: Generator, size: Size, n: int, kind: str) -> Points:
    if kind.startswith("Ames"):
        sales = datasets.ames()
        price = sales.pop("Sale_Price") / 1000
        houses = standardize(np.column_stack([v for v in sales.values() if v.dtype == float]))
        rows, columns = rng.permutation(len(price))[:n], rng.permutation(houses.shape[1])
        columns = columns[: between(rng, *((3, 8) if "few" in kind else (20, 33)))]
        if "repeated" in kind:
            columns[-1] = columns[0]
        return Points(size, kind, houses[np.ix_(rows, columns)], price[rows])
    data = draw(rng, size, n, kind)
    signal = data.X @ rng.normal(size=data.X.shape[1])
    return replace(data, y=signal / signal.std() + rng.laplace(0, 0.5, len(signal)))


def cases(rng: Generator) -> Iterator[Case]:
    classroom = ["medium Gaussian", "Ames, a feature repeated", "Ames"]
    for plan in sizes(rng, classroom, ["narrow", "medium Gaussian"]):
        yield _squares(_input(rng, *plan), 0)
    for plan in sizes(rng, ["wide", "medium", "Ames"], ["wide", "medium", "medium"]):
        yield _squares(_input(rng, *plan), between(rng, 1, 30))
    for plan in sizes(rng, ["Ames, a few features", "narrow"], ["narrow"], most=15_000):
        yield _absolute(_input(rng, *plan))
