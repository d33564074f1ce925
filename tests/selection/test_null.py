import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.stats import binom

import multiscale as ms
from graphs import networks
from multiscale.selection.mergers import merger_p_value
from multiscale.selection.null import Null
from multiscale.selection.significance import fitted_resolution


def degrees(pairs, n):
    """Each node's lone arcs out and in, and its two-way links."""
    lone = pairs.backward == 0
    ends = [pairs.tails[lone], pairs.heads[lone], np.r_[pairs.tails[~lone], pairs.heads[~lone]]]
    return [np.bincount(each, minlength=n).tolist() for each in ends]


@given(st.one_of(networks(20, signed=True), networks(8, directed=True)), st.randoms())
def test_rewiring_keeps_degrees_signs_and_the_coarser_level(network, draw):
    assume(network.n_edges)
    n = network.n_nodes
    parents = ms.Partition([draw.random() < 0.2 for _ in range(n)]).labels
    original = network.adjacency.toarray()
    real = Null.of(network).inside(parents)
    assume(len(real.pairs))
    pairs = real.draw(np.random.default_rng(0)).pairs
    assert degrees(pairs, n) == degrees(real.pairs, n)
    assert (pairs.forward < 0).sum() == (real.pairs.forward < 0).sum()
    assert len({frozenset(pair) for pair in zip(pairs.tails, pairs.heads, strict=True)}) == len(
        pairs
    )
    assert (parents[pairs.tails] == parents[pairs.heads]).all()
    assert (network.adjacency.toarray() == original).all()


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("density", [0.03, 0.2, 1])
def test_rewiring_keeps_each_nodes_strength(density, directed):
    rng = np.random.default_rng(0)
    activity = rng.lognormal(size=200)
    weights = np.outer(activity, activity) * rng.gamma(2, size=(200, 200))
    weights *= rng.random(weights.shape) < density
    weights[0, 1] = 1000
    network = ms.as_network(weights if directed else np.triu(weights), directed=directed)
    pairs = Null.of(network).inside(network.components).draw(rng).pairs
    drawn = np.zeros_like(weights)
    drawn[pairs.tails, pairs.heads], drawn[pairs.heads, pairs.tails] = pairs.forward, pairs.backward
    real = network.adjacency.toarray()
    assert np.isclose(drawn, real, rtol=0.01)[real > 0].mean() < 0.1
    for axis in (0, 1):
        # In a very sparse network, a few nodes are left with neighbours too weak to match them.
        assert np.isclose(drawn.sum(axis), real.sum(axis), rtol=0.05).mean() >= 0.98
        assert drawn.sum(axis) == pytest.approx(real.sum(axis), rel=0.15)


def test_rewiring_visits_the_graphs_of_a_degree_sequence_evenly():
    # Six nodes of degree 2 form one of 60 hexagons or one of 10 pairs of triangles.
    ring = ms.Network.from_edges(range(6), range(6), np.roll(range(6), 1))
    rewiring = Null.of(ring).inside(ring.components)
    rng, triangles = np.random.default_rng(0), []
    for _ in range(2000):
        rewiring = rewiring.draw(rng)
        graph = ms.Network.from_edges(range(6), rewiring.pairs.tails, rewiring.pairs.heads)
        triangles.append(graph.n_components == 2)
    assert np.mean(triangles) == pytest.approx(1 / 7, abs=0.03)


def test_a_merger_has_the_binomial_tail_of_its_links():
    # Four equal rings. Of the 12 single links between them, 10 lie within the two merged pairs.
    rings = [(20 * k + i, 20 * k + (i + 1) % 20) for k in range(4) for i in range(20)]
    pairs = [(20 * k + i, 20 * k + 20 + i) for k in (0, 2) for i in range(5)]
    tails, heads = zip(*rings, *pairs, (10, 50), (30, 70), strict=True)
    arcs = ms.Network.from_edges(range(80), tails, heads).adjacency
    nodes = np.arange(80, dtype=np.int32)
    p_value = merger_p_value(arcs, nodes // 40, nodes // 20, nodes * 0)
    assert p_value == pytest.approx(2**4 / 2 * binom.sf(9, 12, 1 / 3))


def test_the_fitted_resolution_is_the_logarithmic_mean():
    assert fitted_resolution(3.0, 0.5) == pytest.approx((3 - 0.5) / (np.log(3) - np.log(0.5)))
    assert fitted_resolution(1.0, 1.0) == 1
