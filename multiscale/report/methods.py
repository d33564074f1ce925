"""The end of a report: the text, the settings and the references for a methods section."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import attrs

from multiscale.complexes.evaluation import Evaluation
from multiscale.complexes.reference import LEAST_SIZE, MOST_SIZE
from multiscale.errors import MultiscaleError
from multiscale.model.complex import Complexes
from multiscale.model.network import Network
from multiscale.model.result import Result
from multiscale.model.wording import counted, listed, spanning
from multiscale.options import settings_of
from multiscale.registry import method, plugins
from multiscale.report import rules
from multiscale.version import DISTRIBUTION, __version__

# Authors and a year in brackets, which a numbered reference makes needless.
AUTHORS = re.compile(r" \([^()]*\d{4}\)")


@attrs.frozen
class Methods:
    """Paragraphs that cite `references` by number, and each run's settings by its label."""

    paragraphs: Sequence[str]
    settings: Mapping[str, Mapping[str, object]]
    references: Sequence[str]

    def text(self) -> str:
        """Return the paragraphs and the numbered references, to paste into a manuscript."""
        numbered = "\n".join(f"[{n}] {each}" for n, each in enumerate(self.references, 1))
        return "\n\n".join(filter(None, [*self.paragraphs, numbered]))


@attrs.define
class Bibliography:
    """References, numbered in the order in which they are cited."""

    references: list[str] = attrs.Factory(list)

    def cite(self, reference: str) -> str:
        """Return the mark to put after a statement."""
        if reference not in self.references:
            self.references.append(reference)
        return f" [{self.references.index(reference) + 1}]"

    def describe(self, name: str, options: Mapping[str, Any], instance: Any = None) -> str:
        """Return a method in its own words, or else its summary, `citation` and options."""
        instance = instance or _as_it_ran(name, options)
        if hasattr(instance, "methods_text"):
            return str(instance.methods_text(self.cite))
        entry = plugins().methods.get(name)
        text = entry.summary.removesuffix(".") if entry and entry.summary else "a plugin's method"
        if citation := getattr(entry.cls if entry else instance, "citation", None):
            text = AUTHORS.sub("", text) + self.cite(str(citation))
        given = [f"{key}={value}" for key, value in options.items() if value is not None]
        return f"{text}, with {listed(given)}" if given else text


def _as_it_ran(name: str, options: Mapping[str, Any]) -> Any:
    """Return the method of a past run, or None if it is gone or has other options by now."""
    entry = plugins().methods.get(name)
    if entry and entry.options.keys() == options.keys():
        with suppress(MultiscaleError):
            return method(name, **options)
    return None


def of_results(results: Mapping[str, Result], network: Network | None, *, tree: bool) -> Methods:
    """Describe how the levels of one network were found and, with `tree`, its communities."""
    cited, runs = Bibliography(), list(results.values())
    sweeps = [_sweeping(label, result, cited) for label, result in results.items()]
    paragraphs = [
        *_opened(_opening(network, runs[0].version), sweeps),
        rules.selection(runs, cited.cite),
        *[rules.lasting_communities()] * tree,
    ]
    settings = {label: _result_settings(result) for label, result in results.items()}
    return Methods(paragraphs, settings, cited.references)


def of_complexes(
    found: Mapping[str, Complexes], network: Network | None, scores: Evaluation | None
) -> Methods:
    """Describe how the complexes of one network were found, and how they were scored."""
    cited = Bibliography()
    runs = {label: each for label, each in found.items() if each.method}
    finding = [_finding(label, each, cited) for label, each in runs.items()]
    paragraphs = [
        *_opened(_opening(network, __version__), finding),
        " ".join(_testing(runs)),
        "" if scores is None else _scoring(scores, cited),
    ]
    settings = {
        label: {**_options(each.options), "false discovery rate": each.fdr, "seed": each.seed}
        for label, each in runs.items()
    }
    if scores is not None:
        settings["the scoring"] = {
            key: value for each in scores.evaluators for key, value in settings_of(each).items()
        }
    return Methods([*filter(None, paragraphs)], settings, cited.references)


