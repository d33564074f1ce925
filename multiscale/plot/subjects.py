"""What a picture can be of."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import attrs
import numpy as np

from multiscale.errors import MultiscaleError
from multiscale.model.arrays import Integers
from multiscale.model.level import Level
from multiscale.model.modes import MODE_NAMES
from multiscale.model.network import Network
from multiscale.model.result import Result
from multiscale.model.sweep import Sweep
from multiscale.model.wording import counted
from multiscale.plot.placement import Points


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


def mode_titles(graph: Network) -> Sequence[str]:
    """Return what to call the two modes of a network."""
    if graph.mode_names is None or graph.mode_names == MODE_NAMES:
        return [f"{name} mode" for name in MODE_NAMES]
    return graph.mode_names


def points_of(positions: Any, nodes: Sequence[Hashable]) -> Points:
    """Return the user's positions, by name or in the nodes' order, as a point for each node."""
    if hasattr(positions, "columns"):
        positions = dict(zip(positions.index, positions.to_numpy(), strict=True))
    if isinstance(positions, Mapping):
        if missing := [node for node in nodes if node not in positions]:
            raise MultiscaleError(
                f"`positions` lacks {counted(len(missing), 'node')}, such as {missing[0]!r}."
            )
        positions = [positions[node] for node in nodes]
    form = f"`positions` takes an x and a y for each of the {len(nodes):,} nodes"
    try:
        pairs = np.asarray(positions, float)
    except (TypeError, ValueError) as error:
        raise MultiscaleError(f"{form}, as numbers.") from error
    if pairs.ndim != 2 or len(pairs) != len(nodes) or pairs.shape[1] < 2:
        raise MultiscaleError(f"{form}, not an array of shape {pairs.shape}.")
    if (bad := np.flatnonzero(~np.isfinite(pairs[:, :2]).all(axis=1))).size:
        raise MultiscaleError(f"{form}, but {nodes[bad[0]]!r} is at {pairs[bad[0], :2].tolist()}.")
    return np.asarray(pairs[:, 0] + 1j * pairs[:, 1])


def as_result(subject: object) -> Result:
    """Return a result, or refuse anything else."""
    if isinstance(subject, Result):
        return subject
    raise MultiscaleError(
        f"This picture shows a result, not a {type(subject).__name__}. Pass what `detect` or "
        "`select` returned, or one method of a comparison, such as comparison['rb']."
    )
