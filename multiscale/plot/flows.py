"""The alluvial view: how communities merge from each level to the next."""

from itertools import pairwise

import attrs
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from multiscale.model.arrays import Floats, Integers
from multiscale.model.contingency import Contingency
from multiscale.model.result import Result
from multiscale.plot import style
from multiscale.plot.subjects import as_result

# A community has a block of its own if it is among the largest, and holds this share of nodes.
MOST_BLOCKS, LEAST_SHARE = 48, 0.008
# Shares of a column's height: all its gaps, one gap at most, a block with text, a ribbon at least.
GAPS, WIDEST_GAP, ROOM_FOR_TEXT, THINNEST = 0.16, 0.03, 0.028, 0.0005
POOLED = -1
# Where even the coarsest communities are too small to see, only this many are followed.
CLOSE_UP, LEAST_VISIBLE = 6, 0.25


@attrs.frozen(eq=False)
class Column:
    """A level as a stack of blocks. Small communities with the same parent share a block.

    Attributes
    ----------
    blocks
        Each node's block, counted from the top.
    communities, counts, colours
        Each block's community or `POOLED`, how many communities it holds, and its colour.
    """

    blocks: Integers
    communities: Integers
    counts: Integers
    colours: list[str]

    @classmethod
    def of(cls, labels: Integers, coarser: "Column | None") -> "Column":
        """Stack a level's communities in the order, and the colours, of their parents."""
        names, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
        n = len(names)
        parents: Integers = np.zeros(n, np.int64)
        if coarser:
            parents = Contingency.between(labels, coarser.blocks).main_columns()
        ranks = np.argsort(np.argsort(-sizes, kind="stable"))
        own = (ranks < MOST_BLOCKS) & (sizes >= LEAST_SHARE * len(labels))
        keys = parents * (n + 1) + np.where(own, ranks, n)
        _, first, block, counts = np.unique(
            keys, return_index=True, return_inverse=True, return_counts=True
        )
        communities = np.where(counts == 1, names[first], POOLED)
        if coarser:
            colours = [coarser.colours[parent] for parent in parents[first]]
        else:
            colours = [style.GREY if c == POOLED else style.colour_of(c) for c in communities]
        return cls(block[labels], communities, counts, colours)

    def extents(self) -> tuple[Floats, Floats]:
        """Return each block's top and height, in a column that runs from 0 down to 1."""
        heights = np.bincount(self.blocks) / len(self.blocks) * (1 - GAPS)
        gap = min(WIDEST_GAP, GAPS / max(1, len(heights) - 1))
        margin = (GAPS - gap * (len(heights) - 1)) / 2
        return margin + np.cumsum(heights + gap) - heights - gap, heights


def alluvial(result: Result, *, ax: style.Canvas = None) -> Axes:
    """Draw how communities merge, from the finest level to the coarsest.

    A block is a community, as tall as it is large, in the colour of its coarsest ancestor. Small
    communities with the same parent share a pale block. Where most of the coarsest level is small
    communities, the picture follows the nodes of its six largest.

    Parameters
    ----------
    result
        What `multiscale.detect` or `multiscale.select` returned.
    ax
        Where to draw.

    Examples
    --------
    >>> import multiscale as ms
    >>> from matplotlib.figure import Figure
    >>> ax = alluvial(ms.detect(ms.datasets.h_network().network), ax=Figure())
    >>> len(ax.patches)
    20
    """
    levels = as_result(result).levels
    ax = style.axes_on(ax, (max(6.0, 1.4 * len(levels)), 5))
    style.entitle(ax, "How communities merge" if len(levels) != 1 else "The only level")
    if not levels:
        return style.explain(ax, "No level was found.")
    coarsest = levels[-1].partition
    shares = coarsest.sizes[:MOST_BLOCKS] / len(coarsest.labels)
    followed = np.ones(len(coarsest.labels), bool)
    if shares[shares >= LEAST_SHARE].sum() < LEAST_VISIBLE:
        followed = coarsest.labels < CLOSE_UP
        style.entitle(ax, f"Inside the {CLOSE_UP} largest communities of level {len(levels)}")
    columns: list[Column] = []
    for level in reversed(levels):
        columns.insert(
            0, Column.of(level.partition.labels[followed], columns[0] if columns else None)
        )
    width = min(0.4, 0.09 * len(levels))
    for x, column in enumerate(columns):
        _draw_blocks(ax, column, x, width)
    for x, (fine, coarse) in enumerate(pairwise(columns)):
        _draw_ribbons(ax, fine, coarse, x + width / 2, x + 1 - width / 2)
    names = [f"level {n}\n({level.n_communities:,})" for n, level in enumerate(levels, 1)]
    ax.set_xticks(range(len(levels)), names, fontsize=9)
    pooled = any(POOLED in column.communities for column in columns)
    key = "In brackets: the number of communities." + " ×n: n small ones." * pooled
    ax.set_xlabel(key, color=style.GREY, fontsize=8)
    ax.set(xlim=(-width * 0.7, len(levels) - 1 + width * 0.7), ylim=(1.01, -0.01), yticks=[])
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return ax


def _draw_blocks(ax: Axes, column: Column, x: int, width: float) -> None:
    for block, (top, height) in enumerate(zip(*column.extents(), strict=True)):
        colour, pooled = column.colours[block], column.communities[block] == POOLED
        ax.bar(x, height, width, top, color=colour, alpha=0.5 if pooled else 1, linewidth=0)
        if height >= ROOM_FOR_TEXT:
            text = f"×{column.counts[block]:,}" if pooled else str(column.communities[block])
            ink = style.INK if pooled else style.ink_on(colour)
            ax.text(x, top + height / 2, text, ha="center", va="center_baseline", size=7.5, c=ink)


def _draw_ribbons(ax: Axes, fine: Column, coarse: Column, left: float, right: float) -> None:
    table = Contingency.between(fine.blocks, coarse.blocks)
    heights = table.counts / len(fine.blocks) * (1 - GAPS)
    starts = _stacked(fine, table.rows, heights)
    ends = _stacked(coarse, table.columns, heights)
    along = np.linspace(0, 1, 20)
    ease, xs = along**2 * (3 - 2 * along), left + along * (right - left)
    shown = np.flatnonzero(heights >= THINNEST)
    ribbons = []
    for cell in shown:
        upper = np.column_stack([xs, starts[cell] + (ends[cell] - starts[cell]) * ease])
        ribbons.append(np.vstack([upper, upper[::-1] + np.array([0, heights[cell]])]))
    colours = [fine.colours[row] for row in table.rows[shown]]
    ax.add_collection(PolyCollection(ribbons, facecolors=colours, alpha=0.3, linewidths=0))


def _stacked(column: Column, blocks: Integers, heights: Floats) -> Floats:
    """Return where each ribbon meets its block, under the block's earlier ribbons."""
    free, tops = column.extents()[0], np.empty(len(blocks))
    for ribbon, block in enumerate(blocks):
        tops[ribbon] = free[block]
        free[block] += heights[ribbon]
    return tops
