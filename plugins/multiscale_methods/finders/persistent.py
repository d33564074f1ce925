"""The default finder."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

import attrs
from attrs.validators import ge, gt, le

import multiscale as ms
from multiscale_methods.detectors.potts import CPM, LEIDEN
from multiscale_methods.finders.options import FINITE, min_size_option

if TYPE_CHECKING:
    from collections.abc import Callable

    from numpy.random import Generator


@attrs.frozen
class Persistent:
    """Dense communities that last across resolutions, with their subcomplexes."""

    name: ClassVar[str] = "persistent"
    abilities: ClassVar[ms.Abilities] = ms.Abilities(
        weighted=True, two_mode=True, random=True, releases_gil=True, filtered=True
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

    def methods_text(self, cite: Callable[[str], str]) -> str:
        return (
            "dense groups that last across resolutions. Edges were weighted by their rank and by "
            f"the neighbours that their ends share. The constant Potts model{cite(CPM.citation)} "
            f"was optimised with the Leiden algorithm{cite(LEIDEN)} at {self.steps} resolutions, "
            f"each under fresh noise on the weights. Groups of {self.min_size} members or "
            f"more counted as one at a Jaccard index of {self.max_jaccard:g} or more. Each was "
            "scored by the share of resolutions that held it, its density and its separation, and "
            f"was kept from a score of {self.min_score:g}, unless a faint part of a better one"
        )

    def __call__(self, network: ms.Network, rng: Generator) -> list[ms.Complex]:
        from multiscale_methods.finders import persistent_search

        return persistent_search.find(network, rng, **attrs.asdict(self))
