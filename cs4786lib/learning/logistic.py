"""Logistic regression: a discriminative classifier, which models only P(y | x).

With two classes, P(second class | x) = sigmoid(wᵀx + b), where sigmoid(s) = 1 / (1 + e⁻ˢ). With
more, each class has a score of its own, and P(c | x) = exp(w_cᵀx + b_c) / Σₐ exp(wₐᵀx + bₐ), the
softmax. Fitting minimizes the convex function

    J(w, b) = −Σᵢ cᵢ log P(yᵢ | xᵢ) + λ‖w‖²/2

by Newton's method. cᵢ is point i's weight, and λ the `penalty`. The derivatives are worked out in
`logistic_objective`.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.special import expit

from cs4786lib.learning import logistic_objective
from cs4786lib.learning.logistic_objective import Problem
from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import (
    Features,
    Floats,
    as_features,
    as_floats,
    as_labels,
    as_positive,
    as_stopping,
    as_weights,
)
from cs4786lib.numerics.probability import softmax
from cs4786lib.numerics.runs import last
from cs4786lib.numerics.scaling import center_weighted

MAX_UNPENALIZED_PARAMETERS = 2000
"""Without a penalty the whole Hessian is needed, to tell whether a best fit exists at all."""


def sigmoid(scores: ArrayLike) -> Floats:
    """Return sigmoid(s) = 1 / (1 + e⁻ˢ), the probability whose log-odds is s.

    >>> sigmoid([-1000, 0, np.log(3)])
    array([0.  , 0.5 , 0.75])
    """
    return expit(as_floats(scores, "scores"))


def _every_class(scores: Floats) -> Floats:
    """(n, k) scores, with the zeros that the first of two classes leaves unsaid."""
    scores = scores.reshape(len(scores), -1)
    return scores if scores.shape[1] > 1 else np.vstack([np.zeros(len(scores)), scores.T]).T


@frozen
class Logistic:
    """A fitted classifier.

    Attributes
    ----------
    classes : (k,), the labels, sorted
    weights : (d,) for two classes, pointing toward the second; (d, k) for more
    bias : a float for two classes; (k,) for more
    loss : J, the summed, penalized loss on the training points
    iterations : how many of Newton's steps led to it
    converged : whether Newton's method has settled
    """

    classes: NDArray
    weights: Floats
    bias: Floats | float
    loss: float
    iterations: int
    converged: bool

    def scores(self, X: Features) -> Floats:
        """Return wᵀx + b for (m, d) points: (m,) log-odds for two classes, and (m, k) for more."""
        return as_features(X, columns=len(self.weights)) @ self.weights + self.bias

    def probabilities(self, X: Features) -> Floats:
        """Return P(y | x), (m, k), with a column for each of `classes`."""
        return softmax(np.asfortranarray(_every_class(self.scores(X))))[0]

    def predict(self, X: Features) -> NDArray:
        """Return each point's most probable label, (m,)."""
        return self.classes[_every_class(self.scores(X)).argmax(axis=1)]


def prepare(
    X: Features, y: ArrayLike, penalty: float = 1, weights: ArrayLike | None = None
) -> tuple[Problem, NDArray, Floats]:
    """Check the arguments of `fit`. Return the problem, the classes and the origin of its points.

    Dense points are centered. That changes only the bias, and keeps digits far from the origin.

    >>> prepare([[1], [5]], ["no", "yes"])[0].Z
    array([[-2.,  1.],
           [ 2.,  1.]])
    """
    X, penalty = as_features(X), as_positive(penalty, "penalty", or_zero=True)
    classes, labels = as_labels(y, n=X.shape[0])
    c = as_weights(weights, len(labels))
    if not c.all():
        X, (classes, labels), c = X[c > 0], as_labels(classes[labels[c > 0]]), c[c > 0]
    if len(classes) < 2:
        raise ValueError(f"y needs points of at least two classes, but has only {classes[0]}.")
    n, d = X.shape
    if sparse.issparse(X):
        Z, origin = sparse.hstack([X, sparse.csr_array(np.ones((n, 1)))], "csr"), np.zeros(d)
    else:
        Z = np.empty((n, d + 1), order="F")
        Z[:, -1], origin = 1, center_weighted(X, c, out=Z[:, :-1])[1]
    scored = np.arange(1 if len(classes) == 2 else 0, len(classes))
    T = (scored[:, None] == labels).astype(float).T
    return Problem(Z, T, c, np.append(np.full(d, penalty), 0)), classes, origin


