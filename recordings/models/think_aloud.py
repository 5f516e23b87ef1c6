from django.db import models

from judging.models import Study
from recordings.speech.settings import ENGINES, LANGUAGES, MODELS


def model_choices() -> list[tuple[str, str]]:
    return [("", "The server's default"), *((name, name) for name in MODELS)]


def engine_choices() -> list[tuple[str, str]]:
    return [(name, name) for name in ENGINES]


def language_choices() -> list[tuple[str, str]]:
    return [("", "Detect it"), *sorted(LANGUAGES.items(), key=lambda language: language[1])]


class ThinkAloud(models.Model):
    """How a study records, transcribes and codes its judges' remarks."""

    class Capture(models.TextChoices):
        OFF = "off", "Nothing"
        MICROPHONE = "microphone", "The microphone"
        SCREEN = "screen", "The microphone and the screen"

    study = models.OneToOneField(Study, models.CASCADE, related_name="think_aloud")
    capture = models.CharField("judges' pages record", max_length=10, choices=Capture, default=Capture.OFF)
    model = models.CharField("Whisper model", max_length=40, blank=True, choices=model_choices)
    engine = models.CharField(max_length=20, choices=engine_choices, default=ENGINES[0])
    language = models.CharField(max_length=10, blank=True, choices=language_choices)
    glossary = models.TextField(
        blank=True, max_length=2_000, help_text="Jargon whose spelling Whisper should follow, one term to a line."
    )
    audio_expires_on = models.DateField(
        "erase the audio on", null=True, blank=True, help_text="As the day begins. Transcripts and tags stay."
    )
    double_coding = models.BooleanField(default=False, help_text="Coders do not see each other's tags.")
    hide_suggestions = models.BooleanField(default=False, help_text="Coders start from an untagged transcript.")

    def __str__(self) -> str:
        return f"Think-aloud settings of study {self.study_id}"
