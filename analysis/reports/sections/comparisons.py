"""Every pair of bots, with the plain t-test beside the primary one."""

from collections.abc import Iterator

from analysis.reports import wording
from analysis.reports.document import Block, table
from analysis.reports.report import Report
from analysis.reports.sections import selection
from analysis.reports.wording import Record, number, p_value

METHODS = {"two_way": "two-way", "paired": "paired", "welch": "Welch", "cluster": "clustered"}
HEADS = ["A", "B", ">A − B", ">95% interval", "Test", ">t", ">df", ">p", ">Holm p", ">Plain p", "Note"]
NOTE = (
    "Decide by Holm p, which allows for the number of pairs. Plain p is Student's t-test on rows: it ignores judges, "
    "so it is often too small, and is here only to compare with papers that use it."
)


def blocks(report: Report) -> Iterator[Block]:
    for measure in selection.measures(report):
        rows = selection.of_measure(report.comparisons, measure)
        plain = {(row["a"], row["b"]): row for row in rows if row["method"] == "row_student"}
        if cells := [_cells(row, plain[row["a"], row["b"]]) for row in rows if row["primary"]]:
            yield table(f"{wording.MEASURES[measure]}: pairs of bots", HEADS, cells, NOTE)


def _cells(row: Record, plain: Record) -> list[str]:
    return [
        row["a"],
        row["b"],
        number(row["difference"]),
        wording.interval(row),
        METHODS[row["method"]],
        number(row["t"]),
        number(row["df"], 1),
        p_value(row["p"]),
        p_value(row["p_holm"]),
        p_value(plain["p"]),
        wording.status(row),
    ]
