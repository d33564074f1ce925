"""One sweep by each tool. Each function sets up, and returns the work to be timed.

The work returns, for each scale, the labels of every try or of the best.
"""

import itertools
import multiprocessing
import random
import tempfile
from pathlib import Path

import numpy as np
import scipy.sparse as sp

import multiscale as ms
from multiscale.engine.workers import core_count


def ours(method, network, scales, tries):
    ms.sweep(ms.datasets.h_network().network, method, n_scales=5)

    def work():
        swept = ms.sweep(network, method, scales=scales, tries=tries)
        return [[partition.labels] for partition in swept.partitions]

    return work


def igraph_leiden(network, scales, tries):
    import igraph

    graph = igraph.Graph(network.n_nodes, np.column_stack(network.edges()[:2]).tolist())
    random.seed(0)

    def once(gamma):
        return np.array(graph.community_leiden("modularity", resolution=gamma).membership, np.int32)

    return lambda: [[once(gamma) for _ in range(tries)] for gamma in scales]


def _networkit_graph(network):
    import networkit

    networkit.setNumberOfThreads(core_count())
    networkit.engineering.setLogLevel("FATAL")
    ends = tuple(each.astype(np.uint64) for each in network.edges()[:2])
    return networkit.GraphFromCoo(ends, n=network.n_nodes)


def networkit_sweep(algorithm, network, scales, tries):
    from networkit import community

    graph = _networkit_graph(network)

    def once(gamma):
        found = getattr(community, algorithm)(graph, gamma=gamma).run().getPartition()
        return np.array(found.getVector(), np.int32)

    return lambda: [[once(gamma) for _ in range(tries)] for gamma in scales]


def networkit_map(network, scales, tries):
    """It has no Markov time, so it makes as many runs at time 1, and has no answer to compare."""
    from networkit import community

    graph = _networkit_graph(network)

    def work():
        for _ in range(len(scales) * tries):
            community.LouvainMapEquation(graph, hierarchical=True).run().getPartition()

    return work


def pygenstability_run(constructor, network, scales, tries):
    import pygenstability

    # Its workers start by forking when it is run from a script, and that is its quickest way.
    multiprocessing.set_start_method("fork", force=True)

    def work():
        with tempfile.TemporaryDirectory() as folder:
            found = pygenstability.run(
                sp.csr_matrix(network.adjacency),
                constructor=constructor,
                scales=scales,
                n_tries=tries,
                n_workers=core_count(),
                with_NVI=False,
                with_ttprime=False,
                with_optimal_scales=False,
                tqdm_disable=True,
                result_file=Path(folder, "results.pkl"),
            )
        return [[np.array(labels, np.int32)] for labels in found["community_id"]]

    return work


def infomap_loop(network, scales, tries):
    import infomap

    links, seeds = infomap.Network(), itertools.count(1)
    links.add_links(np.column_stack(network.edges()))

    def once(time):
        modules = infomap.run(links, two_level=True, markov_time=time, seed=next(seeds)).modules()
        return np.array([modules[node] - 1 for node in range(network.n_nodes)], np.int32)

    return lambda: [[once(time) for _ in range(tries)] for time in scales]


def plain_isimb(network, scales, tries):
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.sparse.csgraph import shortest_path
    from scipy.spatial.distance import squareform

    def once(walk, closeness, alpha):
        propagated = (1 - alpha) * np.linalg.solve(np.eye(len(walk)) - alpha * walk, closeness)
        similarity = (propagated + propagated.T) / 2
        count = max(1, (np.linalg.eigvalsh(similarity) > 0.2).sum())
        means = similarity.mean(axis=0)
        centred = similarity - means - means[:, None] + means.mean()
        tree = linkage(squareform(centred.max() - centred, checks=False), "ward")
        return fcluster(tree, count, "maxclust") - 1

    def work():
        walk = network.adjacency.toarray() / network.adjacency.sum(axis=1)[:, None]
        hops = shortest_path(network.adjacency, unweighted=True)
        closeness = 1 / np.where(hops > 0, hops, np.inf)
        return [[once(walk, closeness, alpha)] for alpha in scales]

    return work
