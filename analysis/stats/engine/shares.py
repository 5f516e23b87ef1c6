"""The shares and clustered variances behind every result of forced choices.

A cell holds the comparisons of one first player with one second player. Two rows are dependent if they have a judge or
a clip in common, and each row has two clips.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.stats.engine.blocks import Blocks
from analysis.stats.engine.clustering import Codes, Component, renumber, two_way_df
from analysis.stats.engine.inference import NO_VARIANCE, Floats

Mask = NDArray[np.bool_]
#: A weight below this is the rounding error of a cell that the contrast does not use.
NO_WEIGHT = 1e-10


class Comparisons(NamedTuple):
    """One entry for each comparison of two different players. A clip's code belongs to one player."""

    judge: Codes
    a: Codes
    b: Codes
    a_clip: Codes
    b_clip: Codes
    #: 1 if `a` was chosen, 0 if `b` was, and a half for a tie.
    score: Floats

    def where(self, kept: Mask) -> "Comparisons":
        if kept.all():
            return self
        judge, a, b, a_clip, b_clip = (codes[kept] for codes in self[:5])
        return Comparisons(judge, a, b, a_clip, b_clip, self.score[kept])

    def swapped(self, swap: Mask) -> "Comparisons":
        """The same comparisons, with `a` and `b` changing places in the given rows."""
        a, b = np.where(swap, (self.b, self.a), (self.a, self.b))
        a_clip, b_clip = np.where(swap, (self.b_clip, self.a_clip), (self.a_clip, self.b_clip))
        return Comparisons(self.judge, a, b, a_clip, b_clip, np.where(swap, 1 - self.score, self.score))

    @property
    def shares_clips(self) -> bool:
        """Whether two judges saw one clip."""
        clip, judge = np.concatenate([self.a_clip, self.b_clip]), np.tile(self.judge, 2)
        some_judge = np.empty(clip.max(initial=0) + 1, dtype=judge.dtype)
        some_judge[clip] = judge
        return bool((some_judge[clip] != judge).any())


class SharedClips(NamedTuple):
    """What shared clips add to the variance of each estimate."""

    #: Grouped by the clips of one player, for each player.
    players: Sequence[Component]
    #: Grouped by a row's two clips together. Such rows are counted under both players.
    couples: Floats
    #: From rows that have both a judge and a clip in common, and so are counted under judges and under clips.
    overlap: Floats

    @property
    def dyadic(self) -> Floats:
        return np.asarray(np.sum([player.variance for player in self.players], axis=0) - self.couples, dtype=float)


def combined(floor: Floats, judges: Component, clips: SharedClips | None = None) -> Component:
    """The largest of the candidate variances, with its degrees of freedom. `floor` is that of independent rows."""
    variance = np.maximum(floor, judges.variance)
    if clips is None:
        return Component(variance, judges.df)
    each, each_df = np.array(clips.players).swapaxes(0, 1)
    dyadic = clips.dyadic
    by_clip = np.maximum(dyadic, each.max(axis=0))
    variance = np.max([variance, by_clip, judges.variance + dyadic - clips.overlap], axis=0)
    # Where the clips show no variance this divides 0 by 0, and the judges' degrees of freedom are used instead.
    with np.errstate(divide="ignore", invalid="ignore"):
        clip_df = by_clip * each.sum(axis=0) / (each**2 / each_df).sum(axis=0)
        df = two_way_df(variance, judges, Component(by_clip, clip_df))
    return Component(variance, np.where(by_clip > NO_VARIANCE, df, judges.df))


