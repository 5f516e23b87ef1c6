"""What stands behind the numbers: the warnings, the study's set-up and the methods that were used."""

from collections.abc import Iterator

from analysis.reports import cautions
from analysis.reports.document import Block, Bullets, Paragraph, Quotation, table
from analysis.reports.report import Report
from analysis.stats.vocabulary import Scoring

SCORES = (
    "A score is the mean of the judges' means. Its interval is Korn and Graubard's, from a variance clustered by judge "
    "(CR2, with Bell–McCaffrey degrees of freedom), and by match as well where several judges saw a player in the same "
    "matches. Intervals are 95% and tests are two-sided."
)
TESTS = {
    "two_way": "a t-test clustered by judge and by match, where judges shared matches",
    "paired": "a paired t-test on judges' means, where both bots had the same judges",
    "welch": "Welch's t-test on judges' means, where the bots shared no judge",
    "cluster": "a t-test clustered by judge, where the bots shared some judges",
}
RATIOS = (
    "Relative humanness is a bot's score over the mean score of the humans who had two or more judges in the same "
    "context. Over several contexts it is the ratio of the means. Its interval is Fieller's."
)
CONTEST = (
    "A judge's reliability is (right − wrong) / hits, and w is its share of the sum over the J judges. With h the "
    "share of a judge's hits on a player that were wrong, or 0 with none, FPA = (mean of h + sum of w·h) / (J + 1). "
    "TPA is the plain share of “human” votes."
)


def warning_blocks(report: Report) -> Iterator[Block]:
    said_above = {*cautions.notices(report.about), cautions.NO_JUDGEMENTS}
    if rest := [message for message in report.warnings["message"] if message not in said_above]:
        yield Bullets(rest)


def study_blocks(report: Report) -> Iterator[Block]:
    study, bots = report.about.study, report.about.bots
    if study and study.instructions.strip():
        yield Paragraph("The judges were told:")
        yield Quotation(study.instructions.strip())
    if study and study.margin_locked:
        yield Paragraph(f"The study's margin was locked at {study.margin:g}.")
    if bots:
        yield table("The bots", ["Bot", "Version", "Notes"], [[bot.player, bot.version, bot.notes] for bot in bots])


def method_blocks(report: Report) -> Iterator[Block]:
    if report.scores.empty:
        return
    yield Paragraph(SCORES if report.about.scoring is Scoring.STANDARD else CONTEST)
    used = set(report.comparisons["method"])
    if tests := [text for method, text in TESTS.items() if method in used]:
        yield Paragraph(
            f"The design chose each pair's test: {'; '.join(tests)}. Holm's correction runs over one measure's pairs."
        )
    if report.relative["ratio"].notna().any():
        yield Paragraph(RATIOS)
