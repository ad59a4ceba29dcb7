import numpy as np
import pytest
from scipy.special import logsumexp

from cs4786lib import datasets
from cs4786lib.probabilistic import bayes_net, elimination, factors, simulation
from tests.probabilistic.small_networks import (
    joint,
    possible_evidence,
    posterior,
    random_network,
    star,
)
from tests.tracing import entered

ASIA, ALARM = bayes_net.Network(datasets.asia()), bayes_net.Network(datasets.alarm())


def test_the_textbook_burglary():
    net, calls = bayes_net.Network(datasets.burglary()), {"John calls": "yes", "Mary calls": "yes"}
    assert elimination.query(net, "burglary", calls)[1] == pytest.approx(0.2841718, abs=1e-7)
    assert np.exp(elimination.log_evidence(net, calls)) == pytest.approx(0.0020841, abs=1e-7)


def test_the_published_chest_clinic():
    traveler = {"visited Asia": "yes", "breathless": "yes"}
    for evidence, published in [
        ({}, {"breathless": 0.4359706, "bad X-ray": 0.1102900, "either": 0.064828}),
        (traveler, {"tuberculosis": 0.087751, "cancer": 0.0995251, "bronchitis": 0.8114021}),
    ]:
        for v, chance in published.items():
            assert elimination.query(ASIA, v, evidence)[1] == pytest.approx(chance, abs=1e-7)


@pytest.mark.parametrize("seed", range(40))
def test_any_order_matches_listing_every_case(seed):
    rng = np.random.default_rng(seed)
    net = random_network(rng, zeros=seed % 2)
    evidence, targets = possible_evidence(net, rng), rng.permutation(net.variables)[:2].tolist()
    for order in None, rng.permutation(net.variables).tolist():
        found = elimination.query(net, targets, evidence, order)
        assert np.allclose(found, posterior(net, targets, evidence))
    beliefs, total = elimination.beliefs(net, evidence), np.log(joint(net, evidence).sum())
    assert np.allclose([beliefs.log_evidence, elimination.log_evidence(net, evidence)], total)
    for v in net.variables:
        assert np.allclose(beliefs.posteriors[v], posterior(net, [v], evidence))


def test_alarm_matches_numpy_contracting_the_same_tables():
    case, axis = simulation.sample(ALARM, 1, rng=0)[0], ALARM.variables.index
    evidence = {v: ALARM.states[v][case[axis(v)]] for v in ALARM.variables[::4]}
    operands = []
    for f in factors.of_network(ALARM, evidence):
        operands += [f.table, [axis(v) for v in f.variables]]
    beliefs = elimination.beliefs(ALARM, evidence).posteriors
    for v in "hypovolemia", "intubation", "heart rate":
        table = np.einsum(*operands, [axis(v)], optimize=("greedy", 10**6))
        assert np.allclose([beliefs[v], elimination.query(ALARM, v, evidence)], table / table.sum())


def test_the_plan_foretells_the_steps_and_greedy_keeps_alarm_small():
    tables = factors.of_network(ALARM)
    greedy = elimination.greedy_order(tables)
    for order in greedy, ALARM.order:
        products = [step.product for step in elimination.steps(tables, order)]
        assert elimination.plan(tables, order) == [
            (set(f.variables), f.table.size) for f in products
        ]
    assert max(entries for _, entries in elimination.plan(tables, greedy)) <= 144


def test_evidence_far_below_the_smallest_float():
    """A thousand witnesses say 1, and then 999 say 0: one is left over."""
    net, evidence = star(1999), {f"leaf {i}": int(i < 1000) for i in range(1999)}
    assert np.allclose(elimination.query(net, "hub", evidence), [0.1, 0.9])
    beliefs = elimination.beliefs(net, evidence)
    assert np.allclose(beliefs.posteriors["hub"], [0.1, 0.9])
    assert beliefs.log_evidence == pytest.approx(999 * np.log(0.09) + np.log(0.5))


def test_impossible_evidence():
    evidence = {"cancer": "yes", "either": "no"}
    assert elimination.log_evidence(ASIA, evidence) == -np.inf
    for target in "smoker", "cancer":
        with pytest.raises(ValueError, match="probability zero"):
            elimination.query(ASIA, target, evidence)
    with pytest.raises(ValueError, match="probability zero"):
        elimination.beliefs(ASIA, evidence)


def test_a_ruinous_order_is_refused_before_its_table_is_built():
    tables = factors.of_network(star(40))
    with pytest.raises(ValueError, match="better order"):
        elimination.eliminate(tables, ["hub"])
    assert elimination.eliminate(tables, elimination.greedy_order(tables)).table == pytest.approx(1)


@pytest.mark.parametrize(
    ("target", "order", "message"),
    [
        ("cancre", None, "Did you mean 'cancer'"),
        ([], None, "one or more"),
        (["cancer", "cancer"], None, "distinct"),
        ("cancer", [], "Add .'smoker'"),
        ("cancer", ["smoker", "smoker"], "at most once"),
    ],
)
def test_bad_queries(target, order, message):
    with pytest.raises(ValueError, match=message):
        elimination.query(ASIA, target, order=order)


def test_bad_factors():
    with pytest.raises(ValueError, match="2 distinct variables"):
        factors.factor(["a", "a"], np.eye(2))
    with pytest.raises(ValueError, match="zero or more"):
        factors.factor(["a"], [-1, 2])
    with pytest.raises(ValueError, match="1 states in one factor and 2"):
        factors.multiply([factors.factor(["a"], [1]), factors.factor(["a"], [1, 2])])


@pytest.mark.parametrize("scopes", [["avbc", "cvd"], ["vabcd", "ve", "fv"], ["abcv", "v"], ["av"]])
@pytest.mark.parametrize("states", [2, 5])
@pytest.mark.parametrize(("spread", "zeros"), [(1, 0), (30, 0.6), (500, 0.6), (1, 1)])
def test_a_step_sums_the_product_even_where_it_underflows(scopes, states, spread, zeros):
    rng, tables = np.random.default_rng(0), []
    for scope in scopes:
        logs = rng.normal(-2000, spread, [states + (v == "v") for v in scope])
        logs[rng.random(logs.shape) < zeros] = -np.inf
        tables.append(factors.Factor(tuple(scope), logs))
    product, got = factors.multiply(tables), elimination.eliminate(tables, "v")
    expected = logsumexp(product.along(["v", *got.variables]), axis=0)
    np.testing.assert_allclose(got.log_table, expected, rtol=1e-13)


def test_a_query_runs_the_taught_steps():
    taught = {"factors.restrict", "factors.multiply", "factors.sum_out", "elimination.steps"}
    assert taught <= entered(elimination.query, ALARM, "hypovolemia", {"blood pressure": "low"})
