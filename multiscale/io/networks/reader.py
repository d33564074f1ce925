"""Reading a network from a file of any usual format."""

import re
from collections.abc import Callable

import attrs

from multiscale.errors import MultiscaleError, unknown
from multiscale.io.files import ZIP, PathLike, decode, naming, read_bytes, suffix_of
from multiscale.io.grid import Grid
from multiscale.io.networks import edgelist, matrices, neighbours
from multiscale.io.networks.assemble import AUTO, Choices, Column
from multiscale.io.networks.gml import read_gml
from multiscale.io.networks.markup import read_xml
from multiscale.io.networks.node_link import read_node_link
from multiscale.io.networks.objects import from_anndata, read_h5ad
from multiscale.io.networks.pajek import read_pajek
from multiscale.io.text import first_lines, split_rows
from multiscale.io.workbook import read_sheet
from multiscale.model.network import Network, counted

TEXT_READERS: dict[str, Callable[[str, Choices], Network]] = {
    "gml": read_gml,
    "pajek": read_pajek,
    "mtx": matrices.read_matrix_market,
    "metis": neighbours.read_metis,
    "json": read_node_link,
}
TABLE_FORMATS = ("edgelist", "matrix", "adjlist", "sif", "mitab")
FORMATS = (*TABLE_FORMATS, *TEXT_READERS, "graphml", "gexf", "h5ad")
# Other formats are told by their content, since suffixes such as .net and .txt mean little.
SUFFIXES = {
    f".{name}": name for name in ("adjlist", "sif", "mitab", "metis", "gml", "json", "h5ad")
}
ALIASES = {"csv": "edgelist", "tsv": "edgelist", "net": "pajek"}
XML = re.compile(rb"(\xef\xbb\xbf)?\s*<(\?xml|!--|!DOCTYPE|graphml|gexf)|(\xff\xfe|\xfe\xff\0)<")
SIGNATURES = {
    "pajek": re.compile(r"(?im)^\*(vertices\s+\d|network\b)"),
    "gml": re.compile(r'(?m)^(\w+ +("[^"]*"|\S+)\s+)?graph\s*\['),
    "json": re.compile(r'\A(\[\s*)?\{\s*["}]'),
}


def read_network(
    path: PathLike,
    *,
    format: str | None = None,
    source: Column | None = None,
    target: Column | None = None,
    weight: Column | None = AUTO,
    min_weight: float | None = None,
    directed: bool | None = None,
    header: bool | None = None,
) -> Network:
    """Read a network from a file. Where the file is ambiguous, the error names the option to give.

    Parameters
    ----------
    path
        The file, which may be gzipped; "-" is standard input.
    format
        One of edgelist, matrix, adjlist, sif, mitab, gml, graphml, gexf, pajek, mtx, metis, json
        and h5ad. By default it is told from the content and the suffix.
    source, target
        The columns that hold the two ends of an edge, by name or by number from 1.
    weight
        The column or attribute that holds the weights. None ignores weights.
    min_weight
        Drop the edges that weigh less. Their nodes stay.
    directed
        Whether edges have a direction. By default they have one only if the format says so.
    header
        Whether a table's first row names its columns.

    Examples
    --------
    >>> path = getfixture("tmp_path") / "edges.csv"
    >>> _ = path.write_text("from;to;weight\\nAda;Bob;0,5\\nBob;007;2\\n")
    >>> network = read_network(path)
    >>> network.nodes, network.n_edges
    (('Ada', 'Bob', '007'), 2)
    """
    if (
        format is not None
        and (format := ALIASES.get(format.lower(), format.lower())) not in FORMATS
    ):
        raise unknown("format", format, FORMATS)
    # A threshold needs the weights even if they are ignored afterwards.
    column = AUTO if weight is None and min_weight is not None else weight
    choices = Choices(source=source, target=target, weight=column, directed=directed, header=header)
    with naming(path):
        network = _read(path, format, choices)
        if min_weight is not None:
            network = _at_least(network, min_weight)
    return network.unweighted() if weight is None else network


