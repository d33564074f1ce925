"""What becomes of an edge that is listed more than once."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from multiscale.errors import unknown
from multiscale.model.arrays import Flags, Floats, Integers, Sparse

# What each rule does to repeats, in the summary's words. None is the default.
FATES = {
    None: "added up",
    "sum": "added up",
    "max": "merged into the strongest",
    "mean": "averaged",
    "once": "counted once",
}
# Rounding leaves a computed similarity this far from its mirror, even in float32.
SYMMETRY_TOLERANCE = 1e-6


def check_repeats(repeats: str | None) -> None:
    """Refuse an unknown rule."""
    if repeats not in FATES:
        raise unknown("rule for repeats", repeats, filter(None, FATES))


def merge_repeats(
    n: int, tails: Integers, heads: Integers, weights: Any, directed: bool, repeats: str | None
) -> tuple[Sparse, int, list[str]]:
    """Return the matrix with each edge once, the number of rows merged, and notes on direction.

    Undirected edges are in the upper triangle. The order of the rows makes no difference.
    """
    check_repeats(repeats)
    back = np.zeros(len(tails), bool) if directed else tails > heads
    if not directed:
        tails, heads = np.minimum(tails, heads), np.maximum(tails, heads)
    # SciPy sorts in linear time. Each entry counts its rows, and those that run backwards.
    tally = np.ones(len(tails), np.complex64 if len(tails) < 2**24 else complex)
    tally.imag = back
    matrix = sp.csr_array((tally, (tails, heads)), shape=(n, n))
    counts, n_back = matrix.data.real.astype(tails.dtype), matrix.data.imag
    mirrored, notes = bool((2 * n_back == counts).all()), []
    if len(weights) and weights.min() == weights.max():
        each = 1.0 if repeats == "once" else float(weights[0])
        values = counts * each if repeats in (None, "sum") else np.full(len(counts), each)
    else:
        order = _by_edge_and_weight(tails.astype(np.int64) * n + heads, weights, counts)
        weights = weights[order]
        mirrored = mirrored and _are_mirrored(weights, back[order])
        values = _combine(weights, counts, repeats)
    n_merged = len(weights) - len(counts)
    if repeats is None and mirrored and n_merged:
        values, n_merged = values / 2, len(weights) // 2 - len(counts)
        notes.append("listed both ways, and not doubled")
    elif repeats is None and ((n_back > 0) & (n_back < counts)).any():
        notes.append("rows differ by direction, which directed=True (--directed) keeps")
    return sp.csr_array((values, matrix.indices, matrix.indptr), shape=(n, n)), n_merged, notes


def is_symmetric(matrix: Sparse) -> bool:
    """Tell whether a square matrix lists every edge both ways, up to rounding."""
    excess = abs(matrix - matrix.T) - SYMMETRY_TOLERANCE * abs(matrix)
    return not (excess.data > 0).any()


def _by_edge_and_weight(keys: Integers, weights: Floats, counts: Integers) -> Integers:
    """Return the order of the rows. A sum of three or more floats depends on their order."""
    order = np.argsort(keys)
    many = np.repeat(counts > 2, counts)
    rows = order[many]
    order[many] = rows[np.lexsort((weights[rows], keys[rows]))]
    return order


def _are_mirrored(weights: Floats, back: Flags) -> bool:
    return np.allclose(weights[back], weights[~back], rtol=SYMMETRY_TOLERANCE, atol=0)


def _combine(weights: Floats, counts: Integers, repeats: str | None) -> Floats:
    """Return one weight for each run of `counts` rows."""
    if repeats == "once":
        return np.ones(len(counts))
    if len(counts) == len(weights):
        return weights.astype(float, copy=False)
    starts = np.cumsum(counts) - counts
    if repeats == "max":
        high, low = (pick.reduceat(weights, starts) for pick in (np.maximum, np.minimum))
        return np.where(high >= -low, high, low)
    with np.errstate(over="ignore"):
        sums: Floats = np.add.reduceat(weights, starts)
    return sums / counts if repeats == "mean" else sums
