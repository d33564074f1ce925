"""Quality and speed of the complex finders on public interaction networks.

HiDeF needs older libraries than ours, and so an environment of its own. `make bench` builds it
and names its interpreter in HIDEF_PYTHON.
"""

import os
import random
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial, wraps
from itertools import combinations
from pathlib import Path

import igraph
import numpy as np

import multiscale as ms
from benchmarks.common import data_folder, print_head, print_row, timed

YEAST = {
    "Collins": "collins2007.txt",
    "Krogan core": "krogan2006_core.txt",
    "BioGRID": "biogrid_yeast_physical_unweighted.txt",
}
REFERENCES = {"MIPS": "mips_3_100.txt", "SGD": "sgd.txt", "CYC2008": "complexes_CYC.txt"}
# How many complexes, their least and greatest size, and their least and greatest density.
PLANTED = [(10, 6, 10, 1, 1), (50, 4, 10, 0.8, 1), (150, 3, 6, 1, 1), (60, 5, 20, 0.5, 0.9)]
# HiDeF's command at its defaults, timed after its imports so that both sides are warm.
HIDEF = """
import runpy, sys, time
import hidef.hidef_finder
started = time.perf_counter()
runpy.run_module("hidef.hidef_finder", run_name="__main__", alter_sys=True)
print(time.perf_counter() - started)
"""


def needs_data(part: Callable[[Path], None]) -> Callable[[], None]:
    """Give a benchmark the folder of interaction networks, or skip it where there is none."""

    @wraps(part)
    def run() -> None:
        if folder := data_folder():
            part(folder / "ppi")

    return run


def both_scores(scores: ms.Evaluation) -> str:
    return f"{scores['composite']:.3f} / {scores['total']:.3f}"


def within(found: ms.Complexes) -> ms.Complexes:
    """Return what the default rate keeps of complexes that were found with fdr=None."""
    return found[: sum((each.q_value or 0) <= 0.05 for each in found)]


@needs_data
def quality(folder: Path) -> None:
    """Composite / total for every finder, and the paper's table on its stand-in."""
    finders = ms.plugins().names("finder")
    baselines = [finder for finder in finders if finder != "persistent"]
    cases = [(name, file, REFERENCES) for name, file in YEAST.items()]
    cases.append(("BioPlex", "BioPlex.tsv", {"CORUM": "Corum_complexes.txt"}))
    print_head("Network", "Reference", "persistent", "with `fdr=None`", *baselines)
    for name, file, references in cases:
        network = ms.read_network(folder / file)
        found = every_list(network, baselines)
        for reference, known in references.items():
            scores = [ms.evaluate(each, folder / known) for each in found]
            print_row(name, f"{reference} ({scores[0].coverage.n_kept})", *map(both_scores, scores))
        print_row(name, "complexes found", *map(len, found))
        print_row(name, "on a rewiring", *map(len, every_list(rewired(network, 0), baselines)))
    stand_in = folder / "mips_hierarchy.tsv", folder / "mips_hierarchy.gmt"
    print(f"\n{ms.compare_finders(*stand_in, ['isimb', *finders])}")


def every_list(network: ms.Network, baselines: list[str]) -> list[ms.Complexes]:
    everything = ms.find_complexes(network, fdr=None)
    return [within(everything), everything, *(ms.find_complexes(network, b) for b in baselines)]


def rewired(network: ms.Network, seed: int) -> ms.Network:
    """Rewire with igraph, which shares no code with the finders' own decoys."""
    sources, targets, weights = network.edges()
    graph = igraph.Graph(network.n_nodes, np.column_stack([sources, targets]).tolist())
    random.seed(seed)
    graph.rewire(10 * graph.ecount())
    shuffled = np.random.default_rng(seed).permutation(weights)
    return ms.Network.from_edges(network.nodes, *np.transpose(graph.get_edgelist()), shuffled)


def planted(
    network: ms.Network, seed: int, count: int, least: int, most: int, *density: float
) -> tuple[ms.Network, list[list[int]]]:
    """Add complexes to a rewiring. Their edges weigh no more than the others."""
    rng = np.random.default_rng(seed)
    sources, targets, weights = rewired(network, seed).edges()
    ends = rng.integers(least, most + 1, count).cumsum()
    groups = [group.tolist() for group in np.split(rng.permutation(network.n_nodes), ends)[:-1]]
    chances = zip(groups, rng.uniform(*density, count), strict=True)
    pairs = [pair for group, p in chances for pair in combinations(group, 2) if rng.random() < p]
    edges = np.hstack([[sources, targets], np.transpose(pairs)])
    weights = np.append(weights, rng.choice(weights, len(pairs)))
    return ms.Network.from_edges(range(network.n_nodes), *edges, weights, repeats="max"), groups


