"""Files that the worker makes or reads for one person. They are only copies, so they are deleted after a day."""

from collections.abc import Iterable, Mapping
from datetime import timedelta
from typing import IO, Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet

from botprize.base.errors import StudyError
from judging.domain import actors
from judging.domain.access import rights
from judging.domain.access.rights import Right
from judging.domain.actors import Actor
from judging.models import Study
from recordings import job_kinds
from recordings.jobs import job_queue, registry
from recordings.jobs.job_queue import Lease
from recordings.models import FileRequest, Job
from recordings.storage import media_files

KEPT_FOR = timedelta(days=1)
MAX_PENDING = 5
#: The key in `details` of the other studies that a file is made from. Their rules hold for it as its own study's do.
FURTHER_STUDIES = "further_studies"


def further_studies(studies: Iterable[Study]) -> dict[str, dict[str, int]]:
    """The `details` that name these studies. SQLite can search JSON for a key, but not for a member of a list."""
    return {FURTHER_STUDIES: {_key_of(study): place for place, study in enumerate(studies)}}


def _key_of(study: Study) -> str:
    return f"study_{study.pk}"


@transaction.atomic
def submit(file_request: FileRequest) -> FileRequest:
    """Queue a file request. If its owner is still waiting for an identical one, return that instead."""
    unfinished = _jobs().filter(state__in=[Job.State.WAITING, Job.State.RUNNING])
    pending = FileRequest.objects.filter(
        owner=file_request.owner, pk__in=unfinished.exclude(kind=job_kinds.EXPIRE_FILE_REQUEST).values("subject_id")
    )
    asked = {name: getattr(file_request, name) for name in ("kind", "study", "details", "upload")}
    if duplicate := pending.filter(**asked).first():
        return duplicate
    if pending.count() >= MAX_PENDING:
        raise StudyError(f"You are already waiting for {MAX_PENDING} files. Ask again when one is ready.")
    file_request.save()
    study_id = file_request.study_id
    job_queue.request(file_request.kind, file_request.pk, study_id=study_id)
    job_queue.request(job_kinds.EXPIRE_FILE_REQUEST, file_request.pk, study_id=study_id, delay=KEPT_FOR.total_seconds())
    return file_request


def visible_to(user: User) -> QuerySet[FileRequest]:
    """Return the user's own file requests. Someone who has lost their role in a study loses its files too."""
    allowed, actor = Q(study=None), actors.for_user(user)
    for right in Right:
        allowed |= Q(right=right, study__in=rights.studies_of(actor, right))
    own = FileRequest.objects.filter(allowed, owner=user)
    lost = [
        each.pk
        for each in own.filter(details__has_key=FURTHER_STUDIES)
        if each.details[FURTHER_STUDIES].keys() - map(_key_of, rights.studies_of(actor, Right(each.right)))
    ]
    return own.exclude(pk__in=lost)


def copies_of(study: Study) -> QuerySet[FileRequest]:
    """Return the requests whose files are made from the study's data, which leaves out the uploads."""
    made_from = Q(study=study) | Q(**{f"details__{FURTHER_STUDIES}__has_key": _key_of(study)})
    return FileRequest.objects.filter(made_from).exclude(kind__in=registry.upload_kinds())


def job_of(file_request: FileRequest) -> Job | None:
    return Job.objects.filter(kind=file_request.kind, subject_id=file_request.pk).first()


def begin(lease: Lease) -> tuple[FileRequest, Actor]:
    """Return the job's file request and its owner, whose rights are checked again now that the work begins."""
    file_request = FileRequest.objects.filter(pk=lease.subject_id).first()
    if file_request is None or not visible_to(file_request.owner).filter(pk=file_request.pk).exists():
        raise StudyError("The person who asked for this may no longer have it.")
    return file_request, actors.for_user(file_request.owner)


def study_of(file_request: FileRequest) -> Study:
    return Study.objects.get(file_requests=file_request)


def studies_of(file_request: FileRequest) -> list[Study]:
    """Its own study, and then the further ones in their order."""
    places = file_request.details.get(FURTHER_STUDIES, {})
    further = (study for study in Study.objects.all() if _key_of(study) in places)
    return [study_of(file_request), *sorted(further, key=lambda study: places[_key_of(study)])]


def deliver(lease: Lease, content: IO[bytes], headers: Mapping[str, Any]) -> None:
    """Store the finished file, unless the worker has lost its lease meanwhile."""
    with media_files.saved(content) as name, transaction.atomic():
        lease.renew()
        file_request = FileRequest.objects.get(pk=lease.subject_id)
        media_files.discard(file_request.result.name)
        FileRequest.objects.filter(pk=file_request.pk).update(result=name, headers=headers)


def discard_copies_of(study: Study) -> None:
    """Call this when data are erased or consent is taken back, since a file that was made earlier still holds them."""
    discard(copies_of(study))


@transaction.atomic
def discard(file_requests: QuerySet[FileRequest]) -> None:
    # A worker that is making one of the files loses its lease with the job, and stores nothing.
    _jobs().filter(subject_id__in=file_requests.values("pk")).delete()
    file_requests.delete()


def _jobs() -> QuerySet[Job]:
    return Job.objects.filter(kind__in=registry.file_request_kinds())
