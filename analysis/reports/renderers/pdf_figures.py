"""Draws each kind of figure straight onto the PDF's page.

Loading matplotlib and rasterising its figures took longer than all the rest of a report. Drawn here, they also stay
sharp at any size, and their words can be searched.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil, floor, log10, sqrt
from typing import assert_never

from reportlab.lib.colors import Color, HexColor, linearlyInterpolatedColor, white
from reportlab.lib.units import inch
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable

from analysis.reports.document import (
    Bar,
    BarFigure,
    Estimate,
    Figure,
    IntervalFigure,
    MapFigure,
    PairFigure,
    ScatterFigure,
)
from analysis.reports.renderers import figure_layout, fonts, pdf_text
from analysis.reports.renderers.figure_layout import LABEL_OFFSETS, shortened

INKS = {name: HexColor(code) for name, code in figure_layout.COLOURS.items()}
#: In points, as is every length here.
WIDTH, SIZE, RADIUS = figure_layout.WIDTH * inch, 7.5, 2.4
#: The room under a plot for its ticks and the name of its axis, and above it for a legend and the rules' labels.
BELOW, ABOVE = 28, 26
DASHES = ([3, 2], [1, 2])

Box = tuple[float, float, float, float]


@dataclass(frozen=True)
class _Axis:
    """Maps the values from `low` to `high` onto the page from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        share = (min(max(value, self.low), self.high) - self.low) / (self.high - self.low)
        return self.start + share * (self.end - self.start)

    def round_ticks(self) -> dict[float, str]:
        power = 10.0 ** floor(log10((self.high - self.low) / 8))
        step = next(digit * power for digit in (1, 2, 5, 10) if 8 * digit * power >= self.high - self.low)
        return {i * step: f"{i * step:zg}" for i in range(ceil(self.low / step), floor(self.high / step) + 1)}


class DrawnFigure(Flowable):
    def __init__(self, figure: Figure) -> None:
        super().__init__()
        self.figure, self.width, self.height = figure, WIDTH, figure_layout.height_of(figure) * inch

    def draw(self) -> None:
        match self.figure:
            case IntervalFigure():
                _intervals(self.figure, self.canv, self.height)
            case BarFigure():
                _bars(self.figure, self.canv, self.height)
            case ScatterFigure():
                _scatter(self.figure, self.canv, self.height)
            case PairFigure():
                _pairs(self.figure, self.canv, self.height)
            case MapFigure():
                _map(self.figure, self.canv, self.height)
            case _:
                assert_never(self.figure)


def _width(text: str) -> float:
    return pdf_text.cell_width(text, SIZE)


def _text(
    page: Canvas, x: float, y: float, text: str, align: float = 0, turn: float = 0, *, bold: bool = False
) -> None:
    """Write a line whose middle is at the height y. `align` is the share of its length that comes before x."""
    font = fonts.BOLD if bold else fonts.REGULAR
    page.saveState()
    page.translate(x, y)
    page.rotate(turn)
    page.setFillColor(INKS["text"])
    line = page.beginText(-align * pdf_text.cell_width(text, SIZE, font), -0.35 * SIZE)
    for name, run in pdf_text.runs(text, font):
        line.setFont(name, SIZE)
        line.textOut(run)
    page.drawText(line)
    page.restoreState()


def _line(page: Canvas, ends: Box, ink: str, width: float = 0.5, dashes: Sequence[float] = ()) -> None:
    page.setStrokeColor(INKS[ink])
    page.setLineWidth(width)
    page.setDash(list(dashes))
    page.line(*ends)
    page.setDash([])


def _fill(page: Canvas, box: Box, colour: Color) -> None:
    page.setFillColor(colour)
    page.rect(*box, stroke=0, fill=1)


def _paler(ink: str, opacity: float) -> Color:
    return linearlyInterpolatedColor(white, INKS[ink], 0, 1, opacity)


def _mark(page: Canvas, x: float, y: float, kind: str, *, hollow: bool = False, runs_on: bool = False) -> None:
    page.setStrokeColor(INKS[kind])
    page.setFillColor(white if hollow else INKS[kind])
    page.setLineWidth(0.8)
    if kind == "human" and not runs_on:
        page.circle(x, y, RADIUS, fill=1)
        return
    reach, path = 1.25 * RADIUS, page.beginPath()
    path.moveTo(x + reach, y)
    for dx, dy in [(-1, 1), (-1, -1)] if runs_on else [(0, 1), (-1, 0), (0, -1)]:
        path.lineTo(x + dx * reach, y + dy * reach)
    path.close()
    page.drawPath(path, fill=1)


