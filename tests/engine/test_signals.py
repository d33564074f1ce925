"""Signals to a program whose work is in processes."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")

SCRIPT = """
import itertools, os, signal, time
from multiscale.engine import workers

class Shared:
    def __reduce__(self):
        return arrive, ()

def arrive():
    if STAGE == "starting":
        os.write(1, b"ready\\n")
        time.sleep(0.5)

def work(shared, stage):
    os.write(1, b"ready\\n")
    # Summing never lets go of the GIL.
    sum(itertools.repeat(0)) if stage == "stuck" else time.sleep(600)

signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    with workers.processes(Shared(), 2) as pool:
        list(pool.each(work, [STAGE] * 20))
except KeyboardInterrupt:
    os.write(1, b"interrupted\\n")  # One write, which a thread cannot cut in two.
"""


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@contextmanager
def running(stage):
    """Yield the script once a worker is at that stage, and check that it leaves no process."""
    script = subprocess.Popen(
        [sys.executable, "-c", f"STAGE = {stage!r}\n{SCRIPT}"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    with script:
        try:
            assert script.stdout.readline() == "ready\n"
            children = psutil.Process(script.pid).children(recursive=True)
            yield script
            deadline = time.monotonic() + 20
            while any(map(is_alive, children)) and time.monotonic() < deadline:
                time.sleep(0.02)
            assert children
            assert not any(map(is_alive, children))
        finally:
            with suppress(ProcessLookupError):
                os.killpg(script.pid, signal.SIGKILL)


@pytest.mark.parametrize("stage", ["starting", "stuck"])
def test_ctrl_c_at_a_terminal_ends_the_workers_without_a_traceback(stage):
    with running(stage) as script:
        os.killpg(script.pid, signal.SIGINT)
        out, err = script.communicate(timeout=20)
        assert (out.splitlines()[-1], err) == ("interrupted", "")


@pytest.mark.parametrize("stage", ["starting", "stuck"])
def test_sigterm_ends_the_workers_and_then_the_program(stage):
    with running(stage) as script:
        script.terminate()
        assert script.communicate(timeout=20)[1] == ""
        assert script.returncode == 128 + signal.SIGTERM


def test_workers_do_not_outlive_a_killed_program():
    with running("asleep") as script:
        script.kill()
