"""The q-values of any finder's complexes, from its decoys on rewired networks."""

from collections.abc import Sequence

import attrs
import numpy as np

from multiscale.complexes.surprise import own_surprises, rarities
from multiscale.model.arrays import Floats, Integers
from multiscale.model.complex import Complex
from multiscale.model.network import Network

# How much the finder's own opinion counts beside the surprise. Both are logarithms of odds.
SCORE_WEIGHT = 2.0
# False complexes and decoys are both counts of rare events. This many standard deviations of their
# difference are added, so that the rate holds for most lists and not just on average.
MARGIN = 0.75


@attrs.frozen(eq=False)
class Merits:
    """What speaks for each of the complexes found in one network, real or rewired.

    Attributes
    ----------
    surprises
        A random network is expected to hold at most about exp(−surprise) sets of as many nodes
        that are as remarkable. This puts complexes of every size and density on one scale.
        What a complex owes to a more surprising core is left out.
    scores
        The finder's own scores, with −inf for none.
    """

    surprises: Floats
    scores: Floats

    @classmethod
    def of(cls, complexes: Sequence[Complex], network: Network) -> "Merits":
        """Measure complexes in the network in which they were found."""
        scores = np.array([each.score for each in complexes], float)
        surprises = own_surprises([each.members for each in complexes], network)
        return cls(surprises, np.where(np.isnan(scores), -np.inf, scores))


def with_q_values(
    complexes: Sequence[Complex], real: Merits, rewirings: Sequence[Merits]
) -> list[Complex]:
    """Return the complexes with their q-values, the most trustworthy first."""
    surprises = np.concatenate([each.surprises for each in (real, *rewirings)])
    scores = np.concatenate([each.scores for each in (real, *rewirings)])
    # Only the order of the scores is used, among complexes and decoys alike.
    strengths = surprises + SCORE_WEIGHT * rarities(scores)
    n, n_rewirings = len(complexes), len(rewirings)
    order = np.argsort(-strengths[:n], kind="stable")
    cuts = strengths[order]

    decoys = _count_at_least(strengths[n:], cuts)
    margin = MARGIN * np.sqrt(decoys * (n_rewirings + 1))
    # One more rewiring might have given one more decoy, unless a complex is far beyond them all.
    lead = np.maximum(0, surprises[order] - surprises[n:].max(initial=0))
    unseen = np.minimum(1 / n_rewirings, np.exp(-lead))
    rates = ((decoys + margin) / n_rewirings + unseen) / _count_at_least(cuts, cuts)
    q_values = np.minimum.accumulate(rates[::-1])[::-1].clip(np.finfo(float).tiny, 1)
    return [attrs.evolve(complexes[at], q_value=q) for at, q in zip(order, q_values, strict=True)]


def _count_at_least(values: Floats, cuts: Floats) -> Integers:
    return len(values) - np.searchsorted(np.sort(values), cuts)
