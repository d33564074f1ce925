"""The words in which a result explains itself."""

from typing import Any

import attrs

from multiscale.model.wording import counted

AT_EDGE = "+ reaches the end of the sweep, and may last longer."
BEST_BECAUSE = "of the levels, it best combines lasting over scales with keeping edges inside"
NO_BEST = (
    "There is nothing to score. `result.best` is None where a result has no level to use; "
    "`result.advice()` says why."
)
NO_EDGES = "The network has no edges. Check how it was read."
OTHER_METHODS = "To see whether another method finds groups, run `compare`."

# Why a candidate is no level: in brief, and what that says of a network that has no level at all.
# The later a candidate falls, the more it says.
OBJECTIONS = {
    "trivial": (
        "one community, or next to it",
        "The network passes from tiny pieces to one whole, with no stable groups in between. "
        f"{OTHER_METHODS}",
    ),
    "tiny": (
        "most nodes are alone or in pairs",
        "The only groups that hold are single nodes and pairs, as in a network without "
        f"communities. {OTHER_METHODS}",
    ),
    "unsteady": (
        "tries at nearby scales disagree",
        "Each try divides the network differently, as in a random network, a single population, "
        "or one whose groups share no scale. If you expect groups, check the weights and any "
        f"threshold that made the edges. {OTHER_METHODS}",
    ),
    "continuum": (
        "slices of a continuum",
        "The network looks like a continuum, such as a trajectory or a map: it can be cut, but has "
        "no gaps to cut at. Order the nodes instead, as by pseudotime, or take as many slices as "
        "you need from `sweep.nearest`.",
    ),
    "repeat": ("nearly the same as another candidate", OTHER_METHODS),
    "chance": (
        "no better than chance",
        "Its best groups are no better than those of a random network with the same degrees. In a "
        "very small or very sparse network, real groups can be too faint to prove: `candidates` "
        "(--candidates) lists them.",
    ),
}
TOO_FEW_SCALES = (
    "The sweep has too few scales to show what lasts, which says nothing about the network. "
    "Use more scales, over a wider range."
)
# A shorter sweep shows no curve, so each of its partitions is judged on its own.
FEW_SCALES = 12


def levels_found(result: Any) -> str:
    """Say how many levels a result has, and whether they were tested."""
    tested = any(level.p_value is not None for level in result.levels)
    untested = "persistent level" if result.robustness_curve is None else "robust level"
    return counted(len(result.levels), "significant level" if tested else untested)


def summary_of(result: Any, label: str) -> str:
    """Say in a sentence what the method of this label found."""
    if not result.levels:
        return f"{label}: no significant scale was found."
    counts = ", ".join(f"{level.n_communities:,}" for level in result.levels)
    summary = f"{label}: {levels_found(result)}, with {counts} communities."
    if result.best and len(result.levels) > 1:
        summary += f" Use level {result.best_number}, with {result.best.n_communities:,}."
    return summary


def why_no_level(result: Any) -> str:
    """Say why a result has no level, and what to try."""
    if result.network is not None and not result.network.n_edges:
        return NO_EDGES
    if len(result.sweep) < FEW_SCALES and not result.sweep.discrete:
        return TOO_FEW_SCALES
    if result.robustness_curve is None:
        return "No partition passed the rule. `candidates` (--candidates) says why for each."
    met = {candidate.objection for candidate in result.candidates}
    furthest = next((key for key in reversed(OBJECTIONS) if key in met), "trivial")
    return OBJECTIONS[furthest][1]


def why_no_complex(found: Any) -> str:
    """Say why a list of complexes is empty, and what to try."""
    if found.network is None or not found.method:
        return "The list is empty. Check what wrote it."
    if not found.network.n_edges:
        return NO_EDGES
    check = "Check that the right columns were read as ends and weights"
    if found.fdr is not None:
        return (
            "No group is denser than chance would make it, as in a random or very sparse network. "
            f"{check}, and any threshold that made the edges."
        )
    return (
        f"No group is large and dense enough for the method's settings. {check}, then lower those "
        "settings or try another method."
    )


def level_notes(result: Any) -> list[str]:
    """Return what a reader of the table of levels should know about them."""
    notes = []
    for number, level in enumerate(result.levels, 1):
        if level.sharpened:
            own = attrs.evolve(level, partition=result.sweep.partition_at(level.scale))
            notes.append(
                f"Level {number} was sharpened from the {own.n_communities:,} communities "
                f"that {result.sweep.method} finds at that {result.sweep.parameter}."
            )
        if level.conditional is False:
            notes.append(
                f"The p-value of level {number} does not take level {number - 1} as given. "
                "Its links alone are too few or too even to prove these mergers."
            )
    if result.best and result.best.dust is not None and result.best.dust.any():
        notes.append(
            f"Not counted as communities: {counted(int(result.best.dust.sum()), 'node')} "
            "isolated or in tiny components. Tables of nodes give them as `component`."
        )
    return notes
