"""GraphML and GEXF. networkx refuses real files of both kinds."""

import io
import re
import sys
import tempfile
import warnings
from collections.abc import Callable
from itertools import chain
from typing import Any
from xml.etree.ElementTree import Element, fromstring

import numpy as np
from defusedxml.ElementTree import iterparse

from multiscale.errors import MultiscaleError
from multiscale.io.files import parsing
from multiscale.io.networks.assemble import (
    Choices,
    Columns,
    assemble_graph,
    noted,
    positions,
    to_columns,
)
from multiscale.model.network import Network

CONVERTERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("int", "integer", "long"), int),
    **dict.fromkeys(("float", "double"), float),
    "boolean": lambda text: text.strip().lower() in ("true", "1"),
}
# Importing igraph takes as long as parsing this many bytes without it.
WORTH_IGRAPH = 4_000_000


def read_xml(data: bytes, choices: Choices) -> Network:
    """Read GraphML or GEXF, whichever the root element says."""
    with parsing("GraphML or GEXF without XML entities"):
        # Entities are declared before the root, so the slow, careful parser need go no further.
        next(iterparse(io.BytesIO(data := data.lstrip()), ["start"]))
        fast = _parse_with_igraph(data)
        root = _tree(fast[0] if fast else data)
        graphs = root.findall("graph")
        if root.tag not in ("graphml", "gexf") or len(graphs) != 1 or root.findall(".//hyperedge"):
            raise MultiscaleError("It is not GraphML or GEXF with one graph and no hyperedges.")
        default = graphs[0].get("edgedefault", graphs[0].get("defaultedgetype"))
        ids, nodes, ends, edges, arcs = (*fast[1:], []) if fast else _parse(root, default)
        nodes = _declared(root, "node", nodes, len(ids))
        edges = _declared(root, "edge", edges, len(ends[0]))
    # igraph and Cytoscape make ids up, and keep the names in an attribute.
    from_cytoscape = "SUID" in nodes or "shared name" in nodes
    made_up = from_cytoscape or ids == [f"n{index}" for index in range(len(ids))]
    named_by = "label" if root.tag == "gexf" else "name" if made_up else None
    arcs = not from_cytoscape and (arcs or default == "directed")
    network = assemble_graph(ids, nodes, ends, edges, choices, arcs, named_by)
    note = "Cytoscape calls every graph directed; if this one is, give directed=True (--directed)"
    return noted(network, [note] if from_cytoscape and choices.directed is None else [])


def _tree(data: bytes) -> Element:
    root = fromstring(data)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]  # every version has its own namespace
    return root


def _parse(root: Element, default: str | None) -> tuple[Any, ...]:
    def record(element: Element, own: str) -> dict[Any, Any]:
        values = {data.get("key"): data.text for data in element.findall("data") if not len(data)}
        for value in element.findall("attvalues/attvalue") if root.tag == "gexf" else ():
            values[value.get("for", value.get("id"))] = value.get("value")
        return values | ({own: element.get(own)} if own in element.attrib else {})

    points, links = list(root.iter("node")), list(root.iter("edge"))
    ids = [point.attrib["id"] for point in points]
    ends = positions(ids, *([link.get(end) for link in links] for end in ("source", "target")))
    arcs = [
        link.get("directed", link.get("type", default)) in ("true", "directed") for link in links
    ]
    nodes, edges = [record(p, "label") for p in points], [record(e, "weight") for e in links]
    return ids, to_columns(nodes), ends, to_columns(edges), arcs


def _parse_with_igraph(data: bytes) -> tuple[Any, ...] | None:
    """Parse flat GraphML ten times as fast. igraph would pass over what makes a file not flat."""
    top = re.search(rb"<graph(\s[^>]*)?>", data[: 2**20])
    is_worth_it = len(data) > WORTH_IGRAPH or "igraph" in sys.modules
    if not (top and is_worth_it and b"<graphml" in data[: top.start()]):
        return None
    head = data[: top.end()] + b"</graph></graphml>"
    keys = [(key.get("id"), key.get("for", "all")) for key in _tree(head).findall("key")]
    last = data.find(b"<edge")  # where the nodes end, and only plain edges may follow
    is_odd = any(data.find(odd, last) > 0 for odd in (b"<node", b" directed=", b"<hyperedge"))
    if last < 0 or is_odd or any(of == "all" for _, of in keys):
        return None
    import igraph

    # Keys are renamed by their ids and kept as text, which igraph leaves as it is.
    plain = [f'<key id="{k}" for="{of}" attr.name="@{k}" attr.type="string"/>' for k, of in keys]
    with tempfile.TemporaryFile() as file, warnings.catch_warnings(action="ignore"):
        start = data.index(b">", data.index(b"<graphml")) + 1
        file.writelines([data[:start], *map(str.encode, plain), memoryview(data)[top.start() :]])
        file.seek(0)
        graph = igraph.Graph.Read_GraphML(file)
    n_listed = data.count(b"<node", 0, last), data.count(b"<edge", last)
    if (graph.vcount(), graph.ecount()) != n_listed:
        return None
    nodes, edges = (
        {key[1:]: each[key] for key in each.attributes() if key[0] == "@"}
        for each in (graph.vs, graph.es)
    )
    ends = np.fromiter(chain.from_iterable(graph.get_edgelist()), int).reshape(-1, 2).T
    return head, [name.replace("&#38;", "&") for name in graph.vs["id"]], nodes, ends, edges


def _declared(root: Element, owner: str, columns: Columns, n: int) -> Columns:
    """Give attributes the names, defaults and types that the file declares."""
    keys = [key for key in root.findall("key") if key.get("for", "all") in (owner, "all")]
    named = {}
    for key in keys + root.findall(f"graph/attributes[@class='{owner}']/attribute"):
        default, texts = key.findtext("default"), columns.pop(key.attrib["id"], [None] * n)
        convert = CONVERTERS.get(key.get("attr.type", key.get("type", "")), str)
        try:
            values = [convert(text or default) if text or default else None for text in texts]
        except ValueError:
            values = [text or default for text in texts]
        if any(value is not None for value in values):
            named[key.get("attr.name", key.get("title", key.attrib["id"]))] = values
    return named | columns
