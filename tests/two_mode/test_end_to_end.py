"""Two-mode networks as users give them, from the table to every output."""

import attrs
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import multiscale as ms
from graphs import counts
from multiscale.datasets import two_mode_blocks


def table(seed, shape, degree, groups=(), contrasts=()):
    """A table with heavy-tailed margins and nested blocks, and the blocks of its nodes."""
    rng = np.random.default_rng(seed)
    rates = np.outer(*(1 + rng.pareto(2.5, n) for n in shape))
    truth = [[np.arange(n) * count // n for n in shape] for count in groups]
    for (rows, columns), contrast in zip(truth, contrasts, strict=True):
        rates[rows[:, None] == columns] *= contrast
    cells = rng.random(shape) < rates * degree * shape[0] / rates.sum()
    return cells, [np.concatenate(each) for each in truth]


@pytest.mark.parametrize("method", ["rb", "cpm", "map"])
@pytest.mark.parametrize(("groups", "contrasts"), [([4], [20]), ([9, 3], [9, 14])])
def test_planted_levels_are_found_and_hold_both_modes(method, groups, contrasts):
    cells, truth = table(0, (360, 135), 14, groups, contrasts)
    result = ms.detect(cells, method, two_mode=True, tries=6)
    assert ms.score_levels(result, truth).f1 == 1
    for level in result.levels:
        assert all(len({mode for mode, _ in group}) == 2 for group in level.communities())


def test_random_tables_have_no_level():
    shapes = [((100, 40), 6), ((300, 30), 3), ((120, 120), 2), ((18, 14), 5)]
    tables = [table(seed, *each)[0] for each in shapes for seed in range(3)]
    assert not any(ms.detect(cells, two_mode=True, tries=6).levels for cells in tables)


def test_southern_women_form_the_two_groups_of_the_literature():
    graph = nx.davis_southern_women_graph()
    women = graph.graph["top"]
    groups = {frozenset(group & {*women}) for group in ms.detect(graph).best.communities()}
    assert groups == {frozenset(women[:9]), frozenset(women[9:])}


@pytest.mark.parametrize("signed", [False, True])
def test_arcs_both_ways_or_signs_keep_the_levels(signed):
    (there, (truth,)), (back, _) = (table(seed, (90, 45), 8, [3], [20]) for seed in (0, 1))
    matrix = np.block([[np.zeros((90, 90)), there], [2.0 * back.T, np.zeros((45, 45))]])
    if signed:
        matrix = (matrix + matrix.T) * np.where(truth[:, None] == truth, 1, -1)
    network = ms.Network.from_matrix(matrix).with_modes(np.arange(135) >= 90)
    assert ms.score(ms.detect(network, tries=4).best, truth, "ari") > 0.95


@attrs.frozen
class Silent:
    """A plugin that says nothing of modes."""

    name = "silent"
    axis = ms.Axis.shrinking("gamma")
    abilities = ms.Abilities(random=True)

    def prepare(self, network):
        return ms.method("rb").prepare(ms.as_network(network, two_mode=False))


@attrs.frozen
class Unable(Silent):
    name = "unable"
    abilities = ms.Abilities(random=True, two_mode=False)


def test_a_plugin_that_declares_nothing_runs_with_a_note_and_one_that_cannot_is_left_out():
    graph = nx.davis_southern_women_graph()
    comparison = ms.compare(graph, [Silent(), Unable(), "rb"])
    assert [*comparison] == ["silent", "rb"]
    assert "does not declare that it handles two modes" in str(comparison["silent"])
    assert comparison["silent"].network.modes is not None
    assert not comparison["rb"].sweep.notes
    assert "Use the detector 'rb'" in comparison.refusals["unable"]
    assert not ms.sweep(graph, Unable(), two_mode=False, n_scales=2).notes


def test_finders_that_need_triangles_refuse_and_the_others_are_compared():
    network, (truth,) = two_mode_blocks(60, 30, groups=[5], mixing=[0.05], degree=8)
    with pytest.raises(ms.MultiscaleError, match=r"mcode cannot take a two-mode.*'persistent'"):
        ms.find_complexes(network, "mcode")
    assert ms.find_complexes(network, "mcode", two_mode=False).network.modes is None
    scores = ms.compare_finders(network, truth.communities(), fdr=None).scores()
    assert scores.keys() == {"persistent", "mcl"}
    assert all(each["recall_c"] == 1 for each in scores.values())


@pytest.fixture(scope="module")
def rated():
    """Three groups of users and films, which share their numbers. One user rated nothing."""
    cells = np.kron(np.eye(3), np.ones((8, 5)))
    cells[[0, 8, 16], [5, 10, 0]] = 1
    network = ms.Network.from_two_modes(
        range(25), range(15), *np.nonzero(cells), mode_names=("user", "film")
    )
    result = ms.detect(network)
    assert counts(result) == [3]
    return result


def test_tables_name_each_node_with_its_mode(rated):
    assert rated.nodes[25] == ("film", 0)
    for frame in (rated.to_frame(), rated.best.roles()):
        assert frame["mode"].tolist() == ["user"] * 25 + ["film"] * 15
    assert "film:0" in str(rated.best.community_table().rows)


@pytest.mark.parametrize("suffix", ["csv", "gmt"])
def test_an_export_serves_as_the_truth(rated, suffix, tmp_path):
    rated.export(path := tmp_path / f"levels.{suffix}")
    assert ms.score_levels(rated, path).f1 == 1


def test_graphml_and_json_keep_both_modes(rated, tmp_path):
    rated.export(tmp_path / "levels.graphml")
    again = ms.read_network(tmp_path / "levels.graphml")
    assert again.mode_column() == rated.network.mode_column()
    assert ["film", 0] in rated.to_dict()["levels"][0]["communities"][0]


def test_a_saved_result_keeps_its_modes_and_selects_the_same(rated, tmp_path):
    rated.save(tmp_path / "rated.msr")
    again = ms.load(tmp_path / "rated.msr")
    assert again.network == rated.network
    assert str(again.nodes[25]) == "film:0"
    assert ms.select(again.sweep).best.p_value == rated.best.p_value


def test_labels_of_one_mode_stand_under_its_name(rated, tmp_path):
    path = tmp_path / "users.csv"
    pd.DataFrame({"user": range(24), "group": np.arange(24) // 8}).to_csv(path, index=False)
    assert ms.score(rated.best, path) == 1
    path.write_text(path.read_text().replace("user", "node"))
    with pytest.raises(ms.MultiscaleError, match="add a column `mode`"):
        ms.score(rated.best, path)


def test_cells_by_genes_annotate_obs_and_var():
    anndata = pytest.importorskip("anndata")
    cells, (truth,) = table(0, (60, 30), 8, [3], [60])
    adata = anndata.AnnData(cells * 1.0)
    adata.obs_names, adata.var_names = (
        [f"{kind}{i}" for i in range(n)] for kind, n in zip("cg", cells.shape, strict=True)
    )
    for graph in (adata.X, adata.to_df()):
        ms.detect(graph, two_mode=True).annotate(adata)
        labels = [*adata.obs["multiscale"], *adata.var["multiscale"]]
        assert ms.score(labels, truth, "ari") > 0.9


def texts(labels):
    return [label.get_text() for label in labels]


def test_the_picture_is_the_table_in_blocks(rated):
    ax = ms.plot.table(rated, ax=Figure())
    users, films = (
        [*map(int, texts(each))] for each in (ax.get_yticklabels(), ax.get_xticklabels())
    )
    assert (ax.get_ylabel(), ax.get_xlabel()) == ("user (25)", "film (15)")
    shown = np.asarray(ax.images[0].get_array())[..., 3] > 0
    assert (shown == rated.network.adjacency.toarray()[users][:, 25 + np.array(films)]).all()
    assert shown[:24][np.kron(np.eye(3, dtype=bool), np.ones((8, 5), bool))].all()
    assert len(ax.collections[0].get_paths()) == 3


def test_a_large_picture_keeps_the_communities_of_one_parent_together():
    result = ms.detect(
        two_mode_blocks(800, 320, groups=[8, 2], mixing=[0.2, 0], popularity=1), tries=4
    )
    shades = np.asarray(ms.plot.table(result, 1, ax=Figure()).images[0].get_array())[..., 3]
    assert shades.shape == (267, 160)
    assert not shades[:133, 80:].any()
    assert not shades[134:, :80].any()


def test_the_network_picture_shows_modes_by_shape(rated):
    ax = ms.plot.network(rated, ax=Figure())
    assert texts(ax.get_legend().get_texts()) == ["user", "film"]
    assert [len(each.get_offsets()) for each in ax.collections[1:]] == [25, 15]
    assert sorted(map(int, texts(ax.texts))) == sorted(rated.network.names)
