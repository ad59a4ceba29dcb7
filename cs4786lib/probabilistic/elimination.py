"""Variable elimination: exact answers from a Bayesian network, without its joint table.

A sum over one variable passes through every factor that does not mention that variable:

    Σ_b f(a) g(a, b) h(b, c) = f(a) · Σ_b g(a, b) h(b, c).

So multiply the factors that mention it, sum it out, put the result back, and go on to the next.
Every order gives the same answer. The cost is the size of the products, and that depends on the
order enormously.
"""

import heapq
import math
from collections.abc import Collection, Iterable, Iterator, Sequence

import numpy as np

from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import Floats
from cs4786lib.numerics.probability import softmax
from cs4786lib.numerics.runs import stepwise
from cs4786lib.probabilistic.bayes_net import Evidence, Network, ancestors
from cs4786lib.probabilistic.factors import (
    Factor,
    certainties,
    factor,
    multiply,
    of_network,
    require_possible,
    sizes,
    sum_out,
)


@frozen
class Step:
    """The `factors` that mention `variable`, and their product `summed` over it."""

    variable: str
    factors: list[Factor]
    summed: Factor

    @property
    def product(self) -> Factor:
        """Their product before the sum. Its size is the cost of the step."""
        return multiply(self.factors)


@frozen
class Beliefs:
    """`posteriors` holds P(v | evidence) for every variable; `log_evidence` is log P(evidence)."""

    posteriors: dict[str, Floats]
    log_evidence: float


def _neighbors(factors: Iterable[Factor]) -> dict[str, set[str]]:
    """For each variable, those that share a factor with it. That includes itself."""
    near: dict[str, set[str]] = {}
    for f in factors:
        for v in f.variables:
            near.setdefault(v, set()).update(f.variables)
    return near


def _remove(near: dict[str, set[str]], v: str) -> set[str]:
    """Eliminate v from the graph alone, and return its neighbors, who now share a factor."""
    others = near.pop(v) - {v}
    for u in others:
        near[u] |= others
        near[u].discard(v)
    return others


def _ranks(factors: Sequence[Factor], order: Sequence[str]) -> dict[str, int]:
    ranks, present = {v: i for i, v in enumerate(order)}, {v for f in factors for v in f.variables}
    for i, v in enumerate(order):
        if v not in present or ranks[v] != i:
            raise ValueError(f"order must list the factors' variables at most once, but has {v!r}.")
    return ranks


def plan(factors: Sequence[Factor], order: Sequence[str]) -> list[tuple[set[str], int]]:
    """Return each step's product as (its variables, its number of entries), without building it.

    >>> star = [factor(["hub", leaf], np.ones((2, 2))) for leaf in "abc"]
    >>> [[entries for _, entries in plan(star, order)] for order in (["hub", "a"], ["a", "hub"])]
    [[16, 8], [4, 8]]
    """
    near, states = _neighbors(factors), sizes(factors)
    scopes = [{v} | _remove(near, v) for v in _ranks(factors, order)]
    return [(scope, math.prod(states[v] for v in scope)) for scope in scopes]


def greedy_order(factors: Sequence[Factor], keep: Collection[str] = ()) -> list[str]:
    """Order all the variables but `keep`, always taking the one whose product is smallest.

    >>> greedy_order([factor(["hub", leaf], np.ones((2, 2))) for leaf in "abc"], keep=["c"])
    ['a', 'b', 'hub']
    """
    near, states = _neighbors(factors), sizes(factors)
    cost = {v: math.prod(map(states.__getitem__, near[v])) for v in near if v not in keep}
    queue, order = sorted((entries, v) for v, entries in cost.items()), []
    while queue:
        entries, v = heapq.heappop(queue)
        if cost.get(v) != entries:  # the cost has changed since it was queued
            continue
        order.append(v)
        del cost[v]
        for u in _remove(near, v):
            if u in cost:
                cost[u] = math.prod(map(states.__getitem__, near[u]))
                heapq.heappush(queue, (cost[u], u))
    return order


def _first(f: Factor, ranks: dict[str, int]) -> int:
    """The step that uses up f, or one past the last step if none does."""
    return min([ranks.get(v, len(ranks)) for v in f.variables], default=len(ranks))


@stepwise
def steps(factors: Sequence[Factor], order: Sequence[str]) -> Iterator[Step]:
    """Eliminate the variables in `order`, yielding each step.

    A factor waits in the bucket of its earliest variable, so no step has to search for factors.

    >>> pair = [factor("ab", np.eye(2)), factor("bc", np.eye(2))]
    >>> [step.summed.variables for step in steps(pair, "ba")]
    [('a', 'c'), ('c',)]
    """
    ranks = _ranks(factors, order)
    buckets: dict[int, list[Factor]] = {}
    for f in factors:
        buckets.setdefault(_first(f, ranks), []).append(f)
    for i, v in enumerate(order):
        bucket = buckets.pop(i)
        summed = sum_out(multiply(bucket), [v])
        buckets.setdefault(_first(summed, ranks), []).append(summed)
        yield Step(v, bucket, summed)


