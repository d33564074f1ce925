"""The communities that last across the scales of a sweep."""

import numpy as np

from multiscale.communities import nesting
from multiscale.communities.support import agreed_members, follow
from multiscale.engine.ordering import Ordering
from multiscale.model.arrays import Floats, Integers, Sparse, read_only
from multiscale.model.community import Communities, Community
from multiscale.model.result import Result
from multiscale.model.sweep import Sweep
from multiscale.optimize.following import Versions
from multiscale.selection.candidates import width
from multiscale.selection.curve import GAP
from multiscale.selection.ladder import Ladder
from multiscale.selection.ties import Ties

LEAST_SIZE = 10
# A community holds where its support is above this.
HOLDS = 0.7
LEAST_LIFE = 1.1


def lasting_communities(result: Result) -> Communities:
    """Return the tree of the communities that last in a result's sweep."""
    sweep = result.sweep
    network = sweep.network if sweep.network and sweep.network.n_edges else None
    ordering = Ordering.of(sweep.nodes, network)
    ladder = Ladder.of(sweep, ordering, Ties.of(ordering.core(network)) if network else None)
    groups, homes = _lasting(ladder)
    groups, parents = nesting.nested(groups)
    support = follow(ladder, groups, homes)
    found: dict[int, Community] = {}
    for number, at in enumerate(_parents_first(parents, np.diff(groups.indptr)), 1):
        positions = ordering.linked[groups.indices[groups.indptr[at] : groups.indptr[at + 1]]]
        parent = found.get(parents[at])
        found[at] = _community(sweep, ladder, f"C{number}", positions, support[at], parent)
    return Communities(tuple(found.values()), sweep)


def _lasting(ladder: Ladder) -> tuple[Sparse, Integers]:
    """Return groups that last and nearly nest, and the rung at which each is best supported."""
    sources = np.unique(np.floor(ladder.positions / GAP + 0.25), return_index=True)[1]
    versions = Versions.of((ladder[rung][0] for rung in sources), LEAST_SIZE)
    groups, support = versions.members, follow(ladder, versions.members, sources[versions.origins])
    life = _lives(ladder, support).sum(axis=1)
    # One try's version of a community is rougher than what the tries agree on, and lasts less.
    hopeful = np.flatnonzero(life >= LEAST_LIFE / 2)
    kept = hopeful[nesting.distinct(groups[hopeful], life[hopeful])]
    groups = agreed_members(ladder, groups[kept], _lives(ladder, support[kept]))
    support = follow(ladder, groups, support[kept].argmax(axis=1))
    life = _lives(ladder, support).sum(axis=1)
    lasting = np.flatnonzero((life >= LEAST_LIFE) & (np.diff(groups.indptr) >= LEAST_SIZE))
    kept = lasting[nesting.compatible(groups[lasting], life[lasting])]
    return groups[kept], support[kept].argmax(axis=1)


def _lives(ladder: Ladder, support: Floats) -> Floats:
    """Return what each rung adds to a life: its width at full support, nothing at `HOLDS`."""
    widths = [width(ladder.positions, range(rung, rung + 1)) for rung in range(len(ladder))]
    return (support - HOLDS).clip(0) * (np.array(widths, np.float32) / (1 - HOLDS))


def _parents_first(parents: Integers, sizes: Integers) -> list[int]:
    """Return the order of an outline: each community before those inside it, larger ones first."""
    children: dict[int, list[int]] = {}
    for at in np.argsort(-sizes, kind="stable")[::-1].tolist():
        children.setdefault(int(parents[at]), []).append(at)
    order, waiting = [], children.get(-1, [])
    while waiting:
        order.append(waiting.pop())
        waiting += children.get(order[-1], [])
    return order


def _community(
    sweep: Sweep,
    ladder: Ladder,
    name: str,
    positions: Integers,
    support: Floats,
    parent: Community | None,
) -> Community:
    """Return a community in the user's own nodes and scales."""
    held = np.flatnonzero(support >= min(HOLDS, support.max()))
    summit = np.flatnonzero(support == support.max())
    start, stop = int(ladder.origins[held].min()), int(ladder.origins[held].max()) + 1
    curve = np.zeros(len(sweep), np.float32)
    curve[ladder.origins] = support
    low, high = sorted(sweep.scales[[start, stop - 1]].tolist())
    return Community(
        name=name,
        members=frozenset(map(sweep.nodes.__getitem__, positions.tolist())),
        positions=read_only(positions),
        support=float(support[held].mean(dtype=float)),
        life=float(np.trapezoid((support - HOLDS).clip(0), ladder.positions) / (1 - HOLDS)),
        scale=float(sweep.scales[ladder.origins[summit[len(summit) // 2]]]),
        scale_range=(low, high),
        span=(start, stop),
        support_curve=read_only(curve),
        parent=parent,
    )
