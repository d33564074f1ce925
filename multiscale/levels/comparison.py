"""Several detectors side by side on one network."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

import attrs

from multiscale.contracts import Detector
from multiscale.errors import MultiscaleError, UnsuitedError
from multiscale.io.files import PathLike
from multiscale.io.networks.graphs import as_network
from multiscale.levels.detection import detect
from multiscale.levels.scoring import MATCH, LevelScore, match_levels, on_labelled
from multiscale.model.arrays import Integers
from multiscale.model.contingency import Contingency
from multiscale.model.level import Level
from multiscale.model.network import Network
from multiscale.model.result import Result, measure_cells
from multiscale.model.tables import Table, Tabular
from multiscale.model.verdicts import AT_EDGE, OTHER_METHODS, summary_of
from multiscale.model.wording import leaders, listed
from multiscale.options import label_of
from multiscale.registry import one_or_many, resolve

if TYPE_CHECKING:
    import pandas as pd

PAPER_METHODS = ("isimb", "stability", "map", "rb")
OF_LEVEL = ("n_communities", "scale", "robustness", "persistence", "p_value")
TRUTH_METRICS = ("nmi", "ami", "ari")


@attrs.frozen(repr=False, eq=False)
class Comparison(Tabular):
    """The levels of several detectors. Index it by a method's label for that `Result`.

    Attributes
    ----------
    results
        Each method's result by its label: its name, with any options that were set.
    truth
        The known levels, as labels in node order with −1 for a node that has none.
    refusals
        Why a method could not take the network, by its label.

    Examples
    --------
    >>> import multiscale as ms
    >>> comparison = compare(ms.datasets.h_network().network, ["rb", "cpm"])
    >>> comparison.found_by(comparison["rb"].levels[0])
    ['rb', 'cpm']
    """

    network: Network
    results: Mapping[str, Result]
    truth: list[Integers] | None
    refusals: Mapping[str, str]

    def __getitem__(self, label: str) -> Result:
        return self.results[label]

    def __iter__(self) -> Iterator[str]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def scores(self) -> dict[str, LevelScore]:
        """Return each method's level precision, recall and F1; empty without a truth."""
        if self.truth is None:
            return {}
        return {
            label: match_levels(result.levels, self.truth, MATCH)
            for label, result in self.results.items()
        }

    def found_by(self, level: Level) -> list[str]:
        """Return the labels of the methods that have a level like this one."""
        return [label for label in self if any(_same(level, each) for each in self[label].levels)]

    def most_agreed(self) -> Level | None:
        """Return the level that most methods find; of equals, a recommended, robust one."""
        levels = [
            (level, result.best) for result in self.results.values() for level in result.levels
        ]
        ranks = [
            (len(self.found_by(level)), level is best, level.robustness or 0)
            for level, best in levels
        ]
        return levels[ranks.index(max(ranks))][0] if levels else None

    def summary(self) -> str:
        """Say in a sentence how far the methods agree."""
        level = self.most_agreed()
        if level is None:
            return "No method finds a scale with real communities."
        if len(self) == 1:
            return summary_of(*next((result, label) for label, result in self.results.items()))
        most = len(self.found_by(level))
        if most == 1:
            return "No two methods find the same level."
        who = (
            f"{most} of {len(self)}" if most < len(self) else "Both" if most == 2 else f"All {most}"
        )
        size = f"about {level.n_communities:,} communities"
        return f"{who} methods find much the same level, with {size}."

    def verdict(self) -> str:
        """Say which method did best against the truth; empty without one, or without levels."""
        if not self.truth or len(self) < 2 or self.most_agreed() is None:
            return ""
        if len(self.truth) > 1:
            values = {label: score.f1 for label, score in self.scores().items()}
            if any(values.values()):
                return _best_of(
                    values, f"at finding the {len(self.truth)} known levels", "level F1"
                )
        fits = {
            label: _fit(result.best or result.levels[0], self.truth)["ari"]
            for label, result in self.results.items()
            if result.levels
        }
        return _best_of(fits, "against the known labels", "ARI of the level to use")

    def why_no_level(self) -> list[str]:
        """Say why the methods that have no level have none, giving each reason once."""
        reasons: dict[str, list[str]] = {}
        for label, result in self.results.items():
            if not result.levels:
                reason = result.advice().replace(OTHER_METHODS, "").strip()
                reasons.setdefault(reason, []).append(label)
        return [f"No level from {listed(labels)}. {why}".strip() for why, labels in reasons.items()]

    def notes(self) -> list[str]:
        """Return what the user should know of the sweeps, and which methods were left out."""
        notes = dict.fromkeys(note for label in self for note in self[label].sweep.notes)
        return [*notes, *(f"{label} was left out: {why}" for label, why in self.refusals.items())]

    def records(self) -> list[dict[str, Any]]:
        """Return a row for each level of each method, and one for a method that has none."""
        scores, rows = self.scores(), []
        for label, result in self.results.items():
            whole = {"seconds": result.sweep.seconds + result.seconds}
            if scores:
                whole |= {key: getattr(scores[label], key) for key in ("precision", "recall", "f1")}
            levels = [
                {"level": number, **self._describe(label, level)}
                for number, level in enumerate(result.levels, 1)
            ]
            rows += [{"method": label, **level, **whole} for level in levels or [{}]]
        columns = self._columns()
        return [{column: row.get(column) for column in columns} for row in rows]

    def to_frame(self) -> "pd.DataFrame":
        """Return `records` as a DataFrame."""
        import pandas as pd

        return pd.DataFrame(self.records(), columns=self._columns())

    def to_dict(self) -> dict[str, Any]:
        """Return the table, each method's result and the refusals as plain JSON data."""
        results = {label: result.to_dict() for label, result in self.results.items()}
        return {"table": self.records(), "results": results, "refusals": dict(self.refusals)}

    def plot(self, *, ax: Any = None) -> Any:
        """Draw a panel for each method and return the figure; see `multiscale.plot.overview`."""
        from multiscale.plot import overview

        return overview(self, ax=ax)

    def write_report(self, path: PathLike, *, truth: Any = None) -> None:
        """Write one HTML page about the comparison; see `multiscale.write_report`."""
        from multiscale.report.writing import write_report

        write_report(self, path, truth=truth)

    def table(self) -> Table:
        """Return the table that the comparison prints as."""
        headings = {
            "method": "method", "level": "level", "n_communities": "communities", "scale": "scale",
            "robustness": "robustness", "persistence": "persistence", "p_value": "p-value",
            "seconds": "seconds",
        }  # fmt: skip
        if self.truth:
            headings |= {"truth_level": "truth", "nmi": "NMI", "ari": "ARI", "f1": "level F1"}
        headings["also_found_by"] = "also found by"
        records = self.records()
        for record in records:
            if number := record["level"]:
                result = self[record["method"]]
                record |= measure_cells(result.levels[number - 1])
                record["level"] = f"{number} (best)" if number == result.best_number else number
        rows = [[record[key] for key in headings] for record in records]
        below = [*self.why_no_level(), *self.notes()]
        if any(level.at_edge for label in self for level in self[label].levels):
            below.append(AT_EDGE)
        below.append("Scale and persistence are in each method's own unit.")
        above = [f"Network: {self.network.summary()}", self.summary(), self.verdict()]
        return Table(list(headings.values()), rows, [*filter(None, above)], below)

    def _columns(self) -> list[str]:
        own = ["method", "level", *OF_LEVEL, "seconds"]
        against = ["truth_level", *TRUTH_METRICS, "precision", "recall", "f1"]
        return [*own, *(against if self.truth is not None else []), "also_found_by"]

    def _describe(self, label: str, level: Level) -> dict[str, Any]:
        row = {key: getattr(level, key) for key in OF_LEVEL}
        agreeing = [other for other in self.found_by(level) if other != label]
        row["also_found_by"] = ", ".join(agreeing) or None
        return row | _fit(level, self.truth) if self.truth else row


