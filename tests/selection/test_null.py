import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import multiscale as ms
from graphs import networks
from multiscale.model.partition import intersect
from multiscale.selection.null import Null, Pairs
from multiscale.selection.significance import fitted_resolution


def fingerprint(pairs, n):
    """Each node's lone arcs out and in, its two-way links, and the weights in use."""
    lone = pairs.backward == 0
    ends = [pairs.tails[lone], pairs.heads[lone], np.r_[pairs.tails[~lone], pairs.heads[~lone]]]
    weights = sorted(zip(pairs.forward, pairs.backward, strict=True))
    return [np.bincount(each, minlength=n).tolist() for each in ends], weights


@given(st.one_of(networks(20, signed=True), networks(8, directed=True)), st.randoms())
def test_rewiring_keeps_degrees_weights_and_the_neighbouring_levels(network, draw):
    n = network.n_nodes
    parents = ms.Partition([draw.random() < 0.2 for _ in range(n)]).labels
    groups = intersect(np.array([draw.randrange(n) for _ in range(n)]), parents)
    original = network.adjacency.toarray()
    null = Null.of(Pairs.of(network), groups, parents)
    before = fingerprint(null.pairs, n)
    null.randomise(np.random.default_rng(0))
    tails, heads = null.pairs.tails, null.pairs.heads
    assert fingerprint(null.pairs, n) == before
    assert len({frozenset(pair) for pair in zip(tails, heads, strict=True)}) == len(tails)
    assert (parents[tails] == parents[heads]).all()
    assert (groups[tails] != groups[heads]).all()
    assert (network.adjacency.toarray() == original).all()


def test_rewiring_visits_the_graphs_of_a_degree_sequence_evenly():
    # Six nodes of degree 2 form one of 60 hexagons or one of 10 pairs of triangles.
    ring = ms.Network.from_edges(range(6), range(6), np.roll(range(6), 1))
    null = Null.of(Pairs.of(ring), np.arange(6, dtype=np.int32), ring.components)
    rng, triangles = np.random.default_rng(0), []
    for _ in range(2000):
        null.randomise(rng)
        graph = ms.Network.from_edges(range(6), null.pairs.tails, null.pairs.heads)
        triangles.append(graph.n_components == 2)
    assert np.mean(triangles) == pytest.approx(1 / 7, abs=0.03)


def test_the_fitted_resolution_is_the_logarithmic_mean():
    assert fitted_resolution(3.0, 0.5) == pytest.approx((3 - 0.5) / (np.log(3) - np.log(0.5)))
    assert fitted_resolution(1.0, 1.0) == 1
