"""The shortcuts around hubs change no result."""

from itertools import combinations

import markov_clustering
import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import multiscale as ms
from multiscale.optimize import densities, inside_weights, membership
from multiscale_methods.finders import clusterone_search, mcl_search
from multiscale_methods.finders.clusterone_growth import Pruned, Scratch, grow
from multiscale_methods.finders.graphs import Rows


@st.composite
def leafy(draw):
    """A random core, on a few nodes of which hang many leaves. Weights tie, and add up exactly."""
    seed = draw(st.integers(0, 10_000))
    rng, graph = np.random.default_rng(seed), nx.gnp_random_graph(10, 0.4, seed=seed)
    hubs = draw(st.integers(1, 10))
    graph.add_edges_from(
        (leaf, int(rng.integers(hubs))) for leaf in range(10, draw(st.integers(11, 80)))
    )
    weights = 1 - rng.integers(draw(st.sampled_from([1, 3, 64])), size=len(graph.edges)) / 64
    nx.set_edge_attributes(graph, dict(zip(graph.edges, weights, strict=True)), "weight")
    return ms.as_network(graph).adjacency


@given(leafy(), st.sampled_from([0.0, 2.0]), st.sampled_from([0.0, 0.3, 0.5]))
def test_clusterone_grows_the_same_with_leaves_set_apart(adjacency, penalty, density):
    n, graph, strengths = adjacency.shape[0], Rows.of(adjacency), adjacency.sum(axis=1)
    whole, pruned = Pruned(graph, Rows.of(np.zeros((n, n))), np.full(n, -1)), Pruned.of(adjacency)
    scratch = Scratch.for_nodes(n)
    for seed in np.flatnonzero(strengths).tolist():
        (a, within_a), (b, within_b) = (
            grow(graph, each, strengths, seed, penalty, density, scratch)
            for each in (whole, pruned)
        )
        assert (set(a), within_a) == (set(b), within_b)


@given(st.lists(st.sets(st.integers(0, 14), min_size=1), max_size=7), st.floats(0.1, 1))
def test_clusterone_merges_as_if_it_compared_every_pair(groups, least):
    close = nx.empty_graph(len(groups))
    for (i, a), (j, b) in combinations(enumerate(groups), 2):
        if len(a & b) ** 2 / (len(a) * len(b)) >= least:
            close.add_edge(i, j)
    expected = [
        set().union(*(groups[at] for at in part)) for part in nx.connected_components(close)
    ]
    assert clusterone_search._merged([*map(list, groups)], least) == expected


@given(
    leafy(), st.integers(2, 3), st.sampled_from([1.5, 2, 4]), st.sampled_from([0, 0.00123, 0.0456])
)
def test_a_step_of_mcl_equals_the_packages(adjacency, expansion, inflation, pruning):
    flow = mcl_search._walk(adjacency)
    full = markov_clustering.iterate(flow.toarray(), expansion, inflation)
    ours = mcl_search._iterate(flow, expansion, inflation, pruning).toarray()
    least = np.minimum(pruning, full.max(axis=0))
    # Rounding settles a tie for a column's largest entry.
    clear = ~np.isclose(full, least, rtol=1e-9, atol=0)
    assert np.allclose(ours[clear], (full * (full >= least))[clear])
    assert np.allclose(ours.max(axis=0), full.max(axis=0))


@given(leafy(), st.lists(st.sets(st.integers(0, 10), min_size=1, max_size=4), max_size=6))
def test_inside_weights_and_densities_equal_dense_sums(adjacency, groups):
    members, dense = membership(groups, adjacency.shape[0]), adjacency.toarray()
    expected = members.toarray() @ dense * members.toarray()
    assert np.array_equal(inside_weights(adjacency, members).toarray(), expected)
    pairs = [max(1, len(group) * (len(group) - 1)) for group in groups]
    assert densities(adjacency, members) == pytest.approx(expected.sum(axis=1) / pairs)


@pytest.mark.parametrize(
    ("method", "sizes"), [("clusterone", []), ("cfinder", []), ("mcl", [50_001])]
)
def test_a_large_star(method, sizes):
    star = ms.Network.from_edges(range(50_001), np.zeros(50_000), np.arange(1, 50_001))
    assert [len(each) for each in ms.find_complexes(star, method)] == sizes
