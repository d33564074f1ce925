"""The slowest modes of a reversible walk, which are all that is left of it at late times."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import attrs
import numpy as np
import scipy.sparse as sp
from scipy.linalg import eigh

from multiscale_methods.detectors.stability_series import LANES, Laplacian, centre, series

if TYPE_CHECKING:
    from multiscale import Floats

# A walk has forgotten its start once this share of its slowest mode is left.
FADED = 1e-8
# What has fallen below exp(−DEPTH) of the slowest mode is left out.
DEPTH = 10.0
# The modes are doubled from the fewest to the most, within so many numbers in all, while the
# polynomials that serve before them would be of a higher degree than is cheap.
FEWEST_MODES, MOST_MODES, MOST_NUMBERS = 32, 256, 2**23
CHEAP_DEGREE, HIGHEST_DEGREE = 150, 2000
# A pass favours slow modes by up to this factor, which float32 can bear. Passes end when no mode's
# weight changes by the tolerance.
GAIN, MOST_PASSES, TOLERANCE = 1e4, 20, 1e-3


@attrs.frozen(eq=False)
class Spectrum:
    """Eigenvectors of a Laplacian, slowest first, without its ground states.

    No mode at all is faster than `fastest`. From the time `handover` on, these are enough.
    """

    rates: Floats
    vectors: Floats
    fastest: float
    handover: float


def no_modes(laplacian: Laplacian) -> Spectrum:
    """Return what is known of the modes without a search, which never makes them enough."""
    fastest = 2.01 * float(laplacian.rates.max())
    return Spectrum(np.zeros(1), np.zeros((len(laplacian.rates), 1)), fastest, math.inf)


def slow_modes(laplacian: Laplacian, links: sp.csr_array) -> Spectrum:
    """Return the slowest modes of a Laplacian, given its links in double precision too."""
    n, fastest = len(laplacian.rates), no_modes(laplacian).fastest
    precise = sp.diags_array(laplacian.rates) - links
    if n <= MOST_MODES:
        return _all_modes(laplacian, precise, fastest, 0.0)
    rng = np.random.default_rng(0)
    vectors: Floats = np.empty((n, 0))
    most, cheap = min(MOST_MODES, MOST_NUMBERS // n, n // 4), _reach(CHEAP_DEGREE, fastest)
    while True:
        more = rng.standard_normal((n, max(FEWEST_MODES, vectors.shape[1]))) / math.sqrt(n)
        modes = _converged(laplacian, precise, np.hstack([vectors, more]), fastest)
        vectors = modes.vectors
        if modes.handover <= cheap or 2 * len(modes.rates) > most:
            break
    # Weights of very different sizes can leave more modes near 0 than can be told apart this way.
    if modes.handover >= _reach(HIGHEST_DEGREE, fastest) and n**2 <= MOST_NUMBERS:
        return _all_modes(laplacian, precise, fastest, cheap)
    return modes


def _all_modes(
    laplacian: Laplacian, precise: sp.csr_array, fastest: float, handover: float
) -> Spectrum:
    # Lifted above every other rate, the ground states come last and are left out.
    together = np.equal.outer(laplacian.components, laplacian.components)
    lift = 2 * fastest * np.outer(laplacian.ground, laplacian.ground) * together
    rates, vectors = np.linalg.eigh(precise.toarray() + lift)
    kept = rates < fastest
    return Spectrum(_rounded(rates[kept], fastest), vectors[:, kept], fastest, handover)


def _reach(degree: int, fastest: float) -> float:
    """Return the latest time that a polynomial of this degree serves."""
    return degree**2 / (DEPTH * fastest)


def _converged(
    laplacian: Laplacian, precise: sp.csr_array, vectors: Floats, fastest: float
) -> Spectrum:
    """Turn any vectors into the slowest modes, by subspace iteration with a Chebyshev filter."""
    latest = _reach(HIGHEST_DEGREE, fastest)
    rates = np.full(vectors.shape[1], np.median(laplacian.rates))
    for _ in range(MOST_PASSES):
        before = rates
        vectors = _filtered(laplacian, vectors, max(rates[-1], DEPTH / latest), fastest)
        rates, turn = eigh(vectors.T @ (precise @ vectors), vectors.T @ vectors)
        rates, vectors = _rounded(rates, fastest), vectors @ turn
        lead = rates - rates[0]
        handover = min(1 / max(lead[-1] / DEPTH, rates[0] / -math.log(FADED), 1e-300), latest)
        if (abs(before - rates) * handover * np.exp(-handover * lead)).max() < TOLERANCE:
            break
    return Spectrum(rates, vectors, fastest, handover)


def _filtered(laplacian: Laplacian, vectors: Floats, low: float, high: float) -> Floats:
    """Return the vectors with their modes slower than `low` amplified."""
    weights = np.zeros(math.ceil(math.acosh(GAIN) / math.acosh((high + low) / (high - low))) + 1)
    weights[-1] = 1
    filtered = np.empty_like(vectors)
    for first in range(0, vectors.shape[1], LANES):
        block = centre(laplacian, vectors[:, first : first + LANES].astype(np.float32, order="C"))
        filtered[:, first : first + LANES] = series(laplacian, low, high, weights, block)
    return filtered


def _rounded(rates: Floats, fastest: float) -> Floats:
    return np.where(rates < 1e-14 * fastest, 0, rates)
