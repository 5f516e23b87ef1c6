"""Tells a file's format by its content, and reads it as grids of cells."""

import codecs
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from botprize.base.errors import InputError
from judging.formats.names import listed, quoted
from judging.formats.option_names import Option
from judging.formats.tables import data_files, zip_files
from judging.formats.tables.decoding import check_size, decode_as, to_utf8
from judging.formats.tables.delimited import Grid, read_grid
from judging.formats.tables.workbooks import Workbook

# Office's older formats share one container, which names its parts in UTF-16.
_OFFICE = rb"(?s)\xd0\xcf\x11\xe0"
_XLS = re.compile(_OFFICE + rb".*?[Bb]\0o\0o\0k\0")
#: Formats that are not read, by how their files begin, so that a refusal can name them.
_BINARY_FORMATS = {
    _OFFICE + rb".*?E\0n\0c\0r\0y\0p\0t\0": "a workbook with a password",
    _OFFICE + rb".*?W\0o\0r\0d\0": "a Word document",
    _OFFICE: "a damaged Excel workbook, or another old Office file",
    rb"\x1f\x8b|BZh[1-9]1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a": "a compressed file, or R's own format",
    rb"RD[XA][23]\n": "an R workspace",
    rb"%PDF-": "a PDF",
    rb"PAR1\x15": "a Parquet file",
    rb"ARROW1\0": "a Feather file",
    rb"SQLite format 3\0": "a SQLite database",
    rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}": "a SAS data set",
    rb"(?s).{0,200}SPSS PORT FILE": "a portable file of SPSS",
    rb"MATLAB \d\.\d MAT-file": "a MATLAB file",
    rb"\x89HDF": "an HDF5 file",
    rb"\x80[\x02-\x05]": "a Python pickle, such as PsychoPy's .psydat",
    rb"\x89PNG|\xff\xd8\xff": "a picture",
}
_TEXT_FORMATS = {
    rb"(?i)\s*<(!doctype html|html|table)\b": "a web page",
    rb"\s*<\?xml ": "an XML file",
    rb"\{\\rtf": "a Rich Text document",
}


class SheetNeededError(InputError):
    """A workbook has several sheets that could be the one to read, so the user must choose."""

    def __init__(self, source: str, sheets: Sequence[str], fix: str) -> None:
        super().__init__(f"{source} has several sheets that could be meant: {listed(sheets)}. {fix}")
        self.sheets = tuple(sheets)


class Contents(NamedTuple):
    #: The grids by sheet name. A text file's one grid has the name "".
    grids: Mapping[str, Grid]
    #: The names of all the workbook's sheets, including those that were not read.
    sheets: tuple[str, ...] = ()


def read_contents(
    content: bytes | str,
    source: str,
    header_words: Collection[str],
    sheets: Sequence[str] = (),
    encoding: str | None = None,
) -> Contents:
    """Return the named `sheets` of a workbook, else all that are visible and hold anything. Text is one grid."""
    check_size(len(content), source)
    if isinstance(content, bytes) and zip_files.is_archive(content):
        archive = zip_files.open_archive(content, source)
        if zip_files.is_workbook(archive):
            return _read_sheets(Workbook(content, archive, source), sheets)
        content = zip_files.only_table(archive, source)
    if isinstance(content, bytes):
        if _XLS.match(content):
            return _read_sheets(Workbook(content, None, source), sheets)
        if data_files.is_spss_or_stata(content):
            return Contents({"": data_files.spss_or_stata_grid(content, source, encoding)})
        _refuse_among(_BINARY_FORMATS, content, source)
        content = decode_as(content, encoding, source) if encoding else content
    text = to_utf8(content, source)
    if data_files.is_json(text):
        return Contents({"": data_files.json_grid(text, source, header_words)})
    _refuse_among(_TEXT_FORMATS, text, source)
    # Only our exports for spreadsheets have escaped formulas, and they always begin with a byte-order mark.
    is_escaped = isinstance(content, bytes) and content.startswith(codecs.BOM_UTF8)
    return Contents({"": read_grid(text, source, header_words, is_escaped=is_escaped)})


def likeliest_sheet(contents: Contents, source: str, fit: Callable[[Grid], int], fix: str) -> str:
    """Return the one sheet that fits best. A tie raises SheetNeededError."""
    fits = {name: fit(grid) if len(contents.grids) > 1 else 0 for name, grid in contents.grids.items()}
    best = [name for name in fits if fits[name] == max(fits.values())]
    if len(best) > 1:
        raise SheetNeededError(source, best, fix)
    return best[0]


def _refuse_among(formats: Mapping[bytes, str], content: bytes, source: str) -> None:
    for opening, name in formats.items():
        if re.match(opening, content):
            raise InputError(f'{source} is {name}, not a table that can be read. Save the table as "CSV UTF-8".')


def _read_sheets(book: Workbook, wanted: Sequence[str]) -> Contents:
    names = [_sheet_called(book, name) for name in wanted] or book.visible
    grids = {name: grid for name in names if (grid := book.grid(name))}
    if wanted and (empty := [name for name in names if name not in grids]):
        raise InputError(f"{book.source}: the sheet {quoted(empty[0])} is empty. Choose another with {Option.SHEET}.")
    if not grids:
        raise InputError(f"{book.source} is empty. Check that it is the right one, and that it was saved.")
    return Contents(grids, tuple(book.names))


def _sheet_called(book: Workbook, wanted: str) -> str:
    for name in book.names:
        if name.strip().casefold() == wanted.strip().casefold():
            return name
    raise InputError(f"{book.source} has no sheet {quoted(wanted)}. Give {Option.SHEET} one of {listed(book.names)}.")
