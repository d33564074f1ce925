"""Pictures of groups: their sizes, the best complexes, and the scores of finders."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from multiscale.complexes.comparison import FinderComparison
from multiscale.errors import MultiscaleError
from multiscale.model.complex import Complexes
from multiscale.model.result import Result
from multiscale.plot import style
from multiscale.plot.drawings import MOST_NODES, draw_nodes
from multiscale.plot.placement import spring_points
from multiscale.plot.subjects import as_result

DASHES = ("-", "--", "-.", ":")
MOST_COMPLEXES = 5
HEADLINE_SCORES = ("total", "composite")


def sizes(subject: Result | Complexes, *, ax: style.Canvas = None) -> Axes:
    """Draw the sizes of each level's communities, or of complexes, from the largest down.

    Parameters
    ----------
    subject
        A result, or complexes.
    ax
        Where to draw.

    Examples
    --------
    >>> import multiscale as ms
    >>> from matplotlib.figure import Figure
    >>> ax = sizes(ms.detect(ms.datasets.h_network().network), ax=Figure())
    >>> ax.patches[1].get_data().values.tolist()
    [64]
    """
    if isinstance(subject, Complexes):
        series = {"complexes": [len(each) for each in subject.complexes]}
    else:
        numbered = enumerate(as_result(subject).levels, 1)
        series = {f"level {n}": level.partition.sizes.tolist() for n, level in numbered}
    ax = style.axes_on(ax, (5.5, 4))
    style.entitle(ax, "Sizes")
    if not any(series.values()):
        return style.explain(ax, "Nothing was found.")
    for index, (label, values) in enumerate(series.items()):
        distinct, repeats = np.unique(values, return_counts=True)
        ax.stairs(
            distinct[::-1], np.cumsum([0.7, *repeats[::-1]]), baseline=None, label=label,
            color=style.colour_of(index), linestyle=DASHES[index % len(DASHES)], linewidth=2,
        )  # fmt: skip
    longest, largest = max(map(len, series.values())), max(map(max, series.values()))
    ax.set(xscale="log", yscale="log", xlabel="rank by size", ylabel="nodes")
    ax.set(xlim=(0.7, longest + 0.7), ylim=(0.85, largest * 1.4))
    style.count_ticks(ax.xaxis)
    style.count_ticks(ax.yaxis)
    style.tidy(ax)
    if len(series) > 1:
        ax.legend(frameon=False, fontsize=8.5)
    return ax


def complexes(found: Complexes, *, ax: style.Canvas = None) -> Figure:
    """Draw the sizes of complexes and, if their network is known, the first five of them.

    Parameters
    ----------
    found
        What `multiscale.find_complexes` or `multiscale.read_complexes` returned.
    ax
        Where to draw.

    Examples
    --------
    >>> import multiscale as ms
    >>> from matplotlib.figure import Figure
    >>> found = ms.find_complexes([("a", "b"), ("b", "c"), ("a", "c")])
    >>> complexes(found, ax=Figure()).axes[1].get_title("left")
    'C1: 3 members'
    """
    if not isinstance(found, Complexes):
        raise MultiscaleError(
            f"This picture shows what `find_complexes` returned, not a {type(found).__name__}."
        )
    graph = found.network
    drawable = [each for each in found.complexes if graph and len(each) <= MOST_NODES]
    first = drawable[:MOST_COMPLEXES]
    chart, *panels = style.panels_on(ax, 1 + len(first), (3.9, 3.7), columns=3)
    sizes(found, ax=chart)
    if graph is not None:
        positions = {node: at for at, node in enumerate(graph.nodes)}
        for index, (each, panel) in enumerate(zip(first, panels, strict=True)):
            part = graph.subnetwork([positions[node] for node in each])
            draw_nodes(panel, part, spring_points(part.adjacency), np.full(len(each), 2))
            style.entitle(panel, f"{style.short(each.name or index + 1, 20)}: {len(each)} members")
    return style.figure_of(chart)


def finder_scores(comparison: FinderComparison, *, ax: style.Canvas = None) -> Figure:
    """Draw each finder's total and composite score or, lacking those, its first two scores.

    Parameters
    ----------
    comparison
        What `multiscale.compare_finders` returned.
    ax
        Where to draw.

    Examples
    --------
    >>> import multiscale as ms
    >>> from matplotlib.figure import Figure
    >>> triangle = [("a", "b"), ("b", "c"), ("a", "c")]
    >>> compared = ms.compare_finders(triangle, [{"a", "b", "c"}], ["mcode"])
    >>> float(finder_scores(compared, ax=Figure()).axes[0].patches[0].get_width())
    4.0
    """
    if not hasattr(comparison, "rows"):
        raise MultiscaleError("`finder_scores` takes what `compare_finders` returned.")
    scores: dict[str, Mapping[str, float]] = {
        row.method: row.scores or {} for row in comparison.rows
    }
    present = list(dict.fromkeys(key for each in scores.values() for key in each))
    keys = [key for key in HEADLINE_SCORES if key in present] or present[:2]
    panels = style.panels_on(ax, max(1, len(keys)), (5, 1.2 + 0.35 * len(scores)))
    if not keys:
        style.explain(panels[0], "No method has scores.")
    for key, panel in zip(keys, panels, strict=False):
        values = [each.get(key, 0) for each in scores.values()]
        bars = panel.barh(range(len(scores)), values, 0.65, color=style.BLUE)
        texts = [f"{each[key]:.3f}" if key in each else "no score" for each in scores.values()]
        panel.bar_label(bars, texts, padding=3, fontsize=8.5)
        panel.set_yticks(range(len(scores)), [style.short(n, 30) for n in scores], **style.LITERAL)
        panel.invert_yaxis()
        panel.margins(x=0.15)
        style.tidy(panel)
        style.entitle(panel, f"Score: {key}")
    return style.figure_of(panels[0])
