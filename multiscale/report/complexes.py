"""The reports on complexes: of one method, and of several against a reference."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain

import attrs

from multiscale import plot
from multiscale.complexes.comparison import FinderComparison
from multiscale.complexes.evaluation import Evaluation
from multiscale.complexes.reference import LEAST_SIZE, MOST_SIZE
from multiscale.model.complex import Complex, Complexes, Overlaps, nested, nodes_of
from multiscale.model.network import Network
from multiscale.model.tables import Table
from multiscale.model.verdicts import why_no_complex
from multiscale.model.wording import counted, spanning
from multiscale.plot import charts
from multiscale.report import glossary, methods
from multiscale.report.explorer import Explorer, Layer, Matches
from multiscale.report.page import WIDTH, Page, Picture

KNOWN = "Known complexes"
N_DRAWN = 3
HOW_TO_CHOOSE = (
    "Go by the total for a list to trust, and by the composite for one that misses little. The "
    "column “on a rewired copy” shows how much a method reports from chance alone."
)


def complexes_page(found: Complexes, scores: Evaluation | None) -> Page:
    """Lay out the report on one list of complexes. Without a reference, it has no scores."""
    network, label = found.network, found.method or "Complexes"
    file_name = network.file_name if network else found.file_name
    # An evaluation has the predictions in the names that they share with the reference.
    predicted = found.complexes if scores is None else [each.predicted for each in scores.matches]
    known = () if scores is None else scores.reference.complexes
    nodes = _nodes(network, [predicted, known])
    layers = [_predicted_layer(label, predicted, known, nodes)] if predicted else []
    tables, terms = {}, {term.name: term for term in glossary.COMPLEXES}
    if scores is not None and predicted:
        matches = _matches("best prediction", known, label, predicted)
        layers.append(attrs.evolve(_known_layer(known, nodes), matches=matches))
        # A score's meaning moves from the glossary to its row.
        rows = [
            (*row, terms.pop(row[0]).meaning if row[0] in terms else "")
            for row in scores.table().rows
        ]
        tables["Scores"] = Table(["measure", "value", "meaning"], rows, below=scores.notes)
    count = counted(len(found), "complex", "complexes") if found else "no complexes"
    where = f" in {file_name}" if file_name else ""
    return Page(
        network=network,
        file_name=file_name,
        headline=f"{'Found' if found.method else 'A list of'} {count}{where}",
        advice=[_trust(found) if found else why_no_complex(found)],
        answer=[*_extent(found), *_recovery(scores), *found.notes],
        tables=tables,
        pictures=[*_pictures(found)],
        explorer=Explorer(nodes, network, layers),
        terms=[*terms.values()],
        methods=methods.of_complexes({label: found}, network, scores),
    )


def finders_page(comparison: FinderComparison) -> Page:
    """Lay out the report on several finders."""
    found = {row.method: row.found for row in comparison if row.found is not None}
    scores, network = comparison.scores(), comparison.network
    first = next(iter(scores.values()), None)
    known = () if first is None else first.reference.complexes
    layers = [_predicted_layer(label, each, known, network.nodes) for label, each in found.items()]
    table = comparison.table()
    columns = ["on a rewired copy" if name == "rewired" else name for name in table.columns]
    bars = [
        Picture(
            partial(charts.draw_scores, comparison, key),
            f"Each method's {key} score against the known complexes. Longer is better.",
            1 + 0.3 * len(comparison),
        )
        for key in comparison.headline_scores()
    ]
    any_found = any(found.values())
    reasons = dict.fromkeys(map(why_no_complex, found.values()))
    return Page(
        network=network,
        file_name=network.file_name,
        headline=comparison.summary().removesuffix("."),
        advice=[] if any_found else [*reasons] or ["No method ran to its end; see why below."],
        answer=[*_scope(first), *[HOW_TO_CHOOSE] * any_found],
        tables={"Scores": attrs.evolve(table, columns=columns)},
        pictures=bars if any_found else [],
        explorer=Explorer(
            network.nodes, network, [*layers, _known_layer(known, network.nodes)] * any_found
        ),
        terms=glossary.COMPLEXES,
        methods=methods.of_complexes(found, network, first),
    )


def _nodes(network: Network | None, lists: Iterable[Sequence[Complex]]) -> list[Hashable]:
    """Return the network's nodes too, so that a search can tell that one is in no complex."""
    members = (node for groups in lists for group in groups for node in group)
    return list(dict.fromkeys(chain(network.nodes if network else (), members)))


