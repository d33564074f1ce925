"""Every function that takes groups takes the same forms, and matches names by one rule."""

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

import multiscale as ms

NODES = tuple("abcdefg")
LABELS = [0, 0, 0, 1, 1, 1, 1]
GROUPS = [set("abc"), set("defg")]
OTHER = dict(zip(NODES, [0, 0, 1, 1, 1, 2, 2], strict=True))
EXPECTED = adjusted_rand_score(LABELS, list(OTHER.values()))
BY_NODE = dict(zip(NODES, LABELS, strict=True))
GRAPH = nx.Graph()
GRAPH.add_nodes_from((node, {"club": label}) for node, label in BY_NODE.items())
GRAPH.add_edges_from(pair for group in GROUPS for pair in nx.complete_graph(group).edges)
COMPLEXES = ms.Complexes(complexes=(ms.Complex("abc", name="x"), ms.Complex("defg", name="y")))
NAMED = {
    "sets": GROUPS,
    "frozensets": [frozenset(each) for each in GROUPS],
    "a set of frozensets": {frozenset(each) for each in GROUPS},
    "lists": [sorted(each) for each in GROUPS],
    "tuples": [tuple(each) for each in GROUPS],
    "arrays": [np.array(sorted(each)) for each in GROUPS],
    "sets by name": {"x": GROUPS[0], "y": list(GROUPS[1])},
    "tuples by name": {"x": tuple("abc"), "y": tuple("defg")},
    "in capitals": [set("ABC"), set("DEFG")],
    "complexes": COMPLEXES,
    "a list of complexes": list(COMPLEXES),
    "their frame": COMPLEXES.to_frame(),
    "a mapping": dict(reversed(BY_NODE.items())),
    "a mapping to tuples": {node: (0, label) for node, label in BY_NODE.items()},
    "a series": pd.Series(BY_NODE)[::-1],
    "a series of lists": pd.Series({"x": list("abc"), "y": list("defg")}),
    "a frame": pd.DataFrame({"node": NODES, "club": LABELS})[::-1],
    "a partition": ms.Partition(LABELS, NODES),
}
IN_ORDER = {
    "a list": LABELS,
    "words": list("xxxyyyy"),
    "an array": np.array(LABELS),
    "igraph's": igraph.Clustering(LABELS),
    "an attribute": "club",
}
FILES = {
    "a.gmt": "x\tna\ta\tb\tc\ny\tna\td\te\tf\tg\n",
    "a.txt": "a b c\nd e f g\n",
    "a.json": '[["a", "b", "c"], ["d", "e", "f", "g"]]',
    "a.csv": "node,club\n" + "".join(f"{node},{label}\n" for node, label in BY_NODE.items()),
    "a.clu": "*Vertices 7\n" + "".join(f"{label}\n" for label in LABELS),
    "lists.csv": "complex,members\nx,a;b;c\ny,d;e;f;g\n",
}


def check_everywhere(form, network=None):
    assert ms.score(form, form, "ari", network=network) == 1
    assert ms.score(form, OTHER, "ari", network=network) == pytest.approx(EXPECTED)
    assert ms.score(OTHER, form, "ari", network=network) == pytest.approx(EXPECTED)
    assert ms.score_levels(form, [OTHER, form], network=network) == ms.LevelScore(1, 1, 2)
    assert ms.score_levels([form, OTHER], form, network=network) == ms.LevelScore(1, 2, 1)
    assert ms.evaluate(form, GROUPS, network=network)["total"] == 4
    assert ms.evaluate(GROUPS, truth=form, network=network)["total"] == 4


@pytest.mark.parametrize("name", NAMED)
def test_forms_with_names(name):
    check_everywhere(NAMED[name])


@pytest.mark.parametrize("name", IN_ORDER)
def test_forms_in_node_order(name):
    check_everywhere(IN_ORDER[name], GRAPH)


@pytest.mark.parametrize("name", FILES)
def test_files(tmp_path, name):
    (tmp_path / name).write_text(FILES[name])
    check_everywhere(tmp_path / name, GRAPH)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=2, max_size=12))
def test_sets_of_numbers_score_as_their_labels_do(rows):
    ours, theirs = map(list, zip(*rows, strict=True))
    sets = ms.Partition(ours).communities()
    for first, second in ((sets, theirs), (theirs, sets)):
        assert ms.score(first, second, "nmi") == pytest.approx(ms.score(ours, theirs, "nmi"))


def test_a_generator_of_sets():
    components = nx.connected_components
    assert ms.score(components(GRAPH), components(GRAPH), "ari") == 1
    assert ms.evaluate(components(GRAPH), components(GRAPH))["total"] == 4


def test_what_was_found_remembers_its_network():
    graph = nx.karate_club_graph()
    level = ms.detect(graph, n_scales=20).levels[-1]
    clubs = [club for _, club in graph.nodes(data="club")]
    assert ms.score(level, "club", "ari") == pytest.approx(
        adjusted_rand_score(level.partition.labels, clubs)
    )
    found = ms.Complexes(complexes=COMPLEXES.complexes[:1], network=ms.as_network(GRAPH))
    alone = adjusted_rand_score([0, 0, 0, 1, 2, 3, 4], LABELS)
    assert ms.score(found, "club", "ari") == pytest.approx(alone)
    assert ms.score(found, found, "ari") == 1


@pytest.mark.parametrize("text", ["a b c\nc d e\n", "a b c d\nd e f\nf g\n", "id g\na x\na y\n"])
def test_overlapping_groups_point_to_evaluate(tmp_path, text):
    (tmp_path / "a.txt").write_text(text)
    for groups in ([set("abc"), set("cde")], [list("abc"), list("cd")], tmp_path / "a.txt"):
        for first, second in ((groups, GROUPS), (GROUPS, groups)):
            for function in (ms.score, ms.score_levels):
                with pytest.raises(ms.MultiscaleError, match="`evaluate`"):
                    function(first, second)


def test_sets_of_names_give_no_order_to_labels():
    with pytest.raises(ms.MultiscaleError, match="no order"):
        ms.score(GROUPS, LABELS)


def test_case_counts_only_where_nodes_differ_by_it():
    found = ms.Partition([0, 0, 1, 1, 1], ("Ab", "x", "AB", "y", 7))
    truth = {"AB": 1, "Ab": 0, "ab": 2, "X": 0, "y": 1, "Y": 0, "7.0": 1}
    assert ms.score(found, truth, "ari") == 1
    assert ms.evaluate([{"AB", "y", 7}], [{"AB", "Y", "7.0"}])["total"] == 4


@pytest.mark.parametrize("name", [name for name in NAMED if "frame" not in name])
def test_a_sweep_takes_the_same_forms(name):
    sweep = ms.Sweep.from_labels([NAMED[name], OTHER], network=GRAPH)
    assert sweep.nearest(n_communities=2).communities() == GROUPS[::-1]


@pytest.mark.parametrize("name", ["sets", "frozensets", "complexes"])
def test_groups_are_never_taken_for_labels(name):
    with pytest.raises(ms.MultiscaleError, match="`evaluate`"):
        ms.method("ari")(NAMED[name], NAMED[name])
