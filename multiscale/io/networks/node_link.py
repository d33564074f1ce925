"""Node-link JSON. networkx reads only its own dialect."""

import json
from collections.abc import Hashable
from typing import Any

from multiscale.errors import MultiscaleError
from multiscale.io.networks.assemble import Choices, Edges, assemble_records, by_id
from multiscale.model.network import Network


def read_node_link(text: str, choices: Choices) -> Network:
    """Read the JSON of d3, networkx, graphology or Cytoscape.js."""
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise MultiscaleError(f"It is not valid JSON: {error}. Correct it.") from None
    try:
        return _read_document(document, choices)
    except (AttributeError, KeyError, TypeError, RecursionError):
        raise MultiscaleError(
            'It is not node-link JSON. Give {"nodes": [{"id": ...}], "links": [{"source": ..., '
            '"target": ...}]}.'
        ) from None


def _read_document(document: Any, choices: Choices) -> Network:
    parts = (
        {"links": document} if isinstance(document, list) else document.get("elements", document)
    )
    links = [_flat(link) for link in parts["links" if "links" in parts else "edges"]]
    tails, heads = ([_name(link.pop(end)) for link in links] for end in ("source", "target"))
    mentioned = dict.fromkeys(end for pair in zip(tails, heads, strict=True) for end in pair)
    listed = parts.get("nodes", mentioned)
    records = [_flat(node) if isinstance(node, dict) else {"id": node} for node in listed]
    key = next((k for k in ("id", "key", "name", "label") if all(k in r for r in records)), None)
    names = [_name(record.pop(key)) for record in records] if key else range(len(records))
    # d3 refers to nodes by their positions.
    if not mentioned.keys() <= {*names} and all(end in range(len(names)) for end in mentioned):
        tails, heads = ([names[end] for end in ends] for ends in (tails, heads))
    nodes = by_id(zip(names, records, strict=True))
    edges = Edges(tails, heads, links)
    top = {} if isinstance(document, list) else document
    directed = top.get("directed") is True or top.get("options", {}).get("type") == "directed"
    from_cytoscape = any("SUID" in record for record in records)
    named_by = "name" if from_cytoscape else None
    return assemble_records(nodes, edges, choices, arcs=directed, named_by=named_by)


def _flat(item: dict[str, Any]) -> dict[str, Any]:
    """Lift the attributes that Cytoscape.js and graphology keep one level down."""
    flat: dict[str, Any] = {}
    for key, value in item.items():
        flat |= value if key in ("data", "attributes") and isinstance(value, dict) else {key: value}
    return flat


def _name(value: Any) -> Any:
    name: Hashable = tuple(map(_name, value)) if isinstance(value, list) else value
    return name
