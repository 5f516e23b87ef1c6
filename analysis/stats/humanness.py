"""H, the mean of a player's first-person and third-person scores."""

from collections.abc import Iterator

import pandas as pd

from analysis.stats.engine.inference import interval_columns
from analysis.stats.engine.sample import Key, Sample
from analysis.stats.engine.tidy import Row, tidy
from judging.measures import FPA, TPA

COLUMNS = {
    **dict.fromkeys(("player", "kind"), "str"),
    **dict.fromkeys(("fpa", "tpa", "h", "ci_low", "ci_high"), "float64"),
    "status": "str",
}


def humanness(sample: Sample) -> pd.DataFrame:
    """One row for each player who has both scores. The interval is a t interval, so it can pass 0 or 1."""
    return tidy(_rows(sample), COLUMNS)


def _rows(sample: Sample) -> Iterator[Row]:
    cells, number = sample.pooled
    for player, kind in sorted(sample.kind.items()):
        fpa, tpa = number.get(Key(FPA.key, player)), number.get(Key(TPA.key, player))
        if fpa is None or tpa is None:
            continue
        halves = {fpa: 0.5, tpa: 0.5}
        test = cells.test(halves)
        yield {
            "player": player,
            "kind": kind,
            "fpa": cells.mean[fpa],
            "tpa": cells.mean[tpa],
            "h": cells.estimate(halves),
            **interval_columns(test.interval if test else None),
            "status": cells.status(halves).value,
        }
