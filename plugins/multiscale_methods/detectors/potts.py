"""The two Potts-model detectors: Reichardt–Bornholdt and the constant Potts model."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Literal

import attrs

import multiscale as ms
from multiscale_methods.weight_range import in_range

if TYPE_CHECKING:
    from collections.abc import Callable

    from numpy.random import Generator
    from numpy.typing import ArrayLike

    from multiscale import Floats, Labels
    from multiscale.optimize import Objective

Optimizer = Literal["native", "leidenalg"]
OPTIMIZER_HELP = "The Leiden implementation; leidenalg is the slower reference."
LEIDEN = (
    "Traag VA, Waltman L, van Eck NJ (2019). From Louvain to Leiden: guaranteeing well-connected "
    "communities. Scientific Reports 9, 5233."
)


@attrs.frozen
class Resolutions(ms.Scored):
    """An objective whose resolution is the scale."""

    offers: ClassVar = ("improve", "qualities", "start")

    objective: Objective
    optimizer: Optimizer
    start: float = 1.0

    def partition(self, scale: float, rng: Generator) -> Labels:
        return self.objective.optimize(scale, rng, optimizer=self.optimizer)

    def improve(self, labels: ArrayLike, scale: float, rng: Generator) -> Labels:
        return self.objective.optimize(scale, rng, labels, optimizer=self.optimizer)

    def qualities(self, labels: Labels, scales: Floats) -> Floats:
        return self.objective.qualities(labels, scales)


@attrs.frozen
class Potts:
    """What the two detectors share."""

    axis: ClassVar[ms.Axis] = ms.Axis.shrinking("gamma", bounds=(1e-300, 1e300))

    optimizer: Optimizer = ms.option(default="native", help=OPTIMIZER_HELP)

    @property
    def abilities(self) -> ms.Abilities:
        native = self.optimizer == "native"
        return ms.Abilities(
            weighted=True,
            directed=True,
            signed=True,
            two_mode=True,
            random=True,
            releases_gil=native,
        )


@attrs.frozen
class RB(Potts):
    """Modularity with a resolution (Reichardt and Bornholdt 2006), optimised by Leiden."""

    name: ClassVar[str] = "rb"
    known_as: ClassVar = ("leiden", "louvain", "modularity")
    citation: ClassVar[str] = (
        "Reichardt J, Bornholdt S (2006). Statistical mechanics of community detection. Physical "
        "Review E 74, 016110."
    )

    def methods_text(self, cite: Callable[[str], str]) -> str:
        return (
            f"Reichardt and Bornholdt's modularity with a resolution gamma{cite(self.citation)}, "
            f"optimised with the Leiden algorithm{cite(LEIDEN)}"
        )

    def prepare(self, network: ms.Network) -> Resolutions:
        from multiscale.optimize import modularity

        return Resolutions(modularity(in_range(network)), self.optimizer)


@attrs.frozen
class CPM(Potts):
    """Constant Potts model: communities denser than gamma (Traag, Van Dooren and Nesterov 2011)."""

    name: ClassVar[str] = "cpm"
    citation: ClassVar[str] = (
        "Traag VA, Van Dooren P, Nesterov Y (2011). Narrow scope for resolution-limit-free "
        "community detection. Physical Review E 84, 016114."
    )

    def methods_text(self, cite: Callable[[str], str]) -> str:
        return (
            f"the constant Potts model with a resolution gamma{cite(self.citation)}, optimised "
            f"with the Leiden algorithm{cite(LEIDEN)}"
        )

    def prepare(self, network: ms.Network) -> Resolutions:
        from multiscale.optimize import constant_potts

        sizes, (least, greatest) = abs(network.adjacency.data), self.axis.bounds
        if not least < sizes.max() < greatest:
            raise ms.MultiscaleError(
                f"cpm's gamma is in the unit of the weights, and lies between {least:g} and "
                f"{greatest:g}, but the heaviest edge has {sizes.max():g}. Rescale the weights, "
                "or use the detector 'rb'."
            )
        n, modes = network.n_nodes, network.modes
        pairs = n**2 if modes is None else 2 * int(modes.sum()) * int(n - modes.sum())
        density = float(sizes.sum()) / pairs
        return Resolutions(constant_potts(network), self.optimizer, start=density)
