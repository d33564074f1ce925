"""The ways in which rows of text hold complexes, and how to tell them apart."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from multiscale.errors import MultiscaleError
from multiscale.io import complex_tables as tables
from multiscale.io.complex_tables import MISSING, Reading, Row, Selection, collect, split_lists
from multiscale.io.grid import Grid
from multiscale.io.output import unguarded

LAYOUTS = ("lines", "gmt", "table")
MOST_TITLE_ROWS = 10
LABEL = re.compile(r"(?i)(complex|cluster|module|cpx|c)[-_ ]?\d+|.+:")
# No protein is called so.
HEADING = re.compile(r"(?i)(complex|cluster|protein|gene|member|subunit)(e?s)?([-_ ]?(id|name))?")
MEMBER_HEADING = re.compile(r"(?i)(protein|gene|member|subunit)(s|[-_ ]?\d+)")


def from_rows(grid: Grid, layout: str | None, selection: Selection) -> Reading:
    """Return the complexes in these rows, and notes on what was chosen."""
    rows = [[unguarded(cell) for cell in row] for row in grid.rows()]
    if grid.separator == " ":
        rows = [[name for cell in row for name in cell.split("\xa0")] for row in rows]
    if layout in (None, "table"):
        for at, row in enumerate(rows[:MOST_TITLE_ROWS]):
            if tables.is_header(row, rows[at + 1 :]):
                return tables.read(row, rows[at + 1 :], selection)
    if selection != Selection():
        raise MultiscaleError(
            "It has no header that names an organism or a kind of identifier. "
            "Leave out `organism` and `identifiers`."
        )
    rows = _without_padding(rows)
    if layout == "lines":
        return _from_lines(rows)
    rows = _without_titles(rows)
    if layout == "gmt" or (layout is None and _looks_like_gmt(rows)):
        if grid.separator == " " and any(len(row) > 1 for row in rows):
            raise MultiscaleError("GMT separates its fields with tabs, not spaces. Put tabs in.")
        return collect((row[0], row[2:]) for row in rows)
    if _heads_named_lines(rows[0]):
        return collect((row[0], row[1:]) for row in rows[1:])
    if header := _guessed_header(rows):
        return tables.read(header, rows, selection)
    if layout is None and _starts_with_names(rows):
        return _from_named_lines(rows)
    if layout == "table" or any(map(HEADING.fullmatch, rows[0])):
        raise _needs_header()
    return _from_lines(rows)


def _from_lines(rows: list[Row]) -> Reading:
    if all(len(row) == 1 for row in rows):
        rows = split_lists([row[0] for row in rows])
    return collect(("", row) for row in rows)


def _from_named_lines(rows: list[Row]) -> Reading:
    members = [row[1:] for row in rows]
    if all(len(cells) <= 1 for cells in members):
        members = split_lists(["".join(cells) for cells in members])
    return collect(zip((row[0].removesuffix(":") for row in rows), members, strict=True))


def _without_titles(rows: list[Row]) -> list[Row]:
    """Drop the lone phrases above rows of several cells."""
    for at, row in enumerate(rows):
        if len(row) > 1:
            return rows[at:]
        if " " not in row[0]:
            break
    return rows


def _heads_named_lines(row: Row) -> bool:
    """Tell a header such as ``complex, members`` above rows with a member in each cell."""
    members = len(row) > 1 and all(map(MEMBER_HEADING.fullmatch, row[1:]))
    return members and bool(re.match("(?i)(complex|cluster|name)", row[0]))


def _guessed_header(rows: list[Row]) -> Row | None:
    """Return a header for rows that pair a protein with a complex, or None if they do not."""
    ((width, count),) = Counter(map(len, rows)).most_common(1)
    if width not in (2, 3) or count < 0.9 * len(rows):
        return None
    header = _header_of_columns(list(zip(*(row for row in rows if len(row) == width), strict=True)))
    for row in rows:
        if header and len(row) != width:
            raise MultiscaleError(
                f"The row {' '.join(row)!r} does not have the {width} cells of the other rows of "
                "this protein–complex table. Mend or remove it."
            )
    return header


def _header_of_columns(columns: list[Sequence[str]]) -> Row | None:
    n_rows, values = len(columns[0]), [set(map(tables.folded, column)) for column in columns]
    counts = [len(distinct) for distinct in values]
    # In a list of dimers or trimers, the columns share names or repeat few.
    if min(counts) == n_rows or any(a & b for a, b in pairwise(values)):
        return None
    phrases = [at for at, column in enumerate(columns) if _mostly(column, r"\s")]
    labels = phrases or [at for at, column in enumerate(columns) if all(map(LABEL.match, column))]
    if not labels and len(columns) == 3 and (n_rows < 10 or 2 * min(counts) > n_rows):
        return None
    group = min(labels or range(len(columns)), key=counts.__getitem__)
    member = max((at for at in range(len(columns)) if at != group), key=counts.__getitem__)
    if not labels and counts[group] > 0.7 * counts[member]:
        raise _needs_header()
    header = [""] * len(columns)
    header[group], header[member] = "complex name", "protein"
    return header


def _without_padding(rows: list[Row]) -> list[Row]:
    """Drop the NA with which R and its like fill short rows. Elsewhere NA may be a gene."""
    if len({len(row) for row in rows}) == 1:
        for row in rows:
            while len(row) > 1 and row[-1] in MISSING:
                row.pop()
    return rows


def _mostly(cells: Sequence[str], pattern: str) -> bool:
    return sum(bool(re.search(pattern, cell)) for cell in cells) > len(cells) / 2


def _looks_like_gmt(rows: list[Row]) -> bool:
    if min(map(len, rows)) < 3 or len({row[0] for row in rows}) < len(rows):
        return False
    described = _mostly([row[1] for row in rows], r"^$|^(?i:na)$|://|\s")
    return described and not _mostly([cell for row in rows for cell in row[2:]], r"\s")


def _starts_with_names(rows: list[Row]) -> bool:
    first, rest = [row[0] for row in rows], [cell for row in rows for cell in row[1:]]
    if not rest or not set(first).isdisjoint(rest):
        return False
    if all(len(row) <= 2 for row in rows) and _mostly(rest, r"[\s,;]"):
        return True
    # One line that starts with C3 is about the complement protein.
    labelled = all(map(LABEL.fullmatch, first)) and (len(rows) > 1 or len(first[0]) > 2)
    numbered = labelled and not any(map(LABEL.fullmatch, rest))
    counting = all(map(str.isdigit, first)) and not _mostly(rest, r"^\d+$")
    return numbered or counting or (_mostly(first, r"\s") and not _mostly(rest, r"\s"))


def _needs_header() -> MultiscaleError:
    return MultiscaleError(
        "It is not clear which column holds the complexes. Add a header with the names "
        '"complex" and "protein". If each line is one complex, start any title with # or give '
        'format="lines".'
    )
