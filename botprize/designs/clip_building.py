"""Stores the files of a design's clips, and makes the clips in a new study."""

from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import IO, BinaryIO, cast

from django.core.files import File
from django.core.files.storage import default_storage

from botprize.base.errors import InputError
from botprize.base.progress import Progress
from botprize.designs.describing import Described
from botprize.designs.design import Design, Opener, placed
from botprize.designs.schema import CLIPS, Values
from judging.domain import audit
from judging.domain.actors import Actor
from judging.models import Match, Seat, Study
from recordings import job_kinds
from recordings.clips.domain.clips import ALIAS
from recordings.jobs import job_queue
from recordings.models import Clip, Footage, GameLog
from recordings.storage import media_files
from recordings.video.settings import MAX_CLIP_SECONDS


@dataclass(frozen=True)
class ClipFiles:
    """The names under which one clip's files have been stored."""

    source: str
    sha256: str
    #: The finished video, where a copy already has one.
    video: str = ""
    duration_ms: int = 0
    log: str = ""
    event_count: int = 0


def store_checked(design: Design, opener: Opener, saved: ExitStack, progress: Progress) -> list[ClipFiles]:
    """Check and store files that came from outside."""
    from judging.formats.logs.game_logs import MAX_LOG_BYTES, read_game_log
    from recordings.video.clips import probe_video

    rows, stored = design.values[CLIPS.key], []
    cut_from: dict[str, tuple[ClipFiles, int | None]] = {}
    for number, row in enumerate(rows, start=1):
        progress("Checking the clips", (number - 1) / len(rows))
        with placed(design.source, CLIPS, number):
            if _is_cut(row) and row["file"] in cut_from:
                files, length_ms = cut_from[row["file"]]
            else:
                with opener(row["file"]) as file:
                    found = probe_video(cast(BinaryIO, file), row["file"])
                    files, length_ms = _stored_source(file, found.suffix, saved), found.duration_ms
            if _is_cut(row):
                cut_from[row["file"]] = files, length_ms
            _check_length(row, length_ms)
            if row["log"]:
                with opener(row["log"]) as file:
                    events = read_game_log(file.read(MAX_LOG_BYTES + 1), row["log"])
                    files = replace(files, log=saved.enter_context(media_files.saved(file)), event_count=len(events))
        stored.append(files)
    return stored


def store_copies(described: Described, saved: ExitStack, progress: Progress) -> list[ClipFiles]:
    """Copy a study's own files, finished videos included, so that nothing is encoded again."""
    rows, stored = described.design.values[CLIPS.key], []
    cut_from: dict[str, ClipFiles] = {}
    for done, (row, clip) in enumerate(zip(rows, described.clips, strict=True)):
        progress("Copying the clips", done / len(rows))
        if not (files := cut_from.get(row["file"]) if _is_cut(row) else None):
            with described.open(row["file"]) as file:
                files = _stored_source(file, PurePosixPath(described.files[row["file"]].name).suffix, saved)
        if _is_cut(row):
            cut_from[row["file"]] = files
        if clip.video and default_storage.exists(str(clip.video.name)):
            with default_storage.open(str(clip.video.name)) as file:
                video = saved.enter_context(media_files.saved(file, ".mp4"))
            files = replace(files, video=video, duration_ms=clip.duration_ms)
        if row["log"]:
            with described.open(row["log"]) as file:
                log = saved.enter_context(media_files.saved(file))
            files = replace(files, log=log, event_count=clip.match.game_log.event_count)
        stored.append(files)
    return stored


def add_clips(study: Study, design: Design, stored: list[ClipFiles], *, by: Actor) -> list[Clip]:
    """Make the rows in bulk, as ballots of other studies wait for this transaction on SQLite."""
    pairs = list(zip(design.values[CLIPS.key], stored, strict=True))
    players = {player.name: player for player in study.participants.all()}
    contexts = {context.name: context for context in study.contexts.all()}
    footage = {files.source: _footage(study, row, files) for row, files in pairs}
    Footage.objects.bulk_create(footage.values())
    matches = Match.objects.bulk_create(
        Match(study=study, kind=Match.Kind.CLIP, context=contexts.get(row["context"])) for row, _ in pairs
    )
    made = [(match, row, files) for match, (row, files) in zip(matches, pairs, strict=True)]
    Seat.objects.bulk_create(
        Seat(match=match, position=1, alias=ALIAS, player=players[row["player"]]) for match, row, _ in made
    )
    GameLog.objects.bulk_create(_log(match, row, files) for match, row, files in made if files.log)
    clips = Clip.objects.bulk_create(_clip(match, footage[files.source], row, files) for match, row, files in made)
    for clip in clips:
        if not clip.video:
            job_queue.request(job_kinds.ENCODE_CLIP, clip.pk, study_id=study.pk)
    for video in footage.values():
        if video.for_cutting:
            job_queue.request(job_kinds.PREVIEW_FOOTAGE, video.pk, study_id=study.pk)
    if clips:
        audit.record("clips.added", study, study_id=study.pk, by=by, clips=[clip.pk for clip in clips])
    return clips


def _is_cut(row: Values) -> bool:
    """Cuts of one video share it. A whole video belongs to its one clip, and is deleted with that."""
    return row["end"] is not None


def _stored_source(file: IO[bytes], suffix: str, saved: ExitStack) -> ClipFiles:
    return ClipFiles(saved.enter_context(media_files.saved(file, suffix)), media_files.digest(File(file)))


def _check_length(row: Values, length_ms: int | None) -> None:
    if length_ms and not _is_cut(row) and length_ms > MAX_CLIP_SECONDS * 1000:
        raise InputError(
            f"{row['file']} is over a clip's limit of {MAX_CLIP_SECONDS // 60} minutes. Add a “start” and an “end”."
        )
    # The length that a file states can differ a little from that of its picture.
    if length_ms and _is_cut(row) and (row["start"] * 1000 >= length_ms or (row["end"] - 1) * 1000 > length_ms):
        raise InputError(f"“start” and “end” must lie within the {length_ms / 1000:g} seconds of {row['file']}.")


def _footage(study: Study, row: Values, files: ClipFiles) -> Footage:
    name = PurePosixPath(row["file"]).name
    return Footage(study=study, file=files.source, file_name=name, sha256=files.sha256, for_cutting=_is_cut(row))


def _log(match: Match, row: Values, files: ClipFiles) -> GameLog:
    name, offset_ms = PurePosixPath(row["log"]).name, round(row["log_offset"] * 1000)
    return GameLog(match=match, file=files.log, file_name=name, offset_ms=offset_ms, event_count=files.event_count)


def _clip(match: Match, footage: Footage, row: Values, files: ClipFiles) -> Clip:
    return Clip(
        match=match,
        footage=footage,
        start_ms=round(row["start"] * 1000),
        end_ms=round(row["end"] * 1000) if _is_cut(row) else None,
        video=files.video,
        duration_ms=files.duration_ms,
        **CLIPS.fields_for(Clip, row),
    )
