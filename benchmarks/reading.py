"""Reading networks from files."""

import tempfile
from functools import partial
from pathlib import Path

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import scipy.io
import scipy.sparse as sp

import multiscale as ms
from benchmarks import inputs
from benchmarks.common import generated, print_head, print_row, seconds
from benchmarks.functions import time_both_sizes


def write_edges(network, path):
    pd.DataFrame(np.column_stack(network.edges()[:2])).to_csv(
        path, sep=" ", header=False, index=False
    )


def reading():
    """Reading an edge list, beside networkx."""
    print_head("Edges", "`read_network`", "`networkx.read_edgelist`")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "edges.txt")
        for n_nodes in (100_000, 1_000_000):
            network = generated(n_nodes)
            write_edges(network, path)
            readers = [partial(read, path) for read in (ms.read_network, nx.read_edgelist)]
            print_row(f"{network.n_edges:,}", *(f"{seconds(read)} s" for read in readers))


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
            print_row(suffix, *(f"{seconds(read)} s" for read in readers))


def file_kinds():
    """Reading one network from each kind of file."""
    time_both_sizes("File", _readers)


def _readers(n_nodes, folder):
    table = inputs.contacts(n_nodes)
    matrix, text = ms.as_network(table).adjacency, partial(table.to_csv, index=False)
    twice = pd.concat([table, table.rename(columns={"source": "target", "target": "source"})])
    writers = {
        "edges.csv": text,
        "both-ways.csv": partial(twice.to_csv, index=False),
        "decimal-commas.csv": partial(
            table.astype({"weight": float}).to_csv, index=False, sep=";", decimal=","
        ),
        "utf-16.txt": partial(text, sep="\t", encoding="utf-16"),
        **{f"edges.csv.{packing}": text for packing in ("gz", "bz2", "xz", "zip")},
        "edges.parquet": partial(table.to_parquet, index=False),
        "edges.xlsx": partial(table.to_excel, index=False),
        "matrix.npz": lambda path: sp.save_npz(path, matrix),
        "matrix.mat": lambda path: scipy.io.savemat(path, {"A": matrix}),
        "matrix.mtx": lambda path: scipy.io.mmwrite(path, matrix),
        "cells.h5ad": inputs.cells(n_nodes).write_h5ad,
    }
    for name, write in writers.items():
        write(folder / name)
    return {name: partial(ms.read_network, folder / name) for name in writers}
