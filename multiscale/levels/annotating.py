"""A result inside an AnnData, where Scanpy's own tools put theirs."""

import json
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from multiscale.errors import MultiscaleError
from multiscale.io.groups.matching import are_positions, find_rows
from multiscale.model.arrays import Integers
from multiscale.model.community import FIELDS
from multiscale.model.network import Network
from multiscale.model.result import Result
from multiscale.model.values import plain

LEVEL_FIELDS = ("n_communities", "scale", "robustness", "persistence", "p_value")


def annotate(result: Result, adata: Any, *, key: str = "multiscale") -> None:
    """Write a result to ``adata.obs`` and ``adata.uns``; see `Result.annotate`."""
    if not hasattr(adata, "obs_names"):
        raise MultiscaleError(f"annotate takes an AnnData, not a {type(adata).__name__}.")
    graph, var = result.sweep.network_or_nodes, None
    if graph.modes is None:
        rows = _rows(graph, np.arange(graph.n_nodes), adata.obs_names, "obs")
    else:
        first, second = (np.flatnonzero(graph.modes == mode) for mode in (0, 1))
        rows = _rows(graph, first, adata.obs_names, "obs")
        var = _annotated(adata.var, result, _rows(graph, second, adata.var_names, "var"), key)
    adata.obs, adata.uns[key] = _annotated(adata.obs, result, rows, key), _unstructured(result)
    if var is not None:
        adata.var = var


def _rows(graph: Network, among: Integers, index: pd.Index, side: str) -> Integers:
    """Return the position in the network of each cell or gene, or −1."""
    if not index.is_unique:
        what = "Cell" if side == "obs" else "Variable"
        raise MultiscaleError(f"{what} names repeat. Call adata.{side}_names_make_unique() first.")
    names, wanted = [graph.names[at] for at in among], index.tolist()
    # A bare matrix, such as obsp["connectivities"], numbers its nodes in the cells' order.
    rows = np.arange(len(wanted)) if are_positions(names, wanted) else find_rows(names, wanted)
    return np.where(rows < 0, -1, among[rows])


def _annotated(table: pd.DataFrame, result: Result, rows: Integers, key: str) -> pd.DataFrame:
    """Return the table with the result's columns in place of those of an earlier call."""
    ours = re.compile(rf"{re.escape(key)}(_(level|confidence)_\d+|_component|_community)?")
    table = table.drop(columns=[name for name in table if ours.fullmatch(str(name))])
    for name, column in result.to_frame().drop(columns="mode", errors="ignore").items():
        title, values = key if name == "best" else f"{key}_{name}", column.to_numpy()
        if name.startswith("confidence"):
            table[title] = np.where(rows < 0, np.nan, values[rows])
        else:
            table[title] = _categorical(values, rows, range(values.max() + 1))
    if tree := result.communities:
        smallest = np.full(len(result.nodes), -1)
        for number, community in enumerate(tree):  # each after the one that holds it
            smallest[community.positions] = number
        column = _categorical(smallest, rows, [each.name for each in tree])
        table[f"{key}_community"] = column.remove_unused_categories()
    return table


def _categorical(codes: Integers, rows: Integers, names: Sequence[object]) -> pd.Categorical:
    categories = pd.Index([*map(str, names)], dtype=object)
    return pd.Categorical.from_codes(np.where(rows < 0, -1, codes[rows]), categories)


def _unstructured(result: Result) -> dict[str, Any]:
    """Return the settings, levels and communities, in types that an .h5ad file can hold."""
    sweep = result.sweep
    settings = {
        **{name: getattr(sweep, name) for name in ("method", "options", "parameter", "tries")},
        "seed": result.seed if sweep.seed is None else sweep.seed,
        **{name: getattr(result, name) for name in ("rule", "metric", "significance", "version")},
    }
    levels = pd.DataFrame(
        [[*(getattr(each, f) for f in LEVEL_FIELDS), *each.scale_range] for each in result.levels],
        pd.Index([f"level_{at + 1}" for at in range(len(result.levels))], dtype=object),
        [*LEVEL_FIELDS, "scale_from", "scale_to"],
        dtype=float,
    )
    tree = pd.DataFrame([each.record() for each in result.communities], columns=FIELDS)
    parents = pd.Categorical(tree["parent"], pd.Index(tree["name"], dtype=object))
    tree = tree.set_axis(parents.categories).drop(columns=["name", "parent"]).astype(float)
    found = {
        "params": _storable(plain(settings)),
        "levels": levels.astype({"n_communities": int}),
        "communities": tree.astype({"size": int}).assign(parent=parents),
    }
    return found | ({"best": f"level_{result.best_number}"} if result.best else {})


def _storable(value: Any) -> Any:
    """Return JSON data without None, and with lists and huge integers as text."""
    if isinstance(value, dict):
        return {name: _storable(each) for name, each in value.items() if each is not None}
    fits = isinstance(value, str | float) or (isinstance(value, int) and abs(value) < 2**63)
    return value if fits else json.dumps(value)
