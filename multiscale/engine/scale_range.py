"""Finding the range of scales over which a network's partition changes."""

import math
from collections.abc import Callable
from itertools import accumulate

import numpy as np

from multiscale.contracts import Axis
from multiscale.engine.settings import scale_values
from multiscale.engine.workers import answers, thread_pool
from multiscale.errors import MultiscaleError
from multiscale.model.arrays import Floats, Integers

# Strides along the axis away from the start, and how closely each end is then located.
STRIDES = (1, 1, 2, 2, 2, 4, 4, 8, 8)
PRECISION = 0.25
# Where a detector settles short of the natural end, the sweep goes this far into the calm.
CALM = 1.5
LEAST_WIDTH = 1.0
# Scales lie on multiples of this step, so that where the probes end does not shift them.
STEP = 0.15
FEWEST_SCALES = 30

Reached = Callable[[Integers], bool]


class Search:
    """Probes a detector along its axis, and remembers the community sizes that it gave."""

    def __init__(self, axis: Axis, probe: Callable[[float], Integers], start: float) -> None:
        self.axis, self.probe = axis, probe
        self.limits = sorted(_position(axis, bound) for bound in axis.bounds)
        self.start = self.clip(axis.position(_bounded(axis, start)))
        self.seen: dict[float, Integers] = {}

    def clip(self, position: float) -> float:
        """Return the nearest position within the axis's bounds."""
        return min(max(position, self.limits[0]), self.limits[1])

    def sizes(self, position: float) -> Integers:
        """Return the community sizes at a position, largest first."""
        if position not in self.seen:
            self.seen[position] = self.probe(scale_at(self.axis, position))
        return self.seen[position]

    def walk(self, direction: int, reached: Reached) -> None:
        """Probe ever further from the start, until the goal is reached or the axis ends."""
        for distance in accumulate(STRIDES, initial=0):
            if reached(self.sizes(self.clip(self.start + direction * distance))):
                return

    def end(self, direction: int, reached: Reached, inwards: list[float]) -> float:
        """Return the position beyond which the goal holds, or the partition stops changing."""
        last = self.seen[inwards[0]]
        if reached(last):
            return self._boundary(inwards, reached)
        calm = self._boundary(inwards, lambda sizes: abs(len(sizes) - len(last)) <= len(last) // 20)
        return self.clip(calm + direction * CALM)

    def _boundary(self, inwards: list[float], holds: Reached) -> float:
        outer = inwards[0]
        for inner in inwards[1:]:
            if not holds(self.seen[inner]):
                while abs(outer - inner) > PRECISION * 1.01:
                    middle = (outer + inner) / 2
                    outer, inner = (middle, inner) if holds(self.sizes(middle)) else (outer, middle)
                break
            outer = inner
        return outer


def find_range(search: Search, n_components: int) -> tuple[float, float]:
    """Return the positions of communities of about two nodes, and of the components."""

    def is_fine(sizes: Integers) -> bool:
        return bool(2 * sizes[sizes <= 2].sum() >= sizes.sum() and 2 * len(sizes) >= sizes.sum())

    def is_coarse(sizes: Integers) -> bool:
        return len(sizes) <= n_components

    directions, goals = (-1, +1), (is_fine, is_coarse)
    search.sizes(search.start)
    with thread_pool(len(directions)) as pool:
        answers(pool, search.walk, directions, goals)
        # Both ends set out from the same probes, so that neither depends on the other's progress.
        walked = [sorted(search.seen, reverse=direction > 0) for direction in directions]
        fine, coarse = sorted(answers(pool, search.end, directions, goals, walked))
    margin = max(0.0, LEAST_WIDTH - (coarse - fine)) / 2
    # The sweep must show the last level ending or, if that is the components, lasting.
    beyond = (CALM if n_components > 1 else 3 * STEP) * is_coarse(search.sizes(walked[1][0]))
    return search.clip(fine - margin), search.clip(coarse + max(margin, beyond))


def lattice(axis: Axis, fine: float, coarse: float, most: int) -> Floats:
    """Return at most about `most` scales that cover a range, on whole multiples of a step."""
    width = max(coarse - fine, STEP)
    step = STEP * math.ceil(width / STEP / most)
    while width / step < min(FEWEST_SCALES, most / 2):
        step /= 2
    positions = step * np.arange(math.floor(fine / step), math.ceil(coarse / step) + 1)
    return _scales(axis, positions)


def spaced(axis: Axis, fine: float, coarse: float, count: int) -> Floats:
    """Return scales evenly spaced between two positions on an axis."""
    return _scales(axis, np.linspace(fine, coarse, count))


def ordered_scales(axis: Axis, scales: object) -> Floats:
    """Return a user's scales from fine to coarse, without repeats."""
    values = np.unique(scale_values(scales))
    if not len(values):
        raise MultiscaleError("`scales` is empty. Leave it out to have the range found for you.")
    least, greatest = sorted(axis.bounds)
    for value in values.tolist():
        if not (least <= value <= greatest and math.isfinite(_position(axis, value))):
            raise MultiscaleError(
                f"{axis.name} must lie between {least:g} and {greatest:g}, but is {value:g}."
            )
    if axis.discrete and (values % 1).any():
        raise MultiscaleError(
            f"{axis.name} takes whole numbers, not {values[values % 1 > 0][0]:g}."
        )
    return np.array(sorted(values.tolist(), key=axis.position))


def _position(axis: Axis, scale: float) -> float:
    try:
        return axis.position(scale)
    except (ValueError, ZeroDivisionError):
        # An open bound, such as 0 on a logarithmic axis.
        towards = axis.position((scale + axis.start) / 2) - axis.position(axis.start)
        return math.copysign(math.inf, towards)


def _scales(axis: Axis, positions: Floats) -> Floats:
    least, greatest = sorted(_position(axis, bound) for bound in axis.bounds)
    within = positions.clip(least, greatest).tolist()
    return np.array([*dict.fromkeys(scale_at(axis, at) for at in within)], np.float64)


def scale_at(axis: Axis, position: float) -> float:
    """Return the scale that a detector takes at a position."""
    # The round trip through a position can land a rounding error outside the bounds.
    scale = _bounded(axis, axis.scale(position))
    return float(round(scale)) if axis.discrete else scale


def _bounded(axis: Axis, scale: float) -> float:
    least, greatest = sorted(axis.bounds)
    return min(max(scale, least), greatest)
