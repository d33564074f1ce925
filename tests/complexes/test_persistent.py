from itertools import combinations

import attrs
import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import multiscale as ms
from multiscale.optimize import membership
from multiscale_methods.finders import Persistent
from multiscale_methods.finders.persistent_likeness import similar

NETWORKS = ["collins2007.txt", "krogan2006_core.txt", "biogrid_yeast_physical_unweighted.txt"]


@attrs.frozen
class Unfiltered(Persistent):
    """The finder's own search, without the time that q-values take."""

    abilities = ms.Abilities(weighted=True, random=True)


def planted(seed):
    """Return complexes of several sizes and densities, in a network with weak false edges."""
    rng, graph, complexes = np.random.default_rng(seed), nx.Graph(), []
    for size in rng.integers(4, 16, 25):
        complexes.append(range(len(graph), len(graph) + size))
        graph.add_nodes_from(complexes[-1])
        density = rng.uniform(0.6, 1)
        pairs = [pair for pair in combinations(complexes[-1], 2) if rng.random() < density]
        graph.add_weighted_edges_from((u, v, rng.uniform(0.3, 1)) for u, v in pairs)
    for u, v in rng.integers(len(graph), size=(2 * len(graph), 2)).tolist():
        graph.add_edge(u, v, weight=rng.uniform(0.05, 0.5))
    return ms.as_network(graph), complexes


def reweighted(network, change):
    sources, targets, weights = network.edges()
    return ms.Network.from_edges(network.nodes, sources, targets, change(weights))


@pytest.mark.parametrize(
    "change", [lambda w: 1000 * w, lambda w: 1e-200 * w, lambda w: np.exp(30 * w), np.log1p]
)
def test_only_the_order_of_the_weights_matters(change):
    network, _ = planted(0)
    before, after = (
        [(c.members, c.score, c.q_value) for c in ms.find_complexes(each, steps=10, fdr=None)]
        for each in (network, reweighted(network, change))
    )
    assert before == after != []


@pytest.mark.parametrize("change", [np.copy, np.ones_like, lambda w: np.ceil(4 * w**3)])
def test_planted_complexes_are_found(change):
    network, complexes = planted(1)
    found = ms.find_complexes(reweighted(network, change), Unfiltered)
    assert ms.evaluate(found, complexes)["recall_c"] == 1


def test_complexes_are_found_in_a_complete_graph_of_similarities():
    labels = np.arange(200) // 10
    noise = np.random.default_rng(0).uniform(0, 0.25, (200, 200))
    found = ms.find_complexes(noise + noise.T + 0.5 * (labels == labels[:, None]))
    assert {each.members for each in found[:20]} == {
        frozenset(range(at, at + 10)) for at in range(0, 200, 10)
    }


def test_subcomplexes_name_their_parent():
    graph = nx.Graph()
    for first in range(0, 40, 10):
        for u, v in combinations(range(first, first + 10), 2):
            graph.add_edge(u, v, weight=0.9 if u // 5 == v // 5 else 0.3)
    found = ms.find_complexes(graph)
    assert sorted(map(len, found)) == [5] * 8 + [10] * 4
    for each in found:
        assert len(each.parent or ()) == {5: 10, 10: 0}[len(each)]


@pytest.mark.parametrize("size", [3, 4, 5, 6, 8, 30])
def test_cliques_in_a_ring_have_no_subcomplexes(size):
    found = ms.find_complexes(nx.ring_of_cliques(6, size), Unfiltered)
    assert [len(each) for each in found[:6]] == [size] * 6
    assert min(map(len, found)) == size


@settings(max_examples=15)
@given(st.integers(3, 12), st.integers(0, 1000))
def test_noise_never_splits_a_clique(size, seed):
    found = ms.find_complexes(nx.caveman_graph(4, size), Unfiltered, seed=seed)
    assert [len(each) for each in found] == [size] * 4


@settings(max_examples=8)
@given(st.integers(0, 1000))
def test_complexes_are_ranked_connected_and_distinct(seed):
    graph = nx.powerlaw_cluster_graph(80, 3, 0.6, seed=seed)
    found = ms.find_complexes(graph, Unfiltered, seed=seed)
    assert found == ms.find_complexes(graph, Unfiltered, seed=seed)
    scores = [each.score for each in found]
    assert scores == sorted(scores, reverse=True)
    assert 0 < scores[-1] <= scores[0] <= 1
    for each in found:
        assert len(each) >= 3
        assert nx.is_connected(graph.subgraph(each))
        assert each.density == pytest.approx(nx.density(graph.subgraph(each)))
    for a, b in combinations(found, 2):
        assert len(a.members & b.members) / len(a.members | b.members) < 0.7


@given(st.lists(st.sets(st.integers(0, 9), min_size=1), min_size=1), st.floats(0.05, 1))
def test_similar_versions_are_those_of_a_high_jaccard_index(groups, least):
    expected = [[len(a & b) / len(a | b) >= least for b in groups] for a in groups]
    assert similar(membership(groups, 10), least).toarray().tolist() == expected


def composite_and_total(lists, references):
    scores = [ms.evaluate(found, reference) for found in lists for reference in references]
    return np.array([(each["composite"], each["total"]) for each in scores])


def test_it_beats_clusterone_on_yeast(ppi, network_of):
    references = [ms.read_complexes(ppi / name) for name in ("mips_3_100.txt", "sgd.txt")]
    everything = [ms.find_complexes(network_of(name), fdr=None) for name in NETWORKS]
    default = [found[: sum(each.q_value <= 0.05 for each in found)] for found in everything]
    clusterone = [ms.find_complexes(network_of(name), "clusterone") for name in NETWORKS]
    ours, filtered, theirs = (
        composite_and_total(lists, references) for lists in (everything, default, clusterone)
    )
    assert (ours > theirs).all()
    assert (ours.mean(axis=0) >= [1.84, 1.41]).all()
    assert (filtered.mean(axis=0) >= [1.72, 1.60]).all()


def test_it_beats_clusterone_on_bioplex(ppi, network_of):
    lists = [ms.find_complexes(network_of("BioPlex.tsv"), m) for m in (Unfiltered, "clusterone")]
    ours, theirs = composite_and_total(lists, [ppi / "Corum_complexes.txt"])
    assert (ours > theirs).all()
