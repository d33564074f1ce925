"""The network as a candidate's neighbouring levels leave it, and random versions of that."""

from functools import cached_property

import attrs
import numpy as np
import scipy.sparse as sp

from multiscale.model.arrays import Flags, Floats, Integers, Labels
from multiscale.model.network import Network
from multiscale.optimize.objective import Objective
from multiscale.optimize.potts import block_modularity
from multiscale.selection.rewiring import collapse, swap_ends


@attrs.frozen
class Pairs:
    """The linked pairs of nodes. Two opposite arcs are one pair, so that they are rewired as one.

    A lone arc runs from tail to head, and its `backward` weight is 0.
    """

    tails: Labels
    heads: Labels
    forward: Floats
    backward: Floats
    directed: bool

    @classmethod
    def of(cls, network: Network) -> "Pairs":
        """List the pairs of a network."""
        tails, heads, forward = network.edges()
        tails, heads = tails.astype(np.int32), heads.astype(np.int32)
        if not network.directed:
            return cls(tails, heads, forward, forward, False)
        backward = network.adjacency[heads, tails]
        return cls(tails, heads, forward, backward, True)[(backward == 0) | (tails < heads)]

    def __getitem__(self, index: Integers) -> "Pairs":
        forward = self.forward[index]
        backward = self.backward[index] if self.directed else forward
        return Pairs(self.tails[index], self.heads[index], forward, backward, self.directed)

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
        matrix = sp.csr_array(collapse(*ends, pairs.forward, pairs.backward, n), shape=(n, n))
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
