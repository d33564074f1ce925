"""How well the tries of a sweep bear out given groups of nodes."""

import numpy as np
import scipy.sparse as sp

from multiscale.model.arrays import Floats, Integers, Sparse
from multiscale.optimize.compiling import Array, kernel
from multiscale.selection.ladder import Ladder

# A group is followed away from its home until its support is below this.
LOST = 0.5


def follow(ladder: Ladder, groups: Sparse, homes: Integers) -> Floats:
    """Return each group's support at each rung, from its home outwards; 0 once it is lost.

    Support is the mean, over the tries, of the Jaccard index with the most similar community.
    """
    support = np.zeros((len(ladder), len(homes)), np.float32)
    for step in (1, -1):
        alive = np.zeros(len(homes), bool)
        for rung in range(len(ladder))[::step]:
            alive |= homes == rung if step > 0 else homes == rung + 1
            if (active := np.flatnonzero(alive)).size:
                support[rung, active] = _match(ladder[rung], *_rows(groups, active))[0].mean(axis=0)
                alive[active] = support[rung, active] >= LOST
    return support.T


def agreed_members(ladder: Ladder, groups: Sparse, weights: Floats) -> Sparse:
    """Return, for each group, the nodes that are in most of its matches.

    `weights` says how much each rung counts for each group. A try without a match has no vote.
    """
    votes, voters = sp.csr_array(groups.shape, dtype=np.float32), np.zeros(groups.shape[0])
    for rung in np.flatnonzero(weights.any(axis=0)).tolist():
        tries, active = ladder[rung], np.flatnonzero(weights[:, rung])
        likeness, matches = _match(tries, *_rows(groups, active))
        voter, group = np.nonzero(likeness >= LOST)
        width, weight = int(tries.max()) + 1, weights[active[group], rung]
        ballots = sp.csr_array(
            (weight, (active[group], voter * width + matches[voter, group])),
            (groups.shape[0], len(tries) * width),
        )
        votes += ballots @ _communities(tries, width)
        voters += ballots.sum(axis=1)
    votes.data = votes.data > np.repeat(voters, np.diff(votes.indptr)) / 2
    votes.eliminate_zeros()
    return votes.astype(np.int32).sorted_indices()


def _communities(tries: Integers, width: int) -> Sparse:
    """Return a `membership` with `width` rows for each try."""
    rows = (tries + width * np.arange(len(tries), dtype=np.int32)[:, None]).T.ravel()
    starts = np.arange(0, tries.size + 1, len(tries))
    shape = len(tries) * width, tries.shape[1]
    return sp.csc_array((np.ones(tries.size, np.float32), rows, starts), shape).tocsr()


def _rows(groups: Sparse, active: Integers) -> tuple[Integers, Integers]:
    """Return some groups' starts and members, in one pair of types so that one kernel serves."""
    rows = groups[active]
    return rows.indptr.astype(np.int64), rows.indices.astype(np.int32)


@kernel
def _match(tries: Array, starts: Array, members: Array) -> tuple[Array, Array]:
    """Return, per try and group, how like it the most similar community is, and its label."""
    n_tries, n = tries.shape
    likeness = np.zeros((n_tries, len(starts) - 1), np.float32)
    matches = np.zeros(likeness.shape, np.int32)
    shared, met = np.zeros(tries.max() + 1, np.int32), np.empty(n + 1, np.int32)
    for attempt in range(n_tries):
        labels, sizes = tries[attempt], np.zeros(len(shared), np.int32)
        for label in labels:
            sizes[label] += 1
        for group in range(len(starts) - 1):
            own, n_met = members[starts[group] : starts[group + 1]], 0
            for node in own:
                label = met[n_met] = labels[node]
                n_met += shared[label] == 0
                shared[label] += 1
            for label in met[:n_met]:
                differing = len(own) + sizes[label] - 2 * shared[label]
                # A group of most of the nodes is like the whole network, which shows nothing. It is
                # judged by the nodes that it leaves out.
                alike = min(shared[label], n - shared[label] - differing)
                jaccard = alike / max(alike + differing, 1)
                if jaccard > likeness[attempt, group]:
                    likeness[attempt, group], matches[attempt, group] = jaccard, label
                shared[label] = 0
    return likeness, matches
