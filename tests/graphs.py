"""Small networks and detectors that several test files share."""

import networkx as nx
import numpy as np
from hypothesis import strategies as st

import multiscale as ms


@st.composite
def networks(draw, max_nodes=12, signed=False, directed=False):
    """Any small network with at least one edge."""
    n = draw(st.integers(2, max_nodes))
    node = st.integers(0, n - 1)
    weight = st.sampled_from([0.25, 1.0, 1.0, 3.0] + [-1.0, -2.0] * signed)
    edge = st.tuples(node, node, weight).filter(lambda edge: edge[0] != edge[1])
    sources, targets, weights = zip(*draw(st.lists(edge, min_size=1, max_size=3 * n)), strict=True)
    return ms.Network.from_edges(
        range(n), sources, targets, weights, directed=directed, repeats="max"
    )


@st.composite
def two_mode_networks(draw, max_nodes=12, signed=False, directed=False):
    """Any small two-mode network with at least one edge. Its modes come in any order."""
    others = draw(st.lists(st.integers(0, 1), max_size=max_nodes - 2))
    modes = np.array(draw(st.permutations([0, 1, *others])))
    pairs = st.sampled_from(np.argwhere(modes[:, None] != modes).tolist())
    sources, targets = np.array(draw(st.lists(pairs, min_size=1, max_size=3 * len(modes)))).T
    weight = st.sampled_from([0.25, 1.0, 1.0, 3.0] + [-1.0, -2.0] * signed)
    weights = [draw(weight) for _ in sources]
    return ms.Network.from_edges(
        range(len(modes)), sources, targets, weights, directed=directed, repeats="max"
    ).with_modes(modes)


def blocks(sizes, inside, between, seed=0, directed=False):
    """A planted partition, and its labels."""
    labels = np.repeat(np.arange(len(sizes)), sizes)
    chance = np.where(labels[:, None] == labels, inside, between)
    matrix = np.random.default_rng(seed).random(chance.shape) < chance
    return ms.Network.from_matrix(
        matrix if directed else np.triu(matrix), directed=directed
    ), labels


def counts(result):
    return [level.n_communities for level in result.levels]


def all_connected(network, labels):
    graph = nx.from_scipy_sparse_array(network.undirected().adjacency)
    groups = ms.Partition(labels).communities()
    return all(nx.is_connected(graph.subgraph(group)) for group in groups)
