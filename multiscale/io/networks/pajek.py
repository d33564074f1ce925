"""Pajek's .net files. igraph refuses many real ones, and networkx knows no two-mode ones."""

import re
from typing import Any

import numpy as np

from multiscale.errors import MultiscaleError
from multiscale.io.cells import to_integer, to_weights
from multiscale.io.grid import split_text
from multiscale.io.networks.assemble import Choices, Columns, assemble_graph, numbered
from multiscale.model.network import Network

TOKEN = re.compile(r'"[^"]*"|\S+')
# These start with a letter, and may stand in the weight's place.
DRAWING_OPTION = re.compile(r'(?i)(?!nan?|inf)[a-z"]')
EDGE_SECTIONS = ("*edges", "*arcs", "*edgeslist", "*arcslist", "*matrix", "*links")
OTHER_SECTIONS = ("*network", "*vertices", "*partition", "*vector", "*cluster", "*permutation")
Rows = list[tuple[int, list[str]]]


def read_pajek(text: str, choices: Choices) -> Network:
    """Read a network. Nodes are named by their labels, or by their numbers if labels repeat."""
    sections = _split_sections(text)
    kinds = [rows[0][1][0].lower() for rows in sections]
    if "*vertices" not in kinds or kinds.count("*network") > 1:
        raise MultiscaleError('Pajek needs one network, and a line such as "*Vertices 34".')
    (line, heading), *vertices = sections[kinds.index("*vertices")]
    n = to_integer("".join(heading[1:2]), line, "the number of nodes")
    # A second number counts the nodes of the first mode.
    n_first = int(heading[2]) if heading[2:] and heading[2].isdecimal() else 0
    ids = numbered(n, len(text), start := int(all(cells[0] != "0" for _, cells in vertices)))

    def position(cell: str, line: int) -> int:
        if not 0 <= (number := to_integer(cell, line, "a node's number") - start) < n:
            raise MultiscaleError(f"Line {line} has node {cell}, but there are {n:,}. Correct it.")
        return number

    nodes: Columns = {"label": ids.copy()}
    for line, cells in vertices:
        nodes["label"][position(cells[0], line)] = cells[:2][-1].strip('"')
    edges: list[tuple[Any, Any, bool, int]] = []  # the ends, whether it is an arc, and its line
    weights: list[str] = []
    for kind, ((line, _), *rows) in zip(kinds, sections, strict=True):
        if rows and kind not in (*EDGE_SECTIONS, *OTHER_SECTIONS):
            raise MultiscaleError(f"Line {line} starts the unknown section {kind!r:.40}. Mend it.")
        if kind == "*matrix":
            entries = np.array([cell for _, cells in rows for cell in cells])
            if len(entries) != (n_first or n) * (n - n_first):
                raise MultiscaleError(f"The matrix at line {line} does not fit {n:,} nodes.")
            matrix = entries.reshape(n_first or n, n - n_first)
            is_arc = not n_first and not np.array_equal(matrix, matrix.T)
            tails, heads = np.nonzero(matrix != "0")
            edges += [(i, j + n_first, is_arc, line) for i, j in zip(tails, heads, strict=True)]
            weights += matrix[tails, heads].tolist()
            continue
        is_arc, is_list = kind.startswith("*arcs"), kind.endswith("list")
        for line, cells in rows if kind in EDGE_SECTIONS else ():
            tail, others = position(cells[0], line), cells[1:] if is_list else cells[1:2] or [""]
            has_weight = not is_list and len(cells) > 2 and not DRAWING_OPTION.match(cells[2])
            for head in others:
                edges.append((tail, position(head, line), is_arc, line))
                weights.append(cells[2] if has_weight and choices.weight else "1")
    tails, heads, arcs, lines = np.array(edges, int).reshape(-1, 4).T
    values = to_weights(split_text("\0".join(weights))[: len(edges)], lines)
    if 0 < n_first < n:
        nodes["bipartite"] = [int(node >= n_first) for node in range(n)]
    return assemble_graph(ids, nodes, (tails, heads), {"weight": values}, choices, arcs, "label")


def _split_sections(text: str) -> list[Rows]:
    """Return the numbered lines from each that starts with a star, without comments."""
    sections: list[Rows] = [[]]
    for number, line in enumerate(text.split("\n"), 1):
        cells = TOKEN.findall(line) if '"' in line else line.split()
        if cells and cells[0][0] == "*":
            sections.append([])
        if cells and cells[0][0] not in "%#":
            sections[-1].append((number, cells))
    return sections[1:]
