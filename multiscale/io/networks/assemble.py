"""The last step of every reader: edges, their weights and their direction become a Network."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, TypeAlias

import attrs
import numpy as np
from numpy.typing import ArrayLike

from multiscale.errors import MultiscaleError, unknown
from multiscale.io.cells import renumber
from multiscale.io.vocabulary import best_weight
from multiscale.model.arrays import Floats, Integers
from multiscale.model.modes import MODE_NAMES, nodes_of_modes
from multiscale.model.network import Network

AUTO = "auto"
FREE_NODES = 1_000_000
Column: TypeAlias = str | int
Columns: TypeAlias = dict[str, Any]  # each attribute's values, None where there is none


@attrs.frozen(kw_only=True)
class Choices:
    """What the user said about how to read a network. See `read_network`."""

    source: Column | None = None
    target: Column | None = None
    weight: Column | None = AUTO
    directed: bool | None = None
    header: bool | None = None
    two_mode: bool | None = None
    repeats: str | None = None
    interactions: str | None = None
    neighbors_key: str | None = None

    @property
    def names_weight(self) -> bool:
        """Whether a weight is named. "weight", which is networkx's default, names none."""
        return self.weight not in (AUTO, None, "weight")

    def refuse(self, *options: str) -> None:
        """Refuse the options for tables, and these too: the input has nothing that they name."""
        for option in ("source", "target", "interactions", "neighbors_key", *options):
            if (value := getattr(self, option)) not in (None, AUTO, "weight"):
                raise MultiscaleError(f"{option}={value!r} does not apply to it. Leave it out.")

    def preset(self, **defaults: Any) -> "Choices":
        """Fill in what a format says and the user did not."""
        return attrs.evolve(self, **{k: v for k, v in defaults.items() if getattr(self, k) is None})


def assemble(
    nodes: Sequence[Hashable],
    ends: Sequence[Integers],
    weights: Floats | None,
    choices: Choices,
    *,
    arcs: ArrayLike = False,
    mode_names: tuple[str, str] = MODE_NAMES,
) -> Network:
    """Build the network. `arcs` tells whether the input directs its edges, or which of them."""
    if not len(nodes):
        raise MultiscaleError("There are no nodes. Give at least one node or edge.")
    (tails, heads), one_way = ends, np.asarray(arcs, bool)
    weights = None if choices.weight is None else weights
    directed = bool(one_way.any()) if choices.directed is None else choices.directed
    rule: Any = {"directed": directed, "repeats": choices.repeats}
    if choices.two_mode:  # sources are one mode, with the nodes in no edge, and targets the other
        leaders = np.append(tails, np.setdiff1d(np.arange(len(nodes)), ends))
        (first, rows), (second, columns) = renumber(leaders), renumber(heads)
        ones, others = ([nodes[i] for i in at.tolist()] for at in (leaders[first], heads[second]))
        edges = rows[: len(tails)], columns, weights
        return Network.from_two_modes(ones, others, *edges, mode_names=mode_names, **rule)
    if directed and one_way.any() and not one_way.all():
        back = ~one_way & (tails != heads)
        tails, heads = np.append(tails, heads[back]), np.append(heads, tails[back])
        weights = None if weights is None else np.append(weights, weights[back])
    return Network.from_edges(nodes, tails, heads, weights, **rule)


def assemble_graph(
    ids: Sequence[Any],
    nodes: Columns,
    ends: Sequence[Integers],
    edges: Columns,
    choices: Choices,
    arcs: ArrayLike = False,
    named_by: str | None = None,
) -> Network:
    """Build a graph with attributes. `named_by` names the nodes if it tells them all apart."""
    modes, notes = find_modes(len(ids), nodes, ends, choices.two_mode), []
    mode_names = MODE_NAMES if modes is None else _mode_names(modes, nodes.get("mode", ()))
    if named_by in nodes:
        labels = nodes[named_by]
        usable = all(label is not None and label.__hash__ for label in labels)
        if usable and modes is not None:
            labels = nodes_of_modes(labels, modes, mode_names)
        if usable and len({*labels}) == len(ids):
            ids, nodes = labels, {"id": ids} | {k: v for k, v in nodes.items() if k != named_by}
        else:
            notes.append(f"nodes named by id, since {named_by!r} does not tell them apart")
    weights, told = edge_weights(edges, choices)
    network = assemble(ids, ends, weights, attrs.evolve(choices, two_mode=False), arcs=arcs)
    network = attrs.evolve(noted(network, notes + told), attributes=nodes)
    return network if modes is None else network.with_modes(modes, mode_names)


