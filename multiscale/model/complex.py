"""A group of nodes that may nest in and overlap others, and how two lists of groups overlap."""

import os
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, overload

import attrs
import numpy as np

from multiscale.model.arrays import Floats, Integers, Sparse
from multiscale.model.membership import membership
from multiscale.model.network import Network
from multiscale.model.tables import Table, Tabular
from multiscale.model.verdicts import why_no_complex
from multiscale.model.wording import counted

if TYPE_CHECKING:
    import pandas as pd

ROWS_SHOWN, MEMBERS_SHOWN = 10, 5


def _as_set(members: Iterable[Hashable]) -> frozenset[Hashable]:
    return frozenset(members)


def _as_float(value: float | None) -> float | None:
    return None if value is None else float(value)


@attrs.frozen(repr=False)
class Complex:
    """A protein complex, or any other group of nodes. It iterates over its members by name.

    Attributes
    ----------
    members
        The user's own node names.
    score
        The finder's own measure; higher is better. Not comparable between finders.
    density
        The mean edge weight over all pairs of members, a missing edge counting as 0.
    p_value
        None where the finder makes no test.
    q_value
        The share of chance complexes to expect among this one and all that rank above it, from
        the same finder on rewired networks. None where that test was not made.
    parent
        The smallest other complex that holds every member; None if there is none.
    name
        ``C1``, ``C2`` and so on for predictions, and otherwise the given name or number.

    Examples
    --------
    >>> trimer = Complex({"ARP3", "ARP2", "ARC15"}, score=0.9)
    >>> len(trimer), list(trimer)
    (3, ['ARC15', 'ARP2', 'ARP3'])
    """

    members: frozenset[Hashable] = attrs.field(converter=_as_set)
    score: float | None = attrs.field(default=None, converter=_as_float)
    density: float | None = attrs.field(default=None, converter=_as_float, kw_only=True)
    p_value: float | None = attrs.field(default=None, converter=_as_float, kw_only=True)
    q_value: float | None = attrs.field(default=None, converter=_as_float, kw_only=True)
    parent: "Complex | None" = attrs.field(default=None, kw_only=True, eq=False)
    name: str = attrs.field(default="", kw_only=True)

    def __iter__(self) -> Iterator[Hashable]:
        # A set's own order changes from one process to the next.
        return iter(sorted(self.members, key=_numbers_then_text))

    def __len__(self) -> int:
        return len(self.members)

    def __contains__(self, node: object) -> bool:
        return node in self.members

    def listing(self, limit: int | None = None) -> str:
        """Return the members as one line of text, cut short after `limit` of them."""
        names = [str(member) for member in self]
        shown = names[:limit]
        return ", ".join(shown + ["…"] * (len(shown) < len(names)))

    def record(self) -> dict[str, Any]:
        """Return the complex as a row of a table."""
        return {
            "name": self.name,
            "size": len(self),
            "score": self.score,
            "density": self.density,
            "p_value": self.p_value,
            "q_value": self.q_value,
            "parent": None if self.parent is None else self.parent.name,
            "members": list(self),
        }

    def __repr__(self) -> str:
        score = "" if self.score is None else f", score {self.score:.3g}"
        return f"<{f'Complex {self.name}'.strip()}: {len(self)} members{score}: {self.listing(6)}>"


@attrs.frozen(kw_only=True, repr=False)
class Complexes(Tabular, Sequence[Complex]):
    """A sequence of complexes that remembers how they came about.

    Attributes
    ----------
    complexes
        Best first, by q-value or else by score, or in the order of their file.
    network
        The network as the method saw it; None for complexes read from a file.
    method, options, seed
        How they were found; `method` and `seed` are None where that is not known.
    fdr
        The limit that was put on their q-values, or None.
    rewirings
        How many rewired networks the q-values rest on; 0 without q-values.
    notes
        What the user should know about them.
    file_name
        The name of the file that they were read from, without the folder; otherwise None.

    Examples
    --------
    >>> import multiscale as ms
    >>> found = ms.find_complexes([("a", "b"), ("b", "c"), ("a", "c")])
    >>> found.method, list(found[0])
    ('persistent', ['a', 'b', 'c'])
    """

    complexes: tuple[Complex, ...]
    network: Network | None = attrs.field(default=None, eq=False)
    method: str | None = None
    options: Mapping[str, Any] = attrs.Factory(dict)
    seed: int | None = None
    fdr: float | None = None
    rewirings: int = 0
    notes: tuple[str, ...] = ()
    file_name: str | None = attrs.field(default=None, eq=False)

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
        """Return a row for each complex: its size, its measures, its parent and its members."""
        import pandas as pd

        measures = dict.fromkeys(["score", "density", "p_value", "q_value"], float)
        columns = ["name", "size", *measures, "parent", "members"]
        frame = pd.DataFrame([each.record() for each in self], columns=columns).astype(measures)
        return frame.set_index("name").rename_axis("complex")

    def to_dict(self) -> dict[str, Any]:
        """Return the complexes and how they were found, as plain JSON data."""
        from multiscale.io.results.export import complexes_to_json

        return complexes_to_json(self)

    def export(self, path: str | os.PathLike[str]) -> None:
        """Write the complexes in the format that the suffix names.

        ``.txt`` has one complex a line and ``.gmt`` adds their names. ``.csv``, ``.tsv`` and
        ``.xlsx`` hold `to_frame`, and ``.json`` holds `to_dict`. `read_complexes` reads them all.
        """
        from multiscale.io.results.export import export_complexes

        export_complexes(self, path)

    def plot(self, *, ax: Any = None) -> Any:
        """Draw the main pictures and return their figure; see `multiscale.plot.overview`."""
        from multiscale.plot import overview

        return overview(self, ax=ax)

    def write_report(self, path: str | os.PathLike[str], *, reference: Any = None) -> None:
        """Write one HTML page about the complexes; see `multiscale.write_report`."""
        from multiscale.report.writing import write_report

        write_report(self, path, reference=reference)

    def table(self, limit: int | None = ROWS_SHOWN) -> Table:
        """Return the first complexes as a table."""
        records = [each.record() for each in self.complexes[:limit]]
        for record, each in zip(records, self, strict=False):
            record["members"] = each.listing(MEMBERS_SHOWN)
        keys = dict.fromkeys(key for record in records for key in record)
        columns = [key for key in keys if any(record[key] is not None for record in records)]
        covered = len(nodes_of(self))
        of_all = "" if self.network is None else f" of {self.network.n_nodes:,}"
        origin = f"{self.method}: " if self.method else ""
        count = counted(len(self), "complex", "complexes")
        more = [f"… and {len(self) - len(records):,} more."] * (len(records) < len(self))
        return Table(
            columns,
            [[record[key] for key in columns] for record in records],
            above=[f"{origin}{count}, covering {covered:,}{of_all} nodes"],
            below=[*more, *self.notes] if self else [*self.notes, why_no_complex(self)],
        )


