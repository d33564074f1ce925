"""Turning a column of names into positions."""

import unicodedata
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from multiscale.io.grid import Texts, flags, to_numpy
from multiscale.model.arrays import Integers

# The least number that needs each count of digits. A smaller one has zeros in front.
LEAST_OF_LENGTH = np.array([0, 0, *(10**power for power in range(1, 9))], np.int32)


def encode_names(cells: Texts) -> tuple[list[str], Integers]:
    """Return the distinct names in order of appearance, and each cell's position among them."""
    if (numbers := _small_numbers(cells)) is not None:
        return _encode_numbers(numbers)
    encoded = cells.dictionary_encode()
    names, codes = encoded.dictionary.to_pylist(), to_numpy(encoded.indices)
    if "".join(names).isascii():
        return names, codes
    # An accented letter has two encodings, which look the same.
    spelling: dict[str, str] = {}
    names, merged = number_names(
        spelling.setdefault(unicodedata.normalize("NFC", name), name) for name in names
    )
    return names, merged[codes]


def number_names(names: Iterable[str]) -> tuple[list[str], Integers]:
    """Do what `encode_names` does, for names in Python."""
    positions: dict[str, int] = {}
    codes = np.array([positions.setdefault(name, len(positions)) for name in names], int)
    return list(positions), codes


def _small_numbers(cells: Texts) -> Integers | None:
    """Return the cells as numbers, if they can index an array and none is spelled like 007."""
    if not len(cells) or not flags(pc.ascii_is_decimal(cells)).all():
        return None
    lengths = to_numpy(pc.binary_length(cells))
    if lengths.max() >= len(LEAST_OF_LENGTH):
        return None
    numbers = to_numpy(cells.cast(pa.int32()))
    fit = numbers.max() <= 4 * len(numbers) and (numbers >= LEAST_OF_LENGTH[lengths]).all()
    return numbers if fit else None


def _encode_numbers(numbers: Integers) -> tuple[list[str], Integers]:
    """Encode by indexing, which unlike hashing stays fast with millions of nodes."""
    first = np.full(numbers.max() + 1, len(numbers), np.int32)
    np.minimum.at(first, numbers, np.arange(len(numbers), dtype=np.int32))
    distinct = numbers[np.sort(first[first < len(numbers)])]
    position = np.empty_like(first)
    position[distinct] = np.arange(len(distinct))
    return list(map(str, distinct.tolist())), position[numbers]
