import json

import networkx as nx
import numpy as np
import pytest

import multiscale as ms
from graphs import blocks, counts

DETECTORS = ["isimb", "stability", "map", "rb", "cpm"]


def test_isimb_selects_four_and_the_factions_on_karate_in_any_node_order():
    network, (factions,) = ms.datasets.karate()
    for seed in range(10):
        shuffled = network.subnetwork(np.random.default_rng(seed).permutation(34))
        result = ms.detect(shuffled, "isimb", seed=seed)
        assert counts(result) == [4, 2]
        assert ms.score(result.levels[1], factions.to_dict(), "nmi") == 1


@pytest.mark.parametrize("method", DETECTORS)
def test_h15_has_sixteen_and_four(data, method):
    result = ms.detect(data / "labelled/h15-2.net", method)
    expected = [ms.Partition(np.arange(256) // size, result.nodes) for size in (16, 64)]
    assert [level.partition for level in result.levels] == expected
    if method == "isimb":
        assert result.levels[0].persistence > result.levels[1].persistence


@pytest.mark.parametrize("method", ["isimb", "rb"])
def test_the_papers_lfr_case_has_forty_and_twenty(method):
    network, truth = ms.datasets.nested_lfr()
    assert [level.partition for level in ms.detect(network, method).levels] == list(truth)


@pytest.mark.parametrize("method", DETECTORS)
def test_no_community_of_collins_spans_two_components(data, method):
    result = ms.detect(data / "ppi/collins2007.txt", method, n_scales=30, tries=2)
    assert result.components.n_communities == 193
    assert result.levels
    for partition in [*result.sweep.partitions, *(level.partition for level in result.levels)]:
        table = ms.Contingency.between(partition.labels, result.components.labels)
        assert len(table.counts) == partition.n_communities
    assert "YAL001C" in set().union(*result.levels[0].partition.communities())


@pytest.mark.parametrize("method", DETECTORS)
@pytest.mark.parametrize(
    "graph",
    [
        nx.empty_graph(1),
        nx.empty_graph(5),
        nx.path_graph(2),
        nx.complete_graph(12),
        nx.star_graph(12),
    ],
    ids=["node", "no-edges", "edge", "complete", "star"],
)
def test_graphs_without_structure_have_no_level(graph, method):
    result = ms.detect(graph, method, n_scales=20)
    assert result.levels == []
    assert "no significant scale was found" in str(result)
    assert result.to_frame().index.tolist() == list(graph)


def test_names_are_kept_and_the_input_is_unchanged():
    graph = nx.relabel_nodes(nx.ring_of_cliques(4, 6), lambda node: ("cell", node))
    before = nx.node_link_data(graph, edges="edges")
    result = ms.detect(graph)
    cliques = {frozenset(("cell", 6 * k + i) for i in range(6)) for k in range(4)}
    assert set(map(frozenset, result.levels[0].partition.communities())) == cliques
    assert result.to_frame().index.tolist() == list(graph)
    assert nx.node_link_data(graph, edges="edges") == before


def test_links_join_each_community_to_its_parent():
    result = ms.detect(ms.datasets.h_network().network)
    fine, coarse = (level.partition.communities() for level in result.levels)
    links = result.links()
    assert len(links) == 16
    assert all(fine[link.child] < coarse[link.parent] and link.overlap == 1 for link in links)


def test_compare_scores_methods_and_names_those_that_agree():
    network, truth = ms.datasets.h_network()
    methods = ["rb", "cpm", ms.method("stability", form="linearized")]
    comparison = ms.compare(network, methods, truth=list(truth))
    frame = comparison.to_frame()
    assert frame.n_communities.tolist() == [16, 4] * 3
    assert frame.truth_level.tolist() == [1, 2] * 3
    assert (frame[["nmi", "f1"]] == 1).all(axis=None)
    assert frame.also_found_by[0] == "cpm, stability(form=linearized)"
    assert json.loads(json.dumps(comparison.to_dict(), allow_nan=False))["table"][0]["level"] == 1


def test_compare_goes_on_without_a_method_that_cannot_take_the_network():
    network, labels = blocks([20, 20], 0.8, 0.2)
    signed = network.adjacency.toarray() * np.where(np.equal.outer(labels, labels), 1, -1)
    comparison = ms.compare(signed, ["isimb", "rb"])
    assert counts(comparison["rb"]) == [2]
    assert "isimb was left out: isimb cannot take negative weights" in str(comparison)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"n_scales": 1}, "n_scales"),
        ({"n_scales": 10**9}, "n_scales"),
        ({"tries": 0}, "tries"),
        ({"seed": -1}, "seed"),
        ({"workers": 0}, "workers"),
        ({"scales": []}, "empty"),
        ({"scales": [0, 1]}, "gamma must lie"),
        ({"scales": [float("nan")]}, "gamma must lie"),
        ({"scales": "12"}, "list of numbers"),
        ({"scales": 3}, "list of numbers"),
        ({"rule": "papr"}, "'paper'"),
        ({"metric": "nvj"}, "'nvi'"),
        ({"optimiser": "native"}, "'optimizer'"),
        ({"n_scale": 20}, "'n_scales'"),
    ],
)
def test_bad_keywords_are_named(keywords, message):
    with pytest.raises(ms.MultiscaleError, match=message):
        ms.detect(nx.path_graph(5), **keywords)


def test_compare_ignores_isolated_nodes_in_its_estimate_and_shares_its_scales():
    network = ms.Network.from_edges(range(100_000), [0, 1], [1, 2])
    comparison = ms.compare(network, ["stability", "rb"], scales=iter([1.0, 2.0]))
    assert [len(comparison[label].sweep) for label in comparison] == [2, 2]


def test_separate_groups_reach_the_table_and_the_anndata_as_components():
    anndata = pytest.importorskip("anndata")
    cliques = np.kron(np.eye(3), np.ones((5, 5)))
    adata = anndata.AnnData(np.zeros((15, 1)), obsp={"connectivities": cliques})
    result = ms.detect(adata)
    result.annotate(adata)
    assert counts(result) == [3]
    assert adata.obs["multiscale"].tolist() == [*"000001111122222"]
    assert result.to_frame()["component"].tolist() == np.repeat([0, 1, 2], 5).tolist()
    assert adata.obs["multiscale_component"].tolist() == [*"000001111122222"]


@pytest.mark.parametrize(
    ("mistake", "cure"),
    [
        (lambda result: ms.detect(result.network, min_weight=2), "read_network"),
        (lambda result: ms.find_complexes(result.network, header=True), "read_network"),
        (lambda result: ms.score(result, [0] * 34), r"result\.levels\[0\]"),
        (lambda result: ms.score(result.levels[0], "club"), "or the labels themselves"),
        (lambda result: result.save("levels.csv"), "`export`"),
        (lambda result: ms.method(["rb"]), "Unknown method"),
        (lambda result: ms.plot.finder_scores(result), "compare_finders"),
        (lambda result: ms.datasets.h_network(2.5), "inner"),
        (lambda result: ms.datasets.h_network(seed=-1), "seed"),
        (lambda result: ms.datasets.nested_lfr(degree=(1, 2, 3)), "a number or a pair"),
    ],
)
def test_a_newcomers_mistake_is_answered_with_its_cure(mistake, cure):
    with pytest.raises(ms.MultiscaleError, match=cure):
        mistake(ms.detect(ms.datasets.karate()))
