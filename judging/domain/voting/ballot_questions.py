"""The questions that a study's ballots ask, and changing them until they lock."""

import hashlib
import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from functools import lru_cache

from django.db import transaction
from django.dispatch import Signal

from botprize.base.errors import InputError, StudyError
from judging.domain import audit, studies
from judging.domain.actors import Actor
from judging.measures import STANDARD_MEASURES, Measure
from judging.models import Ballot, BallotQuestion, Hit, Judgement, Match, Study
from judging.questions.checks import check_together
from judging.questions.forced_choices import forced_choice_among
from judging.questions.specs import CHOICE, BallotKind, QuestionSpec

#: Sent with `study` before its questions change. A higher app takes the lock under which it stores ballots.
questions_changing = Signal()
Questions = tuple[QuestionSpec, ...]
_LOCKED = {
    BallotKind.LIVE: "The judges' questions locked when the first answer came. Copy the study to ask others.",
    BallotKind.CLIP: "The viewers' questions locked when the first answer came. Copy the study to ask others.",
}


def questions_of(study: Study) -> Questions:
    """The questions of every kind of ballot. This asks the database only once for each revision."""
    return _stored(study.pk, study.questions_revision) if study.questions_revision else study.protocol_spec.questions


def asked_on(study: Study, ballot: str) -> Questions:
    return tuple(question for question in questions_of(study) if question.ballot == ballot)


def measures_of(study: Study) -> dict[str, Measure]:
    """What each key in the study's judgement table means. Imported files can hold the standard keys unasked."""
    return _measures(questions_of(study))


@lru_cache(maxsize=256)
def digest_of(questions: Questions) -> str:
    """A form carries this, so that answers to questions which have since been changed are not stored."""
    return hashlib.sha256(repr(questions).encode()).hexdigest()[:12]


def why_locked(study: Study, ballot: BallotKind) -> str:
    """Why the questions of this ballot can no longer change, or "" if they can."""
    kind = Match.Kind.TRIAL if study.protocol_spec.has_trials else ballot
    is_answered = Ballot.objects.filter(assignment__match__study=study, assignment__match__kind=kind).exists()
    is_answered = is_answered or Hit.objects.filter(match__study=study, match__kind=ballot).exists()
    return _LOCKED[ballot] if is_answered else ""


@transaction.atomic
def set_questions(study: Study, questions: Iterable[QuestionSpec], *, by: Actor, shown: str | None = None) -> None:
    """Replace the questions of each kind of ballot that `questions` has any for. The other kinds keep theirs.

    `shown` is the digest of all the questions as the sender saw them. Given it, newer ones are not overwritten.
    """
    studies.lock_unclosed(study)
    # A ballot is stored under its round's lock, so it comes wholly before this change or sees it.
    list(study.rounds.select_for_update().values_list("pk"))
    questions_changing.send(Study, study=study)
    before, given = questions_of(study), list(questions)
    kept = [question for question in before if question.ballot not in {each.ballot for each in given}]
    after = tuple(sorted([*kept, *given], key=lambda question: list(BallotKind).index(question.ballot)))
    if after == before:
        return
    if shown not in (None, digest_of(before)):
        raise StudyError("Someone has changed the questions since you opened the page. Look at them, and try again.")
    for ballot in study.protocol_spec.ballots:
        differs = [each for each in before if each.ballot == ballot] != [
            each for each in after if each.ballot == ballot
        ]
        if differs and (reason := why_locked(study, ballot)):
            raise StudyError(reason)
    check_together(after)
    if forced_choice_among(after) and not study.protocol_spec.may_compare:
        raise InputError(
            f"A choice or a ranking needs two or more players whom every judge has seen, which "
            f"{study.protocol_spec.name} does not give. Remove the question “{CHOICE}”."
        )
    _require_imported_scales_kept(study, _measures(before), _measures(after))
    store(study, after)
    audit.record("questions.changed", study, study_id=study.pk, by=by, keys=[question.key for question in after])


def store(study: Study, questions: Sequence[QuestionSpec]) -> None:
    """Write the rows, with no check. The caller holds the study's lock, or nobody else can see the study yet."""
    is_protocols_own = tuple(questions) == study.protocol_spec.questions
    study.ballot_questions.all().delete()
    BallotQuestion.objects.bulk_create(
        BallotQuestion(study=study, position=position, **asdict(question))
        for position, question in enumerate(() if is_protocols_own else questions)
    )
    study.questions_revision = "" if is_protocols_own else secrets.token_hex(8)
    study.save(update_fields=["questions_revision"])


@lru_cache(maxsize=256)
def _stored(study_id: int, revision: str) -> Questions:
    rows = BallotQuestion.objects.filter(study=study_id)
    # The rows are gone if the study has just returned to its protocol's questions.
    return tuple(row.spec for row in rows) or Study.objects.get(pk=study_id).protocol_spec.questions


def _measures(questions: Iterable[QuestionSpec]) -> dict[str, Measure]:
    return STANDARD_MEASURES | {question.key: question for question in questions if question.is_judgement}


def _require_imported_scales_kept(study: Study, before: Mapping[str, Measure], after: Mapping[str, Measure]) -> None:
    changed = [key for key, old in before.items() if key not in after or not old.means_the_same_as(after[key])]
    imported = Judgement.objects.filter(seat__match__study=study, seat__match__kind=Match.Kind.IMPORTED)
    if changed and (key := imported.filter(measure__in=changed).values_list("measure", flat=True).first()):
        raise StudyError(
            f"The study holds imported answers to “{key}”, from {before[key].low} to {before[key].high}, so that "
            "question must keep its scale and scoring. Use another key, or remove the import first."
        )
