import tracemalloc

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import expm, null_space

import multiscale as ms
from graphs import all_connected
from multiscale.optimize import Objective
from multiscale_methods.detectors import stability_lumps, stability_search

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
def test_quality_is_that_of_expm(form, n, seed, time):
    network = random_network(n, seed, form == "directed")
    expected = plain_covariance(network, form, time)
    labels = np.random.default_rng(seed).integers(3, size=n)
    quality = ms.method("stability", form=form).prepare(network).quality(labels, time)
    assert quality == pytest.approx(plain_stability(expected, labels), abs=1e-7 * max(1, time))


def larger_network(kind, directed):
    """More nodes than a walk keeps modes, so that polynomials serve its early times."""
    graphs = {
        "groups": lambda: nx.random_partition_graph([20, 40, 90] * 2, 0.2, 0.01, seed=0),
        "plane": lambda: nx.random_geometric_graph(300, 0.11, seed=1),
        "components": lambda: nx.disjoint_union_all(
            [nx.barabasi_albert_graph(n, 2, seed=n) for n in (200, 70, 20, 5, 3)]
        ),
    }
    ends = np.array(graphs[kind]().edges)
    rng, (nodes, ends) = np.random.default_rng(0), np.unique(ends, return_inverse=True)
    ends = rng.permuted(ends.reshape(-1, 2), axis=1).T
    return ms.Network.from_edges(nodes, *ends, rng.lognormal(size=len(ends[0])), directed=directed)


larger_cases = pytest.mark.parametrize(
    ("form", "kind"),
    [
        (form, kind)
        for form in FORMS
        if form != "linearized"
        for kind in ("groups", "plane", "components")
    ],
)


@larger_cases
def test_larger_networks_are_scored_and_searched_as_by_the_dense_matrix(form, kind):
    network, rng = larger_network(kind, form == "directed"), np.random.default_rng(0)
    prepared = ms.method("stability", form=form).prepare(network)
    graph = nx.from_scipy_sparse_array(network.undirected().adjacency)
    for time in (0.01, 0.4, 3.0, 25.0) + (300.0,) * (kind == "plane" and form != "directed"):
        covariance = plain_covariance(network, form, time)
        found = max(
            (prepared.partition(time, rng) for _ in range(3)),
            key=lambda labels: plain_stability(covariance, labels),
        )
        quality = plain_stability(covariance, found)
        assert prepared.quality(found, time) == pytest.approx(quality, rel=1e-3)
        dense = ms.Partition(Objective(covariance, np.zeros(len(found))).optimize(0, rng))
        parts = [
            part for c in dense.communities() for part in nx.connected_components(graph.subgraph(c))
        ]
        assert quality >= 0.995 * sum(covariance[np.ix_([*part], [*part])].sum() for part in parts)


@pytest.mark.parametrize("kind", ["groups", "plane", "components"])
@pytest.mark.parametrize("time", [0.1, 0.5, 2.0])
def test_communities_that_share_colours_are_scored_and_found_nearly_as_well(
    kind, time, monkeypatch
):
    network, rng = larger_network(kind, False), np.random.default_rng(0)
    roomy = ms.method("stability").prepare(network)
    monkeypatch.setattr(stability_search, "MOST_COLOURS", 16)
    cramped = ms.method("stability").prepare(network)
    ours, theirs = (each.partition(time, rng) for each in (cramped, roomy))
    assert roomy.quality(ours, time) >= 0.99 * roomy.quality(theirs, time)
    assert cramped.quality(theirs, time) == pytest.approx(roomy.quality(theirs, time), rel=0.01)


@pytest.mark.parametrize("form", ["normalized", "combinatorial"])
@pytest.mark.parametrize("kind", ["groups", "plane", "components"])
def test_lumps_stand_for_the_nodes_at_late_times(kind, form, monkeypatch):
    network, rng = larger_network(kind, False), np.random.default_rng(0)
    whole = ms.method("stability", form=form).prepare(network)
    monkeypatch.setattr(stability_lumps, "MOST_NODES", 100)
    monkeypatch.setattr(stability_lumps, "LUMP_SIZE", 4)
    lumped = ms.method("stability", form=form).prepare(network)
    assert isinstance(lumped, stability_lumps.Lumped)
    for time in (2.0, 7.0, 15.0):
        ours, theirs = (each.partition(time, rng) for each in (lumped, whole))
        assert all_connected(network, ours)
        assert whole.quality(ours, time) >= 0.9 * whole.quality(theirs, time)
        assert lumped.quality(ours, time) == pytest.approx(whole.quality(ours, time), rel=0.1)


def test_lumping_ends_where_the_weights_keep_nodes_apart(monkeypatch):
    monkeypatch.setattr(stability_lumps, "MOST_NODES", 100)
    weights = np.tile([1, 1e-60], 100)
    network = ms.Network.from_edges(range(200), np.arange(200), np.arange(1, 201) % 200, weights)
    found = ms.method("stability").prepare(network).partition(50.0, np.random.default_rng(0))
    assert ms.Partition(found) == ms.Partition(np.arange(200) // 2)


@pytest.mark.parametrize("clique", [8, 2])
def test_groups_joined_by_the_faintest_edges_merge_in_the_order_of_those(clique):
    graph = nx.ring_of_cliques(384 // clique, clique)
    for a, b in graph.edges:
        bridge = 1e-5 if a // (4 * clique) == b // (4 * clique) else 1e-10
        graph[a][b]["weight"] = 1 if a // clique == b // clique else bridge
    found = ms.sweep(graph, "stability", scales=[10, 1e7 * clique / 8], tries=2).partitions
    nodes = np.array(found[0].nodes)
    assert [each.labels.tolist() for each in found] == [
        ms.Partition(nodes // size).labels.tolist() for size in (clique, 4 * clique)
    ]


@pytest.mark.parametrize("form", FORMS)
def test_memory_stays_within_an_estimate_that_grows_with_the_edges(form):
    method, rng = ms.method("stability", form=form), np.random.default_rng(0)
    method.prepare(larger_network("groups", form == "directed")).partition(1.0, rng)  # Compiles.
    ends = np.arange(18_000) // 3, rng.integers(6000, size=18_000)
    network = ms.Network.from_edges(range(6000), *ends, directed=form == "directed")
    tracemalloc.start()
    method.prepare(network).partition(0.2, rng)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < sum(method.memory(network)) < 4 * network.n_nodes**2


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
