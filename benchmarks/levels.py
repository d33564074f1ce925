"""How often the selected levels are right."""

import itertools
import random

import igraph
import numpy as np
from sklearn.neighbors import kneighbors_graph

import multiscale as ms
from benchmarks.common import data_folder, print_head, print_row

DETECTORS = ("rb", "cpm", "stability", "isimb", "map")


def planted(count):
    """Yield networks of 300 to 1,200 nodes with two levels, from clear to faint."""
    rng = np.random.default_rng(0)
    for seed in range(count):
        n_nodes = int(rng.integers(300, 1200))
        yield ms.datasets.nested_lfr(
            n_nodes,
            degree=(10, int(rng.integers(15, 50))),
            fine_size=(15, int(rng.integers(20, 50))),
            coarse_size=(n_nodes // 6, n_nodes // 3),
            fine_mixing=rng.uniform(0.2, 0.4),
            coarse_mixing=rng.uniform(0.05, 0.2),
            seed=seed,
        )


def structureless(count):
    """Yield Erdős–Rényi and heavy-tailed networks, half of them with random weights."""
    rng = np.random.default_rng(0)
    random.seed(0)
    for index in range(count):
        n, degree = (int(np.exp(rng.uniform(*np.log(ends)))) for ends in ((50, 2000), (3, 30)))
        if index % 3 == 2:
            ends = np.transpose(igraph.Graph.Barabasi(n, (degree + 1) // 2).get_edgelist())
        else:
            activity = 1 + rng.pareto(1.5, n) if index % 3 else np.ones(n)
            ends = rng.choice(n, (2, n * degree // 2), p=activity / activity.sum())
        size = ends.shape[1]
        weights = [None, rng.uniform(0.01, 1, size), None, rng.lognormal(size=size)][index % 4]
        yield ms.Network.from_edges(range(n), *ends, weights, repeats="max")


def blobs(seed, n_coarse, n_fine, size):
    """Return the 15-nearest-neighbour graph of nested Gaussian blobs, and its two levels."""
    rng = np.random.default_rng(seed)
    dimensions = int(rng.integers(10, 51))
    fine = np.arange(n_coarse * n_fine * size) // size

    def centres(count, distance):
        # On orthogonal axes all are equally far apart, so that there is no third level.
        axes = np.linalg.qr(rng.normal(size=(dimensions, count)))[0]
        return distance / np.sqrt(2) * axes.T

    offsets = np.vstack([centres(n_fine, 5) for _ in range(n_coarse)])
    points = centres(n_coarse, 5.5)[fine // n_fine] + offsets[fine]
    graph = kneighbors_graph(points + rng.normal(size=points.shape), 15)
    return ms.as_network(graph, directed=False), [fine, fine // n_fine]


def scanpy_graph(points, **options):
    import scanpy as sc

    cells = sc.AnnData(points)
    sc.pp.neighbors(cells, use_rep="X", **options)
    return cells


def trajectory(seed):
    """Return Scanpy's graph of cells that lie evenly along one winding curve."""
    rng = np.random.default_rng(seed)
    phases = np.outer(rng.random(600 + 50 * seed), rng.uniform(1, 6, 20)) + rng.uniform(0, 6, 20)
    return scanpy_graph(np.cos(phases) + rng.normal(0, 0.3, phases.shape))


def pooled_f1(scores):
    fields = ((each.matched, each.selected, each.known) for each in scores)
    return f"{ms.LevelScore(*map(sum, zip(*fields, strict=True))).f1:.3f}"


def planted_levels():
    """Level F1 of each detector on 12 networks with two planted levels."""
    print_head("Detector", "Default rule", "Paper's rule", "Best choice from the sweep")
    for method in DETECTORS:
        scores = []
        for network, truth in planted(12):
            sweep = ms.sweep(network, method)
            rules = [ms.select(sweep, rule=rule) for rule in ("default", "paper")]
            found = ms.score_levels(sweep.partitions, list(truth)).matched
            best = ms.LevelScore(found, found, len(truth))
            scores.append([*(ms.score_levels(result, list(truth)) for result in rules), best])
        print_row(method, *map(pooled_f1, zip(*scores, strict=True)))


def trust():
    """False alarms and the single-cell case, with RB."""

    def tally(outcomes):
        outcomes = list(outcomes)
        return f"{sum(outcomes)} of {len(outcomes)}"

    print_head("Networks", "Outcome", "Count")
    sweeps = [ms.sweep(network) for network in structureless(100)]
    for rule in ("default", "paper"):
        alarms = tally(bool(ms.select(sweep, rule=rule).levels) for sweep in sweeps)
        print_row("Structureless", f'any level, `rule="{rule}"`', alarms)
    rng = np.random.default_rng(0)
    clouds = (scanpy_graph(rng.normal(size=(400 + 50 * n, 10 + 2 * n))) for n in range(20))
    for name, graphs in (("One cloud", clouds), ("One trajectory", map(trajectory, range(20)))):
        print_row(name, "any level", tally(bool(ms.detect(each).levels) for each in graphs))
    shapes = itertools.product((2, 3, 4, 5), (2, 3, 4), (100,))
    nested = (blobs(seed, *shape) for seed, shape in enumerate(shapes))
    scores = [ms.score_levels(ms.detect(network), truth) for network, truth in nested]
    print_row("Nested blobs", "both levels", tally(score.recall == 1 for score in scores))
    print_row("Nested blobs", "both and no other", tally(score.f1 == 1 for score in scores))


def labelled_graphs(kind):
    """Yield the public "networks" or "cells", each with its known labels."""
    folder = data_folder()
    for path in sorted((folder / "real" / kind).glob("*.npz")) if folder else ():
        file = np.load(path)
        edges = file["tails"], file["heads"], file["weights"]
        labels = np.unique(file["labels"], return_inverse=True)[1]
        yield path.stem, ms.Network.from_edges(range(len(labels)), *edges), labels


def _runs(network, method):
    """Yield the levels' labels and the best one's, under three seeds and node orders."""
    for seed in range(3):
        order = np.random.default_rng(seed).permutation(network.n_nodes)
        result = ms.detect(network.adjacency[order][:, order], method, seed=seed)
        levels = [level.partition.labels[np.argsort(order)] for level in result.levels]
        yield levels, levels[result.best_number - 1] if levels else None


def labelled(methods=DETECTORS):
    """Each detector on real networks and cells with known labels."""
    print_head("Graphs", "Detector", "Recommended", "Closest", "Levels", "Again, 0.8", "Again, 0.9")
    for method, kind in itertools.product(methods, ("networks", "cells")):
        rows, again = [], []
        for _, network, truth in labelled_graphs(kind):
            runs = list(_runs(network, method))
            for levels, best in runs:
                closest = max((ms.score(each, truth) for each in levels), default=0)
                rows.append((ms.score(best, truth) if levels else 0, closest, len(levels)))
            for (ours, _), (theirs, _) in itertools.permutations(runs, 2):
                again += [max((ms.score(a, b, "ari") for b in theirs), default=0) for a in ours]
        if rows:
            best, closest, count = np.mean(rows, axis=0)
            shares = (f"{np.mean(np.array(again) >= least):.0%}" for least in (0.8, 0.9))
            print_row(kind, method, f"{best:.3f}", f"{closest:.3f}", f"{count:.1f}", *shares)
