"""Saving loses nothing, exports open elsewhere, and no write harms another file."""

import csv
import json
import zipfile
from pathlib import Path

import attrs
import igraph
import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import multiscale as ms
from multiscale.io.output import atomic, check_outputs
from multiscale.io.results.export import export_result, result_to_json
from multiscale.io.results.saved import is_saved_result, save
from multiscale.levels.annotating import annotate

FIXTURE = Path(__file__).parent / "fixtures" / "format-1.msr"
NAMES = ("=1+1", "<b>", "007", 'a,"é"', "#tag", "-3")
ATOMS = st.one_of(
    st.text(max_size=4),
    st.integers(),
    st.floats(allow_nan=False),
    st.booleans(),
    st.none(),
    st.binary(max_size=3),
    st.dates(),
    st.uuids(),
    st.integers(-99, 99).map(np.int16),
    st.floats(allow_nan=False).map(np.float64),
    st.sampled_from(["", "é"]).map(np.str_),
)
ANY_NAME = st.recursive(
    ATOMS, lambda inner: st.tuples(inner, inner) | st.frozensets(inner, max_size=2), max_leaves=3
)


def result_for(nodes, n_scales=2):
    n = len(nodes)
    network = ms.Network.from_edges(nodes, np.arange(n - 1), np.arange(1, n), np.arange(1, n) / 2)
    network = attrs.evolve(network, attributes={"age": [None, *range(1, n)]})
    fine, coarse = (ms.Partition(np.arange(n) // size, network.nodes) for size in (2, 4))
    sweep = ms.Sweep(
        scales=np.arange(n_scales, 0, -1),
        positions=np.arange(n_scales),
        partitions=(fine, *[coarse] * (n_scales - 1)),
        network=network,
        options={"form": "x", "range": (1, np.inf)},
        node_agreement=np.ones((n_scales, n), np.float16),
    )
    common = {"scale": 2.0, "scale_range": (1.0, np.inf), "span": (0, 1), "persistence": 0.5}
    levels = [ms.Level(partition=p, confidence=np.ones(n), **common) for p in (fine, coarse)]
    dropped = ms.Candidate(partition=coarse, reason="too short", **common)
    return ms.Result(sweep=sweep, candidates=(*levels, dropped), rule="r", metric="ari", seed=3)


def types(value):
    inner = sorted(map(types, value), key=repr) if isinstance(value, tuple | frozenset) else None
    return type(value), inner


@given(nodes=st.lists(ANY_NAME, min_size=2, max_size=6, unique_by=hash))
def test_save_then_load_is_the_identity(tmp_path_factory, nodes):
    path, result = tmp_path_factory.getbasetemp() / "any name", result_for(nodes)
    save(result, path)
    loaded = ms.load(path)
    assert loaded == result
    assert list(map(types, loaded.nodes)) == list(map(types, nodes))
    assert loaded.network.attributes == result.network.attributes
    assert loaded.sweep.node_agreement.dtype == np.float16


def test_a_result_that_compresses_very_well_still_opens(tmp_path):
    result = result_for(range(2000), n_scales=10_000)
    save(result, tmp_path / "r.msr")
    assert ms.load(tmp_path / "r.msr").sweep.node_agreement.shape == (10_000, 2000)


def test_a_name_that_cannot_be_kept_is_refused(tmp_path):
    with pytest.raises(ms.MultiscaleError, match="cannot hold"):
        save(result_for([object(), 1]), tmp_path / "r.msr")
    assert not list(tmp_path.iterdir())


def test_the_first_format_opens_whole():
    result = ms.load(FIXTURE)
    karate = nx.karate_club_graph()
    assert result.network == ms.as_network(karate, weight=None)
    assert result.network.attributes["club"] == [club for _, club in karate.nodes(data="club")]
    assert [level.n_communities for level in result.levels] == [4, 2]
    assert all(0 < level.p_value < 0.05 and len(level.confidence) == 34 for level in result.levels)
    sweep = result.sweep
    assert (result.version, sweep.method, sweep.seed) == ("0.1.0", "rb", 0)
    assert sweep.options == {"optimizer": "native"}
    assert sweep.node_agreement.shape == (len(sweep.scales), 34) == (len(sweep.partitions), 34)


def test_cut_off_changed_and_newer_files(tmp_path):
    path = tmp_path / "r.msr"
    save(result := result_for(NAMES), path)
    assert is_saved_result(path)
    assert not is_saved_result(__file__)
    whole = path.read_bytes()
    for place in range(0, len(whole), 37):
        path.write_bytes(whole[:place])
        with pytest.raises(ms.MultiscaleError, match="cut off"):
            ms.load(path)
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 255]) + whole[place + 1 :])
        try:
            loaded = ms.load(path)
        except ms.MultiscaleError:
            continue
        assert loaded == result
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("multiscale.json", '{"format": 99, "written_by": "9.0"}')
    with pytest.raises(ms.MultiscaleError, match=r"newer multiscale \(9.0"):
        ms.load(path)


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
def test_node_tables_keep_names_as_text(tmp_path, suffix):
    export_result(result_for(NAMES), path := tmp_path / f"nodes{suffix}")
    if suffix == ".xlsx":
        cells = openpyxl.load_workbook(path).active["A"][1:]
        assert [(cell.value, cell.data_type) for cell in cells] == [(name, "s") for name in NAMES]
    else:
        with path.open(encoding="utf-8", newline="") as file:
            rows = list(csv.reader(file, delimiter="," if suffix == ".csv" else "\t"))
        assert rows[0] == ["node", "level_1", "confidence_1", "level_2", "confidence_2"]
        assert [row[0] for row in rows[1:]] == ["'=1+1", *NAMES[1:]]
    labels = ms.read_labels(path)
    assert (labels.nodes, labels.columns) == (NAMES, [list("001122"), list("000011")])


