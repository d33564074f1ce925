"""Limits on memory and on the threads of numerical libraries."""

import threading
from contextlib import contextmanager
from types import SimpleNamespace

import numpy  # noqa: F401  (loads BLAS)
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from multiscale.engine import blas, memory, workers


@pytest.mark.parametrize(
    ("folder", "limit", "use", "prefix"),
    [
        ("job", "memory.max", "memory.current", ""),
        ("memory/job", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
    ],
)
def test_a_container_has_its_limit_less_the_whole_groups_use_but_for_cached_files(
    folder, limit, use, prefix, tmp_path, monkeypatch
):
    group = tmp_path / folder
    group.mkdir(parents=True)
    (group / limit).write_text("9000000000\n")
    (group / use).write_text("8999999000\n")
    (group / "memory.stat").write_text(
        f"anon 7\nshmem 9\n{prefix}active_file 20\n{prefix}inactive_file 300\n"
    )
    (tmp_path / "membership").write_text("0::/job/step\n")
    monkeypatch.setattr(memory, "CGROUP_ROOT", tmp_path)
    monkeypatch.setattr(memory, "CGROUP_MEMBERSHIP", tmp_path / "membership")
    assert memory.available_memory() == 1320


def test_a_limit_that_holds_per_thread_is_set_by_every_worker(monkeypatch):
    class PerThread(threading.local):
        num_threads = 8

        @contextmanager
        def limit(self, limits):
            before, self.num_threads = self.num_threads, limits
            yield
            self.num_threads = before

    library, together = PerThread(), threading.Barrier(3, timeout=20)
    monkeypatch.setattr(blas, "_libraries", lambda _: library)

    def look(shared, item):
        together.wait()
        return shared.library.num_threads

    with workers.threads(SimpleNamespace(library=library), 3) as pool:
        assert [count for _, count in pool.each(look, range(3))] == [1, 1, 1]
        assert pool.alone(lambda *_: library.num_threads, None) == 8


def test_a_limit_that_holds_per_process_lasts_until_the_last_task_and_is_then_lifted():
    def counts():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    began, first_is_done = threading.Barrier(2, timeout=20), threading.Event()

    def look(_, is_last):
        began.wait()
        assert not is_last or first_is_done.wait(20)
        return counts()

    def set_as_the_environment_would(count):
        # Once this thread has ended, no thread owns the limit.
        setter = threading.Thread(target=threadpool_limits, args=[count, "blas"])
        setter.start()
        setter.join()

    original = max(counts())
    set_as_the_environment_would(2)
    try:
        with workers.threads(None, 2) as pool:
            assert pool.alone(lambda *_: counts(), None) == {2}
            for _, seen in pool.each(look, [False, True]):
                first_is_done.set()
                assert seen == {1}
            assert counts() == {2}
    finally:
        set_as_the_environment_would(original)
