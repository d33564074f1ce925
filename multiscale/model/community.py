"""Communities that last across scales, and the tree that they form."""

import os
from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING, Any

import attrs

from multiscale.errors import unknown
from multiscale.model.arrays import Floats, Integers
from multiscale.model.sweep import Sweep
from multiscale.model.tables import Table, Tabular, cell

if TYPE_CHECKING:
    import pandas as pd

FIELDS = ("name", "parent", "size", "support", "life", "scale", "scale_from", "scale_to")
# A printed table has at most this many rows by default, and names this many members in each.
MOST_ROWS, MOST_NAMED = 60, 3


@attrs.frozen(kw_only=True, repr=False)
class Community:
    """A set of nodes that independent tries keep finding, over a range of scales.

    Attributes
    ----------
    name
        "C1", "C2" and so on, in the order of the tree.
    members
        The names of its nodes, those of the communities inside it included.
    positions
        Where the members stand in the network's `nodes`, in the order of their names.
    support
        From 0 to 1: its mean Jaccard index with the most similar community of each try, over the
        scales at which it holds.
    life
        How long it lasts on the scale axis, counting each scale by its support. A life of 0.7 is
        full support while modularity's resolution doubles.
    scale
        The scale at which its support is highest.
    scale_range
        The least and the greatest scale at which it holds, with a support of 0.7 or more.
    span
        That range's first index in the sweep, and the one after its last.
    support_curve
        Its support at each scale of the sweep; 0 beyond where that falls under 0.5, and where
        its parent or a child holds better.
    parent
        The smallest community that holds all of it; None at the top of the tree.
    """

    name: str
    members: frozenset[Hashable]
    positions: Integers = attrs.field(eq=False)
    support: float
    life: float
    scale: float
    scale_range: tuple[float, float]
    span: tuple[int, int]
    support_curve: Floats = attrs.field(eq=False)
    parent: "Community | None" = None

    @property
    def depth(self) -> int:
        """How many communities it lies in."""
        return 0 if self.parent is None else 1 + self.parent.depth

    def record(self) -> dict[str, Any]:
        """Return the community as a row of a table, without its members."""
        parent = None if self.parent is None else self.parent.name
        values = self.name, parent, len(self), self.support, self.life, self.scale
        return dict(zip(FIELDS, (*values, *self.scale_range), strict=True))

    def __len__(self) -> int:
        return len(self.members)

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self.members)

    def __contains__(self, node: object) -> bool:
        return node in self.members

    def __repr__(self) -> str:
        return f"<Community {self.name}: {len(self):,} members, support {self.support:.2f}>"


@attrs.frozen(repr=False)
class Communities(Tabular):
    """The communities that last, from any scale. Any two are apart, or one lies in the other.

    It is a sequence in which each community comes before those inside it, larger ones first.
    A name serves as an index too.

    Attributes
    ----------
    sweep
        The sweep in which they last.
    notes
        What the user should know about them.

    Examples
    --------
    >>> import multiscale as ms
    >>> tree = ms.detect(ms.datasets.h_network().network).communities
    >>> len(tree), len(tree["C1"]), len(tree["C2"]), tree["C2"].parent.name
    (20, 64, 16, 'C1')
    """

    communities: tuple[Community, ...]
    sweep: Sweep = attrs.field(eq=False)
    notes: tuple[str, ...] = ()

    def children(self, parent: Community | None = None) -> list[Community]:
        """Return the communities directly inside one or, by default, those at the top."""
        return [each for each in self if each.parent == parent]

    def names_in(self, community: Community, limit: int | None = None) -> list[Hashable]:
        """Return a community's members, or the first few, in the order of their names."""
        return [self.sweep.nodes[at] for at in community.positions[:limit].tolist()]

    def largest(self, count: int | None) -> list[Community]:
        """Return so many of the largest communities, in the tree's order. They too are a tree."""
        names = {each.name for each in sorted(self, key=len, reverse=True)[:count]}
        return [each for each in self if each.name in names]

    def summary(self) -> str:
        """Say in a sentence what was found."""
        if not self.communities:
            return "No community lasts across scales."
        if len(self) == 1:
            return "1 community lasts across scales."
        return f"{len(self):,} communities last across scales."

    def table(self, *, limit: int | None = MOST_ROWS) -> Table:
        """Return the tree as an indented table, of at most `limit` communities."""
        shown = self.largest(limit)
        rows = [
            (
                "· " * each.depth + each.name,
                len(each),
                f"{each.support:.2f}",
                " to ".join(map(cell, each.scale_range)),
                f"{each.life:.1f}",
                ", ".join(map(str, self.names_in(each, MOST_NAMED)))
                + ", …" * (len(each) > MOST_NAMED),
            )
            for each in shown
        ]
        columns = "community", "size", "support", f"{self.sweep.parameter} range", "life", "members"
        below = [f"These are the {len(shown)} largest."] if len(shown) < len(self) else []
        return Table(columns, rows, [self.summary()], [*below, *self.notes])

    def to_frame(self) -> "pd.DataFrame":
        """Return a row for each community, indexed by name, with its members as a list."""
        import pandas as pd

        rows = [(*each.record().values(), self.names_in(each)) for each in self]
        return pd.DataFrame(rows, columns=[*FIELDS, "members"]).set_index("name")

    def to_dict(self) -> dict[str, Any]:
        """Return the tree as plain JSON data."""
        from multiscale.communities.export import tree_to_json

        return tree_to_json(self)

    def export(self, path: str | os.PathLike[str]) -> None:
        """Write the tree for another tool, as .csv, .tsv, .xlsx, .gmt or .json."""
        from multiscale.communities.export import export_tree

        export_tree(self, path)

    def plot(self, *, ax: Any = None) -> Any:
        """Draw the tree along the scale axis, and return the axes; see `multiscale.plot.tree`."""
        from multiscale.plot import tree

        return tree(self, ax=ax)

    def __len__(self) -> int:
        return len(self.communities)

    def __iter__(self) -> Iterator[Community]:
        return iter(self.communities)

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, str):
            return self.communities[key]
        named = {each.name: each for each in self}
        if key not in named:
            raise unknown("community", key, [*named][:MOST_ROWS])
        return named[key]
