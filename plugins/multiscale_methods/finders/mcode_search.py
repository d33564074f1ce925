"""MCODE (Bader and Hogue 2003), step for step as version 2 of its Cytoscape app."""

from typing import Any

import numpy as np

import multiscale as ms
from multiscale_methods.finders.graphs import as_igraph, named

# Scoring a node reads the edges of all its neighbours. This many reads take about half a minute.
MOST_READS = 10**9


def find(
    network: ms.Network,
    *,
    degree_cutoff: int,
    node_score_cutoff: float,
    k_core: int,
    max_depth: int,
    haircut: bool,
    fluff: bool,
    fluff_density: float,
) -> list[ms.Complex]:
    """Return the groups, each scored by its density times its size."""
    _require_sparse(network)
    graph = as_igraph(network.adjacency)
    neighbours = [sorted(around) for around in graph.get_adjlist()]
    scores = [
        node_score(graph, node) if len(around) >= max(2, degree_cutoff) else 0.0
        for node, around in enumerate(neighbours)
    ]
    seen: set[int] = set()
    found = []
    for seed in sorted(range(network.n_nodes), key=lambda node: -scores[node]):
        if seed in seen:
            continue
        least = scores[seed] - scores[seed] * node_score_cutoff
        members = sorted(_expand(seed, neighbours, scores, least, max_depth, seen))
        if len(members) == 1:
            continue
        cores = graph.induced_subgraph(members).coreness()
        if max(cores) < k_core:
            continue
        if haircut and max(cores) >= 2:
            members = [node for node, core in zip(members, cores, strict=True) if core >= 2]
        if fluff:
            fringe = {other for node in members for other in neighbours[node]} - seen
            members += [n for n in fringe if _neighbourhood(graph, n).density() > fluff_density]
        score = graph.induced_subgraph(members).density() * len(members)
        found.append(named(network, members, score=score))
    return found


def node_score(graph: Any, node: int) -> float:
    """Return k times the density of the highest k-core among a node and its neighbours."""
    around = _neighbourhood(graph, node)
    cores = around.coreness()
    k = max(cores)
    core = around.induced_subgraph([at for at, value in enumerate(cores) if value == k])
    size = core.vcount()
    return float(k * (2 * core.ecount() / (size * (size - 1))))


def _require_sparse(network: ms.Network) -> None:
    degrees = np.diff(network.adjacency.indptr).astype(np.int64)
    reads = int(degrees[network.adjacency.indices] @ np.repeat(degrees > 1, degrees))
    if reads > MOST_READS:
        raise ms.MultiscaleError(
            f"mcode: the network is too dense, with {reads:,} paths of two edges against a limit "
            f"of {MOST_READS:,}. Remove its weakest edges, or use the finder persistent."
        )


def _neighbourhood(graph: Any, node: int) -> Any:
    return graph.induced_subgraph([node, *graph.neighbors(node)])


def _expand(
    seed: int,
    neighbours: list[list[int]],
    scores: list[float],
    least: float,
    max_depth: int,
    seen: set[int],
) -> list[int]:
    """Collect, depth first, the unseen nodes that score at least `least`, and mark them seen."""
    members, path = [], [iter([seed])]
    while path:
        node = next((n for n in path[-1] if n not in seen and scores[n] >= least), None)
        if node is None:
            path.pop()
            continue
        seen.add(node)
        members.append(node)
        if len(path) <= max_depth and len(neighbours[node]) >= 2:
            path.append(iter(neighbours[node]))
    return members
