"""Writing files: whole or not at all, never over an input, and with text kept as text."""

import csv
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


def write_table(frame: "pd.DataFrame", path: PathLike) -> None:
    """Write a table as xlsx or CSV by its suffix, or else as TSV. A named index comes first.

    In CSV and TSV, text that a spreadsheet would run as a formula gets an apostrophe in front.
    """
    if frame.index.name is not None:
        frame = frame.reset_index()
    cells = frame.astype(object).where(frame.notna(), None)
    rows = [list(frame.columns), *cells.to_numpy().tolist()]
    suffix = Path(path).suffix.lower()
    with atomic(path) as draft:
        if suffix == ".xlsx":
            _write_workbook(rows, draft)
        else:
            _write_delimited(rows, draft, "," if suffix == ".csv" else "\t")


def guarded(text: str) -> str:
    """Put an apostrophe in front of text that a spreadsheet would run as a formula."""
    return f"'{text}" if FORMULA.match(text) else text


def unguarded(cell: str) -> str:
    """Return a cell without the apostrophe that `write_table` put in front of it."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def check_xml_text(text: str, kind: str) -> str:
    """Return text that an XML-based format can hold, or refuse it."""
    if NOT_XML.search(text):
        raise MultiscaleError(
            f"{kind} cannot hold the control character in {text!r}. Write CSV or JSON instead."
        )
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


def _write_delimited(rows: list[list[Any]], path: Path, separator: str) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        plain = csv.writer(file, delimiter=separator)
        quoting = csv.writer(file, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
        for row in rows:
            cells = [v if v is None or isinstance(v, int | float) else guarded(str(v)) for v in row]
            # Unquoted, these read as a comment, or split where another separator is expected.
            fragile = any(isinstance(c, str) and re.search(r"^[#%]|^//|[,;\t]", c) for c in cells)
            (quoting if fragile else plain).writerow(cells)


def _write_workbook(rows: list[list[Any]], path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    if len(rows) > SHEET_ROWS or len(rows[0]) > SHEET_COLUMNS:
        raise MultiscaleError(
            f"A sheet holds {SHEET_ROWS:,} rows of {SHEET_COLUMNS:,} cells. Write CSV instead."
        )
    values = [[_sheet_value(value) for value in row] for row in rows]
    book = Workbook(write_only=True)
    sheet = book.create_sheet("multiscale")

    def as_text(value: str) -> Any:
        cell = WriteOnlyCell(sheet, value)
        cell.data_type = "s"  # openpyxl takes "=1+1" for a formula
        return cell

    for row in values:
        cells = [as_text(value) if isinstance(value, str) else value for value in row]
        sheet.append(cells)
    book.save(path)


def _sheet_value(value: object) -> object:
    # A spreadsheet keeps 15 digits of a number, and has no infinity.
    if value is None or (isinstance(value, int | float) and abs(value) < 10**15):
        return value
    if len(text := str(value)) > CELL_LENGTH:
        raise MultiscaleError(f"A sheet's cell holds {CELL_LENGTH:,} characters. Write CSV.")
    return check_xml_text(text, "A workbook")
