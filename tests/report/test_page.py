import pickle
import re
from html import unescape
from pathlib import Path

import attrs
import networkx as nx
import numpy as np
import pytest

import multiscale as ms
from multiscale.selection import peak
from plot.subjects_to_show import MARKUP, awkward_names, cliques, corner_cases, result_of

FORMAT_1 = Path(__file__).parents[1] / "io" / "fixtures" / "format-1"


def read(subject, folder, **keywords):
    """Return the report's HTML, and its text without scripts and tags."""
    ms.write_report(subject, folder / "report.html", **keywords)
    html = (folder / "report.html").read_text(encoding="utf-8")
    text = re.sub(r"<(script|style).*?</\1>|<[^>]*>", " ", html, flags=re.DOTALL)
    return html, " ".join(unescape(text).split())


def methods_of(text):
    return text[text.index("For your methods section") : text.index("Copy text and references")]


def terms_of(html):
    return set(re.findall(r'<div id="term-[^"]*"><dt>(.*?)</dt>', html))


@pytest.fixture(scope="module")
def nested_levels():
    network, truth = ms.datasets.h_network()
    return ms.detect(network, seed=7, n_scales=20, significance=0.02), truth


def test_it_says_which_level_to_use_and_how_it_was_chosen(nested_levels, tmp_path, monkeypatch):
    result, truth = nested_levels
    monkeypatch.setattr(peak, "ROBUST", 0.654)
    html, text = read(result, tmp_path, truth=truth)
    assert text.startswith("Found 2 significant levels")
    for fact in (result.advice(), "Known levels found: 2 of 2", "seed of the sweep 7", "(best)"):
        assert fact in text
    for fact in (
        "20 values of gamma",
        "Reichardt J",
        "From Louvain to Leiden",
        "p ≤ 0.02",
        "0.654",
    ):
        assert fact in methods_of(text)
    headings = {*re.findall(r'data-column="([^"]*)"', html)}
    assert headings - terms_of(html) == {"communities", "gamma range", "verdict"}
    assert {"community", "scale", "candidate", "life", "conductance", "NVI"} <= terms_of(html)


@pytest.mark.parametrize("name", ["no level", "no network", "one node"])
def test_it_claims_only_what_was_found_and_tested(name, tmp_path):
    case = corner_cases()[name]
    text = read(case, tmp_path)[1]
    assert text.startswith("Found no scale") != bool(case.levels)
    assert "significant" not in text[: text.index("For your methods")]
    assert ("No test against chance was made" in text) == bool(case.levels)


def test_finding_nothing_comes_with_a_reason_and_the_name_of_the_file(tmp_path):
    path = tmp_path / "noise & more.txt"
    nx.write_edgelist(nx.gnm_random_graph(80, 320, seed=1), path, data=False)
    comparison = ms.compare(path, ["rb", "cpm"], n_scales=14, tries=3)
    comparison["rb"].save(tmp_path / "saved.msr")
    result, found = ms.load(tmp_path / "saved.msr"), ms.find_complexes(path)
    reason = result.advice().split(".")[0]
    for subject, why in ((result, reason), (comparison, reason), (found, "denser than chance")):
        html, text = read(subject, tmp_path)
        assert why in text
        assert "from noise & more.txt" in text
        assert tmp_path.name not in html
        assert "band" not in text
        assert "rewired" in terms_of(html)
    assert "denser than chance" in str(found)


@pytest.mark.parametrize("name", ["map", "imported-alone", "paper-rule"])
def test_a_result_of_format_1_is_described_by_the_rule_that_made_it(name, tmp_path):
    text = methods_of(read(ms.load(FORMAT_1 / f"{name}.msr"), tmp_path)[1])
    assert ("joined into plateaus" in text) == (name != "paper-rule")
    assert ("beat rewired networks" in text) == (name == "map")
    for untrue in ("obustness", "recommended", "Leiden" if name == "map" else "None"):
        assert untrue not in text


def test_methods_are_told_apart_and_nothing_is_said_twice(tmp_path):
    methods = ["stability", ms.method("stability", form="linearized"), "rb"]
    comparison = ms.compare(cliques(range(30), 5), methods, n_scales=12, tries=2)
    text = methods_of(read(comparison, tmp_path)[1]).partition("References")[0]
    sentences = text.split(". ")
    assert len(set(sentences)) == len(sentences)
    for fact in ("normalized Laplacian", "linearized in time", "Reichardt and Bornholdt"):
        assert text.count(fact) == 1


