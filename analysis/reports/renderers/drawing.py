"""Draws each kind of figure on matplotlib axes, for files. pdf_figures.py and page/figures.js draw the same ones."""

from collections.abc import Sequence
from typing import assert_never

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox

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
from analysis.reports.renderers import figure_layout
from analysis.reports.renderers.figure_layout import COLOURS, LABEL_OFFSETS, shortened

MARKERS = {"human": "o", "bot": "D"}


def draw(figure: Figure, axes: Axes) -> None:
    match figure:
        case IntervalFigure():
            _intervals(figure, axes)
        case BarFigure():
            _bars(figure, axes)
        case ScatterFigure():
            _scatter(figure, axes)
        case PairFigure():
            _pairs(figure, axes)
        case MapFigure():
            _map(figure, axes)
        case _:
            assert_never(figure)


def _one_to_a_line(items: Sequence[Estimate | Bar], axes: Axes) -> list[int]:
    labels, places = figure_layout.lines(items)
    axes.set_yticks(range(len(labels)), [shortened(label) for label in labels])
    axes.set_ylim(len(labels) - 0.3, -0.7)
    axes.grid(axis="x")
    for line, label in enumerate(axes.get_yticklabels()):
        label.set_fontweight("normal" if line in places else "bold")
    return places


def _kind_legend(kinds: set[str], axes: Axes) -> None:
    marks = [
        Line2D([], [], marker=m, color=COLOURS[kind], ls="", label=f"{kind.title()}s") for kind, m in MARKERS.items()
    ]
    if len(kinds) > 1:
        axes.figure.legend(handles=marks, loc="outside upper left", ncols=2)


def _intervals(figure: IntervalFigure, axes: Axes) -> None:
    for line, estimate in zip(_one_to_a_line(figure.estimates, axes), figure.estimates, strict=True):
        colour, marker = COLOURS[estimate.kind], ">" if estimate.value > figure.top else MARKERS[estimate.kind]
        if estimate.low is not None and estimate.high is not None:
            axes.plot([estimate.low, estimate.high], [line, line], color=colour)
        if estimate.remark:
            axes.text(1.01, line, estimate.remark, va="center", transform=axes.get_yaxis_transform())
        fill = "white" if estimate.low is None else colour
        axes.plot(min(estimate.value, figure.top), line, marker=marker, color=colour, markerfacecolor=fill)
    for number, rule in enumerate(figure.rules):
        axes.axvline(rule.at, color=COLOURS["muted"], ls=":" if number else "--", lw=1, zorder=1.6)
        # Two reference lines may lie close together, so their labels point away from each other.
        side = ("right", "left")[number] if len(figure.rules) > 1 else "center"
        axes.text(rule.at, 1.005, f" {rule.label} ", ha=side, va="bottom", transform=axes.get_xaxis_transform())
    axes.set(xlim=figure_layout.limits(figure, 0.02), xlabel=shortened(figure.axis, 100))
    _kind_legend({estimate.kind for estimate in figure.estimates}, axes)


def _bars(figure: BarFigure, axes: Axes) -> None:
    lines = _one_to_a_line(figure.bars, axes)
    left, right = np.zeros(len(lines)), np.zeros(len(lines))
    for series, values in zip(figure.series, np.array([bar.values for bar in figure.bars]).T, strict=True):
        start = np.where(values < 0, left, right)
        axes.barh(lines, values, 0.7, start, color=COLOURS[series.colour], alpha=series.opacity, label=series.name)
        left, right = left + values.clip(max=0), right + values.clip(min=0)
    axes.axvline(0, color=COLOURS["muted"], lw=0.8)
    axes.set_xticks(figure.ticks, [str(abs(tick)) for tick in figure.ticks])
    axes.set_xlabel(figure.axis)
    axes.figure.legend(loc="outside upper left", ncols=len(figure.series), columnspacing=1.2)


def _scatter(figure: ScatterFigure, axes: Axes) -> None:
    total = 2 * figure.rule.at
    axes.plot([0, total], [total, 0], color=COLOURS["muted"], ls="--", lw=1)
    axes.text(0.9 * total, 0.09 * total, figure.rule.label, ha="right", va="top")
    for point in figure.points:
        axes.plot(point.x, point.y, marker=MARKERS[point.kind], color=COLOURS[point.kind], zorder=3)
    axes.set(xlim=(-0.04, 1.04), ylim=(-0.04, 1.04), xlabel=figure.x_axis, ylabel=figure.y_axis)
    axes.grid()
    _kind_legend({point.kind for point in figure.points}, axes)
    _name_points(figure, axes)


def _name_points(figure: ScatterFigure, axes: Axes) -> None:
    """Label each point at the first free offset. A point with no room stays unlabelled, but is in the table."""
    axes.figure.canvas.draw()
    radius = 3 * axes.figure.dpi / 72
    taken = [Bbox([xy, xy]).padded(radius) for xy in axes.transData.transform([(p.x, p.y) for p in figure.points])]
    for point in figure.points:
        for dx, dy in LABEL_OFFSETS:
            across, up = ("center", "left", "right")[np.sign(dx)], ("center", "bottom", "top")[np.sign(dy)]
            text = axes.annotate(
                shortened(point.label, 18),
                (point.x, point.y),
                (dx, dy),
                textcoords="offset points",
                ha=across,
                va=up,
                size=7,
            )
            box = text.get_window_extent()
            if axes.bbox.containsx(box.x0) and axes.bbox.containsx(box.x1) and not box.count_overlaps(taken):
                text.set_in_layout(False)
                taken.append(box)
                if abs(dx) > 10:
                    leader = {"arrowstyle": "-", "lw": 0.4, "shrinkA": 0}
                    axes.annotate("", (point.x, point.y), (dx, dy), textcoords="offset points", arrowprops=leader)
                break
            text.remove()


def _pairs(figure: PairFigure, axes: Axes) -> None:
    x, y, counts = np.array([(bubble.x, bubble.y, bubble.count) for bubble in figure.bubbles]).T
    axes.plot([figure.bottom, figure.top], [figure.bottom, figure.top], color=COLOURS["muted"], ls="--", lw=1)
    areas = (counts * min(45, 320 / counts.max())).clip(min=4)
    axes.scatter(x, y, areas, color=COLOURS["bot"], alpha=0.55, edgecolors=COLOURS["bot"], zorder=3)
    limits, ticks = figure_layout.limits(figure, 0.07), np.linspace(figure.bottom, figure.top, 5)
    axes.set(xlim=limits, ylim=limits, xticks=ticks, yticks=ticks, aspect="equal")
    axes.set(xlabel=shortened(figure.x_axis), ylabel=shortened(figure.y_axis))
    axes.grid()


def _map(figure: MapFigure, axes: Axes) -> None:
    colours = LinearSegmentedColormap.from_list("", [COLOURS["bot"], COLOURS["line"], COLOURS["human"]])
    grid = axes.pcolormesh(
        np.array(figure.values, dtype=float),
        cmap=colours.reversed() if figure.reversed else colours,
        vmin=figure.bottom,
        vmax=figure.top,
        ec="white",
        lw=0.5,
    )
    axes.set_yticks(np.arange(len(figure.rows)) + 0.5, [shortened(row) for row in figure.rows])
    columns = [shortened(column, 16) for column in figure.columns]
    axes.set_xticks(np.arange(len(columns)) + 0.5, columns, rotation=50, ha="right", rotation_mode="anchor", size=7)
    axes.invert_yaxis()
    axes.figure.colorbar(grid, ax=axes, fraction=0.03, aspect=30).set_label(shortened(figure.scale, 46), size=7)
