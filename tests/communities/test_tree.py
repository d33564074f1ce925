"""The tree of the communities that last."""

import json
import pickle
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import kneighbors_graph

import multiscale as ms
from graphs import blocks
from multiscale.communities import nesting
from multiscale.optimize import Versions, membership


def jaccard(a, b):
    return len(a & b) / len(a | b)


def best_match(group, tree):
    return max((jaccard(group, each.members) for each in tree), default=0)


def neighbours(points):
    arcs = kneighbors_graph(points, 15)
    return arcs.maximum(arcs.T)


def assert_is_tree(tree):
    for a, b in combinations(tree, 2):
        assert b.members < a.members or not a.members & b.members
    for each in tree:
        holders = [other for other in tree if each.members < other.members]
        assert each.parent == min(holders, key=len, default=None)
        assert 0.7 <= each.support <= 1
        assert each.scale_range[0] <= each.scale <= each.scale_range[1]


@pytest.fixture(scope="module")
def novel():
    return ms.detect(nx.les_miserables_graph())


def test_planted_levels_are_the_tree():
    network, truth = ms.datasets.h_network()
    tree = ms.detect(network).communities
    planted = [group for labels in truth for group in ms.Partition(labels).communities()]
    assert {each.members for each in tree} == {*map(frozenset, planted)}
    assert [len(tree.children(top)) for top in tree.children()] == [4] * 4
    assert all(each.scale_range[0] > each.parent.scale_range[1] for each in tree if each.parent)
    assert_is_tree(tree)


@pytest.mark.parametrize(
    "graph",
    [
        neighbours(np.random.default_rng(0).normal(size=(400, 15))),
        nx.gnm_random_graph(300, 600, seed=0),
        nx.disjoint_union(nx.gnm_random_graph(100, 500, seed=0), nx.path_graph(2)),
        nx.complete_graph(30),
    ],
    ids=["cloud", "sparse", "with dust", "complete"],
)
def test_a_network_without_groups_has_none(graph):
    tree = ms.detect(graph).communities
    assert list(tree) == []
    assert str(tree) == "No community lasts across scales."


def test_a_levels_communities_may_be_small_or_leaky():
    cliques = ms.detect(nx.ring_of_cliques(8, 4))
    assert all(best_match(each, cliques.communities) == 1 for each in cliques.best.communities())
    network, labels = blocks([40] * 8, 0.3, 0.05)
    tree = ms.detect(network).communities
    assert min(best_match(each, tree) for each in ms.Partition(labels).communities()) > 0.85


def test_support_is_the_mean_jaccard_index_with_each_trys_best_match(novel):
    sweep = novel.sweep
    everyone = set(sweep.nodes)

    def likeness(a, b):
        return min(jaccard(a, b), jaccard(everyone - a, everyone - b))

    assert len(novel.communities) > 3
    for each in novel.communities:
        held = np.flatnonzero(each.support_curve > 0.7)
        tries = [[ms.Partition(row, sweep.nodes) for row in sweep.all_tries[at]] for at in held]
        plain = [
            np.mean([max(likeness(each.members, c) for c in one.communities()) for one in rung])
            for rung in tries
        ]
        assert each.support_curve[held] == pytest.approx(plain)
        assert each.support == pytest.approx(np.mean(plain))
        assert each.scale_range == (sweep.scales[held].min(), sweep.scales[held].max())


def test_a_parent_does_not_claim_the_scales_of_a_child_that_is_most_of_it():
    split, merged = np.repeat([0, 1, 2], [80, 20, 150]), np.repeat([0, 1], [100, 150])
    sweep = ms.Sweep.from_labels([split] * 10 + [merged] * 10, scales=2.0 ** -np.arange(20))
    spans = {len(each): each.span for each in ms.select(sweep).communities}
    assert spans == {150: (0, 20), 100: (10, 20), 80: (0, 10), 20: (0, 10)}


