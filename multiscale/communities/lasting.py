"""The communities that last across the scales of a sweep."""

from typing import Any

import attrs
import numpy as np
import scipy.sparse as sp

from multiscale.communities import nesting
from multiscale.communities.support import agreed_members, follow
from multiscale.engine.ordering import Ordering
from multiscale.model.arrays import Flags, Floats, Integers, Sparse, read_only
from multiscale.model.community import Communities, Community
from multiscale.model.level import Level
from multiscale.model.result import Result
from multiscale.model.sweep import Sweep, borders
from multiscale.optimize.following import Versions
from multiscale.optimize.inside import inside_weights
from multiscale.selection.curve import GAP
from multiscale.selection.ladder import Ladder, arranged
from multiscale.selection.ties import LEAST_SIZE, Ties

# A community holds where its support is above this.
HOLDS = 0.7
# The fewest members and the least life of a community. One of a level has the level's evidence
# too, and needs only half of that life and three members.
FEWEST, LEAST_LIFE = 8, 0.5
# A few near neighbours stay together in any network, though most of their ties lead elsewhere. So a
# group must last longer: by this over its size, times the root of the share of its ties that leave.
CLUMPING = 30.0
SLICES = (
    "The network looks like a continuum, so these may be stretches of it between thin places, "
    "rather than groups with gaps around them."
)


@attrs.frozen(eq=False)
class Groups:
    """Sets of nodes as a `membership`, each with its support at every rung of a ladder."""

    ladder: Ladder
    members: Sparse
    support: Floats

    @classmethod
    def followed(cls, ladder: Ladder, members: Sparse, homes: Integers) -> "Groups":
        """Measure the support of sets of nodes, each from the rung at which it was seen."""
        return cls(ladder, members, follow(ladder, members, homes))

    @property
    def sizes(self) -> Integers:
        """The number of members of each."""
        return np.asarray(np.diff(self.members.indptr))

    @property
    def homes(self) -> Integers:
        """The rung at which each has most support."""
        return np.asarray(self.support.argmax(axis=1))

    @property
    def spells(self) -> Floats:
        """What each rung adds to each life: its width at full support, and nothing at `HOLDS`."""
        widths = np.diff(borders(self.ladder.positions))
        return np.asarray((self.support - HOLDS).clip(0) * np.float32(widths / (1 - HOLDS)))

    @property
    def lives(self) -> Floats:
        """How long each lasts."""
        return np.asarray(self.spells.sum(axis=1))

    def __getitem__(self, rows: Integers | Flags) -> "Groups":
        return Groups(self.ladder, self.members[rows], self.support[rows])

    def __add__(self, other: "Groups") -> "Groups":
        members = sp.vstack([self.members, other.members], format="csr")
        return Groups(self.ladder, members, np.vstack([self.support, other.support]))


def lasting_communities(result: Result) -> Communities:
    """Return the tree of the communities that last in a result's sweep."""
    sweep = result.sweep
    ordering, _, ties, ladder = arranged(sweep, Ordering.of)
    groups = _of_tries(ladder, ties)
    n_of_tries = len(groups.sizes)
    if result.rule != "paper":  # whose levels are neither robust nor tested
        groups = sum((_of_level(each, sweep, ladder, ordering) for each in result.levels), groups)
    # Of two versions of one community, the user should meet the level's here too.
    is_of_level = np.arange(len(groups.sizes)) >= n_of_tries
    merits = groups.lives + is_of_level * groups.lives.max(initial=0)
    groups = groups[nesting.distinct(groups.members, merits)]
    groups, parents = _as_tree(groups[nesting.compatible(groups.members, groups.lives)])
    members, lives = np.split(groups.members.indices, groups.members.indptr[1:-1]), groups.lives
    found: dict[int, Community] = {}
    for number, at in enumerate(_parents_first(parents, groups.sizes), 1):
        positions = read_only(ordering.linked[members[at]])
        found[at] = Community(
            name=f"C{number}",
            members=frozenset(map(sweep.nodes.__getitem__, positions.tolist())),
            positions=positions,
            life=float(lives[at]),
            parent=found.get(parents[at]),
            **_along_scales(sweep, ladder, groups.support[at]),
        )
    objections = {candidate.objection for candidate in result.candidates}
    are_slices = found and not result.levels and "continuum" in objections
    return Communities(tuple(found.values()), sweep, (SLICES,) if are_slices else ())


