"""The bytes of an input, and the limits on how many there may be."""

import gzip
import io
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from multiscale.errors import MultiscaleError

PathLike: TypeAlias = str | os.PathLike[str]

STDIN = "-"
ZIP = b"PK\x03\x04"
MAX_BYTES = 4 * 2**30
# A compressed file may expand to the larger of these two.
FREE_BYTES, MAX_EXPANSION = 32 * 2**20, 100
# A file may declare this many nodes, or one for each of its bytes.
FREE_NODES = 1_000_000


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


def suffix_of(path: PathLike) -> str:
    """Return the suffix that tells the format: ``.gml`` for ``Karate.GML.gz``."""
    return Path(os.fspath(path).lower().removesuffix(".gz")).suffix


def read_bytes(path: PathLike) -> bytes:
    """Return the content of a file, or of standard input for "-", with gzip undone."""
    if path == STDIN:
        data = sys.stdin.buffer.read()
    else:
        _check_size(Path(path).stat().st_size)
        data = Path(path).read_bytes()
    if data.startswith(b"\x1f\x8b"):
        data = _gunzip(data)
    _check_size(len(data))
    return data


def decode(data: bytes) -> str:
    """Return UTF-8 bytes as text whose lines end in a line feed."""
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise MultiscaleError(
            f"Line {line} is not UTF-8 text: the file is binary or has another encoding. "
            'Save it as UTF-8 (in Excel, "CSV UTF-8" or xlsx).'
        ) from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise MultiscaleError(f"Line {line} holds binary data. Save the file as UTF-8 text.")
    if not text or text.isspace():
        raise MultiscaleError("The file is empty. Check the step that wrote it.")
    return text


def is_saved(start: bytes) -> bool:
    """Tell a saved result by its first bytes: a zip archive whose first member has our name."""
    return start.startswith(ZIP) and start[30:45] == b"multiscale.json"


def may_expand(packed: int, unpacked: int) -> bool:
    """Tell whether a compressed file stays within the limit on expansion."""
    return unpacked <= max(FREE_BYTES, MAX_EXPANSION * packed)


def check_expansion(packed: int, unpacked: int) -> None:
    """Refuse a compressed file that expands far more than data does."""
    if not may_expand(packed, unpacked):
        raise MultiscaleError(
            f"It expands to more than {MAX_EXPANSION} times its size, which is the limit. "
            "If you trust it, unpack it or save it as plain text first."
        )


def check_declared(n_nodes: int, n_bytes: int) -> None:
    """Refuse a file that declares far more nodes than it can describe."""
    if not 0 <= n_nodes <= max(FREE_NODES, n_bytes):
        raise MultiscaleError(
            f"It declares {n_nodes:,} nodes in {n_bytes:,} bytes; the limit is {FREE_NODES:,} "
            "nodes or one for each byte. Correct the declared size."
        )


def _check_size(n_bytes: int) -> None:
    if n_bytes > MAX_BYTES:
        raise MultiscaleError(
            f"It holds more than {MAX_BYTES >> 30} GiB, which is the limit. "
            "Keep only the rows and columns that you need."
        )


def _gunzip(data: bytes) -> bytes:
    unpacked = io.BytesIO()
    try:
        with gzip.open(io.BytesIO(data)) as stream:
            while block := stream.read(2**22):
                unpacked.write(block)
                check_expansion(len(data), unpacked.tell())
                _check_size(unpacked.tell())
    except (OSError, EOFError, zlib.error):
        raise MultiscaleError("The gzip data is damaged or cut off. Fetch it again.") from None
    return unpacked.getvalue()
