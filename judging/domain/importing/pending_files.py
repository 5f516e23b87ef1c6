"""The one place where an upload waits to be imported. It is deleted once it is used or discarded, or after a day."""

from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils import timezone

from judging.models import PendingFile, Study
from judging.models.imports import PENDING_FOLDER

KEPT_FOR = timedelta(days=1)
NO_LONGER_WAITING = "That file is no longer waiting: it was imported or discarded, or a day has passed."


def hold(upload: File[Any], study: Study | None = None) -> PendingFile:
    return PendingFile.objects.create(study=study, name=str(upload.name), file=upload)


def keep_choices(file: PendingFile, choices: str) -> None:
    # Not `save`, which would fail or bring the row back if the file has just been discarded.
    PendingFile.objects.filter(pk=file.pk).update(choices=choices)


def delete_expired() -> None:
    PendingFile.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()


def delete_orphans() -> None:
    """Delete day-old files that have no row, because their process was killed before it stored one."""
    with suppress(FileNotFoundError):
        names = {f"{PENDING_FOLDER}/{name}" for name in default_storage.listdir(PENDING_FOLDER)[1]}
        for name in names.difference(PendingFile.objects.values_list("file", flat=True)):
            if default_storage.get_modified_time(name) < timezone.now() - KEPT_FOR:
                default_storage.delete(name)


@receiver(post_delete, sender=PendingFile)
def _delete_file(instance: PendingFile, **kwargs: Any) -> None:
    if instance.file.name:
        transaction.on_commit(partial(default_storage.delete, instance.file.name), robust=True)
