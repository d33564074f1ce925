"""The habits of the programs and databases that write edge lists."""

import re

import attrs
import numpy as np
import pyarrow.compute as pc

from multiscale.errors import unknown
from multiscale.io.cells import to_weights
from multiscale.io.grid import Grid, matches
from multiscale.io.networks.assemble import AUTO, Choices
from multiscale.io.networks.columns import EdgeTable
from multiscale.io.vocabulary import best_weight, end_columns, words

INTERACTIONS = ("physical", "genetic", "all")
GENETIC = "(?i)genetic|synthetic|dosage|phenotypic"
MITAB_ID = re.compile(r"[\w/ -]+:\S.*|-")
MITAB_TYPE, MITAB_NEGATIVE = 11, 35
CYTOSCAPE_EDGE = r"^(.+?) \([^()]+\) (.+)$"


def apply_presets(table: EdgeTable, choices: Choices) -> tuple[EdgeTable, Choices]:
    """Return the rows that are edges, and the choices that the table's origin implies."""
    names, rows = table.names, table.rows
    plain = [" ".join(words(name)) for name in names]
    if any("biogrid" in name.lower() for name in names) or "official symbol interactor a" in plain:
        systems = [i for i, name in enumerate(plain) if name.startswith("experimental system")]
        table = EdgeTable(names, _of_kind(rows, systems[-1:], choices))
        # Each experiment scores on a scale of its own.
        weight = None if choices.weight == AUTO else choices.weight
        return table, attrs.evolve(choices, weight=weight).preset(repeats="max")
    attrs.evolve(choices, source=None, target=None).refuse()
    if "combined score" in plain or "stringdb score" in plain:
        choices = choices.preset(repeats="max")
    if "name" in plain and not end_columns(names) and choices.source is None:
        edges = rows.columns([plain.index("name")])
        if matches(edges, CYTOSCAPE_EDGE).all():  # Cytoscape has the ends only in "A (pp) B"
            ends = (pc.replace_substring_regex(edges, CYTOSCAPE_EDGE, rf"\{n}") for n in (1, 2))
            columns = [*ends, *(rows.columns([i]) for i in range(len(names)))]
            table = EdgeTable(["source", "target", *names], Grid.from_columns(columns, rows.lines))
    if konect := konect_kind(rows):
        choices = choices.preset(source=1, target=2, directed=konect[1] == "asym")
        choices = choices.preset(two_mode=konect[1] == "bip")
        if konect[2] == "dynamic" and table.width > 2:
            table = _still_there(rows, by_direction=konect[1] != "sym")
        if choices.weight == AUTO and table.width > 2:  # the fourth column is a time
            choices = attrs.evolve(choices, weight=3)
    return table, choices


def konect_kind(grid: Grid) -> re.Match[str] | None:
    return re.match(r"%\s*(sym|asym|bip)\s+(\w+)\W*$", "".join(grid.comments[:1]))


def is_mitab(grid: Grid) -> bool:
    """Tell PSI-MITAB by its width and its identifiers, which look like ``uniprotkb:P04637``."""
    row = grid[:2].row(-1)
    return len(row) >= 15 and all(map(MITAB_ID.fullmatch, row[:2]))


def mitab_table(grid: Grid, choices: Choices) -> tuple[EdgeTable, Choices]:
    """Return the pairs that interact. A cell lists alternatives, and the first stands for it."""
    rows = grid if MITAB_ID.fullmatch(grid.row(0)[0]) else grid[1:]
    rows = rows.without(matches(rows.columns([MITAB_NEGATIVE]), "(?i)^true$"), "marked negative")
    rows = _of_kind(rows, [MITAB_TYPE], choices)
    ends = (EdgeTable([], grid).find(end) for end in (choices.source or 1, choices.target or 2))
    columns = [pc.replace_substring_regex(rows.columns([end]), r"\|.*", "") for end in ends]
    pairs = attrs.evolve(Grid.from_columns(columns, rows.lines), notes=rows.notes)
    rest = attrs.evolve(choices, source=None, target=None, interactions=None)
    return EdgeTable([], pairs), rest.preset(repeats="max")


def without_dicts(text: str, choices: Choices) -> tuple[str, Choices]:
    """Turn the ``{'weight': 2}`` that networkx writes after each edge into a plain column."""
    keys = list(dict.fromkeys(re.findall(r"'([^']+)': *(?:np\.|[-\d])", text)))
    key = choices.weight
    if key in (AUTO, None):
        key = "weight" if (best := best_weight(keys)) is None else keys[best]
    if key not in ("weight", *keys):
        raise unknown("edge attribute", key, keys)
    value = rf"\{{.*'{re.escape(str(key))}': *(?:np\.\w+\()?([^,)}}]+).*|\{{.*"
    text = re.sub(value, lambda found: found[1] or "1", text)
    return text, attrs.evolve(choices, weight=choices.weight and 3).preset(source=1, header=False)


def _of_kind(rows: Grid, column: list[int], choices: Choices) -> Grid:
    """Keep the physical interactions, unless the user wants others or there are none."""
    if choices.interactions not in (None, *INTERACTIONS):
        raise unknown("kind of interactions", choices.interactions, INTERACTIONS)
    genetic = matches(rows.columns(column), GENETIC) if column else np.zeros(len(rows), bool)
    if choices.interactions == "all" or (choices.interactions is None and genetic.all()):
        return rows
    if choices.interactions == "genetic":
        return rows.without(~genetic, "of physical interactions")
    advice = 'interactions="all" (--interactions all) keeps those' if genetic.any() else ""
    return rows.without(genetic, "of genetic interactions").noting(advice)


def _still_there(rows: Grid, *, by_direction: bool) -> EdgeTable:
    """Keep the edges of a log in which +1 adds and -1 removes whose last event added them."""
    ends = to_weights(rows.columns([0, 1]), np.repeat(rows.lines, 2)).reshape(-1, 2)
    ends = ends if by_direction else np.sort(ends)
    times = to_weights(rows.columns([3]), rows.lines) if rows.widths.min() > 3 else rows.lines
    order = np.lexsort((times, *ends.T))
    is_last = np.append(np.diff(ends[order], axis=0).any(axis=1), True)[np.argsort(order)]
    gone = ~is_last | matches(rows.columns([2]), "^-")
    return EdgeTable([], attrs.evolve(rows, notes=rows.without(gone, "since undone").notes), ~gone)
