"""detect, select, compare and report give what the Python API gives."""

import json
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest
from sklearn.metrics import normalized_mutual_info_score

import multiscale as ms

QUICK = "--n-scales 20 --tries 2"


def counts(result):
    return [level["n_communities"] for level in result["levels"]]


def test_detect_prints_the_levels_and_a_hint_and_writes_nothing(run, files):
    before = set(files.iterdir())
    out = run("detect karate.txt").out
    assert out.startswith(str(ms.detect("karate.txt")))
    assert "--members" in out.splitlines()[-1]
    assert set(files.iterdir()) == before


def test_engine_options_reach_the_api(answer):
    flags = (
        "-m cpm --scales 0.9,0.5,0.2,0.1 --tries 3 --seed 5 --workers 1 --rule paper --metric vi"
    )
    options = {"scales": [0.9, 0.5, 0.2, 0.1], "tries": 3, "seed": 5, "rule": "paper"}
    expected = ms.detect("ring.txt", "cpm", metric="vi", **options).to_dict()
    assert answer(f"detect ring.txt {flags}") == json.loads(json.dumps(expected))


def test_members_are_listed_by_name(run):
    assert ": p0, p1, p2, p3, p4, p5\n" in run(f"detect ring.txt --members {QUICK}").out


def test_no_level_is_a_success_and_candidates_say_why(run):
    nx.write_edgelist(nx.gnp_random_graph(80, 0.2, seed=1), "noise.txt", data=False)
    assert "no significant scale" in run(f"detect noise.txt {QUICK}").out
    assert "verdict" in run("detect karate.txt --candidates").out


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--weight a", (3, False, True)),
        ("--no-weight --directed", (3, True, False)),
        ("--weight a --min-weight 2", (2, False, True)),
        ("--weight b --min-weight 6 --no-weight", (1, False, False)),
        # These columns link y and z twice, and rows add up.
        ("--source to --target via --no-weight --header --format edgelist", (2, False, True)),
        ("--source to --target via --no-weight --repeats once", (2, False, False)),
    ],
)
def test_reading_options(answer, flags, expected):
    Path("table.csv").write_text("from,to,a,b,via\nx,y,1,4,z\ny,z,2,5,y\nz,x,3,6,y\n")
    network = answer(f"detect table.csv {flags} {QUICK}")["network"]
    assert (network["n_edges"], network["directed"], network["weighted"]) == expected


def test_truth_from_an_attribute_and_a_file(answer, run):
    clubs = dict(nx.read_graphml("karate.graphml").nodes(data="club"))
    Path("odd").write_text("".join(f"m{n},{'ab'[n % 2]}\n" for n in range(30)))
    result = answer("detect karate.graphml --no-weight -m isimb --truth odd --truth club")
    found = {
        name: at for at, group in enumerate(result["levels"][1]["communities"]) for name in group
    }
    expected = normalized_mutual_info_score(list(clubs.values()), [found[name] for name in clubs])
    assert result["truth"]["levels"][1]["truth_level"] == 2
    assert result["truth"]["levels"][1]["nmi"] == pytest.approx(expected)
    assert result["truth"]["recall"] == 0.5
    assert "F1 1" in run(f"detect ring.txt --truth known.txt {QUICK}").out


def test_outputs_go_by_suffix(run):
    outputs = "-o a.csv -o a.GMT -o a.msr -o a.html --save kept --report b.html"
    out = run(f"detect ring.txt {outputs} --plot a.svg --plot-kind sweep {QUICK}").out
    assert out.splitlines()[-1].startswith("Wrote kept, a.csv")
    assert pd.read_csv("a.csv", index_col="node")["level_1"].nunique() == 6
    assert len(ms.read_complexes("a.GMT")) == 6
    assert ms.load("a.msr") == ms.load("kept")
    assert "<svg" in Path("a.svg").read_text(encoding="utf-8")
    assert Path("a.html").read_bytes().startswith(b"<!DOCTYPE html>")
    assert Path("b.html").stat().st_size == Path("a.html").stat().st_size


