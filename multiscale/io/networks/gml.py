"""GML. networkx refuses files without labels or with repeated edges, which are common."""

import html
import re
from typing import Any, TypeAlias

from multiscale.errors import MultiscaleError
from multiscale.io.networks.assemble import Choices, Edges, assemble_records, by_id
from multiscale.model.network import Network

Block: TypeAlias = list[tuple[str, Any]]

TOKEN = re.compile(r'#.*|"[^"]*"|[][]|[^\s"\[\]]+|"')
KEY = re.compile(r"[^\W\d][\w.]*")
INTEGER = re.compile(r"[-+]?[0-9]{1,18}")
ENTITY = re.compile(r"&(#\d{1,7}|#x[\da-fA-F]{1,6}|\w+);")


def read_gml(text: str, choices: Choices) -> Network:
    """Read a network. Nodes are named by their labels, or by their ids if labels fall short."""
    graphs = _blocks(_parse(text), "graph")
    if len(graphs) != 1:
        raise MultiscaleError(f'It has {len(graphs)} blocks "graph [ ... ]". Keep exactly one.')
    records = [_record(block) for block in _blocks(graphs[0], "node")]
    links = [_record(block) for block in _blocks(graphs[0], "edge")]
    try:
        nodes = by_id((str(record.pop("id")), record) for record in records)
        tails, heads = ([str(link.pop(end)) for link in links] for end in ("source", "target"))
    except KeyError as error:
        raise MultiscaleError(f"A node or edge has no {error.args[0]}. Add it.") from None
    directed = _record(graphs[0]).get("directed") == 1
    # igraph writes names under a key of its own.
    key = "label" if any("label" in record for record in records) else "name"
    return assemble_records(nodes, Edges(tails, heads, links), choices, arcs=directed, named_by=key)


def _parse(text: str) -> Block:
    stack: list[Block] = [[]]
    key = None
    for match in TOKEN.finditer(text):
        token = match[0]
        if token[0] == "#":
            continue
        if key is None and token == "]" and len(stack) > 1:
            stack.pop()
        elif key is None and KEY.fullmatch(token):
            key = token
        elif key is None or token in ("]", '"'):
            line = text.count("\n", 0, match.start()) + 1
            raise MultiscaleError(f"Line {line} is not valid GML at {token!r:.40}. Correct it.")
        else:
            value = [] if token == "[" else _value(key, token)
            stack[-1].append((key, value))
            if token == "[":
                stack.append(value)
            key = None
    if len(stack) > 1 or key is not None:
        raise MultiscaleError("The GML ends too early: a bracket is still open. Fetch it again.")
    return stack[0]


def _value(key: str, token: str) -> Any:
    if token[0] == '"':
        return ENTITY.sub(lambda entity: html.unescape(entity[0]), token[1:-1])
    if key in ("label", "name"):
        return token
    if INTEGER.fullmatch(token):
        return int(token)
    try:
        return float(token)
    except ValueError:
        return token


def _blocks(block: Block, wanted: str) -> list[Block]:
    return [value for key, value in block if key == wanted and isinstance(value, list)]


def _record(block: Block) -> dict[str, Any]:
    return {key: value for key, value in block if not isinstance(value, list)}
