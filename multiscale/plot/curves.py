"""Pictures over the scale axis: the sweep, and the distances between its partitions."""

import math
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.transforms import offset_copy

from multiscale.model.contingency import Contingency
from multiscale.model.network import counted
from multiscale.model.result import Level, Result
from multiscale.model.sweep import Sweep
from multiscale.plot import style
from multiscale.plot.subjects import Known, sweep_and_levels
from multiscale.plot.ticks import borders, label_scales
from multiscale.selection.tree import Distances

TRUTH_LINES = ((style.ORANGE, "--"), (style.GREEN, "-."), ("#AA4499", ":"))
# The NVI matrix compares at most this many scales, and reads at most this many labels for it.
MOST_SCALES, MOST_LABELS, FEWEST_SCALES = 100, 10**8, 12


def sweep(subject: Result | Sweep, *, truth: Any = None, ax: style.Canvas = None) -> Axes:
    """Draw the number of communities over the scales, with each level shaded.

    A second axis shows the NMI with the truth or, without one, how far the tries agree.

    Parameters
    ----------
    subject
        A result, or a bare sweep.
    truth
        Known labels, or a list of them, as in `multiscale.score_levels`.
    ax
        Where to draw.

    Examples
    --------
    >>> import multiscale as ms
    >>> from matplotlib.figure import Figure
    >>> network, truth = ms.datasets.h_network()
    >>> sweep(ms.detect(network), truth=truth, ax=Figure()).get_title("left")
    'rb: 2 levels'
    """
    swept, levels = sweep_and_levels(subject)
    known = Known.of(truth, swept)
    ax = style.axes_on(ax, (5.9, 4.5))
    counts, limits = swept.n_communities, borders(swept.positions)
    ax.stairs(counts, limits, baseline=None, color=style.INK, linewidth=1.8, label="communities")
    ax.set_yscale("log")
    # The room at the top is for the levels' labels.
    drawn = [*counts, *(level.n_communities for level in levels)]
    low, high = min(drawn) / 1.15, max(drawn) * 1.15
    ax.set(
        xlim=limits[[0, -1]],
        ylim=(low, high * (high / low) ** (0.12 if high < 1000 else 0.22)),
        ylabel="communities",
    )
    style.count_ticks(ax.yaxis)
    label_scales(ax.xaxis, swept)
    style.tidy(ax)
    style.entitle(ax, title_of(subject, swept.method))
    _shade(ax, swept, levels)
    handles = ax.get_legend_handles_labels()[0] + _agreement(ax, swept, known)
    below = offset_copy(ax.transAxes, style.figure_of(ax), y=-34, units="points")
    ax.legend(
        handles=handles, loc="upper center", bbox_to_anchor=(0.5, 0), bbox_transform=below,
        ncols=2 if len(handles) > 3 else 3, frameon=False, fontsize=8.5,
    )  # fmt: skip
    return ax


