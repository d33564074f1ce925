"""The Leiden algorithm (Traag, Waltman and van Eck 2019) for a flow minus a low-rank null.

`masses` has a row per node, and two nodes repel by Σ_k penalties[k]·masses[i, k]·masses[j, k].
`penalties` is a tuple, so each rank is compiled with that sum unrolled.
"""

from typing import Any

import numpy as np

from multiscale.optimize.compiling import Array, inlined, kernel, prefetch
from multiscale.optimize.graph import CACHED, Graph, aggregate, fetch_neighbours

Penalties = tuple[float, ...]

# Flows are float32. A move must gain more than their rounding, or nodes could cycle for ever.
ROUNDING = 1e-6
# Large graphs are visited in this many shuffled runs of consecutive nodes, to stay in the cache.
RUNS = 4096
# Less than one node in so many is not worth a pass over them all.
FEW = 64
# More nodes than this are quicker to visit in order.
NEAR = 30_000


@kernel
def iterate(graph: Graph, penalties: Penalties, start: Array, seed: Array) -> Array:
    """Return the labels after one Leiden iteration from `start`. Every community is connected."""
    community, group_of_node = start.copy(), alone(len(start))
    while True:
        order = visiting_order(len(community), seed)
        sizes = _move(graph, penalties, community, order)
        groups, n_groups = refine(graph, penalties, community, sizes, order, 0.0)
        if n_groups == len(community):
            return group_of_node
        graph, community = coarsen(graph, community, groups, n_groups, group_of_node)


@kernel
def alone(n: int) -> Array:
    """Return labels that put each of n nodes on its own."""
    labels = np.empty(n, np.uint32)
    for node in range(n):
        labels[node] = node
    return labels


@kernel
def coarsen(
    graph: Graph, community: Array, groups: Array, n_groups: int, group_of_node: Array
) -> tuple[Graph, Array]:
    """Return the graph of the groups and their communities, and update `group_of_node`."""
    for node in range(len(group_of_node)):
        group_of_node[node] = groups[group_of_node[node]]
    inherited = np.empty(n_groups, np.uint32)
    for node in range(len(community)):
        inherited[groups[node]] = community[node]
    renumber(inherited, len(community))
    return aggregate(graph, groups, n_groups), inherited