def test_a_plugin_brings_its_citation_and_all_text_is_escaped(tmp_path):
    @attrs.frozen
    class Whole:
        name = "whole"
        citation = f"Cited {MARKUP}"
        abilities = ms.Abilities()
        remark: str = MARKUP

        def __call__(self, network, rng):
            return [network.nodes]

    ms.register(Whole)
    try:
        html, text = read(ms.find_complexes(cliques([MARKUP, *"bcd"]), "whole"), tmp_path)
    finally:
        ms.unregister("whole")
    assert f"References Cited {MARKUP}" in text
    assert f"remark {MARKUP}" in text
    assert MARKUP not in html


def test_a_comparison_says_where_methods_agree(tmp_path):
    ring, nodes = cliques(range(16)), np.arange(16)
    levels = {"a": [nodes // 4, nodes // 8], "b": [nodes // 8], "c": [nodes % 3]}
    results = {name: result_of(each, ring) for name, each in levels.items()}
    text = read(ms.Comparison(ring, results, None, {"d": "too large"}), tmp_path)[1]
    assert text.startswith("2 of 3 methods find much the same level, with about 2 communities")
    assert "d was left out: too large" in text
    assert "Start with “a, level 2”" in text


def test_a_comparison_with_labels_names_the_best_method_and_any_tie(tmp_path):
    ring, nodes = cliques(range(16)), np.arange(16)
    levels = {"a": nodes // 4, "b": nodes // 8, "c": nodes // 8}
    results = {name: result_of([each], ring) for name, each in levels.items()}
    for truth, verdict in ((nodes // 4, "a does best"), (nodes // 8, "b and c tie for best")):
        comparison = ms.Comparison(ring, results, [truth], {})
        assert verdict in str(comparison)
        assert verdict in read(comparison, tmp_path)[1]


def test_complexes_take_a_reference_or_its_evaluation(tmp_path):
    found, known = ms.find_complexes(cliques("abcdefgh"), "cfinder"), [set("abcd"), set("xyz")]
    text = read(found, tmp_path, truth=known)[1]
    assert "Of the 2 known complexes in the reference, 1 was scored" in text
    for printed in (text, str(ms.evaluate(found, known))):
        assert "found: 1 of the 1 scored (100%). Predictions that match one: 1 of 2" in printed
    for fact in ("Clique percolation", "k=4", "Jaccard index of 0.5", "score above 0.25"):
        assert fact in methods_of(text)
    assert read(found, tmp_path, truth=ms.evaluate(found, known))[1] == text
    with pytest.raises(ms.MultiscaleError, match="other complexes"):
        read(found[:1], tmp_path, truth=ms.evaluate(found, known))
    assert read(found[:0], tmp_path)[1].startswith("Found no complexes")


def test_finders_are_described_with_the_network_as_it_was_given(tmp_path):
    weighted = ms.Network.from_matrix(cliques(range(8)).adjacency / 2)
    compared = ms.compare_finders(weighted, [{0, 1, 2, 3}], ["cfinder", "clusterone"])
    assert "undirected, weighted" in read(compared, tmp_path)[1]


def test_a_saved_result_gives_the_same_report(tmp_path):
    result = awkward_names()
    result.save(tmp_path / "saved.msr")
    assert read(ms.load(tmp_path / "saved.msr"), tmp_path)[0] == read(result, tmp_path)[0]


def test_a_pickled_result_has_a_report(nested_levels, tmp_path):
    result = pickle.loads(pickle.dumps(nested_levels[0], protocol=4))
    assert result.advice() in read(result, tmp_path)[1]


def test_refusals_write_nothing(tmp_path):
    with pytest.raises(ms.MultiscaleError, match="no report on a Sweep"):
        read(awkward_names().sweep, tmp_path)
    with pytest.raises(ms.MultiscaleError, match=r"one of \.html"):
        ms.write_report(awkward_names(), tmp_path / "report.pdf")
    assert not list(tmp_path.iterdir())


def test_the_methods_say_which_rows_were_dropped_but_offer_no_option(tmp_path):
    ends = "Official Symbol Interactor A,Official Symbol Interactor B,Experimental System Type"
    (path := tmp_path / "biogrid.csv").write_text(f"{ends}\nP,Q,physical\nQ,R,genetic\n")
    methods = methods_of(read(ms.detect(path), tmp_path)[1])
    assert "1 row of genetic interactions dropped" in methods
    assert "--interactions" not in methods
