"""Which columns of a table hold the ends of edges, and which the weight."""

import re
from collections.abc import Collection, Sequence

import attrs
import numpy as np

from multiscale.errors import MultiscaleError, unknown
from multiscale.io import vocabulary as known
from multiscale.io.cells import MISSING
from multiscale.io.grid import Grid, is_filled
from multiscale.io.networks.assemble import AUTO, Choices, Column
from multiscale.io.vocabulary import words
from multiscale.model.arrays import Flags

SAMPLE_ROWS = 3000
ASK_ADJACENCY = ' If lines list neighbours, give format="adjlist" (--format adjlist).'
WHOLE, LONG = r"\d+", r"\d{5,}"
# A number, perhaps with a unit or a currency, but no date such as 02.01.2020.
QUANTITY = r"(?!\d+\.\d\d?\.\d)[-+−($€£]*(\.?\d[\d.,'’\s]*(e[-+]?\d+)?(\s+[^\d\s]+|[%)€-])?|inf)"
# A year, a date, or a clock time in seconds or less since 1970.
TIME = r"(1[89]|20)\d\d([01]\d[0-3]\d)?|\d+([-/])\d\d?\3\d.*|([6-9]|1\d)\d{8}(\d{3})*(\.\d+)?"


@attrs.frozen
class EdgeTable:
    """Rows of edges, and the names of their columns if there are any."""

    names: list[str]
    rows: Grid
    edges: Flags | slice = slice(None)  # the other rows only name nodes

    @property
    def width(self) -> int:
        return len(self.names) or int(self.rows.widths.max())

    def sample(self, index: int) -> list[str]:
        """Return the filled cells to judge a column by: its first, and others spread over it."""
        step = max(1, len(self.rows) // SAMPLE_ROWS)
        cells = self.rows[:SAMPLE_ROWS].column(index) + self.rows[SAMPLE_ROWS::step].column(index)
        return [cell.removesuffix(".0") for cell in cells if cell.lower() not in MISSING]

    def share(self, index: int, pattern: str) -> float:
        """Return how much of a column fits a pattern."""
        cells, fits = self.sample(index), re.compile(pattern, re.IGNORECASE).fullmatch
        return sum(map(bool, map(fits, cells))) / max(1, len(cells))

    def title(self, index: int) -> str:
        return repr(self.names[index]) if self.names and self.names[index] else str(index + 1)

    def find(self, column: Column) -> int:
        """Return the position of a column given by its name, or by its number from 1."""
        numbers = [str(index + 1) for index in range(self.width)]
        for key, keys in ((str(column), self.names), (str(column), numbers)):
            if key in keys:
                return keys.index(key)
        if words(str(column)) in (spellings := [words(name) for name in self.names]):
            return spellings.index(words(str(column)))
        raise unknown("column", column, self.names or numbers)


def choose_ends(table: EdgeTable, choices: Choices, *, trusted: bool = False) -> tuple[int, int]:
    """Return the source and target columns. Unless `trusted`, a doubtful default is asked about."""
    if table.width < 2:
        raise MultiscaleError("It has one column. Put a tab or comma between an edge's two names.")
    given = [None if end is None else table.find(end) for end in (choices.source, choices.target)]
    if not (usual := _named_ends(table)):
        free = _free_columns(table, choices)
        is_settled = trusted or given != [None, None]
        usual = (free[0], free[1]) if is_settled else _confirm_ends(table, free)
    spare = (end for end in (usual if given[0] is None else usual[::-1]) if end not in given)
    source, target = (next(spare) if end is None else end for end in given)
    if source == target:
        raise MultiscaleError("Source and target are the same column. Name two.")
    return source, target


def choose_weight(
    table: EdgeTable, ends: Sequence[int], choices: Choices
) -> tuple[int | None, str]:
    """Return the weight column, if any, and what the summary should say of it."""
    names = table.names
    if choices.weight != AUTO:
        if (column := None if choices.weight is None else table.find(choices.weight)) in ends:
            raise MultiscaleError(f"Column {choices.weight} holds nodes, not weights.")
        return column, ""
    others = [i for i in range(table.width) if i not in ends]
    named = [i for i in others if names and known.best_weight([names[i]]) == 0]
    named = [i for i in named if is_filled(table.rows.columns([i])).any()]
    named = [i for i in named if words(names[i]) == ["weight"] or table.share(i, QUANTITY) >= 0.5]
    if (best := known.best_weight([names[i] for i in named])) is not None:
        is_plain = words(names[named[best]]) == ["weight"]
        return named[best], "" if is_plain else f"weights from {table.title(named[best])}"
    # A single number among words may be what is left of broken weights.
    numeric = [i for i in others if table.share(i, QUANTITY) > (0.49 if names or i > 2 else 0)]
    likely = [i for i in numeric if table.share(i, TIME) < 1]
    likely = [i for i in likely if i > min(ends) or (names and table.share(i, WHOLE) < 1)]
    likely = [i for i in likely if not (names and known.is_never_weight(names[i]))]
    if not likely:
        unused = ", ".join(table.title(i) for i in numeric if not names or names[i])
        return None, unused and f"column {unused:.80} not taken as weights"
    # Whole numbers under an unknown name may be codes, and numbers that only rise may be times.
    is_unknown = not names or known.AMOUNTS.isdisjoint(words(names[likely[0]]))
    is_whole = table.share(likely[0], WHOLE) == 1
    if likely[1:] or (is_unknown and ((names and is_whole) or _rises(table, likely[0]))):
        raise MultiscaleError(
            f"Column {' or '.join(map(table.title, likely[:8]))} may hold weights, or times or "
            "codes. Name the weights with weight (--weight), or give weight=None (--no-weight)."
        )
    return likely[0], f"weights from {table.title(likely[0])}" if names else ""


def check_one_mode(table: EdgeTable, ends: Sequence[int], has_loops: bool) -> None:
    """Ask about two columns that name different things and share their numbers."""
    first, second = ({*words(table.names[end])} for end in ends)
    differ, are_ids = first ^ second, "id" in first & second or has_loops
    if known.are_twins(*(table.names[end] for end in ends)) or differ & known.PEERS:
        return
    are_things = differ & known.THINGS or (are_ids and any(map(str.isalpha, differ)))
    if are_things and all(table.share(end, WHOLE) == 1 for end in ends):
        raise MultiscaleError(
            f"Columns {' and '.join(map(table.title, ends))} share numbers. If they hold two kinds "
            "of node, give two_mode=True (--two-mode); if one, two_mode=False (--one-mode)."
        )


def _named_ends(table: EdgeTable) -> tuple[int, int] | None:
    """Return the best pair by its names. "source" may head a database, and "from" a year."""
    pairs = known.end_pairs(table.names)
    if table.width > 3:
        pairs = [pair for pair in pairs if not all(_is_period(table, end) for end in pair)]
    linked = (pair for pair in pairs if _overlap(*map(table.sample, pair)))
    return next(linked, pairs[0] if pairs else None)


def _is_period(table: EdgeTable, index: int) -> bool:
    # Under "from" and "to", long numbers are more often accounts than clock times.
    are_accounts = table.names[index].lower() not in ("start", "end") and table.share(index, LONG)
    return not are_accounts and table.share(index, TIME) == 1


def _free_columns(table: EdgeTable, choices: Choices) -> list[int]:
    """Return the columns, two at least, that are not known to hold something other than nodes."""
    if table.names and known.are_twins(*table.names[:2]):
        return [0, 1]
    ruled_out = [] if choices.weight in (AUTO, None) else [table.find(choices.weight)]
    ruled_out += [i for i, name in enumerate(table.names) if known.names_no_node(name)][::-1]
    is_index = _are_distinct(table.sample(0)) and table.share(0, WHOLE) == 1
    if table.names and words(table.names[0]) == ["id"] and not is_index:
        ruled_out.remove(0)  # it numbers nodes, not rows
    if is_index and max(table.share(1, QUANTITY), table.share(2, QUANTITY)) < 0.5:
        ruled_out.append(0)
    ruled_out = list(dict.fromkeys(ruled_out))[: table.width - 2]
    return [index for index in range(table.width) if index not in ruled_out]


def _refuse_measurements(table: EdgeTable, free: list[int]) -> None:
    """Refuse a table of values for each node, such as a matrix with one cell that is no number."""
    is_wide = len(free) > 3 and _are_distinct(table.sample(0)) and table.share(0, QUANTITY) < 0.5
    if _overlap(*map(table.sample, free[:2])) and not (is_wide and free[0]):
        return
    for index in free[:2]:
        is_weight = table.names and known.best_weight([table.names[index]]) == 0
        are_values = table.share(index, QUANTITY if is_wide else r"-?\d*\.\d+(e[-+]?\d+)?") > 0.3
        if is_weight or (len(table.rows) > 2 and are_values):
            raise MultiscaleError(
                f"Column {table.title(index)} holds measurements, not nodes. Give a matrix of "
                "nothing but numbers, or edges whose ends have names such as source and target."
            )


def _confirm_ends(table: EdgeTable, free: list[int]) -> tuple[int, int]:
    """Return the first two free columns, unless the third seems to hold nodes too."""
    _refuse_measurements(table, free)
    if len(free) == 2:
        return free[0], free[1]
    first, second, third = ({*table.sample(index)} for index in free[:3])
    n, shared, rival = len(table.rows), _overlap(first, second), _overlap(second, third)
    is_distinct = _are_distinct(table.sample(free[0]))
    if table.share(free[2], QUANTITY) < 0.5:
        if first & third and not second & (first | third) and len(second) <= max(1, n / 4):
            return free[0], free[2]  # as in SIF, the kind of edge is in the middle
        doubtful = rival > shared or len(third & (first | second)) >= max(1, len(third) / 2)
    elif is_distinct and table.share(free[0], WHOLE) == table.share(free[2], WHOLE) == 1:
        # Row numbers in front of numbered nodes, unless the edges form a path or a ring.
        is_varied = n > 5 and len(third) > len(second) / 2 > 1
        doubtful = rival > shared or (is_varied and shared < 0.7)
    else:
        doubtful = n >= 20 and rival > max(0.3, 2 * shared)
    if doubtful:
        is_listing = is_distinct and not table.names and _overlap(first, second | third) > 0.9
        raise MultiscaleError(
            f"Column {table.title(free[2])} seems to hold nodes too. Name the two ends with source "
            "(--source) and target (--target), by name or number from 1. Names with spaces need "
            f"quotes or tabs.{ASK_ADJACENCY if is_listing else ''}"
        )
    return free[0], free[1]


def _are_distinct(cells: list[str]) -> bool:
    return len({*cells}) == len(cells)


def _rises(table: EdgeTable, index: int) -> bool:
    """Tell whether a column never falls, passes 1, and has more than a few values."""
    values = np.array(table.sample(index) if table.share(index, r"\d+(\.\d+)?") == 1 else [], float)
    return bool(len({*values}) > 5 and (np.diff(values) >= 0).all() and values[-1] > 1)


def _overlap(a: Collection[str], b: Collection[str]) -> float:
    return len({*a} & {*b}) / max(1, len({*a, *b}))
