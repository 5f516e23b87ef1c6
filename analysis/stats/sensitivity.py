"""Checks whether the ranking depends on one judge or on excluded ballots. Bots and humans are ranked separately."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import sparse

from analysis.stats.engine.inference import Floats
from analysis.stats.engine.sample import Sample
from analysis.stats.engine.tidy import Row, tidy
from analysis.stats.relative_verdicts import overall, relative
from judging.measures import FPA, TPA, H, Measure

_NAMES = dict.fromkeys(("measure", "player", "kind"), "str")
LEAVE_ONE_OUT_COLUMNS = {
    **_NAMES,
    **dict.fromkeys(("mean", "lowest_mean", "highest_mean"), "float64"),
    **dict.fromkeys(("rank", "best_rank", "worst_rank", "moved_by"), "int64"),
    "judge": "str",
}
RESTORED_COLUMNS = {
    **_NAMES,
    **dict.fromkeys(("mean", "restored_mean"), "float64"),
    **dict.fromkeys(("rank", "restored_rank"), "Int64"),
    **dict.fromkeys(("verdict", "restored_verdict"), "str"),
}

MAX_MEANS_AT_ONCE = 1_000_000

#: By player, the cells whose mean is ranked.
Ranking = dict[str, list[int]]


def leave_one_out(sample: Sample) -> pd.DataFrame:
    """One row for each measure and player, and for H as the measure `h`. A player's only judge is not left out.

    `moved_by` counts the judges without whom the player's rank differs, and `judge` is the one who moves it most.
    """
    rows = (
        {"measure": scale.key, "kind": kind, **row}
        for scale, kind, ranking in _rankings(sample)
        for row in _without_each_judge(sample, scale, ranking)
    )
    return tidy(rows, LEAVE_ONE_OUT_COLUMNS)


def restored(sample: Sample, with_excluded: Sample, margin: float) -> pd.DataFrame:
    """Each player's score, rank and overall verdict, beside the same with the excluded ballots put back."""
    before, after = _standings(sample, margin), _standings(with_excluded, margin)
    rows = (
        dict(zip(_NAMES, key, strict=True))
        | before.get(key, {})
        | {f"restored_{name}": value for name, value in after.get(key, {}).items()}
        for key in after | before
    )
    return tidy(rows, RESTORED_COLUMNS)


def _rankings(sample: Sample) -> Iterator[tuple[Measure, str, Ranking]]:
    for kind in ("bot", "human"):
        for measure in sample.measures:
            if cells := sample.cells_of(measure, kind):
                yield sample.scales[measure], kind, {player: [cell] for player, cell in cells.items()}
        fpa, tpa = sample.cells_of(FPA.key, kind), sample.cells_of(TPA.key, kind)
        if both := {player: [fpa[player], tpa[player]] for player in fpa if player in tpa}:
            yield H, kind, both


def _means(sample: Sample, ranking: Ranking) -> Floats:
    return np.array([sample.pooled.cells.mean[cells].mean() for cells in ranking.values()])


def _ranks(means: Floats, scale: Measure) -> Floats:
    """Rank along the last axis, with 1 for the mean that counts most. Tied means share the better rank."""
    from scipy.stats import rankdata

    return np.asarray(rankdata(-scale.direction * means.round(9), method="min", axis=-1), dtype=float)


def _without_each_judge(sample: Sample, scale: Measure, ranking: Ranking) -> Iterator[Row]:
    means = _means(sample, ranking)
    ranks, names = _ranks(means, scale), np.array(sorted(sample.judge_names), dtype=object)
    lowest, highest = np.full(len(means), np.inf), np.full(len(means), -np.inf)
    best, worst, moved_by = ranks, ranks, np.zeros(len(means), dtype=int)
    furthest, mover = np.zeros(len(means)), np.zeros(len(means), dtype=int)
    shifts = _shifts(sample, ranking)
    # Work on a few judges at a time, because a dense table of all judges × all players can be too large for memory.
    step = max(1, MAX_MEANS_AT_ONCE // len(means))
    for start in range(0, len(names), step):
        without = means + shifts[start : start + step].toarray()
        reranked = _ranks(without, scale)
        moves = np.abs(reranked - ranks)
        lowest, highest = np.minimum(lowest, without.min(axis=0)), np.maximum(highest, without.max(axis=0))
        best, worst = np.minimum(best, reranked.min(axis=0)), np.maximum(worst, reranked.max(axis=0))
        moved_by += np.count_nonzero(moves, axis=0)
        mover = np.where(moves.max(axis=0) > furthest, start + moves.argmax(axis=0), mover)
        furthest = np.maximum(furthest, moves.max(axis=0))
    for column, player in enumerate(ranking):
        yield {
            "player": player,
            "mean": means[column],
            "lowest_mean": lowest[column],
            "highest_mean": highest[column],
            "rank": int(ranks[column]),
            "best_rank": int(best[column]),
            "worst_rank": int(worst[column]),
            "moved_by": moved_by[column],
            "judge": names[mover[column]] if moved_by[column] else None,
        }


def _shifts(sample: Sample, ranking: Ranking) -> "sparse.csr_array[np.float64]":
    """A table of judges (sorted by name) × players: how far each player's mean moves if that judge is left out."""
    place = np.argsort(np.argsort(np.array(sample.judge_names, dtype=object)))
    rows, columns, shifts = [], [], []
    for column, cells in enumerate(ranking.values()):
        for cell in cells:
            judges, given = sample.pooled.cells.judge_means(cell)
            rows.append(place[judges])
            columns.append(np.full(len(judges), column))
            shifts.append((given.mean() - given) / max(len(judges) - 1, 1) / len(cells))
    entries = (np.concatenate(shifts), (np.concatenate(rows), np.concatenate(columns)))
    return sparse.csr_array(entries, shape=(len(place), len(ranking)))


def _standings(sample: Sample, margin: float) -> dict[tuple[str, str, str], Row]:
    ratios = overall(relative(sample, margin))
    verdicts = dict(zip(zip(ratios["measure"], ratios["player"], strict=True), ratios["verdict"], strict=True))
    standings: dict[tuple[str, str, str], Row] = {}
    for scale, kind, ranking in _rankings(sample):
        means = _means(sample, ranking)
        for player, mean, rank in zip(ranking, means, _ranks(means, scale), strict=True):
            standings[scale.key, player, kind] = {
                "mean": mean,
                "rank": int(rank),
                "verdict": verdicts.get((scale.key, player)),
            }
    return standings
