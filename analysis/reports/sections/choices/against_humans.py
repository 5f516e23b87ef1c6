"""The figure of each bot's share against the humans. Its table is in the report's opening summary."""

from collections.abc import Iterator

from analysis.reports.document import Block, Estimate, IntervalFigure, Paragraph, ReferenceLine
from analysis.reports.results import Results
from analysis.reports.sections import ranked_rows
from analysis.reports.sections.choices import phrases
from analysis.reports.wording import Record, listed, verdict
from analysis.stats.choices.wins import bar
from analysis.stats.constants import Status


def blocks(results: Results) -> Iterator[Block]:
    if not (bots := ranked_rows.ranked_wins(results)):
        return
    told = [row for row in bots if row["ci_low"] is not None and row["status"] != Status.ONE_CLIP]
    findings = {
        "Chosen more often than the humans": [row["player"] for row in told if row["ci_low"] > 0.5],
        "Chosen less often than the humans": [row["player"] for row in told if row["ci_high"] < 0.5],
    }
    sentences = [
        f"{finding}, with the whole interval on that side of 50%: {listed(names)}."
        for finding, names in findings.items()
        if names
    ]
    if lone := [row["player"] for row in bots if row["status"] == Status.ONE_CLIP]:
        sentences.append(f"For {listed(lone)}, one side had only one clip, so the share holds for that clip alone.")
    if len(told) > sum(map(len, findings.values())):
        sentences.append(
            "An interval that includes 50% does not show a bot to be as good as the humans. The verdict asks whether "
            f"it lies above {phrases.bar(results)}."
        )
    if sentences:
        yield Paragraph(" ".join(sentences))
    yield figure(results, bots)


def figure(results: Results, bots: list[Record]) -> IntervalFigure:
    return IntervalFigure(
        "Each bot's share against the humans, with its 95% interval and its verdict.",
        axis="Share of choices won against a human",
        top=1,
        estimates=[
            Estimate(row["player"], "bot", row["share"], row["ci_low"], row["ci_high"], remark=verdict(row))
            for row in bots
        ],
        rules=[ReferenceLine(level := bar(results.about.margin), f"to pass: {level:g}"), ReferenceLine(0.5, "humans")],
    )
