"""How levels and lasting communities were selected, in words for a methods section."""

from collections.abc import Callable, Sequence

from multiscale.communities import lasting
from multiscale.model.result import Result
from multiscale.model.verdicts import FEW_SCALES
from multiscale.selection import curve, default, paper, peak, ties

Cite = Callable[[str], str]

SELECTION_PAPER = (
    "Jiao Q, Jin Y (2019). Selection of significant community structure based on network "
    "partition-based cluster. Journal Européen des Systèmes Automatisés 52, 35–41. "
    "doi:10.18280/jesa.520105"
)
BARBER = (
    "Barber MJ (2007). Modularity and community detection in bipartite networks. Physical Review "
    "E 76, 066102."
)
UNTESTED = "Without a network's edges, no test against chance was made."


def selection(results: Sequence[Result], cite: Cite) -> str:
    """Describe how the levels were selected. What holds for several results is said once."""
    sentences = [each for result in results for each in _sentences(result, cite)]
    if any(level.sharpened for result in results for level in result.levels):
        sentences.append(
            "Where no one scale held all the communities of a level, it was sharpened: refitted "
            "as a block model inside the next coarser level."
        )
    return " ".join(dict.fromkeys(sentences))


def lasting_communities() -> str:
    """Describe how the tree of communities was made."""
    return (
        "A single community's support at a scale was its mean Jaccard index with the most similar "
        f"community of each try. Its life was the support above {lasting.HOLDS:g}, rescaled to 1 "
        f"and integrated over the scales. A community lasted if it had {lasting.FEWEST} nodes or "
        f"more and a life of {lasting.LEAST_LIFE:g} + {lasting.CLUMPING:g}·√s/n, for n nodes and a "
        "share s of their edge weight that leaves it; one of a robust level needed a life of "
        f"{lasting.LEAST_LIFE / 2:g}. Those that nest or lie apart were arranged in a tree."
    )


def _sentences(result: Result, cite: Cite) -> list[str]:
    metric = "the adjusted Rand index" if result.metric == "ari" else result.metric.upper()
    authors = f"Jiao and Jin{cite(SELECTION_PAPER)}"
    if result.rule == "paper":
        return [
            f"Levels were selected by the rule of {authors}: neighbouring scales were clustered by "
            f"{metric} between their partitions, and a cluster was kept if it covered at least "
            f"{paper.LEAST_SHARE:.0%} of the scales.",
            "This rule makes no test against chance.",
        ]
    tested = bool(result.network and result.network.n_edges)
    if result.robustness_curve is None:
        return _by_plateaus(metric, authors, tested)
    sentences = [
        f"Levels were selected by comparing partitions across scales, building on {authors}.",
        *_peaks(result, metric, tested),
        *_checks(result, tested),
    ]
    if result.network and result.network.modes is not None:
        sentences.append(
            f"Modularity took Barber's form for two modes{cite(BARBER)}, and rewiring kept the "
            "modes apart."
        )
    return sentences


def _peaks(result: Result, metric: str, tested: bool) -> list[str]:
    if tested and len(result.sweep) < FEW_SCALES and not result.sweep.discrete:
        return [
            f"In a sweep of fewer than {FEW_SCALES} scales, each scale was a candidate, and its "
            f"robustness was its likeness ({metric}) to fresh optimisations of modularity."
        ]
    weighed = ", weighted by the edges kept inside communities" if tested else ""
    sentences = [
        f"Robustness at a scale was the mean likeness ({metric}) of partitions up to "
        f"{curve.GAPS[-2]:g} apart on the logarithmic axis of scales.",
        f"The candidates were the peaks in the likeness of partitions {curve.GAPS[1]:g} to "
        f"{curve.GAPS[-1]:g} apart{weighed}, with a prominence of {curve.PROMINENCE:.0%} of the "
        f"highest or more, and any much finer peak of robustness that reached {peak.FIRM:g}.",
        "Each was represented by the consensus of the partitions around its peak.",
    ]
    if tested and result.sweep.all_tries is None:
        sentences.append(
            "With one partition at each scale, a candidate's robustness was capped by that of "
            "fresh optimisations of modularity."
        )
    return sentences


def _checks(result: Result, tested: bool) -> list[str]:
    screening = (
        f"A candidate needed a robustness of {peak.ROBUST:g}, rising to {peak.FIRM:g} for "
        f"small communities, and at least half of the nodes in communities of {ties.LEAST_SIZE} or "
        f"more; of two with a likeness of {peak.SAME:g} or more, or down to {peak.ROBUST:g} for a "
        "passing one, one was kept."
    )
    if not tested:
        return [screening, UNTESTED, "The level that lasted best was recommended."]
    return [
        screening,
        "One whose borders were those of a continuum was dropped, unless they marked a gap: "
        f"their sharpness, times the likeness of partitions {curve.GAPS[-1]:g} apart, had to reach "
        f"{default.LEAST_GAP:g}.",
        "The rest were levels if their modularity beat that of rewired networks with the same "
        f"degrees at p ≤ {result.significance:g}, given the neighbouring levels.",
        "The level that best combined lasting over scales with keeping edges inside communities "
        "was recommended, without regard to any labels.",
    ]


def _by_plateaus(metric: str, authors: str, tested: bool) -> list[str]:
    """Describe the rule behind results in saved format 1. Its thresholds can no longer change."""
    test = (
        "It was a level if it beat rewired networks with the same degrees, given the levels on "
        "either side of it: the first at p ≤ 0.01 over the number of plateaus tested, and later "
        "ones at 0.05 over their rank."
    )
    return [
        f"Neighbouring scales whose partitions differed by at most 0.2 in {metric} were joined "
        f"into plateaus, building on {authors}.",
        "A plateau had to be persistent and, where there were several tries, to have an agreement "
        "of 0.6, corrected for chance.",
        test if tested else UNTESTED,
    ]
