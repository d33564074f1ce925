"""What is said of a result in one place holds in every other."""

import attrs
import networkx as nx
import numpy as np
import pytest
from matplotlib.figure import Figure

import multiscale as ms

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.fixture(scope="module")
def dusty():
    """Five cliques in a ring, beside six isolated nodes and a lone edge."""
    graph = nx.connected_caveman_graph(5, 8)
    graph.add_nodes_from(range(100, 106))
    graph.add_edge(200, 201)
    return ms.detect(graph)


def test_nearest_counts_communities_as_a_level_does(dusty):
    assert dusty.best.n_communities == 5
    assert dusty.sweep.nearest(n_communities=5) == dusty.best.partition
    apart = ms.sweep(dusty.network, scales=[0.001, 50])
    assert apart.nearest(n_communities=5) == dusty.best.partition


def test_the_note_on_sharpening_counts_no_dust(dusty):
    sharpened = attrs.evolve(dusty, candidates=(attrs.evolve(dusty.best, sharpened=True),))
    assert "sharpened from the 5 communities" in str(sharpened)


def test_a_comparison_prints_a_level_as_its_result_does(dusty):
    row = ms.compare(dusty.network, ["rb"]).table().rows[0]
    assert row[4:7] == dusty.table().rows[0][-3:]


def test_a_comparison_says_once_why_there_is_no_level():
    printed = str(ms.compare(nx.empty_graph(4), ["rb", "cpm"]))
    assert printed.count("No level from rb and cpm. The network has no edges.") == 1


def test_an_untested_level_is_called_what_its_rule_asked_of_it(dusty):
    alone = ms.Sweep.from_labels(dusty.sweep.partitions, dusty.sweep.scales)
    assert "robust level" in ms.select(alone).summary()
    assert "persistent level" in ms.select(alone, rule="paper").summary()


def test_the_report_says_how_its_network_was_placed(dusty, tmp_path):
    layout = np.random.default_rng(0).random((len(dusty.nodes), 2))
    sweep = attrs.evolve(dusty.sweep, network=attrs.evolve(dusty.network, layout=layout))
    attrs.evolve(dusty, sweep=sweep).write_report(path := tmp_path / "report.html")
    page = path.read_text(encoding="utf-8")
    assert "positions that came with the input" in page
    assert "Placed by community" not in page


@pytest.mark.parametrize("scoring", [ms.score, ms.score_levels, ms.evaluate])
def test_scoring_a_missing_best_level_says_what_is_missing(scoring):
    result = ms.detect(nx.empty_graph(4))
    with pytest.raises(ms.MultiscaleError, match=r"`result\.best` is None"):
        scoring(result.best, [{0, 1}, {2, 3}])


def test_the_tree_brings_its_network_to_an_evaluation_as_a_level_does(dusty):
    known = [set(range(8)), {"not", "in", "it"}]
    assert ms.evaluate(dusty.communities, known)["recall_c"] == 1
    assert ms.evaluate(dusty.best, known)["recall_c"] == 1


def test_the_overview_of_the_tree_is_its_picture(dusty):
    figure = ms.plot.overview(dusty.communities, ax=Figure())
    assert figure.axes[0].get_title("left") == "5 communities last across scales"


@attrs.frozen
class Cuts:
    name = "cuts"
    axis = ms.Axis.shrinking("k", bounds=(1, 20), start=4, discrete=True)
    abilities = ms.Abilities()

    def prepare(self, network):
        return Slices(network.n_nodes)


@attrs.frozen
class Slices:
    n_nodes: int

    def partition(self, scale, rng):
        assert scale == int(scale)
        return np.arange(self.n_nodes) * int(scale) // self.n_nodes


def test_the_checks_give_a_discrete_axis_whole_numbers_as_a_sweep_does():
    assert "labels_every_node" in ms.testing.check_detector(Cuts)


def test_the_picture_of_sizes_counts_no_dust(dusty):
    from matplotlib.figure import Figure

    from multiscale.plot import sizes

    steps = sizes(dusty, ax=Figure()).patches[dusty.best_number - 1].get_data()
    assert {*steps.values.tolist()} == {*map(len, dusty.best.communities())}


def test_json_names_the_best_level(dusty):
    data = dusty.to_dict()
    assert data["levels"][data["best"] - 1]["scale"] == dusty.best.scale
    assert attrs.evolve(dusty, candidates=(), best_number=None).to_dict()["best"] is None
