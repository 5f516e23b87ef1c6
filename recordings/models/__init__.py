from recordings.models.clips import Clip, Footage, GameLog
from recordings.models.codes import Coding, Factor, Polarity, Suggestion, Tag
from recordings.models.crowds import Arrival, Asking, Crowd, Flag, Mark, PanelId, Viewer, Viewing
from recordings.models.file_requests import FileRequest
from recordings.models.jobs import Job
from recordings.models.recording_numbers import RecordingNumber
from recordings.models.recordings import Chunk, Part, Recording
from recordings.models.think_aloud import ThinkAloud
from recordings.models.trials import ListedPlayer, TrialClip
from recordings.models.utterances import Utterance

#: The name under which earlier releases offered the model.
Order = FileRequest

__all__ = [
    "Arrival",
    "Asking",
    "Chunk",
    "Clip",
    "Coding",
    "Crowd",
    "Factor",
    "FileRequest",
    "Flag",
    "Footage",
    "GameLog",
    "Job",
    "ListedPlayer",
    "Mark",
    "Order",
    "PanelId",
    "Part",
    "Polarity",
    "Recording",
    "RecordingNumber",
    "Suggestion",
    "Tag",
    "ThinkAloud",
    "TrialClip",
    "Utterance",
    "Viewer",
    "Viewing",
]
