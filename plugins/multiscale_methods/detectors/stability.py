"""The Markov Stability detector."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Literal

import attrs

import multiscale as ms
from multiscale_methods.detectors.potts import LEIDEN, OPTIMIZER_HELP, Optimizer
from multiscale_methods.weight_range import in_range

if TYPE_CHECKING:
    from collections.abc import Callable

    from multiscale import Prepared

Form = Literal["normalized", "combinatorial", "linearized", "directed"]


@attrs.frozen
class Stability:
    """Communities that hold a random walker for a time t (Delvenne, Yaliraki and Barahona 2010)."""

    name: ClassVar[str] = "stability"
    known_as: ClassVar = ("markov", "pygenstability")
    citation: ClassVar[str] = (
        "Delvenne JC, Yaliraki SN, Barahona M (2010). Stability of graph communities across time "
        "scales. PNAS 107, 12755–12760."
    )
    axis: ClassVar[ms.Axis] = ms.Axis.growing("t")
    offers: ClassVar = ("memory",)

    form: Form = ms.option(default="normalized", help="The random walk.")
    optimizer: Optimizer = ms.option(default="native", help=OPTIMIZER_HELP)

    @property
    def abilities(self) -> ms.Abilities:
        return ms.Abilities(
            weighted=True,
            directed=self.form == "directed",
            two_mode=True,
            random=True,
            releases_gil=self.optimizer == "native",
        )

    def methods_text(self, cite: Callable[[str], str]) -> str:
        walk = {
            "normalized": "the continuous-time random walk of the normalized Laplacian",
            "combinatorial": "the continuous-time random walk of the combinatorial Laplacian",
            "linearized": "the random walk linearized in time",
            "directed": "a directed random walk with teleportation",
        }[self.form]
        return (
            f"Markov Stability at a time t{cite(self.citation)} for {walk}, optimised with the "
            f"Leiden algorithm{cite(LEIDEN)}"
        )

    def prepare(self, network: ms.Network) -> Prepared:
        import numpy as np

        from multiscale.optimize import modularity
        from multiscale_methods.detectors import stability_lumps, stability_search, stability_walks

        network = in_range(network)
        if self.form == "linearized":
            return stability_search.Linearized(modularity(network), self.optimizer)
        if self.form == "directed":
            return stability_search.Continuous(stability_walks.Teleporting(network), self.optimizer)
        flow = network.adjacency / network.adjacency.sum()
        evenly = np.full(network.n_nodes, 1 / network.n_nodes)
        shares = flow.sum(axis=1) if self.form == "normalized" else evenly
        return stability_lumps.search(flow, shares, network.components, self.optimizer)

    def memory(self, network: ms.Network) -> tuple[int, int]:
        entries = network.adjacency.nnz * (2 if network.directed else 1)
        each = (32 if self.optimizer == "native" else 200) * entries
        if self.form == "linearized":
            return 42 * entries, each
        # Beyond some 30,000 nodes there are only the fewest modes, and later the fewest colours.
        fewest, most = 1200 * network.n_nodes, min(10_000 * network.n_nodes, 400_000_000)
        return 100 * entries + max(fewest, most), each + max(fewest, most) // 2
