"""complexes and evaluate, on cliques whose answer is plain."""

from pathlib import Path

import pandas as pd
import pytest

import multiscale as ms


def as_sets(path):
    return {each.members for each in ms.read_complexes(path)}


def test_the_default_finder_finds_the_cliques(answer):
    found = answer("complexes ring.txt --reference known.txt -o found.gmt -o found.xlsx")
    assert found["method"] == "persistent"
    assert found["evaluation"]["total"] == 4
    expected = {each.members for each in ms.find_complexes("ring.txt")}
    assert as_sets("found.gmt") == as_sets("found.xlsx") == expected
    assert expected >= as_sets("known.txt")


def test_members_are_listed_in_full(run):
    assert "--members" in run("complexes ring.txt -m cfinder").out
    assert "p0, p1, p2, p3, p4, p5\n" in run("complexes ring.txt -m cfinder --members").out


def test_all_gives_a_row_for_every_finder(run):
    out = run("complexes ring.txt -m all -r known.txt -o table.csv --matches matches.csv").out
    finders = ms.plugins().names("finder")
    assert all(f"\n{name} " in out for name in finders)
    assert list(pd.read_csv("table.csv")["method"]) == finders
    matches = pd.read_csv("matches.csv").query("method == 'cfinder'")
    assert list(matches["jaccard"]) == [1] * 6


def test_a_detector_serves_as_a_finder(answer):
    rows = answer("complexes ring.txt -m rb,cfinder:k=7 -r known.txt")["rows"]
    assert [(row["method"], row["total"]) for row in rows] == [
        ("rb level 1", 4),
        ("cfinder(k=7)", 0),
    ]


@pytest.mark.parametrize("methods", ["cfinder", "cfinder,mcode"])
def test_picture_and_report(run, methods):
    run(f"complexes ring.txt -m {methods} -r known.txt --plot c.png --report c.html")
    assert Path("c.png").read_bytes().startswith(b"\x89PNG")
    assert "cfinder" in Path("c.html").read_text(encoding="utf-8")


def test_evaluate_cuts_the_reference_to_the_network(answer, run):
    Path("found.txt").write_text("p0\tp1\tp2\tp3\tp4\tp5\np6\tp7\tp8\tp9\n")
    Path("wide.txt").write_text(Path("known.txt").read_text() + "x\ty\tz\n")
    assert answer("evaluate found.txt wide.txt")["recall_c"] == pytest.approx(2 / 7)
    cut = answer("evaluate found.txt wide.txt --network ring.txt --matches best.tsv")
    assert cut["recall_c"] == pytest.approx(2 / 6)
    assert list(pd.read_csv("best.tsv", sep="\t")["shared"]) == [6, 4]
    strict = answer("evaluate found.txt wide.txt --evaluator recall_precision:min_jaccard=0.9")
    assert strict["recall_c"] == pytest.approx(1 / 7)
    assert "mmr" not in strict
    assert "recall_c" in run("evaluate found.txt wide.txt").out


def test_matches_of_no_predictions_still_have_a_header(run):
    run("complexes ring.txt -m cfinder:k=9 -r known.txt --matches matches.csv")
    assert "jaccard" in Path("matches.csv").read_text()


def test_fdr_sets_which_complexes_are_kept(answer, run):
    everything = answer("complexes karate.txt --fdr none")["complexes"]
    for flag, rate in [("", 0.05), ("--fdr 0.5", 0.5)]:
        kept = answer(f"complexes karate.txt {flag}")
        assert kept["fdr"] == rate
        assert len(kept["complexes"]) == sum(each["q_value"] <= rate for each in everything)
    assert "--fdr none" in run("complexes karate.txt").out
    assert "--fdr takes a share" in run("complexes karate.txt --fdr 5", 1).err
    rows = answer("complexes ring.txt -m mcl,mcode -r known.txt --fdr 0.05")["rows"]
    assert [row["n_rewired"] for row in rows] == [0, 0]
