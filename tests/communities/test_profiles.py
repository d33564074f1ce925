"""A level's table of communities and its nodes' roles, against networkx and plain formulas."""

import attrs
import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import multiscale as ms
from graphs import networks
from plot.subjects_to_show import result_of


def test_the_table_has_networkxs_conductance_and_the_most_tied_members():
    graph = nx.les_miserables_graph()
    level = ms.detect(graph).best
    frame = level.community_frame()
    assert len(frame) == level.n_communities
    for row, members in zip(frame.itertuples(), level.communities(), strict=True):
        inside = graph.subgraph(members).degree(weight="weight")
        assert row.size == len(members)
        assert row.conductance == pytest.approx(nx.conductance(graph, members, weight="weight"))
        assert [inside[n] for n in row.central] == sorted(dict(inside).values(), reverse=True)[:5]
        assert row.support == pytest.approx(level.roles().loc[[*members], "confidence"].mean())
    assert "the 2 largest of" in level.community_table(limit=2).text()


@given(st.booleans().flatmap(lambda arcs: networks(signed=True, directed=arcs)), st.data())
def test_roles_follow_guimera_and_amaral(network, data):
    n = network.n_nodes
    labels = data.draw(st.lists(st.integers(0, 2), min_size=n, max_size=n))
    level = result_of([labels], network).levels[0]
    labels, weights = level.partition.labels, network.adjacency.toarray().clip(0)
    weights = weights + weights.T
    for node, row in enumerate(level.roles().itertuples()):
        links = np.bincount(labels, weights[node])
        own = labels == labels[node]
        inside = weights[:, own].sum(axis=1)
        spread = inside[own].std()
        z_score = (inside[node] - inside[own].mean()) / spread if spread else 0
        participation = 1 - ((links / links.sum()) ** 2).sum() if links.any() else 0
        assert (row.participation, row.z_score) == pytest.approx((participation, z_score), abs=1e-9)


def test_rounding_makes_no_hub_and_dust_has_no_row():
    graph = nx.disjoint_union_all([nx.complete_graph(7)] * 3 + [nx.empty_graph(2)])
    nx.set_edge_attributes(graph, 0.1, "weight")
    level = ms.detect(graph).best
    assert not level.roles()["z_score"].any()
    assert level.community_frame()["size"].tolist() == [7, 7, 7]


def test_without_the_network_there_are_sizes_but_no_roles():
    level = attrs.evolve(result_of([[0, 0, 0, 1, 1]]).levels[0], network=None)
    assert level.community_table().columns == ["community", "size", "support"]
    with pytest.raises(ms.MultiscaleError, match="need the edges"):
        level.roles()
