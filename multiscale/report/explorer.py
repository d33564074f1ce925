"""The data behind the part of a report in which the reader browses and searches."""

import gzip
import json
from base64 import b64encode
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any

import attrs
import numpy as np

from multiscale.model.arrays import Floats, Integers
from multiscale.model.network import Network
from multiscale.model.values import plain
from multiscale.model.wording import counted
from multiscale.plot.style import COLOURS

Fact = float | str | None


@attrs.frozen
class Matches:
    """For each group, the one most like it in the layer of this title, and their Jaccard index."""

    heading: str
    layer: str
    groups: Sequence[int | None]
    jaccard: Sequence[float | None]


@attrs.frozen(kw_only=True, eq=False)
class Layer:
    """Groups of nodes that the reader can pick: a level's communities, or a method's complexes.

    Attributes
    ----------
    noun, plural
        What a group is called.
    names
        The name of each group.
    groups, members, confidence
        For each membership, the group's position, the node's and, if known, how firm it is.
    columns
        Further facts by heading, with a value for each group.
    parents
        Where the groups form a tree, the position of each one's parent.
    is_level
        Whether the names are a level's labels, which have colours and are not searched for.
    remark
        A few words on the layer's button.
    """

    title: str
    noun: str
    plural: str
    names: Sequence[str]
    groups: Integers
    members: Integers
    confidence: Floats | None = None
    columns: Mapping[str, Sequence[Fact]] = attrs.Factory(dict)
    parents: Sequence[int | None] | None = None
    matches: Matches | None = None
    is_level: bool = False
    remark: str = ""

    @classmethod
    def of_tree(cls, groups: Sequence[Any], nodes: Sequence[Hashable], **fields: Any) -> "Layer":
        """Return complexes or lasting communities: groups with a name, members and a parent."""
        places = {node: at for at, node in enumerate(nodes)}
        numbers = {id(each): at for at, each in enumerate(groups)}
        return cls(
            names=_told_apart(each.name for each in groups),
            groups=np.repeat(np.arange(len(groups)), [len(each) for each in groups]),
            members=np.array([places[node] for each in groups for node in each.members], np.int64),
            parents=[numbers.get(id(each.parent)) for each in groups],
            **fields,
        )

    @property
    def count(self) -> str:
        """How many groups there are, in words."""
        return counted(len(self.names), self.noun, self.plural)

    @property
    def facts(self) -> dict[str, Sequence[Fact]]:
        """The columns that hold any value."""
        return {key: row for key, row in self.columns.items() if any(x is not None for x in row)}

    def words(self) -> list[str]:
        """Return the terms that the explorer uses for this layer."""
        words = [self.title, self.noun, *self.facts]
        if self.confidence is not None:
            words.append("confidence")
        if self.parents is not None:
            words.append("tree")
        if self.matches:
            words += [self.matches.heading, "Jaccard"]
        return words

    def as_data(self, places: Integers) -> dict[str, Any]:
        """Return JSON data, in which members are the steps from one's place to the next one's."""
        order = np.lexsort((places[self.members], self.groups))
        firmness = None if self.confidence is None else np.rint(100 * self.confidence[order])
        return {
            "title": self.title,
            "noun": self.noun,
            "plural": self.plural,
            "names": self.names,
            "columns": [(key, [*map(_rounded, row)]) for key, row in self.facts.items()],
            "parents": self.parents,
            "matches": self.matches and attrs.asdict(self.matches),
            "isLevel": self.is_level,
            "sizes": np.bincount(self.groups, minlength=len(self.names)).tolist(),
            "steps": np.diff(places[self.members[order]], prepend=0).tolist(),
            "percent": None if firmness is None else firmness.astype(int).tolist(),
        }


@attrs.frozen(eq=False)
class Explorer:
    """Layers over nodes, of which the network's come first, and the layer to show at first."""

    nodes: Sequence[Hashable]
    network: Network | None
    layers: Sequence[Layer]
    first: int = 0

    def packed(self) -> str:
        """Return the data as gzipped JSON in base 64, which no node's name can break out of."""
        # With the members of a community in a row, their steps compress to almost nothing.
        keys = np.zeros((len(self.layers), len(self.nodes)), np.int64)
        for key, layer in zip(keys, self.layers, strict=True):
            key[layer.members] = layer.groups
        order = np.lexsort(keys)
        places, network = np.argsort(order), self.network
        data: dict[str, Any] = {
            "layers": [layer.as_data(places) for layer in self.layers],
            "colours": COLOURS,
            "first": self.first,
        }
        names = [*self.nodes]
        if network is not None and network.modes is not None:
            # A known complex may have members that the network lacks; they come last.
            names[: network.n_nodes] = network.names
            modes = np.pad(network.modes, (0, len(names) - network.n_nodes))
            data |= {"modes": modes[order].tolist(), "modeNames": network.mode_names}
        data["nodes"] = [str(names[at]) for at in order.tolist()]
        text = json.dumps(data, separators=(",", ":"))
        return b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def labelling(network: Network | None) -> Callable[[Hashable], str]:
    """Return what writes a node: by its own name and, if there are two modes, with its mode's."""
    if network is None or network.modes is None or network.mode_names is None:
        return str
    named = zip(network.nodes, network.names, network.modes, strict=True)
    return {node: f"{name} ({network.mode_names[mode]})" for node, name, mode in named}.__getitem__


def _told_apart(names: Iterable[str]) -> list[str]:
    """Number the repeats of a name, so that a link can mean only one group."""
    seen, distinct = Counter[str](), []
    for name in names:
        seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name} (#{seen[name]})")
    return distinct


def _rounded(fact: Fact) -> object:
    return plain(float(f"{fact:.4g}")) if isinstance(fact, float) else fact
