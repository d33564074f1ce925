"""Ward's linkage on a double-centred similarity, in the matrix's own memory and without the GIL."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from multiscale.optimize import kernel

if TYPE_CHECKING:
    from multiscale import Floats, Labels

    Integers = np.typing.NDArray[np.intp]

STRETCH = 128


def ward_labels(similarity: Floats, n_communities: int, tie: float) -> Labels:
    """Cluster by the distances 1 − C / max C, where C is the similarity double-centred.

    The similarity is overwritten. Heights within `tie` of each other count as equal, so that node
    order decides between them and rounding does not.
    """
    means = (similarity @ np.ones(len(similarity), similarity.dtype)) / len(similarity)
    _to_excess(similarity, means - means.mean() / 2)
    kept, absorbed, heights = _merges(similarity, tie)
    order = np.argsort(heights)
    rises = np.diff(heights[order], prepend=0) > tie * (1 + heights[order])
    # Tied merges stay in the order in which they were made.
    order = order[np.lexsort((order, np.cumsum(rises)))]
    return _join(kept, absorbed, order[: len(similarity) - n_communities])


@kernel
def _to_excess(matrix: Floats, offsets: Floats) -> None:
    """Replace similarities by squared distances less 1, which keeps more of their digits."""
    n = len(matrix)
    peaks = np.zeros_like(offsets)
    for row in range(n):
        values, offset = matrix[row], offsets[row]
        for column in range(row + 1):
            peaks[column] = max(peaks[column], values[column] - offset - offsets[column])
    peak = 1e-300
    for column in range(n):
        peak = max(peak, peaks[column])
    unit = 1 / peak
    for row in range(n):
        values, offset = matrix[row], offsets[row]
        for column in range(n):
            centred = (values[column] - (offset + offsets[column])) * unit
            values[column] = centred * (centred - 2)
        values[row] = 0


@kernel
def _merges(sums: Floats, tie: float) -> tuple[Integers, Integers, Floats]:
    """Return the two nodes and the height of each merge, by the nearest-neighbour chain.

    A cluster is known by its lowest node, and `sums` holds the excess summed over the pairs between
    two clusters. A merge adds two rows. Adding two columns would stride through all memory, so
    each row catches up on those sums only when it is next read.
    """
    n = len(sums)
    kept, absorbed, heights = np.empty(n - 1, np.int64), np.empty(n - 1, np.int64), np.empty(n - 1)
    caught_up, shares, spreads, costs = np.zeros(n, np.int64), np.ones(n), np.zeros(n), np.empty(n)
    chain, length = np.zeros(n + 1, np.int64), 1
    for merge in range(n - 1):
        length = max(length, 1)
        while True:
            tip = chain[length - 1]
            _catch_up(sums[tip], kept[caught_up[tip] : merge], absorbed[caught_up[tip] : merge])
            caught_up[tip] = merge
            _fill_costs(sums[tip], tip, shares, spreads, costs)
            chain[length] = _nearest(costs, chain[length - 2] if length > 1 else tip, tie)
            # Near ties can lead back to any link of the chain, not only to the last.
            link = 0
            while chain[link] != chain[length]:
                link += 1
            if link < length:
                break
            length += 1
        length -= 2
        other = chain[length]
        _catch_up(sums[other], kept[caught_up[other] : merge], absorbed[caught_up[other] : merge])
        low, high = min(tip, other), max(tip, other)
        kept[merge], absorbed[merge], heights[merge] = low, high, costs[other]
        target, source = sums[low], sums[high]
        for column in range(n):
            target[column] += source[column]
        target[low] += target[high]
        caught_up[low] = merge + 1
        shares[low] = 1 / (1 / shares[low] + 1 / shares[high])
        # An absorbed cluster is infinitely far from all others.
        spreads[low], spreads[high] = target[low] * shares[low] ** 2 / 2, -np.inf
    return kept, absorbed, heights


@kernel
def _catch_up(row: Floats, kept: Integers, absorbed: Integers) -> None:
    for merge in range(len(kept)):
        row[np.uint64(kept[merge])] += row[np.uint64(absorbed[merge])]


@kernel
def _fill_costs(sums: Floats, node: int, shares: Floats, spreads: Floats, costs: Floats) -> None:
    """Write Ward's squared distance from one cluster to each. A share is 1 / size."""
    share, spread = shares[node], spreads[node]
    for other in range(len(costs)):
        apart = sums[other] * share * shares[other] - spread - spreads[other]
        costs[other] = 1 + 2 * apart / (share + shares[other])
    costs[node] = np.inf


@kernel
def _nearest(costs: Floats, favourite: int, tie: float) -> int:
    """Return the cheapest. A tie goes to the favourite, or else to the first."""
    nearest, to_beat = favourite, costs[favourite] * (1 - tie) - tie
    for first in range(0, len(costs), STRETCH):
        stretch, cheaper = costs[first : first + STRETCH], 0
        # Counting is done in vector instructions, and mostly shows that there is nothing to find.
        for place in range(len(stretch)):
            cheaper += stretch[place] < to_beat
        if cheaper:
            for place in range(len(stretch)):
                if stretch[place] < to_beat:
                    nearest, to_beat = first + place, stretch[place] * (1 - tie) - tie
    return nearest


@kernel
def _join(kept: Integers, absorbed: Integers, merges: Integers) -> Labels:
    """Return the labels after some merges. Each joins a node to one of lower number."""
    labels = np.empty(len(kept) + 1, np.int32)
    for node in range(len(labels)):
        labels[node] = node
    for merge in merges:
        labels[absorbed[merge]] = kept[merge]
    for node in range(len(labels)):
        labels[node] = labels[labels[node]]
    return labels
