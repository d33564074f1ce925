"""Every other public function, on a small network and on a large one."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import igraph
import networkx as nx
import numpy as np
import pandas as pd

import multiscale as ms
from benchmarks.common import generated, print_head, print_row, timed


def write_edges(network, path):
    pd.DataFrame(np.column_stack(network.edges()[:2])).to_csv(
        path, sep=" ", header=False, index=False
    )


def tasks(network, folder):
    """Return the calls to time by name. Later ones read what earlier ones wrote."""
    result, edges, saved = ms.detect(network), folder / "edges.txt", folder / "result.msr"
    fine, coarse = (result.levels[index].partition for index in (0, -1))
    labels = [partition.labels for partition in result.sweep.partitions]
    complexes = ms.find_complexes(network, "clusterone")
    write_edges(network, edges)
    graph = nx.from_scipy_sparse_array(network.adjacency)

    def command(*arguments):
        line = [sys.executable, "-m", "multiscale", *arguments]
        return partial(subprocess.run, line, check=True, capture_output=True)

    calls = {name: partial(ms.method(name), fine, coarse) for name in ms.plugins().names("metric")}
    calls |= {
        "read_network": partial(ms.read_network, edges),
        "as_network(networkx)": partial(ms.as_network, graph),
        "select": partial(ms.select, result.sweep),
        'select(rule="paper")': partial(ms.select, result.sweep, rule="paper"),
        "Sweep.from_labels": partial(ms.Sweep.from_labels, labels),
        "score_levels": partial(ms.score_levels, result, [fine, coarse]),
        "compare(rb, cpm)": partial(ms.compare, network, ["rb", "cpm"]),
        "to_frame": result.to_frame,
        "links": result.links,
        "save": partial(result.save, saved),
        "load": partial(ms.load, saved),
    }
    for suffix in ("csv", "xlsx", "gmt", "graphml", "json"):
        calls[f"export(.{suffix})"] = partial(result.export, folder / f"levels.{suffix}")
    for finder in ms.plugins().names("finder"):
        calls[f"find_complexes({finder})"] = partial(ms.find_complexes, network, finder)
    return calls | {
        "read_network(.graphml)": partial(ms.read_network, folder / "levels.graphml"),
        "read_labels": partial(ms.read_labels, folder / "levels.csv"),
        "read_complexes": partial(ms.read_complexes, folder / "levels.gmt"),
        "evaluate": partial(ms.evaluate, complexes, fine.communities()),
        "write_report": partial(ms.write_report, result, folder / "report.html"),
        "multiscale detect": command("detect", edges),
        "multiscale select": command("select", saved),
        "multiscale compare": command("compare", edges, "-m", "rb,cpm"),
        "multiscale complexes": command("complexes", edges, "-o", folder / "found.txt"),
        "multiscale evaluate": command("evaluate", folder / "found.txt", folder / "levels.gmt"),
        "multiscale report": command("report", saved, "-o", folder / "again.html"),
    }


def functions():
    """Seconds for each function and command."""
    print_head("Call", "1,000 nodes", "100,000 nodes")
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        small, large = tasks(generated(1000), Path(one)), tasks(generated(100_000), Path(other))
        for name, call in small.items():
            _seconds(call)  # Warms up.
            print_row(f"`{name}`", _seconds(call), _seconds(large[name]))


def reading():
    """Reading an edge list, beside networkx."""
    print_head("Edges", "`read_network`", "`networkx.read_edgelist`")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "edges.txt")
        for n_nodes in (100_000, 1_000_000):
            network = generated(n_nodes)
            write_edges(network, path)
            readers = [partial(read, path) for read in (ms.read_network, nx.read_edgelist)]
            print_row(f"{network.n_edges:,}", *(f"{_seconds(read)} s" for read in readers))


def graph_formats():
    """Reading GraphML and GML of 200,000 weighted edges, beside igraph."""
    print_head("Format", "`read_network`", "igraph")
    network = generated(20_000)
    graph = igraph.Graph(np.column_stack(network.edges()[:2]).tolist())
    graph.vs["name"] = [f"v{index}" for index in range(graph.vcount())]
    graph.es["weight"] = np.random.default_rng(0).random(graph.ecount()).tolist()
    with tempfile.TemporaryDirectory() as folder:
        for suffix in ("graphml", "gml"):
            graph.write(path := f"{folder}/graph.{suffix}")
            readers = [partial(read, path) for read in (ms.read_network, igraph.read)]
            print_row(suffix, *(f"{_seconds(read)} s" for read in readers))


def _seconds(call):
    try:
        return f"{timed(call)[0]:.3f}"
    except ms.MultiscaleError:
        return "refused"
