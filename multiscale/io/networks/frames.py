"""Networks held in pandas tables."""

from typing import Any

import numpy as np
import pandas as pd

from multiscale.errors import MultiscaleError
from multiscale.io.networks.assemble import Choices, assemble, assemble_matrix
from multiscale.io.networks.columns import Sample, choose_ends, choose_weight, sample_rows
from multiscale.io.networks.matrices import is_adjacency
from multiscale.io.networks.vocabulary import direction_column
from multiscale.model.arrays import Floats
from multiscale.model.network import Network


def from_frame(frame: pd.DataFrame, choices: Choices) -> Network:
    """Convert a table of edges, or a square matrix with the same names on both axes."""
    if (matrix := _as_matrix(frame)) is not None:
        values = matrix.to_numpy(float, na_value=np.nan)
        return assemble_matrix(values, matrix.index.tolist(), choices)
    if frame.index.nlevels == 2:  # as groupby([source, target]) leaves it
        frame = frame.reset_index(allow_duplicates=True)
    if frame.empty:
        raise MultiscaleError("The table is empty. Give at least one edge.")
    part = frame.iloc[sample_rows(len(frame))]
    sample = Sample(
        None if _is_unnamed(frame.columns) else [str(name) for name in frame.columns],
        [[str(cell) for cell in column.tolist()] for _, column in part.items()],
    )
    ends = choose_ends(sample, choices)
    weight, notes = choose_weight(sample, ends, choices)
    pairs = np.column_stack([frame.iloc[:, end].to_numpy(object) for end in ends])
    try:
        codes, nodes = pd.factorize(pairs.ravel())
    except TypeError as error:
        raise MultiscaleError(f"A cell cannot name a node: {error}. Use text.") from None
    for missing in np.flatnonzero(codes < 0)[:1]:
        raise MultiscaleError(
            f"Row {frame.index[missing // 2]} lacks one of an edge's two nodes. pandas reads a "
            "name such as NA as missing: give the file's path instead, or drop the row."
        )
    weights = None if weight is None else _weights(frame.iloc[:, weight])
    kind = direction_column(sample.names or (), sample.columns)
    arcs = kind is not None and (frame.iloc[:, kind].astype(str).str.lower() == "directed")
    tails, heads = codes[::2], codes[1::2]
    return assemble(nodes.tolist(), tails, heads, weights, choices, arcs=arcs, notes=notes)


def _as_matrix(frame: pd.DataFrame) -> pd.DataFrame | None:
    if frame.shape[1] == len(frame) + 1 > 2:  # the names are still a column
        frame = frame.set_index(frame.columns[0])
    side, across = ([str(name) for name in axis] for axis in frame.axes)
    if sorted(side) != sorted(across) or not all(map(pd.api.types.is_numeric_dtype, frame.dtypes)):
        return None
    if _is_unnamed(frame.columns) and not is_adjacency(frame.to_numpy(float, na_value=np.nan)):
        return None
    position = {name: index for index, name in enumerate(across)}
    return frame.iloc[:, [position[name] for name in side]]


def _is_unnamed(columns: Any) -> bool:
    return isinstance(columns, pd.RangeIndex)


def _weights(column: pd.Series) -> Floats:
    weights: Floats = pd.to_numeric(column, errors="coerce").to_numpy(float, na_value=np.nan)
    for bad in np.flatnonzero(~np.isfinite(weights))[:1]:
        raise MultiscaleError(
            f"Row {column.index[bad]} has the weight {column.iloc[bad]}, which is not a finite "
            "number. Correct or drop the row, or ignore weights with weight=None."
        )
    return weights
