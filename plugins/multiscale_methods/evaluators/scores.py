"""The evaluators' formulas. In `pairs`, rows are reference complexes and columns predictions."""

import math

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

import multiscale as ms


def recall_and_precision(pairs: ms.Overlaps, min_jaccard: float) -> dict[str, float]:
    """Return the shares of complexes, and of their proteins, that the other side matches."""
    recalled, confirmed = _most_shared(pairs, pairs.jaccard >= min_jaccard)
    scores = {
        "recall_c": _share(np.count_nonzero(recalled), len(recalled)),
        "precision_c": _share(np.count_nonzero(confirmed), len(confirmed)),
        "recall_p": _share(recalled.sum(), pairs.row_sizes.sum()),
        "precision_p": _share(confirmed.sum(), pairs.column_sizes.sum()),
    }
    return {**scores, "total": sum(scores.values())}


def composite(pairs: ms.Overlaps, min_overlap: float) -> dict[str, float]:
    """Return the three scores of Nepusz, Yu and Paccanaro (2012), their parts and their sum."""
    matches = pairs.omega > min_overlap
    n_reference = len(pairs.row_sizes)
    of_reference, of_prediction = _most_shared(pairs, pairs.shared > 0)
    fraction = _share(len(np.unique(pairs.rows[matches])), n_reference)
    sensitivity = _share(of_reference.sum(), pairs.row_sizes.sum())
    ppv = _share(of_prediction.sum(), pairs.shared.sum())
    accuracy = math.sqrt(sensitivity * ppv)
    mmr = _share(_heaviest_matching(pairs, matches), n_reference)
    return {
        "fraction_matched": fraction,
        "sensitivity": sensitivity,
        "ppv": ppv,
        "accuracy": accuracy,
        "mmr": mmr,
        "composite": fraction + accuracy + mmr,
    }


def _most_shared(pairs: ms.Overlaps, among: NDArray[np.bool_]) -> list[NDArray[np.int64]]:
    """Return the most members that each row, and each column, shares in one of these pairs."""
    sides = []
    for ends, sizes in (pairs.rows, pairs.row_sizes), (pairs.columns, pairs.column_sizes):
        sides.append(np.zeros(len(sizes), np.int64))
        np.maximum.at(sides[-1], ends[among], pairs.shared[among])
    return sides


def _heaviest_matching(pairs: ms.Overlaps, among: NDArray[np.bool_]) -> float:
    if not among.any():
        return 0.0
    n_rows = len(pairs.row_sizes)
    # The solver must match every row, and takes 0 for no edge. So each row gets a spare column of
    # its own, and all weights are raised by 1.
    raised = sp.csr_array(
        (1 + pairs.omega[among], (pairs.rows[among], pairs.columns[among])),
        shape=(n_rows, len(pairs.column_sizes)),
    )
    weights = sp.hstack([raised, sp.eye_array(n_rows)], format="csr")
    rows, columns = min_weight_full_bipartite_matching(weights, maximize=True)
    return math.fsum(weights[rows, columns] - 1)


def _share(part: float | np.number, whole: float | np.number) -> float:
    return float(part / whole) if whole else 0.0
