"""The command as a process: pipes, signals, encodings and other people's plugins."""

import json
import os
import signal
import time
from pathlib import Path

import psutil
import pytest

import multiscale as ms

# `partition` is one library call that takes hours, and that no signal ends.
STUCK = """
import hashlib, os, pathlib
import attrs, multiscale as ms

@attrs.frozen
class Stuck:
    name = "stuck"
    axis = ms.Axis.growing("t")
    threads: bool = True

    @property
    def abilities(self):
        return ms.Abilities(releases_gil=self.threads)

    def prepare(self, network):
        return self

    def partition(self, scale, rng):
        pathlib.Path(f"{os.getpid()}.busy").touch()
        hashlib.pbkdf2_hmac("sha512", b"", b"", 2**31 - 1, 640)

@ms.hookimpl
def multiscale_detectors():
    return [Stuck]
"""


def install(name, code):
    Path(f"{name}.py").write_text(code)
    record = Path(f"{name}-1.dist-info")
    record.mkdir()
    (record / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
    (record / "entry_points.txt").write_text(f"[multiscale]\n{name} = {name}\n")


def test_version(start):
    assert start("--version").communicate() == (f"multiscale {ms.__version__}\n", "")


def test_stdin_an_ascii_terminal_and_a_broken_plugin(start):
    install("broken", "raise ImportError('first\\nsecond')")
    edges = Path("ring.txt").read_text().replace("p", "é")
    process = start("complexes - -m cfinder", PYTHONIOENCODING="ascii")
    out, err = process.communicate(edges)
    assert process.returncode == 0, err
    assert "\\xe90" in out
    assert out.isascii()
    (line,) = [line for line in err.splitlines() if not line.startswith("Compiling")]
    assert "'broken'" in line
    assert "first second" in line
    listed = json.loads(start("plugins --json").communicate()[0])
    assert [error["plugin"] for error in listed["errors"]] == ["broken"]


def test_what_a_plugin_prints_stays_out_of_the_json(start):
    install("chatty", f"print('Welcome!')\n{STUCK}")
    out, err = start("plugins stuck --json").communicate()
    assert json.loads(out)["methods"][0]["source"] == "chatty"
    assert err == "Welcome!\n"


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes")
def test_a_closed_pipe_is_quiet_and_costs_no_file(start):
    reader, writer = os.pipe()
    os.close(reader)
    process = start("complexes ring.txt -m cfinder -o found.txt", stdout=writer)
    os.close(writer)
    assert all(line.startswith("Compiling") for line in process.communicate()[1].splitlines())
    assert len(ms.read_complexes("found.txt")) == 6


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_gets_one_message(start):
    with Path("/dev/full").open("w") as full:
        process = start("plugins", stdout=full)
    assert process.communicate()[1] == "Error: [Errno 28] No space left on device\n"
    assert process.returncode == 1


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
@pytest.mark.parametrize("where", ["--threads", "--no-threads"])
def test_ctrl_c_does_not_wait_for_a_worker(start, files, where):
    install("stuck", STUCK)
    # A shell's background jobs ignore the signal, and their children would inherit that.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = start(f"detect ring.txt -m stuck {where}")
    signal.signal(signal.SIGINT, inherited)
    while not (busy := list(files.glob("*.busy"))):
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.05)
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=60) == ("", "Interrupted.\n")
    assert process.returncode == 130
    assert not any(psutil.pid_exists(int(path.stem)) for path in busy)
