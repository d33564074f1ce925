"""Waiting for work."""

import signal
import threading
import time

import pytest

from multiscale.engine import workers


def wait_for_one(task):
    with workers.threads(None, 1) as pool:
        pool.one(task, 0)


def wait_for_each(task):
    with workers.threads(None, 1) as pool:
        list(pool.each(task, [0]))


def wait_for_answers(task):
    with workers.thread_pool(1) as pool:
        workers.answers(pool, task, [0])


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="needs POSIX signals")
@pytest.mark.parametrize("wait", [wait_for_one, wait_for_each, wait_for_answers])
def test_a_ctrl_c_that_does_not_wake_the_waiting_thread_still_ends_the_wait(wait):
    released, finished = threading.Event(), threading.Event()

    def task(*_):
        time.sleep(0.1)
        signal.pthread_kill(threading.get_ident(), signal.SIGINT)
        released.wait(20)
        finished.set()

    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            wait(task)
        assert not finished.is_set()
    finally:
        released.set()
        signal.signal(signal.SIGINT, inherited)


def test_answers_keep_their_order_whichever_finishes_first():
    second_is_done = threading.Event()

    def task(name, step):
        step()
        return name

    with workers.thread_pool(2) as pool:
        steps = [second_is_done.wait, second_is_done.set]
        assert workers.answers(pool, task, "ab", steps) == ["a", "b"]
