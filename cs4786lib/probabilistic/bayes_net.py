"""Bayesian networks: a joint distribution written as one small table for each variable.

In a graph of arrows with no cycle, each variable depends directly on its parents alone:

    P(x₁, …, x_d) = Πⱼ P(xⱼ | parents of xⱼ).

This module holds the model and the independences that its graph implies. Exact answers come from
`elimination` and, on trees, from `messages`. `simulation` draws cases and estimates answers from
them, and `table_learning` fits the tables to data.

*Evidence* is a dict from variables' names to their states' names. *Data* is an (n, d) array of
states' numbers, with a row for each case and its columns in the order of ``net.variables``.
A table's columns are matched to the variables by name.
"""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from graphlib import CycleError, TopologicalSorter
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from cs4786lib.numerics.frozen import frozen, set_fields
from cs4786lib.numerics.inputs import (
    Floats,
    Ints,
    as_points,
    by_name,
    is_missing,
)
from cs4786lib.numerics.probability import as_distribution, log

Evidence: TypeAlias = Mapping[str, Any] | None

MISSING = -1
"""In data, the entry of a variable that was not observed."""


@frozen
class Network:
    """A network, made from a dict that gives each variable's "states", "parents" and "table".

    Attributes
    ----------
    variables : the d names, in the order given
    states, parents : for each variable, a tuple of names
    tables : for each variable, P(it | parents): an axis for each parent, and then its own
    order : the variables again, with parents before their children

    >>> rain = {"states": ["no", "yes"], "parents": [], "table": [0.8, 0.2]}
    >>> lawn = {"states": ["dry", "wet"], "parents": ["rain"], "table": [[0.7, 0.3], [0, 1]]}
    >>> Network({"lawn": lawn, "rain": rain}).order
    ('rain', 'lawn')
    """

    variables: tuple[str, ...]
    states: dict[str, tuple]
    parents: dict[str, tuple[str, ...]]
    tables: dict[str, Floats]
    order: tuple[str, ...]

    def __init__(self, nodes: Mapping[str, Mapping[str, Any]]) -> None:
        if not isinstance(nodes, Mapping) or not nodes:
            raise ValueError("nodes must be a dict with an entry for each variable.")
        states = {v: _listed(v, node, "states") for v, node in nodes.items()}
        parents = {v: _listed(v, node, "parents") for v, node in nodes.items()}
        set_fields(self, variables=tuple(nodes), states=states, parents=parents)
        tables = {v: self._as_table(v, node["table"]) for v, node in nodes.items()}
        try:
            set_fields(self, tables=tables, order=tuple(TopologicalSorter(parents).static_order()))
        except CycleError as error:
            cycle = " → ".join(error.args[1])
            raise ValueError(f"The arrows {cycle} form a cycle. Remove one of them.") from None

    def _as_table(self, v: str, values: ArrayLike) -> Floats:
        shape = tuple(len(self.states[u]) for u in self.names(self.family(v)))
        table = as_distribution(values, f"table[{v!r}]")
        if table.shape != shape:
            raise ValueError(
                f"table[{v!r}] must have shape {shape}, an axis for each of {self.family(v)}, "
                f"but has shape {table.shape}."
            )
        return table

    def family(self, v: str) -> tuple[str, ...]:
        """The variables along the axes of v's table: its parents, and then v."""
        return (*self.parents[v], v)

    @property
    def parameters(self) -> int:
        """How many numbers are free. Each row of a table sums to 1, which fixes one entry."""
        return sum(table[..., 1:].size for table in self.tables.values())

    def names(self, variables: str | Iterable[str]) -> tuple[str, ...]:
        """Return one name, or several, as a tuple. Refuse any that is not a variable's."""
        several = isinstance(variables, Iterable) and not isinstance(variables, str)
        names: tuple = tuple(variables) if several else (variables,)
        for name in names:
            if name not in self.states:
                near = get_close_matches(str(name), self.variables, 1)
                cure = f"Did you mean {near[0]!r}?" if near else "Check its spelling."
                raise ValueError(f"There is no variable called {name!r}. {cure}")
        return names

    def encode(self, evidence: Evidence) -> dict[str, int]:
        """Return `evidence` with each state's number in place of its name."""
        evidence = {} if evidence is None else evidence
        if not isinstance(evidence, Mapping):
            raise ValueError(f"evidence must be a dict of variable: state, but is {evidence!r}.")
        for v in self.names(evidence):
            if evidence[v] not in self.states[v]:
                raise ValueError(
                    f"evidence[{v!r}] is {evidence[v]!r}, but must be one of {self.states[v]}."
                )
        return {v: self.states[v].index(state) for v, state in evidence.items()}

    def with_tables(self, tables: Mapping[str, ArrayLike]) -> "Network":
        """Return the same graph with some or all of its tables replaced."""
        self.names(tables)
        return Network({v: self._node(v, tables.get(v, self.tables[v])) for v in self.variables})

    def ancestral(self, variables: str | Iterable[str]) -> "Network":
        """Return the network of `variables` and their ancestors. Their distribution is the same."""
        return Network({v: self._node(v, self.tables[v]) for v in ancestors(self, variables)})

    def _node(self, v: str, table: ArrayLike) -> dict[str, Any]:
        return {"states": self.states[v], "parents": self.parents[v], "table": table}


