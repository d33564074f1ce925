"""Tables with one edge a row: plain edge lists, and Gephi, STRING, BioGRID and KONECT files."""

import re

import attrs
import numpy as np

from multiscale.errors import MultiscaleError
from multiscale.io.grid import Grid, matches
from multiscale.io.names import encode_names, number_names
from multiscale.io.networks.assemble import AUTO, Choices, assemble
from multiscale.io.networks.columns import Sample, choose_ends, choose_weight, sample_rows
from multiscale.io.networks.header import Table, find_table
from multiscale.io.networks.vocabulary import best_weight, direction_column, end_columns, is_biogrid
from multiscale.io.numbers import read_weights
from multiscale.io.text import FAILED_CELL, first_lines
from multiscale.model.arrays import Flags, Integers
from multiscale.model.network import Network, counted

MAX_COLUMNS = 200
MIDNIGHT = " 00:00:00"
CYTOSCAPE_EDGE = re.compile(r"^(.+?) \([^()]+\) (.+)$")
MITAB_ID = re.compile(r"[\w/ -]+:\S.*|-")


def read_edge_list(grid: Grid, choices: Choices, *, trusted: bool = False) -> Network:
    """Read rows as edges. `trusted` means that the user called the file an edge list."""
    wanted = [choices.source, choices.target, None if choices.weight == AUTO else choices.weight]
    table = find_table(grid, choices.header, wanted)
    rows = table.rows
    if not len(rows):
        raise MultiscaleError("It has a header but no edges. Check the step that wrote it.")
    _refuse_ragged(table)
    if choices.source is None and choices.target is None:
        table = _with_ends_from_names(table)
        rows = table.rows
    konect = _konect_kind(grid, trusted=trusted)
    width = len(table.names) if table.names else int(rows.widths.max())
    part = rows[sample_rows(len(rows))]
    # KONECT's fourth column is always a time.
    shown = range(min(width, 3 if konect and choices.weight == AUTO else MAX_COLUMNS))
    sample = Sample(table.names and table.names[:MAX_COLUMNS], [part.column(i) for i in shown])
    ends = choose_ends(sample, choices, trusted=trusted or bool(konect))
    weight, notes = choose_weight(sample, ends, choices)
    if is_biogrid(table.names or ()):
        rows, notes = _with_both_ends(rows, ends, notes)
    last = [rows[-1:].column(end)[0].lower() for end in sorted(ends)]
    if len(rows) > 1 and last in (["total", ""], ["sum", ""]):
        rows, notes = rows[:-1], [*notes, "row of totals skipped"]
    nodes, tails, heads = read_ends(rows, ends)
    if not grid.separator and 0 < (dates := sum(n.endswith(MIDNIGHT) for n in nodes)) < len(nodes):
        notes.append(f"{counted(dates, 'name')} stored as a date, as Excel does to SEPT2")
    weights = None if weight is None else read_weights(rows, [weight])
    arcs = konect == "asym" or _arcs(sample, rows)
    notes = [*grid.notes, *table.notes, *notes]
    return assemble(nodes, tails, heads, weights, choices, arcs=arcs, notes=notes)


def is_mitab(grid: Grid) -> bool:
    """Tell PSI-MITAB by its width and its identifiers, which look like ``uniprotkb:P04637``."""
    last = grid[:2].row(-1)
    wide = grid.separator in ("\t", "") and len(last) >= 15
    return wide and all(MITAB_ID.fullmatch(cell) for cell in last[:2])


def read_mitab(grid: Grid, choices: Choices) -> Network:
    """Read PSI-MITAB: nodes are the primary identifiers, and edges have no weight."""
    choices.refuse_named_weight("PSI-MITAB")
    rows = grid if MITAB_ID.fullmatch(grid.row(0)[0]) else grid[1:]
    sample = Sample(None, [()] * int(grid.widths[0]))
    ends = choose_ends(sample, choices, trusted=True)
    rows, notes = _with_both_ends(rows, ends, [])
    nodes, tails, heads = read_ends(rows, ends)
    # A field lists alternatives: the first one stands for it.
    nodes, codes = number_names(name.split("|")[0] for name in nodes)
    return assemble(nodes, codes[tails], codes[heads], None, choices, notes=notes)


