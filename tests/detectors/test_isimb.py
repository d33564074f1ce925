import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.sparse import block_diag
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import squareform

import multiscale as ms
from multiscale_methods.detectors.isimb_similarity import similarity_of

ALPHAS = [0.01, 0.3, 0.7, 0.9, 0.97, 0.995, 0.9999]


def walk_and_closeness(network):
    adjacency = network.adjacency.toarray()
    hops = shortest_path(network.adjacency, unweighted=True)
    return adjacency / adjacency.sum(axis=1, keepdims=True), 1 / np.where(hops > 0, hops, np.inf)


def closed_form(network, alpha):
    """Equations 3 and 4 of the paper."""
    walk, closeness = walk_and_closeness(network)
    propagated = (1 - alpha) * np.linalg.solve(np.eye(len(walk)) - alpha * walk, closeness)
    return (propagated + propagated.T) / 2


def plain_partition(network, alpha):
    similarity = closed_form(network, alpha)
    count = max(1, (np.linalg.eigvalsh(similarity) > 0.2).sum())
    centring = np.eye(len(similarity)) - 1 / len(similarity)
    centred = centring @ similarity @ centring
    tree = linkage(squareform(centred.max() - centred, checks=False), "ward")
    return ms.Partition(cut_tree(tree, count).ravel(), network.nodes)


def partitions(network, alphas=ALPHAS):
    prepared = ms.method("isimb").prepare(network)
    return [ms.Partition(prepared.partition(alpha, None), network.nodes) for alpha in alphas]


def from_graph(graph):
    return ms.Network.from_matrix(nx.to_scipy_sparse_array(graph, weight=None))


def tie_free(n, seed):
    graph = nx.connected_watts_strogatz_graph(n, 4, 0.2, seed=seed)
    weights = np.random.default_rng(seed).lognormal(size=graph.number_of_edges())
    return ms.Network.from_edges(range(n), *np.transpose(graph.edges), weights)


@pytest.mark.parametrize(
    "network", [tie_free(30, 0), tie_free(97, 1), tie_free(300, 2), from_graph(nx.path_graph(300))]
)
def test_similarity_is_the_closed_form(network):
    similarity = similarity_of(network.adjacency)
    for alpha in ALPHAS:
        assert np.abs(np.tril(similarity.at(alpha) - closed_form(network, alpha))).max() < 1e-8


@pytest.mark.parametrize("faint", [1e-9, 1e-12, 1e-30, 1e-300])
def test_nodes_with_faint_edges_cost_no_accuracy(faint):
    sources, targets, weights = tie_free(150, 1).edges()
    weights = weights * np.where(np.isin([sources, targets], [5, 70, 71]).any(axis=0), faint, 1)
    network = ms.Network.from_edges(range(150), sources, targets, weights)
    error = similarity_of(network.adjacency).at(0.9) - closed_form(network, 0.9)
    assert np.abs(np.tril(error)).max() < 1e-8
    assert partitions(network, [0.9]) == [plain_partition(network, 0.9)]


def test_a_component_may_have_its_own_unit_of_weight():
    part = tie_free(120, 0).adjacency
    one, other = (ms.Network.from_matrix(block_diag([part, part * unit])) for unit in (1, 1e-150))
    assert partitions(one) == partitions(other)


def test_similarity_is_the_limit_of_the_iteration():
    network = tie_free(120, 3)
    walk, closeness = walk_and_closeness(network)
    propagated = closeness
    for _ in range(150):
        propagated = 0.2 * closeness + 0.8 * walk @ propagated
    error = similarity_of(network.adjacency).at(0.8) - (propagated + propagated.T) / 2
    assert np.abs(np.tril(error)).max() < 1e-8


@given(st.integers(5, 130), st.integers(0, 999), st.sampled_from(ALPHAS))
def test_partitions_are_those_of_plain_numpy(n, seed, alpha):
    network = tie_free(n, seed)
    assert partitions(network, [alpha]) == [plain_partition(network, alpha)]


@pytest.mark.parametrize("seed", range(5))
def test_node_order_does_not_matter(seed):
    network = ms.datasets.karate().network if seed else ms.datasets.h_network().network
    shuffled = network.subnetwork(np.random.default_rng(seed).permutation(network.n_nodes))
    for one, other in zip(partitions(network), partitions(shuffled), strict=True):
        assert set(map(frozenset, one.communities())) == set(map(frozenset, other.communities()))


@pytest.mark.parametrize("unit", [1e-200, 0.3, 7e200])
@pytest.mark.parametrize(
    "network", [tie_free(40, 0), from_graph(nx.cycle_graph(30)), from_graph(nx.grid_graph([6, 6]))]
)
def test_the_unit_of_weight_does_not_matter(network, unit):
    assert partitions(ms.Network.from_matrix(network.adjacency * unit)) == partitions(network)


@pytest.mark.parametrize("graph", [nx.cycle_graph(150), nx.grid_graph([12, 12])])
def test_rounding_does_not_break_ties(graph):
    network = from_graph(graph)
    sources, targets, weights = network.edges()
    weights = weights + 1e-15 * np.random.default_rng(0).random(len(weights))
    noisy = ms.Network.from_edges(network.nodes, sources, targets, weights)
    assert partitions(noisy) == partitions(network)


def test_components_are_clustered_apart():
    parts = [nx.karate_club_graph(), nx.path_graph(2), nx.barbell_graph(5, 1)]
    whole = partitions(from_graph(nx.disjoint_union_all(parts)))
    apart = zip(*(partitions(from_graph(part)) for part in parts), strict=True)
    for together, each in zip(whole, apart, strict=True):
        labels = np.concatenate([100 * at + part.labels for at, part in enumerate(each)])
        assert together == ms.Partition(labels)


def test_karate_has_plateaus_at_four_and_at_the_factions():
    network, (factions,) = ms.datasets.karate()
    assert {each.n_communities for each in partitions(network, [0.65, 0.8, 0.9])} == {4}
    assert partitions(network, [0.96, 0.98, 0.99]) == [factions] * 3


@pytest.mark.parametrize("generate", [ms.datasets.h_network, ms.datasets.nested_lfr])
def test_the_sweep_holds_both_planted_levels(generate):
    network, truth = generate()
    found = list(ms.sweep(network, "isimb").partitions)
    assert min(found.count(level) for level in truth) >= 3
