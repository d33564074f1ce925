"""Files of labels: Pajek's .clu, tables with or without nodes and header, and lists of groups."""

import re
from collections import Counter

import attrs

from multiscale.errors import MultiscaleError
from multiscale.io.cells import MISSING, is_number
from multiscale.io.files import PathLike, naming, read_bytes, suffix_of
from multiscale.io.grid import Grid
from multiscale.io.groups import complexes
from multiscale.io.groups.complex_tables import MANY
from multiscale.io.groups.label_table import (
    OVERLAPS,
    LabelTable,
    from_columns,
    from_sets,
    groupings,
    is_distinct,
    names_labels,
    names_nodes,
)
from multiscale.io.groups.listings import Row, columns_of, is_by_column, mostly, rows_of
from multiscale.io.groups.matching import folded
from multiscale.io.tables import to_grid
from multiscale.io.vocabulary import is_column_name


def read_labels(
    path: PathLike, *, sheet: str | int | None = None, encoding: str | None = None
) -> LabelTable:
    """Read known groups, to give as `truth`.

    Parameters
    ----------
    path
        A Pajek .clu file, one label a line, one group a line, GMT, or a table of nodes with one
        column of labels for each level.
    sheet, encoding
        As in `read_network`.

    Examples
    --------
    >>> path = getfixture("tmp_path") / "truth.csv"
    >>> _ = path.write_text("node,club\\nAda,chess\\nBob,go\\nEve,go\\n")
    >>> read_labels(path).columns
    [['chess', 'go', 'go']]
    """
    if suffix_of(path) in (".gmt", ".json"):
        if not (sets := complexes.read(path, None, sheet, encoding)):
            raise MultiscaleError(f"{path}: It lists no group. Check the step that wrote it.")
        return from_sets(sets).disjoint()
    with naming(path):
        return groupings(read_columns(path, sheet, encoding))


def read_columns(path: PathLike, sheet: str | int | None, encoding: str | None) -> LabelTable:
    """Return every column of a file of labels."""
    grid = to_grid(read_bytes(path), sheet=sheet, encoding=encoding)
    rows = rows_of(grid)
    is_pajek = any(row[0].lower().startswith("*vertices") for row in rows[:10])
    table = _from_pajek(rows) if is_pajek else _from_rows(rows, grid)
    return attrs.evolve(table, from_file=True).disjoint()


def _from_pajek(rows: list[Row]) -> LabelTable:
    text = re.sub(r"(?i)\*vector.*\n\*.*", "*", "\n".join(map(" ".join, rows)))
    blocks = re.findall(r"(?i)\*vertices +(\d+).*([^*]*)", text)
    columns = [labels for n, block in blocks if str(len(labels := block.split())) == n]
    if len({*map(len, columns)}) != 1:
        raise MultiscaleError('"*Vertices n" is not followed by n lines of one label. Correct it.')
    return LabelTable(None, columns, [""] * len(columns))


def _from_rows(rows: list[Row], grid: Grid) -> LabelTable:
    if grid.separator == " ":
        rows = _with_phrases(rows)
    start = next((at for at, row in enumerate(rows[:10]) if len(row) > 1), 0)
    if names_nodes(rows[start][0]) or all(" " in title[0] for title in rows[:start]):
        rows = rows[start:]
    if re.search(MANY, rows[0][-1].lower()) and mostly([row[-1] for row in rows[1:]], "[;,| ]"):
        return from_sets(complexes.from_grid(grid, "table"))
    if _lists_groups(rows):
        groups = columns_of(rows) if is_by_column(rows) else [filter(None, row) for row in rows]
        return from_sets(groups)
    width = max(len(rows[0]), Counter(map(len, rows[::-1])).most_common(1)[0][0])
    if longer := [row for row in rows if len(row) > max(width, 2)]:
        raise MultiscaleError(
            f"The row of {longer[0][0]!r} has more than the {width} cells of others. A name that "
            f"holds the separator needs quotes. {OVERLAPS}"
        )
    width = max(map(len, rows))
    columns = [[row[at] if at < len(row) else "" for row in rows] for at in range(width)]
    names = [""] * width
    comment = re.split(r'[\s,;|"]+', "".join(grid.comments[-1:]).strip('#% "'))
    if len(rows) > 1 and _has_header(columns):
        names = [column.pop(0) for column in columns]
        if len(rows[0]) == width - 1 and grid.sizes[-len(rows)] < width:
            names = ["", *rows[0]]  # R leaves out the cell above the row names
    elif len(comment) == width and names_nodes(comment[0]):
        names = comment
    table = from_columns(columns, names)
    return attrs.evolve(table, columns=[*map(_cleaned, table.columns)])


def _with_phrases(rows: list[Row]) -> list[Row]:
    """Join the words of labels such as "Mr. Hi", which stand alone or after a node's name."""
    for start in (0, 1):
        labels = [" ".join(row[start:]) for row in rows]
        is_ragged = start == 0 or (len({*map(len, rows[1:])}) > 1 and min(map(len, rows)) > 1)
        if is_ragged and not is_distinct(labels[1:]) and not is_number(rows[-1][start]):
            return [[*row[:start], label] for row, label in zip(rows, labels, strict=True)]
    return rows


def _lists_groups(rows: list[Row]) -> bool:
    """Tell one group a line or a column: no cell repeats, or first names recur further right."""
    if (max(map(len, rows)) < 3 and rows[-1][0]) or names_nodes(rows[0][0]) or not rows[0][0]:
        return False
    cells = [cell for row in rows for cell in row if cell]
    firsts = {row[0] for row in rows if row[0] and not is_number(row[0])}
    recurs = any(cell in firsts and cell != row[0] for row in rows for cell in row[1:])
    is_varied = 2 * len({tuple(row[1:2]) for row in rows}) > len(rows)  # unlike labels
    return len({*cells}) == len(cells) or (recurs and is_varied)


def _has_header(columns: list[Row]) -> bool:
    """Tell a header by a known name, by a word above whole numbers, or as a run of scales."""
    top = [column[0] for column in columns]
    if len(top) > 1 and (names_nodes(top[0]) or not top[0]):
        return True
    unused = [at for at, (cell, *below) in enumerate(columns) if cell not in below]
    scales = [int(cell) for cell in top if re.fullmatch("[0-9]{1,9}", cell)]
    if 2 < len({*scales}) == len(top) and not is_distinct(columns[0]):
        is_run = bool(unused) and sorted(scales) in (scales, scales[::-1])
        return is_run or scales == [*range(len(top))]
    # The first of several columns may hold the nodes, whose names can be anything.
    return any(_heads(columns[at]) for at in unused if at or len(top) == 1 or names_labels(top[at]))


def _heads(column: Row) -> bool:
    top, *below = column
    is_known = not is_number(top) and (names_labels(top) or is_column_name(top))
    return not _are_whole([top]) and (is_known or _are_whole(below))


def _are_whole(cells: Row) -> bool:
    return all(re.fullmatch(r"-?\d+(\.0)?", cell) or cell.lower() in MISSING for cell in {*cells})


def _cleaned(cells: Row) -> list[str | None]:
    """Unite the typings of a label, and mark missing ones. Among words, "NA" may be a real one."""
    gaps = MISSING if _are_whole(cells) else {"", "#n/a"}
    first: dict[str, str] = {}
    # Short codes may differ by case alone.
    keys = {x: x if x.isalpha() and len(x) < 4 else folded(x) for x in dict.fromkeys(cells)}
    labels = {x: None if x.lower() in gaps else first.setdefault(keys[x], x) for x in keys}
    return [labels[cell] for cell in cells]
