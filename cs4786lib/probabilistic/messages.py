"""Message passing on trees: every posterior from one sweep inward and one sweep outward.

Join each factor to the variables that it mentions. If that graph has no loop, then cutting an edge
splits the factors in two, and all that one side has to say is a *message* about one variable:

    variable to factor:  ν_{v→f}(v) = Π_{g ≠ f} μ_{g→v}(v),
    factor to variable:  μ_{f→v}(v) = Σ_{f's other variables} f · Π_{u ≠ v} ν_{u→f}(u).

The lecture writes m for both kinds. The product of all the messages into v is P(v, evidence).
This is the sum-product algorithm, and on a hidden Markov model it is forward-backward. Messages are
kept as logarithms, and never rescaled.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import Floats, as_count
from cs4786lib.probabilistic.bayes_net import Evidence, Network
from cs4786lib.probabilistic.elimination import Beliefs
from cs4786lib.probabilistic.emissions import Categorical
from cs4786lib.probabilistic.factors import (
    Factor,
    certainties,
    multiply,
    of_network,
    require_possible,
    sum_out,
)
from cs4786lib.probabilistic.hmm import HMM


@frozen
class Messages(Beliefs):
    """Beliefs, and ``log_messages[f, v]``: log μ from the table of variable f to the variable v."""

    log_messages: dict[tuple[str, str], Floats]


def to_variable(f: Factor, incoming: Mapping[str, Floats], v: str) -> Floats:
    """Return log μ_{f→v}, given the log messages `incoming` from f's other variables.

    >>> f = Factor(("a", "b"), np.log([[1, 2], [3, 4]]))
    >>> np.exp(to_variable(f, {"a": np.log([1, 10])}, "b")).round(9)
    array([31., 42.])
    """
    others = [u for u in f.variables if u != v]
    return sum_out(multiply([f, *(Factor((u,), incoming[u]) for u in others)]), others).log_table


def to_factors(incoming: Sequence[Floats]) -> Floats:
    """Return a variable's (m, k) log messages to its m factors: to each, what the others sent.

    Running totals from both ends take m steps, not m², and never divide by a message's zeros.

    >>> np.exp(to_factors(np.log([[1, 2], [3, 4], [5, 6]]))).round(9)
    array([[15., 24.],
           [ 5., 12.],
           [ 3.,  8.]])
    """
    logs = np.array(incoming)
    outgoing = np.zeros(logs.shape)
    outgoing[1:] += logs[:-1].cumsum(axis=0)
    outgoing[:-1] += logs[:0:-1].cumsum(axis=0)[::-1]
    return outgoing


def _hang(factors: Mapping[str, Factor], around: Mapping[str, list[str]]) -> dict[str, str | None]:
    """Hang each tree from a root. List the variables top down, each with the factor above it."""
    above: dict[str, str | None] = {}
    for root in around:
        if root in above:
            continue
        above[root], reached = None, [root]
        for v in reached:
            below = [(f, u) for f in around[v] if f != above[v] for u in factors[f].variables]
            for f, u in (pair for pair in below if pair[1] != v):
                if u in above:
                    raise ValueError(
                        f"There are two routes from {root!r} to {u!r}, and messages need a tree. "
                        "Use elimination.beliefs, which allows loops."
                    )
                above[u] = f
                reached.append(u)
    return above


def sum_product(net: Network, evidence: Evidence = None) -> Messages:
    """Pass messages on a network that has no loop once the observed variables are fixed.

    >>> from cs4786lib import datasets
    >>> net = Network(datasets.rain_and_lawn())
    >>> sum_product(net, {"lawn": "wet"}).posteriors["rain"].round(3)
    array([0.545, 0.455])
    """
    factors = dict(zip(net.variables, of_network(net, evidence), strict=True))
    around: dict[str, list[str]] = {}
    for f in factors:
        for v in factors[f].variables:
            around.setdefault(v, []).append(f)
    above = _hang(factors, around)
    mu: dict[tuple[str, str], Floats] = {}
    nu: dict[str, dict[str, Floats]] = {f: {} for f in factors}  # nu[f][v] goes from v to f

    for v, top in reversed(above.items()):  # inward: hear from below, then tell the factor above
        below = [f for f in around[v] if f != top]
        mu |= {(f, v): to_variable(factors[f], nu[f], v) for f in below}
        if top is not None:
            nu[top][v] = sum((mu[f, v] for f in below), np.zeros(len(net.states[v])))

    joints = {}
    for v, top in above.items():  # outward: hear from above, then tell every factor
        if top is not None:
            mu[top, v] = to_variable(factors[top], nu[top], v)
        incoming = [mu[f, v] for f in around[v]]
        for f, message in zip(around[v], to_factors(incoming), strict=True):
            nu[f][v] = message
        joints[v] = sum(incoming[1:], incoming[0])

    totals = {v: np.logaddexp.reduce(joint) for v, joint in joints.items()}
    constants = sum(float(f.log_table) for f in factors.values() if not f.variables)
    log_evidence = float(constants + sum(totals[v] for v in above if above[v] is None))
    require_possible(log_evidence, evidence)
    found = certainties(net, evidence) | {v: np.exp(joints[v] - totals[v]) for v in joints}
    return Messages({v: found[v] for v in net.variables}, log_evidence, mu)


def unroll(model: HMM, length: int) -> Network:
    """Write an HMM as a network of z1, x1, z2, x2, …, whose states are called 0, 1, ….

    >>> unroll(HMM([1], [[1]], Categorical([[0.5, 0.5]])), 2).parents
    {'z1': (), 'x1': ('z1',), 'z2': ('z1',), 'x2': ('z2',)}
    """
    if not (isinstance(model, HMM) and isinstance(model.emission, Categorical)):
        raise ValueError("model must be an hmm.HMM with Categorical emissions, which fit a table.")
    B, nodes = model.emission.probabilities, {}
    for t in range(1, as_count(length, "length") + 1):
        parents, table = ([f"z{t - 1}"], model.transition) if t > 1 else ([], model.start)
        nodes[f"z{t}"] = {"states": range(B.shape[0]), "parents": parents, "table": table}
        nodes[f"x{t}"] = {"states": range(B.shape[1]), "parents": [f"z{t}"], "table": B}
    return Network(nodes)
