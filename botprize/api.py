"""`read_judgements` and `analyse`, which `botprize` exports. They need no Django set-up and no database."""

import logging
import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import pandas as pd

from analysis.reports.build import build_report
from analysis.reports.inputs.options import Options
from analysis.reports.report import Report
from botprize.base.errors import InputError
from judging.formats.choices.choice_rows import SIDES_KNOWN
from judging.formats.evidence import Evidence
from judging.formats.judgements import mappings
from judging.formats.judgements.options import STANDARD_SCALE, ReadOptions
from judging.formats.judgements.reader import from_frame, read_files
from judging.formats.last_tags import with_last_tags
from judging.formats.scale_columns import with_ratings_moved, with_scale_columns
from judging.formats.tables.decoding import read_bytes
from judging.measures import RATING, STANDARD_MEASURES

__all__ = ["InputError", "analyse", "read_judgements"]

_CHOICES_LOST = "The table was changed, so the choices that were read beside it are left out. Analyse those apart."

FilePath = str | os.PathLike[str]
Filter = str | int | Iterable[str | int] | None


def read_judgements(*paths: FilePath | Iterable[FilePath], **options: Any) -> pd.DataFrame:
    """Read judgement tables, wide sheets, survey exports or the raw files of BotPrize 2014, into one judgement table.

    Give one path, several, or a list. Of a judging-gun log the table holds the last tags. The hits behind them travel
    with it, and `analyse` uses them for as long as the table is unchanged.

    Files of choices or ranks give the choice table instead. Beside files of judgements, they travel as hits do.

    `options` say what the files do not, as in `humans=["Ada"], scale="1-7"`. They are the fields of `ReadOptions`,
    and `mapping`, the path of a file in which such options were saved.

    Ratings that only `scale` describes are moved onto 0–4. If the files state their scales or hold other measures, all
    answers stay as they were given, and columns such as `low` and `high` describe them.

    Raises InputError, which names the file, the place and the fix.
    """
    files = [Path(path) for given in paths for path in ([given] if isinstance(given, str | os.PathLike) else given)]
    if not files:
        raise InputError("There is no file to read. Give the path of at least one judgement table.")
    mapping, reading = options.pop("mapping", None), ReadOptions(**options)
    if mapping:
        reading = mappings.combined(mappings.from_json(read_bytes(Path(mapping)), os.fspath(mapping)), reading)
    evidence = read_files(files, reading, logging.getLogger(__name__).warning)
    table = with_last_tags(evidence).judgements.copy(deep=False)
    if table.empty and not evidence.choices.empty:
        table = evidence.choices.assign(**({} if evidence.knows_sides else {SIDES_KNOWN: "no"}))
    elif evidence.states_scales or evidence.measures.keys() - STANDARD_MEASURES.keys():
        table = with_scale_columns(with_ratings_moved(table, RATING, evidence.measures[RATING.key]), evidence.measures)
    origin = _Origin(", ".join(file.name for file in files))
    # pandas copies on write, so this shallow copy costs nothing and keeps the rows as they were read.
    origin.evidence, origin.table = evidence, table.copy(deep=False)
    table.attrs["botprize"] = origin
    return table


def analyse(
    judgements: pd.DataFrame,
    *,
    scoring: str = "standard",
    margin: float | None = None,
    context: Filter = None,
    round: Filter = None,  # noqa: A002
    judge_group: Filter = None,
    pseudonyms: bool = False,
    effects: bool = False,
    without: Filter = None,
    order: Filter = None,
    tag_reasons: bool = False,
) -> Report:
    """Analyse a table with the columns judge, player, kind, measure and value, and optionally match and context.

    A table of choices has a, b, a_kind, b_kind and choice, and optionally judge, trial, a_clip, b_clip and context.
    A measure on a scale of its own needs the columns low and high too, as in a study's export.

    `margin` is the share of the humans' score that a bot must be shown to exceed, 0.8 by default. Fix it before you
    see the data. `scoring="botprize-2014"` repeats that contest's arithmetic, and needs its files as they were read.

    `context`, `round` and `judge_group` each keep the rows with that value, or with one of a list. `pseudonyms` numbers
    the people. `effects` adds the effects of context and experience, and leaves out each judge in turn.

    `without` leaves out a player or a list of them, and `order` lists the players who come first in the report's tables
    and figures. `tag_reasons` has a model sort the written reasons by factor, and downloads it on first use.

    The result shows as a report in a notebook, and `result.save("report.pdf")` writes it. Its tables are DataFrames:
    `result.scores` or `result["scores"]`. Raises InputError for a table or a setting that cannot be used.
    """
    if not isinstance(judgements, pd.DataFrame):
        raise InputError(f"analyse takes a DataFrame, not {type(judgements).__name__}. Use read_judgements on files.")
    options = Options(
        _values(context),
        _values(round),
        _values(judge_group),
        pseudonyms=pseudonyms,
        effects=effects,
        without=_values(without),
        order=_values(order),
        tag_reasons=tag_reasons,
    )
    return build_report(_evidence_behind(judgements), scoring=scoring, margin=margin, options=options)


def _values(given: Filter) -> tuple[str, ...]:
    if given is None:
        return ()
    return tuple(map(str, given if isinstance(given, Iterable) and not isinstance(given, str) else [given]))


class _Origin(str):
    """The evidence that a table was read from. It subclasses str, the files' names, as pandas saves `attrs` as JSON."""

    evidence: Evidence
    table: pd.DataFrame

    def __deepcopy__(self, memo: object) -> Self:
        # pandas deep-copies `attrs` in nearly every operation.
        return self


def _evidence_behind(table: pd.DataFrame) -> Evidence:
    origin = table.attrs.get("botprize")
    if not isinstance(origin, _Origin):
        return from_frame(table)
    if table.equals(origin.table):
        return origin.evidence
    # The table was changed, so the hits and the counts of rows left out no longer match it. The warnings still apply.
    if "choice" in origin.table:
        changed = from_frame(table)
        changed = replace(changed, knows_sides=changed.knows_sides and origin.evidence.knows_sides)
    elif "low" in origin.table:
        lost_its_scales = "low" not in table and "measure" in table
        changed = from_frame(with_scale_columns(table, origin.evidence.measures) if lost_its_scales else table)
    else:
        between_points = origin.table["value"].dtype.kind == "f"  # As ratings from another scale may be.
        changed = from_frame(table, ReadOptions(scale=STANDARD_SCALE if between_points else None))
        if not changed.states_scales:
            changed = replace(changed, measures=origin.evidence.measures)
    caveats = tuple(dict.fromkeys(origin.evidence.caveats + changed.caveats))
    if len(origin.evidence.choices) and changed.choices.empty:
        caveats += (_CHOICES_LOST,)
    return replace(changed, caveats=caveats, simulated=origin.evidence.simulated or changed.simulated)