def _of_tries(ladder: Ladder, ties: Ties | None) -> Groups:
    """Follow the communities of one try at every gap, and return the lasting ones, as agreed."""
    sources = np.unique(np.floor(ladder.positions / GAP + 0.25), return_index=True)[1]
    versions = Versions.of((ladder[rung][0] for rung in sources), FEWEST)
    rough = Groups.followed(ladder, versions.members, sources[versions.origins])
    # One try's version of a community lasts less than what the tries agree on.
    rough = _long_lived(rough, ties, 0.5)
    rough = rough[nesting.distinct(rough.members, rough.lives)]
    agreed = Groups.followed(
        ladder, agreed_members(ladder, rough.members, rough.spells), rough.homes
    )
    return _long_lived(agreed, ties, 1)


def _of_level(level: Level, sweep: Sweep, ladder: Ladder, ordering: Ordering) -> Groups:
    """Return the lasting communities of a level."""
    members = Versions.of([level.partition.labels[ordering.linked]], LEAST_SIZE).members
    if level.dust is not None:
        members = members[members @ level.dust[ordering.linked] == 0]
    home = np.abs(sweep.scales[ladder.origins] - level.scale).argmin()
    groups = Groups.followed(ladder, members, np.full(members.shape[0], home))
    return groups[groups.lives >= LEAST_LIFE / 2]


def _long_lived(groups: Groups, ties: Ties | None, share: float) -> Groups:
    """Keep those with this share of the life they need. Without a network, all ties may leave."""
    groups = groups[(groups.sizes >= FEWEST) & (groups.lives >= share * LEAST_LIFE)]
    leaving = np.ones(len(groups.sizes))
    if ties:
        inside = inside_weights(ties.matrix, groups.members).sum(axis=1)
        volumes = groups.members @ ties.matrix.sum(axis=1)
        np.divide(volumes - inside, volumes, out=leaving, where=volumes > 0)
    needed = LEAST_LIFE + CLUMPING * np.sqrt(leaving.clip(0)) / groups.sizes
    return groups[groups.lives >= share * needed]


def _as_tree(groups: Groups) -> tuple[Groups, Integers]:
    """Make compatible groups nest exactly. Return those that still hold, and each one's parent."""
    members, parents = nesting.nested(groups.members)
    exact = Groups.followed(groups.ladder, members, groups.homes)
    sizes = exact.sizes
    is_whole_parent = sizes == np.append(sizes, -1)[parents]
    is_own = _unshared(exact, parents).lives >= LEAST_LIFE / 2
    kept = is_own & (sizes >= LEAST_SIZE) & ~is_whole_parent
    # Most of the nodes, with no community beside them, are the network without its fringe.
    apart = np.diff((members @ members.T).indptr) < len(sizes)
    exact = exact[kept & (apart | (2 * sizes <= members.shape[1]))]
    parents = nesting.nested(exact.members)[1]
    return _unshared(exact, parents), parents


def _unshared(groups: Groups, parents: Integers) -> Groups:
    """Leave a rung at which a child and its parent both hold to the better supported of them.

    A child that is most of its parent resembles it, but only one of the two is there.
    """
    children, support = np.flatnonzero(parents >= 0), groups.support.copy()
    own, theirs = support[children], support[parents[children]]
    pair, rung = np.nonzero((own > HOLDS) & (theirs > HOLDS) & (own != theirs))
    losers = np.where(own[pair, rung] < theirs[pair, rung], children[pair], parents[children[pair]])
    support[losers, rung] = 0
    return attrs.evolve(groups, support=support)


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


def _along_scales(sweep: Sweep, ladder: Ladder, support: Floats) -> dict[str, Any]:
    """Return what a community's support at each rung comes to, in the user's own scales."""
    holds = support >= min(HOLDS, support.max())
    held, summit = ladder.origins[holds], ladder.origins[support == support.max()]
    start, stop = int(held.min()), int(held.max()) + 1
    curve = np.zeros(len(sweep), np.float32)
    curve[ladder.origins] = support
    return {
        "support": float(support[holds].mean(dtype=float)),
        "scale": float(sweep.scales[summit[len(summit) // 2]]),
        "scale_range": tuple(sorted(sweep.scales[[start, stop - 1]].tolist())),
        "span": (start, stop),
        "support_curve": read_only(curve),
    }
