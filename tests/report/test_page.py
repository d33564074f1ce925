import re
from html import unescape

import attrs
import numpy as np
import pytest

import multiscale as ms
from plot.subjects_to_show import MARKUP, awkward_names, cliques, corner_cases, result_of


def read(subject, folder, **keywords):
    """Return the report's HTML, and its text without scripts and tags."""
    ms.write_report(subject, folder / "report.html", **keywords)
    html = (folder / "report.html").read_text(encoding="utf-8")
    text = re.sub(r"<(script|style).*?</\1>|<[^>]*>", " ", html, flags=re.DOTALL)
    return html, " ".join(unescape(text).split())


def test_it_opens_with_the_answer_and_ends_with_the_methods(tmp_path):
    network, truth = ms.datasets.h_network()
    text = read(ms.detect(network, seed=7, n_scales=20), tmp_path, truth=truth)[1]
    assert text.startswith("This network has 2 significant levels, with 16 and 4 communities")
    assert "Known levels found: 2 of 2" in text
    methods = text[text.index("For your methods section") :]
    for fact in ("20 values of gamma", "seed of the sweep 7", "Reichardt J", "Jiao Q", "optimizer"):
        assert fact in methods


@pytest.mark.parametrize("name", ["no level", "no network", "one node"])
def test_it_claims_only_what_was_found_and_tested(name, tmp_path):
    case = corner_cases()[name]
    text = read(case, tmp_path)[1]
    assert text.startswith("No scale") != bool(case.levels)
    assert "significant" not in text[: text.index("References")]
    assert ("No test against chance was made" in text) == bool(case.levels)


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
    assert text.startswith("2 of 3 methods find much the same level, with 2 communities")
    assert "d was left out: too large" in text


def test_complexes_take_a_reference_or_its_evaluation(tmp_path):
    found, known = ms.find_complexes(cliques("abcdefgh"), "cfinder"), [set("abcd")]
    text = read(found, tmp_path, truth=known)[1]
    assert "100% of the known complexes are found, and 50% of the predictions match" in text
    assert read(found, tmp_path, truth=ms.evaluate(found, known))[1] == text
    with pytest.raises(ms.MultiscaleError, match="other complexes"):
        read(found[:1], tmp_path, truth=ms.evaluate(found, known))
    assert read(found[:0], tmp_path)[1].startswith("The cfinder method finds 0 complexes")


def test_finders_are_described_with_the_network_as_it_was_given(tmp_path):
    weighted = ms.Network.from_matrix(cliques(range(8)).adjacency / 2)
    compared = ms.compare_finders(weighted, [{0, 1, 2, 3}], ["cfinder", "clusterone"])
    assert "undirected, weighted" in read(compared, tmp_path)[1]


def test_a_saved_result_gives_the_same_report(tmp_path):
    result = awkward_names()
    result.save(tmp_path / "saved.msr")
    assert read(ms.load(tmp_path / "saved.msr"), tmp_path)[0] == read(result, tmp_path)[0]


def test_refusals_write_nothing(tmp_path):
    with pytest.raises(ms.MultiscaleError, match="no report on a Sweep"):
        read(awkward_names().sweep, tmp_path)
    with pytest.raises(ms.MultiscaleError, match=r"one of \.html"):
        ms.write_report(awkward_names(), tmp_path / "report.pdf")
    assert not list(tmp_path.iterdir())
