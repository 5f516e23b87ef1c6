"""A study's settings for recording, transcribing and coding."""

from collections.abc import Mapping
from dataclasses import asdict
from datetime import date, datetime, time
from typing import Any

from django.db import transaction
from django.utils import timezone

from botprize.base.errors import InputError, StudyError
from judging.domain import audit
from judging.domain.actors import Actor
from judging.domain.validation import require_valid
from judging.models import Participant, Recorded, Role, Study
from recordings import job_kinds
from recordings.coding.domain import counted_remarks, suggestions
from recordings.jobs import job_queue
from recordings.models import Factor, ThinkAloud, Utterance
from recordings.speech.settings import Settings
from recordings.tagging.codebook import standard_factors


def settings_of(study: Study) -> ThinkAloud:
    """The settings. The first call makes the defaults, and a codebook of the five standard factors."""
    if found := ThinkAloud.objects.filter(study=study).first():
        return found
    with transaction.atomic():
        settings, created = ThinkAloud.objects.get_or_create(study=study)
        if created:
            Factor.objects.bulk_create(Factor(study=study, **asdict(factor)) for factor in standard_factors())
    return settings


def settings_or_defaults(study: Study) -> ThinkAloud:
    """The settings, for a caller that must store nothing."""
    return ThinkAloud.objects.filter(study=study.pk).first() or ThinkAloud()


def recorded_by_pages(person: Participant) -> Recorded:
    """What the recorder on this person's pages takes. Confederates have none, and a viewer's screen is never taken."""
    # The query behind a private page has read the setting already.
    is_preloaded = "think_aloud_capture" in vars(person)
    capture = vars(person)["think_aloud_capture"] if is_preloaded else settings_or_defaults(person.study).capture
    if capture in (None, ThinkAloud.Capture.OFF) or person.role == Role.HUMAN:
        return Recorded.NOTHING
    return Recorded.BOTH if capture == ThinkAloud.Capture.SCREEN and not person.watches_clips else Recorded.VOICE


@transaction.atomic
def change_settings(study: Study, changes: Mapping[str, Any], *, by: Actor) -> ThinkAloud:
    before, settings = settings_of(study), settings_of(study)
    for name, value in changes.items():
        setattr(settings, name, value)
    require_valid(settings)
    if before.double_coding and not settings.double_coding and _has_double_codings(study):
        raise StudyError(
            "Double coding stays on: some utterances have two coders' tags or a settlement, which would be lost."
        )
    # Constructing this refuses a language that the model lacks.
    Settings(model=settings.model or "small", language=settings.language)
    settings.save(update_fields=list(changes))
    if settings.audio_expires_on and settings.audio_expires_on != before.audio_expires_on:
        _plan_expiry(study, settings.audio_expires_on)
    if settings.language != before.language and Utterance.objects.filter(recording__study=study).exists():
        suggestions.request_suggestions(study.pk)
    audit.record("think_aloud.changed", settings, study_id=study.pk, by=by, fields=list(changes))
    return settings


def audio_has_expired(study_id: int) -> bool:
    found = ThinkAloud.objects.filter(study=study_id, audio_expires_on__isnull=False).select_related("study").first()
    return bool(
        found and found.audio_expires_on and found.audio_expires_on <= timezone.localdate(timezone=found.study.zone)
    )


def _plan_expiry(study: Study, day: date) -> None:
    if not timezone.localdate(timezone=study.zone) < day < date(3000, 1, 1):
        raise InputError("To erase the sound, choose a day from tomorrow on. That leaves time to correct a slip.")
    delay = (datetime.combine(day, time(), study.zone) - timezone.now()).total_seconds()
    job_queue.request(job_kinds.EXPIRE_AUDIO, study.pk, study_id=study.pk, delay=delay, restart=True)


def _has_double_codings(study: Study) -> bool:
    return Utterance.objects.filter(counted_remarks.is_reviewed(double=True), recording__study=study).exists()
