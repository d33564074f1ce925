"""Files of labels: Pajek's .clu, tables with or without nodes and header, and lists of sets."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import attrs

from multiscale.errors import MultiscaleError
from multiscale.io.files import ZIP, PathLike, decode, read_bytes, suffix_of
from multiscale.io.grid import Grid
from multiscale.io.numbers import MISSING, is_number, to_integer
from multiscale.io.output import unguarded
from multiscale.io.pajek import split_sections
from multiscale.io.text import split_rows, to_grid
from multiscale.io.vocabulary import is_column_name, names_labels, names_nodes


@attrs.frozen(eq=False, repr=False)
class LabelTable:
    """Community labels with one row per node and one column per level or scale.

    Attributes
    ----------
    nodes
        The name of each row's node; None if the rows follow the network's order.
    columns
        The labels, column by column, with None where a node has none.
    names
        The name of each column; "" where it has none.
    scales
        The scale in each column's name, if all of them have one.
    from_file
        Whether `read_labels` made it. Row i of a file without nodes is the node numbered i.
    """

    nodes: tuple[Hashable, ...] | None
    columns: list[list[Any]]
    names: list[str]
    scales: list[float] | None = None
    from_file: bool = False

    def keep(self, indices: Sequence[int]) -> "LabelTable":
        """Return the table with these columns only."""
        columns, names = [self.columns[i] for i in indices], [self.names[i] for i in indices]
        return LabelTable(self.nodes, columns, names)

    def __repr__(self) -> str:
        counts = ", ".join(str(len({*column} - {None})) for column in self.columns)
        return f"<Labels: {len(self.columns[0]):,} nodes in {counts} groups>"


def read_label_file(path: PathLike) -> LabelTable:
    """Return every column of a file of labels. Call it inside `files.naming(path)`."""
    data = read_bytes(path)
    if data.startswith(ZIP):
        return _from_grid(to_grid(data))
    text = decode(data)
    if re.search(r"(?im)^\s*\*vertices\s+\d", text[:2000]):
        return _from_clu(text)
    if suffix_of(path) == ".gmt":
        rows = split_rows(text, separator="\t").rows()
        return from_sets(map(unguarded, row[2:]) for row in rows)
    grid = split_rows(text)
    if grid.separator == " " and _is_one_label_a_line(grid):
        grid = split_rows(text, separator="\t")
    return _from_grid(grid)


def from_sets(sets: Iterable[Iterable[Hashable]]) -> LabelTable:
    """Return the labels of communities that are given by their members."""
    labels: dict[Hashable, int] = {}
    for label, members in enumerate(sets):
        for node in members:
            if labels.setdefault(node, label) != label:
                raise _overlap(node)
    return LabelTable(tuple(labels), [list(labels.values())], [""])


def with_node_column(columns: list[list[Any]], names: list[str]) -> LabelTable:
    """Take the column that names the nodes, if there is one, out of a table's columns."""
    distinct = [len({*column}) > 0.9 * len(column) for column in columns]
    # A column such as "sample" may name the nodes, or group them.
    named = [i for i, name in enumerate(names) if names_nodes(name) and (distinct[i] or i == 0)]
    index = named[0] if named and names[0] else 0
    nodes = columns[index]
    if len(columns) == 1 or not (named or (distinct[0] and not names_labels(names[0]))):
        return LabelTable(None, columns, names)
    rows: dict[Hashable, tuple[Any, ...]] = {}
    others = [i for i in range(len(columns)) if i != index]
    for node, row in zip(nodes, zip(*(columns[i] for i in others), strict=True), strict=True):
        if rows.setdefault(node, row) != row:
            raise _overlap(node)
    kept = [list(column) for column in zip(*rows.values(), strict=True)]
    return LabelTable(tuple(rows), kept, [names[i] for i in others])


def _overlap(node: Hashable) -> MultiscaleError:
    return MultiscaleError(
        f"The node {node!r} is in two groups. Give each node one label a level, or score "
        "overlapping sets with evaluate."
    )


