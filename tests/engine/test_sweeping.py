import attrs
import networkx as nx
import numpy as np
import pytest
from threadpoolctl import threadpool_info

import multiscale as ms
from graphs import blocks
from multiscale.engine import memory, ordering, sweeping
from multiscale.engine.progress import forecast


def detector(partition, *, axis=None, memory_needed=None, **abilities):
    """A detector made of one function of the network, the scale and the generator."""

    @attrs.frozen
    class Prepared:
        network: ms.Network

        def partition(self, scale, rng):
            return partition(self.network, scale, rng)

    @attrs.frozen
    class Custom:
        name = "custom"

        def prepare(self, network):
            return Prepared(network)

    Custom.axis, Custom.abilities = axis or ms.Axis.growing("size"), ms.Abilities(**abilities)
    if memory_needed is not None:
        Custom.memory = lambda self, network: memory_needed
    return Custom()


def slices(network, scale, rng):
    return np.arange(network.n_nodes) // scale


@pytest.mark.parametrize("method", ["rb", "cpm", "stability", "isimb", "map"])
def test_one_worker_and_two_give_the_same_answer(method, monkeypatch):
    monkeypatch.setattr(sweeping, "PROCESS_START_SECONDS", 0)
    network, _ = blocks([25] * 4, 0.2, 0.05)
    one, two = (ms.detect(network, method, n_scales=20, seed=3, workers=count) for count in (1, 2))
    assert one == two


def test_a_large_network_is_reordered_without_mixing_up_its_nodes(monkeypatch):
    monkeypatch.setattr(ordering, "CACHED_NODES", 0)
    network, labels = blocks([25] * 4, 0.4, 0.02)
    order = np.random.default_rng(0).permutation(100)
    result = ms.detect(network.adjacency[order][:, order], tries=3)
    assert result.best.partition == ms.Partition(labels[order])


def test_another_seed_gives_another_sweep():
    network, _ = blocks([100], 0.1, 0)
    assert ms.sweep(network, seed=1).partitions != ms.sweep(network, seed=2).partitions


@pytest.mark.parametrize("start", [1e-4, 1.0, 1e6])
def test_the_range_runs_from_pairs_to_the_whole_wherever_the_search_starts(start):
    sweep = ms.sweep(
        nx.path_graph(200), detector(slices, axis=ms.Axis.growing("size", start=start))
    )
    assert 1.4 < sweep.scales[0] < 2.1
    assert sweep.n_communities[-3:].tolist() == [1, 1, 1]
    assert sweep.scales[-1] < 2.5 * 200
    assert sweep.positions / 0.15 == pytest.approx(np.round(sweep.positions / 0.15))
    assert np.diff(sweep.positions) == pytest.approx(0.15)


def test_the_range_keeps_within_the_bounds():
    axis = ms.Axis.growing("size", bounds=(5, 20), start=10)
    scales = ms.sweep(nx.path_graph(200), detector(slices, axis=axis)).scales
    assert (scales[0], scales[-1]) == pytest.approx((5, 20))


def test_the_range_ends_soon_after_a_detector_stops_changing():
    capped = detector(lambda network, scale, rng: slices(network, min(scale, 50), rng))
    assert 50 < ms.sweep(nx.path_graph(200), capped).scales[-1] < 400


def test_given_scales_are_put_in_order_from_fine_to_coarse():
    assert ms.sweep(nx.path_graph(9), "rb", scales=[1, 3, 2, 3]).scales.tolist() == [3, 2, 1]
    assert ms.sweep(nx.path_graph(9), "stability", scales=[1, 3, 2]).scales.tolist() == [1, 2, 3]


def test_each_scale_holds_the_best_partition_found_at_any():
    network, _ = blocks([200], 0.05, 0)
    sweep, graph = ms.sweep(network, n_scales=12), nx.from_scipy_sparse_array(network.adjacency)
    groups = [partition.communities() for partition in sweep.partitions]
    for scale, own in zip(sweep.scales, groups, strict=True):
        scores = [nx.community.modularity(graph, each, resolution=scale) for each in [own, *groups]]
        assert scores[0] >= max(scores) - 1e-6


