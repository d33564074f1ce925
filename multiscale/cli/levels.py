"""The commands that find, compare and report levels."""

from typing import Annotated, Any

from typer import Argument, Context, Option

import multiscale as ms
from multiscale.cli.flags import (
    AsJson,
    Executor,
    NetworkFile,
    Reading,
    Selecting,
    Sweeping,
    Workers,
    numbers,
)
from multiscale.cli.methods import FLAGS, chosen_methods, method_option, one_method
from multiscale.cli.outputs import Pictures, Writer, check_files, check_tables, suffix
from multiscale.cli.presenting import SAVED, Presenting
from multiscale.cli.printing import json_text, paragraphs
from multiscale.cli.truth import Truth, flags_of


def detect(
    context: Context,
    network: NetworkFile,
    *,
    method: Annotated[
        list[str],
        method_option("NAME", "The detector: rb, cpm, stability, map, isimb or a plugin's."),
    ] = ["rb"],  # noqa: B006 (typer shows it, and nothing changes it)
    presenting: Presenting,
    known: Truth,
    pictures: Pictures,
    reading: Reading,
    sweeping: Sweeping,
    selecting: Selecting,
) -> str:
    """Find the significant levels of a network.

    A method's own options are flags too: `multiscale detect -m stability --help` lists them.
    """
    detector = one_method(method, "detector", context.meta[FLAGS])
    keywords = sweeping.keywords() | selecting.keywords()
    presenting.check(pictures, inputs=[network, *known.paths], checkpoint=sweeping.checkpoint)
    graph = reading.read(network)
    truth = known.read(graph.nodes, graph)
    return presenting.present(ms.detect(graph, detector, **keywords), truth, pictures)


def select(
    file: Annotated[
        str,
        Argument(
            metavar="FILE",
            help="A saved result, a table with a row per node and a column per scale, or .h5ad.",
        ),
    ],
    *,
    network: Annotated[
        str | None,
        Option(metavar="FILE", help="The network of the labels; without it no level is tested."),
    ] = None,
    scales: Annotated[
        str | None,
        Option(metavar="LIST", help="Each column's scale; by default read from its name."),
    ] = None,
    columns: Annotated[
        list[str] | None,
        Option(metavar="LIST", help="The columns to use, with commas between them."),
    ] = None,
    prefix: Annotated[
        str | None, Option(metavar="TEXT", help="Use the columns whose names begin so.")
    ] = None,
    labels_sheet: Annotated[
        str | None, Option(metavar="NAME", help="The sheet of FILE, by name or number from 1.")
    ] = None,
    selecting: Selecting,
    seed: Annotated[
        int | None, Option(metavar="N", help="Seeds the test; by default the sweep's seed.")
    ] = None,
    workers: Workers = None,
    executor: Executor = None,
    presenting: Presenting,
    known: Truth,
    pictures: Pictures,
    reading: Reading,
) -> str:
    """Pick the levels of a saved sweep or another tool's."""
    keywords = selecting.keywords()
    presenting.check(pictures, inputs=[file, network, *known.paths])
    names = columns and [name.strip() for text in columns for name in text.split(",")]
    sweep = _sweep_in(
        file,
        labels_sheet,
        scales=numbers(scales),
        network=reading.read_if_given(network),
        columns=names or None,
        prefix=prefix,
    )
    if len(sweep) < 2:
        raise ms.MultiscaleError(
            f"{file} holds one partition, and a sweep needs a column of labels for each of several "
            "scales. If it is a network, use `multiscale detect`."
        )
    truth = known.read(sweep.nodes, sweep.network)
    return presenting.present(
        ms.select(sweep, seed=seed, workers=workers, executor=executor, **keywords), truth, pictures
    )


def compare(
    context: Context,
    network: NetworkFile,
    *,
    method: Annotated[
        list[str],
        method_option(
            "LIST", "Detectors, as in rb,stability:form=linearized, or all. May be repeated."
        ),
    ] = ["isimb,stability,map,rb"],  # noqa: B006
    known: Truth,
    as_json: AsJson = False,
    output: Annotated[
        list[str] | None,
        Option("--output", "-o", metavar="PATH", help="Write the table: .csv, .tsv, .xlsx, .json."),
    ] = None,
    pictures: Pictures,
    reading: Reading,
    sweeping: Sweeping,
    selecting: Selecting,
) -> str:
    """Set the levels of several detectors side by side.

    A method's own flag, such as --optimizer, goes to each of the methods that has it.
    """
    detectors = chosen_methods(method, "detector", flags=context.meta[FLAGS])
    keywords = sweeping.keywords() | selecting.keywords()
    tables = output or []
    check_tables(tables)
    pictures.check()
    check_files([*tables, *pictures.paths, sweeping.checkpoint], [network, *known.paths])
    graph = reading.read(network)
    comparison = ms.compare(graph, detectors, truth=known.read(graph.nodes, graph), **keywords)
    files = Writer()
    for path in tables:
        files.table(path, comparison.to_frame, comparison.to_dict)
    pictures.write(files, comparison)
    if as_json:
        return files.finish(json_text(comparison.to_dict()))
    hint = "For a method's members by name: multiscale detect NETWORK -m METHOD -o levels.csv"
    return files.finish(paragraphs(comparison, files.summary() or hint))


def report(
    saved: Annotated[str, Argument(metavar="SAVED", help="A result that --save wrote.")],
    *,
    presenting: Presenting,
    known: Truth,
    pictures: Pictures,
) -> str:
    """Report a saved result, without sweeping again.

    -o report.html writes the report, and -o levels.csv the members. Without an output it prints
    the levels.
    """
    presenting.check(pictures, inputs=[saved, *known.paths])
    result = ms.load(saved)
    if not isinstance(result, ms.Result):
        raise ms.MultiscaleError(f"{saved} is a sweep without levels. Run `select` on it.")
    truth = known.read(result.nodes, result.network)
    return presenting.present(result, truth, pictures)


def _sweep_in(file: str, sheet: str | None, **options: Any) -> Any:
    from multiscale.io.results.saved import is_saved_result

    if suffix(file) != SAVED and not is_saved_result(file):
        with flags_of("labels"):
            labels = file if sheet is None else ms.read_labels(file, sheet=sheet)
            return ms.Sweep.from_labels(labels, **options)
    if needless := [f"--{name}" for name, value in options.items() if value is not None]:
        raise ms.MultiscaleError(
            f"{file} is a saved result, which holds its whole sweep. "
            f"Leave out {' and '.join(needless)}."
        )
    saved = ms.load(file)
    return saved.sweep if isinstance(saved, ms.Result) else saved
