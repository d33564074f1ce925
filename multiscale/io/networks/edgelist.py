"""Tables with one edge a row."""

import re
from collections.abc import Callable, Sequence
from itertools import filterfalse, islice
from typing import Any

import numpy as np

from multiscale.errors import MultiscaleError
from multiscale.io.cells import FAILED_CELL, MISSING, encode_names, renumber, respell, to_weights
from multiscale.io.grid import Grid, among, matches
from multiscale.io.networks import columns
from multiscale.io.networks.assemble import Choices, assemble, noted
from multiscale.io.networks.columns import ASK_ADJACENCY, EdgeTable
from multiscale.io.networks.presets import apply_presets
from multiscale.io.vocabulary import TOTALS
from multiscale.model.arrays import Integers
from multiscale.model.network import Network
from multiscale.model.wording import counted

MAX_LOOPS = 0.8


def read_edge_list(
    table: EdgeTable,
    choices: Choices,
    *,
    trusted: bool = False,
    own: Callable[..., Any] | None = None,
) -> Network:
    """Read rows as edges. `own` gives a pandas table's own values for lines and columns."""
    if not len(table.rows):
        raise MultiscaleError("It has a header but no edges. Check the step that wrote it.")
    _refuse_ragged(table)
    width = table.width
    table, choices = apply_presets(table, choices)
    ends = columns.choose_ends(table, choices, trusted=trusted)
    weight, note = columns.choose_weight(table, ends, choices)
    rows, nodes, codes = _rows_with_nodes(table.rows, ends)
    tails, heads = codes[::2][table.edges], codes[1::2][table.edges]
    first, second = map(table.title, ends)
    notes = [*rows.notes, "" if {*ends} == {0, 1} else f"nodes from columns {first} and {second}"]
    notes += [note, "" if choices.two_mode else _check_ends(table, ends, tails, heads, choices)]
    weights = None
    if weight is not None:
        weights = to_weights(rows.columns([weight]), rows.lines, rows.separator)[table.edges]
    if own and table.width == width:  # no preset has rebuilt the columns
        nodes = own(rows.lines, ends, renumber(codes)[0])
    kinds = [i for i, name in enumerate(table.names) if name.lower() == "type"]  # Gephi's column
    arcs = bool(kinds) and matches(rows.columns(kinds[:1]), "(?i)^directed$")
    is_titled = table.names and first != second
    modes = (first.strip("'"), second.strip("'")) if is_titled else ("source", "target")
    network = assemble(nodes, (tails, heads), weights, choices, arcs=arcs, mode_names=modes)
    return noted(network, notes)


def _rows_with_nodes(rows: Grid, ends: Sequence[int]) -> tuple[Grid, list[str], Integers]:
    """Return the rows that name two nodes, those names, and each cell's position among them."""
    last = sorted(rows[-1:].column(end)[0].lower() for end in ends)
    if len(rows) > 1 and not last[0] and last[1] in TOTALS:
        rows = rows.without(np.arange(len(rows)) == len(rows) - 1, "of totals")
    nodes, codes = _read_ends(rows, ends)
    # NA can be a name, but not among many numbers.
    words = list(islice(filterfalse(str.isdecimal, nodes), 9))
    is_numbered = len(nodes) > 10 and all(word.lower() in MISSING for word in words)
    for mark in words if is_numbered else {"-"}.intersection(nodes):
        lacking = among(rows.columns(ends), [mark])
        rows = rows.without(lacking[::2] | lacking[1::2], f"with {mark} for a node")
        nodes, codes = _read_ends(rows, ends)
    if not rows.separator and 0 < (dates := sum(" 00:00:00" in n for n in nodes)) < len(nodes):
        rows = rows.noting(f"{counted(dates, 'name')} stored as a date, as Excel does to SEPT2")
    return rows, nodes, codes


def _check_ends(
    table: EdgeTable, ends: Sequence[int], tails: Integers, heads: Integers, choices: Choices
) -> str:
    """Ask if the columns cannot be the ends of one mode's edges. Return a hint if they may not."""
    if (n_loops := int((tails == heads).sum())) > MAX_LOOPS * len(tails):
        raise MultiscaleError(
            f"Columns {' and '.join(map(table.title, ends))} are equal in {n_loops:,} of "
            f"{len(tails):,} rows. Name the ends with source (--source) and target (--target)."
        )
    if choices.two_mode is False or not table.names:
        return ""
    if np.isin(tails, heads, kind="table").any():
        columns.check_one_mode(table, ends, n_loops > 0)
    elif len(tails) > max(tails.max(), heads.max()):
        return "no node is in both columns, which suits two_mode=True (--two-mode)"
    return ""


def _read_ends(rows: Grid, ends: Sequence[int]) -> tuple[list[str], Integers]:
    """Return the names in two columns in order of appearance, and each cell's position."""
    nodes, codes = encode_names(rows.columns(ends))
    listed = "\n".join([*nodes, ""])
    suspects = nodes if "#" in listed or not all(nodes) else ()
    if bad := [name for name in suspects if not name or re.match(FAILED_CELL, name)]:
        line = rows.lines[np.argmax(codes == nodes.index(bad[0])) // 2]
        fault = f"has the spreadsheet error {bad[0]} for" if bad[0] else "lacks"
        raise MultiscaleError(f"Line {line} {fault} one of an edge's two nodes. Correct it.")
    # pandas turns a column of whole numbers into floats when one is missing.
    if "." in listed and listed.count(".0\n") == listed.count(".") < len(nodes):
        return respell(nodes, codes, lambda name: re.sub(r"^(-?\d+)\.0$", r"\1", name))
    return nodes, codes


def _refuse_ragged(table: EdgeTable) -> None:
    """Refuse rows whose cells may have slipped into other columns."""
    rows = table.rows
    expected = len(table.names) or int(np.bincount(rows.widths).argmax())
    may_end_early = table.names and rows.separator != " "
    odd = rows.widths > expected if may_end_early else rows.widths != expected
    is_padded = not table.names and rows.separator != " " and rows.sizes.min() == rows.sizes.max()
    if odd.any() and not is_padded:
        advice = ASK_ADJACENCY if not table.names and odd.mean() > 0.3 else ""
        raise MultiscaleError(
            f"Line {rows.lines[odd.argmax()]} has {counted(rows.widths[odd.argmax()], 'cell')}, "
            f"but {'the header has' if table.names else 'other lines have'} {expected}. Put quotes "
            f"round a name that holds the separator, or # before a title.{advice}"
        )
