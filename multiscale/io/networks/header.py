"""Where an edge list's title and header end and its edges begin."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from multiscale.errors import MultiscaleError
from multiscale.io.cells import MISSING, is_number
from multiscale.io.grid import Grid, among, matches
from multiscale.io.networks.assemble import Choices
from multiscale.io.vocabulary import are_twins, best_weight, end_columns, is_column_name

MAX_TITLE_ROWS, SAMPLE_ROWS = 30, 2000
WORD = re.compile(r"(?=.*[a-z])\D{3,}|\D{7,}|[^\d\0-\x7f]{2,}")


def find_header(grid: Grid, choices: Choices) -> tuple[list[str], Grid]:
    """Return the names of the columns, if there are any, and the rows of edges."""
    if choices.header is False:
        return [], grid
    given = (choices.source, choices.target, choices.weight)
    wanted = {n.lower() for n in given if isinstance(n, str) and not n.isdigit()} - {"auto"}
    start = _sure_header(grid, wanted)
    if start is None and (names := _header_in_comments(grid, wanted)):
        return names, grid
    has_header = start is not None or bool(choices.header)
    if start is None:
        start = _count_titles(grid)
        has_header = has_header or _starts_with_header(grid[start:])
    names = grid.row(start) if has_header and not all(map(is_number, grid.row(start))) else []
    rows = grid.below_titles(start, has_header)
    if has_header and not end_columns(names):
        rows = rows.noting(f"line {grid.lines[start]} taken as the header")
    if names[1:]:  # joining several files leaves copies of the header
        suspects = np.flatnonzero(among(rows.columns([1]), names[1:2]))[:SAMPLE_ROWS]
        if copies := [index for index in suspects if rows.row(index) == names]:
            rows = rows[np.delete(np.arange(len(rows)), copies)]
    if names and _has_row_names(len(names), rows):
        return ["", *names], rows
    return names + [""] * (grid.sizes[start] - len(names) if names else 0), rows


def _sure_header(grid: Grid, wanted: set[str]) -> int | None:
    """Return the row, above any edge, that has known names or has words above numbers."""
    last = grid[: MAX_TITLE_ROWS + SAMPLE_ROWS].row(-1)
    for index in range(min(len(grid), MAX_TITLE_ROWS)):
        row, below = grid.row(index), grid[index + 1 :]
        # A title can say "from Ada to Bob", but is seldom just as wide as the table.
        if grid.separator == " " and len(row) > len(last):
            continue
        if wanted and wanted <= {cell.lower() for cell in row}:
            return index
        if ends := end_columns(row):
            # gene1 and gene2, or SRC and DST, can be nodes.
            pair, others = [row[i] for i in ends], [c for i, c in enumerate(row) if i not in ends]
            is_plain = " ".join(pair).lower() in ("source target", "from to")
            if is_plain or any(map(is_column_name, others)) or not _recur(pair, below, ends):
                return index
        if len(row) == grid.sizes[-1] > 1 or len(row) == len(last) > 1:
            numbers, usual = [*map(is_number, row)], [*map(is_number, last), *[False] * len(row)]
            words = [cell for cell, number in zip(row[:2], numbers, strict=False) if not number]
            is_like_last = any(numbers) and numbers == usual[: len(row)]
            if is_like_last or _recur(words, below) or not len(below):
                return None
            named = (i for i, c in enumerate(row) if c.lower() not in {*MISSING, "inf", "-inf"})
            columns = (below[:SAMPLE_ROWS].column(i) for i in named if usual[i])
            if not any(numbers) and any(all(map(is_number, {*c} - {"", "NA"})) for c in columns):
                return index
    return None


def _header_in_comments(grid: Grid, wanted: set[str]) -> list[str]:
    for comment in reversed(grid.comments[-MAX_TITLE_ROWS:]):
        text = comment.strip().lstrip("#%/").strip()
        separator = grid.separator if grid.separator != " " and grid.separator in text else None
        names = [part.strip('" ') for part in text.split(separator)]
        # "# Nodes: 10 Edges: 20" and "% 20 10 10" describe the file, not its columns.
        if len(names) in {grid.sizes[0], grid.widths[0]} - {1} and not any(map(is_number, names)):
            is_known = end_columns(names) or are_twins(*names[:2]) or best_weight(names) == 2
            if is_known or sum(map(is_column_name, names)) > 1 or wanted & {*map(str.lower, names)}:
                return names
    return []


def _count_titles(grid: Grid) -> int:
    """Count the rows at the top that are prose: not as wide as the table, and naming no node."""
    width = Counter(grid.widths[:SAMPLE_ROWS][::-1].tolist()).most_common(1)[0][0]
    for index in range(limit := min(len(grid) - 1, MAX_TITLE_ROWS)):
        row, below = grid.row(index), grid[index + 1 :]
        words = [cell for cell in row if re.search(r"[^\W\d]{3}|[^\0-\x7f]", cell)]
        may_be_row = len(row) > 1 if grid.separator != " " else abs(len(row) - width) < 2 < len(row)
        is_row = len(row) == width or (may_be_row and width > 2) or _has_row_names(len(row), below)
        if is_row or not words or _recur(words, below):
            return index
    return limit


def _starts_with_header(grid: Grid) -> bool:
    """Tell a header of unknown words from a first edge, or ask."""
    first, rows = grid.row(0), grid[1:]
    if len(first) < 2 or not len(rows):
        return False
    if (not first[0] and len(first) > 2) or _has_row_names(len(first), rows):
        return True
    columns = [rows[:SAMPLE_ROWS].column(index) for index in range(3)]
    degrees, pair = Counter(columns[0] + columns[1]), first[:2]
    if first == [str(index) for index in range(len(first))]:  # pandas' names for unnamed columns
        if not any(map(is_number, degrees)):
            return True
        n_absent = sum(name not in degrees for name in pair) + (len(rows) > 2 * len(degrees))
        is_stray = grid.separator != " " and len(rows) > 5 and n_absent > 1
        doubtful = is_stray or (len(first) == 3 and all("." in cell for cell in columns[2]))
    elif len(rows) > 9 and first[0].isdecimal() and first[-1] == str(len(rows)):
        # The counts of nodes and edges, unless both are nodes.
        has_room = float(first[0]) >= len(rows.columns([0, 1]).unique())
        if has_room and not _recur(first[-1:], rows):
            return True
        doubtful = has_room
    elif any(map(is_number, first)) or not first[0] or len(first) > rows.sizes.max():
        doubtful = False
    elif _recur(pair, rows):
        doubtful = bool(end_columns(first)) and not are_twins(*pair)
    elif sum(map(is_column_name, pair)) > pair[0].isupper() or _are_twin_titles(pair, degrees):
        return True
    else:  # Two names in no other row. Codes such as TP53 are an edge, and words may be either.
        n_lone = sum(degrees[a] == degrees[b] == 1 for a, b in zip(*columns[:2], strict=True))
        is_odd = n_lone <= len(columns[0]) / 2 or not any(map(WORD.fullmatch, degrees))
        are_capitals = len(rows) > 2 and all(re.fullmatch("[A-Z]{3,}", name) for name in pair)
        is_prose = " " in "".join(pair) and " " not in "".join(degrees)
        are_words = all(map(WORD.fullmatch, pair))
        doubtful = (are_words and is_odd) or (are_capitals and not n_lone) or is_prose
    if doubtful:
        raise MultiscaleError(
            f"Line {grid.lines[0]} ({first[0]!r:.40}, {first[1]!r:.40}) may be a header or an "
            "edge. Say which with header=True (--header) or header=False (--no-header)."
        )
    return False


def _are_twin_titles(pair: list[str], nodes: Iterable[str]) -> bool:
    """Tell "V1, V2", "u, v" or "team_a, team_b" above nodes that are named otherwise."""
    stem = re.fullmatch(r"([VX](?=\d)|\w*[a-z]{2}\w*? ?|)[^\W_]", pair[0])
    if not stem or not are_twins(*pair):
        return False
    return not any(re.fullmatch(rf"{stem[1]}(\d+|.)", name) for name in nodes)


def _has_row_names(n_names: int, rows: Grid) -> bool:
    """Tell whether each row starts with a number of its own that has no title, as from R."""
    if n_names < 2 or not len(rows) or (rows.widths != n_names + 1).any():
        return False
    first = rows.columns([0])
    return bool(matches(first, r"^\d+$").all()) and len(first.unique()) == len(rows)


def _recur(names: Sequence[str], rows: Grid, ends: Sequence[int] = (0, 1)) -> bool:
    """Tell whether any of these names is a node in the rows."""
    parts = (rows[:SAMPLE_ROWS], rows[SAMPLE_ROWS:]) if any(names) else ()
    return any(among(part.columns(ends), filter(None, names)).any() for part in parts)
