"""The report's opening summary: the findings in plain words, and each bot's verdict beside the contest's bar."""

import math
from collections.abc import Iterator

from analysis.reports import wording
from analysis.reports.document import Block, Paragraph, Table, table
from analysis.reports.result_warnings import why_no_results
from analysis.reports.results import Results
from analysis.reports.sections import ranked_rows
from analysis.reports.sections.choices import summary as choice_summary
from analysis.reports.wording import Record, counted, listed, number
from analysis.stats.constants import CONTEST_BAR, SIGNIFICANCE, Scoring, Status, Verdict
from judging.measures import FPA, STANDARD_MEASURES, TPA, Measure


def blocks(results: Results) -> Iterator[Block]:
    yield from choice_summary.blocks(results)
    if results.scores.empty:
        if not results.about.choices:
            yield Paragraph(why_no_results(results.about))
        return
    if not results.humanness.empty:
        yield Paragraph(_on_humanness(ranked_rows.ranked_humanness(results)))
        if results.about.scoring is Scoring.BOTPRIZE_2014:
            return  # That scoring ranks by H and claims no more.
    for measure in ranked_rows.measures(results):
        sentences = [*_on_scores(results, measure), *_on_verdicts(results, measure), *_on_pairs(results, measure)]
        yield Paragraph(" ".join(sentences))
    if not (results.about.choices or any(measure.has_verdict for measure in results.about.measures.values())):
        yield Paragraph(
            "None of these measures is one of humanness, so there is no ratio to the humans and no verdict."
        )
    yield from _bar_tables(results)


def _bar_tables(results: Results) -> Iterator[Table]:
    measures = list(results.relative.loc[results.relative["verdict"].notna(), "measure"].unique())
    if not results.humanness.empty and not results.relative.empty:
        yield _bar_beside_both_verdicts(results)
        measures = [measure for measure in measures if measure not in (FPA.key, TPA.key)]
    yield from (_bar_beside(results, results.measure(key)) for key in measures if key in STANDARD_MEASURES)
    if own := [results.measure(key) for key in measures if key not in STANDARD_MEASURES]:
        yield _own_verdicts(results, own)


def _own_verdicts(results: Results, measures: list[Measure]) -> Table:
    rows = [
        [wording.title(measure), row["player"], number(row["mean"]), _verdict(ratios.get(row["player"]))]
        for measure in measures
        for ratios in [ranked_rows.overall_ratios(results, measure)]
        for row in ranked_rows.of_kind(ranked_rows.ranked_scores(results, measure), "bot")
    ]
    note = f"{_verdict_note(results)} A share of the humans' score is counted from the bot's end of the scale."
    return table("Verdicts on the study's own measures", ["Measure", "Bot", ">Score", "Verdict"], rows, note)


def _leaders(ranked: list[Record], score: str) -> str:
    return listed(row["player"] for row in ranked if math.isclose(row[score], ranked[0][score]))


def _on_humanness(ranked: list[Record]) -> str:
    groups = {kind: rows for kind in ("bot", "human") if (rows := ranked_rows.of_kind(ranked, kind))}
    best = [f"{_leaders(rows, 'h')} led the {kind}s with {number(rows[0]['h'], 3)}" for kind, rows in groups.items()]
    reached = [
        f"{sum(wording.reaches(row['h'], CONTEST_BAR) for row in rows)} of {counted(len(rows), kind)}"
        for kind, rows in groups.items()
    ]
    return (
        f"On humanness (H), which joins the players' and the viewers' votes, {listed(best)}. "
        f"The contest's bar of {CONTEST_BAR} was reached by {listed(reached)}."
    )


def _on_scores(results: Results, measure: Measure) -> Iterator[str]:
    ranked = ranked_rows.ranked_scores(results, measure)
    bots, humans = ranked_rows.of_kind(ranked, "bot"), ranked_rows.of_kind(ranked, "human")
    scale = f"out of {measure.high}" if measure.is_standard else f"on a scale from {wording.scale(measure)}"
    if measure.key == FPA.key and results.about.scoring is Scoring.BOTPRIZE_2014:
        scale = "by the contest's arithmetic"
    opening = f"In the {wording.noun(measure)}s{wording.asked(measure)},"
    if not bots:
        yield f"{opening} no bot was judged."
    else:
        best = "nearest the human end" if measure.reversed else "highest"
        among = f"{best} of the {len(bots)} bots, with " if len(bots) > 1 else ""
        yield f"{opening} {_leaders(bots, 'mean')} scored {among}{number(bots[0]['mean'])} {scale}."
    means = [row["mean"] for row in humans]
    if len(means) > 1:
        yield f"The {len(means)} humans scored from {number(min(means))} to {number(max(means))}."
    elif means:
        yield f"The one human scored {number(means[0])}."


