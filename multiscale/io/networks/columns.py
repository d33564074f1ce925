"""Which columns of a table hold the ends of edges, and which the weight."""

import re
from collections.abc import Collection, Sequence

import attrs
import numpy as np

from multiscale.errors import MultiscaleError, unknown
from multiscale.io.networks.assemble import AUTO, Choices, Column
from multiscale.io.networks.vocabulary import (
    are_twins,
    best_weight,
    end_pairs,
    is_biogrid,
    is_never_weight,
    names_amount,
    names_no_node,
    words,
)
from multiscale.io.numbers import MISSING
from multiscale.model.arrays import Integers

SAMPLE_ROWS = 3000
# Numbers in this range are years; from the other up, dates or clock times such as 1706659200.
YEARS, FIRST_DATE = (1800, 2100), 19_000_101
# A number, perhaps with a unit or a currency; not a date.
QUANTITY = re.compile(r"[-+−($€£]*\.?\d[\d.,'’\s]*([eE][-+]?\d+)?(\s+[^\d\s]+|[%)€-])?|[-+]?inf")
FRACTION = re.compile(r"-?\d*\.\d+([eE][-+]?\d+)?")
DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}([ T].*)?")
DOTTED_DATE = re.compile(r"\d\d?\.\d\d?\.\d{2,4}")
NAME_ENDS = "Name the two columns with source (--source) and target (--target)"


@attrs.frozen
class Sample:
    """The cells of some rows, column by column, and the columns' names if there are any."""

    names: Sequence[str] | None
    columns: Sequence[Sequence[str]]

    def title(self, index: int) -> str:
        """Return what to call a column in a message."""
        return repr(self.names[index]) if self.names and self.names[index] else str(index + 1)

    def find(self, column: Column) -> int:
        """Return the position of a column given by its name, or by its number from 1."""
        names = list(self.names or ())
        if column in names:
            return names.index(column)
        if re.fullmatch(r"-?\d{1,9}", str(column)):
            if not 1 <= int(column) <= len(self.columns):
                raise MultiscaleError(
                    f"There is no column {column}. They are numbered from 1 to {len(self.columns)}."
                )
            return int(column) - 1
        if (spelling := words(str(column))) in (spellings := [words(name) for name in names]):
            return spellings.index(spelling)
        if not names:
            raise MultiscaleError(
                f"There is no header, so no column {column!r}. Give its number, counting from 1."
            )
        raise unknown("column", column, names)


