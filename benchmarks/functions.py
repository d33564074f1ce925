"""Every other public function and command, on a small input and on a large one."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import attrs
import networkx as nx

import multiscale as ms
from benchmarks import inputs
from benchmarks.common import print_head, print_row, seconds

SIZES = 1000, 100_000
# Each is run in a folder that holds the inputs. Later ones read what earlier ones wrote.
COMMANDS = """
detect edges.csv --save saved.msr -o levels.gmt
detect edges.csv -m map
detect edges.csv -m stability
detect purchases.csv --two-mode --plot table.png --plot-kind table
detect cells.h5ad -o cells.csv
select saved.msr
select saved.msr --communities --tree tree.csv --community-table table.csv --roles roles.csv
compare edges.csv -m rb,cpm
complexes edges.csv -o found.txt --report found.html
evaluate found.txt levels.gmt
report saved.msr -o report.html
"""


def calls(n_nodes, folder):
    """Return the calls to time by name. Later ones read what earlier ones wrote."""
    table = inputs.contacts(n_nodes)
    network, graph = ms.as_network(table), nx.from_pandas_edgelist(table, edge_attr=True)
    result = ms.detect(network)
    return {
        "as_network(DataFrame)": partial(ms.as_network, table),
        "as_network(networkx)": partial(ms.as_network, graph),
        **_finding_levels(result),
        **_using_levels(result, folder),
        **_other_networks(n_nodes, folder),
        **_complexes(result, folder),
    }


def _finding_levels(result):
    network, sweep = result.network, result.sweep
    labels = [partition.labels for partition in sweep.partitions]
    unseen = int(sweep.n_communities[len(sweep) // 4]) - 1
    detectors = ("rb", "cpm", "map", "stability")
    return {f"detect({name})": partial(ms.detect, network, name) for name in detectors} | {
        "select": partial(ms.select, sweep),
        'select(rule="paper")': partial(ms.select, sweep, rule="paper"),
        "Sweep.from_labels": partial(ms.Sweep.from_labels, labels),
        "select(imported)": partial(ms.select, ms.Sweep.from_labels(labels, sweep.scales, network)),
        "sweep.nearest": partial(sweep.nearest, n_communities=unseen),
    }


def _using_levels(result, folder):
    level, saved = result.levels[0], folder / "result.msr"
    truth = [each.partition for each in result.levels]
    exports = ("csv", "xlsx", "gmt", "graphml", "json")
    return {
        "score": partial(ms.score, level, level.communities()),
        "score_levels": partial(ms.score_levels, result, truth),
        # A result keeps its tree, so each of these gets a copy without one.
        "communities": lambda: attrs.evolve(result).communities,
        "write_report": lambda: attrs.evolve(result).write_report(folder / "report.html"),
        "communities.export(.csv)": partial(result.communities.export, folder / "tree.csv"),
        "community_frame": level.community_frame,
        "roles": level.roles,
        "to_frame": result.to_frame,
        "links": result.links,
        "save": partial(result.save, saved),
        "load": partial(ms.load, saved),
        **{f"export(.{to})": partial(result.export, folder / f"levels.{to}") for to in exports},
        "read_labels": partial(ms.read_labels, folder / "levels.csv"),
        "read_complexes": partial(ms.read_complexes, folder / "levels.gmt"),
        "plot.overview": lambda: result.plot().savefig(folder / "overview.png"),
        "plot.tree": partial(_draw, ms.plot.tree, result, folder),
    }


def _other_networks(n_nodes, folder):
    bought, cells = inputs.purchases(n_nodes), inputs.cells(n_nodes)
    of_cells = ms.detect(cells)
    return {
        "detect(two modes)": partial(ms.detect, bought, two_mode=True),
        "plot.table": partial(_draw, ms.plot.table, ms.detect(bought, two_mode=True), folder),
        "detect(AnnData)": partial(ms.detect, cells),
        "annotate": lambda: attrs.evolve(of_cells).annotate(cells),
    }


def _complexes(result, folder):
    find, known = partial(ms.find_complexes, result.network), result.levels[0].communities()
    found = find("clusterone")
    finders = ms.plugins().names("finder")
    return {f"find_complexes({name})": partial(find, name) for name in finders} | {
        "find_complexes(clusterone, fdr=0.05)": partial(find, "clusterone", fdr=0.05),
        "evaluate": partial(ms.evaluate, found, known),
        "complexes.write_report": partial(found.write_report, folder / "c.html", reference=known),
    }


def _draw(picture, result, folder):
    picture(result).figure.savefig(folder / "picture.png")


def command_lines(n_nodes, folder):
    """Write the inputs, and return a call for each command."""
    inputs.contacts(n_nodes).to_csv(folder / "edges.csv", index=False)
    inputs.purchases(n_nodes).to_csv(folder / "purchases.csv", index=False)
    inputs.cells(n_nodes).write_h5ad(folder / "cells.h5ad")
    run = partial(subprocess.run, check=True, capture_output=True, cwd=folder)
    return {
        f"multiscale {line}": partial(run, [sys.executable, "-m", "multiscale", *line.split()])
        for line in COMMANDS.strip().splitlines()
    }


def time_both_sizes(title, prepare):
    """Print the seconds for each of the calls that `prepare` returns for a size and a folder."""
    print_head(title, *(f"{size:,} nodes" for size in SIZES))
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        small, large = map(prepare, SIZES, (Path(one), Path(other)))
        for name, call in small.items():
            seconds(call)  # Warms up.
            print_row(f"`{name}`", seconds(call), seconds(large[name]))


def functions():
    """Seconds for each function."""
    time_both_sizes("Call", calls)


def commands():
    """Seconds for each command, with its start-up."""
    time_both_sizes("Command", command_lines)
