"""Adding, cutting and changing clips."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any, BinaryIO, cast

from django.core.files import File
from django.db import transaction
from django.db.models import Count, F, Min, QuerySet

from botprize.base.errors import InputError, StudyError
from judging.domain import audit, studies
from judging.domain.access import blinding
from judging.domain.actors import Actor
from judging.domain.participants import consent
from judging.domain.schedule import plans
from judging.models import Context, Match, Participant, Recorded, Role, Seat, Study
from recordings import job_kinds
from recordings.clips.domain import clip_states, crowds, lost_videos, masking
from recordings.clips.domain.viewers import counted_viewings
from recordings.jobs import job_queue
from recordings.models import Clip, Footage, Job, Part
from recordings.storage import media_files
from recordings.think_aloud.domain.uploads import MAX_FILES
from recordings.video.settings import MAX_CLIP_SECONDS

ALIAS = "The player"
MAX_CLIPS = 2_000
MAX_SCENE = 200


@dataclass(frozen=True)
class Subject:
    """Whom a clip shows, and what it is for."""

    player: Participant
    context: Context | None = None
    is_practice: bool = False
    scene: str = ""


def players_of(study: Study) -> QuerySet[Participant]:
    # Where there are live matches, the judges play too.
    roles = [Role.HUMAN, Role.BOT, *([Role.JUDGE] if study.protocol_spec.has_live_matches else [])]
    return plans.on_roster(study).filter(role__in=roles, withdrawn_at=None)


def find_subject(
    study: Study, player: str, context: str = "", *, is_practice: bool = False, scene: str = ""
) -> Subject:
    found = players_of(study).filter(name=player).first()
    if found is None:
        raise InputError(f"“{player}” is not a human or a bot on the roster of {study.slug}. Add them first.")
    named = plans.planned_contexts(study).filter(name=context).first()
    if context and named is None:
        raise InputError(f"The study has no context “{context}”. Add it first.")
    return Subject(found, named, is_practice, scene)


def ready_clips(study: Study) -> QuerySet[Clip]:
    return Clip.objects.filter(match__study=study, is_retired=False).exclude(video="")


def revealed_clips(study: Study, *, by: Actor) -> QuerySet[Clip]:
    """Clips with their `player`, the `votes` that count and how many viewers found them `unplayable`."""
    blinding.require_may_see_players(study, by=by)
    lost_videos.check_all(study)
    clip = "trial_clips__clip" if study.protocol_spec.has_trials else "clip"
    return (
        Clip.objects.filter(match__study=study)
        .select_related("match__context", "footage")
        .annotate(
            player=F("match__seats__player__name"),
            player_role=F("match__seats__player__role"),
            votes=counted_viewings.number_of(counted_viewings.counts(), per=clip),
            unplayable=counted_viewings.number_of(counted_viewings.SKIPPED, per=clip),
        )
        .order_by("pk")
    )


def names_of(study: Study, *, by: Actor) -> dict[int, str]:
    """Each clip's name by its id, such as "Zoë, clip 2" for the second of her clips."""
    blinding.require_may_see_players(study, by=by)
    names, counts = {}, Counter[str]()
    for pk, player in Clip.objects.filter(match__study=study).values_list("pk", "match__seats__player__name"):
        counts[player] += 1
        names[pk] = f"{player}, clip {counts[player]}"
    return names


def repeated_files(study: Study) -> list[str]:
    """The names of files that are in the study as more than one clip."""
    uploads = study.footage.filter(for_cutting=False, clips__is_retired=False).order_by().values("sha256")
    return list(
        uploads.annotate(copies=Count("pk"), name=Min("file_name")).filter(copies__gt=1).values_list("name", flat=True)
    )


def upload_clips(
    study: Study,
    files: Sequence[File[Any]],
    subject: Subject,
    *,
    muted: bool,
    files_name_scenes: bool = False,
    by: Actor,
) -> list[Clip]:
    """Make a clip of each file, or of none. With `files_name_scenes`, "bridge.mp4" shows the scene "bridge"."""
    crowds.crowd_of(study)
    with _uploaded(study, files, MAX_CLIP_SECONDS) as uploads:
        for footage in uploads:
            footage.save()
            scene = PurePath(footage.file_name).stem if files_name_scenes else subject.scene
            _add(study, replace(subject, scene=scene), Clip(footage=footage, muted=muted), by)
        return list(Clip.objects.filter(footage__in=uploads))


def upload_footage(study: Study, files: Sequence[File[Any]], match: Match | None, *, by: Actor) -> list[Footage]:
    """Keep long videos to cut clips from."""
    with _uploaded(study, files, None) as uploads:
        for footage in uploads:
            footage.for_cutting, footage.match = True, match
            if study.footage.filter(for_cutting=True, match=match, sha256=footage.sha256).exists():
                media_files.discard(footage.file.name)
                continue
            footage.save()
            job_queue.request(job_kinds.PREVIEW_FOOTAGE, footage.pk, study_id=study.pk)
            audit.record("footage.uploaded", footage, study_id=study.pk, by=by)
        return uploads


