"""Edge weights as confidences from 0 to 1, which the thresholds of ClusterONE and CMC assume."""

import math
from typing import Any

import attrs
import numpy as np

import multiscale as ms

# Confidence scores put at least a tenth of the edges above 0.3, ClusterONE's least density.
STRONG_QUANTILE, STRONG_CONFIDENCE = 0.9, 0.3


@attrs.frozen
class Confidences:
    """An adjacency matrix on the scale of 0 to 1, and what was done to get it there."""

    adjacency: Any
    notes: list[str]

    @classmethod
    def of(cls, network: ms.Network, unit: float | None) -> "Confidences":
        """Divide a network's weights by `unit`, or by one that suits them."""
        weights, cap = network.adjacency.data, math.inf
        if unit is None:
            unit, cap = _unit(weights), 1.0
        scaled = network.adjacency.copy()
        scaled.data = np.minimum(weights / unit, cap)
        if np.array_equal(scaled.data, weights):
            return cls(scaled, [])
        capped = " and capped at 1" if weights.max() / unit > cap else ""
        return cls(scaled, [f"Weights were divided by {unit:g}{capped}, to serve as confidences."])


def _unit(weights: Any) -> float:
    largest = float(weights.max())
    if weights.min() == largest:
        return largest
    strong = float(np.quantile(weights, STRONG_QUANTILE))
    # Scores out of 1, 100 or 1000 are confidences already. Counts and other long tails are not.
    full_marks = 10.0 ** math.ceil(math.log10(largest) - 1e-9)
    return full_marks if strong >= STRONG_CONFIDENCE * full_marks else strong
