"""Rows or columns that list the members of groups, and whether a cell is one of the members."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise


def shape(name: str) -> str:
    """Return the kinds of character in a name.

    Examples
    --------
    >>> shape("YAL001C"), shape("Arp2/3")
    ('A9A', 'Aa9/9')
    """
    kinds = (
        "9" if c.isdigit() else "A" if c.isupper() else "a" if c.islower() else c for c in name
    )
    return re.sub(r"(.)\1+", r"\1", "".join(kinds))


def are_titles(cells: Sequence[str], members: Iterable[str]) -> bool:
    """Tell whether several cells name groups: most are spelled unlike any of the members."""
    names = {*members}
    if not names or len(cells) < 2 or not names.isdisjoint(cells):
        return False
    # Genes come in many shapes, but all in capitals or with digits.
    worded = [cell for cell in cells if re.search(r"[a-z]{2}|\s", cell)]
    shapes = {*map(shape, names)} if worded else set()
    return sum(shape(cell) not in shapes for cell in worded) > len(cells) / 2


def to_columns(rows: list[list[str]]) -> list[list[str]]:
    """Return the filled cells of each column."""
    columns: list[list[str]] = [[] for _ in range(max(map(len, rows)))]
    for row in rows:
        for column, cell in zip(columns, row, strict=False):
            if cell:
                column.append(cell)
    return columns


def by_column(rows: list[list[str]]) -> list[list[str]] | None:
    """Return the columns if they list the groups: each runs from the top, and one ends early."""
    return None if all(map(all, rows)) or not _hangs_from_top(rows) else to_columns(rows)


def has_uneven_columns(rows: list[list[str]]) -> bool:
    """Tell lists that hang from a top row, most ending early, from a table with a header."""
    if len(rows[0]) < 3 or not _hangs_from_top(rows):
        return False
    return sum(1 < len(column) < len(rows) for column in to_columns(rows)) > len(rows[0]) / 2


def _hangs_from_top(rows: list[list[str]]) -> bool:
    """Tell whether every filled cell has a filled one above it."""
    return all(rows[0]) and all(
        len(upper) >= len(lower)
        and all(above for above, cell in zip(upper, lower, strict=False) if cell)
        for upper, lower in pairwise(rows)
    )
