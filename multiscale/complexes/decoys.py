"""Rewired copies of a network. Whatever a finder reports in one is chance: a decoy."""

import math

import attrs
import numpy as np
import scipy.sparse as sp

from multiscale.model.network import Network
from multiscale.optimize.rewiring import Pairs, swap_ends

# Rounds of `swap_ends`. One leaves part of a dense complex in place.
ROUNDS = 5
# A small network yields few decoys, and is cheap to search, so it is rewired more often.
MOST_REWIRINGS, EDGES_FOR_ONE = 20, 150_000


def rewirings_for(network: Network) -> int:
    """Return how many rewired copies to search."""
    return min(MOST_REWIRINGS, math.ceil(math.sqrt(EDGES_FOR_ONE / network.n_edges)))


def rewired(network: Network, rng: np.random.Generator) -> Network:
    """Return a random network with the same degrees, and the same weights in a new order.

    Arcs keep their in- and out-degrees and stay mutual or one-way. Two modes stay apart.
    """
    if not network.n_edges:
        return network
    adjacency = network.adjacency
    entries = adjacency.tocoo()
    returns = adjacency[entries.col, entries.row]
    mutual = np.flatnonzero((returns != 0) & (entries.row < entries.col))
    pairs = np.concatenate([mutual, np.flatnonzero(returns == 0)])
    tails, heads = entries.row[pairs].astype(np.int32), entries.col[pairs].astype(np.int32)
    forward, backward = entries.data[pairs], returns[pairs]

    bounds, oriented = np.array([0, len(mutual), len(pairs)]), np.array([False, True])
    apart = np.array(range(network.n_nodes) if network.modes is None else network.modes, np.int32)
    seed = rng.bit_generator.random_raw(1)
    swap_ends(Pairs(tails, heads, forward, backward), bounds, oriented, apart, ROUNDS, seed)

    ends = np.concatenate([tails, heads]), np.concatenate([heads, tails])
    shuffled = sp.csr_array((np.concatenate([forward, backward]), ends), adjacency.shape)
    shuffled.eliminate_zeros()
    return attrs.evolve(network, adjacency=shuffled)
