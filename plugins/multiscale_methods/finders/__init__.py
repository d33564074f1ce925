"""The built-in complex finders: their options here, their algorithms in a module each."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

import attrs
from attrs.validators import ge, gt, le, lt, optional

import multiscale as ms

if TYPE_CHECKING:
    from numpy.random import Generator

SHARE = [ge(0), le(1)]
FINITE = lt(float("inf"))


def min_size_option(default: int) -> int:
    return ms.option(default=default, help="The fewest members of a complex.", validator=ge(1))


def max_cliques_option() -> int:
    return ms.option(
        default=500_000,
        help="Refuse a network that has more maximal cliques than this.",
        validator=[ge(1), lt(2**31)],
    )


def weight_unit_option() -> float | None:
    return ms.option(
        default=None,
        help="The weight that means full confidence. By default it is read off the weights.",
        validator=optional([gt(0), FINITE]),
    )


@attrs.frozen
class Persistent:
    """Dense communities that last across resolutions, with their subcomplexes."""

    name: ClassVar[str] = "persistent"
    abilities: ClassVar[ms.Abilities] = ms.Abilities(weighted=True, random=True)

    min_size: int = min_size_option(3)
    min_score: float = ms.option(
        default=0.005,
        help="The least score. Raise it for fewer and surer complexes.",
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
        from multiscale_methods.finders import persistent

        return persistent.find(network, rng, **attrs.asdict(self))


@attrs.frozen
class ClusterONE:
    """Overlapping groups grown greedily for cohesiveness (Nepusz, Yu and Paccanaro 2012)."""

    name: ClassVar[str] = "clusterone"
    citation: ClassVar[str] = (
        "Nepusz T, Yu H, Paccanaro A (2012). Detecting overlapping protein complexes in protein-"
        "protein interaction networks. Nature Methods 9, 471–472."
    )
    abilities: ClassVar[ms.Abilities] = ms.Abilities(weighted=True)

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
        from multiscale_methods.finders import clusterone

        return clusterone.find(network, **attrs.asdict(self))


@attrs.frozen
class MCODE:
    """Dense regions grown from nodes with the densest neighbourhoods (Bader and Hogue 2003)."""

    name: ClassVar[str] = "mcode"
    citation: ClassVar[str] = (
        "Bader GD, Hogue CWV (2003). An automated method for finding molecular complexes in large"
        " protein interaction networks. BMC Bioinformatics 4, 2."
    )
    abilities: ClassVar[ms.Abilities] = ms.Abilities()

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
        from multiscale_methods.finders import mcode

        return mcode.find(network, **attrs.asdict(self))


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
        return ms.Abilities(weighted=self.edge_threshold is not None)

    def __call__(self, network: ms.Network, rng: Generator) -> list[ms.Complex]:
        from multiscale_methods.finders import cfinder

        return cfinder.find(network, **attrs.asdict(self))


@attrs.frozen
class CMC:
    """Maximal cliques, merged where they are well connected (Liu, Wong and Chua 2009)."""

    name: ClassVar[str] = "cmc"
    citation: ClassVar[str] = (
        "Liu G, Wong L, Chua HN (2009). Complex discovery from weighted PPI networks. "
        "Bioinformatics 25, 1891–1897."
    )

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
        return ms.Abilities(weighted=self.rounds == 0)

    def notes(self, network: ms.Network) -> list[str]:
        from multiscale_methods.finders.weights import Confidences

        return [] if self.rounds else Confidences.of(network, self.weight_unit).notes

    def __call__(self, network: ms.Network, rng: Generator) -> list[ms.Complex]:
        from multiscale_methods.finders import cmc

        return cmc.find(network, **attrs.asdict(self))


@attrs.frozen
class MCL:
    """Markov clustering: the basins of a random walk that is sharpened (van Dongen 2000)."""

    name: ClassVar[str] = "mcl"
    citation: ClassVar[str] = (
        "van Dongen S (2000). Graph clustering by flow simulation. PhD thesis, University of "
        "Utrecht."
    )
    abilities: ClassVar[ms.Abilities] = ms.Abilities(weighted=True)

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
        from multiscale_methods.finders import mcl

        return mcl.find(network, **attrs.asdict(self))


@ms.hookimpl
def multiscale_finders() -> list[type]:
    return [Persistent, ClusterONE, MCODE, CFinder, CMC, MCL]
