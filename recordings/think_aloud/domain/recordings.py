"""An organiser's actions on a stored recording: tying it to a match, transcribing, excluding and deleting."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from botprize.base.errors import InputError, StudyError
from judging.domain import audit, studies
from judging.domain.actors import Actor
from judging.domain.participants import consent
from judging.domain.voting import exclusions
from judging.domain.voting.ballots import aliases_of
from judging.models import Assignment, Study
from recordings import job_kinds
from recordings.coding.domain import suggestions
from recordings.jobs import job_queue
from recordings.models import Job, Recording, Tag
from recordings.speech.settings import Settings, language_code
from recordings.think_aloud.domain import overlaps, recording_states, speakers, think_aloud_settings


def lock(recording: Recording) -> None:
    """Reload the recording, and hold off other changes to it and its transcript until the transaction ends."""
    with studies.unless_gone(recording_states.GONE):
        recording.refresh_from_db(from_queryset=Recording.objects.select_for_update())


def tiable_assignments(study: Study) -> QuerySet[Assignment]:
    """Each judge's matches in the released schedule. Only there does an alias stand for one player for good."""
    return (
        Assignment.objects.filter(match__round__study=study, match__study__released_at__isnull=False)
        .select_related("judge", "match__round")
        .order_by("judge_id", "match__round__number")
    )


def require_tiable(study: Study, assignment: Assignment) -> None:
    if not tiable_assignments(study).filter(pk=assignment.pk).exists():
        raise InputError("That match is not in this study's released schedule.")
    if not consent.may_record(assignment.judge):
        raise StudyError(
            f"“{assignment.judge.name}” has not agreed to be recorded. If judges were not asked, say on the Consent "
            "page what you record with your own equipment, and have them open their links."
        )


def find_assignment(study: Study, judge: str, match: str) -> Assignment:
    found = tiable_assignments(study).filter(judge__name=judge, match__key=match).first()
    if found is None:
        raise InputError(f"“{judge}” does not judge a match “{match}” in the released schedule of {study.slug}.")
    return found


def guess_assignment(file_name: str, assignments: Iterable[Assignment]) -> Assignment | None:
    """The one assignment whose judge and round a name such as "Judge 3 round 2.wav" gives, in that order."""
    words = _words(file_name.rpartition(".")[0] or file_name)
    fitting = [
        assignment
        for assignment in assignments
        if assignment.match.round
        and re.search(rf"\b{re.escape(_words(assignment.judge.name))} \D*\b{assignment.match.round.number}\b", words)
    ]
    return fitting[0] if len(fitting) == 1 else None


def _words(text: str) -> str:
    return " ".join(word.lstrip("0") or "0" for word in re.findall(r"\d+|[^\W\d_]+", text.casefold()))


@transaction.atomic
def tie(recording: Recording, assignment: Assignment, *, by: Actor) -> None:
    """Give an upload its judge and match. A transcript and the sound that is joined to it move together."""
    studies.lock(recording.study)
    lock(recording)
    recording_states.require("tie", recording)
    require_tiable(recording.study, assignment)
    if (before := recording.assignment) == assignment:
        return
    text = recording.joined_to or recording
    lock(text)
    moving = list({text, text.playable})
    tags = Tag.objects.filter(coding__utterance__recording__in=moving, coding__current=True)
    if stray := tags.exclude(target__in=["", *aliases_of(assignment)]).first():
        raise StudyError(f"The recording has tags on “{stray.target}”, who is not an opponent in that match.")
    Recording.objects.filter(pk__in=[each.pk for each in moving]).update(assignment=assignment, is_distinct_part=False)
    recording.assignment = text.assignment = assignment
    if before is None or before.judge_id != assignment.judge_id:
        speakers.guess_judge(text)
    suggestions.request_suggestions(recording.study_id)
    audit.record("recording.tied", recording, study_id=recording.study_id, by=by, assignment=assignment.pk)
    overlaps.join_if_unambiguous(recording, by=by)


@transaction.atomic
def transcribe_again(recording: Recording, choices: Mapping[str, Any] | None = None, *, by: Actor) -> None:
    """Queue the recording again. For audio that is joined to a transcript, only the playback copy is remade.

    `choices` may set its `sound_track` and `language`, which hold until they are set again. None and "" undo them.
    """
    lock(recording)
    track = (choices or {}).get("sound_track", recording.chosen_sound_track)
    language = language_code((choices or {}).get("language", recording.chosen_language))
    keeps_copy = recording.has_stored_audio and track == recording.chosen_sound_track
    recording_states.require("decode" if recording.joined_to_id and not keeps_copy else "transcribe", recording)
    if track is not None and not 1 <= track <= recording.sound_track_count:
        raise InputError(f"{recording} has no sound track {track}. It has {recording.sound_track_count}.")
    # Constructing this refuses a language that the model lacks.
    Settings(model=think_aloud_settings.settings_of(recording.study).model or "small", language=language)
    Recording.objects.filter(pk=recording.pk).update(chosen_sound_track=track, chosen_language=language)
    job_queue.request(job_kinds.TRANSCRIBE, recording.pk, study_id=recording.study_id, restart=True)
    audit.record("recording.queued", recording, study_id=recording.study_id, by=by)


@transaction.atomic
def exclude(recording: Recording, reason: str, *, by: Actor) -> None:
    lock(recording)
    recording_states.require("exclude", recording)
    Recording.objects.filter(pk=recording.pk).update(excluded_because=exclusions.required(reason))
    audit.record("recording.excluded", recording, study_id=recording.study_id, by=by)


@transaction.atomic
def restore(recording: Recording, *, by: Actor) -> None:
    lock(recording)
    recording_states.require("restore", recording)
    Recording.objects.filter(pk=recording.pk).update(excluded_because="", is_distinct_part=False)
    audit.record("recording.restored", recording, study_id=recording.study_id, by=by)


@transaction.atomic
def delete_upload(recording: Recording, *, by: Actor) -> None:
    """Delete an upload. A browser's recording or a coded one exists nowhere else, so it can only be excluded."""
    studies.lock(recording.study)
    lock(recording)
    recording_states.require("delete", recording)
    if recording.playable != recording:
        overlaps.separate(recording.playable, by=by)
    audit.record("recording.deleted", recording, study_id=recording.study_id, by=by)
    Job.objects.filter(kind=job_kinds.TRANSCRIBE, subject_id=recording.pk).delete()
    recording.delete()
