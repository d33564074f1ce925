"""Small tables that read well in a terminal and in a notebook."""

from collections.abc import Iterable, Sequence
from html import escape

import attrs


def cell(value: object) -> str:
    """Format a value for people to read."""
    if value is None:
        return "-"
    if isinstance(value, float):
        return f"{value:,.0f}" if 1000 <= abs(value) < 1e7 else f"{value:.3g}"
    return f"{value:,}" if type(value) is int else str(value)


def _formatted(rows: Iterable[Iterable[object]]) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(map(cell, row)) for row in rows)


@attrs.frozen
class Table:
    """Rows under column names, with lines of text above and below."""

    columns: Sequence[str]
    rows: tuple[tuple[str, ...], ...] = attrs.field(converter=_formatted)
    above: Sequence[str] = ()
    below: Sequence[str] = ()

    def text(self) -> str:
        """Return the table in aligned columns. Without rows, only the lines around it."""
        grid = [tuple(self.columns), *self.rows] if self.rows else []
        widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
        body = "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in grid)
        return "\n\n".join(filter(None, ["\n".join(self.above), body, "\n".join(self.below)]))

    def html(self) -> str:
        """Return the table as HTML, with all text escaped."""
        rows = "".join(f"<tr>{_tagged('td', row)}</tr>" for row in self.rows)
        head = f"<thead><tr>{_tagged('th', self.columns)}</tr></thead>"
        table = f"<table>{head}<tbody>{rows}</tbody></table>" if rows else ""
        return _tagged("p", self.above) + table + _tagged("p", self.below)


class Tabular:
    """Makes a value print as its table, in a terminal and in a notebook."""

    __slots__ = ()

    def table(self) -> Table:
        """Return the table that the value prints as."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return self.table().text()

    def _repr_html_(self) -> str:
        return self.table().html()


def _tagged(tag: str, texts: Iterable[str]) -> str:
    return "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)
