"""The example plugin and the guide's four, built and installed as their readers would."""

import json
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import multiscale as ms

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "plugins" / "example-detector"
GUIDE = (ROOT / "docs" / "guides" / "plugins.md").read_text(encoding="utf-8")


def blocks(start):
    return re.findall(rf"^```{start}\n(.*?)^```", GUIDE, re.DOTALL | re.MULTILINE)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Return a function that runs Python where the plugins, and a broken one, are installed."""
    folder = tmp_path_factory.mktemp("plugins")
    (project,), module = blocks("toml"), "\n".join(blocks("python\n# my_methods.py"))
    sources = {
        "my_methods": (project, module),
        "broken": (re.sub("my.methods", "broken", project), "import no_such_library"),
    }
    for name, (settings, code) in sources.items():
        (folder / "source" / name).mkdir(parents=True)
        (folder / "source" / name / "pyproject.toml").write_text(settings)
        (folder / "source" / name / f"{name}.py").write_text(code)
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--disable-pip-version-check"]
    packages = [EXAMPLE, *(folder / "source").iterdir()]
    install = [sys.executable, "-m", "pip", "install", "--target", folder / "site", *offline]
    subprocess.run([*install, *packages], check=True, capture_output=True)

    cliques = [range(first, first + 6) for first in range(0, 36, 6)]
    edges = [(a, b) for clique in cliques for a in clique for b in clique if a < b]
    edges += [(clique[0], (clique[-1] + 2) % 36) for clique in cliques]
    (folder / "edges.txt").write_text("".join(f"p{a} p{b}\n" for a, b in edges))
    rows = ["\t".join(f"p{node}" for node in clique) for clique in cliques]
    (folder / "reference.txt").write_text("\n".join(rows))

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(folder / "site")}
        done = subprocess.run(
            [sys.executable, *arguments],
            cwd=folder,
            env=environment,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return python


def test_they_work_through_python(run):
    script = """
import json, multiscale as ms

for name in ("paris", "louvain", "rand", "trusses", "coverage"):
    for check in ms.testing.checks(name):
        check()
methods = [ms.method("paris", prior="uniform"), ms.method("louvain", max_level=5)]
compared = ms.compare("edges.txt", methods, n_scales=20, tries=2)
results = [ms.detect("edges.txt", each, metric="rand", n_scales=20, tries=2) for each in methods]
found = ms.find_complexes("edges.txt", "trusses", k=5)
print(json.dumps({
    "levels": [[level.n_communities for level in result.levels] for result in results],
    "compared": str(compared),
    "complexes": [len(each) for each in found],
    "coverage": ms.evaluate(found, ms.read_complexes("reference.txt"))["covered"],
    "errors": [error.plugin for error in ms.plugins().errors],
}))
"""
    answer = json.loads(run("-c", script))
    compared = answer.pop("compared")
    assert "paris(prior=uniform)" in compared
    assert "louvain(max_level=5)" in compared
    assert answer == {
        "levels": [[6], [6]],
        "complexes": [6] * 6,
        "coverage": 1,
        "errors": ["broken"],
    }


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("plugins", ["paris", "prior", "my-methods", "rand", "coverage", "no_such_library"]),
        ("detect edges.txt --method paris --prior uniform", ['"prior": "uniform"', "p35"]),
        (
            "detect edges.txt --method louvain --max-level 5 --metric rand --tries 2 --workers 1",
            ['"max_level": 5', "p35"],
        ),
        (
            "complexes edges.txt --method trusses --k 5 --reference reference.txt",
            ['"k": 5', '"covered": 1.0'],
        ),
    ],
)
def test_they_work_through_the_command(run, command, expected):
    printed = json.dumps(json.loads(run("-m", "multiscale", *command.split(), "--json")))
    assert [text for text in expected if text not in printed] == []


@pytest.mark.parametrize("prior", ["degree", "uniform"])
def test_paris_merges_as_its_definition_says(prior):
    rng = np.random.default_rng(0)
    upper = np.triu(rng.random((20, 20)) * (rng.random((20, 20)) < 0.4), 1)
    shares = (upper + upper.T) / (2 * upper.sum())
    paris = runpy.run_path(EXAMPLE / "multiscale_paris.py")["Paris"](prior=prior)
    prepared = paris.prepare(ms.Network.from_matrix(shares))
    node_masses = shares.sum(axis=1) if prior == "degree" else np.full(20, 1 / 20)
    labels = np.arange(20)
    for _ in range(19):
        members = np.unique(labels)[:, None] == labels
        masses = members @ node_masses
        attraction = np.triu(members @ shares @ members.T / np.outer(masses, masses), 1)
        a, b = np.unravel_index(attraction.argmax(), attraction.shape)
        labels[members[b]] = labels[members[a]][0]
        found = prepared.partition(attraction.max() * (1 - 1e-9), rng)
        assert ms.Partition(found) == ms.Partition(labels)
