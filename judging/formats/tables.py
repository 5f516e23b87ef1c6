"""The one reader of users' tables: finds the header, refuses ragged rows, and knows where each cell came from."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
import pandas as pd

from judging.errors import InputError
from judging.formats.columns import Mask, as_text, codes_of, constant, from_codes, map_texts, matches, texts_of
from judging.formats.delimited import OPENING_ROWS, Grid, drop_empty_rows, read_grid
from judging.formats.limits import MAX_ROWS
from judging.formats.names import keyword, quoted, trim

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Table:
    """Text under a header. Columns are asked for by name, in any case or spacing."""

    source: str
    #: As written, one for each column of `cells`.
    header: tuple[str, ...]
    #: Categories of text, indexed by the row that a message should name.
    cells: pd.DataFrame

    def __len__(self) -> int:
        return len(self.cells)

    def __contains__(self, name: str) -> bool:
        return keyword(name) in map(keyword, self.header)

    def require(self, names: Sequence[str]) -> None:
        if missing := [name for name in names if name not in self]:
            found = ", ".join(map(quoted, [name for name in self.header if name][:20]))
            raise InputError(
                f"{self.source} has no column {' or '.join(map(quoted, missing))}. Its header holds {found}. "
                f"Add or rename columns so that the first row names {', '.join(names)}."
            )

    def where(self, keep: Mask) -> "Table":
        return self if keep.all() else replace(self, cells=self.cells[keep])

    def column(self, name: str) -> pd.Series:
        """Return the column as written. One that the table lacks is empty throughout."""
        return self.cells.iloc[:, self._place(name)] if name in self else constant("", self.cells.index)

    def texts(self, name: str, clean: Callable[[str], str]) -> pd.Series:
        """Return the column cleaned. An InputError from `clean` gains the place of the first row at fault."""
        column = self.column(name)
        return from_codes(self._convert(name, clean, unused=""), codes_of(column), column.index)

    def numbers(self, name: str, parse: Callable[[str], float]) -> pd.Series:
        """Like `texts`, for a column of numbers."""
        column = self.column(name)
        return pd.Series(np.array(self._convert(name, parse, unused=np.nan))[codes_of(column)], index=column.index)

    def fault(self, position: int, name: str, message: str) -> InputError:
        """Return the error to raise about one cell."""
        written = self.header[self._place(name)]
        return InputError(f"{self.source}, row {self.cells.index[position]}, column {quoted(written)}: {message}")

    def _place(self, name: str) -> int:
        first, *others = (place for place, written in enumerate(self.header) if keyword(written) == keyword(name))
        if others:
            raise InputError(
                f"{self.source}: columns {first + 1} and {others[0] + 1} are both called {quoted(name)}. "
                "Rename or remove one."
            )
        return first

    def _convert(self, name: str, convert: Callable[[str], T], unused: T) -> list[T]:
        column = self.column(name)
        texts, codes = texts_of(column), codes_of(column)
        converted = [unused] * len(texts)
        for code in pd.unique(codes).tolist():  # In order of appearance, so the first fault is the one reported.
            try:
                converted[code] = convert(texts[code])
            except InputError as error:
                raise self.fault(int(np.argmax(codes == code)), name, str(error)) from None
        return converted


def read_table(content: bytes | str, source: str, known: Collection[str]) -> Table:
    """Read delimited text. Its header is the row near the top that holds the most `known` column names."""
    landmarks = set(map(keyword, known))
    grid = read_grid(content, source, landmarks)
    return table_under(grid, find_header(grid, landmarks))


def frame_table(frame: pd.DataFrame, source: str) -> Table:
    """Treat a DataFrame as a file, so that it meets the same checks. Messages name rows by their index."""
    if len(frame) > MAX_ROWS:
        raise InputError(f"{source} has more than {MAX_ROWS:,} rows, which is the limit. Analyse it in parts.")
    if levels := [name for name in frame.index.names if name is not None and name not in frame.columns]:
        frame = frame.reset_index(level=levels)
    texts = {place: map_texts(as_text(column), trim).array for place, (_, column) in enumerate(frame.items())}
    grid = drop_empty_rows(Grid(source, pd.DataFrame(texts, index=frame.index), np.full(len(frame), len(texts))))
    return Table(source, tuple(map(str, frame.columns)), grid.cells)


def find_header(grid: Grid, landmarks: Collection[str]) -> int:
    """Return the position of the first row with the most landmarks or, where none has any, the most cells filled."""
    opening = grid.cells.head(OPENING_ROWS).to_numpy().tolist()
    found = [len({keyword(cell) for cell in row}.intersection(landmarks)) for row in opening]
    return int(np.argmax(found if any(found) else [sum(map(bool, row)) for row in opening]))


def table_under(grid: Grid, position: int, *, allow_short_rows: bool = False) -> Table:
    """Take one row as the header and the rows below it as the table, less any repeats of that header."""
    header = grid.row(position)
    while not header[-1]:
        header.pop()
    below = ~_repeats(grid, header)
    below[: position + 1] = False
    body = Grid(grid.source, grid.cells[below], grid.widths[below])
    _check_titles(grid, position, body)
    ragged = _spills(body, len(header))
    if not allow_short_rows:
        ragged |= _uneven(body, len(header), int(grid.widths[position]))
    if ragged.any():
        raise _ragged_row(body, int(ragged.argmax()), len(header))
    return Table(grid.source, tuple(header), body.cells.iloc[:, : len(header)])


def table_without_header(grid: Grid, header: Sequence[str]) -> Table:
    """Take every row as data under the given header. Rows may stop short of its last columns."""
    if (spills := _spills(grid, len(header))).any():
        raise _ragged_row(grid, int(spills.argmax()), len(header))
    empty = constant("", grid.cells.index)
    cells = pd.DataFrame({place: grid.cells.get(place, empty) for place in range(len(header))})
    return Table(grid.source, tuple(header), cells)


def _check_titles(grid: Grid, header: int, body: Grid) -> None:
    """Refuse to skip, as if it were a title, a row of data that a sort or a paste has left above the header."""
    for position in range(header):
        filled = {place: text for place, text in enumerate(grid.row(position)) if text}
        fills_header = all(place in filled for place, name in enumerate(grid.row(header)) if name)
        if len(filled) > 1 and (fills_header or any((body.cells[place] == filled[place]).any() for place in filled)):
            raise InputError(
                f"{grid.source}, row {grid.cells.index[position]}: this looks like data, but the header is below it, "
                f"in row {grid.cells.index[header]}. Move the header to the top, or delete this row."
            )


def _repeats(grid: Grid, header: Sequence[str]) -> Mask:
    """Find the rows that say what the header says, as where two files were joined."""
    rows = np.arange(len(grid.cells))
    for place, name in enumerate(header):
        column = grid.cells.iloc[rows, place]
        rows = rows[matches(map_texts(column, keyword), keyword(name).__eq__)]
    return np.bincount(rows, minlength=len(grid.cells)) > 0


def _spills(body: Grid, named: int) -> Mask:
    spills = np.zeros(len(body.cells), dtype=np.bool_)
    for _, column in body.cells.iloc[:, named:].items():
        spills |= matches(column, bool)
    return spills


def _uneven(body: Grid, named: int, written: int) -> Mask:
    """Find rows whose cells may have shifted. Empty cells past the header's are harmless only if every row has them."""
    widest = max(written, int(body.widths.min())) if len(body.widths) else written
    return (body.widths < named) | (body.widths > widest)


def _ragged_row(body: Grid, position: int, named: int) -> InputError:
    width = int(body.widths[position])
    mend = (
        "Add the missing cells, even if empty, or delete the row."
        if width < named
        else "Put quotation marks round any cell that holds the delimiter, or give the extra column a name."
    )
    shown = quoted(" | ".join(body.row(position)[:width]))
    return InputError(
        f"{body.source}, row {body.cells.index[position]}: {shown} has {width} {'cell' if width == 1 else 'cells'}, "
        f"but the table has {named} columns. {mend}"
    )
