"""Numbers as people and spreadsheets write them."""

import math
import re
import unicodedata
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from multiscale.errors import MultiscaleError
from multiscale.io.grid import Grid, Texts, matches, to_numpy
from multiscale.model.arrays import Floats, Integers

NUMBER = re.compile(r"[-+−]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?")
PLAIN = re.compile(r"[0-9]+(?:\.[0-9]*)?")
MISSING = frozenset({"", "-", "?", "na", "n/a", "#n/a", "nan", "none", "null", "<na>"})
BLANKS = "[ '’]"
# For each decimal mark, the numbers that use it, with or without marks between thousands.
STYLES = {
    point: re.compile(
        rf"[-+]?(\d*|[1-9]\d{{0,2}}(([{group}]|{BLANKS})\d{{3}})+)([{point}]\d*)?([eE][-+]?\d+)?"
    )
    for point, group in (".,", ",.")
}


def is_number(cell: str) -> bool:
    """Tell whether a cell looks like a number, with a decimal point or comma."""
    return NUMBER.fullmatch(cell) is not None


def to_integer(cell: str, line: int, what: str) -> int:
    """Return a count or position, which has no sign."""
    if not (cell.isascii() and cell.isdigit() and len(cell) <= 18):
        raise MultiscaleError(f"Line {line} has {cell!r:.40} where {what} belongs. Correct it.")
    return int(cell)


def to_weight(cell: str, line: int) -> float:
    """Return a weight from a format that prescribes the decimal point."""
    weight = float(cell) if PLAIN.fullmatch(cell) else _parse(cell, ".")
    if not math.isfinite(weight) or "," in cell:
        raise _not_a_weight(cell, line)
    return weight


def read_weights(grid: Grid, columns: Sequence[int] | Integers, *, empty: str = "") -> Floats:
    """Return the numbers in some columns, row after row. An empty cell is read as `empty`."""
    texts = grid.columns(columns)
    if empty:
        texts = pc.replace_substring_regex(texts, "^$", empty)
    lines = np.repeat(grid.lines, len(columns))
    try:
        values: Floats = to_numpy(texts.cast(pa.float64()))
    except pa.ArrowInvalid:
        values = _parse_styled(texts, lines, grid.separator)
    for bad in np.flatnonzero(~np.isfinite(values))[:1]:
        raise _not_a_weight(texts[bad].as_py(), lines[bad])
    if grid.separator == ";":
        _refuse_thousands_points(texts, lines)
    return values


def _parse_styled(texts: Texts, lines: Integers, separator: str) -> Floats:
    """Parse numbers with decimal commas or marks between thousands, all in one style."""
    encoded = texts.dictionary_encode()
    codes, typed = to_numpy(encoded.indices), encoded.dictionary.to_pylist()
    cells = [unicodedata.normalize("NFKC", cell).replace("−", "-") for cell in typed]

    def place(index: int) -> tuple[str, int]:
        return typed[index], lines[np.argmax(codes == index)]

    readings = {point: np.array([_parse(cell, point) for cell in cells]) for point in STYLES}
    failures = {point: np.flatnonzero(np.isnan(values)) for point, values in readings.items()}
    if all(len(failed) for failed in failures.values()):
        neither = np.intersect1d(failures["."], failures[","])
        raise _not_a_weight(
            *place((neither if len(neither) else min(failures.values(), key=len))[0])
        )
    fitting = [point for point, failed in failures.items() if not len(failed)]
    # Semicolons divide cells where the comma is the decimal mark.
    if len(fitting) == 2 and separator != ";":
        for index in np.flatnonzero(readings["."] != readings[","])[:1]:
            raise _ambiguous(*place(index))
    values: Floats = readings[fitting[-1]][codes]
    return values


def _parse(cell: str, point: str) -> float:
    if not STYLES[point].fullmatch(cell) or not re.match(r"[-+.,]*\d", cell):
        return np.nan
    return float(re.sub(f"[^-+\\deE{point}]", "", cell).replace(",", "."))


def _refuse_thousands_points(texts: Texts, lines: Integers) -> None:
    """Refuse whole numbers such as 12 and 1.234, as German spreadsheets save them."""
    grouped = matches(texts, r"^[1-9]\d{0,2}\.\d{3}$")
    if grouped.any() and (grouped | matches(texts, r"^\d{1,3}$")).all():
        index = int(np.argmax(grouped))
        raise _ambiguous(texts[index].as_py(), lines[index])


def _ambiguous(cell: str, line: int) -> MultiscaleError:
    return MultiscaleError(
        f"Line {line} has the weight {cell!r}, whose mark may set off decimals or thousands. "
        "Save the file as xlsx, or write plain numbers such as 1234 and 1.5 in a CSV with commas."
    )


def _not_a_weight(cell: str, line: int) -> MultiscaleError:
    found = f"the weight {cell!r:.40}, which is not a finite number"
    return MultiscaleError(
        f"Line {line} has {found if cell else 'no weight'}. Correct or remove the line, "
        "or ignore weights with weight=None (--no-weight)."
    )
