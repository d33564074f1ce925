"""Refusing work that would not fit in memory, before it starts."""

from contextlib import suppress
from itertools import product
from pathlib import Path, PurePosixPath

import psutil

from multiscale.contracts import Detector
from multiscale.engine.answers import cost
from multiscale.errors import UnsuitedError
from multiscale.model.network import Network

CGROUP_ROOT = Path("/sys/fs/cgroup")
CGROUP_MEMBERSHIP = Path("/proc/self/cgroup")
# Each version's folder, its files for the limit and the use, and its names for cached files.
CGROUP_VERSIONS = (
    (".", "memory.max", "memory.current", ("active_file", "inactive_file")),
    (
        "memory",
        "memory.limit_in_bytes",
        "memory.usage_in_bytes",
        ("total_active_file", "total_inactive_file"),
    ),
)


def available_memory() -> int:
    """Return the bytes that this process may still take, on this machine and in its container."""
    process = psutil.Process()
    usage = process.memory_info()
    room = [psutil.virtual_memory().available]
    room += _container_room(usage.rss)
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
        raise UnsuitedError(
            f"{detector.name} needs about {(shared + each) / 1e9:,.1f} GB of memory for this "
            f"network of {network.n_nodes:,} nodes, and {available / 1e9:,.1f} GB is free. "
            "Use the method 'rb', whose memory grows only with the number of edges."
        )
    if not detector.abilities.releases_gil:
        # Every process prepares for itself, and this one has done so too.
        each += shared
    return max(1, min(wanted, int((available - shared) // max(each, 1))))


def _container_room(own_use: int) -> list[int]:
    """Return what is left under the limits of this process's control groups and their ancestors."""
    groups = {PurePosixPath("/")}
    with suppress(OSError):
        for line in CGROUP_MEMBERSHIP.read_text().splitlines():
            group = PurePosixPath(line.split(":", 2)[2])
            groups |= {group, *group.parents}
    room = []
    for group, (tree, limit_file, use_file, cache) in product(groups, CGROUP_VERSIONS):
        folder = CGROUP_ROOT / tree / group.relative_to("/")
        # A group without a limit has no such file, or says "max".
        with suppress(OSError, ValueError):
            limit = int((folder / limit_file).read_text())
            room.append(limit - (_group_use(folder, use_file, cache) or own_use))
    return room


def _group_use(folder: Path, use_file: str, cache: tuple[str, ...]) -> int:
    """Return what all of a group's processes hold, less cached files, which give way; or 0."""
    used = 0
    with suppress(OSError, ValueError):
        used = int((folder / use_file).read_text())
        rows = map(str.split, (folder / "memory.stat").read_text().splitlines())
        used -= sum(int(size) for name, size in rows if name in cache)
    return max(0, used)
