"""The last step of every reader: edges, their weights and their direction become a Network."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, TypeAlias

import attrs
import numpy as np
from numpy.typing import ArrayLike

from multiscale.errors import MultiscaleError, unknown
from multiscale.io.networks.vocabulary import best_weight
from multiscale.model.arrays import Floats
from multiscale.model.network import Network

AUTO = "auto"
FREE_NODES = 1_000_000
Column: TypeAlias = str | int
Record: TypeAlias = Mapping[Any, Any]


@attrs.frozen(kw_only=True)
class Choices:
    """What the user said about how to read a network. See `read_network`."""

    source: Column | None = None
    target: Column | None = None
    weight: Column | None = AUTO
    directed: bool | None = None
    header: bool | None = None

    def refuse_named_weight(self, kind: str) -> None:
        """Refuse the name of a weight for an input that has at most one, unnamed."""
        if self.weight not in (AUTO, None, "weight"):
            raise MultiscaleError(
                f"{kind} has no weight called {self.weight!r}. Leave out weight (--weight)."
            )


@attrs.frozen
class Edges:
    """Edges by column. A tuple for each would keep Python's garbage collector busy for seconds."""

    tails: Sequence[Hashable]
    heads: Sequence[Hashable]
    records: Sequence[Record]


def assemble(
    nodes: Sequence[Hashable],
    tails: ArrayLike,
    heads: ArrayLike,
    weights: Floats | None,
    choices: Choices,
    *,
    arcs: ArrayLike = False,
    notes: Iterable[str] = (),
) -> Network:
    """Build the network. `arcs` tells whether the input directs its edges, or which of them."""
    if not len(nodes):
        raise MultiscaleError("There are no nodes. Give at least one node or edge.")
    one_way = np.asarray(arcs, bool)
    directed = bool(one_way.any()) if choices.directed is None else choices.directed
    if choices.weight is None:
        weights = None
    if directed and one_way.any() and not one_way.all():
        tails, heads = np.asarray(tails), np.asarray(heads)
        back = ~one_way & (tails != heads)
        tails, heads = np.append(tails, heads[back]), np.append(heads, tails[back])
        weights = None if weights is None else np.append(weights, weights[back])
    network = Network.from_edges(nodes, tails, heads, weights, directed=directed)
    return noted(network, notes)


def assemble_matrix(matrix: Any, nodes: Iterable[Hashable] | None, choices: Choices) -> Network:
    """Build the network of an adjacency matrix."""
    choices.refuse_named_weight("A matrix")
    network = Network.from_matrix(matrix, nodes, directed=choices.directed)
    if not network.n_nodes:
        raise MultiscaleError("The matrix is empty. Give at least one node.")
    return network.unweighted() if choices.weight is None else network


def assemble_records(
    nodes: Mapping[Hashable, Record],
    edges: Edges,
    choices: Choices,
    *,
    arcs: ArrayLike = False,
    named_by: str | None = None,
) -> Network:
    """Build the network of a format in which nodes and edges carry attributes.

    Nodes take their names from the attribute `named_by` if it tells them all apart.
    """
    position = {node: index for index, node in enumerate(nodes)}
    try:
        tails, heads = ([position[end] for end in ends] for ends in (edges.tails, edges.heads))
    except KeyError as error:
        raise MultiscaleError(
            f"An edge ends at {error.args[0]!r}, which is not among the nodes. Add that node."
        ) from None
    keys = dict.fromkeys(chain.from_iterable(nodes.values()))
    attributes = {str(key): [record.get(key) for record in nodes.values()] for key in keys}
    names, notes = list(nodes), []
    if named_by in attributes:
        labels = attributes[named_by]
        if all(isinstance(label, str | int) for label in labels) and len({*labels}) == len(names):
            names, attributes = attributes.pop(named_by), {"id": names} | attributes
        else:
            notes.append(f"nodes named by id, since {named_by!r} does not tell them apart")
    key = _weight_key(edges.records, choices.weight)
    weights = None if key is None else _weights(edges, key)
    if key not in (None, "weight"):
        notes.append(f"weights from {key!r}")
    network = assemble(names, tails, heads, weights, choices, arcs=arcs, notes=notes)
    return attrs.evolve(network, attributes=attributes)


def by_id(nodes: Iterable[tuple[Hashable, Record]]) -> dict[Hashable, Record]:
    """Return the nodes' attributes by id, which must not repeat."""
    records: dict[Hashable, Record] = {}
    for node, record in nodes:
        if node in records:
            raise MultiscaleError(f"Two nodes have the id {node!r}. Give each its own.")
        records[node] = record
    return records


def check_declared(n_nodes: int, n_bytes: int) -> None:
    """Refuse a file that declares far more nodes than it can describe."""
    if not 0 <= n_nodes <= max(FREE_NODES, n_bytes):
        raise MultiscaleError(
            f"It declares {n_nodes:,} nodes in {n_bytes:,} bytes; the limit is {FREE_NODES:,} "
            "nodes or one for each byte. Correct the declared size."
        )


def noted(network: Network, notes: Iterable[str]) -> Network:
    """Return the network with more notes, ahead of its own."""
    return attrs.evolve(network, notes=(*notes, *network.notes))


def _weight_key(records: Sequence[Record], weight: Column | None) -> Any:
    if weight is None or not records:
        return None
    keys = list(dict.fromkeys(chain.from_iterable(records)))
    if weight == AUTO:
        best = best_weight([str(key) for key in keys])
        return None if best is None else keys[best]
    if weight in keys:
        return weight
    if weight == "weight" and not keys:  # networkx's default, harmless on a plain graph
        return None
    raise unknown("edge attribute", weight, map(str, keys))


def _weights(edges: Edges, key: Hashable) -> Floats:
    """Return each edge's weight, 1 where it has none."""
    weights: list[float] = []
    try:
        for record in edges.records:
            weights.append(float(record.get(key, 1)))
    except (TypeError, ValueError, OverflowError):
        tail, head = edges.tails[len(weights)], edges.heads[len(weights)]
        raise MultiscaleError(
            f"The edge from {tail!r} to {head!r} has {key} {record[key]!r}, which is not a "
            "number. Correct it, or ignore weights with weight=None (--no-weight)."
        ) from None
    return np.array(weights)
