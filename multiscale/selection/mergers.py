"""Testing whether a level joins the communities of a finer one for a reason."""

import numpy as np
from scipy.special import betainc, gammaln

from multiscale.model.arrays import Integers, Labels, Sparse
from multiscale.model.partition import intersect
from multiscale.optimize.potts import configuration_null
from multiscale.selection.ties import one_hot, within


def merger_p_value(
    arcs: Sparse, labels: Labels, finer: Labels, parents: Labels, modes: Labels | None = None
) -> float:
    """Return the chance that some merger of the finer communities holds as many of their links.

    By chance, two of them in one parent are linked in proportion to their strengths. The tail is
    binomial, multiplied by the number of ways to merge.
    """
    arcs, groups = within(arcs.maximum(0), parents), intersect(finer, parents)
    member = one_hot(groups)
    merged = np.asarray((member.T @ one_hot(intersect(labels, parents))).argmax(axis=1))
    parent_of = np.empty(len(merged), np.intp)
    parent_of[groups] = parents

    between = arcs - within(arcs, groups)
    links = member.T @ between @ member
    if not links.nnz:
        return 1.0
    # A node's edges to one community come together, as when it lies between two. They count once.
    edges = between + between.T
    variance = np.square((edges @ member).data).sum() - np.square(edges.data).sum() / 2
    size = links.sum() ** 2 / variance
    held = size * within(links, merged).sum() / links.sum()

    null = configuration_null(arcs, parents, modes, directed=True)
    in_groups, in_merged, in_parents = (
        sum(factor * np.square(np.bincount(blocks, masses)).sum() for masses, factor in null)
        for blocks in (groups, merged[groups], parents)
    )
    chance = np.clip((in_merged - in_groups) / (in_parents - in_groups), 0, 1)
    if held <= chance * size:
        return 1.0
    tail = max(betainc(held, size - held + 1, chance), 1e-300)
    return float(np.exp(min(0, np.log(tail) + _log_mergers(merged, parent_of))))


def _log_mergers(merged: Integers, parent_of: Integers) -> float:
    """Return the logarithm of a bound on the ways to merge each parent's groups into as many."""
    n_groups = np.bincount(parent_of)
    n_merged = np.bincount(parent_of[np.unique(merged, return_index=True)[1]]).clip(1)
    # Each group picks a community; or each of those that leave picks one to join.
    by_assigning = n_groups * np.log(n_merged) - gammaln(n_merged + 1)
    n_joining = n_groups - n_merged
    n_pairs = n_groups * np.maximum(n_groups - 1, 2) / 2
    by_joining = n_joining * np.log(n_pairs) - gammaln(n_joining + 1)
    return float(np.minimum(by_assigning, by_joining).sum())
