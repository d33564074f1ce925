"""GraphML and GEXF. networkx refuses real files of both kinds."""

import io
from collections.abc import Callable, Iterable
from typing import Any
from xml.etree.ElementTree import Element, ParseError, fromstring

import attrs
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from multiscale.errors import MultiscaleError
from multiscale.io.networks.assemble import Choices, Edges, Record, assemble_records, by_id
from multiscale.model.network import Network

CONVERTERS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(("int", "integer", "long"), int),
    **dict.fromkeys(("float", "double"), float),
    "boolean": lambda text: text.strip().lower() in ("true", "1"),
}


@attrs.frozen
class Key:
    """A declared attribute of nodes or edges."""

    name: str
    type: str
    default: str | None

    def convert(self, text: str) -> Any:
        """Return a value in the declared type, or as text if it is not of that type."""
        try:
            return CONVERTERS.get(self.type, str)(text)
        except ValueError:
            return text


def read_xml(data: bytes, choices: Choices) -> Network:
    """Read GraphML or GEXF, whichever the root element says."""
    try:
        # Entities are declared before the root, so the slow, careful parser need go no further.
        next(iterparse(io.BytesIO(data.lstrip()), ["start"]))
        root = fromstring(data.lstrip())
    except DefusedXmlException:
        raise MultiscaleError(
            "It declares XML entities, which can expand without limit. Remove its DOCTYPE."
        ) from None
    except (ParseError, LookupError, ValueError) as error:
        raise MultiscaleError(f"It is not valid XML: {error}. Correct it.") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]  # every version has its own namespace
    graphs = root.findall("graph")
    if root.tag not in ("graphml", "gexf") or len(graphs) != 1:
        raise MultiscaleError("It is not GraphML or GEXF with one graph. Export it as such.")
    if graphs[0].find(".//hyperedge") is not None:
        raise MultiscaleError("It has hyperedges. Replace them with edges between two nodes.")
    try:
        return (_read_graphml if root.tag == "graphml" else _read_gexf)(root, graphs[0], choices)
    except KeyError as error:
        raise MultiscaleError(f"An element has no {error.args[0]!r}. Add it.") from None


def _read_graphml(root: Element, graph: Element, choices: Choices) -> Network:
    def keys(owner: str) -> dict[str, Key]:
        return {
            key.attrib["id"]: Key(
                key.get("attr.name", key.attrib["id"]),
                key.get("attr.type", ""),
                key.findtext("default"),
            )
            for key in root.findall("key")
            if key.get("for", "all") in (owner, "all")
        }

    def record(element: Element, declared: dict[str, Key]) -> Record:
        plain = [data for data in element.findall("data") if not len(data)]
        return _record(declared, ((data.attrib["key"], data.text or "") for data in plain))

    node_keys, edge_keys = keys("node"), keys("edge")
    nodes = by_id((node.attrib["id"], record(node, node_keys)) for node in graph.iter("node"))
    links = list(graph.iter("edge"))
    edges = _edges(links, [record(link, edge_keys) for link in links])
    default = "true" if graph.get("edgedefault") == "directed" else "false"
    arcs = [link.get("directed", default) == "true" for link in links] or default == "true"
    # igraph and Cytoscape make ids up, and keep the names in an attribute.
    from_cytoscape = any(key.name in ("SUID", "shared name") for key in node_keys.values())
    made_up = from_cytoscape or list(nodes) == [f"n{index}" for index in range(len(nodes))]
    return assemble_records(nodes, edges, choices, arcs=arcs, named_by="name" if made_up else None)


def _read_gexf(root: Element, graph: Element, choices: Choices) -> Network:
    def keys(owner: str) -> dict[str, Key]:
        return {
            key.attrib["id"]: Key(
                key.get("title", key.attrib["id"]), key.get("type", ""), key.findtext("default")
            )
            for key in graph.findall(f"attributes[@class='{owner}']/attribute")
        }

    def record(element: Element, declared: dict[str, Key], own: str) -> Record:
        values = element.findall("attvalues/attvalue")
        pairs = (
            (value.get("for") or value.attrib["id"], value.attrib["value"]) for value in values
        )
        return _record(declared, pairs) | (
            {own: element.attrib[own]} if own in element.attrib else {}
        )

    node_keys, edge_keys = keys("node"), keys("edge")
    nodes = by_id((n.attrib["id"], record(n, node_keys, "label")) for n in graph.iter("node"))
    links = list(graph.iter("edge"))
    edges = _edges(links, [record(link, edge_keys, "weight") for link in links])
    default = graph.get("defaultedgetype")
    arcs = [link.get("type", default) == "directed" for link in links] or default == "directed"
    return assemble_records(nodes, edges, choices, arcs=arcs, named_by="label")


def _edges(links: list[Element], records: list[Record]) -> Edges:
    tails, heads = ([link.attrib[end] for link in links] for end in ("source", "target"))
    return Edges(tails, heads, records)


def _record(keys: dict[str, Key], values: Iterable[tuple[str, str]]) -> dict[str, Any]:
    texts = {id_: key.default for id_, key in keys.items() if key.default is not None}
    texts.update(values)
    return {
        keys[id_].name if id_ in keys else id_: keys[id_].convert(text) if id_ in keys else text
        for id_, text in texts.items()
    }
