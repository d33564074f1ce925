import sqlite3
import subprocess
import sys
from contextlib import closing

import networkx as nx
import pytest

import multiscale as ms
from multiscale.engine.checkpoint import open_checkpoint
from multiscale.engine.solver import Solver

KILLED_MIDWAY = """
import os, signal, sys
import multiscale as ms
from multiscale.engine.checkpoint import Checkpoint

save = Checkpoint.save
def save_then_die(checkpoint, *finished):
    save(checkpoint, *finished)
    if len(checkpoint.load()) > 25:
        os.kill(os.getpid(), signal.SIGKILL)
Checkpoint.save = save_then_die
ms.sweep(ms.datasets.h_network().network, checkpoint=sys.argv[1])
"""


def test_a_killed_sweep_resumes_and_equals_an_unbroken_one(tmp_path, monkeypatch):
    path, network = tmp_path / "sweep.checkpoint", ms.datasets.h_network().network
    assert subprocess.run([sys.executable, "-c", KILLED_MIDWAY, path]).returncode == -9
    unbroken, solve, redone = ms.sweep(network), Solver.solve, []

    def counting(solver, job):
        redone.append(job.number)
        return solve(solver, job)

    monkeypatch.setattr(Solver, "solve", counting)
    monkeypatch.delattr(Solver, "probe")  # The saved scales are used, not searched for again.
    assert ms.sweep(network, checkpoint=path) == unbroken
    resumed, redone[:] = len(redone), []
    monkeypatch.undo()
    monkeypatch.setattr(Solver, "solve", counting)
    ms.sweep(network)
    assert resumed == len(redone) - 25


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"graph": nx.path_graph(10)}, "network"),
        ({"method": "cpm"}, "method"),
        ({"optimizer": "leidenalg"}, "options"),
        ({"seed": 1}, "seed"),
        ({"n_scales": 6}, "scales"),
        ({"tries": 3}, "tries"),
    ],
)
def test_the_checkpoint_of_another_sweep_is_refused_and_kept(tmp_path, change, named):
    path = tmp_path / "sweep.checkpoint"
    settings = {"graph": nx.cycle_graph(10), "n_scales": 5, "checkpoint": path}
    ms.sweep(**settings)
    before = path.read_bytes()
    with pytest.raises(ms.MultiscaleError, match=f"differs in {named}"):
        ms.sweep(**settings | change)
    assert path.read_bytes() == before


def test_other_files_are_never_written_to(tmp_path):
    text, database = tmp_path / "notes.txt", tmp_path / "other.db"
    text.write_text("a b\n" * 100)
    (tmp_path / "short.txt").write_text("x")
    with closing(sqlite3.connect(database)) as other:
        other.execute("CREATE TABLE things (name)")
    for path in (text, database, tmp_path / "short.txt"):
        before = path.read_bytes()
        with pytest.raises(ms.MultiscaleError, match="cannot serve as a checkpoint"):
            ms.sweep(nx.path_graph(5), checkpoint=path)
        assert path.read_bytes() == before
    with pytest.raises(ms.MultiscaleError, match="cannot serve as a checkpoint"):
        ms.sweep(nx.path_graph(5), checkpoint=tmp_path / "missing" / "sweep")


def test_no_flipped_byte_changes_what_is_loaded_or_raises_another_error(tmp_path):
    path, network = tmp_path / "sweep.checkpoint", ms.as_network(nx.path_graph(5))
    with open_checkpoint(path, network, {"seed": 0}) as checkpoint:
        for key in range(3):
            checkpoint.save(key, {"labels": [key, 7], "absent": None})
    sound, endings = path.read_bytes(), set()
    in_use = [place for place, byte in enumerate(sound) if byte or place % 4096 < 128]
    for place in in_use[::3]:
        path.write_bytes(
            sound[:place] + bytes([sound[place] ^ 1 << place % 8]) + sound[place + 1 :]
        )
        try:
            with open_checkpoint(path, network, {"seed": 0}) as checkpoint:
                loaded = checkpoint.load()
        except ms.MultiscaleError:
            endings.add("refused")
            continue
        endings.add(len(loaded))
        for key, arrays in loaded.items():
            assert {name: array.tolist() for name, array in arrays.items()} == {"labels": [key, 7]}
    assert endings >= {"refused", 2, 3}


def test_a_damaged_outcome_is_done_again(tmp_path, caplog):
    path, graph = tmp_path / "sweep.checkpoint", nx.karate_club_graph()
    unbroken = ms.sweep(graph, checkpoint=path)
    damaged = bytearray(path.read_bytes())
    damaged[damaged.rindex(b"NUMPY") + 130] ^= 1
    path.write_bytes(damaged)
    assert ms.sweep(graph, checkpoint=path) == unbroken
    assert "damaged" in caplog.text
