"""The commands that find and score protein complexes."""

from contextlib import suppress
from typing import Annotated, Any

import attrs
from typer import Argument, Context, Option

import multiscale as ms
from multiscale.cli.flags import AsJson, NetworkFile, Reading, Seed, Workers
from multiscale.cli.methods import FLAGS, chosen_methods, method_option
from multiscale.cli.outputs import (
    Pictures,
    Writer,
    check_files,
    check_suffixes,
    check_tables,
)
from multiscale.cli.printing import json_text, paragraphs
from multiscale.cli.truth import Encoding, Sheet, flags_of

KNOWN = "Known complexes: one a line, GMT, or a table such as CORUM's."


@attrs.frozen(kw_only=True)
class Scoring:
    """How to read a reference and score against it."""

    matches: Annotated[
        str | None,
        Option(metavar="PATH", help="Write each prediction's best match, as a table or .json."),
    ] = None
    evaluator: Annotated[
        list[str] | None,
        Option(metavar="LIST", help="Evaluators, as composite:min_overlap=0.2; all by default."),
    ] = None
    reference_format: Annotated[
        str | None,
        Option(metavar="NAME", help="lines, columns, gmt, table or json; else detected."),
    ] = None
    reference_sheet: Sheet = None
    reference_encoding: Encoding = None
    organism: Annotated[
        str | None,
        Option(metavar="NAME", help="Whose complexes to take from a table; human by default."),
    ] = None
    identifiers: Annotated[
        str | None,
        Option(metavar="KIND", help="Which names to take: symbol, uniprot, entrez or a column."),
    ] = None

    def read(self, path: str) -> "ms.Complexes":
        """Return the reference in a file."""
        with flags_of("reference"):
            return ms.read_complexes(
                path,
                format=self.reference_format,
                organism=self.organism,
                identifiers=self.identifiers,
                sheet=self.reference_sheet,
                encoding=self.reference_encoding,
            )

    def evaluators(self) -> list[Any] | None:
        """Return the evaluators that were named, if any were."""
        return chosen_methods(self.evaluator, "evaluator") if self.evaluator else None

    def write_matches(self, files: Writer, evaluations: "dict[str | None, ms.Evaluation]") -> None:
        """Write the best match of every method's every prediction, if asked to."""
        if self.matches is None:
            return
        import pandas as pd

        from multiscale.complexes.evaluation import MATCH_COLUMNS

        rows = [
            ({} if method is None else {"method": method}) | match.to_dict()
            for method, evaluation in evaluations.items()
            for match in evaluation.matches
        ]
        columns = ["method"] * (None not in evaluations) + list(MATCH_COLUMNS)
        files.table(self.matches, lambda: pd.DataFrame(rows, columns=columns), lambda: rows)


