"""Advice on files of groups works as given, and a refused output costs no other."""

import re
from pathlib import Path

import pandas as pd
import pytest

import multiscale as ms

QUICK = "--n-scales 8 --workers 1"


@pytest.mark.parametrize(
    ("command", "sign"),
    [
        (f"detect ring.txt --truth book.xlsx {QUICK}", "F1 1"),
        ("complexes ring.txt -m mcl -r book.xlsx", "6 of 6 complexes"),
        ("evaluate known.txt book.xlsx", "6 of 6 complexes"),
        ("evaluate book.xlsx known.txt", "Predicted complexes: 6"),
    ],
)
def test_the_sheet_flag_that_an_error_names_works(run, command, sign):
    rows = [(node, each.name) for each in ms.read_complexes("known.txt") for node in each]
    frame = pd.DataFrame(rows, columns=["protein", "complex"])
    with pd.ExcelWriter("book.xlsx") as book:
        frame[:4].to_excel(book, sheet_name="part", index=False)
        frame.to_excel(book, sheet_name="whole", index=False)
    (flag,) = re.findall(r"--[\w-]+", run(command, 1).err)
    assert sign in run(f"{command} {flag} whole").out


@pytest.mark.parametrize("inputs", ["dimers.txt known.txt", "known.txt dimers.txt"])
def test_the_format_flag_that_an_error_names_works(run, answer, inputs):
    a, b, c, d, e, f, g, h = Path("known.txt").read_text().split()[:8]
    Path("dimers.txt").write_text(f"{a} {b}\n{a} {c}\n{d} {e}\n{d} {f}\n{g} {h}\n")
    (advice,) = re.findall(r"--[\w-]+ lines", run(f"evaluate {inputs}", 1).err)
    scores = answer(f"evaluate {inputs} {advice}")
    assert {len(scores["matches"]), scores["coverage"]["n_complexes"]} == {5, 6}


@pytest.mark.parametrize("command", [f"detect {QUICK}", "complexes -m mcl"])
def test_a_refused_output_costs_no_other(run, command):
    text = Path("ring.txt").read_text()
    Path("odd.txt").write_text(text.replace(text.split()[0], "a\x01;b"))
    done = run(f"{command} odd.txt -o a.xlsx -o a.csv --report a.html", 1)
    assert "a.xlsx was not written" in done.err
    assert done.out.splitlines()[-1] == "Wrote a.csv, a.html"
    assert sorted(path.name for path in Path().glob("a.*")) == ["a.csv", "a.html"]
    assert "a\x01;b" in Path("a.csv").read_text()
