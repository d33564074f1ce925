"""Several complex finders on one network, against one reference."""

import time
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import attrs
import numpy as np

from multiscale.complexes.collection import as_complexes
from multiscale.complexes.decoys import rewired
from multiscale.complexes.evaluation import Evaluation, run_evaluators
from multiscale.complexes.finding import Rate, checked_fdr, find_complexes, finder_or_detector
from multiscale.complexes.reference import Coverage, Reference
from multiscale.engine.settings import checked_seed, worker_count
from multiscale.errors import MultiscaleError
from multiscale.io.files import PathLike
from multiscale.io.networks.graphs import as_network
from multiscale.kinds import kind_of
from multiscale.levels.detection import detect
from multiscale.model.complex import Complexes
from multiscale.model.network import Network
from multiscale.model.tables import Table, Tabular
from multiscale.model.wording import counted, leaders, listed
from multiscale.options import label_of
from multiscale.registry import one_or_many, plugins

if TYPE_CHECKING:
    import pandas as pd

PRINTED = ("recall_c", "precision_c", "recall_p", "precision_p", "total", "composite")
HEADLINE_SCORES = ("total", "composite")


@attrs.frozen(kw_only=True)
class FinderRow:
    """What one finder, or one level of a detector, predicted and scored.

    Attributes
    ----------
    method
        The method's name, with its changed options and the level.
    found, scores
        The predictions and their evaluation; None if the method gave none.
    n_rewired
        How many complexes the finder reports on a rewired network, where all are chance. None
        for a detector, and where the finder refuses that network.
    seconds
        How long the method ran. A detector's levels share one run.
    problem
        Why the method gave no predictions.
    """

    method: str
    found: Complexes | None = None
    scores: Evaluation | None = None
    n_rewired: int | None = None
    seconds: float = attrs.field(default=0.0, eq=False)
    problem: str | None = None

    def to_dict(self) -> dict[str, Any]:
        """Return the row as plain JSON data."""
        return {
            "method": self.method,
            "n_complexes": None if self.found is None else len(self.found),
            "n_rewired": self.n_rewired,
            **(self.scores or {}),
            "seconds": self.seconds,
            "problem": self.problem,
        }


@attrs.frozen(repr=False)
class FinderComparison(Tabular):
    """A row for each method, by position or by name.

    Examples
    --------
    >>> triangle = [("a", "b"), ("b", "c"), ("a", "c")]
    >>> compare_finders(triangle, [{"a", "b", "c"}], ["mcode"])["mcode"].scores["total"]
    4.0
    """

    rows: tuple[FinderRow, ...]
    coverage: Coverage
    network: Network = attrs.field(eq=False)

    def __getitem__(self, key: int | str) -> FinderRow:
        if isinstance(key, str):
            return {row.method: row for row in self.rows}[key]
        return self.rows[key]

    def __iter__(self) -> Iterator[FinderRow]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __contains__(self, key: object) -> bool:
        return any(key in (row, row.method) for row in self)

    def scores(self) -> dict[str, Evaluation]:
        """Return the evaluation of each method that has one, by its label."""
        return {row.method: row.scores for row in self if row.scores is not None}

    def headline_scores(self) -> list[str]:
        """Return the names of the total and composite score or, lacking those, the first two."""
        present = list(dict.fromkeys(key for row in self for key in row.scores or ()))
        return [key for key in HEADLINE_SCORES if key in present] or present[:2]

    def summary(self) -> str:
        """Say in a sentence which method did best."""
        scores, wins = self.scores(), dict[str, list[str]]()
        if not any(row.found for row in self):
            return "No method finds a complex."
        for key in HEADLINE_SCORES:
            values = {label: each[key] for label, each in scores.items() if key in each}
            if len(values) > 1 and any(values.values()):
                best = leaders(values, digits=3)
                verb = "has" if len(best) == 1 else "share"
                wins.setdefault(f"{listed(best)} {verb}", []).append(key)
        if not wins:
            return f"{counted(len(scores), 'method')} scored against known complexes."
        return "; ".join(f"{who} the best {listed(keys)} score" for who, keys in wins.items()) + "."

    def records(self) -> list[dict[str, Any]]:
        """Return a row for each method."""
        return [row.to_dict() for row in self]

    def plot(self, *, ax: Any = None) -> Any:
        """Draw the scores and return the figure; see `multiscale.plot.overview`."""
        from multiscale.plot import overview

        return overview(self, ax=ax)

    def write_report(self, path: PathLike) -> None:
        """Write one HTML page about the comparison; see `multiscale.write_report`."""
        from multiscale.report.writing import write_report

        write_report(self, path)

    def to_frame(self) -> "pd.DataFrame":
        """Return a row for each method, with every score."""
        import pandas as pd

        frame = pd.DataFrame(self.records()).set_index("method")
        last = ["seconds", "problem"]
        counts = dict.fromkeys(["n_complexes", "n_rewired"], "Int64")
        return frame[[*frame.columns.drop(last), *last]].astype(counts)

    def to_dict(self) -> dict[str, Any]:
        """Return the rows, the coverage and the notes as plain JSON data."""
        return {
            "rows": self.records(),
            "coverage": attrs.asdict(self.coverage),
            "notes": self.notes,
        }

    @property
    def notes(self) -> list[str]:
        """What the user should know, each thing once."""
        methods: dict[str, list[str]] = {}
        for row in self:
            for part in (row.scores, row.found):
                for note in () if part is None else part.notes:
                    methods.setdefault(note, []).append(row.method)
        n_scored = sum(row.scores is not None for row in self)
        return [
            note
            if len({*names}) == n_scored or note.startswith(names[0])
            else f"{', '.join(dict.fromkeys(names))}: {note}"
            for note, names in methods.items()
        ]

    def table(self) -> Table:
        """Return the table that the comparison prints as."""
        records = self.records()
        scored = list(dict.fromkeys(key for row in self for key in row.scores or ()))
        keys = [key for key in PRINTED if key in scored] or scored
        return Table(
            ["method", "complexes", "rewired", *keys],
            [
                [record["method"], record["n_complexes"], record["n_rewired"]]
                + [f"{record[key]:.3f}" if key in record else None for key in keys]
                for record in records
            ],
            above=[str(self.coverage), self.summary()],
            below=[f"{row.method} has no scores. {row.problem}" for row in self if row.problem]
            + self.notes,
        )


