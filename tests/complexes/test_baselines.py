"""MCODE, CFinder, CMC and MCL against peers, published values and plain transcriptions."""

import math
from itertools import combinations

import markov_clustering
import networkx as nx
import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import multiscale as ms
from multiscale_methods.finders import cfinder_search, cmc_search, mcl_search

graphs = st.builds(
    nx.gnp_random_graph, st.integers(4, 22), st.floats(0.15, 0.7), seed=st.integers(0, 10_000)
)


def sets(graph, method, **options):
    return sorted(list(each) for each in ms.find_complexes(graph, method, **options))


def test_mcode_on_karate(karate):
    found = ms.find_complexes(karate, "mcode")
    assert [(list(each), round(each.score, 3)) for each in found] == [
        ([0, 1, 2, 3, 7, 13], 5.6),
        ([14, 15, 18, 20, 22, 32, 33], 3.667),
        ([4, 5, 6, 10], 2.667),
    ]


def test_mcode_on_a_complete_graph():
    (found,) = ms.find_complexes(nx.complete_graph(16), "mcode")
    assert (len(found), found.score) == (16, 16)


def test_mcode_options():
    # The clique's nodes score 3, node 4 scores 1 and node 5, with one neighbour, scores 0.
    graph = [*combinations(range(4), 2), (3, 4), (4, 5)]
    assert sets(graph, "mcode", node_score_cutoff=1) == [[0, 1, 2, 3]]
    assert sets(graph, "mcode", node_score_cutoff=1, haircut=False) == [[0, 1, 2, 3, 4, 5]]
    assert sets(graph, "mcode", node_score_cutoff=1, haircut=False, max_depth=1) == [[0, 1, 2, 3]]
    assert sets(graph, "mcode", fluff=True) == [[0, 1, 2, 3, 4]]
    assert sets(graph, "mcode", fluff=True, fluff_density=0.7) == [[0, 1, 2, 3]]
    assert sets(graph, "mcode", k_core=4) == []


@given(graphs, st.integers(2, 5))
def test_cfinder_equals_networkx(graph, k):
    expected = nx.community.k_clique_communities(graph, k)
    assert sets(graph, "cfinder", k=k) == sorted(map(sorted, expected))


def test_cfinder_equals_networkx_on_krogan(ppi, network_of):
    graph = nx.read_weighted_edgelist(ppi / "krogan2006_core.txt")
    expected = nx.community.k_clique_communities(graph, 4)
    assert sets(network_of("krogan2006_core.txt"), "cfinder") == sorted(map(sorted, expected))


def test_cfinder_drops_light_edges():
    graph = [(u, v, 900 if v < 4 else 100) for u, v in combinations(range(5), 2)]
    assert sets(graph, "cfinder", edge_threshold=400) == [[0, 1, 2, 3]]


@pytest.mark.parametrize("method", ["cfinder", "cmc"])
def test_too_many_cliques_are_refused(method):
    graph = nx.complete_multipartite_graph(*[3] * 30)  # 3**30 maximal cliques
    with pytest.raises(ms.MultiscaleError, match=r"more than 1,000 maximal cliques.*max_cliques"):
        ms.find_complexes(graph, method, max_cliques=1000)


def test_mcode_refuses_a_dense_network():
    with pytest.raises(ms.MultiscaleError, match=r"too dense.*weakest edges"):
        ms.find_complexes(ms.Network.from_matrix(np.ones((1100, 1100))), "mcode")


def test_cfinder_refuses_cliques_that_overlap_too_much(monkeypatch):
    monkeypatch.setattr(cfinder_search, "STEPS_PER_CLIQUE", 10)
    graph = nx.complete_multipartite_graph(*[3] * 6)
    with pytest.raises(ms.MultiscaleError, match="729 maximal cliques overlap too much"):
        ms.find_complexes(graph, "cfinder", k=6, max_cliques=729)


def test_adjust_cd_worked_out():
    # Strengths are 2, 2, 3 and 1, with mean 2. Each triangle edge has one common neighbour.
    network = ms.as_network([(0, 1), (0, 2), (1, 2), (2, 3)])
    once = cmc_search.adjust_cd(network, 1)
    assert (once[0, 1], once[0, 2], once[2, 3]) == (2 / 4, 2 / 5, 0)
    # Now they are 0.9, 0.9, 0.8 and 0, with mean 0.65.
    twice = cmc_search.adjust_cd(network, 2)
    assert (twice[0, 1], twice[0, 2]) == pytest.approx((0.8 / 1.8, 0.9 / 1.7))


