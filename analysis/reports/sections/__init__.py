"""The one description of a report. Each module yields the blocks of its sections, and none for what does not apply."""

from analysis.reports import cautions
from analysis.reports.document import Document, Section
from analysis.reports.report import Report
from analysis.reports.sections import answer, background, comparisons, papers, relative, remarks, scores

SECTIONS = {
    "The answer": answer.blocks,
    "Scores": scores.score_blocks,
    "Humanness": scores.humanness_blocks,
    "Bots against humans": relative.blocks,
    "Bots against each other": comparisons.blocks,
    "Remarks by factor": remarks.blocks,
    "Warnings, and what was left out": background.warning_blocks,
    "Beside the published results": papers.blocks,
    "The study": background.study_blocks,
    "Methods": background.method_blocks,
}


def describe(report: Report) -> Document:
    about = report.about
    sections = [Section(title, list(blocks(report))) for title, blocks in SECTIONS.items()]
    settings = [f"{about.scoring} scoring"]
    if about.study:
        settings.insert(0, f"{about.study.protocol} protocol")
    if not report.relative.empty:
        settings.append(f"margin {about.margin:g}")
    return Document(
        title=about.study.name if about.study else "How human did the bots seem?",
        subtitle=f"A botprize report: {', '.join(settings)}",
        notices=list(cautions.notices(about)),
        sections=[section for section in sections if section.blocks],
    )
