"""Lays out a study's judgement table, either whole or in batches, and its choices and other answers for export."""

import pickle
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from tempfile import SpooledTemporaryFile

import pandas as pd
from django.db.models import QuerySet

from analysis.datasets import judgement_frames, study_questions
from analysis.reports.inputs.filters import Filters, filtered, passing
from analysis.reports.inputs.report_data import ReportData
from judging.domain.participants import consent
from judging.domain.voting import ballot_questions
from judging.formats.choices.choice_rows import SIDES_KNOWN
from judging.formats.evidence import CHOICE_COLUMNS, JUDGEMENT_COLUMNS, Evidence
from judging.formats.last_tags import with_last_tags
from judging.formats.scale_columns import with_scale_columns
from judging.models import Hit, Judgement, Study

#: An export up to this size stays in memory, so that an ordinary study can be exported while the disk is full.
_IN_MEMORY_BYTES = 8 * 2**20


def whole(study: Study, table: pd.DataFrame) -> pd.DataFrame:
    return _layout(study, _filled_columns(table))(table)


def choices(study: Study, table: pd.DataFrame, *, knows_sides: bool) -> pd.DataFrame:
    filled = _filled_columns(table)
    table = table[[name for name in table.columns if name in CHOICE_COLUMNS or name in filled]]
    return _marker(study, has_prose="reason" in filled)(table if knows_sides else table.assign(**{SIDES_KNOWN: "no"}))


def answers(study: Study, table: pd.DataFrame) -> pd.DataFrame:
    cant_tell = table["number"].isna() & (table["text"] == "")
    table = table.assign(cant_tell=cant_tell.map({True: "yes", False: "no"}))
    return _marker(study, has_prose="text" in _filled_columns(table))(table)


def in_batches(
    study: Study, judgements: QuerySet[Judgement], hits: QuerySet[Hit], filters: Filters
) -> Iterator[pd.DataFrame]:
    """Return the export's rows in batches.

    All rows are read before this returns, so that an error is raised before the download starts and a slow download
    holds no query open.
    """
    # Empty columns are left out, so the header is known only after the last row. Until then the rows are spooled.
    with ExitStack() as stack:
        spool = stack.enter_context(SpooledTemporaryFile(_IN_MEMORY_BYTES))
        filled, count = set[str](), 0
        for batch in _kept(study, judgements, hits, filters):
            filled |= _filled_columns(batch)
            pickle.dump(batch, spool)
            count += 1
        spool.seek(0)
        lay_out, closing = _layout(study, filled), stack.pop_all()

    def replay() -> Iterator[pd.DataFrame]:
        with closing:
            for _ in range(count):
                yield lay_out(pickle.load(spool))  # noqa: S301 (this function's own nameless file)

    return replay()


def _kept(
    study: Study, judgements: QuerySet[Judgement], hits: QuerySet[Hit], filters: Filters
) -> Iterator[pd.DataFrame]:
    """Yield the judgements that pass the filters, and then the last tags of the judging gun that pass them."""
    # Validating the filters needs only one row for each combination of their columns, so only those are kept.
    sample = pd.DataFrame()
    for batch in judgement_frames.judgement_batches(
        judgements, reasons_by_player=study_questions.asks_reasons_by_player(study)
    ):
        yield passing(batch, filters)
        sample = pd.concat([sample, batch]).drop_duplicates(list(filters)) if filters else batch.head(0)
    evidence = filtered(ReportData(Evidence(sample, judgement_frames.hit_frame(hits))), filters).evidence
    yield with_last_tags(Evidence(sample.head(0), evidence.hits)).judgements


def _filled_columns(table: pd.DataFrame) -> set[str]:
    return {name for name in table.columns if (table[name].notna() & (table[name] != "")).any()}


def _layout(study: Study, filled: set[str]) -> Callable[[pd.DataFrame], pd.DataFrame]:
    """Return a function that drops the empty optional columns, and adds those that describe the study."""
    measures, mark = ballot_questions.measures_of(study), _marker(study, has_prose="reason" in filled)

    def lay_out(table: pd.DataFrame) -> pd.DataFrame:
        table = table[[name for name in table.columns if name in JUDGEMENT_COLUMNS or name in filled]]
        return mark(with_scale_columns(table, measures))

    return lay_out


def _marker(study: Study, *, has_prose: bool) -> Callable[[pd.DataFrame], pd.DataFrame]:
    """Return a function that adds `may_quote`, `pilot` and `simulated` if they apply."""
    asks_consent = has_prose and study.consent_texts.exists()
    quotable = set(consent.agreeing(study, "quoted").values_list("name", flat=True)) if asks_consent else set()

    def mark(table: pd.DataFrame) -> pd.DataFrame:
        if asks_consent:
            table = table.assign(may_quote=table["judge"].isin(quotable).map({True: "yes", False: "no"}))
        if study.is_pilot:
            table = table.assign(pilot="yes")
        return table.assign(simulated="yes") if study.simulated else table

    return mark