def _predicted_layer(
    title: str, predicted: Sequence[Complex], known: Sequence[Complex], nodes: Sequence[Hashable]
) -> Layer:
    return Layer.of_tree(
        nested(predicted),
        nodes,
        title=title,
        noun="complex",
        plural="complexes",
        columns={
            "q-value": [each.q_value for each in predicted],
            "p-value": [each.p_value for each in predicted],
            "score": [each.score for each in predicted],
            "density": [each.density for each in predicted],
        },
        matches=_matches("best match", predicted, KNOWN, known) if known else None,
    )


def _known_layer(known: Sequence[Complex], nodes: Sequence[Hashable]) -> Layer:
    words = {"title": KNOWN, "noun": "known complex", "plural": "known complexes"}
    return Layer.of_tree(nested(known), nodes, **words)


def _matches(
    heading: str, groups: Sequence[Complex], title: str, others: Sequence[Complex]
) -> Matches:
    pairs = Overlaps.between([c.members for c in groups], [c.members for c in others])
    jaccard = pairs.jaccard
    by_row = pairs.best_pairs(jaccard)
    best = [by_row.get(row) for row in range(len(groups))]
    return Matches(
        heading,
        title,
        [None if pair is None else int(pairs.columns[pair]) for pair in best],
        [None if pair is None else round(float(jaccard[pair]), 4) for pair in best],
    )


def _trust(found: Complexes) -> str:
    worst = max((each.q_value for each in found if each.q_value is not None), default=None)
    if methods.is_detector(found.method):
        return "They are communities of the levels that the method found, and have no q-values."
    if worst is None:
        cure = " For that, find them with `fdr=0.05` (--fdr 0.05)." if found.method else ""
        return f"They have no q-values, so this page cannot say how many are chance.{cure}"
    return (
        f"The most trustworthy come first. By their q-values, up to about {max(worst, 0.01):.0%} "
        "of them may be chance."
    )


def _extent(found: Complexes) -> list[str]:
    if not (sizes := sorted(map(len, found))):
        return []
    covered = len(nodes_of(found))
    share = counted(covered, "node")
    if found.network:
        share = f"{covered:,} of the network's {counted(found.network.n_nodes, 'node')}"
    return [f"With {spanning(f'{sizes[0]:,}', f'{sizes[-1]:,}')} members each, they cover {share}."]


def _scope(scores: Evaluation | None) -> list[str]:
    """Say which of the known complexes count."""
    if scores is None:
        return []
    coverage, name = scores.coverage, scores.reference.file_name or "the reference"
    if coverage.n_kept == coverage.n_complexes:
        return [f"Every known complex in {name} was scored, {coverage.n_kept:,} in all."]
    others = "repeat another"
    if coverage.n_in_network is not None:
        others = (
            f"lie mostly outside the network, have under {LEAST_SIZE} or over {MOST_SIZE} members "
            f"in it, or {others}"
        )
    return [
        f"Of the {coverage.n_complexes:,} known complexes in {name}, {coverage.n_kept:,} "
        f"{'was' if coverage.n_kept == 1 else 'were'} scored. The others {others}."
    ]


def _recovery(scores: Evaluation | None) -> list[str]:
    if scores is None or not scores.matches:
        return []
    return [*_scope(scores), *filter(None, [scores.summary()])]


def _pictures(found: Complexes) -> Iterator[Picture]:
    if found:
        ranked = "The size of each complex, from the largest to the smallest."
        yield Picture(lambda on: plot.sizes(found, ax=on), ranked, WIDTH - 0.7)
    if found.network is not None:
        for each in charts.drawable(found)[:N_DRAWN]:
            caption = f"{each.name}, one of the first complexes, with the edges among its members."
            yield Picture(partial(charts.draw_complex, found.network, each), caption, WIDTH - 0.7)
