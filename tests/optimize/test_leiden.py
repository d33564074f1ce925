import random

import igraph
import leidenalg
import networkx as nx
import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st

import multiscale as ms
from graphs import all_connected, blocks, networks
from multiscale.optimize import (
    MapEquation,
    Objective,
    constant_potts,
    inside_weights,
    leiden,
    membership,
    modularity,
)
from multiscale.optimize.graph import is_symmetric
from multiscale.optimize.overlap import mean_overlaps

any_network = st.one_of(*(networks(signed=s, directed=d) for s in (0, 1) for d in (False, True)))
resolutions = st.sampled_from([0.1, 0.5, 1.0, 2.0])


def modularity_matrix(network, resolution):
    a = network.adjacency.toarray()
    null = sum(
        sign * np.outer(layer.sum(axis=1), layer.sum(axis=0)) / layer.sum()
        for sign in (1, -1)
        if (layer := np.maximum(sign * a, 0)).any()
    )
    return (a - resolution * null) / np.abs(a).sum()


def inside(matrix, labels):
    return matrix[np.equal.outer(labels, labels)].sum()


def every_partition(n):
    if n == 1:
        return [[0]]
    return [[*rest, label] for rest in every_partition(n - 1) for label in range(max(rest) + 2)]


def as_igraph(network):
    sources, targets, weights = network.edges()
    edges = np.column_stack([sources, targets]).tolist()
    attributes = {"weight": weights.tolist()}
    return igraph.Graph(network.n_nodes, edges, network.directed, edge_attrs=attributes)


@given(any_network, resolutions, st.randoms())
def test_qualities_follow_the_formulas(network, resolution, draw):
    labels = np.array([draw.randrange(3) for _ in network.nodes])
    expected = inside(modularity_matrix(network, resolution), labels)
    assert modularity(network).qualities(labels, resolution) == pytest.approx(expected, abs=1e-6)
    expected = inside(network.adjacency.toarray() - resolution, labels)
    assert constant_potts(network).qualities(labels, resolution) == pytest.approx(expected)


@pytest.mark.parametrize("directed", [False, True])
def test_modularity_equals_that_of_networkx(directed):
    network, labels = blocks([10, 20, 30], 0.4, 0.1, directed=directed)
    kind = nx.DiGraph if directed else nx.Graph
    graph = nx.from_scipy_sparse_array(network.adjacency, create_using=kind)
    expected = nx.community.modularity(graph, ms.Partition(labels).communities(), resolution=1.5)
    assert modularity(network).qualities(labels, 1.5) == pytest.approx(expected, abs=1e-6)


@given(st.one_of(networks(7), networks(7, directed=True)), resolutions)
def test_best_of_some_tries_is_the_brute_force_optimum(network, resolution):
    matrix, rng = modularity_matrix(network, resolution), np.random.default_rng(0)
    optimum = max(inside(matrix, labels) for labels in every_partition(network.n_nodes))
    objective = modularity(network)
    found = max(inside(matrix, objective.optimize(resolution, rng)) for _ in range(20))
    assert found == pytest.approx(optimum, abs=1e-6)


@given(any_network, resolutions, st.randoms())
def test_communities_are_connected_from_any_start(network, resolution, draw):
    start = [draw.randrange(2) for _ in network.nodes]
    for objective in (modularity(network), constant_potts(network)):
        assert all_connected(
            network, objective.optimize(resolution, np.random.default_rng(0), start)
        )


@given(networks(), resolutions, st.randoms())
def test_a_start_is_never_made_worse(network, resolution, draw):
    start, objective = [draw.randrange(3) for _ in network.nodes], modularity(network)
    found = objective.optimize(resolution, np.random.default_rng(0), start)
    assert objective.qualities(found, resolution) >= objective.qualities(start, resolution) - 1e-6


@pytest.mark.parametrize("resolution", [0.5, 1, 4])
def test_quality_matches_igraph_and_leidenalg(resolution):
    network, _ = blocks([20, 30, 40, 50] * 3, 0.25, 0.015)
    graph, objective, rng = as_igraph(network), modularity(network), np.random.default_rng(0)
    random.seed(0)
    peers = [
        [graph.community_leiden("modularity", resolution=resolution).membership for _ in range(8)],
        [
            leidenalg.find_partition(
                graph,
                leidenalg.RBConfigurationVertexPartition,
                resolution_parameter=resolution,
                seed=seed,
            ).membership
            for seed in range(8)
        ],
    ]
    ours = [objective.optimize(resolution, rng) for _ in range(8)]

    def mean(runs):
        return np.mean([graph.modularity(list(run), resolution=resolution) for run in runs])

    assert mean(ours) >= 0.998 * max(map(mean, peers))


