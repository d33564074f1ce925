"""Rows or columns that list the members of groups, and whether a cell is one of the members."""

import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest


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
    shapes = {*map(shape, names)}
    # Genes come in many shapes, but all in capitals or with digits.
    odd = [cell for cell in cells if shape(cell) not in shapes and re.search(r"[a-z]{2}|\s", cell)]
    return len(odd) > len(cells) / 2


def to_columns(rows: list[list[str]]) -> list[list[str]]:
    """Return the filled cells of each column."""
    return [[cell for cell in column if cell] for column in zip_longest(*rows, fillvalue="")]


def by_column(rows: list[list[str]]) -> list[list[str]] | None:
    """Return the columns if they list the groups: each runs from the top, and one ends early."""
    if not all(rows[0]) or all(map(all, rows)) or max(map(len, rows)) > len(rows[0]):
        return None
    columns = to_columns(rows)
    unbroken = all(
        len(rows[row]) > at and rows[row][at]
        for at, column in enumerate(columns)
        for row in range(len(column))
    )
    return columns if unbroken else None
