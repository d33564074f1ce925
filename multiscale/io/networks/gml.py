"""GML. networkx and igraph each refuse common files: with repeated edges, or with words as ids."""

import contextlib
import html
import re
from typing import Any

import numpy as np
import pyarrow.compute as pc

from multiscale.errors import MultiscaleError
from multiscale.io.grid import among, matches, split_text, take, to_numpy
from multiscale.io.networks.assemble import Choices, Columns, assemble_graph, positions
from multiscale.model.network import Network

ENTITY = re.compile(r"&(#\d{1,7}|#x[\da-fA-F]{1,6}|\w+);")
TEXT_KEYS = ("id", "label", "name", "source", "target")


def read_gml(text: str, choices: Choices) -> Network:
    """Read a network. Nodes are named by their labels, or by their ids if labels fall short."""
    # Each string gives way to a quote and its number, so that blanks divide all the tokens.
    parts: list[Any] = re.split(r'"([^"]*)"|#.*', text)
    strings = parts[1::2]
    parts[1::2] = [" " if string is None else f' "{i} ' for i, string in enumerate(strings)]
    code = "".join(parts).replace("[", " [ ").replace("]", " ] ").strip()
    tokens = pc.ascii_split_whitespace(split_text(code)).values
    opens, closes = among(tokens, "["), among(tokens, "]")
    depth, pairs = np.cumsum(opens.astype(np.int32) - closes), np.flatnonzero(~closes)
    at, encoded = pairs[::2], take(tokens, pairs[::2]).dictionary_encode()
    keys, codes = encoded.dictionary.to_pylist(), to_numpy(encoded.indices)
    if len(pairs) % 2 or not len(pairs) or depth[-1] or depth.min() < 0:
        raise MultiscaleError("The GML ends too early, or a key lacks its value. Correct it.")
    if closes[at + 1].any() or not matches(encoded.dictionary, r"^[\pL_]").all():
        raise MultiscaleError("It is not valid GML: a key lacks its value. Correct it.")

    def blocks(kind: str, level: int) -> Columns:
        """Return the plain values in all the blocks of a kind."""
        heads = opens[at + 1] & (depth[at] == level)
        wanted = heads & (codes == (keys.index(kind) if kind in keys else -1))
        owner = np.maximum.accumulate(np.where(heads, np.arange(len(at)), 0))
        inside = np.flatnonzero(wanted[owner] & (depth[at] == level + 1) & ~opens[at + 1])
        rows, found = np.cumsum(wanted)[inside] - 1, codes[inside]
        columns = {"": np.full(wanted.sum(), None)}
        for key in np.unique(found):
            values = take(tokens, at[inside[found == key]] + 1).to_pylist()
            columns[keys[key]] = columns[""].copy()
            columns[keys[key]][rows[found == key]] = _values(keys[key], values, strings)
        return {key: column.tolist() for key, column in columns.items()}

    graph, nodes, edges = blocks("graph", 0), blocks("node", 1), blocks("edge", 1)
    if len(graph[""]) != 1:
        raise MultiscaleError(f'It has {len(graph[""])} blocks "graph [ ... ]". Keep exactly one.')
    ids, absent = nodes.pop("id", nodes.pop("")), edges.pop("")
    ends = positions(ids, edges.pop("source", absent), edges.pop("target", absent))
    named_by = "label" if "label" in nodes else "name"  # igraph has a key of its own
    return assemble_graph(ids, nodes, ends, edges, choices, graph.get("directed") == [1], named_by)


def _values(key: str, tokens: list[str], strings: list[str]) -> list[Any]:
    for kind in () if key in TEXT_KEYS else (int, float):
        with contextlib.suppress(ValueError):
            return list(map(kind, tokens))
    if '"' in tokens:
        raise MultiscaleError("It is not valid GML: a quote does not close. Correct it.")
    texts = (strings[int(token[1:])] if token[0] == '"' else token for token in tokens)
    return [ENTITY.sub(lambda e: html.unescape(e[0]), t) if "&" in t else t for t in texts]
