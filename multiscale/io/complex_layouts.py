"""The ways in which rows of text hold complexes, and how to tell them apart."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

import attrs

from multiscale.errors import MultiscaleError, unknown
from multiscale.io.grid import Grid
from multiscale.io.output import unguarded
from multiscale.io.text import FAILED_CELL
from multiscale.io.vocabulary import words
from multiscale.model.complex import Complex
from multiscale.model.network import counted

Row = list[str]
Reading = tuple[list[Complex], tuple[str, ...]]

LAYOUTS = ("lines", "gmt", "table")
MOST_TITLE_ROWS = 10
# Words that head a column of lists of members, of single members, and of complexes.
MANY = {"members", "subunits", "proteins", "genes", "nodes", "components", "symbols"}
ONE = {"member", "subunit", "protein", "gene", "node", "orf", "symbol", "uniprot", "accession"}
GROUP = {"complex", "complexes", "cluster", "module", "community", "group", "set", "term"}
NOT_NAMES = {"comment", "description", "synonyms", "method", "number", "count", "n", "num", "size"}
IDENTIFIERS = {"symbol": {"gene", "symbol"}, "uniprot": {"uniprot"}, "entrez": {"entrez"}}
MEASURES = ("score", "density", "p_value")
MISSING = {"None", "NA", "N/A", "NaN", "null", "NULL", "-"}
LABEL = re.compile(r"(?i)(complex|cluster|module|cpx|c)[-_ ]?\d+|.+:")


@attrs.frozen(kw_only=True)
class Selection:
    """What to take from a table that holds several organisms or kinds of identifier."""

    organism: str | None = None
    identifiers: str | None = None


def from_rows(grid: Grid, layout: str | None, selection: Selection) -> Reading:
    """Return the complexes in these rows, and notes on what was chosen."""
    rows = [[unguarded(cell) for cell in row] for row in grid.rows()]
    if layout in (None, "table"):
        for at, row in enumerate(rows[:MOST_TITLE_ROWS]):
            if _is_header(row, rows[at + 1 :]):
                return _from_table(row, rows[at + 1 :], selection)
    if selection != Selection():
        raise MultiscaleError(
            "It has no header that names an organism or a kind of identifier. "
            "Leave out `organism` and `identifiers`."
        )
    rows = _without_padding(rows)
    while layout != "lines" and _is_title(rows[0], rows[1:]):
        rows = rows[1:]
    if layout == "gmt" or (layout is None and _looks_like_gmt(rows)):
        if grid.separator == " " and any(len(row) > 1 for row in rows):
            raise MultiscaleError("GMT separates its fields with tabs, not spaces. Put tabs in.")
        return _complexes((row[0], row[2:]) for row in rows), ()
    if layout != "lines" and (header := _guessed_header(rows)):
        return _from_table(header, rows, selection)
    if layout == "table":
        raise _needs_header()
    if layout is None and _starts_with_names(rows):
        lists = all(len(row) <= 2 for row in rows)
        members = _split([row[1] if row[1:] else "" for row in rows]) if lists else None
        named = zip(rows, members or [row[1:] for row in rows], strict=True)
        return _complexes((row[0].removesuffix(":"), names) for row, names in named), ()
    if all(len(row) == 1 for row in rows):
        rows = _split([row[0] for row in rows])
    return _complexes(("", row) for row in rows), ()


def _complexes(named: Iterable[tuple[str, Row]]) -> list[Complex]:
    found = []
    for name, cells in named:
        for cell in cells:
            if re.match(FAILED_CELL, cell):
                raise MultiscaleError(f"A member is the spreadsheet error {cell}. Mend that cell.")
        if members := set(cells) - {""}:
            found.append(Complex(members, name=name))
    return found


def _without_padding(rows: list[Row]) -> list[Row]:
    """Drop the NA with which R and its like fill short rows. Elsewhere NA may be a gene."""
    if len({len(row) for row in rows}) == 1:
        for row in rows:
            while len(row) > 1 and row[-1] in MISSING:
                row.pop()
    return rows


def _split(cells: Sequence[str]) -> list[Row]:
    """Split a column of lists at the separator that it uses, or else at blanks."""
    separator = next((mark for mark in ";,|" if any(mark in cell for cell in cells)), None)
    return [[part.strip() for part in cell.split(separator)] for cell in cells]


def _columns(header: Row, wanted: set[str], unwanted: set[str]) -> list[int]:
    named = [set(words(re.sub("(?i)uniprot(kb)?", "uniprot ", name))) for name in header]
    return [at for at, name in enumerate(named) if name & wanted and not name & unwanted]


def _member_columns(header: Row) -> list[int]:
    return _columns(header, MANY, NOT_NAMES) or _columns(header, ONE, NOT_NAMES | GROUP)


def _group_columns(header: Row) -> list[int]:
    others = NOT_NAMES | MANY | ONE
    plain = [at for at, name in enumerate(header) if name.lower() in ("id", "name")]
    return _columns(header, GROUP, others) or plain


def _is_header(row: Row, below: list[Row]) -> bool:
    # Members may be called "protein1" and "SET", and a title may speak of proteins and complexes.
    columns = [at for at in _member_columns(row) if not re.search(r"\d", row[at])]
    if not columns or max(map(len, below), default=0) > len(row):
        return False
    return bool(_group_columns(row)) or row[columns[0]].lower() in MANY


def _is_title(row: Row, below: list[Row]) -> bool:
    """Tell a lone phrase above rows of cells from a complex of one protein."""
    return len(row) == 1 and " " in row[0] and any(len(other) > 1 for other in below)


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


def _guessed_header(rows: list[Row]) -> Row | None:
    """Return a header for rows that pair a protein with a complex, or None if they do not."""
    if len({len(row) for row in rows}) > 1 or len(rows[0]) not in (2, 3):
        return None
    columns = list(zip(*rows, strict=True))
    values = [set(column) for column in columns]
    counts = [len(distinct) for distinct in values]
    # In a list of dimers or trimers, the columns share names or repeat few.
    if min(counts) == len(rows) or any(a & b for a, b in pairwise(values)):
        return None
    phrases = [at for at, column in enumerate(columns) if _mostly(column, r"\s")]
    labels = phrases or [at for at, column in enumerate(columns) if all(map(LABEL.match, column))]
    if not labels and len(columns) == 3 and (len(rows) < 10 or 2 * min(counts) > len(rows)):
        return None
    group = min(labels or range(len(columns)), key=counts.__getitem__)
    member = max((at for at in range(len(columns)) if at != group), key=counts.__getitem__)
    if not labels and counts[group] > 0.7 * counts[member]:
        raise _needs_header()
    header = [""] * len(columns)
    header[group], header[member] = "complex name", "protein"
    # A third column that never splits one of its values between names is the complexes' id.
    for at in {*range(len(columns))} - {group, member}:
        if len({*zip(columns[at], columns[group], strict=True)}) == counts[at] < counts[member]:
            header[at] = "complex id"
    return header


def _needs_header() -> MultiscaleError:
    return MultiscaleError(
        "It is not clear which column holds the complexes. Add a header with the names "
        '"complex" and "protein", or give format="lines" if each line is one complex.'
    )


def _from_table(header: Row, rows: list[Row], selection: Selection) -> Reading:
    """Read a table with a row for each complex, or for each protein of each complex."""
    rows = [row + [""] * (len(header) - len(row)) for row in rows if row != header]
    rows, notes = _of_one_organism(header, rows, selection.organism)
    column = _chosen_members(header, selection.identifiers)
    if len(_member_columns(header)) > 1:
        notes += (f"Members were read from the column {header[column]!r}.",)
    cells = ["" if row[column] in MISSING else row[column] for row in rows]
    listed = _columns([header[column]], MANY, set()) or any(";" in cell for cell in cells)
    members = _split(cells) if listed else [[cell] for cell in cells]
    if len(_member_columns(header)) > 1:
        # CORUM writes "None" for a subunit that lacks one kind of identifier.
        members = [[name for name in part if name != "None"] for part in members]

    groups = _group_columns(header)
    ids = [at for at in groups if "id" in words(header[at])]
    names = [at for at in groups if at not in ids] or ids
    joined: dict[object, tuple[str, Row]] = {}
    key: object = None
    for number, (row, part) in enumerate(zip(rows, members, strict=True)):
        # Below a merged cell, the complex's name is left blank.
        key = number if listed else row[(ids or names)[0]] or key
        joined.setdefault(key, (row[names[0]] if names else "", []))[1].extend(part)
    complexes = _complexes(joined.values())
    if listed and len(complexes) == len(rows):
        complexes = [_measured(*pair, header) for pair in zip(complexes, rows, strict=True)]
    return complexes, notes


def _measured(found: Complex, row: Row, header: Row) -> Complex:
    """Add the numbers that `export` writes beside the members."""
    for name, cell in zip(header, row, strict=True):
        if name in MEASURES and re.fullmatch(r"-?\d+([.,]\d+)?([eE][-+]?\d+)?", cell):
            found = attrs.evolve(found, **{name: float(cell.replace(",", "."))})  # type: ignore[arg-type]
    return found


def _chosen_members(header: Row, identifiers: str | None) -> int:
    columns = _member_columns(header)
    kinds = {
        kind: at
        for kind, marks in IDENTIFIERS.items()
        for at in reversed(_columns(header, marks, NOT_NAMES))
        if at in columns
    }
    if identifiers is None:
        return kinds.get("symbol", columns[0])
    choices = kinds | {header[at]: at for at in columns}
    if identifiers not in choices:
        raise unknown("identifiers", identifiers, choices)
    return choices[identifiers]


def _of_one_organism(
    header: Row, rows: list[Row], organism: str | None
) -> tuple[list[Row], tuple[str, ...]]:
    columns = [at for at, name in enumerate(header) if name.lower() in ("organism", "species")]
    counts = Counter(row[at] for at in columns[:1] for row in rows)
    if organism == "all" or (organism is None and len(counts) < 2):
        return rows, ()
    by_name = {name.lower(): name for name in counts}
    chosen = by_name.get((organism or "human").lower())
    if chosen is None:
        if organism is not None:
            raise unknown("organism", organism, counts)
        raise MultiscaleError(f"It holds {', '.join(counts)}. Choose one with `organism`.")
    others = counted(len(rows) - counts[chosen], "row")
    note = f"Only {chosen} was read, without {others} of other organisms; see `organism`."
    return [row for row in rows if row[columns[0]] == chosen], (note,)
