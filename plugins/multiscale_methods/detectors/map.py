"""The map equation detector."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Literal

import attrs

import multiscale as ms
from multiscale_methods.detectors.stability import DIRECTED_WALK_BYTES, WALK_BYTES

if TYPE_CHECKING:
    from multiscale.contracts import Prepared


@attrs.frozen
class Map:
    """The map equation at Markov time t, by Infomap (Kheirkhahzadeh et al. 2016; Schaub 2012)."""

    name: ClassVar[str] = "map"
    citation: ClassVar[str] = (
        "Kheirkhahzadeh M, Lancichinetti A, Rosvall M (2016). Efficient community detection of "
        "network flows for varying Markov times and bipartite networks. Physical Review E 93, "
        "032309."
    )
    axis: ClassVar[ms.Axis] = ms.Axis.growing("t", bounds=(1e-9, 1e12))
    abilities: ClassVar[ms.Abilities] = ms.Abilities(weighted=True, directed=True, random=True)

    form: Literal["linearized", "exact"] = ms.option(
        default="linearized",
        help="How time changes the flow. The exact form is dense, and suits small networks.",
    )

    def prepare(self, network: ms.Network) -> Prepared:
        from multiscale_methods.detectors import map_equation

        return (map_equation.Exact if self.form == "exact" else map_equation.Linearized)(network)

    def memory(self, network: ms.Network) -> tuple[int, int]:
        if self.form == "exact":
            shared = DIRECTED_WALK_BYTES if network.directed else WALK_BYTES
            return shared * network.n_nodes**2, 160 * network.n_nodes**2
        return (
            150 * network.n_edges + 300 * network.n_nodes,
            200 * network.n_edges + 900 * network.n_nodes,
        )
