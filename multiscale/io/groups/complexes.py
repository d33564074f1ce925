"""Files of complexes. The format, the suffix or a known header decides; else rows list members."""

import re
from collections import Counter
from itertools import combinations
from typing import Any

import attrs
import msgspec

from multiscale.errors import MultiscaleError, unknown
from multiscale.io.cells import FAILED_CELL, MISSING, is_number
from multiscale.io.files import PathLike, decode, naming, read_bytes, suffix_of
from multiscale.io.grid import Grid
from multiscale.io.groups.complex_tables import MEASURES, is_header, read_table, split_lists
from multiscale.io.groups.listings import (
    Row,
    are_titles,
    columns_of,
    hangs,
    is_by_column,
    mostly,
    rows_of,
)
from multiscale.io.groups.matching import folded
from multiscale.io.tables import split_rows, to_grid
from multiscale.io.vocabulary import end_columns
from multiscale.model.complex import Complex, Complexes, nested
from multiscale.model.values import hashable
from multiscale.model.wording import counted

FORMATS = ("lines", "columns", "gmt", "table", "json")
ORIGIN = ("method", "options", "seed", "fdr", "rewirings")
# Heads a .txt file whose lines could be taken for another layout.
DECLARATION = "# One complex a line, with tabs between the members"
# No protein is called so.
HEADING = r"(?i)(complex|cluster|protein|gene|member|subunit|node)(e?s)?([-_ ]?(id|name))?|\*vert.*"
WORD = re.compile(r"^\D*[a-z]{2}\D*$|^\d*$")
UNCLEAR = (
    "It is not clear which column holds the complexes. Add a header with the names "
    '"complex" and "protein", and start any title with #.'
)
OR_LINES = ' If every line is one complex, give format="lines".'


def read(
    path: PathLike, format: str | None, sheet: Any, encoding: str | None, **wishes: str | None
) -> Complexes:
    """Return the complexes in a file. The `wishes` are `organism` and `identifiers`."""
    if format is not None and format not in FORMATS:
        raise unknown("format of complexes", format, FORMATS)
    format = format or {".gmt": "gmt", ".json": "json"}.get(suffix_of(path))
    with naming(path):
        data = read_bytes(path)
        if format == "json":
            return _from_json(decode(data, encoding))
        if not data.strip():  # as a finder leaves it that found none
            return Complexes(complexes=(), notes=("The file is empty.",))
        if format in (None, "lines") and data.startswith(DECLARATION.encode()):
            rows = rows_of(split_rows(decode(data, "utf-8"), separator="\t"))
            return Complexes(complexes=nested([*map(Complex, rows)]))
        data = data.replace(b"\n#Complex ac", b"\nComplex ac")  # no comment, even below a title
        return from_grid(to_grid(data, sheet=sheet, encoding=encoding), format, **wishes)


def from_grid(
    grid: Grid, format: str | None, organism: str | None = None, identifiers: str | None = None
) -> Complexes:
    """Return the complexes in rows of text, with notes on what was chosen."""
    rows, notes = rows_of(grid), [*grid.notes]
    if format == "gmt" and grid.separator == " " and len(rows[0]) > 1:
        raise MultiscaleError("GMT separates its fields with tabs, not spaces. Put tabs in.")
    marks = {cell for row in rows[1:] for cell in row[1:] if "members" not in rows[0]}
    if format is None and len(rows) > 2 < len(rows[0]) and {"1"} <= marks <= {"", "0", "1"}:
        raise MultiscaleError(f"It is a table of 0 and 1. {UNCLEAR}")
    if format in (None, "table") and (table := _headed(grid, rows)):
        found = read_table(*table, notes, organism, identifiers)
    elif organism or identifiers:
        raise MultiscaleError("It has no known header. Leave out `organism` and `identifiers`.")
    else:
        found = [Complex(part, name=name) for name, part in _listed(rows, format, notes)]
    found = [attrs.evolve(each, members=each.members - {""}) for each in found]
    if failed := [str(x) for each in found for x in each.members if re.match(FAILED_CELL, str(x))]:
        raise MultiscaleError(f"A member is the spreadsheet error {failed[0]}. Mend that cell.")
    is_export = {*MEASURES} < {*grid.row(0)}  # whose header stands alone if nothing was found
    if not (kept := [each for each in found if each.members]) and (found or not is_export):
        raise MultiscaleError("It names no complex with members. Check what wrote it.")
    if len(kept) < len(found):
        notes.append(f"Skipped {counted(len(found) - len(kept), 'row')} without members.")
    return Complexes(complexes=nested(kept), notes=tuple(notes))


