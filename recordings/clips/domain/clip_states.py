"""Each clip's state, and what an organiser may do with it in that state."""

from enum import StrEnum

from django.db.models import Exists, OuterRef, Q, QuerySet

from judging.domain.lifecycle import Lifecycle
from judging.models import Study
from recordings import job_kinds
from recordings.models import Clip, Job


class State(StrEnum):
    BEING_MADE = "being made"
    FAILED = "failed"
    READY = "ready"
    #: A viewer has been given it, so it must stay as they saw it.
    SHOWN = "shown"
    #: It was shown, and then its video went missing from the server.
    BEING_REMADE = "being made again"
    LOST = "lost"
    RETIRED = "retired"
    RETIRED_UNSEEN = "retired unseen"
    #: A withdrawal has taken its video and its source.
    ERASED = "erased"
    ERASED_UNSEEN = "erased unseen"


_CHANGEABLE = (State.BEING_MADE, State.FAILED, State.READY, State.RETIRED_UNSEEN)
_ERASED = "The video of this clip was erased when someone withdrew."
LIFECYCLE = Lifecycle[State](
    actions={
        "change": _CHANGEABLE,
        "retry": [State.FAILED, State.LOST],
        "retire": [State.BEING_MADE, State.FAILED, State.READY, State.SHOWN, State.BEING_REMADE, State.LOST],
        "show_again": [State.RETIRED, State.RETIRED_UNSEEN],
        "delete": [*_CHANGEABLE, State.ERASED_UNSEEN],
    },
    refusals={
        State.BEING_MADE: "This clip is already being made, and is not retired.",
        State.FAILED: "This clip is not retired, but its video could not be made. Try again, or delete it.",
        State.READY: "This clip is already made, and ready to be shown.",
        State.SHOWN: "Viewers are being shown this clip, so it cannot change. You can retire it and add another.",
        State.BEING_REMADE: "The video of this clip is being made again. Viewers were shown it, so it cannot change.",
        State.LOST: "The video of this clip is missing, and viewers were shown it. Try again, or retire it.",
        State.RETIRED: "This clip is already retired. Viewers were shown it, so it cannot change.",
        State.RETIRED_UNSEEN: "This clip is already retired.",
        State.ERASED: _ERASED,
        State.ERASED_UNSEEN: _ERASED,
    },
)
_HAS_WORK_PENDING = Exists(
    Job.objects.filter(
        kind=job_kinds.ENCODE_CLIP, subject_id=OuterRef("pk"), state__in=[Job.State.WAITING, Job.State.RUNNING]
    )
)
#: The clips of all studies that a viewer can be owed: those that are ready, and those that are being made.
ON_OFFER = Clip.objects.filter(~Q(video="") | Q(_HAS_WORK_PENDING), is_retired=False)


def state_of(clip: Clip) -> State:
    is_seen = clip.viewings.exists() or clip.trial_clips.exists()
    if clip.is_retired and not (clip.footage_id or clip.part_id):
        return State.ERASED if is_seen else State.ERASED_UNSEEN
    if clip.is_retired:
        return State.RETIRED if is_seen else State.RETIRED_UNSEEN
    if clip.video:
        return State.SHOWN if is_seen else State.READY
    if Clip.objects.filter(_HAS_WORK_PENDING, pk=clip.pk).exists():
        return State.BEING_REMADE if is_seen else State.BEING_MADE
    return State.LOST if is_seen else State.FAILED


def being_made(study: Study) -> QuerySet[Clip]:
    return ON_OFFER.filter(match__study=study, video="")
