"""The ClusterONE finder."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

import attrs
from attrs.validators import ge, optional

import multiscale as ms
from multiscale_methods.finders.options import FINITE, SHARE, min_size_option, weight_unit_option

if TYPE_CHECKING:
    from numpy.random import Generator


@attrs.frozen
class ClusterONE:
    """Overlapping groups grown greedily for cohesiveness (Nepusz, Yu and Paccanaro 2012)."""

    name: ClassVar[str] = "clusterone"
    citation: ClassVar[str] = (
        "Nepusz T, Yu H, Paccanaro A (2012). Detecting overlapping protein complexes in protein-"
        "protein interaction networks. Nature Methods 9, 471–472."
    )
    abilities: ClassVar[ms.Abilities] = ms.Abilities(weighted=True, two_mode=False)
    offers: ClassVar = ("notes",)

    min_size: int = min_size_option(3)
    min_density: float | None = ms.option(
        default=None,
        help="The least density. By default 0.3 if weighted, else 0.5, or 0.6 with few triangles.",
        validator=optional([ge(0), FINITE]),
    )
    penalty: float = ms.option(
        default=2.0,
        help="The weight of unobserved outside edges assumed for each member.",
        validator=[ge(0), FINITE],
    )
    max_overlap: float = ms.option(
        default=0.8, help="Merge groups whose overlap score is at least this.", validator=SHARE
    )
    haircut: float = ms.option(
        default=0.0,
        help="Drop members whose inside weight is below this share of the mean.",
        validator=SHARE,
    )
    fluff: bool = ms.option(default=False, help="Add outsiders joined to two thirds of a group.")
    k_core: int = ms.option(
        default=0, help="Keep only groups that hold a k-core of this k.", validator=ge(0)
    )
    weight_unit: float | None = weight_unit_option()

    def notes(self, network: ms.Network) -> list[str]:
        from multiscale_methods.finders.weights import Confidences

        return Confidences.of(network, self.weight_unit).notes

    def __call__(self, network: ms.Network, rng: Generator) -> list[ms.Complex]:
        from multiscale_methods.finders import clusterone_search

        return clusterone_search.find(network, **attrs.asdict(self))
