"""The nodes that a method works on, in an order that does not depend on the input's."""

from collections.abc import Hashable, Sequence
from functools import cached_property

import attrs
import numpy as np

from multiscale.model.arrays import Integers
from multiscale.model.network import Network
from multiscale.model.partition import Partition
from multiscale.optimize.potts import modularity

# Fewer nodes fit in the cache in any order.
CACHED_NODES = 100_000


@attrs.frozen
class Ordering:
    """Where the linked nodes stand in the input, and where the isolated ones do.

    Isolated nodes stay alone under every method, so none has to deal with them.
    """

    nodes: Sequence[Hashable]
    linked: Integers
    isolated: Integers

    @classmethod
    def of(cls, nodes: Sequence[Hashable], network: Network | None) -> "Ordering":
        """Sort the nodes by name. Without a network, all count as linked."""
        texts = [_spelling(node) for node in nodes]
        order = np.array(sorted(range(len(texts)), key=texts.__getitem__), np.intp)
        # Shorter names first, so that numbers are in order whether or not they were read as text.
        lengths = np.fromiter(map(len, texts), np.intp, len(texts))
        order = order[np.argsort(lengths[order], kind="stable")]
        if network is None:
            return cls(nodes, order, order[:0])
        alone = (np.bincount(network.components)[network.components] == 1)[order]
        return cls(nodes, order[~alone], order[alone])

    @classmethod
    def by_locality(cls, nodes: Sequence[Hashable], network: Network | None) -> "Ordering":
        """Sort the nodes, and put a large network's neighbours side by side to share the cache."""
        by_name = cls.of(nodes, network)
        if network is None or len(by_name.linked) < CACHED_NODES:
            return by_name
        objective, rng = modularity(by_name.core(network)), np.random.default_rng(0)
        alone = np.arange(len(by_name.linked))
        fine = objective.optimize(len(alone) ** 0.5, rng, alone)
        coarse = objective.optimize(len(alone) ** 0.125, rng, fine)
        return attrs.evolve(by_name, linked=by_name.linked[np.lexsort((fine, coarse))])

    def core(self, network: Network) -> Network:
        """Return the linked nodes, in order, with their edges."""
        unchanged = np.array_equal(self.linked, np.arange(network.n_nodes))
        return network if unchanged else network.subnetwork(self.linked)

    def spread(self, values: np.ndarray, isolated: np.ndarray | float) -> np.ndarray:
        """Return values of the linked nodes, along the last axis, in the input's order."""
        rest = np.full((*values.shape[:-1], len(self.isolated)), isolated, values.dtype)
        return np.concatenate([values, rest], axis=-1).take(self._places, axis=-1)

    def labels(self, labels: Integers) -> Integers:
        """Return labels of the linked nodes in the input's order, in as few bytes as they fit."""
        first = int(labels.max(initial=0)) + bool(labels.size)
        alone = np.arange(first, first + len(self.isolated))
        return self.spread(labels.astype(np.min_scalar_type(first + len(alone))), alone)

    def partition(self, labels: Integers) -> Partition:
        """Return the partition of all nodes, given canonical labels, which it keeps."""
        return Partition.numbered(self.labels(labels), self.nodes)

    @cached_property
    def _places(self) -> Integers:
        """Where each node of the input stands among the linked nodes and then the isolated."""
        places = np.empty(len(self.nodes), np.intp)
        places[np.append(self.linked, self.isolated)] = np.arange(len(places))
        return places


def _spelling(node: Hashable) -> str:
    # The order in which a set prints changes from one process to the next.
    return str(sorted(map(_spelling, node)) if isinstance(node, frozenset) else node)
