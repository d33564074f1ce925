"""The kernel that lets a node belong to several communities in part: a mean-field update."""

import numpy as np

from multiscale.optimize.compiling import Array, kernel
from multiscale.optimize.graph import Graph

# A node keeps this many of its likeliest communities.
SLOTS = 4


@kernel
def update_shares(
    graph: Graph, choices: Array, shares: Array, rewards: Array, penalties: Array
) -> Array:
    """Give each node in turn its chance of being in each community, given all the others.

    A node's `choices` are communities, likeliest first, and `shares` their chances. In community c
    an edge earns ``rewards[c]``, and each unit of the null costs ``penalties[c]``. Returns the
    flow inside each community.
    """
    starts, neighbours, flows, masses = graph
    n, k = len(choices), len(rewards)
    totals, sizes, inside = np.zeros(k), np.zeros(k), np.zeros(k)
    for node in range(n):
        for slot in range(SLOTS):
            totals[choices[node, slot]] += masses[node] * shares[node, slot]
            sizes[choices[node, slot]] += shares[node, slot]
    link, touched, scores = np.zeros(k), np.empty(k + 1, np.int64), np.empty(SLOTS)
    for node in range(n):
        n_touched = 0
        for edge in range(starts[node], starts[node + 1]):
            other = neighbours[edge]
            for slot in range(SLOTS):
                if shares[other, slot] == 0:
                    break
                touched[n_touched] = choices[other, slot]
                before = link[choices[other, slot]]
                link[choices[other, slot]] += flows[edge] * shares[other, slot]
                n_touched += before == 0 and link[choices[other, slot]] > 0
        if not n_touched:
            continue
        for slot in range(SLOTS):
            totals[choices[node, slot]] -= masses[node] * shares[node, slot]
            sizes[choices[node, slot]] -= shares[node, slot]
            scores[slot] = -np.inf
        for label in touched[:n_touched]:
            score = link[label] * rewards[label] - masses[node] * totals[label] * penalties[label]
            _insert(choices[node], scores, label, score + np.log(max(sizes[label], 0) + 0.5))
        _normalise(shares[node], scores)
        for slot in range(SLOTS):
            label, share = choices[node, slot], shares[node, slot]
            totals[label] += masses[node] * share
            sizes[label] += share
            inside[label] += link[label] * share
        for label in touched[:n_touched]:
            link[label] = 0
    return inside


@kernel
def _insert(choices: Array, scores: Array, label: int, score: float) -> None:
    """Put a community in its place among the best, if it is one of them."""
    slot = SLOTS
    while slot and score > scores[slot - 1]:
        slot -= 1
        if slot + 1 < SLOTS:
            choices[slot + 1], scores[slot + 1] = choices[slot], scores[slot]
        choices[slot], scores[slot] = label, score


@kernel
def _normalise(shares: Array, scores: Array) -> None:
    """Turn log-likelihoods, the greatest first, into chances. Negligible ones become 0."""
    total = 0.0
    for slot in range(SLOTS):
        gap = scores[slot] - scores[0]
        shares[slot] = np.exp(gap) if gap > -6 else 0
        total += shares[slot]
    for slot in range(SLOTS):
        shares[slot] /= total
