"""ClusterONE's greedy growth of one group from one seed."""

from typing import Any, NamedTuple

import numpy as np

from multiscale.optimize import kernel
from multiscale_methods.finders.graphs import Array, Rows

# A removal must gain this much, so that rounding cannot undo an addition.
LEAST_GAIN = 1e-12
# Smaller groups may grow whatever their density.
SIZE_FOR_DENSITY = 4


class Pruned(NamedTuple):
    """A graph with each node's leaves set apart, so that a hub need offer only its heaviest."""

    trunk: Rows  # without the entries that lead to a leaf
    leaves: Rows  # those entries, heaviest first
    stem: Array  # the node that a leaf hangs on; -1 for other nodes

    @classmethod
    def of(cls, adjacency: Any) -> "Pruned":
        """Split a symmetric matrix."""
        starts, columns, values = Rows.of(adjacency)
        degrees = np.diff(starts)
        rows = np.repeat(np.arange(len(degrees)), degrees)
        to_leaf = (degrees[columns] == 1) & (degrees[rows] > 1)
        before = np.concatenate([[0], to_leaf.cumsum()])[starts]
        hanging = np.flatnonzero(to_leaf)
        hanging = hanging[np.lexsort((-values[hanging], rows[hanging]))]
        stem = np.full(len(degrees), -1)
        stem[columns[hanging]] = rows[hanging]
        trunk = Rows(starts - before, columns[~to_leaf], values[~to_leaf])
        return cls(trunk, Rows(before, columns[hanging], values[hanging]), stem)


class Scratch(NamedTuple):
    """One value per node, reused from seed to seed. `grow` leaves the first three at zero."""

    inside: Array  # the weight between the node and the group
    member: Array
    listed: Array  # whether the node is in `near`
    near: Array  # the nodes that are, or once were, in the group or next to it
    moves: Array
    queue: Array

    @classmethod
    def for_nodes(cls, n: int) -> "Scratch":
        flags, lists = np.zeros((2, n), np.uint8), np.zeros((3, n + 1), np.uint32)
        return cls(np.zeros(n), *flags, *lists)


@kernel
def grow(
    graph: Rows,
    pruned: Pruned,
    strengths: Array,
    seed: int,
    penalty: float,
    min_density: float,
    scratch: Scratch,
) -> tuple[Array, float]:
    """Return the members of a group that no single move improves, and the weight inside it."""
    starts, neighbours, weights = pruned.trunk
    inside, member, listed, near, moves, queue = scratch
    near[0], listed[seed], n_near = seed, 1, 1
    moves[0], n_moves, sign = seed, 1, 1
    size, within, boundary = 0, 0.0, 0.0
    while n_moves:
        for node in moves[:n_moves]:
            member[node] = sign > 0
            size += sign
            within += sign * inside[node]
            boundary += sign * (strengths[node] - inside[node] - inside[node])
            for edge in range(starts[node], starts[node + 1]):
                other = neighbours[edge]
                inside[other] += sign * weights[edge]
                near[n_near] = other
                n_near += listed[other] == 0
                listed[other] = 1
        n_near = _offer_leaves(pruned, strengths, scratch, n_near)

        total = within + boundary
        best = current = within / (total + penalty * size)
        needed = min_density * (size * (size + 1) / 2) - within if size >= SIZE_FOR_DENSITY else 0.0
        n_moves, sign = 0, 1
        for node in near[:n_near]:
            link = inside[node]
            if link < needed or member[node]:
                continue
            value = (within + link) / (total + (strengths[node] - link) + penalty * (size + 1))
            if value > best:
                best, n_moves = value, 0
            if value == best and value > current:
                moves[n_moves] = node
                n_moves += 1
        for node in near[:n_near]:
            if not member[node] or size == 1:
                continue
            link = inside[node]
            value = (within - link) / (total - (strengths[node] - link) + penalty * (size - 1))
            if value < current + LEAST_GAIN or value < best:
                continue
            if _connected_without(graph, member, node, size, queue):
                if value > best or sign > 0:
                    best, n_moves, sign = value, 0, -1
                moves[n_moves] = node
                n_moves += 1

    members, filled = np.empty(size, np.int64), 0
    for node in near[:n_near]:
        if member[node]:
            members[filled] = node
            filled += 1
        inside[node] = member[node] = listed[node] = 0
    return members, within


@kernel
def _offer_leaves(pruned: Pruned, strengths: Array, scratch: Scratch, n_near: int) -> int:
    """List each member's heaviest free leaves, as no lighter one can win. Return the new count."""
    starts, leaves, weights = pruned.leaves
    inside, member, listed, near, _, _ = scratch
    for node in near[:n_near]:
        if not member[node]:
            continue
        heaviest_free = 0.0
        for edge in range(starts[node], starts[node + 1]):
            if weights[edge] < heaviest_free:
                break
            leaf = near[n_near] = leaves[edge]
            n_near += listed[leaf] == 0
            listed[leaf] = 1
            if not member[leaf]:
                heaviest_free = weights[edge]
    for node in near[:n_near]:
        if pruned.stem[node] >= 0:
            inside[node] = strengths[node] * member[pruned.stem[node]]
    return n_near


@kernel
def _connected_without(graph: Rows, member: Array, left_out: int, size: int, queue: Array) -> bool:
    """Search from one neighbour of `left_out`, unmarking the members reached and then restoring."""
    starts, neighbours, _ = graph
    queue[0], member[left_out] = left_out, 0
    head, reached = 0, 1
    while head < reached < size:
        node = queue[head]
        for edge in range(starts[node], starts[node + 1]):
            other = neighbours[edge]
            if member[other]:
                queue[reached], member[other] = other, 0
                reached += 1
                if head == 0:
                    break
        head += 1
    for node in queue[:reached]:
        member[node] = 1
    return reached == size
