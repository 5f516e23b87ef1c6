"""The exact sign-flip test and Wilcoxon's signed-rank test, on paired differences."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

from analysis.stats.engine.inference import SMALLEST_P, Floats

MAX_EXACT_RANKS = 50


def integer_sign_flip_p(differences: ArrayLike) -> float:
    """The exact two-sided p of whole-number differences under random signs, however many there are.

    The differences of one size add a binomial count of that size, so the sum's distribution is a convolution.
    """
    whole = np.asarray(differences, dtype=np.int64)
    chances, lowest = np.ones(1), 0
    for size, count in zip(*np.unique(np.abs(whole[whole != 0]), return_counts=True), strict=True):
        steps = np.zeros(size * count + 1)
        steps[::size] = _fair_coins(count)
        # Tails that underflow are cut off, which keeps the work near linear for a crowd.
        steps, skipped = _without_zero_tails(steps)
        chances, skipped_too = _without_zero_tails(np.convolve(chances, steps))
        lowest += skipped + skipped_too
    sums = 2 * (lowest + np.arange(len(chances))) - np.abs(whole).sum()
    return float(np.clip(chances[np.abs(sums) >= abs(whole.sum())].sum() / chances.sum(), SMALLEST_P, 1))


def _fair_coins(count: int) -> Floats:
    heads = np.arange(count + 1)
    return np.asarray(np.exp(-special.betaln(heads + 1, count - heads + 1) - np.log(count + 1) - count * np.log(2)))


def _without_zero_tails(chances: Floats) -> tuple[Floats, int]:
    possible = np.flatnonzero(chances > SMALLEST_P)
    return chances[possible[0] : possible[-1] + 1], int(possible[0])


class SignedRanks(NamedTuple):
    #: The number of differences that are not 0.
    pairs: int
    #: The sum of the positive differences' ranks.
    v: float
    p: float


def wilcoxon(differences: Floats) -> SignedRanks | None:
    """Wilcoxon's signed-rank test without the zeros: exact, ties included, up to 50 pairs. None if all are 0.

    scipy's exact test does not allow for ties, which ratings always have, and importing it takes longer than a report.
    """
    signed = differences[differences.round(12) != 0].round(9)
    if not (n := len(signed)):
        return None
    # Ratings take few values, so this is much quicker than sorting them all.
    size_of, _ = pd.factorize(np.abs(signed), sort=True)
    ties = np.bincount(size_of)
    doubled_ranks = (2 * ties.cumsum() - ties + 1)[size_of]
    v = float(doubled_ranks[signed > 0].sum() / 2)
    if n <= MAX_EXACT_RANKS:
        return SignedRanks(n, v, integer_sign_flip_p(np.sign(signed) * doubled_ranks))
    # The half is the continuity correction.
    z = max(abs(v - n * (n + 1) / 4) - 0.5, 0) / np.sqrt(((doubled_ranks / 4) ** 2).sum())
    return SignedRanks(n, v, max(2 * float(special.ndtr(-z)), SMALLEST_P))
