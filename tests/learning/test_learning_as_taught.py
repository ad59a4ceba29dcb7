"""Each `fit` runs its lecture's steps, reads tables by name, and returns something portable."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

from cs4786lib.learning import (
    active,
    adaptation,
    logistic,
    naive_bayes,
    network,
    online,
    perceptron,
    propagation,
    regression,
    self_training,
    semi_supervised,
    svcca,
)
from tests.tracing import entered

X = np.random.default_rng(0).normal(size=(200, 3))
Y = (X @ [2, -1, 0] > 0).astype(int)
FEW = semi_supervised.hide(Y, 5, rng=0)
PATH, ENDS = np.eye(5, k=1) + np.eye(5, k=-1), [0, -1, -1, -1, 1]
NEWTON = [f"logistic_objective.{step}" for step in ("gradient", "hessian", "newton_direction")]
BACKPROP = "backprop.forward backprop.backward backprop.gradients units.cross_entropy"

FITS = {
    "regression.from_normal_equations": lambda: regression.fit(X, Y),
    f"logistic.steps logistic.line_search {' '.join(NEWTON)}": lambda: logistic.fit(X, Y),
    "naive_bayes.memberships scatter.weighted_means": lambda: naive_bayes.gaussian(X, Y),
    "naive_bayes.memberships": lambda: naive_bayes.multinomial(X**2, Y),
    f"network.start network.new_velocity {BACKPROP}": lambda: network.fit(X, Y, epochs=1),
    "svcca.subspace pca.from_covariance cca.strongest_pairs": lambda: svcca.fit(X, X**3),
    "laplacian_solve.solve propagation.average": lambda: propagation.fit(PATH, ENDS),
    "propagation.blend": lambda: propagation.spread(PATH, ENDS),
    "self_training.steps self_training.confident": lambda: self_training.fit(X, FEW),
    "semi_supervised.e_step gmm.m_step": lambda: semi_supervised.fit(X, FEW),
    "active.by_margin active.margins active.choose": lambda: active.fit(X, FEW, Y.item, 2),
    "active.vote_entropy": lambda: active.fit(X, FEW, Y.item, 1, active.by_committee()),
    "adaptation.compare adaptation.normalize": lambda: adaptation.fit(X, Y, X + 1),
    "adaptation.augment": lambda: adaptation.share_and_specialize(X, Y, X, Y),
    "perceptron._learn": lambda: perceptron.fit(X, 2 * Y - 1),
    "online._exponential_weights": lambda: online.hedge(X > 0),
    "online._leaders": lambda: online.follow_the_leader(X),
    "online.project": lambda: online.gradient_descent(lambda t, w: (0, X[t]), 3, np.ones(99), 1),
}

MODELS = [
    lambda T: regression.fit(T, Y),
    lambda T: regression.least_absolute(T, Y),
    lambda T: logistic.fit(T, Y),
    lambda T: naive_bayes.gaussian(T, Y),
    lambda T: naive_bayes.multinomial(T, Y),
    lambda T: network.fit(T, Y, epochs=5, rng=0),
    lambda T: self_training.fit(T, FEW),
    lambda T: self_training.fit(T, FEW).model,
    lambda T: semi_supervised.fit(T, FEW),
    lambda T: active.fit(T, FEW, Y.item, 2, rng=0),
    lambda T: active.fit(T, FEW, Y.item, 2, rng=0).model,
    lambda T: active.committee(T, FEW, 2, rng=0)[0],
    lambda T: adaptation.fit(T, Y, T + 1),
    lambda T: adaptation.pool(T, Y, T, Y),
    lambda T: adaptation.share_and_specialize(T, Y, T, Y),
    lambda T: perceptron.fit(T, 2 * Y - 1),
]


@pytest.fixture
def table():
    return pytest.importorskip("pandas").DataFrame(X + 5, columns=list("abc"))


@pytest.mark.parametrize("steps", FITS)
def test_fit_enters_the_taught_steps(steps):
    assert set(steps.split()) <= entered(FITS[steps])


@pytest.mark.parametrize("steps", FITS)
def test_a_result_prints_briefly_and_can_be_pickled(steps):
    assert len(repr(pickle.loads(pickle.dumps(FITS[steps]())))) < 600


@pytest.mark.parametrize("fit", MODELS)
def test_columns_are_matched_by_name_or_refused(fit, table):
    model = fit(table)
    assert_allclose(model.predict(table[list("cab")]), model.predict(X + 5), atol=1e-9)
    with pytest.raises(ValueError, match="no column 'b'"):
        model.predict(table.rename(columns={"b": "z"}))


def test_a_second_table_is_matched_to_the_first(table):
    turned = table[list("cab")] ** 2
    for fit in (
        lambda target: adaptation.compare(table, target).weights,
        lambda target: adaptation.fit(table, Y, target).weights,
        lambda target: adaptation.pool(table, Y, target, Y).weights,
        lambda target: svcca.fit(table, table**3).transform(target, target),
    ):
        assert_allclose(fit(turned), fit(table**2), atol=1e-9)
