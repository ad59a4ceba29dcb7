"""Learning under a fairness constraint: the fewest mistakes, subject to a gap of at most `slack`.

Put a price on each constraint. The Lagrangian is then a sum over people of the cost of saying yes,
and minimizing it is an ordinary weighted classification. So take turns: find the best lottery among
the classifiers so far, read off its prices, and fit a logistic regression to those costs.

The result meets the constraint on the training data, in expectation over the lottery, and decides
without being told anyone's group. It need not be the most accurate such lottery, since logistic
regression only approximates the cheapest classifier. On new data the gaps carry sampling error.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from cs4786lib.learning import logistic
from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import (
    Floats,
    Ints,
    Names,
    Seed,
    as_points,
    as_positive,
    as_stopping,
    column_names,
)
from cs4786lib.numerics.runs import last, stepwise
from cs4786lib.responsible import fairness, lottery


@frozen
class RandomizedClassifier:
    """A lottery among m linear classifiers. Classifier j says yes where wⱼᵀx + bⱼ > 0.

    Attributes
    ----------
    weights, biases : (d, m) and (m,)
    shares : (m,), the probability of using each classifier
    iterations : how many lotteries have been found, this one included
    converged : whether the next classifier fitted failed to undercut this lottery
    names : those of the training columns, if they had any
    """

    weights: Floats
    biases: Floats
    shares: Floats
    iterations: int
    converged: bool
    names: Names = None

    def chances(self, X: ArrayLike) -> Floats:
        """(n,): the probability of a yes for each of the (n, d) points."""
        X = as_points(X, columns=len(self.weights), names=self.names)
        votes = X @ self.weights + self.biases > 0
        return np.where(votes.all(axis=1), 1, votes @ self.shares).clip(0, 1)

    def predict(self, X: ArrayLike, rng: Seed = None) -> Ints:
        """(n,): draw a classifier afresh for each point, and return its decision as 0 or 1."""
        chances = self.chances(X)
        return (np.random.default_rng(rng).random(len(chances)) < chances).astype(np.intp)


def cheapest(X: Floats, costs: Floats, penalty: float = 1) -> tuple[Floats, float]:
    """Return the weights and bias of a classifier whose yeses have a low total of the (n,) `costs`.

    A yes is wanted where its cost is negative, and the wrong answer loses |cost|. Logistic
    regression with those labels and weights finds a direction, and the bias is then set exactly.

    >>> w, b = cheapest(np.array([[0.0], [1], [2], [3]]), np.array([1.0, 1, -1, -1]))
    >>> round(float(-b / w[0]), 6)
    1.5
    """
    if costs.min() >= 0 or costs.max() <= 0:
        return np.zeros(X.shape[1]), 1.0 if costs.min() < 0 else -1.0
    stakes = np.abs(costs)
    w = logistic.fit(X, costs < 0, penalty, weights=stakes / stakes.mean(), tol=1e-3).weights
    scores, rank = np.unique(X @ w, return_inverse=True)
    refused = np.r_[0, np.bincount(rank, costs).cumsum()]  # the cost avoided below each cut
    cuts = np.r_[-np.inf, (scores[:-1] + scores[1:]) / 2, np.inf]
    return w, -float(cuts[refused.argmax()])


@stepwise
def steps(
    X: ArrayLike,
    y: ArrayLike,
    group: ArrayLike,
    criterion: str = "demographic_parity",
    slack: float = 0.01,
    *,
    penalty: float = 1,
    max_iter: int = 50,
    tol: float = 1e-4,
) -> Iterator[RandomizedClassifier]:
    """Yield the best lottery after each new classifier. Each meets the constraint. See `fit`.

    No start is yielded: the first lottery already draws on a fitted classifier.

    >>> len(list(steps([[0], [1], [0], [1]], [0, 1, 0, 1], ["a", "a", "b", "b"])))
    1
    """
    y, groups, t = fairness.as_people(y, group)
    names, X, g = column_names(X), as_points(X, rows=len(y), of="people"), len(groups)
    max_iter, tol = as_stopping(max_iter, tol, fewest=1)
    slack, penalty = (
        as_positive(slack, "slack", or_zero=True),
        as_positive(penalty, "penalty", or_zero=True),
    )
    rate_weights = lottery.rate_weights(fairness.tally(y, t, g), criterion, groups)

    def selection(w: Floats, b: float) -> Floats:
        return fairness.tally(y, t, g, X @ w + b > 0)

    # "Always no" and "always yes" have no gap, so some lottery is always fair enough.
    nothing = np.zeros(X.shape[1])
    rules = [(nothing, -1.0), (nothing, 1.0), cheapest(X, np.where(y, -1.0, 1.0), penalty)]
    selected = [selection(*rule) for rule in rules]

    for iteration in range(1, max_iter + 1):
        best = lottery.best(np.array(selected), rate_weights, slack)
        rules.append(cheapest(X, best.costs[t, y], penalty))
        selected.append(selection(*rules[-1]))
        *paid, offer = (np.array(selected) * best.costs).sum(axis=(1, 2))
        converged = bool(offer >= best.shares @ paid - tol * len(y) - 1e-9)

        used = np.flatnonzero(best.shares > 1e-12)
        weights, biases = zip(*(rules[j] for j in used), strict=True)
        lots = np.column_stack(weights), np.array(biases), best.shares[used]
        yield RandomizedClassifier(*lots, iteration, converged, names)
        if converged:
            return


def fit(
    X: ArrayLike,
    y: ArrayLike,
    group: ArrayLike,
    criterion: str = "demographic_parity",
    slack: float = 0.01,
    *,
    penalty: float = 1,
    max_iter: int = 50,
    tol: float = 1e-4,
) -> RandomizedClassifier:
    """Learn to predict the (n,) 0/1 `y` from (n, d) `X`, with a training gap of at most `slack`.

    `criterion` is "demographic_parity", "equal_opportunity" or "equalized_odds", across the values
    of the (n,) `group`. `penalty` goes to `logistic.fit`. The search stops when a new classifier
    undercuts the lottery by less than `tol` mistakes for each person.

    >>> X, y, group = [[0], [1], [2], [3]], [0, 0, 1, 1], ["a", "a", "b", "b"]
    >>> chances = fit(X, y, group, slack=0.25).chances(X)
    >>> round(fairness.audit(y, chances, group).demographic_parity, 6)
    0.25
    """
    run = steps(X, y, group, criterion, slack, penalty=penalty, max_iter=max_iter, tol=tol)
    return last(run)
