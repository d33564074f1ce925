"""The whole default `detect` on large networks, and the command on a small one."""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import multiscale as ms
from benchmarks.common import generated, measure, print_head, print_row, real, timed

COLUMNS = ("Method", "Network", "Nodes", "Edges", "Tries", "Whole run", "Selection", "Levels")


def default_detect(method, network):
    ms.detect(ms.datasets.h_network().network, method)

    def work():
        result = ms.detect(network, method)
        levels = "; ".join(f"{level.n_communities:,}" for level in result.levels) or "none"
        return (
            result.sweep.tries,
            f"{result.seconds / result.sweep.seconds:.0%} of the sweep",
            levels,
        )

    return work


def report(method, name, network):
    run = measure(default_detect, method, network)
    tries, *rest = run.answer
    print_row(method, name, f"{network.n_nodes:,}", f"{network.n_edges:,}", tries, run, *rest)


def large():
    """RB from ten thousand edges to ten million."""
    print_head(*COLUMNS)
    for n_nodes in (1000, 10_000, 100_000, 1_000_000):
        report("rb", "LFR", generated(n_nodes))
    for name, network in real(Cora="labelled/cora_full.edges", DBLP="labelled/dblp.csv.gz").items():
        report("rb", name, network)


def walks():
    """Map and Stability beside RB, on large networks."""
    print_head(*COLUMNS)
    networks = real(BioPlex="ppi/BioPlex.tsv", DBLP="labelled/dblp.csv.gz")
    for name, network in networks.items():
        for method in ("rb", "map", "stability"):
            report(method, name, network)


def dense():
    """ISIMB on BioGRID."""
    print_head(*COLUMNS)
    for name, network in real(BioGRID="ppi/biogrid_yeast_physical_unweighted.txt").items():
        report("isimb", name, network)


def startup():
    """Whole processes on small work."""

    def seconds(*arguments, **variables):
        command, environment = [sys.executable, *arguments], os.environ | variables
        return timed(
            lambda: subprocess.run(command, env=environment, capture_output=True, check=True)
        )[0]

    print_head("Process", "Seconds")
    with tempfile.TemporaryDirectory() as folder:
        karate = Path(folder, "karate.txt")
        np.savetxt(karate, np.column_stack(ms.datasets.karate().network.edges()[:2]), "%d")
        commands = {
            "`import multiscale`": ["-c", "import multiscale"],
            "`multiscale --help`": ["-m", "multiscale", "--help"],
            "`multiscale plugins`": ["-m", "multiscale", "plugins"],
        }
        for method in ms.plugins().names("detector"):
            command = ["-m", "multiscale", "detect", karate, "-m", method]
            commands[f"`multiscale detect karate.txt -m {method}`"] = command
        for title, command in commands.items():
            print_row(title, f"{statistics.median(seconds(*command) for _ in range(5)):.2f}")
        first = seconds("-m", "multiscale", "detect", karate, NUMBA_CACHE_DIR=folder)
        print_row("The first `detect`, which compiles", f"{first:.1f}")