def test_graphml_opens_in_networkx_and_igraph(tmp_path):
    export_result(result := result_for(NAMES), path := tmp_path / "levels.graphml")
    graph = nx.read_graphml(path)
    assert dict(graph.nodes(data="level_1")) == result.levels[0].partition.to_dict()
    assert graph.nodes["<b>"]["age"] == 1
    assert igraph.Graph.Read_GraphML(str(path)).vs["name"] == list(NAMES)
    assert ms.as_network(graph) == ms.read_network(path) == result.network


def test_gmt_and_json(tmp_path):
    result = result_for(list("abcdef"))
    export_result(result, tmp_path / "sets.gmt")
    rows = [line.split("\t") for line in (tmp_path / "sets.gmt").read_text().splitlines()]
    assert ["".join(row[2:]) for row in rows] == ["ab", "cd", "ef", "abcd", "ef"]
    export_result(result, tmp_path / "levels.json")
    document = json.loads((tmp_path / "levels.json").read_text(), parse_constant=pytest.fail)
    assert document == result_to_json(result)
    assert document["levels"][1]["communities"] == [list("abcd"), list("ef")]
    assert document["links"][0] == {"level": 1, "child": 0, "parent": 0, "shared": 2, "overlap": 1}
    assert document["candidates"][2]["reason"] == "too short"


@pytest.mark.parametrize(
    ("nodes", "name"),
    [
        (["a\tb", "c"], "x.gmt"),
        (["a\x01", "c"], "x.xlsx"),
        ([1, "1"], "x.graphml"),
        ("ab", "x.pdf"),
    ],
)
def test_what_a_format_cannot_hold_is_refused(tmp_path, nodes, name):
    with pytest.raises(ms.MultiscaleError):
        export_result(result_for(nodes), tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_annotate_matches_cells_by_name():
    anndata = pytest.importorskip("anndata")
    adata = anndata.AnnData(obs=pd.DataFrame({"multiscale_level_3": 1}, index=list("fzac")))
    annotate(result_for(list("abcdef")), adata)
    assert adata.obs["multiscale_level_1"].cat.codes.tolist() == [2, -1, 0, 1]
    assert adata.obs["multiscale_confidence_2"].isna().tolist() == [False, True, False, False]
    assert "multiscale_level_3" not in adata.obs


def test_a_failed_write_leaves_the_old_file(tmp_path):
    def write_half():
        with atomic(path) as draft:
            draft.write_text("half")
            raise KeyboardInterrupt

    (path := tmp_path / "out.csv").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_half()
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_outputs_never_replace_inputs_or_each_other(tmp_path):
    (source := tmp_path / "in.csv").write_text("a,b")
    (tmp_path / "soft.csv").symlink_to(source)
    (tmp_path / "hard.csv").hardlink_to(source)
    for name in ("in.csv", "soft.csv", "hard.csv"):
        with pytest.raises(ms.MultiscaleError, match="replace an input"):
            check_outputs([tmp_path / name], [source])
    with pytest.raises(ms.MultiscaleError, match="another output"):
        check_outputs([tmp_path / "x", f"{tmp_path}/./x"])
    for path, cause in ((tmp_path, "is a folder"), (tmp_path / "no" / "x", "does not exist")):
        with pytest.raises(ms.MultiscaleError, match=cause):
            check_outputs([path])


@pytest.mark.parametrize("nodes", [(1, 2.5, 3), ((0, 1), (0, 2), (1, 1)), (2**60 + 1, 0.5, 7)])
def test_a_table_writes_each_name_as_it_is(tmp_path, nodes):
    result_for(nodes).export(tmp_path / "a.csv")
    assert ms.read_labels(tmp_path / "a.csv").nodes == tuple(map(str, nodes))
