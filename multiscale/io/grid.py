"""Rows of text cells, held in Arrow so that millions of them are cheap.

Arrow imports pandas as soon as it converts a Python or NumPy value, which takes longer than
reading a small file. So values cross between the two as raw buffers.
"""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import attrs
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from multiscale.errors import MultiscaleError
from multiscale.model.arrays import Flags, Integers

Texts: TypeAlias = Any  # a pyarrow.LargeStringArray

MAX_ROW_CELLS, MAX_MARGIN = 200_000, 30


def split_text(text: str, separator: str) -> Texts:
    """Return the parts of one text."""
    data = text.encode()
    offsets = np.array([0, len(data)], np.int64)
    whole = pa.LargeStringArray.from_buffers(1, pa.py_buffer(offsets), pa.py_buffer(data))
    return pc.split_pattern(whole, separator).values


def to_numpy(array: Any) -> NDArray[Any]:
    """Return a read-only view of an Arrow array of numbers."""
    return np.from_dlpack(array)


def take(texts: Texts, positions: Integers) -> Texts:
    """Return the texts at these positions."""
    buffer = pa.py_buffer(np.ascontiguousarray(positions, np.int64))
    return texts.take(pa.Array.from_buffers(pa.int64(), len(positions), [None, buffer]))


def flags(array: Any) -> Flags:
    """Return an Arrow array of booleans as a NumPy one."""
    return to_numpy(array.cast(pa.uint8())).astype(bool)


def matches(texts: Texts, pattern: str) -> Flags:
    """Tell which texts contain a regular expression."""
    return flags(pc.match_substring_regex(texts, pattern))


def is_filled(texts: Texts) -> Flags:
    """Tell which texts are not empty."""
    return to_numpy(pc.binary_length(texts)).astype(bool)


@attrs.frozen(eq=False)
class Grid:
    """Rows of text cells. Rows may differ in length, and none is empty.

    Attributes
    ----------
    cells
        All the cells, row after row, without the spaces around them.
    starts, sizes
        Each row's first position in `cells`, and its number of cells.
    widths
        Each row's number of cells, not counting empty ones at its end.
    lines
        Each row's line in the file, from 1.
    separator
        What divided the cells: " " for any run of blanks, "" in a spreadsheet.
    comments
        The comment lines above the first row.
    notes
        What splitting left out, for the summary.
    """

    cells: Texts
    starts: Integers
    sizes: Integers
    widths: Integers
    lines: Integers
    separator: str = ""
    comments: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @classmethod
    def from_cells(cls, cells: Texts, sizes: Integers, lines: Integers, separator: str) -> "Grid":
        """Build a grid from all the cells in one array, and drop the empty rows."""
        for line in lines[sizes > MAX_ROW_CELLS][:1]:
            raise MultiscaleError(
                f"Line {line} has more than {MAX_ROW_CELLS:,} cells, which is the limit. "
                "Give one edge or one node a line."
            )
        if separator != " ":
            cells = pc.utf8_trim_whitespace(cells)
        starts = np.cumsum(sizes) - sizes
        grid = cls(cells, starts, sizes, _widths(cells, starts, sizes), lines, separator)
        return grid if grid.widths.all() else grid[grid.widths > 0]

    @classmethod
    def from_rows(cls, rows: Iterable[tuple[int, Sequence[str]]], separator: str = "") -> "Grid":
        """Build a grid from pairs of a line number and that line's cells."""
        cells: list[str] = []
        sizes, lines = [], []
        for line, row in rows:
            cells += row
            sizes.append(len(row))
            lines.append(line)
        texts = split_text("\0".join(cells), "\0")
        return cls.from_cells(texts, np.array(sizes, int), np.array(lines, int), separator)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: slice | Flags | Integers) -> "Grid":
        starts, sizes, widths = self.starts[rows], self.sizes[rows], self.widths[rows]
        return attrs.evolve(self, starts=starts, sizes=sizes, widths=widths, lines=self.lines[rows])

    def row(self, index: int) -> list[str]:
        """Return a row's cells, without empty ones at its end."""
        row: list[str] = self.cells.slice(self.starts[index], self.sizes[index]).to_pylist()
        while row and not row[-1]:
            row.pop()
        return row

    def rows(self) -> list[list[str]]:
        """Return every row as a list."""
        return [self.row(index) for index in range(len(self))]

    def columns(self, indices: Sequence[int] | Integers) -> Texts:
        """Return the cells of some columns, row after row; "" where a row is too short."""
        offsets = np.asarray(indices, np.int64)
        positions = (self.starts[:, None] + offsets).ravel()
        if len(self) and offsets.max(initial=0) >= self.sizes.min():
            present = (offsets < self.sizes[:, None]).ravel()
            found = pa.concat_arrays([split_text("", "\0"), take(self.cells, positions[present])])
            return take(found, np.where(present, np.cumsum(present), 0))
        return take(self.cells, positions)

    def column(self, index: int) -> list[str]:
        """Return one column as a list."""
        cells: list[str] = self.columns([index]).to_pylist()
        return cells

    def without_empty_margin(self) -> "Grid":
        """Drop the empty columns at the left, as when a table starts in cell B2."""
        grid = self
        for _ in range(MAX_MARGIN):
            if is_filled(grid[:1].columns([0])).any() or is_filled(grid.columns([0])).any():
                break
            starts, sizes, widths = grid.starts + 1, grid.sizes - 1, grid.widths - 1
            grid = attrs.evolve(grid, starts=starts, sizes=sizes, widths=widths)
        return grid


def _widths(cells: Texts, starts: Integers, sizes: Integers) -> Integers:
    filled = is_filled(cells)
    if filled.all():
        return sizes
    positions = np.flatnonzero(np.append(True, filled))
    ends = positions[np.searchsorted(positions, starts + sizes, "right") - 1]
    widths: Integers = np.maximum(ends - starts, 0)
    return widths