def complexes(
    context: Context,
    network: NetworkFile,
    *,
    method: Annotated[
        list[str],
        method_option(
            "LIST", "Finders or detectors, as in clusterone,cfinder:k=3, or all for every finder."
        ),
    ] = ["persistent"],  # noqa: B006 (typer shows it, and nothing changes it)
    fdr: Annotated[
        str,
        Option(
            metavar="RATE|none",
            show_default=False,
            help="Keep the complexes up to this q-value, or all with none. By default 0.05 for "
            "persistent; other finders then get no q-values.",
        ),
    ] = "auto",
    reference: Annotated[
        str | None, Option("--reference", "-r", metavar="FILE", help=KNOWN)
    ] = None,
    output: Annotated[
        list[str] | None,
        Option(
            "--output",
            "-o",
            metavar="PATH",
            help="Write the complexes (.txt, .gmt, .csv, .tsv, .xlsx, .json), or the table of "
            "several methods. May be repeated.",
        ),
    ] = None,
    members: Annotated[bool, Option("--members", help="Print every complex in full.")] = False,
    as_json: AsJson = False,
    pictures: Pictures,
    scoring: Scoring,
    reading: Reading,
    seed: Seed = 0,
    workers: Workers = None,
) -> str:
    """Find protein complexes, or compare their finders.

    With several methods and a --reference, it prints a row of scores for each. A method's own
    options are flags too: `multiscale complexes -m mcode --help` lists them.
    """
    from multiscale.io.results.export import COMPLEX_SUFFIXES

    methods = chosen_methods(method, "finder", "detector", flags=context.meta[FLAGS])
    evaluators, outputs = scoring.evaluators(), output or []
    running: dict[str, Any] = {"fdr": _rate(fdr), "seed": seed, "workers": workers}
    if reference is None and (len(methods) != 1 or scoring != Scoring()):
        raise ms.MultiscaleError(
            "Comparing or scoring methods needs known complexes. Add --reference FILE."
        )
    if len(methods) == 1:
        check_suffixes(outputs, COMPLEX_SUFFIXES)
    else:
        check_tables(outputs)
    check_tables([scoring.matches])
    pictures.check(of_levels=False)
    paths = [*outputs, scoring.matches, *pictures.paths]
    check_files(paths, [network, reference])
    known = None if reference is None else scoring.read(reference)
    graph = reading.read(network)

    files = Writer()
    parts: list[object]
    if len(methods) == 1:
        found = ms.find_complexes(graph, methods[0], **running)
        scores = None if known is None else ms.evaluate(found, known, evaluators=evaluators)
        for path in outputs:
            files.write(path, found.export)
        scoring.write_matches(files, {} if scores is None else {None: scores})
        pictures.write(files, found, truth=scores)
        data = found.to_dict() | ({} if scores is None else {"evaluation": scores.to_dict()})
        parts = [found, "" if scores is None else scores, _listed(found) if members else ""]
        hint = "For all the members by name, add --members or -o complexes.csv." * (not members)
    else:
        table = ms.compare_finders(graph, known, methods, evaluators=evaluators, **running)
        for path in outputs:
            files.table(path, table.to_frame, table.to_dict)
        scoring.write_matches(files, {row.method: row.scores for row in table if row.scores})
        pictures.write(files, table)
        data = table.to_dict()
        parts = [table, *(_listed(row.found) for row in table if members and row.found)]
        hint = "For each prediction's best match, add --matches matches.csv."
    if as_json:
        return files.finish(json_text(data))
    return files.finish(paragraphs(f"Network: {graph.summary()}", *parts, files.summary() or hint))


def evaluate(
    found: Annotated[str, Argument(metavar="FOUND", help="Predicted complexes, from any tool.")],
    reference: Annotated[str, Argument(metavar="REFERENCE", help=KNOWN)],
    *,
    network: Annotated[
        str | None,
        Option(metavar="FILE", help="The network searched. The reference is cut down to it."),
    ] = None,
    as_json: AsJson = False,
    found_format: Annotated[
        str | None, Option(metavar="NAME", help="As --reference-format, for the predictions.")
    ] = None,
    found_sheet: Sheet = None,
    scoring: Scoring,
    reading: Reading,
) -> str:
    """Score predicted complexes against known ones."""
    evaluators = scoring.evaluators()
    check_tables([scoring.matches])
    check_files([scoring.matches], [found, reference, network])
    with flags_of("found"):
        predicted = ms.read_complexes(found, format=found_format, sheet=found_sheet)
    scores = ms.evaluate(
        predicted,
        scoring.read(reference),
        network=reading.read_if_given(network),
        evaluators=evaluators,
    )
    files = Writer()
    scoring.write_matches(files, {None: scores})
    text = json_text(scores.to_dict()) if as_json else paragraphs(scores, files.summary())
    return files.finish(text)


def _rate(text: str) -> float | str | None:
    """Read the value of --fdr."""
    words = {"auto": "auto", "none": None}
    if text.lower() in words:
        return words[text.lower()]
    with suppress(ValueError):
        if 0 < float(text) <= 1:
            return float(text)
    raise ms.MultiscaleError(
        f"--fdr takes a share above 0 and up to 1, such as 0.05, or none to keep all, not {text!r}."
    )


def _listed(found: "ms.Complexes") -> str:
    return "\n".join(f"{found.method} {each.name}: {each.listing()}" for each in found)
