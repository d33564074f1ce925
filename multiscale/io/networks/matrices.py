"""Adjacency matrices and incidence tables."""

import io
import re
from collections.abc import Hashable, Sequence
from typing import Any

import attrs
import numpy as np
import scipy.sparse as sp

from multiscale.errors import MultiscaleError
from multiscale.io.cells import MISSING, is_number, to_weights
from multiscale.io.files import parsing
from multiscale.io.grid import Grid, among, is_filled, take
from multiscale.io.networks.assemble import Choices, noted, numbered
from multiscale.io.networks.header import MAX_TITLE_ROWS
from multiscale.io.vocabulary import TOTALS, best_weight, end_columns, words
from multiscale.model.network import Network
from multiscale.model.repeats import is_symmetric
from multiscale.model.wording import counted

# A table of numbers up to this wide could also be edges with weights and times.
NARROW = 4
SAMPLE, BLOCK_CELLS = 1000, 2**21
ABSENT = {spell(word) for word in MISSING for spell in (str.lower, str.upper, str.title)} | {"NaN"}
ASK_TWO_MODE = "If rows and columns are two kinds of node, give two_mode=True (--two-mode)."


def assemble_matrix(
    matrix: Any, choices: Choices, side: Any = None, across: Sequence[Hashable] | None = None
) -> Network:
    """Build the network of a matrix. With `two_mode`, its rows and columns are the two modes."""
    choices.refuse("weight")
    if len(matrix.shape) != 2 or not all(matrix.shape) or matrix.dtype.kind not in "biuf":
        raise MultiscaleError(f"A matrix holds real numbers, not {matrix.shape} of {matrix.dtype}.")
    n, m = matrix.shape
    rule: Any = {"directed": choices.directed, "repeats": choices.repeats}
    if choices.two_mode:
        entries = sp.coo_array(sp.csr_array(matrix, dtype=float))
        axes = (range(n) if side is None else side), (range(m) if across is None else across)
        edges, modes = (entries.row, entries.col, entries.data), ("row", "column")
        rule["directed"] = bool(choices.directed)
        network = Network.from_two_modes(*axes, *edges, mode_names=modes, **rule)
    elif n != m:
        is_edges = m <= NARROW and matrix.max() > 1
        advice = "Give edges as a pandas table." if is_edges else ASK_TWO_MODE
        raise MultiscaleError(f"The matrix is {n:,} by {m:,}, not square. {advice}")
    else:
        network = Network.from_matrix(matrix, side, **rule)
    return network.unweighted() if choices.weight is None else network


def read_named(matrix: Any, side: Any, across: Any, choices: Choices, sure: bool) -> Network | None:
    """Read a table of numbers by the names on its axes. Unless `sure`, it may be edges instead."""
    (n, m), rows, columns = matrix.shape, [*map(str, side)], [*map(str, across)]
    if {*rows} != {*columns}:
        rows, columns = [*map(str.lower, rows)], [*map(str.lower, columns)]
    if sorted(rows) == sorted(columns) and not choices.two_mode:
        order = np.argsort(columns)[np.argsort(np.argsort(rows))]
        return assemble_matrix(matrix[:, order], choices, side)
    if min(n, m) > 2 and (rows[-1] in TOTALS or (columns[-1] in TOTALS and m > NARROW)):
        n, m = n - (rows[-1] in TOTALS), m - (columns[-1] in TOTALS)
        inner = read_named(matrix[:n, :m], side[:n], across[:m], choices, sure)
        return inner and noted(inner, ["totals skipped"])
    shared = {*rows} & {*columns}
    is_numbered, is_sparse = all(map(is_number, rows)), matrix.nnz <= 0.8 * n * m
    if 2 * len(shared) > min(n, m) and not is_numbered and choices.two_mode is None:
        odd = " and ".join(map(repr, sorted({*map(str, side)} ^ {*map(str, across)})[:4]))
        raise MultiscaleError(f"Its rows and columns differ in {odd}. Give them the same names.")
    is_binary = m > 1 + is_numbered and (matrix.data == 1).all()
    may_be_edges = m <= (NARROW if is_numbered else 2) or best_weight(columns) is not None
    is_dense_list = is_numbered and not is_sparse and n != m and not choices.two_mode
    may_be_edges = (may_be_edges or is_dense_list) and not is_binary
    is_counted = rows in (numbered(n, n, 0), numbered(n, n))  # only the columns have names
    may_be_edges = may_be_edges and not (is_counted and _is_named_square(matrix, columns))
    if not sure and (may_be_edges or names_ends([*map(str, across)])):
        return None
    if n == m and not choices.two_mode:
        # R rewrites column names that are not identifiers: 1 becomes X1, and a-b becomes a.b.
        dotted = (re.sub(r"\W", ".", name) for name in rows)
        if all(c in (r, f"x{r}", f"v{r}") for r, c in zip(dotted, columns, strict=True)):
            return assemble_matrix(matrix, choices, side)
        if is_counted:
            return assemble_matrix(matrix, choices, across)
        if choices.two_mode is None:
            raise MultiscaleError(
                f"Its rows and columns have different names. {ASK_TWO_MODE} If they are the same "
                "nodes in the same order, give two_mode=False (--one-mode)."
            )
    is_incidence = is_sparse and not shared and matrix.min() >= 0
    return assemble_matrix(matrix, choices.preset(two_mode=is_incidence), side, across)