def _on_verdicts(results: Results, measure: Measure) -> Iterator[str]:
    ratios = ranked_rows.overall_ratios(results, measure)
    above, below, unsure = (
        [bot for bot, row in ratios.items() if row["verdict"] == verdict]
        for verdict in (Verdict.NON_INFERIOR, Verdict.INFERIOR, Verdict.INCONCLUSIVE)
    )
    if not ratios:
        return
    if not (above or below or unsure):
        yield "No human had two or more judges in the same conditions, so there is no verdict against humans."
        return
    level = f"{wording.percent(results.about.margin)} of the humans' score"
    yield f"{listed(above) or 'No bot'} {'were' if len(above) > 1 else 'was'} shown to exceed {level}."
    if below:
        yield f"{listed(below)} clearly fell short of it."
    if len(unsure) == len(ratios):
        yield "Nor was any shown to fall short of it: the data cannot tell, which is not a pass."
    elif unsure:
        yield f"For {listed(unsure)} the data cannot tell, which is not a pass."


def _on_pairs(results: Results, measure: Measure) -> Iterator[str]:
    pairs = [row for row in ranked_rows.of_measure(results.comparisons, measure) if row["primary"]]
    tested = [row for row in pairs if row["p_holm"] is not None]
    if not tested:
        return
    clear = [row for row in tested if row["p_holm"] < SIGNIFICANCE]
    if len(pairs) == 1:
        yield _on_one_pair(pairs[0], measure, clear=bool(clear))
    else:
        yield f"Of {counted(len(tested), 'pair')} of bots tested, {len(clear) or 'none'} differed beyond chance."
    if any(row["status"] == Status.ONE_MATCH for row in clear):
        yield "Where a bot was seen in one match only, that holds for those matches alone."


def _on_one_pair(row: Record, measure: Measure, *, clear: bool) -> str:
    ahead, behind = (row["a"], row["b"]) if measure.direction * row["difference"] > 0 else (row["b"], row["a"])
    p = wording.p_value(row["p_holm"])
    evidence = f"by {number(abs(row['difference']))}, p {p if p.startswith('<') else f'= {p}'}"
    if clear:
        return f"{ahead} {'seemed more human' if measure.humanness else 'scored higher'} than {behind} ({evidence})."
    return f"The gap between {ahead} and {behind} ({evidence}) could be chance, which does not show them to be equal."


def _bar(share: float) -> str:
    return "reached" if wording.reaches(share, CONTEST_BAR) else "not reached"


def _verdict(row: Record | None) -> str:
    if row is None:
        return wording.ABSENT
    detail = wording.status(row) if row["ci_low"] is None else f"{row['ratio']:.0%} of humans"
    if row["status"] == Status.UNBOUNDED:
        detail = "no interval"
    return f"{wording.verdict(row)} ({detail})" if row["verdict"] else detail


def _note(results: Results) -> str:
    return f"The bar looks at the estimate alone, and humans can miss it too. {_verdict_note(results)}"


def _verdict_note(results: Results) -> str:
    unbounded = any(
        row["status"] == Status.UNBOUNDED
        for measure in ranked_rows.measures(results)
        for row in ranked_rows.overall_ratios(results, measure).values()
    )
    margin = wording.percent(results.about.margin)
    why = " “No interval”: the bot has a ratio, but the humans' score is too uncertain to give the ratio an interval."
    return (
        "A verdict sets a bot against the humans in "
        f"the same conditions: non-inferior if its whole 95% interval is above {margin} "
        f"of their score, inferior if it is all below.{why if unbounded else ''}"
    )


def _bar_beside(results: Results, measure: Measure) -> Table:
    ratios = ranked_rows.overall_ratios(results, measure)
    rows = [
        [row["player"], number(row["mean"]), _bar(measure.share_of_scale(row["mean"])), _verdict(ratios[row["player"]])]
        for row in ranked_rows.of_kind(ranked_rows.ranked_scores(results, measure), "bot")
    ]
    half = measure.low + CONTEST_BAR * measure.span
    on_ratings = f" The contest set its bar for votes; on ratings, half the scale is {half:g}."
    on_ratings += wording.ratio_origin(measure)
    return table(
        f"{wording.title(measure)}: the contest's bar beside the relative verdict",
        ["Bot", ">Score", f"{CONTEST_BAR} bar", "Verdict"],
        rows,
        _note(results) + ("" if measure.is_vote else on_ratings),
    )


def _bar_beside_both_verdicts(results: Results) -> Table:
    fpa, tpa = ranked_rows.overall_ratios(results, FPA), ranked_rows.overall_ratios(results, TPA)
    h = {row["player"]: row["h"] for row in ranked_rows.ranked_humanness(results)}
    rows = [
        [
            bot,
            number(h.get(bot), 3),
            _bar(h[bot]) if bot in h else wording.ABSENT,
            _verdict(fpa.get(bot)),
            _verdict(tpa.get(bot)),
        ]
        for bot in sorted(fpa | tpa, key=lambda bot: -h.get(bot, -1))
    ]
    heads = ["Bot", ">H", f"{CONTEST_BAR} bar", "Verdict on FPA", "Verdict on TPA"]
    return table("The contest's bar beside the relative verdicts", heads, rows, _note(results))