@needs_data
def false_discoveries(folder: Path) -> None:
    """What the default finder reports of complexes planted in a rewired network."""
    print_head("Background", "Planted", "Recovered", "Reported", "False", "Small parts")
    for name in "Collins", "Krogan core":
        network = ms.read_network(folder / YEAST[name])
        for seed, (count, least, most, sparsest, densest) in enumerate(PLANTED, 1):
            graph, groups = planted(network, seed, count, least, most, sparsest, densest)
            found = ms.find_complexes(graph, seed=seed)
            pairs = ms.Overlaps.between(found, groups)
            matches = pairs.jaccard >= 0.5
            true = matches | (2 * pairs.shared > pairs.row_sizes[pairs.rows])
            n_matched, n_true = len(set(pairs.rows[matches])), len(set(pairs.rows[true]))
            kind = f"{count} of {least} to {most} nodes, density {sparsest} or more"
            recovered = len(set(pairs.columns[matches]))
            print_row(name, kind, recovered, len(found), len(found) - n_true, n_true - n_matched)


def hubs() -> None:
    """Each finder's seconds on a star."""
    sizes = 2_000, 20_000, 200_000
    stars = [ms.Network.from_edges(range(n + 1), np.zeros(n), np.arange(n) + 1) for n in sizes]
    print_head("Finder", *(f"{n:,} leaves" for n in sizes))
    for finder in ms.plugins().names("finder"):
        ms.find_complexes(stars[0], finder)
        times = [timed(partial(ms.find_complexes, star, finder))[0] for star in stars]
        print_row(finder, *(f"{seconds:.3f}" for seconds in times))


def altered(network: ms.Network) -> dict[str, ms.Network]:
    """Return a network with its weights or edges changed in several ways."""
    rng = np.random.default_rng(0)
    sources, targets, weights = network.edges()
    build = partial(ms.Network.from_edges, network.nodes, repeats="max")
    kept = rng.random(len(weights)) < 0.6
    false_ends = rng.integers(network.n_nodes, size=(2, 8 * len(weights)))
    false_weights = rng.uniform(0.05, 0.3, 8 * len(weights))
    return {
        "scores out of 1000": build(sources, targets, 1000 * weights),
        "a heavy tail, exp(10 w)": build(sources, targets, np.exp(10 * weights)),
        "noisy counts": build(sources, targets, 1 + rng.poisson(4 * weights**3)),
        "no weights": network.unweighted(),
        "60% of the edges": build(sources[kept], targets[kept], weights[kept]),
        "8 weak false edges for each": build(
            *np.hstack([[sources, targets], false_ends]), np.append(weights, false_weights)
        ),
    }


@needs_data
def weights(folder: Path) -> None:
    """Composite / total against SGD when the weights or the edges change."""
    known = ms.read_complexes(folder / "sgd.txt")
    print_head("Network", "Change", "persistent", "with `fdr=None`", "clusterone")
    for name in "Collins", "Krogan core":
        for change, network in altered(ms.read_network(folder / YEAST[name])).items():
            lists = every_list(network, ["clusterone"])
            print_row(name, change, *(both_scores(ms.evaluate(each, known)) for each in lists))


def warm_seconds(path: Path, finder: str) -> float:
    """Return the median time from the file to the complexes, after a first run."""
    times = [timed(partial(ms.find_complexes, path, finder))[0] for _ in range(4)]
    return statistics.median(times[1:])


def run_hidef(python: str, path: Path) -> tuple[float, list[list[str]]]:
    """Return HiDeF's seconds and its communities, without the root."""
    with tempfile.TemporaryDirectory() as folder:
        command = [Path(python).absolute(), "-c", HIDEF, "--g", path, "--o", "out", "--skipgml"]
        run = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True, check=True)
        rows = [line.split("\t") for line in Path(folder, "out.nodes").read_text().splitlines()]
    communities = [row[2].split() for row in rows if row[0] != "Cluster0-0"]
    return float(run.stdout.split()[-1]), communities


@needs_data
def speed(folder: Path) -> None:
    """Each finder's seconds, and HiDeF's on Collins."""
    print_head("Finder", *YEAST)
    for finder in ms.plugins().names("finder"):
        times = [warm_seconds(folder / file, finder) for file in YEAST.values()]
        print_row(finder, *(f"{seconds:.3f}" for seconds in times))
    if hidef := os.environ.get("HIDEF_PYTHON"):
        collins = folder / YEAST["Collins"]
        runs = {
            "HiDeF": run_hidef(hidef, collins),
            "persistent": (
                warm_seconds(collins, "persistent"),
                ms.find_complexes(collins),
            ),
        }
        print_head("On Collins", "Seconds", *REFERENCES)
        for name, (seconds, found) in runs.items():
            scores = [ms.evaluate(found, folder / r, network=collins) for r in REFERENCES.values()]
            print_row(name, f"{seconds:.3f}", *map(both_scores, scores))
