"""Scoring partitions and levels against known labels."""

from collections.abc import Iterable
from typing import Any

import attrs
import numpy as np

from multiscale.contracts import Metric
from multiscale.engine.answers import measure
from multiscale.errors import MultiscaleError
from multiscale.levels.importing import in_one_order
from multiscale.model.arrays import Integers
from multiscale.model.partition import Partition
from multiscale.model.result import Candidate, Result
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


def score(partition: Any, truth: Any, metric: str | Metric = "ami") -> float:
    """Compare a partition with a reference, on the nodes that the reference labels.

    Parameters
    ----------
    partition
        A level, a `Partition` or an array of labels.
    truth
        Labels in node order, a mapping from node names to labels, sets of names, or a file.
    metric
        A metric, by name or from `method`.

    Examples
    --------
    >>> score([0, 0, 1, 1, 1], {0: "a", 1: "a", 4: "b"}, "nmi")
    1.0
    """
    from multiscale.io.groups.labels import align_truth

    found = _as_partition(partition)
    references = align_truth(truth, found.nodes, {})
    if len(references) != 1:
        raise MultiscaleError(
            f"`score` takes one reference, not {len(references)}. Use `score_levels` for several."
        )
    return on_labelled(resolve(metric, "metric"), found, references[0])


def score_levels(levels: Any, truth: Any, *, match: float = MATCH) -> LevelScore:
    """Score a multi-scale method: the precision, recall and F1 of its levels.

    A selected level matches a known one if their ARI is at least `match`. Each level on either
    side is matched at most once.

    Parameters
    ----------
    levels
        A `Result`, or a list of levels, partitions or label arrays.
    truth
        One reference as in `score`, the name of a node attribute, or a list of references.
    match
        The least ARI of a match.

    Examples
    --------
    >>> score_levels([[0, 0, 1, 1, 2, 2]], [[0, 0, 1, 1, 2, 2], [0, 0, 0, 0, 1, 1]])
    LevelScore(precision=1, recall=0.5, f1=0.667)
    """
    from multiscale.io.groups.labels import align_truth

    if isinstance(levels, Result):
        attributes = levels.network.attributes if levels.network else {}
        return match_levels(levels.levels, align_truth(truth, levels.nodes, attributes), match)
    partitions = [_as_partition(level) for level in levels]
    if not partitions:
        several = isinstance(truth, list | tuple) and all(map(_is_reference, truth))
        return LevelScore(0, 0, len(truth) if several else 1)
    references = align_truth(truth, partitions[0].nodes, {})
    return match_levels(in_one_order(partitions), references, match)


def match_levels(levels: Iterable[Any], references: list[Integers], match: float) -> LevelScore:
    """Pair as many levels with references as can be."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import maximum_bipartite_matching

    ari, partitions = resolve("ari", "metric"), [_as_partition(level) for level in levels]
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


def _as_partition(value: Any) -> Partition:
    if isinstance(value, Candidate):
        return value.partition
    if isinstance(value, Result):
        raise MultiscaleError("Give one level, as in result.levels[0], or use `score_levels`.")
    return value if isinstance(value, Partition) else Partition(value)


def _is_reference(value: object) -> bool:
    return isinstance(value, list | tuple | dict | np.ndarray | Partition)
