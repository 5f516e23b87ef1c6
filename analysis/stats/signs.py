"""Tests that flip the signs of paired differences."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from analysis.stats.inference import SMALLEST_P, Floats


def whole_sign_flip_p(differences: ArrayLike) -> float:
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
