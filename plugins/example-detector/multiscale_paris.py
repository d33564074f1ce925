"""Paris (Bonald, Charpentier, Galland and Hollocou 2018) as a multiscale detector."""

import heapq
from typing import ClassVar, Literal

import attrs

import multiscale as ms


@attrs.frozen
class Paris:
    """Merge the two most attracted clusters while their attraction is at least gamma."""

    name: ClassVar[str] = "paris"
    axis: ClassVar[ms.Axis] = ms.Axis.shrinking("gamma")
    abilities: ClassVar[ms.Abilities] = ms.Abilities(weighted=True)

    prior: Literal["degree", "uniform"] = ms.option(
        default="degree", help="Whether a node's mass follows its degree, or all are equal."
    )

    def prepare(self, network):
        n, shares = network.n_nodes, network.adjacency / network.adjacency.sum()
        masses = shares.sum(axis=1).tolist() if self.prior == "degree" else [1 / n] * n
        links = {node: {} for node in range(n)}
        for (a, b), share in shares.todok().items():
            links[a][b] = share
        return Dendrogram(n, list(merges(links, masses)))


def merges(links, masses):
    """Yield (attraction, a, b), strongest first. Each merged cluster takes the next number."""

    def pairs(a):
        return [(-share / masses[a] / masses[b], a, b) for b, share in links[a].items() if b < a]

    queue = sorted(pair for node in links for pair in pairs(node))
    while queue:
        negated, a, b = heapq.heappop(queue)
        if a not in links or b not in links:
            continue
        yield -negated, a, b
        new, joined = len(masses), {}
        masses.append(masses[a] + masses[b])
        for old in (a, b):
            for other, share in links.pop(old).items():
                if other not in (a, b):
                    del links[other][old]
                    joined[other] = links[other][new] = joined.get(other, 0) + share
        links[new] = joined
        for pair in pairs(new):
            heapq.heappush(queue, pair)


@attrs.frozen
class Dendrogram:
    """Every merge, found once and then cut at any scale."""

    n_nodes: int
    merges: list

    def partition(self, scale, rng):
        labels = list(range(self.n_nodes + len(self.merges)))
        for new, (attraction, a, b) in reversed(list(enumerate(self.merges, self.n_nodes))):
            if attraction >= scale:
                labels[a] = labels[b] = labels[new]
        return labels[: self.n_nodes]


@ms.hookimpl
def multiscale_detectors():
    return [Paris]
