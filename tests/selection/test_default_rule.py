import networkx as nx
import numpy as np
import pytest
from matplotlib.figure import Figure
from sklearn.neighbors import kneighbors_graph

import multiscale as ms
from graphs import blocks, counts
from multiscale.selection.sharpening import sharpen
from multiscale.selection.ties import Ties


def symmetric(matrix):
    return np.triu(matrix, 1) + np.triu(matrix, 1).T


def neighbours(points):
    return ms.as_network(kneighbors_graph(points, 15), directed=False)


STRUCTURELESS = {
    "sparse": lambda rng: symmetric(rng.random((300, 300)) < 0.01),
    "dense": lambda rng: symmetric(rng.random((60, 60)) < 0.4),
    "heavy-tailed": lambda rng: nx.barabasi_albert_graph(200, 3, seed=int(rng.integers(99))),
    "weighted": lambda rng: symmetric(
        (rng.random((150, 150)) < 0.04) * rng.lognormal(size=(150, 150))
    ),
    "complete": lambda rng: symmetric(rng.random((60, 60))),
    "complete, heavy-tailed": lambda rng: symmetric(rng.lognormal(0, 1.5, (40, 40))),
    "signed": lambda rng: symmetric(rng.normal(size=(60, 60))),
    "directed": lambda rng: rng.random((120, 120)) < 0.04,
    "reciprocal": lambda rng: ms.as_network(symmetric(rng.random((80, 80)) < 0.05), directed=True),
    "in pieces": lambda rng: symmetric(rng.random((300, 300)) < 0.003),
    "blob": lambda rng: neighbours(rng.normal(size=(400, 20))),
}


def test_structureless_graphs_seldom_get_a_level():
    alarms = [
        (kind, seed)
        for kind, make in STRUCTURELESS.items()
        for seed in range(6)
        if ms.detect(make(np.random.default_rng(seed))).levels
    ]
    assert len(alarms) <= 1, alarms


@pytest.mark.parametrize("shift", [1.0, 0.0], ids=["positive", "signed"])
def test_structure_in_the_weights_of_a_complete_graph_is_found(shift):
    fine, coarse = np.arange(120) // 10, np.arange(120) // 40
    noise = np.random.default_rng(0).uniform(-0.5, 0.5, (120, 120))
    weights = shift / 2 + noise + np.equal.outer(fine, fine) + 0.5 * np.equal.outer(coarse, coarse)
    assert ms.score_levels(ms.detect(symmetric(weights)), [fine, coarse]).f1 == 1


@pytest.mark.parametrize(("contrast", "expected"), [(1, []), (2, [4])])
def test_uneven_strengths_neither_hide_nor_fake_structure_in_weights(contrast, expected):
    rng, labels = np.random.default_rng(0), np.arange(120) // 30
    strengths = rng.lognormal(size=120)
    weights = np.outer(strengths, strengths) * rng.gamma(8, size=(120, 120))
    weights[np.equal.outer(labels, labels)] *= contrast
    assert counts(ms.detect(symmetric(weights))) == expected


def test_directed_communities_are_found():
    network, labels = blocks([30] * 6, 0.25, 0.02, directed=True)
    assert ms.score_levels(ms.detect(network), labels).f1 == 1


@pytest.mark.parametrize("method", ["rb", "stability", "isimb", "cpm"])
@pytest.mark.parametrize("n_blocks", [3, 4, 5, 8])
def test_chance_mergers_of_real_communities_are_no_level(n_blocks, method):
    network, _ = blocks(range(30, 30 + 4 * n_blocks, 4), 0.4, 0.02, seed=n_blocks)
    assert counts(ms.detect(network, method)) == [n_blocks]