def test_select_and_report_work_from_a_saved_result_alone(answer, run):
    detected = answer("detect karate.txt --seed 3 --save kept")
    Path("karate.txt").unlink()
    assert answer("select kept") == detected
    assert answer("select kept --rule paper")["selection"]["rule"] == "paper"
    assert answer("report kept -o report.html -o levels.tsv") == detected
    assert "34 nodes" in Path("report.html").read_text(encoding="utf-8")
    assert "Leave out --prefix" in run("select kept --prefix leiden", 1).err


def test_a_checkpoint_resumes_only_its_own_sweep(answer, run):
    line = f"detect ring.txt --checkpoint ring.db {QUICK}"
    assert answer(line) == answer(line)
    assert "another sweep" in run(f"{line} --seed 1", 1).err


def test_a_scheduler_gives_the_local_answer(answer):
    distributed = pytest.importorskip("distributed")
    line = f"detect ring.txt {QUICK}"
    with distributed.LocalCluster(
        host="127.0.0.1", protocol="tcp", n_workers=1, processes=False, dashboard_address=None
    ) as cluster:
        assert answer(f"{line} --scheduler {cluster.scheduler_address}") == answer(line)
        assert cluster.scheduler.n_tasks > 0


@pytest.fixture
def swept():
    sweep = ms.sweep("ring.txt", n_scales=20, tries=2)
    columns = {
        f"leiden_{scale:.4f}": partition.labels
        for scale, partition in zip(sweep.scales, sweep.partitions, strict=True)
    }
    return sweep, pd.DataFrame(columns, index=pd.Index(sweep.nodes, name="node"))


def test_select_on_a_table_is_tested_only_with_the_network(answer, swept):
    _, frame = swept
    frame.to_csv("labels.csv")
    tested = answer("select labels.csv --network ring.txt --prefix leiden")
    assert counts(tested) == [6]
    assert tested["levels"][0]["p_value"] < 0.01
    assert {level["p_value"] for level in answer("select labels.csv")["levels"]} == {None}
    chosen = answer(f"select labels.csv --columns {','.join(frame.columns[5:8])} --scales 9,5,2")
    assert chosen["n_scales"] == 3
    assert chosen["candidates"][0]["scale_range"][1] == 9


def test_select_takes_the_graph_of_an_h5ad(answer, swept):
    anndata = pytest.importorskip("anndata")
    sweep, frame = swept
    graph = {"connectivities": sweep.network.adjacency.copy()}
    anndata.AnnData(obs=frame, obsp=graph).write_h5ad("cells.h5ad")
    assert answer("select cells.h5ad")["levels"][0]["p_value"] < 0.01


def test_compare(answer):
    methods = "-m rb,stability:form=linearized -m isimb"
    table = answer(f"compare ring.txt {methods} --truth known.txt -o t.csv -o t.json {QUICK}")
    assert list(table["results"]) == ["rb", "stability(form=linearized)", "isimb"]
    assert [row["nmi"] for row in table["table"] if row["level"] == 1] == pytest.approx([1] * 3)
    assert json.loads(Path("t.json").read_text()) == table
    assert list(pd.read_csv("t.csv")["method"]) == [row["method"] for row in table["table"]]


def test_compare_draws_and_reports(run):
    run(f"compare ring.txt -m rb,cpm --plot c.pdf --report c.html {QUICK}")
    assert Path("c.pdf").read_bytes().startswith(b"%PDF")
    assert "cpm" in Path("c.html").read_text(encoding="utf-8")


def test_it_says_how_the_truth_was_read(run):
    Path("named.txt").write_text("m0 a\nm1 a\nm33 b\n")
    Path("bare.txt").write_text("a\nb\n" * 17)
    lines = run("detect karate.txt --truth named.txt --truth bare.txt").err.splitlines()
    assert "Truth 1: 2 groups, for 3 of 34 nodes." in lines
    assert lines[-1].startswith("bare.txt names no nodes")
    assert "m0, m1, m2, m3" in lines[-1]


def test_a_resolution_is_pointed_to_scales(run):
    assert "--scales" in run("detect karate.txt --resolution 1", status=1).err


def test_saving_as_a_table_is_refused_before_the_network_is_read(run):
    assert "writes no table" in run("detect absent.txt --save levels.csv", status=1).err
