"""Coefficients of agreement, from plain arrays."""

from typing import NamedTuple

import numpy as np
from scipy import special

from analysis.stats.engine.clustering import Codes
from analysis.stats.engine.inference import NO_VARIANCE, TAIL, Floats, Interval


class Coefficient(NamedTuple):
    value: float
    interval: Interval | None


def krippendorff_alpha(unit: Codes, level: Codes, *, ordinal: bool = True) -> float | None:
    """Compute alpha from each judgement's unit and the rank of its value. None if all the values are the same.

    The ordinal distance is a squared gap between mid-ranks, and the nominal one between indicators. So both
    disagreements are sums of squares, and need no table of units × values, which a slider's ratings would make vast.
    """
    sizes = np.bincount(unit)
    shared = sizes[unit] > 1
    unit, level = unit[shared], level[shared]
    size, totals = sizes[unit], np.bincount(level)
    observed = expected = 0.0
    for coding in [totals.cumsum() - totals / 2] if ordinal else np.eye(len(totals)):
        coded = coding[level]
        observed += ((coded - np.bincount(unit, coded)[unit] / size) ** 2 * size / (size - 1)).mean()
        expected += coded.var(ddof=1)
    return float(1 - observed / expected) if expected else None


def cronbach_alpha(table: Floats) -> float | None:
    """Alpha of a complete table of answers × items, two or more of each. None if the totals do not vary."""
    items, total = table.shape[1], table.sum(axis=1).var(ddof=1)
    return float(items / (items - 1) * (1 - table.var(axis=0, ddof=1).sum() / total)) if total >= NO_VARIANCE else None


def intraclass(table: Floats) -> tuple[Coefficient | None, Coefficient | None]:
    """Shrout and Fleiss's ICC(2,1) and ICC(2,k) of a complete table of targets × judges. Each is None if undefined."""
    n, k = table.shape
    by_target, by_judge = table.mean(axis=1, keepdims=True), table.mean(axis=0)
    targets, judges = k * by_target.var(ddof=1), n * by_judge.var(ddof=1)
    error = ((table - by_target - by_judge + table.mean()) ** 2).sum() / ((n - 1) * (k - 1))
    if (total := targets + (k - 1) * error + k * (judges - error) / n) < NO_VARIANCE:
        return None, None
    single = float((targets - error) / total)
    interval = _icc_interval(single, n, k, targets, judges, error)
    mean, limits = _of_the_mean(single, k), [_of_the_mean(limit, k) for limit in interval or ()]
    bounded = [limit for limit in limits if limit is not None]
    of_all = None if mean is None else Coefficient(mean, Interval(*bounded) if len(bounded) == 2 else None)
    return Coefficient(single, interval), of_all


def _of_the_mean(single: float, judges: int) -> float | None:
    """Apply the Spearman–Brown formula. None at or below −1 / (k − 1), where it is undefined or exceeds 1."""
    divisor = 1 + (judges - 1) * single
    return judges * single / divisor if divisor > 1e-10 else None


def _icc_interval(icc: float, n: int, k: int, targets: float, judges: float, error: float) -> Interval | None:
    if min(targets, error) < NO_VARIANCE:
        return None
    of_judges, of_error = k * icc * judges / error, n * (1 + (k - 1) * icc) - k * icc
    df = (k - 1) * (n - 1) * (of_judges + of_error) ** 2 / ((n - 1) * of_judges**2 + of_error**2)
    spread = k * judges + (k * n - k - n) * error
    with np.errstate(all="ignore"):
        f: Floats = np.array([1 / special.fdtri(n - 1, df, 1 - TAIL), special.fdtri(df, n - 1, 1 - TAIL)])
        limits = n * (f * targets - error) / (spread + n * f * targets)
    return Interval(*limits.tolist()) if np.isfinite(limits).all() and limits[0] <= icc <= limits[1] else None
