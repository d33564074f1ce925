import infomap
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import expm

import multiscale as ms
from graphs import all_connected, blocks, networks
from multiscale.optimize import MapEquation


def modular(seed, directed):
    """Four weighted groups of eight. When directed, node 0 is a source and node 1 a sink."""
    rng, groups = np.random.default_rng(seed), np.arange(32) // 8
    matrix = rng.random((32, 32)) < np.where(groups[:, None] == groups, 0.6, 0.03)
    matrix = (matrix | np.eye(32, k=2, dtype=bool)) * rng.lognormal(size=(32, 32))
    matrix[:, 0] = matrix[1] = 0
    matrix[0, 1] = 1
    return ms.Network.from_matrix(matrix, directed=directed)


def infomaps_answer(sources, targets, weights, **options):
    links = infomap.Network()
    links.add_links(np.column_stack([sources, targets, weights]))
    result = infomap.run(links, two_level=True, num_trials=5, **options)
    return [module - 1 for _, module in sorted(result.modules().items())], result.codelength


def shortest_code(prepared, time):
    rng = np.random.default_rng(0)
    return -max(prepared.quality(prepared.partition(time, rng), time) for _ in range(5))


@given(st.integers(0, 999), st.booleans(), st.sampled_from([0.2, 0.6, 1.0, 2.5, 30.0]))
def test_linearized_code_length_is_infomaps(seed, directed, time):
    network = modular(seed, directed)
    labels, length = infomaps_answer(*network.edges(), directed=directed, markov_time=time)
    prepared = ms.method("map").prepare(network)
    assert -prepared.quality(labels, time) == pytest.approx(length, abs=1e-9)
    assert shortest_code(prepared, time) <= 1.01 * length


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("time", [0.25, 0.5, 1.0, 2.0, 4.0])
def test_one_try_is_as_short_as_infomaps(time, directed):
    network = ms.datasets.nested_lfr(600, coarse_size=(100, 200)).network
    if directed:
        sources, targets, _ = network.edges()
        turned = np.random.default_rng(0).random(len(sources)) < 0.5
        ends = np.where(turned, [sources, targets], [targets, sources])
        network = ms.Network.from_edges(network.nodes, *ends, directed=True)
    lengths = {}
    for optimizer in ("native", "infomap"):
        prepared, rng = (
            ms.method("map", optimizer=optimizer).prepare(network),
            np.random.default_rng(0),
        )
        lengths[optimizer] = -sum(
            prepared.quality(prepared.partition(time, rng), time) for _ in range(3)
        )
    assert lengths["native"] <= 1.002 * lengths["infomap"]


def test_a_group_is_found_where_no_pair_in_it_pays():
    network, labels = blocks([30] * 8, 0.8, 0.01)
    prepared, rng = ms.method("map").prepare(network), np.random.default_rng(0)
    alone, pair = np.arange(240), np.arange(240)
    pair[network.adjacency.indices[0]] = 0
    paired, single, planted = (prepared.quality(each, 0.55) for each in (pair, alone, labels))
    assert paired < single < planted
    for found in (prepared.partition(0.55, rng), prepared.improve(alone, 0.55, rng)):
        assert prepared.quality(found, 0.55) >= planted - 1e-9


@given(
    st.one_of(networks(), networks(directed=True)),
    st.sampled_from([1e-9, 0.3, 1, 3, 1e12]),
    st.randoms(),
)
def test_communities_are_connected_and_a_connected_start_is_never_made_worse(network, time, draw):
    equation, rng = MapEquation(network.adjacency), np.random.default_rng(0)
    start = equation.optimize(0.7, rng, [draw.randrange(2) for _ in network.nodes])
    found = equation.optimize(time, rng, start)
    assert all_connected(network, start)
    assert all_connected(network, found)
    before, after = (equation.code_lengths(labels, time) for labels in (start, found))
    assert after <= before + 1e-6 * (1 + time)


@pytest.mark.parametrize("directed", [False, True])
def test_weights_of_every_magnitude_end_the_search(directed):
    network, rng = modular(0, directed), np.random.default_rng(0)
    sources, targets, _ = network.edges()
    weights = 10 ** rng.uniform(-60, 0, len(sources))
    network = ms.Network.from_edges(network.nodes, sources, targets, weights, directed=directed)
    prepared = ms.method("map").prepare(network)
    for time in np.geomspace(1e-9, 1e12, 22):
        assert np.isfinite(prepared.quality(prepared.partition(time, rng), time))


@pytest.mark.parametrize("optimizer", ["native", "infomap"])
@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("time", [0.05, 0.5, 1.5, 40.0])
def test_exact_form_is_infomap_on_the_matrix_exponential(time, directed, optimizer):
    network = modular(1, directed)
    adjacency = network.adjacency.toarray()
    adjacency[~adjacency.any(axis=1)] = 1
    walk = adjacency / adjacency.sum(axis=1, keepdims=True)
    walk = 0.8 * walk + 0.2 / 32 if directed else walk
    flow = np.linalg.matrix_power(walk, 4096)[0][:, None] * expm(time * (walk - np.eye(32)))
    ends = np.nonzero(flow)
    labels, length = infomaps_answer(*ends, flow[ends], flow_model="rawdir")
    prepared = ms.method("map", form="exact", optimizer=optimizer).prepare(network)
    assert -prepared.quality(labels, time) == pytest.approx(length, abs=1e-5)
    assert shortest_code(prepared, time) <= 1.001 * length


@pytest.mark.parametrize("unit", [2.0**-600, 2.0**600])
@pytest.mark.parametrize("form", ["linearized", "exact"])
def test_the_unit_of_weight_does_not_matter(form, unit):
    network = modular(0, directed=True)
    one, other = (
        ms.method("map", form=form).prepare(each).partition(0.5, np.random.default_rng(0))
        for each in (network, ms.Network.from_matrix(network.adjacency * unit))
    )
    assert np.array_equal(one, other)


def test_the_sweep_holds_both_planted_levels():
    network, truth = ms.datasets.h_network()
    found = list(ms.sweep(network, "map", workers=1).partitions)
    assert min(found.count(level) for level in truth) >= 3