class Shares:
    """Comparisons sorted into cells numbered from 0. A cell's share is the plain mean of its rows' scores."""

    def __init__(self, comparisons: Comparisons) -> None:
        """There must be at least one comparison."""
        self.comparisons = comparisons
        players = int(comparisons.b.max()) + 1
        self.cell_of_row, keys = renumber(comparisons.a * players + comparisons.b)
        #: Each cell's first and second player.
        self.a, self.b = np.divmod(keys, players)
        self.rows = np.bincount(self.cell_of_row)
        self.share = np.bincount(self.cell_of_row, comparisons.score) / self.rows
        deviation = comparisons.score - self.share[self.cell_of_row]
        self.squares = np.bincount(self.cell_of_row, deviation**2)
        self._residual = deviation / self.rows[self.cell_of_row]
        self.judges = self._blocks(comparisons.judge)

    def rows_that_scored(self, score: float) -> Codes:
        return np.bincount(self.cell_of_row[self.comparisons.score == score], minlength=len(self.rows))

    @cached_property
    def shares_clips(self) -> bool:
        return self.comparisons.shares_clips

    @cached_property
    def clips(self) -> tuple[Blocks, Blocks]:
        """Grouped by the first player's clip, and by the second's."""
        return self._blocks(self.comparisons.a_clip), self._blocks(self.comparisons.b_clip)

    @cached_property
    def clips_by_player(self) -> dict[int, Blocks]:
        first, second = self.clips
        return dict(first.joined(second).split(np.concatenate([self.a[first.cell], self.b[second.cell]])))

    @cached_property
    def judged_clips(self) -> Blocks:
        """Grouped by judge and clip. Each row is in two groups."""
        rows = self.comparisons
        first, second = np.split(_paired(np.tile(rows.judge, 2), np.concatenate([rows.a_clip, rows.b_clip])), 2)
        return self._blocks(first).joined(self._blocks(second))

    @cached_property
    def couples(self) -> tuple[Blocks, Blocks]:
        """Grouped by a row's two clips in either order, and by those and the judge."""
        rows = self.comparisons
        couple = _paired(np.minimum(rows.a_clip, rows.b_clip), np.maximum(rows.a_clip, rows.b_clip))
        return self._blocks(couple), self._blocks(_paired(rows.judge, couple))

    def cells_that_share_clips(self) -> Mask:
        if not self.shares_clips:
            return np.zeros(len(self.rows), dtype=bool)
        return np.asarray(self.judged_clips.count > self.clips[0].count + self.clips[1].count)

    def clips_of_cells(self) -> SharedClips:
        couples, judged_couples = self.couples
        overlap = self.judged_clips.variance_of_cells() - judged_couples.variance_of_cells()
        return SharedClips([side.of_cells() for side in self.clips], couples.variance_of_cells(), overlap)

    def of_cells(self) -> Component:
        """The variance of each cell's share, from its own rows alone."""
        floor, judges = self.squares / self.rows**2, self.judges.of_cells()
        by_judge = combined(floor, judges)
        if not (shared := self.cells_that_share_clips()).any():
            return by_judge
        return Component(*np.where(shared, combined(floor, judges, self.clips_of_cells()), by_judge))

    def of_contrasts(self, contrasts: Floats, fitted: Floats | None = None) -> Component:
        """The variance of each column of weights on the cells. `fitted` holds a model's share for each cell."""
        contrasts = np.where(np.abs(contrasts) > NO_WEIGHT, contrasts, 0.0)
        squares = self.squares if fitted is None else self.squares + self.rows * (self.share - fitted) ** 2
        floor, judges = squares / self.rows**2 @ contrasts**2, self.judges.of_contrasts(contrasts)
        if not self.shares_clips:
            return combined(floor, judges)
        couples, judged_couples = self.couples
        players = [own.of_contrasts(contrasts) for own in self.clips_by_player.values()]
        overlap = self.judged_clips.variance(contrasts) - judged_couples.variance(contrasts)
        return combined(floor, judges, SharedClips(players, couples.variance(contrasts), overlap))

    def _blocks(self, group: Codes) -> Blocks:
        return Blocks.of(group, self.cell_of_row, self.rows, self._residual)


def _paired(first: Codes, second: Codes) -> Codes:
    """One code for each distinct pair of codes."""
    return renumber(first * (second.max() + 1) + second)[0]
