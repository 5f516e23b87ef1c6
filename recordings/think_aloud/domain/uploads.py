"""Takes organisers' files: audio, video and transcripts. What a file is comes from its bytes."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, BinaryIO, cast

from django.core.files import File
from django.db import transaction

from botprize.base.errors import InputError, StudyError
from judging.domain import audit, studies
from judging.domain.actors import Actor
from judging.models import Assignment, Study
from recordings import job_kinds
from recordings.coding.domain import suggestions
from recordings.jobs import job_queue
from recordings.media import limits
from recordings.models import Chunk, Part, Recording
from recordings.speech import subtitles
from recordings.speech.transcript import Utterance
from recordings.storage import media_files
from recordings.think_aloud.domain import overlaps, recordings, speakers, think_aloud_settings, transcripts

MAX_FILES = 100
_ADVICE = (
    "Use a whole sound or video file, or a transcript as WebVTT, SRT or plain text with a time such as 0:15 "
    "before each turn."
)


@dataclass(frozen=True)
class Checked:
    name: str
    size: int
    sha256: str
    suffix: str
    has_picture: bool = False
    #: None for media.
    cues: Sequence[Utterance] | None = None


def add_recordings(
    study: Study, files: Sequence[File[Any]], assignment: Assignment | None = None, *, by: Actor
) -> list[Recording]:
    """Keep all of the files or none, and queue them for transcribing."""
    if not 1 <= len(files) <= MAX_FILES:
        raise InputError(f"Choose from 1 to {MAX_FILES} files.")
    roster = list(speakers.roster_names(study))
    checked = [_check(file, roster) for file in files]
    with ExitStack() as stack:
        names = [stack.enter_context(media_files.saved(f, c.suffix)) for f, c in zip(files, checked, strict=True)]
        with transaction.atomic():
            studies.lock(study)
            if think_aloud_settings.audio_has_expired(study.pk) and any(upload.cues is None for upload in checked):
                raise StudyError(
                    "This study's audio has expired. To upload more, choose a later day under “Erasing the sound”."
                )
            if assignment:
                recordings.require_tiable(study, assignment)
            return [_store(study, assignment, *upload, by=by) for upload in zip(checked, names, strict=True)]


def _check(file: File[Any], roster: list[str]) -> Checked:
    name = file.name or "The file"
    if file.size > limits.MAX_MEDIA_BYTES:
        raise InputError(f"{name} is over the limit of {limits.MAX_MEDIA_BYTES / 10**9:g} GB. Save its sound alone.")
    opening = file.read(limits.MAX_SUBTITLE_BYTES + 1)
    if subtitles.is_transcript(opening):
        cues = subtitles.read_subtitles(opening, name, roster)
        return Checked(name, file.size, media_files.digest(file), ".txt", cues=cues)
    from recordings.media.probing import probe

    found = probe(cast(BinaryIO, file), name, _ADVICE)
    return Checked(name, file.size, media_files.digest(file), found.suffix, found.has_video)


def _store(study: Study, assignment: Assignment | None, upload: Checked, stored_as: str, *, by: Actor) -> Recording:
    if duplicate := study.recordings.filter(assignment=assignment, parts__chunks__sha256=upload.sha256).first():
        raise InputError(
            f"{upload.name} is the same file as {duplicate.file_name or duplicate}, which is already here."
        )
    origin = Recording.Origin.UPLOAD if upload.cues is None else Recording.Origin.TRANSCRIPT
    recording = Recording.objects.create(study=study, assignment=assignment, origin=origin, file_name=upload.name)
    part = Part.objects.create(
        recording=recording, key="file", track=Part.Track.FILE, chunk_count=1, has_picture=upload.has_picture
    )
    Chunk.objects.create(part=part, number=0, file=stored_as, size=upload.size, sha256=upload.sha256)
    if upload.cues is None:
        job_queue.request(job_kinds.TRANSCRIBE, recording.pk, study_id=study.pk)
    else:
        transcripts.replace_untouched(recording, upload.cues)
        speakers.guess_judge(recording)
        recording.duration_ms = max((cue.end_ms for cue in upload.cues), default=0)
        recording.save(update_fields=["duration_ms"])
        suggestions.request_suggestions(study.pk)
    audit.record("recording.uploaded", recording, study_id=study.pk, by=by)
    if assignment:
        overlaps.join_if_unambiguous(recording, by=by)
    return recording
