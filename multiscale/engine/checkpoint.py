"""Keeping finished jobs on disk, so that a killed sweep can resume."""

import hashlib
import io
import json
import logging
import os
import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import attrs
import numpy as np
from numpy.typing import ArrayLike, NDArray

from multiscale.errors import MultiscaleError
from multiscale.model.network import Network

# Marks the SQLite file as ours, so that somebody else's database is never written to.
APPLICATION_ID = int.from_bytes(b"mscp")
SMALLEST_DATABASE = 512
LAYOUT = 3

Array = NDArray[Any]


@attrs.frozen
class Checkpoint:
    """Named arrays under integer keys. Each `save` is kept whole or not at all."""

    database: sqlite3.Connection

    def load(self) -> dict[int, dict[str, Array]]:
        """Return everything saved so far. What is damaged is left out, to be done again."""
        rows = self.database.execute("SELECT key, arrays, checksum FROM outcomes").fetchall()
        sound = {key: blob for key, blob, checksum in rows if checksum == _checksum(key, blob)}
        if any(key not in sound for key, _, _ in rows):
            logging.getLogger("multiscale").warning(
                "Part of the checkpoint is damaged. That work will be done again."
            )
        return {key: dict(np.load(io.BytesIO(blob))) for key, blob in sound.items()}

    def save(self, key: int, arrays: Mapping[str, ArrayLike | None]) -> None:
        """Keep the outcome of one job. A name whose value is None is left out."""
        buffer = io.BytesIO()
        given: dict[str, Any] = {name: each for name, each in arrays.items() if each is not None}
        np.savez(buffer, **given)
        row = (int(key), buffer.getvalue())
        with self.database:
            self.database.execute("INSERT INTO outcomes VALUES (?, ?, ?)", (*row, _checksum(*row)))


@contextmanager
def open_checkpoint(
    path: str | os.PathLike[str], network: Network, settings: Mapping[str, Any]
) -> Iterator[Checkpoint]:
    """Open or start the checkpoint of one sweep, and refuse that of any other."""
    identity = json.loads(json.dumps({"layout": LAYOUT, "network": _digest(network), **settings}))
    try:
        # SQLite would take a very short file for an empty database, and overwrite it.
        if Path(path).is_file() and 0 < Path(path).stat().st_size < SMALLEST_DATABASE:
            raise sqlite3.DatabaseError("file is not a database")
        with closing(sqlite3.connect(path)) as database:
            try:
                saved = _claim(database, identity)
            except (TypeError, ValueError) as error:
                raise sqlite3.DatabaseError("it is damaged") from error
            if differing := [key for key in identity if saved.get(key) != identity[key]]:
                raise MultiscaleError(
                    f"The checkpoint {path} is of another sweep: it differs in "
                    f"{', '.join(differing)}. Choose another path, or delete it to start afresh."
                )
            yield Checkpoint(database)
    except sqlite3.Error as error:
        raise MultiscaleError(
            f"{path} cannot serve as a checkpoint: {error}. Choose another path."
        ) from error


def _claim(database: sqlite3.Connection, identity: Mapping[str, Any]) -> dict[str, Any]:
    """Return the identity of the sweep that owns the file, which is this one if it is new."""
    if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
        with database:
            database.execute("BEGIN")
            database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            database.execute("CREATE TABLE sweep (identity TEXT)")
            database.execute("CREATE TABLE outcomes (key INTEGER, arrays BLOB, checksum INTEGER)")
            database.execute("INSERT INTO sweep VALUES (?)", [json.dumps(identity)])
    if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise sqlite3.DatabaseError("it belongs to another program")
    return dict(json.loads(database.execute("SELECT identity FROM sweep").fetchone()[0]))


def _digest(network: Network) -> str:
    digest = hashlib.sha256(str(network.directed).encode())
    for indices in (network.adjacency.indptr, network.adjacency.indices):
        digest.update(indices.astype(np.int64))
    digest.update(network.adjacency.data)
    if network.modes is not None:
        digest.update(network.modes.tobytes())
    return digest.hexdigest()


def _checksum(key: object, blob: object) -> int:
    # Damage can change a value's type too.
    return zlib.crc32(blob, zlib.crc32(repr(key).encode())) if isinstance(blob, bytes) else -1
