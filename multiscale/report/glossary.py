"""The terms that reports use, in plain words."""

import re
from collections.abc import Sequence

import attrs

from multiscale.communities.lasting import HOLDS
from multiscale.levels.scoring import MATCH


@attrs.frozen
class Term:
    """A term, its meaning, and a pattern for its other forms."""

    name: str
    meaning: str
    forms: str = ""

    @property
    def anchor(self) -> str:
        """Its id on the page."""
        return "term-" + re.sub(r"\W+", "-", self.name)

    def is_in(self, text: str) -> bool:
        """Whether a text uses it."""
        pattern = "|".join(filter(None, [f"{re.escape(self.name)}s?", self.forms]))
        return bool(re.search(rf"\b({pattern})\b", text, re.IGNORECASE))


def used(terms: Sequence[Term], text: str) -> list[Term]:
    """Return in alphabetical order the terms of a text, and those that their meanings use."""
    found: set[Term] = set()
    while new := {term for term in terms if term not in found and term.is_in(text)}:
        found |= new
        text = " ".join(term.meaning for term in new)
    return sorted(found, key=lambda term: term.name.lower())


def of_scale(parameter: str, methods: str) -> Term:
    """Explain a method's own name for its scale."""
    return Term(parameter, f"The scale of {methods}.")


