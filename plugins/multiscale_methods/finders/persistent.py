"""The default finder."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

import attrs
from attrs.validators import ge, gt, le

import multiscale as ms
from multiscale_methods.finders.options import (
    FINITE,
    min_size_option,
)

if TYPE_CHECKING:
    from numpy.random import Generator


@attrs.frozen
class Persistent:
    """Dense communities that last across resolutions, with their subcomplexes."""

    name: ClassVar[str] = "persistent"
    abilities: ClassVar[ms.Abilities] = ms.Abilities(
        weighted=True, random=True, releases_gil=True, filtered=True
    )

    min_size: int = min_size_option(3)
    min_score: float = ms.option(
        default=0.005,
        help="The least score of a candidate, before q-values are taken.",
        validator=[ge(0), FINITE],
    )
    max_jaccard: float = ms.option(
        default=0.7,
        help="Communities whose Jaccard index is at least this count as one.",
        validator=[gt(0), le(1)],
    )
    steps: int = ms.option(
        default=80, help="The number of resolutions in the sweep.", validator=[ge(2), le(1000)]
    )

    def __call__(self, network: ms.Network, rng: Generator) -> list[ms.Complex]:
        from multiscale_methods.finders import persistent_search

        return persistent_search.find(network, rng, **attrs.asdict(self))
