"""The network, coloured by a level: node by node, or by community where it is too large."""

from collections.abc import Hashable, Sequence
from numbers import Integral
from typing import Any

import numpy as np
import scipy.sparse as sp
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection, LineCollection
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D

from multiscale.errors import MultiscaleError
from multiscale.model.arrays import Floats, Integers
from multiscale.model.level import Level
from multiscale.model.network import Network
from multiscale.model.partition import Partition
from multiscale.model.result import Result
from multiscale.model.wording import counted
from multiscale.plot import placement, style
from multiscale.plot.placement import Points, as_pairs
from multiscale.plot.subjects import as_result, mode_titles, points_of

# Up to these sizes nodes are named, are placed freely, and are drawn at all.
MOST_NAMED, MOST_FREE, MOST_NODES = 50, 120, 3000
MOST_COMMUNITIES, MOST_EDGES, MOST_DISCS, MOST_NUMBERED = 700, 20_000, 100, 30
# A vector file holds more lines than this as an image.
MOST_VECTORS = 600
SHAPES = "osD^v"
# The most letters of a name, and the width of one in inches.
LONGEST_NAME, LETTER = 14, 0.065


def network(
    result: Result,
    level: int | Level | None = None,
    *,
    positions: Any = None,
    ax: style.Canvas = None,
) -> Axes:
    """Draw the network, with a colour and a shape for each community of a level.

    Without positions, nodes are placed by community, so the picture shows a level and is no
    evidence for it. Above 3,000 nodes or 700 communities the largest are then drawn as discs.
    With two modes, the shape shows the mode.

    Parameters
    ----------
    result
        What `multiscale.detect` or `multiscale.select` returned.
    level
        One of its levels, or that level's number, from 1. By default the best.
    positions
        An x and a y for each node: an array in the nodes' order, or a mapping or a DataFrame by
        name. By default the network's `layout`, such as an AnnData's ``X_umap``; False ignores it.
    ax
        Where to draw.

    Examples
    --------
    >>> import multiscale as ms
    >>> from matplotlib.figure import Figure
    >>> network(ms.detect(ms.datasets.h_network().network), 2, ax=Figure()).get_title("left")
    'Level 2: 4 communities'
    """
    number = level_number(as_result(result), level)
    graph = result.sweep.network_or_nodes
    points = _given_points(graph, positions)
    ax = style.axes_on(ax, (5.4, 5.6))
    if number:
        partition = result.levels[number - 1].partition
        count = result.levels[number - 1].n_communities
        style.entitle(ax, f"Level {number}: {count:,} communities")
    else:
        partition = Partition(graph.components, graph.nodes)
        style.entitle(ax, "The network, with no level")
    alone = partition.sizes[partition.labels] == 1
    labels = np.where(alone | (not number), -1, partition.labels)
    if points is not None:
        draw_nodes(ax, graph, points, labels)
        _number_communities(ax, points, labels)
        return ax
    if graph.n_nodes > MOST_NODES or partition.n_communities > MOST_COMMUNITIES:
        if not number:
            return style.explain(ax, "It is too large to draw node by node.")
        _draw_communities(ax, graph, partition)
        return ax
    if graph.n_nodes <= MOST_FREE and graph.n_components == 1:
        points = placement.spring_points(graph.adjacency, partition.labels)
        points = placement.parted(points, np.full(graph.n_nodes, 0.4 / np.sqrt(graph.n_nodes)))
    else:
        points = placement.grouped_points(graph.adjacency, partition.labels)
    draw_nodes(ax, graph, points, labels)
    if result.network is None:
        style.caption(ax, "The partitions came without a network, so there are no edges.")
    return ax


