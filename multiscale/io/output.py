"""Writing files: whole or not at all, never over an input, and with text kept as text."""

import csv
import io
import os
import re
import secrets
import shutil
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from multiscale.errors import MultiscaleError
from multiscale.io.files import STDIN, PathLike

if TYPE_CHECKING:
    import pandas as pd

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
REPORT_SUFFIXES = (".html", ".htm")
SHEET_ROWS, SHEET_COLUMNS, CELL_LENGTH = 2**20, 2**14, 2**15 - 1
# A spreadsheet runs a cell that starts like a formula, unless it is a plain number.
FORMULA = re.compile(r"(?![-+]\d+(\.\d+)?\Z)'*\s*[-=+@]")
NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@contextmanager
def atomic(path: PathLike) -> Iterator[Path]:
    """Yield a temporary path, with the same suffix, that becomes `path` if all goes well."""
    check_outputs([path])
    target = Path(path).resolve()
    draft = target.with_name(f".{secrets.token_hex(8)}{Path(path).suffix}")
    try:
        draft.touch(exist_ok=False)
        if target.exists():
            shutil.copymode(target, draft)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    except OSError as error:
        raise _unwritable(path, error.strerror or str(error)) from None
    except UnicodeEncodeError as error:
        bad = error.object[error.start : error.end]
        raise MultiscaleError(f"Cannot write {path}: {bad!r} is not text. Rename it.") from None
    finally:
        draft.unlink(missing_ok=True)


def check_outputs(outputs: Iterable[PathLike | None], inputs: Iterable[object] = ()) -> None:
    """Refuse outputs that cannot be written, or would replace an input or each other.

    Outputs that are None and inputs that are not paths are passed over.
    """
    paths = [path for path in inputs if isinstance(path, str | os.PathLike)]
    taken = {_identity(path): "an input" for path in paths}
    for output in outputs:
        if output is None:
            continue
        _check_writable(output)
        if (identity := _identity(Path(output))) in taken:
            raise _unwritable(output, f"it would replace {taken[identity]}")
        taken[identity] = "another output"


def output_suffix(path: PathLike, suffixes: Collection[str]) -> str:
    """Return the suffix that names an output's format, or refuse a path that has none of these."""
    if (suffix := Path(path).suffix.lower()) not in suffixes:
        raise MultiscaleError(f"Cannot write {path}: end its name in one of {', '.join(suffixes)}.")
    return suffix


def check_saved_path(path: PathLike) -> None:
    """Refuse to save a whole result under the name of a table."""
    if Path(path).suffix.lower() in TABLE_SUFFIXES:
        raise MultiscaleError(f"`save` writes no table. For {path}, use `export` (-o).")


def write_text(text: str, path: PathLike) -> None:
    """Write UTF-8 text, whole or not at all."""
    with atomic(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="")


def write_table(frame: "pd.DataFrame", path: PathLike) -> None:
    """Write a table as xlsx or CSV by its suffix, or else as TSV. A named index comes first."""
    rows = [[*frame], *frame.astype(object).where(frame.notna(), None).to_numpy().tolist()]
    if frame.index.name is not None:  # reset_index would turn 1 beside 2.5 into 1.0
        rows = [[x, *row] for x, row in zip([frame.index.name, *frame.index], rows, strict=True)]
    if (suffix := Path(path).suffix.lower()) == ".xlsx":
        _write_workbook(rows, path)
    else:
        write_text(_delimited(rows, "," if suffix == ".csv" else "\t", "\r\n", "[,;\t]"), path)


def as_lines(groups: Iterable[Iterable[object]]) -> str:
    """Return a line for each group with tabs between its cells, as in GMT."""
    rows = [[*map(str, group)] for group in groups]
    if unfit := [x for row in rows for x in row if not x.strip() or re.search("[\t\r\n]", x)]:
        raise MultiscaleError(f"A line cannot hold the name {unfit[0]!r}. Write CSV or JSON.")
    return _delimited(rows, "\t", "\n", "\t")


def guarded(text: str) -> str:
    """Put an apostrophe in front of text that a spreadsheet would run as a formula."""
    return f"'{text}" if FORMULA.match(text) else text


def unguarded(cell: str) -> str:
    """Return a cell without the apostrophe that `write_table` put in front of it."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def check_xml_text(text: str, kind: str) -> str:
    """Return text that an XML-based format can hold, or refuse it."""
    if bad := NOT_XML.search(text):
        near = text[max(0, bad.start() - 20) : bad.end() + 20]
        raise MultiscaleError(f"{kind} cannot hold the control character in {near!r}. Write CSV.")
    return text


def _identity(path: PathLike) -> object:
    """Return a value that is equal for two names of one file, links included."""
    try:
        status = os.fstat(0) if path == STDIN else Path(path).stat()
    except (OSError, ValueError):
        return os.path.normcase(os.path.realpath(str(path).replace("\0", "")))
    return status.st_dev, status.st_ino


def _check_writable(path: PathLike) -> None:
    try:
        target = Path(path).resolve()
        if target.is_dir() or os.fspath(path).endswith(("/", os.sep)):
            raise _unwritable(path, "it is a folder")
        if Path(path).exists() and not target.is_file():
            raise _unwritable(path, "it is not a regular file")
        if target.exists() and not os.access(target, os.W_OK):
            raise _unwritable(path, "it is read-only")
        if not target.parent.is_dir():
            raise _unwritable(path, f"the folder {Path(path).parent} does not exist")
        tempfile.TemporaryFile(dir=target.parent).close()
    except (OSError, RuntimeError) as error:  # a loop of links raises RuntimeError
        raise _unwritable(path, getattr(error, "strerror", None) or str(error)) from None


def _unwritable(path: PathLike, cause: str) -> MultiscaleError:
    return MultiscaleError(f"Cannot write {path}: {cause}. Choose another path.")


def _delimited(rows: list[list[Any]], separator: str, end: str, marks: str) -> str:
    """Quote the rows that would read as a comment, or be split at one of the other `marks`."""
    text = io.StringIO()
    plain = csv.writer(text, delimiter=separator, lineterminator=end)
    quoting = csv.writer(text, plain.dialect, quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        cells = [v if v is None or isinstance(v, int | float) else guarded(str(v)) for v in row]
        fragile = re.search(f"^([#%]|//|```)|{marks}", " ".join(c for c in cells if type(c) is str))
        (quoting if fragile else plain).writerow(cells)
    return text.getvalue()


def _write_workbook(rows: list[list[Any]], path: PathLike) -> None:
    import openpyxl

    def cell(value: object) -> object:
        # A spreadsheet keeps 15 digits of a number, and has no infinity.
        if value is None or (isinstance(value, int | float) and abs(value) < 10**15):
            return value
        if len(text := str(value)) > CELL_LENGTH:
            raise MultiscaleError(f"A sheet's cell holds {CELL_LENGTH:,} characters. Write CSV.")
        written = openpyxl.cell.WriteOnlyCell(sheet, check_xml_text(text, "A workbook"))
        written.data_type = "s"  # openpyxl takes "=1+1" for a formula
        return written

    if len(rows) > SHEET_ROWS or len(rows[0]) > SHEET_COLUMNS:
        raise MultiscaleError(f"A sheet has {SHEET_ROWS:,} rows of {SHEET_COLUMNS:,}. Write CSV.")
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("multiscale")
    for row in [[*map(cell, row)] for row in rows]:
        sheet.append(row)
    with atomic(path) as draft:
        book.save(draft)