def _read(path: PathLike, format: str | None, choices: Choices) -> Network:
    suffix = suffix_of(path)
    if (format or SUFFIXES.get(suffix)) == "h5ad":
        return from_anndata(read_h5ad(path), choices)
    data = read_bytes(path)
    if data.startswith(ZIP):
        grid = read_sheet(data, usual=("edges", "links"))
        return _read_table(grid, format, choices)
    if format in ("graphml", "gexf") or (format is None and XML.match(data)):
        return read_xml(data, _without_columns(choices))
    text = decode(data)
    del data
    format = format or _find_format(text, suffix)
    if format in TEXT_READERS:
        return TEXT_READERS[format](text, _without_columns(choices))
    if edgelist.has_dicts(text):
        text, choices = edgelist.without_dicts(text, choices)
    # In SIF a name may hold any separator but the tab.
    separator = ("\t" if "\t" in text else " ") if format == "sif" else None
    grid = split_rows(text, separator=separator)
    del text
    return _read_table(grid, format, choices)


def _find_format(text: str, suffix: str) -> str | None:
    if text[:100].lstrip().lower().startswith("%%matrixmarket"):
        return "mtx"
    lines = first_lines(text, 8)
    top = "\n".join(line[:200] for line in lines)
    for name, signature in SIGNATURES.items():
        if signature.search(top):
            return name
    if suffix == ".gmt":
        raise MultiscaleError("GMT lists sets, not edges. Read it with read_complexes.")
    if suffix == ".mtx" and len(lines) > 1 and len(lines[0].split()) == 3:
        raise MultiscaleError(
            'Its first line is not "%%MatrixMarket ...". Add that line, or give '
            'format="edgelist" (--format edgelist) if no line of sizes stands above the edges.'
        )
    counts_first = bool(re.match(r"\d+\s+\d+([ \t]+[01]{1,3}([ \t]+\d+)?)?(\n|$)", top))
    if (suffix == ".graph" and counts_first) or neighbours.is_metis(text):
        return "metis"
    return SUFFIXES.get(suffix)


def _read_table(grid: Grid, format: str | None, choices: Choices) -> Network:
    if format == "adjlist":
        return neighbours.read_adjacency_list(grid, _without_columns(choices))
    if format == "sif":
        return neighbours.read_sif(grid, _without_columns(choices))
    if format == "mitab" or (format is None and edgelist.is_mitab(grid)):
        return edgelist.read_mitab(grid, choices)
    names_columns = choices.source is not None or choices.target is not None
    if format == "matrix" or (format is None and not names_columns):
        if square := matrices.find_square(grid, choices.header, trusted=format == "matrix"):
            return matrices.read_square(square, choices)
        if format == "matrix":
            raise MultiscaleError(
                "It is not a square matrix of numbers. Give rows and columns the same names."
            )
    return edgelist.read_edge_list(grid, choices, trusted=format is not None)


def _without_columns(choices: Choices) -> Choices:
    if choices.source is not None or choices.target is not None:
        raise MultiscaleError(
            "Its format has no columns. Leave out source (--source) and target (--target)."
        )
    return choices


def _at_least(network: Network, min_weight: float) -> Network:
    tails, heads, weights = network.edges()
    keep = weights >= min_weight
    if len(weights) and not keep.any():
        raise MultiscaleError(
            f"No edge weighs {min_weight:g} or more; the greatest weight is {weights.max():g}. "
            "Lower min_weight (--min-weight)."
        )
    strong = Network.from_edges(
        network.nodes, tails[keep], heads[keep], weights[keep], directed=network.directed
    )
    note = f"{counted(int((~keep).sum()), 'edge')} under {min_weight:g} dropped"
    return attrs.evolve(network, adjacency=strong.adjacency, notes=(*network.notes, note))
