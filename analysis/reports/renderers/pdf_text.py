"""Plain text as ReportLab's paragraphs, in whichever font has each letter."""

from collections.abc import Iterator
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

from reportlab.lib.enums import TA_RIGHT
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.platypus import Paragraph

from analysis.reports.renderers import fonts
from analysis.reports.renderers.figure_layout import COLOURS

#: Font sizes in tables. A wide table uses the smaller size, so that its names need not wrap.
CELL_SIZE, SMALL_CELL_SIZE = 7.5, 6.4
#: Each style's font, size and further settings.
STYLES: dict[str, tuple[Path, float, dict[str, Any]]] = {
    "title": (fonts.BOLD, 17, {"spaceAfter": 4}),
    "heading": (fonts.BOLD, 12, {"spaceBefore": 14, "spaceAfter": 6}),
    "headline": (fonts.BOLD, 10, {"spaceAfter": 4}),
    "listing": (fonts.REGULAR, 7, {"spaceAfter": 5}),
    "body": (fonts.REGULAR, 9, {"spaceAfter": 6}),
    "notice": (fonts.BOLD, 9, {"textColor": "#9a3412", "spaceBefore": 5}),
    "item": (fonts.REGULAR, 8.5, {"leftIndent": 12, "spaceAfter": 3}),
    "caption": (fonts.BOLD, 8.5, {"spaceBefore": 9, "spaceAfter": 4}),
    "note": (fonts.REGULAR, 7.5, {"textColor": COLOURS["muted"], "spaceBefore": 3, "spaceAfter": 5}),
    **{f"text {size}": (fonts.REGULAR, size, {}) for size in (CELL_SIZE, SMALL_CELL_SIZE)},
    **{f"number {size}": (fonts.REGULAR, size, {"alignment": TA_RIGHT}) for size in (CELL_SIZE, SMALL_CELL_SIZE)},
}


@cache
def font_name(font: Path) -> str:
    """Register a font on its first use. Only the letters that are used get embedded."""
    pdfmetrics.registerFont(fonts.loaded(font))
    return font.stem


@cache
def style(name: str) -> ParagraphStyle:
    font, size, more = STYLES[name]
    return ParagraphStyle(
        name, fontName=font_name(font), bulletFontName=font_name(font), fontSize=size, leading=1.35 * size, **more
    )


def paragraph(text: str, style_name: str = "body", bullet: str | None = None) -> Paragraph:
    return Paragraph(markup(text, STYLES[style_name][0]), style(style_name), bulletText=bullet)


def markup(text: str, font: Path = fonts.REGULAR) -> str:
    return "".join(f'<font name="{name}">{escape(run)}</font>' for name, run in runs(text, font))


def cell_width(text: str, size: float, font: Path = fonts.REGULAR) -> float:
    return sum(pdfmetrics.stringWidth(run, name, size) for name, run in runs(text, font))


def runs(text: str, font: Path) -> Iterator[tuple[str, str]]:
    """Split a text into pieces, each with the name of a font that has its letters."""

    def font_of(letter: str) -> Path:
        return next((f for f in (font, fonts.REGULAR) if letter in fonts.letters(f)), None) or fonts.japanese()

    if (text := fonts.showable(text)).isascii():
        yield font_name(font), text
    else:
        yield from ((font_name(found), "".join(run)) for found, run in groupby(text, font_of))
