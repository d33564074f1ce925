"""Formats in which a line lists a node's neighbours: adjacency lists, SIF and METIS."""

import re

import attrs
import numpy as np

from multiscale.errors import MultiscaleError
from multiscale.io.cells import MISSING, encode_names, to_integer, to_weights
from multiscale.io.grid import Grid, among, is_filled, split_text, take
from multiscale.io.networks.assemble import Choices, assemble, noted, numbered
from multiscale.io.networks.columns import EdgeTable
from multiscale.io.vocabulary import end_columns
from multiscale.model.network import Network

METIS_TOP = re.compile(
    r"(?:%.*\n|[ \t]*\n)*[ \t]*(\d{1,12})[ \t]+(\d{1,12})((?:[ \t]+\d{1,3}){,2})[ \t]*\n"
)


def read_adjacency_list(grid: Grid, choices: Choices, *, is_sif: bool = False) -> Network:
    """Read lines of a node and its neighbours. SIF has a kind of interaction between them."""
    choices.refuse("weight")
    top = grid.row(0)
    # SRC and DST are also genes.
    is_named = 0 in (end_columns(top) or ()) and among(grid.cells, top).sum() == len(top)
    if choices.header or (choices.header is None and is_named and not re.search(r"\d", str(top))):
        grid = grid[1:]
    if (bad := ~is_filled(grid.columns([0])) | (is_sif & (grid.widths == 2))).any():
        raise MultiscaleError(f"Line {grid.lines[bad.argmax()]} lacks a node. Complete it.")
    rows = np.repeat(np.arange(len(grid)), grid.sizes)
    columns = np.arange(len(rows)) - (np.cumsum(grid.sizes) - grid.sizes)[rows]
    places = grid.starts[rows] + columns
    named = is_filled(grid.cells)[places] & ((columns == 0) | (columns > is_sif))
    nodes, codes = encode_names(take(grid.cells, places[named]))
    leads = columns[named] == 0
    ends = codes[leads][rows[named][~leads]], codes[~leads]
    return noted(assemble(nodes, ends, None, choices), grid.notes)


def read_nominations(table: EdgeTable, choices: Choices) -> Network | None:
    """Read a survey in which columns such as Friend1, Friend2 and Friend3 name other rows."""
    stems = [re.sub(r"\d+$", "", name) for name in table.names]
    series = [i for i, stem in enumerate(stems) if stems.count(stem) > 2 and i and stem]
    if not series or choices.source or end_columns(table.names[: series[0]]):
        return None
    series = [i for i in series if stems[i] == stems[series[0]]]
    egos = [cell.removesuffix(".0") for cell in table.rows.column(0)]
    named = [cell for index in series for cell in table.sample(index) if cell != "0"]
    if len({*egos}) < len(egos) or len({*named} & {*egos}) <= max(len({*named}) / 2, len(egos) / 4):
        return None
    nobody = {*MISSING, "0"} - {*egos}
    cells = zip(*map(table.rows.column, [0, *series]), strict=True)
    lists = ([c.removesuffix(".0") for c in row if c.lower() not in nobody] for row in cells)
    grid = Grid.from_rows(zip(table.rows.lines.tolist(), lists, strict=True))
    network = read_adjacency_list(grid, attrs.evolve(choices, header=False).preset(directed=True))
    return noted(network, [f"arcs from {table.title(0)} to {table.title(series[0])} and the like"])


def is_metis(text: str, suffix: str) -> bool:
    """Tell METIS by a first line that gives the number of the other lines and of their cells."""
    if not (top := METIS_TOP.match(text)) or suffix == "graph":
        return bool(top)
    if not 2 < int(top[1]) <= text.count("\n", top.end()) + 1 <= int(top[1]) + 2:
        return False
    sizes = [len(line.split()) for line in text[top.end() :].split("\n") if line.strip()]
    return sum(sizes) == 2 * int(top[2]) and len({*sizes}) > 1


def read_metis(text: str, choices: Choices) -> Network:
    """Read METIS, in which line i lists the neighbours of node i and an empty line is a node."""
    choices.refuse("weight", "two_mode")
    if not (top := METIS_TOP.match(text)):
        raise MultiscaleError("METIS starts with the numbers of nodes and edges. Add that line.")
    n, m, style, n_loads = [*map(int, " ".join(top.groups()).split()), 0, 0][:4]
    nodes = numbered(n, len(text))
    body = enumerate(text[top.end() :].split("\n"), top[0].count("\n") + 1)
    # The style's three digits announce node sizes, node weights and edge weights.
    skip, step = style // 100 + style // 10 % 10 * max(n_loads, 1), 1 + bool(style % 10)
    tails, heads, lines, weights = [], [], [], []
    for node, (line, row) in enumerate((at, row) for at, row in body if not row.startswith("%")):
        cells = row.split()[skip:]
        others = [to_integer(cell, line, "a node") - 1 for cell in cells[::step]]
        if len(cells) % step or not all(0 <= end < n > node for end in others):
            raise MultiscaleError(f"Line {line} does not fit the {n:,} nodes declared. Correct it.")
        tails += [node] * len(others)
        heads += others
        lines += [line] * len(others)
        weights += cells[1::2] * (step - 1)
    ends = np.array(tails, int), np.array(heads, int)
    if len(tails) + np.equal(*ends).sum() < 2 * m:
        raise MultiscaleError(f"It declares {m:,} edges but lists {len(tails) // 2:,}. Mend it.")
    values = to_weights(split_text("\0".join(weights)), np.array(lines)) if weights else None
    return assemble(nodes, ends, values, choices)
