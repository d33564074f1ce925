"""The Leiden algorithm for the two-level map equation.

Only the gain of a move differs from `leiden`. The graph holds the mean of the flows along an arc
and against it, so a community's cut is the mean of its exit and its entry. Half their difference,
the surplus, adds up over nodes as visits do: those two are the graph's masses.

Moves are judged in nats per unit of time. Time then only scales the visits, by `pace` = 1 / t.
"""

import math

import numpy as np

from multiscale.optimize import leiden
from multiscale.optimize.compiling import Array, kernel
from multiscale.optimize.graph import CACHED, Graph

# The columns of a community's book. The first two are also those of the masses.
VISITS, SURPLUS, CUT, LENGTH = range(4)
# A move must gain more than the rounding of the node's float32 flows, and of the float64 lengths.
FLOW_ROUNDING, LENGTH_ROUNDING = 1e-5, 1e-14


@kernel
def iterate(graph: Graph, time: float, start: Array, seed: Array) -> tuple[Array, float]:
    """Return the connected communities after one iteration from `start`, and their code length."""
    community, group_of_node = start.copy(), leiden.alone(len(start))
    while True:
        order = leiden.visiting_order(len(community), seed)
        sizes = _move(graph, 1 / time, community, order)
        # A community can pay although no pair in it does, so groups form whatever they gain.
        # Modularity chooses them, at no cost in logarithms.
        groups, n_groups = leiden.refine(graph, (1.0,), community, sizes, order, -np.inf)
        if n_groups == len(community):
            return group_of_node, code_lengths(graph, groups, np.full(1, time))[0]
        graph, community = leiden.coarsen(graph, community, groups, n_groups, group_of_node)


@kernel
def nucleate(graph: Graph, time: float, start: Array, seed: Array) -> Array:
    """Return `start` with its lone nodes gathered into those groups that pay as a whole.

    Before time 1 a dense group can shorten the code by much although each pair in it lengthens
    it, so moves never find it. They do at time 1, where joining two nodes always pays.
    """
    n = len(start)
    before, sizes = _open_books(graph, start)
    order, n_lone, total_cut = leiden.visiting_order(n, seed), 0, 0.0
    for node in order:
        order[n_lone] = node
        n_lone += sizes[start[node]] == 1
        total_cut += before[node, CUT]
    labels = start.copy()
    _move(graph, 1.0, labels, order[:n_lone])

    # Only lone nodes moved, so each new community is a union of old ones.
    after, new_sizes = _open_books(graph, labels)
    changes, freed, counted = np.zeros(n), np.zeros(n), np.zeros(n, np.bool_)
    for node in range(n):
        old, new = start[node], labels[node]
        if not counted[old]:
            counted[old] = True
            changes[new] -= _length_at(before, old, time)
            freed[new] += before[old, CUT]
    for label in range(n):
        if new_sizes[label]:
            new_total = total_cut - freed[label] + after[label, CUT]
            changes[label] += _length_at(after, label, time) + _xlogx(new_total) - _xlogx(total_cut)
            if changes[label] < 0:
                total_cut = new_total
    for node in order[:n_lone]:
        if changes[labels[node]] >= 0:
            labels[node] = n + node
    leiden.renumber(labels, 2 * n)
    return labels


@kernel
def code_lengths(graph: Graph, labels: Array, times: Array) -> Array:
    """Return the nats per step at each time, less the entropy of the nodes' visits."""
    books, sizes = _open_books(graph, labels)
    lengths, total_cut, linear = np.zeros(len(times)), 0.0, 0.0
    for label in range(len(sizes)):
        if sizes[label]:
            visits, surplus, cut, _ = books[label]
            total_cut += cut
            linear -= _xlogx(cut + surplus) + _xlogx(cut - surplus)
            for place in range(len(times)):
                lengths[place] += _xlogx(visits + times[place] * (cut + surplus))
    linear += _xlogx(total_cut)
    for place in range(len(times)):
        lengths[place] += times[place] * linear - total_cut * _xlogx(times[place])
    return lengths


@kernel
def _xlogx(flow: float) -> float:
    # Rounding can leave a flow of 0 slightly negative.
    return flow * math.log(flow) if flow > 0 else 0.0


