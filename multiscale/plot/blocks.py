"""The network as a table, with its rows and columns ordered by community."""

from itertools import pairwise

import attrs
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba_array

from multiscale.model.arrays import Floats, Integers
from multiscale.model.contingency import Contingency
from multiscale.model.level import Level
from multiscale.model.network import Network
from multiscale.model.result import Result
from multiscale.plot import style
from multiscale.plot.drawings import level_number
from multiscale.plot.subjects import as_result, mode_titles

# Up to these numbers, a side's nodes are named, have a cell each, and communities are outlined.
MOST_NAMED, MOST_CELLS, MOST_OUTLINES = 50, 300, 100
LONGEST_NAME = 22
# The shade of the faintest edge, and the quantile of the cells that gets the full one.
FAINTEST, FULL = 0.3, 0.95


def table(result: Result, level: int | Level | None = None, *, ax: style.Canvas = None) -> Axes:
    """Draw the table of edges, with rows and columns ordered so that communities are blocks.

    Two modes are the rows and the columns. Otherwise every node is both, and an arc runs from its
    row to its column. Darker cells are heavier. Above 300 rows or columns, neighbours share a cell.

    Parameters
    ----------
    result
        What `multiscale.detect` or `multiscale.select` returned.
    level
        The level that is coloured and outlined, or its number, from 1. By default the best.
    ax
        Where to draw.

    Examples
    --------
    >>> import multiscale as ms
    >>> from matplotlib.figure import Figure
    >>> picture = table(ms.detect(ms.datasets.two_mode_blocks()), 2, ax=Figure())
    >>> picture.get_title("left"), picture.get_ylabel()
    ('Level 2: 4 communities', 'user (1,200)')
    """
    number, graph = level_number(as_result(result), level), result.network
    ax = style.axes_on(ax, (6.2, 6.0))
    if graph is None or not graph.n_edges:
        return style.explain(ax, "There are no edges to draw.")
    labels = result.levels[number - 1].partition.labels if number else np.full(graph.n_nodes, -1)
    rows, columns = _sides(graph, _order(result, graph, number))
    shades = _shades(graph, rows, columns)
    row_labels, column_labels = labels[rows.middles()], labels[columns.middles()]
    inside = (row_labels[:, None] == column_labels) & (column_labels >= 0)
    palette = to_rgba_array([*style.COLOURS, style.GREY])
    cells = palette[np.where(inside, column_labels % len(style.COLOURS), -1)]
    cells[..., 3] = shades
    extent = (0, len(columns.nodes), len(rows.nodes), 0)
    ax.imshow(cells, extent=extent, aspect="auto", interpolation="none")
    _outline(ax, labels[rows.nodes], labels[columns.nodes])
    rows.label(ax.yaxis, graph, 0)
    columns.label(ax.xaxis, graph, 90)
    ax.spines[:].set_color(style.PALE)
    if number:
        count = result.levels[number - 1].n_communities
        style.entitle(ax, f"Level {number}: {count:,} communities")
    else:
        style.entitle(ax, "The table by degree, with no level")
    return ax


@attrs.frozen
class Side:
    """The rows or the columns: what they are called, and their nodes in order."""

    title: str
    nodes: Integers

    @property
    def n_cells(self) -> int:
        """How many cells the nodes are spread over."""
        # As many nodes to each, or an even table would be striped.
        return -(-len(self.nodes) // -(-len(self.nodes) // MOST_CELLS))

    def cells(self, n_nodes: int) -> Integers:
        """Return the cell of each node of the network, or −1 for one that is not on this side."""
        cells = np.full(n_nodes, -1)
        cells[self.nodes] = np.arange(len(self.nodes)) * self.n_cells // len(self.nodes)
        return cells

    def middles(self) -> Integers:
        """Return the node in the middle of each cell."""
        return self.nodes[(2 * np.arange(self.n_cells) + 1) * len(self.nodes) // (2 * self.n_cells)]

    def label(self, axis: Axis, graph: Network, rotation: int) -> None:
        """Write the title and, if there is room, the names."""
        named = self.nodes if len(self.nodes) <= MOST_NAMED else self.nodes[:0]
        names = [style.short(graph.names[node], LONGEST_NAME) for node in named]
        turn = rotation if any(len(name) > 3 for name in names) or len(names) > 20 else 0
        axis.set_ticks(np.arange(len(named)) + 0.5, names, size=7, rotation=turn, **style.LITERAL)
        axis.set_tick_params(length=0)
        axis.set_label_text(f"{style.short(self.title, 40)} ({len(self.nodes):,})", **style.LITERAL)


def _order(result: Result, graph: Network, number: int) -> Integers:
    """Sort by community, with those of one parent together, then by finer levels and by degree."""
    degrees = np.diff(graph.undirected().adjacency.indptr)
    keys = [-degrees, *(each.partition.labels for each in result.levels[:number])]
    for fine, coarse in pairwise(result.levels[number - 1 :] if number else ()):
        # Levels need not nest, so a whole community goes with its main parent.
        table = Contingency.between(fine.partition.labels, coarse.partition.labels)
        keys.append(table.main_columns()[keys[-1]])
    return np.lexsort(keys)


def _sides(graph: Network, order: Integers) -> tuple[Side, Side]:
    if graph.modes is None:
        titles = ("from", "to") if graph.directed else ("node", "node")
        return Side(titles[0], order), Side(titles[1], order)
    (first, second), is_row = mode_titles(graph), graph.modes[order] == 0
    return Side(first, order[is_row]), Side(second, order[~is_row])


def _shades(graph: Network, rows: Side, columns: Side) -> Floats:
    """Return each cell's darkness, from 0 to 1, by the absolute weight that it holds."""
    arcs = abs(graph.adjacency)
    edges = (arcs if graph.modes is None else arcs + arcs.T).tocoo()
    row, column = rows.cells(graph.n_nodes)[edges.row], columns.cells(graph.n_nodes)[edges.col]
    weights = np.zeros((rows.n_cells, columns.n_cells))
    np.add.at(weights, (row[row >= 0], column[row >= 0]), edges.data[row >= 0])
    shares = np.minimum(weights / np.quantile(weights[weights > 0], FULL), 1)
    return np.where(weights > 0, FAINTEST + (1 - FAINTEST) * shares, 0)


def _outline(ax: Axes, rows: Integers, columns: Integers) -> None:
    """Draw a box around each of the largest communities, given the labels along both sides."""
    boxes = []
    for label in range(min(rows.max() + 1, MOST_OUTLINES)):
        down, across = np.flatnonzero(rows == label), np.flatnonzero(columns == label)
        if len(down) and len(across):
            top, bottom, left, right = down[0], down[-1] + 1, across[0], across[-1] + 1
            boxes.append([(left, top), (right, top), (right, bottom), (left, bottom)])
    lines = PolyCollection(boxes, facecolors="none", edgecolors=style.INK, linewidths=0.7)
    ax.add_collection(lines, autolim=False)
