"""The files that a command is asked to write: checked before the work, written after it."""

from collections.abc import Callable, Collection, Iterable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import attrs
from typer import Option

import multiscale as ms
from multiscale.cli.printing import PartlyWrittenError, json_text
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
            help="What --plot draws: overview, or sweep, nvi, alluvial, network, table or tree.",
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

    def write(self, files: "Writer", subject: Any, *, truth: Any = None) -> None:
        """Write what was asked for. For complexes, the truth is their evaluation."""
        files.write(self.report, lambda path: ms.write_report(subject, path, truth=truth))
        if self.plot is not None:
            from multiscale.plot import save_picture

            files.write(self.plot, partial(save_picture, subject, kind=self.plot_kind, truth=truth))


@attrs.define
class Writer:
    """Writes a command's files, so that one that is refused does not cost the others."""

    written: list[str] = attrs.Factory(list)
    refusals: list[str] = attrs.Factory(list)

    def write(self, path: str | None, write: Callable[[str], None]) -> None:
        """Write one file, if it was asked for."""
        if path is None:
            return
        try:
            write(path)
        except ms.MultiscaleError as error:
            self.refusals.append(f"{path} was not written: {error}")
        else:
            self.written.append(path)

    def table(self, path: str | None, frame: Callable[[], Any], data: Callable[[], Any]) -> None:
        """Write the `data` as JSON, or the `frame` as a table, by the path's suffix."""
        from multiscale.io.output import write_table, write_text

        if suffix(path or "") == ".json":
            self.write(path, lambda to: write_text(json_text(data()) + "\n", to))
        else:
            self.write(path, lambda to: write_table(frame(), to))

    def summary(self) -> str:
        """Say which files were written; empty if none was."""
        return f"Wrote {', '.join(self.written)}" if self.written else ""

    def finish(self, answer: str) -> str:
        """Return the command's answer, or fail with it if a file was refused."""
        if self.refusals:
            raise PartlyWrittenError("\n".join(self.refusals), answer)
        return answer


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
    """Refuse an output that `Writer.table` has no format for."""
    from multiscale.io.output import TABLE_SUFFIXES

    check_suffixes(paths, (*TABLE_SUFFIXES, ".json"))
