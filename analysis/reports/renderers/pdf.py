"""A report as a PDF with its figures and fonts inside, made without a browser or TeX."""

import io
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, assert_never
from xml.sax.saxutils import quoteattr

from reportlab import platypus, rl_config
from reportlab.lib.pagesizes import A4
from reportlab.lib.units import inch
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable

from analysis.reports.document import (
    Block,
    Bullets,
    Document,
    Facts,
    Figure,
    Listing,
    Paragraph,
    Quotation,
    Quote,
    Quotes,
    Sentences,
    SideBySide,
    Table,
)
from analysis.reports.outline import describe
from analysis.reports.renderers import figure_layout, fonts, pdf_text
from analysis.reports.renderers.column_widths import column_shares
from analysis.reports.renderers.pdf_figures import DrawnFigure
from analysis.reports.renderers.pdf_text import CELL_SIZE, SMALL_CELL_SIZE, font_name, markup, paragraph
from analysis.reports.results import Results

WIDTH = figure_layout.WIDTH * inch
#: ReportLab pads its frame by 6 points.
MARGIN = (A4[0] - WIDTH) / 2 - 6
PADDING = 4
SPACE = 2 * PADDING + 0.5
#: A longer table may start on one page and run on to the next.
MAX_UNBROKEN_ROWS = 16
# ReportLab's fonts are global and share a read position in their files, and a server renders in several threads.
_writing = threading.Lock()
# Writing pages and fonts as ASCII is slow, and makes them a quarter larger.
rl_config.useA85 = 0


class _Heading(platypus.Paragraph):
    """A heading that is listed among the PDF's bookmarks."""

    def __init__(self, title: str, style: str, anchor: str, level: int) -> None:
        super().__init__(markup(title, fonts.BOLD), pdf_text.style(style))
        self.entry = title, anchor, level

    def draw(self) -> None:
        self.canv.bookmarkHorizontal(self.entry[1], 0, self.height)
        self.canv.addOutlineEntry(*self.entry)
        super().draw()


def render(results: Results) -> bytes:
    document, content = describe(results), io.BytesIO()
    margins: dict[str, Any] = {"leftMargin": MARGIN, "rightMargin": MARGIN, "topMargin": 44, "bottomMargin": 48}
    with _writing:
        pages = platypus.SimpleDocTemplate(
            content,
            pagesize=A4,
            title=document.title,
            subject=document.provenance,
            creator="botprize",
            author="",
            lang="en",
            initialFontName=font_name(fonts.REGULAR),
            **margins,
        )

        def foot(canvas: Canvas, _: object) -> None:
            canvas.setFont(font_name(fonts.REGULAR), 7)
            canvas.setFillColor(figure_layout.COLOURS["muted"])
            canvas.drawString(MARGIN + 6, 30, document.provenance + " · simulated" * results.about.simulated)
            canvas.drawRightString(MARGIN + 6 + WIDTH, 30, str(canvas.getPageNumber()))

        pages.build(list(_story(document)), onFirstPage=foot, onLaterPages=foot)
    return content.getvalue()


def _story(document: Document) -> Iterator[Flowable]:
    yield paragraph(document.title, "title")
    yield paragraph(document.subtitle, "note")
    yield from (paragraph(notice, "notice") for notice in document.notices)
    numbers = Counter[str]()
    for section in document.sections:
        if section in document.appendix[:1]:
            yield from (platypus.PageBreak(), _Heading("Appendix", "title", "appendix", 0))
            yield paragraph(" · ".join(each.title for each in document.appendix), "note")
        groups = [list(group) for block in section.blocks for group in _flowable_groups(block, numbers)]
        groups[0].insert(0, _Heading(section.title, "heading", section.anchor, int(section.in_appendix)))
        for group in groups:
            yield from _kept_together(group)


def _kept_together(group: list[Flowable]) -> list[Flowable]:
    if any(isinstance(part, platypus.LongTable) for part in group):
        return [platypus.CondPageBreak(1.6 * inch), *group]
    return [platypus.KeepTogether(group)]


