"""The slowest modes of a random walk, and Chebyshev polynomials for all the others.

A mode's gap is 1 − λ, for its eigenvalue λ. Polynomials are on the gaps from some edge up to 2.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

import attrs
import numpy as np

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from multiscale import Floats

MOST_MODES, SPARE_MODES = 96, 32
# Polynomials do well enough past this gap, and need too many terms short of the other.
AMPLE_GAP, LEAST_GAP = 0.3, 0.01
MOST_ROUNDS = 8
# How much one round of the search favours the slowest mode over the fast ones.
GAIN = 1e8
RESIDUAL = 1e-9


@attrs.frozen
class SlowModes:
    """The modes, other than the stationary one, whose gaps are short of `edge`.

    The vectors are right eigenvectors of the walk, orthonormal under its stationary distribution.
    """

    gaps: Floats
    vectors: Floats
    edge: float


def slow_modes(walk: csr_array | Floats, stationary: Floats) -> SlowModes:
    """Find them by filtering a block of vectors, which unlike Lanczos sees repeated eigenvalues."""
    roots = np.sqrt(stationary)[:, None]
    shape = len(roots), MOST_MODES + SPARE_MODES
    vectors: Floats = np.random.default_rng(0).normal(size=shape) / roots
    cutoff = 1.0
    for _ in range(MOST_ROUNDS):
        vectors = next(islice(chebyshev(walk, cutoff, vectors), degree(cutoff, GAIN), None))
        vectors = np.linalg.qr(np.hstack([roots, roots * vectors]))[0][:, 1:] / roots
        lost = vectors - walk @ vectors
        gaps, rotation = np.linalg.eigh((vectors.T * stationary) @ lost)
        vectors = vectors @ rotation
        residuals = lost @ rotation - vectors * gaps
        settled = np.abs(residuals).max(axis=0) < RESIDUAL * np.abs(vectors).max(axis=0)
        wanted = min(MOST_MODES, int((gaps < AMPLE_GAP).sum()))
        count = int(np.argmin(np.append(settled[:wanted], False)))
        # The true gap of the next mode is no further from its estimate than its residual.
        edge = gaps[count] - np.linalg.norm(roots[:, 0] * residuals[:, count])
        cutoff = min(1.0, gaps[-1])
        if (count == wanted and edge > 0.9 * gaps[count]) or cutoff < LEAST_GAP:
            break
    return SlowModes(np.maximum(gaps[:count], 0), vectors[:, :count].copy(), min(1.0, float(edge)))


def degree(edge: float, gain: float) -> int:
    """Return the degree of the first polynomial that is `gain` times larger at a gap of 0."""
    return math.ceil(math.acosh(gain) / math.acosh((2 + edge) / (2 - edge)))


def gaps_at(points: Floats, edge: float) -> Floats:
    """Return the gaps that the polynomials take for points between −1 and 1."""
    return edge + (1 - points) * (1 - edge / 2)


def chebyshev(walk: csr_array | Floats, edge: float, start: Floats) -> Iterator[Floats]:
    """Yield each Chebyshev polynomial of the walk, from degree 0, times `start`."""
    stretch, shift = 4 / (2 - edge), 2 * edge / (2 - edge)
    previous, current = start, (stretch * (walk @ start) + shift * start) / 2
    yield previous
    while True:
        yield current
        following = walk @ current
        following *= stretch
        following += shift * current
        following -= previous
        previous, current = current, following
