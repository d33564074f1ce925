"""Distances and similarities between partitions."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Literal

import attrs

import multiscale as ms

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@attrs.frozen
class TableMetric:
    """A measure that the contingency table offers under the metric's name."""

    name: ClassVar[str]
    kind: ClassVar[Literal["distance", "similarity"]]

    def __call__(self, a: ArrayLike, b: ArrayLike) -> float:
        return float(getattr(ms.Contingency.between(a, b), self.name)())


@attrs.frozen
class NVI(TableMetric):
    """Variation of information over the joint entropy, from 0 to 1."""

    name = "nvi"
    kind = "distance"


@attrs.frozen
class VI(TableMetric):
    """Variation of information, in nats."""

    name = "vi"
    kind = "distance"


@attrs.frozen
class NMI(TableMetric):
    """Mutual information over the mean of the two entropies."""

    name = "nmi"
    kind = "similarity"


@attrs.frozen
class AMI(TableMetric):
    """Normalized mutual information, corrected for chance."""

    name = "ami"
    kind = "similarity"


@attrs.frozen
class ARI(TableMetric):
    """Share of node pairs on which two partitions agree, corrected for chance."""

    name = "ari"
    kind = "similarity"


@ms.hookimpl
def multiscale_metrics() -> list[type]:
    return [NVI, VI, NMI, AMI, ARI]