def draw_nodes(ax: Axes, graph: Network, points: Points, labels: Integers) -> None:
    """Draw edges, and nodes in the colours of their labels. A label of −1 is grey."""
    tails, heads, _ = graph.edges()
    step = -(-len(tails) // MOST_EDGES) or 1
    if step > 1:
        style.caption(ax, f"One edge in {step} is drawn.")
    tails, heads = tails[::step], heads[::step]
    palette = to_rgba_array([*style.COLOURS, style.PALE])
    colours = palette[np.where(labels < 0, -1, labels % len(style.COLOURS))]
    inside = (labels[tails] == labels[heads]) & (labels[tails] >= 0)
    shades = np.where(inside[:, None], colours[tails], to_rgba_array(style.GREY))
    shades[:, 3] = np.clip(12 / np.sqrt(len(tails) + 1), 0.1, 0.55) * np.where(inside, 1, 0.7)
    _draw_lines(ax, points[tails], points[heads], shades, 0.9 if len(tails) < 300 else 0.5)
    named = graph.n_nodes <= MOST_NAMED
    fit_inside = named and all(len(str(name)) <= 2 for name in graph.names)
    inches = min(ax.bbox.size) / ax.figure.dpi
    area = 190 if fit_inside else np.clip(450 * inches**2 / graph.n_nodes, 3, 80)
    shapes = np.maximum(labels, 0) // len(style.COLOURS) % len(SHAPES)
    if graph.modes is not None:
        shapes = graph.modes
        _name_the_modes(ax, graph)
    for shape in np.unique(shapes):
        these = shapes == shape
        ax.scatter(
            points[these].real, points[these].imag,
            s=area * (0.75 if SHAPES[shape] in "sD" else 1),
            c=colours[these], marker=SHAPES[shape], edgecolors="white", zorder=3,
            linewidths=area**0.5 / 16 * (graph.n_nodes <= MOST_NODES),
            rasterized=graph.n_nodes > MOST_VECTORS, clip_on=False,
        )  # fmt: skip
    if fit_inside:
        _write_names(ax, graph.names, points, [style.ink_on(tuple(each)) for each in colours])
    elif named:
        _write_names(ax, _legible_names(graph, points, inches), points, None)
    reach = np.abs(points - points.mean()).max() or 1
    _frame(ax, points, (0.12 if named and not fit_inside else 0.05) * reach)


def _name_the_modes(ax: Axes, graph: Network) -> None:
    """Say which shape stands for which mode."""
    marks = [Line2D([], [], color=style.GREY, marker=shape, ls="") for shape in SHAPES[:2]]
    names = [style.short(name, LONGEST_NAME) for name in mode_titles(graph)]
    legend = ax.legend(marks, names, loc="upper right", frameon=False, fontsize=8, handletextpad=0)
    for text in legend.get_texts():
        text.set(**style.LITERAL)


def own_layout(graph: Network) -> Floats | None:
    """Return the positions that came with a network, if every node has one."""
    return graph.layout if graph.layout is not None and np.isfinite(graph.layout).all() else None


def _given_points(graph: Network, positions: Any) -> Points | None:
    """Return the user's positions or, by default, the network's own."""
    positions = own_layout(graph) if positions is None else positions
    return None if positions is None or positions is False else points_of(positions, graph.nodes)


def _number_communities(ax: Axes, points: Points, labels: Integers) -> None:
    """Write the labels of the largest communities at their middles, unless nodes have names."""
    count = min(labels.max() + 1, MOST_NUMBERED) if len(points) > MOST_NAMED else 0
    middles = [complex(*np.median(as_pairs(points[labels == at]), axis=0)) for at in range(count)]
    _write_names(ax, range(count), np.array(middles), None)


def level_number(result: Result, level: int | Level | None) -> int:
    """Return a level's number, or 0 where there is none to choose by default."""
    levels = result.levels
    if level is None:
        # A result that was saved without a best level shows the one that lasts longest.
        widths = [round(each.persistence, 9) for each in levels]
        return result.best_number or (1 + int(np.argmax(widths)) if levels else 0)
    if level in levels:
        return 1 + levels.index(level)
    if isinstance(level, Integral) and 1 <= int(level) <= len(levels):
        return int(level)
    asked = "That level is not this result's" if isinstance(level, Level) else f"No level {level!r}"
    raise MultiscaleError(f"{asked}. It has {counted(len(levels), 'level')}, numbered from 1.")


def _draw_communities(ax: Axes, graph: Network, partition: Partition) -> None:
    sizes = partition.sizes[:MOST_DISCS]
    radii = np.sqrt(sizes)
    ties = placement.main_ties(graph.adjacency, partition.labels, len(sizes))
    centres = placement.disc_centres(radii + 0.45 * radii.mean(), ties)
    if (once := sp.triu(ties)).nnz:
        widths = 0.3 + 3 * once.data / once.data.max()
        _draw_lines(ax, centres[once.row], centres[once.col], (style.GREY, 0.4), widths)
    colours = [style.colour_of(community) for community in range(len(sizes))]
    discs = EllipseCollection(
        2 * radii, 2 * radii, 0, units="xy", offsets=as_pairs(centres),
        offset_transform=ax.transData, facecolors=colours, edgecolors="white", zorder=3,
    )  # fmt: skip
    ax.add_collection(discs)
    roomy = int((radii > 0.04 * np.abs(centres).max()).sum())
    _write_names(ax, range(roomy), centres[:roomy], [*map(style.ink_on, colours)])
    _frame(ax, centres, 1.05 * radii)
    text = "A disc is a community, by size. Lines are its heaviest ties."
    if len(sizes) < partition.n_communities:
        text += f"\nThese {len(sizes)} largest hold {sizes.sum() / graph.n_nodes:.1%} of the nodes."
    style.caption(ax, text)


def _draw_lines(
    ax: Axes, starts: Points, ends: Points, colours: Any, widths: float | Floats
) -> None:
    lines = list(as_pairs(np.column_stack([starts, ends])))
    many = len(lines) > MOST_VECTORS
    ax.add_collection(LineCollection(lines, colors=colours, linewidths=widths, rasterized=many))


def _legible_names(graph: Network, points: Points, inches: float) -> list[str]:
    """Return the nodes' names, leaving blank any that would cover a better connected node's."""
    places = points * inches / (max(np.ptp(points.real), np.ptp(points.imag)) or 1)
    widths = np.array([len(style.short(node, LONGEST_NAME)) * LETTER for node in graph.names])
    apart = places[:, None] - places
    clash = (abs(apart.real) < (widths[:, None] + widths) / 2) & (abs(apart.imag) < 2 * LETTER)
    written = np.zeros(len(points), bool)
    for at in np.argsort(-np.diff(graph.adjacency.indptr), kind="stable"):
        written[at] = not clash[at, written].any()
    return [str(node) * int(shown) for node, shown in zip(graph.names, written, strict=True)]


def _write_names(
    ax: Axes, names: Sequence[Hashable], points: Points, inks: list[str] | None
) -> None:
    """Write names on their points in these inks or, without inks, above them."""
    for at, (name, point) in enumerate(zip(names, points, strict=True)):
        ax.annotate(
            style.short(name, LONGEST_NAME), (point.real, point.imag), (0, 0 if inks else 8),
            textcoords="offset points", ha="center", va="center_baseline", fontsize=7,
            color=inks[at] if inks else style.INK, zorder=4, in_layout=False,
            bbox=None if inks else {"color": (1, 1, 1, 0.7), "pad": 0.3, "lw": 0}, **style.LITERAL,
        )  # fmt: skip


def _frame(ax: Axes, points: Points, margin: float | Floats) -> None:
    """Show the smallest square that holds the points and their margins."""
    pairs, margins = as_pairs(points), np.reshape(margin, (-1, 1))
    low, high = (pairs - margins).min(axis=0), (pairs + margins).max(axis=0)
    xlim, ylim = (low + high)[:, None] / 2 + np.array([-0.5, 0.5]) * (high - low).max()
    ax.set(xlim=xlim, ylim=ylim, aspect="equal")
    ax.set_axis_off()
