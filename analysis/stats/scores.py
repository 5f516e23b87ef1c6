"""Each player's score on each measure, with an interval that stays on the scale."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from analysis.stats.engine.cell_means import Cells
from analysis.stats.engine.inference import Interval, clopper_pearson, critical_t, interval_columns
from analysis.stats.engine.sample import Key, Sample
from analysis.stats.engine.tidy import Row, tidy
from judging.measures import RATING, Measure

COLUMNS = {
    **dict.fromkeys(("measure", "player", "kind"), "str"),
    **dict.fromkeys(("n", "judges"), "int64"),
    **dict.fromkeys(("mean", "pooled_mean", "ci_low", "ci_high"), "float64"),
    "human_votes": "Int64",
    "status": "str",
    "sd": "float64",
    "convinced": "Int64",
}
#: The same score on the scale that was asked, which differs only for a rating that was not asked on 0–4.
RAW_COLUMNS = {
    **dict.fromkeys(("scale_low", "scale_high"), "int64"),
    **dict.fromkeys(("raw_mean", "raw_ci_low", "raw_ci_high"), "float64"),
}
SPREAD_COLUMNS = {"player": "str", "kind": "str", "rating": "float64", "n": "int64"}


def scores(sample: Sample) -> pd.DataFrame:
    """One row for each measure and player, over all contexts. `mean` weighs judges equally, `pooled_mean` rows."""
    cells, number = sample.pooled
    convinced = _convinced(sample)
    rows = (
        _score(cells, cell, key, sample.kind[key.player], sample.scales[key.measure])
        | {"convinced": convinced.get(cell)}
        for key, cell in number.items()
    )
    return tidy(rows, COLUMNS)


def with_raw_scores(table: pd.DataFrame, measures: Mapping[str, Measure]) -> pd.DataFrame:
    """Add RAW_COLUMNS to a table of scores."""
    rows: list[Row] = []
    for key, *values in table[["measure", "mean", "ci_low", "ci_high"]].itertuples(index=False):
        asked = measures[key]
        mean, *limits = (asked.in_results.moved_to(asked, value) for value in values)
        rows.append(dict(zip(RAW_COLUMNS, (asked.low, asked.high, mean, *sorted(limits)), strict=True)))
    return pd.concat([table, tidy(rows, RAW_COLUMNS)], axis="columns")


def rating_counts(sample: Sample) -> pd.DataFrame:
    """Count how often each player got each rating. Ratings converted from another scale can be fractions."""
    if not (rated := sample.cells_of(RATING.key)):
        return tidy([], SPREAD_COLUMNS)
    rows = sample.rows_of(RATING.key)
    level, given = pd.factorize(sample.value[rows], sort=True)
    pairs, counts = np.unique(sample.pooled.cells.cell_of_row[rows] * len(given) + level, return_counts=True)
    found: list[Row] = [
        {"player": player, "kind": sample.kind[player], "rating": given[pairs[i] % len(given)], "n": counts[i]}
        for player, cell in rated.items()
        for i in range(*np.searchsorted(pairs, [cell * len(given), (cell + 1) * len(given)]))
    ]
    return tidy(found, SPREAD_COLUMNS)


def _convinced(sample: Sample) -> dict[int, int]:
    """For each cell of ratings, count the judges who gave the top rating at least once."""
    if not (rated := sample.cells_of(RATING.key)):
        return {}
    judges = sample.pooled.cells.judges
    counts = np.bincount(judges.cell, judges.total((sample.value == RATING.high).astype(float)) > 0)
    return {cell: int(counts[cell]) for cell in rated.values()}


def score_interval(cells: Cells, cell: int, scale: Measure) -> Interval:
    """Korn and Graubard's interval: Clopper–Pearson on the effective sample size. The cell needs two judges."""
    span, rows, judges = scale.span, int(cells.rows[cell]), int(cells.judges.count[cell])
    share = min(max((float(cells.mean[cell]) - scale.low) / span, 0), 1)
    test = cells.test({cell: 1})
    size, df = (share * (1 - share) * span**2 / test.variance, test.df) if test else (judges, judges - 1)
    if scale.is_vote:
        size = min(size, rows)
    low, high = clopper_pearson(share, size * (critical_t(rows - 1) / critical_t(df)) ** 2)
    return Interval(scale.low + span * low, scale.low + span * high)


def _score(cells: Cells, cell: int, key: Key, kind: str, scale: Measure) -> Row:
    judges = cells.judges.count[cell]
    return {
        "measure": key.measure,
        "player": key.player,
        "kind": kind,
        "n": cells.rows[cell],
        "judges": judges,
        "mean": cells.mean[cell],
        "pooled_mean": cells.pooled_mean[cell],
        **interval_columns(score_interval(cells, cell, scale) if judges > 1 else None),
        "human_votes": int(cells.total[cell]) if scale.is_vote else None,
        "status": cells.status({cell: 1}).value,
        "sd": cells.sd(cell) if judges > 1 else None,
    }
