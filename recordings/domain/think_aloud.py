"""A study's settings for recording, transcribing and coding."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from django.db import transaction

from judging.domain import audit
from judging.domain.actors import Actor
from judging.domain.validation import require_valid
from judging.models import Study
from recordings.models import Factor, ThinkAloud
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


@transaction.atomic
def change_settings(study: Study, changes: Mapping[str, Any], *, by: Actor) -> ThinkAloud:
    settings = settings_of(study)
    for name, value in changes.items():
        setattr(settings, name, value)
    require_valid(settings)
    # Refuses a language that the model lacks.
    Settings(model=settings.model or "small", language=settings.language)
    settings.save(update_fields=list(changes))
    audit.record("think_aloud.changed", settings, study_id=study.pk, by=by, fields=list(changes))
    return settings
