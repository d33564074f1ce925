"""The reports on levels: of one method, and of several side by side."""

from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np

from multiscale import plot
from multiscale.model.network import counted
from multiscale.model.result import Level, Result
from multiscale.model.tables import Table
from multiscale.plot.drawings import MOST_NAMED
from multiscale.plot.subjects import Known, most_persistent
from multiscale.report import methods
from multiscale.report.explorer import Explorer, Layer
from multiscale.report.page import Page, Picture
from multiscale.report.wording import listed, spanning

# A node is firmly in its community from this confidence.
FIRM = 0.8
GLOSSARY = {
    "level": "A division into communities that holds over a run of scales.",
    "persistence": "How long it holds. It is not comparable between methods.",
    "p-value": "The chance of communities this good in a randomised network.",
    "confidence": "From 0 to 1, how much a node's community stays the same over that run.",
}
SWEEP = "The number of communities at each scale. A shaded band is a level."


def result_page(
    result: Result, known: Known, tables: Mapping[str, Table], candidates: Table
) -> Page:
    """Lay out the report on one result."""
    levels = result.levels
    pictures = [
        Picture(lambda on: plot.sweep(result, truth=known, ax=on), SWEEP),
        Picture(
            lambda on: plot.nvi_matrix(result, ax=on),
            "How much the partitions at two scales differ. A dark square is a plateau.",
        ),
    ]
    if len(levels) > 1:
        merging = "A block is a community. Ribbons carry its nodes to the next level."
        pictures.append(Picture(lambda on: plot.alluvial(result, ax=on), merging))
    if levels:
        ranked = "The size of each community, from the largest to the smallest."
        pictures.append(Picture(lambda on: plot.sizes(result, ax=on), ranked))
    layers = [Layer.of_level(f"Level {n}", level) for n, level in enumerate(levels, 1)]
    longest = most_persistent(levels)
    return Page(
        headline=_headline(result),
        answer=_answer(result, longest),
        tables=tables,
        glossary=GLOSSARY if levels else {},
        pictures=pictures,
        explorer=Explorer(result.nodes, layers, "community", "communities", longest),
        layer_pictures=[_network_picture(result, level) for level in levels],
        details={"Every candidate, and why it was kept or dropped": candidates},
        methods=methods.of_results({result.sweep.method: result}),
    )


def comparison_page(
    results: Mapping[str, Result],
    known: Known,
    agreeing: Sequence[tuple[Level, int]],
    tables: Mapping[str, Table],
    details: Mapping[str, Table],
) -> Page:
    """Lay out the report on several results. `agreeing` counts the methods behind each level."""
    every = {
        f"{label}, level {number}": (result, level)
        for label, result in results.items()
        for number, level in enumerate(result.levels, 1)
    }
    layers = [Layer.of_level(title, level) for title, (_, level) in every.items()]
    nodes = next(iter(results.values())).nodes
    return Page(
        headline=_consensus(len(results), agreeing),
        answer=[f"{label} finds {_found(result)}." for label, result in results.items()],
        tables=tables,
        glossary=GLOSSARY if every else {},
        pictures=[Picture(lambda on: plot.side_by_side(results, truth=known, ax=on), SWEEP, True)],
        explorer=Explorer(nodes, layers, "community", "communities"),
        layer_pictures=[_network_picture(*pair) for pair in every.values()],
        details=details,
        methods=methods.of_results(results),
    )


def _network_picture(result: Result, level: Level) -> Picture:
    text = "Placed by community: the picture shows the level, and is no evidence for it."
    # Thousands of edges take far less room as pixels.
    format: Literal["svg", "webp"] = "svg" if len(result.nodes) <= MOST_NAMED else "webp"
    return Picture(lambda on: plot.network(result, level, ax=on), text, format=format)


def _found(result: Result) -> str:
    levels = result.levels
    if not levels:
        return "no level"
    kind = "persistent" if levels[0].p_value is None else "significant"
    counts = listed(f"{level.n_communities:,}" for level in levels)
    return f"{counted(len(levels), f'{kind} level')}, with {counts} communities"


def _headline(result: Result) -> str:
    if not result.levels:
        return "No scale with real communities was found"
    return f"This network has {_found(result)}"


def _answer(result: Result, longest: int) -> list[str]:
    network = result.network.summary() if result.network else counted(len(result.nodes), "node")
    looked = f"The network ({network}) was examined at {counted(len(result.sweep), 'scale')}."
    if not result.levels:
        return [
            f"{looked} No division of it passed as a level.",
            "A method returns communities even for a random network, so those found along the "
            "way are no evidence of structure.",
        ]
    level = result.levels[longest]
    sizes = level.partition.sizes
    spread = spanning(f"{sizes[-1]:,}", f"{sizes[0]:,}")
    which = f"Level {longest + 1} holds longest. It" if len(result.levels) > 1 else "The level"
    firm = int(np.count_nonzero(level.confidence >= FIRM))
    sitting = "all" if firm == len(result.nodes) else f"{firm:,} of the"
    verdict = (
        "No test against chance was made."
        if level.p_value is None
        else "Each level beats randomised networks."
    )
    return [
        f"{which} has {level.n_communities:,} communities of {spread} nodes, and {sitting} "
        f"{len(result.nodes):,} nodes sit firmly in theirs (confidence {FIRM} or more).",
        f"{looked} {verdict}",
    ]


def _consensus(n_methods: int, agreeing: Sequence[tuple[Level, int]]) -> str:
    if not agreeing:
        return "No method finds a scale with real communities"
    level, most = max(agreeing, key=lambda pair: pair[1])
    if most == 1:
        return "No two methods find the same level" if n_methods > 1 else "The levels of one method"
    who = f"{most} of {n_methods}" if most < n_methods else "Both" if most == 2 else f"All {most}"
    return f"{who} methods find much the same level, with {level.n_communities:,} communities"
