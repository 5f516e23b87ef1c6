"""The rows of a report that several sections draw on."""

import pandas as pd

from analysis.reports.report import Report
from analysis.reports.wording import Record, records
from analysis.stats.relative import overall


def measures(report: Report) -> list[str]:
    return list(dict.fromkeys(report.scores["measure"]))


def of_measure(table: pd.DataFrame, measure: str) -> list[Record]:
    return records(table[table["measure"] == measure])


def ranked_scores(report: Report, measure: str) -> list[Record]:
    return sorted(of_measure(report.scores, measure), key=lambda row: -round(row["mean"], 12))


def ranked_humanness(report: Report) -> list[Record]:
    return sorted(records(report.humanness), key=lambda row: -round(row["h"], 12))


def overall_ratios(report: Report, measure: str) -> dict[str, Record]:
    """Each bot's row for all contexts together, or for the only one."""
    return {row["player"]: row for row in of_measure(overall(report.relative), measure)}


def of_kind(rows: list[Record], kind: str) -> list[Record]:
    return [row for row in rows if row["kind"] == kind]
