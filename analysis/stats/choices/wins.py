"""How often each bot was chosen over the humans, and each player over each other."""

import math
from collections.abc import Iterator

import numpy as np

from analysis.stats.choices.choice_sample import ChoiceSample
from analysis.stats.constants import DEFAULT_MARGIN, Status, Verdict
from analysis.stats.engine.inference import SMALLEST_P, clopper_pearson, holm, interval_columns, share_columns
from analysis.stats.engine.shares import Shares
from analysis.stats.engine.tidy import Row

COLUMNS = {
    **dict.fromkeys(("player", "kind"), "str"),
    **dict.fromkeys(("n", "judges", "wins", "ties"), "int64"),
    **dict.fromkeys(("share", "ci_low", "ci_high"), "float64"),
    **dict.fromkeys(("status", "verdict"), "str"),
}
PAIR_COLUMNS = {
    **dict.fromkeys(("a", "b"), "str"),
    "n": "int64",
    **dict.fromkeys(("share", "ci_low", "ci_high", "p", "p_holm"), "float64"),
    "status": "str",
    **dict.fromkeys(("judges", "wins", "ties"), "int64"),
    **dict.fromkeys(("t", "df"), "float64"),
}
_UNMET: Row = {"n": 0, "judges": 0, "wins": 0, "ties": 0, "status": Status.NO_HUMANS.value}


def bar(margin: float) -> float:
    """The share that a bot must exceed. One that is as good as the humans wins half, and the margin scales that."""
    return margin / 2


def wins(sample: ChoiceSample, margin: float = DEFAULT_MARGIN) -> list[Row]:
    """A row for each bot, against all the humans together."""
    met: dict[int, Row] = {}
    if cells := sample.against_humans:
        met = {
            bot: row | {"verdict": _verdict(row, margin).value}
            for bot, row in zip(cells.a.tolist(), _share_rows(cells), strict=True)
        }
    bots = np.flatnonzero(~sample.is_human).tolist()
    return [{"player": sample.players[bot], "kind": "bot", **met.get(bot, _UNMET)} for bot in bots]


def pairs(sample: ChoiceSample) -> list[Row]:
    """A row for each two players who met. The share is that of `a`, who comes first by name."""
    cells, names = sample.pairs, sample.players
    found = dict(zip(zip(cells.a.tolist(), cells.b.tolist(), strict=True), _share_rows(cells), strict=True))
    return with_holm([{"a": names[a], "b": names[b], **found[a, b]} for a, b in sorted(found)])


def with_holm(rows: list[Row]) -> list[Row]:
    """Add `p_holm`, over all the rows that have a p."""
    adjusted = iter(holm(np.array([row["p"] for row in rows if "p" in row], dtype=float)))
    return [row | {"p_holm": next(adjusted)} if "p" in row else row for row in rows]


def _share_rows(cells: Shares) -> Iterator[Row]:
    variance, df = cells.of_cells()
    won, tied = cells.rows_that_scored(1), cells.rows_that_scored(0.5)
    for cell, share in enumerate(cells.share.tolist()):
        judges, clips = int(cells.judges.count[cell]), [int(side.count[cell]) for side in cells.clips]
        row: Row = {"n": cells.rows[cell], "judges": judges, "wins": won[cell], "ties": tied[cell], "share": share}
        if judges == 1:
            yield row | {"status": Status.ONE_JUDGE.value}
            continue
        if cells.squares[cell]:
            status, test = Status.OK, share_columns(share, variance[cell], df[cell])
        else:
            status, test = Status.ZERO_VARIANCE, _unanimous(share, min([judges, *(n for n in clips if n > 1)]))
        yield {**row, **test, "status": (Status.ONE_CLIP if 1 in clips else status).value}


def _unanimous(share: float, units: int) -> dict[str, float]:
    """Rows that are all alike show no variance, so only the fewest independent units among them are counted."""
    p = 1.0 if share == 0.5 else max(math.ldexp(2, -units), SMALLEST_P)
    return interval_columns(clopper_pearson(share, units)) | {"p": p}


def _verdict(row: Row, margin: float) -> Verdict:
    low, high = row.get("ci_low"), row.get("ci_high")
    if row["status"] == Status.ONE_CLIP or not (isinstance(low, float) and isinstance(high, float)):
        return Verdict.INCONCLUSIVE
    if low > bar(margin):
        return Verdict.NON_INFERIOR
    return Verdict.INFERIOR if high < bar(margin) else Verdict.INCONCLUSIVE
