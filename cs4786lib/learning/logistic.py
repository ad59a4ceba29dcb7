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

from cs4786lib.learning._rough_newton import FEWEST_PARAMETERS, MOST_FOR_HESSIAN, rough_direction
from cs4786lib.learning.logistic_objective import Problem, evaluate, gradient, newton_direction
from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import (
    Features,
    Floats,
    Names,
    as_features,
    as_floats,
    as_labels,
    as_positive,
    as_stopping,
    as_weights,
    column_names,
)
from cs4786lib.numerics.probability import softmax
from cs4786lib.numerics.runs import last, stepwise
from cs4786lib.numerics.scaling import middle, usual_sizes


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
    names : those of the training columns, if they had any
    """

    classes: NDArray
    weights: Floats
    bias: Floats | float
    loss: float
    iterations: int
    converged: bool
    names: Names = None

    def scores(self, X: Features) -> Floats:
        """Return wᵀx + b for (m, d) points: (m,) log-odds for two classes, and (m, k) for more."""
        X = as_features(X, columns=len(self.weights), names=self.names)
        return X @ self.weights + self.bias

    def probabilities(self, X: Features) -> Floats:
        """Return P(y | x), (m, k), with a column for each of `classes`."""
        return softmax(_every_class(self.scores(X)))[0]

    def predict(self, X: Features) -> NDArray:
        """Return each point's most probable label, (m,)."""
        return self.classes[_every_class(self.scores(X)).argmax(axis=1)]


def prepare(
    X: Features, y: ArrayLike, penalty: float = 1, weights: ArrayLike | None = None
) -> tuple[Problem, NDArray, Floats]:
    """Check the arguments of `fit`. Return the problem, the classes and the origin of its points.

    The origin moves to the middle of the points. That changes only the bias, and keeps the digits.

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
    (n, d), origin = X.shape, middle(X)
    if sparse.issparse(X):  # only its nearly full columns have a middle other than 0
        ones = sparse.csr_array(np.ones((n, 1)))
        moved = X - ones @ sparse.csr_array(origin[None]) if origin.any() else X
        Z = sparse.hstack([moved, ones], "csr")
    else:
        Z = np.column_stack([X, np.ones(n)])
        Z -= np.append(origin, 0)
    scored = np.arange(1 if len(classes) == 2 else 0, len(classes))
    T = (scored[:, None] == labels).astype(float).T
    return Problem(Z, T, c, np.append(np.full(d, penalty), 0)), classes, origin


def separates(problem: Problem, direction: Floats, sizes: Floats) -> bool:
    """Whether moving θ along `direction` helps some point and hurts none, however far it goes.

    Harm is measured against a usual point's change, given the columns' usual `sizes`. Beside a
    remote point's gain, any harm would look like rounding.

    >>> separates(prepare([[1], [5]], [0, 1])[0], np.array([[1.0], [0.0]]), np.ones(2))
    True
    """
    change = problem.Z @ direction
    leads = (problem.T * change).sum(axis=1, keepdims=True) - _every_class(change)
    return bool(leads.max() > 0.1 and leads.min() > -1e-7 * (sizes @ np.abs(direction)).max())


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
        new_loss, P = evaluate(problem, there)
        if new_loss <= loss - 1e-4 * size * promise + 1e-14 * loss:  # allows for rounding
            return there, new_loss, P
    return theta, *evaluate(problem, theta)


@stepwise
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
    # Without a penalty the whole Hessian is needed, to tell whether a best fit exists at all.
    if not penalty and theta.size > MOST_FOR_HESSIAN:
        raise ValueError(
            f"With penalty=0 there may be at most {MOST_FOR_HESSIAN:,} parameters, "
            f"but there are {theta.size:,}. Use a penalty above 0."
        )
    sizes = None if penalty else usual_sizes(problem.Z)
    (loss, P), converged = evaluate(problem, theta), False
    for iteration in range(max_iter + 1):
        w, b = _weights_and_bias(theta, origin)
        yield Logistic(classes, w, b, loss, iteration, converged, column_names(X))
        if converged or iteration == max_iter:
            return
        slope, little = gradient(problem, theta, P), max(tol, 1e-12) * loss
        if penalty and theta.size > FEWEST_PARAMETERS:
            delta, believable = rough_direction(problem, P, slope, little)
        else:
            delta, believable = newton_direction(problem, P, slope), True
        if len(classes) > 2:  # raising every class's score alike would change no probability
            delta -= delta.mean(axis=1, keepdims=True)
        promise = -float(np.vdot(slope, delta))
        theta, loss, P = line_search(problem, theta, delta, loss, promise)
        if sizes is not None and any(separates(problem, v, sizes) for v in (theta, delta)):
            raise ValueError(
                "A flat boundary separates a class from another without error, so with "
                "penalty=0 the weights would grow forever. Use a penalty above 0."
            )
        converged = believable and promise <= little and _scores_rest(problem, theta, delta)


def _scores_rest(problem: Problem, theta: Floats, delta: Floats) -> bool:
    """One remote point can make a step promise little with far still to go. Its score shows it."""
    return bool((np.abs(problem.Z @ delta) < 0.1 + 1e-3 * np.abs(problem.Z @ theta)).all())


def _weights_and_bias(theta: Floats, origin: Floats) -> tuple[Floats, Floats | float]:
    """Split θ into w and b, for points that have not been moved to the `origin`."""
    w, b = theta[:-1], theta[-1] - origin @ theta[:-1]
    return (w[:, 0], float(b[0])) if len(b) == 1 else (w, b - b.mean())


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
