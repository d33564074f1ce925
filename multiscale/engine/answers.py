"""Calling a method and checking its answer, so that a fault is reported under the method's name."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from numbers import Real
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from multiscale.contracts import Detector, Evaluator, Finder, Metric
from multiscale.errors import MultiscaleError
from multiscale.model.arrays import Floats, Labels
from multiscale.model.complex import Complex, nodes_of
from multiscale.model.network import Network
from multiscale.model.partition import dense_codes
from multiscale.parts import DETECTOR_PARTS, FINDER_PARTS, PREPARED_PARTS, parts_of


class CheckedPrepared:
    """A detector prepared for a network, with one form for each optional part.

    Attributes
    ----------
    start
        A typical scale for the network.
    improves
        Whether `improve` may be called.
    scored
        Whether `qualities` may be called.
    """

    def __init__(self, detector: Detector, network: Network) -> None:
        self._detector, self._n_nodes = detector, network.n_nodes
        self._prepared = detector.prepare(network)
        if not callable(getattr(self._prepared, "partition", None)):
            raise _fault(detector, "prepare", "an object with `partition`", self._prepared)
        self._parts = parts_of(detector, PREPARED_PARTS, self._prepared)
        self.start = float(self._parts.get("start", detector.axis.start))
        self.improves = "improve" in self._parts
        self.scored = "qualities" in self._parts or "quality" in self._parts

    def partition(self, scale: float, rng: np.random.Generator) -> Labels:
        """Return the labels of one try, as small integers."""
        return self._labels("partition", self._prepared.partition(scale, rng))

    def improve(self, labels: Labels, scale: float, rng: np.random.Generator) -> Labels:
        """Return the labels of a try that sets out from these, which stay unchanged."""
        return self._labels("improve", self._parts["improve"](labels.copy(), scale, rng))

    def qualities(self, labels: Labels, scales: Floats) -> Floats:
        """Return a partition's quality at each scale."""
        if "qualities" in self._parts:
            part, answer = "qualities", self._parts["qualities"](labels, scales)
        else:
            part, answer = "quality", [self._parts["quality"](labels, at) for at in scales.tolist()]
        values: Floats = _as_array(answer)
        if values.shape != scales.shape or values.dtype.kind not in "iuf":
            raise _fault(self._detector, part, "a number for each scale", answer)
        return values

    def _labels(self, part: str, answer: Any) -> Labels:
        labels = _as_array(answer)
        wanted = f"one label for each of {self._n_nodes:,} nodes, as integers"
        if labels.shape != (self._n_nodes,):
            raise _fault(self._detector, part, wanted, answer)
        if labels.dtype.kind not in "biuSU":
            wrong = [label for label in labels.tolist() if not _is_label(label)]
            if wrong:
                raise _fault(self._detector, part, wanted, wrong[0])
        return dense_codes(labels).astype(np.int32, copy=False)


def cost(
    detector: Detector, part: Literal["memory", "operations"], network: Network
) -> tuple[float, float] | None:
    """Return a detector's estimate of what is shared and what each scale adds, if it has one."""
    estimate = parts_of(detector, DETECTOR_PARTS).get(part)
    if estimate is None:
        return None
    answer = estimate(network)
    pair = answer if isinstance(answer, tuple | list) else (answer, 0)
    if len(pair) != 2 or not all(isinstance(each, Real) and float(each) >= 0 for each in pair):
        raise _fault(detector, part, "a pair of numbers, neither negative", answer)
    return pair[0], pair[1]


def measure(metric: Metric, a: ArrayLike, b: ArrayLike) -> float:
    """Return a metric's value between two partitions."""
    answer = metric(a, b)
    if not _is_number(answer) or math.isnan(answer):
        raise _fault(metric, "__call__", "a number", answer)
    return float(answer)


def complexes_from(finder: Finder, network: Network, rng: np.random.Generator) -> list[Complex]:
    """Return what a finder finds, as it listed them."""
    answer, wanted = finder(network, rng), "a list of sets of node names"
    if not isinstance(answer, Iterable):
        raise _fault(finder, "__call__", wanted, answer)
    complexes = []
    for group in answer:
        if isinstance(group, str | bytes):
            raise _fault(finder, "__call__", wanted, [group])
        try:
            complexes.append(group if isinstance(group, Complex) else Complex(group))
        except TypeError as error:
            raise _fault(finder, "__call__", wanted, [group]) from error
    if strangers := nodes_of(complexes) - set(network.nodes):
        raise MultiscaleError(
            f"{finder.name} returned {Complex(strangers).listing(3)}, which the network lacks. "
            "A finder returns the names in `network.nodes`, not their positions."
        )
    return complexes


def notes_from(finder: Finder, network: Network) -> tuple[str, ...]:
    """Return a finder's sentences on what it changed."""
    part = parts_of(finder, FINDER_PARTS).get("notes")
    answer = () if part is None else part(network)
    if isinstance(answer, str) or not isinstance(answer, Iterable):
        raise _fault(finder, "notes", "a list of sentences", answer)
    return tuple(answer)


def scores_from(
    evaluator: Evaluator,
    predicted: Sequence[frozenset[Hashable]],
    reference: Sequence[frozenset[Hashable]],
) -> dict[str, float]:
    """Return an evaluator's named scores."""
    answer = evaluator(predicted, reference)
    if not (isinstance(answer, Mapping) and all(map(_is_number, answer.values()))):
        raise _fault(evaluator, "__call__", "a mapping from names to numbers", answer)
    return {str(name): float(value) for name, value in answer.items()}


def _as_array(answer: Any) -> Any:
    try:
        return np.array(answer)
    except ValueError:  # rows of several lengths
        return np.array(None)


def _is_number(value: object) -> bool:
    return hasattr(value, "__float__") and np.ndim(value) == 0  # type: ignore[arg-type]


def _is_label(value: object) -> bool:
    return isinstance(value, str) or (isinstance(value, Real) and float(value).is_integer())


def _fault(method: Any, part: str, wanted: str, answer: object) -> MultiscaleError:
    shape = _as_array(answer).shape
    given = f"shape {shape}" if math.prod(shape) > 4 else f"{answer!r:.60}"
    return MultiscaleError(
        f"The method {method.name!r} must return {wanted}, but `{part}` gave {given}."
    )
