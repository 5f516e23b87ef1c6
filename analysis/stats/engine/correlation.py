"""Pearson's correlation, with an interval and a test that treat both the judges and the players as samples."""

import math

import numpy as np

from analysis.stats.constants import Status
from analysis.stats.engine.clustering import Codes, renumber
from analysis.stats.engine.inference import NO_VARIANCE, Floats, TTest
from analysis.stats.engine.tidy import Row

COLUMNS = {
    **dict.fromkeys(("n", "judges", "players"), "int64"),
    **dict.fromkeys(("r", "ci_low", "ci_high", "t", "df", "p"), "float64"),
    "status": "str",
}
_ROUNDING = 1e-10


def pearson(x: Floats, y: Floats) -> float | None:
    """None if either does not vary."""
    if min(x.var(), y.var()) < NO_VARIANCE:
        return None
    return float(np.clip(np.corrcoef(x, y)[0, 1], -1, 1))


def clustered_correlation(x: Floats, y: Floats, judge: Codes, player: Codes) -> Row:
    """A row of COLUMNS. The variance is the two-way cluster jackknife of Fisher's z. Codes run from 0, with no gap."""
    judges, players = int(judge.max()) + 1, int(player.max()) + 1
    r = pearson(x, y)
    row: Row = {"n": len(x), "judges": judges, "players": players, "r": r}
    if r is None or abs(r) > 1 - _ROUNDING:
        return row | {"status": Status.ZERO_VARIANCE.value}
    if judges < 3:
        return row | {"status": Status.TOO_FEW_JUDGES.value}
    x, y, z = (x - x.mean()) / x.std(), (y - y.mean()) / y.std(), math.atanh(r)
    terms = np.array([np.ones(len(x)), x, y, x * x, y * y, x * y])
    variance, df = _jackknife(terms, judge, z), judges - 1.0
    if players > 1:
        by_judge, by_player = variance, _jackknife(terms, player, z)
        by_both = _jackknife(terms, renumber(judge * players + player)[0], z)
        variance = float(np.max([by_judge, by_player, by_judge + by_player - by_both]))
        # Unlike a cell's matches, the players are seldom many, and an estimate of their share would be too rough.
        df = min(judges, players) - 1.0
    if math.isnan(variance):
        return row | {"status": Status.UNBOUNDED.value}
    if variance < NO_VARIANCE:
        return row | {"status": Status.ZERO_VARIANCE.value}
    test = TTest(z, variance, df)
    low, high = map(math.tanh, test.interval)
    return row | {"ci_low": low, "ci_high": high, "t": test.t, "df": df, "p": test.p, "status": Status.OK.value}


def _jackknife(terms: Floats, group: Codes, z: float) -> float:
    """NaN if leaving out some group leaves no correlation, or a perfect one."""
    n, x, y, xx, yy, xy = (term.sum() - np.bincount(group, term) for term in terms)
    x_squares, y_squares = xx - x * x / n, yy - y * y / n
    if (np.minimum(x_squares, y_squares) < _ROUNDING * n).any():
        return math.nan
    r = (xy - x * y / n) / np.sqrt(x_squares * y_squares)
    if np.abs(r).max() > 1 - _ROUNDING:
        return math.nan
    # Centred on the whole sample's z, so that a correlation which only the gap between two players makes is uncertain.
    return float((len(r) - 1) / len(r) * ((np.arctanh(r) - z) ** 2).sum())
