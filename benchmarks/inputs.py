"""Inputs as users have them: named nodes, uneven groups and degrees, and repeats that are weights.

They share no code with `multiscale.datasets`, and no default was chosen on them.
"""

from functools import cache

import numpy as np
import pandas as pd

from benchmarks.levels import scanpy_graph


def contacts(n_nodes):
    """Return a table of about ten weighted edges a node, in teams of 30 within larger units."""
    rng = np.random.default_rng(n_nodes)
    teams = _uneven_groups(n_nodes, 30, rng)
    units = _uneven_groups(teams.max() + 1, 7, rng)[teams]
    sources = np.repeat(np.arange(n_nodes), (6 + 7 * rng.pareto(2.2, n_nodes)).astype(int))
    options = [_fellows(groups, sources, rng) for groups in (teams, units, 0 * units)]
    targets = np.choose(rng.choice(3, len(sources), p=[0.65, 0.2, 0.15]), options)
    ends = np.sort([sources, targets], axis=0)[:, sources != targets]
    names = np.array([f"P{number:06}" for number in rng.permutation(n_nodes)])
    table = pd.DataFrame({"source": names[ends[0]], "target": names[ends[1]]})
    return table.value_counts().reset_index(name="weight").sample(frac=1, random_state=0)


def purchases(n_nodes):
    """Return a table of customers and products, most of whose ties lie within a market."""
    rng, n_products = np.random.default_rng(n_nodes), n_nodes // 5
    markets = _uneven_groups(n_products, 25, rng)
    favourites = rng.integers(n_products, size=n_nodes - n_products)
    customers = np.repeat(np.arange(len(favourites)), 4 + rng.geometric(0.1, len(favourites)))
    near, far = (_fellows(groups, favourites[customers], rng) for groups in (markets, 0 * markets))
    products = np.where(rng.random(len(customers)) < 0.75, near, far)
    return pd.DataFrame({"customer": customers, "product": products})


@cache
def cells(n_cells):
    """Return Scanpy's graph of 20 types of cell, of uneven sizes, in five families."""
    rng = np.random.default_rng(n_cells)
    centres = np.repeat(rng.normal(0, 2, (5, 20)), 4, axis=0) + rng.normal(0, 0.9, (20, 20))
    types = rng.choice(20, n_cells, p=rng.dirichlet(np.full(20, 3)))
    points = (centres[types] + rng.normal(size=(n_cells, 20))).astype(np.float32)
    return scanpy_graph(points, transformer="sklearn")  # Exact at any size.


def _uneven_groups(count, typical, rng):
    """Return ascending labels, for groups of log-normal sizes."""
    ends = np.ceil(rng.lognormal(np.log(typical), 0.4, count)).cumsum()
    return np.searchsorted(ends, np.arange(count), side="right")


def _fellows(groups, members, rng):
    """Return, for each of these members, a random one of its group."""
    first, last = (np.searchsorted(groups, groups[members], side) for side in ("left", "right"))
    return rng.integers(first, last)
