"""Worker processes that end with their parent, however it ends."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing import resource_tracker
from typing import Any

import loky

from multiscale.errors import MultiscaleError

THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


@contextmanager
def started(shared: object, count: int) -> Iterator[Callable[..., Future[Any]]]:
    """Yield a function that submits a task and its item to processes that each hold `shared`."""
    lifeline, held = multiprocessing.Pipe(duplex=False)
    with _exiting_on_sigterm(), lifeline, held:
        pool = loky.ProcessPoolExecutor(
            count,
            initializer=_adopt,
            initargs=(shared, lifeline),
            env=dict.fromkeys(THREAD_VARIABLES, "1"),
        )
        try:
            # The first task starts them. No signal interrupts another thread halfway through that.
            with ThreadPoolExecutor(1, initializer=_hold_back_ctrl_c) as starter:
                starter.submit(pool.submit, int).result()
            yield partial(pool.submit, _run_adopted)
        except loky.BrokenProcessPool as error:
            raise MultiscaleError(
                "A worker process died, perhaps for lack of memory. Try again with one worker."
            ) from error
        finally:
            pool.shutdown(wait=True, kill_workers=True)


@contextmanager
def _exiting_on_sigterm() -> Iterator[None]:
    """Make SIGTERM an orderly exit, unless the program handles it itself."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield
        return
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _hold_back_ctrl_c() -> None:
    """Block Ctrl-C in this thread and the processes that it starts. The parent handles it."""
    if os.name == "posix":
        # Starting this helper later would lift the block.
        resource_tracker.ensure_running()
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])


_adopted: list[object] = []


def _adopt(shared: object, lifeline: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, args=[lifeline], daemon=True).start()
    _adopted.append(shared)


def _end_with_parent(lifeline: Any) -> None:
    # Nothing is ever sent, so this waits until the parent's end closes, as it does on a kill too.
    with suppress(EOFError, OSError):
        lifeline.recv()
    os._exit(1)


def _run_adopted(task: Callable[[Any, Any], Any], item: object) -> Any:
    return task(_adopted[0], item)
