"""The reports on complexes: of one method, and of several against a reference."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import chain

from multiscale import plot
from multiscale.complexes.comparison import FinderComparison
from multiscale.model.complex import Complexes
from multiscale.model.network import counted
from multiscale.model.tables import Table
from multiscale.plot.charts import HEADLINE_SCORES
from multiscale.report import methods
from multiscale.report.explorer import Explorer, Layer
from multiscale.report.page import Page, Picture
from multiscale.report.wording import listed, spanning

Scores = Mapping[str, float]
GLOSSARY = {
    "recall_c, precision_c": "The shares of known and of predicted complexes that have a match.",
    "recall_p, precision_p": "The same, counting the members that the matches share.",
    "total": "The sum of those four, from 0 to 4. It punishes false predictions.",
    "composite": "Fraction matched, accuracy and MMR added up, from 0 to 3. It rewards coverage.",
    "known match": "The known complex most like a prediction, with their Jaccard index.",
}


def complexes_page(
    found: Complexes, scores: Scores, matches: Sequence[str], tables: Mapping[str, Table]
) -> Page:
    """Lay out the report on one list of complexes. Without a reference, it has no scores."""
    nodes, label = _nodes([found]), found.method or "Complexes"
    layers = [Layer.of_complexes(label, found.complexes, nodes, matches)] if found.complexes else []
    count = f"{len(found.complexes):,} complex{'es' * (len(found.complexes) != 1)}"
    drawn = "The sizes of the complexes" + ", and those that rank first" * (
        found.network is not None
    )
    picture = Picture(lambda on: plot.complexes(found, ax=on), f"{drawn}.", wide=True)
    return Page(
        headline=f"The {found.method} method finds {count}" if found.method else count,
        answer=[*_extent(found), *_recovery(scores), *found.notes],
        tables=tables,
        glossary=GLOSSARY if scores else {},
        pictures=[picture] if layers else [],
        explorer=Explorer(nodes, layers, "complex", "complexes"),
        methods=methods.of_complexes({label: found}),
    )


def finders_page(
    comparison: FinderComparison,
    matches: Mapping[str, Sequence[str]],
    tables: Mapping[str, Table],
) -> Page:
    """Lay out the report on several finders. `matches` has an entry for each that has scores."""
    found = {row.method: row.found for row in comparison if row.found is not None}
    scores = comparison.scores()
    nodes = _nodes(found.values())
    layers = [
        Layer.of_complexes(label, each.complexes, nodes, matches[label])
        for label, each in found.items()
    ]
    bars = "How well each method recovers the known complexes. Longer is better."
    return Page(
        headline=_winners(scores),
        answer=[f"{label}: {line}" for label, each in scores.items() for line in _recovery(each)],
        tables=tables,
        glossary=GLOSSARY,
        pictures=[Picture(lambda on: plot.finder_scores(comparison, ax=on), bars, wide=True)],
        explorer=Explorer(nodes, layers, "complex", "complexes"),
        methods=methods.of_complexes(found),
    )


def _nodes(lists: Iterable[Complexes]) -> list[Hashable]:
    """Return the network's nodes, so that a search can tell that one is in no complex."""
    groups = [found.network.nodes if found.network else chain(*found.complexes) for found in lists]
    return list(dict.fromkeys(chain(*groups)))


def _extent(found: Complexes) -> list[str]:
    if not (sizes := sorted(map(len, found.complexes))):
        return []
    covered = len(set(chain(*found.complexes)))
    share = counted(covered, "node")
    if found.network:
        share = f"{covered:,} of the network's {counted(found.network.n_nodes, 'node')}"
    spread = spanning(f"{sizes[0]:,}", f"{sizes[-1]:,}")
    return [f"With {spread} members each, they cover {share}."]


def _recovery(scores: Scores) -> list[str]:
    if not {"recall_c", "precision_c"} <= scores.keys():
        return []
    return [
        f"{scores['recall_c']:.0%} of the known complexes are found, and "
        f"{scores['precision_c']:.0%} of the predictions match a known one."
    ]


def _winners(scores: Mapping[str, Scores]) -> str:
    wins: dict[str, list[str]] = {}
    for key in HEADLINE_SCORES:
        values = {label: each[key] for label, each in scores.items() if key in each}
        if best := [label for label, value in values.items() if value == max(values.values())]:
            verb = "has" if len(best) == 1 else "share"
            wins.setdefault(f"{listed(best)} {verb}", []).append(key)
    if len(scores) < 2 or not wins:
        return f"{counted(len(scores), 'method')} scored against known complexes"
    return "; ".join(f"{who} the best {listed(keys)} score" for who, keys in wins.items())
