"""Creating, changing, locking, closing and deleting a study."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone
from django.utils.text import slugify

from botprize.base.errors import InputError, StudyError
from judging.domain import audit
from judging.domain.actors import Actor
from judging.domain.validation import require_valid
from judging.models import Ballot, Hit, Match, Participant, Round, Study
from judging.protocols import PROTOCOLS, Protocol
from judging.questions.specs import CHOICE

CLOSED = "The study is closed. Reopen it to change it."
#: Asks higher apps, with `study`, whether they hold anything that judges gave. A receiver answers True or False.
ask_for_answers = Signal()


def find_study(slug: str) -> Study:
    try:
        return Study.objects.get(slug=slug)
    except Study.DoesNotExist:
        known = ", ".join(Study.objects.values_list("slug", flat=True)[:20]) or "none yet"
        raise InputError(f"There is no study “{slug}”. The studies here are: {known}.") from None


def free_slug(name: str) -> str:
    """A slug made from the name, which no study has. A name with no Latin letters gives "study"."""
    stem = slugify(name)[:40].strip("-_")
    if not any(map(str.isalpha, stem)):
        stem = f"study-{stem}".rstrip("-")
    taken = set(Study.with_arriving.filter(slug__startswith=stem).values_list("slug", flat=True))
    candidates = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(slug for slug in candidates if slug not in taken)


def lock(study: Study) -> None:
    """Reload the study, and hold off other changes to it until the transaction ends."""
    # `no_key` lets a ballot's log entry still refer to the study. A full lock would deadlock with a ballot that has
    # locked its round.
    study.refresh_from_db(from_queryset=Study.objects.select_for_update(no_key=True))


def lock_unclosed(study: Study) -> None:
    lock(study)
    if study.closed_at:
        raise StudyError(CLOSED)


def lock_participant(person: Participant) -> None:
    """Lock their study, and reload them."""
    study = person.study
    lock(study)
    with unless_gone(f"“{person.name}” has been removed from the study."):
        person.refresh_from_db()
    person.study = study


@contextmanager
def unless_gone(refusal: str) -> Iterator[None]:
    """Refuse with this message if a row that is reloaded under the lock has been deleted since it was first read."""
    try:
        yield
    except ObjectDoesNotExist:
        raise StudyError(refusal) from None


@transaction.atomic
def create_study(study: Study, *, by: Actor) -> Study:
    require_valid(study)
    study.save()
    if not study.protocol_spec.has_live_matches:
        Round.objects.create(study=study, number=1, minutes=study.protocol_spec.minutes)
    audit.record("study.created", study, study_id=study.pk, by=by, margin=study.margin)
    return study


def locked_settings(study: Study) -> dict[str, str]:
    """The settings that can no longer change, each with the reason."""
    locked = {}
    if study.schedule_options:
        locked["protocol"] = "The protocol cannot change while the study has a schedule. Discard the schedule first."
    if not study.protocol_spec.has_live_matches or study.matches.filter(kind=Match.Kind.CLIP).exists():
        locked["protocol"] = "The protocol of a study of clips cannot change."
    if study.opened_at and study.is_sealed:
        locked["is_sealed"] = "The seal holds until the study closes, and cannot be lifted before."
    if study.opened_at:
        locked["margin"] = "The margin locked when the first round opened."
    elif study.margin_locked:
        locked["margin"] = "The margin locked when the first judgements were imported."
    return locked


@transaction.atomic
def change_study(study: Study, changes: Mapping[str, Any], *, by: Actor) -> None:
    lock(study)
    changed = [name for name, value in changes.items() if getattr(study, name) != value]
    for name, reason in locked_settings(study).items():
        if name in changed:
            raise StudyError(reason)
    if "protocol" in changed and changes["protocol"] in PROTOCOLS:
        _require_can_become(study, PROTOCOLS[changes["protocol"]])
    if not changed:
        return
    for name in changed:
        setattr(study, name, changes[name])
    require_valid(study)
    study.save(update_fields=changed)
    audit.record("study.changed", study, study_id=study.pk, by=by, fields=changed, margin=study.margin)


def _require_can_become(study: Study, protocol: Protocol) -> None:
    if not protocol.has_live_matches:
        raise StudyError("A study of live matches cannot become one of clips alone. Make a new study.")
    cannot_ask_its_choice = not protocol.may_compare and study.ballot_questions.filter(key=CHOICE).exists()
    if cannot_ask_its_choice or (study.questions_revision and protocol.ballots != study.protocol_spec.ballots):
        raise StudyError(
            f"The study's own questions do not fit {protocol.name}. Go back to the standard questions first."
        )


@transaction.atomic
def close_study(study: Study, *, by: Actor) -> None:
    """End the study and any round still open. Its results stop being provisional."""
    lock_unclosed(study)
    study.rounds.filter(state=Round.State.OPEN).update(state=Round.State.CLOSED, ends_at=None, paused_with_ms=None)
    study.closed_at = timezone.now()
    study.save(update_fields=["closed_at"])
    audit.record("study.closed", study, study_id=study.pk, by=by)


@transaction.atomic
def reopen_study(study: Study, *, by: Actor) -> None:
    lock(study)
    if not study.closed_at:
        raise StudyError("The study is not closed.")
    study.closed_at = study.published_at = None
    study.save(update_fields=["closed_at", "published_at"])
    Hit.objects.filter(match__study=study, came_after_close=True).update(came_after_close=False)
    audit.record("study.reopened", study, study_id=study.pk, by=by)


def has_answers(study: Study) -> bool:
    return (
        Ballot.objects.filter(assignment__match__study=study).exists()
        or Hit.objects.filter(match__study=study).exists()
        or any(found for _, found in ask_for_answers.send(Study, study=study))
    )


def may_delete(study: Study) -> bool:
    # Pilots go with their study, since its team is theirs.
    return (study.simulated or not has_answers(study)) and all(map(may_delete, study.pilots.all()))


@transaction.atomic
def delete_study(study: Study, *, by: Actor) -> None:
    lock(study)
    if not may_delete(study):
        raise StudyError("A study that holds real answers, or whose pilot does, cannot be deleted.")
    for pilot in study.pilots.all():
        delete_study(pilot, by=by)
    audit.record("study.deleted", study, study_id=None, by=by)
    Ballot.objects.filter(assignment__match__study=study).delete()
    Hit.objects.filter(match__study=study).delete()
    study.delete()
