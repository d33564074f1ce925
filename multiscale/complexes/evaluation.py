"""Scoring predicted complexes against a reference."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import attrs

from multiscale.complexes.collection import as_complexes
from multiscale.complexes.reference import Coverage, Reference
from multiscale.engine.answers import scores_from
from multiscale.errors import MultiscaleError
from multiscale.io.networks.graphs import as_network
from multiscale.model.complex import Complex, Complexes, Overlaps, nodes_of
from multiscale.model.tables import Table, Tabular
from multiscale.model.verdicts import NO_BEST
from multiscale.registry import one_or_many, plugins, resolve
from multiscale.version import DISTRIBUTION

if TYPE_CHECKING:
    import pandas as pd

Groups = tuple[frozenset[Hashable], ...]
# `Evaluation.to_dict` puts these beside the scores.
REPORT_KEYS = ("coverage", "matches", "notes")
MATCH_COLUMNS = ("complex", "size", "best_match", "match_size", "shared", "jaccard")


@attrs.frozen
class Match:
    """A prediction, and the reference complex most like it; None if it meets none."""

    predicted: Complex
    reference: Complex | None = None
    shared: int = 0
    jaccard: float = 0.0

    def to_dict(self) -> dict[str, Any]:
        """Return the names, sizes and overlap of the two."""
        known = (None, 0) if self.reference is None else (self.reference.name, len(self.reference))
        values = self.predicted.name, len(self.predicted), *known, self.shared, self.jaccard
        return dict(zip(MATCH_COLUMNS, values, strict=True))


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Evaluation(Tabular, Mapping[str, float]):
    """Scores by name.

    Attributes
    ----------
    coverage
        How much of the reference was in the network, and so could be found.
    matches
        Each prediction's best match, by Jaccard index.
    reference
        The known complexes that were scored, each cut down to the network.
    evaluators
        Those that gave the scores.
    notes
        What the user should know, such as an evaluator that failed.

    Examples
    --------
    >>> evaluate([{1, 2, 3}], {"known": {1, 2, 3, 4}}).matches[0].jaccard
    0.75
    """

    scores: Mapping[str, float]
    coverage: Coverage
    matches: tuple[Match, ...]
    reference: Complexes
    evaluators: tuple[Any, ...]
    notes: tuple[str, ...] = ()

    def __getitem__(self, key: str) -> float:
        return self.scores[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self.scores)

    def __len__(self) -> int:
        return len(self.scores)

    def to_frame(self) -> "pd.DataFrame":
        """Return a row for each prediction, with its best match."""
        import pandas as pd

        records = [match.to_dict() for match in self.matches]
        return pd.DataFrame(records, columns=MATCH_COLUMNS).set_index("complex")

    def to_dict(self) -> dict[str, Any]:
        """Return the scores, and under their own keys the coverage, matches and notes."""
        return {
            **self.scores,
            "coverage": attrs.asdict(self.coverage),
            "matches": [match.to_dict() for match in self.matches],
            "notes": list(self.notes),
        }

    def summary(self) -> str:
        """Say how many known complexes are found, and of what; empty without recall."""
        if not {"recall_c", "precision_c"} <= self.keys():
            return ""
        known, predicted = self.coverage.n_kept, len(self.matches)
        recall, precision = self["recall_c"], self["precision_c"]
        return (
            f"Known complexes found: {round(recall * known):,} of the {known:,} scored "
            f"({recall:.0%}). Predictions that match one: {round(precision * predicted):,} of "
            f"{predicted:,} ({precision:.0%})."
        )

    def table(self) -> Table:
        """Return the table that the scores print as."""
        return Table(
            ["score", "value"],
            [(name, f"{value:.3f}") for name, value in self.items()],
            above=[f"Predicted complexes: {len(self.matches):,}", str(self.coverage)],
            below=[*filter(None, [self.summary()]), *self.notes],
        )


def evaluate(
    found: Any,
    reference: Any = None,
    *,
    truth: Any = None,
    network: Any = None,
    evaluators: Iterable[Any] | None = None,
) -> Evaluation:
    """Score predicted complexes against known ones.

    Parameters
    ----------
    found
        What `find_complexes` returned, a path, or groups in any form that `score` takes. Of a
        result, a level or a partition, the communities of three nodes or more count.
    reference, truth
        The known complexes, under either name and in any of the same forms.
    network
        The graph that was searched; by default the one that `found` remembers. Each reference
        complex is cut down to it, and counts if 3 to 100 members, and at least half, remain.
    evaluators
        Names or instances. By default every registered evaluator runs.

    Returns
    -------
    Evaluation
        A mapping with the keys recall_c, precision_c, recall_p, precision_p and their total, and
        fraction_matched, sensitivity, ppv, accuracy, mmr and composite.

    Examples
    --------
    >>> scores = evaluate([{"a", "b", "c"}], [{"A", "B", "C"}, {"D", "E", "F"}])
    >>> scores["recall_c"], scores["precision_c"], scores["total"]
    (0.5, 1.0, 3.0)
    """
    if found is None:
        raise MultiscaleError(NO_BEST)
    if (reference is None) == (truth is None):
        raise MultiscaleError("Give the known complexes once, as `reference` or as `truth`.")
    given = None if network is None else as_network(network, weight=None)
    predicted = as_complexes(found, given)
    searched = given or predicted.network
    known = as_complexes(truth if reference is None else reference, searched)
    if searched is None:
        return run_evaluators(predicted, Reference.beside(known, nodes_of(predicted)), evaluators)
    cut = Reference.within(known, searched.nodes)
    return run_evaluators(cut.in_own_names(predicted), cut, evaluators)


def run_evaluators(
    predicted: Sequence[Complex], reference: Reference, evaluators: Iterable[Any] | None
) -> Evaluation:
    """Run the evaluators on complexes whose names agree with the reference's."""
    ours = tuple(each.members for each in predicted)
    theirs = tuple(each.members for each in reference.complexes)
    scores, used, failures = _run(evaluators, ours, theirs)
    pairs = Overlaps.between(ours, theirs)
    jaccard = pairs.jaccard
    matches = [Match(each) for each in predicted]
    for row, pair in pairs.best_pairs(jaccard).items():
        best = reference.complexes[pairs.columns[pair]]
        matches[row] = Match(predicted[row], best, int(pairs.shared[pair]), float(jaccard[pair]))
    return Evaluation(
        scores=scores,
        coverage=reference.coverage,
        matches=tuple(matches),
        reference=reference.complexes,
        evaluators=tuple(used),
        notes=(*reference.complexes.notes, *failures),
    )


def _run(
    evaluators: Iterable[Any] | None, predicted: Groups, reference: Groups
) -> tuple[dict[str, float], list[Any], list[str]]:
    """Return the scores, who gave them, and a note on each plugin that ran unasked and failed."""
    unasked = []
    if evaluators is None:
        evaluators = plugins().names("evaluator")
        unasked = [name for name in evaluators if plugins().methods[name].source != DISTRIBUTION]
    scores: dict[str, float] = {}
    used, failures = [], []
    for spec in one_or_many(evaluators):
        try:
            evaluator = resolve(spec, "evaluator")
            values = scores_from(evaluator, predicted, reference)
        except Exception as error:
            if spec not in unasked:
                raise
            failures.append(f"The evaluator {spec} failed: {type(error).__name__}: {error}")
            continue
        used.append(evaluator)
        for key, value in values.items():
            taken = key in scores or key in REPORT_KEYS
            scores[f"{evaluator.name}.{key}" if taken else key] = value
    return scores, used, failures
