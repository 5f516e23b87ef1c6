"""The sections that list the warnings and describe how the study was set up."""

from collections.abc import Iterator

from analysis.reports import result_warnings, study_words, wording
from analysis.reports.document import Block, Bullets, Paragraph, Quotation, table
from analysis.reports.results import Results
from analysis.reports.sections.study import instructions
from judging.questions.specs import CHOICE


def warning_blocks(results: Results) -> Iterator[Block]:
    said_above = {*result_warnings.notices(results.about), result_warnings.why_no_results(results.about)}
    if rest := [message for message in results.warnings["message"] if message not in said_above]:
        yield Bullets(rest)


def study_blocks(results: Results) -> Iterator[Block]:
    study, bots = results.about.study, results.about.bots
    if study and study.instructions.strip():
        yield Paragraph(f"The {study_words.of_report(results.about).judge}s were told:")
        yield Quotation(instructions.as_read(study.instructions))
    if study and study.margin_locked:
        yield Paragraph(f"The study's margin was locked at {study.margin:g}.")
    asked = [*results.about.measures.values(), *results.about.other_questions]
    questions = [[m.key, m.text, wording.scale(m) if m.is_numeric else ""] for m in asked if m.text]
    questions += [[q.key, q.text, ""] for q in (study.procedure.questions if study else ()) if q.key == CHOICE]
    if questions:
        yield table("The questions", ["Key", "Question", "Scale"], questions)
    if bots:
        yield table("The bots", ["Bot", "Version", "Notes"], [[bot.player, bot.version, bot.notes] for bot in bots])