@kernel
def _length_after(books: Array, label: int, visits: float, surplus: float, cut: float) -> float:
    """Return a community's terms of the map equation, were these added to its book."""
    visits += books[label, VISITS]
    surplus += books[label, SURPLUS]
    cut += books[label, CUT]
    leaving = _xlogx(cut + surplus)
    entering = _xlogx(cut - surplus) if surplus else leaving
    return _xlogx(cut + surplus + visits) - leaving - entering


@kernel
def _length_at(books: Array, label: int, time: float) -> float:
    return _length_after(books, label, (1 / time - 1) * books[label, VISITS], 0.0, 0.0)


@kernel
def _index_slope(total_cut: float) -> float:
    return math.log(max(total_cut, 1e-300)) + 1


@kernel
def _open_books(graph: Graph, community: Array) -> tuple[Array, Array]:
    """Return each community's visits, surplus and cut, and its size."""
    starts, neighbours, flows, masses = graph
    books, sizes = np.zeros((len(community), 4)), np.zeros(len(community), np.uint32)
    for node in range(len(community)):
        own, cut = community[node], 0.0
        for edge in range(starts[node], starts[node + 1]):
            cut += flows[edge] * (community[neighbours[edge]] != own)
        sizes[own] += 1
        books[own, VISITS] += masses[node, VISITS]
        books[own, SURPLUS] += masses[node, SURPLUS]
        books[own, CUT] += cut
    return books, sizes


@kernel
def _move(graph: Graph, pace: float, community: Array, order: Array) -> Array:
    """Move the nodes in `order` until none gains, and return the communities' sizes."""
    n, total_cut = len(community), 0.0
    books, sizes = _open_books(graph, community)
    for label in range(n):
        books[label, VISITS] *= pace
        books[label, LENGTH] = _length_after(books, label, 0.0, 0.0, 0.0)
        total_cut += books[label, CUT]
    vacant, n_vacant = leiden.vacancies(sizes)
    slope = _index_slope(total_cut)

    link, touched = np.zeros(n), np.empty(np.int64(graph.starts[n]) + 2, np.uint32)
    queue, settled = np.empty(n + 1, np.uint32), np.zeros(n, np.uint8)
    due, head, tail = order, 0, 0
    while head < len(due) or tail:
        if head == len(due):
            due, head, tail = leiden.next_round(order, settled, queue[:tail]), 0, 0
        node, head = due[np.uint64(head)], head + 1
        settled[node] = 1
        if n > CACHED:
            leiden.look_ahead(graph, due, head, community, link, books)
        own, n_touched = community[node], leiden.gather(graph, community, node, link, touched)
        visits, surplus, cut = pace * graph.masses[node, VISITS], graph.masses[node, SURPLUS], 0.0
        for place in range(n_touched):
            cut += link[touched[place]]
        if sizes[own] > 1:
            touched[n_touched] = vacant[n_vacant - 1]
            n_touched += np.uint64(1)

        # The changes in the cuts of the community that it leaves, and of the one that it joins.
        freed, best_added = 2 * link[own] - cut, 0.0
        link[own] = 0
        rest = _length_after(books, own, -visits, -surplus, freed)
        best, best_length = own, 0.0
        best_change = books[own, LENGTH] - rest - FLOW_ROUNDING * cut - LENGTH_ROUNDING * (1 + pace)
        for place in range(n_touched):
            label = touched[place]
            if label == own:
                continue
            added = cut - 2 * link[label]
            link[label] = 0
            length = _length_after(books, label, visits, surplus, added)
            change = length - books[label, LENGTH]
            # The index's term is convex, so its tangent rules out most moves without a logarithm.
            if change + slope * (freed + added) < best_change:
                change += _xlogx(total_cut + freed + added) - total_cut * (slope - 1)
                if change < best_change:
                    best, best_change, best_added, best_length = label, change, added, length
        if best == own:
            continue

        community[node] = best
        n_vacant = leiden.transfer(own, best, sizes, vacant, n_vacant)
        _enter(books, own, -visits, -surplus, freed, rest)
        _enter(books, best, visits, surplus, best_added, best_length)
        total_cut += freed + best_added
        slope = _index_slope(total_cut)
        tail = leiden.wake(graph, community, node, settled, queue, tail)
    return sizes


@kernel
def _enter(
    books: Array, label: int, visits: float, surplus: float, cut: float, length: float
) -> None:
    books[label, VISITS] += visits
    books[label, SURPLUS] += surplus
    books[label, CUT] += cut
    books[label, LENGTH] = length
