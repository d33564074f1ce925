"""The tree of the communities that last, along the scale axis."""

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import ListedColormap, Normalize

from multiscale.model.arrays import Floats
from multiscale.model.community import Communities, Community
from multiscale.model.result import Result
from multiscale.plot import style
from multiscale.plot.subjects import as_result
from multiscale.plot.ticks import drawn_borders, label_scales

MOST_BARS = 50
SUPPORT = ScalarMappable(
    Normalize(0.7, 1, clip=True), ListedColormap(colormaps["YlGnBu"](np.linspace(0.2, 0.9, 64)))
)


def tree(subject: Result | Communities, *, ax: style.Canvas = None) -> Axes:
    """Draw each community that lasts as a bar over its scales, joined to the one that holds it.

    A bar's thickness shows its size, and its colour the support at each scale. Of more than 50
    communities, the largest are drawn.

    Parameters
    ----------
    subject
        A result, whose levels are marked too, or its `communities`.
    ax
        Where to draw.

    Examples
    --------
    >>> import multiscale as ms
    >>> from matplotlib.figure import Figure
    >>> tree(ms.detect(ms.datasets.h_network().network), ax=Figure()).get_title("left")
    '20 communities last across scales'
    """
    found = subject if isinstance(subject, Communities) else as_result(subject).communities
    shown = found.largest(MOST_BARS)
    ax = style.axes_on(ax, (7.2, max(3.2, 1.5 + 0.19 * len(shown))))
    if not shown:
        return style.explain(ax, found.summary())
    part = f" (the {len(shown)} largest)" if len(shown) < len(found) else ""
    style.entitle(ax, found.summary().removesuffix(".") + part)
    limits = drawn_borders(found.sweep.positions)
    _draw_bars(ax, shown, limits)
    _draw_branches(ax, shown, limits)
    start, stop = min(each.span[0] for each in shown), max(each.span[1] for each in shown)
    margin = 0.04 * (limits[stop] - limits[start])
    label_scales(ax.xaxis, found.sweep, slice(start, stop))
    ax.set(xlim=(limits[start] - margin, limits[stop] + margin), ylim=(len(shown) - 0.3, -1.6))
    style.tidy(ax)
    names = [f"{each.name}  ({len(each):,})" for each in shown]
    ax.set_yticks(range(len(shown)), names, fontsize=7.5)
    ax.set_ylabel("community (size)")
    ax.yaxis.tick_right()
    ax.yaxis.set_label_position("right")
    ax.tick_params(axis="y", length=0, labelsize=7.5)
    ax.spines["left"].set_visible(False)
    ax.grid(axis="y", color=style.PALE, linewidth=0.4, linestyle=":")
    ax.set_axisbelow(True)
    bar = ax.figure.colorbar(
        ScalarMappable(SUPPORT.norm, SUPPORT.cmap), cax=ax.inset_axes((-0.04, 0, 0.02, 0.4)),
        ticks=[0.7, 0.8, 0.9, 1], ticklocation="left", label="support",
    )  # fmt: skip
    bar.ax.tick_params(labelsize=8)
    if isinstance(subject, Result):
        _mark_levels(ax, subject)
    return ax


def _draw_bars(ax: Axes, shown: list[Community], limits: Floats) -> None:
    """Draw a cell for each community and scale."""
    largest, cells, support = max(map(len, shown)), [], []
    for row, community in enumerate(shown):
        half = 0.1 + 0.36 * np.sqrt(len(community) / largest)
        for at in range(*community.span):
            left, right = limits[at : at + 2]
            cells.append(
                [(left, row - half), (right, row - half), (right, row + half), (left, row + half)]
            )
            support.append(community.support_curve[at])
    colours = SUPPORT.to_rgba(np.array(support))
    ax.add_collection(PolyCollection(cells, color=colours, linewidths=0.3, zorder=3))


def _draw_branches(ax: Axes, shown: list[Community], limits: Floats) -> None:
    """Join each bar's coarse end to its parent, at the scale where the parent begins to hold."""
    rows, lines = {each.name: row for row, each in enumerate(shown)}, []
    for row, child in enumerate(shown):
        if (parent := child.parent) is not None:
            joint = limits[parent.span[0]]
            lines.append([(limits[child.span[1]], row), (joint, row), (joint, rows[parent.name])])
    ax.add_collection(LineCollection(lines, colors=style.GREY, linewidths=0.8, zorder=2))


def _mark_levels(ax: Axes, result: Result) -> None:
    sweep = result.sweep
    for number, level in enumerate(result.levels, 1):
        place = sweep.positions[sweep.index_near(level.scale)]
        colour = style.ORANGE if number == result.best_number else style.GREY
        ax.plot([place] * 2, [-0.7, ax.get_ylim()[0]], "--", color=colour, lw=0.9, zorder=1)
        text = "best" if number == result.best_number else f"level {number}"
        ax.annotate(text, (place, -0.8), ha="center", va="bottom", fontsize=8, color=colour)
