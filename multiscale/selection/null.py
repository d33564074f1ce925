"""Random networks that keep each node's degree, strength and mode."""

import math

import attrs
import numpy as np
import scipy.sparse as sp

from multiscale.model.arrays import Floats, Integers, Labels, Sparse
from multiscale.model.network import Network
from multiscale.optimize.objective import Objective
from multiscale.optimize.potts import block_modularity
from multiscale.optimize.rewiring import Pairs, collapse, swap_ends
from multiscale.selection.ties import ROUNDS, tempered

# Where more than this share of the pairs is linked, edges have no room to move, so weights do.
DENSE = 0.5
# Rounds of `swap_ends` in one draw.
SWAP_ROUNDS = 2


@attrs.frozen
class Null:
    """The linked pairs of nodes, and which of them may trade places.

    Two opposite arcs are one pair, so that they are rewired as one. A lone arc runs from tail to
    head, and its `backward` weight is 0. With two modes, any other pair has its tail in the first.

    Attributes
    ----------
    kinds
        Only pairs of one kind trade: those of like weight, so that strong nodes stay strong.
    gains
        How strong each node is, where weights move freely. They move relative to their two ends.
    unit
        The typical weight.
    """

    tails: Labels
    heads: Labels
    forward: Floats
    backward: Floats
    kinds: Integers
    directed: bool
    gains: Floats
    unit: float
    modes: Labels | None

    @classmethod
    def of(cls, network: Network) -> "Null":
        """List the pairs of a network."""
        entries, modes = network.adjacency.tocoo(), network.modes
        tails, heads, forward = entries.row, entries.col, entries.data
        backward = network.adjacency[heads, tails] if network.directed else forward
        once = (backward == 0) | (tails < heads if modes is None else modes[tails] == 0)
        tails, heads = tails[once].astype(np.int32), heads[once].astype(np.int32)
        forward, backward = forward[once], backward[once]
        unit, n = float(np.median(np.abs(forward))), network.n_nodes
        logs = np.log2(np.maximum(np.abs(forward), np.abs(backward)) / unit)
        possible = math.comb(n, 2) if modes is None else np.bincount(modes).prod()
        if len(tails) > DENSE * possible:
            kinds, gains = np.zeros(len(tails)), _gains(np.append(tails, heads), logs, n)
        else:
            kinds, gains = 2 * np.floor(logs + 1e-9) + (forward < 0), np.ones(n)
        kinds = 2 * (kinds - kinds.min()).astype(np.int32) + (backward == 0)
        if modes is not None:
            kinds = 2 * kinds + modes[tails]
        return cls(tails, heads, forward, backward, kinds, network.directed, gains, unit, modes)

    def inside(self, parents: Labels) -> "Rewiring":
        """Return the pairs that lie inside a parent, ready to be rewired there."""
        free = np.flatnonzero(parents[self.tails] == parents[self.heads])
        classes = parents[self.tails[free]] * np.int64(self.kinds.max() + 1) + self.kinds[free]
        order = np.argsort(classes, kind="stable")
        bounds = np.append(np.flatnonzero(np.diff(classes[order], prepend=-1)), len(free))
        return Rewiring(self[free[order]], parents, bounds)

    def arcs(self) -> Sparse:
        """Return the matrix of tempered weights."""
        return self._matrix(tempered(self.forward, self.unit), tempered(self.backward, self.unit))

    def magnitudes(self) -> Sparse:
        """Return the matrix of absolute weights."""
        return self._matrix(np.abs(self.forward), np.abs(self.backward))

    def _matrix(self, forward: Floats, backward: Floats) -> Sparse:
        pairs, n = Pairs(self.tails, self.heads, forward, backward), len(self.gains)
        return sp.csr_array(collapse(pairs, n), shape=(n, n))

    def scaled(self, leaving: Floats, entering: Floats) -> "Null":
        """Return the pairs with each weight multiplied by a factor for either end."""
        forward = self.forward * leaving[self.tails] * entering[self.heads]
        backward = self.backward * leaving[self.heads] * entering[self.tails]
        return attrs.evolve(self, forward=forward, backward=backward)

    def with_gains(self, power: int) -> "Null":
        """Return the pairs with the gains of both ends multiplied in, or divided out."""
        return self if (self.gains == 1).all() else self.scaled(*[self.gains**power] * 2)

    def __getitem__(self, index: Integers) -> "Null":
        columns = (*Pairs._fields, "kinds")
        return attrs.evolve(self, **{name: getattr(self, name)[index] for name in columns})

    def __len__(self) -> int:
        return len(self.tails)


@attrs.frozen
class Rewiring:
    """The pairs that lie inside a parent, in classes that trade."""

    pairs: Null
    parents: Labels
    class_bounds: Integers

    def draw(self, rng: np.random.Generator) -> "Rewiring":
        """Return a random version, in which every node has its degree and its strength."""
        real = self.pairs
        pairs = real.with_gains(-1)
        # Where heads trade only with heads, arcs keep their direction and modes stay apart.
        oriented = (real.backward[self.class_bounds[:-1]] == 0) | (real.modes is not None)
        columns = Pairs(*(getattr(pairs, name).copy() for name in Pairs._fields))
        alone = np.arange(len(self.parents), dtype=np.int32)
        seed = rng.bit_generator.random_raw(1)
        swap_ends(columns, self.class_bounds, oriented, alone, SWAP_ROUNDS, seed)
        pairs = attrs.evolve(pairs, **columns._asdict()).with_gains(+1)
        return attrs.evolve(self, pairs=_balanced(pairs, real) if np.ptp(real.forward) else pairs)

    def objective(self) -> Objective:
        """Return the modularity of the tempered weights, inside each parent."""
        pairs = self.pairs
        return block_modularity(pairs.arcs(), self.parents, pairs.modes, directed=pairs.directed)


def _balanced(pairs: Null, real: Null) -> Null:
    """Rescale the weights until each node has its real strength again (Sinkhorn's iteration)."""
    n, matrix = len(real.gains), pairs.magnitudes()
    forward, backward = np.abs(real.forward), np.abs(real.backward)
    wanted_out = np.bincount(real.tails, forward, n) + np.bincount(real.heads, backward, n)
    wanted_in = np.bincount(real.heads, forward, n) + np.bincount(real.tails, backward, n)

    def nudged(factors: Floats, sums: Floats, wanted: np.ndarray) -> Floats:
        return np.asarray(factors * np.sqrt(wanted / np.maximum(factors * sums, 1e-300)))

    leaving: Floats = np.ones(n)
    entering = leaving
    for _ in range(ROUNDS):
        new = nudged(leaving, matrix @ entering, wanted_out)
        entering = nudged(entering, leaving @ matrix, wanted_in) if real.directed else new
        leaving = new
    return pairs.scaled(leaving, entering)


def _gains(ends: Integers, logs: Floats, n: int) -> Floats:
    """Return each node's mean weight, as far as chance does not explain it."""
    logs, degrees = np.tile(logs - logs.mean(), 2), np.bincount(ends, minlength=n).clip(1)
    means = np.bincount(ends, logs, n) / degrees
    residuals = logs - means[ends] - np.roll(means[ends], len(ends) // 2)
    by_chance = np.mean(residuals.var() / degrees)
    gains: Floats = np.exp2(means * (1 - by_chance / max(means.var(), by_chance, 1e-300)))
    return gains
