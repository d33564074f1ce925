"""The table of overlaps between two partitions, and the measures that follow from it."""

import attrs
import numpy as np
from numpy.typing import ArrayLike

from multiscale.errors import MultiscaleError
from multiscale.model.arrays import Integers
from multiscale.model.partition import dense_codes


@attrs.frozen(eq=False)
class Contingency:
    """How many nodes each community of one partition shares with each of another.

    Only cells that hold a node are kept. Entropies are in nats.

    Examples
    --------
    >>> table = Contingency.between([0, 0, 1, 1], [0, 0, 1, 2])
    >>> round(table.nvi(), 3), round(table.ari(), 3)
    (0.333, 0.571)
    """

    rows: Integers
    columns: Integers
    counts: Integers
    row_sums: Integers
    column_sums: Integers

    @classmethod
    def between(cls, a: ArrayLike, b: ArrayLike) -> "Contingency":
        """Count the overlaps between two label arrays of one length."""
        first, second = dense_codes(a), dense_codes(b)
        if len(first) != len(second) or not len(first):
            raise MultiscaleError(
                f"Two partitions must label the same nodes, but these have {len(first)} and "
                f"{len(second)} labels."
            )
        row_sums, column_sums = np.bincount(first), np.bincount(second)
        keys = first.astype(np.int64) * len(column_sums) + second
        if len(row_sums) * len(column_sums) <= 4 * len(keys):
            every = np.bincount(keys)
            cells = np.flatnonzero(every)
            counts = every[cells]
        else:
            cells, counts = np.unique(keys, return_counts=True)
        rows, columns = np.divmod(cells, len(column_sums))
        return cls(rows, columns, counts, row_sums, column_sums)

    @property
    def identical(self) -> bool:
        """Whether the two partitions are the same but for their labels."""
        occupied = np.count_nonzero(self.row_sums), np.count_nonzero(self.column_sums)
        return bool(len(self.counts) == occupied[0] == occupied[1])

    def main_columns(self) -> Integers:
        """Return, for each row, the column that holds most of it; of equals, the first."""
        main = np.zeros(len(self.row_sums), np.int64)
        order = np.lexsort((-self.counts, self.rows))
        rows, first = np.unique(self.rows[order], return_index=True)
        main[rows] = self.columns[order[first]]
        return main

    def vi(self) -> float:
        """Return the variation of information (eq. 5 of Jiao and Jin)."""
        if self.identical:
            return 0.0
        return 2 * _entropy(self.counts) - _entropy(self.row_sums) - _entropy(self.column_sums)

    def nvi(self) -> float:
        """Return the variation of information over the joint entropy."""
        return 0.0 if self.identical else min(1.0, self.vi() / _entropy(self.counts))

    def nmi(self) -> float:
        """Return the mutual information over the mean of the two entropies (eq. 9)."""
        return self._information_above(0.0)

    def ami(self) -> float:
        """Return the NMI, corrected for chance."""
        if self.identical:
            return 1.0
        return self._information_above(_expected_information(self.row_sums, self.column_sums))

    def ari(self) -> float:
        """Return the adjusted Rand index."""
        if self.identical:
            return 1.0
        both, first, second = map(_pairs, (self.counts, self.row_sums, self.column_sums))
        expected = first * second / _pairs(self.row_sums.sum(keepdims=True))
        return (both - expected) / ((first + second) / 2 - expected)

    def _information_above(self, chance: float) -> float:
        if self.identical:
            return 1.0
        marginal = _entropy(self.row_sums) + _entropy(self.column_sums)
        mutual = max(0.0, marginal - _entropy(self.counts))
        return (mutual - chance) / (marginal / 2 - chance)


def _entropy(counts: Integers) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-(shares * np.log(shares)).sum())


def _pairs(counts: Integers) -> float:
    return float((counts * (counts - 1)).sum() // 2)


def _expected_information(row_sums: Integers, column_sums: Integers) -> float:
    """Return the mean mutual information between shuffled labels with these community sizes."""
    from scipy.special import gammaln

    n = int(row_sums.sum())
    log_factorial = gammaln(np.arange(n + 1) + 1)
    # Communities of one size contribute alike, and there are at most √(2n) sizes.
    widths, copies = np.unique(column_sums[column_sums > 0], return_counts=True)
    total = 0.0
    for a, repeats in zip(*np.unique(row_sums[row_sums > 0], return_counts=True), strict=True):
        least = np.maximum(1, a + widths - n)
        lengths = np.minimum(a, widths) - least + 1
        b = np.repeat(widths, lengths)
        shared = np.arange(len(b)) - np.repeat(np.cumsum(lengths) - lengths - least, lengths)
        ways = sum(log_factorial[k] for k in (a, b, n - a, n - b)) - sum(
            log_factorial[k] for k in (n, shared, a - shared, b - shared, n - a - b + shared)
        )
        information = shared / n * np.log(n * shared / (a * b))
        total += repeats * float((np.repeat(copies, lengths) * np.exp(ways) * information).sum())
    return total