def read_ends(rows: Grid, ends: tuple[int, int]) -> tuple[list[str], Integers, Integers]:
    """Return the names in two columns in order of appearance, and each row's two positions."""
    nodes, codes = encode_names(rows.columns(ends))
    failed = [name for name in nodes if "#" in name and re.match(FAILED_CELL, name)]
    for name in [""] if "" in nodes else failed:
        line = rows.lines[np.argmax(codes == nodes.index(name)) // 2]
        fault = f"has the spreadsheet error {name} for" if name else "lacks"
        raise MultiscaleError(
            f"Line {line} {fault} one of an edge's two nodes. Complete the line, or remove it."
        )
    return nodes, codes[::2], codes[1::2]


def has_dicts(text: str) -> bool:
    """Tell the edge lists that networkx writes by default."""
    lines = first_lines(text, 5)
    return bool(lines) and all(re.search(r"[\s,;]\{('.*)?\}$", line) for line in lines)


def without_dicts(text: str, choices: Choices) -> tuple[str, Choices]:
    """Turn the ``{'weight': 2}`` that networkx writes after each edge into a plain column."""
    key = str(choices.weight)
    if choices.weight in (AUTO, None):
        keys = list(dict.fromkeys(re.findall(r"'([^']+)': *(?:np\.|[-\d])", text[: 2**20])))
        key = "weight" if (best := best_weight(keys)) is None else keys[best]
    value = re.compile(rf"""['"]{re.escape(key)}['"]: *(?:np\.\w+\()?([^,)}}]+)""")
    if key != "weight" and not value.search(text):
        raise MultiscaleError(f"No edge has the attribute {key!r}. Check weight (--weight).")

    def column(line: str) -> str:
        edge, brace, record = line.partition("{")
        found = value.search(record)
        return edge + (found[1] if found else "1") if brace else line

    weight = choices.weight and 3
    return "\n".join(map(column, text.split("\n"))), attrs.evolve(choices, weight=weight)


def _with_ends_from_names(table: Table) -> Table:
    """Cytoscape's table of edges has their ends only in their names, as in "A (pp) B"."""
    names, rows = table.names or [], table.rows
    if "name" not in names or end_columns(names):
        return table
    column = names.index("name")
    if not matches(rows.columns([column]), CYTOSCAPE_EDGE.pattern).all():
        return table
    kept = [at for at, name in enumerate(names) if name != "SUID"]
    ends = [CYTOSCAPE_EDGE.split(name)[1:3] for name in rows.column(column)]
    cells = zip(ends, *map(rows.column, kept), strict=True)
    wider = zip(rows.lines.tolist(), ([*pair, *rest] for pair, *rest in cells), strict=True)
    return Table(["source", "target", *(names[at] for at in kept)], Grid.from_rows(wider))


def _refuse_ragged(table: Table) -> None:
    """Refuse rows whose cells may have slipped into other columns."""
    rows = table.rows
    if table.names:
        expected = len(table.names)
        odd = rows.widths > expected
        if rows.separator == " ":
            odd |= rows.widths < expected
    else:
        expected = int(np.bincount(rows.widths).argmax())
        is_padded = rows.separator != " " and rows.sizes.min() == rows.sizes.max()
        odd = np.zeros(len(rows), bool) if is_padded else rows.widths != expected
    for index in np.flatnonzero(odd)[:1]:
        adjacency = (
            ', or give format="adjlist" (--format adjlist) if each line lists a node\'s neighbours'
        )
        raise MultiscaleError(
            f"Line {rows.lines[index]} has {counted(rows.widths[index], 'cell')}, but "
            f"{'the header has' if table.names else 'other lines have'} {expected}. Correct it "
            f"(a name that holds the separator needs quotes){'' if table.names else adjacency}."
        )


def _konect_kind(grid: Grid, *, trusted: bool) -> str | None:
    found = re.fullmatch(r"% *(sym|asym|bip) +\w+ *", "".join(grid.comments[:1]))
    if found and found[1] == "bip" and not trusted:
        raise MultiscaleError(
            "It is a bipartite KONECT file, whose two kinds of node share their numbers. Rename "
            'one kind, then give format="edgelist" (--format edgelist).'
        )
    return found[1] if found else None


def _with_both_ends(rows: Grid, ends: tuple[int, int], notes: list[str]) -> tuple[Grid, list[str]]:
    """Drop the rows in which a database marks an interactor as unknown."""
    unknown = matches(rows.columns(ends), "^-$")
    partial = unknown[::2] | unknown[1::2]
    if not partial.any():
        return rows, notes
    return rows[~partial], [
        *notes,
        f"{counted(int(partial.sum()), 'row')} without two names dropped",
    ]


def _arcs(sample: Sample, rows: Grid) -> Flags | bool:
    column = direction_column(sample.names or (), sample.columns)
    return column is not None and matches(rows.columns([column]), "(?i)^directed$")
