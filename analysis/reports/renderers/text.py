"""A report as plain text. Figures are left out: the tables hold their numbers."""

import textwrap
import unicodedata
from collections.abc import Iterator
from typing import assert_never

from analysis.reports.document import (
    Block,
    Bullets,
    Facts,
    Figure,
    Listing,
    Paragraph,
    Quotation,
    Quotes,
    Sentences,
    SideBySide,
    Table,
)
from analysis.reports.outline import describe
from analysis.reports.results import Results

WIDTH = 100
#: Names come from other people's files, and a control character in one could send commands to the reader's terminal.
CONTROLS_TO_SPACES = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], " ")


def render(results: Results) -> bytes:
    document = describe(results)
    parts = [_heading(document.title, "="), _wrap(document.subtitle), _wrap(document.provenance)]
    parts += [_wrap(notice, "! ", "  ") for notice in document.notices]
    for section in document.sections:
        if section in document.appendix[:1]:
            parts.append("\n" + _heading("Appendix", "="))
        parts.append("\n" + _heading(section.title, "-"))
        parts += [part for block in section.blocks for part in _draw(block)]
    return ("\n\n".join(parts) + "\n").encode()


def _draw(block: Block) -> Iterator[str]:
    if isinstance(block, Figure):
        return
    match block:
        case Sentences(runs):
            yield _wrap("".join(runs))
        case Paragraph(text):
            yield _wrap(text)
        case Quotation(text):
            yield "\n".join(_wrap(line, "> ", "> ") or ">" for line in text.splitlines())
        case Quotes(title, quotes):
            lines = (_wrap(f"“{quote.text}” ({quote.source}) {quote.link}", "- ", "  ") for quote in quotes)
            yield "\n".join([_wrap(title), *lines])
        case Bullets(items):
            yield "\n".join(_wrap(item, "- ", "  ") for item in items)
        case Facts(title, facts):
            yield "\n".join([_wrap(title), *(_wrap(f"{fact.label}: {fact.text}", "- ", "  ") for fact in facts)])
        case Listing(text):
            yield text
        case Table() | SideBySide():
            yield from map(_table, block.tables if isinstance(block, SideBySide) else [block])
        case _:
            assert_never(block)


def _heading(text: str, line: str) -> str:
    return f"{text.translate(CONTROLS_TO_SPACES)}\n{line * _width(text)}"


def _wrap(text: str, first: str = "", rest: str = "") -> str:
    text = text.translate(CONTROLS_TO_SPACES)
    # A link must stay whole to be followed.
    return textwrap.fill(
        text, WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False, break_long_words=False
    )


def _table(table: Table) -> str:
    heads = [column.title for column in table.columns]
    rows = [[cell.translate(CONTROLS_TO_SPACES) for cell in row] for row in (heads, *table.rows)]
    widths = [max(map(_width, cells)) for cells in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    numeric = [column.numeric for column in table.columns]
    lines = ["  " + "  ".join(map(_pad, row, widths, numeric)).rstrip() for row in rows]
    return "\n".join(filter(None, [_wrap(table.caption), *lines, _wrap(table.note, "  ", "  ")]))


def _pad(cell: str, width: int, numeric: bool) -> str:
    space = " " * (width - _width(cell))
    return space + cell if numeric else cell + space


def _width(text: str) -> int:
    """Columns on a terminal, where an accent takes none and an East Asian letter two."""
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text if not unicodedata.combining(c))
