"""The table in an xlsx workbook."""

import io
import warnings
import zipfile
from collections.abc import Callable, Iterator
from typing import Any

import attrs

from multiscale.errors import MultiscaleError
from multiscale.io.files import check_expansion, is_saved
from multiscale.io.grid import Grid

MAX_ROWS, MAX_CELLS = 2**20, 20_000_000


def read_sheet(data: bytes, prefer: Callable[[Grid], bool] | None = None) -> Grid:
    """Return the one sheet that holds a table, or the one of several that `prefer` accepts."""
    if is_saved(data):
        raise MultiscaleError("It is a saved result. Open it with load, select or report.")
    sheets = _read_sheets(data)
    if not sheets:
        raise MultiscaleError("The workbook is empty. Check the step that wrote it.")
    titles = [title for title, grid in sheets.items() if (grid.widths > 1).sum() > 1] or [*sheets]
    if prefer:
        titles = [title for title in titles if prefer(sheets[title])] or titles
    if len(titles) > 1:
        raise MultiscaleError(
            f"The workbook has several tables: {', '.join(map(repr, titles))}. "
            "Save the sheet that you mean as a file of its own."
        )
    notes = (f"sheet {titles[0]!r}",) if len(sheets) > 1 else ()
    return attrs.evolve(sheets[titles[0]].without_empty_margin(), notes=notes)


def _read_sheets(data: bytes) -> dict[str, Grid]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_expansion(len(data), sum(entry.file_size for entry in archive.infolist()))
        # openpyxl warns of styles and extensions that it skips, which reading does not need.
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            grids = {sheet.title: Grid.from_rows(_rows(sheet)) for sheet in shown}
    except (MultiscaleError, MemoryError):
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise MultiscaleError(
            "It is a zip archive but no readable xlsx workbook. Unpack it, or save it again."
        ) from error
    return {title: grid for title, grid in grids.items() if len(grid)}


def _rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # the declared size is often wrong
    n_cells = 0
    for line, row in enumerate(sheet.iter_rows(values_only=True), 1):
        n_cells += len(row)
        if line > MAX_ROWS or n_cells > MAX_CELLS:
            raise MultiscaleError(
                f"Sheet {sheet.title!r} spans more than {MAX_ROWS:,} rows or {MAX_CELLS:,} "
                "cells, which is the limit. Save it as CSV."
            )
        cells = ["" if value is None else str(value) for value in row]
        if cells and not cells[0].startswith("# "):
            yield line, cells
