"""Known groups and other tools' partitions reach the right nodes."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import multiscale as ms
from multiscale.io.groups.labels import align_truth
from multiscale.io.groups.sweep_tables import scales_of, sweep_table

NODES = ("a", "b", "c", "d")
HALVES, UNEVEN = [0, 0, 1, 1], [0, 1, 1, 1]


def aligned(truth, nodes=NODES, **attributes):
    return [level.tolist() for level in align_truth(truth, nodes, attributes)]


@pytest.fixture
def file(tmp_path):
    def file(text, name="labels.txt"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return file


@pytest.mark.parametrize(
    "truth",
    [
        ["x", "x", "y", "y"],
        np.array([-1, -1, 1, 1]),
        ms.Partition([5, 5, 2, 2]),
        ms.Partition([0, 1, 0, 1], "cadb"),
        {"d": 1, "c": 1, "b": 2, "a": 2, "z": 3},
        {"left": {"a", "b"}, "right": ["c", "d"]},
        [{"c", "d"}, {"a", "b"}],
        [["c", "d"], ["a", "b"]],
        pd.Series([1, 2, 1, 2], index=list("acbd")),
        pd.Series(["x", "x", "y", "y"], dtype="category"),
        pd.DataFrame({"club": [1, 2, 1, 2], "node": list("acbd")}),
        pd.DataFrame({"node": list("acbd"), "club": [1, 2, 1, 2]}).sort_values("club"),
        pd.DataFrame({"node": list("dbca"), "club": [2, 1, 2, 1]})[::-1],
        pd.DataFrame({"node": list("acbd"), "club": [1, 2, 1, 2]}).reset_index(),
        "club",
    ],
)
def test_forms_of_one_level(truth):
    assert aligned(truth, club="xxyy") == [HALVES]


@pytest.mark.parametrize(
    "text",
    [
        "1\n1\n2\n2\n",
        "club\n1\n1\n2\n2\n",
        "Mr. Hi\nMr. Hi\nOfficer\nOfficer\n",
        "*Vertices 4\r\n1\r\n1\r\n2\r\n2\r\n",
        "d 2\nc 2\nb 1\na 1\n",
        "Clubs in May\n\nnode;club\nd;NA\nc;NA\nb;EU\na;EU\n",
        "Id,Label,modularity_class\na,Ada,0\nc,Cy,1\nb,Bob,0\nd,Dee,1\n",
        "# node_id module flow\na 1 0.3\nb 1 0.2\nc 2 0.35\nd 2 0.15\n",
        ",node,club\n0,a,x\n1,c,y\n2,b,x\n3,d,y\n",
        '"","node","grp"\n"1","a","x"\n"2","c","y"\n"3","b","x"\n"4","d","y"\n',
        "x,a\ny,c\nx,b\ny,d\n",
        "a Mr Hi\nc Officer\nb Mr Hi\nd Officer\n",
        "Hi,Officer\na,c\nb,d\n,e\n",
        "Hi,Officer,Other\na,c,e\nb,d,f\n,,g\n",
        '"x"\n"a" 1\n"c" 2\n"b" 1\n"d" 2\n',
    ],
)
def test_files_of_one_level(file, text):
    assert aligned(file(text)) == [HALVES]


def test_several_levels(file):
    table = file("node,fine,coarse\na,1,1\nb,1,2\nc,2,2\nd,2,2\n")
    array = np.array([HALVES, UNEVEN])
    for truth in (table, ms.read_labels(table), array, array.T, ["club", UNEVEN], [*array]):
        assert aligned(truth, club="xxyy") == [HALVES, UNEVEN]
    assert aligned(file("1 1\n1 2\n2 2\n2 2\n")) == [HALVES, UNEVEN]


def test_unlabelled_nodes(file):
    for truth in ({"b": "x", "d": "y"}, [None, 1, np.nan, 2], file("a,NA\nb,1\nc,\nd,2\n")):
        assert aligned(truth) == [[-1, 0, -1, 1]]
    assert aligned(file("a b c\nd\n")) == [[0, 0, 0, 1]]


def test_numbered_nodes(file):
    assert aligned(file("7 x\n8 y\n9 x\n"), (9, 8, 7)) == [[0, 1, 0]]
    # An edge list gives its nodes in order of appearance; line i of the labels is still node i.
    assert aligned(file("5\n5\n6\n6\n"), ("1", "3", "2", "4")) == [[0, 1, 0, 1]]
    assert aligned({"1": "x", "2": "x", "3": "y", "4": "y"}, id=["1", "2", "3", "4"]) == [HALVES]
    with pytest.raises(ms.MultiscaleError, match="count nodes from 1"):
        aligned(file("1 x\n2 x\n3 y\n"), (0, 1, 2))


@pytest.mark.parametrize(
    ("truth", "message"),
    [
        ({"X": 1, "Y": 2}, r"\['X', 'Y'\].*\['a', 'b', 'c'\]"),
        ([1, 1, 2], "3 labels for 4 nodes"),
        ([{"a", "b"}, {"b", "c"}], "'b' is in two groups"),
        ("clubs", "Did you mean 'club'"),
        ([], "empty"),
        (3, "no truth"),
    ],
)
def test_bad_truths(truth, message):
    with pytest.raises(ms.MultiscaleError, match=message):
        aligned(truth, club="xxyy")


@pytest.mark.parametrize(
    ("names", "scales"),
    [
        (["0.5", "1"], [0.5, 1]),
        (["leiden_0.5", "leiden_2"], [0.5, 2]),
        (["leiden_res_0_25", "leiden_res_1_0"], [0.25, 1]),
        (["RNA_snn_res.0.8", "RNA_snn_res.1"], [0.8, 1]),
        (["leiden_k15_0.5", "leiden_k15_1"], [0.5, 1]),
        (["leiden_k15_1", "leiden_k15_2"], [1, 2]),
        (["leiden_025", "leiden_1"], [0.25, 1]),
        (["fine", "coarse"], None),
        (["level_1", "level_2"], None),
    ],
)
def test_scales_come_from_the_header(file, names, scales):
    frame = pd.DataFrame(dict(zip(names, [HALVES, UNEVEN], strict=True)), index=NODES)
    for source in (frame, file(frame.to_csv())):
        table = sweep_table(source)
        assert (table.nodes, table.names, scales_of(table.names)) == (NODES, names, scales)
        assert np.array(table.columns, int).tolist() == [HALVES, UNEVEN]
    bare = sweep_table(file(frame.to_csv(index=False)))
    assert (bare.nodes, scales_of(bare.names), len(bare.columns[0])) == (None, scales, 4)


def test_anndata_gives_its_one_sweep():
    anndata = pytest.importorskip("anndata")
    columns = {"batch": HALVES, "leiden": HALVES, "leiden_0.1": HALVES, "leiden_1": UNEVEN}
    adata = anndata.AnnData(obs=pd.DataFrame(columns, index=NODES))
    assert sweep_table(adata).names == ["leiden_0.1", "leiden_1"]
    adata.obs["louvain_1"] = adata.obs["louvain_2"] = HALVES
    with pytest.raises(ms.MultiscaleError, match="--prefix"):
        sweep_table(adata)
    assert scales_of(sweep_table(adata, prefix="louvain").names) == [1, 2]
    assert sweep_table(adata, columns=["batch"]).columns == [HALVES]


def test_a_saved_obs_table_gives_its_sweep(file):
    columns = {"sample": "x", "n_genes": [9, 8, 7, 6], "leiden_0.1": HALVES, "leiden_1": UNEVEN}
    table = sweep_table(file(pd.DataFrame(columns, index=NODES).to_csv()))
    assert (table.nodes, scales_of(table.names)) == (NODES, [0.1, 1])


@pytest.mark.parametrize(("header", "scales"), [("0,1,2", None), ("10,5,2", [10, 5, 2])])
def test_a_header_of_whole_numbers_is_no_node(file, header, scales):
    table = sweep_table(file(f"{header}\n0,0,0\n0,0,0\n1,1,0\n1,1,0\n2,1,0\n"))
    assert (len(table.columns[0]), scales_of(table.names)) == (5, scales)


def test_a_column_of_nodes_beats_the_row_numbers_unless_it_names_none(file):
    frame = pd.DataFrame({"node": [2, 0, 3, 1], "club": list("yxyx")})
    for truth in (file(frame.to_csv()), frame.sort_values("club")):
        assert aligned(truth, range(4)) == [HALVES]
    frame = pd.DataFrame({"name": list("pqrs"), "club": list("yxyx")}, index=[2, 0, 3, 1])
    for truth in (file(frame.to_csv()), frame):
        assert aligned(truth, range(4)) == [HALVES]


def test_a_sweeps_lines_follow_the_numbers_of_an_edge_lists_nodes(file):
    edges = file("3 1\n1 2\n0 3\n", "edges.txt")
    sweep = ms.Sweep.from_labels(file("leiden_1,leiden_2\n0,0\n0,1\n1,2\n1,2\n"), network=edges)
    assert sorted(map(sorted, sweep.partitions[-1].communities())) == [["0", "1"], ["2", "3"]]


def test_labels_that_group_nothing_are_refused(file):
    with pytest.raises(ms.MultiscaleError, match="No two nodes have the same label"):
        aligned(file("Hi,Officer\na,c\nb,d\n"))


def test_a_mismatch_shows_the_names_that_do_not_match():
    truth = {name: name[0] for name in ["n0", *(f"x{number}" for number in range(30))]}
    with pytest.raises(ms.MultiscaleError, match=r"for \['x0'.*named \['n1'"):
        aligned(truth, [f"n{number}" for number in range(30)])


@pytest.mark.parametrize(
    "text",
    [
        "node,club\na,Officer\nb,officer.\nc,AB\nd,AB\n",
        "node,club,remark\na,1,ok\nb,1.0,ok\nc,2,ok\nd,2,ok\n",
        "A,x\nB,x\nC,X\nD,X\n",
    ],
)
def test_retyped_labels_and_names_and_remarks_change_nothing(file, text):
    assert aligned(file(text)) == [HALVES]


def test_a_sweep_in_one_sheet_of_several(tmp_path):
    frame = pd.DataFrame({"leiden_0.5": HALVES, "leiden_2": UNEVEN}, index=NODES)
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        frame.to_excel(book, sheet_name="sweep")
        frame[:2].to_excel(book, sheet_name="part")
    with pytest.raises(ms.MultiscaleError, match=r"sheet.*`read_labels`"):
        ms.Sweep.from_labels(path)
    sweep = ms.Sweep.from_labels(ms.read_labels(path, sheet="sweep"))
    assert (sorted(sweep.scales), sweep.nodes) == ([0.5, 2], NODES)


@pytest.mark.parametrize("items", [[1, 2], ["x", "y"]], ids=["shared names", "own names"])
def test_two_modes_are_told_apart_in_exports_and_labels(tmp_path, file, items):
    network = ms.Network.from_two_modes([1, 2], items, [0, 1], [1, 0], mode_names=("user", "item"))
    partition = ms.Partition([0, 1, 1, 0], network.nodes)
    sweep = ms.Sweep.from_labels([partition], network=network)
    where = {"scale": 1.0, "scale_range": (1.0, 1.0), "span": (0, 1), "persistence": 1.0}
    level = ms.Level(partition=partition, confidence=np.ones(4), **where)
    result = ms.Result(sweep=sweep, candidates=(level,), rule="r", metric="ari", seed=0)
    for name in ("a.csv", "a.xlsx", "a.gmt", "a.graphml"):
        result.export(tmp_path / name)
    for name in ("a.csv", "a.xlsx", "a.gmt"):
        assert aligned(tmp_path / name, network.nodes) == [[0, 1, 1, 0]]
    table = pd.read_csv(tmp_path / "a.csv", dtype=str)
    assert table["node"].tolist() == ["1", "2", *map(str, items)]
    assert table["mode"].tolist() == ["user", "user", "item", "item"]
    graph = nx.read_graphml(tmp_path / "a.graphml")
    assert [mode for _, mode in graph.nodes(data="bipartite")] == [0, 0, 1, 1]
    one_mode = file("mode,node,club\nUser,2,x\nUser,1,y\n")
    assert aligned(one_mode, network.nodes) == [[0, 1, -1, -1]]


def test_shared_names_without_their_modes_are_refused(file):
    with pytest.raises(ms.MultiscaleError, match="column `mode`"):
        aligned(file("1,x\n2,x\n"), [("user", 1), ("user", 2), ("item", 1)])