def _flowable_groups(block: Block, numbers: Counter[str]) -> Iterator[Sequence[Flowable]]:
    """Yield the flowables that draw a block, in groups that should each stay on one page."""
    if isinstance(block, Figure):
        yield _captioned("Figure", block, DrawnFigure(block), numbers)
        return
    match block:
        case Paragraph(text):
            yield [paragraph(text, "headline" if block.is_headline else "body")]
        case Facts(title, facts):
            lines = (markup(f"{fact.label}: ", fonts.BOLD) + markup(fact.text) for fact in facts)
            yield [paragraph(title, "caption"), *(platypus.Paragraph(line, pdf_text.style("body")) for line in lines)]
        case Listing(text):
            yield from ([platypus.Preformatted(entry, pdf_text.style("listing"))] for entry in text.split("\n\n"))
        case Sentences(runs):
            marked = (markup(run, fonts.ITALIC if i % 2 else fonts.REGULAR) for i, run in enumerate(runs))
            yield [platypus.Paragraph("".join(marked), pdf_text.style("body"))]
        case Quotation(text):
            yield from ([paragraph(line, "item")] for line in text.splitlines())
        case Bullets(items):
            yield from ([paragraph(item, "item", bullet="•")] for item in items)
        case Quotes(title, quotes):
            yield [paragraph(title, "caption"), *map(_quote, quotes)]
        case Table() | SideBySide():
            tables = block.tables if isinstance(block, SideBySide) else [block]
            yield [part for table in tables for part in _table(table, numbers)]
        case _:
            assert_never(block)


def _captioned(word: str, block: Table | Figure, body: Flowable, numbers: Counter[str]) -> list[Flowable]:
    numbers[word] += 1
    note = paragraph(block.note, "note") if block.note else platypus.Spacer(0, 5)
    return [paragraph(f"{word} {numbers[word]}. {block.caption}", "caption"), body, note]


def _quote(quote: Quote) -> Flowable:
    link = (
        f' <a href={quoteattr(quote.link)} color="#4338a8"><u>Listen</u></a>' if quote.link.startswith("http") else ""
    )
    return platypus.Paragraph(markup(f"“{quote.text}” ({quote.source})") + link, pdf_text.style("item"), bulletText="•")


def _fitted(table: Table) -> tuple[float, list[float]]:
    """The size of a table's type, and the widths of its columns."""
    cells = sum(
        max(pdf_text.cell_width(text, CELL_SIZE) for text in set(column)) + SPACE
        for column in zip(*table.rows, strict=True)
    )
    size = CELL_SIZE if cells < 0.9 * WIDTH else SMALL_CELL_SIZE
    widths = column_shares(table, partial(pdf_text.cell_width, size=size), SPACE, WIDTH)
    return size, [width * min(1.35, WIDTH / sum(widths)) for width in widths]


def _table(table: Table, numbers: Counter[str]) -> list[Flowable]:
    size, widths = _fitted(table)

    def cell(text: str, numeric: bool, width: float) -> str | Flowable:
        # A paragraph can wrap and change font, and costs ten times what a plain string does.
        plain = text.isascii() and text.isprintable() and pdf_text.cell_width(text, size) <= width - 2 * PADDING
        return text if plain else paragraph(text, f"{'number' if numeric else 'text'} {size}")

    numeric = [column.numeric for column in table.columns]
    rows = [list(map(cell, row, numeric, widths)) for row in ([column.title for column in table.columns], *table.rows)]
    ink = figure_layout.COLOURS["text"]
    style: list[Any] = [
        ("FONT", (0, 0), (-1, -1), font_name(fonts.REGULAR), size, pdf_text.style(f"text {size}").leading),
        *((f"{side}PADDING", (0, 0), (-1, -1), PADDING) for side in ("LEFT", "RIGHT")),
        *((f"{side}PADDING", (0, 0), (-1, -1), 1.8) for side in ("TOP", "BOTTOM")),
        *(("ALIGN", (i, 0), (i, -1), "RIGHT") for i, right in enumerate(numeric) if right),
        ("VALIGN", (0, 0), (-1, 0), "BOTTOM"),
        ("VALIGN", (0, 1), (-1, -1), "TOP"),
        ("LINEABOVE", (0, 0), (-1, 0), 0.8, ink),
        ("LINEBELOW", (0, 0), (-1, 0), 0.4, ink),
        ("LINEBELOW", (0, -1), (-1, -1), 0.8, ink),
    ]
    kind = platypus.LongTable if len(table.rows) > MAX_UNBROKEN_ROWS else platypus.Table
    # Rows may be split across pages, because a bot's notes can be taller than a page.
    body = kind(rows, widths, style=style, repeatRows=1, hAlign="LEFT", splitInRow=40)
    return _captioned("Table", table, body, numbers)
