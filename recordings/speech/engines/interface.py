"""What the transcription asks of an engine."""

from collections.abc import Sequence
from typing import Protocol

from recordings.speech.voice import Floats
from recordings.speech.words import Word

#: Whisper's own rule for silence: it expects no speech, and what it wrote anyway is unlikely.
_NO_SPEECH, _LOW_LOG_PROBABILITY = 0.6, -1.0


class Engine(Protocol):
    device: str
    #: How many sounds are heard side by side, and how many to hand over at a time.
    lanes: int
    capacity: int

    def hear(
        self, sounds: Sequence[Floats], language: str, glossary: str, *, thorough: bool
    ) -> tuple[str, list[list[Word]]]:
        """Return the language, detected if none is given, and the words of each sound of up to 30 s."""


def is_silence(no_speech: float, log_probability: float) -> bool:
    return no_speech > _NO_SPEECH and log_probability < _LOW_LOG_PROBABILITY
