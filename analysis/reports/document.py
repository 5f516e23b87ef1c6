"""A report described as data. It holds plain text and no markup: each format escapes and draws it in its own way."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count

_ASIDES = re.compile(r"\(.*?\)|'s|[,.].*")


@dataclass(frozen=True)
class Paragraph:
    text: str
    #: A paragraph that only introduces a table is dropped by formats that leave the table out.
    introduces_table: bool = False
    #: The report's main finding, which is set apart from the rest.
    is_headline: bool = False


@dataclass(frozen=True)
class Sentences:
    """A paragraph with statistical symbols. Its runs of text alternate between upright and italic."""

    runs: Sequence[str]


@dataclass(frozen=True)
class Quotation:
    text: str


@dataclass(frozen=True)
class Quote:
    text: str
    source: str
    #: The address of the remark's audio, or "" if there is none.
    link: str


@dataclass(frozen=True)
class Quotes:
    title: str
    quotes: Sequence[Quote]


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Fact:
    label: str
    text: str


@dataclass(frozen=True)
class Facts:
    """Short labelled statements under one title."""

    title: str
    facts: Sequence[Fact]


@dataclass(frozen=True)
class Listing:
    """Source text to be copied as it stands, such as BibTeX. It is ASCII, and never holds a user's words."""

    text: str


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
class ReferenceLine:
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
    #: Consecutive estimates with the same group are drawn under a heading of that name.
    group: str = ""
    #: A word or two at the end of the line, such as a verdict.
    remark: str = ""


@dataclass(frozen=True)
class IntervalFigure:
    """Estimates with their intervals, one to a line, on an axis from `bottom` to `top`."""

    caption: str
    axis: str
    top: float
    estimates: Sequence[Estimate]
    rules: Sequence[ReferenceLine] = ()
    bottom: float = 0

    @property
    def note(self) -> str:
        """The note under the figure, which explains any hollow or cut-off markers."""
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
    """A scatter plot on axes from 0 to 1. The reference line is where the mean of x and y equals `rule.at`."""

    caption: str
    x_axis: str
    y_axis: str
    points: Sequence[Point]
    rule: ReferenceLine
    note: str = ""


@dataclass(frozen=True)
class Series:
    name: str
    #: A colour of the stylesheet: human, bot or muted.
    colour: str
    opacity: float = 1


@dataclass(frozen=True)
class Bar:
    label: str
    #: One value for each series. Negative values stack to the left, and are labelled without their sign.
    values: Sequence[float]
    group: str = ""


@dataclass(frozen=True)
class BarFigure:
    """Stacked bars, one to a line."""

    caption: str
    axis: str
    series: Sequence[Series]
    bars: Sequence[Bar]
    note: str = ""
    #: Round whole numbers that span the bars.
    ticks: Sequence[int] = field(init=False)

    def __post_init__(self) -> None:
        low = min((sum(min(0, value) for value in bar.values) for bar in self.bars), default=0)
        high = max((sum(max(0, value) for value in bar.values) for bar in self.bars), default=0) + 1e-9
        step = round_step((high - low) / 8)
        object.__setattr__(self, "ticks", [step * i for i in range(int(low / step), int(high / step) + 1)])


@dataclass(frozen=True)
class Bubble:
    x: float
    y: float
    count: int


@dataclass(frozen=True)
class PairFigure:
    """A bubble chart of pairs of scores, on two axes from `bottom` to `top`, with the diagonal of equal scores."""

    caption: str
    x_axis: str
    y_axis: str
    top: float
    bubbles: Sequence[Bubble]
    note: str = ""
    bottom: float = 0


@dataclass(frozen=True)
class MapFigure:
    """A heatmap from `bottom`, in the bots' colour, to `top`, in the humans' colour. None leaves a cell empty."""

    caption: str
    scale: str
    top: float
    rows: Sequence[str]
    columns: Sequence[str]
    values: Sequence[Sequence[float | None]]
    note: str = ""
    bottom: float = 0
    #: The colours change places, because `bottom` is the human end.
    reversed: bool = False


Figure = IntervalFigure | ScatterFigure | BarFigure | PairFigure | MapFigure
Block = Paragraph | Sentences | Quotation | Quotes | Bullets | Facts | Listing | Table | SideBySide | Figure


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
    #: The appendix follows the body. A page folds its sections away.
    in_appendix: bool = False

    @property
    def anchor(self) -> str:
        return "-".join(re.findall("[a-z0-9]+", self.title.lower()))


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    #: Sentences that must be seen before any result.
    notices: Sequence[str]
    sections: Sequence[Section]
    #: The version, data and settings, in one line.
    provenance: str

    @property
    def body(self) -> list[Section]:
        return [section for section in self.sections if not section.in_appendix]

    @property
    def appendix(self) -> list[Section]:
        return [section for section in self.sections if section.in_appendix]

    @property
    def figures(self) -> dict[str, Figure]:
        """The figures in order, by file name. A name keeps only the plain letters and digits of its caption."""
        found = (block for section in self.sections for block in section.blocks if isinstance(block, Figure))
        return {
            f"{number:02}-{'-'.join(re.findall('[a-z0-9]+', _ASIDES.sub('', figure.caption).lower())[:8])}": figure
            for number, figure in enumerate(found, 1)
        }


def sentences(*parts: tuple[str, Mapping[str, object]]) -> Sentences:
    """Fill in and join templates, in which *starred text* is italic.

    Each template is split at its stars before it is filled in, so a star in a value is never read as markup.
    """
    runs = [""]
    for template, values in parts:
        first, *rest = (run.format_map(values) for run in template.split("*"))
        runs[-1] += first
        runs += rest
    return Sentences(runs)


def table(caption: str, heads: Sequence[str], rows: Sequence[Sequence[str]], note: str = "") -> Table:
    """Make a table, leaving out the columns that are empty. A heading that starts with ">" marks a numeric column."""
    kept = [i for i in range(len(heads)) if any(row[i] for row in rows)]
    columns = [Column(heads[i].removeprefix(">"), numeric=heads[i].startswith(">")) for i in kept]
    return Table(caption, columns, [[row[i] for i in kept] for row in rows], note)


def round_step(least: float) -> int:
    """The step between an axis's ticks: the smallest of 1, 2, 5, 10, 20 and so on that is at least this large."""
    return next(size for power in count() for digit in (1, 2, 5) if (size := int(digit * 10**power)) >= least)
