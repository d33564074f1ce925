"""Saved results: a zip archive of one JSON document and the raw arrays that it refers to."""

import json
import zipfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from multiscale.errors import MultiscaleError
from multiscale.io.files import PathLike, check_expansion, is_saved, may_expand, naming
from multiscale.io.output import atomic, check_saved_path
from multiscale.io.results.codec import Decoder, Encoder
from multiscale.io.results.schema import FORMAT
from multiscale.model.result import Result
from multiscale.model.sweep import Sweep
from multiscale.version import __version__

DOCUMENT = "multiscale.json"


def save(result: Result | Sweep, path: PathLike) -> None:
    """Write a result or a sweep, with its network, to exactly this path."""
    check_saved_path(path)
    encoder = Encoder(result.nodes)
    document = {
        "format": FORMAT,
        "written_by": __version__,
        "nodes": [encoder.name(node) for node in result.nodes],
        "result": encoder.encode(result),
    }
    members = {DOCUMENT: json.dumps(document, allow_nan=False, separators=(",", ":")).encode()}
    members |= {f"arrays/{index}": data for data, index in encoder.arrays.items()}
    with atomic(path) as draft:
        _write_archive(draft, members, zipfile.ZIP_DEFLATED)
        if not may_expand(draft.stat().st_size, sum(map(len, members.values()))):
            _write_archive(draft, members, zipfile.ZIP_STORED)  # or loading would refuse it


def load(path: PathLike) -> Any:
    """Open the `Result` or `Sweep` that its `save` wrote, in this release or an earlier one.

    Parameters
    ----------
    path
        The saved file.

    Examples
    --------
    >>> import tempfile
    >>> import multiscale as ms
    >>> result = ms.detect(ms.datasets.karate().network)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     result.save(f"{folder}/karate.msr")
    ...     load(f"{folder}/karate.msr") == result
    True
    """
    with naming(path), Path(path).open("rb") as file:
        if not is_saved(file.read(64)):
            raise MultiscaleError(
                "It is not a saved result, or is cut off. Give a file that Result.save wrote."
            )
        try:
            with zipfile.ZipFile(file) as archive:
                unpacked = sum(entry.file_size for entry in archive.infolist())
                check_expansion(Path(path).stat().st_size, unpacked)
                return _read_archive(archive)
        except (MultiscaleError, MemoryError):
            raise
        except Exception as error:  # damage shows as any error of zipfile, json, NumPy or attrs
            raise MultiscaleError(
                f"The saved result is cut off or damaged ({error}). Copy or save it again."
            ) from error


def is_saved_result(path: PathLike) -> bool:
    """Tell whether a file starts as a saved result does. A pipe is left unread."""
    try:
        if not Path(path).is_file():
            return False
        with Path(path).open("rb") as file:
            return is_saved(file.read(64))
    except OSError:
        return False


def _write_archive(path: Path, members: Mapping[str, bytes], compression: int) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, compression, compresslevel=1)


def _read_archive(archive: zipfile.ZipFile) -> Result | Sweep:
    @cache
    def read(name: str) -> bytes:
        with archive.open(name) as member:
            return member.read(archive.getinfo(name).file_size)

    document = json.loads(read(DOCUMENT))
    format = document["format"]
    if format > FORMAT:
        raise MultiscaleError(
            f"It was saved by a newer multiscale ({document.get('written_by')}, format "
            f"{format}); this is {__version__}. Upgrade multiscale to open it."
        )
    nodes = tuple(Decoder((), lambda index: b"", format).decode(document["nodes"]))
    decoder = Decoder(nodes, lambda index: read(f"arrays/{index}"), format)
    result = decoder.decode(document["result"])
    if not isinstance(result, Result | Sweep):
        raise ValueError("it holds no result")
    sweep = result.sweep if isinstance(result, Result) else result
    if not 0 < len(sweep.partitions) == len(sweep.scales) == len(sweep.positions):
        raise ValueError("its scales do not match its partitions")
    return result
