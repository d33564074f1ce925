"""How a sweep is to be run."""

import numbers
import os
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import attrs
import numpy as np

from multiscale.engine.workers import core_count
from multiscale.errors import MultiscaleError
from multiscale.model.arrays import Floats

# The selector compares pairs of scales, so its cost grows with their square.
MOST_SCALES = 2000
MOST_TRIES = 10_000


def whole_number(name: str, value: object, least: int, most: int = 2**63 - 1) -> int:
    """Return a keyword's value, or refuse one that is no whole number in range."""
    if isinstance(value, numbers.Integral) and least <= int(value) <= most:
        return int(value)
    limit = f"of at least {least}" if most == 2**63 - 1 else f"from {least} to {most:,}"
    raise MultiscaleError(f"`{name}` takes a whole number {limit}, not {value!r}.")


def scale_values(scales: Any) -> Floats:
    """Return a user's scales as an array, in their order."""
    with suppress(TypeError, ValueError):
        if not isinstance(scales, str):
            return np.array(list(scales), np.float64)
    raise MultiscaleError(f"`scales` takes a list of numbers, not {scales!r}.")


def checked_seed(seed: object) -> int:
    """Return the seed, or a fresh one for None."""
    return int.from_bytes(os.urandom(4)) if seed is None else whole_number("seed", seed, 0)


def worker_count(workers: object) -> int:
    """Return how many workers to use: every core unless fewer are asked for."""
    if workers is None or workers == -1:
        return core_count()
    return min(core_count(), whole_number("workers", workers, 1))


def _checked_n_scales(n_scales: object) -> int | None:
    return None if n_scales is None else whole_number("n_scales", n_scales, 2, MOST_SCALES)


def _checked_tries(tries: object) -> int | None:
    return None if tries is None else whole_number("tries", tries, 1, MOST_TRIES)


@attrs.frozen(kw_only=True)
class Settings:
    """The engine's keywords, checked. `multiscale.sweep` describes them."""

    scales: Iterable[float] | None
    n_scales: int | None = attrs.field(converter=_checked_n_scales)
    tries: int | None = attrs.field(converter=_checked_tries)
    seed: int = attrs.field(converter=checked_seed)
    workers: int = attrs.field(converter=worker_count)
    executor: Any
    checkpoint: str | os.PathLike[str] | None
    progress: bool | None
