"""Splitting delimited text and workbooks into rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

import attrs
import numpy as np
import pyarrow.compute as pc

from multiscale.errors import MultiscaleError
from multiscale.io.files import ZIP, decode
from multiscale.io.grid import Grid, Texts, flags, is_filled, matches, split_text, take, to_numpy
from multiscale.io.workbook import read_sheet
from multiscale.model.arrays import Flags, Integers
from multiscale.model.network import counted

SAMPLE_LINES = 200
COMMENT = r"^\s*(#|%|//|```)"
# A spreadsheet's failed cells, which must pass neither for comments nor for names.
FAILED_CELL = r"^#(N/A|NAME\?|[A-Z/0]+!)"
QUOTED = re.compile(r'"[^"]*"')


def to_grid(data: bytes, *, sheet: str | int | None = None, encoding: str | None = None) -> Grid:
    """Return the rows in what `read_bytes` gave: a workbook, or delimited text."""
    return read_sheet(data, sheet) if data.startswith(ZIP) else split_rows(decode(data, encoding))


def split_rows(text: str, *, separator: str | None = None) -> Grid:
    """Split text into rows of cells, leaving out comments and empty rows.

    Examples
    --------
    >>> split_rows('# a comment\\nAda; "Lovelace; A."\\n\\nBob;7;').rows()
    [['Ada', 'Lovelace; A.'], ['Bob', '7']]
    """
    if declared := re.match(r'"?sep=(.)"?(?=\n)', text):
        separator, text = declared[1], text[declared.end() :]
    lines = split_text(text, "\n")
    comments = _find_comments(text, lines)
    numbers = np.flatnonzero(is_filled(lines) & ~comments)
    if not len(numbers):
        raise MultiscaleError("It holds only comments. Put names that start with # in quotes.")
    above = take(lines, np.flatnonzero(comments[: numbers[0]])[-SAMPLE_LINES:]).to_pylist()
    skipped = np.flatnonzero(comments[numbers[0] :]) + numbers[0]
    below = dict(zip(skipped[:20] + 1, take(lines, skipped[:20]).to_pylist(), strict=True))
    lines = take(lines, numbers)
    sample = [line.strip(" ") for line in lines[:SAMPLE_LINES].to_pylist() if line.strip()] or [""]
    separator = separator or find_separator(sample)
    for line, comment in below.items():
        if comment not in above and _may_be_a_row(comment, sample[-1], separator, text):
            raise MultiscaleError(
                f"Line {line} may be a comment, or start with a name that has a #. "
                "Put a space after the # of a comment, or quotes round the name."
            )
    if separator != ";" and sum(line.endswith(";") for line in sample) > len(sample) / 2:
        lines = pc.utf8_rtrim(lines, "; ")
    if separator == " " and "# " in text:
        lines = pc.replace_substring_regex(lines, r'\s+# [^"]*$', "")
    grid = _split(lines, numbers + 1, separator, quoted='"' in text)
    if not len(grid):
        raise MultiscaleError("Every row is empty. Check the step that wrote it.")
    notes = (f"{counted(len(skipped), 'comment line')} skipped",) if below else ()
    return attrs.evolve(grid.without_empty_margin(), comments=tuple(above), notes=notes)


def find_separator(sample: Sequence[str]) -> str:
    """Return the separator that divides these lines most evenly; " " stands for any blanks."""
    lines = [QUOTED.sub("q", line).rstrip("; ") for line in sample]
    lines = [line for line in lines if line.strip(",;\t|")]
    evenness = {}
    for separator in "\t;,|":
        counts = [line.count(separator) for line in lines if separator in line]
        # A short table may have more title lines than rows.
        ends_table = len(counts) > 1 and all(separator in line for line in lines[-2:])
        if counts and (len(counts) >= len(lines) / 2 or ends_table):
            evenness[separator] = Counter(counts).most_common(1)[0][1]
    usable = [separator for separator in evenness if not _is_incidental(separator, lines)]
    if "\t" in usable and all("\t" in line for line in lines[1:]):
        return "\t"
    return max(usable, key=evenness.__getitem__, default=" ")


def _is_incidental(separator: str, lines: Sequence[str]) -> bool:
    """Tell whether blanks divide the lines although they hold another separator too."""
    words = [line.split() for line in lines]
    if len({len(row) for row in words}) > 1 or len(words[0]) < 2:
        return False
    if separator == "\t":
        mixed = any(" " in line.strip() for line in lines)
        numeric = all(re.fullmatch(r"[-+.\deE\s]+", line) for line in lines)
        return mixed and (numeric or not all("\t" in line for line in lines))
    if separator == "|":  # as in sp|P04637|P53_HUMAN
        return all("|" in row[0] and "|" in row[1] for row in words)
    marked = [word for row in words for word in row[2:] if separator in word]
    in_names = any(separator in row[0] + row[1] for row in words)
    return not in_names and all(re.fullmatch(r"[-+]?\d+,\d+", word) for word in marked)


def _find_comments(text: str, lines: Texts) -> Flags:
    if not any(mark in text for mark in ("#", "%", "//", "```")):
        return np.zeros(len(lines), bool)
    comments = matches(lines, COMMENT)
    marked = np.flatnonzero(comments)
    comments[marked] = ~matches(take(lines, marked), FAILED_CELL)
    # Where the second name of a row is a hashtag, the first can be one too.
    if text.count("#") > len(marked) and matches(lines, r'^#?[^#\s,;]+[\s,;]+"?#\pL').any():
        comments[marked] &= ~matches(take(lines, marked), r"^#[\pL\d_]")
    return comments


def _may_be_a_row(comment: str, row: str, separator: str, text: str) -> bool:
    """Tell whether a comment has a row's cells, and is not a known name's row switched off."""
    name = comment[1:].partition(separator)[0]
    fits = separator != " " and comment.count(separator) == row.count(separator) > 0
    is_tag = comment.startswith("#") and name.isidentifier()
    return fits and is_tag and text.count(name) == text.count(f"#{name}")


def _split(lines: Texts, numbers: Integers, separator: str, *, quoted: bool) -> Grid:
    if separator == " ":
        rows = pc.ascii_split_whitespace(pc.utf8_trim_whitespace(lines))
    else:
        rows = pc.split_pattern(lines, separator)
    cells = rows.values
    if quoted:
        opened = flags(pc.starts_with(pc.utf8_ltrim(cells, " "), '"'))
        if (opened & ~matches(cells, r'^ *"[^"]*" *$')).any():
            return Grid.from_rows(_quoted_rows(lines, numbers, separator), separator)
        cells = pc.replace_substring_regex(cells, r'^ *"(.*)" *$', r"\1")
    return Grid.from_cells(cells, np.diff(to_numpy(rows.offsets)), numbers, separator)


def _quoted_rows(
    lines: Texts, numbers: Integers, separator: str
) -> Iterator[tuple[int, list[str]]]:
    """Split lines in which quotes protect separators, line breaks or other quotes."""
    if separator == " ":
        lines = pc.replace_substring(pc.utf8_trim_whitespace(lines), "\t", " ")
    else:
        lines = pc.replace_substring_regex(lines, f'" +({re.escape(separator)}|$)', r'"\1')
    ended = (line + "\n" for line in lines.to_pylist())
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)
    start = 0
    try:
        for row in reader:
            yield int(numbers[start]), row
            start = reader.line_num
    except csv.Error:
        raise MultiscaleError(
            f"Line {numbers[start]} opens a quote that does not close at the end of a cell. "
            "Close the quote, or remove it."
        ) from None


def first_lines(text: str, count: int) -> list[str]:
    """Return the first lines that are neither empty nor comments."""
    lines = (line.strip() for line in io.StringIO(text[: 2**20]))
    return list(islice((line for line in lines if line and not re.match(COMMENT, line)), count))
