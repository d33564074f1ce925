"""The one rule by which a name finds its node."""

import re
import unicodedata
from collections.abc import Collection, Hashable, Sequence

import numpy as np

from multiscale.errors import MultiscaleError
from multiscale.model.arrays import Integers

# With less than this share of the shorter list in the other, their names are of two kinds.
LEAST_SHARED = 0.05


def folded(name: Hashable) -> str:
    """Return what a name's different typings share: Zoë and ZOË, or 7 and pandas' 7.0."""
    if isinstance(name, tuple):  # as a two-mode network's ("user", 7)
        return ":".join(map(folded, name))
    text = " ".join(unicodedata.normalize("NFKC", str(name)).casefold().split())
    return re.sub(r"^(\d+)\.0$", r"\1", text).rstrip(".")


def meanings(names: Collection[Hashable], nodes: Collection[Hashable]) -> dict[Hashable, Hashable]:
    """Return the node that each name means: itself, else the only one equal as text or folded."""
    same = {node: node for node in nodes}
    found = {name: same[name] for name in names if name in same}
    for key in (str, folded):
        if left := [name for name in names if name not in found]:
            alike: dict[str, list[Hashable]] = {}
            for node in nodes:
                alike.setdefault(key(node), []).append(node)
            found |= {name: one[0] for name in left if len(one := alike.get(key(name), [])) == 1}
    return found


def find_rows(names: Sequence[Hashable], nodes: Sequence[Hashable]) -> Integers:
    """Return each node's position in `names`, or -1. Of two names for it, the closer counts."""
    row_of = position = {name: row for row, name in enumerate(names)}
    if position.keys() != {*nodes}:
        row_of = {node: position[name] for name, node in reversed(meanings(names, nodes).items())}
    if len(row_of) < max(1, LEAST_SHARED * min(len(names), len(nodes))):
        unused = [names[row] for row in np.setdiff1d(range(len(names)), [*row_of.values()])[:3]]
        raise MultiscaleError(
            f"Only {len(row_of):,} of the {len(names):,} labelled names are among the nodes. "
            f"Labels are for {unused}, but nodes are named "
            f"{[node for node in nodes if node not in row_of][:3]}. Name them alike."
            + " For two modes, add a column `mode`, or head the names with their mode's."
            * isinstance(nodes[0] if nodes else 0, tuple)
        )
    if len(row_of) + 1 == len(names) == len(nodes):
        ours, theirs = first_number(names), first_number(nodes)
        if {ours, theirs} == {0, 1}:
            raise MultiscaleError(
                f"The labels count nodes from {ours}, the network from {theirs}. Number them alike."
            )
    return np.array([row_of.get(node, -1) for node in nodes], int)


def are_positions(names: Sequence[Hashable], nodes: Sequence[Hashable]) -> bool:
    """Tell whether the names only count off nodes that have no numbers of their own."""
    return tuple(names) == tuple(range(len(nodes))) and not any(str(x).isdigit() for x in nodes)


def first_number(names: Sequence[Hashable]) -> int | None:
    """Return 0 or 1 if the names are all the numbers from there up, in any order."""
    texts = {*map(str, names)}
    return next((i for i in (0, 1) if texts == {*map(str, range(i, i + len(names)))}), None)
