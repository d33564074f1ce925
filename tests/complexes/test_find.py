import json
import threading
import time
from contextlib import nullcontext
from itertools import combinations

import attrs
import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import multiscale as ms
from multiscale.model.complex import nested

BASELINES = ["clusterone", "mcode", "cfinder", "cmc", "mcl"]
FINDERS = ["persistent", *BASELINES]
RING = nx.ring_of_cliques(6, 6)
CLIQUES = {frozenset(range(at, at + 6)) for at in range(0, 36, 6)}


@pytest.mark.parametrize("method", [*FINDERS, "rb"])
def test_separate_cliques_are_found_under_their_own_names(method):
    graph = nx.relabel_nodes(nx.caveman_graph(6, 6), lambda node: ("n", node))
    graph.add_node("alone")
    if method == "rb":
        graph.add_edges_from((("n", at), ("n", at + 7)) for at in range(0, 30, 6))
    found = ms.find_complexes(graph, method)
    assert {frozenset(node for _, node in each) for each in found} == CLIQUES
    assert {each.density for each in found} == {1}
    assert [each.name for each in found] == ["C1", "C2", "C3", "C4", "C5", "C6"]


@pytest.mark.parametrize("method", FINDERS)
@pytest.mark.parametrize("graph", [nx.empty_graph(3), nx.path_graph(2)])
def test_a_network_without_complexes(method, graph):
    found = ms.find_complexes(graph, method)
    assert len(found) == len(found.to_frame()) == 0
    assert "0 complexes" in repr(found)


@pytest.mark.parametrize("method", FINDERS)
def test_the_network_is_left_unchanged(method):
    network = ms.as_network(nx.les_miserables_graph())
    assert ms.find_complexes(network, method)
    assert network == ms.as_network(nx.les_miserables_graph())


@pytest.mark.parametrize("method", FINDERS)
def test_negative_weights_are_refused(method):
    with pytest.raises(ms.MultiscaleError, match="negative weights"):
        ms.find_complexes([("a", "b", 1), ("b", "c", -1)], method)


def test_the_result_remembers_how_it_was_made():
    found = ms.find_complexes(RING, ms.method("cfinder", k=5), seed=7)
    assert (found.method, found.options["k"], found.seed) == ("cfinder", 5, 7)
    assert found.network == ms.as_network(RING)


def test_names_are_text_in_html():
    found = ms.find_complexes(list(combinations(["<script>", "b", "c"], 2)))
    assert "&lt;script&gt;" in found._repr_html_()
    assert "<script>" not in found._repr_html_()


def test_mistakes_name_their_cure():
    with pytest.raises(ms.MultiscaleError, match="Did you mean 'clusterone'"):
        ms.find_complexes(RING, "ClusterONE")
    with pytest.raises(ms.MultiscaleError, match="Did you mean 'inflation'"):
        ms.find_complexes(RING, "mcl", inflaton=3)


@given(st.lists(st.frozensets(st.integers(0, 5), min_size=1), max_size=12))
def test_a_parent_is_the_smallest_complex_that_holds_its_child(groups):
    for child in nested([ms.Complex(group) for group in groups]):
        sizes = [len(group) for group in groups if child.members < group]
        assert len(child.parent or ()) == min(sizes, default=0)
        assert child.parent is None or child.members < child.parent.members


def finder(answer):
    @attrs.frozen
    class Plugin:
        name = "plugin"
        abilities = ms.Abilities()

        def __call__(self, network, rng):
            return answer()

    return Plugin


def test_a_plugin_may_return_plain_sets(register):
    register(finder(lambda: [{0, 1, 2}, range(7)]))
    large, small = ms.find_complexes(RING, "plugin")
    assert (small.parent, small.density, small.score) == (large, 1, None)


def test_a_plugin_that_returns_strangers_is_told():
    with pytest.raises(ms.MultiscaleError, match="99, which the network lacks"):
        ms.find_complexes(RING, finder(lambda: [{0, 99}]))


def test_the_comparison_has_a_row_for_every_finder_even_one_that_fails(register):
    register(finder(lambda: 1 / 0))
    table = ms.compare_finders(RING, CLIQUES)
    assert [row.method for row in table] == [*FINDERS, "plugin"]
    assert table["cfinder"].scores["total"] == table.to_frame().loc["cfinder", "total"] == 4
    assert "plugin has no scores. ZeroDivisionError" in repr(table)
    assert json.loads(json.dumps(table.to_dict()))["rows"][0]["n_complexes"] == 6


def test_the_comparison_has_a_row_for_each_level_and_says_why_a_finder_refused():
    table = ms.compare_finders(RING, CLIQUES, ["rb", ms.method("cmc", max_cliques=2)])
    assert table["rb level 1"].scores["total"] == 4
    assert "more than 2 maximal cliques" in table["cmc(max_cliques=2)"].problem


def test_results_and_levels_can_be_evaluated():
    result = ms.detect(RING)
    assert ms.evaluate(result.levels[0], CLIQUES)["total"] == 4
    assert ms.evaluate(result, CLIQUES)["recall_c"] == 1


def test_a_level_of_isimb_matches_the_best_baseline_on_the_mips_hierarchy(ppi, network_of):
    network, reference = network_of("mips_hierarchy.tsv"), ppi / "mips_hierarchy.gmt"
    levels, baselines = (
        [row.scores["total"] for row in ms.compare_finders(network, reference, methods)]
        for methods in (["isimb"], BASELINES)
    )
    assert round(baselines[0], 3) == 1.394
    assert max(levels) >= 2.0
    # Within the level's range of scales the total wanders from 2.0 to 2.25, and MCL's is 2.10.
    assert max(levels) > max(baselines[:-1])
    assert max(levels) > baselines[-1] - 0.05


@pytest.mark.parametrize("method", FINDERS)
def test_every_finder_passes_the_conformance_checks(method):
    ms.testing.check_finder(method)


def test_a_finders_repeats_count_once():
    @attrs.frozen
    class Twice:
        name = "twice"
        abilities = ms.Abilities()

        def __call__(self, network, rng):
            return [network.nodes, network.nodes[::-1]]

    assert len(ms.find_complexes([("a", "b"), ("b", "c")], Twice)) == 1


@pytest.mark.parametrize("releases_gil", [False, True])
@pytest.mark.parametrize("refuses", [False, True])
def test_no_search_outlives_the_call_that_finds_nothing(releases_gil, refuses):
    searched = []

    @attrs.frozen
    class Slow:
        name = "slow"
        abilities = ms.Abilities(releases_gil=releases_gil)

        def __call__(self, network, rng):
            searched.append(network)
            time.sleep(0.05 * len(searched))
            if refuses:
                raise ms.MultiscaleError("Too dense.")
            return []

    before = set(threading.enumerate())
    with pytest.raises(ms.MultiscaleError, match=r"^Too dense") if refuses else nullcontext():
        assert not ms.find_complexes(RING, Slow(), fdr=0.05, workers=2)
    assert set(threading.enumerate()) <= before
    assert releases_gil or len(searched) == 1
