"""The same objective, optimised by the leidenalg library."""

import numpy as np

from multiscale.model.arrays import Labels
from multiscale.optimize.compiling import Array
from multiscale.optimize.graph import Graph
from multiscale.optimize.leiden import Penalties


class Leidenalg:
    """An objective as leidenalg's constant Potts model, with one layer per rank of the null."""

    def __init__(self, graph: Graph) -> None:
        import igraph

        n = len(graph.masses)
        sources = np.repeat(np.arange(n), np.diff(graph.starts))
        once = sources < graph.neighbours
        edges = np.column_stack([sources[once], graph.neighbours[once]])
        self._edges = igraph.Graph(
            n, edges.tolist(), edge_attrs={"flow": graph.flows[once].tolist()}
        )
        self._no_edges = igraph.Graph(n, edge_attrs={"flow": []})
        self._masses = graph.masses

    def optimize(
        self, penalties: Penalties, start: Array, iterations: int, rng: np.random.Generator
    ) -> Labels:
        """Return the labels that leidenalg reaches from `start`."""
        import leidenalg

        layers = [
            leidenalg.CPMVertexPartition(
                self._no_edges if rank else self._edges,
                initial_membership=start.tolist(),
                weights="flow",
                node_sizes=self._masses[:, rank].tolist(),
                resolution_parameter=penalty,
            )
            for rank, penalty in enumerate(penalties)
        ]
        optimiser = leidenalg.Optimiser()
        optimiser.set_rng_seed(int(rng.integers(2**31)))
        optimiser.optimise_partition_multiplex(layers, n_iterations=iterations)
        return np.array(layers[0].membership, np.int32)
