"""Maximising Markov Stability with the Leiden optimiser."""

from __future__ import annotations

import hashlib
import math
from typing import TYPE_CHECKING

import attrs
import numpy as np

import multiscale as ms
from multiscale.optimize import Objective
from multiscale_methods.detectors.stability_colours import Colouring, no_links
from multiscale_methods.detectors.stability_modes import FADED
from multiscale_methods.detectors.stability_series import LANES
from multiscale_methods.detectors.stability_survey import Survey

if TYPE_CHECKING:
    from numpy.random import Generator
    from numpy.typing import ArrayLike

    from multiscale import Floats, Labels
    from multiscale_methods.detectors.potts import Optimizer
    from multiscale_methods.detectors.stability_walks import Walk

# F(t) is as good as linear in t until the quickest walker has made so many steps on average.
LINEAR = 0.1
# Groups are modularity's, at the resolution that suits the time plus a random amount.
FINER = 2.0, 12.0
# Rounds end when one gains less than this share of the quality. Large networks get fewer.
SETTLED, MOST_ROUNDS, FEWEST_ROUNDS = 3e-4, 10, 2
# A walk follows as many colours as make so many products a step, within these bounds.
PRODUCTS, FEWEST_COLOURS, MOST_COLOURS = 2**26, 32, 256


@attrs.frozen
class Linearized(ms.Scored):
    """Stability to first order in t, which is 1 − t plus t times modularity at resolution 1 / t."""

    offers = ("improve",)

    modularity: Objective
    optimizer: Optimizer

    def partition(self, scale: float, rng: Generator) -> Labels:
        return self.modularity.optimize(1 / scale, rng, optimizer=self.optimizer)

    def improve(self, labels: ArrayLike, scale: float, rng: Generator) -> Labels:
        return self.modularity.optimize(1 / scale, rng, labels, optimizer=self.optimizer)

    def qualities(self, labels: Labels, scales: Floats) -> Floats:
        return 1 - scales + scales * self.modularity.qualities(labels, 1 / scales)


class Continuous(ms.Scored):
    """Stability of a walk in continuous time.

    Its covariance is dense, and is never formed. Modularity cuts the communities into small groups,
    and Leiden rearranges those by their covariance. Rounds of moving single nodes follow.
    """

    offers = ("improve",)

    def __init__(self, walk: Walk, optimizer: Optimizer) -> None:
        self._walk, self._optimizer = walk, optimizer
        self._first_order = Objective(walk.flow, walk.stationary)
        self._alone = np.arange(len(walk.rates))
        affordable = PRODUCTS // walk.flow.nnz // LANES * LANES
        self._colours = min(max(affordable, FEWEST_COLOURS), MOST_COLOURS)
        self._rounds = min(max(affordable // 64, FEWEST_ROUNDS), MOST_ROUNDS)
        self._component_masses = np.bincount(walk.components, walk.stationary)
        # The quality of each partition that no move improves at a time. Many tries end in the same.
        self._optima: dict[tuple[float, bytes], float] = {}

    def partition(self, scale: float, rng: Generator) -> Labels:
        resolution = _resolution(scale)
        start = self._first_order.optimize(resolution, rng, self._alone, optimizer=self._optimizer)
        labels = self.improve(start, scale, rng)
        # Where the walk disagrees with modularity, a second iteration pays.
        is_done = self._rounds == FEWEST_ROUNDS or np.array_equal(labels, start)
        return labels if is_done else self.improve(labels, scale, rng)

    def improve(self, labels: ArrayLike, scale: float, rng: Generator) -> Labels:
        walk, start = self._walk, ms.Partition(labels, range(len(self._alone))).labels
        if walk.faded(np.array([scale]))[0]:
            return self._connected(walk.components)
        if scale * walk.rates.max() < LINEAR:
            return self._first_order.optimize(
                _resolution(scale), rng, start, optimizer=self._optimizer
            )
        resolution = _resolution(scale) + FINER[0] * (FINER[1] / FINER[0]) ** rng.random()
        groups = self._first_order.optimize(resolution, rng, self._alone)
        if start.max() == len(start) - 1:
            start = groups
        groups = self._connected(groups * np.int64(len(start)) + start)
        homes = np.empty(groups.max() + 1, np.int32)
        homes[groups] = start
        mergers = self._survey(groups, scale).mergers(rng, self._optimizer, homes)
        return self._polished(self._connected(mergers[groups]), scale, rng)

    def qualities(self, labels: Labels, scales: Floats) -> Floats:
        walk, labels = self._walk, ms.Partition(labels).labels
        pieces = labels
        if len(self._component_masses) > 1:
            pieces = ms.Partition(labels * np.int64(len(labels)) + walk.components).labels
        # Where even the most colours leave an estimate, the fewest give a close one.
        fits = pieces.max() - walk.components.max() < self._colours
        colouring = self._colouring(pieces, self._colours if fits else FEWEST_COLOURS)
        inside = colouring.unmixed(walk.retention(colouring.colours[pieces], scales))
        # Walkers never leave their components, so this much is left for ever.
        masses, whole = colouring.masses, np.bincount(labels, walk.stationary)
        lasting = masses @ (masses / self._component_masses[colouring.components])
        lasting -= whole @ (whole / self._component_masses.sum())
        # Once the walk has faded, the tie goes to the coarsest partition.
        faded = -FADED * labels.max() / len(labels)
        return np.where(walk.faded(scales), faded, inside) + lasting

    def _polished(self, labels: Labels, time: float, rng: Generator) -> Labels:
        # What is known by now depends on the other threads, so it must not change what `rng` gives.
        rng = np.random.default_rng(rng.bit_generator.random_raw())
        best, best_quality = labels, -np.inf
        for _ in range(self._rounds):
            key = time, hashlib.blake2b(labels.tobytes()).digest()
            if key in self._optima:
                return labels if self._optima[key] > best_quality else best
            survey = self._survey(labels, time)
            if survey.quality <= best_quality:
                return best
            settled = survey.quality - best_quality < SETTLED * survey.quality
            best, best_quality = labels, survey.quality
            mergers, moved = survey.mergers(rng, self._optimizer), survey.moved(rng)
            if moved is None and mergers.max() == len(mergers) - 1:
                self._optima[key] = survey.quality
                break
            labels = self._connected(np.append(mergers, -1)[labels if moved is None else moved])
            if settled or np.array_equal(labels, best):
                break
        return labels

    def _survey(self, labels: Labels, time: float) -> Survey:
        return Survey.of(labels, self._colouring(labels, self._colours), self._walk, time)

    def _colouring(self, labels: Labels, most: int) -> Colouring:
        count = labels.max() + 1
        # Links only tell apart the communities that share a colour.
        links = self._first_order.between(labels) if count > most else no_links(count)
        return Colouring.of(labels, links, self._walk, most)

    def _connected(self, labels: Labels) -> Labels:
        return self._first_order.connected(labels)


def _resolution(time: float) -> float:
    """Return modularity's resolution for a walker that has, by this time, made one step at most."""
    return -1 / math.expm1(-time)
