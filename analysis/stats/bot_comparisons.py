"""Compares each pair of bots by the t-test that suits the design, by Wilcoxon's test and by a plain t-test."""

import math
from collections.abc import Iterator
from itertools import combinations

import pandas as pd

from analysis.stats.constants import Status
from analysis.stats.engine.cell_means import Cells
from analysis.stats.engine.cross_products import covariance_of
from analysis.stats.engine.inference import NO_VARIANCE, Floats, TTest, holm, sign_flip_p, t_columns
from analysis.stats.engine.sample import Key, Sample
from analysis.stats.engine.sign_flip_tests import wilcoxon
from analysis.stats.engine.tidy import Row, tidy

COLUMNS = {
    **dict.fromkeys(("measure", "a", "b", "method"), "str"),
    "primary": "bool",
    **dict.fromkeys(("difference", "t", "df", "p", "p_holm", "ci_low", "ci_high"), "float64"),
    "status": "str",
    **dict.fromkeys(("d_z", "d_av", "v"), "float64"),
    "pairs": "Int64",
}


def comparisons(sample: Sample) -> pd.DataFrame:
    """One row for each pair and method, for a − b over all contexts. Holm's family is a measure's primary p-values."""
    return with_holm(tidy((row for measure in sample.measures for row in _compare_bots(sample, measure)), COLUMNS))


def with_holm(table: pd.DataFrame) -> pd.DataFrame:
    for _, family in table[table["primary"] & table["p"].notna()].groupby("measure"):
        table.loc[family.index, "p_holm"] = holm(family["p"].to_numpy())
    return table


def _compare_bots(sample: Sample, measure: str) -> Iterator[Row]:
    bots = [key for key in sample.pooled.number if key.measure == measure and sample.kind[key.player] == "bot"]
    for a, b in combinations(bots, 2):
        yield from compare(sample, a, b)


def compare(sample: Sample, a: Key, b: Key) -> Iterator[Row]:
    """One pair's rows, with the primary one first."""
    cells, number = sample.pooled
    pair = {"measure": a.measure, "a": a.player, "b": b.player}
    differences = cells.paired_differences(number[a], number[b])
    sizes = _effect_sizes(cells, number[a], number[b], differences)
    yield {**pair, "primary": True, **_primary(cells, number[a], number[b]), **sizes}
    if len(differences) > 1:
        yield {**pair, "primary": False, **_wilcoxon(differences)}
    yield {**pair, "primary": False, **_row_student(cells, number[a], number[b])}


def _primary(cells: Cells, a: int, b: int) -> Row:
    contrast = {a: 1, b: -1}
    test, status = cells.test(contrast), cells.status(contrast)
    method = "two_way" if test and test.two_way else _method_by_judges(cells, a, b)
    row: Row = {"method": method, "difference": cells.estimate(contrast), "status": status.value}
    if status is Status.ZERO_VARIANCE:
        return row | {"p": sign_flip_p(cells.paired_differences(a, b))}
    if test is None:
        return row
    # With the same judges, the clustered test equals the paired t-test. With no shared judges it equals Welch's test
    # except for the degrees of freedom, which are replaced here.
    if method == "welch":
        return row | t_columns(TTest(test.estimate, test.variance, _welch_df(cells, a, b)))
    return row | t_columns(test)


def _method_by_judges(cells: Cells, a: int, b: int) -> str:
    shared = covariance_of(cells.judges.overlap, {a: 1}, {b: 1})
    if shared == cells.judges.count[a] == cells.judges.count[b]:
        return "paired"
    return "cluster" if shared else "welch"


def _welch_df(cells: Cells, a: int, b: int) -> float:
    variances, judges = cells.by_judge.diagonal()[[a, b]], cells.judges.count[[a, b]]
    return float(variances.sum() ** 2 / (variances**2 / (judges - 1)).sum())


def _effect_sizes(cells: Cells, a: int, b: int, differences: Floats) -> Row:
    """d_z divides by the SD of the shared judges' differences, and d_av by the root mean of the bots' variances."""
    row: Row = {"pairs": len(differences)}
    if len(differences) > 1 and (variance := differences.var(ddof=1)) >= NO_VARIANCE:
        row["d_z"] = differences.mean() / math.sqrt(variance)
    if cells.judges.count[[a, b]].min() > 1 and (spread := math.hypot(cells.sd(a), cells.sd(b)) / math.sqrt(2)):
        row["d_av"] = (cells.mean[a] - cells.mean[b]) / spread
    return row


def _wilcoxon(differences: Floats) -> Row:
    row: Row = {"method": "wilcoxon", "difference": differences.mean()}
    if ranks := wilcoxon(differences):
        return row | ranks._asdict() | {"status": Status.OK.value}
    return row | {"pairs": 0, "status": Status.ZERO_VARIANCE.value}


def _row_student(cells: Cells, a: int, b: int) -> Row:
    """Student's test as if every row had its own judge. It is there to compare with papers, not to decide."""
    difference = float(cells.pooled_mean[a] - cells.pooled_mean[b])
    row: Row = {"method": "row_student", "difference": difference}
    rows = cells.rows[[a, b]]
    if not (df := int(rows.sum()) - 2):
        return row | {"status": Status.ONE_JUDGE.value}
    variance = float(cells.squares[[a, b]].sum() / df * (1 / rows).sum())
    if variance < NO_VARIANCE:
        return row | {"status": Status.ZERO_VARIANCE.value}
    return row | t_columns(TTest(difference, variance, df)) | {"status": Status.OK.value}
