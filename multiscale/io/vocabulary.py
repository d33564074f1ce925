"""What the usual column names mean."""

import re
from collections.abc import Sequence
from itertools import combinations, product


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


SOURCES = _set(
    "source src from start origin sender send speaker caller bait tail ego citing regulator tf "
    "kinase parent ligand pre subject follower quelle von origen desde"
)
TARGETS = _set(
    "target tgt trg dst dest destination to end receiver receive recipient listener callee prey "
    "head alter cited substrate child receptor post object followee sink ziel nach destino hasta "
    "cible"
)
NODES = _set(
    "node nodes vertex protein gene interactor id name symbol user person actor author character "
    "item entity member partner cell barcode sample orf word station city label index"
)
# What is linked to nodes of another kind, and what to nodes of its own.
THINGS = _set("item movie film product book song artist paper event group club tag plant site drug")
PEERS = SOURCES | TARGETS | _set("friend partner neighbor neighbour contact manager boss reference")
# In order of preference.
WEIGHTS = (
    *("weight", "weights", "combined_score", "stringdb_score", "wt", "w", "gewicht", "poids"),
    *("peso", "value", "score", "confidence", "strength", "similarity", "correlation", "corr"),
    *("count", "counts", "frequency", "freq", "probability", "prob", "n", "interactions"),
    *("amount", "flow", "rating"),
)
AMOUNTS = _set("num number times shared total") | {*WEIGHTS}
# Numbers that are not strengths: times, kinds, identifiers, and measures of remoteness.
TIMES = _set("time timestamp timestep ts date datetime year month week day hour epoch")
NOT_WEIGHTS = TIMES | _set(
    "t created updated since type kind class category layer group relation interaction directed "
    "sign color colour id key index unnamed row suid pmid pubmed taxid label distance dist length "
    "cost rank p pvalue pval padj q qvalue fdr note notes comment pvals pvalues qval qvals qvalues "
    "adjp pcorr bfdr fwer lfdr pep evalue eval dissimilarity distances divergence error err rmsd "
    "rmse kd ki duration latency delay km miles"
)
TOTALS = _set("total totals sum")
ORDINALS = _set("1/2 0/1 one/two a/b x/y u/v i/j s/t")


def words(name: str) -> list[str]:
    """Split a column's name into lower-case words: "#FromNodeId" is from, node and id."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def end_pairs(names: Sequence[str]) -> list[tuple[int, int]]:
    """Return the pairs of columns whose names fit the ends of edges, the likeliest first."""
    split = {i: {*words(name)} for i, name in enumerate(names)}
    # BioGRID has several pairs, and the symbols are the ones that people know.
    split = {i: name for i, name in split.items() if {"official", "symbol"} < name} or split
    sources, targets = (
        [i for i, name in split.items() if name & role and name <= role | NODES][:20]
        for role in (SOURCES, TARGETS)
    )
    of_nodes = [i for i, name in split.items() if name & NODES][:50]
    twins = [(i, j) for i, j in combinations(of_nodes, 2) if are_twins(names[i], names[j])]

    def doubts(pair: tuple[int, int]) -> tuple[int, ...]:
        tail, head = split[pair[0]], split[pair[1]]
        is_usual = tail | head in ({"source", "target"}, {"from", "to"})
        may_be_period, are_unlike = "start" in tail or "end" in head, tail & NODES != head & NODES
        return not is_usual, may_be_period, are_unlike, pair[1] != pair[0] + 1, *pair

    return sorted([*product(sources, targets), *twins], key=doubts)


def end_columns(names: Sequence[str]) -> tuple[int, int] | None:
    return next(iter(end_pairs(names)), None)


def are_twins(first: str, second: str) -> bool:
    """Tell whether two names differ only as ``gene_a`` and ``gene_b``, or ``V1`` and ``V2``."""
    a, b = words(first), words(second)
    differences = [f"{x}/{y}" for x, y in zip(a, b, strict=False) if x != y]
    return len(a) == len(b) and len(differences) == 1 and differences[0] in ORDINALS


def best_weight(names: Sequence[str]) -> int | None:
    """Return the column whose name most clearly says that it is the weight."""
    ranked = []
    for index, name in enumerate(map(words, names)):
        if (whole := "_".join(name)) in WEIGHTS:
            ranked.append((WEIGHTS.index(whole), index))
        elif "weight" in name and NOT_WEIGHTS.isdisjoint(name):
            ranked.append((2, index))
    return min(ranked)[1] if ranked else None


def is_never_weight(name: str) -> bool:
    split = words(name)
    return not split or not NOT_WEIGHTS.isdisjoint([*split, "".join(split)])


def names_no_node(name: str) -> bool:
    """Tell whether a column's name says that it describes the edge, not one of its ends."""
    split = {word for word in words(name) if not word.isdigit()}
    is_detail = split <= (NOT_WEIGHTS - THINGS) | {*WEIGHTS, "edge"}
    return not name.isdigit() and (is_detail or bool(split & TIMES))


def is_column_name(name: str) -> bool:
    """Tell whether a cell is made of words that usually name columns."""
    known, split = PEERS | NODES | THINGS | NOT_WEIGHTS | {*WEIGHTS}, words(name)
    return any(len(word) > 1 for word in split) and known.issuperset(split)
