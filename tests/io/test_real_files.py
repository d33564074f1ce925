"""Public files read with their published counts of nodes and undirected edges."""

import pytest

import multiscale as ms

COUNTS = {
    "formats/hartford_drug.edgelist": (212, 284),
    "formats/comments.edgelist": (10, 10),
    "formats/foodweb-baydry.konect": (128, 2106),
    "formats/footballTSEinput.net": (115, 613),
    "formats/football_edges.csv": (115, 613),
    "formats/got-edges.csv": (107, 352),
    "formats/quakers-network.graphml": (96, 162),
    "formats/example_string_interactions1.tsv": (24, 48),
    "formats/example_string_interactions_short1.tsv": (24, 48),
    "formats/string_protein_links_detailed.tsv": (19, 18),
    "formats/biogrid_test.tab3.txt": (48, 24),
    "formats/10075675.mitab.txt": (3, 2),
    "formats/galFiltered.sif": (330, 358),
    "formats/karate.gml": (34, 78),
    "formats/celegansneural.gml": (297, 2148),
    "formats/test.graphml": (6, 7),
    "formats/links.net": (4, 4),
    "formats/pajek_edgeslist.net": (3, 3),
    "formats/Les Miserables.gexf": (77, 254),
    "formats/Ragusa16.mtx": (24, 58),
    "formats/jazz.graph": (198, 2742),
    "formats/miserables.json": (77, 254),
    "labelled/h15-2.net": (256, 2274),
    "labelled/rb125.net": (125, 410),
    "labelled/dolphins.gml": (62, 159),
    "labelled/footballTSEinput.gml": (115, 613),
    "labelled/polbooks.gml": (105, 441),
    "labelled/email-Eu-core.txt": (1005, 16064),
    "labelled/cora_full.edges": (23166, 89157),
    "labelled/power.graph": (4941, 6594),
    "labelled/CA-CondMat.txt": (23133, 93439),
    "labelled/dblp.csv.gz": (317080, 1049866),
    "ppi/collins2007.txt": (1622, 9074),
    "ppi/krogan2006_core.txt": (2708, 7123),
    "ppi/biogrid_yeast_physical_unweighted.txt": (5640, 59748),
    "ppi/BioPlex.tsv": (10961, 56553),
    "formats/footballTSEinputAdjMat.dat": (115, 613),
}


@pytest.mark.parametrize("name", COUNTS)
def test_counts(data, name):
    network = ms.read_network(data / name)
    assert (network.n_nodes, network.undirected().n_edges) == COUNTS[name]


@pytest.mark.parametrize(
    ("name", "n_nodes"),
    [("gephi_matrix.csv", 5), ("gephi_complex_matrix.csv", 27), ("metro_lyon_matrix.csv", 40)],
)
def test_matrices(data, name, n_nodes):
    assert ms.read_network(data / "formats" / name).n_nodes == n_nodes


def test_adjacency_list(data):
    path = data / "formats/gephi_adj_list.csv"
    with pytest.raises(ms.MultiscaleError, match="--format adjlist"):
        ms.read_network(path)
    network = ms.read_network(path, format="adjlist")
    assert (network.nodes, network.n_edges) == (tuple("abcdefghi"), 7)


def test_string_is_weighted_by_its_combined_score(data):
    both, once = (
        ms.read_network(data / f"formats/example_string_interactions{kind}.tsv")
        for kind in ("1", "_short1")
    )
    assert both.adjacency[0, 1] == 0.970
    assert both.adjacency.sum() == pytest.approx(once.adjacency.sum())


@pytest.mark.parametrize(
    ("name", "n_nodes", "n_groups"),
    [
        ("h15-2.fine.clu", 256, 16),
        ("rb125-2.clu", 125, 25),
        ("email-Eu-core-department-labels.txt", 1005, 42),
        ("cora_full.clusters", 23166, 70),
    ],
)
def test_labels(data, name, n_nodes, n_groups):
    [labels] = ms.read_labels(data / "labelled" / name).columns
    assert (len(labels), len(set(labels))) == (n_nodes, n_groups)
