"""Small files that each stand for a kind of fault: read right, or asked about with good advice."""

import re
from pathlib import Path

import pytest

import multiscale as ms

CASES = Path(__file__).parent / "cases"
# Nodes, edges and total weight.
READ = {
    "out.contacts": (4, 4, 10),
    "transfers.csv": (3, 2, 45),
    "two_kinds_of_link.csv": (4, 4, 21),
    "ratings_both_ways.csv": (4, 4, 17),
    "out.dynamic": (4, 3, 3),
    "log_times_first.csv": (4, 4, 6),
    "log_speakers.csv": (4, 4, 6),
    "row_names_from_r.txt": (3, 3, 3),
    "large_amounts.csv": (3, 3, 146_000_000),
    "float_ids.csv": (4, 4, 4),
    "dash_nodes.tsv": (2, 1, 1),
    "unnamed_last_column.csv": (4, 4, 8),
    "stringapp_edges.csv": (4, 4, 2.9),
    "nominations.csv": (6, 11, 11),
    "matrix_nan_diagonal.csv": (5, 10, 4),
    "matrix_na_row.csv": (4, 6, 6),
    "two_mode.csv": (12, 14, 14),
    "two_mode_from_r.txt": (8, 8, 8),
    "out.two_mode": (7, 6, 6),
    "two_mode.net": (5, 4, 4),
    "excel_windows.csv": (3, 3, 3),
    "excel_unicode.txt": (3, 3, 3),
    "from_cytoscape.graphml": (3, 3, 3),
    "negative.mitab.txt": (2, 1, 1),
}
DIRECTED = {"out.dynamic", "unnamed_last_column.csv", "nominations.csv", "matrix_na_row.csv"}
# The options that the error names, the answer among them, and what that gives.
ASKED = {
    "saint_input.dat": ("source target", {"source": 2, "target": 3}, (6, 6, 137)),
    "row_numbers.csv": ("source target", {"source": 2, "target": 3}, (5, 6, 6)),
    "seconds_from_zero.txt": ("weight no-weight", {"weight": None}, (7, 7, 8)),
    "ring_like_counts.txt": ("header no-header", {"header": False}, (12, 12, 12)),
    "words_in_first_edge.txt": ("header no-header", {"header": False}, (5, 4, 4)),
    "two_sheets.xlsx": ("sheet", {"sheet": "all data"}, (4, 4, 2.3)),
    "users_and_items.csv": ("two-mode one-mode", {"two_mode": True}, (7, 6, 6)),
}
REFUSED = {"space_in_first_name.txt": "Line 1 has 3 cells", "matrix_misspelt_row.csv": "'Bbo'"}
NOTES = {
    "ratings_both_ways.csv": "--directed",
    "dash_nodes.tsv": "2 rows with - for a node dropped",
    "negative.mitab.txt": "1 row marked negative dropped",
    "matrix_na_row.csv": "3 missing cells",
    "excel_windows.csv": "cp1252",
    "stringapp_edges.csv": "stringdb::score",
}


def figures(network):
    return network.n_nodes, network.n_edges, pytest.approx(network.edges()[2].sum())


@pytest.mark.parametrize("name", READ)
def test_read_without_options(name):
    network = ms.read_network(CASES / name)
    assert figures(network) == READ[name]
    assert network.directed == (name in DIRECTED)
    assert (network.modes is not None) == ("two_mode" in name)
    assert NOTES.get(name, "") in network.summary()
    if name.startswith("excel"):
        assert network.nodes == ("Zoë", "José", "Müller")


@pytest.mark.parametrize("name", ASKED)
def test_the_advice_gives_the_right_network(name):
    flags, answer, expected = ASKED[name]
    with pytest.raises(ms.MultiscaleError) as error:
        ms.read_network(CASES / name)
    assert re.findall(r"--([\w-]+)", str(error.value)) == flags.split()
    assert figures(ms.read_network(CASES / name, **answer)) == expected


@pytest.mark.parametrize("name", REFUSED)
def test_no_option_is_named_where_none_helps(name):
    with pytest.raises(ms.MultiscaleError, match=REFUSED[name]) as error:
        ms.read_network(CASES / name)
    assert "--" not in str(error.value)
