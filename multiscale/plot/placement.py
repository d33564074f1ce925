"""Where to draw nodes and communities. Points are complex numbers, and nothing is random."""

import igraph
import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from multiscale.model.arrays import Floats, Integers, Sparse
from multiscale.model.membership import membership

Points = NDArray[np.complex128]

GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
# An edge between communities is drawn this many times as long as one inside.
STRETCH = 1.8
TIES_PER_COMMUNITY = 3
# A layout of up to this many nodes is the best of several.
MOST_RETRIED = 120
# Few nodes seldom overlap, and parting many takes too long.
FEW, MOST_PARTED = 8, 300
GATHERING_STEPS, SETTLING_STEPS = 70, 50


def spring_points(adjacency: Sparse, labels: Integers | None = None) -> Points:
    """Place nodes in the unit circle by Kamada and Kawai's method, with communities held apart."""
    n = adjacency.shape[0]
    points = np.sqrt(np.arange(n) + 0.5) * np.exp(1j * GOLDEN_ANGLE * np.arange(n))
    if n > 2 and adjacency.nnz:
        tails, heads = sp.triu(abs(adjacency) + abs(adjacency.T)).nonzero()
        lengths = None if labels is None else np.where(labels[tails] == labels[heads], 1, STRETCH)
        graph = igraph.Graph(n, np.column_stack([tails, heads]).tolist())

        def settled(start: Points) -> Points:
            seed, steps = as_pairs(start).tolist(), min(50 * n, 20_000)
            layout = graph.layout_kamada_kawai(seed=seed, weights=lengths, maxiter=steps)
            return np.asarray(np.array(layout.coords) @ np.array([1, 1j]))

        def unevenness(layout: Points) -> float:
            drawn = np.abs(layout[tails] - layout[heads])
            return float(drawn.std() / drawn.mean())

        # From some starts the method jams on one node, and leaves the others where they were.
        starts = [points, points[::-1] / 2, points / np.abs(points)]
        points = min(map(settled, starts[: 1 if n > MOST_RETRIED else None]), key=unevenness)
    centred = points - points.mean()
    return np.asarray(centred / (np.abs(centred).max() or 1))


def grouped_points(adjacency: Sparse, labels: Integers) -> Points:
    """Give each community a disc, in which each of its nodes has about a unit circle of room."""
    radii = np.sqrt(np.bincount(labels))
    centres = disc_centres(radii * 1.12 + 0.8, main_ties(adjacency, labels, len(radii)))
    points = centres[labels]
    for community in np.flatnonzero(radii > 1):
        members = np.flatnonzero(labels == community)
        inside = spring_points(adjacency[members][:, members])
        if len(members) > FEW:
            # Spread the nodes evenly over the disc, or a dense core is one blot.
            ranks = np.argsort(np.argsort(np.abs(inside)))
            inside = np.sqrt((ranks + 0.5) / len(members)) * np.exp(1j * np.angle(inside))
        inside *= radii[community] - 0.5
        if FEW < len(members) <= MOST_PARTED:
            inside = parted(inside, np.full(len(members), 0.7))
        points[members] += inside
    return points


def main_ties(adjacency: Sparse, labels: Integers, count: int) -> Sparse:
    """Return the weight between the first `count` communities, keeping each one's heaviest ties."""
    members = membership([np.flatnonzero(labels == each) for each in range(count)], len(labels))
    weights = (members @ adjacency @ members.T).toarray()
    weights = np.maximum(weights + weights.T, 0)
    np.fill_diagonal(weights, 0)
    heaviest = np.zeros(weights.shape, bool)
    np.put_along_axis(heaviest, np.argsort(-weights)[:, :TIES_PER_COMMUNITY], True, axis=1)
    return sp.csr_array(weights * (heaviest | heaviest.T))


def disc_centres(radii: Floats, ties: Sparse) -> Points:
    """Pack discs closely, with tied ones near each other."""
    centres = spring_points(ties) * 1.6 * np.linalg.norm(radii)
    return parted(centres, radii, GATHERING_STEPS)


def parted(centres: Points, radii: Floats, gathering_steps: int = 0) -> Points:
    """Push overlapping discs apart, while at first drawing all of them to the middle."""
    # A nudge parts discs that have the same ties, and so the same place.
    centres = centres + 0.01 * radii * np.exp(1j * GOLDEN_ANGLE * np.arange(len(radii)))
    reach = radii[:, None] + radii
    yielding = radii**2 / (radii[:, None] ** 2 + radii**2)
    for step in range(gathering_steps + SETTLING_STEPS):
        centres *= 0.985 if step < gathering_steps else 1
        apart = centres[:, None] - centres
        squared = apart.real**2 + apart.imag**2
        one, other = np.nonzero((squared < reach**2) & (squared > 0))
        excess = reach[one, other] / np.sqrt(squared[one, other]) - 1
        np.add.at(centres, one, apart[one, other] * excess * yielding[one, other])
    return np.asarray(centres)


def as_pairs(points: Points) -> Floats:
    """Return points with x and y along a new last axis."""
    return np.stack([points.real, points.imag], axis=-1)
