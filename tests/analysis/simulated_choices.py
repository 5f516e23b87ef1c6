"""Simulated studies of forced choices whose true shares are known, for tests and benchmarks.

The log-odds that the first player is chosen sum the gap between the two players' levels, between their clips, and
between the judge's tastes for them, and the judge's lean to the first side. Player 0 is the human.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import optimize, special

from analysis.stats.choices.choice_sample import ChoiceSample
from analysis.stats.engine.shares import Comparisons

NODES, WEIGHTS = np.polynomial.hermite_e.hermegauss(40)
WEIGHTS = WEIGHTS / WEIGHTS.sum()


@dataclass(frozen=True)
class Crowd:
    judges: int
    trials: int
    #: For each player. None gives every trial clips of its own.
    clips: int | None
    players: int = 4
    clip_sd: float = 0.6
    taste_sd: float = 0.5
    side_sd: float = 0.3
    #: Log-odds, noise included, that lie closer to 0 than this are a tie.
    tie: float = 0
    #: The players in a trial, who are ranked.
    shown: int = 2
    #: Only the first place of each ranking is known.
    picks: bool = False
    #: Every judge sees the same trials, in which the players' Nth clips meet.
    fixed: bool = False
    #: The judges' numbers of trials are log-normal, with `trials` as their mean.
    uneven: bool = False
    #: Pairs and clips are dealt in turn, as botprize does, and not drawn at random.
    balanced: bool = False

    def true_share(self, gap: float) -> float:
        odds = gap + NODES * np.sqrt(2 * self.clip_sd**2 + 2 * self.taste_sd**2 + self.side_sd**2)
        return float(WEIGHTS @ (special.expit(odds - self.tie) + special.expit(odds + self.tie)) / 2)

    def gap_for(self, share: float) -> float:
        return optimize.brentq(lambda gap: self.true_share(gap) - share, -10, 10)

    def study(self, random: np.random.Generator, levels: np.ndarray) -> ChoiceSample:
        judge, player, clip = self._trials(random)
        worth = levels[player] + random.normal(0, self.clip_sd, clip.max() + 1)[clip] + random.gumbel(size=clip.shape)
        worth += random.normal(0, self.taste_sd, (self.judges, self.players))[judge[:, None], player]
        worth[:, 0] += random.normal(0, self.side_sd, self.judges)[judge]
        first, second = np.triu_indices(self.shown, 1)
        gap = (worth[:, first] - worth[:, second]).ravel()
        rows = Comparisons(
            judge.repeat(len(first)),
            *(table[:, side].ravel() for table in (player, clip) for side in (first, second)),
            np.where(np.abs(gap) < self.tie, 0.5, gap > 0),
        )
        if self.picks:
            best = worth.argmax(axis=1)[:, None]
            rows = rows.where(((best == first) | (best == second)).ravel())
        return ChoiceSample(rows, [f"P{code:02}" for code in range(self.players)], np.arange(self.players) == 0)

    def _trials(self, random):
        """Each trial's judge, and its players and clips in the order shown."""
        work = np.full(self.judges, self.trials)
        if self.uneven:
            work = np.ceil(self.trials * random.lognormal(-0.5, 1, self.judges)).astype(int)
        judge = np.arange(self.judges).repeat(work)
        number = np.arange(len(judge))[:, None]
        if self.fixed:
            player = (number % self.trials + np.arange(2)) % 2
            return judge, player, number % self.trials * 2 + player
        player = random.random((len(judge), self.players)).argsort(axis=1)[:, : self.shown]
        if self.balanced:
            player = random.permuted(np.hstack([0 * number, 1 + number % (self.players - 1)]), axis=1)
        if self.clips is None:
            return judge, player, np.arange(player.size).reshape(player.shape)
        take = random.integers(self.clips, size=player.shape)
        for code in range(self.players if self.balanced else 0):
            count = np.count_nonzero(player == code)
            take[player == code] = random.random((count // self.clips + 1, self.clips)).argsort().ravel()[:count]
        return judge, player, take * self.players + player


def choice_table(sample: ChoiceSample) -> pd.DataFrame:
    """The sample as a choice table, in which each row is a trial."""
    rows, names = sample.comparisons, np.array(sample.players)
    kinds = np.where(sample.is_human, "human", "bot")
    columns = {
        "judge": pd.Series(rows.judge).map("viewer-{:05}".format),
        "trial": pd.Series(range(len(rows.score))).map("t{:07}".format),
        "a": names[rows.a],
        "b": names[rows.b],
        "a_kind": kinds[rows.a],
        "b_kind": kinds[rows.b],
        "a_clip": pd.Series(rows.a_clip).map("clip-{:03}".format),
        "b_clip": pd.Series(rows.b_clip).map("clip-{:03}".format),
        "choice": np.array(["b", "tie", "a"])[(2 * rows.score).astype(int)],
        "context": "",
    }
    return pd.DataFrame(columns)
