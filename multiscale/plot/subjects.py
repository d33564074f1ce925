"""What a picture can be of."""

from collections.abc import Sequence
from typing import Any

import attrs

from multiscale.errors import MultiscaleError
from multiscale.model.arrays import Integers
from multiscale.model.result import Level, Result
from multiscale.model.sweep import Sweep


@attrs.frozen(eq=False)
class Known:
    """Known levels, as labels in node order with −1 for a node that has none."""

    levels: Sequence[Integers] = ()

    @classmethod
    def of(cls, truth: Any, sweep: Sweep) -> "Known":
        """Match a truth, in any form that users give it, to the nodes of a sweep."""
        if truth is None or isinstance(truth, Known):
            return truth or cls()
        from multiscale.io.groups.labels import align_truth

        attributes = sweep.network.attributes if sweep.network else {}
        return cls(align_truth(truth, sweep.nodes, attributes))


def sweep_and_levels(subject: object) -> tuple[Sweep, list[Level]]:
    """Return a result's sweep and levels, or a bare sweep with none."""
    if isinstance(subject, Sweep):
        return subject, []
    result = as_result(subject)
    return result.sweep, result.levels


def most_persistent(levels: Sequence[Level]) -> int:
    """Return the index of the level that lasts longest; of equals, the finest. 0 for none."""
    return max(range(len(levels)), key=lambda at: round(levels[at].persistence, 9), default=0)


def as_result(subject: object) -> Result:
    """Return a result, or refuse anything else."""
    if isinstance(subject, Result):
        return subject
    raise MultiscaleError(
        f"This picture shows a result, not a {type(subject).__name__}. Pass what `detect` or "
        "`select` returned, or one method of a comparison, such as comparison['rb']."
    )
