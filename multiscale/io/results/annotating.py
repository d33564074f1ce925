"""A result's levels as columns of an AnnData's ``obs``."""

import re
from typing import Any

import numpy as np
import pandas as pd

from multiscale.errors import MultiscaleError
from multiscale.io.groups.matching import are_positions, find_rows
from multiscale.model.result import Result


def annotate(result: Result, adata: Any, *, key: str = "multiscale") -> None:
    """Add the columns of `to_frame` to ``adata.obs`` by cell name.

    The best level is `key` itself, and the others ``{key}_level_1`` and so on.
    Columns from an earlier call with this key are replaced. Cells outside the result get NaN.
    """
    if not hasattr(adata, "obs_names"):
        raise MultiscaleError(f"annotate takes an AnnData, not a {type(adata).__name__}.")
    if not adata.obs_names.is_unique:
        raise MultiscaleError("Cell names repeat. Call adata.obs_names_make_unique() first.")
    cells = adata.obs_names.tolist()
    # A bare matrix, such as obsp["connectivities"], numbers its nodes in the cells' order.
    is_positional = are_positions(result.nodes, cells)
    rows = np.arange(len(cells)) if is_positional else find_rows(result.nodes, cells)
    ours = re.compile(rf"{re.escape(key)}(_(level|confidence)_\d+|_component)?")
    obs = adata.obs.drop(columns=[name for name in adata.obs if ours.fullmatch(str(name))])
    for name, column in result.to_frame().items():
        values = column.to_numpy()[rows]
        if name.startswith("confidence"):
            obs[f"{key}_{name}"] = np.where(rows < 0, np.nan, values)
        else:
            categories = [str(label) for label in range(column.max() + 1)]
            obs[key if name == "best" else f"{key}_{name}"] = pd.Categorical.from_codes(
                np.where(rows < 0, -1, values), categories
            )
    adata.obs = obs
