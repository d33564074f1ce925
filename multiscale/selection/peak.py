"""A partition on its way to a verdict, and the marks that it must reach."""

import attrs

from multiscale.model.arrays import Labels
from multiscale.selection.curve import Curve

# The least robustness of a level, and that at which it is beyond doubt.
ROBUST, FIRM = 0.6, 0.85
# Partitions this alike are versions of one.
SAME = 0.8


@attrs.define(eq=False)
class Peak:
    """Labels, with the curve's values at their rung. `objection` is a key of `OBJECTIONS`."""

    rung: int
    labels: Labels
    robustness: float
    endurance: float
    appeal: float
    sharpened: bool = False
    p_value: float | None = None
    conditional: bool | None = None
    objection: str | None = None

    @classmethod
    def on(cls, curve: Curve, rung: int, labels: Labels) -> "Peak":
        """Return a partition with the curve's values at its rung."""
        robustness, endurance = float(curve.robustness[rung]), float(curve.endurance[rung])
        return cls(rung, labels, robustness, endurance, float(curve.appeal[rung]))
