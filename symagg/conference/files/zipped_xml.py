"""What Calamine misses in the XML of an XLSX or ODS file.

It reads an error, or a formula with no stored value, as an empty cell; it allocates the whole rectangle
up to a stray cell; and it does not see the merged cells of ODS.
"""

import io
import re
from zipfile import ZipFile

from symagg.conference.files.sheets import MOST_BYTES, MOST_CELLS, UNCOMPUTED
from symagg.core.errors import UsageError

_MOST_STRAYS = 100
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"

_XLSX_ERROR = re.compile(rb""" t=["']e["']""")
_XLSX_FORMULA = re.compile(rb"<((?:\w+:)?)c\b([^>]*)>\s*<\1f\b[^>]*(?:/>|>[^<]*</\1f>)(.*?)</\1c>", re.DOTALL)
_XLSX_FAR = re.compile(rb""" r=["']([A-Z]{3}\d+|[A-Z]{2}\d{6}|[A-Z]{1,2}\d{7})["']""")
_ODS_FORMULA = re.compile(
    rb'<table:table-cell( [^>]*(?:table:formula=|value-type="error")[^>]*?)(?:/>|>(.*?)</table:table-cell>)',
    re.DOTALL,
)


def prepared(archive: ZipFile, notes: list[str]) -> io.BytesIO:
    """A copy in which such cells are text, and from which strays are gone."""
    if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
        raise UsageError(f"it unpacks to more than {MOST_BYTES:,} bytes, which is the limit")
    names = archive.namelist()
    # Programs that cannot compute formulas store 0 for each, and ask for a calculation on loading.
    zero_is_false = "xl/workbook.xml" in names and b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
    with ZipFile(stream := io.BytesIO(), "w") as copy:
        for name in names:
            xml = archive.read(name)
            if name.startswith("xl/worksheets/"):
                xml = _XLSX_ERROR.sub(b' t="str"', _without_strays(xml, notes))
                if re.search(rb"f[ >]", xml):
                    xml = _XLSX_FORMULA.sub(lambda cell: _xlsx_formula(cell, zero_is_false), xml)
            elif name == "content.xml" and (b"table:formula=" in xml or b'"error"' in xml):
                xml = _ODS_FORMULA.sub(_ods_formula, xml)
            copy.writestr(name, xml)
    stream.seek(0)
    return stream


def _xlsx_formula(cell: re.Match[bytes], zero_is_false: bool) -> bytes:
    prefix, attributes, rest = cell.groups()
    value = re.sub(rb"<[^>]*>|\s", b"", rest)
    if (value and not (value == b"0" and zero_is_false)) or (rest and b'"str"' in attributes):
        return cell[0]
    attributes = re.sub(rb""" t=["']\w+["']""", b"", attributes)
    stored = b"<%bv>%b</%bv>" % (prefix, UNCOMPUTED.encode(), prefix)
    return b'<%bc%b t="str">%b</%bc>' % (prefix, attributes, stored, prefix)


def _ods_formula(cell: re.Match[bytes]) -> bytes:
    attributes, shown = cell.groups()
    is_error = b'value-type="error"' in attributes or re.search(rb"<text:p>(#[A-Z]|Err:)", shown or b"")
    if not is_error and (shown or re.search(rb"office:(\w+-)?value=", attributes)):
        return cell[0]
    attributes = re.sub(rb' (?:office|calcext):[\w-]+="[^"]*"', b"", attributes)
    shown = shown or b"<text:p>%b</text:p>" % UNCOMPUTED.encode()
    return b'<table:table-cell%b office:value-type="string">%b</table:table-cell>' % (attributes, shown)


def _without_strays(xml: bytes, notes: list[str]) -> bytes:
    if not _XLSX_FAR.search(xml):
        return xml
    from openpyxl.utils import coordinate_to_tuple

    far_cell = re.compile(rb"<((?:\w+:)?c)\b[^>]*" + _XLSX_FAR.pattern + rb"[^>]*(?<!/)>.*?</\1>", re.DOTALL)
    far = [place.decode() for _, place in far_cell.findall(xml)]
    rows, columns = zip((xml.count(b"row>"), 1), *map(coordinate_to_tuple, far), strict=True)
    if max(rows) * max(columns) <= MOST_CELLS:
        return xml
    if len(far) > _MOST_STRAYS:
        raise UsageError(f"a sheet reaches cell {far[-1]}, and so past the limit of {MOST_CELLS:,} cells")
    notes.append(f"Cells far outside the table are not read: {', '.join(far)}.")
    return far_cell.sub(b"", xml)


def ods_merges(xml: bytes) -> dict[str, list[tuple[int, int, int]]]:
    """For each sheet, in the form that `fill_merged` takes."""
    if not re.search(rb'number-rows-spanned="(?!1")', xml):
        return {}
    from defusedxml import ElementTree

    merges: dict[str, list[tuple[int, int, int]]] = {}
    for table in ElementTree.fromstring(xml).iter(f"{_TABLE}table"):
        found, top = merges.setdefault(table.get(f"{_TABLE}name"), []), 0
        for row in table.iter(f"{_TABLE}table-row"):
            left = 0
            for cell in row:
                if (height := int(cell.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
                    found.append((top, top + height - 1, left))
                left += int(cell.get(f"{_TABLE}number-columns-repeated", 1))
            top += int(row.get(f"{_TABLE}number-rows-repeated", 1))
    return merges
