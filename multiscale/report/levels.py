"""The reports on levels: of one method, and of several side by side."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal

import attrs
import numpy as np
from matplotlib.axes import Axes

from multiscale import plot
from multiscale.levels.comparison import Comparison, against_truth
from multiscale.model.arrays import Integers
from multiscale.model.community import MOST_NAMED, Communities
from multiscale.model.level import Level
from multiscale.model.result import Result
from multiscale.model.tables import Table, cell
from multiscale.model.verdicts import AT_EDGE, levels_found, summary_of
from multiscale.model.wording import leaders, listed, spanning
from multiscale.plot import drawings, style, trees
from multiscale.plot.curves import title_of
from multiscale.plot.subjects import Known
from multiscale.report import glossary, methods
from multiscale.report.explorer import Explorer, Fact, Layer, labelling
from multiscale.report.page import WIDTH, Page, Picture

# A node is firmly in its community from this confidence.
FIRM = 0.8
LASTING = "Lasting communities"
NO_EVIDENCE = (
    "A method returns communities even for a random network, so the partitions met along the way "
    "are no evidence of structure."
)


def result_page(result: Result, known: Known) -> Page:
    """Lay out the report on one result."""
    label, tree = result.sweep.method, result.communities
    file_name = result.network.file_name if result.network else None
    layers, views = _explored(result, "Level")
    if len(tree):
        layers.append(_tree_layer(tree))
        views[LASTING] = _tree_picture(result)
    answer = [*_answer(result)]
    tables = {"Levels": _without_empty_columns(result.table())}
    if not result.levels:
        tables = {"Notes": _notes([*result.sweep.notes, *result.notes])}
    elif known.levels:
        fits, tables["Against the known labels"] = against_truth(result, list(known.levels))
        answer.append(_nearest({str(row["level"]): row["ari"] for row in fits["levels"]}))
    found = levels_found(result) if result.levels else "no scale with real communities"
    return Page(
        network=result.network,
        file_name=file_name,
        headline=f"Found {found}" + (f" in {file_name}" if file_name else ""),
        advice=[result.advice()],
        answer=[*answer, *_lasting(tree)],
        tables=tables,
        pictures=[_sweep_picture(label, result, known), *_other_pictures(result)],
        explorer=Explorer(result.nodes, result.network, layers, (result.best_number or 1) - 1),
        layer_pictures=views,
        details={"Every candidate, and why it was kept or dropped": _candidates(result)},
        terms=_terms({label: result}),
        methods=methods.of_results({label: result}, result.network, tree=bool(len(tree))),
    )


def comparison_page(comparison: Comparison) -> Page:
    """Lay out the report on several results."""
    results, network, known = comparison.results, comparison.network, Known(comparison.truth or ())
    layers: list[Layer] = []
    views: dict[str, Picture] = {}
    for label, result in results.items():
        own_layers, own_views = _explored(result, f"{label}, level")
        layers += own_layers
        views |= own_views
    first, advice = _where_to_start(comparison, [layer.title for layer in layers])
    table = _without_empty_columns(comparison.table())
    answer = [summary_of(result, label) for label, result in results.items() if result.levels]
    return Page(
        network=network,
        file_name=network.file_name,
        headline=comparison.summary().removesuffix("."),
        advice=[advice],
        answer=answer or [NO_EVIDENCE],
        tables={"Levels by method": table} if layers else {"Notes": _notes(comparison.notes())},
        pictures=_said_once([_sweep_picture(label, results[label], known) for label in results]),
        explorer=Explorer(network.nodes, network, layers, first),
        layer_pictures=views,
        details={f"Every candidate of {label}": _candidates(results[label]) for label in results},
        terms=_terms(results),
        methods=methods.of_results(results, network, tree=False),
    )


def _where_to_start(comparison: Comparison, titles: list[str]) -> tuple[int, str]:
    """Return the position of the level to open, and what the reader is told to do."""
    rows = [row for row in comparison.records() if row["level"]]
    levels = [comparison[row["method"]].levels[row["level"] - 1] for row in rows]
    if not levels:
        return 0, " ".join(comparison.why_no_level())
    if len(comparison) == 1:
        (result,) = comparison.results.values()
        return (result.best_number or 1) - 1, result.advice()
    if comparison.truth:
        first = max(range(len(rows)), key=lambda at: rows[at]["ari"])
        why = f"no level is nearer to the labels (ARI {rows[first]['ari']:.2f})"
        return first, f"{comparison.verdict()} Start with “{titles[first]}”: {why}.".strip()
    agreed = comparison.most_agreed()
    first = next(at for at, level in enumerate(levels) if level is agreed)
    finders = comparison.found_by(levels[first])
    if len(finders) > 1:
        why = f"{listed(finders)} agree on it, and no level has more methods behind it"
    else:
        why = "no other method confirms a level, and no recommended level is more robust"
    return first, f"Start with “{titles[first]}”: {why}."


def _answer(result: Result) -> Iterator[str]:
    if not result.levels:
        yield NO_EVIDENCE
        return
    if level := result.best:
        sizes, n_nodes = level.partition.sizes[level.counted_labels], len(result.nodes)
        firm = int(np.count_nonzero(level.confidence[_in_communities(level)] >= FIRM))
        yield (
            f"Its communities have {spanning(f'{sizes.min():,}', f'{sizes.max():,}')} nodes, and "
            f"{'all' if firm == n_nodes else f'{firm:,} of the'} {n_nodes:,} nodes sit firmly in "
            f"theirs (confidence {FIRM} or more)."
        )
    if len(result.levels) > 1:
        counts = listed(f"{each.n_communities:,}" for each in result.levels)
        yield f"From fine to coarse, the levels have {counts} communities."
    if result.levels[0].p_value is None:
        yield "No test against chance was made."


def _nearest(fits: Mapping[str, float]) -> str:
    best = leaders(fits, digits=2)
    return f"Nearest to the known labels: level {listed(best)} (ARI {fits[best[0]]:.2f})."


def _lasting(tree: Communities) -> list[str]:
    if not len(tree):
        return []
    return [f"Taken one by one, {tree.summary()} You can open them under Explore.", *tree.notes]


def _notes(lines: Sequence[str]) -> Table:
    return Table((), (), below=lines)


def _candidates(result: Result) -> Table:
    """Return the table of candidates, without the lines that stand elsewhere on the page."""
    table = _without_empty_columns(result.table(candidates=True))
    return attrs.evolve(table, below=[line for line in table.below if line == AT_EDGE])


def _without_empty_columns(table: Table) -> Table:
    kept = [at for at in range(len(table.columns)) if any(r[at] != cell(None) for r in table.rows)]
    rows = [[row[at] for at in kept] for row in table.rows]
    return Table([table.columns[at] for at in kept], rows, below=table.below)


def _terms(results: Mapping[str, Result]) -> list[glossary.Term]:
    users: dict[str, list[str]] = {}
    for label, result in results.items():
        users.setdefault(result.sweep.parameter, []).append(label)
    own = [glossary.of_scale(name, listed(users[name])) for name in users if name != "scale"]
    return [*glossary.LEVELS, *own]


def _explored(result: Result, prefix: str) -> tuple[list[Layer], dict[str, Picture]]:
    """Return a layer for each level, and their pictures by title."""
    titled = {f"{prefix} {number}": level for number, level in enumerate(result.levels, 1)}
    layers = [_level_layer(title, level, level is result.best) for title, level in titled.items()]
    return layers, {title: _network_picture(result, level) for title, level in titled.items()}


def _in_communities(level: Level) -> Integers:
    """Return the positions of the nodes that are in a community."""
    return np.arange(len(level.confidence)) if level.dust is None else np.flatnonzero(~level.dust)


def _level_layer(title: str, level: Level, is_best: bool) -> Layer:
    frame, members = level.community_frame(), _in_communities(level)
    columns: dict[str, list[Fact]] = {
        key: frame[key].tolist() for key in ("support", "conductance") if key in frame
    }
    if "central" in frame:
        label = labelling(level.network)
        columns["most central"] = [
            ", ".join(map(label, nodes[:MOST_NAMED])) for nodes in frame["central"]
        ]
    return Layer(
        title=title,
        noun="community",
        plural="communities",
        names=[*map(str, frame.index)],
        groups=np.searchsorted(frame.index, level.partition.labels[members]),
        members=members,
        confidence=level.confidence[members],
        columns=columns,
        is_level=True,
        remark="best" if is_best else "",
    )


def _tree_layer(tree: Communities) -> Layer:
    ranges = [spanning(*map(cell, each.scale_range)) for each in tree]
    columns = {
        "support": [each.support for each in tree],
        "life": [each.life for each in tree],
        f"{tree.sweep.parameter} range": ranges,
    }
    words = {"title": LASTING, "noun": "community", "plural": "communities"}
    return Layer.of_tree(tree.communities, tree.sweep.nodes, columns=columns, **words)


def _sweep_picture(label: str, result: Result, known: Known) -> Picture:
    def draw(ax: Axes) -> None:
        style.entitle(plot.sweep(result, truth=known, ax=ax), title_of(result, label))

    curves = "The number of communities"
    if result.robustness_curve is not None:
        curves = "The robustness and the number of communities"
    elif result.sweep.agreement is not None and not known.levels:
        curves = "The agreement of tries and the number of communities"
    caption = [f"{curves} at each scale of {label}."]
    if result.levels:
        caption.append("A shaded band is a level, with its number of communities on top.")
    if known.levels:
        caption.append("NMI shows how near each scale comes to the known labels.")
    return Picture(draw, " ".join(caption), 4.2)


def _said_once(pictures: list[Picture]) -> list[Picture]:
    """Leave out of each caption the sentences that an earlier one has."""
    said: set[str] = set()
    shortened = []
    for picture in pictures:
        sentences = re.split(r"(?<=\.) ", picture.caption)
        caption = " ".join(each for each in sentences if each not in said)
        shortened.append(attrs.evolve(picture, caption=caption))
        said.update(sentences)
    return shortened


def _other_pictures(result: Result) -> Iterable[Picture]:
    distances = "How much the partitions at two scales differ (NVI). Dark means alike."
    outlined = " An outlined square is a level." if result.levels else ""
    yield Picture(lambda on: plot.nvi_matrix(result, ax=on), distances + outlined, 3.7)
    if len(result.levels) > 1:
        merging = "A block is a community. Ribbons carry its nodes to the next level."
        yield Picture(lambda on: plot.alluvial(result, ax=on), merging)
    if result.levels:
        ranked = "The size of each community, from the largest to the smallest."
        yield Picture(lambda on: plot.sizes(result, ax=on), ranked)


def _network_picture(result: Result, level: Level) -> Picture:
    if result.network and result.network.modes is not None:
        ordered = "The table of edges, ordered by community. Grey cells lie between communities."
        return Picture(lambda on: plot.table(result, level, ax=on), ordered, WIDTH + 0.3, "webp")
    text = "Placed by community: the picture shows the level, and is no evidence for it."
    if result.network and drawings.own_layout(result.network) is not None:
        text = "Placed at the positions that came with the input, and coloured by community."
    # Thousands of edges take far less room as pixels.
    format: Literal["svg", "webp"] = "svg" if len(result.nodes) <= drawings.MOST_NAMED else "webp"
    return Picture(lambda on: plot.network(result, level, ax=on), text, WIDTH + 0.3, format)


def _tree_picture(result: Result) -> Picture:
    text = "A bar is a community over the scales at which it holds, joined to the one around it."
    bars = min(len(result.communities), trees.MOST_BARS)
    return Picture(lambda on: plot.tree(result, ax=on), text, max(3.2, 1.3 + 0.15 * bars))
