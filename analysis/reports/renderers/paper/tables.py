"""A table as booktabs floats: in one column if it fits and else in two, and in parts if it is longer than a page."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from math import ceil

from reportlab.pdfbase.pdfmetrics import stringWidth

from analysis.reports.document import Table
from analysis.reports.renderers.column_widths import column_shares
from analysis.reports.renderers.latex_text import ems, escaped

#: In points: a column and the text of acmart's sigconf, which are a little narrower than IEEEtran's.
COLUMN, PAGE = 241, 506
#: In points: IEEEtran's \footnotesize, which is in Times and wider than acmart's, and the space around a cell.
EM, PADDING = 8, 6
#: To fit a table into one column, its widest text may wrap to this share of its width.
NARROWED = 0.7
_MINUS = re.compile(r"(?<![\w.])-(?=\.?\d)")
#: The lines of rows that fit on a page beside the caption, the headings and the note.
MAX_LINES = 50


def floats(table: Table, name: str, caveat: str) -> str:
    table = _with_minus_signs(table)
    room = COLUMN if _least_width(table) <= COLUMN else PAGE
    widths = column_shares(table, _width, PADDING, room)
    environment = "table" if room == COLUMN else "table*"
    kinds, heads = zip(*_columns(table, widths, room), strict=True)
    parts = list(_parts(table.rows, widths))
    note = f"{table.note} {caveat}".strip()
    lines = []
    for number, rows in enumerate(parts, 1):
        caption = table.caption + f" (part {number} of {len(parts)})" * (len(parts) > 1)
        lines += [
            rf"\begin{{{environment}}}[tp]",
            rf"\caption{{{escaped(caption)}}}",
            rf"\label{{tab:{name}{f':{number}' * (number > 1)}}}",
            rf"\centering\footnotesize\setlength{{\tabcolsep}}{{{PADDING // 2}pt}}",
            r"\begin{botprizefit}",
            rf"\begin{{tabular}}{{@{{}}{''.join(kinds)}@{{}}}}",
            r"\toprule",
            _row(heads),
            r"\midrule",
            *(_row(map(escaped, row)) for row in rows),
            r"\bottomrule",
            r"\end{tabular}",
            r"\end{botprizefit}",
            *([rf"\botprizenote{{{max(0.6, sum(widths) / room):.2f}}}{{{escaped(note)}}}"] if note else []),
            rf"\end{{{environment}}}",
            "",
        ]
    return "\n".join(lines)


def _width(text: str) -> float:
    return sum(map(_letter_width, text))


@cache
def _letter_width(letter: str) -> float:
    """A letter that pdfLaTeX has no font for is shown as its code."""
    if not letter.isascii() and "\\glyph" in escaped(letter):
        return _width("[U+0000]")
    return float(stringWidth(letter, "Times-Roman", EM)) if letter.isascii() else EM * ems(letter)


def _with_minus_signs(table: Table) -> Table:
    rows = [
        [_MINUS.sub("−", cell) if column.numeric else cell for column, cell in zip(table.columns, row, strict=True)]
        for row in table.rows
    ]
    return replace(table, rows=rows)


def _least_width(table: Table) -> float:
    """The table's width if its headings wrap, and its widest column of text wraps a little."""
    columns = list(zip(table.columns, zip(*table.rows, strict=True), strict=True))
    widths = [max(map(_width, {*column.title.split(), *cells})) for column, cells in columns]
    texts = sorted((width, cells) for width, (column, cells) in zip(widths, columns, strict=True) if not column.numeric)
    saved = 0.0
    if texts:
        *narrower, (widest, cells) = texts
        words = {word for cell in cells for word in cell.split()}
        saved = widest - max(NARROWED * widest, *map(_width, words), *(width for width, _ in narrower))
    return sum(widths) + PADDING * len(widths) - saved


def _columns(table: Table, widths: Sequence[float], room: float) -> Iterator[tuple[str, str]]:
    """Yield each column's type and heading. Only text that has to wrap is given a width, and numbers never wrap."""
    for column, cells, width in zip(table.columns, zip(*table.rows, strict=True), widths, strict=True):
        kind, side = ("r", r"\raggedleft") if column.numeric else ("l", r"\raggedright")
        share, head, inside = rf"\botprizeshare{{{width / room:.3f}}}", escaped(column.title), width - PADDING + 1e-6
        if not column.numeric and max(map(_width, cells)) > inside:
            yield rf">{{\botprizewrap}}p{{{share}}}", head
        elif _width(column.title) > inside:
            yield kind, rf"\parbox[t]{{{share}}}{{{side}\hspace{{0pt}}{head}\strut}}"
        else:
            yield kind, head


def _row(cells: Iterable[str]) -> str:
    return rf"{' & '.join(cells)} \\"


def _parts(rows: Sequence[Sequence[str]], widths: Sequence[float]) -> Iterator[list[Sequence[str]]]:
    """Share the rows evenly among as few pages as hold them."""
    heights = [max(_lines(cell, width - PADDING) for cell, width in zip(row, widths, strict=True)) for row in rows]
    share = sum(heights) / ceil(sum(heights) / MAX_LINES)
    part: list[Sequence[str]] = []
    used = 0
    for row, height in zip(rows, heights, strict=True):
        if part and (used >= share or used + height > MAX_LINES):
            yield part
            part, used = [], 0
        part.append(row)
        used += height
    yield part


def _lines(cell: str, room: float) -> int:
    # Lines that break between words are not quite full.
    return 1 if _width(cell) <= room + 1e-6 else ceil(1.15 * _width(cell) / max(room, EM))
