"""From a path to bytes and from bytes to text, and the limits on how many there may be."""

import bz2
import gzip
import io
import lzma
import os
import re
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

from multiscale.errors import MultiscaleError

PathLike: TypeAlias = str | os.PathLike[str]

STDIN = "-"
ZIP = b"PK\x03\x04"
PACKERS: dict[bytes, Any] = {rb"\x1f\x8b": gzip, rb"BZh\d1AY&SY": bz2, rb"\xfd7zXZ": lzma}
MAX_BYTES = 4 * 2**30
# Compressed data may expand by this factor, or to a fixed size: a matrix is mostly zeros.
MAX_EXPANSION, FREE_BYTES, FREE_TABLE_BYTES = 100, 32 * 2**20, 2**30


@contextmanager
def naming(path: PathLike) -> Iterator[None]:
    """Put the file's name in front of every error raised while it is read."""
    name = "standard input" if path == STDIN else os.fspath(path)
    try:
        yield
    except MultiscaleError as error:
        raise MultiscaleError(f"{name}: {error}") from None
    except OSError as error:
        raise MultiscaleError(
            f"{name}: Cannot read it: {error.strerror or error}. Check the path."
        ) from None
    except MemoryError:
        raise MultiscaleError(f"{name}: It does not fit in memory. Read a part of it.") from None


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """Turn whatever a library raises on a damaged file into our error."""
    try:
        yield
    except (MultiscaleError, MemoryError, FileNotFoundError):
        raise
    except Exception as error:  # parsers have no common error
        raise MultiscaleError(f"It is not valid {kind}: {str(error).rstrip('.')}.") from error


def name_of(path: PathLike) -> str | None:
    """Return a file's name as text, without the folder; None for standard input."""
    return None if path == STDIN else os.fsencode(Path(path).name).decode(errors="replace")


def suffix_of(path: PathLike) -> str:
    """Return the suffix that tells the format: ``.gml`` for ``Karate.GML.gz``."""
    name = os.fspath(path).lower()
    if name.endswith(".zip") and zipfile.is_zipfile(path):
        with parsing("zip"), zipfile.ZipFile(path) as archive:
            name = "".join(_members(archive)[:1]).lower()
    return Path(re.sub(r"\.(gz|bz2|xz)$", "", name)).suffix


def read_bytes(path: PathLike) -> bytes:
    """Return the content of a file, or of standard input for "-", with compression undone."""
    if path != STDIN:
        _check_size(Path(path).stat().st_size)
    data = sys.stdin.buffer.read() if path == STDIN else Path(path).read_bytes()
    try:
        data = _unpack(data)
    except (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile):
        raise MultiscaleError("Its packed data is damaged or cut off. Fetch it again.") from None
    if data[257:263] in (b"ustar\0", b"ustar "):
        raise MultiscaleError("It is a tar archive. Unpack it, and give the file that you mean.")
    _check_size(len(data))
    return data


def find_encoding(data: bytes) -> str:
    """Return which of UTF-8, UTF-16 and Windows' cp1252 the bytes are in."""
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if match is None:
        raise MultiscaleError(
            "It is binary, or text in none of UTF-8, UTF-16 and cp1252. Save it as UTF-8 or xlsx."
        )
    return match.encoding


def decode(data: bytes, encoding: str | None = None) -> str:
    """Return bytes as text whose lines end in a line feed."""
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding or find_encoding(data)).read()
    except (UnicodeError, LookupError) as error:
        raise MultiscaleError(f"It cannot be read as {encoding}: {error}.") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise MultiscaleError(f"Line {line} holds binary data. Save the file as UTF-8 text.")
    if not (text := text.removeprefix("\ufeff")) or text.isspace():
        raise MultiscaleError("The file is empty. Check the step that wrote it.")
    return text


def is_saved(start: bytes) -> bool:
    """Tell a saved result by its first bytes: a zip archive whose first member has our name."""
    return start.startswith(ZIP) and start[30:45] == b"multiscale.json"


def may_expand(packed: int, unpacked: int, free: int = FREE_BYTES) -> bool:
    """Tell whether a compressed file stays within the limit on expansion."""
    return unpacked <= max(free, MAX_EXPANSION * packed)


def check_expansion(packed: int, unpacked: int, free: int = FREE_BYTES) -> None:
    """Refuse a compressed file that expands far more than data does."""
    if not may_expand(packed, unpacked, free):
        raise MultiscaleError(
            f"It expands to more than {free >> 20:,} MiB and {MAX_EXPANSION} times its size, "
            "which is the limit. If you trust it, unpack it or save it as plain text first."
        )


def _check_size(n_bytes: int) -> None:
    if n_bytes > MAX_BYTES:
        raise MultiscaleError(
            f"It holds more than {MAX_BYTES >> 30} GiB, which is the limit. "
            "Keep only the rows and columns that you need."
        )


def _members(archive: zipfile.ZipFile) -> list[str]:
    return [name for name in archive.namelist() if not re.search(r"/$|^__MACOSX|\.DS_Store", name)]


def _unpack(data: bytes) -> bytes:
    """Undo compression. Workbooks and NumPy's archives, which are zips too, stay whole."""
    packer = next((PACKERS[magic] for magic in PACKERS if re.match(magic, data)), None)
    if is_saved(data):
        raise MultiscaleError("It is a saved result. Open it with load, select or report.")
    if packer:
        stream = packer.open(io.BytesIO(data))
    elif data.startswith(ZIP):
        archive = zipfile.ZipFile(io.BytesIO(data))
        names = _members(archive)
        if len(names) != 1:
            check_expansion(len(data), sum(f.file_size for f in archive.filelist), FREE_TABLE_BYTES)
            if "[Content_Types].xml" in names or all(name.endswith(".npy") for name in names):
                return data
            raise MultiscaleError(
                f"It holds several files: {', '.join(names):.200}. Unpack the one that you mean."
            )
        stream = archive.open(names[0])
    else:
        return data
    unpacked = io.BytesIO()
    while block := stream.read(2**22):
        unpacked.write(block)
        check_expansion(len(data), unpacked.tell(), FREE_TABLE_BYTES)
        _check_size(unpacked.tell())
    return unpacked.getvalue()
