"""Where an edge list's title and header end and its edges begin."""

import re
from collections import Counter
from collections.abc import Sequence

import attrs
import numpy as np
import pyarrow.compute as pc

from multiscale.errors import MultiscaleError
from multiscale.io.grid import Grid, flags, is_filled, matches
from multiscale.io.networks.listings import shape
from multiscale.io.networks.vocabulary import (
    are_twins,
    best_weight,
    end_columns,
    is_column_name,
    is_usual_pair,
)
from multiscale.io.numbers import MISSING, NUMBER, is_number
from multiscale.model.network import counted

MAX_TITLE_ROWS, SAMPLE_ROWS = 30, 2000
R_COLUMNS = re.compile(r"(V|X|Var)1 \1[2]")
WORD = re.compile(r"(?=.*[a-z])[^\d]{3,}|[^\d]{7,}|[^\d\0-\x7f]{2,}")


@attrs.frozen
class Table:
    """Rows of data, and the names of their columns if the file gives them."""

    names: list[str] | None
    rows: Grid
    notes: tuple[str, ...] = ()


def find_table(grid: Grid, header: bool | None, wanted: Sequence[object] = ()) -> Table:
    """Separate title, header and rows. `wanted` holds the column names that the user gave."""
    if header is False:
        return Table(None, grid)
    start = named_header_row(grid, wanted)
    if start is None:
        if names := _header_in_comments(grid, wanted, forced=bool(header)):
            return Table(names, grid)
        start = count_title_rows(grid)
        has_header = header or _starts_with_header(grid[start:])
    else:
        has_header = True
    notes = (f"{counted(start, 'title row')} skipped",) if start else ()
    if not has_header:
        return Table(None, grid[start:], notes)
    names, rows = grid.row(start), grid[start + 1 :]
    if end_columns(names):
        rows = _without_repeats_of(names, rows)
    return Table([""] * has_row_names(len(names), rows) + names, rows, notes)


def named_header_row(grid: Grid, wanted: Sequence[object] = ()) -> int | None:
    """Return the first row that names the ends of edges, if only a title is above it."""
    for index in range(min(len(grid), MAX_TITLE_ROWS)):
        row = grid.row(index)
        # A title can say "from Ada to Bob", but is seldom just as wide as the table.
        fits = grid.separator != " " or len(grid) == index + 1 or grid.widths[index + 1] >= len(row)
        ends = end_columns(row) if fits else None
        if ends and _may_name_nodes(row, ends):
            ends = None if _are_nodes([row[end] for end in ends], grid[index + 1 :], ends) else ends
        if (ends and (index == 0 or _is_title(grid, index))) or _holds(row, wanted):
            return index
    return None


def count_title_rows(grid: Grid) -> int:
    """Count the rows at the top that are prose, not cells of the table."""
    top = grid[: MAX_TITLE_ROWS + SAMPLE_ROWS]
    if _starts_with_counts(grid):
        return 1
    if header := _last_row_of_words(top):
        return header
    width = Counter(top.widths[::-1].tolist()).most_common(1)[0][0]
    for index in range(min(len(grid) - 1, MAX_TITLE_ROWS)):
        row = grid.row(index)
        if len(row) > 1 and (grid.separator != " " or has_row_names(len(row), top[index + 1 :])):
            return index
        is_sentence = len(row) != width and re.search(r"[^\W\d]{3}|[^\0-\x7f]", "".join(row))
        is_table_row = not is_sentence or abs(len(row) - width) == 1 < min(width - 1, len(row) - 1)
        if is_table_row or _are_nodes(row[:2], top[index + 1 :]):
            return index
    return min(len(grid) - 1, MAX_TITLE_ROWS)


def has_row_names(n_names: int, rows: Grid) -> bool:
    """Tell whether rows start with their number and the header has no cell for it, as from R."""
    if not len(rows) or (rows.widths != n_names + 1).any():
        return False
    first = rows[:SAMPLE_ROWS].column(0)
    return first == [str(number) for number in range(1, len(first) + 1)]


def _may_name_nodes(row: Sequence[str], ends: tuple[int, int]) -> bool:
    """Tell whether what reads as a header could be an edge: gene1 and gene2, or SRC and DST."""
    tail, head = (row[end] for end in ends)
    others = [cell for at, cell in enumerate(row) if at not in ends]
    is_plain = is_usual_pair(tail, head) or any(map(is_column_name, others))
    return are_twins(tail, head) or not is_plain


def _starts_with_counts(grid: Grid) -> bool:
    """Tell a first line that gives the numbers of nodes and of the edges under it."""
    first = grid.row(0)
    if len(grid) <= 10 or first[1:] != [str(len(grid) - 1)]:
        return False
    names = grid[1:].columns([0, 1]).unique().to_pylist()
    has_isolated = first[0].isdecimal() and float(first[0]) > len(names) and first[1] not in names
    return first[0] == str(len(names)) or has_isolated


def _last_row_of_words(top: Grid) -> int:
    """Return the row of words at which a column of numbers starts, if no edge is above it."""
    for column in range(3):
        texts = np.flatnonzero(~matches(top.columns([column]), f"^({NUMBER.pattern})$"))
        if not len(texts) or not 0 < texts[-1] < min(MAX_TITLE_ROWS, len(top) - 2):
            continue
        index = int(texts[-1])
        row = top.row(index)
        is_words = not any(is_number(cell) or cell.lower() in MISSING for cell in row)
        if is_words and len(row) == top.widths[-1] and len(texts) == index + 1:
            above = top[: index + 1].rows()
            return 0 if any(_are_nodes(r[:2], top[index + 1 :]) for r in above) else index
    return 0


