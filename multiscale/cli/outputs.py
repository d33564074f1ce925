"""The files that a command is asked to write: checked before the work, written after it."""

from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Annotated, Any

import attrs
from typer import Option

import multiscale as ms
from multiscale.cli.printing import json_text
from multiscale.errors import unknown

OVERVIEW = "overview"


@attrs.frozen(kw_only=True)
class Pictures:
    """The picture and the report to write."""

    plot: Annotated[
        str | None, Option(metavar="PATH", help="Draw a picture, as .png, .svg or .pdf.")
    ] = None
    plot_kind: Annotated[
        str,
        Option(
            metavar="KIND",
            help="What --plot draws: overview or, of levels, sweep, nvi, alluvial or network.",
        ),
    ] = OVERVIEW
    report: Annotated[
        str | None, Option(metavar="PATH", help="Write a report: one HTML file that works offline.")
    ] = None

    @property
    def paths(self) -> list[str | None]:
        """The files to write, with None for each that was not asked for."""
        return [self.plot, self.report]

    def check(self, *, of_levels: bool = True) -> None:
        """Refuse a picture or a report that could not be made."""
        from multiscale.io.output import REPORT_SUFFIXES

        check_suffixes([self.report], REPORT_SUFFIXES)
        if self.plot is not None:
            from multiscale.plot.saving import KINDS, check_picture_path

            kinds = KINDS if of_levels else [OVERVIEW]
            if self.plot_kind not in kinds:
                raise unknown("kind of picture", self.plot_kind, kinds)
            check_picture_path(self.plot)
        elif self.plot_kind != OVERVIEW:
            raise ms.MultiscaleError("--plot-kind needs a file to draw in. Add --plot PATH.")

    def write(self, subject: Any, *, truth: Any = None) -> None:
        """Write what was asked for. For complexes, the truth is their evaluation."""
        if self.report is not None:
            ms.write_report(subject, self.report, truth=truth)
        if self.plot is not None:
            from multiscale.plot import save_picture

            save_picture(subject, self.plot, kind=self.plot_kind, truth=truth)


def check_files(outputs: Iterable[str | None], inputs: Iterable[str | None]) -> None:
    """Refuse outputs that cannot be written or would replace an input, and stdin read twice."""
    from multiscale.io.files import STDIN
    from multiscale.io.output import check_outputs

    outputs, inputs = list(outputs), list(inputs)
    if inputs.count(STDIN) > 1:
        raise ms.MultiscaleError("Standard input (-) can hold only one input. Name a file.")
    if STDIN in outputs:
        raise ms.MultiscaleError("An output needs a file's name, not -. To pipe, use --json.")
    check_outputs(outputs, inputs)


def check_suffixes(paths: Iterable[str | None], suffixes: Collection[str]) -> None:
    """Refuse an output whose suffix names no format."""
    from multiscale.io.output import output_suffix

    for path in paths:
        if path is not None:
            output_suffix(path, suffixes)


def suffix(path: str) -> str:
    """Return the suffix that names an output's format."""
    return Path(path).suffix.lower()


def check_tables(paths: Iterable[str | None]) -> None:
    """Refuse an output that `write_table` has no format for."""
    from multiscale.io.output import TABLE_SUFFIXES

    check_suffixes(paths, (*TABLE_SUFFIXES, ".json"))


def write_table(path: str, frame: Callable[[], Any], data: Callable[[], Any]) -> None:
    """Write the `data` as JSON, or the `frame` as a table, by the path's suffix."""
    from multiscale.io import output

    if suffix(path) == ".json":
        with output.atomic(path) as draft:
            draft.write_text(json_text(data()) + "\n")
    else:
        output.write_table(frame(), path)


def written(paths: Iterable[str | None]) -> str:
    """Say which files were written; empty if none was."""
    names = [path for path in paths if path is not None]
    return f"Wrote {', '.join(names)}" if names else ""
