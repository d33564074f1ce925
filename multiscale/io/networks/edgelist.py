"""Tables with one edge a row."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from multiscale.errors import MultiscaleError
from multiscale.io.grid import Grid, matches
from multiscale.io.names import encode_names, renumber, respell
from multiscale.io.networks.assemble import Choices, assemble, noted
from multiscale.io.networks.columns import Table, check_one_mode, choose_ends, choose_weight
from multiscale.io.networks.presets import apply_presets, without
from multiscale.io.numbers import to_weights
from multiscale.io.text import FAILED_CELL
from multiscale.model.arrays import Integers
from multiscale.model.network import Network, counted

MAX_LOOPS = 0.8


def read_edge_list(
    table: Table, choices: Choices, *, trusted: bool = False, own: Callable[..., Any] | None = None
) -> Network:
    """Read rows as edges. `own` gives a pandas table's own values for lines and columns."""
    if not len(table.rows):
        raise MultiscaleError("It has a header but no edges. Check the step that wrote it.")
    _refuse_ragged(table)
    width = table.width
    table, choices = apply_presets(table, choices)
    ends = choose_ends(table, choices, trusted=trusted)
    weight, note = choose_weight(table, ends, choices)
    rows, titles = table.rows, [table.title(end) for end in ends]
    notes = [f"nodes from columns {' and '.join(titles)}"] * (sorted(ends) != [0, 1]) + [note]
    if len(rows) > 1 and "|".join(rows[-1:].columns(ends).to_pylist()).lower() in (
        "total|",
        "sum|",
    ):
        rows, notes = rows[:-1], [*notes, "row of totals skipped"]
    nodes, codes = _read_ends(rows, ends)
    if "-" in nodes:
        rows = without(rows, (codes == nodes.index("-")).reshape(-1, 2).any(1), "with - for a node")
        nodes, codes = _read_ends(rows, ends)
    if not rows.separator and 0 < (dates := sum(" 00:00:00" in n for n in nodes)) < len(nodes):
        notes.append(f"{counted(dates, 'name')} stored as a date, as Excel does to SEPT2")
    tails, heads = codes[::2][table.edges], codes[1::2][table.edges]
    n_loops = int((tails == heads).sum())
    if not choices.two_mode and n_loops > MAX_LOOPS * len(rows):
        raise MultiscaleError(
            f"Columns {' and '.join(titles)} are equal in {n_loops:,} of {len(rows):,} rows, so "
            "they are not the ends of edges. Name those with source (--source) and target "
            "(--target)."
        )
    if choices.two_mode is None and table.names:
        if np.bincount(heads, minlength=len(nodes))[tails].any():
            check_one_mode(table, ends, n_loops > 0)
        elif len(rows) > len(nodes):
            notes.append("no node is in both columns, which suits two_mode=True (--two-mode)")
    weights = None
    if weight is not None:
        weights = to_weights(rows.columns([weight]), rows.lines, rows.separator)[table.edges]
    if own and table.width == width:
        nodes = own(rows.lines, ends, renumber(codes)[0])
    kinds = [i for i, name in enumerate(table.names) if name.lower() == "type"]  # Gephi's column
    arcs = bool(kinds) and matches(rows.columns(kinds[:1]), "(?i)^directed$")
    first, second = (title.strip("'") for title in titles)
    modes = (first, second) if table.names and first != second else ("source", "target")
    network = assemble(nodes, (tails, heads), weights, choices, arcs=arcs, mode_names=modes)
    return noted(network, filter(None, [*rows.notes, *notes]))


def _read_ends(rows: Grid, ends: Sequence[int]) -> tuple[list[str], Integers]:
    """Return the names in two columns in order of appearance, and each cell's position."""
    nodes, codes = encode_names(rows.columns(ends))
    listed = "\n" + "\n".join(nodes) + "\n"
    suspects = nodes if "\n\n" in listed or "\n#" in listed else ()
    if bad := [name for name in suspects if not name or re.match(FAILED_CELL, name)]:
        line = rows.lines[np.argmax(codes == nodes.index(bad[0])) // 2]
        fault = f"has the spreadsheet error {bad[0]} for" if bad[0] else "lacks"
        raise MultiscaleError(f"Line {line} {fault} one of an edge's two nodes. Correct it.")
    # pandas turns a column of whole numbers into floats when one is missing.
    if 0 < listed.count(".0\n") == listed.count(".") < len(nodes):
        return respell(nodes, codes, lambda name: re.sub(r"^(-?\d+)\.0$", r"\1", name))
    return nodes, codes


def _refuse_ragged(table: Table) -> None:
    """Refuse rows whose cells may have slipped into other columns."""
    rows = table.rows
    expected = len(table.names) or int(np.bincount(rows.widths).argmax())
    odd = (
        rows.widths > expected if table.names and rows.separator != " " else rows.widths != expected
    )
    is_padded = not table.names and rows.separator != " " and rows.sizes.min() == rows.sizes.max()
    if odd.any() and not is_padded:
        is_listing = not table.names and bool(odd.mean() > 0.3)
        adjacency = ', or give format="adjlist" (--format adjlist) if lines list neighbours'
        raise MultiscaleError(
            f"Line {rows.lines[odd.argmax()]} has {counted(rows.widths[odd.argmax()], 'cell')}, "
            f"but {'the header has' if table.names else 'other lines have'} {expected}. Put quotes "
            f"round a name that holds the separator, or # before a title{adjacency * is_listing}."
        )
