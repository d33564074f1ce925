"""Another tool's partitions across scales, in columns such as leiden_0.5, res_0_5 or res0p5."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from multiscale.errors import MultiscaleError, unknown
from multiscale.io.files import naming
from multiscale.io.groups.label_files import read_columns
from multiscale.io.groups.label_table import LabelTable, groupings
from multiscale.io.groups.labels import from_frame, referring_to

CLUSTERING = re.compile(r"(?i)leiden|louvain|(^|[\W_])res(olution)?[\W_]?\d|^[\d.,]+$")
# The ways to split a name, the likelier first: an underscore may be a decimal mark.
SPLITS = (r"(.*?)((?<!\d)\d_\d+)", r"(.*?)(\d+(?:[.,p]\d+)?(?:e[-+]?\d+)?)", r"(.*?)(\d+_\d+)")


def sweep_table(
    source: Any, *, columns: Sequence[str] | None = None, prefix: str | None = None
) -> LabelTable:
    """Return the chosen columns; by default Leiden's or Louvain's, or else all that hold groups."""
    if isinstance(source, str | os.PathLike):
        with referring_to("read_labels"), naming(source):
            return sweep_table(read_columns(source, None, None), columns=columns, prefix=prefix)
    table = source if isinstance(source, LabelTable) else from_frame(getattr(source, "obs", source))
    names = table.names
    if columns is not None:
        wanted = [columns] if isinstance(columns, str) else [str(name) for name in columns]
        if absent := [name for name in wanted if name not in names]:
            raise unknown("column", absent[0], names)
        kept = [names.index(name) for name in wanted]
    elif prefix is not None:
        kept = [at for at, name in enumerate(names) if name.startswith(prefix)]
    elif not (kept := _one_series(names)) and not hasattr(source, "obs"):
        return groupings(table)
    if not kept:
        wish = "is a Leiden or Louvain run" if prefix is None else f"starts with {prefix!r}"
        raise MultiscaleError(
            f"None of the columns {names[:20]} {wish}. "
            "Choose with columns (--columns) or prefix (--prefix)."
        )
    return table.keep(kept)


def scales_of(names: Sequence[str]) -> list[float] | None:
    """Return the number that ends each name, unless the numbers only count the columns."""
    numbers = [number for _, number in _split(names) if number]
    is_named = all(CLUSTERING.search(name) and not name.isdigit() for name in names)
    # leiden_05 and leiden_15 have lost their points.
    if is_named and "".join(numbers).isdigit() and any(re.match(r"0\d", n) for n in numbers):
        numbers = [f"{number[0]}.{number[1:]}" for number in numbers]
    scales = [float(re.sub("[_,p]", ".", number)) for number in numbers]
    counts = any(sorted(scales) == [*range(start, start + len(names))] for start in (0, 1))
    return None if len({*scales}) < len(names) or (counts and not is_named) else scales


def _split(names: Sequence[str]) -> list[tuple[str, str]]:
    """Return each name's stem and the number that ends it, so that most stems agree."""
    readings = [[(m[1], m[2]) for way in SPLITS if (m := re.fullmatch(way, x))] for x in names]
    stems = Counter(stem for ways in readings for stem in dict(ways))
    return [max(ways, key=lambda way: stems[way[0]], default=("", "")) for ways in readings]


def _one_series(names: Sequence[str]) -> list[int]:
    """Return the columns of one tool's sweep, such as leiden_0.5 and leiden_1 but not leiden."""
    runs = [at for at, name in enumerate(names) if CLUSTERING.search(name)]
    stems = {at: stem for at, (stem, number) in enumerate(_split(names)) if number and at in runs}
    sweeps = [stem for stem, count in Counter(stems.values()).items() if count > 1]
    if len(sweeps) > 1:
        raise MultiscaleError(f"It holds the sweeps {sweeps}. Choose one with prefix (--prefix).")
    return [at for at in stems if stems[at] in sweeps] or runs
