"""Rows or columns that list the members of groups, perhaps after a title."""

import re
from collections.abc import Sequence
from itertools import pairwise, zip_longest

from multiscale.io.grid import Grid, matches
from multiscale.io.output import unguarded

Row = list[str]
# What marks titles if the members lack it: a phrase, a colon, "complex7", a number or a word.
TITLES = (r"\s", ":$", r"(?i:^(complex|cluster|module|cpx)[-_ ]?\d+$)", r"^[\d.]+$", "[a-z]{2}")


def rows_of(grid: Grid) -> list[Row]:
    """Return the rows as lists, with names as they were before `export` guarded them."""
    rows = grid.rows()
    if matches(grid.cells, "^'").any():
        rows = [[*map(unguarded, row)] for row in rows]
    if grid.separator == " " and matches(grid.cells, "\xa0").any():
        return [[word for cell in row for word in cell.split("\xa0")] for row in rows]
    return rows


def mostly(cells: Sequence[str], pattern: str) -> bool:
    """Tell whether most cells contain a regular expression."""
    return sum(map(bool, map(re.compile(pattern).search, cells))) > len(cells) / 2


def are_titles(cells: Sequence[str], members: Sequence[str]) -> bool:
    """Tell whether cells name groups, since they are spelled unlike the members."""
    if not members or not {*cells}.isdisjoint(members):
        return False
    stems = {cell.rstrip("0123456789") for cell in cells}
    # C1, C2 and so on count groups, but C3 and C5 are proteins.
    counts = len(stems) == 1 < len(cells) and (len(cells) > 9 or re.search(r"\D0*[01]$", cells[0]))
    if counts and not mostly(members, rf"^{re.escape(min(stems))}\d*$"):
        return True
    if sum(" " in cell for cell in cells) > 1 and not any(" " in member for member in members):
        return True
    marks = [mark for mark in TITLES[: 5 if cells[1:] else 3] if not mostly(members, mark)]
    return bool(marks) and mostly(cells, "|".join(marks))


def columns_of(rows: list[Row]) -> list[Row]:
    """Return the filled cells of each column."""
    return [[cell for cell in column if cell] for column in zip_longest(*rows)]


def hangs(rows: list[Row]) -> bool:
    """Tell whether every filled cell has a filled one above it."""
    cells = (pair for upper, lower in pairwise(rows) for pair in zip_longest(upper, lower))
    return all(rows[0]) and all(above or not cell for above, cell in cells)


def is_by_column(rows: list[Row]) -> bool:
    """Tell a group in each column: by a short one's gap, or by titles along the top."""
    if len(rows) < 3 or len(rows[0]) < 2 or not hangs(rows):
        return False
    columns = columns_of(rows)
    if any(len(column) < 2 or len({*column}) < 0.9 * len(column) for column in columns):
        return False
    is_titled = are_titles(rows[0], [cell for column in columns for cell in column[1:]])
    return not all(map(all, rows)) or (is_titled and not mostly(columns[-1], "[;,]"))