@pytest.mark.parametrize("signed", [False, True])
@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize(("model", "resolution"), [(modularity, 1.0), (constant_potts, 0.2)])
def test_both_optimisers_find_planted_blocks(model, resolution, directed, signed):
    network, labels = blocks([15, 20, 25], 0.7, 0.05, directed=directed)
    if signed:
        signs = np.where(np.equal.outer(labels, labels), 1, -1)
        network = ms.Network.from_matrix(network.adjacency.toarray() * signs)
    for optimizer in ("native", "leidenalg"):
        found = model(network).optimize(resolution, np.random.default_rng(0), optimizer=optimizer)
        assert ms.Partition(found) == ms.Partition(labels)


@pytest.mark.parametrize("count", [leiden.RUNS // 3, leiden.NEAR // 5, leiden.CACHED // 5])
def test_graphs_visited_in_runs_and_fetched_ahead_are_partitioned_well(count):
    cliques = sp.kron(sp.eye_array(count), np.ones((6, 6)), "csr")
    network = ms.Network.from_matrix(
        cliques + sp.eye_array(6 * count, k=1), directed=False
    ).unweighted()
    labels = constant_potts(network).optimize(0.5, np.random.default_rng(0))
    assert ms.Partition(labels) == ms.Partition(np.arange(6 * count) // 6)
    coded = MapEquation(network.adjacency).optimize(1, np.random.default_rng(0))
    assert ms.Partition(coded) == ms.Partition(labels)


@given(networks(), st.data())
def test_connected_pieces_are_those_of_networkx(network, data):
    labels = np.array([data.draw(st.sampled_from([-7, 0, 2**40])) for _ in network.nodes])
    graph = nx.from_scipy_sparse_array(network.adjacency)
    graph.remove_edges_from([(a, b) for a, b in graph.edges if labels[a] != labels[b]])
    pieces = ms.Partition(constant_potts(network).connected(labels)).communities()
    assert sorted(map(sorted, pieces)) == sorted(map(sorted, nx.connected_components(graph)))


@given(st.one_of(networks(), networks(directed=True), networks(signed=True, directed=True)))
def test_a_flow_is_optimised_as_its_symmetric_part(network):
    flow = network.adjacency
    arrays = flow.indptr.astype("u4"), flow.indices.astype("u4"), flow.data.astype("f4")
    masses = np.ones((network.n_nodes, 1))
    assert is_symmetric(leiden.Graph(*arrays, masses)) == ((flow != flow.T).nnz == 0)
    found, expected = (
        Objective(each, masses).optimize(0.1, np.random.default_rng(0))
        for each in (flow, (flow + flow.T) / 2)
    )
    assert found.tolist() == expected.tolist()


def test_matrices_that_would_lead_a_kernel_out_of_bounds_are_refused():
    with pytest.raises(ms.MultiscaleError, match="must be square"):
        Objective(np.ones((2, 5)), [1, 1])
    with pytest.raises(ms.MultiscaleError, match="among 5 nodes"):
        inside_weights(sp.eye_array(2, format="csr"), membership([[0, 4]], 5))


def test_labels_of_the_wrong_length_are_refused():
    with pytest.raises(ms.MultiscaleError, match="3 labels for 2 nodes"):
        Objective(np.ones((2, 2)), [1, 1]).optimize(1, np.random.default_rng(0), [0, 1, 2])


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=4, max_size=30))
def test_overlaps_are_jaccard_indices(rows):
    a, b = np.array(rows).T
    expected = [((a == x) & (b == y)).sum() / ((a == x) | (b == y)).sum() for x, y in rows]
    assert mean_overlaps(a, [b]) == pytest.approx(expected)


def test_parallel_edges_that_cancel_stay_within_the_kernels_arrays(monkeypatch):
    # Uncompiled, the kernels check their bounds.
    starts, neighbours = np.array([0, 40, 80], np.uint32), np.repeat([1, 0], 40).astype(np.uint32)
    graph = leiden.Graph(starts, neighbours, np.tile([1, -1], 40).astype("f4"), np.ones((2, 1)))
    together, order = np.zeros(2, np.uint32), np.arange(2, dtype=np.uint32)
    assert leiden.refine.py_func(graph, (1.0,), together, np.array([2, 0]), order, 0)[1] == 2
    monkeypatch.setattr(leiden, "gather", leiden.gather.py_func)
    assert leiden._move.py_func(graph, (1.0,), order.copy(), order).tolist() == [1, 1]
