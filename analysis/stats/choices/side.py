"""Whether judges favoured the player who was shown first, whoever that was."""

import numpy as np
import pandas as pd

from analysis.stats.choices.choice_sample import ChoiceSample
from analysis.stats.constants import Status
from analysis.stats.engine.inference import NO_VARIANCE, Floats, share_columns
from analysis.stats.engine.shares import Shares
from analysis.stats.engine.tidy import Row

COLUMNS = {
    **dict.fromkeys(("share", "ci_low", "ci_high", "p"), "float64"),
    "status": "str",
    "n": "int64",
    **dict.fromkeys(("t", "df"), "float64"),
}
UNTESTED: Row = {"n": 0, "status": Status.CONFOUNDED.value}


def side(sample: ChoiceSample) -> Row:
    """The share of the first side, over the pairs that two or more judges saw in each order."""
    cells = Shares(sample.comparisons)
    usable = _weights(cells) > 0
    if not usable.any():
        return UNTESTED
    if not usable.all():
        cells = Shares(sample.comparisons.where(usable[cells.cell_of_row]))
    weights = _weights(cells)
    weights /= weights.sum()
    share = float(weights @ cells.share)
    (variance,), (df,) = cells.of_contrasts(weights[:, None])
    row: Row = {"n": cells.rows.sum(), "share": share}
    if variance < NO_VARIANCE:
        return row | {"status": Status.ZERO_VARIANCE.value}
    return {**row, **share_columns(share, variance, df), "status": Status.OK.value}


def _weights(cells: Shares) -> Floats:
    """The two orders of a pair get one weight, so that the gap between its players cancels. Other cells get 0."""
    players = int(max(cells.a.max(), cells.b.max())) + 1
    reverse = pd.Index(cells.a * players + cells.b).get_indexer(pd.Index(cells.b * players + cells.a))
    seen = cells.judges.count > 1
    rows, other_rows = cells.rows, cells.rows[reverse]
    return np.where((reverse >= 0) & seen & seen[reverse], rows * other_rows / (rows + other_rows), 0.0)
