"""A sweep's scales as an axis of a picture, which runs from fine to coarse for every method."""

import math

import numpy as np
from matplotlib.axis import Axis

from multiscale.model.arrays import Floats
from multiscale.model.sweep import Sweep, borders
from multiscale.plot.style import LITERAL, short

# Ticks are at least this share of the axis apart.
MOST_TICKS, LEAST_GAP = 5, 0.135
# Between fewer scales than this, a round value's place cannot be interpolated.
DENSE = 15


def drawn_borders(positions: Floats) -> Floats:
    """Return the `borders` of the positions, with room for the first and the last on both sides."""
    if len(positions) == 1:
        return np.asarray(positions[0] + np.array([-0.5, 0.5]))
    return borders(np.pad(positions, 1, mode="reflect", reflect_type="odd"))[1:-1]


def label_scales(axis: Axis, sweep: Sweep, part: slice = slice(None)) -> None:
    """Mark an axis of positions, or a part of it, with scales in the method's own unit."""
    positions, own = sweep.positions[part], sweep.scales[part]
    scales = _round_scales(positions, own) if len(own) >= DENSE else own.tolist()
    order = np.argsort(sweep.scales)
    places = np.interp(scales, sweep.scales[order], sweep.positions[order])
    shown = [0]
    for index in range(1, len(scales)):
        if places[index] - places[shown[-1]] >= LEAST_GAP * np.ptp(positions):
            shown.append(index)
    axis.set_ticks(places[shown], _distinct_labels([scales[index] for index in shown]))
    axis.set_label_text(f"{short(sweep.parameter, 30)}  (fine → coarse)", **LITERAL)


def _round_scales(positions: Floats, scales: Floats) -> list[float]:
    centres, step = np.linspace(positions[0], positions[-1], MOST_TICKS, retstep=True)
    windows = centres[:, None] + np.array([-0.22, 0.22]) * step
    return [_roundest(*sorted(ends)) for ends in np.interp(windows, positions, scales)]


def _roundest(low: float, high: float) -> float:
    """Return the number in a range that has the fewest digits."""
    top = math.ceil(math.log10(max(abs(low), abs(high))))
    for exponent in range(top, top - 16, -1):
        for multiple in (10, 5, 2):
            unit = multiple * 10.0 ** (exponent - 1)
            if low <= (value := round((low + high) / 2 / unit) * unit) <= high:
                return value
    return low


def _distinct_labels(scales: list[float]) -> list[str]:
    """Write the scales with enough digits that none is taken for its neighbour, or for 1."""
    gap = np.diff(np.unique(scales)).min(initial=np.inf)
    return [_rounded(scale, min(gap, abs(1 - scale)) / 50) for scale in scales]


def _rounded(scale: float, tolerance: float) -> str:
    roundings = (float(f"{scale:.{digits}g}") for digits in range(3, 18))
    return next(f"{value:,.13g}" for value in roundings if abs(value - scale) <= tolerance)
