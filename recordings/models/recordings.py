import secrets
from typing import Any

from django.db import models
from django.utils import timezone

from judging.models import Assignment, Study
from recordings.models.recording_numbers import issue_numbers
from recordings.speech.languages import LANGUAGES


def new_recording_key() -> str:
    return "r" + secrets.token_hex(8)


class Recording(models.Model):
    """What one judge said in one match, on one timeline."""

    class Origin(models.TextChoices):
        BROWSER = "browser", "Recorded in the browser"
        UPLOAD = "upload", "Uploaded"
        TRANSCRIPT = "transcript", "Imported transcript"
        REASON = "reason", "A viewer's written reason"

    key = models.CharField(max_length=32, unique=True, default=new_recording_key)
    study = models.ForeignKey(Study, models.CASCADE, related_name="recordings")
    #: What people call it. Addresses and exports go by the key.
    number = models.PositiveIntegerField(editable=False)
    #: Null for an upload that nobody has tied to its judge and match yet.
    assignment = models.ForeignKey(Assignment, models.RESTRICT, null=True, blank=True, related_name="recordings")
    origin = models.CharField(max_length=10, choices=Origin)
    #: The uploaded file's name. It may name a player, so coders never see it.
    file_name = models.CharField(max_length=255, blank=True)
    #: The timeline's zero.
    started_at = models.DateTimeField(default=timezone.now)
    #: When a browser's latest chunk came.
    heard_at = models.DateTimeField(null=True, blank=True)
    #: Empty unless its remarks are left out of the results.
    excluded_because = models.TextField(blank=True)
    #: Set if this upload is the audio of that transcript. It then has no remarks of its own.
    joined_to = models.OneToOneField("self", models.SET_NULL, null=True, blank=True, related_name="sound")
    #: An organiser has said that it does not repeat the other recordings of its match.
    is_distinct_part = models.BooleanField(default=False)

    #: An organiser's choices for this recording. Without them, the track with the voice and the study's language apply.
    chosen_sound_track = models.PositiveSmallIntegerField(null=True, blank=True)
    chosen_language = models.CharField(max_length=10, blank=True)

    # The worker derives the rest from the parts.
    audio = models.FileField(blank=True)
    duration_ms = models.PositiveIntegerField(default=0)
    #: Heights of the waveform, from 0 to 100.
    peaks = models.JSONField(default=list, blank=True)
    #: Pairs of start and end, in milliseconds.
    gaps = models.JSONField(default=list, blank=True)
    problems = models.JSONField(default=list, blank=True)
    language = models.CharField(max_length=10, blank=True)
    is_language_guessed = models.BooleanField(default=False)
    #: The sound track that is heard, counted from 1, and how many an uploaded file has.
    sound_track = models.PositiveSmallIntegerField(default=1)
    sound_track_count = models.PositiveSmallIntegerField(default=1)

    # Set by `recording_states.with_state`.
    has_original: bool
    is_worked_on: bool
    has_clips: bool

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="recording_number_once_a_study")]

    def __str__(self) -> str:
        """A name that is safe to show to coders."""
        return f"{'Reason' if self.origin == self.Origin.REASON else 'Recording'} {self.number}"

    def save(self, **options: Any) -> None:
        if self._state.adding:
            [self.number] = issue_numbers(self.study_id, 1)
        super().save(**options)

    @property
    def language_name(self) -> str:
        return LANGUAGES.get(self.language, self.language)

    @property
    def chosen_language_name(self) -> str:
        return LANGUAGES.get(self.chosen_language, self.chosen_language)

    @property
    def sound_tracks(self) -> range:
        return range(1, self.sound_track_count + 1)

    @property
    def has_stored_audio(self) -> bool:
        return bool(self.audio) and self.audio.storage.exists(str(self.audio.name))

    @property
    def playable(self) -> "Recording":
        """The recording that holds this one's sound and picture, if it has any."""
        return getattr(self, "sound", self)


class Part(models.Model):
    """One unbroken stream of a recording: an uploaded file, or what a browser made between a start and a stop."""

    class Track(models.TextChoices):
        MICROPHONE = "microphone"
        SCREEN = "screen"
        FILE = "file"

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="parts")
    #: The browser chooses this key, so that it can send chunks before it has heard from the server.
    key = models.CharField(max_length=64)
    track = models.CharField(max_length=10, choices=Track)
    offset_ms = models.PositiveIntegerField(default=0)
    #: Known once the last chunk has come.
    chunk_count = models.PositiveIntegerField(null=True, blank=True)
    has_picture = models.BooleanField(default=False)
    #: The picture alone, seekable and without metadata.
    picture = models.FileField(blank=True)
    picture_type = models.CharField(max_length=40, blank=True)
    picture_ms = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["offset_ms", "pk"]
        constraints = [models.UniqueConstraint(fields=["recording", "key"], name="part_key_once_a_recording")]

    def __str__(self) -> str:
        return self.key


class Chunk(models.Model):
    """Original bytes, which never change. A part is its chunks joined in order."""

    part = models.ForeignKey(Part, models.CASCADE, related_name="chunks", db_index=False)
    number = models.PositiveIntegerField()
    file = models.FileField()
    size = models.PositiveBigIntegerField()
    sha256 = models.CharField(max_length=64)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["part", "number"], name="chunk_number_once_a_part")]

    def __str__(self) -> str:
        return f"Chunk {self.number}"
