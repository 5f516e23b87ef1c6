"""The means and clustered variances behind every score, comparison and ratio.

A cell holds one player's judgements on one measure, optionally in one context. A contrast is a weighted sum of cell
means, such as one bot's mean minus another's.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analysis.stats.constants import Status
from analysis.stats.engine.clustering import Codes, Component, Grouping, correct_for_leverage, two_way_df, variance_of
from analysis.stats.engine.cross_products import Contrast, CrossProduct, unpack, without_overlap
from analysis.stats.engine.inference import Floats, TTest


@dataclass(frozen=True, eq=False)
class ClusteredTest(TTest):
    #: The candidate covariances of the cell means. The test's variance is the largest that they give.
    covariances: tuple[CrossProduct, ...]

    @property
    def two_way(self) -> bool:
        return len(self.covariances) > 1


class Cells:
    """Judgements sorted into cells numbered from 0. A cell's mean is the mean of its judges' means."""

    def __init__(self, cell: Codes, judge: Codes, match: Codes, value: Floats) -> None:
        self.cell_of_row = cell
        self.rows = np.bincount(cell)
        self.total = np.bincount(cell, value)
        self.pooled_mean = self.total / self.rows
        self.squares = np.bincount(cell, (value - self.pooled_mean[cell]) ** 2)

        self.judges = Grouping(judge, cell, len(self.rows))
        self.matches = Grouping(match, cell, len(self.rows))
        workload = np.bincount(self.judges.block_of_row)
        self._judge_mean = self.judges.total(value) / workload
        self.mean = np.bincount(self.judges.cell, self._judge_mean) / self.judges.count

        weight = 1 / (self.judges.count[self.judges.cell] * workload)[self.judges.block_of_row]
        residual = weight * (value - self.mean[cell])
        self.by_judge = self.judges.covariance(weight, residual)
        self._by_match = self.matches.covariance(weight, residual)
        by_row = np.bincount(cell, correct_for_leverage(residual, weight) ** 2).astype(float, copy=False)
        self._by_both = without_overlap(self.by_judge, self._by_match, by_row)
        self._shared = self._cells_with_shared_matches(cell, judge)

    def estimate(self, contrast: Contrast) -> float:
        cells, weights = unpack(contrast)
        return float(weights @ self.mean[cells])

    def status(self, contrast: Contrast) -> Status:
        if self.judges.count[list(contrast)].min() < 2:
            return Status.ONE_JUDGE
        if not variance_of(self.by_judge, contrast):
            return Status.ZERO_VARIANCE
        return Status.ONE_MATCH if self.rests_on_one_match(contrast) else Status.OK

    def rests_on_one_match(self, contrast: Contrast) -> bool:
        """Whether judges shared matches but some cell has only one match, so variation between matches is unknown."""
        cells = list(contrast)
        return bool(self._shared[cells].any() and self.matches.count[cells].min() < 2)

    def test(self, contrast: Contrast) -> ClusteredTest | None:
        """Test a contrast, clustered by judge and, where judges shared matches, by match too.

        Returns None if a cell has only one judge or the contrast has no variance.
        """
        status = self.status(contrast)
        if status in (Status.ONE_JUDGE, Status.ZERO_VARIANCE):
            return None
        if status is Status.OK and self._shared[list(contrast)].any():
            return self._two_way_test(contrast)
        variance = variance_of(self.by_judge, contrast)
        return ClusteredTest(self.estimate(contrast), variance, self.judges.df(contrast), (self.by_judge,))

    def paired_differences(self, first: int, second: int) -> Floats:
        """For each judge of both cells, their mean in the first less their mean in the second."""
        (judges_a, a), (judges_b, b) = self.judge_means(first), self.judge_means(second)
        place = np.searchsorted(judges_b, judges_a).clip(max=len(b) - 1)
        return np.asarray((a - b[place])[judges_b[place] == judges_a], dtype=float)

    def judge_means(self, cell: int) -> tuple[Codes, Floats]:
        """A cell's judges in order, and the mean that each gave there."""
        blocks = self._blocks_by_cell[cell]
        return self.judges.group[blocks], self._judge_mean[blocks]

    def sd(self, cell: int) -> float:
        """The standard deviation of the judges' means. The cell needs two judges."""
        return math.sqrt(variance_of(self.by_judge, {cell: 1}) * self.judges.count[cell])

    def variance_between_matches(self, cell: int) -> float | None:
        """Estimate the variance between a cell's matches, which can come out negative. None if none were shared."""
        if not self._shared[cell] or self.matches.count[cell] < 2:
            return None
        rows, matches = self.rows[cell], self.matches.count[cell]
        # The variance by row includes some of the matches' variance, so subtracting it takes away too much. The factor
        # below corrects for that.
        excess = self._by_both.diagonal()[cell] - self.by_judge.diagonal()[cell]
        return float(excess * matches * rows / (rows - matches))

    @cached_property
    def _blocks_by_cell(self) -> list[Codes]:
        order = np.argsort(self.judges.cell * (self.judges.group.max() + 1) + self.judges.group)
        return np.split(order, self.judges.count.cumsum()[:-1])

    def _two_way_test(self, contrast: Contrast) -> ClusteredTest:
        covariances = (self.by_judge, self._by_match, self._by_both)
        by_judge, by_match, _ = variances = [variance_of(matrix, contrast) for matrix in covariances]
        judges = Component.single(by_judge, self.judges.df(contrast))
        df = float(two_way_df(max(variances), judges, Component.single(by_match, self.matches.df(contrast))))
        return ClusteredTest(self.estimate(contrast), max(variances), df, covariances)

    def _cells_with_shared_matches(self, cell: Codes, judge: Codes) -> Codes:
        """Return a number for each cell, which is 0 exactly when none of its matches had two different judges."""
        block = self.matches.block_of_row
        some_judge = np.empty(len(self.matches.cell), dtype=judge.dtype)
        some_judge[block] = judge
        return np.bincount(cell[judge != some_judge[block]], minlength=len(self.rows))
