"""The q-values of any finder's complexes, from its decoys on rewired networks."""

from collections.abc import Sequence

import attrs
import numpy as np
from scipy.special import entr, gammaln, rel_entr

from multiscale.model.arrays import Floats, Integers
from multiscale.model.complex import Complex, membership_of
from multiscale.model.network import Network
from multiscale.optimize.inside import inside_weights

# How much the finder's own opinion counts beside the surprise. Both are logarithms of odds.
SCORE_WEIGHT = 2.0


@attrs.frozen(eq=False)
class Evidence:
    """What speaks for each of the complexes found in one network, real or rewired.

    Attributes
    ----------
    surprises
        A random network is expected to hold at most about exp(−surprise) sets of as many nodes
        that are as remarkable. This puts complexes of every size and density on one scale.
    scores
        The finder's own scores, with −inf for none.
    """

    surprises: Floats
    scores: Floats

    @classmethod
    def of(cls, complexes: Sequence[Complex], network: Network) -> "Evidence":
        """Measure complexes in the network in which they were found."""
        scores = np.array([each.score for each in complexes], float)
        return cls(_surprises(complexes, network), np.where(np.isnan(scores), -np.inf, scores))


def with_q_values(
    complexes: Sequence[Complex], real: Evidence, rewirings: Sequence[Evidence]
) -> list[Complex]:
    """Return the complexes with their q-values, the most trustworthy first."""
    surprises = np.concatenate([each.surprises for each in (real, *rewirings)])
    scores = np.concatenate([each.scores for each in (real, *rewirings)])
    # Only the order of the scores is used, among complexes and decoys alike.
    strengths = surprises + SCORE_WEIGHT * _rarities(scores)
    n, n_rewirings = len(complexes), len(rewirings)
    order = np.argsort(-strengths[:n], kind="stable")
    cuts = strengths[order]

    decoys = _count_at_least(strengths[n:], cuts)
    # The false complexes and the decoys are both counts of rare events. One standard deviation
    # of their difference is added, so that the rate holds for most lists, not just on average.
    margin = np.sqrt(decoys * (n_rewirings + 1))
    # One more rewiring might have given one more decoy, unless a complex is far beyond them all.
    lead = np.maximum(0, surprises[order] - surprises[n:].max(initial=0))
    unseen = np.minimum(1 / n_rewirings, np.exp(-lead))
    rates = ((decoys + margin) / n_rewirings + unseen) / _count_at_least(cuts, cuts)
    q_values = np.minimum.accumulate(rates[::-1])[::-1].clip(np.finfo(float).tiny, 1)
    return [attrs.evolve(complexes[at], q_value=q) for at, q in zip(order, q_values, strict=True)]


def _surprises(complexes: Sequence[Complex], network: Network) -> Floats:
    """Add up Chernoff's bounds for the edges and their weights, less the choice of members."""
    members = membership_of((each.members for each in complexes), network.nodes)
    graph = network.undirected().adjacency.copy()
    sizes, degrees = np.diff(members.indptr), np.diff(graph.indptr).astype(float)
    graph.data = _rarities(graph.data)
    rarity = inside_weights(graph, members).sum(axis=1) / 2
    graph.data[:] = 1
    edges = inside_weights(graph, members).sum(axis=1) / 2

    # By chance, two nodes are joined in proportion to the product of their degrees.
    pairs = sizes * (sizes - 1.0) / 2
    products = (members @ degrees) ** 2 - members @ degrees**2
    share = products / (degrees.sum() ** 2 - degrees @ degrees)
    expected = np.minimum(share * degrees.sum() / 2, edges)
    of_edges = rel_entr(edges, expected) + rel_entr(pairs - edges, pairs - expected)
    # By chance, an edge's rarity is exponential with mean 1.
    rarity = np.maximum(rarity, edges)
    of_weights = rarity - edges + rel_entr(edges, rarity)
    # nᵏ/k! exceeds the binomial coefficient, and does not fall to 1 for the whole network.
    choices = sizes * np.log(np.count_nonzero(degrees)) - gammaln(sizes + 1)
    # Rounded, so that the order of a sum does not break a tie.
    return np.asarray(np.round(of_edges + of_weights - choices, 9))


def _rarities(values: Floats) -> Floats:
    """Return, for each value, minus the logarithm of the share that are larger.

    Each value stands for a stretch of shares, longer if it is tied, and takes the mean over that.
    So the mean of all is 1, as for an exponential variable.
    """
    _, which, counts = np.unique(-values, return_inverse=True, return_counts=True)
    shares = np.concatenate([[0], counts.cumsum()]) / len(values)
    return np.asarray(1 + np.diff(entr(shares)) / np.diff(shares))[which]


def _count_at_least(values: Floats, cuts: Floats) -> Integers:
    return len(values) - np.searchsorted(np.sort(values), cuts)
