"""Pictures of several panels."""

from collections.abc import Callable, Mapping
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from multiscale.complexes.comparison import FinderComparison
from multiscale.errors import MultiscaleError, unknown
from multiscale.levels.comparison import Comparison
from multiscale.model.community import Communities
from multiscale.model.complex import Complexes
from multiscale.model.level import Level
from multiscale.model.result import Result
from multiscale.model.sweep import Sweep
from multiscale.plot import style
from multiscale.plot.blocks import table
from multiscale.plot.charts import complexes, finder_scores, sizes
from multiscale.plot.curves import nvi_matrix, sweep, title_of
from multiscale.plot.drawings import network
from multiscale.plot.flows import alluvial
from multiscale.plot.subjects import Known, as_result, sweep_and_levels
from multiscale.plot.trees import tree

WITHOUT_TRUTH: dict[str, Callable[..., Axes]] = {
    "nvi": nvi_matrix,
    "alluvial": alluvial,
    "network": network,
    "table": table,
    "tree": tree,
}


def overview(subject: Any, *, truth: Any = None, ax: style.Canvas = None) -> Figure:
    """Draw the main pictures of anything that the package returns.

    Parameters
    ----------
    subject
        A result gets its sweep, NVI matrix, alluvial view and network or, with two modes, its
        `table`. A sweep gets the first two. A comparison gets `side_by_side`, complexes
        `complexes`, finders `finder_scores`, and the communities that last their `tree`.
    truth
        As in `sweep`.
    ax
        Where to draw.

    Examples
    --------
    >>> import multiscale as ms
    >>> from matplotlib.figure import Figure
    >>> figure = overview(ms.detect(ms.datasets.h_network().network), ax=Figure())
    >>> figure.axes[2].get_title("left")
    'How communities merge'
    """
    if isinstance(subject, Comparison | Mapping):
        return side_by_side(subject, truth=truth, ax=ax)
    if isinstance(subject, Complexes):
        return complexes(subject, ax=ax)
    if isinstance(subject, FinderComparison):
        return finder_scores(subject, ax=ax)
    if isinstance(subject, Communities):
        return style.figure_of(tree(subject, ax=ax))
    swept, found = sweep_and_levels(subject)
    known = Known.of(truth, swept)
    panels = style.panels_on(ax, 4 if found else 2, (6.2, 4.9))
    sweep(subject, truth=known, ax=panels[0])
    nvi_matrix(subject, ax=panels[1])
    if found:
        (alluvial if len(found) > 1 else sizes)(subject, ax=panels[2])
        is_two_mode = swept.network_or_nodes.modes is not None
        (table if is_two_mode else network)(subject, ax=panels[3])
    return style.figure_of(panels[0])


def side_by_side(
    methods: Comparison | Mapping[str, Result | Sweep],
    *,
    kind: str = "sweep",
    truth: Any = None,
    ax: style.Canvas = None,
) -> Figure:
    """Draw one picture for each of several methods.

    Parameters
    ----------
    methods
        What `multiscale.compare` returned, or results by label.
    kind
        The picture: "sweep", "nvi", "alluvial", "network", "table" or "tree".
    truth
        As in `sweep`. By default the comparison's own.
    ax
        Where to draw.

    Examples
    --------
    >>> import multiscale as ms
    >>> from matplotlib.figure import Figure
    >>> comparison = ms.compare(ms.datasets.h_network().network, ["rb", "cpm"])
    >>> side_by_side(comparison, ax=Figure()).axes[1].get_title("left")
    'cpm: 2 levels'
    """
    if kind != "sweep" and kind not in WITHOUT_TRUTH:
        raise unknown("kind of picture", kind, ["sweep", *WITHOUT_TRUTH])
    if isinstance(methods, Comparison):
        truth = Known(methods.truth or ()) if truth is None else truth
        methods = methods.results
    if not isinstance(methods, Mapping) or not methods:
        raise MultiscaleError("`side_by_side` takes a comparison, or results by their labels.")
    panels = style.panels_on(ax, len(methods), (5.8, 3.7 if kind == "sweep" else 4.8))
    legends = {}
    for (label, result), panel in zip(methods.items(), panels, strict=True):
        if kind == "sweep":
            style.entitle(sweep(result, truth=truth, ax=panel), title_of(result, label))
        else:
            title = WITHOUT_TRUTH[kind](result, ax=panel).get_title("left")
            style.entitle(panel, f"{style.short(label, 28)} · {title}")
        if legend := panel.get_legend():
            legend.set_visible(False)
            legends[tuple(text.get_text() for text in legend.get_texts())] = legend
    # Of legends that say the same, the last is enough.
    for legend in legends.values():
        legend.set_visible(True)
    return style.figure_of(panels[0])


def levels(result: Result, *, positions: Any = None, ax: style.Canvas = None) -> Figure:
    """Draw the `network` once for each level.

    Parameters
    ----------
    result
        What `multiscale.detect` or `multiscale.select` returned.
    positions
        As in `network`.
    ax
        Where to draw.

    Examples
    --------
    >>> import multiscale as ms
    >>> from matplotlib.figure import Figure
    >>> len(levels(ms.detect(ms.datasets.h_network().network), ax=Figure()).axes)
    2
    """
    shown: list[Level | None] = [*as_result(result).levels] or [None]
    panels = style.panels_on(ax, len(shown), (5.5, 5.7), columns=2 if len(shown) == 4 else 3)
    for level, panel in zip(shown, panels, strict=True):
        network(result, level, positions=positions, ax=panel)
    return style.figure_of(panels[0])


def draw_kind(subject: Any, kind: str, truth: Any, figure: Figure) -> None:
    """Draw one of the kinds that `save_picture` offers."""
    if kind == "overview":
        overview(subject, truth=truth, ax=figure)
    elif isinstance(subject, Complexes | FinderComparison):
        raise MultiscaleError(f"Complexes have no {kind} picture. Ask for the overview.")
    elif isinstance(subject, Comparison | Mapping):
        side_by_side(subject, kind=kind, truth=truth, ax=figure)
    elif kind == "sweep":
        sweep(subject, truth=truth, ax=figure)
    elif kind == "network":
        levels(subject, ax=figure)
    else:
        WITHOUT_TRUTH[kind](subject, ax=figure)
