"""Adjacency matrices, as tables and in Matrix Market files."""

import io
from collections.abc import Sequence

import attrs
import numpy as np
import scipy.sparse as sp

from multiscale.errors import MultiscaleError
from multiscale.io.grid import Grid, is_filled, matches
from multiscale.io.networks.assemble import Choices, assemble_matrix, check_declared, noted
from multiscale.io.networks.header import MAX_TITLE_ROWS
from multiscale.io.numbers import is_number, read_weights, to_integer
from multiscale.io.text import split_rows
from multiscale.model.arrays import Floats
from multiscale.model.network import Network

# A square of numbers up to this size could also be a few edges with weights and times.
SMALL_SQUARE = 4


@attrs.frozen
class Square:
    """The rows of a matrix, the columns that hold its entries in the rows' order, and its names."""

    rows: Grid
    columns: Sequence[int]
    names: Sequence[str]


def find_square(grid: Grid, header: bool | None, *, trusted: bool = False) -> Square | None:
    """Return the matrix that the rows hold, if they do. `trusted` means that the user said so."""
    if len(grid) > grid.sizes[: MAX_TITLE_ROWS + 1].max() + MAX_TITLE_ROWS:
        return None
    while len(grid) > 2 and not any(map(str.isalnum, "".join(grid.row(-1)))):
        grid = grid[:-1]  # a stray dash or rule under the matrix
    if not header and (square := _bare(grid, trusted=trusted or header is False)):
        return square
    for start in range(min(len(grid) - 1, MAX_TITLE_ROWS)):
        if header is not False and (square := _named(grid[start:], trusted=trusted)):
            return square
    return _named_rows(grid)


def is_adjacency(values: Floats) -> bool:
    """Tell whether a square of numbers without names is a matrix rather than a few edges."""
    if len(values) > SMALL_SQUARE:
        return True
    diagonal = values.diagonal()
    is_similarity = np.array_equal(values, values.T) and np.isin(diagonal, (0, 1)).all()
    return len(values) > 2 and bool(is_similarity or not diagonal.any())


def read_square(square: Square, choices: Choices) -> Network:
    """Read a matrix in which an empty cell is no edge."""
    rows, n = square.rows, len(square.names)
    for index in np.flatnonzero(rows.widths > max(square.columns) + 1)[:1]:
        raise MultiscaleError(f"Line {rows.lines[index]} has more than {n} entries. Correct it.")
    values = read_weights(rows, square.columns, empty="0").reshape(n, n)
    filled = is_filled(rows.columns(square.columns)).reshape(n, n)
    is_triangle = not np.triu(filled, 1).any() or not np.tril(filled, -1).any()
    if is_triangle and choices.directed is None:
        choices = attrs.evolve(choices, directed=False)
    for index in np.flatnonzero(rows.sizes <= max(square.columns))[: int(not is_triangle)]:
        raise MultiscaleError(f"Line {rows.lines[index]} has fewer than {n} entries. Correct it.")
    return noted(assemble_matrix(values, square.names, choices), rows.notes)


def read_matrix_market(text: str, choices: Choices) -> Network:
    """Read a Matrix Market file. Its nodes are named "1", "2" and so on, as it counts them."""
    from scipy.io import mmread

    grid = split_rows(text, separator=" ")
    sizes = [to_integer(cell, grid.lines[0], "a size") for cell in grid.row(0)]
    check_declared(max(sizes[:2]), len(text))
    n_entries = sizes[2] if len(sizes) == 3 else sizes[0] * (sizes[0] - 1) // 2
    if len(sizes) < 2 or sizes[0] != sizes[1]:
        raise MultiscaleError("The matrix is not square. Give an adjacency matrix.")
    if n_entries >= len(grid):
        raise MultiscaleError(
            f"It declares {n_entries:,} entries but holds {len(grid) - 1:,}. Fetch it again."
        )
    # SciPy passes over whatever follows a number, such as the rest of "0,5".
    cells = grid.columns([0, 1, 2])
    for bad in np.flatnonzero(~matches(cells, r"^([-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)?$"))[:1]:
        raise MultiscaleError(
            f"Line {grid.lines[bad // 3]} has {cells[bad].as_py()!r:.40} where a finite number "
            "such as 1.5 belongs. Correct it."
        )
    try:
        matrix = sp.coo_array(mmread(io.BytesIO(text.strip().encode() + b"\n"), spmatrix=False))
    except (ValueError, OverflowError) as error:
        raise MultiscaleError(f"It is not valid Matrix Market: {error} Correct it.") from None
    if matrix.dtype.kind == "c":
        raise MultiscaleError("The entries are complex. Give real weights.")
    names = numbered(sizes[0])
    arcs = Network.from_edges(names, matrix.row, matrix.col, matrix.data, directed=True)
    return noted(assemble_matrix(arcs.adjacency, names, choices), arcs.notes)


def numbered(n: int, start: int = 1) -> list[str]:
    """Return the names of nodes that a file only counts."""
    return [str(number) for number in range(start, start + n)]


def _bare(grid: Grid, *, trusted: bool) -> Square | None:
    n = len(grid)
    if (grid.widths != n).any() or not all(map(is_number, grid.row(0) + grid.column(0))):
        return None
    if n > 2 and grid.row(0) == grid.column(0) and len({*grid.row(0)[1:]}) == n - 1 > SMALL_SQUARE:
        return (
            None
            if all(cell.isdigit() for cell in grid.row(0))
            else Square(grid, range(n), numbered(n, 0))
        )
    if not trusted and n <= SMALL_SQUARE:
        if not all(is_number(cell) for row in grid.rows() for cell in row):
            return None
        if not is_adjacency(read_weights(grid, range(n)).reshape(n, n)):
            return None
    return Square(grid, range(n), numbered(n, 0))


def _named(grid: Grid, *, trusted: bool) -> Square | None:
    """Find a matrix under a row of names, which may have a corner cell."""
    top, rows = grid.row(0), grid[1:]
    n = len(rows)
    if len(top) not in (n, n + 1) or (n < 2 and not trusted):
        return None
    if not all(is_number(cell) or not cell for cell in rows.row(0)[1:3]):
        return None
    side, across = rows.column(0), top[-n:]
    could_be_edges = n <= SMALL_SQUARE and len(top) > n and is_number(top[0]) and not trusted
    if sorted(side) == sorted(across) and rows.sizes.max() > n and not could_be_edges:
        position = {name: index for index, name in enumerate(across, 1)}
        return Square(rows, [position[name] for name in side], side)
    if (rows.widths == n + 1).all() and (trusted or n > SMALL_SQUARE):
        # R rewrites column names that are not identifiers: 1 becomes X1, and a-b becomes a.b.
        if all(map(_is_rewritten, side, across)):
            return Square(rows, range(1, n + 1), side)
        if side == numbered(n, 0) or side == numbered(n):
            return Square(rows, range(1, n + 1), across) if not top[0] or len(top) == n else None
    if len(top) == n and (square := _bare(rows, trusted=trusted)):
        return attrs.evolve(square, names=top)
    return None


def _named_rows(grid: Grid) -> Square | None:
    n, side = len(grid), grid.column(0)
    if n < SMALL_SQUARE or (grid.widths != n + 1).any() or any(map(is_number, side)):
        return None
    return Square(grid, range(1, n + 1), side) if all(map(is_number, grid.row(0)[1:])) else None


def _is_rewritten(name: str, column: str) -> bool:
    dotted = "".join(c if c.isalnum() or c == "_" else "." for c in name)
    return column in (dotted, f"X{dotted}", f"V{dotted}")
