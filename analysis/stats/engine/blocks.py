"""CR2 variances and their degrees of freedom, for cells whose mean is the plain mean of their rows.

In `cell_means` each judge weighs the same. Here a group weighs by its rows, so the degrees of freedom depend on every
group's leverage. Contrasts come many at a time, as the columns of an array with one row for each cell.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse

from analysis.stats.engine.clustering import Codes, Component, Grouping, correct_for_leverage, renumber
from analysis.stats.engine.cross_products import MAX_ENTRIES, Factored, sum_of_squares
from analysis.stats.engine.inference import Floats

#: A dense or a sparse array. Both have the operators that are used here.
Matrix = Any
#: A cell × cell matrix that is fuller than this multiplies faster as a dense array.
DENSE_FROM = 0.05


@dataclass(frozen=True, eq=False)
class Blocks:
    """One entry for each block: the rows that have the same group and the same cell."""

    group: Codes
    cell: Codes
    #: The block's share of its cell's rows. It is 0 for a block that is the whole cell, which shows no variance.
    leverage: Floats
    #: The block's residuals, summed, divided by the size of the cell and corrected for the leverage.
    residual: Floats
    #: The number of rows in each cell.
    rows: Codes

    @classmethod
    def of(cls, group: Codes, cell: Codes, rows: Codes, residual: Floats) -> Self:
        """`group`, `cell` and `residual` have an entry for each row, and `residual` is divided by its cell's size."""
        grouping = Grouping(group, cell, len(rows))
        leverage = np.bincount(grouping.block_of_row) / rows[grouping.cell]
        corrected = correct_for_leverage(grouping.total(residual), leverage)
        return cls(grouping.group, grouping.cell, np.where(leverage < 1, leverage, 0.0), corrected, rows)

    def joined(self, other: "Blocks") -> "Blocks":
        """These blocks and another's over the same cells. No group may have a block in one cell in both."""
        group, cell, leverage, residual = map(np.concatenate, zip(self._entries, other._entries, strict=True))
        return Blocks(group, cell, leverage, residual, self.rows)

    def split(self, owner: Codes) -> Iterator[tuple[int, "Blocks"]]:
        """Each owner with its own blocks, given the owner of each block."""
        order = np.argsort(owner, kind="stable")
        for own in np.split(order, np.flatnonzero(np.diff(owner[order])) + 1):
            group, cell, leverage, residual = (entry[own] for entry in self._entries)
            yield int(owner[own[0]]), Blocks(group, cell, leverage, residual, self.rows)

    @cached_property
    def count(self) -> Codes:
        """The number of groups in each cell."""
        return np.bincount(self.cell, minlength=len(self.rows))

    def variance_of_cells(self) -> Floats:
        return self._by_cell(self.residual**2)

    def of_cells(self) -> Component:
        """The variance of each cell's own mean, with its degrees of freedom."""
        spread = self._by_cell(self._odds * self._net_odds) + self._by_cell(self._pull**2) ** 2
        return Component(self.variance_of_cells(), _df(self._by_cell(self.leverage), spread))

    def variance(self, contrasts: Floats) -> Floats:
        if contrasts.shape[1] == 1:
            totals = np.bincount(self.group, self.residual * contrasts[self.cell, 0])
            found = np.square(totals).sum(keepdims=True)
        else:
            found = _quadratic(self._covariance, contrasts[self._cells])
        # Terms that cancel leave rounding error, which must not pass for a variance.
        return np.where(found > 1e-12 * (self.variance_of_cells() @ contrasts**2), found, 0.0)

    def of_contrasts(self, contrasts: Floats) -> Component:
        """The variance of each contrast, with Bell and McCaffrey's degrees of freedom."""
        weights = contrasts[self._cells] ** 2 / self.rows[self._cells, None]
        if contrasts.shape[1] == 1 and max(self._shape) * len(self._cells) > MAX_ENTRIES:
            spread = self._spread_of_one(weights[:, 0])
        else:
            spread = _quadratic(self._spread, weights)
        return Component(self.variance(contrasts), _df(self._by_cell(self.leverage)[self._cells] @ weights, spread))

    @property
    def _entries(self) -> tuple[Any, ...]:
        return self.group, self.cell, self.leverage, self.residual

    @property
    def _odds(self) -> Floats:
        return self.leverage / (1 - self.leverage)

    @property
    def _net_odds(self) -> Floats:
        return self._odds * (1 - 2 * self.leverage)

    @property
    def _pull(self) -> Floats:
        return correct_for_leverage(self.leverage, self.leverage)

    @cached_property
    def _cells(self) -> Codes:
        """The cells that have a block. One player's clips lie in few cells, so its matrices stay small."""
        return np.flatnonzero(self.count)

    @cached_property
    def _places(self) -> tuple[Codes, Codes]:
        """Each block's row and column in a table of groups × the cells that have a block."""
        return renumber(self.group)[0], (np.cumsum(self.count > 0) - 1)[self.cell]

    @cached_property
    def _shape(self) -> tuple[int, int]:
        return int(self._places[0].max()) + 1, len(self._cells)

    @cached_property
    def _covariance(self) -> Matrix:
        table = self._table(self.residual)
        return _product(table, table)

    @cached_property
    def _spread(self) -> Matrix:
        """The cell × cell matrix whose quadratic form is the denominator of the degrees of freedom."""
        pull = self._table(self._pull)
        return _product(self._table(self._odds), self._table(self._net_odds)) + _product(pull, pull) ** 2

    def _spread_of_one(self, weights: Floats) -> Floats:
        """The quadratic form of `_spread` for one contrast, without the time and memory that the matrix would take."""
        pull = sparse.csc_array(self._table(self._pull))
        squares = sum_of_squares(Factored(pull, np.ones(pull.shape[0])), list(range(len(weights))), weights)
        group, cell = self._places
        odds, net_odds = (np.bincount(group, per_block * weights[cell]) for per_block in (self._odds, self._net_odds))
        return np.array([odds @ net_odds + squares])

    def _table(self, per_block: Floats) -> Matrix:
        if self._shape[0] * self._shape[1] > MAX_ENTRIES:
            return sparse.csr_array((per_block, self._places), shape=self._shape)
        table = np.zeros(self._shape)
        table[self._places] = per_block
        return table

    def _by_cell(self, per_block: Floats) -> Floats:
        return np.bincount(self.cell, per_block, len(self.rows)).astype(float, copy=False)


def _product(left: Matrix, right: Matrix) -> Matrix:
    product = left.T @ right
    if isinstance(product, np.ndarray) or product.nnz <= DENSE_FROM * left.shape[1] ** 2:
        return product
    return product.toarray()


def _quadratic(matrix: Matrix, columns: Floats) -> Floats:
    return np.asarray(np.einsum("ck,ck->k", matrix @ columns, columns), dtype=float)


def _df(mean: Floats, spread: Floats) -> Floats:
    """Infinite where no group shows any variance, so that such a term drops out of Satterthwaite's sum."""
    return np.asarray(np.divide(mean**2, spread, out=np.full(len(spread), np.inf), where=spread > 0), dtype=float)