def compare_finders(
    graph: Any,
    reference: Any,
    methods: Iterable[Any] | None = None,
    *,
    evaluators: Sequence[Any] | None = None,
    fdr: Rate = "auto",
    seed: int | None = 0,
    weight: str | None = "auto",
    directed: bool | None = None,
    two_mode: bool | None = None,
    workers: int | None = None,
    progress: bool | None = None,
) -> FinderComparison:
    """Run several methods on one network, and score each against known complexes.

    Each finder also runs on a rewired copy of the network, to show how much it reports by chance.

    Parameters
    ----------
    graph
        A network, a path, or anything else that `as_network` takes.
    reference
        The known complexes: a path, or sets of names.
    methods
        Finders and detectors, by name or from `method`. By default, every finder. A detector gets
        a row for each of its levels. A method that refuses or fails gets a row that says why.
    evaluators
        As for `evaluate`.
    fdr
        As for `find_complexes`. A rate holds for every finder, and for no detector.
    seed, weight, directed, two_mode, workers, progress
        As for `find_complexes`.

    Examples
    --------
    >>> triangle = [("a", "b"), ("b", "c"), ("a", "c")]
    >>> table = compare_finders(triangle, [{"a", "b", "c"}], ["persistent", "cfinder"])
    >>> [(row.method, row.scores["total"]) for row in table]
    [('persistent', 4.0), ('cfinder', 0.0)]
    """
    if methods is None:
        methods = plugins().names("finder")
    chosen = [finder_or_detector(spec, {}) for spec in one_or_many(methods)]
    if not chosen:
        raise MultiscaleError("`methods` is empty. Name a finder, or leave it out to run them all.")
    fdr, seed = checked_fdr(fdr), checked_seed(seed)
    running = {"seed": seed, "workers": worker_count(workers), "progress": progress}
    network = as_network(graph, weight=weight, directed=directed, two_mode=two_mode)
    known = Reference.within(as_complexes(reference, network), network.nodes)
    control = rewired(network, np.random.default_rng(seed))
    rows = []
    for method in chosen:
        started = time.perf_counter()
        try:
            predictions = _predictions(method, network, fdr, running)
        except Exception as error:
            kind = "" if isinstance(error, MultiscaleError) else f"{type(error).__name__}: "
            rows.append(FinderRow(method=label_of(method), problem=f"{kind}{error}"))
            continue
        seconds = time.perf_counter() - started
        n_rewired = _count(method, control, fdr, running)
        rows += [
            FinderRow(
                method=label,
                found=found,
                scores=run_evaluators(found, known, evaluators),
                n_rewired=n_rewired,
                seconds=seconds,
            )
            for label, found in predictions.items()
        ]
    return FinderComparison(tuple(rows), known.coverage, network)


def _count(method: Any, control: Network, fdr: Rate, running: dict[str, Any]) -> int | None:
    if kind_of(method) != "finder":
        return None
    try:
        return len(find_complexes(control, method, fdr=fdr, **running))
    except Exception:  # The scores on the real network stand, whatever a plugin does here.
        return None


def _predictions(
    method: Any, network: Network, fdr: Rate, running: dict[str, Any]
) -> dict[str, Complexes]:
    if kind_of(method) == "finder":
        return {label_of(method): find_complexes(network, method, fdr=fdr, **running)}
    result = detect(network, method, **running)
    if not result.levels:
        raise MultiscaleError("It found no significant level.")
    return {
        f"{label_of(method)} level {number}": as_complexes(
            attrs.evolve(result, candidates=(level,))
        )
        for number, level in enumerate(result.levels, 1)
    }
