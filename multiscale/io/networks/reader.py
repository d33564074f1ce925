"""Reading a network from a file of any usual format."""

import io
import re
from collections.abc import Callable
from typing import Any

import attrs
import numpy as np
import scipy.sparse as sp

from multiscale.errors import MultiscaleError, unknown
from multiscale.io import files
from multiscale.io.grid import Grid
from multiscale.io.networks import matrices, neighbours, presets
from multiscale.io.networks.assemble import AUTO, Choices, Column, noted
from multiscale.io.networks.columns import EdgeTable
from multiscale.io.networks.edgelist import read_edge_list
from multiscale.io.networks.gml import read_gml
from multiscale.io.networks.header import find_header
from multiscale.io.networks.markup import read_xml
from multiscale.io.networks.node_link import read_node_link
from multiscale.io.networks.objects import from_anndata, read_h5ad
from multiscale.io.networks.pajek import read_pajek
from multiscale.io.tables import read_sheet, split_rows
from multiscale.model.network import Network
from multiscale.model.wording import counted

TEXT_READERS: dict[str, Callable[[str, Choices], Network]] = {
    "gml": read_gml,
    "pajek": read_pajek,
    "mtx": matrices.read_matrix_market,
    "metis": neighbours.read_metis,
    "json": read_node_link,
}
# Other formats are told by their content, since suffixes such as .net and .txt mean little.
BY_SUFFIX = ("adjlist", "sif", "mitab", "metis", "gml", "json", "h5ad")
FORMATS = {"edgelist", "matrix", "graphml", "gexf", *BY_SUFFIX, *TEXT_READERS}
ALIASES = {"csv": "edgelist", "tsv": "edgelist", "net": "pajek", "zarr": "h5ad"}
XML = re.compile(rb"(\xef\xbb\xbf)?\s*<(\?xml|!--|!DOCTYPE|graphml|gexf)|(\xff\xfe|\xfe\xff\0)<")
# Matrix Market without its first line is a list of edges under a line of sizes.
NO_BANNER = re.compile(r"(?i)(?!%%matrixmarket)(%.*\n)*(\d+) +\2 +\d+ *\n")
SIGNATURES = {
    "mtx": r"(?i)\A\s*%%matrixmarket",
    "pajek": r"(?im)^\s*\*(vertices\s+\d|network\b)",
    "gml": r'(?m)^\s*(\w+ +("[^"]*"|\S+)\s+)?graph\s*\[',
    "json": r'\A\s*(\[\s*)?\{\s*["}]',
}


def read_network(
    path: files.PathLike,
    *,
    format: str | None = None,
    source: Column | None = None,
    target: Column | None = None,
    weight: Column | None = AUTO,
    min_weight: float | None = None,
    directed: bool | None = None,
    header: bool | None = None,
    two_mode: bool | None = None,
    repeats: str | None = None,
    interactions: str | None = None,
    neighbors_key: str | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
) -> Network:
    """Read a network from a file. Where the file is ambiguous, the error names the option to give.

    Parameters
    ----------
    path
        The file, which may be compressed; "-" is standard input.
    format
        One of edgelist, matrix, adjlist, sif, mitab, gml, graphml, gexf, pajek, mtx, metis, json
        and h5ad. By default it is told from the content and the suffix.
    source, target, weight
        Columns, by name or by number from 1. `weight` may be an attribute; None ignores weights.
    min_weight
        Drop the edges that weigh less. Their nodes stay.
    directed, header, two_mode
        Whether edges have a direction, the first row names the columns, and sources and targets
        (or rows and columns) are two kinds of node. By default the file says.
    repeats
        What repeated edges weigh: their "sum", "max" or "mean", or 1 with "once".
    interactions
        Which rows of BioGRID or PSI-MITAB to keep: "physical" (the default), "genetic" or "all".
    neighbors_key, sheet, encoding
        An AnnData's entry of ``uns``, a workbook's sheet, and a text's encoding such as "cp932".

    Examples
    --------
    >>> path = getfixture("tmp_path") / "edges.csv"
    >>> _ = path.write_text("from;to;weight\\nAda;Bob;0,5\\nBob;007;2\\n")
    >>> read_network(path).nodes
    ('Ada', 'Bob', '007')
    """
    options: Any = {key: value for key, value in locals().items() if hasattr(Choices, key)}
    if format and (format := ALIASES.get(format.lower(), format.lower())) not in FORMATS:
        raise unknown("format", format, FORMATS)
    with files.naming(path):
        if min_weight is None:
            network = _read(path, format, Choices(**options), sheet, encoding)
        else:
            # A threshold needs the weights even if they are ignored afterwards.
            choices = Choices(**options | {"weight": weight or AUTO})
            network = _at_least(_read(path, format, choices, sheet, encoding), min_weight)
            network = network.unweighted() if weight is None else network
    return attrs.evolve(network, file_name=files.name_of(path))


