"""Rows of text cells, held in Arrow so that millions of them are cheap.

Arrow imports pandas as soon as it converts a Python or NumPy value, which takes longer than
reading a small file. So values cross between the two as raw buffers.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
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


@attrs.frozen(eq=False, slots=False)
class Grid:
    """Rows of text cells. Rows may differ in length, and none is empty.

    Attributes
    ----------
    cells
        All the cells, row after row, without the spaces around them.
    starts, sizes
        Each row's first position in `cells`, and its number of cells.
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
        grid = cls(cells, np.cumsum(sizes) - sizes, sizes, lines, separator)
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
        return attrs.evolve(
            self, starts=self.starts[rows], sizes=self.sizes[rows], lines=self.lines[rows]
        )

    @cached_property
    def widths(self) -> Integers:
        """Each row's number of cells, not counting empty ones at its end."""
        filled = is_filled(self.cells)
        if filled.all():
            return self.sizes
        positions = np.flatnonzero(np.append(True, filled))
        ends = positions[np.searchsorted(positions, self.starts + self.sizes, "right") - 1]
        widths: Integers = np.maximum(ends - self.starts, 0)
        return widths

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
            positions[(offsets >= self.sizes[:, None]).ravel()] = len(self.cells)
            return take(pa.concat_arrays([self.cells, split_text("", "\0")]), positions)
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
            grid = attrs.evolve(grid, starts=grid.starts + 1, sizes=grid.sizes - 1)
        return grid
