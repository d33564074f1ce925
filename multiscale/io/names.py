"""Turning a column of names into positions."""

import unicodedata
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from multiscale.io.grid import Texts, flags, to_numpy
from multiscale.model.arrays import Integers

Encoded = tuple[list[str], Integers]
# The least number that needs each count of digits. A smaller one has zeros in front, as 007.
LEAST_OF_LENGTH = np.array([0, 0, *(10**power for power in range(1, 9))], np.int32)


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
