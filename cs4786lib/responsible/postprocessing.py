"""Post-processing: meeting a fairness criterion by giving each group its own thresholds.

A threshold on a score is a point on its group's ROC curve. A lottery among thresholds reaches any
point of that curve's convex hull, and `fit` picks the most accurate points that meet the criterion.
The rule needs each person's group when it decides, and in general it tosses coins. It meets the
criterion in expectation over those coins, on the data that it was fitted to; on new data the gaps
carry sampling error.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import Floats, Ints, Seed, as_labels, as_vector
from cs4786lib.responsible import fairness, lottery


@frozen
class Thresholds:
    """For each group, a few thresholds, and the probability of using each.

    Attributes
    ----------
    groups : (g,), the groups' names, sorted
    thresholds, shares : g arrays each. A score at or above the threshold gets a yes.
    """

    groups: NDArray
    thresholds: tuple[Floats, ...]
    shares: tuple[Floats, ...]

    def chances(self, scores: ArrayLike, group: ArrayLike) -> Floats:
        """(n,): each person's probability of a yes."""
        names, t = as_labels(group, "group")
        scores, known = as_vector(scores, "scores", len(t)), self.groups.tolist()
        chances = np.empty(len(t))
        for index, name in enumerate(names.tolist()):
            if name not in known:
                raise ValueError(f"group holds {name!r}, but the rule was fitted to {known}.")
            own, rows = known.index(name), t == index
            cleared = scores[rows, None] >= self.thresholds[own]
            chances[rows] = np.where(cleared.all(axis=1), 1, cleared @ self.shares[own])
        return chances

    def predict(self, scores: ArrayLike, group: ArrayLike, rng: Seed = None) -> Ints:
        """(n,): toss the coins, and return the decisions as 0 and 1."""
        chances = self.chances(scores, group)
        return (np.random.default_rng(rng).random(len(chances)) < chances).astype(np.intp)


def sweep(scores: Floats, y: Ints) -> tuple[Floats, Floats]:
    """Lower a threshold from +∞ to −∞ through one group's (n,) scores. Ties cross it together.

    Returns
    -------
    thresholds : (m,), falling
    selected : (m, 2), the false and the true positives at each. Divided by its last row, this is
        the ROC curve.

    >>> sweep(np.array([3.0, 1, 1]), np.array([1, 0, 1]))[1].T
    array([[0., 0., 1.],
           [0., 1., 2.]])
    """
    values, rank = np.unique(scores, return_inverse=True)
    selected = fairness.tally(y, rank, len(values))[::-1].cumsum(axis=0)
    halfway = values[:-1] + np.diff(values) / 2
    between = np.where(halfway > values[:-1], halfway, values[1:])  # adjacent floats have no middle
    return np.r_[np.inf, between[::-1], -np.inf], np.vstack([[0, 0], selected])


def corners(selected: Floats) -> Ints:
    """Return the rows of `sweep`'s counts at the corners of their convex hull.

    Any other threshold is a lottery among these. Along the hull's upper side, the share of true
    positives among the newly selected only falls, and along its lower side it only rises. So the
    corners are where the monotone fits to those shares change value.

    >>> corners(np.array([[0.0, 0], [0, 1], [0, 2], [1, 2]]))
    array([0, 2, 3])
    """
    from scipy.optimize import isotonic_regression  # slow to import

    false, true = np.diff(selected, axis=0).T
    people = false + true
    sides = [isotonic_regression(true / people, weights=people, increasing=up) for up in (0, 1)]
    return np.union1d(sides[0].blocks, sides[1].blocks)


def fit(
    scores: ArrayLike,
    y: ArrayLike,
    group: ArrayLike,
    criterion: str = "equalized_odds",
    slack: float = 0.0,
) -> Thresholds:
    """Find the most accurate lottery among thresholds whose gap on this data is at most `slack`.

    `scores`, `y` and `group` are (n,), and a higher score means that Y=1 is more likely.
    `criterion` is "demographic_parity", "equal_opportunity" or "equalized_odds".

    >>> scores, y, group = [1, 2, 3, 4], [0, 1, 0, 1], ["a", "a", "b", "b"]
    >>> fit(scores, y, group).thresholds
    (array([1.5]), array([3.5]))
    """
    y, groups, t = fairness.as_people(y, group)
    scores, g = as_vector(scores, "scores", len(y)), len(groups)
    weights = lottery.rate_weights(fairness.tally(y, t, g), criterion, groups)

    sweeps = [sweep(scores[t == own], y[t == own]) for own in range(g)]
    hulls = [np.column_stack([cuts, counts])[corners(counts)] for cuts, counts in sweeps]
    urns, rules = np.repeat(np.arange(g), [len(hull) for hull in hulls]), np.vstack(hulls)
    selected = np.zeros((len(urns), g, 2))  # a group's threshold selects nobody in other groups
    selected[np.arange(len(urns)), urns] = rules[:, 1:]

    shares = lottery.best(selected, weights, slack, urns).shares
    used = [(urns == own) & (shares > 1e-12) for own in range(g)]
    return Thresholds(
        groups, tuple(rules[u, 0] for u in used), tuple(shares[u] / shares[u].sum() for u in used)
    )
