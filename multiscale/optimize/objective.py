"""A quality function that the Leiden optimiser can maximise."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike

from multiscale.errors import MultiscaleError, unknown
from multiscale.model.arrays import Floats, Labels, Sparse
from multiscale.model.partition import dense_codes
from multiscale.optimize import leiden
from multiscale.optimize.compiling import Array
from multiscale.optimize.graph import Graph, aggregate, connected_pieces, inside_flow, is_symmetric
from multiscale.optimize.reference import Leidenalg


class Objective:
    """The sum, over ordered pairs i, j in one community, of ``flow_ij − resolution·null_ij``.

    The null has low rank: ``null_ij = Σ_k coefficients[k]·masses[i, k]·masses[j, k]``. Pairs with
    i = j count too. One objective may be optimised from several threads at once.

    Parameters
    ----------
    flow
        A square matrix, sparse or dense. Only its symmetric part bears on the sum.
    masses
        A value for each node, or a row of them.
    coefficients
        One for each column of `masses`.

    Examples
    --------
    >>> two_pairs = np.array([[0, 5, 0, 0], [5, 0, 1, 0], [0, 1, 0, 5], [0, 0, 5, 0]])
    >>> objective = Objective(two_pairs, np.ones(4))
    >>> labels = objective.optimize(2.0, np.random.default_rng(0))
    >>> labels.tolist(), objective.qualities(labels, [2.0]).tolist()
    ([0, 0, 1, 1], [4.0])
    """

    def __init__(
        self, flow: Any, masses: ArrayLike, coefficients: Sequence[float] = (1.0,)
    ) -> None:
        flow = flow if isinstance(flow, sp.csr_array) else sp.csr_array(flow)
        if flow.shape[0] != flow.shape[1]:
            raise MultiscaleError(f"A flow must be square, but this one has shape {flow.shape}.")
        rows = np.array(masses, np.float64, order="C").reshape(flow.shape[0], len(coefficients))
        diagonal = flow.diagonal()
        self._constant = float(diagonal.sum())
        if diagonal.any():
            flow = flow - sp.diags_array(diagonal, dtype=None)
        # A power of two brings any weights into float32's range, and rounds none of them.
        largest = max(flow.data.max(initial=0), -flow.data.min(initial=0))
        self._unit = 2.0 ** math.frexp(largest)[1]
        self._coefficients = tuple(map(float, coefficients))
        self._graph = _as_graph(flow, self._unit, rows)
        # Where flows run one way, nodes would chase each other for ever.
        if not is_symmetric(self._graph):
            self._graph = _as_graph((flow + flow.T) / 2, self._unit, rows)

    def optimize(
        self,
        resolution: float,
        rng: np.random.Generator,
        start: ArrayLike | None = None,
        *,
        optimizer: Literal["native", "leidenalg"] = "native",
    ) -> Labels:
        """Return the labels of a partition of high quality, in which communities are connected.

        Parameters
        ----------
        resolution
            The weight of the null.
        rng
            The source of randomness.
        start
            Labels to improve on. By default every node starts alone, and two iterations
            are run instead of one.
        optimizer
            ``"leidenalg"`` runs that library instead, as a reference.
        """
        n = len(self._graph.masses)
        labels = (
            np.arange(n, dtype=np.uint32) if start is None else checked_labels(start, self._graph)
        )
        iterations = 2 if start is None else 1
        penalties = tuple(float(resolution) * each / self._unit for each in self._coefficients)
        if optimizer == "leidenalg":
            return self._reference.optimize(penalties, labels, iterations, rng)
        if optimizer != "native":
            raise unknown("optimizer", optimizer, ("native", "leidenalg"))
        seed = rng.bit_generator.random_raw(1)
        for _ in range(iterations):
            labels = leiden.iterate(self._graph, penalties, labels, seed)
        return labels.view(np.int32)

    def terms(self, labels: ArrayLike) -> tuple[float, float]:
        """Return the flow inside communities, and the null inside them at resolution 1."""
        codes = checked_labels(labels, self._graph)
        inside = self._unit * inside_flow(self._graph, codes) + self._constant
        expected = sum(
            coefficient * float(np.square(np.bincount(codes, column)).sum())
            for coefficient, column in zip(self._coefficients, self._graph.masses.T, strict=True)
        )
        return inside, expected

    def qualities(self, labels: ArrayLike, resolutions: ArrayLike) -> Floats:
        """Return a partition's quality at each resolution."""
        inside, expected = self.terms(labels)
        return inside - np.asarray(resolutions, np.float64) * expected

    def between(self, labels: ArrayLike) -> tuple[Floats, Labels, Labels]:
        """Return the flow between communities that count from 0, as a CSR matrix's three arrays."""
        codes = checked_labels(labels, self._graph)
        starts, others, flows, _ = aggregate(self._graph, codes, int(codes.max()) + 1)
        filled = slice(starts[-1])
        flows = flows[filled] * np.float64(self._unit)
        return flows, others[filled].astype(np.int32), starts.astype(np.int32)

    def connected(self, labels: ArrayLike) -> Labels:
        """Return the connected pieces of each community, numbered as they first appear."""
        codes = np.asarray(labels, np.int64)
        _require_one_each(codes, self._graph)
        pieces: Labels = connected_pieces(self._graph, codes)
        return pieces

    @cached_property
    def _reference(self) -> Leidenalg:
        return Leidenalg(self._graph)


def checked_labels(labels: ArrayLike, graph: Graph) -> Array:
    """Return labels that are safe to give to the kernels, which check no bounds."""
    codes = dense_codes(labels)
    _require_one_each(codes, graph)
    return codes.astype(np.uint32)


def _as_graph(flow: Sparse, unit: float, masses: Floats) -> Graph:
    flows = (flow.data / unit).astype(np.float32, copy=False)
    return Graph(flow.indptr.astype(np.uint32), flow.indices.astype(np.uint32), flows, masses)


def _require_one_each(labels: Array, graph: Graph) -> None:
    if len(labels) != len(graph.masses):
        raise MultiscaleError(f"There are {len(labels)} labels for {len(graph.masses)} nodes.")
