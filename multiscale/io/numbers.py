"""Numbers as people and spreadsheets write them."""

import re
import unicodedata

import numpy as np
import pyarrow as pa

from multiscale.errors import MultiscaleError
from multiscale.io.grid import Texts, matches, to_numpy
from multiscale.model.arrays import Floats, Integers

NUMBER = re.compile(r"[-+−]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?")
MISSING = frozenset({"", "-", "?", "na", "n/a", "#n/a", "nan", "none", "null", "<na>"})
# A number with a decimal mark, with or without marks between thousands.
STYLE = r"[-+]?(?=[.,]?\d)(\d*|[1-9]\d{0,2}([%s '’]\d{3})+)([%s]\d*)?([eE][-+]?\d+)?"


def is_number(cell: str) -> bool:
    """Tell whether a cell looks like a number, with a decimal point or comma."""
    return NUMBER.fullmatch(cell) is not None


def to_integer(cell: str, line: int, what: str) -> int:
    """Return a count or position, which has no sign."""
    if not (cell.isascii() and cell.isdigit() and len(cell) <= 18):
        raise MultiscaleError(f"Line {line} has {cell!r:.40} where {what} belongs. Correct it.")
    return int(cell)


def to_weights(texts: Texts, lines: Integers, separator: str = "") -> Floats:
    """Return finite numbers, all written in one style. `lines` holds the line of each."""
    try:
        values = to_numpy(texts.cast(pa.float64()))
        # Where semicolons divide cells, 1.234 among whole numbers may be German for 1234.
        is_german = separator == ";" and matches(texts, r"^(\d{1,3}|[1-9]\d{0,2}\.\d{3})$").all()
        doubtful = values % 1 > 0 if is_german else np.zeros(0, bool)
    except pa.ArrowInvalid:
        encoded = texts.dictionary_encode()
        cells, codes = encoded.dictionary.to_pylist(), to_numpy(encoded.indices)
        point, comma = (np.array([_parse(c, *marks) for c in cells]) for marks in (".,", ",."))
        n_point, n_comma = np.isnan(point).sum(), np.isnan(comma).sum()
        values = (point if n_point < n_comma else comma)[codes]
        doubtful = (point != comma)[codes] & (n_point == n_comma and separator != ";")
    if not (finite := np.isfinite(values)).all():
        cell, line = texts[np.argmin(finite)].as_py(), lines[np.argmin(finite)]
        found = f"the weight {cell!r:.40}, which is not a finite number" if cell else "no weight"
        raise MultiscaleError(f"Line {line} has {found}. Correct it.")
    if doubtful.any():
        raise MultiscaleError(
            f"Line {lines[doubtful.argmax()]} has the weight {texts[doubtful.argmax()]}, whose "
            "mark may set off decimals or thousands. Save the file as xlsx, or write plain "
            "numbers such as 1234 and 1.5 in a CSV with commas."
        )
    return values


def _parse(cell: str, point: str, group: str) -> float:
    cell = unicodedata.normalize("NFKC", cell).replace("−", "-")
    if not re.fullmatch(STYLE % (group, point), cell):
        return np.nan
    return float(re.sub(f"[^-+\\deE{point}]", "", cell).replace(",", "."))