def compare(
    graph: Any,
    methods: Iterable[str | Detector] = PAPER_METHODS,
    *,
    truth: Any = None,
    weight: str | None = "auto",
    directed: bool | None = None,
    two_mode: bool | None = None,
    **settings: Any,
) -> Comparison:
    """Run several detectors on one network, and set their levels side by side.

    Parameters
    ----------
    graph, weight, directed, two_mode
        As in `sweep`.
    methods
        Detectors, by name or from `method`. One that cannot take the network is reported, and the
        others still run.
    truth
        Known labels, or a list of them for several levels, as in `score_levels`.
    **settings
        Keywords of `detect`, for every method.

    Examples
    --------
    >>> import multiscale as ms
    >>> network, truth = ms.datasets.h_network()
    >>> methods = ["rb", ms.method("stability", form="linearized")]
    >>> comparison = compare(network, methods, truth=truth)
    >>> comparison.scores()["rb"].f1
    1.0
    """
    from multiscale.io.groups.labels import align_truth

    specs = one_or_many(methods)
    detectors = {label_of(each): each for each in (resolve(spec, "detector") for spec in specs)}
    if not detectors:
        raise MultiscaleError("`methods` is empty. Name at least one detector.")
    if settings.get("checkpoint") and len(detectors) > 1:
        raise MultiscaleError("A checkpoint holds one sweep, so it cannot serve several methods.")
    if isinstance(settings.get("scales"), Iterator):
        settings["scales"] = list(settings["scales"])
    network = as_network(graph, weight=weight, directed=directed, two_mode=two_mode)
    known = None if truth is None else align_truth(truth, network.nodes, network.attributes)
    results, refusals = {}, {}
    for label, detector in detectors.items():
        try:
            results[label] = detect(network, detector, **settings)
        except UnsuitedError as error:
            refusals[label] = str(error)
    if not results:
        raise MultiscaleError(" ".join(refusals.values()))
    return Comparison(network, results, known, refusals)


