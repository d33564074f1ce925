"""Reading and writing files of complexes."""

import csv
import io
import numbers
import re
from collections.abc import Hashable
from typing import Any

import msgspec

from multiscale.errors import MultiscaleError, unknown
from multiscale.io.files import PathLike, decode, naming, read_bytes, suffix_of
from multiscale.io.groups.complex_layouts import LAYOUTS, from_rows
from multiscale.io.groups.complex_tables import Selection, collect
from multiscale.io.output import (
    TABLE_SUFFIXES,
    atomic,
    guarded,
    output_suffix,
    unguarded,
    write_table,
)
from multiscale.io.text import split_rows, to_grid
from multiscale.model.complex import Complex, Complexes, nested

FORMATS = (*LAYOUTS, "json")
SUFFIXES = (".txt", ".gmt", *TABLE_SUFFIXES, ".json")
JSON_VERSION = 1
# Heads a .txt file whose lines could be taken for another layout.
DECLARATION = "# One complex a line, with tabs between the members"

Name = str | int | float | list[Any]


class Record(msgspec.Struct):
    """A complex in JSON. Its parent follows from the members, so it is not read."""

    members: list[Name]
    name: str = ""
    score: float | None = None
    density: float | None = None
    p_value: float | None = None
    q_value: float | None = None


class Document(msgspec.Struct):
    """The JSON that `as_data` makes. Later releases may add fields, but change none."""

    complexes: list[Record | list[Name]]
    method: str | None = None
    options: dict[str, Any] = {}
    seed: int | None = None
    notes: tuple[str, ...] = ()


def read(path: PathLike, format: str | None, selection: Selection) -> Complexes:
    """Return the complexes in a file."""
    if format is not None and format not in FORMATS:
        raise unknown("format of complexes", format, FORMATS)
    format = format or {".gmt": "gmt", ".json": "json"}.get(suffix_of(path))
    with naming(path):
        data = read_bytes(path)
        if format == "json":
            return _from_json(decode(data))
        if format in (None, "lines") and data.startswith(DECLARATION.encode()):
            rows = split_rows(decode(data), separator="\t").rows()
            complexes, notes = collect(("", list(map(unguarded, row))) for row in rows)
        else:
            complexes, notes = from_rows(to_grid(data), format, selection)
        if not complexes:
            raise MultiscaleError("It names no complex with members. Check what wrote it.")
        return Complexes(complexes=nested(complexes), notes=notes)


def write(found: Complexes, path: PathLike) -> None:
    """Write complexes in the format that the path's suffix names."""
    suffix = output_suffix(path, SUFFIXES)
    if suffix == ".json":
        with atomic(path) as draft:
            draft.write_bytes(msgspec.json.encode(as_data(found)) + b"\n")
    elif suffix in TABLE_SUFFIXES:
        frame = found.to_frame()
        frame["members"] = [";".join(_texts(each, ";", suffix)) for each in found.complexes]
        write_table(frame, path)
    else:
        text = _as_lines(found, suffix)
        if suffix == ".txt" and found.complexes and not _reads_back(text, found):
            text = f"{DECLARATION}\n{text}"
        with atomic(path) as draft:
            draft.write_text(text, encoding="utf-8", newline="")


def as_data(found: Complexes) -> dict[str, Any]:
    """Return the complexes and their origin as plain JSON data."""
    records = [each.record() for each in found]
    return {
        "format_version": JSON_VERSION,
        "method": found.method,
        "options": dict(found.options),
        "seed": found.seed,
        "notes": list(found.notes),
        "complexes": [{**each, "members": list(map(_plain, each["members"]))} for each in records],
    }


def _from_json(text: str) -> Complexes:
    try:
        data = msgspec.json.decode(text)
        if isinstance(data, list):
            data = {"complexes": data}
        elif isinstance(data, dict) and "complexes" not in data:
            data = {"complexes": [{"name": name, "members": row} for name, row in data.items()]}
        fields = msgspec.structs.asdict(msgspec.convert(data, Document))
        records = [Record(row) if isinstance(row, list) else row for row in fields.pop("complexes")]
        complexes = [
            Complex(**{**msgspec.structs.asdict(row), "members": map(_hashable, row.members)})
            for row in records
        ]
    except (msgspec.MsgspecError, RecursionError, TypeError) as error:
        raise MultiscaleError(
            f"It is not JSON of complexes: {error}. Give a list of lists of names."
        ) from None
    return Complexes(complexes=nested(complexes), **fields)


def _plain(node: Hashable) -> object:
    if isinstance(node, tuple):
        return list(map(_plain, node))
    if isinstance(node, numbers.Integral):
        return int(node)
    return float(node) if isinstance(node, float) else str(node)


def _hashable(name: Any) -> Any:
    return tuple(map(_hashable, name)) if isinstance(name, list) else name


def _texts(group: Complex, separator: str, suffix: str) -> list[str]:
    texts = [str(member) for member in group]
    for text in texts:
        if not text.strip() or re.search(f"[{separator}\r\n]", text):
            raise MultiscaleError(f"A {suffix} file cannot hold the name {text!r}. Write JSON.")
    return texts


def _as_lines(found: Complexes, suffix: str) -> str:
    text = io.StringIO()
    plain = csv.writer(text, delimiter="\t", lineterminator="\n")
    quoting = csv.writer(text, plain.dialect, quoting=csv.QUOTE_ALL)
    for each in found.complexes:
        head = [each.name, found.method or "na"] if suffix == ".gmt" else []
        row = [guarded(cell) for cell in head + _texts(each, "\t", suffix)]
        # Unquoted, such a line would read as a comment.
        (quoting if re.match("[#%]|//|```", "".join(row[:1])) else plain).writerow(row)
    return text.getvalue()


def _reads_back(text: str, found: Complexes) -> bool:
    try:
        read_back = from_rows(split_rows(text), None, Selection())[0]
    except (MultiscaleError, UnicodeError):
        return False
    return [each.members for each in read_back] == [{*map(str, each)} for each in found.complexes]
