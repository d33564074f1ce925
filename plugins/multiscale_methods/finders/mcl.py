"""The MCL finder."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

import attrs
from attrs.validators import ge, gt, le

import multiscale as ms
from multiscale_methods.finders.options import SHARE, min_size_option
from multiscale_methods.weight_range import in_range

if TYPE_CHECKING:
    from numpy.random import Generator


@attrs.frozen
class MCL:
    """Markov clustering: the basins of a random walk that is sharpened (van Dongen 2000)."""

    name: ClassVar[str] = "mcl"
    citation: ClassVar[str] = (
        "van Dongen S (2000). Graph clustering by flow simulation. PhD thesis, University of "
        "Utrecht."
    )
    abilities: ClassVar[ms.Abilities] = ms.Abilities(weighted=True, two_mode=True)

    inflation: float = ms.option(
        default=2.0, help="Larger values give smaller groups.", validator=[gt(1), le(30)]
    )
    expansion: int = ms.option(
        default=2, help="Steps of the walk between two inflations.", validator=ge(2)
    )
    pruning: float = ms.option(default=0.001, help="Drop flows below this.", validator=SHARE)
    iterations: int = ms.option(
        default=100, help="Give up after this many iterations.", validator=ge(1)
    )
    min_size: int = min_size_option(3)

    def __call__(self, network: ms.Network, rng: Generator) -> list[ms.Complex]:
        from multiscale_methods.finders import mcl_search

        return mcl_search.find(in_range(network), **attrs.asdict(self))
