"""A partition that selection considered, and one that it kept."""

from collections.abc import Hashable
from typing import TYPE_CHECKING

import attrs
import numpy as np

from multiscale.model.arrays import Flags, Floats, Integers
from multiscale.model.community import MOST_ROWS
from multiscale.model.network import Network
from multiscale.model.partition import Partition
from multiscale.model.sweep import SAME_ARRAY
from multiscale.model.tables import Table

if TYPE_CHECKING:
    import pandas as pd


@attrs.frozen(kw_only=True)
class Candidate:
    """A run of scales with nearly the same partition, around a peak of robustness.

    Attributes
    ----------
    partition
        The partition that stands for the run: the consensus of the tries around its peak.
    scale
        The scale of the peak.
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
    robustness
        How alike independent tries are at and around its scale, from 0 to 1. It is comparable
        between methods and networks. None under the paper's rule.
    p_value
        The chance of communities this good in a randomised network; None if it was not tested.
    conditional
        False if there is a finer level, but `p_value` does not take it as given.
    dust
        Per node, whether it is isolated or in a tiny component. Such components keep a label each,
        but do not count as communities.
    reason
        Why it is a level, or why not.
    network
        The network of the result that holds it, in which `score` finds node attributes.
    objection
        For one that is no level, a key of `multiscale.model.verdicts.OBJECTIONS`.
    """

    partition: Partition
    scale: float
    scale_range: tuple[float, float]
    span: tuple[int, int]
    persistence: float
    at_edge: bool = False
    agreement: float | None = None
    robustness: float | None = None
    p_value: float | None = None
    conditional: bool | None = None
    dust: Flags | None = attrs.field(default=None, eq=SAME_ARRAY, repr=False)
    reason: str = ""
    network: Network | None = attrs.field(default=None, eq=False, repr=False)
    objection: str | None = None

    @property
    def kept(self) -> bool:
        """Whether it is a level."""
        return isinstance(self, Level)

    @property
    def n_communities(self) -> int:
        """The number of communities, without the `dust`."""
        return len(self.counted_labels)

    @property
    def counted_labels(self) -> Integers:
        """The labels of the communities, ascending, without those of the `dust`."""
        labels = self.partition.labels
        return np.unique(labels if self.dust is None else labels[~self.dust])

    def communities(self) -> list[set[Hashable]]:
        """Return each community as a set of node names, largest first, without the `dust`."""
        groups = self.partition.communities()
        return [groups[label] for label in self.counted_labels.tolist()]


@attrs.frozen(kw_only=True)
class Level(Candidate):
    """A candidate that was kept: a scale at which the network has communities.

    Attributes
    ----------
    confidence
        Per node, from 0 to 1, how firmly it belongs to its community: the mean Jaccard index
        between that community and the node's community in the tries around the peak.
    sharpened
        Whether a block model refitted the partition, since no one scale holds all its communities.
    """

    confidence: Floats = attrs.field(eq=SAME_ARRAY, repr=False)
    sharpened: bool = False

    def community_frame(self) -> "pd.DataFrame":
        """Return a row for each community, indexed by its label, without the `dust`.

        ``size`` counts its members, and ``support`` is their mean `confidence`. ``conductance`` is
        the weight that leaves it, over the total weight at its members or, if that is less, at all
        other nodes. ``central`` lists the five members with the most weight inside it. The last
        two need the network. They ignore directions and negative edges.

        Examples
        --------
        >>> import multiscale as ms
        >>> ms.detect(ms.datasets.h_network().network).best.community_frame().columns.tolist()
        ['size', 'support', 'conductance', 'central']
        """
        from multiscale.communities.profiles import community_frame

        return community_frame(self)

    def community_table(self, *, limit: int | None = MOST_ROWS) -> Table:
        """Return the first `limit` rows of `community_frame` as a table to print."""
        from multiscale.communities.profiles import community_table

        return community_table(self, limit)

    def roles(self) -> "pd.DataFrame":
        """Return a row for each node, indexed by name, with its place among the communities.

        Beside ``community`` and ``confidence`` stand the two measures of Guimerà and Amaral.
        ``participation`` is 1 − Σ s², over the shares s of the node's weight that go to each
        community: 0 if all goes to one. ``z_score`` is its weight inside its own community, in
        standard deviations above the mean there. Both ignore directions and negative edges.

        Examples
        --------
        >>> import multiscale as ms
        >>> ms.detect(ms.datasets.h_network().network).best.roles().columns.tolist()
        ['community', 'confidence', 'participation', 'z_score']
        """
        from multiscale.communities.profiles import node_roles

        return node_roles(self)
