import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import block_diag
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import squareform
from sklearn.metrics import adjusted_rand_score

import multiscale as ms
from multiscale_methods.detectors.isimb_closeness import is_dense, weighted_closeness
from multiscale_methods.detectors.isimb_similarity import Direct, Expansion, similarity_of

ALPHAS = [0.01, 0.3, 0.7, 0.9, 0.97, 0.995, 0.9999]


def walk_and_closeness(network):
    adjacency = network.adjacency.toarray()
    linked, strongest = adjacency > 0, adjacency.max(axis=1)
    lengths = linked * 1.0
    if linked.sum() > len(linked) * (len(linked) - 1) / 4:
        lengths[linked] = np.sqrt(np.outer(strongest, strongest))[linked] / adjacency[linked]
    hops = shortest_path(lengths)
    return adjacency / adjacency.sum(axis=1, keepdims=True), 1 / np.where(hops > 0, hops, np.inf)


def closed_form(network, alpha):
    """Equations 3 and 4 of the paper."""
    walk, closeness = walk_and_closeness(network)
    propagated = (1 - alpha) * np.linalg.solve(np.eye(len(walk)) - alpha * walk, closeness)
    return (propagated + propagated.T) / 2


def error_of(similarity, alpha, expected):
    contrast = np.tril(similarity.contrast(alpha))
    whole = contrast + similarity.baseline + similarity.baseline[:, None]
    return np.abs(np.tril(whole - expected)).max()


def plain_partition(network, alpha):
    similarity = closed_form(network, alpha)
    count = max(1, (np.linalg.eigvalsh(similarity) > 0.2).sum())
    centring = np.eye(len(similarity)) - 1 / len(similarity)
    centred = centring @ similarity @ centring
    tree = linkage(squareform(centred.max() - centred, checks=False), "ward")
    return ms.Partition(fcluster(tree, count, "maxclust"), network.nodes)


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
        assert error_of(similarity, alpha, closed_form(network, alpha)) < 1e-8


@pytest.mark.parametrize("faint", [1e-9, 1e-12, 1e-30, 1e-300])
def test_nodes_with_faint_edges_cost_no_accuracy(faint):
    sources, targets, weights = tie_free(150, 1).edges()
    weights = weights * np.where(np.isin([sources, targets], [5, 70, 71]).any(axis=0), faint, 1)
    network = ms.Network.from_edges(range(150), sources, targets, weights)
    assert error_of(similarity_of(network.adjacency), 0.9, closed_form(network, 0.9)) < 1e-8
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
    assert error_of(similarity_of(network.adjacency), 0.8, (propagated + propagated.T) / 2) < 1e-8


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


def with_faint(network, is_faint, factor):
    sources, targets, weights = network.edges()
    weights = weights * np.where(is_faint(sources, targets), factor, 1)
    return ms.Network.from_edges(network.nodes, sources, targets, weights)


def correlations(n, groups):
    rng, kind = np.random.default_rng(0), np.arange(n) % groups
    weights = np.abs(np.corrcoef(rng.normal(size=(groups, 80))[kind] + rng.normal(size=(n, 80))))
    return ms.Network.from_matrix(np.triu(weights, 1) + np.triu(weights, 1).T), ms.Partition(kind)


def paired(network):
    """Link nodes in twos, far more strongly than to any other: hundreds of very slow modes."""
    pairs = block_diag([[[0, 1e6], [1e6, 0]]] * (network.n_nodes // 2))
    return ms.Network.from_matrix(network.adjacency + pairs)


def star_of_cliques():
    graph = nx.disjoint_union_all([nx.complete_graph(8)] * 45)
    graph.add_edges_from((360, node) for node in range(0, 360, 8))
    return from_graph(graph)


LARGER = {
    "small world": (lambda: tie_free(400, 0), Expansion),
    "bipartite and slow": (lambda: from_graph(nx.path_graph(400)), Expansion),
    "one slow eigenvalue 44 times": (star_of_cliques, Expansion),
    "no slow mode": (lambda: from_graph(nx.star_graph(350)), Expansion),
    "complete": (lambda: correlations(320, 4)[0], Expansion),
    "faint node": (lambda: with_faint(tie_free(350, 1), lambda a, b: a == 0, 1e-8), Expansion),
    "faint cuts": (
        lambda: with_faint(tie_free(350, 1), lambda a, b: a // 175 != b // 175, 1e-5),
        Expansion,
    ),
    "fainter node": (lambda: with_faint(tie_free(350, 1), lambda a, b: a == 0, 1e-30), Direct),
    "slow, sparse factors": (lambda: paired(from_graph(nx.path_graph(400))), Direct),
    "slow, dense factors": (lambda: paired(from_graph(nx.gnm_random_graph(320, 2000, 0))), Direct),
}


@pytest.mark.parametrize("case", LARGER)
def test_larger_networks_have_the_closed_form_too(case):
    make, route = LARGER[case]
    network = make()
    similarity = similarity_of(network.adjacency)
    assert isinstance(similarity, route)
    for alpha in (0.01, 0.9, 0.995, 0.99999):
        expected = closed_form(network, alpha)
        means = expected.mean(axis=0)
        contrast = np.abs(expected - means - means[:, None] + means.mean()).max()
        assert error_of(similarity, alpha, expected) < 1e-3 * contrast


@pytest.mark.parametrize("seed", range(2))
def test_larger_networks_have_the_partitions_of_plain_numpy(seed):
    network = tie_free(450, seed)
    for alpha, found in zip(ALPHAS, partitions(network), strict=True):
        plain = plain_partition(network, alpha)
        assert found.n_communities == plain.n_communities
        assert adjusted_rand_score(found.labels, plain.labels) > 0.98


@pytest.mark.parametrize(("n", "groups"), [(12, 2), (120, 4), (400, 8)])
def test_groups_are_found_in_a_complete_weighted_network(n, groups):
    network, planted = correlations(n, groups)
    assert list(ms.sweep(network, "isimb", n_scales=20).partitions).count(planted) >= 3


def test_two_workers_need_under_twenty_bytes_a_pair_and_no_more_than_estimated():
    network, method = tie_free(1500, 0), ms.method("isimb")
    partitions(tie_free(310, 0), [0.5])  # Compiling takes memory too.
    tracemalloc.start()
    try:
        prepared = method.prepare(network)
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(prepared.partition, [0.5, 0.9], [None, None]))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    shared, each = method.memory(network)
    assert peak < shared + 2 * each < 20 * network.n_nodes**2


@given(st.integers(2, 60), st.floats(0.3, 1), st.floats(0, 4), st.integers(0, 999))
def test_weighted_closeness_is_that_of_dijkstra(n, density, spread, seed):
    rng = np.random.default_rng(seed)
    weights = rng.lognormal(0, spread, (n, n)) * (rng.random((n, n)) < density) + np.eye(n, k=1)
    network = ms.Network.from_matrix(np.triu(weights, 1) + np.triu(weights, 1).T)
    assume(is_dense(network.adjacency))
    found = weighted_closeness(network.adjacency, np.float64)
    np.testing.assert_allclose(found, walk_and_closeness(network)[1])
