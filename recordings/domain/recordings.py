"""What an organiser does with a recording once it is there."""

import re
from collections.abc import Iterable

from django.db import transaction
from django.db.models import Q, QuerySet

from judging.domain import audit, consent, exclusions
from judging.domain.actors import Actor
from judging.domain.ballots import aliases_of
from judging.errors import InputError, StudyError
from judging.models import Assignment, Study
from recordings.domain import jobs, suggestions
from recordings.models import Job, Recording, Tag


def lock(recording: Recording) -> None:
    """Reload the recording, and hold off other changes to it and its transcript until the transaction ends."""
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
        raise StudyError(f"“{assignment.judge.name}” has not agreed to be recorded.")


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
    lock(recording)
    if not recording.file_name:
        raise StudyError("What came from a judge's page stays with that judge and match.")
    require_tiable(recording.study, assignment)
    recording.assignment = assignment
    tags = Tag.objects.filter(coding__utterance__recording=recording, coding__current=True)
    if stray := tags.exclude(target__in=["", *aliases_of(assignment)]).first():
        raise StudyError(f"The recording has tags on “{stray.target}”, who is not an opponent in that match.")
    recording.save(update_fields=["assignment"])
    suggestions.request_suggestions(recording.study_id)
    audit.record("recording.tied", recording, study_id=recording.study_id, by=by, assignment=assignment.pk)


@transaction.atomic
def transcribe_again(recording: Recording, *, by: Actor) -> None:
    if recording.origin in (Recording.Origin.TRANSCRIPT, Recording.Origin.REASON):
        raise StudyError("This is text, and has no sound to transcribe.")
    if not recording.parts.filter(chunks__isnull=False).exists():
        raise StudyError("Its sound has expired.")
    jobs.request(Job.Kind.TRANSCRIBE, recording.pk, study_id=recording.study_id, restart=True)
    audit.record("recording.queued", recording, study_id=recording.study_id, by=by)


@transaction.atomic
def exclude(recording: Recording, reason: str, *, by: Actor) -> None:
    Recording.objects.filter(pk=recording.pk).update(excluded_because=exclusions.required(reason))
    audit.record("recording.excluded", recording, study_id=recording.study_id, by=by)


@transaction.atomic
def restore(recording: Recording, *, by: Actor) -> None:
    Recording.objects.filter(pk=recording.pk).update(excluded_because="")
    audit.record("recording.restored", recording, study_id=recording.study_id, by=by)


@transaction.atomic
def delete_upload(recording: Recording, *, by: Actor) -> None:
    """Take back an upload. What exists nowhere else, a browser's recording or a person's review, is only excluded."""
    lock(recording)
    reviewed = recording.utterances.filter(Q(edited=True) | Q(codings__isnull=False)).exists()
    if reviewed or not recording.file_name or recording.parts.filter(clips__isnull=False).exists():
        raise StudyError(
            "Only an upload that nobody has reviewed or cut clips from can be deleted. Exclude this one instead."
        )
    audit.record("recording.deleted", recording, study_id=recording.study_id, by=by)
    Job.objects.filter(kind=Job.Kind.TRANSCRIBE, subject_id=recording.pk).delete()
    recording.delete()
