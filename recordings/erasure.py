"""Erasing and exporting what the `recordings` app holds about one person, and erasing audio when it expires."""

from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet

from judging.domain import audit
from judging.domain.actors import Actor
from judging.domain.participants.erasure import lock_rows
from judging.models import Participant, Study
from recordings import job_kinds
from recordings.coding.domain import tag_outcomes
from recordings.jobs import file_requests, job_queue
from recordings.jobs.job_queue import Lease
from recordings.models import (
    Chunk,
    Clip,
    Footage,
    GameLog,
    Job,
    Mark,
    PanelId,
    Part,
    Recording,
    Utterance,
    Viewer,
    Viewing,
)
from recordings.storage import media_files
from recordings.think_aloud.domain import think_aloud_settings

EXPIRY = Actor("expiry", organises=False)


def erase(person: Participant) -> None:
    erase_recordings(Recording.objects.filter(assignment__judge=person))
    erase_videos(Clip.objects.filter(match__seats__player=person))
    Viewer.objects.filter(participant=person).delete()
    file_requests.discard_copies_of(person.study)


def erase_recordings(recordings: QuerySet[Recording]) -> None:
    # Coders and the worker lock a recording before they add to it, and the worker does so before it locks its job.
    lock_rows(recordings)
    erase_videos(Clip.objects.filter(part__recording__in=recordings))
    Job.objects.filter(kind=job_kinds.TRANSCRIBE, subject_id__in=recordings.values("pk")).delete()
    recordings.delete()


def own_parts(person: Participant) -> QuerySet[Part]:
    return Part.objects.filter(recording__assignment__judge=person, chunks__isnull=False).distinct()


def own_data(person: Participant) -> dict[str, Any]:
    said = Utterance.objects.filter(recording__assignment__judge=person).order_by("recording", "start_ms")
    viewings = Viewing.objects.filter(viewer__participant=person)
    return {
        "transcripts": [
            {
                "recording": utterance.recording.key,
                "start_ms": utterance.start_ms,
                "end_ms": utterance.end_ms,
                "text": utterance.text,
                "tags": [label._asdict() | {"status": status} for label, status in tag_outcomes.outcome(utterance)],
            }
            for utterance in tag_outcomes.with_labels(said.select_related("recording"))
        ],
        "clips": list(
            # The id is that of the viewer's own ballot, which for a trial says nothing about its clips.
            viewings.values(
                "state",
                "given_at",
                "answered_at",
                "watched_ms",
                "confidence",
                clip__match__key=F("assignment__match__key"),
            )
        ),
        "marks": list(
            Mark.objects.filter(viewing__in=viewings).values(
                "viewing__clip__match__key", "at_ms", "polarity", "factor__name", "note"
            )
        ),
        "panel": list(PanelId.objects.filter(viewer__participant=person).values("person", "panel_study", "session")),
    }


def expire_audio(study: Study, lease: Lease) -> None:
    """Erase the sound and picture of every recording, one a transaction. Transcripts and tags stay."""
    if (
        not think_aloud_settings.audio_has_expired(study.pk)
        and think_aloud_settings.settings_of(study).audio_expires_on
    ):
        # The study's time zone has changed since this was planned.
        job_queue.request(job_kinds.EXPIRE_AUDIO, study.pk, study_id=study.pk, delay=3600)
    with_sound = study.recordings.filter(origin__in=[Recording.Origin.BROWSER, Recording.Origin.UPLOAD])
    for pk in with_sound.values_list("pk", flat=True):
        with transaction.atomic():
            recording = Recording.objects.select_for_update().filter(pk=pk).first()
            lease.renew()
            if not think_aloud_settings.audio_has_expired(study.pk):
                return
            if recording is None:
                continue
            Job.objects.filter(kind=job_kinds.TRANSCRIBE, subject_id=recording.pk).delete()
            for name in recording.audio.name, *recording.parts.values_list("picture", flat=True):
                media_files.discard(name)
            Chunk.objects.filter(part__recording=recording).delete()
            file_requests.discard_copies_of(study)
            recording.parts.update(picture="", picture_ms=0)
            Recording.objects.filter(pk=recording.pk).update(audio="", peaks=[], problems=["Its sound has expired."])
            audit.record("recording.expired", recording, study_id=study.pk, by=EXPIRY)


def erase_videos(shown: QuerySet[Clip]) -> None:
    """Erase the clips' videos. Their rows stay, since viewers' votes and marks refer to them."""
    # The worker may be storing a video just now, whose name must not be missed.
    lock_rows(shown)
    clips = list(shown.distinct())
    for clip in clips:
        media_files.discard(clip.video.name)
        media_files.discard(clip.lost_video.name)
    ids = [clip.pk for clip in clips]
    Job.objects.filter(kind=job_kinds.ENCODE_CLIP, subject_id__in=ids).update(
        state=Job.State.CANCELLED, due_at=None, error=""
    )
    Clip.objects.filter(pk__in=ids).update(video="", lost_video="", footage=None, part=None, is_retired=True)
    GameLog.objects.filter(match__clip__in=ids).delete()
    Footage.objects.filter(pk__in=[clip.footage_id for clip in clips], for_cutting=False, clips=None).delete()
