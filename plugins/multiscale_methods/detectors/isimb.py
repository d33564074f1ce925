"""The ISIMB detector."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, ClassVar

import attrs

import multiscale as ms
from multiscale_methods.weight_range import in_range

if TYPE_CHECKING:
    from collections.abc import Callable

    from multiscale import Prepared


@attrs.frozen
class ISIMB:
    """Hierarchical clustering of a diffused shortest-path similarity (Jiao, Huang, Shen 2016)."""

    name: ClassVar[str] = "isimb"
    citation: ClassVar[str] = (
        "Jiao QJ, Huang Y, Shen HB (2016). A new multi-scale method to reveal hierarchical "
        "modular structures in biological networks. Molecular BioSystems 12, 3724–3733."
    )
    axis: ClassVar[ms.Axis] = ms.Axis(
        "alpha",
        position=lambda alpha: -math.log1p(-alpha),
        scale=lambda position: -math.expm1(-position),
        bounds=(1e-3, 1 - 1e-12),
        start=0.9,
    )
    abilities: ClassVar[ms.Abilities] = ms.Abilities(
        weighted=True, two_mode=True, releases_gil=True
    )
    offers: ClassVar = ("memory", "operations")

    def methods_text(self, cite: Callable[[str], str]) -> str:
        return (
            "hierarchical clustering of a shortest-path similarity that is diffused with a "
            f"strength alpha{cite(self.citation)}"
        )

    def prepare(self, network: ms.Network) -> Prepared:
        from multiscale_methods.detectors.isimb_clustering import Components

        return Components(in_range(network))

    def memory(self, network: ms.Network) -> tuple[int, int]:
        import numpy as np

        from multiscale_methods.detectors.isimb_similarity import bytes_needed

        entries = np.bincount(network.components, np.diff(network.adjacency.indptr))
        return bytes_needed(np.bincount(network.components).astype(float), entries.astype(float))

    def operations(self, network: ms.Network) -> tuple[float, float]:
        import numpy as np

        triples = float((np.bincount(network.components).astype(float) ** 3).sum())
        return triples, 0.2 * triples
