"""Any graph gives the same Network by every route, and damage raises only our error."""

import contextlib
import csv
import gzip
import json

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse as sp
from hypothesis import given, note, settings
from hypothesis import strategies as st

import multiscale as ms

AWKWARD = ["NA", "007", "7", "1e5", "nan", "José", "New York", "a,b", "x;y", "<b>", "R&D", "东京"]
NAMES = st.sampled_from(AWKWARD) | st.text("abcXYZ019_-.", min_size=2, max_size=5)
WEIGHTS = st.integers(1, 50).map(float) | st.floats(1e-6, 1e3) | st.floats(-5, -0.1)


@st.composite
def graphs(draw):
    graph = nx.DiGraph() if draw(st.booleans()) else nx.Graph()
    names = draw(st.lists(NAMES, min_size=3, max_size=8, unique=True))
    graph.add_nodes_from(names)
    pairs = st.permutations(names).map(lambda order: order[:2])
    for tail, head in draw(st.lists(pairs, min_size=2, max_size=14)):
        graph.add_edge(tail, head, weight=draw(WEIGHTS))
    return graph


def arcs(network, names=None):
    names, entries = names or network.nodes, network.adjacency.tocoo()
    return {(names[i], names[j]): w for i, j, w in zip(*entries.coords, entries.data, strict=True)}


def expected_arcs(graph):
    return {(a, b): weight for a, b, weight in graph.to_directed().edges(data="weight")}


def write_metis(graph, path):
    number = {node: index for index, node in enumerate(graph, 1)}
    lines = [" ".join(f"{number[b]} {graph[a][b]['weight']}" for b in graph[a]) for a in graph]
    path.write_text("\n".join([f"{len(graph)} {graph.number_of_edges()} 1", *lines, ""]))


def write_json(graph, path):
    path.write_text(json.dumps(nx.node_link_data(graph, edges="links")))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("routes")


@pytest.mark.parametrize(
    "write", [nx.write_gml, nx.write_graphml, nx.write_gexf, nx.write_pajek, write_json]
)
@given(graph=graphs())
def test_graph_formats_keep_everything(folder, write, graph):
    write(graph, folder / "graph")
    network = ms.read_network(folder / "graph")
    assert (network.nodes, network.directed) == (tuple(graph), graph.is_directed())
    assert arcs(network) == expected_arcs(graph)


@given(graph=graphs(), separator=st.sampled_from(",;\t "), zipped=st.booleans())
def test_edge_lists_keep_the_edges(folder, graph, separator, zipped):
    path = folder / "edges"
    with (gzip.open if zipped else open)(path, "wt", encoding="utf-8", newline="") as file:
        rows = [("source", "target", "weight"), *graph.edges(data="weight")]
        csv.writer(file, delimiter=separator).writerows(rows)
    note(rows)
    assert arcs(ms.read_network(path, directed=graph.is_directed())) == expected_arcs(graph)


@given(graph=graphs())
def test_matrix_files_keep_the_edges(folder, graph):
    nx.to_pandas_adjacency(graph).to_csv(folder / "named.csv")
    np.savetxt(folder / "bare.txt", nx.to_numpy_array(graph))
    scipy.io.mmwrite(folder / "matrix.mtx", nx.to_scipy_sparse_array(graph))
    paths = ["named.csv", "bare.txt", "matrix.mtx"]
    if not graph.is_directed():
        write_metis(graph, folder / "metis.graph")
        paths.append("metis.graph")
    for path in paths:
        network = ms.read_network(folder / path)
        assert arcs(network, list(graph)) == pytest.approx(expected_arcs(graph))


@settings(max_examples=20)
@given(graph=graphs())
def test_objects_keep_the_edges(folder, graph):
    directed = graph.is_directed()
    table = nx.to_pandas_edgelist(graph)
    table.to_excel(folder / "edges.xlsx")
    whole = [graph, igraph.Graph.from_networkx(graph), nx.to_pandas_adjacency(graph)]
    for source in whole:
        assert ms.as_network(source, directed=directed) == ms.as_network(graph)
    for source in [graph, table, list(graph.edges(data=True)), folder / "edges.xlsx"]:
        network = ms.as_network(source, directed=directed)
        assert arcs(network) == pytest.approx(expected_arcs(graph))
    for matrix in (nx.to_numpy_array(graph), sp.coo_matrix(nx.to_numpy_array(graph))):
        assert arcs(ms.as_network(matrix), list(graph)) == pytest.approx(expected_arcs(graph))


@pytest.mark.parametrize("suffix", ["gml", "graphml", "net"])
def test_igraph_files_keep_their_names(tmp_path, suffix):
    graph = igraph.Graph.TupleList([("Ada L", "Bob", 2), ("Bob", "007", 3)], weights=True)
    graph.write(str(path := tmp_path / f"graph.{suffix}"))
    assert ms.read_network(path) == ms.as_network(graph)


def test_attributes_weights_and_repeats_of_objects():
    karate = nx.karate_club_graph()
    assert ms.as_network(karate).attributes["club"][0] == "Mr. Hi"
    assert ms.as_network(karate).weighted
    assert not ms.as_network(karate, weight=None).weighted
    multi = nx.MultiGraph([(0, 1, {"w2": 2}), (1, 0, {"w2": 5}), (1, 1, {"w2": 9})])
    assert arcs(ms.as_network(multi, weight="w2")) == {(0, 1): 7, (1, 0): 7}
    table = pd.DataFrame({"a": [1, 2], "b": [2, 3], "year": [1999, 2000]})
    assert arcs(ms.as_network(table, directed=True)) == {(1, 2): 1, (2, 3): 1}