def _headed(grid: Grid, rows: list[Row]) -> tuple[Row, list[Row]] | None:
    """Return a known header, which may follow titles or start with #, and the rows under it."""
    for at, row in enumerate(rows[:10]):
        # Among the titles of many uneven columns, some may speak of subunits and complexes.
        are_lists = len(row) > max(9, 2 * sum(map(bool, rows[-1]))) and hangs(rows[at:])
        if is_header(row, rows[at + 1 :]) and not are_lists:
            return row, rows[at + 1 :]
    last = "".join(grid.comments[-1:]).lstrip("# ")
    row = [cell.strip('" ') for cell in last.split(grid.separator.strip(" ") or "\t")]
    return (row, rows) if len(row) > 1 and is_header(row, rows) else None


def _listed(rows: list[Row], format: str | None, notes: list[str]) -> list[tuple[str, Row]]:
    """Return the name and the members of each complex in rows without a header."""
    # R fills short rows with NA, which elsewhere may be a gene.
    if len({*map(len, rows)}) == 1 and (format != "gmt" or ["NA"] * 2 in [r[-2:] for r in rows]):
        for row in rows:
            while len(row) > 1 and row[-1].lower() in MISSING:
                row.pop()
    while format != "lines" and len(rows[0]) == 1 < max(map(len, rows)) and " " in rows[0][0]:
        notes.append(f"Skipped the title {rows.pop(0)[0]!r}.")
    if format is None:
        _refuse_interactions(rows)
    if format == "gmt" or (format is None and _is_described(rows)):
        return _from_gmt(rows, notes)
    if format == "columns" or (format is None and is_by_column(rows)):
        rows = [column for column in columns_of(rows) if column]
        notes.append("Each column was read as a complex.")
    elif format != "lines":
        if any(re.fullmatch(HEADING, cell) for cell in rows[0]) and not _split_at_colon(rows[0]):
            raise MultiscaleError(UNCLEAR)
        # A header of unknown words, or pandas' numbers, is the only row without a member's code.
        if rows[1:] and [row for row in rows if all(map(WORD.search, row))] == rows[:1]:
            notes.append(f"Skipped the header {' '.join(rows.pop(0))!r:.60}.")
        if pairs := _from_pairs(rows, notes):
            return pairs
        # Without a header, lists of members may only stand alone or after a name.
        inner = [" ".join(row if len(row) > 2 else row[:-1]) for row in rows]
        if format == "table" or mostly(inner, ";"):
            raise MultiscaleError(UNCLEAR)
    return [("", row) for row in _split(rows)] if format == "lines" else _titled(rows, notes)


def _titled(rows: list[Row], notes: list[str]) -> list[tuple[str, Row]]:
    """Part each row's members from the title and the numbers that may stand beside them."""
    rows = titled if all(titled := [_split_at_colon(row) for row in rows]) else rows
    firsts, rests = [row[0] for row in rows], [row[1:] for row in rows]
    for end in (0, -1):
        if all(rest[1:] and is_number(rest[end]) and not is_number(rest[~end]) for rest in rests):
            numbers = [rest.pop(end) for rest in rests]
            notes.append(f"A column of numbers, such as {numbers[0]}, was left out.")
    are_lists = max(map(len, rests)) == 1 and mostly([row[-1] for row in rows], r"[\s,;]")
    if not (are_lists or are_titles(firsts, [cell for rest in rests for cell in rest])):
        rows = [[first, *rest] for first, rest in zip(firsts, rests, strict=True)]
        return [("", row) for row in _split(rows)]
    notes.append(f"First cells, such as {firsts[0]!r}, were read as names, not as members.")
    return [(x.removesuffix(":"), rest) for x, rest in zip(firsts, _split(rests), strict=True)]


def _split(rows: list[Row]) -> list[Row]:
    return split_lists(["".join(row) for row in rows]) if max(map(len, rows)) == 1 else rows