def read_matrix(grid: Grid, choices: Choices, sure: bool) -> Network | None:
    """Read rows as a matrix. Unless the user is `sure`, return None if they are not one."""
    if not (found := _find_layout(_with_names_first(grid), choices.header)):
        return None
    names, rows = found
    n, width, side = len(rows), max(int(rows.widths.max()), len(names)), rows[:SAMPLE].column(0)
    is_distinct = len({*side}) == len(side)
    is_bare = _are_entries(side) and len(names) in (0, width) and "" not in names[:1]
    has_side = not is_bare or (bool(names) and n != width and is_distinct)
    m = width - has_side
    is_narrow_list = n > NARROW >= m and not (is_distinct if has_side else {*side} <= {"0", "1"})
    is_ragged = not names and n != m and rows.sizes.min() < width
    has_ends = names_ends(names) and {*side} != {*names[-m:]}
    if not sure and (m < 2 or is_narrow_list or is_ragged or has_ends):
        return None
    matrix, choices, notes = _entries(rows, range(has_side, width), choices)
    if has_side and names:
        has_no_corner = not names[0] or len(names) == m
        sure = sure or (has_no_corner and not _are_entries(side))
        network = read_named(matrix, rows.column(0), names[-m:], choices, sure)
    elif (
        sure
        or ((has_side or names) and _is_named_square(matrix, names))
        or (is_adjacency(matrix, choices.two_mode) and (m >= NARROW or not has_side))
    ):
        across = names or numbered(m, m, 0)
        side = rows.column(0) if has_side else across if n == m else numbered(n, n, 0)
        network = assemble_matrix(matrix, choices, side, across)
    else:
        return None
    if network and has_side and "" not in names[-m:] and "" in (side := rows.column(0)):
        raise MultiscaleError(f"Line {rows.lines[side.index('')]} has no name. Give it one.")
    return network and noted(network, [*rows.notes, *notes])


def names_ends(names: Sequence[str]) -> bool:
    """Tell whether a header names an edge's ends. With a gene3, gene1 and gene2 are nodes."""
    if not (ends := end_columns(names)):
        return False
    stems = [words(name)[:-1] for name in names]
    return not (stems[ends[0]] and stems.count(stems[ends[0]]) > 2)


def _is_named_square(matrix: Any, across: Sequence[str]) -> bool:
    """Tell whether a square with names on one axis is a matrix, however small, and not edges."""
    if not 2 < matrix.shape[0] == matrix.shape[1] or best_weight(across) is not None:
        return False
    return is_symmetric(matrix) or not matrix.diagonal().any()


