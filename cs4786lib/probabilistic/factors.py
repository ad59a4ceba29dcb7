"""Factors: tables whose axes are named for variables, and the three things that one does to them.

Exact inference is made of `restrict`, `multiply` and `sum_out`. A factor keeps the logarithms of
its entries, since a product of a few hundred small probabilities is zero in floating point.
"""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import Floats, as_positives
from cs4786lib.numerics.probability import log
from cs4786lib.probabilistic.bayes_net import Evidence, Network

MAX_ENTRIES = 20_000_000
"""The largest table that `multiply` builds; at this size one takes 160 MB."""


@frozen
class Factor:
    """A function of some `variables`. Axis j of `log_table` belongs to ``variables[j]``."""

    variables: tuple[str, ...]
    log_table: Floats

    @property
    def table(self) -> Floats:
        """The entries themselves."""
        return np.exp(self.log_table)

    def along(self, variables: Sequence[str]) -> Floats:
        """The log table with an axis for each of `variables`, of length 1 for those it lacks."""
        mine = self.variables
        turned = self.log_table.transpose([mine.index(v) for v in variables if v in mine])
        return turned[tuple([slice(None) if v in mine else None for v in variables])]


def factor(variables: Sequence[str], table: ArrayLike) -> Factor:
    """Make a factor from a `table` of numbers that are not negative.

    >>> factor(["a"], [1, 3]).table.round(9)
    array([1., 3.])
    """
    values = as_positives(table, "table", or_zero=True)
    if not values.ndim == len(variables) == len(set(variables)):
        raise ValueError(f"A table of shape {values.shape} needs {values.ndim} distinct variables.")
    return Factor(tuple(variables), log(values))


def restrict(f: Factor, observed: Mapping[str, int]) -> Factor:
    """Keep the slice that agrees with the `observed` states' numbers. Their axes disappear.

    >>> restrict(factor("ab", [[1, 2], [3, 4]]), {"b": 1}).table.round(9)
    array([2., 4.])
    """
    index = tuple([observed.get(v, slice(None)) for v in f.variables])
    return Factor(tuple([v for v in f.variables if v not in observed]), f.log_table[index])


def sizes(factors: Iterable[Factor]) -> dict[str, int]:
    """Return each variable's number of states, in order of first appearance.

    >>> sizes([factor("ab", np.ones((2, 3)))])
    {'a': 2, 'b': 3}
    """
    found: dict[str, int] = {}
    for f in factors:
        for v, k in zip(f.variables, f.log_table.shape, strict=True):
            if found.setdefault(v, k) != k:
                raise ValueError(f"{v!r} has {found[v]} states in one factor and {k} in another.")
    return found


def multiply(factors: Sequence[Factor]) -> Factor:
    """Multiply the entries that agree on shared variables, giving a factor of all the variables.

    >>> multiply([factor("ab", [[1, 2], [3, 4]]), factor("a", [10, 100])]).table.round(9)
    array([[ 10.,  20.],
           [300., 400.]])
    """
    if len(factors) < 2:
        return factors[0] if factors else Factor((), np.zeros(()))
    states = sizes(factors)
    if (entries := math.prod(states.values())) > MAX_ENTRIES:
        raise ValueError(
            f"A table over {len(states)} variables would have {entries:,} entries, and the limit "
            f"is {MAX_ENTRIES:,}. Eliminate in a better order, or use likelihood weighting."
        )
    variables = tuple(states)
    first, *rest = (f.along(variables) for f in factors)
    return Factor(variables, sum(rest, first))


def sum_out(f: Factor, variables: Collection[str]) -> Factor:
    """Add up over every state of each of `variables`.

    >>> sum_out(factor("ab", [[1, 2], [3, 4]]), ["a"]).table.round(9)
    array([4., 6.])
    """
    variables = [variables] if isinstance(variables, str) else variables
    axes = tuple(j for j, v in enumerate(f.variables) if v in variables)
    logs = np.logaddexp.reduce(f.log_table, axis=axes)  # log Σ exp
    return Factor(tuple([v for v in f.variables if v not in variables]), logs)


def of_network(
    net: Network, evidence: Evidence = None, variables: Iterable[str] | None = None
) -> list[Factor]:
    """Return the tables of `variables` (all, by default) as factors, restricted to the evidence.

    The product of them all is P(the unobserved variables, the evidence).

    >>> from cs4786lib import datasets
    >>> net = Network(datasets.rain_and_lawn())
    >>> multiply(of_network(net, {"lawn": "wet"})).table.round(9)
    array([0.24, 0.2 ])
    """
    observed = net.encode(evidence)
    chosen = net.variables if variables is None else net.names(variables)
    with np.errstate(divide="ignore"):
        return [restrict(Factor(net.family(v), np.log(net.tables[v])), observed) for v in chosen]


def certainties(net: Network, evidence: Evidence) -> dict[str, Floats]:
    """Return each observed variable's posterior: 1 for the state that was seen, and 0 elsewhere."""
    return {v: 1.0 * (np.arange(len(net.states[v])) == s) for v, s in net.encode(evidence).items()}


def require_possible(log_evidence: float, evidence: Evidence) -> None:
    """Refuse to condition on evidence of probability zero."""
    if log_evidence == -np.inf:
        shown = f" {dict(evidence)}" if evidence and len(evidence) <= 8 else ""
        raise ValueError(
            f"The evidence{shown} has probability zero. Change an observation, or replace the "
            "zeros in the tables with small probabilities."
        )
