"""Makes a new study from a design, all or nothing. Every setting goes through the rule that its page uses."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, transaction

from botprize.base import stopping
from botprize.base.errors import InputError
from botprize.base.progress import Progress, silent
from botprize.designs import clip_building
from botprize.designs.clip_building import ClipFiles
from botprize.designs.design import Design, Opener, placed
from botprize.designs.files.reading import standard_codebook
from botprize.designs.schema import (
    CODEBOOK,
    CROWD,
    LINEUPS,
    PLAYERS,
    QUESTIONNAIRE,
    QUESTIONS,
    SCHEDULE,
    THINK_ALOUD,
    TOP,
    TRIALS,
)
from judging.domain import audit, studies
from judging.domain.access import rights, team
from judging.domain.actors import Actor
from judging.domain.participants import consent, questionnaires, roster
from judging.domain.voting import ballot_questions
from judging.formats.rosters import Entry
from judging.models import ConsentText, Participant, Question, Study
from judging.questions.fields import read_questions
from recordings.clips.domain import crowds
from recordings.coding.domain import codebook
from recordings.models import Crowd, Factor, ThinkAloud
from recordings.think_aloud.domain import think_aloud_settings

MAY_NOT_ADD = "Only someone who may add studies can make a new one. Ask the server's operator."


def import_design(design: Design, opener: Opener, *, by: Actor, progress: Progress = silent) -> Study:
    require_may_add(by)
    with prepared(design, lambda saved: clip_building.store_checked(design, opener, saved, progress), by=by) as files:
        study = create(design, by=by)
        clip_building.add_clips(study, design, files, by=by)
        team.admit_maker(study, by=by)
        audit.record("design.imported", study, study_id=study.pk, by=by)
        stopping.check()
    return study


def require_may_add(by: Actor) -> None:
    if not rights.may_add_studies(by):
        raise PermissionDenied(MAY_NOT_ADD)


@contextmanager
def prepared(design: Design, store: Callable[[ExitStack], list[ClipFiles]], *, by: Actor) -> Iterator[list[ClipFiles]]:
    """Store the clips' files, and give them inside a transaction. If that fails, they are removed again."""
    if design.paths:
        # Try the settings first, so that a mistake is not found only after gigabytes have been copied.
        with transaction.atomic():
            create(design, by=by)
            transaction.set_rollback(True)
    with ExitStack() as saved:
        files = store(saved)
        with transaction.atomic():
            yield files


def create(design: Design, *, by: Actor) -> Study:
    """Make the study with all but its clips. The caller holds a transaction."""
    values, source = design.values, design.source
    plan = {key: value for key, value in values[SCHEDULE.key].items() if value}
    with placed(source):
        study = _create_study(Study(**TOP.fields_for(Study, values), schedule_plan=plan), by)
        for name in values["contexts"]:
            roster.add_context(study, name, by=by)
        if values["consent"]:
            consent.publish_text(study, **TOP.fields_for(ConsentText, values), by=by)
    with placed(source, PLAYERS):
        if entries := [Entry(**PLAYERS.fields_for(Participant, row)) for row in values[PLAYERS.key]]:
            roster.add_participants(study, entries, by=by)
    with placed(source, QUESTIONS):
        ballot_questions.set_questions(study, read_questions(values[QUESTIONS.key], study.protocol_spec.ballots), by=by)
    for number, row in enumerate(values[QUESTIONNAIRE.key], start=1):
        with placed(source, QUESTIONNAIRE, number):
            questionnaires.add_question(study, QUESTIONNAIRE.fields_for(Question, row), by=by)
    with placed(source, THINK_ALOUD):
        think_aloud_settings.change_settings(study, THINK_ALOUD.fields_for(ThinkAloud, values[THINK_ALOUD.key]), by=by)
    _set_codebook(study, design, by)
    with placed(source, CROWD):
        if study.protocol_spec.has_clips:
            crowds.change_crowd(study, CROWD.fields_for(Crowd, values[CROWD.key]), by=by)
    with placed(source, TRIALS):
        if study.protocol_spec.has_trials:
            lineups = [row["players"] for row in values[LINEUPS.key]]
            crowds.change_crowd(study, TRIALS.fields_for(Crowd, values[TRIALS.key]) | {"lineups": lineups}, by=by)
    return study


def slug_taken(slug: str) -> InputError:
    return InputError(f"There is already a study with the slug “{slug}”. Give the new one another slug.")


def _create_study(study: Study, by: Actor) -> Study:
    if Study.with_arriving.filter(slug=study.slug).exists():
        raise slug_taken(study.slug)
    try:
        return studies.create_study(study, by=by)
    except IntegrityError:
        # The same form was sent twice at once.
        raise slug_taken(study.slug) from None


def _set_codebook(study: Study, design: Design, by: Actor) -> None:
    if (rows := design.values[CODEBOOK.key]) == standard_codebook():
        return
    study.factors.all().delete()
    for number, row in enumerate(rows, start=1):
        with placed(design.source, CODEBOOK, number):
            codebook.add_factor(study, **CODEBOOK.fields_for(Factor, row), adopted=True, by=by)
