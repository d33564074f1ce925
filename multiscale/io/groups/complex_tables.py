"""Tables of complexes under a header: a row for each complex, or for each of its members."""

import re
from collections.abc import Hashable
from typing import Any

from multiscale.errors import MultiscaleError, unknown
from multiscale.io.cells import MISSING
from multiscale.io.groups.listings import Row
from multiscale.io.groups.matching import folded
from multiscale.io.vocabulary import words
from multiscale.model.complex import Complex

ONE = r"\b(member|subunit|protein|gene|genename|node|symbol|orf|uni ?prot\w*|accession)s?\b"
MANY = r"\b((member|subunit|protein|gene|node|symbol|component|molecule)s|participant list)\b"
GROUP = r"\b(complex(es|id|name)?|cluster|module|community|group|set|term)\b(?! \d+$)"
NO_NAMES = r"\b(comment|description|synonyms|method|number|count|n|num|size|score|confidence)\b"
MEASURES = ("score", "density", "p_value", "q_value")
KINDS = {"symbol": "gene|symbol", "uniprot": "uni ?prot|participant", "entrez": "entrez"}
# In a cell, members are divided by one mark; a name that holds it has quotes, as in CSV.
MEMBER = r"""\s*(?:"((?:[^"]|"")*)"|'([^']*)'|([^{0}\n]+))\s*(?=[{0}\n]|$)"""


def is_header(row: Row, below: list[Row]) -> bool:
    """Tell whether a row names a column of members, and so heads the rows below it."""
    members, groups = _roles(row)
    fits = max(map(len, below), default=0) <= len(row) or (groups, members) == ([0], [1])
    return bool(members and fits and (groups or re.fullmatch(MANY, row[members[0]].lower())))


def read_table(
    header: Row, rows: list[Row], notes: list[str], organism: str | None, identifiers: str | None
) -> list[Complex]:
    """Return the complexes in the rows under a header, and add to `notes` what was chosen."""
    rows = [row + [""] * (len(header) - len(row)) for row in rows if row != header]
    rows = _of_one_organism(header, rows, notes, organism)
    columns, groups = _roles(header)
    column = _chosen(header, rows, columns, identifiers)
    ids = [at for at in groups if header[at].lower().rstrip("_ ").endswith("id")]
    titles = [at for at in groups if at not in ids] or ids
    keys = [folded(row[(ids or titles)[0]]) if groups else "" for row in rows]
    cells = ["" if row[column].lower() in MISSING else row[column] for row in rows]
    is_plural = bool(_find([header[column]], MANY)) or len({*keys}) == len(keys)
    members = split_lists(cells, ";,| " if is_plural else ";")
    if all(re.fullmatch(rf"|{ONE} \d+", " ".join(words(name))) for name in header[column + 1 :]):
        members = [part + row[column + 1 :] for part, row in zip(members, rows, strict=True)]
    if len(columns) > 1 and not header[column][-1].isdigit():
        notes.append(f"Members were read from the column {header[column]!r}.")
        # CORUM writes "None" for a subunit that lacks one kind of identifier.
        members = [[name for name in part if name.lower() != "none"] for part in members]
    if _find(header, "stoichiometry|participant list"):
        members = [_proteins(cell) for cell in cells]
        notes.append("Only proteins count as members, each of a set of paralogs among them.")

    is_row_each = not groups or (is_plural and any(len(part) > 1 for part in members))
    if not is_row_each and keys[:1] == [""]:
        raise MultiscaleError(f"The first row has no {header[(ids or titles)[0]]!r}. Fill it in.")
    found: dict[Hashable, tuple[Row, Row]] = {}
    key: Hashable = ""
    for at, row in enumerate(rows):
        key = at if is_row_each else keys[at] or key  # blank below a merged cell
        found.setdefault(key, (row, []))[1].extend(members[at])
    return [
        Complex(part, name=row[titles[0]] if titles else "", **_measures(header, row, is_row_each))
        for row, part in found.values()
    ]


