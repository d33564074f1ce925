"""Dask clusters that cannot do the work, or can do only some of it at once."""

import threading
import time
from contextlib import contextmanager

import networkx as nx
import pytest

import multiscale as ms
from multiscale.engine import workers

distributed = pytest.importorskip("distributed")
cluster = pytest.importorskip("multiscale.engine.cluster")


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    for name, seconds in {"QUIET": 0, "PATIENT": 0.3, "CHECK": 0.05}.items():
        monkeypatch.setattr(cluster, f"{name}_SECONDS", seconds)


@contextmanager
def client_of(*limits, threads=1):
    """Yield a cluster in this process, with a worker for each limit. They do not watch memory."""
    import dask

    unwatched = {f"distributed.worker.memory.{key}": False for key in ("target", "spill", "pause")}
    options = {
        "processes": False,
        "protocol": "tcp",
        "dashboard_address": None,
        "host": "127.0.0.1",
    }
    with (
        dask.config.set(unwatched),
        distributed.LocalCluster(n_workers=0, threads_per_worker=threads, **options) as local,
        local.get_client() as client,
    ):
        for count, limit in enumerate(limits, 1):
            local.new_spec = {**local.new_spec, "options": local.new_spec["options"].copy()}
            local.new_spec["options"]["memory_limit"] = limit
            local.scale(count)
            client.wait_for_workers(count)
        yield client


def limit_here(*_):
    return distributed.get_worker().memory_manager.memory_limit


def test_work_too_large_for_every_worker_is_refused_before_it_starts():
    refusal = r"needs about 1\.\d\d GB.*`memory_limit` of 1\.00 GB"
    with client_of(1e9) as client:
        with pytest.raises(ms.MultiscaleError, match=refusal):
            ms.sweep(nx.path_graph(10_000), "isimb", executor=client)
        assert not client.cluster.scheduler.tasks


def test_a_comparison_leaves_out_the_method_that_is_too_large():
    graph = nx.ring_of_cliques(2000, 5)
    with client_of(1e9) as client:
        comparison = ms.compare(graph, ["isimb", "rb"], scales=[0.5], tries=1, executor=client)
    assert list(comparison) == ["rb"]
    assert "`memory_limit` of 1.00 GB" in comparison.refusals["isimb"]


def test_work_goes_only_to_the_workers_with_room():
    with client_of(5e8, 2e9) as client, workers.remote(None, client, (8e8, 0)) as pool:
        assert {limit for _, limit in pool.each(limit_here, range(12))} == {2e9}


def count_company(running, _):
    running.append(threading.get_ident())
    time.sleep(0.05)
    company = len(running)
    running.remove(threading.get_ident())
    return company


def test_a_worker_runs_only_as_many_tasks_at_once_as_fit():
    with client_of(2e9, threads=4) as client, workers.remote([], client, (1e8, 5e8)) as pool:
        assert max(company for _, company in pool.each(count_company, range(12))) == 2


def test_a_scheduler_without_workers_is_reported(caplog):
    with client_of() as client, pytest.raises(ms.MultiscaleError, match="has no workers"):
        ms.sweep(nx.path_graph(5), executor=client)
    assert "Waiting: no Dask worker" in caplog.text


def test_losing_every_worker_midway_is_reported():
    with client_of(2e9) as client, workers.remote(None, client) as pool:
        assert pool.one(limit_here, 0) == 2e9
        client.cluster.sync(next(iter(client.cluster.workers.values())).close)
        with pytest.raises(ms.MultiscaleError, match="has no workers"):
            pool.one(limit_here, 0)


def test_workers_that_have_all_paused_are_reported():
    def pause(dask_worker):
        dask_worker.status = distributed.Status.paused

    with client_of(2e9) as client, workers.remote(None, client) as pool:
        client.run(pause)
        with pytest.raises(ms.MultiscaleError, match="paused for lack of memory"):
            pool.one(limit_here, 0)


def test_an_adaptive_cluster_is_waited_for():
    with client_of() as client:
        client.cluster.adapt(minimum=0, maximum=1, interval="600ms")
        with workers.remote("shared", client) as pool:
            assert pool.one(max, "") == "shared"