COMMON = (
    Term("node", "One thing in the network, such as a protein, a cell or a person."),
    Term("edge", "A link between two nodes. It may have a weight, which says how strong it is."),
    Term("arc", "An edge with a direction."),
    Term("degree", "A node's number of edges."),
    Term("component", "A part of the network that no edge joins to the rest."),
    Term("two-mode", "Having two kinds of node, or modes, with edges only between the kinds."),
    Term("signed", "Having negative weights as well as positive ones."),
    Term(
        "rewired",
        "A rewired network is a copy with its edges shuffled, in which each node keeps its "
        "degree. Any group found in it is chance.",
        "rewirings?",
    ),
    Term(
        "Jaccard",
        "How alike two groups are: the members that they share, over all the members of either. "
        "1 means the same members.",
    ),
    Term("seed", "The number that fixes a run's random choices, so that it can be repeated."),
)
LEVELS = (
    *COMMON,
    Term(
        "community",
        "A group of nodes that are more linked to each other than to the rest. Those of a level "
        "are numbered from 0, largest first.",
        "communities",
    ),
    Term("partition", "A division of all the nodes into communities."),
    Term(
        "scale",
        "A method's setting for how coarse its communities are. The range of a level or a "
        "community is the run of scales over which it holds.",
        "resolutions?",
    ),
    Term("sweep", "The partitions at all the scales that were tried, from fine to coarse."),
    Term("try", "One run of the method at one scale. Tries differ by chance.", "tries"),
    Term(
        "level",
        "A partition that holds over a run of scales, and passed the checks under Methods. Levels "
        "are numbered from 1, fine to coarse. The one marked best is the one to use.",
    ),
    Term("candidate", "A partition that was considered as a level.", "verdict"),
    Term("plateau", "A run of scales with nearly the same partition."),
    Term("largest", "As a column, the number of nodes in the largest community."),
    Term(
        "robustness",
        "From 0 to 1, how alike the tries are at and around a scale. It can be compared between "
        "methods and networks.",
        "robust",
    ),
    Term(
        "persistence",
        "How long a partition holds, as a width on the method's axis of scales. It cannot be "
        "compared between methods.",
        "persistent",
    ),
    Term(
        "p-value",
        "The chance that a rewired network has communities this good. A significant level has a "
        "small one. Among very small values, smaller is not better.",
        "significant",
    ),
    Term("agreement", "From 0 to 1, how alike the tries at one scale are."),
    Term(
        "confidence",
        "From 0 to 1, how much a node's community stays the same among the tries around its "
        "level. It ranks nodes, and is no probability.",
    ),
    Term("support", "From 0 to 1, how closely the tries find this very community again."),
    Term(
        "conductance",
        "The share of a community's edge weight that leaves it. Lower is better separated.",
    ),
    Term("most central", "The members with the most edge weight inside their community."),
    Term(
        "lasting community",
        "A community that the tries keep finding, at whatever scale, even where no level holds "
        "it. They are named C1, C2 and so on.",
        "lasting communities|lasts? across scales",
    ),
    Term("life", f"How long a community lasts with a support above {HOLDS:g}. Longer is firmer."),
    Term("tree", "Each community under the smallest one that holds all of it."),
    Term(
        "modularity",
        "The share of the edges that lie inside communities, less the share expected by chance.",
    ),
    Term("consensus", "The partition that keeps together the nodes that most tries do."),
    Term(
        "sharpened",
        "Refitted as a block model, in which each community has its own density, because no one "
        "scale holds all the communities of that level.",
        "block models?",
    ),
    Term("continuum", "A network that changes gradually, with no gaps between groups."),
    Term(
        "truth",
        "The known labels that were given for comparison. As a column, which set of them is "
        "nearest, counted from 1.",
        "known (labels|levels?)",
    ),
    Term("ARI", "Adjusted Rand index: 1 for equal partitions, and about 0 for unrelated ones."),
    Term("NMI", "Normalised mutual information of two partitions, from 0 to 1 for equal ones."),
    Term("AMI", "The NMI, corrected so that unrelated partitions get about 0."),
    Term("NVI", "Normalised variation of information: from 0 for equal partitions to 1."),
    Term(
        "level F1",
        "From 0 to 1, whether a method found the known levels and no others. It is the harmonic "
        f"mean of precision and recall, where levels match at an ARI of {MATCH:g} or more.",
        "F1",
    ),
    Term(
        "also found by",
        f"The other methods that have much the same level, with an ARI of {MATCH:g} or more.",
        "much the same level",
    ),
    Term("seconds", "How long the method ran."),
)
COMPLEXES = (
    *COMMON,
    Term(
        "complex",
        "A group of densely linked nodes, such as proteins that work together. Complexes may "
        "overlap, and lie in each other. Predictions are named C1, C2 and so on, best first.",
        "complexes|predictions?",
    ),
    Term(
        "q-value",
        "The share of chance complexes to expect among this one and all that rank above it. "
        "Lower is more trustworthy.",
        "false discovery rate",
    ),
    Term("p-value", "The method's own estimate of the chance of so cohesive a group."),
    Term("score", "Of a complex, the method's own measure of it. Higher is better."),
    Term("density", "The mean edge weight over all pairs of members; a missing edge counts as 0."),
    Term("resolution", "A setting for how dense a group must be."),
    Term("tree", "Each complex under its parent: the smallest one that holds all its members."),
    Term(
        "known complex",
        "A complex of the reference, the list given for comparison. One without a name goes by "
        "its number in that list.",
        "known complexes|reference",
    ),
    Term(
        "best match",
        "The known complex with the highest Jaccard index, however low. Shared members are in "
        "both, missing ones only in the known complex, and extra ones only in the prediction.",
        "best prediction",
    ),
    Term("on a rewired copy", "How many complexes the method reports where all are chance."),
    Term("recall_c", "The share of the scored known complexes that a prediction matches."),
    Term("precision_c", "The share of the predictions that match a known complex."),
    Term("recall_p", "The share of the known complexes' members that their matches hold."),
    Term("precision_p", "The share of the predictions' members that their matches hold."),
    Term(
        "total",
        "recall_c, precision_c, recall_p and precision_p added up, from 0 to 4. It punishes false "
        "predictions.",
    ),
    Term("overlap score", "The square of two groups' shared members, over both their sizes."),
    Term("fraction_matched", "The share of the known complexes matched, by the overlap score."),
    Term("sensitivity", "How much of each known complex its best prediction covers."),
    Term("ppv", "Positive predictive value: how far each prediction keeps to one known complex."),
    Term("accuracy", "The geometric mean of sensitivity and ppv."),
    Term(
        "mmr",
        "Maximum matching ratio: the mean overlap score of the known complexes, when each is "
        "paired with a different prediction.",
    ),
    Term(
        "composite",
        "fraction_matched, accuracy and mmr added up, from 0 to 3. It rewards coverage.",
    ),
)
