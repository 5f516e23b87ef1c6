"""A report as one LaTeX file for pdfLaTeX, XeLaTeX or LuaLaTeX. Figures appear once they are saved beside it."""

from collections.abc import Iterator
from importlib.resources import files
from typing import assert_never

import jinja2

from analysis.reports.document import (
    Bullets,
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
from analysis.reports.renderers.column_widths import column_shares
from analysis.reports.renderers.latex_text import ems, escaped, letter_commands, url
from analysis.reports.results import Results

#: In points: the text's width, and the space around a cell.
ROOM, PADDING = 480, 8.5


def render(results: Results) -> bytes:
    document = describe(results)
    names = iter(document.figures)
    parts = [
        rf"\section*{{\LARGE {escaped(document.title)}}}",
        escaped(document.subtitle),
        escaped(document.provenance),
    ]
    parts += [rf"\textbf{{{escaped(notice)}}}" for notice in document.notices]
    for section in document.sections:
        if section in document.appendix[:1]:
            parts.append(r"\clearpage\section*{\LARGE Appendix}")
        parts.append(rf"\section*{{{escaped(section.title)}}}")
        parts += [
            _figure(block, next(names)) if isinstance(block, Figure) else _draw(block) for block in section.blocks
        ]
    # Jinja's usual delimiters are common in TeX, so others are used. The body has already been escaped for TeX.
    environment = jinja2.Environment("<%", "%>", "<<", ">>", "<#", "#>", trim_blocks=True, keep_trailing_newline=True)  # noqa: S701
    template = files("analysis.reports.renderers").joinpath("page/report.tex.jinja").read_text(encoding="utf-8")
    body = "\n\n".join(parts)
    return environment.from_string(template).render(body=body, letter_commands=letter_commands(body)).encode()


def _draw(block: Paragraph | Sentences | Quotation | Quotes | Bullets | Facts | Listing | Table | SideBySide) -> str:
    match block:
        case Paragraph(text):
            return rf"{{\large\bfseries {escaped(text)}\par}}" if block.is_headline else escaped(text)
        case Sentences(runs):
            return "".join(rf"\textit{{{escaped(run)}}}" if i % 2 else escaped(run) for i, run in enumerate(runs))
        case Quotation(text):
            return _environment("quote", "\n\n".join(map(escaped, text.splitlines())))
        case Bullets(items):
            return _environment("itemize", *(rf"\item {escaped(item)}" for item in items))
        case Quotes(title, quotes):
            return rf"\subsubsection*{{{escaped(title)}}}" + "\n" + _environment("itemize", *map(_quote, quotes))
        case Facts(title, facts):
            lines = (rf"\item \textbf{{{escaped(fact.label)}:}} {escaped(fact.text)}" for fact in facts)
            return rf"\subsubsection*{{{escaped(title)}}}" + "\n" + _environment("itemize", *lines)
        case Listing(text):
            return "{\\footnotesize\n" + _environment("verbatim", text) + "\n}"
        case Table():
            return "\n".join(_table(block))
        case SideBySide(tables):
            return "\n\n".join(map(_draw, tables))
        case _:
            assert_never(block)


def _environment(name: str, *lines: str) -> str:
    return "\n".join([rf"\begin{{{name}}}", *lines, rf"\end{{{name}}}"])


def _quote(quote: Quote) -> str:
    link = rf" \href{{{url(quote.link)}}}{{Listen}}" if quote.link.startswith("http") else ""
    return rf"\item {escaped(f'“{quote.text}” ({quote.source})')}{link}"


def _figure(figure: Figure, name: str) -> str:
    return rf"\savedfigure{{{name}}}{{{escaped(figure.caption)}}}{{{escaped(figure.note)}}}"


def _table(table: Table) -> Iterator[str]:
    size, em = ("scriptsize", 7.4) if len(table.columns) > 9 else ("footnotesize", 8.4)
    shares = (width / ROOM for width in column_shares(table, lambda text: em * ems(text), PADDING, ROOM))
    kinds = ("R" if column.numeric else "L" for column in table.columns)
    columns = "".join(f"{kind}{{{share:.3f}}}" for kind, share in zip(kinds, shares, strict=True))
    head = rf"\toprule {' & '.join(escaped(column.title) for column in table.columns)} \\ \midrule"
    yield rf"\tablecaption{{{escaped(table.caption)}}}"
    yield rf"{{\{size}\begin{{longtable}}[l]{{{columns}}}"
    yield rf"{head} \endhead \bottomrule \endfoot"
    yield from (rf"{' & '.join(map(escaped, row))} \\" for row in table.rows)
    yield r"\end{longtable}}"
    if table.note:
        yield rf"\note{{{escaped(table.note)}}}"
