"""What an organiser can do with a recording. An action must be allowed by each table that lists it."""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef, Q, QuerySet

from judging.domain.lifecycle import Lifecycle
from recordings.models import Chunk, Clip, Recording, Utterance

GONE = "This recording has just been deleted, or erased as its speaker withdrew."
STANDING = Lifecycle(
    actions={
        "exclude": ("live",),
        "restore": ("excluded",),
        "join": ("live",),
        "separate": ("joined",),
        "transcribe": ("live", "excluded"),
        "review": ("live", "excluded"),
    },
    refusals={
        "live": "{name} is neither excluded nor joined to a transcript now.",
        "excluded": "{name} has been excluded. Choose “Count again” first if it should count.",
        "joined": "{name} is now just the sound of a transcript. Work on that transcript, or separate the two first.",
    },
)
CONTENT = Lifecycle(
    actions={"transcribe": ("sound",), "decode": ("sound",), "join": ("sound",)},
    refusals={"text": "This is text, and has no sound.", "expired": "Its sound has expired."},
)
SOURCE = Lifecycle(
    actions={
        "tie": ("unused upload", "used upload"),
        "join": ("unused upload", "used upload"),
        "delete": ("unused upload",),
    },
    refusals={
        "page": "What came from a judge's page stays as it is, with that judge and match. You can exclude it.",
        "used upload": "Only an upload that nobody has reviewed or cut clips from can be deleted. Exclude it instead.",
    },
)
_ACTIONS = frozenset({*STANDING.actions, *CONTENT.actions, *SOURCE.actions})


def with_state(recordings: QuerySet[Recording]) -> QuerySet[Recording]:
    """Load what `allowed` reads."""
    worked_on = Utterance.objects.filter(Q(edited=True) | Q(codings__isnull=False), recording=OuterRef("pk"))
    return recordings.annotate(  # type: ignore[no-redef]
        has_original=Exists(Chunk.objects.filter(part__recording=OuterRef("pk"))),
        is_worked_on=Exists(worked_on),
        has_clips=Exists(Clip.objects.filter(part__recording=OuterRef("pk"))),
    )


def allowed(recording: Recording) -> frozenset[str]:
    ruled_out = (table.actions.keys() - table.allowed(state) for table, state in _states(recording))
    return _ACTIONS.difference(*ruled_out)


def require(action: str, recording: Recording) -> None:
    """The caller holds the recording's lock."""
    for table, state in _states(with_state(Recording.objects.defer("peaks")).get(pk=recording.pk)):
        if action in table.actions:
            table.require(action, state, name=recording)


def _states(recording: Recording) -> Iterator[tuple[Lifecycle[str], str]]:
    is_text = recording.origin in (Recording.Origin.TRANSCRIPT, Recording.Origin.REASON)
    is_used = recording.is_worked_on or recording.has_clips
    yield STANDING, "joined" if recording.joined_to_id else "excluded" if recording.excluded_because else "live"
    yield CONTENT, "text" if is_text else "sound" if recording.has_original else "expired"
    yield SOURCE, "page" if not recording.file_name else "used upload" if is_used else "unused upload"
