"""Formats in which a line lists a node's neighbours: adjacency lists, SIF and METIS."""

import re

import numpy as np

from multiscale.errors import MultiscaleError
from multiscale.io.grid import Grid, is_filled, take
from multiscale.io.names import encode_names
from multiscale.io.networks.assemble import Choices, assemble, check_declared
from multiscale.io.networks.matrices import numbered
from multiscale.io.networks.vocabulary import end_columns
from multiscale.io.numbers import to_integer, to_weight
from multiscale.model.network import Network


def read_adjacency_list(grid: Grid, choices: Choices, *, skip: int = 0) -> Network:
    """Read lines of a node, `skip` other cells, and the node's neighbours."""
    choices.refuse_named_weight("A list of neighbours")
    if choices.header or (choices.header is None and _has_header(grid)):
        grid = grid[1:]
    for index in np.flatnonzero(~is_filled(grid.columns([0])))[:1]:
        raise MultiscaleError(f"Line {grid.lines[index]} starts with no node. Complete it.")
    rows = np.repeat(np.arange(len(grid)), grid.sizes)
    columns = np.arange(len(rows)) - (np.cumsum(grid.sizes) - grid.sizes)[rows]
    positions = grid.starts[rows] + columns
    named = is_filled(grid.cells)[positions] & ((columns == 0) | (columns > skip))
    nodes, codes = encode_names(take(grid.cells, positions[named]))
    leads = columns[named] == 0
    tails = codes[leads][rows[named][~leads]]
    return assemble(nodes, tails, codes[~leads], None, choices, notes=grid.notes)


def read_sif(grid: Grid, choices: Choices) -> Network:
    """Read lines of a node, a kind of interaction and its partners, or of a lone node."""
    for index in np.flatnonzero(grid.widths == 2)[:1]:
        raise MultiscaleError(
            f"Line {grid.lines[index]} has two cells, but SIF has a node, an interaction and a "
            'node. Complete it, or give format="edgelist" (--format edgelist).'
        )
    return read_adjacency_list(grid, choices, skip=1)


def is_metis(text: str) -> bool:
    """Tell METIS by a first line that gives the number of the other lines and of their cells."""
    top = re.match(r"(?:%.*\n)*[ \t]*(\d{1,9})[ \t]+(\d{1,12})([ \t]+0+)?[ \t]*\n", text)
    if not top or not 2 < int(top[1]) <= text.count("\n", top.end()) + 1 <= int(top[1]) + 2:
        return False
    lines = text[top.end() :].split("\n")
    sizes = [len(line.split()) for line in lines if line.strip()]
    return sum(sizes) == 2 * int(top[2]) and len({*sizes}) > 1


def read_metis(text: str, choices: Choices) -> Network:
    """Read METIS, in which line i lists the neighbours of node i and an empty line is a node."""
    choices.refuse_named_weight("METIS")
    numbered_lines = enumerate(text.split("\n"), 1)
    rows = [(n, line.split()) for n, line in numbered_lines if not line.startswith("%")]
    start = next((index for index, (_, cells) in enumerate(rows) if cells), None)
    if start is None or not 2 <= len(rows[start][1]) <= 4:
        raise MultiscaleError("METIS starts with the numbers of nodes and edges. Add that line.")
    line, top = rows[start]
    n, m, style, n_loads = [*(to_integer(cell, line, "a count") for cell in top), 0, 0][:4]
    check_declared(n, len(text))
    # The style's three digits announce node sizes, node weights and edge weights.
    skip, step = style // 100 + style // 10 % 10 * max(n_loads, 1), 1 + bool(style % 10)
    tails, heads, weights = [], [], []
    for node, (line, cells) in enumerate(rows[start + 1 :]):
        others = [to_integer(cell, line, "a node") - 1 for cell in cells[skip::step]]
        if len(cells[skip:]) % step or not all(0 <= end < n > node for end in others):
            raise MultiscaleError(f"Line {line} does not fit the {n:,} nodes declared. Correct it.")
        tails += [node] * len(others)
        heads += others
        if step == 2:
            weights += [to_weight(cell, line) for cell in cells[skip + 1 :: 2]]
    ends = np.array([tails, heads], int)
    if len(tails) + (ends[0] == ends[1]).sum() < 2 * m:
        raise MultiscaleError(
            f"It declares {m:,} edges but lists {len(tails) // 2:,}. Fetch it again, or name "
            "its real format with format (--format)."
        )
    # METIS lists every edge at both its ends, which is no repeat worth a note.
    forward = ends[0] <= ends[1]
    both_ways = np.array_equal(np.sort(ends[0] * n + ends[1]), np.sort(ends[1] * n + ends[0]))
    keep = forward if both_ways and not choices.directed else slice(None)
    values = np.array(weights)[keep] if step == 2 else None
    return assemble(numbered(n), ends[0, keep], ends[1, keep], values, choices)


def _has_header(grid: Grid) -> bool:
    """Tell a header by its words, if none of them is in the rows: SRC is also a gene."""
    top = grid.row(0)
    ends = end_columns(top)
    if ends is None or 0 not in ends or any(c.isdigit() for c in "".join(top)):
        return False
    return {*top}.isdisjoint(grid.cells[grid.starts[0] + grid.sizes[0] :].unique().to_pylist())
