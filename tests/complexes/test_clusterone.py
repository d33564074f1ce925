from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import mannwhitneyu

import multiscale as ms

# What ClusterONE 1.2 prints for karate: density, cohesiveness and p-value.
KARATE = {
    (14, 15, 18, 20, 22, 32, 33): (0.5238, 0.2619, 0.069590),
    (0, 1, 2, 3, 7, 13, 17, 19, 21): (0.5556, 0.3636, 0.009942),
    (24, 25, 28, 31): (0.6667, 0.2105, 0.379991),
    (23, 24, 25, 27, 31): (0.6000, 0.2400, 0.371216),
    (4, 5, 6, 10, 16): (0.6000, 0.3000, 0.004281),
    (0, 1, 2, 3, 7, 12, 13, 17, 21): (0.5556, 0.3704, 0.013861),
}


def sets(graph, **options):
    return {each.members for each in ms.find_complexes(graph, "clusterone", **options)}


def weighted_graph(seed, n=40):
    graph = nx.powerlaw_cluster_graph(n, 3, 0.6, seed=seed)
    weights = np.random.default_rng(seed).uniform(0.1, 1, len(graph.edges))
    nx.set_edge_attributes(graph, dict(zip(graph.edges, weights, strict=True)), "weight")
    return graph


def reweighted(network, change):
    sources, targets, weights = network.edges()
    return ms.Network.from_edges(network.nodes, sources, targets, change(weights))


def test_karate_equals_the_original_program():
    found = ms.find_complexes(list(nx.karate_club_graph().edges), "clusterone")
    assert {tuple(each) for each in found} == set(KARATE)
    for each in found:
        density, cohesiveness, p_value = KARATE[tuple(each)]
        assert (each.density, each.score) == pytest.approx((density, cohesiveness), abs=5e-5)
        assert each.p_value == pytest.approx(p_value, abs=1e-5)


@pytest.mark.parametrize(
    "name",
    [
        "collins2007.txt",
        "krogan2006_core.txt",
        "biogrid_yeast_physical_unweighted.txt",
        "mips_hierarchy.tsv",
    ],
)
def test_real_networks_equal_the_original_program(name, ppi, network_of):
    printed = (ppi / "clusterone_output" / name).with_suffix(".txt").read_text()
    assert sets(network_of(name)) == {frozenset(line.split()) for line in printed.splitlines()}


@given(st.integers(0, 1000))
def test_p_values_equal_scipys(seed):
    graph = weighted_graph(seed, 20)
    for each in ms.find_complexes(graph, "clusterone"):
        inside = np.array([w for _, w in graph.subgraph(each).degree(list(each), weight="weight")])
        outside = [nx.cut_size(graph, [node], set(graph) - {*each}, "weight") for node in each]
        test = mannwhitneyu(inside, outside, alternative="greater", method="asymptotic")
        assert each.p_value == pytest.approx(test.pvalue)


@pytest.mark.parametrize("unit", [1000, 100, 1e-6])
def test_scores_out_of_another_power_of_ten_give_the_same_complexes(unit):
    network = ms.as_network(weighted_graph(1))
    found = ms.find_complexes(reweighted(network, lambda w: w * unit), "clusterone")
    assert {each.members for each in found} == sets(network) != set()
    assert f"divided by {unit:g}" in found.notes[0]


def test_one_huge_weight_does_not_hide_every_complex():
    graph = nx.ring_of_cliques(6, 5)
    nx.set_edge_attributes(graph, 3, "weight")
    graph.edges[2, 3]["weight"] = 90_000
    assert sets(graph) == {frozenset(range(at, at + 5)) for at in range(0, 30, 5)}
    assert frozenset(range(5)) not in sets(graph, weight_unit=1)


def test_equal_weights_are_no_weights(karate):
    assert sets(reweighted(karate, lambda w: w * 0.2)) == sets(karate)


def test_haircut_drops_a_dangling_member():
    graph = [*combinations(range(5), 2), (4, 5)]
    assert sets(graph, penalty=0) == {frozenset(range(6))}
    assert sets(graph, penalty=0, haircut=0.5) == {frozenset(range(5))}


def test_fluff_adds_a_hub_that_growth_leaves_out():
    hub = [("hub", node) for node in [0, 1, 2, 3, *range(10, 60)]]
    graph = [*combinations(range(6), 2), *hub]
    assert frozenset(range(6)) in sets(graph)
    assert frozenset([*range(6), "hub"]) in sets(graph, fluff=True)


def test_k_core_filters_without_trimming(karate):
    club = nx.karate_club_graph()
    cored = sets(karate, k_core=3)
    assert cored
    assert all(nx.k_core(club.subgraph(each), 3) for each in cored)
    assert any(len(nx.k_core(club.subgraph(each), 3)) < len(each) for each in cored)


def test_a_lower_overlap_merges_more(karate):
    assert frozenset({23, 24, 25, 27, 28, 31}) in sets(karate, max_overlap=0.4)
