"""A report described as data. It holds plain text and no markup: each format escapes and draws it in its own way."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Quotation:
    text: str


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Column:
    title: str
    numeric: bool = False


@dataclass(frozen=True)
class Table:
    caption: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[str]]
    note: str = ""


@dataclass(frozen=True)
class SideBySide:
    tables: Sequence[Table]


@dataclass(frozen=True)
class Rule:
    """A reference line, at a value of the figure's axis."""

    at: float
    label: str


@dataclass(frozen=True)
class Estimate:
    label: str
    kind: str
    value: float
    low: float | None
    high: float | None
    #: Neighbours in one group stand under its name.
    group: str = ""


@dataclass(frozen=True)
class IntervalFigure:
    """Estimates with their intervals, one to a line, on an axis from 0 to `top`."""

    caption: str
    axis: str
    top: float
    estimates: Sequence[Estimate]
    rules: Sequence[Rule] = ()

    @property
    def note(self) -> str:
        """What the figure's unusual marks mean."""
        notes = {
            "A hollow mark has no interval.": any(e.low is None for e in self.estimates),
            "What meets the right edge runs on beyond it.": any((e.high or e.value) > self.top for e in self.estimates),
        }
        return " ".join(note for note, applies in notes.items() if applies)


@dataclass(frozen=True)
class Point:
    label: str
    kind: str
    x: float
    y: float


@dataclass(frozen=True)
class ScatterFigure:
    """Points in the unit square. The rule is the line on which the mean of x and y has its value."""

    caption: str
    x_axis: str
    y_axis: str
    points: Sequence[Point]
    rule: Rule
    note: str = ""


Figure = IntervalFigure | ScatterFigure
Block = Paragraph | Quotation | Bullets | Table | SideBySide | Figure


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    #: Sentences that must be seen before any result.
    notices: Sequence[str]
    sections: Sequence[Section]


def table(caption: str, heads: Sequence[str], rows: Sequence[Sequence[str]], note: str = "") -> Table:
    """Make a table without the columns that no row fills. A head that starts with ">" is of a numeric column."""
    kept = [i for i in range(len(heads)) if any(row[i] for row in rows)]
    columns = [Column(heads[i].removeprefix(">"), numeric=heads[i].startswith(">")) for i in kept]
    return Table(caption, columns, [[row[i] for i in kept] for row in rows], note)