def _leftover(factors: Sequence[Factor], done: Iterable[Step], order: Sequence[str]) -> Factor:
    gone = set(order)
    made = [step.summed for step in done if gone.isdisjoint(step.summed.variables)]
    return multiply([f for f in factors if gone.isdisjoint(f.variables)] + made)


def eliminate(factors: Sequence[Factor], order: Sequence[str]) -> Factor:
    """Return the product of `factors`, summed over the variables in `order`.

    >>> eliminate([factor("a", [1, 2]), factor("ab", [[1, 2], [3, 4]])], "a").table.round(9)
    array([ 7., 10.])
    """
    return _leftover(factors, steps(factors, order), order)


def query(
    net: Network,
    target: str | Sequence[str],
    evidence: Evidence = None,
    order: Sequence[str] | None = None,
) -> Floats:
    """Return P(target | evidence), with an axis for each variable in `target`.

    Only ancestors of the target and the evidence take part: the other tables sum to 1. `order`,
    greedy by default, must list those that are hidden, and may list other variables too.

    >>> from cs4786lib import datasets
    >>> net = Network(datasets.rain_and_lawn())
    >>> query(net, "rain", {"lawn": "wet"}).round(3)
    array([0.545, 0.455])
    """
    targets, certain = net.names(target), certainties(net, evidence)
    if not 0 < len(targets) == len(set(targets)):
        raise ValueError(f"target must name one or more distinct variables, but is {target!r}.")
    factors = of_network(net, evidence, ancestors(net, [*targets, *certain]))
    factors += [factor([v], certain[v]) for v in targets if v in certain]
    if order is None:
        order = greedy_order(factors, keep=targets)
    else:
        hidden = sizes(factors).keys() - targets
        order = [v for v in net.names(order) if v in hidden]
        if forgotten := hidden - set(order):
            raise ValueError(f"order must list every hidden variable. Add {sorted(forgotten)}.")
    joint = eliminate(factors, order).along(targets)
    posterior, log_total = softmax(joint.ravel())
    require_possible(float(log_total), evidence)
    return posterior.reshape(joint.shape)


def log_evidence(net: Network, evidence: Evidence) -> float:
    """Return log P(evidence), which is −∞ if the evidence is impossible.

    >>> from cs4786lib import datasets
    >>> net = Network(datasets.rain_and_lawn())
    >>> round(math.exp(log_evidence(net, {"lawn": "wet"})), 9)
    0.44
    """
    factors = of_network(net, evidence, ancestors(net, net.encode(evidence)))
    return float(eliminate(factors, greedy_order(factors)).log_table)


def there_and_back(factors: Sequence[Factor], order: Sequence[str]) -> tuple[list[Factor], Factor]:
    """Return the posterior of each factor's variables, and also what `eliminate` returns.

    A step's product, divided by its sum, is P(its variable | its other variables). Those others
    all appear in the later step that used up the sum. So walk the steps backward, and multiply each
    conditional by a posterior already found. Posteriors are conditional on any variable that is
    not in `order`.

    >>> posteriors, _ = there_and_back([factor("a", [1, 2]), factor("ab", [[1, 2], [3, 4]])], "ab")
    >>> (17 * posteriors[0].table).round(9)
    array([ 3., 14.])
    """
    ranks, done = _ranks(factors, order), list(steps(factors, order))
    found = {len(order): multiply([])}

    def posterior(f: Factor) -> Factor:
        wider = found[_first(f, ranks)]
        return sum_out(wider, [v for v in wider.variables if v in ranks and v not in f.variables])

    for i, step in reversed(list(enumerate(done))):
        logs = step.summed.log_table
        inverse = Factor(step.summed.variables, np.where(logs > -np.inf, -logs, 0))  # 0/0 is 0
        found[i] = multiply([inverse, posterior(step.summed), step.product])
    return [posterior(f) for f in factors], _leftover(factors, done, order)


def beliefs(net: Network, evidence: Evidence = None) -> Beliefs:
    """Find every variable's posterior, for the price of a few queries.

    >>> from cs4786lib import datasets
    >>> net = Network(datasets.rain_and_lawn())
    >>> beliefs(net).posteriors["lawn"].round(9)
    array([0.56, 0.44])
    """
    factors, certain = of_network(net, evidence), certainties(net, evidence)
    families, total = there_and_back(factors, greedy_order(factors))
    require_possible(float(total.log_table), evidence)
    posteriors = {
        v: certain[v] if v in certain else sum_out(family, net.parents[v]).table
        for v, family in zip(net.variables, families, strict=True)
    }
    return Beliefs({v: p / p.sum() for v, p in posteriors.items()}, float(total.log_table))
