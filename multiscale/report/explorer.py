"""The data behind the part of a report in which the reader browses and searches."""

import gzip
import json
from base64 import b64encode
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import attrs
import numpy as np

from multiscale.model.arrays import Floats, Integers
from multiscale.model.complex import Complex
from multiscale.model.result import Level
from multiscale.plot.style import COLOURS


@attrs.frozen(kw_only=True, eq=False)
class Layer:
    """Groups of nodes that the reader can pick: a level's communities, or a method's complexes.

    Attributes
    ----------
    groups, members, confidence
        For each membership, the group's number, the node's position and, if known, how firm it is.
    names
        The groups' names; None where they go by their numbers.
    columns
        Further facts by heading, with a value for each group.
    """

    title: str
    groups: Integers
    members: Integers
    confidence: Floats | None = None
    names: Sequence[str] | None = None
    columns: Mapping[str, Sequence[str]] = attrs.Factory(dict)

    @classmethod
    def of_level(cls, title: str, level: Level) -> "Layer":
        """Return the communities of a level."""
        labels = level.partition.labels
        members = np.arange(len(labels))
        return cls(title=title, groups=labels, members=members, confidence=level.confidence)

    @classmethod
    def of_complexes(
        cls,
        title: str,
        complexes: Sequence[Complex],
        nodes: Sequence[Hashable],
        matches: Sequence[str] = (),
    ) -> "Layer":
        """Return complexes, with each one's best match in a reference if there is one."""
        positions = {node: at for at, node in enumerate(nodes)}
        columns = {
            heading: ["" if value is None else f"{value:.3g}" for value in values]
            for heading, values in {
                "score": [each.score for each in complexes],
                "density": [each.density for each in complexes],
                "p-value": [each.p_value for each in complexes],
                "q-value": [each.q_value for each in complexes],
            }.items()
        } | {"known match": list(matches)}
        return cls(
            title=title,
            groups=np.repeat(np.arange(len(complexes)), [len(each) for each in complexes]),
            members=np.array([positions[node] for each in complexes for node in each], np.int64),
            names=[each.name or str(number) for number, each in enumerate(complexes, 1)],
            columns={heading: values for heading, values in columns.items() if any(values)},
        )

    @property
    def sizes(self) -> Integers:
        """The number of members of each group."""
        return np.bincount(self.groups, minlength=len(self.names or ()))

    def as_data(self, places: Integers) -> dict[str, Any]:
        """Return JSON data, in which members are the steps from one's place to the next one's."""
        order = np.lexsort((places[self.members], self.groups))
        firmness = None if self.confidence is None else np.rint(100 * self.confidence[order])
        return {
            "title": self.title,
            "names": self.names,
            "columns": list(self.columns.items()),
            "sizes": self.sizes.tolist(),
            "steps": np.diff(places[self.members[order]], prepend=0).tolist(),
            "percent": None if firmness is None else firmness.astype(int).tolist(),
        }


@attrs.frozen(eq=False)
class Explorer:
    """Layers over one set of nodes, what a group is called, and the layer to show at first."""

    nodes: Sequence[Hashable]
    layers: Sequence[Layer]
    noun: str
    plural: str
    first: int = 0

    def packed(self) -> str:
        """Return the data as gzipped JSON in base 64, which no node's name can break out of."""
        # With the members of a community in a row, their steps compress to almost nothing.
        keys = np.zeros((len(self.layers), len(self.nodes)), np.int64)
        for key, layer in zip(keys, self.layers, strict=True):
            key[layer.members] = layer.groups
        order = np.lexsort(keys)
        places = np.argsort(order)
        data = {
            "nodes": [str(self.nodes[at]) for at in order.tolist()],
            "layers": [layer.as_data(places) for layer in self.layers],
            "noun": self.noun,
            "colours": COLOURS,
            "first": self.first,
        }
        text = json.dumps(data, separators=(",", ":"))
        return b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()