def split_lists(cells: Row, marks: str = ";,| ") -> list[Row]:
    """Split each list at the first of the marks in it. Bars and blanks must be the only ones."""
    # Python's lists, as pandas saves them.
    cells = [re.sub(r"^[\[{]('.*'|[\d, ]+)[\]}]$", r"\1", cell) for cell in cells]
    used = [mark for mark in marks if any(mark in cell for cell in cells)] or [";"]
    used = [mark for mark in used if mark in ";,"] or [used[0].replace(" ", r"\s")]
    patterns = (MEMBER.format(next((m for m in used if m in cell), used[0])) for cell in cells)
    return [
        [a.replace('""', '"') or b or c.strip() for a, b, c in re.findall(pattern, cell)]
        for pattern, cell in zip(patterns, cells, strict=True)
    ]


def _find(header: Row, pattern: str) -> list[int]:
    names = enumerate(" ".join(words(name)) for name in header)
    return [at for at, name in names if re.search(pattern, name) and not re.search(NO_NAMES, name)]


def _roles(header: Row) -> tuple[list[int], list[int]]:
    """Return the columns that hold members, and those that name or number their complex."""
    many = _find(header, MANY)
    groups = [at for at in _find(header, GROUP) if at not in many]
    groups.sort(key=lambda at: "complex" not in header[at].lower())
    members = many + [at for at in _find(header, ONE) if at not in many + groups]
    groups = groups or [at for at in _find(header, r"\bid$|^name$") if at not in members]
    if not groups and len(header) == 2 and members == [0] == _find(header, "^node$"):
        return members, [1]
    return members, groups


def _chosen(header: Row, rows: list[Row], columns: list[int], identifiers: str | None) -> int:
    if identifiers is None:
        # A column of numbers may count the members. ORF is a yeast table's own key.
        columns = [at for at in columns if not all(row[at].isdigit() for row in rows)] or columns
        columns = [at for at in columns if at in _find(header, MANY)] or columns
        wishes = ("participant list", r"\borf", KINDS["symbol"], "")
        return next(at for wish in wishes for at in _find(header, wish) if at in columns)
    kinds = {k: at for k in KINDS for at in _find(header, KINDS[k])[::-1] if at in columns}
    if identifiers not in (choices := kinds | {name: at for at, name in enumerate(header)}):
        raise unknown("identifiers", identifiers, [*kinds, *(header[at] for at in columns)])
    return choices[identifiers]


def _proteins(cell: str) -> Row:
    """Return the proteins in the Complex Portal's P05750(1)|[P0CX29,P0CX30](1)|CHEBI:29105(2)."""
    names = re.findall(r"[^][|,\s]+", re.sub(r"\(\d+\)", "", cell))
    return [name for name in names if not re.match(r"(?i)CHEBI:|CPX-|EBI-|URS\w{10}", name)]


def _measures(header: Row, row: Row, is_row_each: bool) -> dict[str, Any]:
    """Return the numbers that `export` writes beside the members."""
    return {
        name: float(cell.replace(",", "."))
        for name, cell in zip(header, row, strict=False)
        if is_row_each and name in MEASURES
        if re.fullmatch(r"-?\d+([.,]\d+)?([eE][-+]?\d+)?", cell)
    }


def _of_one_organism(header: Row, rows: list[Row], notes: list[str], name: str | None) -> list[Row]:
    columns = _find(header, "^(organism|species)$")[:1]
    kinds = [folded(row[at]) for at in columns for row in rows]
    spelled = {kind: row[columns[0]] for kind, row in zip(kinds, rows, strict=False)}
    if name == "all" or (name is None and len(spelled) < 2):
        return rows
    wanted = {"human", "homo sapiens", "9606"} if name is None else {folded(name)}
    kept = [row for row, kind in zip(rows, kinds, strict=False) if kind in wanted]
    if not kept and name is not None:
        raise unknown("organism", name, spelled.values())
    if not kept:
        raise MultiscaleError(
            f"It holds {', '.join(spelled.values())}. Choose one with `organism`."
        )
    notes.append(f"Only {kept[0][columns[0]]} was read: {len(kept):,} of {len(rows):,} rows.")
    return kept
