"""The answer from the choices, in plain words, and each bot's share against the humans."""

from collections.abc import Iterator

from analysis.reports import choice_warnings, wording
from analysis.reports.document import Block, Paragraph, Table, table
from analysis.reports.results import ChoiceFacts, Results
from analysis.reports.sections import ranked_rows
from analysis.reports.sections.choices import phrases
from analysis.reports.wording import Record, counted, listed, records
from analysis.stats.constants import SIGNIFICANCE, Status, Verdict


def blocks(results: Results) -> Iterator[Block]:
    if not (facts := results.about.choices):
        return
    if bots := ranked_rows.ranked_wins(results):
        yield Paragraph(" ".join([*_on_shares(bots), *_on_verdicts(results, bots), *_on_ties(bots)]))
        yield _table(results, facts, bots)
    else:
        yield Paragraph("No bot was compared with a human, so there is no share against the humans and no verdict.")
    design = f"In all, {phrases.design(results, facts)}."
    yield Paragraph(" ".join([design, *_on_ranking(results), *_on_side(results, facts)]))


def _on_shares(bots: list[Record]) -> Iterator[str]:
    best = bots[0]
    won = f"{phrases.share(best['share'])} of {counted(best['n'], 'comparison')}"
    if best["ci_low"] is not None:
        won += f" (95% interval {phrases.share_interval(best)})"
    found = f"Asked who was the more human, people chose {best['player']} over a human in {won}"
    if best["ties"]:
        found = f"With a tie as half a win, {best['player']} seemed more human than a human in {won}"
    if len(bots) == 1:
        yield f"{found}."
    else:
        which = "as much as any" if bots[1]["share"] == best["share"] else "the highest share"
        yield f"{found}, {which} of the {len(bots)} bots."
    yield "A bot that cannot be told from the humans would get 50%."


def _on_verdicts(results: Results, bots: list[Record]) -> Iterator[str]:
    above, below, unsure = (
        [row["player"] for row in bots if row["verdict"] == verdict]
        for verdict in (Verdict.NON_INFERIOR, Verdict.INFERIOR, Verdict.INCONCLUSIVE)
    )
    level = f"{phrases.bar(results)}, the bar that the margin of {results.about.margin:g} sets"
    yield f"{listed(above) or 'No bot'} {'were' if len(above) > 1 else 'was'} shown to exceed {level}."
    if below:
        yield f"{listed(below)} clearly fell short of it."
    if unsure:
        yield f"For {listed(unsure)} the data cannot tell, which is not a pass."
    if lone := [row["player"] for row in bots if row["status"] == Status.ONE_CLIP]:
        yield f"For {listed(lone)}, the bot or the humans had only one clip, and a verdict needs several."


def _on_ties(bots: list[Record]) -> Iterator[str]:
    if ties := sum(row["ties"] for row in bots):
        yield (
            f"Of the {counted(sum(row['n'] for row in bots), 'comparison')} with a human, {ties:,} ended in a tie. A "
            "tie counts as half a win, which pulls a share towards 50% and so towards a pass."
        )


def _on_ranking(results: Results) -> Iterator[str]:
    if ranked := ranked_rows.ranked_strengths(results):
        who = "players" if len(ranked) == len(results.strengths) else "players who could be ranked"
        leaders = [row["player"] for row in ranked if row["rank"] == 1]
        if len(leaders) == len(ranked):
            yield f"The {len(ranked)} {who} came out level."
        else:
            yield f"Of the {len(ranked)} {who}, {listed(leaders)} came first."
    tested = records(results.differences.dropna(subset="p_holm"))
    clear = [row for row in tested if row["p_holm"] < SIGNIFICANCE]
    if len(results.differences) == len(tested) == 1:
        gap = "was beyond chance" if clear else "could be chance, which does not show them to be equal"
        yield f"The gap between the two ({phrases.stated_p(tested[0]['p'])}) {gap}."
    elif tested:
        yield f"Of {counted(len(tested), 'pair')} of players tested, {len(clear) or 'none'} differed beyond chance."
    if any(row["status"] == Status.ONE_CLIP for row in clear):
        yield "Where a player has only one clip, that holds for that clip alone."
    yield from choice_warnings.on_unranked(results.strengths, results.pairs)


def _on_side(results: Results, facts: ChoiceFacts) -> Iterator[str]:
    for row in records(results.side[results.side["p"] < SIGNIFICANCE]):
        place = "first" if row["share"] > 0.5 else "second"
        yield f"The {phrases.judge(facts)}s favoured the player shown {place}, so check that the orders were balanced."


def _table(results: Results, facts: ChoiceFacts, bots: list[Record]) -> Table:
    judges = f">{phrases.judge(facts).capitalize()}s"
    heads = ["Bot", ">Share", ">95% interval", "Verdict", ">Won / all", ">Ties", judges, "Note"]
    rows = [
        [
            row["player"],
            phrases.share(row["share"]),
            phrases.share_interval(row),
            wording.verdict(row),
            f"{row['wins']:,} / {row['n']:,}",
            f"{row['ties']:,}",
            f"{row['judges']:,}",
            wording.status(row),
        ]
        for row in bots
    ]
    note = (
        f"A bot is non-inferior if its whole 95% interval is above {phrases.bar(results)}, and inferior if it is all "
        "below. The share counts a tie as half a win. It all speaks of these humans only."
    )
    return table("Each bot's share of the choices between it and a human", heads, rows, note)
