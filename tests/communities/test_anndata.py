"""Scanpy's conventions. The single-cell guide runs the same through Scanpy itself."""

import attrs
import networkx as nx
import numpy as np
import pytest
from matplotlib.figure import Figure

import multiscale as ms
from graphs import blocks

anndata = pytest.importorskip("anndata")


def cells(network):
    umap = np.random.default_rng(0).normal(size=(network.n_nodes, 2)).astype(np.float32)
    return anndata.AnnData(obsm={"X_umap": umap}, obsp={"connectivities": network.adjacency})


def reopened(adata, folder):
    adata.write_h5ad(folder / "cells.h5ad")
    return anndata.read_h5ad(folder / "cells.h5ad")


def test_the_best_level_the_settings_and_the_tree_survive_a_file(tmp_path):
    adata = cells(ms.datasets.h_network().network)
    result = ms.detect(adata, seed=3)
    options = {"unset": None, "mixed": (1, "a"), "huge": 2**70, "flag": True}
    attrs.evolve(result, sweep=attrs.evolve(result.sweep, options=options)).annotate(adata)
    again = reopened(adata, tmp_path)
    kept, tree = again.uns["multiscale"], result.communities
    assert again.obs["multiscale"].astype(int).tolist() == result.best.partition.labels.tolist()
    assert (kept["params"]["method"], kept["params"]["seed"]) == ("rb", 3)
    assert kept["params"]["options"] == {"mixed": '[1, "a"]', "huge": str(2**70), "flag": True}
    assert kept["levels"]["n_communities"].tolist() == [16, 4]
    assert kept["levels"].loc[kept["best"], "scale"] == result.best.scale
    assert kept["communities"].loc["C2", ["parent", "size"]].tolist() == ["C1", 16]
    assert {*again.obs_names[again.obs["multiscale_community"] == "C2"]} == tree["C2"].members


def test_a_result_without_levels_replaces_an_earlier_one(tmp_path):
    adata = cells(blocks([20] * 3, 0.6, 0.02)[0])
    ms.detect(adata).annotate(adata)
    ms.detect(cells(ms.as_network(nx.complete_graph(60)))).annotate(adata)
    again = reopened(adata, tmp_path)
    assert list(again.obs) == []
    assert "best" not in again.uns["multiscale"]
    assert len(again.uns["multiscale"]["levels"]) == 0


def test_the_umap_is_drawn_from_memory_from_a_file_and_from_a_saved_result(tmp_path):
    adata = cells(blocks([20] * 3, 0.6, 0.02)[0])
    adata.write_h5ad(tmp_path / "cells.h5ad")
    ms.detect(tmp_path / "cells.h5ad").save(tmp_path / "cells.msr")
    for result in (ms.detect(adata), ms.load(tmp_path / "cells.msr")):
        drawn = ms.plot.network(result, ax=Figure()).collections[1].get_offsets()
        assert np.array_equal(drawn, adata.obsm["X_umap"])
    own = ms.plot.network(result, positions=False, ax=Figure()).collections[1].get_offsets()
    assert not np.allclose(own, drawn)