def _is_title(grid: Grid, header_row: int) -> bool:
    """Tell whether the rows above a header are other than edges of the table below it."""
    below = grid[header_row + 1 : header_row + SAMPLE_ROWS]
    above = grid[:header_row].rows()
    edges = [row for row in above if len(row) == grid.widths[header_row]]
    return len(below) > 0 and not any(_are_nodes(row[:2], below) for row in edges)


def _holds(row: Sequence[str], wanted: Sequence[object]) -> bool:
    names = {name.lower() for name in wanted if isinstance(name, str) and not name.isdigit()}
    return bool(names) and names <= {cell.lower() for cell in row}


def _header_in_comments(grid: Grid, wanted: Sequence[object], *, forced: bool) -> list[str] | None:
    for comment in reversed(grid.comments):
        text = comment.strip().lstrip("#%/").strip()
        parts = (
            text.split(grid.separator)
            if grid.separator in text and grid.separator != " "
            else text.split()
        )
        names = [part.strip().strip('"') for part in parts]
        if len(names) not in (grid.sizes[0], grid.widths[0]) or len(names) < 2:
            continue
        is_header = are_twins(*names[:2]) or end_columns(names) or _holds(names, wanted)
        if is_header or sum(map(is_column_name, names)) > 1 or best_weight(names) == 2:
            # "# Nodes: 10 Edges: 20" and "% 20 10 10" describe the file, not its columns.
            return None if any(map(is_number, names)) else names
        if forced and grid.separator in text and not comment.startswith(("# ", "% ")):
            return names
    return None


def _starts_with_header(grid: Grid) -> bool:
    """Tell a header of unknown words from a first edge, or ask."""
    first, rows = grid.row(0), grid[1:]
    if len(first) < 2 or not len(rows):
        return False
    if not first[0]:
        return len(first) > 2
    sample = [rows[:SAMPLE_ROWS].column(index) for index in range(min(len(first), 50))]
    numeric = [all(map(is_number, column)) for column in sample]
    if first == [str(index) for index in range(len(first))]:  # pandas' names for unnamed columns
        if not any(map(is_number, sample[0] + sample[1])):
            return True
        if len(first) == 3 and all("." in cell for cell in sample[2]):
            raise _header_or_edge(grid)
        return False
    if any(map(is_number, first)):
        return False
    if _are_nodes(first[:2], rows):
        if end_columns(first) and not are_twins(*first[:2]):
            raise _header_or_edge(grid)
        return False
    above_numbers = [cell for cell, below in zip(first, numeric, strict=False) if below]
    if any(cell.lower() not in MISSING | {"inf", "-inf"} for cell in above_numbers):
        return True
    if all(map(is_column_name, first[:2])) and not all(map(is_column_name, sample[0])):
        return True
    return _differs_from_names(grid, sample[0], sample[1])


def _differs_from_names(grid: Grid, tails: list[str], heads: list[str]) -> bool:
    """Judge a first row whose two names are in no other row: a header, or a lone pair."""
    first = grid.row(0)[:2]
    degrees = Counter(tails + heads)
    unlike = {shape(name) for name in degrees}.isdisjoint(map(shape, first))
    if are_twins(*first) and unlike and len(tails) > 1:
        return True
    if (stem := R_COLUMNS.fullmatch(" ".join(first))) and not any(
        re.fullmatch(rf"{stem[1]}\d+", name) for name in degrees
    ):
        return True
    lone_pairs = sum(degrees[a] == degrees[b] == 1 for a, b in zip(tails, heads, strict=True))
    under_codes = unlike and all(name.isupper() or re.search(r"\d", name) for name in degrees)
    if all(map(WORD.fullmatch, first)):
        if under_codes:
            return True
        doubtful = unlike or lone_pairs <= len(tails) / 2
    else:  # codes such as TP53 or YAL001C, unless nothing else in the file is like this row
        is_prose = under_codes and any(re.search("[a-z]{3}", name) for name in first)
        is_capitals = all(re.fullmatch("[A-Z]{3,}", name) for name in first) and not lone_pairs
        doubtful = len(tails) > 2 and (is_prose or is_capitals)
    if doubtful:
        raise _header_or_edge(grid)
    return False


def _header_or_edge(grid: Grid) -> MultiscaleError:
    first = grid.row(0)
    return MultiscaleError(
        f"Line {grid.lines[0]} ({first[0]!r:.40}, {first[1]!r:.40}) may be a header or an edge. "
        "Say which with header=True (--header) or header=False (--no-header). If it is a title, "
        "put # in front of it."
    )


def _are_nodes(names: Sequence[str], rows: Grid, columns: Sequence[int] = (0, 1)) -> bool:
    """Tell whether any of these names is in the rows, other than in a repeat of its own row."""
    for part in (rows[:SAMPLE_ROWS], rows[SAMPLE_ROWS:]):
        cells = part.columns(columns)
        found = [flags(pc.match_like(cells, re.sub(r"([%_\\])", r"\\\1", n))) for n in names]
        hits = (np.any(found, axis=0) & is_filled(cells)).reshape(-1, 2).any(axis=1)
        if len(found) == 2 and any(map(is_column_name, names)):
            hits &= ~(found[0][::2] & found[1][1::2])
        if hits.any():
            return True
    return False


def _without_repeats_of(names: list[str], rows: Grid) -> Grid:
    """Drop the copies of the header that joining several files leaves."""
    suspects = np.flatnonzero(flags(pc.starts_with(rows.columns([1]), names[1])))
    repeats = [index for index in suspects[:SAMPLE_ROWS] if rows.row(index) == names]
    return rows[np.delete(np.arange(len(rows)), repeats)] if repeats else rows