def separates(problem: Problem, direction: Floats) -> bool:
    """Whether moving θ along `direction` helps some point and hurts none, however far it goes.

    >>> separates(prepare([[1], [5]], [0, 1])[0], np.array([[1.0], [0.0]]))
    True
    """
    change = problem.scores(direction)
    leads = (problem.T * change).sum(axis=1, keepdims=True) - _every_class(change)
    return bool(leads.max() > 0.1 and leads.min() > -1e-7)


def line_search(
    problem: Problem, theta: Floats, direction: Floats, loss: float, promise: float
) -> tuple[Floats, float, Floats]:
    """Halve `direction` until the loss falls by a fair part of the `promise` that its slope makes.

    Return the new θ, its loss and its probabilities.

    >>> problem = prepare([[1], [5]], [0, 1])[0]
    >>> line_search(problem, np.zeros((2, 1)), np.array([[4.0], [0.0]]), 1.386, 8)[0].ravel()
    array([1., 0.])
    """
    for halvings in range(60):
        size = 0.5**halvings
        there = theta + size * direction
        new_loss, P = logistic_objective.evaluate(problem, there)
        if new_loss <= loss - 1e-4 * size * promise + 1e-14 * loss:  # allows for rounding
            return there, new_loss, P
    return theta, *logistic_objective.evaluate(problem, theta)


def steps(
    X: Features,
    y: ArrayLike,
    penalty: float = 1,
    *,
    weights: ArrayLike | None = None,
    max_iter: int = 100,
    tol: float = 1e-6,
) -> Iterator[Logistic]:
    """Yield the model at w = 0, b = 0, and then after each of Newton's steps. See `fit`.

    >>> [round(model.loss, 4) for model in steps([[0], [1], [2], [3]], [0, 1, 0, 1])][:3]
    [2.7726, 2.5483, 2.5483]
    """
    problem, classes, origin = prepare(X, y, penalty, weights)
    max_iter, tol = as_stopping(max_iter, tol)
    theta = np.zeros((problem.Z.shape[1], problem.T.shape[1]))
    if not penalty and theta.size > MAX_UNPENALIZED_PARAMETERS:
        raise ValueError(
            f"With penalty=0 there may be at most {MAX_UNPENALIZED_PARAMETERS:,} parameters, "
            f"but there are {theta.size:,}. Use a penalty above 0."
        )
    exact = theta.size <= 120 or not penalty
    solve = (
        logistic_objective.newton_direction if exact else logistic_objective.approximate_direction
    )

    def model(theta: Floats, loss: float, iterations: int, converged: bool) -> Logistic:
        w, b = theta[:-1], theta[-1] - origin @ theta[:-1]
        if len(classes) == 2:
            return Logistic(classes, w[:, 0], float(b[0]), loss, iterations, converged)
        return Logistic(classes, w, b - b.mean(), loss, iterations, converged)

    def run(theta: Floats) -> Iterator[Logistic]:
        loss, P = logistic_objective.evaluate(problem, theta)
        yield model(theta, loss, 0, False)
        for iteration in range(1, max_iter + 1):
            slope = logistic_objective.gradient(problem, theta, P)
            direction = solve(problem, P, slope)
            if len(classes) > 2:  # raising every class's score alike would change no probability
                direction -= direction.mean(axis=1, keepdims=True)
            promise = -float(np.vdot(slope, direction))
            theta, loss, P = line_search(problem, theta, direction, loss, promise)
            if not penalty and (separates(problem, theta) or separates(problem, direction)):
                raise ValueError(
                    "A flat boundary separates a class from another without error, so with "
                    "penalty=0 the weights would grow forever. Use a penalty above 0."
                )
            # One remote point can make a step promise little, though there is still far to go.
            converged = promise <= 1e-12 * loss or bool(
                promise <= tol * loss and np.abs(problem.scores(direction)).max() < 0.1
            )
            yield model(theta, loss, iteration, converged)
            if converged:
                return

    return run(theta)


def fit(
    X: Features,
    y: ArrayLike,
    penalty: float = 1,
    *,
    weights: ArrayLike | None = None,
    max_iter: int = 100,
    tol: float = 1e-6,
) -> Logistic:
    """Fit P(y | x) to (n, d) points, dense or sparse, and (n,) labels, numbers or strings.

    The bias is not penalized. A point with weight 2 in the (n,) `weights` counts as two copies of
    it, and one with weight 0 as absent. Newton's method stops after a step that promised to lower
    the loss by less than the fraction `tol`. With ``penalty=0``, separable classes have no best
    fit, and raise a ValueError.

    >>> model = fit([[0], [1], [4], [5]], ["no", "no", "yes", "yes"])
    >>> model.predict([[2], [3]]).tolist(), model.probabilities([[2.5]]).round(6)
    (['no', 'yes'], array([[0.5, 0.5]]))
    """
    return last(steps(X, y, penalty, weights=weights, max_iter=max_iter, tol=tol))
