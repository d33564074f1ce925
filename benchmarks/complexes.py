"""Quality and speed of the complex finders on public interaction networks.

HiDeF needs older libraries than ours, and so an environment of its own. `make bench` builds it
and names its interpreter in HIDEF_PYTHON.
"""

import os
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path

import numpy as np

import multiscale as ms
from benchmarks.common import data_folder, print_head, print_row, timed

YEAST = {
    "Collins": "collins2007.txt",
    "Krogan core": "krogan2006_core.txt",
    "BioGRID": "biogrid_yeast_physical_unweighted.txt",
}
REFERENCES = {"MIPS": "mips_3_100.txt", "SGD": "sgd.txt", "CYC2008": "complexes_CYC.txt"}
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


def both_scores(scores: ms.Evaluation | None) -> str:
    return "refused" if scores is None else f"{scores['composite']:.3f} / {scores['total']:.3f}"


@needs_data
def quality(folder: Path) -> None:
    """Composite / total for every finder, and the paper's table on its stand-in."""
    finders = ms.plugins().names("finder")
    cases = [(name, file, REFERENCES) for name, file in YEAST.items()]
    cases.append(("BioPlex", "BioPlex.tsv", {"CORUM": "Corum_complexes.txt"}))
    print_head("Network", "Reference", *finders)
    for name, file, references in cases:
        network = ms.read_network(folder / file)
        found = [ms.find_complexes(network, finder) for finder in finders]
        for reference, known in references.items():
            scores = [ms.evaluate(each, folder / known) for each in found]
            print_row(name, f"{reference} ({scores[0].coverage.n_kept})", *map(both_scores, scores))
        print_row(name, "complexes found", *map(len, found))
    stand_in = folder / "mips_hierarchy.tsv", folder / "mips_hierarchy.gmt"
    print(f"\n{ms.compare_finders(*stand_in, ['isimb', *finders])}")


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
    known, finders = ms.read_complexes(folder / "sgd.txt"), ["persistent", "clusterone"]
    print_head("Network", "Change", *finders)
    for name in "Collins", "Krogan core":
        for change, network in altered(ms.read_network(folder / YEAST[name])).items():
            table = ms.compare_finders(network, known, finders)
            print_row(name, change, *(both_scores(row.scores) for row in table))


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
