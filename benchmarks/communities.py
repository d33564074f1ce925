"""The communities that last: are they the known types, do they come again, and are they quick?"""

import time
from itertools import permutations

import numpy as np

import multiscale as ms
from benchmarks.common import print_head, print_row, real
from benchmarks.levels import labelled_graphs, scanpy_graph

SEEDS, CLOUDS, LEAST_TYPE = 3, 20, 10


def best_matches(groups, others):
    """Return each group's highest Jaccard index with one of the others."""
    return [max((len(a & b) / len(a | b) for b in others), default=0) for a in groups]


def cell_types():
    """The communities that last, beside the known types of real cells."""
    rows = []
    print_head("Cells", "Communities", "Types' best Jaccard", "From the levels", "Come again")
    for name, network, labels in labelled_graphs("cells"):
        types = [each for each in ms.Partition(labels).communities() if len(each) >= LEAST_TYPE]
        results = [ms.detect(network, seed=seed) for seed in range(SEEDS)]
        trees = [[each.members for each in result.communities] for result in results]
        levels = [[c for level in each.levels for c in level.communities()] for each in results]
        again = np.concatenate([best_matches(*two) for two in permutations(trees, 2)]) >= 0.8
        fits = [np.mean([best_matches(types, one) for one in runs]) for runs in (trees, levels)]
        rows.append((np.mean([*map(len, trees)]), *fits, again.mean()))
        print_row(name, *_cells(rows[-1]))
    if rows:
        print_row("mean", *_cells(np.mean(rows, axis=0)))


def clouds():
    """Communities in Scanpy's graph of one Gaussian cloud, which has none."""
    rng, found = np.random.default_rng(0), 0
    for _ in range(CLOUDS):
        dimensions = rng.integers(10, 51)
        spread = np.arange(1, dimensions + 1) ** -rng.choice([0, 0.15])
        cloud = scanpy_graph(rng.normal(size=(rng.integers(400, 2000), dimensions)) * spread)
        found += bool(ms.detect(cloud).communities)
    print(f"\n{found} of {CLOUDS} clouds have any community.")


def speed():
    """CPU seconds for the tree, and for the best level's tables."""
    print_head("Network", "Communities", "Tree", "Table of communities", "Roles")
    networks = real(email="labelled/email-Eu-core.txt", DBLP="labelled/dblp.csv.gz")
    ms.detect(ms.datasets.karate().network).communities.to_frame()  # Warms up.
    for name, network in networks.items():
        result = ms.detect(network)
        marks = [time.process_time()]
        count = len(result.communities)
        for work in (result.best.community_frame, result.best.roles):
            marks.append(time.process_time())
            work()
        seconds = np.diff([*marks, time.process_time()])
        print_row(name, f"{count:,}", *(f"{each:.2f}" for each in seconds))


def _cells(row):
    return f"{row[0]:.0f}", f"{row[1]:.3f}", f"{row[2]:.3f}", f"{row[3]:.0%}"