def nvi_matrix(subject: Result | Sweep, *, ax: style.Canvas = None) -> Axes:
    """Draw the normalised variation of information between every two scales.

    A dark square on the diagonal is a plateau; levels are outlined. Of a long sweep or a large
    network, evenly spaced scales are compared, and the title says how many.

    Parameters
    ----------
    subject
        A result, or a bare sweep.
    ax
        Where to draw.

    Examples
    --------
    >>> import multiscale as ms
    >>> from matplotlib.figure import Figure
    >>> ax = nvi_matrix(ms.sweep(ms.datasets.karate().network, n_scales=20), ax=Figure())
    >>> ax.collections[0].get_array().shape
    (20, 20)
    """
    swept, levels = sweep_and_levels(subject)
    ax = style.axes_on(ax, (5.4, 4.5))
    affordable = max(FEWEST_SCALES, math.isqrt(2 * MOST_LABELS // len(swept.nodes)))
    count = min(len(swept), MOST_SCALES, affordable)
    shown = np.linspace(0, len(swept) - 1, count).round().astype(int).tolist()
    distances = Distances(swept.partitions, lambda a, b: Contingency.between(a, b).nvi())
    cells, limits = borders(swept.positions[shown]), borders(swept.positions)
    mesh = ax.pcolormesh(
        cells, cells, distances.between(shown, shown), cmap="cividis", vmin=0, vmax=1,
        rasterized=True,
    )  # fmt: skip
    for level in levels:
        start, stop = limits[list(level.span)]
        side = stop - start
        ax.add_patch(Rectangle((start, start), side, side, fill=False, color="white", lw=1.3))
    for axis in (ax.xaxis, ax.yaxis):
        label_scales(axis, swept)
    ax.set(xlim=limits[[0, -1]], ylim=limits[[0, -1]], box_aspect=1)
    style.tidy(ax)
    bar = ax.figure.colorbar(mesh, cax=ax.inset_axes((1.04, 0, 0.04, 1)))
    bar.set_label("NVI  (0: the same partition)")
    bar.ax.tick_params(labelsize=9)
    sample = f" ({count} of {len(swept):,})" if count < len(swept) else ""
    style.entitle(ax, f"Distance between scales{sample}")
    return ax


def title_of(subject: Result | Sweep, label: str) -> str:
    """Return a method's label, with the number of its levels if they were selected."""
    name = style.short(label, 40)
    if isinstance(subject, Sweep):
        return name
    return f"{name}: {counted(len(subject.levels), 'level') if subject.levels else 'no level'}"


def _shade(ax: Axes, swept: Sweep, levels: list[Level]) -> None:
    counts, limits = swept.n_communities, borders(swept.positions)
    for number, level in enumerate(levels):
        start, stop = limits[list(level.span)]
        ax.axvspan(
            start, stop, facecolor=(style.BLUE, 0.15), edgecolor="white", linewidth=1.5, zorder=0,
            label=None if number else "level",
        )  # fmt: skip
        # A level that was sharpened lies off the curve.
        middle = (start + stop) / 2
        on_curve = counts[np.searchsorted(limits[1:-1], middle)]
        if level.sharpened:
            label = None if "sharpened" in ax.get_legend_handles_labels()[1] else "sharpened"
            ax.plot(
                [middle] * 2, [on_curve, level.n_communities], ":", color=style.BLUE, label=label
            )
        ax.plot(middle, level.n_communities, "o", color=style.BLUE, mec="white")
        text = f"{level.n_communities:,}"
        narrow = (stop - start) / np.ptp(limits) < 0.018 * len(text)
        ax.text(
            middle, 0.98, text, transform=ax.get_xaxis_transform(), ha="center",
            va="top", rotation=90 * narrow, color=style.BLUE, fontsize=9, fontweight="bold",
        )  # fmt: skip


def _agreement(ax: Axes, swept: Sweep, known: Known) -> list[Any]:
    """Draw on a second axis, from 0 to 1, and return what was drawn."""
    if not known.levels and swept.agreement is None:
        return []
    right, limits = ax.twinx(), borders(swept.positions)
    for labels, (colour, dashes) in zip(known.levels, cycle(TRUTH_LINES)):
        has = labels >= 0
        nmi = [Contingency.between(p.labels[has], labels[has]).nmi() for p in swept.partitions]
        name = f"NMI with truth ({counted(len(np.unique(labels[has])), 'group')})"
        right.stairs(nmi, limits, baseline=None, color=colour, ls=dashes, lw=1.3, label=name)
    if not known.levels and swept.agreement is not None:
        right.stairs(
            swept.agreement, limits, baseline=None, color=style.ORANGE, ls=":", lw=1.3,
            label="agreement of tries",
        )  # fmt: skip
    right.set(ylim=(-0.03, 1.16), yticks=[0, 0.5, 1], ylabel="NMI" if known.levels else "agreement")
    style.tidy(right)
    right.spines["right"].set(visible=True, bounds=(0, 1))
    return right.get_legend_handles_labels()[0]
