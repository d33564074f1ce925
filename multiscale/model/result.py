"""What selection makes of a sweep: candidates, and the levels among them."""

from collections.abc import Hashable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

import attrs
import numpy as np

from multiscale.model.arrays import Floats
from multiscale.model.contingency import Contingency
from multiscale.model.network import Network
from multiscale.model.partition import Partition
from multiscale.model.sweep_data import SAME_ARRAY, SweepData
from multiscale.version import __version__

if TYPE_CHECKING:
    import pandas as pd


@attrs.frozen(kw_only=True)
class Candidate:
    """A plateau: a run of scales with nearly the same partition.

    Attributes
    ----------
    partition
        The partition that stands for the run.
    scale
        The scale at which it was found.
    scale_range
        The run's least and greatest scale.
    span
        The run's first index in the sweep, and the one after its last.
    persistence
        The run's width on the method's axis. Not comparable between methods.
    at_edge
        Whether the run touches an end of the sweep, and so may last longer than measured.
    agreement
        How far independent tries agree within the run, from 0 to 1; None without several tries.
    p_value
        The chance of communities this good in a randomised network; None if it was not tested.
    kept, reason
        Whether it is a level, and why or why not.
    """

    partition: Partition
    scale: float
    scale_range: tuple[float, float]
    span: tuple[int, int]
    persistence: float
    at_edge: bool = False
    agreement: float | None = None
    p_value: float | None = None
    kept: bool = False
    reason: str = ""

    @property
    def n_communities(self) -> int:
        """The number of communities, lone nodes included."""
        return self.partition.n_communities


@attrs.frozen(kw_only=True)
class Level(Candidate):
    """A candidate that was kept: a scale at which the network has communities.

    Attributes
    ----------
    confidence
        Per node, from 0 to 1, how firmly it belongs to its community: the mean Jaccard index
        between that community and the node's community in the plateau's partitions, averaged
        with the sweep's `node_agreement` where there is one.
    """

    confidence: Floats = attrs.field(eq=SAME_ARRAY, repr=False)


@attrs.frozen
class Link:
    """The nodes that a community shares with one of the next coarser level.

    Attributes
    ----------
    level
        The index in `levels` of the finer level.
    child, parent
        The communities' labels, in the finer and in the coarser level.
    shared, overlap
        How many nodes are in both, and what share of the child they are.
    """

    level: int
    child: int
    parent: int
    shared: int
    overlap: float


@attrs.frozen(kw_only=True, repr=False)
class ResultData:
    """A sweep and the verdict on it.

    Attributes
    ----------
    levels
        The significant levels, fine to coarse; may be empty.
    candidates
        Every plateau, fine to coarse, with why it was kept or dropped. The kept ones are `Level`s.
    rule, metric, seed
        How the levels were selected.
    f_curve
        Under ``rule="paper"``, the paper's F for 2, 3, ... clusters of partitions.
    notes
        What the user should know about the selection.
    version
        The version of the package that selected the levels.
    """

    sweep: SweepData
    candidates: tuple[Candidate, ...]
    rule: str
    metric: str
    seed: int
    f_curve: Floats | None = attrs.field(default=None, eq=SAME_ARRAY)
    seconds: float = attrs.field(default=0.0, eq=False)
    notes: tuple[str, ...] = ()
    version: str = __version__

    @property
    def levels(self) -> list[Level]:
        """The significant levels, fine to coarse."""
        return [candidate for candidate in self.candidates if isinstance(candidate, Level)]

    @property
    def network(self) -> Network | None:
        """The network; None for labels imported without one."""
        return self.sweep.network

    @property
    def nodes(self) -> Sequence[Hashable]:
        """The names of the nodes."""
        return self.sweep.nodes

    @property
    def components(self) -> Partition | None:
        """The connected components, which are the root of the hierarchy and never a level."""
        return None if self.network is None else Partition(self.network.components, self.nodes)

    def links(self) -> list[Link]:
        """Return the links between neighbouring levels. A child's main parent comes first."""
        links = []
        for index, (fine, coarse) in enumerate(pairwise(self.levels)):
            table = Contingency.between(fine.partition.labels, coarse.partition.labels)
            for cell in np.lexsort((-table.counts, table.rows)):
                child, parent = int(table.rows[cell]), int(table.columns[cell])
                shared = int(table.counts[cell])
                overlap = shared / int(table.row_sums[child])
                links.append(Link(index, child, parent, shared, overlap))
        return links

    def to_frame(self) -> "pd.DataFrame":
        """Return one row per node, indexed by name, with its community and confidence per level.

        The columns are ``level_1``, ``confidence_1``, ``level_2`` and so on, fine to coarse.
        A disconnected network also has ``component``.
        """
        import pandas as pd

        columns: dict[str, object] = {}
        for number, level in enumerate(self.levels, 1):
            columns[f"level_{number}"] = level.partition.labels
            columns[f"confidence_{number}"] = level.confidence
        if (components := self.components) is not None and components.n_communities > 1:
            columns["component"] = components.labels
        index = pd.Index(list(self.nodes), dtype=object, name="node", tupleize_cols=False)
        return pd.DataFrame(columns, index=index)
