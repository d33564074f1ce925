"""Decoys, q-values and the default's false discovery rate."""

import math
import random
from collections import Counter
from itertools import combinations

import attrs
import igraph
import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

import multiscale as ms
from multiscale.complexes.decoys import rewired
from multiscale.complexes.q_values import Merits, with_q_values

RING = nx.ring_of_cliques(6, 6)
BASELINES = ["clusterone", "mcode", "cfinder", "cmc", "mcl"]


def background(seed, n=600):
    """Return a random network with hubs and weights, rewired by another library."""
    random.seed(seed)
    graph = igraph.Graph.from_networkx(nx.barabasi_albert_graph(n, 3, seed=seed))
    graph.rewire(10 * graph.ecount())
    return nx.Graph((*pair, {"weight": random.random()}) for pair in graph.get_edgelist())


def plant(graph, groups):
    pairs = [pair for group in groups for pair in combinations(group, 2)]
    graph.add_weighted_edges_from((*pair, random.random()) for pair in pairs)
    return graph


@given(st.integers(2, 30), st.floats(0, 1), st.booleans(), st.integers(0, 1000))
def test_rewiring_keeps_degrees_weights_and_mutual_arcs(n, density, directed, seed):
    rng = np.random.default_rng(seed)
    pattern = nx.to_numpy_array(nx.gnp_random_graph(n, density, seed, directed=directed))
    network = ms.Network.from_matrix(pattern * rng.normal(size=(n, n)))
    network = network if directed else network.undirected()
    before = network.adjacency.toarray()
    after = rewired(network, rng).adjacency.toarray()
    assert (network.adjacency.toarray() == before).all()
    assert sorted(before.flat) == sorted(after.flat)
    assert not after.diagonal().any()
    assert directed or (after == after.T).all()
    for view in (np.asarray, np.transpose, lambda matrix: matrix * matrix.T):
        assert ((view(before) != 0).sum(axis=1) == (view(after) != 0).sum(axis=1)).all()


def test_rewiring_keeps_two_modes_apart():
    rng = np.random.default_rng(0)
    network = ms.Network.from_two_modes(
        range(20), "abcdefghij", *rng.integers([20, 10], size=(60, 2)).T
    )
    other = rewired(network, rng)
    sources, targets, _ = other.edges()
    assert other != network
    assert (other.modes[sources] != other.modes[targets]).all()


def test_rewiring_draws_the_graphs_of_a_degree_sequence_evenly():
    # Of the 70 graphs in which six nodes all have two edges, 10 are two triangles.
    network, rng = ms.as_network(nx.caveman_graph(2, 3)), np.random.default_rng(0)
    parts = Counter(rewired(network, rng).n_components for _ in range(500))
    assert binom.ppf(0.001, 500, 1 / 7) < parts[2] < binom.ppf(0.999, 500, 1 / 7)


def test_the_surprise_of_a_clique_worked_out():
    # In the ring, a clique has four nodes of degree 5 and two of degree 6, among 96 edges.
    inside, anywhere = (
        sum(a * b for a, b in combinations([5, 5, 5, 5, 6, 6] * cliques, 2)) for cliques in (1, 6)
    )
    expected = 96 * inside / anywhere
    chance = 36**6 / math.factorial(6) * (expected / 15) ** 15
    evidence = Merits.of([ms.Complex(range(6))], ms.as_network(RING))
    assert evidence.surprises[0] == pytest.approx(-math.log(chance))


def test_q_values_worked_out():
    def unscored(*surprises):
        return Merits(np.array(surprises, float), np.full(len(surprises), -np.inf))

    complexes = [ms.Complex({at}) for at in range(4)]
    rewirings = [unscored(-5), unscored(-9, -9), unscored()]
    ranked = with_q_values(complexes, unscored(-6, 10, -1, -20), rewirings)
    assert [list(each) for each in ranked] == [[1], [2], [0], [3]]
    assert [each.q_value for each in ranked] == pytest.approx(
        [math.exp(-10), (1 / 3) / 2, (1 + 0.75 * 2 + 1) / 3 / 3, (3 + 0.75 * 12**0.5 + 1) / 3 / 4]
    )


def test_random_networks_have_next_to_no_complexes():
    found = [ms.find_complexes(background(seed, 300), fdr=None, steps=30) for seed in range(3)]
    assert min(map(len, found)) > 50
    assert sum(each.q_value <= 0.05 for complexes in found for each in complexes) == 0


def test_planted_complexes_are_reported_and_little_else():
    groups = [set(range(at, at + 4 + at % 7)) for at in range(100, 500, 10)]
    found = ms.find_complexes(plant(background(1), groups))
    false = [each for each in found if all(2 * len(each.members & g) <= len(each) for g in groups)]
    assert len(false) <= 0.07 * len(found)
    assert ms.evaluate(found, groups)["recall_c"] >= 0.95


@pytest.mark.parametrize("method", ["persistent", "clusterone", "cfinder"])
def test_a_lone_complex_in_a_large_network_is_reported(method):
    group = set(range(1000, 1008))
    found = ms.find_complexes(plant(background(2, 1500), [group]), method, fdr=0.05)
    assert len(found[0].members & group) >= 7
    assert all(len(each.members & group) >= 3 for each in found)


