"""Pajek's .net files. igraph refuses many real ones, and is slow to import."""

import re
from collections.abc import Hashable

import attrs
import numpy as np

from multiscale.errors import MultiscaleError
from multiscale.io.networks.assemble import Choices, assemble, check_declared
from multiscale.io.networks.matrices import numbered
from multiscale.io.numbers import to_integer, to_weight
from multiscale.model.network import Network

TOKEN = re.compile(r'"[^"]*"|\S+')
# These start with a letter, and may stand in the weight's place.
DRAWING_OPTION = re.compile(r'(?i)(?!nan?|inf)[a-z"]')
EDGE_SECTIONS = ("*edges", "*arcs", "*edgeslist", "*arcslist", "*matrix", "*links")
OTHER_SECTIONS = ("*network", "*vertices", "*partition", "*vector", "*cluster", "*permutation")


@attrs.define
class Section:
    """A line that starts with a star, and the numbered lines under it."""

    line: int
    heading: list[str]
    rows: list[tuple[int, list[str]]] = attrs.Factory(list)

    @property
    def kind(self) -> str:
        """The heading's keyword."""
        return self.heading[0].lower()


def read_pajek(text: str, choices: Choices) -> Network:
    """Read a network. Nodes are named by their labels, or by their numbers if labels repeat."""
    choices.refuse_named_weight("Pajek")
    sections = split_sections(text)
    kinds = [section.kind for section in sections]
    if (
        "*vertices" not in kinds
        or len((vertices := sections[kinds.index("*vertices")]).heading) < 2
    ):
        raise MultiscaleError('Pajek needs a line such as "*Vertices 34". Add it.')
    if kinds.count("*network") > 1:
        raise MultiscaleError("It holds several networks. Save the one that you mean by itself.")
    n = to_integer(vertices.heading[1], vertices.line, "the number of nodes")
    check_declared(n, len(text))
    # Some writers count from 0.
    first = 0 if any(cells[0] == "0" for _, cells in vertices.rows) else 1
    numbers = numbered(n, first)
    labels = numbers.copy()
    for line, cells in vertices.rows:
        node = _position(cells[0], line, n, first)
        labels[node] = cells[1].strip('"') if len(cells) > 1 else cells[0]
    edges, arcs = [], []
    for section in sections:
        if section.kind in EDGE_SECTIONS:
            found = _edges(section, n, first, weighted=choices.weight is not None)
            edges += found
            arcs += [_is_directed(section, found)] * len(found)
        elif section.rows and section.kind not in OTHER_SECTIONS:
            raise MultiscaleError(
                f"Line {section.line} starts the unknown section {section.heading[0]!r:.40}. "
                "Name it *Edges or *Arcs if it holds edges, or else remove it."
            )
    table = np.array(edges, float).reshape(-1, 3)
    distinct = len({*labels}) == n
    names: list[Hashable] = [*(labels if distinct else numbers)]
    notes = [] if distinct else ["nodes named by number, since labels repeat"]
    tails, heads = table[:, :2].T.astype(int)
    network = assemble(names, tails, heads, table[:, 2], choices, arcs=arcs, notes=notes)
    return attrs.evolve(network, attributes={"id": numbers} if distinct else {"label": labels})


def split_sections(text: str) -> list[Section]:
    """Return the sections of a Pajek file, without comments and empty lines."""
    sections: list[Section] = []
    for number, line in enumerate(text.split("\n"), 1):
        cells = TOKEN.findall(line) if '"' in line else line.split()
        if not cells or cells[0].startswith(("%", "#")):
            continue
        if cells[0].startswith("*"):
            sections.append(Section(number, cells))
        elif sections:
            sections[-1].rows.append((number, cells))
    return sections


def _edges(section: Section, n: int, first: int, *, weighted: bool) -> list[tuple[int, int, float]]:
    if section.kind == "*matrix":
        entries = [to_weight(cell, line) for line, cells in section.rows for cell in cells]
        if len(entries) != n * n:
            raise MultiscaleError(f"The matrix at line {section.line} is not {n} by {n}. Mend it.")
        return [(*divmod(index, n), entry) for index, entry in enumerate(entries) if entry]
    edges, is_list = [], section.kind.endswith("list")
    for line, cells in section.rows:
        tail, *heads = [_position(c, line, n, first) for c in (cells if is_list else cells[:2])]
        if not heads and not is_list:
            raise MultiscaleError(f"Line {line} lacks one of an edge's two nodes. Complete it.")
        has_weight = not is_list and len(cells) > 2 and not DRAWING_OPTION.match(cells[2])
        weight = to_weight(cells[2], line) if has_weight and weighted else 1.0
        edges += [(tail, head, weight) for head in heads]
    return edges


def _is_directed(section: Section, edges: list[tuple[int, int, float]]) -> bool:
    if section.kind == "*matrix":
        return {*edges} != {(head, tail, weight) for tail, head, weight in edges}
    return section.kind.startswith("*arcs")


def _position(cell: str, line: int, n: int, first: int) -> int:
    position = to_integer(cell, line, "a node's number") - first
    if not 0 <= position < n:
        raise MultiscaleError(f"Line {line} has node {cell}, but there are {n:,}. Correct it.")
    return position
