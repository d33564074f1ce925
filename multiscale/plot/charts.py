"""Pictures of groups: their sizes, the best complexes, and the scores of finders."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from multiscale.complexes.comparison import FinderComparison
from multiscale.errors import MultiscaleError
from multiscale.model.complex import Complex, Complexes
from multiscale.model.network import Network
from multiscale.model.result import Result
from multiscale.plot import style
from multiscale.plot.drawings import MOST_NODES, draw_nodes
from multiscale.plot.placement import spring_points
from multiscale.plot.subjects import as_result

DASHES = ("-", "--", "-.", ":")
MOST_COMPLEXES = 5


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
        series = {
            f"level {number}": level.partition.sizes[level.counted_labels].tolist()
            for number, level in enumerate(as_result(subject).levels, 1)
        }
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
    first = drawable(found)[:MOST_COMPLEXES]
    chart, *panels = style.panels_on(ax, 1 + len(first), (3.9, 3.7), columns=3)
    sizes(found, ax=chart)
    if found.network is not None:
        for each, panel in zip(first, panels, strict=True):
            draw_complex(found.network, each, panel)
    return style.figure_of(chart)


def drawable(found: Complexes) -> list[Complex]:
    """Return the complexes that can be drawn node by node."""
    return [each for each in found if found.network and len(each) <= MOST_NODES]


def draw_complex(graph: Network, group: Complex, ax: Axes) -> None:
    """Draw the members of one complex, and the edges among them."""
    positions = {node: at for at, node in enumerate(graph.nodes)}
    part = graph.subnetwork([positions[node] for node in group])
    draw_nodes(ax, part, spring_points(part.adjacency), np.full(len(group), 2))
    style.entitle(ax, f"{style.short(group.name or 'Complex', 20)}: {len(group)} members")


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
    keys = comparison.headline_scores()
    panels = style.panels_on(ax, max(1, len(keys)), (5, 1.2 + 0.35 * len(comparison)))
    if not keys:
        style.explain(panels[0], "No method has scores.")
    for key, panel in zip(keys, panels, strict=False):
        draw_scores(comparison, key, panel)
    return style.figure_of(panels[0])


def draw_scores(comparison: FinderComparison, key: str, ax: Axes) -> None:
    """Draw one score of each finder as a bar."""
    scores = {row.method: row.scores.get(key) if row.scores else None for row in comparison}
    bars = ax.barh(range(len(scores)), [x or 0 for x in scores.values()], 0.65, color=style.BLUE)
    texts = ["no score" if value is None else f"{value:.3f}" for value in scores.values()]
    ax.bar_label(bars, texts, padding=3, fontsize=8.5)
    ax.set_yticks(range(len(scores)), [style.short(n, 30) for n in scores], **style.LITERAL)
    ax.invert_yaxis()
    ax.margins(x=0.15)
    style.tidy(ax)
    style.entitle(ax, f"Score: {key}")
