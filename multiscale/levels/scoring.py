"""Scoring partitions and levels against known labels."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import attrs
import numpy as np

from multiscale.contracts import Metric
from multiscale.engine.answers import measure
from multiscale.errors import MultiscaleError
from multiscale.model.arrays import Integers
from multiscale.model.level import Candidate
from multiscale.model.partition import Partition
from multiscale.model.result import Result
from multiscale.model.verdicts import NO_BEST
from multiscale.registry import resolve

MATCH = 0.8


@attrs.frozen
class LevelScore:
    """How well selected levels match known ones.

    Attributes
    ----------
    matched, selected, known
        The numbers of levels.
    """

    matched: int
    selected: int
    known: int

    @property
    def precision(self) -> float:
        """The share of selected levels that are known ones; 1 if none was selected."""
        return self.matched / self.selected if self.selected else 1.0

    @property
    def recall(self) -> float:
        """The share of known levels that were selected; 1 if there are none."""
        return self.matched / self.known if self.known else 1.0

    @property
    def f1(self) -> float:
        """The harmonic mean of precision and recall."""
        total = self.selected + self.known
        return 2 * self.matched / total if total else 1.0

    def __repr__(self) -> str:
        return (
            f"LevelScore(precision={self.precision:.3g}, recall={self.recall:.3g}, "
            f"f1={self.f1:.3g})"
        )


def score(
    partition: Any, truth: Any, metric: str | Metric = "ami", *, network: Any = None
) -> float:
    """Compare a partition with known groups, on the nodes that those cover.

    Parameters
    ----------
    partition, truth
        Each is a level, a `Partition`, labels in node order, a mapping from nodes to labels, the
        groups' members, a node attribute's name, or a file. Groups must not overlap.
    metric
        A metric, by name or from `method`.
    network
        The graph whose nodes and attributes are meant; by default the one that `partition`
        remembers. A node of it that `partition` leaves out is a community of its own.

    Examples
    --------
    >>> score([0, 0, 1, 1, 1], {0: "a", 1: "a", 4: "b"}, "nmi")
    1.0
    >>> score([{"a", "b"}, {"c", "d"}], {"a": 1, "b": 1, "c": 2, "d": 2}, "ari")
    1.0
    """
    if isinstance(partition, Result):
        raise MultiscaleError("Give one level, as in result.levels[0], or use `score_levels`.")
    found, known = _aligned([partition], truth, network)
    if len(found) > 1 or len(known) != 1:
        raise MultiscaleError(
            f"`score` takes one level on each side, not {len(found)} and {len(known)}. "
            "Use `score_levels` for several."
        )
    return on_labelled(resolve(metric, "metric"), found[0], known[0])


def score_levels(
    levels: Any, truth: Any, *, match: float = MATCH, network: Any = None
) -> LevelScore:
    """Score a multi-scale method: the precision, recall and F1 of its levels.

    A selected level matches a known one if their ARI is at least `match`. Each level on either
    side is matched at most once.

    Parameters
    ----------
    levels, truth
        Each is a `Result`, one level in any form that `score` takes, or a list of such levels.
    match
        The least ARI of a match.
    network
        As in `score`.

    Examples
    --------
    >>> score_levels([[0, 0, 1, 1, 2, 2]], [[0, 0, 1, 1, 2, 2], [0, 0, 0, 0, 1, 1]])
    LevelScore(precision=1, recall=0.5, f1=0.667)
    """
    from multiscale.io.groups.labels import align_truth, as_tables

    if isinstance(levels, Result):
        attributes = levels.network.attributes if levels.network else {}
        return match_levels(levels.levels, align_truth(truth, levels.nodes, attributes), match)
    levels = list(levels) if isinstance(levels, Iterator) else levels
    if isinstance(levels, list | tuple) and not levels:
        return LevelScore(0, 0, sum(len(table.columns) for table in as_tables(truth, 0, {})))
    are_levels = isinstance(levels, list | tuple) and isinstance(levels[0], Candidate)
    return match_levels(*_aligned(levels if are_levels else [levels], truth, network), match)


def match_levels(
    levels: Iterable[Candidate | Partition], references: list[Integers], match: float
) -> LevelScore:
    """Pair as many levels with references as can be."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import maximum_bipartite_matching

    ari = resolve("ari", "metric")
    partitions = [each.partition if isinstance(each, Candidate) else each for each in levels]
    close = [
        [on_labelled(ari, each, known) >= match for known in references] for each in partitions
    ]
    pairs = csr_array(np.reshape(close, (len(partitions), len(references))).astype(bool))
    matched = int((maximum_bipartite_matching(pairs) >= 0).sum())
    return LevelScore(matched, len(partitions), len(references))


def on_labelled(metric: Metric, partition: Partition, reference: Integers) -> float:
    """Apply a metric to the nodes that the reference labels; the others have −1."""
    labelled = reference >= 0
    return measure(metric, partition.labels[labelled], reference[labelled])


def _aligned(
    sources: Sequence[Any], truth: Any, network: Any
) -> tuple[list[Partition], list[Integers]]:
    """Return the found levels and the known ones in one order of the nodes."""
    from multiscale.io.groups.labels import align_truth, as_tables
    from multiscale.io.groups.matching import first_number
    from multiscale.io.networks.graphs import as_network

    if sources[0] is None:
        raise MultiscaleError(NO_BEST)
    graph = getattr(sources[0], "network", None) if network is None else as_network(network)
    attributes = graph.attributes if graph else {}
    n = graph.n_nodes if graph else 0
    found = [table for source in sources for table in as_tables(source, n, attributes)]
    first = found[0].disjoint()
    nodes = graph.nodes if graph else first.nodes or range(len(first.columns[0]))
    known = as_tables(truth, len(nodes), attributes)
    if graph is None and not first.is_ordered and any(table.nodes is None for table in known):
        if first_number(nodes) is None:
            raise MultiscaleError(
                "Sets of names have no order for the labels to follow. Name the node of each "
                "label, or give the `network`."
            )
        nodes = sorted(nodes, key=lambda node: int(str(node)))
    alone = -1 - np.arange(len(nodes))
    levels = [np.where(each < 0, alone, each) for each in align_truth(found, nodes, attributes)]
    return [Partition(each, nodes) for each in levels], align_truth(known, nodes, attributes)
