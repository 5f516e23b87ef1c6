"""The reasons that judges wrote, by factor. The tags are a model's, so nothing is tested and nothing is quoted."""

from collections.abc import Iterator

import pandas as pd

from analysis.reports.document import Bar, BarFigure, Block, Paragraph, Series, Table, table
from analysis.reports.inputs.report_data import ReasonFacts
from analysis.reports.results import Results
from analysis.reports.wording import counted, records

NO_FACTOR, NO_PLAYER = "Verdict with no factor", "No one player"
ABOUT = {"human": "Humans", "bot": "Bots", "": NO_PLAYER}
COUNTS = ["humanlike", "botlike", "neutral"]
HEADS = [">Humanlike", ">Botlike", ">Neutral"]
NOTE = (
    "A model sorted the reasons, and nobody has reviewed its labels. A reason can count under several factors, and "
    "one judge can give many, so these counts bear no test."
)


def blocks(results: Results) -> Iterator[Block]:
    if (facts := results.about.reasons) is None:
        return
    if not results.about.options.tag_reasons:
        yield Paragraph(_offer(results, facts))
        return
    yield Paragraph(" ".join(_summary(facts)))
    if results.reasons.empty:
        return
    rows = results.reasons.fillna({"player": NO_PLAYER, "kind": "", "factor_name": NO_FACTOR})
    totals = rows.groupby(["factor_name", "kind"], sort=False)[COUNTS].sum()
    by_kind = [
        (factor, about, totals.loc[[(factor, kind)]].to_numpy()[0].tolist())
        for factor in rows["factor_name"].unique()
        for kind, about in ABOUT.items()
        if (factor, kind) in totals.index
    ]
    yield BarFigure(
        "Written reasons by factor, model-labelled and not reviewed: botlike to the left, humanlike to the right.",
        "Reasons",
        [Series("Botlike", "bot"), Series("Humanlike", "human")],
        [Bar(about, [-botlike, humanlike], factor) for factor, about, (humanlike, botlike, _) in by_kind],
    )
    cells = [[factor, about, *(f"{count:,}" for count in counts)] for factor, about, counts in by_kind]
    yield table("Written reasons by factor, model-labelled", ["Factor", "About", *HEADS], cells, NOTE)
    if rows["kind"].any():
        yield _by_player(rows)


def _offer(results: Results, facts: ReasonFacts) -> str:
    given = f"The answers came with {counted(facts.given, 'written reason')}."
    if results.spoken:
        given += " Any that went to the coders are counted among the remarks."
    how = "“Sort the written reasons by factor” in the report's options" if results.about.study else "--tag-reasons"
    return f"{given} To have a model sort them by factor, use {how}."


def _summary(facts: ReasonFacts) -> Iterator[str]:
    yield (
        f"The answers came with {counted(facts.given, 'written reason')}, and a model found a factor in "
        f"{facts.with_factor:,}. These counts are model-labelled and not reviewed, so no reason is quoted."
    )
    if facts.unread:
        yield f"Not read, as they do not seem to be in {facts.language}: {counted(facts.unread, 'reason')}."
    if facts.beside_votes:
        yield (
            f"The model does not see the votes. Where it read a reason as humanlike or as botlike, that matched the "
            f"vote in {facts.like_the_vote:,} of {counted(facts.beside_votes, 'case')} "
            f"({facts.like_the_vote / facts.beside_votes:.0%})."
        )


def _by_player(rows: pd.DataFrame) -> Table:
    cells = [
        [row["player"], row["factor_name"], *(f"{row[name]:,}" for name in COUNTS)]
        for row in records(rows[rows[COUNTS].any(axis="columns")])
    ]
    return table("Written reasons by player and factor, model-labelled", ["Player", "Factor", *HEADS], cells, NOTE)
