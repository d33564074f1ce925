"""Pictures over the scale axis: the sweep, and the distances between its partitions."""

import math
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.transforms import offset_copy

from multiscale.model.contingency import Contingency
from multiscale.model.distances import Distances
from multiscale.model.level import Level
from multiscale.model.result import Result
from multiscale.model.sweep import Sweep
from multiscale.model.wording import counted
from multiscale.plot import style
from multiscale.plot.subjects import Known, sweep_and_levels
from multiscale.plot.ticks import drawn_borders, label_scales

TRUTH_LINES = ((style.ORANGE, "--"), (style.GREEN, "-."), ("#AA4499", ":"))
KEPT: dict[str, Any] = {
    "marker": "o",
    "ms": 8,
    "color": style.BLUE,
    "mec": "white",
    "label": "level",
}
BEST = KEPT | {"marker": "*", "ms": 17, "label": "best level"}
DROPPED = KEPT | {"ms": 6, "color": "white", "mec": style.GREY, "label": "peak, but no level"}
# The share of a curve's height that is left above it for the levels' labels.
HEADROOM = 0.17
# The NVI matrix compares at most this many scales, and reads at most this many labels for it.
MOST_SCALES, MOST_LABELS, FEWEST_SCALES = 100, 10**8, 12


def sweep(subject: Result | Sweep, *, truth: Any = None, ax: style.Canvas = None) -> Axes:
    """Draw the robustness and the number of communities over the scales, with each level shaded.

    A star marks the best level. With a truth, its NMI with each scale is drawn too. Where there is
    no robustness curve, as for a bare sweep, the number of communities takes its place.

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
    result = subject if isinstance(subject, Result) else None
    style.entitle(ax, title_of(subject, swept.method))
    label_scales(ax.xaxis, swept)
    ax.set_xlim(*drawn_borders(swept.positions)[[0, -1]])
    if result is not None and result.robustness_curve is not None:
        right = _right_axes(ax)
        ax.plot(swept.positions, result.robustness_curve, color=style.INK, lw=2, label="robustness")
        _draw_agreement(ax, swept, known, "robustness, NMI" if known.levels else "robustness")
        _draw_counts(right, swept, levels, style.GREY, 1)
        _mark_counts(right, swept, [level for level in levels if level.sharpened])
        _mark_peaks(ax, result)
    else:
        _draw_counts(ax, swept, levels, style.INK, 1.8)
        _mark_counts(ax, swept, levels)
        right = _right_axes(ax) if known.levels or swept.agreement is not None else ax
        if known.levels:
            _draw_agreement(right, swept, known, "NMI")
        elif swept.agreement is not None:
            _draw_steps(right, swept, swept.agreement, "agreement of tries", style.ORANGE, ":")
            _draw_agreement(right, swept, known, "agreement")
    style.tidy(ax)
    _shade(ax, swept, levels, result.best_number if result else None)
    drawn = {
        label: handle
        for axes in (ax, right)
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    handles = [*drawn.values()]
    below = offset_copy(ax.transAxes, style.figure_of(ax), y=-34, units="points")
    ax.legend(
        handles=handles, loc="upper center", bbox_to_anchor=(0.5, 0), bbox_transform=below,
        ncols=2 if known.levels else 4, columnspacing=1, frameon=False, fontsize=8.5,
    )  # fmt: skip
    return ax


def nvi_matrix(subject: Result | Sweep, *, ax: style.Canvas = None) -> Axes:
    """Draw the normalised variation of information between every two scales.

    A dark square on the diagonal is a run of like partitions; levels are outlined. Of a long sweep
    or a large network, evenly spaced scales are compared, and the title says how many.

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
    cells, limits = drawn_borders(swept.positions[shown]), drawn_borders(swept.positions)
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


def _right_axes(ax: Axes) -> Axes:
    right = ax.twinx()
    style.tidy(right)
    right.spines["right"].set_visible(True)
    return right


def _draw_steps(
    ax: Axes, swept: Sweep, values: Any, label: str, colour: str, dashes: str, width: float = 1.3
) -> None:
    limits = drawn_borders(swept.positions)
    ax.stairs(values, limits, baseline=None, color=colour, ls=dashes, lw=width, label=label)


def _draw_counts(ax: Axes, swept: Sweep, levels: list[Level], colour: str, width: float) -> None:
    """Draw the number of communities, with room at the top for the levels' labels."""
    _draw_steps(ax, swept, swept.n_communities, "communities", colour, "-", width)
    drawn = [*swept.n_communities, *(level.n_communities for level in levels)]
    low, high = min(drawn) / 1.15, max(drawn) * 1.15
    ax.set(yscale="log", ylim=(low, high * (high / low) ** HEADROOM), ylabel="communities")
    style.count_ticks(ax.yaxis)


def _draw_agreement(ax: Axes, swept: Sweep, known: Known, title: str) -> None:
    """Draw the NMI with each known level, on an axis from 0 to 1."""
    for labels, (colour, dashes) in zip(known.levels, cycle(TRUTH_LINES)):
        has = labels >= 0
        nmi = [Contingency.between(p.labels[has], labels[has]).nmi() for p in swept.partitions]
        name = f"NMI with truth ({counted(len(np.unique(labels[has])), 'group')})"
        _draw_steps(ax, swept, nmi, name, colour, dashes)
    ax.set(ylim=(-0.03, 1.03 + HEADROOM), yticks=[0, 0.5, 1], ylabel=title)


def _mark_peaks(ax: Axes, result: Result) -> None:
    """Put a dot on the robustness curve for each candidate, and a star for the best."""
    assert result.robustness_curve is not None
    for each in result.candidates:
        at = result.sweep.index_near(each.scale)
        look = BEST if each is result.best else KEPT if each.kept else DROPPED
        ax.plot(result.sweep.positions[at], result.robustness_curve[at], ls="", zorder=4, **look)


def _mark_counts(ax: Axes, swept: Sweep, levels: list[Level]) -> None:
    """Put a dot at each level's number of communities. One that was sharpened is off the curve."""
    for level in levels:
        at = swept.index_near(level.scale)
        place, ends = swept.positions[at], [swept.partitions[at].n_communities, level.n_communities]
        if level.sharpened:
            ax.plot([place] * 2, ends, ":", color=style.BLUE, label="sharpened")
        ax.plot(place, level.n_communities, ls="", **KEPT)


def _shade(ax: Axes, swept: Sweep, levels: list[Level], best_number: int | None) -> None:
    """Shade each level's scales, and write its number of communities at the top."""
    limits = drawn_borders(swept.positions)
    for number, level in enumerate(levels, 1):
        start, stop = limits[list(level.span)]
        shade = style.BLUE, 0.24 if number == best_number else 0.11
        ax.axvspan(start, stop, facecolor=shade, edgecolor="white", linewidth=1.5, zorder=0)
        text = f"{level.n_communities:,}"
        narrow = (stop - start) / np.ptp(limits) < 0.018 * len(text)
        ax.text(
            (start + stop) / 2, 0.98, text, transform=ax.get_xaxis_transform(), ha="center",
            va="top", rotation=90 * narrow, color=style.BLUE, fontsize=9, fontweight="bold",
        )  # fmt: skip