def distinct(complexes: Iterable[Complex]) -> tuple[Complex, ...]:
    """Return the first complex of each set of members, and none that is empty."""
    first: dict[frozenset[Hashable], Complex] = {}
    for each in complexes:
        if each.members:
            first.setdefault(each.members, each)
    return tuple(first.values())


def nodes_of(complexes: Iterable[Complex]) -> frozenset[Hashable]:
    """Return every member of any complex."""
    return frozenset().union(*(each.members for each in complexes))


def nested(complexes: Sequence[Complex], prefix: str = "") -> tuple[Complex, ...]:
    """Return the complexes in the same order, each with its parent; unnamed ones get a number."""
    done: dict[int, Complex] = {}
    holders: defaultdict[Hashable, list[Complex]] = defaultdict(list)
    for index in sorted(range(len(complexes)), key=lambda at: (-len(complexes[at]), -at)):
        child = complexes[index]
        candidates = reversed(min((holders[node] for node in child.members), key=len, default=[]))
        parent = next((other for other in candidates if child.members < other.members), None)
        done[index] = attrs.evolve(child, parent=parent, name=child.name or f"{prefix}{index + 1}")
        for node in child.members:
            holders[node].append(done[index])
    return tuple(done[index] for index in range(len(complexes)))


@attrs.frozen(eq=False)
class Overlaps:
    """Every pair of groups, one from each of two lists, that share a member.

    Attributes
    ----------
    rows, columns
        Each pair's positions in the first list and in the second.
    shared
        How many members each pair shares.
    row_sizes, column_sizes
        The size of every group of the first list, and of the second.

    Examples
    --------
    >>> pairs = Overlaps.between([{1, 2, 3}, {7, 8}], [{2, 3, 4}])
    >>> pairs.rows.tolist(), pairs.shared.tolist(), pairs.jaccard.tolist()
    ([0], [2], [0.5])
    """

    rows: Integers
    columns: Integers
    shared: Integers
    row_sizes: Integers
    column_sizes: Integers

    @classmethod
    def between(
        cls, first: Sequence[Collection[Hashable]], second: Sequence[Collection[Hashable]]
    ) -> "Overlaps":
        """Compare two lists of groups, in none of which a member is repeated."""
        nodes = set(chain(*first, *second))
        a, b = membership_of(first, nodes), membership_of(second, nodes)
        product = a @ b.T
        product.sort_indices()
        pairs = product.tocoo()
        return cls(pairs.row, pairs.col, pairs.data, a.sum(axis=1), b.sum(axis=1))

    @property
    def jaccard(self) -> Floats:
        """Each pair's shared members over its union."""
        sizes = self.row_sizes[self.rows] + self.column_sizes[self.columns]
        return np.asarray(self.shared / (sizes - self.shared))

    @property
    def omega(self) -> Floats:
        """Each pair's overlap score: the square of its shared members over both its sizes."""
        sizes = self.row_sizes[self.rows] * self.column_sizes[self.columns]
        return np.asarray(self.shared**2 / sizes)

    def best_pairs(self, merit: Floats) -> dict[int, int]:
        """Return, for each row, the pair of highest positive `merit`; of equals, the first."""
        order = np.argsort(-merit, kind="stable")[: np.count_nonzero(merit > 0)]
        rows, first = np.unique(self.rows[order], return_index=True)
        return dict(zip(rows.tolist(), order[first].tolist(), strict=True))


def membership_of(groups: Iterable[Iterable[Hashable]], nodes: Iterable[Hashable]) -> Sparse:
    """Return the `membership` of groups of names, with a column for each of `nodes`."""
    position = {node: at for at, node in enumerate(nodes)}
    return membership([[position[node] for node in group] for group in groups], len(position))


def _numbers_then_text(node: Hashable) -> tuple[bool, float | str]:
    return (False, node) if isinstance(node, int | float) else (True, str(node))
