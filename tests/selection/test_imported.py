import numpy as np
import pandas as pd
import pytest

import multiscale as ms
from graphs import counts


@pytest.fixture(scope="module")
def swept():
    return ms.sweep(ms.datasets.h_network().network, n_scales=25)


@pytest.fixture(scope="module")
def table(swept):
    columns = {
        f"leiden_{scale:.4f}": partition.labels.astype(str)
        for scale, partition in zip(swept.scales, swept.partitions, strict=True)
    }
    return pd.DataFrame(columns, index=[str(node) for node in swept.nodes]).astype("category")


@pytest.mark.parametrize("step", [1, -1])
def test_without_the_network_persistence_alone_selects(swept, step):
    result = ms.select(ms.Sweep.from_labels([each.labels for each in swept.partitions[::step]]))
    assert counts(result) == [16, 4]
    assert [level.p_value for level in result.levels] == [None, None]
    assert "robustness alone" in str(result)


@pytest.mark.parametrize("power", [1, -1], ids=["resolution", "time"])
def test_scales_may_run_either_way_and_in_any_order(swept, power):
    order = np.random.default_rng(0).permutation(len(swept))
    labels = np.array([each.labels for each in swept.partitions])
    imported = ms.Sweep.from_labels(labels[order], swept.scales[order] ** power, swept.network)
    assert imported.partitions == swept.partitions
    assert imported.positions == pytest.approx(swept.positions)
    assert [level.p_value < 0.01 for level in ms.select(imported).levels] == [True, True]


def test_a_table_is_matched_to_the_network_by_name(swept, table):
    imported = ms.Sweep.from_labels(table.sample(frac=1, random_state=0), network=swept.network)
    assert imported.partitions == swept.partitions
    with pytest.raises(ms.MultiscaleError, match="1 of the network's nodes have no labels"):
        ms.Sweep.from_labels(table[1:], network=swept.network)


def test_an_anndata_brings_its_leiden_columns_and_its_graph(swept, table):
    anndata = pytest.importorskip("anndata")
    cells = anndata.AnnData(
        obs=table.assign(batch="a"), obsp={"connectivities": swept.network.adjacency}
    )
    result = ms.select(ms.Sweep.from_labels(cells))
    assert counts(result) == [16, 4]
    assert result.levels[0].p_value < 0.01


def test_a_handful_of_resolutions_is_tested_one_by_one(swept):
    few = ms.sweep(swept.network, scales=[0.02, 0.2, 0.6, 3, 30])
    assert counts(ms.select(ms.Sweep.from_labels(few.partitions, few.scales, few.network))) == [
        16,
        4,
    ]


def test_nearest_prefers_the_partition_that_lasts():
    brief, lasting = [0, 1, 1, 1], [0, 0, 1, 1]
    sweep = ms.Sweep.from_labels([[0, 1, 2, 3], brief, lasting, lasting, [0] * 4])
    assert sweep.nearest(n_communities=2).labels.tolist() == lasting


@pytest.mark.parametrize(
    ("labels", "scales", "message"),
    [
        ([], None, "number of partitions"),
        ([0, 1, 1], None, "one array of labels for each scale"),
        ([[0, 1], [0, 1, 1]], None, "3 labels for 2 nodes"),
        ([[0, 1], [0, np.nan]], None, "without a label"),
        ([[0, 1], [0, 0]], [1], "2 partitions"),
        ([[0, 1], [0, 0]], [1, 1], "have the scale 1"),
    ],
)
def test_bad_labels_are_refused(labels, scales, message):
    with pytest.raises(ms.MultiscaleError, match=message):
        ms.Sweep.from_labels(labels, scales)


def test_named_labels_are_matched_by_name_whatever_their_order():
    first = pd.Series([0, 0, 1, 1, 1], list("abcde"))
    series = [first, first[list("caebd")]]
    partitions = [ms.Partition(each.to_numpy(), tuple(each.index)) for each in series]
    for rows in (series, partitions):
        assert ms.Sweep.from_labels(rows).partitions == (partitions[0], partitions[0])
    assert ms.score_levels(partitions, [first.to_dict()] * 2).matched == 2


def test_a_network_without_edges_tests_nothing_and_says_so():
    result = ms.select(ms.Sweep.from_labels([[0, 0, 0, 1, 1, 1]] * 4, network=np.zeros((6, 6))))
    assert "robustness alone" in str(result)