def _listed(v: str, node: Mapping[str, Any], key: str) -> tuple:
    complete = isinstance(node, Mapping) and node.keys() >= {"states", "parents", "table"}
    if not (isinstance(v, str) and complete):
        raise ValueError(f"nodes[{v!r}] must be a dict of states, parents and table, under a name.")
    names = node[key]
    if isinstance(names, str) or not np.iterable(names) or len(set(node[key])) < len(node[key]):
        raise ValueError(f"The {key} of {v!r} must be a list of distinct names, but are {names!r}.")
    return tuple(node[key])


def as_data(net: Network, data: ArrayLike, *, missing: bool = False) -> Ints:
    """Return `data` as (n, d) states' numbers.

    If `missing` entries are allowed, they may be `MISSING`, NaN, None or masked.
    """
    data = by_name(data, net.variables, "data")
    if missing and (gaps := is_missing(data)).any():
        data = np.where(gaps, MISSING, np.asarray(data))
    values = as_points(data, "data", columns=len(net.variables))
    whole = values.clip(-2, 2**30).astype(np.intp)
    sizes = np.array([len(net.states[v]) for v in net.variables])
    wrong = (whole != values) | (whole < (MISSING if missing else 0)) | (whole >= sizes)
    if wrong.any():
        i, j = np.argwhere(wrong)[0]
        raise ValueError(
            f"data[{i}, {j}] is {values[i, j]:g}, but the states of {net.variables[j]!r} are "
            f"numbered 0 to {sizes[j] - 1}{', and -1 means missing' if missing else ''}."
        )
    return whole


def log_joint(net: Network, data: ArrayLike) -> Floats:
    """Return the (n,) log probabilities of complete cases: one entry from each table.

    >>> from cs4786lib import datasets
    >>> net = Network(datasets.rain_and_lawn())
    >>> np.exp(log_joint(net, [[1, 1], [0, 1], [1, 0]])).round(2)
    array([0.2 , 0.24, 0.  ])
    """
    x = dict(zip(net.variables, as_data(net, data).T, strict=True))
    return np.sum([log(net.tables[v])[tuple(x[u] for u in net.family(v))] for v in x], axis=0)


def ancestors(net: Network, variables: str | Iterable[str]) -> tuple[str, ...]:
    """Return `variables` and all from which arrows lead to them, in the network's order.

    >>> from cs4786lib import datasets
    >>> net = Network(datasets.rain_and_lawn())
    >>> ancestors(net, "rain"), ancestors(net, "lawn")
    (('rain',), ('rain', 'lawn'))
    """
    found = set(net.names(variables))
    for v in reversed(net.order):
        if v in found:
            found.update(net.parents[v])
    return tuple(v for v in net.variables if v in found)


def separated(net: Network, source: str, given: str | Iterable[str] = ()) -> set[str]:
    """Return the variables d-separated from `source`: independent of it, whatever the tables.

    Walk from `source`. An unobserved variable lets the walk through, except from one of its parents
    to another. An observed one allows only that. So a walk can also go down to an observed
    descendant of a common effect, turn around, and climb to the other cause.

    >>> from cs4786lib import datasets
    >>> net = Network(datasets.rain_and_lawn())
    >>> separated(net, "rain")
    set()
    """
    (source,), observed = net.names([source]), set(net.names(given))
    children: dict[str, list[str]] = {v: [] for v in net.variables}
    for v in net.variables:
        for parent in net.parents[v]:
            children[parent].append(v)
    seen, arrivals = set(), [(source, False)]
    while arrivals:
        v, from_parent = arrival = arrivals.pop()
        if arrival in seen:
            continue
        seen.add(arrival)
        if v not in observed:
            arrivals += [(child, True) for child in children[v]]
        if from_parent == (v in observed):
            arrivals += [(parent, False) for parent in net.parents[v]]
    return set(net.variables) - observed - {v for v, _ in seen}
