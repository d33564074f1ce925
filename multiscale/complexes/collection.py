"""The things that can become a sequence of complexes."""

import os
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from typing import Any

import attrs

from multiscale.errors import MultiscaleError
from multiscale.io.files import PathLike, name_of, suffix_of
from multiscale.io.groups import complexes as files
from multiscale.io.groups.label_table import LabelTable
from multiscale.io.groups.labels import as_sets, as_tables, is_label, referring_to
from multiscale.io.groups.matching import are_positions
from multiscale.model.community import Communities
from multiscale.model.complex import Complex, Complexes, membership_of, nested
from multiscale.model.level import Candidate
from multiscale.model.network import Network
from multiscale.model.partition import Partition
from multiscale.model.result import Result

# A community counts as a predicted complex from this size.
LEAST_COMMUNITY = 3


def read_complexes(
    path: PathLike,
    *,
    format: str | None = None,
    organism: str | None = None,
    identifiers: str | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
) -> Complexes:
    """Read complexes from text, a workbook or JSON.

    Parameters
    ----------
    path
        The file, which may be compressed; "-" is standard input.
    format
        "lines" or "columns" for one complex in each, "gmt", "json", or "table" for a row per
        complex (as in CORUM) or per protein. By default the suffix or a known header decides.
    organism
        Which organism to take from a table of several, or "all". By default, human.
    identifiers
        Which members to take from a table that lists several kinds: "symbol", which is the
        default, "uniprot", "entrez" or a column's name.
    sheet, encoding
        As in `read_network`.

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
    found = files.read(path, format, sheet, encoding, organism=organism, identifiers=identifiers)
    return attrs.evolve(found, file_name=name_of(path))


def as_complexes(source: Any, network: Network | None = None) -> Complexes:
    """Return groups in any form as complexes. Labels without names follow the network's nodes."""
    if isinstance(source, Complexes):
        return source
    attributes = {} if network is None else network.attributes
    is_labels = isinstance(source, str) and source in attributes
    if isinstance(source, str | os.PathLike) and not is_labels and suffix_of(source) != ".clu":
        with referring_to("read_complexes"):
            return read_complexes(source)
    if isinstance(source, Result):
        return _of_result(source)
    if isinstance(source, Communities):
        given = [Complex(each.members, each.life, name=each.name) for each in source]
        return Complexes(complexes=nested(given), network=source.sweep.network_or_nodes)
    if isinstance(source, Candidate | Partition):
        partition = source.partition if isinstance(source, Candidate) else source
        # The nodes alone say what of a reference could have been found.
        nodes = getattr(source, "network", None) or Network.from_edges(partition.nodes, [], [])
        return Complexes(complexes=nested([*map(Complex, _large(partition))]), network=nodes)
    source = list(source) if isinstance(source, Iterator) else source
    if isinstance(source, Collection) and not isinstance(source, str):
        if not len(source):
            return Complexes(complexes=())
        if sets := as_sets(source):
            given = [g if isinstance(g, Complex) else Complex(g) for g in sets.values()]
            if hasattr(source, "items"):
                given = [attrs.evolve(g, name=str(x)) for g, x in zip(given, sets, strict=True)]
            return Complexes(complexes=nested(given))
    tables = as_tables(source, network.n_nodes if network else 0, attributes)
    return Complexes(complexes=nested([each for t in tables for each in _of_labels(t, network)]))


def _of_labels(table: LabelTable, network: Network | None) -> Iterator[Complex]:
    """Yield a complex for each label of each level."""
    names: Sequence[Hashable] | None = table.nodes
    rows = range(len(table.columns[0]))
    if network is not None and (names is None or are_positions(names, network.nodes)):
        names, rows = network.nodes, table.rows_of(network.nodes, network.attributes).tolist()
    elif names is None and all(isinstance(label, str) for label in table.columns[0]):
        raise MultiscaleError(
            "A complex is a set of names, such as {'A', 'B'}. For labels in node order, give the "
            "`network` too."
        )
    for column in table.columns:
        groups: dict[Hashable, list[Hashable]] = {}
        for name, row in zip(names or rows, rows, strict=True):
            if is_label(column[row]):
                groups.setdefault(column[row], []).append(name)
        yield from (Complex(members, name=str(label)) for label, members in groups.items())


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
        complexes=described(by_score(Complex(*pair) for pair in scores.items()), sweep.network),
        network=sweep.network,
        method=sweep.method,
        options=sweep.options,
        seed=sweep.seed,
        notes=sweep.notes + result.notes + none,
    )


def by_score(complexes: Iterable[Complex]) -> list[Complex]:
    """Rank complexes by score and then size."""
    return sorted(complexes, key=lambda each: (-(each.score or 0), -len(each)))


def described(complexes: list[Complex], network: Network | None) -> tuple[Complex, ...]:
    """Give ranked complexes their densities, parents and names."""
    if network is not None:
        # Reading and scoring complexes need not wait for numba.
        from multiscale.optimize.inside import densities

        members = membership_of((each.members for each in complexes), network.nodes)
        complexes = [
            attrs.evolve(each, density=density) if each.density is None else each
            for each, density in zip(complexes, densities(network.adjacency, members), strict=True)
        ]
    return nested(complexes, "C")