def _with_names_first(grid: Grid) -> Grid:
    """Move a last column of names to the front, if it stands beside a square of numbers."""
    n = int(grid.widths.max()) - 1
    if not 2 < n <= len(grid) <= n + 1 or not _are_entries(grid.row(-1)[:n]):
        return grid
    names = grid[-n:].column(n)
    on_top = grid.row(0)[:n] if len(grid) > n else names
    if len({*names} & {*on_top}) < n or any(_are_entries([name]) for name in names):
        return grid
    moved = Grid.from_columns([grid.columns([at]) for at in (n, *range(n))], grid.lines)
    return attrs.evolve(moved, separator=grid.separator, notes=grid.notes)


def _find_layout(grid: Grid, header: bool | None) -> tuple[list[str], Grid] | None:
    """Return the names on top, if any, and the rows, if all but their first cells are numbers."""
    while len(grid) > 2 and not any(map(str.isalnum, "".join(grid.row(-1)))):
        grid = grid[:-1]  # a stray dash or rule under the matrix
    # A square with one cell that is no number is still a matrix, and that cell is its error.
    slack = int(NARROW < len(grid) == grid.sizes[-1])
    if not _are_entries(grid.row(-1)[1:], slack):
        return None
    for start in range(min(len(grid) - 1, MAX_TITLE_ROWS)):
        top, rows = grid.row(start), grid[start + 1 :]
        is_title = len(top) < max(2, rows.widths[:SAMPLE].max() - 1) and not _are_entries(top)
        if not is_title and _are_entries(rows.row(0)[1:], slack):
            break
        if len(top) == grid.sizes[-1] and not is_title:
            rest = _without_units(grid, start)
            return _find_layout(rest, header) if rest else None
    else:
        return None
    side, n = rows[:SAMPLE].column(0), len(rows)
    # A row of dashes gives no units, unless it is the first row of a triangle without names.
    is_triangle = n == len(top) and top[0] and _are_entries(side)
    is_dashed = n > 1 and not (side[0] or is_triangle or {*rows.row(0)} - {"", "-"})
    if is_dashed and not _are_entries(top + side) and (rest := _without_units(grid, start)):
        return _find_layout(rest, header)
    if not _are_entries(rows[:SAMPLE].columns([1]).to_pylist(), slack):
        return None
    # Numbers on top are names if there is one for each row, or they follow a corner.
    is_axis = len({*top[-n:]}) == n > NARROW and all(map(str.isdigit, top))
    is_axis = is_axis and (len(top) == n or top[1:][:SAMPLE] == side)
    is_corner = not top[0] or (not _are_entries(top[:1]) and _are_entries(side))
    is_axis = is_axis or _counts_columns(top, n)
    is_named = is_axis or is_corner or not _are_entries(top[1:]) or top == side
    has_header = is_named if header is None else header
    return top if has_header else [], grid.below_titles(start, has_header)


def _counts_columns(top: list[str], n_below: int) -> bool:
    """Tell "species, 1, 2, 3, 4", or a run of years, from the first row of a square."""
    if len(top) <= NARROW or is_number(top[0]) or not re.fullmatch("[0-9]{1,4}", top[1]):
        return False
    may_be_diagonal = top[1] == "0" and len(top) - 2 == n_below
    return top[1:] == numbered(len(top) - 1, len(top), int(top[1])) and not may_be_diagonal


def _without_units(grid: Grid, start: int) -> Grid | None:
    """Drop a row of units between the names and the numbers. Refuse any other second header."""
    top, second, rows = grid.row(start), grid.row(start + 1), grid[start + 2 :]
    if not len(rows) or not _are_entries(rows.row(0)[1:]) or any(map(is_number, second)):
        return None
    # Units repeat or stand in brackets, and names do neither.
    is_alike = len({*second[1:]}) < len(top) - 1 or all(cell[:1] in "([" for cell in second[1:])
    if is_alike and re.fullmatch(r"(?i)\W*(units?\W*)?", second[0]) and len({*top}) == len(top):
        note = f"line {grid.lines[start + 1]} skipped as units"
        return grid[np.arange(len(grid)) != start + 1].noting(note)
    is_wide = len(top) > NARROW - (not _are_entries(rows.row(0)[:1]))
    if is_wide and not (end_columns(top) or end_columns(second)):
        raise MultiscaleError(
            f"Lines {grid.lines[start]} and {grid.lines[start + 1]} both head the columns. "
            "Put # and a space before the one that does not name them."
        )
    return None


