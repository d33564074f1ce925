"""Random networks, written as pandas and networkx write them, are read right or asked about."""

import random
import re

import networkx as nx
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import multiscale as ms

NAMES = {
    "numbers": lambda node: node,
    "accounts": lambda node: 5000 + 7 * node,
    "codes": lambda node: f"YBR{node}W",
    "words": lambda node: "".join(random.Random(node).sample("abcdefghijklmnop", 7)).title(),
}
WEIGHTS = {
    "none": None,
    "counts": lambda rng: rng.randint(1, 9),
    "scores": lambda rng: round(rng.uniform(0.01, 0.99), 3),
}
HEADERS = [("source", "target", "weight"), ("u", "v", "w"), ("left", "right", "affinity"), None]
ANSWERS = {
    "header": "header",
    "source": "source target",
    "weight": "weight",
    "one-mode": "two_mode",
}


@st.composite
def graphs(draw):
    rng, n = random.Random(draw(st.integers(0, 10**6))), draw(st.integers(8, 60))
    graph = nx.gnm_random_graph(n, draw(st.integers(2 * n, 3 * n)), seed=rng)
    if weigh := WEIGHTS[draw(st.sampled_from(list(WEIGHTS)))]:
        nx.set_edge_attributes(graph, {edge: weigh(rng) for edge in graph.edges}, "weight")
    return nx.relabel_nodes(graph, NAMES[draw(st.sampled_from(list(NAMES)))])


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("writers") / "edges.txt"


def keyed(edges):
    return {frozenset(str(end).removesuffix(".0") for end in ends): w for *ends, w in edges}


def read_answering(source, truth):
    """Read, giving the true value of each option that an error asks for, and of no other."""
    options = {}
    while True:
        try:
            network = ms.as_network(source, **options)
        except ms.MultiscaleError as error:
            flags = re.findall(r"--([\w-]+)", str(error))
            asked = {key: truth[key] for flag in flags for key in ANSWERS.get(flag, "").split()}
            if asked.keys() <= options.keys():
                raise
            options |= asked
        else:
            nodes = network.nodes
            return keyed((nodes[a], nodes[b], w) for a, b, w in zip(*network.edges(), strict=True))


@settings(max_examples=150, deadline=None)
@given(
    graph=graphs(),
    header=st.sampled_from(HEADERS),
    index=st.booleans(),
    rows=st.sampled_from(["all", "filtered", "shuffled"]),
    floats=st.sampled_from([[], ["target"], ["source", "target"]]),
    separator=st.sampled_from(",;\t"),
)
def test_tables_from_pandas(path, graph, header, index, rows, floats, separator):
    table = nx.to_pandas_edgelist(graph)
    if rows != "all":
        table = table.sample(frac=0.7, random_state=0)
        table = table.sort_index() if rows == "filtered" else table
    if pd.api.types.is_numeric_dtype(table["source"]):
        table = table.astype(dict.fromkeys(floats, float))
    is_weighted = "weight" in table
    expected = keyed(table.assign(weight=table.get("weight", 1)).itertuples(index=False))
    table.columns = header[: table.shape[1]] if header else range(table.shape[1])
    table.to_csv(path, sep=separator, index=index, header=bool(header))
    for source, skip in (path, index), (table, 0):
        ends = {"source": 1 + skip, "target": 2 + skip, "weight": 3 + skip if is_weighted else None}
        truth = ends | {"header": bool(header), "two_mode": False}
        assert read_answering(source, truth) == expected


@settings(max_examples=60, deadline=None)
@given(graph=graphs(), data=st.sampled_from([True, ["weight"]]), delimiter=st.sampled_from(" ,\t"))
def test_edge_lists_from_networkx(path, graph, data, delimiter):
    nx.write_edgelist(graph, path, data=data, delimiter=delimiter)
    truth = {"source": 1, "target": 2, "weight": 3, "header": False}
    assert read_answering(path, truth) == keyed(graph.edges(data="weight", default=1))