def test_row_order_workers_and_saving_change_nothing(tmp_path):
    rows = list(nx.les_miserables_graph().edges)
    shuffled = [rows[at][::-1] for at in np.random.default_rng(0).permutation(len(rows))]
    one, other = ms.detect(rows, workers=1), ms.detect(shuffled, workers=2)
    assert one.communities == other.communities
    assert one.communities.to_frame().equals(other.communities.to_frame())
    assert one.best.community_frame()["central"].equals(other.best.community_frame()["central"])
    one.save(tmp_path / "one.msr")
    assert ms.load(tmp_path / "one.msr").communities == one.communities
    assert pickle.loads(pickle.dumps(one)).communities == one.communities


@pytest.mark.parametrize("method", ["cpm", "map", "stability", "isimb"])
def test_every_detector_has_a_tree(method):
    network, labels = blocks([20] * 4, 0.6, 0.02)
    tree = ms.detect(network, method).communities
    assert all(best_match(each, tree) == 1 for each in ms.Partition(labels).communities())
    assert_is_tree(tree)


def test_real_rare_cell_types_are_found_and_come_again(data):
    file = np.load(data / "real/cells/baron_mouse1.npz")
    edges = file["tails"], file["heads"], file["weights"]
    network = ms.Network.from_edges(range(len(file["labels"])), *edges)
    one, other = (ms.detect(network, seed=seed).communities for seed in (0, 1))
    types = [each for each in ms.Partition(file["labels"]).communities() if len(each) >= 10]
    assert np.mean([best_match(each, one) for each in types]) > 0.88
    assert np.mean([best_match(each.members, other) >= 0.8 for each in one]) > 0.85
    assert len(one) <= 40
    assert_is_tree(one)


def test_exports_hold_the_tree(novel, tmp_path):
    tree = novel.communities
    for suffix in ("gmt", "csv", "xlsx", "json"):
        tree.export(tmp_path / f"tree.{suffix}")
        if suffix != "json":
            read = ms.read_complexes(tmp_path / f"tree.{suffix}")
            assert {c.name: c.members for c in read} == {c.name: c.members for c in tree}
    table = pd.read_csv(tmp_path / "tree.csv", keep_default_na=False)
    assert table["parent"].tolist() == [c.parent.name if c.parent else "" for c in tree]
    rows = json.loads((tmp_path / "tree.json").read_text())["tree"]
    assert [row["support"] for row in rows] == [each.support for each in tree]
    with pytest.raises(ms.MultiscaleError, match=r"\.gmt"):
        tree.export(tmp_path / "tree.graphml")


def test_a_long_table_keeps_the_largest_and_a_name_is_an_index(novel):
    tree = novel.communities
    assert "the 2 largest" in tree.table(limit=2).text()
    assert tree["C2"] is tree[1]
    with pytest.raises(ms.MultiscaleError, match="C999"):
        tree["C999"]


@given(st.lists(st.lists(st.integers(0, 3), min_size=9, max_size=9), min_size=1, max_size=6))
def test_versions_are_the_distinct_communities(rows):
    found = Versions.of(np.array(rows), 2)
    every = [group for row in rows for group in ms.Partition(row).communities() if len(group) > 1]
    groups = [set(np.flatnonzero(row)) for row in found.members.toarray()]
    assert found.counts.tolist() == [every.count(group) for group in groups]
    assert found.counts.sum() == len(every)


@given(st.lists(st.tuples(st.integers(0, 59), st.integers(1, 40)), min_size=1, max_size=25))
def test_any_groups_become_an_exact_tree(runs):
    groups = membership([range(start, start + length) for start, length in runs], 100)
    members, parents = nesting.nested(groups[nesting.compatible(groups, np.ones(len(runs)))])
    sets = [set(np.flatnonzero(row)) for row in members.toarray()]
    assert all(a <= b or b <= a or not a & b for a, b in combinations(sets, 2))
    assert all(sets[at] <= sets[parent] for at, parent in enumerate(parents) if parent >= 0)