@given(graphs)
def test_adjust_cd_equals_its_formula(graph):
    a = w = nx.to_numpy_array(graph)
    for _ in range(2):
        s = np.maximum(w.sum(axis=1), max(w.sum(axis=1).mean(), 1e-9))
        w = a * (w @ a + a @ w) / np.add.outer(s, s)
    if graph.edges:
        assert cmc_search.adjust_cd(ms.as_network(graph), 2).toarray() == pytest.approx(w)


def test_cmc_worked_out():
    # Two 4-cliques share three nodes; their inter-connectivity is √(3/4 · 3/4).
    graph = [*combinations([0, 1, 2, 3], 2), (1, 4), (2, 4), (3, 4)]
    assert sets(graph, "cmc", rounds=0, merge_threshold=0.75) == [[0, 1, 2, 3, 4]]
    # Unmerged, the second goes because it brings one new node. With two it stays.
    assert sets(graph, "cmc", rounds=0, merge_threshold=0.76) == [[0, 1, 2, 3]]
    graph = [*combinations([0, 1, 2, 3], 2), *combinations([2, 3, 4, 5], 2)]
    assert sets(graph, "cmc", rounds=0, merge_threshold=1) == [[0, 1, 2, 3], [2, 3, 4, 5]]


def plain_cmc(graph, overlap, merge):
    w = nx.to_numpy_array(graph)

    def between(a, b):
        return w[np.ix_(list(a), list(b))].sum()

    def connectivity(x, y):
        if x <= y or y < x:
            return float(y < x)
        u, v = (between(a - b, b) / (len(a - b) * len(b)) for a, b in [(x, y), (y, x)])
        return math.sqrt(u * v)

    groups = [set(clique) for clique in nx.find_cliques(graph) if len(clique) >= 3]
    groups.sort(key=lambda group: -between(group, group) / (len(group) * (len(group) - 1)))
    enlarged = True
    while enlarged:
        waiting, groups, covered, enlarged = [[g, 0] for g in groups], [], set(), False
        while waiting:
            x, recorded = waiting.pop(0)
            if recorded / len(x) >= overlap and len(x - covered) <= 1:
                continue
            later, waiting = waiting, []
            for y, seen in later:
                if len(x & y) / len(y) >= overlap and connectivity(x, y) >= merge:
                    enlarged, x = enlarged or not y <= x, x | y
                else:
                    waiting.append([y, max(seen, len(x & y))])
            covered |= x
            groups.append(x)
    return sorted(map(sorted, groups))


@example(nx.gnp_random_graph(120, 0.12, seed=1), 0.5, 0.3)  # more cliques than one block
@given(graphs, st.sampled_from([0.3, 0.5, 0.7]), st.sampled_from([0.15, 0.25, 0.4]))
def test_cmc_equals_a_plain_transcription(graph, overlap, merge):
    weights = np.random.default_rng(0).uniform(0.1, 1, len(graph.edges))
    nx.set_edge_attributes(graph, dict(zip(graph.edges, weights, strict=True)), "weight")
    options = {"overlap_threshold": overlap, "merge_threshold": merge, "weight_unit": 1}
    assert sets(graph, "cmc", rounds=0, min_size=3, **options) == plain_cmc(graph, overlap, merge)


@pytest.mark.parametrize("weight", [1, 0.1, 1000, 1e-200])
def test_mcl_does_not_depend_on_the_unit_of_weight(karate, weight):
    assert sorted(map(len, ms.find_complexes(karate.adjacency * weight, "mcl"))) == [15, 19]


@pytest.mark.parametrize("options", [{}, {"inflation": 3.0, "expansion": 3}])
def test_mcl_in_blocks_equals_the_packages_own_loop(monkeypatch, options):
    monkeypatch.setattr(mcl_search, "BLOCK_ENTRIES", 1000)
    weights = nx.to_numpy_array(nx.les_miserables_graph())
    flow = markov_clustering.run_mcl(weights + np.diag(weights.max(0)), loop_value=0, **options)
    expected = sorted(map(list, markov_clustering.get_clusters(flow)))
    assert sets(weights, "mcl", min_size=1, **options) == expected


def test_mcl_puts_no_node_in_two_groups():
    assert sets(nx.path_graph(5), "mcl", min_size=1) == [[0, 1, 2], [3, 4]]


def test_mcl_refuses_a_flow_that_has_not_settled(karate):
    with pytest.raises(ms.MultiscaleError, match="did not settle in 2 iterations"):
        ms.find_complexes(karate, "mcl", iterations=2)


@pytest.mark.parametrize("method", ["mcode", "cfinder", "cmc", "mcl"])
def test_biogrid_is_within_the_limits(method, network_of):
    assert len(ms.find_complexes(network_of("biogrid_yeast_physical_unweighted.txt"), method)) > 50
