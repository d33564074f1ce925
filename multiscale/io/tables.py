"""From delimited text or a workbook to rows."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import attrs
import numpy as np
import pyarrow.compute as pc

from multiscale.errors import MultiscaleError, unknown
from multiscale.io.cells import FAILED_CELL
from multiscale.io.files import ZIP, decode, parsing
from multiscale.io.grid import Grid, Texts, flags, is_filled, matches, split_text, take, to_numpy
from multiscale.model.arrays import Flags, Integers
from multiscale.model.wording import counted

SAMPLE_LINES = 200
COMMENT = r"^\s*(#|%|//|```)"
MAX_ROWS, MAX_CELLS = 2**20, 50_000_000


def to_grid(data: bytes, *, sheet: str | int | None = None, encoding: str | None = None) -> Grid:
    """Return the rows in what `read_bytes` gave: a workbook, or delimited text."""
    return read_sheet(data, sheet) if data.startswith(ZIP) else split_rows(decode(data, encoding))


def split_rows(text: str, *, separator: str | None = None) -> Grid:
    """Split text into rows of cells, leaving out comments and empty rows."""
    if declared := re.match(r'"?sep=(.)"?(?=\n)', text):
        separator, text = declared[1], text[declared.end() :]
    lines = split_text(text, "\n")
    comments = _find_comments(text, lines)
    numbers, marked = np.flatnonzero(is_filled(lines) & ~comments), np.flatnonzero(comments)
    if not len(numbers):
        raise MultiscaleError("It holds only comments. Put names that start with # in quotes.")
    above, below = take(lines, marked[marked < numbers[0]]).to_pylist(), marked[marked > numbers[0]]
    sample = [line.strip(" ") for line in take(lines, numbers[:SAMPLE_LINES]).to_pylist()]
    separator = separator or _find_separator(sample)
    for line, comment in zip(below, take(lines, below[:20]).to_pylist(), strict=False):
        # It has a row's cells, and is not a known name's row switched off.
        name, fits = comment.split(separator)[0], comment.count(separator)
        is_row = separator != " " and fits == sample[-1].count(separator) and comment not in above
        if is_row and re.fullmatch(r"#\w+", name) and text.count(name) == text.count(name[1:]):
            raise MultiscaleError(
                f"Line {line + 1} may be a comment, or start with a name that has a #. "
                "Put a space after the # of a comment, or quotes round the name."
            )
    lines = take(lines, numbers)
    if separator != ";" and sum(line.endswith(";") for line in sample) > len(sample) / 2:
        lines = pc.utf8_rtrim(lines, "; ")
    if separator == " " and "#" in text and text.count("# ") > "".join(above).count("# "):
        lines = pc.replace_substring_regex(lines, r'\s+# [^"]*$', "")
    if not len(grid := _split(lines, numbers + 1, separator, quoted='"' in text)):
        raise MultiscaleError("Every row is empty. Check the step that wrote it.")
    notes = (f"{counted(len(below), 'comment line')} skipped",) if len(below) else ()
    return attrs.evolve(grid.without_empty_margin(), comments=tuple(above), notes=notes)


def _find_separator(sample: Sequence[str]) -> str:
    """Return the separator that divides these lines most evenly; " " stands for any blanks."""
    lines = [re.sub('"[^"]*"', "q", line).rstrip("; ") for line in sample if line.strip(",;\t| ")]
    evenness = {}
    for separator in "\t;,|":
        counts = [line.count(separator) for line in lines if separator in line]
        # A short table may have more title lines than rows.
        ends_table = len(counts) > 1 and all(separator in line for line in lines[-2:])
        is_common = ends_table or len(counts) >= max(1, len(lines) / 2)
        if is_common and not _is_incidental(separator, lines):
            evenness[separator] = Counter(counts).most_common(1)[0][1]
    if "\t" in evenness and all("\t" in line for line in lines[1:]):
        return "\t"
    return max(evenness, key=evenness.__getitem__, default=" ")


def _is_incidental(separator: str, lines: Sequence[str]) -> bool:
    """Tell whether blanks divide the lines although they hold another separator too."""
    words = [line.split() for line in lines]
    if len({len(row) for row in words}) > 1 or len(words[0]) < 2:
        return False
    if not all(separator in line for line in lines):
        return True
    if separator == "\t":
        return all(re.fullmatch(r"[-+.\deE\s]+", line) for line in lines) and " " in lines[-1]
    if separator == "|":  # as in sp|P04637|P53_HUMAN
        return all("|" in row[0] and "|" in row[1] for row in words)
    return all(re.fullmatch(r"([^\s,;]+ +){2,}-?\d+,\d+[\d\s,]*", line) for line in lines)


def _find_comments(text: str, lines: Texts) -> Flags:
    comments = np.zeros(len(lines), bool)
    if end := max(map(text.rfind, "#%/`")) + 1:
        n = text.count("\n", 0, end) + 1  # most files have comments only at the top
        comments[:n] = matches(lines[:n], COMMENT)
        marked = np.flatnonzero(comments)
        # Where the second name of a row is a hashtag, the first can be one too.
        tags = text.count("#") > len(marked) and matches(lines, r'^#?[^#\s,;]+[\s,;]+"?#\pL').any()
        comments[marked] = ~matches(take(lines, marked), r"^#[\pL\d_]" if tags else FAILED_CELL)
    return comments


def _split(lines: Texts, numbers: Integers, separator: str, *, quoted: bool) -> Grid:
    if separator == " ":
        rows = pc.ascii_split_whitespace(pc.utf8_trim_whitespace(lines))
    else:
        rows = pc.split_pattern(lines, separator)
    cells = rows.values
    if quoted:
        opened = flags(pc.starts_with(pc.utf8_ltrim(cells, " "), '"'))
        if (opened & ~matches(cells, r'^ *"[^"]*" *$')).any():
            return Grid.from_rows(_quoted_rows(lines, numbers.tolist(), separator), separator)
        cells = pc.replace_substring_regex(cells, r'^ *"(.*)" *$', r"\1")
    return Grid.from_cells(cells, np.diff(to_numpy(rows.offsets)), numbers, separator)


def _quoted_rows(lines: Texts, numbers: list[int], mark: str) -> Iterator[tuple[int, list[str]]]:
    """Split lines in which quotes protect separators, line breaks or other quotes."""
    if mark == " ":
        lines = pc.replace_substring(pc.utf8_trim_whitespace(lines), "\t", " ")
    else:
        lines = pc.replace_substring_regex(lines, f'" +({re.escape(mark)}|$)', r'"\1')
    ended = (line + "\n" for line in lines.to_pylist())
    reader, start = csv.reader(ended, delimiter=mark, skipinitialspace=True, strict=True), 0
    try:
        for row in reader:
            yield numbers[start], row
            start = reader.line_num
    except csv.Error:
        raise MultiscaleError(
            f"Line {numbers[start]} opens a quote that does not close at the end of a cell. "
            "Close the quote, or remove it."
        ) from None


def read_sheet(data: bytes, sheet: str | int | None = None, usual: Collection[str] = ()) -> Grid:
    """Return a sheet by its name or its number from 1.

    By default it is the one sheet with a table, or the one whose title is among the `usual`.
    """
    import openpyxl

    # openpyxl warns of styles and extensions that it skips, which reading does not need.
    with parsing("xlsx"), warnings.catch_warnings(action="ignore"):
        pages = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets
        if sheet is None:
            shown = [page for page in pages if page.sheet_state == "visible"]
            wanted = [page for page in shown if page.title.lower() in usual] or shown
        else:
            wanted = [page for page in pages if page.title.lower() == str(sheet).lower()]
            wanted = wanted or [page for at, page in enumerate(pages, 1) if str(at) == str(sheet)]
            if not wanted:
                raise unknown("sheet", sheet, [page.title for page in pages])
        grids = {page.title: grid for page in wanted if len(grid := Grid.from_rows(_cells(page)))}
    titles = [title for title, grid in grids.items() if (grid.widths > 1).sum() > 1] or [*grids]
    if not titles:
        raise MultiscaleError("The sheet is empty. Check the step that wrote it.")
    if len(titles) > 1:
        raise MultiscaleError(
            f"The workbook has several tables: {', '.join(map(repr, titles))}. "
            "Name the one that you mean with sheet (--sheet)."
        )
    notes = (f"sheet {titles[0]!r}",) if len(pages) > 1 else ()
    return attrs.evolve(grids[titles[0]].without_empty_margin(), notes=notes)


def _cells(page: Any) -> Iterator[tuple[int, list[str]]]:
    page.reset_dimensions()  # the declared size is often wrong
    n_cells = 0
    for line, row in enumerate(page.iter_rows(values_only=True), 1):
        n_cells += len(row)
        if line > MAX_ROWS or n_cells > MAX_CELLS:
            raise MultiscaleError(
                f"Sheet {page.title!r} spans more than {MAX_ROWS:,} rows or {MAX_CELLS:,} "
                "cells, which is the limit. Save it as CSV."
            )
        cells = ["" if value is None else str(value) for value in row]
        if cells and not cells[0].startswith("# "):
            yield line, cells
