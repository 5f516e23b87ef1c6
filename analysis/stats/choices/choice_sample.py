"""Encodes a choice table as integer arrays."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from analysis.stats.engine.clustering import Codes, renumber
from analysis.stats.engine.sample import encode, encode_matches
from analysis.stats.engine.shares import Comparisons, Mask, Shares

#: What each answer scores for the player who was shown first.
SCORES = {"a": 1.0, "tie": 0.5, "b": 0.0}


@dataclass(frozen=True, eq=False)
class ChoiceSample:
    """At least one comparison of two different players, in the order shown."""

    comparisons: Comparisons
    #: In order of name. A player's code is its place here.
    players: list[str]
    is_human: Mask

    @classmethod
    def of(cls, choices: pd.DataFrame) -> Self:
        """Encode a valid choice table that `between_players` has passed."""
        players = sorted({*choices["a"].unique(), *choices["b"].unique()})
        code_of = {name: code for code, name in enumerate(players)}
        a, b = (_looked_up(choices[side], code_of) for side in "ab")
        is_human = np.zeros(len(players), dtype=bool)
        is_human[a], is_human[b] = choices["a_kind"] == "human", choices["b_kind"] == "human"
        names = encode_matches(pd.concat([choices["a_clip"], choices["b_clip"]], ignore_index=True))
        a_clip, b_clip = np.split(renumber(names * len(players) + np.concatenate([a, b]))[0], 2)
        answer, answers = encode(choices["choice"])
        score = np.array([SCORES[each] for each in answers])[answer]
        return cls(Comparisons(encode(choices["judge"])[0], a, b, a_clip, b_clip, score), players, is_human)

    def kind(self, player: int) -> str:
        return "human" if self.is_human[player] else "bot"

    @cached_property
    def pairs(self) -> Shares:
        """A cell for each two players who met, the earlier name first."""
        return Shares(self.comparisons.swapped(self.comparisons.a > self.comparisons.b))

    @cached_property
    def against_humans(self) -> Shares | None:
        """A cell for each bot that met a human, the bot first. All humans are one player, whose code is no player's."""
        rows = self.comparisons.where(self.is_human[self.comparisons.a] != self.is_human[self.comparisons.b])
        if not len(rows.score):
            return None
        return Shares(rows.swapped(self.is_human[rows.a])._replace(b=np.full(len(rows.b), len(self.players))))


def between_players(choices: pd.DataFrame) -> pd.DataFrame:
    """Leave out the rows that compare a player with itself."""
    (a, a_names), (b, b_names) = encode(choices["a"]), encode(choices["b"])
    differ = pd.Index(b_names).get_indexer(pd.Index(a_names))[a] != b
    return choices if differ.all() else choices[differ]


def count_trials(choices: pd.DataFrame, sample: ChoiceSample) -> int:
    """A file may number each judge's trials afresh. A row that names no trial is one of its own."""
    trial = encode_matches(choices["trial"])
    return len(pd.unique(sample.comparisons.judge * (trial.max() + 1) + trial))


def _looked_up(column: "pd.Series[str]", code_of: dict[str, int]) -> Codes:
    codes, names = encode(column)
    return np.array([code_of[name] for name in names], dtype=np.int64)[codes]
