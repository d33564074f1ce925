"""Node-link JSON. networkx reads only its own dialect."""

import json
from typing import Any

from multiscale.io.files import parsing
from multiscale.io.networks.assemble import Choices, assemble_graph, positions, to_columns
from multiscale.model.network import Network
from multiscale.model.values import hashable


def read_node_link(text: str, choices: Choices) -> Network:
    """Read the JSON of d3, networkx, graphology or Cytoscape.js."""
    with parsing("JSON"):
        top = json.loads(text)
    with parsing("node-link JSON, which has 'nodes', and 'links' with a 'source' and a 'target'"):
        top = {"links": top} if isinstance(top, list) else top
        parts = top.get("elements", top)
        links = [_flat(link) for link in parts["links" if "links" in parts else "edges"]]
        tails, heads = ([hashable(link.pop(end)) for link in links] for end in ("source", "target"))
        mentioned = dict.fromkeys(end for pair in zip(tails, heads, strict=True) for end in pair)
        listed = parts.get("nodes", mentioned)
        nodes = to_columns([_flat(n) if isinstance(n, dict) else {"id": n} for n in listed])
        keys = [k for k in ("id", "key", "name", "label") if None not in nodes.get(k, [None])]
        ids = [*map(hashable, nodes.pop(keys[0]))] if keys else range(len(listed))
        # d3 refers to nodes by their positions.
        by_position = not mentioned.keys() <= {*ids} and mentioned.keys() <= {*range(len(ids))}
        ends = positions(range(len(ids)) if by_position else ids, tails, heads)
        directed = top.get("directed") is True or top.get("options", {}).get("type") == "directed"
        named_by = "name" if "SUID" in nodes else None  # Cytoscape makes ids up
        return assemble_graph(ids, nodes, ends, to_columns(links), choices, directed, named_by)


def _flat(item: dict[str, Any]) -> dict[str, Any]:
    """Lift the attributes that Cytoscape.js and graphology keep one level down."""
    flat: dict[str, Any] = {}
    for key, value in item.items():
        flat |= value if key in ("data", "attributes") and isinstance(value, dict) else {key: value}
    return flat
