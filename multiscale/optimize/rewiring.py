"""Kernels that randomise edges while every node keeps its degree, and build a matrix of them."""

import numpy as np

from multiscale.optimize.compiling import kernel
from multiscale.optimize.leiden import Array, random_below

# Each edge takes part in about twice this many attempted trades.
PASSES = 2


@kernel
def swap_ends(
    tails: Array,
    heads: Array,
    forward: Array,
    backward: Array,
    bounds: Array,
    oriented: Array,
    groups: Array,
    seed: Array,
) -> None:
    """Make edges trade ends and weights, in place.

    Only edges of one class trade; class c is the edges from ``bounds[c]`` to ``bounds[c + 1]``.
    In an `oriented` class heads trade only with heads. No trade repeats a pair of nodes, or joins
    two nodes of one group.
    """
    # Pairs are counted by their hash. A collision only turns a trade down, so none is resolved.
    n, bits = len(groups), 10
    while 1 << bits < 16 * len(tails):
        bits += 1
    taken = np.zeros(1 << bits, np.uint8)
    for edge in range(len(tails)):
        taken[_slot(tails[edge], heads[edge], n, bits)] += 1
    for kind in range(len(oriented)):
        first, count = bounds[kind], bounds[kind + 1] - bounds[kind]
        for _ in range(PASSES):
            for one in range(first, first + count):
                draw = random_below(2 * count, seed)
                two = first + (draw >> 1)
                a, b, c, d = tails[one], heads[one], tails[two], heads[two]
                if draw & 1 and not oriented[kind]:
                    c, d = d, c
                new_one, new_two = _slot(a, d, n, bits), _slot(c, b, n, bits)
                if groups[a] == groups[d] or groups[c] == groups[b]:
                    continue
                if taken[new_one] or taken[new_two]:
                    continue
                taken[_slot(a, b, n, bits)] -= 1
                taken[_slot(c, d, n, bits)] -= 1
                taken[new_one] += 1
                taken[new_two] += 1
                heads[one], tails[two], heads[two] = d, c, b
        # Trading ends cannot change a complete graph, so the weights move by themselves too.
        for one in range(first + 1, first + count):
            two = first + random_below(one - first + 1, seed)
            pair, other = (forward[one], backward[one]), (forward[two], backward[two])
            forward[one], backward[one] = other
            forward[two], backward[two] = pair


@kernel
def collapse(
    tails: Array, heads: Array, forward: Array, backward: Array, n: int
) -> tuple[Array, Array, Array]:
    """Return the CSR arrays of these pairs. Parallel edges stay apart, and so keep their signs."""
    starts = np.zeros(n + 2, np.int32)
    for edge in range(len(tails)):
        starts[tails[edge] + 2] += 1
        starts[heads[edge] + 2] += 1
    for node in range(n):
        starts[node + 2] += starts[node + 1]
    columns, weights = np.empty(2 * len(tails), np.int32), np.empty(2 * len(tails))
    for edge in range(len(tails)):
        tail, head = tails[edge], heads[edge]
        columns[starts[tail + 1]], weights[starts[tail + 1]] = head, forward[edge]
        starts[tail + 1] += 1
        columns[starts[head + 1]], weights[starts[head + 1]] = tail, backward[edge]
        starts[head + 1] += 1
    return weights, columns, starts[:-1]


@kernel
def _slot(a: int, b: int, n: int, bits: int) -> int:
    key = np.uint64(min(a, b)) * np.uint64(n) + np.uint64(max(a, b))
    if n * n > 1 << bits:
        key = (key * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(64 - bits)
    return int(key)
