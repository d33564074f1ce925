"""Scores of predicted complexes against reference ones."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import ClassVar

import attrs
from attrs.validators import ge, gt, le, lt

import multiscale as ms
from multiscale_methods.finders.clusterone import ClusterONE

Groups = Sequence[frozenset[Hashable]]


@attrs.frozen
class RecallPrecision:
    """Recall and precision over complexes and over their proteins, and the total of the four."""

    name: ClassVar[str] = "recall_precision"

    min_jaccard: float = ms.option(
        default=0.5,
        help="Two complexes match when their Jaccard index is at least this.",
        validator=[gt(0), le(1)],
    )

    def methods_text(self, cite: Callable[[str], str]) -> str:
        return (
            "recall and precision over complexes and over their proteins, and their total, where "
            f"two complexes match at a Jaccard index of {self.min_jaccard:g} or more"
        )

    def __call__(self, predicted: Groups, reference: Groups) -> dict[str, float]:
        from multiscale_methods.evaluators.scores import recall_and_precision

        return recall_and_precision(ms.Overlaps.between(reference, predicted), self.min_jaccard)


@attrs.frozen
class Composite:
    """Fraction matched, accuracy, maximum matching ratio and their sum (Nepusz et al. 2012)."""

    name: ClassVar[str] = "composite"

    min_overlap: float = ms.option(
        default=0.25,
        help="Two complexes match when their overlap score is above this.",
        validator=[ge(0), lt(1)],
    )

    def methods_text(self, cite: Callable[[str], str]) -> str:
        return (
            "the composite of fraction matched, accuracy and maximum matching ratio"
            f"{cite(ClusterONE.citation)}, where two complexes match at an overlap score above "
            f"{self.min_overlap:g}"
        )

    def __call__(self, predicted: Groups, reference: Groups) -> dict[str, float]:
        from multiscale_methods.evaluators.scores import composite

        return composite(ms.Overlaps.between(reference, predicted), self.min_overlap)


@ms.hookimpl
def multiscale_evaluators() -> list[type]:
    return [RecallPrecision, Composite]
