"""What a walk makes of one partition at one time, and the changes that would raise its quality."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import attrs
import numpy as np
import scipy.sparse as sp

from multiscale.optimize import Objective, kernel
from multiscale_methods.detectors.stability_colours import Colouring, attribute, mirrored
from multiscale_methods.detectors.stability_walks import Walk, sum_rows

if TYPE_CHECKING:
    from numpy.random import Generator

    from multiscale import Floats, Labels
    from multiscale_methods.detectors.potts import Optimizer

# Pulls are float32. A move must gain more than their rounding, and visits are limited all the same.
ROUNDING, MOST_VISITS = 1e-5, 5


class Nodes(NamedTuple):
    """The network's edges, and each node's π, flow to itself, and part in its edges' flows."""

    starts: Labels
    neighbours: Labels
    links: Floats
    masses: Floats
    loops: Floats
    reaches: Floats


@attrs.frozen(eq=False)
class Survey:
    """The covariance of nodes with communities, split into a local flow and a null.

    Far-apart nodes of one component have about the covariance −background·π_i·π_j / π_component.
    With that taken out, the flow from a node to a colour goes to the nearby community of it.

    Attributes
    ----------
    flows
        From each node (rows) to each colour (columns).
    repulsions
        For each community, the null between two of its nodes over the product of their π.
    """

    labels: Labels
    colouring: Colouring
    walk: Walk
    time: float
    flows: Floats
    background: float
    repulsions: Floats
    quality: float

    @classmethod
    def of(cls, labels: Labels, colouring: Colouring, walk: Walk, time: float) -> Survey:
        """Follow the walk from each colour for a time."""
        colours = colouring.colours[labels]
        flows = walk.pulls(colours, time)
        retained = flows[np.arange(len(labels)), colours].sum(dtype=np.float64)
        background = float(1 - colouring.mixing(retained) ** 2)
        _add_background(flows, walk.stationary, walk.components, background * colouring.shares)
        # Stability's null is that of the whole network, so a component's own draws it together.
        totals = np.bincount(colouring.components, colouring.masses)
        surplus = (totals.sum() / totals - 1)[colouring.components]
        repulsions = background * (1 + surplus) - surplus
        quality = float(colouring.unmixed(retained) + surplus @ colouring.masses**2)
        return cls(labels, colouring, walk, time, flows, background, repulsions, quality)

    def mergers(self, rng: Generator, optimizer: Optimizer, start: Labels | None = None) -> Labels:
        """Return a label for each community, which those that should merge have in common."""
        colouring, masses = self.colouring, self.colouring.masses
        by_colour = sum_rows(self.flows, self.labels)
        flows, ones, others = attribute(
            colouring.links, masses, colouring.components, colouring.colours, by_colour
        )
        nulls = self.repulsions[ones] * masses[ones] * masses[others]
        if start is None and not (flows > nulls).any():
            return np.arange(len(masses), dtype=np.int32)
        # A null cannot attract, so where it would, it counts as flow.
        arrays = mirrored(flows - np.minimum(nulls, 0), ones, others, len(masses))
        between = sp.csr_array(arrays, shape=(len(masses), len(masses)))
        objective = Objective(between, masses * np.sqrt(np.maximum(self.repulsions, 0)))
        return objective.optimize(1.0, rng, start, optimizer=optimizer)

    def moved(self, rng: Generator) -> Labels | None:
        """Return the labels after moving single nodes, −1 for any that left; None if none moves.

        It spoils `flows`.
        """
        walk, colouring, labels = self.walk, self.colouring, self.labels.astype(np.int32)
        masses = walk.stationary
        totals = np.bincount(walk.components, masses)
        loops = walk.returns(self.time) + self.background * masses**2 / totals[walk.components]
        reaches = np.sqrt(self.time) * np.exp(-np.minimum(self.time * walk.rates / 2, 30))
        nodes = Nodes(walk.flow.indptr, walk.flow.indices, walk.flow.data, masses, loops, reaches)
        order = rng.permutation(len(labels)).astype(np.int32)
        n_moves = _move(
            nodes,
            self.flows,
            colouring.colours,
            colouring.masses.copy(),
            self.repulsions,
            labels,
            order,
        )
        return labels if n_moves else None


@kernel
def _add_background(flows: Floats, masses: Floats, components: Labels, shares: Floats) -> None:
    for node in range(len(flows)):
        row, share = flows[node], shares[components[node]]
        for colour in range(len(share)):
            row[colour] += masses[node] * share[colour]


@kernel
def _move(
    nodes: Nodes,
    flows: Floats,
    colours: Labels,
    totals: Floats,
    repulsions: Floats,
    labels: Labels,
    order: Labels,
) -> int:
    """Move nodes to a neighbour's community, or to −1 if they are best alone; count the moves.

    A move updates the flows only along the node's own edges, where it changes them most.
    """
    starts, neighbours, links, masses, loops, reaches = nodes
    awake, stack = np.ones(len(labels), np.bool_), order[::-1].copy()
    height, visits, n_moves = len(stack), MOST_VISITS * len(stack), 0
    while height and visits:
        height, visits = height - 1, visits - 1
        node = stack[height]
        own, row, awake[node] = labels[node], flows[node], False
        if own < 0:
            continue
        repulsion = repulsions[own] * masses[node]
        best, best_gain = (
            own,
            row[colours[own]] - loops[node] - repulsion * (totals[own] - masses[node]),
        )
        best_gain += ROUNDING * abs(row[colours[own]])
        if best_gain < 0:
            best, best_gain = -1, 0.0
        for other in neighbours[starts[node] : starts[node + 1]]:
            label = labels[other]
            if label != own and label >= 0 and colours[label] != colours[own]:
                gain = row[colours[label]] - repulsion * totals[label]
                if gain > best_gain:
                    best, best_gain = label, gain
        if best == own:
            continue
        labels[node], n_moves = best, n_moves + 1
        for sign in (-1, 1):
            label = own if sign < 0 else best
            if label >= 0:
                totals[label] += sign * masses[node]
                row[colours[label]] += sign * loops[node]
                for edge in range(starts[node], starts[node + 1]):
                    other = neighbours[edge]
                    flows[other, colours[label]] += (
                        sign * links[edge] * reaches[node] * reaches[other]
                    )
        for other in neighbours[starts[node] : starts[node + 1]]:
            if not awake[other] and labels[other] != best:
                awake[other], stack[height] = True, other
                height += 1
    return n_moves
