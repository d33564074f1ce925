"""The rule for repeated edges, and networks of two modes."""

import math
from collections import Counter, defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import multiscale as ms

NODE = st.integers(0, 3)
ROWS = st.lists(st.tuples(NODE, NODE, st.sampled_from([0.1, 0.2, 0.7, 1, 1e9, -1, 0])), min_size=1)
RULES = {
    "sum": math.fsum,
    "max": lambda weights: max(weights, key=lambda weight: (abs(weight), weight)),
    "mean": lambda weights: math.fsum(weights) / len(weights),
    "once": any,
}


def build(rows, **options):
    return ms.Network.from_edges(range(4), *zip(*rows, strict=True), **options)


def transcribed(rows, directed, repeats):
    rows = [(a, b, w) for a, b, w in rows if a != b and (w or repeats == "mean")]
    if not directed and not repeats and Counter(rows) == Counter((b, a, w) for a, b, w in rows):
        rows = [(a, b, w) for a, b, w in rows if a < b]
    listed, matrix = defaultdict(list), np.zeros((4, 4))
    for a, b, weight in rows:
        for pair in [(a, b)] if directed else [(a, b), (b, a)]:
            listed[pair].append(weight)
    for pair, weights in listed.items():
        matrix[pair] = RULES[repeats or "sum"](weights)
    return matrix


@given(ROWS, st.booleans(), st.booleans(), st.sampled_from([None, *RULES]), st.randoms())
def test_repeats_follow_the_rule_in_any_order(rows, mirrored, directed, repeats, random):
    rows = rows + [(b, a, weight) for a, b, weight in rows] * mirrored
    network = build(rows, directed=directed, repeats=repeats)
    assert network.adjacency.toarray() == pytest.approx(transcribed(rows, directed, repeats))
    assert network.adjacency.data.all()
    random.shuffle(rows)
    assert build(rows, directed=directed, repeats=repeats) == network


def test_the_summary_tells_what_became_of_repeats():
    assert "not doubled" in build([(0, 1, 2), (1, 0, 2)]).summary()
    assert "--directed" in build([(0, 1, 2), (1, 0, 3)]).summary()
    assert build([(0, 1, 2), (0, 1, 3)]).notes == ("1 repeated edge added up",)
    with pytest.raises(ms.MultiscaleError, match="Did you mean 'mean'"):
        build([(0, 1, 2)], repeats="means")


def ratings(items):
    edges = [0, 0, 1, 1, 2, 3], [0, 1, 0, 1, 2, 2]
    return ms.Network.from_two_modes("1234", items, *edges, mode_names=("user", "item"))


@pytest.mark.parametrize("items", ["xyz", "123"])
def test_two_modes_keep_their_names(items, tmp_path):
    network = ratings(items)
    assert network.names == (*"1234", *items)
    assert network.nodes[4] == ("x" if items == "xyz" else ("item", "1"))
    assert "two-mode (4 'user' and 3 'item')" in network.summary()
    part = network.subnetwork([5, 0])
    assert (part.names, part.modes.tolist()) == ((items[1], "1"), [1, 0])
    assert network != ms.Network.from_matrix(network.adjacency, network.nodes)
    assert ms.as_network(network, directed=True).undirected().unweighted() == network
    ms.sweep(network, scales=[1], tries=1, workers=1).save(tmp_path / "sweep.msr")
    saved = ms.load(tmp_path / "sweep.msr").network
    assert (saved, saved.names, saved.mode_names) == (network, network.names, ("user", "item"))


def test_an_edge_within_a_mode_is_refused():
    with pytest.raises(ms.MultiscaleError, match="from 1 to 2 joins two nodes of one mode"):
        build([(0, 1, 1), (1, 2, 1)]).with_modes([0, 1, 1, 0])
