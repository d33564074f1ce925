"""Colours, by which many communities share the few columns that a walk can afford to follow.

Communities of one colour are far apart where possible. What a node has in common with a colour
then belongs to the community of that colour next to it, but for a faint background from the rest.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import attrs
import numpy as np
import scipy.sparse as sp

from multiscale.optimize import kernel

if TYPE_CHECKING:
    from multiscale import Floats, Labels
    from multiscale_methods.detectors.stability_walks import Walk


@attrs.frozen(eq=False)
class Colouring:
    """A colour for each community, none of which spans two components.

    Attributes
    ----------
    links
        The flow along edges between communities.
    masses, components, colours
        Each community's π, component and colour.
    shares
        Each colour's (columns) part of the π of each component (rows).
    clash
        The flow between communities of one colour.
    variance
        The covariance inside the colours at time 0.
    overlap
        The null between communities of one colour.
    """

    links: sp.csr_array
    masses: Floats
    components: Labels
    colours: Labels
    shares: Floats
    clash: float
    variance: float
    overlap: float

    @classmethod
    def of(cls, labels: Labels, links: sp.csr_array, walk: Walk, most: int) -> Colouring:
        """Colour the communities with no more than so many colours."""
        masses = np.bincount(labels, walk.stationary).astype(float)
        components = np.empty(len(masses), np.int32)
        components[labels] = walk.components
        order = np.argsort(-masses).astype(np.int32)
        colours, loads, clash = _colour(
            links.indptr, links.indices, links.data, masses, components, order, most
        )
        totals = loads.sum(axis=1)
        shares = loads / totals[:, None]
        variance = float((loads * (1 - shares)).sum())
        overlap = float(masses @ (shares[components, colours] - masses / totals[components]))
        return cls(links, masses, components, colours, shares, clash, variance, overlap)

    def mixing(self, retained: Floats) -> Floats:
        """Return how far the walk has mixed the colours, from 0 to 1, given what they retain."""
        return np.clip(1 - retained / max(self.variance, 1e-300), 0, 1)

    def unmixed(self, retained: Floats) -> Floats:
        """Return the covariance inside the communities, given that inside the colours."""
        mixing = self.mixing(retained)
        # Flow between communities of one colour starts along their links, and ends as the null.
        linked = self.clash / max(self.links.sum() - self.clash, 1e-300) * self.variance
        return retained + self.overlap * (1 - mixing**2) - linked * mixing * (1 - mixing)


@kernel
def _colour(
    starts: Labels,
    neighbours: Labels,
    flows: Floats,
    masses: Floats,
    components: Labels,
    order: Labels,
    most: int,
) -> tuple[Labels, Floats, float]:
    """Give each community the colour that it has least flow to, and of those the lightest."""
    counts = np.bincount(components)
    most = min(most, counts.max())
    colours, loads = np.full(len(masses), most, np.int32), np.zeros((len(counts), most))
    linked, clash = np.zeros(most + 1), 0.0
    for group in order:
        for edge in range(starts[group], starts[group + 1]):
            linked[colours[neighbours[edge]]] += flows[edge]
        load, best, least = loads[components[group]], 0, np.inf
        for colour in range(most):
            # Mixing with a community's neighbours takes longer than with those it is linked to.
            cost = linked[colour] + 0.1 * masses[group] * load[colour]
            if cost < least:
                best, least = colour, cost
        colours[group] = best
        load[best] += masses[group]
        clash += 2 * linked[best]
        for colour in range(most):
            linked[colour] = 0
    return colours, loads, clash


@kernel
def attribute(
    starts: Labels,
    neighbours: Labels,
    links: Floats,
    components: Labels,
    colours: Labels,
    by_colour: Floats,
) -> tuple[Floats, Labels, Labels]:
    """Share out what each community has with each colour, and return the CSR arrays of the result.

    It goes to the community's neighbours of that colour by their links, or else to the only
    community of that colour.
    """
    k, width = len(colours), colours.max() + 1
    nobody, several = -1, -2
    owners = np.full((components.max() + 1, width), nobody, np.int32)
    for group in range(k):
        owner = owners[components[group], colours[group]]
        owners[components[group], colours[group]] = group if owner == nobody else several
    room = np.int64(starts[k]) + k * width
    values, others = np.empty(room, np.float32), np.empty(room, np.int32)
    ends, linked, filled = np.zeros(k + 1, np.int32), np.zeros(width), 0
    for group in range(k):
        for edge in range(starts[group], starts[group + 1]):
            linked[colours[neighbours[edge]]] += links[edge]
        for edge in range(starts[group], starts[group + 1]):
            colour = colours[neighbours[edge]]
            if colour != colours[group] and links[edge] > 0:
                values[filled] = by_colour[group, colour] * links[edge] / linked[colour]
                others[filled] = neighbours[edge]
                filled += 1
        for colour in range(width):
            owner = owners[components[group], colour]
            if linked[colour] == 0 and owner >= 0 and owner != group:
                values[filled], others[filled] = by_colour[group, colour], owner
                filled += 1
            linked[colour] = 0
        ends[group + 1] = filled
    return values[:filled], others[:filled], ends