def _kind_legend(page: Canvas, kinds: set[str], height: float) -> None:
    for place, kind in enumerate(("human", "bot") if len(kinds) > 1 else ()):
        _mark(page, 4 + 56 * place, height - 6, kind)
        _text(page, 11 + 56 * place, height - 6, f"{kind.title()}s")


def _across(page: Canvas, x: _Axis, y: _Axis, ticks: dict[float, str], name: str) -> None:
    bottom, top = sorted((y.start, y.end))
    for value, label in ticks.items():
        _line(page, (x(value), bottom, x(value), top), "line")
        _text(page, x(value), bottom - 7, label, 0.5)
    name = shortened(name, 100)
    _text(page, max(min((x.start + x.end) / 2, WIDTH - _width(name) / 2), _width(name) / 2), bottom - 20, name, 0.5)


def _up(page: Canvas, x: _Axis, y: _Axis, ticks: dict[float, str], name: str) -> None:
    for value, label in ticks.items():
        _line(page, (x.start, y(value), x.end, y(value)), "line")
        _text(page, x.start - 4, y(value), label, 1)
    _text(page, x.start - 32, (y.start + y.end) / 2, name, 0.5, 90)


def _one_to_a_line(page: Canvas, items: Sequence[Estimate | Bar], top: float) -> tuple[float, _Axis, list[float]]:
    """Label the lines. Return where the plot begins, its upright axis, and the height of each item."""
    labels, places = figure_layout.lines(items)
    labels = [shortened(label, 40) for label in labels]
    left = max(pdf_text.cell_width(label, SIZE, fonts.BOLD) for label in labels) + 6
    y = _Axis(-0.7, len(labels) - 0.3, top, BELOW)
    for line, label in enumerate(labels):
        _text(page, left - 6, y(line), label, 1, bold=line not in places)
    return left, y, [y(place) for place in places]


def _intervals(figure: IntervalFigure, page: Canvas, height: float) -> None:
    left, y, heights = _one_to_a_line(page, figure.estimates, height - ABOVE)
    right = WIDTH - 8 - max(_width(estimate.remark) for estimate in figure.estimates)
    x = _Axis(*figure_layout.limits(figure, 0.02), left, right)
    _across(page, x, y, x.round_ticks(), figure.axis)
    for number, rule in enumerate(figure.rules):
        _line(page, (x(rule.at), y.start, x(rule.at), y.end), "muted", 0.9, DASHES[number])
        # Two reference lines may lie close together, so their labels point away from each other.
        _text(page, x(rule.at), y.start + 6, f" {rule.label} ", 1 - number if len(figure.rules) > 1 else 0.5)
    for at, each in zip(heights, figure.estimates, strict=True):
        if each.low is not None and each.high is not None:
            _line(page, (x(each.low), at, x(each.high), at), each.kind, 1.2)
        place = x(min(each.value, figure.top))
        _mark(page, place, at, each.kind, hollow=each.low is None, runs_on=each.value > figure.top)
        _text(page, right + 6, at, each.remark)
    _kind_legend(page, {estimate.kind for estimate in figure.estimates}, height)


def _bars(figure: BarFigure, page: Canvas, height: float) -> None:
    left, y, heights = _one_to_a_line(page, figure.bars, height - 16)
    low = min(sum(min(0, value) for value in bar.values) for bar in figure.bars)
    high = max(sum(max(0, value) for value in bar.values) for bar in figure.bars)
    x = _Axis(low, max(high, low + 1), left, WIDTH - 10)
    _across(page, x, y, {tick: str(abs(tick)) for tick in figure.ticks}, figure.axis)
    colours = [_paler(series.colour, series.opacity) for series in figure.series]
    for at, bar in zip(heights, figure.bars, strict=True):
        ends = {False: 0.0, True: 0.0}
        for colour, value in zip(colours, bar.values, strict=True):
            start = ends[value < 0]
            ends[value < 0] += value
            _fill(page, (x(start), at - 4, x(start + value) - x(start), 8), colour)
    _line(page, (x(0), y.start, x(0), y.end), "muted", 0.8)
    place = 0.0
    for colour, series in zip(colours, figure.series, strict=True):
        _fill(page, (place, height - 9, 10, 6), colour)
        _text(page, place + 13, height - 6, series.name)
        place += 25 + _width(series.name)