def _from_clu(text: str) -> LabelTable:
    columns, kind = [], "*partition"
    for section in split_sections(text):
        if section.kind != "*vertices":
            kind = section.kind
        elif kind == "*partition" and len(section.heading) > 1:
            n = to_integer(section.heading[1], section.line, "the number of nodes")
            if len(section.rows) != n or any(len(cells) > 1 for _, cells in section.rows):
                raise MultiscaleError(
                    f"Line {section.line} is not followed by {n:,} lines of one label. Correct it."
                )
            columns.append([cells[0] for _, cells in section.rows])
    if len({len(column) for column in columns}) != 1:
        raise MultiscaleError("It holds no partition of one set of nodes. Give a .clu file.")
    return LabelTable(None, columns, [""] * len(columns))


def _is_one_label_a_line(grid: Grid) -> bool:
    """Tell labels with spaces, such as "Mr. Hi", from columns."""
    first = grid[1:].column(0)
    return len({*first}) <= 0.9 * len(first) and not all(map(is_number, first))


def _from_grid(grid: Grid) -> LabelTable:
    width = Counter(grid.sizes[::-1].tolist()).most_common(1)[0][0]
    if _is_sets(grid):
        return from_sets(grid.rows())
    while len(grid) > 2 and grid.widths[0] == 1 < grid.widths[1:].max() and _is_title(grid):
        grid = grid[1:]
    for line in grid.lines[grid.widths > width][:1]:
        raise MultiscaleError(
            f"Line {line} has more than the {width} cells of other lines. Correct it "
            "(a name that holds the separator needs quotes)."
        )
    columns = [grid.column(index) for index in range(int(grid.widths.max()))]
    names = [""] * len(columns)
    if len(grid) > 1 and _has_header(columns):
        names = [column.pop(0) for column in columns]
        if grid.sizes[0] == len(columns) - 1:  # R leaves out the cell above the row names
            names = ["", *names[:-1]]
    elif grid.comments:
        comment = split_rows("x" + grid.comments[-1].lstrip("#% "), separator=grid.separator)
        if len(cells := comment.row(0)) == len(columns) and names_nodes(cells[0][1:]):
            names = [cells[0][1:], *cells[1:]]
    table = with_node_column(columns, names)
    nodes = table.nodes and tuple(unguarded(str(node)) for node in table.nodes)
    return LabelTable(nodes, [_with_gaps(column) for column in table.columns], table.names)


def _is_sets(grid: Grid) -> bool:
    """Tell a file with one community a line: its lines are long, and no cell repeats."""
    return bool(grid.widths.max() > 2 and grid.widths.sum() <= len(grid.cells.unique()))


def _is_title(grid: Grid) -> bool:
    title = grid.row(0)[0]
    return " " in title or all(names_nodes(cell) for cell in grid.row(1)[:1])


def _has_header(columns: list[list[str]]) -> bool:
    top = [column[0] for column in columns]
    if len(top) > 1 and (names_nodes(top[0]) or not top[0]):
        return True
    if _counts_scales(columns):
        return True
    for index, (cell, *below) in enumerate(columns):
        is_name_column = index == 0 and len(columns) > 1 and not names_labels(cell)
        if cell in below or cell.lower() in MISSING or is_name_column:
            continue
        whole = all(re.fullmatch(r"-?\d+|", label) or label.lower() in MISSING for label in below)
        if whole and not re.fullmatch(r"-?\d+", cell):
            return True
        if not is_number(cell) and (names_labels(cell) or is_column_name(cell)):
            return True
    return False


def _counts_scales(columns: list[list[str]]) -> bool:
    """Tell a header such as 0,1,2 or 10,5,2: it runs one way, and is not all labels in use."""
    first = columns[0]
    top = [int(column[0]) for column in columns if re.fullmatch(r"[0-9]{1,9}", column[0])]
    if not 2 < len({*top}) == len(columns) or len({*first}) > 0.9 * len(first):
        return False
    is_unused = any(cell not in below for cell, *below in columns)
    return top == [*range(len(top))] or (is_unused and sorted(top) in (top, top[::-1]))


def _with_gaps(cells: list[str]) -> list[str | None]:
    """Mark missing labels. "NA" is one among numbers, but may be a real label among words."""
    numeric = all(is_number(cell) or cell.lower() in MISSING for cell in {*cells})
    return [None if not c or (numeric and c.lower() in MISSING) else c for c in cells]
