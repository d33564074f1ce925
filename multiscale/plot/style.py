"""What all pictures share: colours, text, and the room to draw in."""

import io
import math
import warnings
from collections.abc import Callable
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter
from matplotlib.typing import ColorType

Canvas = Axes | Figure | None
Size = tuple[float, float]

# Paul Tol's "muted" scheme and three of Okabe and Ito's colours, all safe for the colour-blind.
COLOURS = (
    "#332288", "#DDCC77", "#44AA99", "#CC6677", "#88CCEE",
    "#117733", "#AA4499", "#999933", "#882255",
)  # fmt: skip
BLUE, ORANGE, GREEN = "#0072B2", "#D55E00", "#009E73"
INK, GREY, PALE = "#222831", "#6B7280", "#C9CDD3"
# Users' text is never read as a formula.
LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}
DOTS_PER_INCH = 150


def colour_of(community: int) -> str:
    """Return a community's colour. Colours repeat after the ninth."""
    return COLOURS[community % len(COLOURS)]


def ink_on(colour: ColorType) -> str:
    """Return the colour of text that can be read on this one."""
    red, green, blue = mpl.colors.to_rgb(colour)
    return INK if 0.3 * red + 0.59 * green + 0.11 * blue > 0.5 else "white"


def short(name: object, most: int) -> str:
    """Return a name as one line of at most this many printable characters."""
    text = "".join(letter if letter.isprintable() else " " for letter in str(name))
    return text if len(text) <= most else text[: most - 1] + "…"


def axes_on(canvas: Canvas, size: Size) -> Axes:
    """Return the axes to draw on. A figure, new or empty, gets this size in inches."""
    if isinstance(canvas, Axes):
        return canvas
    if canvas is None:
        import matplotlib.pyplot as plt

        canvas = plt.figure()
    canvas.set_size_inches(size)
    canvas.set_layout_engine("constrained")
    return canvas.add_subplot()


def panels_on(canvas: Canvas, count: int, size: Size, columns: int = 2) -> list[Axes]:
    """Divide a canvas into rows of panels, each of this size."""
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    whole = axes_on(canvas, (size[0] * columns, size[1] * rows))
    figure, room = whole.figure, whole.get_subplotspec()
    if room is None:
        left, bottom, right, top = whole.get_position().extents
        room = figure.add_gridspec(left=left, bottom=bottom, right=right, top=top)[0]
    grid = room.subgridspec(rows, columns, wspace=0.06, hspace=0.06)
    if figure.get_layout_engine() is None:
        # Nothing else will make room for the labels.
        grid = room.subgridspec(rows, columns, wspace=0.45, hspace=0.6)
    whole.remove()
    return [figure.add_subplot(grid[index]) for index in range(count)]


def figure_of(ax: Axes) -> Figure:
    """Return the figure that holds the axes."""
    figure = ax.figure.figure
    assert isinstance(figure, Figure)
    return figure


def entitle(ax: Axes, title: str) -> None:
    """Give the axes a title."""
    ax.set_title(short(title, 70), loc="left", fontsize=11, color=INK, pad=8, **LITERAL)


def tidy(ax: Axes) -> None:
    """Leave two quiet axis lines."""
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[:].set_color(GREY)
    ax.tick_params(which="both", color=GREY, labelsize=9)


def count_ticks(axis: Axis) -> None:
    """Label a logarithmic axis of counts, whose limits are set, with plain whole numbers."""
    low, high = axis.get_view_interval()
    if high / low < 12:
        axis.set_major_locator(MaxNLocator(9, steps=[1, 2, 5], integer=True, min_n_ticks=1))
    else:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high / low < 1500 else (1,)))
    axis.set_major_formatter(lambda count, _: f"{count:,.0f}" if count >= 1 else "")
    axis.set_minor_formatter(NullFormatter())


def caption(ax: Axes, text: str) -> None:
    """Write a line of small print under a picture that has no axis."""
    ax.annotate(
        text, (0.5, 0), (0, -4), xycoords="axes fraction", textcoords="offset points",
        ha="center", va="top", fontsize=8, color=GREY,
    )  # fmt: skip


def explain(ax: Axes, text: str) -> Axes:
    """Say why there is nothing to draw."""
    ax.set_axis_off()
    ax.text(0.5, 0.5, text, ha="center", va="center", color=GREY, transform=ax.transAxes)
    return ax


def rendered(draw: Callable[[Figure], object], format: str) -> bytes:
    """Draw on a figure that pyplot knows nothing of. The same picture gives the same bytes."""
    figure, file = Figure(), io.BytesIO()
    draw(figure)
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(format)
    editable = mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "", "pdf.fonttype": 42})
    with editable, warnings.catch_warnings():
        if format == "svg":  # Its text is drawn by the viewer, who has more fonts.
            warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure.savefig(file, format=format, dpi=DOTS_PER_INCH, metadata=undated)
    return file.getvalue()