def against_truth(result: Result, truth: list[Integers]) -> tuple[dict[str, Any], Table]:
    """Return each level's fit to the nearest known one and the score of all: data, and a table."""
    score = match_levels(result.levels, truth, MATCH)
    rows = [{"level": at, **_fit(level, truth)} for at, level in enumerate(result.levels, 1)]
    whole = {"precision": score.precision, "recall": score.recall, "f1": score.f1}
    above = "Against the truth: level precision {precision:.3g}, recall {recall:.3g}, F1 {f1:.3g}"
    below = f"Known levels found: {score.matched} of {score.known}, at an ARI of {MATCH} or more."
    columns = ["level", "truth", *map(str.upper, TRUTH_METRICS)]
    table = Table(columns, [row.values() for row in rows], [above.format(**whole)], [below])
    return {"levels": rows} | whole, table


def _best_of(values: Mapping[str, float], task: str, measure: str) -> str:
    best = leaders(values, digits=2)
    who = f"{best[0]} does best" if len(best) == 1 else f"{listed(best)} tie for best"
    return f"{who} {task} ({measure}: {values[best[0]]:.2f})."


def _fit(level: Level, truth: list[Integers]) -> dict[str, Any]:
    metrics = {name: resolve(name, "metric") for name in TRUTH_METRICS}
    fits = [on_labelled(metrics["ari"], level.partition, known) for known in truth]
    nearest = fits.index(max(fits))
    return {"truth_level": nearest + 1} | {
        name: on_labelled(each, level.partition, truth[nearest]) for name, each in metrics.items()
    }


def _same(a: Level, b: Level) -> bool:
    return Contingency.between(a.partition.labels, b.partition.labels).ari() >= MATCH
