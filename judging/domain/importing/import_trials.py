"""Lays out imported choices as trials: a match for each, with its seats and one judge's ballot."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import numpy.typing as npt
import pandas as pd

_ROWS_IN_A_RUN = 5_000


class Trials(NamedTuple):
    """In each table, `trial`, `a` and `b` are the positions of rows in the tables before it."""

    #: name, context, judge, reason.
    trials: pd.DataFrame
    #: trial, position, player, clip.
    seats: pd.DataFrame
    #: trial, a, b, choice, in the order of the file.
    choices: pd.DataFrame


def runs_of_trials(choices: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Yield the rows in their order, cut only where no trial has rows on both sides."""
    positions = pd.Series(np.arange(len(choices)))
    last_rows = positions.groupby(_numbered(_ballots(choices))).transform("max")
    start = 0
    for end in (positions[last_rows.cummax() == positions] + 1).tolist():
        if end - start >= _ROWS_IN_A_RUN or end == len(choices):
            yield choices.iloc[start:end]
            start = end


def trials_of(choices: pd.DataFrame) -> Trials:
    ballots = _ballots(choices)
    trial = _numbered(ballots)
    sides = pd.DataFrame(
        {
            "trial": np.repeat(trial, 2),
            "player": choices[["a", "b"]].to_numpy().ravel(),
            "clip": choices[["a_clip", "b_clip"]].to_numpy().ravel(),
        }
    )
    seat, seats = _numbered(sides), sides.drop_duplicates()
    return Trials(
        ballots.drop_duplicates().rename(columns={"trial": "name"}),
        seats.assign(position=seats.groupby("trial").cumcount() + 1),
        pd.DataFrame({"trial": trial, "a": seat[::2], "b": seat[1::2], "choice": choices["choice"].to_numpy()}),
    )


def _ballots(choices: pd.DataFrame) -> pd.DataFrame:
    # A ballot has one reason, so rows with different reasons cannot share one, whatever their trial is called.
    return choices.reindex(columns=["trial", "context", "judge", "reason"], fill_value="")


def _numbered(rows: pd.DataFrame) -> npt.NDArray[np.int64]:
    """Number the distinct rows in the order in which they first appear."""
    return np.asarray(rows.groupby(list(rows.columns), observed=True, sort=False).ngroup(), dtype=np.int64)
