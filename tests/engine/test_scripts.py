"""Behaviour that shows only in a process of its own."""

import os
import signal
import subprocess
import sys

import pytest

from multiscale.engine.workers import core_count

UNGUARDED = """
import os, time
import attrs, numpy as np
import multiscale as ms

@ms.register
@attrs.frozen
class Slow:
    name = "slow"
    axis = ms.Axis.growing("size")
    abilities = ms.Abilities(releases_gil={threads})

    def prepare(self, network):
        return self

    def partition(self, scale, rng):
        os.write(1, b"%d\\n" % os.getpid())
        time.sleep(0.2)
        return np.arange(34) // scale

try:
    sweep = ms.sweep(ms.datasets.karate().network, "slow", scales=range(1, {stop}))
    print("communities", sweep.n_communities[1])
except KeyboardInterrupt:
    os.write(1, b"interrupted\\n")  # One write, which a thread cannot cut in two.
"""


def start(tmp_path, source, **options):
    script = tmp_path / "script.py"
    script.write_text(source)
    return subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE, text=True, **options)


@pytest.mark.skipif(core_count() < 2, reason="needs two cores")
def test_a_script_without_a_guard_runs_its_own_class_in_processes(tmp_path):
    with start(tmp_path, UNGUARDED.format(threads=False, stop=16)) as script:
        *processes, last = script.communicate()[0].splitlines()
    assert last == "communities 17"
    assert len(processes) == 15
    assert len(set(processes)) > 1


@pytest.mark.parametrize("threads", [True, False])
def test_ctrl_c_abandons_the_remaining_scales(tmp_path, threads):
    def with_ctrl_c():
        signal.signal(signal.SIGINT, signal.default_int_handler)

    source = UNGUARDED.format(threads=threads, stop=1000)
    with start(tmp_path, source, preexec_fn=with_ctrl_c) as script:
        for _ in range(3):
            script.stdout.readline()
        script.send_signal(signal.SIGINT)
        lines = script.stdout.read().splitlines()
    assert "interrupted" in lines
    assert len(lines) < 50


def test_compiling_is_announced_once_and_cached(tmp_path):
    source = "from multiscale.optimize import kernel\nprint(kernel(lambda x: x + 1)(1))"
    (tmp_path / "script.py").write_text(source)
    # A file in its place keeps the cache out of the script's folder, as a read-only install does.
    (tmp_path / "__pycache__").touch()
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    command = [sys.executable, tmp_path / "script.py"]
    runs = [subprocess.run(command, env=environment, capture_output=True, text=True) for _ in "12"]
    assert [(run.stdout, run.stderr.count("Compiling")) for run in runs] == [("2\n", 1), ("2\n", 0)]