def is_adjacency(matrix: Any, two_mode: bool | None) -> bool:
    """Tell whether numbers without names are a matrix rather than edges."""
    (n, m), diagonal = matrix.shape, matrix.diagonal()
    if m > NARROW:
        return bool(n == m or two_mode or matrix.nnz <= 0.8 * n * m)
    is_similarity = n == m and not (matrix != matrix.T).nnz and np.isin(diagonal, (0, 1)).all()
    is_binary = (matrix.data == 1).all() and (two_mode or n > m)
    return m > 2 and bool(is_similarity or is_binary or (n == m and not diagonal.any()))


def read_matrix_market(text: str, choices: Choices) -> Network:
    """Read a Matrix Market file. Its nodes are named "1", "2" and so on, as it counts them."""
    from scipy.io import mminfo, mmread

    data = text.strip().encode() + b"\n"
    # SciPy passes over whatever follows a number, such as the rest of "0,5".
    top = re.match(rb"(\s*%.*\n)*", data)
    if bad := re.compile(rb"[^-+.\deE\s]").search(data, top.end() if top else 0):
        line = data.count(b"\n", 0, bad.start()) + 1
        raise MultiscaleError(f"Line {line} holds more than numbers such as 1.5. Correct it.")
    with parsing("Matrix Market"):
        n, m, n_entries = mminfo(io.BytesIO(data))[:3]
        if n_entries > len(data):
            raise MultiscaleError(f"It declares {n_entries:,} entries. Fetch it again.")
        axes = numbered(n, len(data)), numbered(m, len(data))
        return assemble_matrix(mmread(io.BytesIO(data), spmatrix=False), choices, *axes)


def _are_entries(cells: Sequence[str], slack: int = 0) -> bool:
    return sum(not (is_number(c) or c in ABSENT or c.lower() == "inf") for c in cells) <= slack


def _entries(rows: Grid, columns: range, choices: Choices) -> tuple[Any, Choices, list[str]]:
    """Return a matrix in which an empty or missing cell is no edge, and what follows from it."""
    n, m, blocks, n_missing, halves = len(rows), len(columns), [], 0, set()
    for start in range(0, n, step := max(1, BLOCK_CELLS // m)):
        texts = rows[start : start + step].columns(columns)
        at = np.flatnonzero(~among(texts, ["0", "0.0"]))
        texts, row, column = take(texts, at), at // m, at % m
        # A diagonal may hold anything, such as the infinite z of a correlation of 1.
        on_diagonal = (row + start == column) & (n == m)
        absent = among(texts, ABSENT) | (on_diagonal & among(texts, ["inf", "Inf"]))
        n_missing += int((absent & ~on_diagonal & is_filled(texts)).sum())
        halves |= {*np.unique(np.sign(row + start - column)[absent])}
        keep = np.flatnonzero(~absent)
        values = to_weights(take(texts, keep), rows.lines[start + row[keep]], rows.separator)
        shape = (min(step, n - start), m)
        blocks.append(sp.csr_array((values, (row[keep], column[keep])), shape=shape))
    matrix = sp.vstack(blocks, format="csr")
    matrix.eliminate_zeros()
    above, below = sp.triu(matrix, 1).nnz, sp.tril(matrix, -1).nnz
    if n == m and ((-1 in halves and not above) or (1 in halves and not below)):
        return matrix, choices.preset(directed=False), []
    if (short := rows.sizes < columns.stop).any() and rows.separator and n == m:
        raise MultiscaleError(f"Line {rows.lines[short.argmax()]} has fewer than {m} entries.")
    note = f"{counted(n_missing, 'missing cell')} read as no edge"
    return matrix, choices, [note] if n_missing else []
