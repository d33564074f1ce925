"""Networks whose communities are known at every level, for trying and testing methods."""

from collections.abc import Iterator, Sequence
from typing import Any

import attrs
import numpy as np

from multiscale.engine.settings import checked_seed, whole_number
from multiscale.errors import MultiscaleError
from multiscale.model.arrays import Floats, Integers
from multiscale.model.network import Network
from multiscale.model.partition import Partition

__all__ = ["Dataset", "h_network", "karate", "nested_lfr", "ring_of_rings", "two_mode_blocks"]

# From Zachary (1977), with members numbered from 0: each one's friends of higher number.
KARATE_FRIENDS = {
    0: (1, 2, 3, 4, 5, 6, 7, 8, 10, 11, 12, 13, 17, 19, 21, 31), 1: (2, 3, 7, 13, 17, 19, 21, 30),
    2: (3, 7, 8, 9, 13, 27, 28, 32), 3: (7, 12, 13), 4: (6, 10), 5: (6, 10, 16), 6: (16,),
    8: (30, 32, 33), 9: (33,), 13: (33,), 14: (32, 33), 15: (32, 33), 18: (32, 33), 19: (33,),
    20: (32, 33), 22: (32, 33), 23: (25, 27, 29, 32, 33), 24: (25, 27, 31), 25: (31,),
    26: (29, 33), 27: (33,), 28: (31, 33), 29: (32, 33), 30: (32, 33), 31: (32, 33), 32: (33,),
}  # fmt: skip
KARATE_INSTRUCTORS_FACTION = (0, 1, 2, 3, 4, 5, 6, 7, 10, 11, 12, 13, 16, 17, 19, 21)

# The usual exponents of the LFR benchmark's power laws.
DEGREE_EXPONENT, SIZE_EXPONENT = 2, 1
# How often the edge ends that found no partner are shuffled again.
PAIRING_ROUNDS = 20


@attrs.frozen
class Dataset:
    """A network and its known partitions, fine to coarse.

    Examples
    --------
    >>> network, truth = h_network()
    >>> [level.n_communities for level in truth]
    [16, 4]
    """

    network: Network
    truth: tuple[Partition, ...]

    def __iter__(self) -> Iterator[Any]:
        return iter((self.network, self.truth))


def karate() -> Dataset:
    """Return Zachary's karate club, unweighted, with its two factions.

    Member 8 sided with the officers but joined the instructor's club, so the factions differ in
    that node from the ``club`` attribute in networkx.

    Examples
    --------
    >>> karate().network
    <Network: 34 nodes, 78 edges, undirected, unweighted>
    """
    edges = np.array([(one, other) for one, others in KARATE_FRIENDS.items() for other in others])
    network = Network.from_edges(range(34), edges[:, 0], edges[:, 1])
    return _dataset(network, np.isin(range(34), KARATE_INSTRUCTORS_FACTION))


