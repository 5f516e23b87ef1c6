"""The results of the choices as sentences and a table in APA style."""

from collections.abc import Iterator

from analysis.reports.document import Block, Table, sentences, table
from analysis.reports.results import Results
from analysis.reports.sections import ranked_rows, withheld
from analysis.reports.sections.apa_style import (
    MAX_SENTENCES,
    VERDICTS,
    Part,
    bounded,
    on_confidence,
    stated_p,
)
from analysis.reports.sections.choices import phrases
from analysis.reports.wording import ABSENT, Record, counted, is_withheld, listed, number, records
from analysis.stats.choices.wins import bar
from analysis.stats.constants import SIGNIFICANCE, Status
from judging.questions.specs import CHOICE


def blocks(results: Results) -> Iterator[Block]:
    if not (facts := results.about.choices):
        return
    ties = f"; {facts.ties:,} ended in a tie, counted as half a win" if facts.ties else ""
    opening = "In the forced choices, {design}{ties}.", {"design": phrases.design(results, facts), "ties": ties}
    yield sentences(
        opening,
        *_on_wins(results),
        *_on_differences(results),
        *_on_side(results),
        *on_confidence(results.confidence, CHOICE),
    )
    if len(results.differences) or results.wins["share"].notna().any():
        yield _table(results)


def _share_limits(row: Record) -> str:
    return ABSENT if row["ci_low"] is None else f"[{bounded(row['ci_low'])}, {bounded(row['ci_high'])}]"


def _limits(row: Record) -> str:
    return ABSENT if row["ci_low"] is None else f"[{number(row['ci_low'])}, {number(row['ci_high'])}]"


def _t_test(row: Record) -> Part:
    values = {"df": number(row["df"], 1).removesuffix(".0"), "t": number(row["t"]), "p": stated_p(row["p"])}
    return ", *t*({df}) = {t}, *p* {p}", values


def _on_wins(results: Results) -> Iterator[Part]:
    if not (rows := [row for row in ranked_rows.ranked_wins(results) if row["ci_low"] is not None]):
        return
    shown = [f"{bounded(row['share'])} {_share_limits(row)} for {row['player']}" for row in rows[:MAX_SENTENCES]]
    which = "The highest shares" if len(rows) > len(shown) else "The shares" if len(rows) > 1 else "The share"
    values = {"which": which, "were": "were" if len(rows) > 1 else "was", "shares": listed(shown)}
    yield " {which} of choices won against a human, with 95% CI, {were} {shares}.", values
    margin = f"{results.about.margin:g}"
    level = f"{bar(results.about.margin):g}".removeprefix("0").ljust(3, "0")
    yield " The margin of {margin} corresponds to a share of {level}.", {"margin": margin, "level": level}
    for verdict, template in VERDICTS.items():
        if bots := [row["player"] for row in rows if row["verdict"] == verdict and not is_withheld(row)]:
            named = "all of them" if len(bots) == len(rows) > 2 else listed(bots)
            yield f" {template}", {"margin": margin, "bots": named}
    yield from ((" {why}", {"why": sentence}) for sentence in withheld.of_choices(results))


def _on_differences(results: Results) -> Iterator[Part]:
    tested = shown = records(results.differences.dropna(subset="p_holm"))
    if len(tested) > 3:
        clear = sorted((row for row in tested if row["p_holm"] < SIGNIFICANCE), key=lambda row: row["p"])
        shown = clear[: MAX_SENTENCES // 2]
        counts = {"pairs": len(tested), "clear": len(clear) or "none", "shown": len(shown)}
        rest = "; the {shown} clearest follow." if len(clear) > len(shown) else "."
        opening = " Of {pairs} pairs of players, {clear} differed significantly in strength after Holm's correction"
        yield opening + rest, counts
    for row in shown:
        outcome = "was stronger than" if row["difference"] > 0 else "was weaker than"
        if row["p_holm"] >= SIGNIFICANCE:
            outcome = "did not differ significantly in strength from"
        values = {"outcome": outcome, "gap": number(row["difference"]), "limits": _limits(row)}
        yield " {a} {outcome} {b}, difference in log-odds = {gap}, 95% CI {limits}", row | values
        yield _t_test(row)
        if len(tested) > 1:
            yield ", Holm-adjusted *p* {p}", {"p": stated_p(row["p_holm"])}
        yield ", for these clips alone." if row["status"] == Status.ONE_CLIP else ".", {}


def _on_side(results: Results) -> Iterator[Part]:
    for row in records(results.side.dropna(subset="p")):
        values = {"share": bounded(row["share"]), "limits": _share_limits(row), "n": counted(row["n"], "comparison")}
        yield " The player shown first won a share of {share} of {n}, 95% CI {limits}", values
        yield _t_test(row)
        yield ".", {}


def _table(results: Results) -> Table:
    shares = {
        row["player"]: [f"{row['n']:,}", f"{row['ties']:,}", bounded(row["share"]), _share_limits(row)]
        for row in ranked_rows.ranked_wins(results)
    }
    rows = [
        [row["player"], row["kind"], *shares.get(row["player"], [""] * 4), number(row["strength"]), _limits(row)]
        for row in records(results.strengths)
    ]
    note = "Note. Strength = Bradley–Terry log-odds, with a mean of 0. CI = confidence interval."
    if shares:
        note += " Share = the part of a bot's n comparisons with a human that it won, with a tie as half."
    heads = ["Player", "Kind", ">n", ">Ties", ">Share", ">95% CI of share", ">Strength", ">95% CI of strength"]
    return table(
        "Shares and strengths in the forced choices" if shares else "Strengths in the forced choices", heads, rows, note
    )
