"""Reads a roster that was uploaded, pasted from a spreadsheet, or typed as `Ada, judge`."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from botprize.base.errors import InputError
from judging.formats.limits import MAX_ROSTER_ENTRIES
from judging.formats.names import clean_label, clean_name, clean_prose, keyword, quoted
from judging.formats.tables.cell_parsing import one_of, without_full_width

if TYPE_CHECKING:
    from judging.formats.tables.table_reader import Table

_COLUMNS = ("name", "role", "version", "notes")
_SINGULARS = {"judge": "judge", "human": "human", "confederate": "human", "bot": "bot"}
_ROLES = _SINGULARS | {f"{word}s": role for word, role in _SINGULARS.items()}
_EAST_ASIAN_COMMA = re.compile(r"\s*[、，､]\s*")
_MAX_FAULTS_SHOWN = 10


@dataclass(frozen=True)
class Entry:
    name: str
    #: "judge", "human" or "bot".
    role: str
    version: str = ""
    notes: str = ""


def read_roster(content: bytes | str, source: str, *, needs_judges: bool = True) -> list[Entry]:
    """Return the entries in the order given. Without a header, the columns are name, role, version and notes."""
    table = _read_table(content, source)
    table.require(_COLUMNS[:2])
    if not len(table):
        raise InputError(f'{source} names nobody. Add a row for each participant, such as "Ada, judge".')
    if len(table) > MAX_ROSTER_ENTRIES:
        raise InputError(f"{source} has {len(table):,} names, and the limit is {MAX_ROSTER_ENTRIES:,}. Shorten it.")
    roles = 'judge, human or bot, as in "Ada, judge"' if needs_judges else 'human or bot, as in "Ben, human"'
    cleaners = (clean_name, one_of(_ROLES, roles), clean_label, clean_prose)
    entries, faults = [], []
    first_rows: dict[str, int] = {}
    for row, *written in zip(table.cells.index, *map(table.column, _COLUMNS), strict=True):
        cells = {}
        for column, clean, text in zip(_COLUMNS, cleaners, _split_further(written), strict=True):
            try:
                cells[column] = clean(text)
            except InputError as error:
                faults.append(f"row {row}, column {quoted(column)}: {error}")
        if "name" in cells and (first := first_rows.setdefault(cells["name"], row)) != row:
            faults.append(
                f"{quoted(cells['name'])} is named twice, in row {first} and row {row}. "
                "Remove one, or make the names differ."
            )
        if not faults:
            entries.append(Entry(**cells))
    if faults:
        more = len(faults) - _MAX_FAULTS_SHOWN
        ending = f" And {more:,} more." if more > 0 else ""
        raise InputError(f"{table.source}, {' Also, '.join(faults[:_MAX_FAULTS_SHOWN])}{ending}")
    return entries


def _read_table(content: bytes | str, source: str) -> "Table":
    # Imported here so that pages can use Entry without loading pandas.
    from judging.formats.tables.table_reader import find_header, only_grid, table_under, table_without_header

    grid = only_grid(content, source, {*_COLUMNS, *_ROLES})
    position = find_header(grid, _COLUMNS)
    words = set(map(keyword, grid.row(position)))
    if words.isdisjoint(_ROLES) and not words.isdisjoint(_COLUMNS[:2]):
        return table_under(grid, position, allow_short_rows=True)
    return table_without_header(grid, _COLUMNS)


def _split_further(cells: list[str]) -> list[str]:
    """Split a row at Japanese and full-width commas, unless it has a role as it stands: a name may hold one."""
    name, role, *rest = cells
    if without_full_width(role).casefold() in _ROLES or not _EAST_ASIAN_COMMA.search(name + role):
        return cells
    parts = [*_EAST_ASIAN_COMMA.split(name), *filter(None, [*_EAST_ASIAN_COMMA.split(role), *rest]), "", ""]
    return [*parts[:3], "、".join(filter(None, parts[3:]))]