def test_anndata_in_memory_and_on_disk(tmp_path):
    anndata = pytest.importorskip("anndata")
    adata = anndata.AnnData(obs=pd.DataFrame({"kind": ["T", "B"]}, index=["c1", "c2"]))
    with pytest.raises(ms.MultiscaleError, match="neighbors"):
        ms.as_network(adata)
    adata.obsp["connectivities"] = sp.csr_matrix([[0, 0.5], [0.5, 0]])
    adata.write_h5ad(tmp_path / "cells.h5ad")
    for network in map(ms.as_network, (adata, tmp_path / "cells.h5ad")):
        assert arcs(network) == {("c1", "c2"): 0.5, ("c2", "c1"): 0.5}
        assert network.attributes == {"kind": ["T", "B"]}


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (None, "not a graph"),
        ([], "no nodes"),
        (["ab"], "not an edge"),
        ([[0, 1, 1], [1, 0, 1], [1, 1, 0]], "NumPy array"),
        (np.ones((2, 3)), "square"),
        ([("a", "b", "heavy")], "not a number"),
        ([("a", "b", np.nan)], "'a' to 'b' has weight nan"),
        (pd.DataFrame({"source": ["a", None], "target": ["b", "c"]}), "Row 1 lacks"),
        (pd.DataFrame({"source": ["a"], "target": ["b"], "weight": [np.inf]}), "Row 0 has"),
    ],
)
def test_bad_objects(graph, message):
    with pytest.raises(ms.MultiscaleError, match=message):
        ms.as_network(graph)


SAMPLES = {
    "a.csv": 'Title\nsource,target,weight\n"a",b,1.5\nb,c,2\n# c\nc,d,"3,5"\n',
    "a.txt": "# u v w\n1 2 3\n2 3 4\n3 1 1\n1 4 1\n",
    "dicts.txt": "a b {'weight': 2}\nb c {}\n",
    "matrix.csv": ",a,b,c\na,0,1,0\nb,1,0,2\nc,0,2,0\n",
    "a.sif": "a pp b c\nd\n",
    "a.adjlist": "a b c\nb c\nd\n",
    "a.mitab": "x:a\tx:b" + "\t-" * 13 + "\n",
    "a.net": '*Vertices 2\n1 "a"\n2 "b"\n*Arcs\n1 2 3\n*Edgeslist\n1 2\n*Matrix\n0 1\n1 0\n',
    "a.gml": 'graph [ node [ id 1 label "a" ] node [ id 2 ] edge [ source 1 target 2 value 3 ] ]',
    "a.graph": "3 2 1\n2 5\n1 5 3 1\n2 1\n",
    "a.mtx": "%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 1.5\n3 2 1\n",
    "a.json": '{"nodes":[{"id":"a"},{"id":[1]}],"links":[{"source":0,"target":1,"value":2}]}',
    "a.graphml": '<graphml><key id="w" for="edge" attr.type="int"/><graph><node id="a"/>'
    '<node id="b"/><edge source="a" target="b"><data key="w">2</data></edge></graph></graphml>',
    "a.gexf": '<gexf><graph><nodes><node id="a" label="A"/><node id="b"/></nodes><edges>'
    '<edge source="a" target="b" weight="2"/></edges></graph></gexf>',
    "a.clu": "*Vertices 3\n1\n1\n2\n",
}
PIECES = [*'\n\t ,;|"#%*[]{}<>-.019aé²\\', "", "nan", "1e999", "9" * 25, "null", "\xa0", "sep="]
EDITS = st.lists(
    st.tuples(st.integers(0, 200), st.sampled_from([0, 1, 3, 9, 200]), st.sampled_from(PIECES)),
    min_size=1,
    max_size=4,
)


@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=60)
@given(edits=EDITS)
def test_damaged_text_raises_only_our_error(folder, name, edits):
    text = SAMPLES[name]
    for start, length, piece in edits:
        start %= len(text) + 1
        text = text[:start] + piece + text[start + length :]
    (folder / name).write_text(text, encoding="utf-8")
    with contextlib.suppress(ms.MultiscaleError):
        assert np.isfinite(ms.read_network(folder / name).adjacency.data).all()
    with contextlib.suppress(ms.MultiscaleError):
        assert ms.read_labels(folder / name).columns


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.net", "*Vertices 2000000000\n*Edges\n1 2\n", "declares 2,000,000,000 nodes"),
        ("a.graph", "2000000000 1\n2\n1\n", "declares 2,000,000,000 nodes"),
        ("a.mtx", SAMPLES["a.mtx"].replace("3 3 2", "3000000000 3000000000 2"), "declares"),
        ("a.mtx", SAMPLES["a.mtx"].replace("3 3 2", "3 3 9000000000"), "declares"),
        ("a.mtx", SAMPLES["a.mtx"].replace("1.5", "1,5"), "Line 3"),
        ("a.mtx", "%%MatrixMarket matrix array real general\n90000 90000\n1\n", "declares"),
        ("a.graphml", '<!DOCTYPE g [<!ENTITY a "aa">]><graphml>&a;</graphml>', "entities"),
        ("a.json", "[" * 100_000, "not valid JSON"),
        ("a.gml", SAMPLES["a.gml"][:-2], "ends too early"),
        ("a.gml", SAMPLES["a.gml"].replace("target 2", "target 3"), "'3', which is not among"),
        ("a.net", "*Vertices 2\n*Edges\n1 3\n", "Line 3 has node 3"),
        ("a.net", "*Vertices 2\n*Edges\n1 2 NaN\n", "Line 3 has the weight"),
        ("a.graph", "3 2\n2\n", "declares 2 edges"),
    ],
)
def test_false_sizes_and_broken_structure(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(ms.MultiscaleError, match=message):
        ms.read_network(tmp_path / name)
