"""Decides each bot's verdict, by comparing its share of the humans' score in the same context with the margin."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.stats.constants import DEFAULT_MARGIN, Status, Verdict
from analysis.stats.engine.cell_means import Cells
from analysis.stats.engine.clustering import subtract, variance_of
from analysis.stats.engine.cross_products import Contrast, covariance_of, unpack
from analysis.stats.engine.inference import Interval, fieller, interval_columns
from analysis.stats.engine.sample import Sample
from analysis.stats.engine.tidy import Row, tidy
from analysis.stats.scores import score_interval
from judging.measures import Measure

COLUMNS = {
    **dict.fromkeys(("measure", "context", "player"), "str"),
    **dict.fromkeys(("mean", "human_mean", "ratio", "ci_low", "ci_high"), "float64"),
    **dict.fromkeys(("status", "verdict"), "str"),
    **dict.fromkeys(("difference", "humans_below"), "float64"),
    "humans": "Int64",
}
NO_SCORE = 1e-10

#: By context, a bot's cell and the cells of the humans whom it is measured against.
Baselines = dict[str, tuple[int, list[int]]]


def relative(sample: Sample, margin: float = DEFAULT_MARGIN) -> pd.DataFrame:
    """One row for each measure of humanness, named context and bot. A missing `context` means all together."""
    measures = [key for key, scale in sample.scales.items() if scale.has_verdict]
    return tidy((row for measure in measures for row in _rows(sample, measure, margin)), COLUMNS)


def overall(table: pd.DataFrame) -> pd.DataFrame:
    """Select each bot's row for all contexts together, or for the only context, from the `relative` table."""
    together = table["context"].isna()
    return table[together | ~table["measure"].isin(table.loc[together, "measure"])]


def overall_ratios(sample: Sample, measure: str) -> dict[str, "Ratio"]:
    """The ratio over all its contexts of each bot that met a human."""
    return {
        bot: _ratio(sample.by_context.cells, sample.scales[measure], usable)
        for bot, baselines in _baselines(sample, measure).items()
        if (usable := [(cell, humans) for cell, humans in baselines.values() if humans])
    }


def _rows(sample: Sample, measure: str, margin: float) -> Iterator[Row]:
    cells, scale = sample.by_context.cells, sample.scales[measure]
    contexts = sorted({key.context for key in sample.by_context.number if key.measure == measure})
    bots = _baselines(sample, measure)
    for context in filter(None, contexts):
        for bot, baselines in bots.items():
            if context in baselines:
                result = _against_humans(cells, scale, {context: baselines[context]}, margin)
                yield {"measure": measure, "context": context, "player": bot, **result}
    if len(contexts) > 1 or contexts == [""]:
        for bot, baselines in bots.items():
            yield {"measure": measure, "player": bot, **_against_humans(cells, scale, baselines, margin)}


def _baselines(sample: Sample, measure: str) -> dict[str, Baselines]:
    cells, number = sample.by_context
    humans: dict[str, list[int]] = {}
    bots: dict[str, Baselines] = {}
    for key, cell in number.items():
        if key.measure != measure:
            continue
        humans_there = humans.setdefault(key.context, [])
        if sample.kind[key.player] == "bot":
            bots.setdefault(key.player, {})[key.context] = (cell, humans_there)
        elif cells.judges.count[cell] > 1:
            humans_there.append(cell)
    return bots


def _against_humans(cells: Cells, scale: Measure, baselines: Baselines, margin: float) -> Row:
    usable = [(bot, humans) for bot, humans in baselines.values() if humans]
    if not usable:
        return {"status": Status.NO_HUMANS.value}
    ratio = _ratio(cells, scale, usable)
    status, interval = ratio.interval()
    decisive = status in (Status.OK, Status.ZERO_VARIANCE)
    mean, human_mean = cells.estimate(ratio.bot), cells.estimate(ratio.humans)
    return {
        "mean": mean,
        "human_mean": human_mean,
        "ratio": None if status is Status.HUMANS_ZERO else ratio.value,
        **interval_columns(interval),
        "status": status.value,
        "verdict": _verdict(interval if decisive else None, margin).value,
        "difference": mean - human_mean,
        **(_rank(cells, scale, *usable[0]) if len(usable) == 1 else {}),
    }


def _ratio(cells: Cells, scale: Measure, usable: list[tuple[int, list[int]]]) -> "Ratio":
    return Ratio(
        cells,
        scale,
        bot={bot: 1 / len(usable) for bot, _ in usable},
        humans={human: 1 / len(usable) / len(humans) for _, humans in usable for human in humans},
    )


def _rank(cells: Cells, scale: Measure, bot: int, humans: list[int]) -> Row:
    gaps = scale.direction * (cells.mean[bot] - cells.mean[humans]).round(9)
    return {"humans_below": (gaps > 0).sum() + (gaps == 0).sum() / 2, "humans": len(humans)}


def _verdict(interval: Interval | None, margin: float) -> Verdict:
    if interval and interval.low > margin:
        return Verdict.NON_INFERIOR
    if interval and interval.high < margin:
        return Verdict.INFERIOR
    return Verdict.INCONCLUSIVE


@dataclass(frozen=True)
class Ratio:
    """Both scores are counted from the scale's bot end, so the ratio is the same however the scale is numbered."""

    cells: Cells
    scale: Measure
    bot: Contrast
    humans: Contrast

    @property
    def bot_points(self) -> float:
        return self._points(self.bot)

    @property
    def human_points(self) -> float:
        return self._points(self.humans)

    @property
    def value(self) -> float:
        return self.bot_points / self.human_points

    @property
    def gradient(self) -> Contrast:
        """How the ratio changes with each cell's mean."""
        slope = self.scale.direction / self.human_points
        return {cell: slope * weight for cell, weight in subtract(self.bot, self.humans, times=self.value).items()}

    def _points(self, contrast: Contrast) -> float:
        cells, weights = unpack(contrast)
        return float(weights @ self.scale.points(self.cells.mean[cells]))

    def interval(self) -> tuple[Status, Interval | None]:
        gap = subtract(self.bot, self.humans)
        if self.human_points < NO_SCORE:
            return Status.HUMANS_ZERO, None
        if self.cells.status(gap) is Status.ONE_JUDGE:
            return Status.ONE_JUDGE, None
        test = self.cells.test(gap)
        if test and self._varies():
            pair = (self.bot, self.humans)
            covariances = [np.array([[covariance_of(v, a, b) for a in pair] for b in pair]) for v in test.covariances]
            status, interval = Status.OK, fieller(self.bot_points, self.human_points, covariances, test.df)
        else:
            status, interval = Status.ZERO_VARIANCE, self._from_score_limits()
        if interval is None:
            return Status.UNBOUNDED, None
        return (Status.ONE_MATCH if self.cells.rests_on_one_match(gap) else status), interval

    def _varies(self) -> bool:
        """Whether judges varied on the bot and on the ratio. If not, Fieller's interval would be falsely narrow."""
        off_ratio = subtract(self.bot, self.humans, times=self.value)
        return all(variance_of(self.cells.by_judge, contrast) for contrast in (self.bot, off_ratio))

    def _from_score_limits(self) -> Interval | None:
        bot, humans = self._mean_limits(self.bot), self._mean_limits(self.humans)
        return Interval(bot.low / humans.high, bot.high / humans.low) if humans.low > np.finfo(float).tiny else None

    def _mean_limits(self, contrast: Contrast) -> Interval:
        limits = [sorted(map(self.scale.points, score_interval(self.cells, cell, self.scale))) for cell in contrast]
        return Interval(*(np.array(list(contrast.values())) @ np.array(limits)).tolist())