def _scatter(figure: ScatterFigure, page: Canvas, height: float) -> None:
    x, y = _Axis(-0.04, 1.04, 40, WIDTH - 4), _Axis(-0.04, 1.04, BELOW, height - 16)
    _across(page, x, y, x.round_ticks(), figure.x_axis)
    _up(page, x, y, y.round_ticks(), figure.y_axis)
    total = 2 * figure.rule.at
    _line(page, (x(0), y(total), x(total), y(0)), "muted", 0.9, DASHES[0])
    _text(page, x(0.9 * total), y(0.07 * total), figure.rule.label, 1)
    places = [(x(point.x), y(point.y)) for point in figure.points]
    taken = [(across - 3, up - 3, across + 3, up + 3) for across, up in places]
    for point, (across, up) in zip(figure.points, places, strict=True):
        _mark(page, across, up, point.kind)
        label = shortened(point.label, 18)
        # A point with no room stays unlabelled, but is in the table.
        for (dx, dy), box in _label_boxes(across, up, _width(label)):
            if x.start < box[0] and box[2] < x.end and not any(_overlap(box, other) for other in taken):
                taken.append(box)
                _text(page, box[0], (box[1] + box[3]) / 2, label)
                if abs(dx) > 10:
                    _line(page, (across, up, across + dx, up + dy), "text", 0.4)
                break
    _kind_legend(page, {point.kind for point in figure.points}, height)


def _label_boxes(x: float, y: float, width: float) -> Iterator[tuple[tuple[int, int], Box]]:
    for dx, dy in LABEL_OFFSETS:
        left, bottom = (at + d - size * (0.5 if d == 0 else d < 0) for at, d, size in ((x, dx, width), (y, dy, SIZE)))
        yield (dx, dy), (left, bottom, left + width, bottom + SIZE)


def _overlap(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def _pairs(figure: PairFigure, page: Canvas, height: float) -> None:
    side, limits = height - BELOW - 4, figure_layout.limits(figure, 0.07)
    x, y = _Axis(*limits, (WIDTH - side) / 2, (WIDTH + side) / 2), _Axis(*limits, BELOW, BELOW + side)
    ticks = {(at := figure.bottom + i * (figure.top - figure.bottom) / 4): f"{at:g}" for i in range(5)}
    _across(page, x, y, ticks, shortened(figure.x_axis))
    _up(page, x, y, ticks, shortened(figure.y_axis))
    _line(page, (x(figure.bottom), y(figure.bottom), x(figure.top), y(figure.top)), "muted", 0.9, DASHES[0])
    area_of_one = min(45, 320 / max(bubble.count for bubble in figure.bubbles))
    page.setFillColor(INKS["bot"], 0.55)
    for bubble in figure.bubbles:
        page.circle(x(bubble.x), y(bubble.y), sqrt(max(4, area_of_one * bubble.count)) / 2, stroke=0, fill=1)


def _map(figure: MapFigure, page: Canvas, height: float) -> None:
    rows, columns = [shortened(row) for row in figure.rows], [shortened(column, 16) for column in figure.columns]
    slanted = max(map(_width, columns))
    left, bottom, top = max(*map(_width, rows), 0.65 * slanted) + 6, 0.77 * slanted + 12, height - 30
    across, down = (WIDTH - left) / len(columns), (top - bottom) / len(rows)
    for number, (label, values) in enumerate(zip(rows, figure.values, strict=True), 1):
        _text(page, left - 4, top - (number - 0.5) * down, label, 1)
        for column, value in enumerate(values):
            if value is not None:
                cell = left + column * across, top - number * down, across - 0.5, down - 0.5
                _fill(page, cell, _shade(figure, (value - figure.bottom) / (figure.top - figure.bottom)))
    for column, label in enumerate(columns):
        _text(page, left + (column + 0.5) * across, bottom - 4, label, 1, 50)
    steps, start = 40, WIDTH - 140
    for step in range(steps):
        _fill(page, (start + 3 * step, height - 14, 3.2, 6), _shade(figure, step / (steps - 1)))
    for share in (0, 0.5, 1):
        _text(page, start + 120 * share, height - 21, f"{figure.bottom + share * (figure.top - figure.bottom):g}", 0.5)
    _text(page, start - 8, height - 11, shortened(figure.scale, 70), 1)


def _shade(figure: MapFigure, share: float) -> Color:
    lean = (2 * share - 1) * (-1 if figure.reversed else 1)
    return linearlyInterpolatedColor(INKS["line"], INKS["human" if lean > 0 else "bot"], 0, 1, min(abs(lean), 1))
