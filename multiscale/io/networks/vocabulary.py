"""What the usual column names mean."""

import re
from collections.abc import Sequence
from itertools import combinations, product


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


SOURCES = _set(
    "source src from start origin sender bait tail ego citing regulator tf parent ligand pre "
    "subject follower quelle von origen desde"
)
TARGETS = _set(
    "target tgt trg dst dest destination to end receiver recipient prey head alter cited child "
    "receptor post object followee sink ziel nach destino hasta cible"
)
NODES = _set(
    "node nodes vertex protein gene interactor id name symbol user person actor author character "
    "item entity member partner cell barcode sample orf word station city label index"
)
# In order of preference.
WEIGHTS = (
    *("weight", "weights", "combined_score", "wt", "w", "gewicht", "poids", "peso", "value"),
    *("score", "confidence", "strength", "similarity", "correlation", "corr", "count", "counts"),
    *("frequency", "freq", "probability", "prob", "n", "interactions", "amount", "flow"),
)
# Numbers that are not strengths: times, kinds, identifiers, and measures of remoteness.
NOT_WEIGHTS = _set(
    "time timestamp timestep t ts date datetime year month week day hour epoch created updated "
    "since type kind class category layer group relation interaction directed sign color colour "
    "id key index unnamed row pmid pubmed taxid label distance dist length cost rank p pvalue "
    "pval padj q qvalue fdr note notes comment pvals pvalues qval qvals qvalues adjp pcorr bfdr "
    "fwer lfdr pep evalue eval dissimilarity distances divergence error err rmsd rmse kd ki "
    "duration latency delay km miles"
)
LABELS = _set(
    "label labels community communities cluster clusters clustering group module class level "
    "partition truth membership leiden louvain res resolution gamma scale"
)
ORDINALS = {
    ("1", "2"), ("0", "1"), ("one", "two"),
    ("a", "b"), ("x", "y"), ("u", "v"), ("i", "j"), ("s", "t"),
}  # fmt: skip


def words(name: str) -> list[str]:
    """Split a column's name into lower-case words.

    Examples
    --------
    >>> words("#FromNodeId"), words("protein1")
    (['from', 'node', 'id'], ['protein', '1'])
    """
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def end_pairs(names: Sequence[str]) -> list[tuple[int, int]]:
    """Return the pairs of columns whose names fit the ends of edges, the likeliest first."""
    split = [words(name) for name in names[:200]]
    # BioGRID has several pairs, and the symbols are the ones that people know.
    official = [i for i, name in enumerate(split) if name[:2] == ["official", "symbol"]]
    if len(official) == 2:
        return [(official[0], official[1])]
    sources, targets = (
        [i for i, name in enumerate(split) if {*name} & role and {*name} <= role | NODES]
        for role in (SOURCES, TARGETS)
    )
    of_nodes = [i for i, name in enumerate(split) if NODES.intersection(name)]
    twins = [pair for pair in combinations(of_nodes, 2) if are_twins(*(names[i] for i in pair))]

    def doubts(pair: tuple[int, int]) -> tuple[int, ...]:
        tail, head = ({*split[index]} for index in pair)
        may_be_period = "start" in tail or "end" in head
        is_usual = is_usual_pair(*(names[index] for index in pair))
        are_unlike = tail & NODES != head & NODES
        return not is_usual, may_be_period, are_unlike, pair[1] != pair[0] + 1, *pair

    return sorted([*product(sources, targets), *twins], key=doubts)


def end_columns(names: Sequence[str]) -> tuple[int, int] | None:
    """Return the two columns whose names most clearly say that they hold the ends of edges."""
    return next(iter(end_pairs(names)), None)


def is_usual_pair(first: str, second: str) -> bool:
    """Tell whether two names are the very ones that most edge lists give their ends."""
    return (first.lower(), second.lower()) in (("source", "target"), ("from", "to"))


def are_twins(first: str, second: str) -> bool:
    """Tell whether two names differ only as ``gene_a`` and ``gene_b``, or ``V1`` and ``V2``."""
    a, b = words(first), words(second)
    differences = [pair for pair in zip(a, b, strict=False) if pair[0] != pair[1]]
    return len(a) == len(b) and len(differences) == 1 and differences[0] in ORDINALS


def best_weight(names: Sequence[str]) -> int | None:
    """Return the column whose name most clearly says that it is the weight."""
    ranked = []
    for index, name in enumerate(map(words, names)):
        if (whole := "_".join(name)) in WEIGHTS:
            ranked.append((WEIGHTS.index(whole), index))
        elif "weight" in name and not NOT_WEIGHTS.intersection(name):
            ranked.append((2, index))
    return min(ranked)[1] if ranked else None


def names_amount(name: str) -> bool:
    """Tell whether a column's name says that it counts or scores something."""
    return not {*WEIGHTS, "num", "number", "times", "shared", "total"}.isdisjoint(words(name))


def is_biogrid(names: Sequence[str]) -> bool:
    """Tell whether a header is BioGRID's."""
    return any("biogrid" in name.lower() for name in names)


def is_never_weight(name: str) -> bool:
    """Tell whether a column's name says that it is something other than a strength."""
    split = words(name)
    return not split or not NOT_WEIGHTS.isdisjoint([*split, "".join(split)])


def names_no_node(name: str) -> bool:
    """Tell whether a column's name says that it describes the edge, not one of its ends."""
    split = [word for word in words(name) if not word.isdigit()]
    return not name.isdigit() and (NOT_WEIGHTS | {*WEIGHTS, "edge"}).issuperset(split)


def names_nodes(name: str) -> bool:
    """Tell whether a column's name says that it identifies nodes, as ``cell_id`` does."""
    return name == "Unnamed: 0" or (
        bool(words(name)) and (NODES - {"label"}).issuperset(words(name))
    )


def names_labels(name: str) -> bool:
    """Tell whether a column's name says that it holds communities: ``leiden_0.5``, or ``0.5``."""
    return not LABELS.isdisjoint(words(name)) or re.fullmatch(r"\d*\.\d+", name) is not None


def is_column_name(name: str) -> bool:
    """Tell whether a cell is made of words that usually name columns."""
    known = SOURCES | TARGETS | NODES | NOT_WEIGHTS | {*WEIGHTS}
    split = words(name)
    return any(len(word) > 1 for word in split) and known.issuperset(split)


def direction_column(names: Sequence[str], columns: Sequence[Sequence[str]]) -> int | None:
    """Return Gephi's column "Type", which says whether each edge is directed."""
    for index, (name, cells) in enumerate(zip(names, columns, strict=False)):
        if words(name) == ["type"] and {c.lower() for c in cells} <= {"directed", "undirected", ""}:
            return index
    return None
