"""How often the selected levels are right."""

import itertools
import random
import statistics

import igraph
import numpy as np
from sklearn.neighbors import kneighbors_graph

import multiscale as ms
from benchmarks.common import data_folder, print_head, print_row, real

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
        n, degree = (int(np.exp(rng.uniform(*np.log(ends)))) for ends in ((50, 5000), (3, 30)))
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


def same_levels(one, other):
    if len(one.levels) != len(other.levels):
        return False
    pairs = zip(one.levels, other.levels, strict=True)
    return all(ms.score(a, b.partition.to_dict(), "ari") >= 0.9 for a, b in pairs)


def steadiness(network):
    """Whether 40 and 120 scales select the same levels, and whether two node orders do."""
    shuffled = network.subnetwork(np.random.default_rng(0).permutation(network.n_nodes))
    grids = same_levels(ms.detect(network, n_scales=40), ms.detect(network, n_scales=120))
    return grids, same_levels(ms.detect(network), ms.detect(shuffled))


def pooled_f1(scores):
    fields = ((each.matched, each.selected, each.known) for each in scores)
    return f"{ms.LevelScore(*map(sum, zip(*fields, strict=True))).f1:.3f}"


def planted_levels():
    """Level F1 of each detector on 30 networks with two planted levels."""
    print_head("Detector", "Default rule", "Paper's rule", "Best choice from the sweep")
    for method in DETECTORS:
        scores = []
        for network, truth in planted(30):
            sweep = ms.sweep(network, method)
            rules = [ms.select(sweep, rule=rule) for rule in ("default", "paper")]
            found = ms.score_levels(sweep.partitions, list(truth)).matched
            best = ms.LevelScore(found, found, len(truth))
            scores.append([*(ms.score_levels(result, list(truth)) for result in rules), best])
        print_row(method, *map(pooled_f1, zip(*scores, strict=True)))


def trust():
    """False alarms, the single-cell case and steadiness, all with RB."""

    def tally(outcomes):
        outcomes = list(outcomes)
        return f"{sum(outcomes)} of {len(outcomes)}"

    print_head("Networks", "Outcome", "Count")
    sweeps = [ms.sweep(network) for network in structureless(200)]
    for rule in ("default", "paper"):
        alarms = tally(bool(ms.select(sweep, rule=rule).levels) for sweep in sweeps)
        print_row("Structureless", f'any level, `rule="{rule}"`', alarms)
    single = (blobs(seed, 1, 1, 300 + 40 * seed)[0] for seed in range(40))
    print_row("One blob", "any level", tally(bool(ms.detect(each).levels) for each in single))
    shapes = itertools.product((2, 3, 4, 5), (2, 3, 4), (60, 150))
    nested = (blobs(seed, *shape) for seed, shape in enumerate(shapes))
    scores = [ms.score_levels(ms.detect(network), truth) for network, truth in nested]
    print_row("Nested blobs", "both levels", tally(score.recall == 1 for score in scores))
    print_row("Nested blobs", "both and no other", tally(score.f1 == 1 for score in scores))
    grids, orders = zip(*(steadiness(network) for network, _ in planted(30)), strict=True)
    print_row("Planted levels", "the same levels from 40 and 120 scales", tally(grids))
    print_row("Planted levels", "the same levels in another node order", tally(orders))


def labelled():
    """RB on real networks with known labels."""
    if (folder := data_folder()) is None:
        return
    networks = real(
        dolphins="labelled/dolphins.gml",
        football="labelled/footballTSEinput.gml",
        polbooks="labelled/polbooks.gml",
        email="labelled/email-Eu-core.txt",
    )
    email = networks["email"]
    largest = email.components == np.bincount(email.components).argmax()
    networks["email"] = email.subnetwork(np.flatnonzero(largest))
    truths = {"email": folder / "labelled/email-Eu-core-department-labels.txt"}
    for name, key in (("dolphins", "gt"), ("football", "value"), ("polbooks", "value")):
        truths[name] = networks[name].attributes[key]
    print_head(
        "Network", "Levels", "Best level's AMI", "Best scale's", "40 = 120 scales", "Any order"
    )
    best = []
    for name, network in networks.items():
        result = ms.detect(network)
        found = result.levels, result.sweep.partitions
        best.append([max(ms.score(each, truths[name]) for each in some) for some in found])
        steady = ("yes" if same else "no" for same in steadiness(network))
        print_row(name, _counts(result), *(f"{ami:.3f}" for ami in best[-1]), *steady)
    print_row(
        "mean", "", *(f"{statistics.mean(each):.3f}" for each in zip(*best, strict=True)), "", ""
    )


def sparse():
    """What each detector selects on very sparse networks."""
    rings, truth = ms.datasets.ring_of_rings()
    networks = {"Five rings of 20": rings} | real(**{"Power grid": "labelled/power.graph"})
    print_head("Detector", *networks, "Best candidate's ARI with the rings")
    for method in DETECTORS:
        results = [ms.detect(network, method) for network in networks.values()]
        fit = max(ms.score(each, truth[0], "ari") for each in results[0].candidates)
        print_row(method, *map(_counts, results), f"{fit:.2f}")


def _counts(result):
    return "; ".join(str(level.n_communities) for level in result.levels) or "none"
