import os
import signal
from pathlib import Path

import attrs
import numpy as np
import pytest

import multiscale as ms
from multiscale.cli import app

distributed = pytest.importorskip("distributed")
NETWORK = ms.datasets.h_network().network


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with (
        distributed.LocalCluster(host="127.0.0.1", **options) as cluster,
        cluster.get_client() as c,
    ):
        yield c


def watched(folder, fatal_scale=None):
    """A detector that leaves a file for each preparation, and can kill the worker once."""

    @attrs.frozen
    class Watched:
        name = "watched"
        axis = ms.Axis.growing("size")
        abilities = ms.Abilities(random=True)

        def prepare(self, network):
            with Path(folder, f"prepared-{os.getpid()}").open("a") as log:
                log.write("x")
            return self

        def partition(self, scale, rng):
            if scale == fatal_scale and not Path(folder, "killed").exists():
                Path(folder, "killed").touch()
                os.kill(os.getpid(), signal.SIGKILL)
            return rng.integers(0, int(scale), 256)

    return Watched()


@pytest.mark.parametrize("method", ["rb", "map"])
def test_a_cluster_gives_the_labels_of_a_local_run(client, method):
    local = ms.detect(NETWORK, method, n_scales=20)
    assert ms.detect(NETWORK, method, n_scales=20, executor=client) == local


def test_a_scheduler_is_reached_by_its_address(client):
    remote = ms.sweep(NETWORK, n_scales=10, executor=client.scheduler.address)
    assert remote == ms.sweep(NETWORK, n_scales=10)


def test_each_worker_gets_and_prepares_the_network_once(client, tmp_path):
    ms.sweep(NETWORK, watched(str(tmp_path)), scales=range(2, 40), executor=client)
    logs = {log.name: log.read_text() for log in tmp_path.iterdir()}
    assert set(logs.values()) == {"x"}
    assert f"prepared-{os.getpid()}" not in logs


def test_a_worker_killed_midway_changes_nothing(client, tmp_path):
    scales = np.arange(2, 22)
    remote = ms.sweep(NETWORK, watched(str(tmp_path), 12), scales=scales, executor=client)
    assert (tmp_path / "killed").exists()
    assert remote == ms.sweep(NETWORK, watched(str(tmp_path)), scales=scales, workers=1)


def test_the_command_selects_on_a_cluster(client, tmp_path):
    ms.sweep(NETWORK, n_scales=20).save(path := tmp_path / "sweep.msr")
    with distributed.get_task_stream(client) as stream:
        arguments = ["select", str(path), "--executor", client.scheduler.address]
        app(arguments, standalone_mode=False)
    assert stream.data
