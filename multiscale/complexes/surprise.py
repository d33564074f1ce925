"""How unlikely a set of nodes is in a random network with the same degrees and weights."""

from collections.abc import Hashable, Sequence

import numpy as np
from scipy.special import entr, gammaln, rel_entr

from multiscale.model.arrays import Floats, Sparse
from multiscale.model.complex import Overlaps, membership_of
from multiscale.model.network import Network
from multiscale.optimize.inside import inside_weights


def own_surprises(groups: Sequence[frozenset[Hashable]], network: Network) -> Floats:
    """Return each group's surprise, less that of a core to which it adds nothing surprising.

    A real complex with a few chance neighbours beats every decoy, but is no further discovery.
    """
    chance, members = _Chance(network), membership_of(groups, network.nodes)
    tallies = chance.tallies(members)
    surprises = chance.surprises(tallies)

    strong = np.flatnonzero(surprises > 0)
    pairs = Overlaps.between(groups, [groups[at] for at in strong.tolist()])
    wholes, cores, sizes = pairs.rows, strong[pairs.columns], pairs.row_sizes
    holds_most = (2 * pairs.shared > sizes[cores]) & (sizes[wholes] > sizes[cores])
    around = holds_most & (surprises[cores] > surprises[wholes])
    wholes, cores = wholes[around], cores[around]
    added = tallies[:, wholes] - chance.tallies(members[wholes].multiply(members[cores]))
    padded = chance.surprises(added) <= 0
    borrowed = np.zeros(len(groups))
    np.maximum.at(borrowed, wholes[padded], surprises[cores[padded]])
    return surprises - borrowed


def rarities(values: Floats) -> Floats:
    """Return, for each value, minus the logarithm of the share that are larger.

    Each value stands for a stretch of shares, longer if it is tied, and takes the mean over that.
    So the mean of all is 1, as for an exponential variable.
    """
    _, which, counts = np.unique(-values, return_inverse=True, return_counts=True)
    shares = np.concatenate([[0], counts.cumsum()]) / len(values)
    return np.asarray(1 + np.diff(entr(shares)) / np.diff(shares))[which]


class _Chance:
    """Joins two nodes in proportion to the product of their degrees, with any of the weights."""

    def __init__(self, network: Network) -> None:
        adjacency = network.undirected().adjacency
        self._edges, self._rarities = adjacency.astype(bool), adjacency.copy()
        self._rarities.data = rarities(adjacency.data)
        self._degrees = np.diff(adjacency.indptr).astype(float)

    def tallies(self, members: Sparse) -> Floats:
        """Return rows of the groups' sizes, pairs, edges, expected edges and summed rarities."""
        sizes, degrees = members.sum(axis=1), self._degrees
        edges, rarity = (
            inside_weights(matrix, members).sum(axis=1) / 2
            for matrix in (self._edges, self._rarities)
        )
        products = (members @ degrees) ** 2 - members @ degrees**2
        expected = products / (degrees.sum() ** 2 - degrees @ degrees) * degrees.sum() / 2
        return np.array([sizes, sizes * (sizes - 1) / 2, edges, expected, rarity])

    def surprises(self, tallies: Floats) -> Floats:
        """Add up Chernoff's bounds for the edges and their weights, less the choice of members."""
        sizes, pairs, edges, expected, rarity = tallies
        expected, rarity = np.minimum(expected, edges), np.maximum(rarity, edges)
        of_edges = rel_entr(edges, expected) + rel_entr(pairs - edges, pairs - expected)
        of_weights = rarity - edges + rel_entr(edges, rarity)
        # nᵏ/k! exceeds the binomial coefficient, and does not fall to 1 for the whole network.
        choices = sizes * np.log(np.count_nonzero(self._degrees)) - gammaln(sizes + 1)
        # Rounded, so that the order of a sum does not break a tie.
        return np.asarray(np.round(of_edges + of_weights - choices, 9))
