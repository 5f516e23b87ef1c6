"""The result of an analysis: its tables, and how they came about."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from analysis.reports.facts import Remarks, StudyFacts
from analysis.stats.vocabulary import Scoring

TABLES = ("scores", "comparisons", "relative", "humanness", "remarks", "remark_tests", "warnings")


@dataclass(frozen=True)
class BotDetails:
    player: str
    version: str
    notes: str


@dataclass(frozen=True)
class About:
    scoring: Scoring
    margin: float
    study: StudyFacts | None
    simulated: bool
    provisional: bool
    #: Counts of rows that were not scored, by reason.
    left_out: dict[str, int]
    bots: tuple[BotDetails, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """Tidy tables, by attribute or by key. docs/analyst.md lists their columns."""

    scores: pd.DataFrame
    comparisons: pd.DataFrame
    relative: pd.DataFrame
    humanness: pd.DataFrame
    remarks: pd.DataFrame
    remark_tests: pd.DataFrame
    warnings: pd.DataFrame
    about: About
    #: The tags behind `remarks`, for quoting.
    spoken: Remarks | None = None

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in TABLES:
            raise KeyError(f"A report has no table {name!r}. It has {', '.join(TABLES)}.")
        table: pd.DataFrame = getattr(self, name)
        return table

    def __iter__(self) -> Iterator[str]:
        return iter(TABLES)

    def keys(self) -> tuple[str, ...]:
        return TABLES

    def __repr__(self) -> str:
        return f"<Report with rows: {', '.join(f'{name} {len(self[name])}' for name in self)}>"
