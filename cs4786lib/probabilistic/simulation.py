"""Drawing cases from a Bayesian network, and answering questions with them.

To draw a case, visit parents before children. *Likelihood weighting* does the same with the
observed variables held fixed. That is importance sampling, and target over proposal leaves

    w = Π over the observed j of P(xⱼ | parents of xⱼ).

Its cost does not depend on the graph's loops. Its accuracy depends on how surprising the evidence
is, which ``sampling.effective_sample_size`` of the weights helps to judge.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import (
    Floats,
    Ints,
    Seed,
    as_count,
)
from cs4786lib.numerics.probability import log, softmax
from cs4786lib.probabilistic.bayes_net import Evidence, Network


def _draw(net: Network, n: int, fixed: Mapping[str, int], rng: Seed) -> tuple[Ints, Floats]:
    """Visit parents first. Draw each free variable, and weigh each `fixed` one by its chance."""
    n, rng = as_count(n, "n"), np.random.default_rng(rng)
    data, log_weights = np.zeros((len(net.variables), n), np.intp), np.zeros(n)
    x = dict(zip(net.variables, data, strict=True))
    for v in net.order:
        rows = net.tables[v].reshape(-1, len(net.states[v]))
        row: Any = 0
        for parent in net.parents[v]:
            row = row * len(net.states[parent]) + x[parent]
        if v in fixed:
            x[v] += fixed[v]
            log_weights += log(rows[:, fixed[v]])[row]
        else:
            totals, u = rows.cumsum(axis=1).T, rng.random(n)
            for threshold in totals[:-1] / totals[-1]:  # the state counts the thresholds passed
                x[v] += u >= threshold[row]
    return data.T, log_weights


def sample(net: Network, n: int, rng: Seed = None) -> Ints:
    """Tell the generative story n times, and return the (n, d) cases.

    >>> from cs4786lib import datasets
    >>> net = Network(datasets.rain_and_lawn())
    >>> sample(net, 10_000, rng=0).mean(axis=0).round(1)
    array([0.2, 0.4])
    """
    return _draw(net, n, {}, rng)[0]


@frozen
class WeightedCases:
    """Cases of the network `net` that all agree with some evidence.

    Attributes
    ----------
    data : (n, d), the cases
    weights : (n,), summing to 1
    log_evidence : the log of the mean raw weight, which is an unbiased estimate of P(evidence)
    """

    net: Network
    data: Ints
    weights: Floats
    log_evidence: float

    def posterior(self, target: str) -> Floats:
        """Estimate P(target | evidence), (k,), by each state's share of the weight."""
        (target,) = self.net.names([target])
        column = self.data[:, self.net.variables.index(target)]
        return np.bincount(column, self.weights, len(self.net.states[target])).astype(float)


def likelihood_weighting(
    net: Network, evidence: Evidence, n: int, rng: Seed = None
) -> WeightedCases:
    """Sample n cases with the evidence held fixed, each weighted by Π P(observed | its parents).

    >>> from cs4786lib import datasets
    >>> net = Network(datasets.rain_and_lawn())
    >>> cases = likelihood_weighting(net, {"lawn": "wet"}, 100_000, rng=0)
    >>> cases.posterior("rain").round(1)
    array([0.5, 0.5])
    """
    data, log_weights = _draw(net, n, net.encode(evidence), rng)
    weights, log_total = softmax(log_weights)
    if log_total == -np.inf:
        raise ValueError(
            f"All {n:,} cases have weight zero, so the evidence is impossible or very rare. "
            "Draw more, or use elimination.query."
        )
    return WeightedCases(net, data, weights, float(log_total - np.log(n)))
