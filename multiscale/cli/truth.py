"""The options for reading known groups."""

import re
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Any

import attrs
from typer import Option

import multiscale as ms
from multiscale.cli.printing import warn

Sheet = Annotated[str | None, Option(metavar="NAME", help="Its sheet, by name or number from 1.")]
Encoding = Annotated[str | None, Option(metavar="NAME", help="Its encoding, such as cp932.")]


@contextmanager
def flags_of(what: str) -> Iterator[None]:
    """Make errors name the flags of this input, such as --truth-sheet, and not the network's."""
    try:
        yield
    except ms.MultiscaleError as error:
        message = re.sub(r"\w+ \(--(sheet|encoding)\)", rf"--{what}-\1", str(error))
        message = message.partition(" Give it to `read_")[0]
        raise ms.MultiscaleError(
            re.sub(r'format="(\w+)"', rf"--{what}-format \1", message)
        ) from None


@attrs.frozen(kw_only=True)
class Truth:
    """Known levels to score against."""

    truth: Annotated[
        list[str] | None,
        Option(
            metavar="FILE|ATTRIBUTE",
            help="Known labels to score against: a file or a node attribute. Repeat for more "
            "levels.",
        ),
    ] = None
    truth_sheet: Sheet = None
    truth_encoding: Encoding = None

    @property
    def paths(self) -> list[str]:
        """What --truth names, which no output may replace."""
        return self.truth or []

    def read(self, nodes: Sequence[Hashable], network: "ms.Network | None") -> list[Any] | None:
        """Return a table of labels for each --truth, and say what they cover."""
        if not self.truth:
            return None
        from multiscale.io.groups.labels import align_truth, named_labels
        from multiscale.io.groups.matching import first_number
        from multiscale.model.wording import counted

        attributes = {} if network is None else network.attributes
        with flags_of("truth"):
            how = self.truth_sheet, self.truth_encoding
            tables = [named_labels(name, attributes, *how) for name in self.truth]
        for number, labels in enumerate(align_truth(tables, nodes, attributes), 1):
            groups, covered = counted(labels.max() + 1, "group"), (labels >= 0).sum()
            warn(f"Truth {number}: {groups}, for {covered:,} of {len(nodes):,} nodes.")
        for name, table in zip(self.truth, tables, strict=True):
            if table.from_file and table.nodes is None and first_number(nodes) is None:
                order = ", ".join(map(str, nodes[:4]))
                warn(f"{name} names no nodes, so its lines were taken in this order: {order}, ...")
        return tables
