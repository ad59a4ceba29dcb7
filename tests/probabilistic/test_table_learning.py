import numpy as np
import pytest

from cs4786lib import datasets
from cs4786lib.probabilistic import bayes_net, hmm, messages, simulation, table_learning
from cs4786lib.probabilistic.bayes_net import MISSING, Network
from tests.probabilistic.small_networks import joint, posterior, random_network, star
from tests.tracing import entered


def with_gaps(seed, n):
    """Two columns are complete, three have gaps, and one is never observed."""
    rng = np.random.default_rng(seed)
    net = random_network(rng, zeros=seed % 2)
    data = simulation.sample(net, n, rng)
    data[rng.random(data.shape) < [0, 0.3, 1, 0, 0.5, 0.2]] = MISSING
    return net, data


def test_counting_matches_scikit_learns_naive_bayes():
    naive_bayes = pytest.importorskip("sklearn.naive_bayes")
    net = star(4)
    data = simulation.sample(net, 60, rng=0)
    peer = naive_bayes.CategoricalNB(alpha=0.5).fit(data[:, 1:], data[:, 0])
    fitted = table_learning.fit(net, data, pseudocount=0.5)
    assert np.allclose(np.log([*fitted.net.tables.values()][1:]), peer.feature_log_prob_)
    assert fitted.log_likelihood == pytest.approx(bayes_net.log_joint(fitted.net, data).sum())


def test_a_row_without_data_is_uniform():
    fitted = table_learning.fit(
        bayes_net.Network(datasets.rain_and_lawn()), [[0, 1]], pseudocount=0
    )
    assert fitted.net.tables["lawn"].tolist() == [[0, 1], [0.5, 0.5]]
    assert fitted.objective == 0


@pytest.mark.parametrize("seed", range(12))
def test_expected_counts_match_listing_every_case(seed):
    net, data = with_gaps(seed, 12)
    data[0] = MISSING if seed % 3 == 0 else data[0]
    shown = [
        {v: net.states[v][s] for v, s in zip(net.variables, case, strict=True) if s != MISSING}
        for case in data
    ]
    counts, log_likelihood = table_learning.expected_counts(net, data)
    assert log_likelihood == pytest.approx(sum(np.log(joint(net, e).sum()) for e in shown))
    for v in net.variables:
        assert np.allclose(counts[v], sum(posterior(net, net.family(v), e) for e in shown))


def test_complete_cases_and_empty_ones():
    net = bayes_net.Network(datasets.rain_and_lawn())
    data = simulation.sample(net, 50, rng=0)
    counts = table_learning.expected_counts(net, data)[0]
    assert np.allclose(counts["lawn"], table_learning.count(net, data)["lawn"])
    counts, log_likelihood = table_learning.expected_counts(net, np.full((10, 2), MISSING))
    assert np.allclose([*counts["rain"], log_likelihood], [8, 2, 0])


def test_batches_and_repeats_change_nothing(monkeypatch):
    net, data = with_gaps(0, 30)
    repeats = np.arange(30) % 4
    whole, total = table_learning.expected_counts(net, np.repeat(data, repeats, axis=0))
    monkeypatch.setattr(table_learning, "BATCH_ENTRIES", 1)
    parts, same = table_learning.expected_counts(net, data, repeats)
    assert same == pytest.approx(total) and all(np.allclose(parts[v], whole[v]) for v in whole)


def test_expected_counts_on_a_chain_are_those_of_baum_welch():
    model = hmm.HMM([0.6, 0.4], [[0.7, 0.3], [0.4, 0.6]], hmm.Categorical([[0.1, 0.9], [0.8, 0.2]]))
    x = hmm.sample(model, 20, rng=0)[1]
    case = np.column_stack([np.full(20, MISSING), x]).reshape(1, -1)
    counts, _ = table_learning.expected_counts(messages.unroll(model, 20), case)
    moves = sum(counts[f"z{t}"] for t in range(2, 21))
    assert np.allclose(moves, hmm.forward_backward(model, x).moves)


@pytest.mark.parametrize("pseudocount", [0, 0.7])
@pytest.mark.parametrize("seed", range(5))
def test_em_never_lowers_its_objective_and_reports_its_own_score(seed, pseudocount):
    net, data = with_gaps(seed, 80)
    start = table_learning.random_start(net, seed)
    run = list(table_learning.steps(data, start, pseudocount=pseudocount, max_iter=15))
    assert np.diff([state.objective for state in run]).min() > -1e-9
    assert run[-1].log_likelihood == pytest.approx(
        table_learning.expected_counts(run[-1].net, data)[1]
    )


def test_em_recovers_a_hidden_variable_up_to_its_labels():
    heart = bayes_net.Network(datasets.alarm()).ancestral(["venous BP", "wedge BP"])
    data = simulation.sample(heart, 20_000, rng=0)
    data[:, heart.variables.index("heart filling")] = MISSING
    before, fitted = data.copy(), table_learning.fit(heart, data, rng=0)
    relabel = fitted.net.tables["wedge BP"].argmax(axis=1).argsort()
    assert fitted.converged and (data == before).all()
    for v in "venous BP", "wedge BP":
        assert np.allclose(fitted.net.tables[v][relabel], heart.tables[v], atol=0.04)


def test_refusals():
    net = bayes_net.Network(datasets.rain_and_lawn())
    with pytest.raises(ValueError, match=r"case \[1, 0\] has probability zero"):
        table_learning.expected_counts(net, [[MISSING, 1], [1, 0]])
    with pytest.raises(ValueError, match="-1 means missing"):
        table_learning.fit(net, [[0, -2]])
    with pytest.raises(ValueError, match="pseudocount"):
        table_learning.fit(net, [[0, 1]], pseudocount=-1)
    with pytest.raises(ValueError, match="repeats"):
        table_learning.expected_counts(net, [[0, 1]], [1, 2])


def test_fit_runs_the_taught_steps():
    net = Network(datasets.rain_and_lawn())
    for case, step in ([0, 1], "count"), ([-1, 1], "expected_counts"):
        taught = {f"table_learning.{step}", "table_learning.from_counts"}
        assert taught <= entered(table_learning.fit, net, [case], rng=0)


def test_columns_go_by_name_and_every_kind_of_gap_is_missing():
    net, pandas = Network(datasets.rain_and_lawn()), pytest.importorskip("pandas")
    data = np.array([[0, 0], [0, 1], [-1, 1], [1, -1], [0, 0]])
    table = pandas.DataFrame(np.where(data < 0, np.nan, data), columns=net.variables)
    expected = table_learning.fit(net, data, rng=0).net.tables["lawn"]
    masked = np.ma.array(data.clip(min=0), mask=data < 0)
    for same in table[["lawn", "rain"]], table.astype("Int64"), masked:
        assert (table_learning.fit(net, same, rng=0).net.tables["lawn"] == expected).all()
    with pytest.raises(ValueError, match="missing"):
        table_learning.count(net, masked)
    with pytest.raises(ValueError, match="no column 'lawn'"):
        table_learning.fit(net, table.rename(columns={"lawn": "grass"}))
