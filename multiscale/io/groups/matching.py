"""Matching two lists of node names."""

from collections.abc import Hashable, Sequence

import numpy as np

from multiscale.errors import MultiscaleError
from multiscale.model.arrays import Integers

# With fewer of the shorter list's names in common, the lists name nodes in different ways.
LEAST_OVERLAP = 0.1


def find_rows(names: Sequence[Hashable], nodes: Sequence[Hashable]) -> Integers:
    """Return each node's position in `names`, or -1. A file's "7" stands for the node 7."""
    exact = {name: row for row, name in enumerate(names)}
    as_text = {str(name): row for row, name in enumerate(names)}
    rows = np.array([exact.get(node, as_text.get(str(node), -1)) for node in nodes], int)
    shared = int((rows >= 0).sum())
    if shared == 0 or shared < LEAST_OVERLAP * min(len(names), len(nodes)):
        unused = [names[row] for row in np.setdiff1d(range(len(names)), rows)[:3]]
        unlabelled = [nodes[index] for index in np.flatnonzero(rows < 0)[:3]]
        raise MultiscaleError(
            f"Only {shared:,} of the {len(names):,} labelled names are among the nodes. Labels "
            f"are for {unused}, but nodes are named {unlabelled}. Name them alike."
        )
    if shared + 1 == len(names) == len(nodes):
        starts = [first_number(each) for each in (names, nodes)]
        if {*starts} == {0, 1}:
            raise MultiscaleError(
                f"The labels count nodes from {starts[0]}, but the nodes are numbered from "
                f"{starts[1]}. Number them alike."
            )
    return rows


def are_positions(names: Sequence[Hashable], nodes: Sequence[Hashable]) -> bool:
    """Tell whether the names only count off nodes that have no numbers of their own."""
    return tuple(names) == tuple(range(len(nodes))) and not any(str(x).isdigit() for x in nodes)


def first_number(names: Sequence[Hashable]) -> int | None:
    """Return 0 or 1 if the names are all the numbers from there up, in any order."""
    texts = {str(name) for name in names}
    for start in (0, 1):
        if all(str(number) in texts for number in range(start, start + len(names))):
            return start
    return None
