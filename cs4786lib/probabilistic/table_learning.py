"""Learning the tables of a Bayesian network whose graph is known.

With complete data the log-likelihood is a sum with a term for each row of each table, so every row
is its own categorical distribution, and is estimated by counting:

    P(v = s | parents = u) = (N(u, s) + α) / Σ_s' (N(u, s') + α).

The pseudocount α = 0 gives maximum likelihood, and α > 0 the MAP estimate under a Dirichlet(α + 1)
prior. When entries are `MISSING`, EM puts expected counts in place of N. It assumes that whether an
entry is missing does not depend on the missing values.
"""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import xlogy

from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import (
    Floats,
    Ints,
    Seed,
    as_count,
    as_counts,
    as_positive,
    as_stopping,
)
from cs4786lib.numerics.probability import normalize_rows
from cs4786lib.numerics.runs import last, settled, stepwise
from cs4786lib.probabilistic import elimination
from cs4786lib.probabilistic.bayes_net import MISSING, Network, as_data
from cs4786lib.probabilistic.factors import Factor, factor, multiply, of_network

CASE = "(the case)"
"""The name of the axis along which factors hold many cases at once."""

BATCH_ENTRIES = 2_000_000
"""The E step takes as many cases at a time as keep its tables within this many entries."""


@frozen
class LearnedNetwork:
    """A network `net` after some `iterations` of EM.

    Attributes
    ----------
    log_likelihood : the total log probability, under `net`, of what was observed
    objective : what EM raises: that, plus α times the sum of the logs of all the tables' entries
    """

    net: Network
    log_likelihood: float
    objective: float
    iterations: int
    converged: bool


def count(net: Network, data: ArrayLike) -> dict[str, Floats]:
    """Return, in the shape of each variable's table, how many complete cases use each entry.

    >>> from cs4786lib import datasets
    >>> net = Network(datasets.rain_and_lawn())
    >>> count(net, [[0, 0], [0, 0], [0, 1], [1, 1]])["lawn"]
    array([[2., 1.],
           [0., 1.]])
    """
    x, counts = dict(zip(net.variables, as_data(net, data).T, strict=True)), {}
    for v, table in net.tables.items():
        entries = np.ravel_multi_index([x[u] for u in net.family(v)], table.shape)
        counts[v] = np.bincount(entries, minlength=table.size).reshape(table.shape).astype(float)
    return counts


def from_counts(net: Network, counts: Mapping[str, Floats], pseudocount: float = 0) -> Network:
    """The M step: add `pseudocount` to every count, and normalize. An empty row becomes uniform.

    >>> from cs4786lib import datasets
    >>> net = Network(datasets.rain_and_lawn())
    >>> from_counts(net, {"rain": np.array([3.0, 0.0])}, 1).tables["rain"]
    array([0.8, 0.2])
    """
    alpha, tables = as_positive(pseudocount, "pseudocount", or_zero=True), {}
    for v, N in counts.items():
        rows = N.reshape(-1, N.shape[-1]) + alpha
        tables[v] = normalize_rows(rows, np.full(rows.shape, 1 / N.shape[-1])).reshape(N.shape)
    return net.with_tables(tables)


def _for_each_case(f: Factor, known: Mapping[str, Ints]) -> Factor:
    """Restrict f to every case at once: its `known` variables give way to one axis of cases."""
    free, fixed = ([v for v in f.variables if (v in known) == side] for side in (False, True))
    if not fixed:
        return f
    logs = f.along(fixed + free)[tuple(known[v] for v in fixed)]
    return Factor((*free, CASE), np.moveaxis(logs, 0, -1))


def _case_factors(net: Network, cases: Ints) -> tuple[list[Factor], dict[str, Ints]]:
    """The network's factors for these cases, and the columns that are known in all of them."""
    x = dict(zip(net.variables, cases.T, strict=True))
    known = {v: column for v, column in x.items() if column.min() > MISSING}
    factors = [_for_each_case(f, known) for f in of_network(net)]
    for v, column in x.items():
        if v not in known and column.max() > MISSING:  # 1 for the states that a case allows
            allowed = (np.arange(len(net.states[v]))[:, None] == column) | (column == MISSING)
            factors.append(factor([v, CASE], allowed))
    return factors, known


