"""Takes what a judge's browser records, a chunk at a time, in any order and any number of times."""

import hashlib
import io
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, QuerySet, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from botprize.base.errors import InputError, StudyError
from judging.domain import actors, audit
from judging.domain.participants import consent
from judging.models import Assignment, Ballot, Recorded, Round
from recordings import job_kinds
from recordings.jobs import job_queue
from recordings.media.limits import MAX_MEDIA_BYTES
from recordings.models import Chunk, Part, Recording, ThinkAloud
from recordings.storage import media_files
from recordings.think_aloud.domain import think_aloud_settings

MAX_CHUNK_BYTES = 2 * 10**6
MAX_CHUNKS = 20_000
MAX_PARTS = 200
#: A part that starts further than this from a recording's start begins a new recording, so that none passes the limit
#: on length.
SAME_SITTING = timedelta(hours=2)
#: Seconds to wait for another chunk before transcribing: briefly if the judge has stopped recording, and longer if not.
PAUSE_AFTER_STOP, PAUSE_AFTER_SILENCE = 3, 60


@dataclass(frozen=True)
class Delivery:
    part: str
    track: str
    #: When the part began, by the server's clock.
    started_at: datetime
    number: int
    is_last: bool
    content: bytes


def receive_chunk(assignment: Assignment, delivery: Delivery) -> None:
    """Store the chunk durably. It is accepted after the ballot and the round's close, as the network may be slow."""
    digest = hashlib.sha256(delivery.content).hexdigest()
    if _is_repeat(assignment, delivery, digest):
        return
    with media_files.saved(io.BytesIO(delivery.content)) as name, transaction.atomic():
        Assignment.objects.select_for_update().get(pk=assignment.pk)
        if _is_repeat(assignment, delivery, digest):
            media_files.discard(name)
            return
        judge, what = assignment.judge, Recorded.SCREEN if delivery.track == Part.Track.SCREEN else Recorded.VOICE
        if not consent.may_record(judge, what) or think_aloud_settings.audio_has_expired(judge.study_id):
            raise StudyError(_("You have not agreed to be recorded, or this study no longer keeps audio."))
        part = _parts(assignment).filter(key=delivery.part).first() or _start_part(assignment, delivery)
        _check_room(assignment, delivery)
        Chunk.objects.create(part=part, number=delivery.number, file=name, size=len(delivery.content), sha256=digest)
        Recording.objects.filter(pk=part.recording_id).update(heard_at=timezone.now())
        if delivery.is_last:
            part.chunk_count = delivery.number + 1
            part.save(update_fields=["chunk_count"])
        speaking = part.recording.parts.filter(track=Part.Track.MICROPHONE).last()
        pause = PAUSE_AFTER_STOP if speaking and speaking.chunk_count else PAUSE_AFTER_SILENCE
        job_queue.request(
            job_kinds.TRANSCRIBE, part.recording_id, study_id=assignment.judge.study_id, delay=pause, restart=True
        )


def is_over(assignment: Assignment) -> bool:
    """Whether a recorder should stop, because the round has closed or the ballot has come from another device."""
    has_closed = Round.objects.filter(matches=assignment.match_id, state=Round.State.CLOSED).exists()
    return has_closed or assignment.ballots.filter(state=Ballot.State.CURRENT).exists()


def _parts(assignment: Assignment) -> QuerySet[Part]:
    return Part.objects.filter(recording__assignment=assignment, recording__origin=Recording.Origin.BROWSER)


def _is_repeat(assignment: Assignment, delivery: Delivery, digest: str) -> bool:
    stored = Chunk.objects.filter(part__in=_parts(assignment).filter(key=delivery.part), number=delivery.number).first()
    if stored and stored.sha256 != digest:
        raise StudyError(_("A different piece of the recording is already stored under this number."))
    return stored is not None


def _check_room(assignment: Assignment, delivery: Delivery) -> None:
    used = Chunk.objects.filter(part__in=_parts(assignment)).aggregate(size=Sum("size", default=0))["size"]
    if used + len(delivery.content) > MAX_MEDIA_BYTES:
        raise InputError(_("This match's recording has reached its limit of size. Please tell the organiser."))


def _start_part(assignment: Assignment, delivery: Delivery) -> Part:
    study_id = assignment.judge.study_id
    is_asked_for = ThinkAloud.objects.filter(study=study_id).exclude(capture=ThinkAloud.Capture.OFF).exists()
    if not is_asked_for:
        raise StudyError(_("This study does not record."))
    if Round.objects.filter(matches=assignment.match_id, state=Round.State.WAITING).exists():
        raise StudyError(_("This match has not started."))
    if _parts(assignment).count() >= MAX_PARTS:
        raise InputError(_("Recording has been restarted too many times. Please tell the organiser."))
    started_at = min(delivery.started_at, timezone.now())
    recording = _timeline_for(assignment, started_at)
    part = Part.objects.create(
        recording=recording,
        key=delivery.part,
        track=delivery.track,
        offset_ms=_milliseconds(started_at - recording.started_at),
        has_picture=delivery.track == Part.Track.SCREEN,
    )
    audit.record("recording.started", recording, study_id=study_id, by=actors.for_judge(assignment.judge), part=part.pk)
    return part


def _timeline_for(assignment: Assignment, started_at: datetime) -> Recording:
    fields = {"assignment": assignment, "origin": Recording.Origin.BROWSER, "study_id": assignment.judge.study_id}
    sitting = (started_at - SAME_SITTING, started_at + SAME_SITTING)
    recording = Recording.objects.select_for_update().filter(started_at__range=sitting, **fields).first()
    if recording is None:
        return Recording.objects.create(started_at=started_at, **fields)
    if (lead := _milliseconds(recording.started_at - started_at)) > 0:
        # This part began before the recording's start, so the timeline's zero and every other part are shifted.
        recording.parts.update(offset_ms=F("offset_ms") + lead)
        recording.utterances.update(start_ms=F("start_ms") + lead, end_ms=F("end_ms") + lead, version=F("version") + 1)
        recording.started_at = started_at
        recording.save(update_fields=["started_at"])
    return recording


def _milliseconds(span: timedelta) -> int:
    return round(span / timedelta(milliseconds=1))
