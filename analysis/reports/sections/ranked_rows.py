"""Selects and ranks the rows of the result tables, for the sections that share them."""

import math

import pandas as pd

from analysis.reports.results import Results
from analysis.reports.wording import Record, records
from analysis.stats.relative_verdicts import overall
from judging.measures import Measure


def measures(results: Results) -> list[Measure]:
    """The measures that are reported one by one. The items of a score share one table."""
    scored = map(results.measure, results.scores["measure"].unique())
    return [measure for measure in scored if not measure.score]


def is_main(results: Results, measure: Measure) -> bool:
    """Whether a measure is reported in full. Beside a measure of humanness, the others are reported in brief."""
    return measure.has_verdict or not any(other.has_verdict for other in results.about.measures.values())


def of_measure(table: pd.DataFrame, measure: Measure) -> list[Record]:
    return records(table[table["measure"] == measure.key])


def ranked_scores(results: Results, measure: Measure) -> list[Record]:
    """The highest score first or, if the low end of the scale is the human one, the lowest."""
    return sorted(of_measure(results.scores, measure), key=lambda row: -measure.direction * round(row["mean"], 12))


def ranked_humanness(results: Results) -> list[Record]:
    return sorted(records(results.humanness), key=lambda row: -round(row["h"], 12))


def ranked_wins(results: Results) -> list[Record]:
    """The bots that were compared with a human, the most often chosen first."""
    return sorted(records(results.wins.dropna(subset="share")), key=lambda row: -round(row["share"], 12))


def ranked_strengths(results: Results) -> list[Record]:
    """The players who have a strength, the strongest first."""
    return records(results.strengths.dropna(subset="strength"))


def overall_ratios(results: Results, measure: Measure) -> dict[str, Record]:
    """Each bot's row for all contexts together, or for the only one."""
    return {row["player"]: row for row in of_measure(overall(results.relative), measure)}


def tested_pairs(results: Results, measure: Measure) -> list[Record]:
    """The primary test of each pair of bots that has one."""
    return of_measure(results.comparisons[results.comparisons["primary"]].dropna(subset="p_holm"), measure)


def leaders(ranked: list[Record], score: str) -> list[str]:
    """The first player, and any who are level with them."""
    return [row["player"] for row in ranked if math.isclose(row[score], ranked[0][score], abs_tol=1e-12)]


def kinds(results: Results) -> set[str]:
    return {*results.scores["kind"], *results.strengths["kind"]}


def names_of(rows: list[Record], kind: str) -> list[str]:
    return sorted({row["player"] for row in of_kind(rows, kind)})


def of_kind(rows: list[Record], kind: str) -> list[Record]:
    return [row for row in rows if row["kind"] == kind]
