"""Joins the choices of several sources, and shows them player by player to the checks that judgements meet."""

from collections.abc import Sequence

import numpy as np
import numpy.typing as npt
import pandas as pd

from judging.formats.evidence import CHOICE_COLUMNS, no_choices
from judging.formats.tables.text_columns import codes_of, from_codes, stack, without_unused

AGAINST_ITSELF = "choices between a player and itself"
#: An export has this column, with "no", if the order of `a` and `b` is not the order shown.
SIDES_KNOWN = "sides_known"

_ORDER = (*CHOICE_COLUMNS, "round", "experience", "judge_group", "reason")


def by_player(choices: pd.DataFrame) -> list[pd.DataFrame]:
    """Return the rows once for each side, with the judgement table's columns judge, player, kind and context."""
    if choices.empty:
        return []
    rest = choices[[name for name in ("judge", "context", "experience", "judge_group") if name in choices]]
    return [rest.assign(player=choices[side], kind=choices[f"{side}_kind"]) for side in ("a", "b")]


def choice_hashes(choices: pd.DataFrame) -> npt.NDArray[np.uint64]:
    """Return a hash of each choice, which is the same however its file was saved, sorted or numbered."""
    rows = choices[[name for name in CHOICE_COLUMNS if name != "trial"]]
    return np.asarray(pd.util.hash_pandas_object(rows, index=False), dtype=np.uint64)


def stack_choices(frames: Sequence[pd.DataFrame]) -> tuple[pd.DataFrame, int]:
    """Return one table, in which every row has a judge and a trial, and how many rows had one player on both sides."""
    filled, start = [], 0
    for frame in frames:
        if len(frame):
            filled.append(_with_judges_and_trials(frame, start))
            start += len(frame)
    # A large table has about as many trials as rows, so it is not sorted into categories again without need.
    choices = filled[0] if len(filled) == 1 else stack(filled or [no_choices()], numeric=("experience",))
    as_a = choices["a"].cat.categories.get_indexer(choices["b"].cat.categories)[codes_of(choices["b"])]
    if (alike := as_a == codes_of(choices["a"])).any():
        choices = choices[~alike]
        choices = choices.assign(**{n: without_unused(choices[n]) for n in choices if n != "experience"})
    return choices[[name for name in _ORDER if name in choices]].reset_index(drop=True), int(alike.sum())


def _with_judges_and_trials(choices: pd.DataFrame, start: int) -> pd.DataFrame:
    """Where a source has no such column, each row is a trial, and each trial has a judge of its own."""
    numbers = np.arange(len(choices))
    if _is_blank(choices["trial"]):
        trials = pd.Index([str(number) for number in range(start + 1, start + len(choices) + 1)], dtype="str")
        choices = choices.assign(trial=pd.Categorical.from_codes(numbers, trials, validate=False))
    elif _is_blank(choices["judge"]):
        numbers = np.where(choices["trial"] == "", numbers + len(choices), pd.factorize(choices["trial"])[0])
    if _is_blank(choices["judge"]):
        # The digest keeps apart the judges of two files.
        digest = f"{int(choice_hashes(choices).sum()):016x}"[:8]
        codes, distinct = pd.factorize(numbers)
        names = [f"respondent-{digest}-{number:07}" for number in range(1, len(distinct) + 1)]
        choices = choices.assign(judge=from_codes(names, codes, choices.index).array)
    return choices


def _is_blank(column: pd.Series) -> bool:
    return column.cat.categories[:2].tolist() == [""]
