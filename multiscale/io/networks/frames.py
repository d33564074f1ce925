"""Networks held in pandas tables."""

import io
import re
from typing import Any

import attrs
import numpy as np
import pandas as pd
import pyarrow as pa
import scipy.sparse as sp

from multiscale.errors import MultiscaleError
from multiscale.io.files import parsing
from multiscale.io.grid import Grid, Texts
from multiscale.io.networks.assemble import Choices
from multiscale.io.networks.columns import EdgeTable
from multiscale.io.networks.edgelist import read_edge_list
from multiscale.io.networks.matrices import assemble_matrix, is_adjacency, names_ends, read_named
from multiscale.io.networks.neighbours import read_nominations
from multiscale.model.network import Network


def from_frame(frame: pd.DataFrame, choices: Choices) -> Network:
    """Convert a table of edges, an adjacency matrix or an incidence table."""
    if frame.index.nlevels == 2:  # as groupby([source, target]) leaves it
        frame = frame.reset_index(allow_duplicates=True)
    if frame.empty:
        raise MultiscaleError("The table is empty. Give at least one edge.")
    is_unnamed = frame.columns.tolist() == list(range(frame.shape[1]))
    names = [] if is_unnamed else [str(name) for name in frame.columns]
    is_open = not (choices.source or choices.target or choices.names_weight)
    if is_open and (network := _as_matrix(frame, names, choices)):
        return network
    rows = Grid.from_columns([_texts(column) for _, column in frame.items()], np.arange(len(frame)))
    if is_open and (survey := read_nominations(EdgeTable(names, rows), choices)):
        return _with_own_names(survey, rows.column(0), frame.iloc[:, 0])

    def own(lines: Any, ends: tuple[int, int], places: Any) -> Any:
        pairs = frame.iloc[lines[places // 2], list(ends)].to_numpy(object)
        return pairs[np.arange(len(places)), places % 2].tolist()

    try:
        return read_edge_list(EdgeTable(names, rows), choices, own=own)
    except MultiscaleError as error:
        raise MultiscaleError(str(error).replace("Line ", "Row ", 1)) from None
    except TypeError as error:
        raise MultiscaleError(f"A cell cannot name a node: {error}. Use text.") from None


def read_parquet(data: bytes, choices: Choices) -> Network:
    with parsing("Parquet"):
        return from_frame(pd.read_parquet(io.BytesIO(data)), choices)


def _with_own_names(survey: Network, texts: list[str], egos: pd.Series) -> Network:
    """Give a survey's nodes the type of its first column, those without a row too."""
    own: dict[Any, Any] = dict(zip(texts, egos.tolist(), strict=True))
    if pd.api.types.is_integer_dtype(egos):
        own |= {
            node: int(node)
            for node in map(str, survey.nodes)
            if re.fullmatch(r"0|[1-9][0-9]*", node)
        }
    return attrs.evolve(survey, nodes=tuple(own.get(node, node) for node in survey.nodes))


def _as_matrix(frame: pd.DataFrame, names: list[str], choices: Choices) -> Network | None:
    if frame.shape[1] < len(frame) and names_ends(names):
        return None
    is_numeric = pd.api.types.is_numeric_dtype
    if len(frame) == len(names) - 1 and {*map(str, frame.iloc[:, -1])} == {*names[:-1]}:
        frame = frame.iloc[:, np.roll(range(frame.shape[1]), 1)]  # names may follow a square
    first = frame.iloc[:, 0]
    is_side = len(first) == len(names) - 1 and [*map(str, first)] == names[1:]
    if is_side or (not is_numeric(first) and first.astype(str).is_unique):
        frame = frame.iloc[:, 1:].set_axis(first)  # the names are still a column
    if frame.empty or not all(map(is_numeric, frame.dtypes)):
        return None
    matrix = sp.csr_array(frame.to_numpy(float, na_value=np.nan))
    if not names and frame.index.tolist() == list(range(len(frame))):
        return assemble_matrix(matrix, choices) if is_adjacency(matrix, choices.two_mode) else None
    if is_pivot := bool(frame.columns.name and frame.index.name):  # which leaves gaps for no edge
        matrix.data[np.isnan(matrix.data)] = 0
        matrix.eliminate_zeros()
    return read_named(matrix, frame.index.tolist(), frame.columns.tolist(), choices, is_pivot)


def _texts(column: pd.Series) -> Texts:
    if isinstance(column.dtype, pd.StringDtype):  # which may be in Arrow already
        return pa.table([column], [""])[0].combine_chunks().cast(pa.large_string()).fill_null("")
    values = column.to_numpy()
    if values.dtype.kind == "b" or (values.dtype == float and (values == values.round()).all()):
        values = values.astype(int) if abs(values).max() < 2**53 else values
    elif values.dtype.kind not in "iu" and values.dtype != float:
        values = column.astype(str)
    texts = pa.array(np.asarray(values), mask=column.isna().to_numpy())
    return texts.cast(pa.large_string()).fill_null("")
