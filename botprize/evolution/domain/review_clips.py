"""Stores and encodes the clips of individuals that the expert watches at a review."""

from tempfile import TemporaryFile
from typing import Any, BinaryIO, cast

from django.core.files import File
from django.db import transaction

from botprize.base.errors import InputError
from botprize.base.progress import Progress
from botprize.evolution import job_kinds
from botprize.evolution.domain import matches, reviews, runs
from botprize.evolution.models import Individual, Match, Run, Stage
from judging.domain import audit
from judging.domain.actors import Actor
from recordings.jobs import job_queue
from recordings.jobs.job_queue import Lease
from recordings.models import Job
from recordings.storage import media_files
from recordings.video.settings import MAX_CLIP_SECONDS, Edit, Format


def clips_wanted(run: Run) -> list[Individual]:
    """Those whose first match should be played again for a clip. A match against an opponent would not be the same."""
    if run.opponent:
        return []
    wanted = dict.fromkeys([*reviews.shown_at_review(run), runs.first_best(run)])
    return [each for each in wanted if each and not each.clip_file]


def is_to_be_filmed(match: Match) -> bool:
    """Whether to film a match against an opponent as it is played, because the expert or a study may need the clip."""
    individual, run = match.individual, match.individual.run
    if not run.opponent or match.stage == Stage.MEASUREMENT or individual.clip_file:
        return False
    if match.stage == Stage.PLAY_OFF or not run.replays_kept:
        return True
    is_last_chance = match.generation == run.last_generation and not run.play_off_matches
    return match.generation in (1, runs.next_review(run)) or is_last_chance


def attach_clip(individual: Individual, file: File[Any], *, match_id: int | None = None, by: Actor) -> None:
    """Store an individual's footage and queue its encoding. A playable clip is never replaced: marks refer to it."""
    from recordings.video.clips import probe_video

    match = None if match_id is None else matches.find(individual, match_id)
    if match and not match.result:
        raise InputError(f"Match {match.pk} has no result yet. Send that before its clip.")
    found = probe_video(cast(BinaryIO, file), file.name or "The file")
    if (found.duration_ms or 0) > MAX_CLIP_SECONDS * 1000:
        raise InputError(f"{file.name} is over a clip's limit of {MAX_CLIP_SECONDS // 60} minutes. Send a part of it.")
    with media_files.saved(file, found.suffix) as name, transaction.atomic():
        individual.refresh_from_db(from_queryset=Individual.objects.select_for_update(no_key=True))
        if individual.video and individual.clip_file:
            media_files.discard(name)
            return
        media_files.discard(individual.footage.name)
        Individual.objects.filter(pk=individual.pk).update(footage=name, video="", video_ms=0, filmed_match=match)
        job_queue.request(job_kinds.REVIEW_CLIP, individual.pk, study_id=None, restart=True)
        audit.record("individual.filmed", individual, study_id=None, by=by)
    individual.refresh_from_db()


def clip_job(individual: Individual) -> Job | None:
    return Job.objects.filter(kind=job_kinds.REVIEW_CLIP, subject_id=individual.pk).first()


def remake_lost_video(individual: Individual) -> None:
    """Have the worker make the video again, if it has gone from the server and its footage has not."""
    if not individual.video or individual.has_video or not individual.clip_file:
        return
    job = clip_job(individual)
    # A job that failed for another reason would only fail again.
    if job is None or job.state == Job.State.DONE or job.error == media_files.MISSING:
        job_queue.request(job_kinds.REVIEW_CLIP, individual.pk, study_id=None)


def make_video(individual: Individual, lease: Lease, progress: Progress) -> None:
    from recordings.video.clips import encode_clip

    with individual.footage.open("rb") as source, TemporaryFile() as video:
        length = encode_clip(cast(BinaryIO, source), video, "The clip", Format(height=480), Edit(), progress)
        with media_files.saved(video, ".mp4") as name, transaction.atomic():
            stored = Individual.objects.select_for_update(no_key=True).filter(pk=individual.pk).first()
            lease.renew()
            media_files.discard(stored.video.name if stored else None)
            Individual.objects.filter(pk=individual.pk).update(video=name, video_ms=length)
