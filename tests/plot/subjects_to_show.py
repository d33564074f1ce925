"""Results built by hand, so that tests of pictures and reports do not depend on selection."""

import numpy as np

import multiscale as ms

MARKUP, FORMULA = "</script><img src=x>", r"$\nosuch{x}$"


def result_of(levels, network=None, *, scales=None, nodes=None):
    """Return a result whose sweep holds each level for two scales, between the trivial ends."""
    n = len(levels[0])
    rows = [np.arange(n), *(labels for labels in levels for _ in "12"), np.zeros(n, int)]
    if nodes is not None:
        rows = [ms.Partition(row, nodes) for row in rows]
    sweep = ms.Sweep.from_labels(rows, scales=scales, network=network)
    kept = [
        ms.Level(
            partition=sweep.partitions[start],
            scale=float(sweep.scales[start]),
            scale_range=tuple(sorted(sweep.scales[start : start + 2].tolist())),
            span=(start, start + 2),
            persistence=float(start),
            p_value=None if network is None else 0.001,
            confidence=np.linspace(0.5, 1, n),
        )
        for start in range(1, 2 * len(levels), 2)
    ]
    return ms.Result(sweep=sweep, candidates=tuple(kept), rule="default", metric="ari", seed=0)


def cliques(names, size=4):
    """Return a ring of cliques."""
    n = len(names)
    edges = [(a, b) for a in range(n) for b in range(a) if a // size == b // size]
    edges += [(a, (a + 1) % n) for a in range(size - 1, n, size)]
    return ms.Network.from_edges(names, *zip(*edges, strict=True))


def awkward_names():
    """Return a result with levels of 4 and 2 communities, some of whose nodes look like code."""
    names = [MARKUP, FORMULA, "酵母", "bell\a", ("a", 1), 7, *(f"n{at}" for at in range(6, 16))]
    return result_of([np.arange(16) // 4, np.arange(16) // 8], cliques(names))


def corner_cases():
    """Return results at the edges of what can be shown, by name."""
    ring, quarters = cliques(range(16)), np.arange(16) // 4
    no_edges = ms.Network.from_edges(range(16), [], [])
    signed = ms.Network.from_edges(range(4), [0, 2, 1], [1, 3, 2], [2, 1, -1], directed=True)
    return {
        "no level": ms.select(ms.Sweep.from_labels([np.arange(16), [0] * 16], network=ring)),
        "one level": result_of([quarters], ring),
        "no network": result_of([quarters, quarters // 2]),
        "one scale": ms.select(ms.Sweep.from_labels([quarters], scales=[0.5], network=ring)),
        "no edges": result_of([quarters], no_edges),
        "one node": ms.select(ms.Sweep.from_labels([[0]])),
        "signed arcs": result_of([[0, 0, 1, 1]], signed),
    }
