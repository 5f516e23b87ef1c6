"""How well each judge told humans from bots."""

import numpy as np
import pandas as pd
from scipy import special

from analysis.stats.engine.sample import Sample
from analysis.stats.engine.tidy import tidy

COLUMNS = {
    **dict.fromkeys(("measure", "judge"), "str"),
    "n": "int64",
    **dict.fromkeys(("accuracy", "d_prime", "balanced_accuracy", "criterion"), "float64"),
}


def judges(sample: Sample) -> pd.DataFrame:
    """One row for each kind of vote and judge. All but `accuracy` need votes on both a human and a bot.

    A hit is a "human" vote on a human. d′ and the criterion use the rates (x + ½) / (n + 1), which stay finite.
    """
    tables = [_detection(sample, key) for key, scale in sample.scales.items() if scale.is_vote and scale.has_verdict]
    return pd.concat(tables, ignore_index=True) if tables else tidy([], COLUMNS)


def _detection(sample: Sample, measure: str) -> pd.DataFrame:
    rows = sample.rows_of(measure)
    # Columns are bots, then humans.
    index, size = 2 * sample.judge[rows] + sample.on_human[rows], 2 * len(sample.judge_names)
    votes = np.bincount(index, minlength=size).reshape(-1, 2)
    said_human = np.bincount(index, sample.value[rows], minlength=size).reshape(-1, 2)
    voters = sorted(np.flatnonzero(votes.any(axis=1)).tolist(), key=sample.judge_names.__getitem__)
    votes, said_human = votes[voters], said_human[voters]

    both = np.where(votes.all(axis=1), 1, np.nan)
    z, rate = special.ndtri((said_human + 0.5) / (votes + 1)), said_human / votes.clip(min=1)
    table = {
        "measure": measure,
        "judge": [sample.judge_names[voter] for voter in voters],
        "n": votes.sum(axis=1),
        "accuracy": (said_human[:, 1] + votes[:, 0] - said_human[:, 0]) / votes.sum(axis=1),
        "d_prime": both * (z[:, 1] - z[:, 0]),
        "balanced_accuracy": both * (rate[:, 1] + 1 - rate[:, 0]) / 2,
        "criterion": both * -z.mean(axis=1),
    }
    return pd.DataFrame(table).astype(COLUMNS)
