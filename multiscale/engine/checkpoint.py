"""Keeping finished scales on disk, so that a killed sweep can resume."""

import hashlib
import io
import json
import os
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from multiscale.engine.solver import Outcome
from multiscale.errors import MultiscaleError
from multiscale.model.arrays import Floats
from multiscale.model.network import Network

# Marks the SQLite file as ours, so that somebody else's database is never written to.
APPLICATION_ID = int.from_bytes(b"mscp")
SMALLEST_DATABASE = 512


@attrs.frozen
class Checkpoint:
    """Outcomes by the index of their scale. A transaction saves a job whole or not at all."""

    database: sqlite3.Connection

    def load(self) -> dict[int, Outcome]:
        """Return everything saved so far."""
        rows = self.database.execute("SELECT scale, arrays FROM outcomes")
        return {index: Outcome(**np.load(io.BytesIO(arrays))) for index, arrays in rows}

    def scales(self) -> Floats:
        """Return the scales that the saved outcomes belong to."""
        return np.array(json.loads(self.database.execute("SELECT scales FROM sweep").fetchone()[0]))

    def save(self, scales: Floats, outcomes: Mapping[int, Outcome]) -> None:
        """Add the outcomes of one job."""
        rows = [(index, _packed(outcome)) for index, outcome in outcomes.items()]
        with self.database:
            self.database.execute("UPDATE sweep SET scales = ?", [json.dumps(scales.tolist())])
            self.database.executemany("INSERT OR REPLACE INTO outcomes VALUES (?, ?)", rows)


@contextmanager
def open_checkpoint(
    path: str | os.PathLike[str], network: Network, settings: Mapping[str, Any]
) -> Iterator[Checkpoint]:
    """Open or start the checkpoint of one sweep, and refuse that of any other."""
    identity = json.loads(json.dumps({"network": _digest(network), **settings}))
    try:
        # SQLite would take a very short file for an empty database, and overwrite it.
        if Path(path).is_file() and 0 < Path(path).stat().st_size < SMALLEST_DATABASE:
            raise sqlite3.DatabaseError("file is not a database")
        with closing(sqlite3.connect(path)) as database:
            saved = _claim(database, identity)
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
            database.execute("CREATE TABLE sweep (identity TEXT, scales TEXT)")
            database.execute("CREATE TABLE outcomes (scale INTEGER PRIMARY KEY, arrays BLOB)")
            database.execute("INSERT INTO sweep VALUES (?, NULL)", [json.dumps(identity)])
    if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise sqlite3.DatabaseError("it belongs to another program")
    return dict(json.loads(database.execute("SELECT identity FROM sweep").fetchone()[0]))


def _digest(network: Network) -> str:
    digest = hashlib.sha256(str(network.directed).encode())
    for indices in (network.adjacency.indptr, network.adjacency.indices):
        digest.update(indices.astype(np.int64))
    digest.update(network.adjacency.data)
    return digest.hexdigest()


def _packed(outcome: Outcome) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, **attrs.asdict(outcome, filter=lambda _, value: value is not None))
    return buffer.getvalue()
