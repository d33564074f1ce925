import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import expm, null_space

import multiscale as ms
from multiscale_methods.detectors.stability_walks import WALKS

FORMS = ["normalized", "combinatorial", "linearized", "directed"]


def random_network(n, seed, directed):
    """Weighted, with no isolated node. It may have several components, sinks and sources."""
    rng = np.random.default_rng(seed)
    sources = np.append(np.arange(n), rng.integers(n, size=seed % n))
    targets = (sources + rng.integers(1, n, size=len(sources))) % n
    flip = rng.random(len(sources)) < 0.5
    ends = np.where(flip, sources, targets), np.where(flip, targets, sources)
    return ms.Network.from_edges(
        range(n), *ends, rng.lognormal(size=len(flip)), directed=directed, repeats="max"
    )


def plain_covariance(network, form, time):
    adjacency, identity = network.adjacency.toarray(), np.eye(network.n_nodes)
    strengths = adjacency.sum(axis=1, keepdims=True)
    walk = np.where(strengths > 0, adjacency / np.maximum(strengths, 1e-300), 1 / len(identity))
    stationary = strengths.ravel() / strengths.sum()
    if form == "combinatorial":
        stationary = np.full(len(identity), 1 / len(identity))
        walk = identity - (identity * strengths - adjacency) / strengths.mean()
    if form == "directed":
        walk = 0.8 * walk + 0.2 / len(identity)
        stationary = null_space(walk.T - identity).ravel()
        stationary /= stationary.sum()
    rates = time * (walk - identity)
    moves = identity + rates if form == "linearized" else expm(rates)
    flow = stationary[:, None] * moves
    return (flow + flow.T) / 2 - np.outer(stationary, stationary)


def plain_stability(covariance, labels):
    return covariance[labels[:, None] == labels].sum()


def all_partitions(n):
    found = [[0]]
    for _ in range(n - 1):
        found = [[*labels, new] for labels in found for new in range(max(labels) + 2)]
    return np.array(found)


@pytest.mark.parametrize("form", FORMS)
@given(st.integers(2, 25), st.integers(0, 999), st.sampled_from([0.01, 0.5, 3.0, 20.0, 300.0]))
def test_flow_and_quality_are_those_of_expm(form, n, seed, time):
    network = random_network(n, seed, form == "directed")
    expected = plain_covariance(network, form, time)
    labels = np.random.default_rng(seed).integers(3, size=n)
    quality = ms.method("stability", form=form).prepare(network).quality(labels, time)
    assert quality == pytest.approx(plain_stability(expected, labels), abs=1e-7 * max(1, time))
    if form in WALKS:
        matrix, factor = WALKS[form](network).covariance(time)
        assert np.abs(factor * matrix - expected).max() < 1e-6


@pytest.mark.parametrize("optimizer", ["native", "leidenalg"])
@pytest.mark.parametrize("form", FORMS)
def test_the_best_try_is_the_best_connected_partition(form, optimizer):
    rng = np.random.default_rng(0)
    for seed in range(4):
        network = random_network(7, seed + 3, form == "directed")
        graph = nx.from_scipy_sparse_array(network.undirected().adjacency)
        connected = [
            labels
            for labels in all_partitions(7)
            if all(nx.is_connected(graph.subgraph(c)) for c in ms.Partition(labels).communities())
        ]
        prepared = ms.method("stability", form=form, optimizer=optimizer).prepare(network)
        for time in (0.3, 1.0, 4.0):
            covariance = plain_covariance(network, form, time)
            tries = [prepared.partition(time, rng) for _ in range(10)]
            found, best = (
                max(plain_stability(covariance, labels) for labels in each)
                for each in (tries, connected)
            )
            assert found == pytest.approx(best, rel=1e-5)


@pytest.mark.parametrize("form", FORMS)
@given(st.integers(2, 40), st.integers(0, 999), st.sampled_from([0.3, 2.0, 15.0]))
def test_communities_are_connected(form, n, seed, time):
    network = random_network(n, seed, form == "directed")
    graph = nx.from_scipy_sparse_array(network.undirected().adjacency)
    prepared = ms.method("stability", form=form).prepare(network)
    partition = ms.Partition(prepared.partition(time, np.random.default_rng(seed)))
    assert all(nx.is_connected(graph.subgraph(members)) for members in partition.communities())


def test_late_times_keep_their_precision_and_then_fade_to_one_community():
    network = ms.datasets.karate().network
    slowest_mode = np.linalg.eigh(plain_covariance(network, "normalized", 100))[1][:, -1]
    _, late, *faded = ms.sweep(network, "stability", scales=[0.1, 120, 1e3, 1e20]).partitions
    assert late == ms.Partition(slowest_mode > 0)
    assert [partition.n_communities for partition in faded] == [1, 1]


@pytest.mark.parametrize("unit", [2.0**-600, 2.0**600])
@pytest.mark.parametrize("form", FORMS)
def test_the_unit_of_weight_does_not_matter(form, unit):
    network = random_network(30, 59, form == "directed")
    one, other = (
        ms.method("stability", form=form).prepare(each).partition(2.0, np.random.default_rng(0))
        for each in (network, ms.Network.from_matrix(network.adjacency * unit))
    )
    assert np.array_equal(one, other)


@pytest.mark.parametrize("form", FORMS)
def test_the_sweep_holds_both_planted_levels(form):
    network, truth = ms.datasets.h_network()
    found = list(ms.sweep(network, "stability", form=form).partitions)
    assert min(found.count(level) for level in truth) >= 3
