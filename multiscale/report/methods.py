"""The end of a report: a paragraph, the settings and the references for a methods section."""

from collections.abc import Iterable, Mapping, Sequence

import attrs

from multiscale.model.complex import Complexes
from multiscale.model.network import counted
from multiscale.model.result import Result
from multiscale.registry import plugins
from multiscale.report.wording import listed, spanning
from multiscale.version import DISTRIBUTION, __version__

SELECTION_PAPER = (
    "Jiao Q, Jin Y (2019). Selection of significant community structure based on network "
    "partition-based cluster. Journal Européen des Systèmes Automatisés 52, 35–41. "
    "doi:10.18280/jesa.520105"
)


@attrs.frozen
class Methods:
    """Paragraphs that cite `references` by number, and each run's settings by its label."""

    paragraphs: Sequence[str]
    settings: Mapping[str, Mapping[str, object]]
    references: Sequence[str]


@attrs.define
class Bibliography:
    """References, numbered in the order in which they are cited."""

    references: list[str] = attrs.Factory(list)

    def cite(self, reference: str) -> str:
        """Return the mark to put after a statement."""
        if reference not in self.references:
            self.references.append(reference)
        return f" [{self.references.index(reference) + 1}]"

    def method(self, name: str) -> str:
        """Return a method's name, with a mark if it is installed and has a `citation`."""
        entry = plugins().methods.get(name)
        citation = getattr(entry.cls, "citation", None) if entry else None
        return f"the {name} method{self.cite(str(citation)) if citation else ''}"


def of_results(results: Mapping[str, Result]) -> Methods:
    """Describe how the levels of one network were found."""
    cited, first = Bibliography(), next(iter(results.values()))
    sweeps = " ".join(_sweeping(result, cited) for result in results.values())
    selections = dict.fromkeys(_selecting(result, cited) for result in results.values())
    paragraphs = [_opening(results.values(), first.version), sweeps, *selections]
    settings = {label: _result_settings(result) for label, result in results.items()}
    return Methods(paragraphs, settings, cited.references)


def of_complexes(found: Mapping[str, Complexes]) -> Methods:
    """Describe how the complexes of one network were found."""
    cited = Bibliography()
    runs = {label: each for label, each in found.items() if each.method}
    names = [*map(cited.method, dict.fromkeys(str(each.method) for each in runs.values()))]
    origin = f"found with {listed(names)}" if names else "given as a list"
    settings = {
        label: {"method": each.method, **_options(each.options), "seed": each.seed}
        | ({"fdr": each.fdr} if each.rewirings else {})
        for label, each in runs.items()
    }
    paragraph = f"{_opening(found.values(), __version__)} Complexes were {origin}."
    return Methods([paragraph], settings, cited.references)


def _opening(runs: Iterable[Result | Complexes], version: str) -> str:
    # A run holds the network as its method saw it, which may be without weights or directions.
    seen = [run.network for run in runs if run.network]
    network = max(seen, key=lambda each: (each.directed, each.weighted), default=None)
    subject = f"The network ({network.summary()}) was" if network else "The data were"
    return f"{subject} analysed with {DISTRIBUTION} {version}."


def _sweeping(result: Result, cited: Bibliography) -> str:
    sweep = result.sweep
    if sweep.imported:
        return f"The sweep of {counted(len(sweep), 'partition')} came from another tool."
    return (
        f"It was partitioned by {cited.method(sweep.method)} at {counted(len(sweep), 'value')} "
        f"of {sweep.parameter} ({_scale_range(result)})."
    )


def _selecting(result: Result, cited: Bibliography) -> str:
    paper = f"Jiao and Jin{cited.cite(SELECTION_PAPER)}"
    metric = result.metric.upper()
    if result.rule == "paper":
        return f"Levels were selected by the rule of {paper} on {metric}, which makes no test."
    plateaus = (
        f"Neighbouring scales with similar partitions ({metric}) were joined into plateaus, "
        f"building on {paper}."
    )
    if result.network is None:
        return f"{plateaus} The persistent ones were kept as levels, with no test."
    sharpened = any(level.sharpened for level in result.levels)
    sharpening = " Levels that no one scale held were refitted as block models." * sharpened
    return (
        f"{plateaus} A persistent plateau was kept as a level if it beat randomised networks "
        f"with the same degrees, given the levels on either side of it.{sharpening}"
    )


def _scale_range(result: Result) -> str:
    return spanning(f"{result.sweep.scales[0]:.6g}", f"{result.sweep.scales[-1]:.6g}")


def _options(options: Mapping[str, object]) -> dict[str, object]:
    return {name: "not set" if value is None else value for name, value in options.items()}


def _result_settings(result: Result) -> dict[str, object]:
    sweep = result.sweep
    return {
        "method": sweep.method,
        **_options(sweep.options),
        "scales": len(sweep),
        f"range of {sweep.parameter}": _scale_range(result),
        "tries": sweep.tries,
        "seed of the sweep": sweep.seed,
        "selection rule": result.rule,
        "selection metric": result.metric,
        "seed of the selection": result.seed,
    }
