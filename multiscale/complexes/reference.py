"""Known complexes, put in a network's own names and cut down to what it could show."""

from collections.abc import Collection, Hashable, Iterable, Sequence

import attrs

from multiscale.errors import MultiscaleError
from multiscale.io.groups.matching import LEAST_SHARED, meanings
from multiscale.model.complex import Complex, Complexes, distinct, nodes_of

# The convention of Nepusz, Yu and Paccanaro (2012).
LEAST_SIZE, MOST_SIZE = 3, 100
# Fewer predicted proteins than this may all be wrong by chance.
ENOUGH_TO_JUDGE = 10


@attrs.frozen(kw_only=True)
class Coverage:
    """How much of a reference is in the network.

    Attributes
    ----------
    n_complexes, n_kept
        The reference's complexes, and how many distinct ones were scored.
    n_proteins, n_in_network
        The reference's proteins, and how many of them the network has; None without a network.
    """

    n_complexes: int
    n_kept: int
    n_proteins: int
    n_in_network: int | None

    def __str__(self) -> str:
        kept = f"Reference: {self.n_kept:,} of {self.n_complexes:,} complexes scored"
        if self.n_in_network is None:
            return f"{kept}, in full since no network was given"
        return f"{kept}; {self.n_in_network:,} of {self.n_proteins:,} proteins are in the network"


def renamed(complexes: Sequence[Complex], nodes: Collection[Hashable]) -> list[Complex]:
    """Return the complexes with their members renamed to nodes, where they mean one."""
    meant = meanings(nodes_of(complexes), nodes)
    return [attrs.evolve(c, members=[meant.get(x, x) for x in c.members]) for c in complexes]


@attrs.frozen
class Reference:
    """The distinct complexes to score against."""

    complexes: Complexes
    coverage: Coverage
    nodes: frozenset[Hashable]

    @classmethod
    def within(cls, known: Complexes, nodes: Collection[Hashable]) -> "Reference":
        """Keep what a network has of each complex, if that is enough of it."""
        nodes = frozenset(nodes)
        whole = renamed(known, nodes)
        proteins = _proteins(whole)
        _require_shared(proteins, "reference", nodes, "network")
        parts = [attrs.evolve(each, members=each.members & nodes) for each in whole]
        kept = distinct(
            part
            for part, each in zip(parts, whole, strict=True)
            if max(LEAST_SIZE, len(each) / 2) <= len(part) <= MOST_SIZE
        )
        coverage = Coverage(
            n_complexes=len(known),
            n_kept=len(kept),
            n_proteins=len(proteins),
            n_in_network=len(proteins & nodes),
        )
        if not kept:
            raise MultiscaleError(
                f"No reference complex has {LEAST_SIZE} to {MOST_SIZE} members, and at least half "
                f"of its members, in the network. {coverage}. Use a reference for this network."
            )
        return cls(attrs.evolve(known, complexes=kept), coverage, nodes)

    @classmethod
    def beside(cls, known: Complexes, predicted: frozenset[Hashable]) -> "Reference":
        """Keep every complex whole, for want of a network."""
        kept = distinct(renamed(known, predicted))
        proteins = _proteins(kept)
        if len(predicted) >= ENOUGH_TO_JUDGE:
            _require_shared(proteins, "reference", predicted, "predictions")
        coverage = Coverage(
            n_complexes=len(known), n_kept=len(kept), n_proteins=len(proteins), n_in_network=None
        )
        return cls(attrs.evolve(known, complexes=kept), coverage, predicted)

    def in_own_names(self, predicted: Sequence[Complex]) -> list[Complex]:
        """Return predictions in the network's names, or refuse those from another network."""
        translated = renamed(predicted, self.nodes)
        _require_shared(nodes_of(translated), "predictions", self.nodes, "network")
        return translated


def _proteins(reference: Iterable[Complex]) -> frozenset[Hashable]:
    if proteins := nodes_of(reference):
        return proteins
    raise MultiscaleError("The reference has no complexes. Give at least one.")


def _require_shared(
    ours: frozenset[Hashable], our_side: str, theirs: frozenset[Hashable], their_side: str
) -> None:
    shared = len(ours & theirs)
    if shared < LEAST_SHARED * min(len(ours), len(theirs)):
        raise MultiscaleError(
            f"Only {shared:,} of the {len(ours):,} names in the {our_side} are in the "
            f"{their_side}. Names in the {our_side}: {Complex(ours - theirs).listing(4)} "
            f"Names in the {their_side}: {Complex(theirs - ours).listing(4)} "
            "Use one organism and one kind of identifier on both sides; for a table such as "
            "CORUM's, choose them with `organism` and `identifiers`."
        )
