"""Tables of complexes under a header: a row for each complex, or for each of its proteins."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import attrs

from multiscale.errors import MultiscaleError, unknown
from multiscale.io.networks.vocabulary import words
from multiscale.io.text import FAILED_CELL
from multiscale.model.complex import Complex
from multiscale.model.network import counted

Row = list[str]
Reading = tuple[list[Complex], tuple[str, ...]]

# Words that head a column of lists of members, of single members, and of complexes.
MANY = {"members", "subunits", "proteins", "genes", "nodes", "components", "symbols", "molecules"}
ONE = {"member", "subunit", "protein", "gene", "node", "orf", "symbol", "uniprot", "accession"}
GROUP = {"complex", "complexes", "cluster", "module", "community", "group", "set", "term"}
NOT_NAMES = {"comment", "description", "synonyms", "method", "number", "count", "n", "num", "size"}
IDENTIFIERS = {"symbol": {"gene", "symbol"}, "uniprot": {"uniprot"}, "entrez": {"entrez"}}
MEASURES = ("score", "density", "p_value", "q_value")
MISSING = {"None", "NA", "N/A", "NaN", "null", "NULL", "-"}
# As the Complex Portal writes it: P04637(4).
STOICHIOMETRY = re.compile(r"\(\d+\)$")
HUMAN = ("human", "homo sapiens", "9606")


@attrs.frozen(kw_only=True)
class Selection:
    """What to take from a table that holds several organisms or kinds of identifier."""

    organism: str | None = None
    identifiers: str | None = None


def is_header(row: Row, below: list[Row]) -> bool:
    """Tell whether a row names a column of members, and so heads the rows below it."""
    # Members may be called "protein1" and "SET", and a title may speak of proteins and complexes.
    columns = [at for at in _member_columns(row) if not re.search(r"\d", row[at])]
    if not columns or max(map(len, below), default=0) > len(row):
        return False
    return bool(_group_columns(row)) or row[columns[0]].lower() in MANY


def read(header: Row, rows: list[Row], selection: Selection) -> Reading:
    """Return the complexes in the rows under a header, and notes on what was chosen."""
    rows = [row + [""] * (len(header) - len(row)) for row in rows if row != header]
    rows, notes = _of_one_organism(header, rows, selection.organism)
    column = _chosen_members(header, selection.identifiers)
    cells = ["" if row[column] in MISSING else row[column] for row in rows]
    groups = _group_columns(header)
    plural = bool(_columns([header[column]], MANY, set())) or _are_lists(cells, rows, groups)
    members = split_lists(cells) if plural else [re.split(r"\s*;\s*", cell) for cell in cells]
    if len(_member_columns(header)) > 1:
        notes += (f"Members were read from the column {header[column]!r}.",)
        # CORUM writes "None" for a subunit that lacks one kind of identifier.
        members = [[name for name in part if name != "None"] for part in members]

    ids = [at for at in groups if "id" in _words(header[at])]
    labels = [at for at in groups if at not in ids] or ids
    names = [row[labels[0]] if labels else "" for row in rows]
    if not groups or (plural and any(len(part) > 1 for part in members)):
        complexes, skipped = collect(zip(names, members, strict=True))
        filled = [row for row, part in zip(rows, members, strict=True) if any(part)]
        complexes = [_measured(*pair, header) for pair in zip(complexes, filled, strict=True)]
    else:
        keys = [folded(row[(ids or labels)[0]]) for row in rows]
        if rows and not keys[0]:
            raise MultiscaleError(
                f"The first row has no {header[(ids or labels)[0]]!r}. Fill it in."
            )
        complexes, skipped = collect(_grouped(keys, names, members))
    return complexes, notes + skipped


def collect(named: Iterable[tuple[str, Row]]) -> Reading:
    """Return a complex for each name and its cells, and a note on those without members."""
    found, empty = [], 0
    for name, cells in named:
        for cell in cells:
            if re.match(FAILED_CELL, cell):
                raise MultiscaleError(f"A member is the spreadsheet error {cell}. Mend that cell.")
        if any(cells):
            found.append(Complex(filter(None, cells), name=name))
        else:
            empty += 1
    return found, (f"Skipped {counted(empty, 'row')} without members.",) if empty else ()


def split_lists(cells: Sequence[str]) -> list[Row]:
    """Split a column of lists at the separator that it uses, or else at blanks."""
    # A bar may be part of a name, as in sp|P04637.
    marks = [mark for mark in ";," if any(mark in cell for cell in cells)]
    if not marks and any("|" in cell for cell in cells):
        return [[STOICHIOMETRY.sub("", part).strip() for part in cell.split("|")] for cell in cells]
    separators = (
        next((m for m in marks if m in cell), marks[0]) if marks else None for cell in cells
    )
    pairs = zip(cells, separators, strict=True)
    return [[part.strip() for part in cell.split(separator)] for cell, separator in pairs]


def folded(label: str) -> str:
    """Return a label in the form that its different typings share."""
    return " ".join(unicodedata.normalize("NFKC", label).casefold().split()).rstrip(".")


def _are_lists(cells: Row, rows: list[Row], groups: list[int]) -> bool:
    """Tell lists under a heading in the singular: each complex has one row, with separators."""
    one_row_each = all(len({row[at] for row in rows}) == len(rows) for at in groups[:1])
    return one_row_each and 2 * sum(bool(re.search(r"[,|\s]", cell)) for cell in cells) > len(cells)


def _words(heading: str) -> set[str]:
    return set(
        words(re.sub("(?i)(uniprot|complex(?=id|name))", lambda m: f"{m[0].lower()} ", heading))
    )


def _columns(header: Row, wanted: set[str], unwanted: set[str]) -> list[int]:
    named = map(_words, header)
    return [at for at, name in enumerate(named) if name & wanted and not name & unwanted]


def _member_columns(header: Row) -> list[int]:
    return _columns(header, MANY, NOT_NAMES) or _columns(header, ONE, NOT_NAMES | GROUP)


def _group_columns(header: Row) -> list[int]:
    plain = [at for at, name in enumerate(header) if name.lower() in ("id", "name")]
    return _columns(header, GROUP, NOT_NAMES | MANY) or plain


def _grouped(keys: Row, names: Row, members: list[Row]) -> Iterable[tuple[str, Row]]:
    joined: dict[str, tuple[str, Row]] = {}
    current = ""
    for key, name, part in zip(keys, names, members, strict=True):
        # Below a merged cell, the complex's name is left blank.
        current = key or current
        joined.setdefault(current, (name, []))[1].extend(part)
    return joined.values()


def _measured(found: Complex, row: Row, header: Row) -> Complex:
    """Add the numbers that `export` writes beside the members."""
    measures: dict[str, Any] = {
        name: float(cell.replace(",", "."))
        for name, cell in zip(header, row, strict=True)
        if name in MEASURES and re.fullmatch(r"-?\d+([.,]\d+)?([eE][-+]?\d+)?", cell)
    }
    return attrs.evolve(found, **measures)


def _chosen_members(header: Row, identifiers: str | None) -> int:
    columns = _member_columns(header)
    kinds = {
        kind: at
        for kind, marks in IDENTIFIERS.items()
        for at in reversed(_columns(header, marks, NOT_NAMES))
        if at in columns
    }
    if identifiers is None:
        # A column headed ORF is a yeast table's own key.
        return (
            columns[0] if "orf" in _words(header[columns[0]]) else kinds.get("symbol", columns[0])
        )
    choices = kinds | {header[at]: at for at in columns}
    if identifiers not in choices:
        raise unknown("identifiers", identifiers, choices)
    return choices[identifiers]


def _of_one_organism(
    header: Row, rows: list[Row], organism: str | None
) -> tuple[list[Row], tuple[str, ...]]:
    columns = [at for at, name in enumerate(header) if name.lower() in ("organism", "species")]
    spelled = {folded(row[at]): row[at] for at in columns[:1] for row in reversed(rows)}
    if organism == "all" or (organism is None and len(spelled) < 2):
        return rows, ()
    wanted = HUMAN if organism is None else [folded(organism)]
    chosen = next((name for name in wanted if name in spelled), None)
    if chosen is None:
        if organism is not None:
            raise unknown("organism", organism, spelled.values())
        raise MultiscaleError(
            f"It holds {', '.join(spelled.values())}. Choose one with `organism`."
        )
    kept = [row for row in rows if folded(row[columns[0]]) == chosen]
    others = counted(len(rows) - len(kept), "row")
    return kept, (f"Only {spelled[chosen]} was read, not {others} of other organisms.",)
