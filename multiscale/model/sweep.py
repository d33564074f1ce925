"""A detector's partitions across scales."""

import os
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import attrs
import numpy as np
from numpy.typing import ArrayLike, NDArray

from multiscale.errors import MultiscaleError
from multiscale.model.arrays import Floats, Integers, frozen_floats
from multiscale.model.network import Network
from multiscale.model.partition import Partition

SAME_ARRAY = attrs.cmp_using(eq=np.array_equal, require_same_type=False)


@attrs.frozen(kw_only=True, repr=False)
class Sweep:
    """Partitions of one set of nodes, from fine to coarse.

    `multiscale.sweep` makes one, and `from_labels` takes one from another tool.

    Attributes
    ----------
    scales
        The scale of each partition, in the method's own unit.
    positions
        The scales on the method's axis, ascending. Persistence is a width on it.
    partitions
        One for each scale.
    parameter
        What the scale is called.
    network
        The network as the detector saw it; None for labels imported without one.
    method, options, seed, tries
        How the sweep was made.
    imported
        Whether another tool made the partitions.
    discrete
        Whether the scales are whole numbers, such as numbers of clusters.
    detector
        The detector itself. It is not saved.
    all_tries
        Per scale, an array with a row of labels for each try; None without several tries.
    agreement
        Per scale, the mean of `node_agreement`; None without several tries.
    node_agreement
        Per scale and node, the mean Jaccard index between the node's community in the best try
        and in the others; None without several tries.
    seconds
        How long the sweep took.
    notes
        What the user should know about it.

    Examples
    --------
    >>> sweep = Sweep.from_labels([[0, 0, 0, 0], [0, 0, 1, 1], [0, 1, 2, 3]], scales=[0.1, 1, 10])
    >>> sweep
    <Sweep: imported, 3 scales, scale 10 to 0.1, 4 to 1 communities>
    >>> sweep.nearest(n_communities=2).labels.tolist()
    [0, 0, 1, 1]
    """

    scales: Floats = attrs.field(converter=frozen_floats, eq=SAME_ARRAY)
    positions: Floats = attrs.field(converter=frozen_floats, eq=SAME_ARRAY)
    partitions: tuple[Partition, ...]
    parameter: str = "scale"
    network: Network | None = None
    method: str = "imported"
    options: Mapping[str, Any] = attrs.Factory(dict)
    seed: int | None = None
    tries: int | None = None
    imported: bool = False
    discrete: bool | None = None
    detector: Any = attrs.field(default=None, eq=False)
    all_tries: tuple[Integers, ...] | None = attrs.field(default=None, eq=SAME_ARRAY)
    agreement: Floats | None = attrs.field(default=None, eq=SAME_ARRAY)
    node_agreement: NDArray[np.float16] | None = attrs.field(default=None, eq=SAME_ARRAY)
    seconds: float = attrs.field(default=0.0, eq=False)
    notes: tuple[str, ...] = ()

    @classmethod
    def from_labels(
        cls,
        labels: Any,
        scales: ArrayLike | None = None,
        network: Any = None,
        *,
        columns: Sequence[str] | None = None,
        prefix: str | None = None,
    ) -> "Sweep":
        """Make a sweep of partitions that were found elsewhere.

        Parameters
        ----------
        labels
            A partition per scale, as labels or in another form that `score` takes.
            Or a table with a row per node and a column per scale:
            a path, a DataFrame, or an AnnData with Leiden columns in its ``obs``.
        scales
            The scale of each partition, in any order and running either way. By default they are
            read from a table's column names, or else the partitions are evenly spaced.
        network
            Any graph, without which no level can be tested. An AnnData brings its own.
        columns, prefix
            The table's columns to use, by name or by how their names begin.
        """
        from multiscale.levels.importing import import_sweep

        return import_sweep(labels, scales, network, columns, prefix)

    @property
    def nodes(self) -> Sequence[Hashable]:
        """The names of the nodes."""
        return self.partitions[0].nodes

    @property
    def network_or_nodes(self) -> Network:
        """The network or, where there is none, its nodes without edges."""
        return self.network or Network.from_edges(self.nodes, [], [])

    @property
    def n_communities(self) -> Integers:
        """The number of communities at each scale."""
        return np.array([partition.n_communities for partition in self.partitions])

    def index_near(self, scale: float) -> int:
        """Return the index of the scale that is nearest to this one."""
        return int(np.abs(self.scales - scale).argmin())

    def partition_at(self, scale: float) -> Partition:
        """Return the detector's own partition at one of `scales`, such as a level's."""
        nearest = self.index_near(scale)
        if self.scales[nearest] != scale:
            raise MultiscaleError(
                f"The sweep has no partition at {self.parameter} {scale}. The nearest is "
                f"{self.scales[nearest]}; `scales` lists them all."
            )
        return self.partitions[nearest]

    def nearest(self, *, n_communities: int) -> Partition:
        """Return a partition with this number of communities.

        As in a level, isolated nodes and tiny components keep their labels but do not count.
        Of several in the sweep, it is the one found at the most scales. If the sweep has none, the
        detector searches between its scales. If that fails too, a warning says so, and the
        closest is returned.
        """
        from multiscale.levels.nearest import nearest_partition

        return nearest_partition(self, n_communities)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the sweep and its network to one file that `multiscale.load` opens."""
        from multiscale.io.results.saved import save

        save(self, path)

    def __len__(self) -> int:
        return len(self.partitions)

    def __repr__(self) -> str:
        counts = self.n_communities
        return (
            f"<Sweep: {self.method}, {len(self)} scales, {self.parameter} {self.scales[0]:.4g} to "
            f"{self.scales[-1]:.4g}, {counts[0]:,} to {counts[-1]:,} communities>"
        )


def borders(positions: Floats) -> Floats:
    """Return the borders of the stretches of axis that the positions stand for.

    Each reaches halfway to its neighbours, and none past the first or the last position.
    """
    padded = np.pad(positions, 1, mode="edge")
    return np.asarray((padded[:-1] + padded[1:]) / 2)
