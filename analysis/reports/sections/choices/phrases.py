"""Words and numbers that the sections on choices share."""

from analysis.reports.results import ChoiceFacts, Results
from analysis.reports.sections import ranked_rows
from analysis.reports.wording import ABSENT, Record, counted, number, p_value, percent, players, records, verdict
from analysis.stats.choices import wins

WIN_HEADS = (">Share", ">95% interval", "Verdict", ">Won / all", ">Ties")


def judge(facts: ChoiceFacts) -> str:
    return "viewer" if facts.has_clips else "judge"


def judges(facts: ChoiceFacts) -> str:
    return counted(facts.judges, judge(facts)) if facts.knows_judges else f"an unknown number of {judge(facts)}s"


def design(results: Results, facts: ChoiceFacts) -> str:
    """Who did how much, as in "30 viewers answered 300 trials of 1 bot and 1 human"."""
    bots, humans = (ranked_rows.names_of(records(results.strengths), kind) for kind in ("bot", "human"))
    seen = players(bots, humans) if humans else counted(len(results.strengths), "player")
    text = f"{judges(facts)} answered {counted(facts.trials, 'trial')} of {seen}"
    if facts.comparisons > facts.trials:
        text += f", which gave {facts.comparisons:,} comparisons of two players"
    return text


def bar(results: Results) -> str:
    return percent(wins.bar(results.about.margin))


def share(value: float | None) -> str:
    return ABSENT if value is None else f"{number(100 * value, 1)}%"


def share_interval(row: Record) -> str:
    return ABSENT if row["ci_low"] is None else f"{share(row['ci_low'])} to {share(row['ci_high'])}"


def win_cells(row: Record) -> list[str]:
    """A row of `wins`, as the cells under WIN_HEADS."""
    return [
        share(row["share"]),
        share_interval(row),
        verdict(row),
        f"{row['wins']:,} / {row['n']:,}",
        f"{row['ties']:,}",
    ]


def stated_p(p: float) -> str:
    text = p_value(p)
    return f"p {text}" if text.startswith("<") else f"p = {text}"


def clearest(rows: list[Record], limit: int) -> tuple[list[Record], str]:
    """At most this many of a table's pairs, and a note, after a space, if any are left out."""
    if len(rows) <= limit:
        return rows, ""
    note = f" These are the {limit} clearest of {len(rows):,} pairs. The workbook and the JSON have all."
    return sorted(rows, key=lambda row: row["p"] or 1)[:limit], note
