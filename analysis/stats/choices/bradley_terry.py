"""The Bradley–Terry model, in which a's log-odds of being chosen over b are a's strength less b's."""

from typing import NamedTuple

import numpy as np
from scipy import special

from analysis.stats.engine.clustering import Codes
from analysis.stats.engine.inference import Floats

#: Newton's method needs about ten steps, and a few dozen where one player almost never loses.
MAX_STEPS = 200
TOLERANCE = 1e-11


class Fit(NamedTuple):
    #: For each player. They sum to 0.
    strength: Floats
    #: The model's share for each cell.
    fitted: Floats
    #: Cells × players: how far each strength moves with each cell's share.
    influence: Floats


def fit(a: Codes, b: Codes, rows: Codes, share: Floats) -> Fit:
    """Fit by maximum likelihood, from cells that each hold a different pair of players.

    The players are numbered from 0 with no gap, and wins or ties must lead from each to every other.
    """
    players = int(max(a.max(), b.max())) + 1

    def deviance(strength: Floats) -> float:
        gap = strength[a] - strength[b]
        return -float(rows @ (share * special.log_expit(gap) + (1 - share) * special.log_expit(-gap)))

    strength = np.zeros(players)
    for _ in range(MAX_STEPS):
        fitted = special.expit(strength[a] - strength[b])
        inverse = _inverse_information(a, b, rows * fitted * (1 - fitted), players)
        surprise = rows * (share - fitted)
        step = inverse @ (np.bincount(a, surprise, players) - np.bincount(b, surprise, players))
        if np.abs(step).max() < TOLERANCE:
            break
        # A full step can overshoot when the shares are extreme.
        worst_allowed = deviance(strength) * (1 + 1e-12)
        while deviance(strength + step) > worst_allowed:
            step /= 2
        strength = strength + step
    return Fit(strength, fitted, rows[:, None] * (inverse[a] - inverse[b]))


def _inverse_information(a: Codes, b: Codes, weight: Floats, players: int) -> Floats:
    links = np.zeros((players, players))
    links[a, b] = links[b, a] = weight
    # The likelihood is the same if all strengths rise together. The constant holds their sum at 0.
    return np.asarray(np.linalg.inv(np.diag(links.sum(axis=1)) - links + 1 / players), dtype=float)
