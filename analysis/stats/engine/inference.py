"""Tests and intervals from summaries. All are two-sided and at 95%.

They call scipy.special, which has the same distributions as scipy.stats and imports far sooner.
"""

import math
import sys
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import special

Floats = NDArray[np.float64]

TAIL = 0.025
#: A variance below this is rounding error. Dividing by it would turn a constant difference into p = 1e-32.
NO_VARIANCE = 1e-15
#: Reported in place of a p-value that underflows to 0, since no sample can make a hypothesis impossible.
SMALLEST_P = sys.float_info.min
MAX_ENUMERATED_SIGNS = 20


class Interval(NamedTuple):
    low: float
    high: float


def interval_columns(interval: Interval | None) -> dict[str, float]:
    return {"ci_low": interval.low, "ci_high": interval.high} if interval else {}


def critical_t(df: float) -> float:
    return float(special.stdtrit(df, 1 - TAIL))


@dataclass(frozen=True)
class TTest:
    """An estimate, tested against 0. Its variance must be positive."""

    estimate: float
    variance: float
    df: float

    @property
    def t(self) -> float:
        return self.estimate / math.sqrt(self.variance)

    @property
    def p(self) -> float:
        return max(2 * float(special.stdtr(self.df, -abs(self.t))), SMALLEST_P)

    @property
    def interval(self) -> Interval:
        reach = critical_t(self.df) * math.sqrt(self.variance)
        return Interval(self.estimate - reach, self.estimate + reach)


def t_columns(test: TTest) -> dict[str, float]:
    return {"t": test.t, "df": test.df, "p": test.p, **interval_columns(test.interval)}


def share_columns(share: float, variance: float, df: float) -> dict[str, float]:
    """Test a share against one half. It is done on the log-odds, so that the interval stays between 0 and 1."""
    test = TTest(float(special.logit(share)), variance / (share * (1 - share)) ** 2, df)
    return t_columns(test) | interval_columns(Interval(*special.expit(test.interval).tolist()))


def clopper_pearson(share: float, size: float) -> Interval:
    """The exact binomial interval, for a size that need not be whole."""
    yes, no = size * share, size * (1 - share)
    return Interval(
        float(special.betaincinv(yes, no + 1, TAIL)) if yes > 0 else 0.0,
        float(special.betaincinv(yes + 1, no, 1 - TAIL)) if no > 0 else 1.0,
    )


def fieller(top: float, bottom: float, covariances: list[Floats], df: float) -> Interval | None:
    """Fieller's interval for top / bottom, floored at 0 and joined over candidate 2 × 2 covariances of the two.

    None when it is unbounded, because `bottom` cannot be told from 0.
    """
    means = np.array([top, bottom])
    limits = [top / bottom]
    for covariance in covariances:
        (c, half_b), (_, a) = np.outer(means, means) - critical_t(df) ** 2 * covariance
        if a <= 0:
            return None
        # The two-way covariance is a difference, so it can be indefinite and leave no roots.
        if (discriminant := half_b**2 - a * c) >= 0:
            limits += [(half_b + sign * math.sqrt(discriminant)) / a for sign in (-1, 1)]
    return Interval(max(0.0, float(min(limits))), max(0.0, float(max(limits))))


def sign_flip_p(differences: Floats) -> float | None:
    """The exact p of paired differences under random signs. None if all are 0 or they are too many to enumerate."""
    flipped = differences[differences.round(12) != 0].round(9)
    if len(differences) < 2 or not len(flipped):
        return None
    if (flipped > 0).all() or (flipped < 0).all():
        # Only the observed signs and their mirror image are as extreme.
        return max(math.ldexp(2, -len(flipped)), SMALLEST_P)
    if len(flipped) > MAX_ENUMERATED_SIGNS:
        return None
    sums = np.zeros(1)
    for difference in flipped:
        sums = np.concatenate([sums + difference, sums - difference])
    return float(np.mean(np.abs(sums) >= abs(flipped.sum()) - 1e-7))


def holm(p_values: Floats) -> Floats:
    """Holm's step-down adjustment, in the order given."""
    order = np.argsort(p_values)
    adjusted = np.empty_like(p_values)
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return adjusted
