"""What this app does when another deletes, or asks before deleting."""

from functools import partial
from typing import Any

from django.db import models, transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver

from judging.domain.studies import answers_sought
from judging.models import Study
from recordings.models import Chunk, Clip, Footage, GameLog, Part, Recording


@receiver(answers_sought)
def has_recordings(study: Study, **kwargs: Any) -> bool:
    return study.recordings.exists()


@receiver(post_delete, sender=Chunk)
@receiver(post_delete, sender=Clip)
@receiver(post_delete, sender=Footage)
@receiver(post_delete, sender=GameLog)
@receiver(post_delete, sender=Part)
@receiver(post_delete, sender=Recording)
def delete_files(instance: models.Model, **kwargs: Any) -> None:
    for field in instance._meta.fields:
        if isinstance(field, models.FileField) and (file := getattr(instance, field.name)):
            transaction.on_commit(partial(file.storage.delete, file.name), robust=True)
