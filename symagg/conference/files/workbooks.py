"""Spreadsheets: Calamine reads XLSX and ODS, and xlrd reads XLS."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from symagg.conference.files import zipped_xml
from symagg.conference.files.sheets import Rows, Sheet, fill_merged
from symagg.core.errors import UsageError

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

_FORMAT = "a spreadsheet"


def read_workbook(content: bytes) -> list[Sheet]:
    try:
        return list(_zipped(content) if content.startswith(b"PK") else _xls(content))
    except UsageError:
        raise
    except Exception as error:  # Each reader has many errors of its own for a damaged file.
        raise UsageError(f"it cannot be read as a spreadsheet ({error})") from None


def _zipped(content: bytes) -> Iterator[Sheet]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    notes: list[str] = []
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        workbook = CalamineWorkbook.from_filelike(zipped_xml.prepared(archive, notes))
        is_ods = "content.xml" in archive.namelist()
        ods_merges = zipped_xml.ods_merges(archive.read("content.xml")) if is_ods else {}
    for about in workbook.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet:
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=not is_ods)
            ranges = [] if is_ods else sheet.merged_cell_ranges
            merges = [(top, bottom, left) for (top, left), (bottom, _) in ranges]
            rows = _as_text(sheet.to_python(skip_empty_area=False))
            fill_merged(rows, ods_merges.get(about.name, merges))
            yield Sheet(
                rows, _FORMAT, about.name, hidden=about.visible != SheetVisibleEnum.Visible, notes=notes
            )


def _xls(content: bytes) -> Iterator[Sheet]:
    import xlrd

    def value(cell: Any) -> object:
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value]
        if cell.ctype == xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(cell.value, book.datemode)
        return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value

    book = xlrd.open_workbook(file_contents=content, formatting_info=True, logfile=io.StringIO())
    for sheet in book.sheets():
        rows = _as_text(map(value, row) for row in sheet.get_rows())
        fill_merged(rows, [(top, below - 1, left) for top, below, left, _ in sheet.merged_cells])
        yield Sheet(rows, _FORMAT, sheet.name, hidden=bool(sheet.visibility))


def _as_text(rows: Iterable[Iterable[Any]]) -> Rows:
    return [[cell if isinstance(cell, str) else _cell_text(cell) for cell in row] for row in rows]


@lru_cache(maxsize=4096, typed=True)  # Scores repeat.
def _cell_text(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
