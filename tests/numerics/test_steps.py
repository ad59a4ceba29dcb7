"""What holds for every iterative method in the library."""

import dataclasses
import importlib
import inspect
import pkgutil

import numpy as np
import pytest

from cs4786lib import (
    clustering,
    datasets,
    features,
    learning,
    probabilistic,
    reduction,
    responsible,
)
from cs4786lib.features import convnet, outliers
from cs4786lib.learning import (
    active,
    logistic,
    network,
    propagation,
    self_training,
)
from cs4786lib.probabilistic import elimination, hmm, particle_filter, table_learning
from cs4786lib.probabilistic.bayes_net import Network
from cs4786lib.reduction import mds, tsne
from cs4786lib.responsible import constrained

MODULES = {
    found.name: importlib.import_module(f"{package.__name__}.{found.name}")
    for package in (reduction, clustering, probabilistic, learning, responsible, features)
    for found in pkgutil.iter_modules(package.__path__)
}
STEPS = {
    f"{owner}.{name}": function
    for owner, module in MODULES.items()
    for name, function in inspect.getmembers(module, inspect.isfunction)
    if "steps" in name and not name.startswith("_")
}
FIT_IS_CALLED = {
    "elimination.steps": "eliminate",
    "linkage.steps_from_distances": "from_distances",
    "particle_filter.steps": "run",
}
DIFFERENCES = {
    "propagation.steps": {"max_iter"},  # fit solves a linear system, and takes no steps
}

X, Y = np.array([[0.0], [1], [2], [5], [7], [9]]), np.array([0, 1, 0, 1, 0, 1])
FEW, D, PATH = [0, -1, -1, -1, -1, 1], np.abs(X - X.T), np.eye(6, k=1) + np.eye(6, k=-1)
COUNTER = hmm.HMM([1], [[1]], hmm.Poisson([1]))


def defaults(function):
    parameters = inspect.signature(function).parameters.values()
    return {p.name: p.default for p in parameters if p.default is not p.empty}


@pytest.mark.parametrize("name", STEPS)
def test_fit_takes_each_option_of_steps_with_the_same_default(name):
    fit = getattr(MODULES[name.split(".")[0]], FIT_IS_CALLED.get(name, "fit"))
    unmatched = {
        option
        for option, default in defaults(STEPS[name]).items()
        if defaults(fit).get(option, inspect.Parameter.empty) != default
    }
    assert unmatched == DIFFERENCES.get(name, set())


@pytest.mark.parametrize("name", STEPS)
def test_no_steps_puts_off_its_checks_until_the_first_state(name):
    assert not inspect.isgeneratorfunction(STEPS[name])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mds.steps("x", 1), "D must be"),
        (lambda: mds.steps(D, X, rate=-1), "rate must be"),
        (lambda: mds.steps(D, X, metric="cosine"), "metric must be"),
        (lambda: tsne.steps(X), "perplexity"),
        (lambda: logistic.steps(X, Y, tol=-1), "tol must be"),
        (lambda: network.steps(X, Y, activation="step"), "activation must be"),
        (lambda: hmm.steps([1, 2], COUNTER, lengths=[3]), "lengths must"),
        (lambda: hmm.steps([1, 2], 2), "start must be"),
        (lambda: table_learning.steps([[0, 5]], Network(datasets.rain_and_lawn())), "data"),
        (lambda: table_learning.steps([[0, 1]], [[0, 1]]), "start must be"),
        (
            lambda: particle_filter.steps(particle_filter.random_walk(0, 1, 1, 1), [1], 0),
            "n must be",
        ),
        (lambda: constrained.steps(X, Y, list("aaabbb"), slack=-1), "slack must be"),
        (lambda: convnet.steps(np.ones((6, 3, 3)), Y), "side must be"),
        (lambda: elimination.steps([], ["a"]), "order must"),
        (lambda: outliers.steps(X, X[:2]), "start must be"),
    ],
)
def test_a_bad_argument_is_refused_at_the_call(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_result_that_can_converge_counts_its_iterations():
    uncounted = {
        kind.__name__
        for module in MODULES.values()
        for _, kind in inspect.getmembers(module, dataclasses.is_dataclass)
        if "converged" in (names := {*dir(kind), *kind.__dataclass_fields__})
        and "iterations" not in names
    }
    assert uncounted == {"Shift"}  # it only passes on its classifier's verdict


@pytest.mark.parametrize(
    ("run", "first"),
    [
        (lambda: logistic.steps(X, Y), 0),
        (lambda: network.steps(X, Y, epochs=2, rng=0), 0),
        (lambda: convnet.steps(np.ones((6, 3, 3)), Y, side=2, pool=2, rng=0), 0),
        (lambda: propagation.steps(PATH, FEW), 0),
        (lambda: self_training.steps(X, FEW, per_class=1), 0),
        (lambda: active.steps(X, FEW, lambda i: i > 2, budget=4, batch=2, rng=0), 0),
        (lambda: constrained.steps(X, Y, list("aaabbb")), 1),
        (lambda: outliers.steps(X, outliers.classical(X)), 1),
    ],
)
def test_iterations_counts_the_steps(run, first):
    counts = [state.iterations for state in run()]
    assert counts == list(range(first, first + max(len(counts), 1)))
