"""What a saved file holds, by the names that it has there. docs/saved-format.md describes it.

To save a new field, add a `Field` whose `since` is the format that first has it: in earlier files
it is None. To rename an attribute, keep the field's name and give its `attribute`.
"""

from collections.abc import Callable
from typing import Any

import attrs

from multiscale.errors import MultiscaleError
from multiscale.model.level import Candidate, Level
from multiscale.model.network import Network
from multiscale.model.result import Result
from multiscale.model.sweep import Sweep

# Raise this once for each release that changes the schema, and add that step's migrations.
FORMAT = 2

Saved = dict[str, Any]  # a record's values, by the names of its fields


@attrs.frozen
class Field:
    """A name in the file, the attribute that it holds, and the first format that has it."""

    name: str
    attribute: str = attrs.Factory(lambda self: self.name, takes_self=True)
    since: int = 1


NETWORK = (
    Field("nodes"),
    Field("adjacency"),
    Field("directed"),
    Field("attributes"),
    Field("notes"),
    Field("modes", since=2),
    Field("mode_names", since=2),
    Field("file_name", since=2),
    Field("layout", since=2),
)
SWEEP = (
    Field("scales"),
    Field("positions"),
    Field("partitions"),
    Field("parameter"),
    Field("network"),
    Field("method"),
    Field("options"),
    Field("seed"),
    Field("tries"),
    Field("imported", since=2),
    Field("discrete", since=2),
    Field("all_tries", since=2),
    Field("agreement"),
    Field("node_agreement"),
    Field("seconds"),
    Field("notes"),
)
CANDIDATE = (
    Field("partition"),
    Field("scale"),
    Field("scale_range"),
    Field("span"),
    Field("persistence"),
    Field("at_edge"),
    Field("agreement"),
    Field("robustness", since=2),
    Field("p_value"),
    Field("conditional", since=2),
    Field("dust", since=2),
    Field("reason"),
    Field("objection", since=2),
)
LEVEL = (
    *CANDIDATE,
    Field("confidence"),
    Field("sharpened", since=2),
)
RESULT = (
    Field("sweep"),
    Field("candidates"),
    Field("rule"),
    Field("metric"),
    Field("seed"),
    Field("significance", since=2),
    Field("best_number", since=2),
    Field("robustness_curve", since=2),
    Field("f_curve"),
    Field("seconds"),
    Field("notes"),
    Field("version"),
)
# Each record's class and fields, by its tag. A subclass comes before its base.
RECORDS: dict[str, tuple[type, tuple[Field, ...]]] = {
    "result": (Result, RESULT),
    "sweep": (Sweep, SWEEP),
    "level": (Level, LEVEL),
    "candidate": (Candidate, CANDIDATE),
    "network": (Network, NETWORK),
}


def _drop_kept(saved: Saved) -> None:
    del saved["kept"]  # the record's tag says the same


def _mark_imported(saved: Saved) -> None:
    saved["imported"] = saved["tries"] is None


def _mark_sharpened(saved: Saved) -> None:
    def marked(level: Level) -> Level:
        own = saved["sweep"].partition_at(level.scale)
        return attrs.evolve(level, sharpened=level.partition != own)

    saved["candidates"] = tuple(marked(each) if each.kept else each for each in saved["candidates"])


# What brings a record up to a format from the one before. It adds only what the file implies.
MIGRATIONS: dict[tuple[int, str], Callable[[Saved], None]] = {
    (2, "candidate"): _drop_kept,
    (2, "level"): _drop_kept,
    (2, "sweep"): _mark_imported,
    (2, "result"): _mark_sharpened,
}


def build(tag: str, saved: Saved, format: int) -> Any:
    """Return the value that a record of this or an earlier format stands for."""
    kind, fields = RECORDS[tag]
    for step in range(format + 1, FORMAT + 1):
        saved |= {field.name: None for field in fields if field.since == step}
        if migrate := MIGRATIONS.get((step, tag)):
            migrate(saved)
    if unknown := saved.keys() - {field.name for field in fields}:
        raise MultiscaleError(
            f"Its {tag} has the field {min(unknown)!r}, which this release does not know. "
            "Upgrade multiscale to open it."
        )
    return kind(**{field.attribute: saved[field.name] for field in fields})
