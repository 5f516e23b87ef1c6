from recordings.models.codes import Coder, Coding, Factor, Polarity, Suggestion, Tag
from recordings.models.jobs import Job
from recordings.models.recordings import Chunk, Part, Recording
from recordings.models.think_aloud import ThinkAloud
from recordings.models.utterances import Utterance

__all__ = [
    "Chunk",
    "Coder",
    "Coding",
    "Factor",
    "Job",
    "Part",
    "Polarity",
    "Recording",
    "Suggestion",
    "Tag",
    "ThinkAloud",
    "Utterance",
]
