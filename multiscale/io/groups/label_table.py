"""A table of labels: which of its columns names the nodes, and which hold groups."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import attrs
import numpy as np

from multiscale.errors import MultiscaleError
from multiscale.io.groups.matching import are_positions, find_rows, first_number
from multiscale.io.vocabulary import NODES, words
from multiscale.model.arrays import Integers

Attributes = Mapping[str, Sequence[Any]]
LABELS = re.compile(
    r"\b(labels?|communit(y|ies)|cluster(s|ing)?|group|module|class|level|partition|truth"
    r"|membership|leiden|louvain|res|resolution|gamma|scale)\b|^\d+ \d+$"
)
OVERLAPS = "Score groups that overlap with `evaluate`."


@attrs.frozen(eq=False, repr=False)
class LabelTable:
    """Community labels with one row per node and one column per level or scale.

    Attributes
    ----------
    nodes
        The name of each row's node; None if the rows follow the network's order.
    columns, names
        The labels, with None where a node has none, and each column's name or "".
    from_file
        Whether it was read from a file, whose row i is the node numbered i if it names none.
    index
        Other names to try if `nodes` name none: pandas' row numbers, or names with their modes.
    is_ordered
        False if it was made of sets, whose members have no order.
    """

    nodes: tuple[Hashable, ...] | None
    columns: list[list[Any]]
    names: list[str]
    from_file: bool = False
    index: tuple[Hashable, ...] | None = None
    is_ordered: bool = True

    def keep(self, indices: Sequence[int]) -> "LabelTable":
        """Return the table with these columns only."""
        columns, names = [self.columns[i] for i in indices], [self.names[i] for i in indices]
        return attrs.evolve(self, columns=columns, names=names)

    def disjoint(self) -> "LabelTable":
        """Return the table, unless it puts a node in two groups."""
        if self.nodes and len({*self.nodes}) < len(self.nodes):
            node = Counter(self.nodes).most_common(1)[0][0]
            raise MultiscaleError(f"The node {node!r} is in two groups of one level. {OVERLAPS}")
        return self

    def rows_of(self, nodes: Sequence[Hashable], attributes: Attributes) -> Integers:
        """Return each node's row, or -1."""
        if (names := self.disjoint().nodes) == nodes:
            return np.arange(len(nodes))
        if names is not None and not are_positions(names, nodes):
            for ours, theirs in (names, nodes), (names, attributes.get("id")), (self.index, nodes):
                with suppress(MultiscaleError):
                    return find_rows(ours or (), theirs or ())
            return find_rows(names, nodes)
        if len(self.columns[0]) != len(nodes):
            raise MultiscaleError(
                f"There are {len(self.columns[0]):,} labels for {len(nodes):,} nodes. Give one "
                "for each node in the network's order, or name the node of each label."
            )
        # An edge list gives numbered nodes in order of appearance, but line i of a file is node i.
        if self.from_file and "id" not in attributes and (start := first_number(nodes)) is not None:
            return np.array([int(str(node)) - start for node in nodes])
        return np.arange(len(nodes))

    def __repr__(self) -> str:
        counts = ", ".join(str(len({*column} - {None})) for column in self.columns)
        return f"<Labels: {len(self.columns[0]):,} nodes in {counts} groups>"


def from_sets(sets: Iterable[Iterable[Hashable]]) -> LabelTable:
    """Return the labels of groups that are given by their members."""
    pairs = [(node, label) for label, group in enumerate(sets) for node in dict.fromkeys(group)]
    nodes, labels = tuple(node for node, _ in pairs), [label for _, label in pairs]
    return LabelTable(nodes, [labels], [""], is_ordered=False)


def from_columns(columns: list[list[Any]], names: list[str]) -> LabelTable:
    """Return the labels in columns. The nodes are in one that says so, or else a distinct one."""
    distinct = [at for at, column in enumerate(columns) if is_distinct(column)]
    named = [at for at, name in enumerate(names) if names_nodes(name)]
    is_index = names[0] in ("", "Unnamed: 0", "index") and _are_counts(columns[0])
    if is_index and len(columns) > 2 and {*named} & {*distinct} - {0}:
        return attrs.evolve(from_columns(columns[1:], names[1:]), index=tuple(columns[0]))
    # Among a sweep's columns, a later one of distinct numbers is the partition into single nodes.
    unnamed = [
        at
        for at in distinct
        if not names_labels(names[at]) and _holds_groups(columns[at])
        if at == 0 or (len(columns[at]) > 2 and (len(columns) == 2 or not _are_counts(columns[at])))
    ]
    # A column such as "sample" may group the nodes instead.
    likely = [at for at in unnamed if at == 0 and (not names[0] or 0 in named)]
    likely += [at for at in named if at in distinct or at == 0] + unnamed
    if len(columns) == 1 or not (likely := likely or named * (len(columns) == 2)):
        return LabelTable(None, columns, names)
    others = [at for at in range(len(columns)) if at != likely[0]]
    nodes, index = columns[likely[0]], None
    # The two modes of a network may share names, so a node is known by its mode and its name.
    modes = [at for at in others if names[at].lower() == "mode" and len({*columns[at]}) <= 2]
    if modes and len(others) > 1:
        pairs = tuple(zip(columns[others.pop(others.index(modes[0]))], nodes, strict=True))
        nodes, index = (nodes, pairs) if len({*nodes}) == len(nodes) else ([*pairs], None)
    rows = dict.fromkeys(zip(nodes, *(columns[at] for at in others), strict=True))
    keys, *labels = zip(*rows, strict=True)
    if not modes:  # The labels of one mode may stand under that mode's name.
        index = tuple((names[likely[0]], key) for key in keys)
    return LabelTable(keys, [*map(list, labels)], [names[at] for at in others], index=index)


def groupings(table: LabelTable) -> LabelTable:
    """Drop the columns that hold no groups, such as measurements, second names and remarks."""
    extras = r"(^|_)confidence_\d+$|^flow$" + "|^(component|best)$" * ("level_1" in table.names)
    kept = [
        at
        for at, (name, column) in enumerate(zip(table.names, table.columns, strict=True))
        if _holds_groups(column) and not re.search(extras, name)
        if len({*column}) < max(3, len(column)) or (names_labels(name) and name[-1].isdigit())
    ]
    if not kept:
        raise MultiscaleError(
            "No two nodes have the same label. Give a row for each node with a word or a whole "
            "number as its group, or a row for each group with its members."
        )
    varied = [at for at in kept if len({*table.columns[at]}) > 1 or _are_counts(table.columns[at])]
    return table.keep(varied or kept)


def names_nodes(name: str) -> bool:
    """Tell whether a column's name says that it identifies nodes, as ``cell_id`` does."""
    return name == "Unnamed: 0" or set() < {*words(name)} <= NODES - {"label"}


def names_labels(name: str) -> bool:
    """Tell whether a column's name says that it holds groups: ``leiden_0.5``, or ``0.5``."""
    return bool(LABELS.search(" ".join(words(name))))


def is_distinct(cells: Sequence[Any]) -> bool:
    """Tell whether hardly any cell repeats."""
    return len({*cells}) > 0.9 * len(cells)


def _are_counts(column: Sequence[Any]) -> bool:
    return all(str(cell).isdigit() for cell in column)


def _holds_groups(column: Sequence[Any]) -> bool:
    labels = {str(label) for label in {*column} - {None}}
    fractions = sum(bool(re.fullmatch(r"-?\d*[.,]\d*[1-9]\d*(e-?\d+)?", label)) for label in labels)
    return bool(labels) and fractions <= len(column) / 2
