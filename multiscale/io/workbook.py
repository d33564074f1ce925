"""The table in an xlsx workbook."""

import io
import warnings
from collections.abc import Collection, Iterator
from typing import Any

import attrs

from multiscale.errors import MultiscaleError, unknown
from multiscale.io.files import parsing
from multiscale.io.grid import Grid

MAX_ROWS, MAX_CELLS = 2**20, 50_000_000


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
        grids = {page.title: grid for page in wanted if len(grid := Grid.from_rows(_rows(page)))}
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


def _rows(page: Any) -> Iterator[tuple[int, list[str]]]:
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
