"""Redraw Figures 2, 3, 4 and 6 of Jiao and Jin (2019), and test what the paper says of them.

Usage: python examples/reproduce_paper.py [FOLDER]

The paper is doi:10.18280/jesa.520105. The H15-2 network is labelled/h15-2.net in the folder that
MULTISCALE_DATA names; without that folder, one is generated.
"""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import networkx as nx
import numpy as np
from matplotlib.figure import Figure

import multiscale as ms
from multiscale.datasets import Dataset

NAMES = {"isimb": "ISIMB", "stability": "Stability", "map": "Map", "rb": "RB"}
RULES = ("default", "paper")
READING = """\
A partition is "found" if the sweep holds it exactly (NMI 1), and is "stable" if it is selected as
a level. It "lasts" for the scales at which it is found, which are evenly spaced on each method's
own axis. The paper does not give its scales, so how long a partition lasts may differ from it."""


class Claim(NamedTuple):
    paper: str
    measured: str
    agrees: bool


def h15_2() -> Dataset:
    """Return the published network if it is at hand, or else a generated one."""
    folder = os.environ.get("MULTISCALE_DATA")
    if not folder:
        print("H15-2 is generated, since MULTISCALE_DATA is not set.")
        return ms.datasets.h_network()
    print("H15-2 is read from labelled/h15-2.net.")
    network = ms.read_network(Path(folder, "labelled", "h15-2.net"))
    # The file lists its nodes community by community.
    truth = [ms.Partition(np.arange(256) // size, network.nodes) for size in (16, 64)]
    return Dataset(network, tuple(truth))


def lasts(result: ms.Result, known: ms.Partition) -> int:
    """Count the scales at which the sweep gives exactly this partition."""
    return result.sweep.partitions.count(known)


def counts(result: ms.Result) -> list[int]:
    return [level.n_communities for level in result.levels]


def nested_claims(comparison: ms.Comparison, dataset: Dataset) -> Iterator[Claim]:
    """Every method finds both levels."""
    fine, coarse = (known.n_communities for known in dataset.truth)
    for method, name in NAMES.items():
        partitions = comparison[method].sweep.partitions
        best = [max(ms.score(each, known, "nmi") for each in partitions) for known in dataset.truth]
        yield Claim(
            f"{name} finds the {fine}-way and the {coarse}-way partition",
            f"its best NMI is {best[0]:.4f} and {best[1]:.4f}",
            all(lasts(comparison[method], known) for known in dataset.truth),
        )


def longer(comparison: ms.Comparison, method: str, one: ms.Partition, other: ms.Partition) -> Claim:
    """Under a method, one partition lasts longer than another."""
    first, second = lasts(comparison[method], one), lasts(comparison[method], other)
    return Claim(
        f"under {NAMES[method]}, {one.n_communities}-way outlasts {other.n_communities}-way",
        f"{first} scales against {second}",
        first > second,
    )


def h_claims(comparison: ms.Comparison, dataset: Dataset) -> Iterator[Claim]:
    fine, coarse = dataset.truth
    yield from nested_claims(comparison, dataset)
    # Sweeps differ in their number of scales, so methods are compared by the share of their own.
    shares = {
        name: lasts(comparison[method], fine) / len(comparison[method].sweep)
        for method, name in NAMES.items()
    }
    yield Claim(
        "of the four methods, ISIMB keeps the 16-way partition longest",
        "of each sweep, " + ", ".join(f"{name} {share:.0%}" for name, share in shares.items()),
        all(shares["ISIMB"] > share for name, share in shares.items() if name != "ISIMB"),
    )
    yield longer(comparison, "isimb", fine, coarse)
    for method in ("stability", "rb"):
        yield longer(comparison, method, coarse, fine)


def lfr_claims(comparison: ms.Comparison, dataset: Dataset) -> Iterator[Claim]:
    fine, coarse = dataset.truth
    yield from nested_claims(comparison, dataset)
    yield longer(comparison, "isimb", fine, coarse)
    for method in ("stability", "map", "rb"):
        yield longer(comparison, method, coarse, fine)


def karate_claims(comparison: ms.Comparison, dataset: Dataset) -> Iterator[Claim]:
    for method, stated in {"isimb": [4, 2], "stability": [2], "map": [], "rb": [4, 2]}.items():
        found = counts(comparison[method])
        yield Claim(
            f"the stable partitions of {NAMES[method]} have {stated or 'no'} communities",
            f"its levels have {found or 'no'} communities",
            found == stated,
        )
    for method, stated_nmi in {"isimb": 1, "rb": 0.8372}.items():
        halves = partition_of(comparison[method], 2)
        nmi = ms.score(halves, dataset.truth[0], "nmi")
        yield Claim(
            f"the 2-way partition of {NAMES[method]} has NMI {stated_nmi} with the factions",
            f"its {halves.n_communities}-way partition has NMI {nmi:.4f}",
            halves.n_communities == 2 and round(nmi, 4) == stated_nmi,
        )
    graph = nx.from_scipy_sparse_array(dataset.network.adjacency)
    four, two = (partition_of(comparison["isimb"], count) for count in (4, 2))
    measures = {"modularity": nx.community.modularity, "partition density": partition_density}
    for name, measure in measures.items():
        values = [measure(graph, partition.communities()) for partition in (four, two)]
        yield Claim(
            f"ISIMB's 4-way partition has a higher {name} than its 2-way partition",
            f"{values[0]:.3f} ({four.n_communities}-way) against {values[1]:.3f}",
            values[0] > values[1],
        )


def partition_of(result: ms.Result, count: int) -> ms.Partition:
    """Return the level with this many communities, or else the sweep's nearest partition."""
    levels = [level.partition for level in result.levels if level.n_communities == count]
    return levels[0] if levels else result.sweep.nearest(n_communities=count)


def partition_density(graph: nx.Graph, communities: list[set]) -> float:
    """Return the partition density of Ahn, Bagrow and Lehmann (2010)."""
    sizes = [(len(nodes), graph.subgraph(nodes).number_of_edges()) for nodes in communities]
    terms = [m * (m - n + 1) / ((n - 2) * (n - 1)) for n, m in sizes if n > 2]
    return 2 * sum(terms) / graph.number_of_edges()


def selection_claims(results: dict[str, ms.Result]) -> Iterator[Claim]:
    for network, stated in {"H15-2": [16, 4], "LFR": [40, 20], "Karate": [4, 2]}.items():
        for rule in RULES:
            found = counts(ms.select(results[network].sweep, rule=rule))
            yield Claim(
                f"on {network}, selection from ISIMB's sweep gives {stated} communities",
                f"rule={rule!r} gives {found}",
                found == stated,
            )


def draw_selection(results: dict[str, ms.Result], path: Path) -> None:
    """Draw each sweep with the levels that each rule selects from it."""
    figure = Figure(figsize=(15, 9), layout="constrained")
    for row, rule in zip(figure.subplots(2, 3), RULES, strict=True):
        for ax, (network, result) in zip(row, results.items(), strict=True):
            ms.plot.sweep(ms.select(result.sweep, rule=rule), ax=ax)
            ax.set_title(f"{network}, by ISIMB and the {rule} rule", loc="left")
    figure.savefig(path, dpi=150)


def show(heading: str, claims: Iterator[Claim]) -> list[bool]:
    """Print claims beside what was measured, and return whether each agrees."""
    print(f"\n{heading}")
    verdicts = []
    for claim in claims:
        print(f"  {'agrees ' if claim.agrees else 'DIFFERS'}  paper: {claim.paper}")
        print(f"           here:  {claim.measured}")
        verdicts.append(claim.agrees)
    return verdicts


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    print(READING)
    cases = [
        (2, "H15-2", h15_2(), h_claims),
        (3, "LFR", ms.datasets.nested_lfr(), lfr_claims),
        (4, "Karate", ms.datasets.karate(), karate_claims),
    ]
    verdicts, isimb = [], {}
    for number, name, dataset, claims in cases:
        comparison = ms.compare(dataset.network, list(NAMES), truth=dataset.truth)
        ms.plot.save_picture(comparison, folder / f"figure{number}.png")
        verdicts += show(f"Figure {number}: {name}", claims(comparison, dataset))
        isimb[name] = comparison["isimb"]
    draw_selection(isimb, folder / "figure6.png")
    verdicts += show("Figure 6: selection", selection_claims(isimb))
    print(f"\n{sum(verdicts)} of {len(verdicts)} checks agree. The figures are in {folder}.")


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "figures"))
