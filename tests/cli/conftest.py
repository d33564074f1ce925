import json
import os
import subprocess
import sys
from itertools import combinations
from pathlib import Path
from types import SimpleNamespace

import networkx as nx
import pytest

from multiscale.cli import main


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    """Work in a folder that holds karate, and six cliques in a ring with their reference."""
    monkeypatch.chdir(tmp_path)
    karate = nx.relabel_nodes(nx.karate_club_graph(), "m{}".format)
    nx.write_edgelist(karate, "karate.txt", data=False)
    nx.write_graphml(karate, "karate.graphml")
    cliques = [[f"p{node}" for node in range(first, first + 6)] for first in range(0, 36, 6)]
    edges = [pair for clique in cliques for pair in combinations(clique, 2)]
    edges += [(cliques[at - 1][0], cliques[at][1]) for at in range(6)]
    Path("ring.txt").write_text("".join(f"{a}\t{b}\n" for a, b in edges))
    Path("known.txt").write_text("".join("\t".join(clique) + "\n" for clique in cliques))
    return tmp_path


@pytest.fixture
def run(monkeypatch, capsys):
    """Return a function that runs a command line in this process, and checks its exit status."""

    def run(line, status=0):
        monkeypatch.setattr(sys, "argv", ["multiscale", *line.split()])
        monkeypatch.setattr(sys, "excepthook", sys.excepthook)
        with pytest.raises(SystemExit) as ending:
            main()
        out, err = capsys.readouterr()
        assert ending.value.code == status, err
        return SimpleNamespace(out=out, err=err)

    return run


@pytest.fixture
def answer(run):
    """Return a function that runs a command line with --json, and reads it strictly."""
    return lambda line: json.loads(run(f"{line} --json").out, parse_constant=pytest.fail)


@pytest.fixture
def start():
    """Return a function that starts the command as a process, with this folder's plugins."""
    started = []

    def start(line, stdout=subprocess.PIPE, **environment):
        process = subprocess.Popen(
            [sys.executable, "-m", "multiscale", *line.split()],
            stdin=subprocess.PIPE,
            stdout=stdout,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": str(Path.cwd())} | environment,
            encoding="utf-8",
        )
        started.append(process)
        return process

    yield start
    for process in started:
        with process:
            process.kill()