def test_a_complex_around_a_stronger_core_is_judged_by_what_it_adds():
    graph, core, ring = background(3, 400), set(range(100, 112)), set(range(200, 210))
    plant(
        graph, [core, ring, *((node, at) for node in ring for at in range(100 + node % 4, 112, 4))]
    )
    padded = core | {min(set(graph[100]) - core - ring)}
    groups = [core, padded, core | ring]
    ours, of_padded, of_whole = Merits.of(
        [*map(ms.Complex, groups)], ms.as_network(graph)
    ).surprises
    assert ours > of_whole > 20 > 0 > of_padded


def test_a_rate_keeps_the_head_of_one_ranking():
    graph = nx.les_miserables_graph()
    everything = ms.find_complexes(graph, fdr=None)
    q_values = [each.q_value for each in everything]
    assert q_values == sorted(q_values)
    assert 0 < q_values[0] < 0.05 < q_values[-1] <= 1
    assert (everything.fdr, everything.rewirings, everything.notes) == (None, 20, ())
    for fdr, rate in [("auto", 0.05), (0.3, 0.3), (1, 1)]:
        found = ms.find_complexes(graph, fdr=fdr)
        assert list(found) == [each for each in everything if each.q_value <= rate]
        assert found.fdr == rate
        assert all(each.parent is None or each.parent in found for each in found)
    assert f"of {len(everything)} with a q-value above 0.05" in repr(ms.find_complexes(graph))


def test_workers_and_progress_change_nothing(capsys):
    graph = nx.les_miserables_graph()
    assert ms.find_complexes(graph, workers=1) == ms.find_complexes(graph, workers=2, progress=True)
    assert not capsys.readouterr().out


@pytest.mark.parametrize("method", BASELINES)
def test_baselines_get_q_values_only_when_asked(method):
    graph = nx.les_miserables_graph()
    plain, tested = ms.find_complexes(graph, method), ms.find_complexes(graph, method, fdr=None)
    assert {each.q_value for each in plain} == {None}
    assert {each.members for each in plain} == {each.members for each in tested}
    assert all(0 < each.q_value <= 1 for each in tested)


@attrs.frozen
class Neighbourhoods:
    name = "neighbourhoods"
    abilities = ms.Abilities(directed=True, filtered=True)

    def __call__(self, network, rng):
        rows = network.adjacency.tolil().rows
        return [{network.nodes[at] for at in [node, *row]} for node, row in enumerate(rows)]


def test_a_plugin_without_scores_may_ask_for_the_filter():
    graph = nx.gnm_random_graph(200, 300, seed=0, directed=True)
    assert len(ms.find_complexes(graph, Neighbourhoods)) == 0
    graph.add_edges_from(combinations(range(200, 207), 2))
    assert list(ms.find_complexes(graph, Neighbourhoods)[0]) == [*range(200, 207)]


@pytest.mark.parametrize("weights", [(1, 1, 1), (0.9, 0.5, 0.7)])
def test_a_lone_triangle_is_reported_as_untested(weights):
    found = ms.find_complexes(list(zip("abc", "bca", weights, strict=True)))
    assert [(list(each), each.q_value) for each in found] == [(["a", "b", "c"], None)]
    assert "single clique" in found.notes[0]


def test_what_degrees_or_noise_explain_is_no_complex():
    noise = np.random.default_rng(0).random((40, 40))
    for graph in nx.star_graph(4), nx.path_graph(3), noise + noise.T:
        assert len(ms.find_complexes(graph)) == 0


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".json"])
def test_q_values_read_back(tmp_path, suffix):
    found = ms.find_complexes(RING, "cfinder", fdr=0.01)
    found.export(tmp_path / f"found{suffix}")
    back = ms.read_complexes(tmp_path / f"found{suffix}")
    assert len(back) == 6
    assert [each.q_value for each in back] == pytest.approx(
        list(found.to_frame().q_value), rel=1e-9, abs=0
    )
    assert suffix != ".json" or back == found


@pytest.mark.parametrize("fdr", [0, 5, -0.1, math.nan, True, "0.05", [0.05]])
def test_what_is_no_rate_is_refused(fdr):
    with pytest.raises(ms.MultiscaleError, match="`fdr` takes a share"):
        ms.find_complexes(RING, fdr=fdr)
    with pytest.raises(ms.MultiscaleError, match="`fdr` takes a share"):
        ms.compare_finders(RING, [range(6)], fdr=fdr)


def test_a_detector_takes_no_rate():
    with pytest.raises(ms.MultiscaleError, match="rb is a detector"):
        ms.find_complexes(RING, "rb", fdr=0.05)


def test_a_refusal_of_a_rewired_network_says_so():
    with pytest.raises(ms.MultiscaleError, match=r"On a rewired copy.*maximal cliques"):
        ms.find_complexes(RING, "cfinder", k=3, max_cliques=6, fdr=0.05)


def test_the_comparison_counts_complexes_on_a_rewired_network():
    methods = ["persistent", "mcl", "rb", ms.method("cfinder", k=3, max_cliques=6)]
    table = ms.compare_finders(RING, [range(6)], methods)
    counts = [row.n_rewired for row in table]
    assert counts[0] == 0 < counts[1] == table.to_frame().n_rewired["mcl"]
    assert counts[2:] == [None, None]
    assert table[-1].scores["recall_c"] == 1
    assert table.table().columns[1:3] == ["complexes", "rewired"]
    filtered = ms.compare_finders(RING, [range(6)], ["mcl"], fdr=0.05)[0]
    assert (len(filtered.found), filtered.n_rewired) == (6, 0)
