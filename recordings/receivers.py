"""What this app does when another deletes, asks before deleting, or records a change of consent."""

from functools import partial
from typing import Any

from django.db import models, transaction
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver

from judging.domain.studies import answers_sought
from judging.models import Consent, Study
from recordings.domain import orders
from recordings.models import Chunk, Clip, Footage, GameLog, Order, Part, Recording


@receiver(answers_sought)
def has_recordings(study: Study, **kwargs: Any) -> bool:
    return study.recordings.exists()


@receiver(post_save, sender=Consent)
def discard_stale_copies(instance: Consent, **kwargs: Any) -> None:
    # A prepared report may quote someone who no longer agrees to it.
    if Consent.objects.filter(participant=instance.participant_id).exclude(pk=instance.pk).exists():
        orders.discard_copies_of(instance.text.study)


@receiver(post_delete, sender=Chunk)
@receiver(post_delete, sender=Clip)
@receiver(post_delete, sender=Footage)
@receiver(post_delete, sender=GameLog)
@receiver(post_delete, sender=Order)
@receiver(post_delete, sender=Part)
@receiver(post_delete, sender=Recording)
def delete_files(instance: models.Model, **kwargs: Any) -> None:
    for field in instance._meta.fields:
        if isinstance(field, models.FileField) and (file := getattr(instance, field.name)):
            transaction.on_commit(partial(file.storage.delete, file.name), robust=True)
