"""ClusterONE's greedy growth of one group from one seed."""

from typing import NamedTuple

import numpy as np

from multiscale.optimize import kernel
from multiscale_methods.finders.graphs import Array, Rows

# A removal must gain this much, so that rounding cannot undo an addition.
LEAST_GAIN = 1e-12
# Smaller groups may grow whatever their density.
SIZE_FOR_DENSITY = 4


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
    graph: Rows, strengths: Array, seed: int, penalty: float, min_density: float, scratch: Scratch
) -> tuple[Array, float]:
    """Return the members of a group that no single move improves, and the weight inside it."""
    starts, neighbours, weights = graph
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
