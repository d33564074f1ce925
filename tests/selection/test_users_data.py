"""The default rule on graphs as users make them."""

import attrs
import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.cluster import SpectralClustering
from sklearn.metrics import adjusted_rand_score

import multiscale as ms
from graphs import blocks, counts, networks
from multiscale.optimize.overlap import adjusted_rand


def cells(points):
    scanpy = pytest.importorskip("scanpy")
    adata = scanpy.AnnData(points.astype(np.float32))
    scanpy.pp.neighbors(adata, use_rep="X")
    return adata


def test_scanpys_graph_of_one_cloud_or_one_trajectory_has_no_level_and_says_why():
    rng = np.random.default_rng(0)
    cloud = ms.detect(cells(rng.normal(size=(600, 20))))
    assert cloud.best is None
    assert "single population" in str(cloud)
    assert not cloud.communities
    path = np.sin(rng.random((900, 1)) * rng.uniform(1, 6, 20) + rng.uniform(0, 6, 20))
    trajectory = ms.detect(cells(path + rng.normal(0, 0.25, path.shape)))
    assert trajectory.best is None
    assert "continuum" in str(trajectory)
    assert "continuum" in str(trajectory.communities)


@pytest.mark.parametrize("distance", [5, 30], ids=["touching", "apart"])
def test_scanpys_graph_of_cell_types_has_those_types(distance):
    kinds = np.repeat(np.arange(4), [300, 150, 100, 40])
    points = distance * np.eye(4, 20)[kinds] + np.random.default_rng(0).normal(size=(590, 20))
    result = ms.detect(cells(points))
    assert counts(result) == [4]
    assert ms.score(result.best, kinds, "ari") > 0.95


def test_rare_types_in_scanpys_graph_are_communities_that_last():
    kinds = np.repeat(np.arange(4), [300, 150, 12, 12])
    centres = np.zeros((4, 20))
    centres[2, 1], centres[[1, 3], 0], centres[3, 2] = 12, 12, 7
    points = centres[kinds] + np.random.default_rng(0).normal(size=(len(kinds), 20))
    found = [{*each.positions} for each in ms.detect(cells(points)).communities]
    for kind in ms.Partition(kinds).communities():
        assert max(len(kind & each) / len(kind | each) for each in found) > 0.9


@pytest.mark.parametrize(("name", "least"), [("jurkat293t", 0.95), ("celllines5", 0.99)])
def test_real_cell_lines_are_a_level(data, name, least):
    file = np.load(data / f"real/cells/{name}.npz")
    edges = file["tails"], file["heads"], file["weights"]
    result = ms.detect(ms.Network.from_edges(range(len(file["labels"])), *edges))
    assert max(ms.score(level, file["labels"]) for level in result.levels) > least


def test_one_heavy_edge_hides_nothing():
    network, labels = blocks([30] * 4, 0.3, 0.03)
    weights = network.adjacency.toarray()
    weights[0, 1] = weights[1, 0] = 1000
    assert ms.score_levels(ms.detect(weights), labels).f1 == 1


@pytest.mark.parametrize(("contrast", "expected"), [(1, []), (6, [4])])
def test_counts_between_uneven_hubs_have_their_groups_and_no_crumbs(contrast, expected):
    rng, group = np.random.default_rng(0), np.arange(200) % 4
    activity = rng.lognormal(0, 1.5, 200)
    rates = np.where(np.equal.outer(group, group), contrast, 1) * np.outer(activity, activity)
    flights = np.triu(rng.poisson(rates / rates.mean()), 1)
    assert counts(ms.detect(flights + flights.T)) == expected


def test_no_level_of_the_jazz_network_holds_crumbs(data):
    levels = ms.detect(data / "formats/jazz.graph").levels
    assert levels
    assert all(level.partition.sizes.min() >= 3 for level in levels)


@pytest.mark.parametrize("method", ["rb", "cpm", "map", "stability", "isimb"])
def test_separate_cliques_are_a_level_and_dust_is_counted_apart(method, tmp_path):
    parts = [nx.complete_graph(6)] * 5 + [nx.path_graph(2), nx.empty_graph(3)]
    result = ms.detect(nx.disjoint_union_all(parts), method)
    assert counts(result) == [5]
    assert result.best.communities() == [set(range(6 * k, 6 * k + 6)) for k in range(5)]
    assert "Not counted as communities: 5 nodes" in str(result)
    result.export(tmp_path / "levels.gmt")
    assert len((tmp_path / "levels.gmt").read_text().splitlines()) == 5


