"""The arithmetic behind the published table of BotPrize 2014, kept for reproduction only.

Its FPA rewards any wrong hit, so it is no share of "human" votes, and no interval or test is built on it.
"""

import pandas as pd

from analysis.stats import humanness, scores
from analysis.stats.engine.tidy import tidy
from botprize.base.errors import InputError
from judging.measures import FPA, TPA


def scored_hits(hits: pd.DataFrame) -> pd.DataFrame:
    return hits[(hits["judge_kind"] == "human") & (hits["player"] != "")]


def contest_scores(hits: pd.DataFrame, judgements: pd.DataFrame) -> pd.DataFrame:
    """The `scores` table: FPA from every scored hit, and plain means of the other measures' rows."""
    rows = [*_fpa(scored_hits(hits)).to_dict("records"), *_plain_means(judgements).to_dict("records")]
    return tidy(({str(name): value for name, value in row.items()} for row in rows), scores.COLUMNS)


def contest_humanness(table: pd.DataFrame) -> pd.DataFrame:
    """The `humanness` table, from the result of `contest_scores`."""
    mean = dict(zip(zip(table["measure"], table["player"], strict=True), table["mean"], strict=True))
    rows = [
        {"player": player, "kind": kind, "fpa": fpa, "tpa": tpa, "h": (fpa + tpa) / 2}
        for player, kind in sorted(set(zip(table["player"], table["kind"], strict=True)))
        if (fpa := mean.get((FPA.key, player))) is not None and (tpa := mean.get((TPA.key, player))) is not None
    ]
    return tidy(rows, humanness.COLUMNS)


def _fpa(hits: pd.DataFrame) -> pd.DataFrame:
    hits = hits.astype(dict.fromkeys(("judge", "player", "kind"), "str"))
    hits = hits.assign(wrong=(hits["vote"] == 1) != (hits["kind"] == "human"))
    reliability = 1 - 2 * hits.groupby("judge")["wrong"].mean()
    if abs(reliability.sum()) < 1e-10:
        raise InputError(
            "The botprize-2014 scoring divides by the sum of the judges' reliabilities, which is 0 for these hits. "
            "Use the standard scoring."
        )
    wrong = hits.groupby(["player", "judge"])["wrong"].mean()
    # A judge who never hit a player contributes 0, so sums can replace a full table of players × judges.
    weight = 1 / len(reliability) + reliability / reliability.sum()
    fpa = wrong.mul(weight, level="judge").groupby("player").sum() / (len(reliability) + 1)
    counts = hits.groupby("player").agg(kind=("kind", "first"), n=("vote", "size"), judges=("judge", "nunique"))
    return counts.assign(measure=FPA.key, mean=fpa).reset_index()


def _plain_means(judgements: pd.DataFrame) -> pd.DataFrame:
    rows = judgements[judgements["measure"] != FPA.key].astype(dict.fromkeys(("measure", "player", "kind"), "str"))
    table = (
        rows.groupby(["measure", "player", "kind"])
        .agg(n=("value", "size"), judges=("judge", "nunique"), mean=("value", "mean"), total=("value", "sum"))
        .reset_index()
    )
    return table.assign(pooled_mean=table["mean"], human_votes=table["total"].where(table["measure"] == TPA.key))
