"""Following communities across the partitions of a sweep.

A community changes a little from scale to scale. Each exact set of nodes is a version of it.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import scipy.sparse as sp

import multiscale as ms

# In choosing among versions, finding a similar one counts this much of finding the version itself.
LIKENESS_CREDIT = 0.1

Version = tuple[int, ...]


def count_versions(partitions: Iterable[Any], min_size: int) -> Counter[Version]:
    """Count the partitions, given as labels from 0, in which each set of nodes is a community."""
    counts: Counter[Version] = Counter()
    for labels in partitions:
        sizes = np.bincount(labels)
        nodes, large = np.argsort(labels, kind="stable").tolist(), sizes >= min_size
        spans = zip(sizes.cumsum()[large].tolist(), sizes[large].tolist(), strict=True)
        counts.update(tuple(nodes[end - size : end]) for end, size in spans)
    return counts


def best_versions(
    versions: Sequence[Version], shares: Any, merits: Any, max_jaccard: float
) -> dict[int, float]:
    """Let the best version stand for those like it, and take over their share of the sweep.

    The best has the highest product of share and merit. Return each chosen version's position,
    with the share that it stands for.
    """
    pairs = ms.Overlaps.between(versions, versions)
    close = pairs.jaccard >= max_jaccard
    alike = sp.csr_array((np.ones(close.sum()), (pairs.rows[close], pairs.columns[close])))
    free, chosen = np.ones(len(versions), bool), {}
    support = shares + LIKENESS_CREDIT * (alike @ shares)
    for best in np.argsort(-support * merits, kind="stable").tolist():
        if free[best]:
            group = alike.indices[alike.indptr[best] : alike.indptr[best + 1]]
            chosen[best] = float(shares[group] @ free[group])
            free[group] = False
    return chosen
