"""The two-level map equation of a flow, which the Leiden optimiser can minimise."""

import math
from typing import Any

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike
from scipy.sparse.csgraph import connected_components
from scipy.special import entr

from multiscale.model.arrays import Floats, Labels
from multiscale.optimize import coding, leiden
from multiscale.optimize.graph import Graph
from multiscale.optimize.objective import checked_labels

# Lighter flows would round to 0 in float32.
LEAST_FLOW = 1e-37


class MapEquation:
    """The bits per step that describe a walk, with one codebook for each community.

    Markov time multiplies the flow between nodes, and leaves the visits to them as they are
    (Kheirkhahzadeh, Lancichinetti and Rosvall 2016). Several threads may optimise it at once.

    Parameters
    ----------
    flow
        How often the walker steps from each node (rows) to each (columns), in any unit; sparse or
        dense. A node is visited as often as it is stepped to.

    Examples
    --------
    >>> two_pairs = np.array([[0, 9, 0, 0], [9, 0, 1, 0], [0, 1, 0, 9], [0, 0, 9, 0]])
    >>> equation = MapEquation(two_pairs)
    >>> labels = equation.optimize(1.0, np.random.default_rng(0))
    >>> labels.tolist(), equation.code_lengths(labels, [1.0]).round(2).tolist()
    ([0, 0, 1, 1], [1.35])
    """

    def __init__(self, flow: Any) -> None:
        flow = sp.csr_array(flow, dtype=np.float64)
        flow = flow / flow.sum()
        ones = np.ones(flow.shape[0])
        both_ways = (flow + flow.T - 2 * sp.diags_array(flow.diagonal())) / 2
        visits, surplus = flow.T @ ones, (flow - flow.T) @ ones / 2
        self._precise = Graph(
            both_ways.indptr.astype(np.uint32),
            both_ways.indices.astype(np.uint32),
            both_ways.data,
            np.column_stack([visits, surplus]),
        )
        single = np.maximum(both_ways.data, LEAST_FLOW).astype(np.float32)
        self._graph = self._precise._replace(flows=single)
        self._entropy = float(entr(visits).sum())
        # In a symmetric matrix the strong components are the same, and need no transpose.
        self._components: Labels = connected_components(both_ways, connection="strong")[1]
        self._component_entropy = float(entr(np.bincount(self._components, visits)).sum())

    def optimize(
        self, time: float, rng: np.random.Generator, start: ArrayLike | None = None
    ) -> Labels:
        """Return the labels of a partition with a short code, in which communities are connected.

        Parameters
        ----------
        time
            The Markov time. At 1 this is the ordinary map equation.
        rng
            The source of randomness.
        start
            Labels to improve on. By default every node starts alone, and two iterations
            are run instead of one.
        """
        graph, seed = self._graph, rng.bit_generator.random_raw(1)
        labels = leiden.alone(len(graph.masses)) if start is None else checked_labels(start, graph)
        if time < 1:
            labels = coding.nucleate(graph, float(time), labels, seed)
        for _ in range(2 if start is None else 1):
            labels, length = coding.iterate(graph, float(time), labels, seed)
            if labels[-1] == len(labels) - 1:
                break  # Every node is alone, as another iteration would leave it.
        # Having no index to code can pay although every merger on the way there costs.
        if -self._component_entropy < length:
            return self._components.copy()
        return labels.view(np.int32)  # type: ignore[no-any-return]

    def code_lengths(self, labels: ArrayLike, times: ArrayLike) -> Floats:
        """Return a partition's bits per step at each Markov time."""
        times = np.asarray(times, np.float64)
        codes = checked_labels(labels, self._graph)
        nats = coding.code_lengths(self._precise, codes, times.ravel()) + self._entropy
        return np.asarray(nats / math.log(2)).reshape(times.shape)
