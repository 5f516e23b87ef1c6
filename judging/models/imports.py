import secrets
from io import BytesIO
from typing import IO

from django.db import models
from django.utils import timezone

from judging.models.studies import Study

#: The folder of the media storage in which uploads wait.
PENDING_FOLDER = "pending"


class Import(models.Model):
    """One load of files into a study. Its rows are written in batches and count only once it is complete."""

    class State(models.TextChoices):
        LOADING = "loading"
        COMPLETE = "complete"
        ABANDONED = "abandoned"
        #: The import was undone or replaced. The record is kept to lock the study's margin, as its results may have
        #: been seen.
        REMOVED = "removed"

    study = models.ForeignKey(Study, models.CASCADE, related_name="imports")
    state = models.CharField(max_length=10, choices=State, default=State.LOADING)
    #: File names by the SHA-256 of their content.
    files = models.JSONField(default=dict)
    #: File names by hashes of what was read from them, which are the same however they were saved.
    fingerprints = models.JSONField(default=dict)
    left_out = models.JSONField(default=dict)
    caveats = models.JSONField(default=list)
    #: False if its choices do not say which player was shown first.
    knows_sides = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return ", ".join(self.files.values())


def pending_file_name(_file: models.Model, _uploaded_name: str) -> str:
    """Stored names are random, because an uploaded file's name may name a player."""
    return f"{PENDING_FOLDER}/{secrets.token_hex(16)}"


class PendingFile(models.Model):
    """An upload that waits to be imported: a table that is being previewed, or an archive that awaits the worker."""

    #: Null for an archive, whose study does not exist yet.
    study = models.ForeignKey(Study, models.CASCADE, null=True, blank=True, related_name="pending_files")
    name = models.CharField(max_length=255)
    file = models.FileField(blank=True, upload_to=pending_file_name)
    #: Earlier releases kept a table's bytes here, and had no `file`.
    content = models.BinaryField()
    #: What was last chosen on the preview page, as a query string.
    choices = models.TextField(blank=True, default="")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    def open(self) -> IO[bytes]:
        return self.file.storage.open(self.file.name) if self.file.name else BytesIO(self.content)
