"""A sequence of complexes, and the things that can become one."""

import os
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, overload

import attrs

from multiscale.errors import MultiscaleError
from multiscale.io.files import PathLike
from multiscale.io.groups import complexes as files
from multiscale.io.groups.complex_tables import Selection
from multiscale.levels.result import promote
from multiscale.model.complex import Complex, ComplexesData, densities, nested, nodes_of
from multiscale.model.network import Network
from multiscale.model.partition import Partition
from multiscale.model.result import Candidate, ResultData
from multiscale.model.tables import Table, Tabular

if TYPE_CHECKING:
    import pandas as pd

# A community counts as a predicted complex from this size.
LEAST_COMMUNITY = 3
ROWS_SHOWN, MEMBERS_SHOWN = 10, 5


@attrs.frozen(kw_only=True, repr=False)
class Complexes(Tabular, ComplexesData, Sequence[Complex]):
    """A sequence of complexes that remembers its `network`, `method`, `options` and `seed`.

    Examples
    --------
    >>> import multiscale as ms
    >>> found = ms.find_complexes([("a", "b"), ("b", "c"), ("a", "c")])
    >>> found.method, list(found[0])
    ('persistent', ['a', 'b', 'c'])
    """

    @overload
    def __getitem__(self, index: int) -> Complex: ...
    @overload
    def __getitem__(self, index: slice) -> "Complexes": ...
    def __getitem__(self, index: int | slice) -> "Complex | Complexes":
        if isinstance(index, slice):
            return attrs.evolve(self, complexes=self.complexes[index])
        return self.complexes[index]

    def __iter__(self) -> Iterator[Complex]:
        return iter(self.complexes)

    def __len__(self) -> int:
        return len(self.complexes)

    def to_frame(self) -> "pd.DataFrame":
        """Return a row for each complex: size, score, density, p_value, parent and members."""
        return files.as_frame(self.complexes)

    def to_dict(self) -> dict[str, Any]:
        """Return the complexes and how they were found, as plain JSON data."""
        return files.as_data(self)

    def export(self, path: PathLike) -> None:
        """Write the complexes in the format that the suffix names.

        ``.txt`` has one complex a line and ``.gmt`` adds their names. ``.csv``, ``.tsv`` and
        ``.xlsx`` hold `to_frame`, and ``.json`` holds `to_dict`. `read_complexes` reads them all.
        """
        files.write(self, path)

    def table(self, limit: int | None = ROWS_SHOWN) -> Table:
        """Return the first complexes as a table."""
        records = files.as_records(self.complexes[:limit])
        for record, each in zip(records, self, strict=False):
            record["members"] = each.listing(MEMBERS_SHOWN)
        keys = dict.fromkeys(key for record in records for key in record)
        columns = [key for key in keys if any(record[key] is not None for record in records)]
        covered = len(nodes_of(self))
        of_all = "" if self.network is None else f" of {self.network.n_nodes:,}"
        origin = f"{self.method}: " if self.method else ""
        noun = "complex" if len(self) == 1 else "complexes"
        more = [f"… and {len(self) - len(records):,} more."] * (len(records) < len(self))
        return Table(
            columns,
            [[record[key] for key in columns] for record in records],
            above=[f"{origin}{len(self):,} {noun}, covering {covered:,}{of_all} nodes"],
            below=[*more, *self.notes],
        )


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
    data = files.read(path, format, Selection(organism=organism, identifiers=identifiers))
    return promote(Complexes, data)


def as_complexes(source: Any) -> Complexes:
    """Return the complexes in a file, a result, a level, a partition or a collection of sets."""
    if isinstance(source, Complexes):
        return source
    if isinstance(source, str | os.PathLike):
        return read_complexes(source)
    if isinstance(source, ResultData):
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


def _of_result(result: ResultData) -> Complexes:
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
