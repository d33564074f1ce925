"""The ways in which rows of text hold complexes, and how to tell them apart."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from multiscale.errors import MultiscaleError
from multiscale.io.grid import Grid
from multiscale.io.groups import complex_tables as tables
from multiscale.io.groups.complex_tables import (
    MISSING,
    Reading,
    Row,
    Selection,
    collect,
    split_lists,
)
from multiscale.io.networks.listings import (
    are_titles,
    by_column,
    has_uneven_columns,
    shape,
    to_columns,
)
from multiscale.io.networks.vocabulary import end_columns
from multiscale.io.numbers import is_number
from multiscale.io.output import unguarded

LAYOUTS = ("lines", "columns", "gmt", "table")
MOST_TITLE_ROWS = 10
LABEL = re.compile(r"(?i)(complex|cluster|module|cpx|c)[-_ ]?\d+|.+:")
NUMBERED = re.compile(r"(?i)(complex|cluster|module)[-_ ]?\d+")
# No protein is called so.
HEADING = re.compile(r"(?i)(complex|cluster|protein|gene|member|subunit)(e?s)?([-_ ]?(id|name))?")
MEMBER_HEADING = re.compile(r"(?i)(protein|gene|member|subunit)(s|[-_ ]?\d+)")


def from_rows(grid: Grid, layout: str | None, selection: Selection) -> Reading:
    """Return the complexes in these rows, and notes on what was chosen."""
    rows = [[unguarded(cell) for cell in row] for row in grid.rows()]
    if grid.separator == " ":
        rows = [[name for cell in row for name in cell.split("\xa0")] for row in rows]
    if layout is None:
        _refuse_marks(rows)
    if layout in (None, "table") and (table := _headed_table(grid, rows)):
        return tables.read(*table, selection)
    if selection != Selection():
        raise MultiscaleError(
            "It has no header that names an organism or a kind of identifier. "
            "Leave out `organism` and `identifiers`."
        )
    # GMT is seldom padded, so there only a repeated NA shows that it is no gene.
    if layout != "gmt" or any(row[-2:] == ["NA", "NA"] for row in rows):
        rows = _without_padding(rows)
    if layout == "lines":
        return _from_lines(rows)
    rows = _without_titles(rows)
    if layout is None:
        _refuse_interactions(rows)
    if layout == "columns" or (layout is None and _looks_like_columns(rows)):
        return _from_columns(to_columns(rows))
    if layout == "gmt" or (layout is None and _looks_like_gmt(rows)):
        if grid.separator == " " and any(len(row) > 1 for row in rows):
            raise MultiscaleError("GMT separates its fields with tabs, not spaces. Put tabs in.")
        return _from_gmt(rows)
    if _heads_named_lines(rows[0]):
        return collect((row[0], row[1:]) for row in rows[1:])
    if layout is None and all(labelled := [_split_at_colon(row) for row in rows]):
        return _from_named_lines(labelled)
    if header := _guessed_header(rows):
        return tables.read(header, rows, selection)
    if layout is None and _starts_with_names(rows):
        return _from_named_lines(rows)
    if layout == "table" or any(map(HEADING.fullmatch, rows[0])):
        raise _needs_header()
    return _from_lines(rows)


def _headed_table(grid: Grid, rows: list[Row]) -> tuple[Row, list[Row]] | None:
    for at, row in enumerate(rows[:MOST_TITLE_ROWS]):
        if tables.is_header(row, rows[at + 1 :]) and not has_uneven_columns(rows[at:]):
            return row, rows[at + 1 :]
    # The Complex Portal's header starts with a #.
    for comment in grid.comments[-1:] if grid.separator.strip(" ") else ():
        row = [cell.strip() for cell in comment.lstrip("# ").split(grid.separator)]
        if len(row) == grid.sizes[0] > 1 and tables.is_header(row, rows):
            return row, rows
    return None


def _from_gmt(rows: list[Row]) -> Reading:
    if not _lacks_descriptions(rows):
        return collect((row[0], row[2:]) for row in rows)
    found, notes = collect((row[0], row[1:]) for row in rows)
    return found, (*notes, "The second field was read as a member, not as a description.")


def _lacks_descriptions(rows: list[Row]) -> bool:
    """Tell whether GMT's second field holds genes: unrelated names, spelled as the members are."""
    seconds = [row[1] for row in rows if len(row) > 1 and row[1] != row[0] and row[1].isupper()]
    if not seconds:
        return False
    shapes = {*map(shape, {cell for row in rows for cell in row[2:]})}
    genes = [cell for cell in seconds if shape(cell) in shapes]
    stems = {re.sub(r"\d", "", gene) for gene in genes}
    return len(stems) > 1 and len(genes) > 0.9 * len(rows)


