"""Game logs, and the events in them that fall within a clip."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from django.core.files import File
from django.db import transaction
from django.db.models import Q

from botprize.base.errors import InputError, StudyError
from judging.domain import audit
from judging.domain.actors import Actor
from judging.models import Match, Seat
from recordings.models import Clip, GameLog
from recordings.storage import media_files

if TYPE_CHECKING:
    from judging.formats.logs.game_logs import Event

MAX_OFFSET_MS = 10**13
#: An event this long before a clip can still lead to a mark in it.
LEAD_MS = 5_000


def attach_log(match: Match, file: File[Any], offset_ms: int = 0, *, by: Actor) -> GameLog:
    """Keep the file as the match's log, in place of any earlier one."""
    from judging.formats.logs import game_logs

    _check_offset(offset_ms)
    name = file.name or "The log"
    events = game_logs.read_game_log(file.read(game_logs.MAX_LOG_BYTES + 1), name)
    with media_files.saved(file) as stored, transaction.atomic():
        GameLog.objects.filter(match=match).delete()
        log = GameLog.objects.create(
            match=match, file=stored, file_name=name, offset_ms=offset_ms, event_count=len(events)
        )
        audit.record("log.attached", log, study_id=match.study_id, by=by, offset_ms=offset_ms)
    return log


@transaction.atomic
def shift_log(log: GameLog, offset_ms: int, *, by: Actor) -> None:
    _check_offset(offset_ms)
    log.offset_ms = offset_ms
    if not GameLog.objects.filter(pk=log.pk).update(offset_ms=offset_ms):
        raise StudyError("That log has just been replaced or removed.")
    audit.record("log.shifted", log, study_id=log.match.study_id, by=by, offset_ms=offset_ms)


@transaction.atomic
def remove_log(match: Match, *, by: Actor) -> None:
    if (log := GameLog.objects.select_for_update().filter(match=match).first()) is None:
        raise StudyError("There is no log to remove.")
    audit.record("log.removed", log, study_id=match.study_id, by=by)
    log.delete()


def clips_using(log: GameLog) -> list[Clip]:
    return list(Clip.objects.filter(Q(match=log.match_id) | Q(cut_from=log.match_id, match__game_log=None)))


def misfit(log: GameLog, clips: Sequence[Clip]) -> str:
    """A warning if no event of the log is known to fall inside any of these clips, or ""."""
    if not log.file.storage.exists(str(log.file.name)):
        return "The log's file is missing from the server, so its events are left out. Attach it again."
    if not clips:
        return ""
    if not (made := [clip for clip in clips if clip.duration_ms]):
        return "The log is kept, but cannot be checked until the video is made. Look at the clip's page then."
    times = [event.at_ms for event in _read(log)]
    if any(0 <= at + _shift(log, clip) <= clip.duration_ms for clip in made for at in times):
        return ""
    first, last = ((at + _shift(log, made[0])) / 1000 for at in (min(times), max(times)))
    return (
        f"No event of the log falls inside {'the clip. It' if len(made) == 1 else 'any clip. The first'} lasts "
        f"{made[0].duration_ms / 1000:.1f} seconds, and by its clock the events run from {first:.1f} to {last:.1f}. "
        "Change the second at which the log's time is 0, or remove the log."
    )


def log_of(clip: Clip) -> GameLog | None:
    """The clip's own log, else that of the match it was cut from."""
    logs = {log.match_id: log for log in GameLog.objects.filter(match__in=[clip.match_id, clip.cut_from_id])}
    return logs.get(clip.match_id) or logs.get(clip.cut_from_id or 0)


def events_in(clips: Iterable[Clip]) -> Iterator[tuple[Clip, list[tuple[int, str]]]]:
    """Each clip that has a log, with its events as (time in the clip, name). Other players' events are marked."""
    read: dict[int, list[Event]] = {}
    for clip in clips:
        if log := log_of(clip):
            if log.pk not in read:
                read[log.pk] = _read(log)
            shift = _shift(log, clip)
            inside = [event for event in read[log.pk] if -LEAD_MS <= event.at_ms + shift <= clip.duration_ms]
            own = _names_of_player(clip)
            # A log that never names the clip's player uses other names, so whose events they are cannot be told.
            tells_apart = any(event.player.casefold() in own for event in read[log.pk] if event.player)
            yield clip, [(event.at_ms + shift, _label(event, own) if tells_apart else event.event) for event in inside]


def _shift(log: GameLog, clip: Clip) -> int:
    """The milliseconds to add to a time in the log to get the time in the clip."""
    return log.offset_ms - (0 if log.match_id == clip.match_id else clip.start_ms)


def _read(log: GameLog) -> "list[Event]":
    from judging.formats.logs.game_logs import read_game_log

    try:
        with log.file.open("rb") as file:
            return read_game_log(file.read(), log.file_name)
    except FileNotFoundError:
        # The clip's page tells the organiser that the log cannot be read.
        return []


def _names_of_player(clip: Clip) -> set[str]:
    player = clip.match.seats.get().player
    aliases = Seat.objects.filter(match=clip.cut_from_id, player=player).values_list("alias", flat=True)
    return {name.casefold() for name in (player.name, *aliases)}


def _label(event: "Event", own: set[str]) -> str:
    return event.event if not event.player or event.player.casefold() in own else f"{event.event} (another player)"


def _check_offset(offset_ms: int) -> None:
    if abs(offset_ms) > MAX_OFFSET_MS:
        raise InputError(
            "That time is too far from the video's start. Give the second of the video at which the log's time is 0."
        )
