"""The network as a candidate's neighbouring levels leave it, and random versions of that."""

import math
from functools import cached_property

import attrs
import numpy as np
import scipy.sparse as sp

from multiscale.model.arrays import Flags, Floats, Integers, Labels
from multiscale.model.network import Network
from multiscale.optimize.objective import Objective
from multiscale.optimize.potts import block_modularity
from multiscale.optimize.rewiring import collapse, swap_ends

# Where more than this share of the pairs is linked, it is the weights that make a node a hub.
DENSE = 0.5


@attrs.frozen
class Pairs:
    """The linked pairs of nodes. Two opposite arcs are one pair, so that they are rewired as one.

    A lone arc runs from tail to head, and its `backward` weight is 0. In a dense network, weights
    are held relative to the `gains` of their two ends, so that moving them keeps strong nodes
    strong.
    """

    tails: Labels
    heads: Labels
    forward: Floats
    backward: Floats
    directed: bool
    gains: Floats | None = None

    @classmethod
    def of(cls, network: Network) -> "Pairs":
        """List the pairs of a network."""
        tails, heads, forward = network.edges()
        backward = network.adjacency[heads, tails] if network.directed else forward
        ends = tails.astype(np.int32), heads.astype(np.int32)
        pairs = cls(*ends, forward, backward, network.directed)
        if network.directed:
            pairs = pairs[(backward == 0) | (tails < heads)]
        dense = len(pairs) > DENSE * math.comb(network.n_nodes, 2)
        return pairs._relative(network.n_nodes) if dense and network.weighted else pairs

    def weights(self) -> tuple[Floats, Floats]:
        """Return the weights forward and backward, as the pairs now lie."""
        if self.gains is None:
            return self.forward, self.backward
        factors = self.gains[self.tails] * self.gains[self.heads]
        return self.forward * factors, self.backward * factors

    def _relative(self, n: int) -> "Pairs":
        ends = np.append(self.tails, self.heads)
        logs = np.tile(np.log(np.abs(self.forward) + np.abs(self.backward)), 2)
        degrees = np.bincount(ends, minlength=n).clip(1)
        means = np.bincount(ends, logs - logs.mean(), n) / degrees
        # Only the part of the nodes' differences that chance does not explain counts as theirs.
        by_chance = np.mean((logs - means[ends] - np.roll(means[ends], len(self))).var() / degrees)
        gains = np.exp(means * (1 - by_chance / max(means.var(), by_chance, 1e-300)))
        factors = gains[self.tails] * gains[self.heads]
        forward, backward = self.forward / factors, self.backward / factors
        return attrs.evolve(self, forward=forward, backward=backward, gains=gains)

    def __getitem__(self, index: Integers | Flags) -> "Pairs":
        forward = self.forward[index]
        backward = self.backward[index] if self.directed else forward
        ends = self.tails[index], self.heads[index]
        return Pairs(*ends, forward, backward, self.directed, self.gains)

    def __len__(self) -> int:
        return len(self.tails)


@attrs.frozen
class Null:
    """The edges that lie inside a parent and between two groups, with each group as one node.

    Edges are exchanged only within a class: the lone arcs of one parent, or its other pairs.
    """

    pairs: Pairs
    groups: Labels
    parent_of_group: Labels
    class_bounds: Integers
    class_is_oriented: Flags

    @classmethod
    def of(cls, pairs: Pairs, groups: Labels, parents: Labels) -> "Null":
        """Condition on each node's finer community, its group, and its coarser one, its parent."""
        tails, heads = pairs.tails, pairs.heads
        free = np.flatnonzero((parents[tails] == parents[heads]) & (groups[tails] != groups[heads]))
        classes = 2 * parents[tails[free]] + (pairs.backward[free] == 0)
        order = np.argsort(classes, kind="stable")
        starts = np.flatnonzero(np.diff(classes[order], prepend=-1))
        parent_of_group = np.empty(groups.max() + 1, np.int32)
        parent_of_group[groups] = parents
        bounds, oriented = np.append(starts, len(free)), classes[order[starts]] % 2 == 1
        return cls(pairs[free[order]], np.array(groups), parent_of_group, bounds, oriented)

    @cached_property
    def size(self) -> float:
        """The number of equal edges that would carry as much information as these weights."""
        weights = np.abs(self.pairs.forward) / np.abs(self.pairs.forward).max()
        return float(weights.sum() ** 2 / np.square(weights).sum())

    def copy(self) -> "Null":
        """Return a null that can be randomised apart from this one."""
        return attrs.evolve(self, pairs=self.pairs[np.arange(len(self.pairs))])

    def objective(self) -> Objective:
        """Return the modularity of the edges as they now lie."""
        pairs, n = self.pairs, len(self.parent_of_group)
        ends = self.groups[pairs.tails], self.groups[pairs.heads]
        matrix = sp.csr_array(collapse(*ends, *pairs.weights(), n), shape=(n, n))
        return block_modularity(matrix, self.parent_of_group, directed=pairs.directed)

    def randomise(self, rng: np.random.Generator) -> None:
        """Rewire the edges in place, and deal their weights out anew."""
        pairs = self.pairs
        swap_ends(
            pairs.tails,
            pairs.heads,
            pairs.forward,
            pairs.backward,
            self.class_bounds,
            self.class_is_oriented,
            self.groups,
            rng.bit_generator.random_raw(1),
        )
