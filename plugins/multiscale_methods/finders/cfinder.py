"""The CFinder finder."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

import attrs
from attrs.validators import ge, lt

import multiscale as ms
from multiscale_methods.finders.options import max_cliques_option

if TYPE_CHECKING:
    from numpy.random import Generator


@attrs.frozen
class CFinder:
    """Clique percolation: chains of k-cliques that share k − 1 nodes (Palla et al. 2005)."""

    name: ClassVar[str] = "cfinder"
    citation: ClassVar[str] = (
        "Palla G, Derényi I, Farkas I, Vicsek T (2005). Uncovering the overlapping community "
        "structure of complex networks in nature and society. Nature 435, 814–818."
    )

    k: int = ms.option(default=4, help="The size of the cliques.", validator=[ge(2), lt(2**31)])
    edge_threshold: float | None = ms.option(default=None, help="Ignore edges lighter than this.")
    max_cliques: int = max_cliques_option()

    @property
    def abilities(self) -> ms.Abilities:
        return ms.Abilities(weighted=self.edge_threshold is not None, two_mode=False)

    def __call__(self, network: ms.Network, rng: Generator) -> list[ms.Complex]:
        from multiscale_methods.finders import cfinder_search

        return cfinder_search.find(network, **attrs.asdict(self))
