"""Fits the measures of files to a study's questions: which scale each is stored on, and which the study gains."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import pandas as pd

from botprize.base.errors import InputError
from judging.domain import audit
from judging.domain.actors import Actor
from judging.domain.voting import ballot_questions
from judging.domain.voting.ballot_questions import Questions
from judging.domain.voting.counting import Counted
from judging.formats.evidence import Evidence
from judging.formats.judgements.layouts.layout import Layout
from judging.formats.judgements.layouts.sheets import Sheet
from judging.formats.judgements.measures_and_scales import stated_ends
from judging.formats.judgements.merging import SourceEvidence
from judging.formats.judgements.options import ReadOptions, Scale
from judging.formats.judgements.reader import read_sheet
from judging.formats.option_names import Option, either
from judging.formats.scale_columns import described, with_ratings_moved
from judging.measures import RATING, Measure, in_order
from judging.models import Import, Judgement, Match, Study
from judging.questions.checks import check_together
from judging.questions.specs import BallotKind, QuestionSpec


class Fit(NamedTuple):
    #: The study's questions once the import counts.
    questions: Questions
    #: The scale on which the ratings are stored.
    rating: Measure

    def rows(self, evidence: Evidence) -> pd.DataFrame:
        return with_ratings_moved(evidence.judgements, RATING, self.rating)


def fit(study: Study, evidence: Evidence, source: str, replacing: Collection[Import] = ()) -> Fit:
    """Raises InputError if the files and the study disagree on a scale, or an answer is not a whole number."""
    kept = [record for record in Counted(study).imports if record not in replacing]
    questions, rating = _in_use(study, kept), RATING
    for brought in in_order(evidence.used_measures.values()):
        known = next((each for each in questions if each.key == brought.key and each.is_judgement), None)
        if brought.key == RATING.key:
            questions, rating = _fit_rating(study, evidence, source, questions, known, kept)
        elif known and not known.means_the_same_as(brought):
            raise _conflict(study, source, brought, known)
        elif not known and not brought.is_standard:
            questions += (_imported(brought),)
    try:
        check_together(questions)
    except InputError as error:
        raise InputError(f"{source} does not fit the questions of “{study.slug}”. {error}") from None
    found = Fit(questions, rating)
    rows = found.rows(evidence)
    if (between := rows["value"].round(9) % 1 != 0).any():
        raise InputError(
            f"{source}: some answers to “{rows.loc[between, 'measure'].iloc[0]}” fall between the points, and a study "
            "stores whole ones. `botprize analyse` takes the file as it is. To import it, give each answer a whole "
            f"value with {Option.VALUE}."
        )
    return found


def read_for_study(study: Study | None, sheet: Sheet, layout: Layout | None, options: ReadOptions) -> SourceEvidence:
    """Read a sheet. Ratings whose scale nothing states are taken to be on the study's own, if they fit it."""
    own = ballot_questions.measures_of(study)[RATING.key] if study else RATING
    if own.is_standard or options.scale or layout is None or _states_another_scale(layout, own):
        return read_sheet(sheet, layout, options)
    as_usual = partial(read_sheet, sheet, layout, options)
    # Our own exports name the measure, and state every scale but 0–4.
    if "measure" in layout.column_of:
        with suppress(InputError):
            return as_usual()
    try:
        return read_sheet(sheet, replace(layout, assumed_scale=Scale(*own.ends)), options)
    except InputError:
        # A file that fits only 0–4 is on that scale, and `fit` decides whether the study can take it.
        with suppress(InputError):
            return as_usual()
        raise


def _states_another_scale(layout: Layout, own: Measure) -> bool:
    header = layout.sheet.table.header
    ends = {stated_ends(each.question) or stated_ends(header[each.column_index]) for each in layout.answers}
    return bool(layout.scale_columns or ends - {None, own.ends})


def take_rating_scale(study: Study, evidence: Evidence, *, by: Actor) -> None:
    """Give a study that was made for these files the rating scale that they state, even if 0–4 could hold it."""
    if evidence.states_scales and not (rating := evidence.used_measures.get(RATING.key, RATING)).is_standard:
        adopt(study, _rescaled(ballot_questions.questions_of(study), rating), by=by)


def adopt(study: Study, questions: Questions, *, by: Actor) -> None:
    """The caller holds the study's lock, or has just made the study."""
    if questions != ballot_questions.questions_of(study):
        ballot_questions.store(study, questions)
        audit.record("questions.changed", study, study_id=study.pk, by=by, keys=[each.key for each in questions])


def forget_unused(study: Study, *, by: Actor) -> None:
    """Drop the scales that only a removed import brought, which would otherwise keep their keys for good."""
    adopt(study, _in_use(study, Counted(study).imports), by=by)


def _fit_rating(
    study: Study, evidence: Evidence, source: str, questions: Questions, known: Measure | None, kept: list[Import]
) -> tuple[Questions, Measure]:
    brought = evidence.measures[RATING.key]
    own = known or RATING
    # Scales with as many points differ only in how those are numbered.
    if brought.span == own.span:
        return questions, own
    if not known and not _has_imported(kept, RATING.key):
        return (questions, RATING) if brought.is_standard else ((*questions, _imported(brought)), brought)
    if _is_new(study, kept):
        return _rescaled(questions, brought), brought
    rated = evidence.judgements.loc[evidence.judgements["measure"] == RATING.key, "value"]
    if own.is_standard and (rated % 1 == 0).all():
        return questions, own
    raise _conflict(study, source, brought, own)


def _is_new(study: Study, kept: list[Import]) -> bool:
    """Whether nobody has chosen the study's questions, and it holds nothing that was asked with them."""
    return not (study.questions_revision or kept or study.matches.exclude(kind=Match.Kind.IMPORTED).exists())


def _rescaled(questions: Questions, rating: Measure) -> Questions:
    fields = {name: getattr(rating, name) for name in ("type", "low", "high", "reversed")}
    labels = (RATING.low_label, RATING.high_label)[:: rating.direction]
    fields |= dict(zip(("low_label", "high_label"), labels, strict=True))
    return tuple(replace(each, **fields) if each.key == RATING.key else each for each in questions)


def _in_use(study: Study, kept: list[Import]) -> Questions:
    questions = ballot_questions.questions_of(study)
    return tuple(each for each in questions if each.ballot != BallotKind.IMPORTED or _has_imported(kept, each.key))


def _has_imported(imports: list[Import], key: str) -> bool:
    return Judgement.objects.filter(seat__match__source__in=imports, measure=key).exists()


def _imported(measure: Measure) -> QuestionSpec:
    return QuestionSpec(**vars(measure), ballot=BallotKind.IMPORTED)


def _conflict(study: Study, source: str, brought: Measure, known: Measure) -> InputError:
    others = f"{Option.SCALES}, {Option.SCORE} and {Option.HUMANNESS}"
    way = either(others, page=str(Option.SCALE) if brought.key == RATING.key else others)
    return InputError(
        f"{source}: “{brought.key}” is read {described(brought)}, but in “{study.slug}” it runs {described(known)}. "
        f"A study has one scale for each question. If the file was misread, state its scale with {way}. "
        "Otherwise import it into a new study."
    )
