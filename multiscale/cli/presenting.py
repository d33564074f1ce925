"""What becomes of a result: the table on the screen, and the files that were asked for."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Annotated, Any

import attrs
from typer import Option

import multiscale as ms
from multiscale.cli.flags import AsJson, Truth
from multiscale.cli.outputs import (
    Pictures,
    check_files,
    check_suffixes,
    suffix,
    written,
)
from multiscale.cli.printing import json_text, paragraphs, warn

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
    candidates: Annotated[
        bool, Option("--candidates", help="Print every plateau, and why it was kept or dropped.")
    ] = False
    truth: Truth = None
    as_json: AsJson = False
    save: Annotated[
        str | None, Option(metavar="PATH", help="Save the whole result, for select and report.")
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
        pictures.check()
        check_files([*self._paths(pictures), checkpoint], [*inputs, *(self.truth or ())])

    def present(self, result: "ms.Result", truth: list[Any] | None, pictures: Pictures) -> str:
        """Write the files, and return what to print."""
        self._write(result, truth, pictures)
        fit, fit_as_text = _fit(result, truth)
        if self.as_json:
            return json_text(result.to_dict() | fit)
        return paragraphs(
            result.table(candidates=self.candidates).text(),
            fit_as_text,
            *(_members(result) if self.members else ()),
            written(self._paths(pictures)) or self._hint(result),
        )

    def _paths(self, pictures: Pictures) -> list[str | None]:
        return [self.save, *(self.output or ()), *pictures.paths]

    def _write(self, result: "ms.Result", truth: list[Any] | None, pictures: Pictures) -> None:
        from multiscale.io.output import REPORT_SUFFIXES

        # The whole result comes first: should another file fail, the sweep is not lost.
        if self.save is not None:
            result.save(self.save)
        for path in sorted(self.output or (), key=lambda each: suffix(each) != SAVED):
            if suffix(path) == SAVED:
                result.save(path)
            elif suffix(path) in REPORT_SUFFIXES:
                ms.write_report(result, path, truth=truth)
            else:
                result.export(path)
        pictures.write(result, truth=truth)

    def _hint(self, result: "ms.Result") -> str:
        if result.levels and not self.members:
            return "For the members by name, add --members, -o levels.csv or -o report.html."
        if not result.levels and result.candidates and not self.candidates:
            return "To see why each plateau was dropped, add --candidates."
        return ""


def known_levels(
    truth: list[str] | None, nodes: Sequence[Hashable], network: "ms.Network | None"
) -> list[Any] | None:
    """Return the levels in the files and attributes that --truth names, each by node name."""
    if not truth:
        return None
    from multiscale.io.groups.labels import align_truth, named_truth
    from multiscale.io.groups.matching import first_number
    from multiscale.model.network import counted

    attributes = {} if network is None else network.attributes
    levels = []
    for source in truth:
        table = named_truth(source, attributes)
        for labels in align_truth(table, nodes, attributes):
            known = {
                node: label
                for node, label in zip(nodes, labels.tolist(), strict=True)
                if label >= 0
            }
            levels.append(known)
            groups = counted(labels.max() + 1, "group")
            warn(f"Truth {len(levels)}: {groups}, for {len(known):,} of {len(nodes):,} nodes.")
        if table.from_file and table.nodes is None and first_number(nodes) is None:
            order = ", ".join(map(str, nodes[:4]))
            warn(f"{source} names no nodes, so its lines were taken in this order: {order}, ...")
    return levels


def _fit(result: "ms.Result", truth: list[Any] | None) -> tuple[dict[str, Any], str]:
    """Return what the JSON and the text say of the truth."""
    if truth is None:
        return {}, ""
    from multiscale.io.groups.labels import align_truth
    from multiscale.levels.comparison import against_truth

    data, table = against_truth(result, align_truth(truth, result.nodes, {}))
    return {"truth": data}, table.text()


def _members(result: "ms.Result") -> Iterable[str]:
    for number, level in enumerate(result.levels, 1):
        yield "\n".join(
            f"level {number}, community {label}: {ms.Complex(members).listing()}"
            for label, members in enumerate(level.partition.communities())
        )
