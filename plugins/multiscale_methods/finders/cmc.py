"""The CMC finder."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

import attrs
from attrs.validators import ge, gt, le

import multiscale as ms
from multiscale_methods.finders.options import (
    SHARE,
    max_cliques_option,
    min_size_option,
    weight_unit_option,
)

if TYPE_CHECKING:
    from numpy.random import Generator


@attrs.frozen
class CMC:
    """Maximal cliques, merged where they are well connected (Liu, Wong and Chua 2009)."""

    name: ClassVar[str] = "cmc"
    citation: ClassVar[str] = (
        "Liu G, Wong L, Chua HN (2009). Complex discovery from weighted PPI networks. "
        "Bioinformatics 25, 1891–1897."
    )
    offers: ClassVar = ("notes",)

    min_size: int = min_size_option(4)
    overlap_threshold: float = ms.option(
        default=0.5,
        help="The share of a clique that a better one must hold to merge or remove it.",
        validator=[gt(0), le(1)],
    )
    merge_threshold: float = ms.option(
        default=0.25,
        help="The inter-connectivity at which two merge; 1 turns merging off.",
        validator=SHARE,
    )
    rounds: int = ms.option(
        default=2,
        help="Rounds of AdjustCD edge scoring; 0 uses the network's own weights.",
        validator=ge(0),
    )
    weight_unit: float | None = weight_unit_option()
    max_cliques: int = max_cliques_option()

    @property
    def abilities(self) -> ms.Abilities:
        return ms.Abilities(weighted=self.rounds == 0, two_mode=False)

    def notes(self, network: ms.Network) -> list[str]:
        from multiscale_methods.finders.weights import Confidences

        return [] if self.rounds else Confidences.of(network, self.weight_unit).notes

    def __call__(self, network: ms.Network, rng: Generator) -> list[ms.Complex]:
        from multiscale_methods.finders import cmc_search

        return cmc_search.find(network, **attrs.asdict(self))