def sample_rows(n_rows: int) -> Integers:
    """Return the rows to judge a table by: its first ones, and others spread over it."""
    spread = np.arange(SAMPLE_ROWS, n_rows, max(1, n_rows // SAMPLE_ROWS))
    return np.append(np.arange(min(n_rows, SAMPLE_ROWS)), spread)


def choose_ends(sample: Sample, choices: Choices, *, trusted: bool = False) -> tuple[int, int]:
    """Return the source and target columns. Unless `trusted`, a doubtful default is refused."""
    if len(sample.columns) < 2:
        raise MultiscaleError(
            "It has one column, but an edge needs two names. "
            "Put a tab, comma, semicolon or space between them."
        )
    given = [None if end is None else sample.find(end) for end in (choices.source, choices.target)]
    usual = _named_ends(sample)
    if usual is None:
        free = _free_columns(sample, choices)
        is_settled = given != [None, None] or trusted
        usual = (free[0], free[1]) if is_settled else _confirm_by_content(sample, free)
    spare = iter(
        index for index in (usual if given[0] is None else usual[::-1]) if index not in given
    )
    source, target = (next(spare) if index is None else index for index in given)
    if source == target:
        raise MultiscaleError(f"Source and target are the same column. {NAME_ENDS}.")
    return source, target


def choose_weight(
    sample: Sample, ends: tuple[int, int], choices: Choices
) -> tuple[int | None, list[str]]:
    """Return the weight column, if any, and what the summary should say of the chosen columns."""
    weight, notes = _weight_by_name(sample, ends, choices)
    if sorted(ends) != [0, 1]:
        notes.insert(0, f"nodes from columns {' and '.join(map(sample.title, ends))}")
    return weight, notes


def _weight_by_name(
    sample: Sample, ends: tuple[int, int], choices: Choices
) -> tuple[int | None, list[str]]:
    if choices.weight is None:
        return None, []
    if choices.weight != AUTO:
        if (index := sample.find(choices.weight)) in ends:
            raise MultiscaleError(
                f"Column {sample.title(index)} holds nodes. Give another as weight (--weight)."
            )
        return index, []
    others = [index for index in range(len(sample.columns)) if index not in ends]
    if others[:1] == [0] and _starts_with_row_numbers(sample):
        del others[0]
    filled = [index for index in others if any(sample.columns[index])]
    numeric = [index for index in filled if _is_numeric(sample.columns[index])]
    if not sample.names:
        # A single number among words may be what is left of broken weights.
        return _weight_by_content(
            sample, numeric or [i for i in filled[:1] if _has_number(sample.columns[i])]
        )
    if is_biogrid(sample.names):
        return None, []  # each of its experiments scores on a scale of its own
    if (best := best_weight([sample.names[index] for index in filled])) is not None:
        index = filled[best]
        if words(sample.names[index]) == ["weight"]:
            return index, []
        if index in numeric and not _is_time(sample.columns[index]):
            return index, [f"weights from {sample.title(index)}"]
    return _weight_by_content(sample, numeric)


def _weight_by_content(sample: Sample, numeric: list[int]) -> tuple[int | None, list[str]]:
    names = sample.names
    likely = [i for i in numeric if not _is_time(sample.columns[i])]
    likely = [i for i in likely if not (names and is_never_weight(names[i]))]
    if not likely:
        unused = [sample.title(index) for index in numeric if not names or names[index]]
        return None, [f"column {', '.join(unused)} not taken as weights"] if unused else []
    # Whole numbers under an unknown name may as well be codes: a chapter, a ward, a method.
    whole = all(re.fullmatch(r"\d+(\.0)?", cell) for cell in sample.columns[likely[0]])
    if len(likely) > 1 or (names and whole and not names_amount(names[likely[0]])):
        titles = " or ".join(sample.title(index) for index in likely[:4])
        matrix = " A matrix must be square, with the same names both ways." * (len(likely) > 4)
        raise MultiscaleError(
            f"Column {titles} may hold weights, or other numbers. Name the weights with weight "
            f"(--weight), or ignore them with weight=None (--no-weight).{matrix}"
        )
    return likely[0], [f"weights from {sample.title(likely[0])}"] if names else []


def _named_ends(sample: Sample) -> tuple[int, int] | None:
    """Return the best pair by its names. "source" may head a database, and "from" a year."""
    names, columns = sample.names or (), sample.columns
    pairs = [
        pair
        for pair in end_pairs(names)
        if len(columns) < 4 or not all(_is_period(names[end], columns[end]) for end in pair)
    ]
    linked = (pair for pair in pairs if _overlap(*(columns[end] for end in pair)) > 0)
    return next(linked, pairs[0] if pairs else None)


def _is_period(name: str, cells: Sequence[str]) -> bool:
    present = [cell for cell in cells if cell.lower() not in MISSING]
    # Under "from" and "to", long numbers are more often accounts than clock times.
    may_be_time = name.lower() in ("start", "end") or all(len(cell) == 4 for cell in present)
    return all(map(DATE.fullmatch, present)) or (may_be_time and _is_time(present))


def _free_columns(sample: Sample, choices: Choices) -> list[int]:
    """Return the columns, two at least, that are not known to hold something other than nodes."""
    free, names = list(range(len(sample.columns))), sample.names or ()
    if choices.weight not in (AUTO, None) and len(free) > 2:
        free.remove(sample.find(choices.weight))
    if names and are_twins(names[free[0]], names[free[1]]):
        return free[:2]
    for index, name in reversed(list(enumerate(names))):
        if index in free and len(free) > 2 and names_no_node(name):
            free.remove(index)
    return free[1:] if len(free) > 2 and free[0] == 0 and _starts_with_row_numbers(sample) else free


def _starts_with_row_numbers(sample: Sample) -> bool:
    first, *others = sample.columns[:3]
    is_titled_so = bool(sample.names and is_never_weight(sample.names[0]))
    # Numbered nodes may count up too, but not beside two columns of names.
    beside_names = len(first) > 2 and not any(map(_is_numeric, others))
    return _counts_up(first) and (is_titled_so or beside_names)


def _confirm_by_content(sample: Sample, free: list[int]) -> tuple[int, int]:
    """Check that the nodes are in the first two free columns, where no name says so."""
    columns = [sample.columns[index] for index in free[:3]]
    if sample.names and free[:2] != [0, 1] and _first_two_fit_better(sample, *columns[:2]):
        if _is_numeric(sample.columns[0]):
            raise _other_nodes(sample, min({0, 1} - {*free[:2]}))
        return 0, 1
    for index, cells in zip(free[:2], columns, strict=False):
        is_weight = sample.names and best_weight([sample.names[index]]) == 0 and _is_numeric(cells)
        are_fractions = len(cells) > 2 and all(map(FRACTION.fullmatch, cells))
        if (is_weight or are_fractions) and not _overlap(*columns[:2]):
            raise MultiscaleError(
                f"Column {sample.title(index)} holds measurements, not nodes. Give a table of "
                "edges or a square matrix. If it is one of edges, name their ends with source "
                "(--source) and target (--target)."
            )
    if len(columns) == 2:
        return free[0], free[1]
    first, second, third = ({*column} for column in columns)
    n_rows = len(columns[0])
    if _is_numeric(columns[2]):
        led_by_other = _counts_up(columns[0]) or _overlap(first, second) < 0.02
        doubtful = n_rows >= 20 and led_by_other and _overlap(second, third) > 0.3
        doubtful |= _is_time(columns[0]) and not _is_time(columns[1])
    elif len(second) <= max(1, n_rows // 4) and first & third and not second & (first | third):
        return free[0], free[2]  # SIF: the kind of interaction is in the middle
    else:
        doubtful = len(third & (first | second)) >= len(third) / 2
        doubtful |= (
            any("." in cell for cell in first)
            and _is_numeric(columns[0])
            and not _is_numeric(columns[1])
        )
    if doubtful:
        raise _other_nodes(sample, free[2])
    return free[0], free[1]


def _first_two_fit_better(sample: Sample, tails: Sequence[str], heads: Sequence[str]) -> bool:
    """Tell whether a column with a name such as "id" holds nodes after all."""
    shared = _overlap(*sample.columns[:2])
    return not _counts_up(sample.columns[0]) and shared > max(0.3, 2 * _overlap(tails, heads))


def _other_nodes(sample: Sample, index: int) -> MultiscaleError:
    unnamed = (
        ', counting from 1, or give format="adjlist" (--format adjlist) if each line lists a '
        "node's neighbours. Names with spaces need quotes or tabs"
    )
    return MultiscaleError(
        f"Column {sample.title(index)} seems to hold nodes too. "
        f"{NAME_ENDS}{'' if sample.names else unnamed}."
    )


def _overlap(a: Collection[str], b: Collection[str]) -> float:
    return len({*a} & {*b}) / len({*a, *b})


def _counts_up(cells: Sequence[str]) -> bool:
    top = list(cells[:SAMPLE_ROWS])
    return any(top == [str(n) for n in range(start, start + len(top))] for start in (0, 1))


def _is_numeric(cells: Sequence[str]) -> bool:
    """Tell whether most cells are numbers. The rest are then errors, not text."""
    present = [cell for cell in cells if cell.lower() not in MISSING]
    return sum(map(_is_quantity, present)) >= max(1, len(present) / 2)


def _has_number(cells: Sequence[str]) -> bool:
    return any(_is_quantity(cell) or cell.lower() == "nan" for cell in cells)


def _is_quantity(cell: str) -> bool:
    return bool(QUANTITY.fullmatch(cell.lower())) and not DOTTED_DATE.fullmatch(cell)


def _is_time(cells: Sequence[str]) -> bool:
    present = [cell for cell in cells if cell.lower() not in MISSING]
    if not present or not all(re.fullmatch(r"[0-9]{4,19}(\.\d+)?", cell) for cell in present):
        return False
    values = np.array(present, float)
    are_years = np.isin(values, np.arange(YEARS[0], YEARS[1] + 1)).all()
    return bool(are_years or values.min() >= FIRST_DATE)