@transaction.atomic
def cut_clip(study: Study, source: Footage | Part, subject: Subject, start_ms: int, end_ms: int, *, by: Actor) -> Clip:
    crowds.crowd_of(study)
    studies.lock_unclosed(study)
    with studies.unless_gone("That video has just been deleted, or erased as someone withdrew."):
        source.refresh_from_db()
    if not 0 <= start_ms < end_ms <= source.picture_ms:
        raise InputError(
            f"Choose a start before the end, both within the video's {source.picture_ms / 1000:g} seconds."
        )
    if end_ms - start_ms > MAX_CLIP_SECONDS * 1000:
        raise InputError(f"A clip lasts at most {MAX_CLIP_SECONDS // 60} minutes. Choose an earlier end.")
    # A judge's recording has their voice, which would tell viewers what to think.
    clip = Clip(footage=source) if isinstance(source, Footage) else Clip(part=source, muted=True)
    clip.start_ms, clip.end_ms, clip.cut_from = start_ms, end_ms, match_shown(source)
    if clip.cut_from and not clip.cut_from.seats.filter(player=subject.player).exists():
        raise InputError(f"{subject.player.name} did not play in that match. Choose one of its players.")
    return _add(study, subject, clip, by)


def match_shown(source: Footage | Part) -> Match | None:
    if isinstance(source, Footage):
        return source.match
    return source.recording.assignment.match if source.recording.assignment else None


@transaction.atomic
def reassign(clip: Clip, subject: Subject, *, by: Actor) -> None:
    _require("change", clip)
    _require_in_study(subject.player)
    Match.objects.filter(pk=clip.match_id).update(context=subject.context)
    clip.match.seats.update(player=subject.player)
    Clip.objects.filter(pk=clip.pk).update(is_practice=subject.is_practice, scene=scene_name(subject.scene))
    audit.record("clip.reassigned", clip, study_id=clip.match.study_id, by=by, player=subject.player.pk)


@transaction.atomic
def retry(clip: Clip, *, by: Actor) -> None:
    _require("retry", clip)
    job_queue.request(job_kinds.ENCODE_CLIP, clip.pk, study_id=clip.match.study_id, restart=True)
    audit.record("clip.queued", clip, study_id=clip.match.study_id, by=by)


@transaction.atomic
def set_retired(clip: Clip, retired: bool, *, by: Actor) -> None:
    _require("retire" if retired else "show_again", clip)
    Clip.objects.filter(pk=clip.pk).update(is_retired=retired)
    audit.record("clip.retired" if retired else "clip.returned", clip, study_id=clip.match.study_id, by=by)


@transaction.atomic
def delete_clip(clip: Clip, *, by: Actor) -> None:
    _require("delete", clip)
    audit.record("clip.deleted", clip, study_id=clip.match.study_id, by=by)
    Job.objects.filter(kind=job_kinds.ENCODE_CLIP, subject_id=clip.pk).delete()
    clip.match.delete()
    Footage.objects.filter(pk=clip.footage_id or 0, for_cutting=False).delete()


@transaction.atomic
def delete_footage(footage: Footage, *, by: Actor) -> None:
    if footage.clips.exists():
        raise StudyError("Clips were cut from this video. Delete them first.")
    audit.record("footage.deleted", footage, study_id=footage.study_id, by=by)
    Job.objects.filter(kind=job_kinds.PREVIEW_FOOTAGE, subject_id=footage.pk).delete()
    footage.delete()


def _require(action: str, clip: Clip) -> None:
    clip_states.LIFECYCLE.require(action, clip_states.state_of(crowds.locked_clip(clip)))


def _require_in_study(player: Participant) -> None:
    if not Participant.objects.filter(pk=player.pk, withdrawn_at=None).exists():
        raise StudyError("That player has just withdrawn, or been taken off the roster.")


def scene_name(name: str) -> str:
    """Scenes that differ only in capitals or spaces would never meet, and nobody would see why."""
    name = " ".join(name.casefold().split())
    if len(name) > MAX_SCENE or "\0" in name:
        raise InputError(f"Name the scene in at most {MAX_SCENE} characters.")
    return name


def _add(study: Study, subject: Subject, clip: Clip, by: Actor) -> Clip:
    _require_in_study(subject.player)
    if Clip.objects.filter(match__study=study).count() >= MAX_CLIPS:
        raise InputError(f"A study has at most {MAX_CLIPS:,} clips.")
    if subject.player.consents.exists() and not consent.may_record(subject.player, Recorded.SCREEN):
        raise StudyError(f"“{subject.player.name}” has declined to be recorded.")
    masking.copy_disguise_of_other_clips(study, clip, subject.player)
    clip.match = Match.objects.create(study=study, kind=Match.Kind.CLIP, context=subject.context)
    Seat.objects.create(match=clip.match, position=1, alias=ALIAS, player=subject.player)
    clip.is_practice, clip.scene = subject.is_practice, scene_name(subject.scene)
    crowds.remake(clip)
    audit.record("clip.added", clip, study_id=study.pk, by=by, player=subject.player.pk)
    return clip


@contextmanager
def _uploaded(study: Study, files: Sequence[File[Any]], max_seconds: int | None) -> Iterator[list[Footage]]:
    """Check and store the files, and give them as unsaved rows inside a transaction."""
    from recordings.video.clips import probe_video

    if not 1 <= len(files) <= MAX_FILES:
        raise InputError(f"Choose from 1 to {MAX_FILES} videos.")
    with ExitStack() as stack:
        uploads = []
        for file in files:
            name = file.name or "The file"
            found = probe_video(cast(BinaryIO, file), name)
            if max_seconds and (found.duration_ms or 0) > max_seconds * 1000:
                raise InputError(
                    f"{name} is over a clip's limit of {max_seconds // 60} minutes. Cut clips from it instead."
                )
            stored = stack.enter_context(media_files.saved(file, found.suffix))
            uploads.append(Footage(study=study, file=stored, file_name=name, sha256=media_files.digest(file)))
        with transaction.atomic():
            studies.lock_unclosed(study)
            yield uploads