def _mode_names(modes: Integers, titles: Sequence[Any]) -> tuple[str, str]:
    """Return what each node's title calls its mode, as in our own GraphML, if they all agree."""
    pairs = sorted({*zip(modes.tolist(), map(str, titles), strict=False)})
    is_named = len(pairs) == 2 and pairs[0][1] != pairs[1][1]
    return (pairs[0][1], pairs[1][1]) if is_named else MODE_NAMES


def edge_weights(edges: Columns, choices: Choices) -> tuple[Floats | None, list[str]]:
    """Return the weights, 1 where an edge has none, and what the summary should say of them."""
    choices.refuse()
    key = choices.weight
    if key == AUTO:
        key = None if (best := best_weight(list(edges))) is None else list(edges)[best]
    if key is None or (key == "weight" and not edges):  # networkx's default, on a plain graph
        return None, []
    if key not in edges:
        raise unknown("edge attribute", key, edges)
    try:
        weights = np.array([1 if weight is None else weight for weight in edges[key]], float)
    except (TypeError, ValueError, OverflowError) as error:
        raise MultiscaleError(f"An edge's {key} is not a number: {error}.") from None
    return weights, [] if key == "weight" else [f"weights from {key!r}"]


def positions(ids: Sequence[Any], *ends: Iterable[Any]) -> list[Integers]:
    """Return the ends of edges, given by their ids, as positions."""
    position = {node: index for index, node in enumerate(ids)}
    if len(position) < len(ids):
        twice = next(node for index, node in enumerate(ids) if position[node] != index)
        raise MultiscaleError(f"Two nodes have the id {twice!r}. Give each its own.")
    try:
        return [np.fromiter(map(position.__getitem__, column), int) for column in ends]
    except KeyError as error:
        raise MultiscaleError(f"An edge ends at {error}, which is not among the nodes.") from None


def to_columns(records: Sequence[Mapping[Any, Any]]) -> Columns:
    keys = dict.fromkeys(chain.from_iterable(records))
    return {str(key): [record.get(key) for record in records] for key in keys}


def noted(network: Network, notes: Iterable[str]) -> Network:
    return attrs.evolve(network, notes=(*filter(None, notes), *network.notes))


def numbered(n: int, n_bytes: int, start: int = 1) -> list[str]:
    """Return the names of nodes that a file only counts, unless they are far too many for it."""
    if n > max(FREE_NODES, n_bytes):
        raise MultiscaleError(
            f"It declares {n:,} nodes in {n_bytes:,} bytes; the limit is {FREE_NODES:,} "
            "nodes or one for each byte. Correct the declared size."
        )
    return [str(number) for number in range(start, start + n)]


def find_modes(
    n: int, nodes: Mapping[str, Any], ends: Sequence[Integers], wanted: bool | None
) -> Any:
    """Return the modes from an attribute of two values that differ along every edge."""
    usual = ["bipartite", *(["type"] if all(v in (0, 1) for v in nodes.get("type", ())) else [])]
    for key in [] if wanted is False else [*usual, *nodes] if wanted else usual:
        kinds, modes = np.unique([str(value) for value in nodes.get(key, ())], return_inverse=True)
        if len(kinds) == 2 and (modes[ends[0]] != modes[ends[1]]).all():
            return modes
    if wanted and np.isin(ends[0], ends[1]).any():
        raise MultiscaleError(
            "Nothing tells two modes apart that every edge joins. Give each node the attribute "
            "'bipartite', 0 or 1, or list each edge from the first mode to the second."
        )
    return np.isin(np.arange(n), ends[1]).astype(int) if wanted else None
