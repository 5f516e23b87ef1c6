"""What was said, and when. Times are milliseconds from the start of the recording."""

from dataclasses import dataclass

#: A voice was heard, but no words were made out, even on decoding again. The text is empty.
NO_WORDS = "no_words"
#: The text loops, or is the same as the remark before.
REPEAT = "repeat"
#: Whisper was unsure of the words, or they do not fit the length of the sound.
DOUBTFUL = "doubtful"


@dataclass(frozen=True)
class Utterance:
    """One remark: a sentence, or a phrase between pauses."""

    start_ms: int
    end_ms: int
    text: str
    flags: tuple[str, ...] = ()
    speaker: str = ""


@dataclass(frozen=True)
class Transcript:
    #: Empty when it was to be detected and nobody spoke.
    language: str
    utterances: tuple[Utterance, ...]
