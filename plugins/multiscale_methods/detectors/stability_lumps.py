"""Markov Stability of a large network at late times, from a walk between lumps of its nodes.

Following a walk takes more passes over the edges the later the time. But by then a walker has
forgotten where in a small, dense lump it began, and the lumps form a much smaller network.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeVar

import attrs
import numpy as np
import scipy.sparse as sp

import multiscale as ms
from multiscale.optimize import Objective
from multiscale_methods.detectors.stability_search import Continuous
from multiscale_methods.detectors.stability_walks import Reversible

if TYPE_CHECKING:
    from numpy.random import Generator
    from numpy.typing import ArrayLike, NDArray

    from multiscale import Floats, Labels
    from multiscale_methods.detectors.potts import Optimizer

Time = TypeVar("Time", float, "Floats")

# Networks of more nodes are lumped, with at least so many nodes to a lump on average.
MOST_NODES, LUMP_SIZE = 25_000, 12
# The lumps take over once the average walker has made this many steps.
SWITCH = 6.0


def search(
    flow: sp.csr_array, stationary: Floats, components: Labels, optimizer: Optimizer
) -> Continuous | Lumped:
    """Return the search that suits the size of a reversible walk."""
    if len(stationary) <= MOST_NODES:
        return Continuous(Reversible(flow, stationary, components), optimizer)
    rng = np.random.default_rng(0)
    lumps = _lumps(Objective(flow, stationary), components, rng)
    if lumps.max() > len(lumps) / 2:
        return Continuous(Reversible(flow, stationary, components), optimizer)
    members = np.unique(lumps, return_index=True)[1]
    joins = sp.csr_array((np.ones(len(lumps)), (np.arange(len(lumps)), lumps)))
    half = sp.triu(joins.T @ flow @ joins, 1, "csr")
    between = half + half.T
    masses = np.bincount(lumps, stationary).astype(float)
    early = Continuous(Reversible(flow, stationary, components, early=True), optimizer)
    late = search(between, masses, components[members], optimizer)

    # A walker that enters a lump is likely to turn back, which the walk between lumps overlooks.
    # So its clock is set to make both walks agree on one partition, at two times.
    times = SWITCH / flow.sum() * np.array([1.0, 4.0])
    sample = Objective(between, masses).optimize(1.0, rng)
    trials = np.geomspace(times[1], times[0] / 50, 100)
    wanted = early.qualities(sample[lumps], times)
    matched = np.interp(wanted, late.qualities(sample, trials), trials)
    pace = float(np.clip(np.diff(matched) / np.diff(times), 0.02, 1)[0])
    return Lumped(early, late, lumps, members, times[0], matched[0], pace)


@attrs.frozen(eq=False)
class Lumped(ms.Scored):
    """The search among nodes before the time `switch`, and among lumps from then on.

    Attributes
    ----------
    lumps, members
        The lump of each node, and one node of each lump.
    clock, pace
        The lumps' own time at the switch, and how fast it runs.
    """

    offers = ("improve",)

    early: Continuous
    late: Continuous | Lumped
    lumps: Labels
    members: NDArray[np.intp]
    switch: float
    clock: float
    pace: float

    def partition(self, scale: float, rng: Generator) -> Labels:
        if scale < self.switch:
            return self.early.partition(scale, rng)
        return self.late.partition(self._late(scale), rng)[self.lumps]

    def improve(self, labels: ArrayLike, scale: float, rng: Generator) -> Labels:
        if scale < self.switch:
            return self.early.improve(labels, scale, rng)
        start = np.asarray(labels)[self.members]
        return self.late.improve(start, self._late(scale), rng)[self.lumps]

    def qualities(self, labels: Labels, scales: Floats) -> Floats:
        qualities, early = np.empty(len(scales)), scales < self.switch
        if early.any():
            qualities[early] = self.early.qualities(labels, scales[early])
        if not early.all():
            qualities[~early] = self.late.qualities(
                labels[self.members], self._late(scales[~early])
            )
        return qualities

    def _late(self, time: Time) -> Time:
        return self.clock + self.pace * (time - self.switch)


def _lumps(first_order: Objective, components: Labels, rng: Generator) -> Labels:
    """Return small communities of high modularity, none of which is a whole component."""
    n, firsts = len(components), np.unique(components, return_index=True)[1]
    lumps, resolution = np.arange(n, dtype=np.int32), n / LUMP_SIZE
    while lumps.max() >= n / LUMP_SIZE + len(firsts) and resolution > 1:
        resolution /= 2
        lumps = first_order.optimize(resolution, rng, lumps)
    whole = firsts[np.bincount(lumps)[lumps[firsts]] == np.bincount(components)]
    lumps[whole] = lumps.max() + 1 + np.arange(len(whole))
    return lumps