def expected_counts(
    net: Network, data: ArrayLike, repeats: ArrayLike | None = None
) -> tuple[dict[str, Floats], float]:
    """The E step: share each case among a table's entries by P(family | what that case shows).

    Return those counts and the log-likelihood. Case i counts ``repeats[i]`` times.

    >>> from cs4786lib import datasets
    >>> net = Network(datasets.rain_and_lawn())
    >>> expected_counts(net, [[MISSING, 1], [0, 0]])[0]["rain"].round(3)
    array([1.545, 0.455])
    """
    cases = as_data(net, data, missing=True)
    weights = np.ones(len(cases)) if repeats is None else as_counts(repeats, "repeats")
    if weights.shape != (len(cases),):
        raise ValueError(f"repeats must have shape ({len(cases)},), but has {weights.shape}.")
    one_case = of_network(net, {v: net.states[v][0] for v in _case_factors(net, cases)[1]})
    order = elimination.greedy_order(one_case)
    entries = sum(size for _, size in elimination.plan(one_case, order))
    batch = max(1, BATCH_ENTRIES // (1 + entries))

    counts, total = {v: np.zeros(table.shape) for v, table in net.tables.items()}, 0.0
    for first in range(0, len(cases), batch):
        factors, known = _case_factors(net, cases[first : first + batch])
        each = factor([CASE], weights[first : first + batch])
        families, chances = elimination.there_and_back(
            factors, [v for v in order if v not in known]
        )
        log_chances = np.broadcast_to(chances.along([CASE]), each.log_table.shape)
        if log_chances[i := log_chances.argmin()] == -np.inf:
            raise ValueError(
                f"The case {cases[first + i].tolist()} has probability zero. Start from tables "
                "without zeros, such as those of random_start."
            )
        total += float(weights[first : first + batch] @ log_chances)
        for v, family in zip(net.variables, families, strict=False):
            _tally(counts[v], net.family(v), multiply([family, each]), known)
    return counts, total


def _tally(N: Floats, family: tuple[str, ...], shares: Factor, known: Mapping[str, Ints]) -> None:
    """Add each case's `shares`, over the family's unknown members, where its known ones point."""
    free, fixed = ([v for v in family if (v in known) == side] for side in (False, True))
    view = N.transpose([family.index(v) for v in fixed + free])
    amounts = np.exp(shares.along([CASE, *free]))
    if fixed:
        np.add.at(view, tuple(known[v] for v in fixed), amounts)
    else:
        view += amounts.sum(axis=0)


def random_start(net: Network, rng: Seed = None) -> Network:
    """Return the same graph with random tables, none of whose entries is close to zero.

    >>> from cs4786lib import datasets
    >>> net = Network(datasets.rain_and_lawn())
    >>> bool(random_start(net, rng=0).tables["lawn"].min() > 0)
    True
    """
    rng = np.random.default_rng(rng)
    return from_counts(net, {v: rng.uniform(0.2, 1, t.shape) for v, t in net.tables.items()})


def _log_prior(net: Network, alpha: float) -> float:
    return float(sum(xlogy(alpha, table).sum() for table in net.tables.values()))


@stepwise
def steps(
    data: ArrayLike,
    start: Network,
    *,
    pseudocount: float = 1,
    max_iter: int = 500,
    tol: float = 1e-7,
) -> Iterator[LearnedNetwork]:
    """Run EM. Yield the network `start`, and then the network after each iteration.

    It has converged when the gains in the objective dwindle below `tol` for each case.

    >>> from cs4786lib import datasets
    >>> net = Network(datasets.rain_and_lawn())
    >>> run = steps([[MISSING, 1], [MISSING, 0]], net, pseudocount=0)
    >>> [round(state.log_likelihood, 2) for state in run]
    [-1.4, -1.39, -1.39]
    """
    max_iter, tol = as_stopping(max_iter, tol)
    alpha = as_positive(pseudocount, "pseudocount", or_zero=True)
    if not isinstance(start, Network):
        raise ValueError(f"start must be a Network, but is of type {type(start).__name__}.")
    cases, repeats = np.unique(as_data(start, data, missing=True), axis=0, return_counts=True)

    net, history = start, []
    for iteration in range(max_iter + 1):
        counts, log_likelihood = expected_counts(net, cases, repeats)
        objective = log_likelihood + _log_prior(net, alpha)
        history.append(objective)
        converged = settled(history, tol * int(repeats.sum()))
        yield LearnedNetwork(net, log_likelihood, objective, iteration, converged)
        if converged or iteration == max_iter:
            return
        net = from_counts(net, counts, alpha)


def fit(
    net: Network,
    data: ArrayLike,
    *,
    pseudocount: float = 1,
    restarts: int = 3,
    max_iter: int = 500,
    tol: float = 1e-7,
    rng: Seed = None,
) -> LearnedNetwork:
    """Learn new tables for the graph of `net` from (n, d) `data`. Its own tables are not used.

    Complete data is counted. Otherwise this is the best of `restarts` runs of EM from random
    tables, and the states of a variable that was never observed come out in any order.

    >>> from cs4786lib import datasets
    >>> net = Network(datasets.rain_and_lawn())
    >>> fit(net, [[0, 0], [0, 1], [0, 1], [1, 1]], pseudocount=0).net.tables["rain"]
    array([0.75, 0.25])
    """
    cases, rng = as_data(net, data, missing=True), np.random.default_rng(rng)
    restarts = as_count(restarts, "restarts")
    if cases.min() > MISSING:
        counts = count(net, cases)
        net = from_counts(net, counts, pseudocount)
        total = float(sum(xlogy(counts[v], table).sum() for v, table in net.tables.items()))
        return LearnedNetwork(net, total, total + _log_prior(net, pseudocount), 0, True)
    starts = (random_start(net, rng) for _ in range(restarts))
    runs = (steps(cases, s, pseudocount=pseudocount, max_iter=max_iter, tol=tol) for s in starts)
    return max((last(run) for run in runs), key=lambda end: end.objective)