def h_network(inner: int = 15, outer: int = 2, *, anywhere: int = 1, seed: int = 0) -> Dataset:
    """Generate 256 nodes in 16 communities that form 4 larger ones. The default is H15-2.

    Parameters
    ----------
    inner, outer, anywhere
        A node's edges inside its community of 16, to the rest of its community of 64, and to the
        rest of the network. A few nodes miss these numbers, where edge ends cannot be paired.
    seed
        The same seed gives the same network.

    Examples
    --------
    >>> h_network(13, 4).truth[0]
    <Partition: 256 nodes in 16 communities>
    """
    inner = whole_number("inner", inner, 0, 15)
    outer = whole_number("outer", outer, 0, 48)
    anywhere = whole_number("anywhere", anywhere, 0, 192)
    nodes = np.arange(256)
    degrees = [np.full(256, count) for count in (inner, outer, anywhere)]
    return _nested(nodes // 16, nodes // 64, degrees, np.random.default_rng(checked_seed(seed)))


def nested_lfr(
    n_nodes: int = 1000,
    *,
    degree: float | tuple[float, float] = 16,
    fine_size: int | tuple[int, int] = 25,
    coarse_size: int | tuple[int, int] = 50,
    fine_mixing: float = 0.08,
    coarse_mixing: float = 0.03,
    seed: int = 0,
) -> Dataset:
    """Generate a network in the style of the LFR benchmark, with two nested levels.

    The defaults are the case of Jiao and Jin (2019), with 40 and 20 communities.

    Parameters
    ----------
    n_nodes
        The number of nodes.
    degree
        Every node's degree, or the least and the greatest of a power law with exponent 2. Edges
        that do not fit in a node's fine community go to its coarse one.
    fine_size, coarse_size
        The size of every community, or the ends of a power law with exponent 1. Sizes are then
        stretched to fill the level above.
    fine_mixing
        The share of a node's edges that leave its fine community but stay in its coarse one.
    coarse_mixing
        The share that leave its coarse community.
    seed
        The same seed gives the same network.

    Examples
    --------
    >>> [level.n_communities for level in nested_lfr().truth]
    [40, 20]
    >>> uneven = nested_lfr(5000, degree=(8, 40), fine_size=(20, 60), coarse_size=(150, 400))
    """
    shares = min(fine_mixing, coarse_mixing) >= 0 and fine_mixing + coarse_mixing <= 1
    _require(shares, "fine_mixing and coarse_mixing are shares that add up to at most 1")
    _require(np.max(degree) < n_nodes, "degree must be below n_nodes")
    ordered = np.max(fine_size) <= np.max(coarse_size) <= n_nodes
    _require(ordered, "fine_size may not exceed coarse_size, nor coarse_size n_nodes")
    rng = np.random.default_rng(checked_seed(seed))
    coarse_sizes = _sizes(n_nodes, coarse_size, rng)
    fine_sizes = np.concatenate([_sizes(size, fine_size, rng) for size in coarse_sizes])
    fine, coarse = (np.repeat(np.arange(len(each)), each) for each in (fine_sizes, coarse_sizes))

    total = np.rint(_power_law(degree, DEGREE_EXPONENT, n_nodes, rng)).astype(np.int64)
    # Rounding up with the chance of the fraction keeps the mean shares exact.
    chance = rng.random(n_nodes)
    far = (total * coarse_mixing + chance).astype(np.int64)
    leaving = (total * (coarse_mixing + fine_mixing) + chance).astype(np.int64)
    inner = np.minimum(total - leaving, fine_sizes[fine] - 1)
    return _nested(fine, coarse, [inner, total - inner - far, far], rng)


def ring_of_rings(n_rings: int = 5, ring_size: int = 20, *, bridge_weight: float = 0.2) -> Dataset:
    """Generate rings joined in a ring: communities that are long and thin, unlike cliques.

    Parameters
    ----------
    n_rings, ring_size
        The number of rings, and of nodes in each.
    bridge_weight
        The weight of the edge from each ring to the next. Edges along a ring weigh 1.

    Examples
    --------
    >>> ring_of_rings().network
    <Network: 100 nodes, 105 edges, undirected, weighted>
    """
    _require(n_rings >= 2 and ring_size >= 3, "n_rings must be at least 2, and ring_size 3")
    _require(bridge_weight > 0, f"bridge_weight must be above 0, not {bridge_weight}")
    rings = np.arange(n_rings * ring_size).reshape(n_rings, ring_size)
    sources = np.append(rings, rings[:, ring_size // 2])
    targets = np.append(np.roll(rings, -1, axis=1), np.roll(rings[:, 0], -1))
    weights = np.append(np.ones(rings.size), np.full(n_rings, bridge_weight))
    network = Network.from_edges(range(rings.size), sources, targets, weights)
    return _dataset(network, rings.ravel() // ring_size)


def two_mode_blocks(
    n_users: int = 1200,
    n_items: int = 400,
    *,
    groups: Sequence[int] = (16, 4),
    mixing: Sequence[float] = (0.2, 0.08),
    degree: float | tuple[float, float] = (6, 30),
    popularity: float = 10,
    seed: int = 0,
) -> Dataset:
    """Generate users who choose items, in nested groups that hold both.

    Parameters
    ----------
    n_users, n_items
        The sizes of the two modes.
    groups
        The number of groups at each level, fine to coarse. Each divides the one before. With no
        levels, the network is random.
    mixing
        For each level, the share of choices that are made anywhere in the next coarser group, or in
        the whole network.
    degree
        Every user's number of choices, or the ends of a power law with exponent 2. An item that is
        chosen twice counts once.
    popularity
        How many times likelier the most popular item is than the least, by the same law.
    seed
        The same seed gives the same network.

    Examples
    --------
    >>> network, truth = two_mode_blocks()
    >>> network.mode_names, [level.n_communities for level in truth]
    (('user', 'item'), [16, 4])
    """
    counts = np.array([*groups, 1])
    nested = counts.min() >= 1 and not (counts[:-1] % counts[1:]).any()
    _require(nested, "each number of groups must divide the one before")
    _require(counts[0] <= min(n_users, n_items), "every group needs a user and an item")
    shares = len(mixing) == len(groups) and min(mixing, default=0) >= 0 and sum(mixing) <= 1
    _require(shares, "mixing has a share for each level, and they add up to at most 1")
    rng = np.random.default_rng(checked_seed(seed))
    user_group, item_group = (np.arange(n) * counts[0] // n for n in (n_users, n_items))
    degrees = np.rint(_power_law(degree, DEGREE_EXPONENT, n_users, rng)).astype(np.int64)
    users = np.repeat(np.arange(n_users), degrees)

    # Items share a line by their popularity, and a choice is a point in a run of fine groups.
    line = np.append(0, np.cumsum(_power_law((1, popularity), DEGREE_EXPONENT, n_items, rng)))
    borders = line[np.searchsorted(item_group, np.arange(counts[0] + 1))]
    widths = rng.choice(counts[0] // counts, len(users), p=[1 - sum(mixing), *mixing])
    first = user_group[users] // widths * widths
    items = np.searchsorted(line[1:], rng.uniform(borders[first], borders[first + widths]))
    network = Network.from_two_modes(
        range(n_users), range(n_items), users, items, mode_names=("user", "item"), repeats="once"
    )
    fine = np.append(user_group, item_group)
    return _dataset(network, *(fine // (counts[0] // count) for count in groups))


def _require(holds: object, rule: str) -> None:
    if not holds:
        raise MultiscaleError(f"Cannot generate this network: {rule}.")


def _dataset(network: Network, *levels: Any) -> Dataset:
    return Dataset(network, tuple(Partition(labels, network.nodes) for labels in levels))


def _power_law(ends: Any, exponent: int, count: int, rng: np.random.Generator) -> Floats:
    _require(np.size(ends) in (1, 2), f"a degree or size is a number or a pair, unlike {ends}")
    low, high = np.broadcast_to(np.asarray(ends, float), 2)
    _require(1 <= low <= high, f"a degree or size is at least 1, and a range rises, unlike {ends}")
    if exponent == 1:
        return np.asarray(low * (high / low) ** rng.random(count))
    power = 1 - exponent
    return np.asarray(rng.uniform(high**power, low**power, count) ** (1 / power))


def _sizes(total: int, ends: Any, rng: np.random.Generator) -> Integers:
    """Draw sizes that add up to `total`."""
    enough = int(total // max(np.min(ends), 1)) + 1
    bounds = np.cumsum(_power_law(ends, SIZE_EXPONENT, enough, rng))
    bounds = bounds[: np.abs(bounds - total).argmin() + 1]
    sizes = np.diff(np.rint(bounds * total / bounds[-1]).astype(np.int64), prepend=0)
    return np.asarray(sizes[sizes > 0])


def _nested(
    fine: Integers, coarse: Integers, degrees: Sequence[Integers], rng: np.random.Generator
) -> Dataset:
    """Wire each node's edges inside its fine community, inside its coarse one, and beyond."""
    n = len(fine)
    keys = np.concatenate([
        _wire_inside(degrees[0], fine, rng),
        _pair(degrees[1], coarse, fine, rng),
        _pair(degrees[2], np.zeros(n, np.int64), coarse, rng),
    ])  # fmt: skip
    network = Network.from_edges(range(n), *np.divmod(keys, n), repeats="once")
    return _dataset(network, fine, coarse)


def _wire_inside(degrees: Integers, blocks: Integers, rng: np.random.Generator) -> Integers:
    """Return edges inside blocks of consecutive nodes, as `_pair` does."""
    n, sizes = len(blocks), np.bincount(blocks)
    nodes = np.arange(n)
    # Random pairing jams in a dense block, so there it chooses the edges to leave out.
    dense = (2 * np.bincount(blocks, degrees) > sizes * (sizes - 1))[blocks]
    drawn = _pair(np.where(dense, sizes[blocks] - 1 - degrees, degrees), blocks, nodes, rng)
    later = np.where(dense, np.cumsum(sizes)[blocks] - 1 - nodes, 0)
    first_keys = nodes * n + nodes + 1
    complete = np.repeat(first_keys - (np.cumsum(later) - later), later) + np.arange(later.sum())
    return np.setxor1d(drawn, complete, assume_unique=True)


def _pair(
    degrees: Integers, within: Integers, across: Integers, rng: np.random.Generator
) -> Integers:
    """Pair edge ends at random in each block of `within`, never in one block of `across`.

    The edge between i < j is returned as the key i·n + j.
    """
    n = len(degrees)
    ends = np.repeat(np.arange(n), degrees)
    keys = np.array([n * n])  # Kept sorted. This last one lies beyond every edge's.
    for _ in range(PAIRING_ROUNDS):
        ends = ends[np.argsort(within[ends] + rng.random(len(ends)))]
        one, other = ends[:-1], ends[1:]
        blocks = within[ends]
        even = (np.arange(len(one)) - np.searchsorted(blocks, blocks[:-1])) % 2 == 0
        at = np.flatnonzero(even & (blocks[:-1] == blocks[1:]) & (across[one] != across[other]))
        offered, first = np.unique(
            np.minimum(one[at], other[at]) * n + np.maximum(one[at], other[at]), return_index=True
        )
        places = np.searchsorted(keys, offered)
        new = keys[places] != offered
        keys = np.insert(keys, places[new], offered[new])
        ends = np.delete(ends, np.append(at[first[new]], at[first[new]] + 1))
    return keys[:-1]