def is_detector(name: str | None) -> bool:
    """Whether complexes from a method of this name are the communities of its levels."""
    return name in plugins().names("detector")


def _opened(opening: str, runs: list[str]) -> list[str]:
    """Return a paragraph for each run, the first of which starts with the opening."""
    return [" ".join([opening, *runs[:1]]), *runs[1:]]


def _opening(network: Network | None, version: str) -> str:
    subject = "The data were"
    if network:
        # A note that offers an option speaks to the user, not to the readers of a paper.
        facts = tuple(note for note in network.notes if "(--" not in note)
        subject = f"The network ({attrs.evolve(network, notes=facts).summary()}) was"
    return f"{subject} analysed with {DISTRIBUTION} {version}."


def _sweeping(label: str, result: Result, cited: Bibliography) -> str:
    sweep = result.sweep
    if sweep.imported:
        return f"A sweep of {counted(len(sweep), 'partition')} came from another tool."
    tries = f", with {sweep.tries} tries at each," if (sweep.tries or 1) > 1 else ""
    scales = f"{counted(len(sweep), 'value')} of {sweep.parameter} ({_scale_range(result)})"
    how = cited.describe(sweep.method, sweep.options)
    return f"It was partitioned at {scales}{tries} by “{label}”: {how}."


def _finding(label: str, found: Complexes, cited: Bibliography) -> str:
    name = str(found.method)
    how = cited.describe(name, found.options)
    if is_detector(name):
        return f"Communities in the levels of “{label}” were taken as complexes: {how}."
    return f"Complexes were found by “{label}”: {how}."


def _testing(runs: Mapping[str, Complexes]) -> Iterable[str]:
    alike: dict[tuple[int, float | None], list[str]] = {}
    for label, each in runs.items():
        if each.rewirings:
            alike.setdefault((each.rewirings, each.fdr), []).append(f"“{label}”")
    for (rewirings, fdr), labels in alike.items():
        kept = "All were kept" if fdr is None else f"Those with q ≤ {fdr:g} were kept"
        each_one = f"Each complex of {listed(labels)}" if len(runs) > 1 else "Each complex"
        yield (
            f"{each_one} got a q-value by running the same search on "
            f"{counted(rewirings, 'rewired network')} with the same degrees and weights. {kept}."
        )


def _scoring(scores: Evaluation, cited: Bibliography) -> str:
    coverage, name = scores.coverage, scores.reference.file_name
    known = f"the {coverage.n_complexes:,} known complexes{f' of {name}' if name else ''}"
    cut = (
        "Without a network they were taken whole"
        if coverage.n_in_network is None
        else f"Each was cut down to the network's nodes, and scored if {LEAST_SIZE} to {MOST_SIZE} "
        "members, and at least half, remained"
    )
    measures = "; and by ".join(
        cited.describe(each.name, settings_of(each), each) for each in scores.evaluators
    )
    return (
        f"Predictions were compared with {known}. {cut}, which left {coverage.n_kept:,} distinct "
        f"ones. They were scored by {measures or 'their best matches'}."
    )


def _scale_range(result: Result) -> str:
    return spanning(f"{result.sweep.scales[0]:.6g}", f"{result.sweep.scales[-1]:.6g}")


def _options(options: Mapping[str, object]) -> dict[str, object]:
    return {name: "not set" if value is None else value for name, value in options.items()}


def _result_settings(result: Result) -> dict[str, object]:
    sweep = result.sweep
    return {
        **_options(sweep.options),
        "scales": len(sweep),
        f"range of {sweep.parameter}": _scale_range(result),
        "tries": sweep.tries,
        "seed of the sweep": sweep.seed,
        "selection rule": result.rule,
        "selection metric": result.metric,
        "greatest p-value": result.significance,
        "seed of the selection": result.seed,
    }
