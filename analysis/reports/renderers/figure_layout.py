"""The sizes, colours and labels that figures on paper share, whichever library draws them."""

from collections.abc import Sequence

from analysis.reports.document import Bar, BarFigure, Estimate, Figure, IntervalFigure, MapFigure, PairFigure
from analysis.reports.renderers.fonts import showable

#: The light colours of the stylesheet.
COLOURS = {"human": "#0072b2", "bot": "#d55e00", "muted": "#545e6b", "line": "#ccd2da", "text": "#1a2029"}
#: In inches.
WIDTH, LINE = 6.7, 0.165
#: The offsets from a point, in typographic points, at which its label may be placed, best first.
LABEL_OFFSETS = [
    (5, 0),
    (-5, 0),
    (0, 5),
    (0, -5),
    (4, 4),
    (-4, 4),
    (4, -4),
    (-4, -4),
    (14, 10),
    (-14, 10),
    (14, -10),
    (-14, -10),
]


def height_of(figure: Figure) -> float:
    match figure:
        case IntervalFigure():
            return 0.95 + LINE * len(lines(figure.estimates)[0])
        case BarFigure():
            return 0.85 + LINE * len(lines(figure.bars)[0])
        case MapFigure():
            return max(2.2, 1.2 + LINE * len(figure.rows))
        case PairFigure():
            return 3.4
    return 4.8


def shortened(text: str, room: int = 32) -> str:
    """Cut from the middle: versions of one bot tend to differ at the end of their names."""
    text = showable(text)
    half = (room - 1) // 2 if all(ord(letter) < 0x2E80 for letter in text) else room // 3
    return f"{text[:half]}…{text[-half:]}" if len(text) > 2 * half + 2 else text


def lines(items: Sequence[Estimate | Bar]) -> tuple[list[str], list[int]]:
    """Return the label of every line, group headings included, and the line number of each item."""
    labels: list[str] = []
    places, group = [], ""
    for item in items:
        if item.group and item.group != group:
            labels.append(item.group)
        group = item.group
        places.append(len(labels))
        labels.append(item.label)
    return labels, places


def limits(figure: IntervalFigure | PairFigure, margin: float) -> tuple[float, float]:
    room = margin * (figure.top - figure.bottom)
    return figure.bottom - room, figure.top + room
