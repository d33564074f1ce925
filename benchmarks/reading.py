"""Time to read large files, in CPU seconds: edge lists by size, GraphML and GML beside igraph."""

import random
import tempfile
import time
from pathlib import Path

import igraph
import numpy as np
import pandas as pd

import multiscale as ms


def seconds(read, path, runs=3):
    """Return the least CPU time of a few runs."""
    times = []
    for _ in range(runs):
        start = time.process_time()
        read(str(path))
        times.append(time.process_time() - start)
    return min(times)


def edge_lists(folder):
    rng = np.random.default_rng(0)
    for size in (10**6, 10**7):
        table = pd.DataFrame(rng.integers(size // 10, size=(size, 2)))
        table.to_csv(path := folder / "edges.txt", sep=" ", header=False, index=False)
        print(f"edge list of {size:,}: {seconds(ms.read_network, path):.2f}")


def graph_formats(folder):
    random.seed(0)
    graph = igraph.Graph.Erdos_Renyi(n=20_000, m=200_000)
    graph.vs["name"] = [f"v{index}" for index in range(graph.vcount())]
    graph.es["weight"] = [random.random() for _ in graph.es]
    for suffix in ("graphml", "gml"):
        graph.write(str(path := folder / f"graph.{suffix}"))
        ours, theirs = seconds(ms.read_network, path), seconds(igraph.read, path)
        print(f"{suffix} of 200,000: {ours:.2f}, igraph {theirs:.2f}, ratio {ours / theirs:.1f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        edge_lists(Path(name))
        graph_formats(Path(name))