def _from_columns(columns: list[Row]) -> Reading:
    tops = [cell for column in columns for cell in column[:1]]
    members = [cell for column in columns for cell in column[1:]]
    if are_titles(tops, members) or all(map(LABEL.fullmatch, tops)):
        found, notes = collect((column[0], column[1:]) for column in columns if column)
    else:
        found, notes = collect(("", column) for column in columns if column)
    return found, (*notes, "Each column was read as a complex.")


def _looks_like_columns(rows: list[Row]) -> bool:
    """Tell a complex in each column: by a short one's gap, or by titles along the top."""
    if columns := by_column(rows):
        # A blank under a name may also be a merged cell, in a long table of two columns.
        return len(rows[0]) > 2 or all(len(column) > 1 for column in columns)
    top, below = rows[0], [cell for row in rows[1:] for cell in row]
    narrows = all(len(upper) >= len(lower) for upper, lower in pairwise(rows))
    if not narrows or len(rows) < 3 or len(top) < 2 or any(map(HEADING.fullmatch, top)):
        return False
    is_numbered = all(map(NUMBERED.fullmatch, top)) and not any(map(NUMBERED.fullmatch, below))
    # Under the header of a long table, a column repeats the names of the complexes.
    repeats = any(len({*column}) < len(column) for column in to_columns(rows))
    return (is_numbered or are_titles(top, below)) and not repeats


def _refuse_marks(rows: list[Row]) -> None:
    """Refuse a table of proteins by complexes, which could lie either way."""
    marks = {cell for row in rows[1:] for cell in row[1:]}
    if len(rows) > 2 and len(rows[0]) > 2 and {"1"} <= marks <= {"", "0", "1"}:
        raise MultiscaleError(
            'It is a table of 0 and 1. Give a row for each member under the header "complex", '
            '"protein", or one complex a line.'
        )


def _refuse_interactions(rows: list[Row]) -> None:
    is_weighted = all(
        len(row) == 3 and is_number(row[2]) and not is_number(row[1]) for row in rows[1:]
    )
    is_linked = is_weighted and not {row[0] for row in rows}.isdisjoint(
        row[1] for row in rows if row[1:]
    )
    is_headed = end_columns(rows[0]) and not all(map(MEMBER_HEADING.fullmatch, rows[0]))
    if len(rows) > 1 and (is_linked or (is_headed and len({*map(len, rows)}) == 1)):
        raise MultiscaleError(
            'It lists interactions, not complexes. If each line is a complex, give format="lines".'
        )


def _split_at_colon(row: Row) -> Row:
    """Return "Arp2/3 complex: A B" as its name and members, or nothing if it has no such name."""
    for at, cell in enumerate(row):
        if found := re.fullmatch(r"(.*?):(?:\s+(.*))?", cell):
            return [" ".join([*row[:at], found[1]]), *filter(None, [found[2]]), *row[at + 1 :]]
    return []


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
    if not labels:
        # Names of one kind in both columns, in small groups, may as well be dimers.
        alike = {*map(shape, columns[group])} <= {*map(shape, columns[member])}
        if counts[group] > (0.4 if alike else 0.7) * counts[member]:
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
    phrased = _mostly(first, r"\s") and not _mostly(rest, r"\s")
    return numbered or counting or phrased or are_titles(first, rest)


def _needs_header() -> MultiscaleError:
    return MultiscaleError(
        "It is not clear which column holds the complexes. Add a header with the names "
        '"complex" and "protein". If each line is one complex, start any title with # or give '
        'format="lines".'
    )
