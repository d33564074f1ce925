import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import multiscale as ms


def degrees_by_level(dataset):
    """Each node's edges inside its fine community, else inside its coarse one, and beyond."""
    adjacency = dataset.network.adjacency.toarray()
    fine, coarse = (level.labels[:, None] == level.labels for level in dataset.truth)
    return [(adjacency * pairs).sum(axis=1) for pairs in (fine, coarse & ~fine, ~coarse)]


def test_karate_is_networkxs_graph_with_the_factions():
    network, (factions,) = ms.datasets.karate()
    graph = nx.karate_club_graph()
    assert np.array_equal(network.adjacency.toarray(), nx.to_numpy_array(graph, weight=None))
    club = {node for node in graph if graph.nodes[node]["club"] == "Mr. Hi"}
    assert factions.communities()[1] == club - {8}


@pytest.mark.parametrize(("inner", "outer"), [(15, 2), (13, 4), (6, 6)])
def test_h_networks_have_the_degrees_in_their_name(inner, outer):
    found = degrees_by_level(ms.datasets.h_network(inner, outer))
    for degrees, wanted in zip(found, (inner, outer, 1), strict=True):
        assert (degrees == wanted).mean() > 0.9


def test_the_default_lfr_has_its_sizes_degree_and_mixing():
    dataset = ms.datasets.nested_lfr()
    assert [level.sizes.tolist() for level in dataset.truth] == [[25] * 40, [50] * 20]
    means = [degrees.mean() for degrees in degrees_by_level(dataset)]
    assert means == pytest.approx([16 * 0.89, 16 * 0.08, 16 * 0.03], abs=0.15)


def test_ranges_give_uneven_degrees_and_sizes():
    network, (fine, coarse) = ms.datasets.nested_lfr(
        3000, degree=(8, 40), fine_size=(30, 90), coarse_size=(200, 500)
    )
    degrees = network.adjacency.sum(axis=1)
    assert np.median(degrees) == pytest.approx(2 / (1 / 8 + 1 / 40), abs=1)
    assert degrees.max() > 33
    assert fine.sizes.max() > 2 * fine.sizes.min()
    assert coarse.sizes.max() > 1.5 * coarse.sizes.min()


@given(st.integers(60, 300), st.integers(1, 30), st.integers(1, 20), st.integers(0, 99))
def test_generated_networks_are_simple_nested_and_repeatable(n, degree, size, seed):
    options = {"degree": degree, "fine_size": (size, 2 * size), "coarse_size": (40, 60)}
    dataset = ms.datasets.nested_lfr(n, seed=seed, **options)
    network, (fine, coarse) = dataset
    assert (network.n_nodes, network.notes) == (n, ())
    assert len(set(zip(fine.labels, coarse.labels, strict=True))) == fine.n_communities
    assert dataset == ms.datasets.nested_lfr(n, seed=seed, **options)


def test_seeds_differ():
    assert ms.datasets.h_network(seed=1).network != ms.datasets.h_network(seed=2).network


def test_ring_of_rings_is_cycles_joined_by_bridges():
    network, (rings,) = ms.datasets.ring_of_rings(4, 7, bridge_weight=0.5)
    graph = nx.from_scipy_sparse_array(network.adjacency)
    for ring in rings.communities():
        assert nx.is_isomorphic(graph.subgraph(ring), nx.cycle_graph(7))
    assert nx.is_isomorphic(nx.quotient_graph(graph, rings.communities()), nx.cycle_graph(4))
    assert graph.size("weight") == 28 + 4 * 0.5


@pytest.mark.parametrize(
    ("generator", "options", "cause"),
    [
        ("h_network", {"inner": 16}, "inner"),
        ("nested_lfr", {"fine_mixing": 0.99}, "add up"),
        ("nested_lfr", {"fine_size": 60}, "fine_size"),
        ("nested_lfr", {"fine_size": 0}, "at least 1"),
        ("nested_lfr", {"degree": (20, 10)}, "range rises"),
        ("nested_lfr", {"n_nodes": 10}, "degree"),
        ("ring_of_rings", {"ring_size": 2}, "ring_size"),
    ],
)
def test_impossible_networks_are_refused(generator, options, cause):
    with pytest.raises(ms.MultiscaleError, match=cause):
        getattr(ms.datasets, generator)(**options)
