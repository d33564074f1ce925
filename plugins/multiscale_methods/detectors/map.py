"""The map equation detector."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Literal

import attrs

import multiscale as ms
from multiscale_methods.detectors.potts import LEIDEN
from multiscale_methods.weight_range import in_range

if TYPE_CHECKING:
    from collections.abc import Callable

    from multiscale import Prepared

# The bytes that preparing a dense walk takes for each pair of nodes.
WALK_BYTES, DIRECTED_WALK_BYTES = 42, 205


@attrs.frozen
class Map:
    """The map equation at Markov time t (Kheirkhahzadeh et al. 2016; Schaub 2012)."""

    name: ClassVar[str] = "map"
    known_as: ClassVar = ("infomap",)
    citation: ClassVar[str] = (
        "Kheirkhahzadeh M, Lancichinetti A, Rosvall M (2016). Efficient community detection of "
        "network flows for varying Markov times and bipartite networks. Physical Review E 93, "
        "032309."
    )
    axis: ClassVar[ms.Axis] = ms.Axis.growing("t", bounds=(1e-9, 1e12))
    offers: ClassVar = ("memory",)

    form: Literal["linearized", "exact"] = ms.option(
        default="linearized",
        help="How time changes the flow. The exact form is dense, and suits small networks.",
    )
    optimizer: Literal["native", "infomap"] = ms.option(
        default="native", help="The search; infomap is the slower reference."
    )

    @property
    def abilities(self) -> ms.Abilities:
        native = self.optimizer == "native"
        return ms.Abilities(
            weighted=True, directed=True, two_mode=True, random=True, releases_gil=native
        )

    def methods_text(self, cite: Callable[[str], str]) -> str:
        equation = f"the map equation at a Markov time t{cite(self.citation)}"
        search = f"the Leiden algorithm{cite(LEIDEN)}" if self.optimizer == "native" else "Infomap"
        return f"{equation} in its {self.form} form, minimised with {search}"

    def prepare(self, network: ms.Network) -> Prepared:
        from multiscale_methods.detectors import map_equation

        network = in_range(network)
        if self.form == "exact":
            return map_equation.Exact(network, self.optimizer)
        if self.optimizer == "infomap":
            return map_equation.LinearizedByInfomap(network)
        return map_equation.Linearized(network)

    def memory(self, network: ms.Network) -> tuple[int, int]:
        edges, nodes = network.n_edges, network.n_nodes
        if self.form == "exact":
            shared = DIRECTED_WALK_BYTES if network.directed else WALK_BYTES
            return shared * nodes**2, 160 * nodes**2
        if self.optimizer == "infomap":
            return 150 * edges + 300 * nodes, 200 * edges + 900 * nodes
        return 150 * edges + 100 * nodes, 64 * edges + 150 * nodes
