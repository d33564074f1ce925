"""What becomes of a result: the table on the screen, and the files that were asked for."""

from collections.abc import Iterable
from functools import partial
from typing import Annotated, Any

import attrs
from typer import Option

import multiscale as ms
from multiscale.cli.flags import AsJson
from multiscale.cli.outputs import (
    Pictures,
    Writer,
    check_files,
    check_suffixes,
    check_tables,
    suffix,
)
from multiscale.cli.printing import json_text, paragraphs

SAVED = ".msr"


@attrs.frozen(kw_only=True)
class Presenting:
    """What to print of a result, and where to write it."""

    output: Annotated[
        list[str] | None,
        Option(
            "--output",
            "-o",
            metavar="PATH",
            help="Write the members as .csv, .tsv, .xlsx, .gmt, .graphml or .json, the report as "
            ".html, or the whole result as .msr. May be repeated.",
        ),
    ] = None
    members: Annotated[bool, Option("--members", help="Print each community's members.")] = False
    communities: Annotated[
        bool,
        Option(
            "--communities",
            help="Print the tree of the communities that last, and each level's communities.",
        ),
    ] = False
    candidates: Annotated[
        bool, Option("--candidates", help="Print every peak, and why it was kept or dropped.")
    ] = False
    as_json: AsJson = False
    save: Annotated[
        str | None, Option(metavar="PATH", help="Save the whole result, for select and report.")
    ] = None
    tree: Annotated[
        list[str] | None,
        Option(
            metavar="PATH",
            help="Write the communities that last as .csv, .tsv, .xlsx, .gmt or .json. "
            "May be repeated.",
        ),
    ] = None
    community_table: Annotated[
        str | None,
        Option(
            metavar="PATH",
            help="Write a table of each level's communities: size, support, conductance and "
            "central members.",
        ),
    ] = None
    roles: Annotated[
        str | None,
        Option(
            metavar="PATH",
            help="Write a table of each node's participation and z-score in each level.",
        ),
    ] = None

    def check(
        self, pictures: Pictures, *, inputs: Iterable[str | None], checkpoint: str | None = None
    ) -> None:
        """Refuse, before any work, an output that could not or must not be written."""
        if self.output:
            from multiscale.io.output import REPORT_SUFFIXES
            from multiscale.io.results.export import SUFFIXES

            check_suffixes(self.output, (*SUFFIXES, *REPORT_SUFFIXES, SAVED))
        if self.save is not None:
            from multiscale.io.output import check_saved_path

            check_saved_path(self.save)
        if self.tree:
            from multiscale.communities.export import SUFFIXES as TREE_SUFFIXES

            check_suffixes(self.tree, TREE_SUFFIXES)
        check_tables([self.community_table, self.roles])
        pictures.check()
        check_files([*self._paths(pictures), checkpoint], inputs)

    def present(self, result: "ms.Result", truth: list[Any] | None, pictures: Pictures) -> str:
        """Write the files, and return what to print."""
        files = self._write(result, truth, pictures)
        fit, fit_as_text = _fit(result, truth)
        if self.as_json:
            tree = {"communities": result.communities.to_dict()} if self.communities else {}
            return files.finish(json_text(result.to_dict() | fit | tree))
        text = paragraphs(
            result.table(candidates=self.candidates).text(),
            fit_as_text,
            *(_communities(result) if self.communities else ()),
            *(_members(result) if self.members else ()),
            files.summary() or self._hint(result),
        )
        return files.finish(text)

    def _paths(self, pictures: Pictures) -> list[str | None]:
        evidence = [*(self.tree or ()), self.community_table, self.roles]
        return [self.save, *(self.output or ()), *evidence, *pictures.paths]

    def _write(self, result: "ms.Result", truth: list[Any] | None, pictures: Pictures) -> Writer:
        from multiscale.io.output import REPORT_SUFFIXES

        writers = dict.fromkeys(REPORT_SUFFIXES, partial(result.write_report, truth=truth))
        files = Writer()
        # The whole result comes first: should the command be stopped, the sweep is not lost.
        files.write(self.save, result.save)
        for path in sorted(self.output or (), key=lambda each: suffix(each) != SAVED):
            write = result.save if suffix(path) == SAVED else result.export
            files.write(path, writers.get(suffix(path), write))
        if self.tree or self.community_table or self.roles:
            self._write_evidence(result, files)
        pictures.write(files, result, truth=truth)
        files.written.sort(key=self._paths(pictures).index)
        return files

    def _write_evidence(self, result: "ms.Result", files: Writer) -> None:
        from multiscale.communities import export

        for path in self.tree or ():
            files.write(path, result.communities.export)
        files.write(self.community_table, partial(export.export_community_tables, result))
        files.write(self.roles, partial(export.export_roles, result))

    def _hint(self, result: "ms.Result") -> str:
        hints = []
        if result.levels and not (self.members or self.communities):
            hints.append("For the evidence for each community, add --communities.")
        if result.levels and not self.members:
            hints.append("For the members by name, add --members, -o levels.csv or -o report.html.")
        if not result.levels and result.candidates and not self.candidates:
            hints.append("To see why each peak was dropped, add --candidates.")
        if not result.levels and result.candidates and not self.communities:
            hints.append("Single communities may still last. To list them, add --communities.")
        return "\n".join(hints)


def _fit(result: "ms.Result", truth: list[Any] | None) -> tuple[dict[str, Any], str]:
    """Return what the JSON and the text say of the truth."""
    if truth is None:
        return {}, ""
    from multiscale.io.groups.labels import align_truth
    from multiscale.levels.comparison import against_truth

    known = align_truth(truth, result.nodes, result.sweep.network_or_nodes.attributes)
    data, table = against_truth(result, known)
    return {"truth": data}, table.text()


def _communities(result: "ms.Result") -> Iterable[str]:
    yield result.communities.table().text()
    for number, level in enumerate(result.levels, 1):
        yield attrs.evolve(level.community_table(), above=[f"Level {number}:"]).text()


def _members(result: "ms.Result") -> Iterable[str]:
    for number, level in enumerate(result.levels, 1):
        yield "\n".join(
            f"level {number}, community {label}: {ms.Complex(members).listing()}"
            for label, members in zip(level.counted_labels, level.communities(), strict=True)
        )
