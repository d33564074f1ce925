"""The default rule: keep the plateaus that beat chance, given the levels on either side."""

from collections.abc import Callable

import attrs

from multiscale.model.arrays import Labels
from multiscale.model.contingency import Contingency
from multiscale.model.network import Network
from multiscale.model.partition import Partition
from multiscale.model.result import Candidate
from multiscale.model.sweep import Sweep
from multiscale.selection.candidates import drop, keep, triviality
from multiscale.selection.plateaus import FEW_SCALES, TOLERANCE, Plateau, find_plateaus, objection
from multiscale.selection.sharpening import sharpen
from multiscale.selection.significance import Tester, Verdict
from multiscale.selection.tree import Distances

# The first level must beat the first over the number of plateaus, later ones the second over
# their rank. So a network without communities seldom gets any level.
FIRST_THRESHOLD, LATER_THRESHOLD = 0.01, 0.05
# Beside a level that is this many times stronger, a plateau this close is only its frayed edge.
FRINGE_RATIO, FRINGE_TOLERANCE = 3, 0.33
# Rewiring among this few communities is too constrained to show that a merger is real.
FEW_COMMUNITIES = 5
# Sharpening that ends at a lower ARI than this has left the plateau, and is undone. The bar is
# higher where it multiplied the communities, as it does in networks with geometry.
LEAST_LIKENESS, LEAST_LIKENESS_SPLITTING, SPLITTING = 0.45, 0.7, 1.5


@attrs.define(eq=False)
class Trial:
    """A plateau on its way to a verdict."""

    plateau: Plateau
    partition: Partition
    threshold: float = 1.0
    p_value: float | None = None
    objection: str | None = None


@attrs.define
class Hierarchy:
    """The levels accepted so far, against which each plateau is judged."""

    sweep: Sweep
    measure: Callable[[Labels, Labels], float]
    tester: Tester | None
    accepted: list[Trial] = attrs.Factory(list)

    def neighbours(self, trial: Trial) -> tuple[Trial | None, Trial | None]:
        """Return the nearest accepted level on the finer side, and that on the coarser."""
        ordered = sorted({*self.accepted, trial}, key=lambda each: each.plateau.centre)
        padded = [None, *ordered, None]
        place = padded.index(trial)
        return padded[place - 1], padded[place + 1]

    def judge(self, trial: Trial) -> None:
        """Accept a plateau, or record the objection to it, given the other accepted levels."""
        trial.objection = self._objection(trial)
        if trial in self.accepted and trial.objection:
            self.accepted.remove(trial)
        elif trial not in self.accepted and not trial.objection:
            self.accepted.append(trial)

    def review(self) -> None:
        """Judge each level again, weakest first, until all stand given the others."""
        count = 0
        while count != len(self.accepted):
            count = len(self.accepted)
            for trial in sorted(self.accepted, key=lambda each: each.plateau.strength):
                self.judge(trial)

    def _objection(self, trial: Trial) -> str | None:
        finer, coarser = self.neighbours(trial)
        for other in filter(None, (finer, coarser)):
            fringe = FRINGE_RATIO * trial.plateau.strength < other.plateau.strength
            apart = FRINGE_TOLERANCE if fringe else TOLERANCE
            if self.measure(trial.partition.labels, other.partition.labels) <= apart:
                return "nearly the same as a neighbouring level"
        if self.tester is None:
            return None
        labels, parents = trial.partition.labels, coarser.partition.labels if coarser else None
        verdict = self.tester(labels, finer.partition.labels if finer else None, parents)
        if verdict.p_value > trial.threshold and finer and self._too_tight(trial, finer, verdict):
            verdict = self.tester(labels, None, parents)
        trial.p_value = verdict.p_value
        if verdict.p_value <= trial.threshold:
            return None
        context = ", given the other levels" if finer or coarser else ""
        return f"no better than chance{context} (p above {trial.threshold:.2g})"

    def _too_tight(self, trial: Trial, finer: Trial, verdict: Verdict) -> bool:
        """Whether a merger may be real although the finer level leaves the null too little room."""
        extra_components = self.sweep.network.n_components - 1 if self.sweep.network else 0
        few = finer.partition.n_communities - extra_components <= FEW_COMMUNITIES
        return few and (verdict.excess > 0 or trial.plateau.strength > finer.plateau.strength)


def default_rule(
    sweep: Sweep, distances: Distances, tester: Tester | None, seed: int
) -> list[Candidate]:
    """Return every plateau, fine to coarse, as a level or with the reason why it is none."""
    trials = [
        Trial(plateau, plateau.candidate.partition, objection=objection(sweep, plateau))
        for plateau in find_plateaus(sweep, distances)
    ]
    hopeful = [trial for trial in trials if not trial.objection]
    hierarchy = Hierarchy(sweep, distances.measure, tester)
    for rank, trial in enumerate(hopeful, 1):
        first = not hierarchy.accepted
        trial.threshold = FIRST_THRESHOLD / len(hopeful) if first else LATER_THRESHOLD / rank
        hierarchy.judge(trial)

    # Another tool's partitions, and those at a few chosen scales, are reported as they came.
    is_own = not sweep.imported and len(sweep) >= FEW_SCALES
    if is_own and sweep.network is not None and not sweep.network.signed:
        for trial in sorted(hierarchy.accepted, key=lambda each: -each.plateau.centre):
            if trial.plateau.ragged:
                _sharpen(sweep, sweep.network, trial, hierarchy.neighbours(trial)[1], seed)

    # A level accepted early may owe its significance to one that was accepted later.
    rejected = [trial for trial in hopeful if trial.objection]
    hierarchy.review()
    # And one that has now gone may have kept a better one out.
    if len(hierarchy.accepted) + len(rejected) < len(hopeful):
        for trial in rejected:
            hierarchy.judge(trial)
        hierarchy.review()
    trials.sort(key=lambda trial: trial.plateau.centre)
    return [_outcome(sweep, trial) for trial in trials]


def _sharpen(
    sweep: Sweep, network: Network, trial: Trial, coarser: Trial | None, seed: int
) -> None:
    parents = coarser.partition.labels if coarser else network.components
    sharp = Partition(sharpen(network, trial.partition.labels, parents, seed), sweep.nodes)
    likeness = Contingency.between(sharp.labels, trial.partition.labels).ari()
    splits = sharp.n_communities > SPLITTING * trial.partition.n_communities
    needed = LEAST_LIKENESS_SPLITTING if splits else LEAST_LIKENESS
    dissolved = Contingency.between(sharp.labels, parents).ari() >= 1 - TOLERANCE
    if likeness >= needed and not dissolved and not triviality(sweep, sharp):
        trial.partition = sharp


def _outcome(sweep: Sweep, trial: Trial) -> Candidate:
    candidate = attrs.evolve(trial.plateau.candidate, p_value=trial.p_value)
    if trial.objection:
        return drop(candidate, trial.objection)
    reason = "persistent" if trial.p_value is None else "persistent and significant"
    if trial.p_value is not None and len(sweep) < FEW_SCALES:
        reason = "significant"
    sharpened = trial.partition != candidate.partition
    if sharpened:
        reason += f"; sharpened from {candidate.n_communities:,} communities"
    return keep(sweep, attrs.evolve(candidate, partition=trial.partition), reason, sharpened)
