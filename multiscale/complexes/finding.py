"""Finding the complexes of a network."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from multiscale.complexes.collection import as_complexes, described
from multiscale.engine.answers import complexes_from, notes_from
from multiscale.engine.fitting import fit_network
from multiscale.engine.settings import checked_seed
from multiscale.io.networks.graphs import as_network
from multiscale.kinds import kind_of
from multiscale.levels.detection import detect
from multiscale.model.complex import Complexes, distinct
from multiscale.options import settings_of
from multiscale.registry import plugins, resolve


def find_complexes(
    graph: Any,
    method: Any = "persistent",
    *,
    seed: int | None = 0,
    weight: str | None = "auto",
    directed: bool | None = None,
    workers: int | None = None,
    **options: Any,
) -> Complexes:
    """Find the complexes of an interaction network. They may nest and overlap.

    Parameters
    ----------
    graph
        A network, a path, or anything else that `as_network` takes.
    method
        A finder: "persistent", "clusterone", "mcode", "cfinder", "cmc", "mcl" or a plugin's.
        With a detector, the complexes are its levels' communities of three nodes or more.
    seed
        The same seed gives the same complexes.
    weight, directed
        How to read the graph; see `as_network`.
    workers
        How many cores a detector's sweep may use. A finder uses one.
    **options
        The method's own options; ``multiscale plugins`` lists them.

    Examples
    --------
    >>> edges = ["ab", "ac", "bc", "cd", "de", "df", "ef"]
    >>> [list(each) for each in find_complexes(map(tuple, edges), "cfinder", k=3)]
    [['a', 'b', 'c'], ['d', 'e', 'f']]
    """
    chosen, seed = finder_or_detector(method, options), checked_seed(seed)
    network = as_network(graph, weight=weight, directed=directed)
    if kind_of(chosen) == "detector":
        return as_complexes(detect(network, chosen, seed=seed, workers=workers))
    network, notes = fit_network(chosen, network)
    complexes = []
    if network.n_edges:
        complexes = list(distinct(complexes_from(chosen, network, np.random.default_rng(seed))))
        notes += notes_from(chosen, network)
    return Complexes(
        complexes=described(complexes, network),
        network=network,
        method=chosen.name,
        options=settings_of(chosen),
        seed=seed,
        notes=notes,
    )


def finder_or_detector(spec: Any, options: Mapping[str, Any]) -> Any:
    """Return the finder or detector that a name, a class or an instance stands for."""
    kind = (
        plugins().find(spec, "finder", "detector").kind if isinstance(spec, str) else kind_of(spec)
    )
    if kind == "detector":
        return resolve(spec, "detector", **options)
    return resolve(spec, "finder", **options)