def test_components_and_isolated_nodes_are_kept_apart_for_any_detector():
    graph = nx.disjoint_union_all([nx.empty_graph(2), nx.path_graph(4), nx.path_graph(3)])
    together = detector(lambda network, scale, rng: ["all"] * network.n_nodes)
    (partition,) = ms.sweep(graph, together, scales=[1]).partitions
    assert partition.communities() == [{2, 3, 4, 5}, {6, 7, 8}, {0}, {1}]


def test_agreement_is_kept_only_for_several_tries():
    coin = detector(lambda network, scale, rng: rng.integers(0, 2, network.n_nodes), random=True)
    graph = nx.path_graph(400)
    assert ms.sweep(graph, coin, scales=[1]).agreement == pytest.approx([1 / 3], abs=0.02)
    assert ms.sweep(graph, coin, scales=[1], tries=1).agreement is None
    assert ms.sweep(graph, detector(slices), scales=[9], tries=5).agreement is None


def test_a_detector_gets_only_what_it_declares():
    seen = []

    def look(network, scale, rng):
        seen.append((network.directed, network.weighted))
        return np.zeros(network.n_nodes)

    arcs = ms.Network.from_edges("abc", [0, 1], [1, 2], [2, 3], directed=True)
    assert len(ms.sweep(arcs, detector(look), scales=[1]).notes) == 2
    assert not ms.sweep(arcs, detector(look, weighted=True, directed=True), scales=[1]).notes
    assert seen == [(False, False), (True, True)]
    with pytest.raises(ms.MultiscaleError, match="from 'b' to 'c' has -3"):
        ms.sweep(ms.Network.from_edges("abc", [0, 1], [1, 2], [2, -3]), detector(look))


def test_labels_of_the_wrong_length_name_the_detector():
    with pytest.raises(ms.MultiscaleError, match="'custom' must return one label for each of 5"):
        ms.sweep(nx.path_graph(5), detector(lambda network, scale, rng: [0]))


def test_workers_get_one_blas_thread_each():
    threads = set()

    def look(network, scale, rng):
        threads.update(
            pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"
        )
        return np.zeros(network.n_nodes)

    ms.sweep(nx.path_graph(5), detector(look, releases_gil=True), scales=[1, 2])
    assert threads == {1}


def test_work_that_would_not_fit_is_refused_with_another_method():
    with pytest.raises(ms.MultiscaleError, match=r"needs about 1,000,000\.0 GB.*'rb'"):
        ms.sweep(nx.path_graph(5), detector(slices, memory_needed=10**15))


def test_only_long_dense_work_is_forecast():
    small, large = (ms.as_network(nx.path_graph(n)) for n in (100, 8000))
    assert "min in all" in forecast(ms.method("isimb"), large, 60)
    assert forecast(ms.method("isimb"), small, 60) == forecast(ms.method("rb"), large, 60) == ""


def test_progress_is_shown_on_request_and_only_on_stderr(capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    ms.sweep(nx.path_graph(9), progress=True)
    shown = capsys.readouterr()
    assert not shown.out
    assert "left" in shown.err


def test_fewer_workers_run_where_memory_is_short(monkeypatch):
    monkeypatch.setattr(memory, "available_memory", lambda: 100)
    network = ms.as_network(nx.path_graph(5))
    threaded = detector(slices, memory_needed=(40, 20), releases_gil=True)
    assert memory.workers_that_fit(threaded, network, 8) == 3
    assert memory.workers_that_fit(detector(slices, memory_needed=(40, 20)), network, 8) == 1


@pytest.mark.parametrize("file", ["job/memory.max", "memory/job/memory.limit_in_bytes"])
def test_a_container_limit_counts(file, tmp_path, monkeypatch):
    (tmp_path / file).parent.mkdir(parents=True)
    (tmp_path / file).write_text("1000\n")
    (tmp_path / "memory.max").write_text("max\n")
    (tmp_path / "membership").write_text("0::/job/step\n")
    monkeypatch.setattr(memory, "CGROUP_ROOT", tmp_path)
    monkeypatch.setattr(memory, "CGROUP_MEMBERSHIP", tmp_path / "membership")
    assert memory.available_memory() == 0


def test_a_detector_without_weights_still_gets_the_signs():
    network = ms.Network.from_edges("abc", [0, 1], [1, 2], [2, -3])
    fitted = ms.sweep(network, detector(slices, signed=True), scales=[1]).network
    assert fitted.edges()[2].tolist() == [1, -1]