@pytest.mark.parametrize("method", ["rb", "isimb"])
def test_the_order_of_the_rows_changes_nothing(method):
    graph = nx.disjoint_union(nx.les_miserables_graph(), nx.ring_of_cliques(4, 5))
    rows = [(f"n{a}", f"n{b}") for a, b in graph.edges]
    shuffled = [rows[at][::-1] for at in np.random.default_rng(0).permutation(len(rows))]
    one, two = ms.detect(rows, method), ms.detect(shuffled, method)
    assert one.levels
    assert one.to_frame().sort_index().equals(two.to_frame().sort_index())
    assert [each.p_value for each in one.levels] == [each.p_value for each in two.levels]


def test_the_threshold_is_an_option_and_is_saved(tmp_path):
    network = ms.datasets.karate().network
    strict = ms.detect(network, significance=1e-30)
    assert strict.levels == []
    assert "no better than" in strict.advice()
    ms.detect(network, significance=0.05).save(tmp_path / "karate.msr")
    loaded = ms.load(tmp_path / "karate.msr")
    assert (loaded.significance, loaded.best.n_communities) == (0.05, 2)
    assert "does not take level 1 as given" in str(loaded)
    assert ms.select(loaded.sweep, significance=0.05) == loaded
    with pytest.raises(ms.MultiscaleError, match="`significance` takes"):
        ms.detect(network, significance=5)


def test_too_few_scales_are_not_called_no_structure():
    result = ms.detect(ms.datasets.h_network().network, scales=[0.001, 100])
    assert "Use more scales" in str(result)


@attrs.frozen
class Cuts:
    cut: object

    def partition(self, scale, rng):
        return self.cut(round(scale))


@attrs.frozen
class Walktrap:
    name = "walktrap"
    axis = ms.Axis.shrinking("k", bounds=(1, 64), start=8, discrete=True)
    abilities = ms.Abilities()

    def prepare(self, network):
        import igraph

        tree = igraph.Graph(list(zip(*network.edges()[:2], strict=True))).community_walktrap()
        return Cuts(lambda k: tree.as_clustering(k).membership)


@attrs.frozen
class Spectral(Walktrap):
    name = "spectral"

    def prepare(self, network):
        matrix = network.adjacency.toarray()
        settings = {"affinity": "precomputed", "assign_labels": "cluster_qr", "random_state": 0}
        return Cuts(lambda k: SpectralClustering(k, **settings).fit_predict(matrix))


@pytest.mark.parametrize("detector", [Walktrap, Spectral])
def test_a_detector_that_is_told_the_number_of_clusters_finds_the_levels(data, detector):
    result = ms.detect(data / "labelled/h15-2.net", detector, workers=1)
    assert [(level.n_communities, level.scale) for level in result.levels] == [(16, 16), (4, 4)]


def test_nearest_searches_between_the_scales_and_says_when_it_cannot():
    sweep = ms.sweep(ms.datasets.karate().network, scales=[0.1, 5])
    assert sweep.nearest(n_communities=4).n_communities == 4
    with pytest.warns(UserWarning, match="No scale of this sweep gives 50 communities"):
        assert sweep.nearest(n_communities=50) == sweep.partitions[0]


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 30)), min_size=2, max_size=30))
def test_the_adjusted_rand_index_is_scikit_learns(rows):
    a, b = (np.array(column, np.int32) for column in zip(*rows, strict=True))
    is_trivial = len({*a}) == len({*b}) and len({*a}) in (1, len(rows))
    assert adjusted_rand(a, b) == pytest.approx(0 if is_trivial else adjusted_rand_score(a, b))


@settings(max_examples=40)
@given(st.one_of(networks(14, signed=True), networks(14, directed=True)), st.sampled_from([1, 3]))
def test_any_small_network_gets_a_sound_verdict(network, tries):
    result = ms.detect(network, tries=tries, workers=1)
    assert result.advice()
    assert (result.best is None) == (not result.levels)
    assert ((result.robustness_curve >= 0) & (result.robustness_curve <= 1 + 1e-9)).all()
    for level in result.levels:
        assert level.n_communities >= 2
        assert 0 <= level.p_value <= 0.01
        assert len(level.confidence) == network.n_nodes
