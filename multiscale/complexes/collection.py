"""The things that can become a sequence of complexes."""

import os
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import attrs

from multiscale.errors import MultiscaleError
from multiscale.io.files import PathLike
from multiscale.io.groups import complexes as files
from multiscale.io.groups.complex_tables import Selection
from multiscale.model.complex import Complex, Complexes, densities, nested
from multiscale.model.network import Network
from multiscale.model.partition import Partition
from multiscale.model.result import Candidate, Result

# A community counts as a predicted complex from this size.
LEAST_COMMUNITY = 3


def read_complexes(
    path: PathLike,
    *,
    format: str | None = None,
    organism: str | None = None,
    identifiers: str | None = None,
) -> Complexes:
    """Read complexes from text, a workbook or JSON.

    Parameters
    ----------
    path
        The file, which may be gzipped; "-" is standard input.
    format
        "lines" for one complex a line, "gmt", "json", or "table" for a row per complex (as in
        CORUM) or per protein. By default it is told from the suffix and the content.
    organism
        Which organism to take from a table of several, or "all". By default, human.
    identifiers
        Which members to take from a table that lists several kinds: "symbol", which is the
        default, "uniprot", "entrez" or a column's name.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "known.csv")
    ...     _ = path.write_text("complex,protein\\nMRX,MRE11\\nMRX,RAD50\\nMRX,XRS2\\n")
    ...     read_complexes(path)[0]
    <Complex MRX: 3 members: MRE11, RAD50, XRS2>
    """
    if not isinstance(path, str | os.PathLike):
        raise MultiscaleError(f"`read_complexes` takes a path, not a {type(path).__name__}.")
    return files.read(path, format, Selection(organism=organism, identifiers=identifiers))


def as_complexes(source: Any) -> Complexes:
    """Return the complexes in a file, a result, a level, a partition or a collection of sets."""
    if isinstance(source, Complexes):
        return source
    if isinstance(source, str | os.PathLike):
        return read_complexes(source)
    if isinstance(source, Result):
        return _of_result(source)
    if isinstance(source, Candidate | Partition):
        partition = source.partition if isinstance(source, Candidate) else source
        # The nodes alone say what of a reference could have been found.
        nodes = Network.from_edges(partition.nodes, [], [])
        return Complexes(complexes=nested([*map(Complex, _large(partition))]), network=nodes)
    if isinstance(source, Mapping):
        named = [attrs.evolve(as_complex(each), name=str(name)) for name, each in source.items()]
        return Complexes(complexes=nested(named))
    if not isinstance(source, Iterable):
        raise MultiscaleError(
            f"A {type(source).__name__} holds no complexes. Give a path, or a list of sets."
        )
    return Complexes(complexes=nested([as_complex(each) for each in source]))


def as_complex(group: Any) -> Complex:
    """Return a collection of names as a complex."""
    if isinstance(group, Complex):
        return group
    try:
        if not isinstance(group, str | bytes):
            return Complex(group)
    except TypeError:
        pass
    raise MultiscaleError(f"A complex is a set of names, such as {{'A', 'B'}}, not {group!r}.")


def _large(partition: Partition) -> list[frozenset[Hashable]]:
    return [frozenset(each) for each in partition.communities() if len(each) >= LEAST_COMMUNITY]


def _of_result(result: Result) -> Complexes:
    """Score each community by the persistence of the levels that hold it."""
    scores: dict[frozenset[Hashable], float] = {}
    for level in result.levels:
        for members in _large(level.partition):
            scores[members] = scores.get(members, 0.0) + level.persistence
    sweep = result.sweep
    none = () if result.levels else (f"{sweep.method} found no significant level.",)
    return Complexes(
        complexes=described([Complex(*pair) for pair in scores.items()], sweep.network),
        network=sweep.network,
        method=sweep.method,
        options=sweep.options,
        seed=sweep.seed,
        notes=sweep.notes + result.notes + none,
    )


def described(complexes: list[Complex], network: Network | None) -> tuple[Complex, ...]:
    """Rank complexes by score and then size, and give them densities, parents and names."""
    if network is not None:
        complexes = [
            attrs.evolve(each, density=density) if each.density is None else each
            for each, density in zip(complexes, densities(complexes, network), strict=True)
        ]
    return nested(sorted(complexes, key=lambda each: (-(each.score or 0), -len(each))), "C")
