"""The MCODE finder."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

import attrs
from attrs.validators import ge

import multiscale as ms
from multiscale_methods.finders.options import SHARE

if TYPE_CHECKING:
    from numpy.random import Generator


@attrs.frozen
class MCODE:
    """Dense regions grown from nodes with the densest neighbourhoods (Bader and Hogue 2003)."""

    name: ClassVar[str] = "mcode"
    citation: ClassVar[str] = (
        "Bader GD, Hogue CWV (2003). An automated method for finding molecular complexes in large"
        " protein interaction networks. BMC Bioinformatics 4, 2."
    )
    abilities: ClassVar[ms.Abilities] = ms.Abilities(two_mode=False)

    degree_cutoff: int = ms.option(
        default=2, help="Nodes with fewer neighbours score 0.", validator=ge(0)
    )
    node_score_cutoff: float = ms.option(
        default=0.2,
        help="How far a member's score may fall below the seed's, as a share.",
        validator=SHARE,
    )
    k_core: int = ms.option(
        default=2, help="Keep only groups that hold a k-core of this k.", validator=ge(0)
    )
    max_depth: int = ms.option(
        default=100, help="The longest search path from a seed.", validator=ge(1)
    )
    haircut: bool = ms.option(default=True, help="Trim each group to its 2-core.")
    fluff: bool = ms.option(default=False, help="Add neighbours that have dense neighbourhoods.")
    fluff_density: float = ms.option(
        default=0.1, help="The density that fluff asks of a neighbourhood.", validator=SHARE
    )

    def __call__(self, network: ms.Network, rng: Generator) -> list[ms.Complex]:
        from multiscale_methods.finders import mcode_search

        return mcode_search.find(network, **attrs.asdict(self))
