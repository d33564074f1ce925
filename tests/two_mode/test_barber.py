"""The objectives and the rewiring of two-mode networks, against their definitions."""

import igraph
import leidenalg
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.stats import beta

import multiscale as ms
from graphs import two_mode_networks
from multiscale.optimize import constant_potts, modularity
from multiscale.selection.mergers import merger_p_value
from multiscale.selection.null import Null

any_kind = st.one_of(
    two_mode_networks(), two_mode_networks(signed=True), two_mode_networks(directed=True)
)


def barber(table, row_labels, column_labels, resolution):
    """Barber's sum over the cells of a table, before it is divided by the total."""
    total = 0.0
    for i, j in np.ndindex(table.shape):
        if row_labels[i] == column_labels[j] and table.any():
            total += table[i, j] - resolution * table[i].sum() * table[:, j].sum() / table.sum()
    return total


@given(any_kind, st.randoms(), st.floats(0.1, 5))
def test_the_objectives_equal_their_formulas(network, draw, resolution):
    assume(network.n_edges)
    labels = np.array([draw.randrange(3) for _ in network.nodes])
    matrix, first = network.adjacency.toarray(), network.modes == 0
    # A directed network is two tables, and a signed table is its positive less its negative part.
    expected = sum(
        sign
        * barber((sign * matrix[rows][:, ~rows]).clip(0), labels[rows], labels[~rows], resolution)
        for rows in (first, ~first)
        for sign in (1, -1)
    )
    found = modularity(network).qualities(labels, resolution)
    assert found == pytest.approx(expected / abs(matrix).sum(), abs=1e-6)
    pairs = (labels[:, None] == labels) & (first[:, None] != first)
    found = constant_potts(network).qualities(labels, resolution)
    assert found == pytest.approx((matrix - resolution)[pairs].sum())


@pytest.mark.parametrize("optimizer", ["native", "leidenalg"])
@pytest.mark.parametrize(("model", "resolution"), [(modularity, 1.0), (constant_potts, 0.1)])
def test_the_optimum_is_as_good_as_that_of_leidenalgs_own_two_mode_model(
    model, resolution, optimizer
):
    network = ms.datasets.two_mode_blocks(150, 60, groups=[5], mixing=[0.5], degree=(3, 12)).network
    graph = igraph.Graph(network.n_nodes, np.column_stack(network.edges()[:2]).tolist())
    objective, theirs = model(network), []
    for seed in range(8):
        layers = leidenalg.CPMVertexPartition.Bipartite(
            graph,
            resolution_parameter_01=resolution / (network.n_edges if model is modularity else 1),
            degree_as_node_size=model is modularity,
            types=network.modes.tolist(),
        )
        search = leidenalg.Optimiser()
        search.set_rng_seed(seed)
        search.optimise_partition_multiplex(layers, layer_weights=[1, -1, -1])
        theirs.append(objective.qualities(layers[0].membership, resolution))
    method = "rb" if model is modularity else "cpm"
    (ours,) = ms.sweep(network, method, scales=[resolution], optimizer=optimizer).partitions
    assert objective.qualities(ours.labels, resolution) >= np.mean(theirs)


@given(any_kind, st.randoms())
def test_rewiring_keeps_modes_apart_and_each_nodes_degrees(network, draw):
    assume(network.n_edges)
    parents = ms.Partition([draw.random() < 0.2 for _ in network.nodes]).labels
    real = Null.of(network).inside(parents)
    assume(len(real.pairs))
    drawn = real.draw(np.random.default_rng(0)).pairs
    assert (network.modes[drawn.tails] != network.modes[drawn.heads]).all()
    edges = drawn.arcs().toarray() != 0
    before = (network.adjacency.toarray() != 0) & (parents[:, None] == parents)
    for axis in (0, 1):
        assert edges.sum(axis).tolist() == before.sum(axis).tolist()


def test_rewiring_visits_the_tables_with_the_same_margins_evenly():
    # Of the 90 tables of 4 by 4 with two in each row and column, 18 are two blocks.
    ring = ms.Network.from_two_modes("abcd", "wxyz", [0, 1, 2, 3] * 2, [0, 1, 2, 3, 1, 2, 3, 0])
    rewiring, rng, split = Null.of(ring).inside(ring.components), np.random.default_rng(0), []
    for _ in range(1000):
        rewiring = rewiring.draw(rng)
        graph = ms.Network.from_edges(range(8), rewiring.pairs.tails, rewiring.pairs.heads)
        split.append(graph.n_components == 2)
    assert np.mean(split) == pytest.approx(18 / 90, abs=0.04)


def test_a_merger_expects_links_only_between_the_modes():
    # Four stars. Of the 12 links from a leaf to another star's hub, 10 lie within the merged pairs.
    sizes = [30, 10, 20, 10]
    stars = np.repeat(range(4), sizes)
    leaves, hubs = [*range(6), *range(40, 44), 30, 60], [1] * 6 + [3] * 4 + [2, 0]
    network = ms.Network.from_two_modes(range(70), "abcd", [*range(70), *leaves], [*stars, *hubs])
    groups, degrees = np.append(stars, range(4)).astype(np.int32), network.adjacency.sum(axis=1)
    by_chance = np.outer(np.bincount(stars, degrees[:70]), degrees[70:]) * (1 - np.eye(4))
    chance = (by_chance[:2, :2].sum() + by_chance[2:, 2:].sum()) / by_chance.sum()
    # Links that meet at one hub count as a bundle, so the 12 are worth fewer.
    size = 12**2 / (6**2 + 4**2 + 1 + 1)
    tail = beta.cdf(chance, size * 10 / 12, size * 2 / 12 + 1)
    p_value = merger_p_value(network.adjacency, groups // 2, groups, groups * 0, network.modes)
    assert p_value == pytest.approx(2**4 / 2 * tail)
