"""Group fairness: comparing a yes-or-no decision across groups of people.

Each person has a protected class T, a truth Y and an outcome O, the decision. Y and O are 0 or 1.

    demographic parity   O ⊥ T        equal selection rates
    equalized odds       O ⊥ T | Y    equal true positive rates, and equal false positive rates
    sufficiency          Y ⊥ T | O    equal positive predictive values, and equal negative ones

If the base rates P(Y=1 | T) differ, and each lies strictly between 0 and 1, then parity and
sufficiency never hold together; parity and equalized odds do only if O is independent of Y; and
equalized odds and sufficiency do only if O = Y or O = 1 − Y.

An audit describes one sample, and takes the recorded Y for the truth. A small gap does not show
that a decision is just, or lawful.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import (
    Floats,
    Ints,
    as_bits,
    as_floats,
    as_fractions,
    as_labels,
    with_nan,
)

RATES = ("base_rate", "selection_rate", "tpr", "fpr", "ppv", "npv")


def as_people(y: ArrayLike, group: ArrayLike) -> tuple[Ints, NDArray, Ints]:
    """Return the (n,) truths as 0 and 1, the g ≥ 2 sorted groups, and each person's index there.

    >>> as_people([True, False], ["b", "a"])[2]
    array([1, 0])
    """
    groups, t = as_labels(group, "group")
    if len(groups) < 2:
        raise ValueError(f"group needs two or more values, but holds only {groups[0].item()!r}.")
    return as_bits(y, "y", t.shape).astype(np.intp), groups, t


def tally(y: Ints, t: Ints, g: int, weights: np.ndarray | None = None) -> Floats:
    """Count the people, or add up their `weights`, by group index `t` and truth `y`: (g, 2).

    >>> tally(np.array([0, 1, 1]), np.array([0, 1, 1]), 2)
    array([[1., 0.],
           [0., 2.]])
    """
    return np.bincount(2 * t + y, weights, minlength=2 * g).reshape(g, 2).astype(float)


def share(part: Floats, whole: Floats) -> Floats:
    """Return part / whole. A share of nobody is undefined: NaN, never 0.

    >>> share(np.array([1.0, 0.0]), np.array([4.0, 0.0]))
    array([0.25,  nan])
    """
    return part / np.where(whole > 0, whole, np.nan)


def gap(*rates: ArrayLike) -> float:
    """The largest difference between two groups in any of the (g,) `rates`; NaN if one is NaN.

    >>> gap([0.5, 0.25, 0.75], [0.1, 0.1, 0.2])
    0.5
    """
    return float(np.ptp([with_nan(rate) for rate in rates], axis=1).max())


@frozen
class Audit:
    """A table of counts for each group, with its rates, each (g,), and the gaps between groups.

    A rate whose denominator counts nobody is NaN, and so is every gap that needs it. Print the
    audit to see it all.

    Attributes
    ----------
    groups : (g,), the groups' names
    counts : (g, 2, 2); ``counts[t, y, o]`` people of group t had truth y and outcome o, so that
        each table reads [[TN, FP], [FN, TP]]
    """

    groups: NDArray
    counts: Floats

    @property
    def sizes(self) -> Floats:
        """The number of people in each group."""
        return self.counts.sum(axis=(1, 2))

    @property
    def base_rate(self) -> Floats:
        """P(Y=1 | T)."""
        return share(self.counts[:, 1, :].sum(axis=1), self.sizes)

    @property
    def selection_rate(self) -> Floats:
        """P(O=1 | T)."""
        return share(self.counts[:, :, 1].sum(axis=1), self.sizes)

    @property
    def tpr(self) -> Floats:
        """The true positive rate, P(O=1 | Y=1, T)."""
        return share(self.counts[:, 1, 1], self.counts[:, 1, :].sum(axis=1))

    @property
    def fpr(self) -> Floats:
        """The false positive rate, P(O=1 | Y=0, T)."""
        return share(self.counts[:, 0, 1], self.counts[:, 0, :].sum(axis=1))

    @property
    def ppv(self) -> Floats:
        """The positive predictive value, P(Y=1 | O=1, T)."""
        return share(self.counts[:, 1, 1], self.counts[:, :, 1].sum(axis=1))

    @property
    def npv(self) -> Floats:
        """The negative predictive value, P(Y=0 | O=0, T)."""
        return share(self.counts[:, 0, 0], self.counts[:, :, 0].sum(axis=1))

    @property
    def accuracy(self) -> float:
        """P(O=Y), over everyone."""
        return float(self.counts.trace(axis1=1, axis2=2).sum() / self.counts.sum())

    @property
    def demographic_parity(self) -> float:
        """The gap in selection rates."""
        return gap(self.selection_rate)

    @property
    def equal_opportunity(self) -> float:
        """The gap in true positive rates alone, which asks less than equalized odds."""
        return gap(self.tpr)

    @property
    def equalized_odds(self) -> float:
        """The larger of the gaps in true and in false positive rates."""
        return gap(self.tpr, self.fpr)

    @property
    def sufficiency(self) -> float:
        """The larger of the gaps in positive and in negative predictive values."""
        return gap(self.ppv, self.npv)

    @property
    def undefined(self) -> list[tuple[str, object]]:
        """Each (rate, group) that has nobody in its denominator."""
        return [(r, t) for r in RATES for t in self.groups[np.isnan(getattr(self, r))].tolist()]

    def __str__(self) -> str:
        def shown(value: float) -> str:
            return "undefined" if np.isnan(value) else f"{value:.3f}"

        rates = np.array([getattr(self, rate) for rate in RATES])
        rows = [["", "people", "base rate", "selected", "TPR", "FPR", "PPV", "NPV"]]
        for name, size, column in zip(self.groups, self.sizes, rates.T, strict=True):
            rows.append([str(name), f"{size:,.6g}" if size < 1e6 else f"{size:,.0f}"])
            rows[-1] += map(shown, column)
        width = max(len(row[0]) for row in rows)
        lines = [row[0].ljust(width) + "".join(f"{cell:>10}" for cell in row[1:]) for row in rows]
        lines.append(
            f"gaps: demographic parity {shown(self.demographic_parity)}, equalized odds "
            f"{shown(self.equalized_odds)}, sufficiency {shown(self.sufficiency)}"
        )
        return "\n".join(lines)


def audit(y: ArrayLike, predicted: ArrayLike, group: ArrayLike) -> Audit:
    """Compare the decisions `predicted` with the truths `y` in each `group`. All three are (n,).

    Groups may be numbers or strings, two or more. For a rule that tosses coins, pass each person's
    chance of a yes, and the counts are the expected ones. To audit a score, threshold it first.

    >>> result = audit([0, 1, 0, 0], [0, 1, 0, 0], ["a", "a", "b", "b"])
    >>> result.demographic_parity, result.equalized_odds
    (0.5, nan)
    >>> result.undefined
    [('tpr', 'b'), ('ppv', 'b')]
    """
    y, groups, t = as_people(y, group)
    yes = as_fractions(predicted, "predicted")
    if yes.shape != y.shape:
        raise ValueError(f"predicted must have y's shape, {y.shape}, but has shape {yes.shape}.")
    columns = [tally(y, t, len(groups), chance) for chance in (1 - yes, yes)]
    return Audit(groups, np.stack(columns, axis=2))


def from_counts(counts: ArrayLike, groups: ArrayLike | None = None) -> Audit:
    """Audit (g, 2, 2) tables [[TN, FP], [FN, TP]] that were counted elsewhere.

    >>> from_counts([[[40, 10], [10, 40]], [[64, 16], [4, 16]]]).ppv
    array([0.8, 0.5])
    """
    counts = as_floats(counts, "counts").copy()
    if counts.shape[1:] != (2, 2) or len(counts) < 2:
        raise ValueError(f"counts must have shape (g, 2, 2), with g ≥ 2, but has {counts.shape}.")
    if counts.min() < 0 or not counts.any():
        raise ValueError("counts must be zero or more, and not all zero.")
    names = np.arange(len(counts)) if groups is None else np.array(groups)
    if names.shape != (len(counts),):
        raise ValueError(f"groups must name {len(counts)} tables, but has shape {names.shape}.")
    return Audit(names, counts)


def from_rates(base_rate: ArrayLike, tpr: ArrayLike, fpr: ArrayLike) -> Audit:
    """Audit groups of equal size with these rates, each (g,) or one number for all.

    The three rates fix a group's table, and so they fix every other rate.

    >>> from_rates([0.5, 0.2], tpr=0.8, fpr=0.2).selection_rate
    array([0.5 , 0.32])
    """
    named = {"base_rate": base_rate, "tpr": tpr, "fpr": fpr}
    p, hit, alarm = np.broadcast_arrays(*(as_fractions(v, name) for name, v in named.items()))
    if p.ndim != 1 or len(p) < 2:
        raise ValueError(f"The rates must have shape (g,), with g ≥ 2, but have {p.shape}.")
    table = [[(1 - p) * (1 - alarm), (1 - p) * alarm], [p * (1 - hit), p * hit]]
    return from_counts(np.moveaxis(np.array(table), 2, 0))