def _read(path: Any, format: str | None, choices: Choices, sheet: Any, encoding: Any) -> Network:
    suffix = files.suffix_of(path)[1:]
    if (format or suffix) in ("h5ad", "zarr"):
        return from_anndata(read_h5ad(path), choices)
    data = files.read_bytes(path)
    if data.startswith(files.ZIP) and b".xml" in data[-(2**16) :]:
        return _read_table(read_sheet(data, sheet, usual=("edges", "links")), format, choices)
    if sheet is not None:
        raise MultiscaleError("It is not a workbook. Leave out sheet.")
    if data.startswith(b"PAR1") and data.endswith(b"PAR1"):
        from multiscale.io.networks.frames import read_parquet

        return read_parquet(data, choices)
    if data.startswith((files.ZIP, b"\x93NUMPY", b"MATLAB 5.0 MAT", b"MATLAB 7.3 MAT")):
        return _read_array(data, choices)
    if format in ("graphml", "gexf") or (format is None and XML.match(data)):
        return read_xml(data, choices)
    found = encoding or files.find_encoding(data)
    text = files.decode(data, found)
    del data
    if suffix == "mtx" and not (format or choices.two_mode) and NO_BANNER.match(text):
        format, choices = "edgelist", choices.preset(header=True)
    network = _read_text(text, format or _find_format(text, suffix), choices)
    return noted(network, ["read as cp1252"] if found == "cp1252" and not encoding else [])


def _find_format(text: str, suffix: str) -> str | None:
    for name, signature in SIGNATURES.items():
        if re.search(signature, text[: 2**14]):
            return name
    if suffix == "gmt":
        raise MultiscaleError("GMT lists sets, not edges. Read it with read_complexes.")
    return "metis" if neighbours.is_metis(text, suffix) else suffix if suffix in BY_SUFFIX else None


def _read_text(text: str, format: str | None, choices: Choices) -> Network:
    if format in TEXT_READERS:
        return TEXT_READERS[format](text, choices)
    if re.match(r"(#.*\n)*.*[\s,;]\{('.*)?\}(\n|$)", text):
        text, choices = presets.without_dicts(text, choices)
    # In SIF a name may hold any separator but the tab.
    separator = ("\t" if "\t" in text else " ") if format == "sif" else None
    return _read_table(split_rows(text, separator=separator), format, choices)


def _read_table(grid: Grid, format: str | None, choices: Choices) -> Network:
    if format in ("adjlist", "sif"):
        return neighbours.read_adjacency_list(grid, choices, is_sif=format == "sif")
    if format == "mitab" or (format is None and presets.is_mitab(grid)):
        return read_edge_list(*presets.mitab_table(grid, choices))
    is_open = not (format or choices.source or choices.target or presets.konect_kind(grid))
    if format == "matrix" or (is_open and not choices.names_weight):
        if network := matrices.read_matrix(grid, choices, format == "matrix"):
            return network
        if format == "matrix":
            raise MultiscaleError("It is not a matrix of numbers. Leave out format.")
    table = EdgeTable(*find_header(grid, choices))
    survey = neighbours.read_nominations(table, choices) if is_open else None
    return survey or read_edge_list(table, choices, trusted=format is not None)


def _read_array(data: bytes, choices: Choices) -> Network:
    """Read NumPy's, SciPy's or MATLAB's own file. A named weight is a variable of the last."""
    from scipy.io import loadmat

    if data.startswith(files.ZIP) and b"format.npy" not in data:
        raise MultiscaleError("It holds several arrays. Save one matrix with save_npz or np.save.")
    with files.parsing(".npy, SciPy .npz or .mat"):
        if not data.startswith(b"MATLAB"):
            load = sp.load_npz if data.startswith(files.ZIP) else np.load
            return matrices.assemble_matrix(load(io.BytesIO(data)), choices)
        saved = loadmat(io.BytesIO(data), simplify_cells=True)
    saved |= saved.get("Problem", {})  # the SuiteSparse collection's wrapper
    found = {name: value for name, value in saved.items() if getattr(value, "ndim", 0) == 2}
    squares = [name for name, value in found.items() if value.shape[0] == value.shape[1]]
    names = [choices.weight] if choices.weight in found else squares or list(found)
    if len(names) != 1 or (choices.names_weight and choices.weight not in found):
        raise MultiscaleError(f"Name one of its matrices, {names}, with weight (--weight).")
    choices = attrs.evolve(choices, weight=choices.weight and AUTO)
    return noted(matrices.assemble_matrix(found[names[0]], choices), [f"variable {names[0]!r}"])


def _at_least(network: Network, min_weight: float) -> Network:
    strong, weights = network.adjacency.copy(), network.adjacency.data
    if len(weights) and not weights.max() >= min_weight:
        raise MultiscaleError(
            f"No edge weighs {min_weight:g} or more; the greatest weight is {weights.max():g}."
        )
    strong.data[weights < min_weight] = 0
    strong.eliminate_zeros()
    kept = attrs.evolve(network, adjacency=strong)
    note = f"{counted(network.n_edges - kept.n_edges, 'edge')} under {min_weight:g} dropped"
    return attrs.evolve(kept, notes=(*network.notes, note))
