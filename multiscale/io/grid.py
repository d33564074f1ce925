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
from multiscale.model.wording import counted

Texts: TypeAlias = Any  # a pyarrow.LargeStringArray

MAX_ROW_CELLS, MAX_MARGIN = 200_000, 30


def split_text(text: str, separator: str = "\0") -> Texts:
    """Return the parts of one text."""
    data = pa.py_buffer(text.encode())
    whole = pa.LargeStringArray.from_buffers(1, pa.py_buffer(np.array([0, len(data)])), data)
    return pc.split_pattern(whole, separator).values


def take(texts: Texts, positions: Integers) -> Texts:
    """Return the texts at these positions."""
    n, buffer = len(positions), pa.py_buffer(np.ascontiguousarray(positions))
    if n and positions[-1] - positions[0] == n - 1 and (positions[1:] > positions[:-1]).all():
        return texts.slice(positions[0], n)
    kind = pa.from_numpy_dtype(positions.dtype)
    return texts.take(pa.Array.from_buffers(kind, n, [None, buffer]))


def to_numpy(numbers: Any) -> NDArray[Any]:
    return np.from_dlpack(numbers)


def flags(booleans: Any) -> Flags:
    return to_numpy(booleans.cast(pa.uint8())).astype(bool)


def matches(texts: Texts, pattern: str) -> Flags:
    return flags(pc.match_substring_regex(texts, pattern))


def among(texts: Texts, values: Iterable[str]) -> Flags:
    return flags(pc.is_in(texts, split_text("\0".join(values))))


def is_filled(texts: Texts) -> Flags:
    return to_numpy(pc.binary_length(texts)).astype(bool)


@attrs.frozen(eq=False)
class Grid:
    """Rows of text cells. Rows may differ in length, and none is empty."""

    cells: Texts  # row after row, without the spaces around them
    starts: Integers  # each row's first position in `cells`
    sizes: Integers  # each row's number of cells
    widths: Integers  # the same, not counting empty cells at its end
    lines: Integers  # each row's line in the file, from 1
    separator: str = ""  # " " for any run of blanks, "" in a spreadsheet
    comments: tuple[str, ...] = ()  # the comment lines above the first row
    notes: tuple[str, ...] = ()  # what splitting left out, for the summary

    @classmethod
    def from_cells(cls, cells: Texts, sizes: Integers, lines: Integers, separator: str) -> "Grid":
        """Build a grid from all the cells in one array, and drop the empty rows."""
        if sizes.max(initial=0) > MAX_ROW_CELLS:
            raise MultiscaleError(
                f"Line {lines[sizes.argmax()]} has more than {MAX_ROW_CELLS:,} cells, which is "
                "the limit. Give one edge or one node a line."
            )
        cells = cells if separator == " " else pc.utf8_trim_whitespace(cells)
        starts, widths = np.cumsum(sizes, dtype=sizes.dtype) - sizes, sizes
        if not (filled := is_filled(cells)).all():
            ends = np.flatnonzero(np.append(True, filled))
            widths = ends[np.searchsorted(ends, starts + sizes, "right") - 1] - starts
        grid = cls(cells, starts, sizes, widths, lines, separator)
        return grid if (widths > 0).all() else grid[widths > 0]

    @classmethod
    def from_rows(cls, rows: Iterable[tuple[int, Sequence[str]]], separator: str = "") -> "Grid":
        """Build a grid from pairs of a line number and that line's cells."""
        joined = [(line, len(row), "\0".join(row)) for line, row in rows if row]
        lines, sizes = (np.array([row[part] for row in joined], int) for part in (0, 1))
        cells = split_text("\0".join(row[2] for row in joined))
        return cls.from_cells(cells, sizes, lines, separator)

    @classmethod
    def from_columns(cls, columns: Sequence[Texts], lines: Integers) -> "Grid":
        """Build a grid from columns of one length, and leave their cells as they are."""
        order = np.arange(len(columns) * len(lines)).reshape(len(columns), -1).T.ravel()
        cells, sizes = take(pa.concat_arrays(columns), order), np.full(len(lines), len(columns))
        return cls(cells, np.cumsum(sizes) - sizes, sizes, sizes, lines)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: slice | Flags | Integers) -> "Grid":
        starts, sizes, widths = self.starts[rows], self.sizes[rows], self.widths[rows]
        return attrs.evolve(self, starts=starts, sizes=sizes, widths=widths, lines=self.lines[rows])

    def row(self, index: int) -> list[str]:
        """Return a row's cells, without empty ones at its end."""
        return list(self.cells.slice(self.starts[index], self.widths[index]).to_pylist())

    def rows(self) -> list[list[str]]:
        cells = self.cells.to_pylist()
        places = zip(self.starts.tolist(), self.widths.tolist(), strict=True)
        return [cells[start : start + width] for start, width in places]

    def columns(self, indices: Sequence[int]) -> Texts:
        """Return the cells of some columns, row after row; "" where a row is too short."""
        offsets = np.asarray(indices, self.starts.dtype)
        positions = (self.starts[:, None] + offsets).ravel()
        if len(self) and offsets.max(initial=0) >= self.sizes.min():
            present = (offsets < self.sizes[:, None]).ravel()
            found = pa.concat_arrays([split_text(""), take(self.cells, positions[present])])
            return take(found, np.where(present, np.cumsum(present), 0))
        return take(self.cells, positions)

    def column(self, index: int) -> list[str]:
        return list(self.columns([index]).to_pylist())

    def noting(self, *notes: str) -> "Grid":
        return attrs.evolve(self, notes=(*self.notes, *filter(None, notes)))

    def below_titles(self, n_titles: int, has_header: bool) -> "Grid":
        note = f"{counted(n_titles, 'title row')} skipped" if n_titles else ""
        return self[n_titles + has_header :].noting(note)

    def without(self, dropped: Flags, why: str) -> "Grid":
        """Drop some rows, and note why."""
        if dropped.all():
            raise MultiscaleError(f"It has only rows {why}, and so no edge.")
        note = f"{counted(int(dropped.sum()), 'row')} {why} dropped" if dropped.any() else ""
        return self[~dropped].noting(note)

    def without_empty_margin(self) -> "Grid":
        """Drop the empty columns at the left, as when a table starts in cell B2."""
        used = (i for i in range(MAX_MARGIN) if self[:1].column(i)[0] or any(self.column(i)))
        if not (n := next(used, 0)):
            return self
        starts, sizes, widths = self.starts + n, self.sizes - n, self.widths - n
        return attrs.evolve(self, starts=starts, sizes=sizes, widths=widths)