def test_nested_blobs_have_both_levels():
    rng, fine = np.random.default_rng(0), np.arange(900) // 100
    centres = np.zeros((9, 20))
    centres[range(9), range(9)] = 3.5
    centres[range(9), 9 + np.arange(9) // 3] = 3.5
    result = ms.detect(neighbours(centres[fine] + rng.normal(size=(900, 20))))
    assert ms.score_levels(result, [fine, fine // 3]).f1 == 1


def test_sharpening_parts_small_communities_and_joins_the_halves_of_large_ones():
    sizes = np.array([14, 14, 14, 14, 80, 80])
    truth = np.repeat(np.arange(6), sizes)
    chance = np.where(np.equal.outer(truth, truth), 12 / sizes[truth], 0.02)
    network = ms.as_network(symmetric(np.random.default_rng(0).random(chance.shape) < chance))
    ragged = ms.Partition(np.where(truth < 4, truth // 2, 2 + (np.arange(216) - 56) // 40))
    sharp = sharpen(Ties.of(network), ragged.labels, network.components, np.random.default_rng(0))
    assert sharp.max() + 1 == 6
    assert ms.score(sharp, truth, "ari") > 0.95


def test_the_frayed_edge_of_a_level_is_no_level():
    network, labels = blocks([40] * 8, 0.4, 0.01)
    frayed = np.where(labels < 6, np.arange(320) // 20, labels + 20)
    rows = [frayed] * 4 + [labels] * 40 + [labels * 0] * 16
    result = ms.select(ms.Sweep.from_labels(rows, network=network))
    assert counts(result) == [8]
    assert result.best.partition == ms.Partition(labels)


@pytest.mark.parametrize("unit", [1e-12, 1e3, 1e40])
@pytest.mark.parametrize("method", ["rb", "cpm"])
def test_the_unit_of_the_weights_does_not_matter(method, unit):
    network, truth = ms.datasets.h_network()
    levels = ms.detect(network.adjacency * unit, method).levels
    assert [level.partition.labels.tolist() for level in levels] == [
        t.labels.tolist() for t in truth
    ]


def test_every_candidate_has_its_reason_and_levels_their_evidence():
    result = ms.detect(ms.datasets.h_network().network)
    assert len(ms.detect(ms.datasets.h_network().network, "stability").candidates) > 2
    assert all(candidate.reason for candidate in result.candidates)
    assert [candidate for candidate in result.candidates if candidate.kept] == result.levels
    for level in result.levels:
        low, high = level.scale_range
        assert low <= level.scale <= high
        assert level.persistence == pytest.approx(np.log(high / low) + 0.15)
        assert 0 < level.p_value < 0.01


def test_a_node_between_two_communities_has_low_confidence():
    graph = nx.ring_of_cliques(4, 8)
    graph.add_edges_from(("torn", node) for node in (2, 3, 4, 10, 11, 12))
    confidence = ms.detect(graph).to_frame().confidence_1
    assert confidence.idxmin() == "torn"
    assert confidence.drop("torn").min() > 0.85


@pytest.mark.parametrize("metric", ["nvi", "vi", "nmi", "ami", "ari"])
def test_any_metric_selects(metric):
    assert counts(ms.detect(ms.datasets.h_network().network, metric=metric)) == [16, 4]


def test_real_networks_get_levels_near_their_known_labels(data):
    folder = data / "labelled"
    email = ms.read_network(folder / "email-Eu-core.txt", directed=False)
    giant = np.flatnonzero(email.components == np.bincount(email.components).argmax())
    cases = [(email.subnetwork(giant), folder / "email-Eu-core-department-labels.txt")]
    for name, key in (("dolphins", "gt"), ("footballTSEinput", "value"), ("polbooks", "value")):
        network = ms.read_network(folder / f"{name}.gml", weight=None)
        cases.append((network, network.attributes[key]))
    best = []
    for network, truth in cases:
        levels = ms.detect(network).levels
        assert len(levels) <= 4
        best.append(max(ms.score(level, truth) for level in levels))
    assert np.mean(best) >= 0.76


@pytest.fixture(scope="module")
def ragged():
    sizes = np.tile([10, 10, 30, 150], 3)
    fine = np.repeat(np.arange(12), sizes)
    chance = np.where(np.equal.outer(fine // 4, fine // 4), 0.02, 0.003)
    chance = np.where(np.equal.outer(fine, fine), 11 / sizes[fine], chance)
    return ms.detect(symmetric(np.random.default_rng(1).random(chance.shape) < chance)), fine


def test_sharpening_finds_communities_that_no_scale_holds_together(ragged):
    result, fine = ragged
    level = result.levels[0]
    assert level.sharpened
    assert ms.score(level, fine) > max(ms.score(each, fine) for each in result.sweep.partitions)


def test_the_table_and_the_picture_say_when_a_level_was_sharpened(ragged):
    result, _ = ragged
    assert "Level 1 was sharpened" in str(result)
    assert "Level 2 was sharpened" not in str(result)
    lines = [line for ax in ms.plot.sweep(result, ax=Figure()).figure.axes for line in ax.lines]
    (tie,) = [line for line in lines if line.get_label() == "sharpened"]
    own = result.sweep.partition_at(result.levels[0].scale)
    assert tie.get_ydata().tolist() == [own.n_communities, 12]


def test_a_scale_that_the_user_chose_gives_the_detectors_own_partition():
    result = ms.detect(ms.datasets.karate().network, scales=[1])
    assert [level.partition for level in result.levels] == [*result.sweep.partitions]
    assert result.levels[0].p_value < 0.01


@pytest.mark.parametrize("seed", [3, 4])
def test_a_passing_stage_of_the_map_equation_is_not_taken_for_the_level(seed):
    sizes = {"degree": (10, 30), "fine_size": (15, 25), "coarse_size": (70, 130)}
    network, truth = ms.datasets.nested_lfr(
        400, **sizes, fine_mixing=0.36, coarse_mixing=0.19, seed=seed
    )
    assert ms.score_levels(ms.detect(network, "map"), list(truth)).f1 == 1


def test_negative_edges_are_no_ties():
    edges = [(0, 1, 2.0), (2, 3, 2.0), (1, 2, -1.0), (0, 3, -1.0), (0, 2, -1.0)]
    ties = Ties.of(ms.as_network(edges))
    assert ties.matrix.data.tolist() == pytest.approx([np.log(2)] * 4)
    assert ties.connected(np.zeros(4, np.int32)).tolist() == [0, 0, 1, 1]