@kernel
def random_below(limit: int, seed: Array) -> int:
    """Draw an integer below `limit`, advancing the 64-bit linear congruential state in `seed`."""
    seed[0] = seed[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return np.int64(((seed[0] >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32))  # type: ignore[return-value]


@kernel
def visiting_order(n: int, seed: Array) -> Array:
    """Return the nodes in a random order."""
    length = n // RUNS + 1
    runs = np.empty((n + length - 1) // length, np.uint32)
    for run in range(len(runs)):
        other = random_below(run + 1, seed)
        runs[run] = runs[other]
        runs[other] = run
    order = np.empty(n, np.uint32)
    filled = 0
    for run in range(len(runs)):
        first = runs[run] * length
        for node in range(first, min(n, first + length)):
            order[filled] = node
            filled += 1
    return order


@kernel
def _move(graph: Graph, penalties: Penalties, community: Array, order: Array) -> Array:
    """Move nodes to their best community until none gains, and return the communities' sizes."""
    masses, n, rank = graph.masses, len(community), len(penalties)
    totals, sizes = np.zeros((n, rank)), np.zeros(n, np.uint32)
    for node in range(n):
        sizes[community[node]] += 1
        for k in range(rank):
            totals[community[node], k] += masses[node, k]
    vacant, n_vacant = vacancies(sizes)

    # Where flows cancel to 0 a label is listed again, so there is room for one per edge.
    link, touched = np.zeros(n, np.float32), np.empty(np.int64(graph.starts[n]) + 1, np.uint32)
    queue, settled = np.empty(n + 1, np.uint32), np.zeros(n, np.uint8)
    due, head, tail = order, 0, 0
    while head < len(due) or tail:
        if head == len(due):
            due, head, tail = next_round(order, settled, queue[:tail]), 0, 0
        node, head = due[np.uint64(head)], head + 1
        settled[node] = 1
        if n > CACHED:
            look_ahead(graph, due, head, community, link, totals)
        own, n_touched = community[node], gather(graph, community, node, link, touched)

        repulsion = 0.0
        for k in range(rank):
            repulsion += penalties[k] * masses[node, k] * (totals[own, k] - masses[node, k])
        best, best_gain = own, link[own] - repulsion
        best_gain += ROUNDING * (abs(link[own]) + abs(repulsion))
        if best_gain < 0 and sizes[own] > 1:
            best, best_gain = vacant[n_vacant - 1], 0.0
        link[own] = 0
        for place in range(n_touched):
            label = touched[place]
            attraction = link[label]
            link[label] = 0
            gain = np.float64(attraction)
            for k in range(rank):
                gain -= penalties[k] * masses[node, k] * totals[label, k]
            if (gain > best_gain) & (attraction > 0):
                best, best_gain = label, gain
        if best == own:
            continue

        community[node] = best
        n_vacant = transfer(own, best, sizes, vacant, n_vacant)
        for k in range(rank):
            totals[own, k] -= masses[node, k]
            totals[best, k] += masses[node, k]
        tail = wake(graph, community, node, settled, queue, tail)
    return sizes


@inlined
def look_ahead(
    graph: Graph, due: Array, place: int, labels: Array, link: Array, totals: Array
) -> None:
    """Fetch what the next nodes will read, in stages that each find the next one's addresses."""
    if place + 12 < len(due):
        starts, neighbours, flows, _ = graph
        prefetch(starts, due[place + 12])
        first = starts[due[place + 7]]
        prefetch(neighbours, first)
        prefetch(flows, first)
        fetch_neighbours(graph, due[place + 4], labels)
        node = due[place + 2]
        for edge in range(starts[node], starts[node + np.uint64(1)]):
            label = labels[neighbours[edge]]
            prefetch(link, label)
            prefetch(totals, label)


@kernel
def gather(graph: Graph, community: Array, node: int, link: Array, touched: Array) -> Any:
    """Add a node's flow to each community to `link`, list those in `touched`, and count them."""
    n_touched = np.uint64(0)
    for edge in range(graph.starts[node], graph.starts[node + np.uint64(1)]):
        label = community[graph.neighbours[edge]]
        touched[n_touched] = label
        n_touched += np.uint64(link[label] == 0)
        link[label] += graph.flows[edge]
    return n_touched


@kernel
def wake(graph: Graph, community: Array, node: int, settled: Array, queue: Array, tail: int) -> int:
    """Queue the settled neighbours that a node's move may unsettle, and return the new tail."""
    joined = community[node]
    for edge in range(graph.starts[node], graph.starts[node + np.uint64(1)]):
        other = graph.neighbours[edge]
        # Written without branches, which the processor could not predict.
        woken = settled[other] & np.uint32((community[other] != joined) | (graph.flows[edge] < 0))
        settled[other] ^= woken
        queue[np.uint64(tail)] = other
        tail += int(woken)
    return tail


@kernel
def next_round(order: Array, settled: Array, woken: Array) -> Array:
    """Return the woken nodes: as they woke, or in visiting order where that spares the cache."""
    due = np.empty(len(woken) + 1, np.uint32)
    if len(order) <= NEAR or FEW * len(woken) < len(order):
        for place in range(len(woken)):
            due[place] = woken[place]
    else:
        filled = np.uint64(0)
        for node in order:
            due[filled] = node
            filled += np.uint64(settled[node] == 0)
    return due[:-1]


@kernel
def vacancies(sizes: Array) -> tuple[Array, int]:
    """Return a stack of the labels that no node has, and its height."""
    vacant, n_vacant = np.empty(len(sizes), np.uint32), 0
    for label in range(len(sizes)):
        vacant[n_vacant] = label
        n_vacant += sizes[label] == 0
    return vacant, n_vacant


@kernel
def transfer(left: int, joined: int, sizes: Array, vacant: Array, n_vacant: int) -> int:
    """Count a node's move between two communities, and return the new number of vacant labels."""
    n_vacant -= sizes[joined] == 0
    sizes[joined] += 1
    sizes[left] -= 1
    vacant[n_vacant] = left
    return n_vacant + (sizes[left] == 0)  # type: ignore[no-any-return]


@kernel
def refine(
    graph: Graph, penalties: Penalties, community: Array, sizes: Array, order: Array, least: float
) -> tuple[Array, int]:
    """Split each community into connected groups, and return them and their number.

    A node that is still alone joins its best group, if that gains more than `least`.
    """
    starts, neighbours, flows, masses = graph
    n, rank = len(community), len(penalties)
    groups, joined = np.empty(n, np.uint32), np.zeros(n, np.uint32)
    totals = np.zeros((n, rank))
    for node in range(n):
        groups[node] = node
        for k in range(rank):
            totals[node, k] = masses[node, k]
    link, touched = np.zeros(n, np.float32), np.empty(np.int64(starts[n]) + 1, np.uint32)
    for turn in range(n):
        node = order[turn]
        if n > CACHED and turn + 4 < n:
            fetch_neighbours(graph, order[turn + 4], community)
            fetch_neighbours(graph, order[turn + 4], groups)
        if joined[node] or sizes[community[node]] == 1:
            continue
        own, n_touched = community[node], np.uint64(0)
        for edge in range(starts[node], starts[node + np.uint64(1)]):
            other = neighbours[edge]
            inside = community[other] == own
            # Edges that leave the community pile up on the node's own group, which is ignored.
            group = groups[other if inside else node]
            touched[n_touched] = group
            n_touched += np.uint64((link[group] == 0) & inside)
            link[group] += flows[edge]
        link[node] = 0
        best, best_gain = node, least
        for place in range(n_touched):
            group = touched[place]
            attraction = link[group]
            link[group] = 0
            gain = np.float64(attraction)
            for k in range(rank):
                gain -= penalties[k] * masses[node, k] * totals[group, k]
            if (gain > best_gain) & (attraction > 0):
                best, best_gain = group, gain
        if best != node:
            groups[node] = best
            joined[best] = 1
            for k in range(rank):
                totals[best, k] += masses[node, k]
    return groups, renumber(groups, n)


@kernel
def renumber(labels: Array, limit: int) -> int:
    """Number labels below `limit` from 0 in order of appearance, in place; return their count."""
    numbers, count = np.zeros(limit, np.uint32), 0
    for node in range(len(labels)):
        if numbers[labels[node]] == 0:
            count += 1
            numbers[labels[node]] = count
        labels[node] = numbers[labels[node]] - 1
    return count
