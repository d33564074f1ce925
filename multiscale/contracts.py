"""What each kind of method implements and declares.

A method is a frozen attrs class with a `name`. Its fields are its options, each with a default.
A detector or finder may have a `citation`: a class attribute, the reference that reports print.
With ``methods_text(cite)`` a method describes itself in reports, and `known_as` lists other names
for it in lower case, so that a user who types one is told this one.
A class declares its optional parts in `offers`, a tuple of their names; a missing one is an error.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Protocol

import attrs

if TYPE_CHECKING:
    from numpy.random import Generator
    from numpy.typing import ArrayLike

    from multiscale.model.arrays import Floats as Floats
    from multiscale.model.arrays import Labels as Labels
    from multiscale.model.network import Network


@attrs.frozen
class Axis:
    """A detector's scale parameter, and its place on a line that runs from fine to coarse.

    Persistence is a width on that line. The selector expects it to be logarithmic, so that a
    width of 0.7 means about a doubling of the scale.

    Parameters
    ----------
    name
        What the parameter is called.
    position, scale
        The map from a scale to its position, and its inverse.
    bounds
        The least and the greatest scale that the detector takes.
    start
        A typical scale, from which the search for a network's range sets out.
    discrete
        Whether the scale is a whole number, such as a number of clusters or a dendrogram's cut.

    Examples
    --------
    >>> axis = Axis.shrinking("gamma")
    >>> axis.position(2.0) < axis.position(0.5)
    True
    """

    name: str
    position: Callable[[float], float]
    scale: Callable[[float], float]
    bounds: tuple[float, float] = (1e-30, 1e30)
    start: float = 1.0
    discrete: bool = False

    @classmethod
    def growing(cls, name: str, **limits: Any) -> Axis:
        """Return the axis of a parameter whose larger values are coarser, like Markov time."""
        return cls(name, math.log, math.exp, **limits)

    @classmethod
    def shrinking(cls, name: str, **limits: Any) -> Axis:
        """Return the axis of a parameter whose larger values are finer, like resolution."""
        return cls(name, lambda scale: -math.log(scale), lambda at: math.exp(-at), **limits)


@attrs.frozen(kw_only=True)
class Abilities:
    """What a detector or finder can take, and how it runs.

    Parameters
    ----------
    weighted, directed
        Where False, the method is given the network without its weights or its directions.
    signed
        Where False, a network with negative weights is refused.
    two_mode
        Where True, it finds groups that hold both modes of a two-mode network. Where False, such a
        network is refused. Left undeclared, it runs as on any other, and the result notes that.
    random
        Whether the answer depends on the generator. If so, each scale is tried several times.
    releases_gil
        Whether threads speed it up. If so, they share what `prepare` returned.
    filtered
        Whether a finder reports only complexes with a q-value up to 0.05, unless `fdr` is given.

    Examples
    --------
    >>> Abilities(weighted=True).directed
    False
    """

    weighted: bool = False
    directed: bool = False
    signed: bool = False
    two_mode: bool | None = None
    random: bool = False
    releases_gil: bool = False
    filtered: bool = False


class Prepared(Protocol):
    """The work that all scales of one network share.

    It may also have:

    - ``quality(labels, scale)``, higher for better partitions. Each scale then takes the best
      partition found at any scale. See `Scored` for a faster form.
    - ``improve(labels, scale, rng)``, a quicker `partition` that sets out from the labels of the
      next finer scale.
    - ``start``, a typical scale for this network, which replaces the axis's.
    """

    def partition(self, scale: float, rng: Generator) -> ArrayLike:
        """Return one integer label per node."""


class Scored(ABC):
    """Base for a prepared detector that scores a partition at many scales as cheaply as at one.

    Examples
    --------
    >>> class Fewest(Scored):
    ...     def qualities(self, labels, scales):
    ...         return -scales * (max(labels) + 1)
    >>> Fewest().quality([0, 0, 1], 2.0)
    -4.0
    """

    @abstractmethod
    def qualities(self, labels: Labels, scales: Floats) -> Floats:
        """Return the partition's quality at each scale; higher is better."""

    def quality(self, labels: ArrayLike, scale: float) -> float:
        """Return the partition's quality at one scale."""
        import numpy as np

        return float(self.qualities(np.asarray(labels, np.int32), np.array([scale], float))[0])


class Detector(Protocol):
    """Partitions a network at any scale.

    It may also have ``memory(network)``: the bytes that it needs, as a pair of what `prepare`
    takes and what each scale in progress adds, or as one number for both. A dense method may
    have ``operations(network)``: the same pair in floating-point operations at the speed of a
    matrix product, from which a long run's time is forecast.
    """

    name: ClassVar[str]

    @property
    def axis(self) -> Axis: ...

    @property
    def abilities(self) -> Abilities: ...

    def prepare(self, network: Network) -> Prepared:
        """Do the work that all scales share. The network has edges and no isolated node."""


class Metric(Protocol):
    """Compares two partitions. A similarity is 1, and a distance 0, between equal ones."""

    name: ClassVar[str]
    kind: ClassVar[Literal["distance", "similarity"]]

    def __call__(self, a: ArrayLike, b: ArrayLike) -> float:
        """Compare two label arrays of one length."""


class Finder(Protocol):
    """Finds complexes: groups of nodes that may nest and overlap.

    It may also have ``notes(network)``: sentences on what it changed, shown with its complexes.
    """

    name: ClassVar[str]

    @property
    def abilities(self) -> Abilities: ...

    def __call__(self, network: Network, rng: Generator) -> Iterable[Iterable[Hashable]]:
        """Return `Complex` values, or plain sets of node names."""


class Evaluator(Protocol):
    """Scores predicted complexes against reference ones."""

    name: ClassVar[str]

    def __call__(
        self, predicted: Sequence[frozenset[Hashable]], reference: Sequence[frozenset[Hashable]]
    ) -> Mapping[str, float]:
        """Return named scores."""
