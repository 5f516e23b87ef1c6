"""A report as a workbook: a sheet of prose, then each table at full precision. Text is never written as a formula."""

import io
from collections.abc import Iterator

import pandas as pd
from xlsxwriter import Workbook

from analysis.reports.document import Bullets, Facts, Listing, Paragraph, Quotation, Quotes, Sentences
from analysis.reports.outline import describe
from analysis.reports.results import Results
from analysis.reports.wording import plain_values
from botprize.base.errors import InputError

MAX_ROWS = 1_048_575
PROSE_WIDTH, MAX_WIDTH = 120, 40


def render(results: Results) -> bytes:
    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        _write_prose(book, results)
        for name in results:
            _write_table(book, name, results[name])
        _write_table(book, "about", _about(results))
    return content.getvalue()


def _write_prose(book: Workbook, results: Results) -> None:
    sheet = book.add_worksheet("report")
    sheet.set_column(0, 0, PROSE_WIDTH)
    styles = {bold: book.add_format({"bold": bold, "text_wrap": True, "valign": "top"}) for bold in (False, True)}
    for row, (text, bold) in enumerate(_prose(results)):
        sheet.write_string(row, 0, _literal(text), styles[bold])


def _prose(results: Results) -> Iterator[tuple[str, bool]]:
    """Each paragraph, and whether it is bold."""
    document = describe(results)
    yield from ((document.title, True), (document.subtitle, False), (document.provenance, False))
    yield from ((notice, True) for notice in document.notices)
    for section in document.sections:
        texts: list[str] = []
        for block in section.blocks:
            match block:
                case Paragraph(text, introduces_table=False) | Quotation(text) | Listing(text):
                    texts.append(text)
                case Sentences(runs):
                    texts.append("".join(runs))
                case Bullets(items):
                    texts += items
                case Facts(title, facts):
                    texts += [title, *(f"{fact.label}: {fact.text}" for fact in facts)]
                case Quotes(title, quotes):
                    texts += [f"{title}. “{quote.text}” ({quote.source}) {quote.link}" for quote in quotes]
        if texts:
            yield from (("", False), (section.title, True), *((text, False) for text in texts))


def _about(results: Results) -> pd.DataFrame:
    about = results.about
    facts = {
        "study": about.study and about.study.name,
        **({"studies": ", ".join(results.parts)} if results.parts else {}),
        **{name: getattr(about, name) for name in ("version", "data_hash", "remarks_hash", "scoring", "margin")},
        "options": ", ".join(about.options.phrases()),
        "provisional": about.provisional,
        "simulated": about.simulated,
        **{f"left out: {reason}": count for reason, count in about.left_out.items()},
    }
    return pd.DataFrame({"fact": list(facts), "value": pd.Series(list(facts.values()), dtype=object)})


def _write_table(book: Workbook, name: str, table: pd.DataFrame) -> None:
    if len(table) > MAX_ROWS:
        raise InputError(f"The table “{name}” has {len(table):,} rows, more than a sheet holds. Ask for JSON instead.")
    sheet, bold = book.add_worksheet(name), book.add_format({"bold": True, "bottom": 1})
    sheet.freeze_panes(1, 0)
    for column, head in enumerate(table):
        values = plain_values(table[head])
        longest = max((len(value) for value in values if isinstance(value, str)), default=0)
        sheet.set_column(
            column, column, min(max(longest, len(str(head)), 9) + 2, PROSE_WIDTH if name == "warnings" else MAX_WIDTH)
        )
        sheet.write_string(0, column, head, bold)
        for row, value in enumerate(values, 1):
            # `write` would take some text for a formula or a link.
            if isinstance(value, str):
                sheet.write_string(row, column, _literal(value))
            elif value is not None:
                sheet.write(row, column, value)


def _literal(text: str) -> str:
    """Keep text between <r> and </r> literal. XlsxWriter would store it unescaped, as rich-text markup."""
    return f"{text}\N{ZERO WIDTH SPACE}" if text.startswith("<r>") and text.endswith("</r>") else text
