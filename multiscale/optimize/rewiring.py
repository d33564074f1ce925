"""Kernels that randomise edges while every node keeps its degree, and build a matrix of them."""

from typing import NamedTuple

import numpy as np

from multiscale.optimize.compiling import Array, inlined, kernel, prefetch
from multiscale.optimize.graph import SCRAMBLE
from multiscale.optimize.leiden import random_below

# In a round, each edge takes part in about twice this many attempted trades.
PASSES = 2
# Memory is asked for this many trades ahead, since each reads six places at random.
AHEAD = 8


class Pairs(NamedTuple):
    """Linked pairs of nodes, with the weight from tail to head and that back."""

    tails: Array
    heads: Array
    forward: Array
    backward: Array


def swap_ends(
    pairs: Pairs, bounds: Array, oriented: Array, groups: Array, rounds: int, seed: Array
) -> None:
    """Make edges trade ends and weights, in place.

    Only edges of one class trade; class c is the edges from ``bounds[c]`` to ``bounds[c + 1]``.
    In an `oriented` class heads trade only with heads. No trade repeats a pair of nodes, or joins
    two nodes of one group.
    """
    # Pairs are counted by their hash. A collision only turns a trade down, so none is resolved.
    bits = max(10, (16 * len(pairs.tails) - 1).bit_length())
    # NumPy puts a large table on huge pages, which numba does not.
    _swap_ends(pairs, bounds, oriented, groups, rounds, seed, np.zeros(1 << bits, np.uint8), bits)


@kernel
def _swap_ends(
    pairs: Pairs,
    bounds: Array,
    oriented: Array,
    groups: Array,
    rounds: int,
    seed: Array,
    taken: Array,
    bits: int,
) -> None:
    tails, heads, forward, backward = pairs
    for edge in range(len(tails)):
        taken[_slot(tails[edge], heads[edge], len(groups), bits)] += 1
    for _ in range(rounds):
        for kind in range(len(oriented)):
            own = slice(bounds[kind], bounds[kind + 1])
            for _ in range(PASSES):
                _trade(tails[own], heads[own], oriented[kind], groups, taken, bits, seed)
            # Trading ends cannot change a complete graph, so the weights move by themselves too.
            _shuffle(forward[own], backward[own], seed)


@kernel
def _trade(
    tails: Array, heads: Array, oriented: bool, groups: Array, taken: Array, bits: int, seed: Array
) -> None:
    """Offer each edge a trade with a random one, taken either way round."""
    n, count = len(groups), len(tails)
    draws = np.empty(count, np.uint32)
    for one in range(count):
        draws[one] = random_below(2 * count, seed) & ~np.int64(oriented)
    for one in range(count):
        if one + 2 * AHEAD < count:
            prefetch(tails, draws[one + 2 * AHEAD] >> 1)
            prefetch(heads, draws[one + 2 * AHEAD] >> 1)
            a, b, c, d = _ends(tails, heads, one + AHEAD, draws[one + AHEAD])
            for tail, head in ((a, b), (c, d), (a, d), (c, b)):
                prefetch(taken, _slot(tail, head, n, bits))
        a, b, c, d = _ends(tails, heads, one, draws[one])
        new_one, new_two = _slot(a, d, n, bits), _slot(c, b, n, bits)
        if groups[a] == groups[d] or groups[c] == groups[b] or taken[new_one] or taken[new_two]:
            continue
        taken[_slot(a, b, n, bits)] -= 1
        taken[_slot(c, d, n, bits)] -= 1
        taken[new_one] += 1
        taken[new_two] += 1
        two = draws[one] >> 1
        heads[one], tails[two], heads[two] = d, c, b


@inlined
def _ends(tails: Array, heads: Array, one: int, draw: int) -> tuple[int, int, int, int]:
    """Return the ends of an edge and of the drawn one, which an odd draw turns round."""
    tail, head = tails[draw >> 1], heads[draw >> 1]
    return tails[one], heads[one], head if draw & 1 else tail, tail if draw & 1 else head


@kernel
def _shuffle(forward: Array, backward: Array, seed: Array) -> None:
    for one in range(1, len(forward)):
        two = random_below(one + 1, seed)
        forward[one], forward[two] = forward[two], forward[one]
        backward[one], backward[two] = backward[two], backward[one]


@kernel
def collapse(pairs: Pairs, n: int) -> tuple[Array, Array, Array]:
    """Return the CSR arrays of these pairs. Parallel edges stay apart, and so keep their signs."""
    tails, heads, forward, backward = pairs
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
    """Return a pair's place in the table: its own where all pairs fit, or else a hash."""
    key = np.uint64(min(a, b)) * np.uint64(n) + np.uint64(max(a, b))
    if n * n > 1 << bits:
        key = (key * SCRAMBLE) >> np.uint64(64 - bits)
    return int(key)
