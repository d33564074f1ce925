"""Refusing work that would not fit in memory, before it starts."""

from contextlib import suppress
from pathlib import Path, PurePosixPath

import psutil

from multiscale.contracts import Detector
from multiscale.engine.answers import cost
from multiscale.errors import MultiscaleError
from multiscale.model.network import Network

CGROUP_ROOT = Path("/sys/fs/cgroup")
CGROUP_MEMBERSHIP = Path("/proc/self/cgroup")


def available_memory() -> int:
    """Return the bytes that this process may still take, on this machine and in its container."""
    process = psutil.Process()
    usage = process.memory_info()
    room = [psutil.virtual_memory().available]
    room += [limit - usage.rss for limit in _container_limits()]
    if hasattr(process, "rlimit"):
        for kind, used in ((psutil.RLIMIT_AS, usage.vms), (psutil.RLIMIT_DATA, usage.data)):
            if (limit := process.rlimit(kind)[0]) != psutil.RLIM_INFINITY:
                room.append(limit - used)
    return max(0, int(min(room)))


def workers_that_fit(detector: Detector, network: Network, wanted: int) -> int:
    """Return how many scales can be in progress at once, or refuse if not even one can."""
    estimate = cost(detector, "memory", network)
    if estimate is None:
        return wanted
    shared, each = estimate
    available = available_memory()
    if shared + each > available:
        raise MultiscaleError(
            f"{detector.name} needs about {(shared + each) / 1e9:,.1f} GB of memory for this "
            f"network of {network.n_nodes:,} nodes, and {available / 1e9:,.1f} GB is free. "
            "Use the method 'rb', whose memory grows only with the number of edges."
        )
    if not detector.abilities.releases_gil:
        # Every process prepares for itself, and this one has done so too.
        each += shared
    return max(1, min(wanted, int((available - shared) // max(each, 1))))


def _container_limits() -> list[int]:
    """Return the memory limits of this process's control groups and of their ancestors."""
    groups = {PurePosixPath("/")}
    with suppress(OSError):
        for line in CGROUP_MEMBERSHIP.read_text().splitlines():
            group = PurePosixPath(line.split(":", 2)[2])
            groups |= {group, *group.parents}
    limits = []
    for group in groups:
        for pattern in ("./{}/memory.max", "memory/{}/memory.limit_in_bytes"):
            # A group without a limit has no such file, or says "max".
            with suppress(OSError, ValueError):
                limits.append(int((CGROUP_ROOT / pattern.format(group)).read_text()))
    return limits