def _refuse_interactions(rows: list[Row]) -> None:
    is_weighted = all(len(r) == 3 and is_number(r[2]) and not is_number(r[1]) for r in rows[1:])
    is_linked = is_weighted and not {r[0] for r in rows[1:]}.isdisjoint(r[1] for r in rows[1:])
    is_linked |= is_weighted and mostly([row[-1] for row in rows], r"^-?\d*[.,]\d+$")
    is_headed = len({*map(len, rows)}) == 1 and end_columns(rows[0])
    if len(rows) > 1 and (is_linked or (is_headed and not end_columns(rows[1]))):
        raise MultiscaleError(f"It lists interactions, not complexes.{OR_LINES * (not is_headed)}")


def _is_described(rows: list[Row]) -> bool:
    """Tell GMT by its second field, which is empty, "na", an address or a phrase."""
    if min(map(len, rows)) < 3 or len({row[0] for row in rows}) < len(rows):
        return False
    described = mostly([row[1] for row in rows], r"^$|^(?i:na)$|://|\s")
    return described and not mostly([cell for row in rows for cell in row[2:]], r"\s")


def _from_gmt(rows: list[Row], notes: list[str]) -> list[tuple[str, Row]]:
    """Read GMT. Some leave out the description, so that unrelated genes stand in its place."""
    genes = [r[1] for r in rows if r[1:] and r[1] != r[0] and re.fullmatch(r"[A-Z][-A-Z\d]*", r[1])]
    if len(genes) > 0.9 * len(rows) and len({re.sub(r"\d", "", gene) for gene in genes}) > 1:
        notes.append("The second field was read as a member, not as a description.")
        return [(row[0], row[1:]) for row in rows]
    return [(row[0], row[2:]) for row in rows]


def _from_pairs(rows: list[Row], notes: list[str]) -> list[tuple[str, Row]]:
    """Return the complexes in rows that each pair a member with its complex, if these do."""
    ((width, count),) = Counter(map(len, rows)).most_common(1)
    columns = list(zip(*(row for row in rows if len(row) == width), strict=True))
    sizes = [len({*column}) for column in columns]
    # In a list of dimers or trimers, the columns share names or repeat none.
    if width not in (2, 3) or count < 0.9 * len(rows) or min(sizes) == count:
        return []
    if any({*a} & {*b} for a, b in combinations(columns, 2)):
        return []
    *others, member = sorted(range(width), key=lambda at: (sizes[at], -at))
    others = [at for at in others if sizes[at] > 1] or others
    titled = [at for at in others if are_titles(columns[at], columns[member])]
    group = max(titled or others, key=lambda at: mostly(columns[at], r"\s"))
    if not titled and width == 3 and (count < 10 or 2 * min(sizes) > count):
        return []
    if not titled and sizes[group] > 0.4 * sizes[member]:
        raise MultiscaleError(UNCLEAR + OR_LINES)
    found: dict[str, tuple[str, Row]] = {}
    for row in rows:
        if len(row) != width:
            raise MultiscaleError(f"{' '.join(row)!r} does not have the {width} cells of others.")
        found.setdefault(folded(row[group]), (row[group], []))[1].extend(row[member].split(";"))
    notes.append(f"Column {member + 1} was read as members, and {group + 1} as their complexes.")
    return list(found.values())


def _split_at_colon(row: Row) -> Row:
    """Return "Arp2/3 complex: A B" as its title and members, or nothing if it has no such title."""
    found = re.fullmatch(r"(?s)(.*?:)(?:\s+(.*))?", "\t".join(row))
    return [found[1].replace("\t", " "), *(found[2] or "").split("\t")] if found else []


def _from_json(text: str) -> Complexes:
    """Read lists of names, lists by name, or the document that `export` writes."""
    try:
        data = msgspec.json.decode(text)
        document = data if isinstance(data, dict) and "complexes" in data else {"complexes": data}
        if isinstance(records := document["complexes"], dict):
            records = [{"name": name, "members": members} for name, members in records.items()]
        found = [
            Complex(
                hashable(msgspec.convert(record["members"], list[str | int | float | list[Any]])),
                name=str(record.get("name", "")),
                **{key: record.get(key) for key in MEASURES},
            )
            for record in (row if isinstance(row, dict) else {"members": row} for row in records)
        ]
        origin = {key: document[key] for key in ORIGIN if key in document}
        return Complexes(complexes=nested(found), notes=(*document.get("notes", ()),), **origin)
    except (KeyError, RecursionError, TypeError, ValueError) as error:
        raise MultiscaleError(f"It is not JSON of groups: {error}. Give lists of names.") from None
