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
from multiscale.model.result import Result
from multiscale.model.values import plain

LEVEL_FIELDS = ("n_communities", "scale", "robustness", "persistence", "p_value")


def annotate(result: Result, adata: Any, *, key: str = "multiscale") -> None:
    """Write a result to ``adata.obs`` and ``adata.uns``; see `Result.annotate`."""
    if not hasattr(adata, "obs_names"):
        raise MultiscaleError(f"annotate takes an AnnData, not a {type(adata).__name__}.")
    if not adata.obs_names.is_unique:
        raise MultiscaleError("Cell names repeat. Call adata.obs_names_make_unique() first.")
    cells = adata.obs_names.tolist()
    # A bare matrix, such as obsp["connectivities"], numbers its nodes in the cells' order.
    is_positional = are_positions(result.nodes, cells)
    rows = np.arange(len(cells)) if is_positional else find_rows(result.nodes, cells)
    ours = re.compile(rf"{re.escape(key)}(_(level|confidence)_\d+|_component|_community)?")
    obs = adata.obs.drop(columns=[name for name in adata.obs if ours.fullmatch(str(name))])
    for name, column in result.to_frame().items():
        title, values = key if name == "best" else f"{key}_{name}", column.to_numpy()
        if name.startswith("confidence"):
            obs[title] = np.where(rows < 0, np.nan, values[rows])
        else:
            obs[title] = _categorical(values, rows, range(values.max() + 1))
    if tree := result.communities:
        smallest = np.full(len(result.nodes), -1)
        for number, community in enumerate(tree):  # each after the one that holds it
            smallest[community.positions] = number
        column = _categorical(smallest, rows, [each.name for each in tree])
        obs[f"{key}_community"] = column.remove_unused_categories()
    unstructured = _unstructured(result)
    adata.obs, adata.uns[key] = obs, unstructured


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
