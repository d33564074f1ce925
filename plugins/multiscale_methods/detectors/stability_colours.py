"""Colours, by which many communities share the few columns that a walk can afford to follow.

Communities of one colour are far apart where possible. What a node has in common with a colour
then belongs to the community of that colour next to it, but for a faint background from the rest.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import attrs
import numpy as np

from multiscale.optimize import kernel

if TYPE_CHECKING:
    from multiscale import Floats, Labels
    from multiscale_methods.detectors.stability_walks import Walk

    # The values, columns and row starts of a CSR matrix.
    Links = tuple[Floats, Labels, Labels]

# The share of the null that a colouring expects as flow between communities that no edge links.
SPREAD = 0.1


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
        The links between communities of one colour, over those between colours.
    variance
        The covariance inside the colours at time 0.
    overlap
        The null between communities of one colour.
    """

    links: Links
    masses: Floats
    components: Labels
    colours: Labels
    shares: Floats
    clash: float
    variance: float
    overlap: float

    @classmethod
    def of(cls, labels: Labels, links: Links, walk: Walk, most: int) -> Colouring:
        """Colour the communities with no more than so many colours."""
        masses = np.bincount(labels, walk.stationary).astype(float)
        components = np.empty(len(masses), np.int32)
        components[labels] = walk.components
        order = np.argsort(-masses).astype(np.int32)
        colours, loads, clash = _colour(links, masses, components, order, most)
        # Faint communities cost nothing anywhere, so they can leave the last colours unused.
        loads = loads[:, : colours.max() + 1]
        totals = loads.sum(axis=1)
        shares = loads / totals[:, None]
        variance = float((loads * (1 - shares)).sum())
        overlap = float(masses @ (shares[components, colours] - masses / totals[components]))
        clash /= max(links[0].sum() - clash, 1e-300)
        return cls(links, masses, components, colours, shares, clash, variance, overlap)

    def mixing(self, retained: Floats) -> Floats:
        """Return how far the walk has mixed the colours, from 0 to 1, given what they retain."""
        return np.asarray(np.minimum(abs(1 - retained / max(self.variance, 1e-300)), 1))

    def unmixed(self, retained: Floats) -> Floats:
        """Return the covariance inside the communities, given that inside the colours."""
        mixing = self.mixing(retained)
        # Flow between communities of one colour starts along their links, and ends as the null.
        linked = self.clash * self.variance
        return retained + self.overlap * (1 - mixing**2) - linked * mixing * (1 - mixing)


def no_links(count: int) -> Links:
    """Return the links among so many communities that have none."""
    return np.empty(0), np.empty(0, np.int32), np.zeros(count + 1, np.int32)


@kernel
def _colour(
    links: Links,
    masses: Floats,
    components: Labels,
    order: Labels,
    most: int,
) -> tuple[Labels, Floats, float]:
    """Give each community the colour that it has least flow to, now and once the walk spreads."""
    flows, neighbours, starts = links
    counts = np.bincount(components)
    most = min(most, counts.max())
    colours, loads = np.full(len(masses), most, np.int32), np.zeros((len(counts), most))
    linked, clash = np.zeros(most + 1), 0.0
    for group in order:
        for edge in range(starts[group], starts[group + 1]):
            linked[colours[neighbours[edge]]] += flows[edge]
        load, best, least = loads[components[group]], 0, np.inf
        for colour in range(most):
            cost = linked[colour] + SPREAD * masses[group] * load[colour]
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
    links: Links, masses: Floats, components: Labels, colours: Labels, by_colour: Floats
) -> tuple[Floats, Labels, Labels]:
    """Share out what each community has with each colour, and return it with the pairs' two ends.

    It goes to the community's neighbours of that colour by their links, or else to the only
    community of that colour. A pair is listed once, as its lighter end sees it.
    """
    flows, neighbours, starts = links
    k, width, nobody, several = len(colours), colours.max() + 1, -1, -2
    owners = np.full((components.max() + 1, width), nobody, np.int32)
    for group in range(k):
        owner = owners[components[group], colours[group]]
        owners[components[group], colours[group]] = group if owner == nobody else several
    room = np.int64(starts[k]) + k * width
    values, groups, others = np.empty(room), np.empty(room, np.int32), np.empty(room, np.int32)
    linked, filled = np.zeros(width), 0
    for group in range(k):
        for edge in range(starts[group], starts[group + 1]):
            linked[colours[neighbours[edge]]] += flows[edge]
        for edge in range(starts[group], starts[group + 1]):
            other, colour = neighbours[edge], colours[neighbours[edge]]
            if colour != colours[group] and _is_lighter(masses, group, other):
                values[filled] = by_colour[group, colour] * flows[edge] / linked[colour]
                groups[filled], others[filled] = group, other
                filled += 1
        for colour in range(width):
            owner = owners[components[group], colour]
            if linked[colour] == 0 and owner >= 0 and _is_lighter(masses, group, owner):
                values[filled], groups[filled], others[filled] = (
                    by_colour[group, colour],
                    group,
                    owner,
                )
                filled += 1
            linked[colour] = 0
    return values[:filled], groups[:filled], others[:filled]


@kernel
def mirrored(values: Floats, rows: Labels, columns: Labels, size: int) -> Links:
    """Return the symmetric matrix with these entries."""
    starts = np.zeros(size + 2, np.int32)
    for entry in range(len(values)):
        starts[rows[entry] + 2] += 1
        starts[columns[entry] + 2] += 1
    for row in range(size):
        starts[row + 2] += starts[row + 1]
    both, others = np.empty(2 * len(values)), np.empty(2 * len(values), np.int32)
    for entry in range(len(values)):
        for row, column in ((rows[entry], columns[entry]), (columns[entry], rows[entry])):
            both[starts[row + 1]], others[starts[row + 1]] = values[entry], column
            starts[row + 1] += 1
    return both, others, starts[:-1]


@kernel
def _is_lighter(masses: Floats, one: int, other: int) -> bool:
    return bool((masses[one], one) < (masses[other], np.int64(other)))
