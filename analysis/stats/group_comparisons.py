"""Compares humans with bots, and first-person with third-person votes. Each player has the same weight."""

from collections.abc import Iterator, Sequence

import pandas as pd

from analysis.stats.engine.cell_means import Cells
from analysis.stats.engine.clustering import subtract
from analysis.stats.engine.cross_products import Contrast
from analysis.stats.engine.inference import t_columns
from analysis.stats.engine.sample import Sample
from analysis.stats.engine.tidy import Row, tidy
from judging.measures import FPA, TPA

_TEST = {
    **dict.fromkeys(("difference", "t", "df", "p", "ci_low", "ci_high"), "float64"),
    "method": "str",
    "status": "str",
}
COLUMNS = {
    "measure": "str",
    **dict.fromkeys(("humans", "bots"), "int64"),
    **dict.fromkeys(("human_mean", "bot_mean"), "float64"),
    **_TEST,
}
PERSPECTIVE_COLUMNS = {
    "kind": "str",
    "players": "int64",
    **dict.fromkeys(("fpa", "tpa", "mean_ratio"), "float64"),
    **_TEST,
}


def groups(sample: Sample) -> pd.DataFrame:
    """One row for each measure that has both kinds of player, for humans − bots over all contexts."""
    return tidy((row for measure in sample.measures for row in _humans_against_bots(sample, measure)), COLUMNS)


def perspectives(sample: Sample, humanness: pd.DataFrame) -> pd.DataFrame:
    """FPA − TPA over the players of the `humanness` table: all together, then each kind."""
    fpa, tpa = sample.cells_of(FPA.key), sample.cells_of(TPA.key)
    rows = [
        row
        | gap_between(
            sample.pooled.cells, _mean([fpa[name] for name in players]), _mean([tpa[name] for name in players])
        )
        for players, row in _perspective_means(humanness)
    ]
    return tidy(rows, PERSPECTIVE_COLUMNS)


def untested_perspectives(humanness: pd.DataFrame) -> pd.DataFrame:
    """The means of `perspectives` with no test, as the paper of BotPrize 2014 derives them from its table."""
    return tidy((row for _, row in _perspective_means(humanness)), PERSPECTIVE_COLUMNS)


def untested_groups(humanness: pd.DataFrame) -> pd.DataFrame:
    """The means of `groups` as the paper of BotPrize 2014 takes them: over the players with both kinds of vote."""
    humans, bots = (humanness[humanness["kind"] == kind] for kind in ("human", "bot"))
    rows: list[Row] = [
        {"measure": measure, "humans": len(humans), "bots": len(bots)}
        | {"human_mean": humans[measure].mean(), "bot_mean": bots[measure].mean()}
        | {"difference": humans[measure].mean() - bots[measure].mean()}
        for measure in (FPA.key, TPA.key)
        if len(humans) and len(bots)
    ]
    return tidy(rows, COLUMNS)


def _humans_against_bots(sample: Sample, measure: str) -> Iterator[Row]:
    cells = sample.pooled.cells
    humans, bots = (_testable(cells, list(sample.cells_of(measure, kind).values())) for kind in ("human", "bot"))
    if humans and bots:
        yield {
            "measure": measure,
            "humans": len(humans),
            "bots": len(bots),
            "human_mean": cells.estimate(_mean(humans)),
            "bot_mean": cells.estimate(_mean(bots)),
            **gap_between(cells, _mean(humans), _mean(bots)),
        }


def _testable(cells: Cells, group: list[int]) -> list[int]:
    """Leave out players with only one judge, who would make the group untestable, unless that is all of them."""
    return [cell for cell in group if cells.judges.count[cell] > 1] or group


def _perspective_means(humanness: pd.DataFrame) -> Iterator[tuple[list[str], Row]]:
    kinds = {kind: rows for kind in ("human", "bot") if len(rows := humanness[humanness["kind"] == kind])}
    for kind, rows in ({"all": humanness} | kinds if len(kinds) > 1 else kinds).items():
        fpa, tpa = rows["fpa"].mean(), rows["tpa"].mean()
        ratio = (rows["tpa"] / rows["fpa"]).mean() if (rows["fpa"] > 0).all() else None
        row = {"kind": kind, "players": len(rows), "fpa": fpa, "tpa": tpa, "mean_ratio": ratio, "difference": fpa - tpa}
        yield rows["player"].tolist(), row


def _mean(cells: Sequence[int]) -> Contrast:
    return dict.fromkeys(cells, 1 / len(cells))


def gap_between(cells: Cells, first: Contrast, second: Contrast) -> Row:
    gap = subtract(first, second)
    row: Row = {"difference": cells.estimate(gap), "status": cells.status(gap).value}
    if test := cells.test(gap):
        row |= {"method": "two_way" if test.two_way else "cluster", **t_columns(test)}
    return row
