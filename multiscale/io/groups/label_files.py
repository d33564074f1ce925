"""Files of labels: Pajek's .clu, tables with or without nodes and header, and lists of sets."""

import re
from collections import Counter

import attrs

from multiscale.errors import MultiscaleError
from multiscale.io.files import ZIP, PathLike, decode, read_bytes, suffix_of
from multiscale.io.grid import Grid, is_filled
from multiscale.io.groups.label_table import LabelTable, from_columns, from_sets
from multiscale.io.networks.header import MAX_TITLE_ROWS
from multiscale.io.networks.listings import by_column
from multiscale.io.networks.pajek import split_sections
from multiscale.io.networks.vocabulary import is_column_name, names_labels, names_nodes
from multiscale.io.numbers import MISSING, is_number, to_integer
from multiscale.io.output import unguarded
from multiscale.io.text import split_rows, to_grid


def read_label_file(path: PathLike) -> LabelTable:
    """Return every column of a file of labels. Call it inside `files.naming(path)`."""
    return attrs.evolve(_read(path), from_file=True)


def _read(path: PathLike) -> LabelTable:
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
    elif grid.separator == " " and _has_labels_of_several_words(grid):
        rows = [[name, " ".join(label)] for name, *label in grid.rows()]
        grid = Grid.from_rows(zip(grid.lines.tolist(), rows, strict=True))
    return _from_grid(grid)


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


def _has_labels_of_several_words(grid: Grid) -> bool:
    """Tell lines such as "m0 Mr Hi" and "m8 Officer" from a table."""
    body = grid[1:]
    is_ragged = len(body) > 1 and bool(2 <= body.widths.min() < body.widths.max())
    return is_ragged and not _is_sets(grid) and not all(map(is_number, body.column(1)))


def _from_grid(grid: Grid) -> LabelTable:
    width = Counter(grid.sizes[::-1].tolist()).most_common(1)[0][0]
    if _is_sets(grid):
        rows = grid.rows()
        return from_sets(by_column(rows) or rows)
    for _ in range(MAX_TITLE_ROWS):
        if len(grid) > 2 and grid.widths[0] == 1 < grid.widths.max() and _is_title(grid):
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
    table = from_columns(columns, names)
    nodes = table.nodes and tuple(unguarded(str(node)) for node in table.nodes)
    return attrs.evolve(table, nodes=nodes, columns=[_with_gaps(each) for each in table.columns])


def _is_sets(grid: Grid) -> bool:
    """Tell a file with one community a line or a column, in which no cell repeats."""
    is_wide = grid.widths.max() > 2 or not grid.row(-1)[0]
    n_names = is_filled(grid.cells.unique()).sum()
    return bool(is_wide and n_names == is_filled(grid.cells).sum())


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
