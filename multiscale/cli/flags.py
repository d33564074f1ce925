"""The options for reading a network, sweeping it and selecting its levels."""

from typing import Annotated, Any

import attrs
from typer import Argument, Option

import multiscale as ms
from multiscale.cli.methods import one_method

NetworkFile = Annotated[
    str, Argument(metavar="NETWORK", help="A network file in any usual format; - is stdin.")
]
AsJson = Annotated[bool, Option("--json", help="Print JSON, and nothing else.")]
Seed = Annotated[int, Option(metavar="N", help="The same seed gives the same answer.")]
Workers = Annotated[int | None, Option(metavar="N", help="Cores to use; all by default.")]
Executor = Annotated[
    str | None,
    Option("--executor", "--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler."),
]


def given(values: Any) -> dict[str, Any]:
    """Return the options of a group that have a value, so that the API's defaults hold."""
    return {name: value for name, value in attrs.asdict(values).items() if value is not None}


def numbers(text: str | None) -> list[float] | None:
    """Read the value of --scales."""
    try:
        return None if text is None else [float(each) for each in text.replace(",", " ").split()]
    except ValueError:
        raise ms.MultiscaleError(
            f"--scales takes numbers with commas between them, such as 0.5,1,2, not {text!r}."
        ) from None


@attrs.frozen(kw_only=True)
class Reading:
    """How to read a network file."""

    format: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="The network's format, such as edgelist, matrix or pajek; detected by default.",
        ),
    ] = None
    source: Annotated[
        str | None,
        Option(metavar="COLUMN", help="The column of one end, by name or by number from 1."),
    ] = None
    target: Annotated[str | None, Option(metavar="COLUMN", help="That of the other end.")] = None
    weight: Annotated[
        str | None, Option(metavar="COLUMN", help="The column or attribute of the weights.")
    ] = None
    no_weight: Annotated[bool, Option("--no-weight", help="Count each row as 1.")] = False
    min_weight: Annotated[
        float | None, Option(metavar="NUMBER", help="Drop the edges that weigh less.")
    ] = None
    directed: Annotated[
        bool | None,
        Option(
            "--directed/--undirected",
            help="Whether edges have a direction; by default only if the format says so.",
        ),
    ] = None
    header: Annotated[
        bool | None,
        Option("--header/--no-header", help="Whether the first row names the columns."),
    ] = None
    two_mode: Annotated[
        bool | None,
        Option(
            "--two-mode/--one-mode",
            help="Whether sources and targets, or rows and columns, are two kinds of node.",
        ),
    ] = None
    repeats: Annotated[
        str | None,
        Option(metavar="RULE", help="What repeated edges weigh: sum, max, mean, or 1 with once."),
    ] = None
    interactions: Annotated[
        str | None,
        Option(metavar="KIND", help="BioGRID's rows to keep: physical (default), genetic or all."),
    ] = None
    neighbors_key: Annotated[
        str | None, Option(metavar="KEY", help="An AnnData's neighbour graph, as in Scanpy.")
    ] = None
    sheet: Annotated[
        str | None, Option(metavar="NAME", help="The workbook's sheet, by name or number from 1.")
    ] = None
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="The text's encoding, such as cp932.")
    ] = None

    def read(self, path: str) -> "ms.Network":
        """Return the network in a file."""
        options = given(self)
        if not options.pop("no_weight"):
            return ms.read_network(path, **options)
        if self.weight is None:
            return ms.read_network(path, weight=None, **options)
        if self.min_weight is None:
            raise ms.MultiscaleError("--weight and --no-weight contradict each other. Give one.")
        return ms.read_network(path, **options).unweighted()

    def read_if_given(self, path: str | None) -> "ms.Network | None":
        """Return the network that --network names, if it names one."""
        if path is None and self != Reading():
            raise ms.MultiscaleError(
                "Options such as --format and --weight say how to read --network. Give that too."
            )
        return None if path is None else self.read(path)


@attrs.frozen(kw_only=True)
class Sweeping:
    """How to run a sweep."""

    scales: Annotated[
        str | None,
        Option(metavar="LIST", help="Scales in the method's unit, as 0.5,1,2; found by default."),
    ] = None
    n_scales: Annotated[
        int | None, Option(metavar="N", help="Scales in the automatic range; by default 30 to 128.")
    ] = None
    tries: Annotated[
        int | None, Option(metavar="N", help="Runs per scale; by default set by the size.")
    ] = None
    seed: Seed = 0
    workers: Workers = None
    executor: Executor = None
    checkpoint: Annotated[
        str | None,
        Option(metavar="PATH", help="Keep finished scales here. The same command resumes."),
    ] = None

    def keywords(self) -> dict[str, Any]:
        """Return the keywords of `multiscale.sweep`."""
        return given(self) | {"scales": numbers(self.scales)}


@attrs.frozen(kw_only=True)
class Selecting:
    """How to pick the levels."""

    rule: Annotated[
        str,
        Option(
            metavar="default|paper",
            show_default=False,
            help="Keep robust peaks that beat chance, or use Jiao and Jin's rule without a test.",
        ),
    ] = "default"
    metric: Annotated[
        str | None,
        Option(metavar="NAME", help="How partitions are compared; by default the rule's own."),
    ] = None
    significance: Annotated[
        float, Option(metavar="P", help="The greatest p-value that a level may have.")
    ] = 0.01

    def keywords(self) -> dict[str, Any]:
        """Return the keywords of `multiscale.select`."""
        metric = None if self.metric is None else one_method([self.metric], "metric")
        return {"rule": self.rule, "metric": metric, "significance": self.significance}
