"""What a column of cells holds: numbers as people write them, or names."""

import re
import unicodedata
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from multiscale.errors import MultiscaleError
from multiscale.io.grid import Texts, flags, matches, to_numpy
from multiscale.model.arrays import Floats, Integers

NUMBER = re.compile(r"[-+−]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?")
MISSING = frozenset({"", "-", "?", "na", "n/a", "#n/a", "nan", "none", "null", "<na>"})
# A number with a decimal mark, with or without marks between thousands.
STYLE = r"[-+]?(?=[.,]?\d)(\d*|[1-9]\d{0,2}([%s '’]\d{3})+)([%s]\d*)?([eE][-+]?\d+)?"
# A spreadsheet's failed cells, which must pass neither for comments nor for names.
FAILED_CELL = r"^#(N/A|NAME\?|[A-Z/0]+!)"
# The least number that needs each count of digits. A smaller one has zeros in front, as 007.
LEAST_OF_LENGTH = np.array([0, 0, *(10**power for power in range(1, 9))], np.int32)
Encoded = tuple[list[str], Integers]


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


def encode_names(cells: Texts) -> Encoded:
    """Return the distinct names in order of appearance, and each cell's position among them."""
    lengths = to_numpy(pc.binary_length(cells))
    if 0 < lengths.max(initial=0) < 10 and flags(pc.ascii_is_decimal(cells)).all():
        numbers = to_numpy(cells.cast(pa.int32()))
        if numbers.max() <= 4 * len(numbers) and (numbers >= LEAST_OF_LENGTH[lengths]).all():
            first, codes = renumber(numbers)
            return list(map(str, numbers[first].tolist())), codes
    encoded = cells.dictionary_encode()
    names, codes = encoded.dictionary.to_pylist(), to_numpy(encoded.indices)
    if "".join(names).isascii():
        return names, codes
    # An accented letter has two encodings, which look the same.
    seen: dict[str, str] = {}
    return respell(names, codes, lambda n: seen.setdefault(unicodedata.normalize("NFC", n), n))


def respell(names: list[str], codes: Integers, spell: Callable[[str], str]) -> Encoded:
    """Rewrite the names, and merge those that become equal."""
    positions: dict[str, int] = {}
    merged = np.array([positions.setdefault(spell(name), len(positions)) for name in names], int)
    return list(positions), merged[codes]


def renumber(numbers: Integers) -> tuple[Integers, Integers]:
    """Return where each distinct number first appears, and the numbers counted in that order."""
    # Unlike hashing, indexing stays fast with millions of nodes.
    first = np.full(numbers.max(initial=0) + 1, len(numbers), np.int32)
    np.minimum.at(first, numbers, np.arange(len(numbers), dtype=np.int32))
    places, position = np.sort(first[first < len(numbers)]), np.empty_like(first)
    position[numbers[places]] = np.arange(len(places))
    return places, position[numbers]
