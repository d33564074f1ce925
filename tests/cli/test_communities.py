"""The command's evidence for each community."""

import json
from pathlib import Path

import networkx as nx
import pandas as pd

import multiscale as ms


def test_the_command_lists_what_python_has(run, answer):
    result = ms.detect("karate.txt")
    printed = run("detect karate.txt --communities").out
    assert result.communities.table().text() in printed
    assert result.best.community_table().text() in printed
    assert answer("detect karate.txt --communities")["communities"] == result.communities.to_dict()


def test_the_tree_the_tables_and_the_roles_are_written(run):
    run("detect karate.txt --tree t.gmt --tree t.csv --community-table c.csv --roles r.json")
    result = ms.detect("karate.txt")
    assert {c.members for c in ms.read_complexes("t.gmt")} == {
        c.members for c in result.communities
    }
    table = pd.read_csv("c.csv")
    assert table.groupby("level").size().tolist() == [each.n_communities for each in result.levels]
    assert table["central"][0].split(";") == result.levels[0].community_frame()["central"][0]
    roles = pd.DataFrame(json.loads(Path("r.json").read_text())).query("level == 1")
    assert roles["z_score"].tolist() == result.levels[0].roles()["z_score"].tolist()


def test_without_levels_the_tables_have_only_their_heads(run):
    nx.write_edgelist(nx.complete_graph(12), "one.txt", data=False)
    run("detect one.txt --tree t.csv --community-table c.csv --roles r.csv")
    assert all(pd.read_csv(name).empty for name in ("t.csv", "c.csv", "r.csv"))


def test_a_bad_output_is_refused_before_any_work(run):
    assert ".gmt" in run("detect karate.txt --tree t.doc", status=1).err
    Path("edges.csv").write_text("a,b\nb,c\nc,a\n")
    run("detect edges.csv --roles edges.csv", status=1)
    assert Path("edges.csv").read_text() == "a,b\nb,c\nc,a\n"


def test_isolated_nodes_are_not_listed_as_communities(run):
    graph = nx.ring_of_cliques(4, 6)
    graph.add_nodes_from(["alone", "apart"])
    nx.write_graphml(graph, "dusty.graphml")
    printed = run("detect dusty.graphml --members").out
    assert printed.count("level 1, community ") == 4
    assert "apart" not in printed
