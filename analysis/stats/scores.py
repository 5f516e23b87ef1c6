"""Each player's score on each measure, with an interval that stays on the scale."""

import pandas as pd

from analysis.stats.cells import Cells
from analysis.stats.inference import Interval, clopper_pearson, critical_t, interval_columns
from analysis.stats.sample import Key, Sample
from analysis.stats.tidy import Row, tidy
from analysis.stats.vocabulary import SCALE_TOP, VOTES

COLUMNS = {
    **dict.fromkeys(("measure", "player", "kind"), "str"),
    **dict.fromkeys(("n", "judges"), "int64"),
    **dict.fromkeys(("mean", "pooled_mean", "ci_low", "ci_high"), "float64"),
    "human_votes": "Int64",
    "status": "str",
}


def scores(sample: Sample) -> pd.DataFrame:
    """One row a measure and player, over all contexts. Each judge counts once in `mean`, each row in `pooled_mean`."""
    cells, number = sample.pooled
    return tidy((_score(cells, cell, key, sample.kind[key.player]) for key, cell in number.items()), COLUMNS)


def score_interval(cells: Cells, cell: int, measure: str) -> Interval:
    """Korn and Graubard's interval: Clopper–Pearson on the effective sample size. The cell needs two judges."""
    top, rows, judges = SCALE_TOP[measure], int(cells.rows[cell]), int(cells.judges.count[cell])
    share = float(cells.mean[cell]) / top
    test = cells.test({cell: 1})
    size, df = (share * (1 - share) * top**2 / test.variance, test.df) if test else (judges, judges - 1)
    if measure in VOTES:
        size = min(size, rows)
    low, high = clopper_pearson(share, size * (critical_t(rows - 1) / critical_t(df)) ** 2)
    return Interval(top * low, top * high)


def _score(cells: Cells, cell: int, key: Key, kind: str) -> Row:
    judges = cells.judges.count[cell]
    return {
        "measure": key.measure,
        "player": key.player,
        "kind": kind,
        "n": cells.rows[cell],
        "judges": judges,
        "mean": cells.mean[cell],
        "pooled_mean": cells.pooled_mean[cell],
        **interval_columns(score_interval(cells, cell, key.measure) if judges > 1 else None),
        "human_votes": int(cells.total[cell]) if key.measure in VOTES else None,
        "status": cells.status({cell: 1}).value,
    }
