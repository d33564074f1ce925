"""Complexes as the communities that last across a sweep of the constant Potts model.

Real complexes differ in density, so no one resolution holds them all.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

import multiscale as ms
from multiscale.optimize import (
    Objective,
    Versions,
    densities,
    inside_weights,
    membership,
    representatives,
)
from multiscale_methods.finders.graphs import Array, Rows, named
from multiscale_methods.finders.persistent_likeness import similar
from multiscale_methods.finders.triangles import weight_to_common_neighbours

# An edge's confidence is halved once this many edges per node are heavier than it.
HALVING_RANK = 3.0
# The sweep runs between these multiples of the affinity at the quantile STRONG.
STRONG, FINEST, COARSEST = 0.9, 1.5, 0.02
# At each resolution every affinity is multiplied by a random factor of mean 1 and this variance,
# so that a community which hangs on a few chance edges does not last.
NOISE = 0.1
# A subcomplex must be this many times denser inside than towards the rest of its complex.
CONTRAST = 1.1
# In choosing among versions, finding a similar one counts this much of finding the version itself.
LIKENESS_CREDIT = 0.1

Version = list[int]


def find(
    network: ms.Network,
    rng: np.random.Generator,
    *,
    min_size: int,
    min_score: float,
    max_jaccard: float,
    steps: int,
) -> list[ms.Complex]:
    """Return one version of each community that lasts, is dense and stands apart."""
    confidence = _confidences(network.adjacency)
    affinity = _affinities(confidence)
    resolutions = np.geomspace(FINEST, COARSEST, steps) * np.quantile(affinity.data, STRONG)
    versions = Versions.of(_partitions(affinity, resolutions, rng), max(2, min_size))
    if not len(versions.counts):
        return []
    members, shares = versions.members, versions.counts / steps
    merits, alike = _merits(confidence, affinity, members), similar(members, max_jaccard)
    # The best version stands for those like it, and takes over their share of the sweep.
    chosen = representatives(alike, (shares + LIKENESS_CREDIT * (alike @ shares)) * merits)
    scores = np.bincount(chosen, shares, len(shares)) * merits
    groups = np.split(members.indices, members.indptr[1:-1])
    scored = [(groups[at].tolist(), scores[at]) for at in np.unique(chosen)]
    strong = _without_splinters(affinity, [pair for pair in scored if pair[1] >= min_score])
    return [named(network, version, score=score) for version, score in strong]


def _confidences(adjacency: Any) -> Any:
    """Weigh edges from 1 downwards by rank alone, so that any unit or distribution will do."""
    graph = adjacency.copy()
    _, group, sizes = np.unique(-graph.data, return_inverse=True, return_counts=True)
    mid_ranks = (sizes.cumsum() - sizes / 2) / 2 / np.count_nonzero(np.diff(graph.indptr))
    graph.data = ((HALVING_RANK + mid_ranks[0]) / (HALVING_RANK + mid_ranks))[group]
    return graph


def _affinities(confidence: Any) -> Any:
    """Multiply each edge's confidence by how alike the neighbourhoods of its ends are."""
    graph = confidence.copy()
    # Each node counts as its own neighbour, so that an edge in no triangle keeps some weight.
    shared = weight_to_common_neighbours(Rows.of(graph)) / 2 + graph.data + 1
    reach = graph.sum(axis=1) + 2
    u, v = graph.nonzero()
    graph.data *= shared / np.sqrt(reach[u] * reach[v])
    return graph


def _partitions(graph: Any, resolutions: Array, rng: np.random.Generator) -> Iterator[Array]:
    """Yield the labels at each resolution, each time under new noise."""
    # Both entries of an edge take the same noise.
    u, v = graph.nonzero()
    pairs = np.minimum(u, v).astype(np.int64) * graph.shape[0] + np.maximum(u, v)
    edge_of_entry = np.unique(pairs, return_inverse=True)[1]
    shaken, masses = graph.copy(), np.ones(graph.shape[0])
    for resolution in resolutions:
        shaken.data = graph.data * rng.gamma(1 / NOISE, NOISE, graph.nnz // 2)[edge_of_entry]
        yield Objective(shaken, masses).optimize(resolution, rng)


def _merits(confidence: Any, affinity: Any, members: Any) -> Array:
    """Return each community's squared density, times the share of affinity that stays inside."""
    inside = inside_weights(affinity, members).sum(axis=1)
    return densities(confidence, members) ** 2 * inside / (members @ affinity.sum(axis=1))


def _without_splinters(
    affinity: Any, scored: list[tuple[Version, float]]
) -> list[tuple[Version, float]]:
    """Drop each part of a better community that hardly stands out from the rest of it."""
    versions, scores = [version for version, _ in scored], np.array([score for _, score in scored])
    pairs = ms.Overlaps.between(versions, versions)
    sizes = pairs.row_sizes
    nested = (pairs.shared == sizes[pairs.rows]) & (scores[pairs.rows] < scores[pairs.columns])
    parts, wholes = pairs.rows[nested], pairs.columns[nested]
    members = membership(versions, affinity.shape[0])
    links = members[parts] @ affinity
    inside = links.multiply(members[parts]).sum(axis=1)
    across = links.multiply(members[wholes]).sum(axis=1) - inside
    faint = inside / (sizes[parts] - 1) < CONTRAST * across / (sizes[wholes] - sizes[parts])
    splinters = set(parts[faint].tolist())
    return [pair for at, pair in enumerate(scored) if at not in splinters]
