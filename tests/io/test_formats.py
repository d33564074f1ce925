"""Other programs' habits, binary files, two modes, and the limits."""

import bz2
import gzip
import io
import lzma
import zipfile

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse as sp

import multiscale as ms
from multiscale.io.networks import markup

LOG = "source,target\nZoë,Bob\nZoë,Bob\nBob,Cy\n"
MATRIX = np.array([[0, 2, 0], [2, 0, 1], [0, 1, 0]])


@pytest.fixture
def read(tmp_path):
    def read(content, name="file", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return ms.read_network(tmp_path / name, **options)

    return read


def weights(network):
    return network.edges()[2].tolist()


def written(write, *arguments):
    write(buffer := io.BytesIO(), *arguments)
    return buffer.getvalue()


def zipped(file, members):
    with zipfile.ZipFile(file, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)


@pytest.mark.parametrize(
    "content",
    [
        bz2.compress(LOG.encode()),
        lzma.compress(LOG.encode()),
        LOG.encode("utf-16"),
        written(zipped, {"data/log.csv": LOG, "__MACOSX/._log.csv": ""}),
        written(lambda file: pd.read_csv(io.StringIO(LOG)).to_parquet(file)),
        written(np.save, MATRIX),
        written(np.savez, MATRIX),
        written(sp.save_npz, sp.csr_array(MATRIX)),
        written(scipy.io.savemat, {"A": sp.csc_array(MATRIX * 1.0), "info": np.ones((3, 7))}),
        written(scipy.io.savemat, {"Problem": {"A": sp.csc_array(MATRIX * 1.0), "name": "x"}}),
    ],
    ids=range(10),
)
def test_containers_are_told_by_content(read, content):
    assert read(content).adjacency.toarray().tolist() == MATRIX.tolist()
    with pytest.raises(ms.MultiscaleError):
        read(content[:45])


def test_what_a_container_leaves_open_is_asked(read):
    assert read(written(zipped, {"a.sif": "a pp b c\n"}), "x.zip").n_edges == 2
    with pytest.raises(ms.MultiscaleError, match=r"several files: a\.csv, b\.csv"):
        read(written(zipped, {"a.csv": LOG, "b.csv": LOG}))
    both = written(scipy.io.savemat, {"A": MATRIX, "B": 2 * MATRIX})
    with pytest.raises(ms.MultiscaleError, match="--weight"):
        read(both)
    assert weights(read(both, weight="B")) == [4, 2]
    with pytest.raises(ms.MultiscaleError, match="several arrays"):
        read(written(np.savez, MATRIX, MATRIX))
    with pytest.raises(ms.MultiscaleError, match="pickle"):
        read(written(np.save, np.array([[{}]])))


def test_an_encoding_can_be_named(read):
    assert read("东,京\n京,都\n".encode("gbk"), encoding="gbk").nodes == tuple("东京都")
    with pytest.raises(ms.MultiscaleError, match="unknown encoding"):
        read(LOG, encoding="klingon")


@pytest.mark.parametrize(("repeats", "weight"), [(None, 8), ("max", 5), ("mean", 4), ("once", 1)])
def test_one_rule_for_repeats_by_every_route(read, repeats, weight):
    rows = [("a", "b", 3), ("b", "a", 5)]
    graph = nx.MultiGraph()
    graph.add_weighted_edges_from(rows)
    table = pd.DataFrame(rows, columns=["source", "target", "weight"])
    assert weights(read(table.to_csv(), repeats=repeats)) == [weight]
    for source in rows, graph, table, igraph.Graph.from_networkx(graph):
        assert weights(ms.as_network(source, repeats=repeats)) == [weight]


def test_databases_keep_the_strongest_physical_evidence(read):
    string = "protein1 protein2 combined_score\nP Q 400\nQ P 700\n"
    assert (weights(read(string)), weights(read(string, repeats="sum"))) == ([700], [1100])
    names = "Official Symbol Interactor A,Official Symbol Interactor B,Experimental System Type"
    biogrid = f"{names}\nP,Q,physical\nP,Q,physical\nQ,R,genetic\n"
    assert "1 row of genetic" in read(biogrid).summary()
    assert (
        weights(read(biogrid)) == weights(ms.as_network(pd.read_csv(io.StringIO(biogrid)))) == [1]
    )
    assert weights(read(biogrid, interactions="all")) == [1, 1]
    assert read(biogrid, interactions="genetic").nodes == ("Q", "R")
    row = "x:{}|y:1\tx:{}" + "\t-" * 9 + '\tpsi-mi:"MI:0"({})\t-\t-\t-\n'
    mitab = row.format("P", "Q", "association") * 2 + row.format("Q", "R", "synthetic lethality")
    assert (read(mitab).nodes, weights(read(mitab))) == (("x:P", "x:Q"), [1])
    assert read(mitab, interactions="all").n_edges == 2


def test_the_last_event_in_time_decides_a_dynamic_edge(read):
    network = read("% sym dynamic\n2 1 -1 20\n1 2 +1 10\n3 4 +1 9\n3 4 -1 5\n4 3 +1 1\n")
    assert (network.n_nodes, weights(network)) == (4, [1])


def test_placeholders_and_totals_are_no_nodes(read):
    ring = "".join(f"{i},{(i + 1) % 12}\n" for i in range(12))
    assert "2 rows with NA for a node" in read(f"from,to\n{ring}3,NA\n4,NA\n").summary()
    table = pd.crosstab(list("aabcdd"), list("uvwxyu"), margins=True, margins_name="Total")
    for network in ms.as_network(table), read(table.to_csv()):
        assert (network.n_nodes, network.n_edges) == (9, 6)


def test_a_matrix_with_a_flaw_is_not_offered_as_edges(read):
    matrix = "x,a,b,c,d\na,0,1,2,3\nb,1,0,4,5\nc,2,4,0,6\nd,3,5,6,0\n"
    assert read(matrix.replace("x,a,b", "x,A,B")) == read(matrix)
    noted = ",a,b,c,d,note\n" + "".join(f"{name},0,1,2,3,new\n" for name in "efgh")
    for text, cause in (matrix.replace("6,0", "6,new"), "Line 5"), (noted, "nothing but numbers"):
        with pytest.raises(ms.MultiscaleError, match=cause) as error:
            read(text)
        assert "--" not in str(error.value)


@pytest.mark.parametrize("names", ["plant,bee,fly,moth", ",bee,fly,moth", ",2001,2002,2003"])
def test_a_second_header_row_is_never_read_as_data(read, names):
    body = "rose,1,0,0\niris,0,3,0\nlily,0,0,1\nsage,2,0,1\n"
    clean = read(f"{names}\n{body}")
    for units in ",n,n,n", "Unit,kg,kg,g", ",(n),(%),(1/h)", ",kg,,", ",-,-,-", ",kg,-,-":
        network = read(f"{names}\n{units}\n{body}")
        assert (network.nodes, weights(network)) == (clean.nodes, weights(clean))
        assert "line 2 skipped as units" in network.summary()
    with pytest.raises(ms.MultiscaleError, match="Lines 1 and 2 both head"):
        read(f"{names}\nlatin,Apis,Musca,Noctua\n{body}")
    assert read(f"{names}\n# latin,Apis,Musca,Noctua\n{body}").nodes == clean.nodes


@pytest.mark.parametrize("sites", ["1,2,3,4", "2001,2002,2003,2004"])
def test_numbered_columns_under_a_named_corner_are_no_row(read, sites):
    network = read(f"species,{sites}\nrose,1,0,0,2\niris,0,3,0,1\nlily,0,0,1,1\n")
    assert network.nodes == ("rose", "iris", "lily", *sites.split(","))
    assert read("a,0,1,2,3\nb,1,0,0,2\nc,2,0,0,1\nd,3,2,1,0\n").nodes == tuple("abcd")


def test_a_matrix_row_without_a_name_is_no_node(read):
    assert weights(read("x,a,b,c\n,-,-,-\na,0,1,2\nb,1,0,3\nc,2,3,0\n")) == [1, 2, 3]
    assert weights(read("a,b,c\n,-,-\n1,,-\n2,3,\n")) == [1, 2, 3]
    with pytest.raises(ms.MultiscaleError, match="Line 4 has no name"):
        read("plant,bee,fly,moth,wasp\nrose,1,0,0,0\niris,0,3,0,1\n,1,3,0,1\n")


def test_a_square_whose_column_names_r_rewrote(read):
    network = read('"","X1","a.b","c"\n"1",0,1,2\n"a-b",1,0,0\n"c",2,0,0\n')
    assert (network.nodes, weights(network)) == (("1", "a-b", "c"), [1, 2])


def test_matrix_market_without_its_banner_keeps_no_line_of_sizes(read):
    assert read("% made by hand\n9 9 2\n1 2 5\n2 3 1\n", "a.mtx").nodes == ("1", "2", "3")


def test_a_survey_in_memory():
    friends = {"id": [1, 2, 3], "pal1": [2, 1, 1], "pal2": [3, None, 2], "pal3": [None] * 3}
    network = ms.as_network(pd.DataFrame(friends))
    assert (network.nodes, network.n_edges, network.directed) == ((1, 2, 3), 5, True)


def test_a_table_in_memory_keeps_its_own_values():
    ids = [12345678901, 12345678902]
    table = pd.DataFrame({"from": ids, "to": np.array(ids[::-1], float), "weight": [True, False]})
    assert (ms.as_network(table).nodes, ms.as_network(table).n_edges) == (tuple(ids), 1)
    with pytest.raises(ms.MultiscaleError, match="cannot name a node"):
        ms.as_network(pd.DataFrame({"from": [[1]], "to": [[2]]}))


def test_a_table_whose_index_has_fractions_raises_only_our_error():
    frame = pd.DataFrame({"a": [np.nan, np.nan], "b": ["x", "y"]}, index=[2.5, 0.5]).iloc[[0, 1, 0]]
    with pytest.raises(ms.MultiscaleError, match="Row 0 lacks"):
        ms.as_network(frame)


def test_a_list_of_loops_is_refused(read):
    text = "opened,closed,who,whom\n" + "".join(f"d{i},d{i},{i},{i + 1}\n" for i in range(9))
    with pytest.raises(ms.MultiscaleError, match=r"equal in 9 of 9 rows.*--source"):
        read(text, weight=None)
    assert read(text, source="who", target="whom").n_edges == 9


def test_wide_tables_and_large_matrices(read):
    filler = ",".join(f"x{index}" for index in range(300))
    assert weights(read(f"source,target,{filler},weight\na,b,{filler},7\n")) == [7]
    n = 4500  # unpacked, it is 40 MB and hundreds of times its size
    rows = (b"0 " * i + b"2" + b" 0" * (n - i - 1) + b"\n" for i in np.roll(range(n), 1))
    assert weights(read(gzip.compress(b"".join(rows), 4))) == [2] * n


def test_a_matrix_may_have_anything_on_its_diagonal():
    matrix = MATRIX + np.diag([np.nan, np.inf, 1])
    assert ms.as_network(matrix) == ms.as_network(MATRIX)


@pytest.mark.filterwarnings("ignore")
def test_anndata_says_which_graph_is_its_own(tmp_path):
    anndata = pytest.importorskip("anndata")
    graphs = {"connectivities": 1, "own": 2, "b_connectivities": 3, "distances": 4}
    adata = anndata.AnnData(
        obs=pd.DataFrame(index=list("xyz")),
        obsp={key: sp.csr_matrix(MATRIX * factor) for key, factor in graphs.items()},
        uns={"neighbors": {"connectivities_key": "own"}},
    )
    adata.write_h5ad(tmp_path / "cells.h5ad")
    adata.write_zarr(tmp_path / "cells.zarr")
    for source in adata, tmp_path / "cells.h5ad", tmp_path / "cells.zarr":
        assert weights(ms.as_network(source)) == [4, 2]
        assert weights(ms.as_network(source, neighbors_key="b")) == [6, 3]
        with pytest.raises(ms.MultiscaleError, match="holds distances"):
            ms.as_network(source, weight="distances")


def test_two_modes_by_every_route(read, tmp_path):
    graph = nx.davis_southern_women_graph()
    women, events = graph.graph.pop("top"), graph.graph.pop("bottom")
    matrix = nx.bipartite.biadjacency_matrix(graph, women, events)
    table = pd.DataFrame(matrix.toarray(), women, events)
    edges = table.stack().loc[lambda cells: cells > 0].index.to_frame(name=["who", "where"])
    typed = igraph.Graph.Biadjacency(table.to_numpy().tolist())
    typed.vs["name"] = women + events
    named = [
        *map(ms.as_network, (graph, typed, table, pd.crosstab(edges["who"], edges["where"]))),
        *(read(written(lambda f, w=w: w(graph, f))) for w in (nx.write_gml, nx.write_graphml)),
        read(table.to_csv()),
        read(written(table.to_excel)),
        read(edges.to_csv(index=False), two_mode=True, header=True),
        ms.as_network(edges.to_numpy().tolist(), two_mode=True),
        ms.as_network(ms.as_network(graph, two_mode=False), two_mode=True),
    ]
    for network in named:
        assert {network.nodes[i] for i in np.flatnonzero(network.modes)} == {*events}
        assert (network.n_nodes, network.n_edges) == (32, 89)
    np.savetxt(tmp_path / "bare.txt", table)
    scipy.io.mmwrite(tmp_path / "table.mtx", matrix)
    for source in matrix, table.to_numpy(), tmp_path / "bare.txt", tmp_path / "table.mtx":
        with pytest.raises(ms.MultiscaleError, match="--two-mode"):
            ms.as_network(source)
        network = ms.as_network(source, two_mode=True)
        assert (network.adjacency != named[0].adjacency).nnz == 0
    assert ms.sweep(matrix, two_mode=True, scales=[1], workers=1).network.modes.sum() == 14


def test_names_that_collide_between_modes_are_kept(read):
    rated = ms.as_network(pd.DataFrame({"user": [1, 1, 2], "item": [1, 2, 1]}), two_mode=True)
    assert rated.nodes == (("user", 1), ("user", 2), ("item", 1), ("item", 2))
    assert read('*Vertices 3 1\n1 "a"\n2 "a"\n3 "b"\n*Edges\n1 2\n1 3\n').names == tuple("aab")
    with pytest.raises(ms.MultiscaleError, match="bipartite"):
        ms.as_network(nx.cycle_graph(3), two_mode=True)


KEYS = (
    '<graphml><key id="i" for="node" attr.name="id" attr.type="long"><default>7</default></key>'
    '<key id="y" for="node" yfiles.type="nodegraphics"/>'
    '<key id="b" for="node" attr.name="b" attr.type="boolean"/>'
    '<key id="w" for="edge" attr.name="weight" attr.type="double"/><graph edgedefault="undirected">'
    '<node id="R&amp;D"><data key="i">9007199254740993</data><data key="y"><x>k</x></data></node>'
)


@pytest.mark.parametrize(
    "body",
    [
        '<node id="b"><data key="b">true</data></node><edge source="b" target="R&amp;D"/>',
        '<node id="b"/><edge source="b" target="R&amp;D"><data key="w">2.5</data></edge>',
        '<node id="b"/><edge source="b" target="R&amp;D" directed="true"/>',
        '<node id="b"><graph><node id="c"/><edge source="c" target="b"/></graph></node>',
        '<edge source="b" target="R&amp;D"/><node id="c"/><node id="b"/>',
    ],
)
def test_graphml_is_the_same_with_either_parser(read, monkeypatch, body):
    fast = read(text := f"{KEYS}{body}</graph></graphml>")
    monkeypatch.setattr(markup, "_parse_with_igraph", lambda data: None)
    plain = read(text)
    assert (fast, fast.attributes) == (plain, plain.attributes)
    assert (fast.n_edges, fast.attributes["id"][:2]) == (1, [9007199254740993, 7])


@pytest.mark.parametrize("n", [3, 4, 6])
@pytest.mark.parametrize("stem", ["P", "gene"])
@pytest.mark.parametrize("diagonal", [0, 9])
def test_a_square_with_names_on_any_side_is_a_matrix(read, n, stem, diagonal):
    names = [f"{stem}{number}" for number in range(1, n + 1)]
    matrix = np.add.outer(range(n), range(n)) + 1
    np.fill_diagonal(matrix, diagonal)
    expected, on_top = ms.Network.from_matrix(matrix, names), pd.DataFrame(matrix, columns=names)
    beside = on_top.assign(name=names)
    for frame in on_top, beside:
        assert ms.as_network(frame) == read(frame.to_csv(index=False)) == expected
    for frame in beside, beside[["name", *names]]:
        assert read(frame.to_csv(index=False, header=False)) == expected


@pytest.mark.parametrize("header", ["source,target,weight", "gene1,gene2,score", "u,v,w"])
def test_three_edges_that_happen_to_be_symmetric_stay_edges(read, header):
    rows = [header, "1,2,3", "2,3,1", "3,1,2"]
    labelled = map(",".join, zip(rows, ["label", "x", "y", "z"], strict=True))
    for text in "\n".join(rows), "\n".join(labelled):
        for network in read(text), ms.as_network(pd.read_csv(io.StringIO(text))):
            assert ([*map(str, network.nodes)], weights(network)) == (["1", "2", "3"], [3, 2, 1])


def test_a_last_column_of_remarks_names_no_rows(read):
    text = "u,v,year,remark\n1,2,2001,old\n2,3,2002,new\n3,1,2003,odd\n"
    for network in read(text), ms.as_network(pd.read_csv(io.StringIO(text))):
        assert [*map(str, network.nodes)] == ["1", "2", "3"]


@pytest.mark.parametrize("dtype", [object, "string[python]", "string[pyarrow]", "category"])
def test_every_kind_of_text_column_gives_the_same_network(read, dtype):
    edges = pd.read_csv(io.StringIO(LOG)).astype(dtype)
    assert ms.as_network(pd.concat([edges[:1], edges[1:]])) == read(LOG)
    edges.loc[1, "target"] = None
    with pytest.raises(ms.MultiscaleError, match="Row 1 lacks"):
        ms.as_network(edges)


def test_a_survey_of_numbered_people_names_everyone_by_a_number():
    rows = [[1, 2, 3, 4], [2, 1, 3, 9], [3, 1, 2, 4], [4, 1, 2, 3], [5, 1, 2, 3]]
    survey = pd.DataFrame(rows, columns=["id", "friend1", "friend2", "friend3"])
    assert {*ms.as_network(survey).nodes} == {1, 2, 3, 4, 5, 9}


def test_a_misspelt_column_in_capitals_gets_a_suggestion(read):
    with pytest.raises(ms.MultiscaleError, match="Did you mean 'SCORE'"):
        read("FROM,TO,SCORE\na,b,2\n", weight="SCORES")
