"""Game logs, and the events in them that fall within a clip."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from django.core.files import File
from django.db import transaction

from judging.domain import audit
from judging.domain.actors import Actor
from judging.errors import InputError
from judging.models import Match, Seat
from recordings import storage
from recordings.models import Clip, GameLog

if TYPE_CHECKING:
    from judging.formats.game_logs import Event

MAX_OFFSET_MS = 10**13
#: An event this long before a clip can still lead to a mark in it.
LEAD_MS = 5_000


def attach_log(match: Match, file: File[Any], offset_ms: int = 0, *, by: Actor) -> GameLog:
    """Keep the file as the match's log, in place of any earlier one."""
    from judging.formats import game_logs

    _check_offset(offset_ms)
    name = file.name or "The log"
    events = game_logs.read_game_log(file.read(game_logs.MAX_LOG_BYTES + 1), name)
    with storage.saved(file) as stored, transaction.atomic():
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
    log.save(update_fields=["offset_ms"])
    audit.record("log.shifted", log, study_id=log.match.study_id, by=by, offset_ms=offset_ms)


def log_of(clip: Clip) -> GameLog | None:
    """The clip's own log, else that of the match it was cut from."""
    logs = {log.match_id: log for log in GameLog.objects.filter(match__in=[clip.match_id, clip.cut_from_id])}
    return logs.get(clip.match_id) or logs.get(clip.cut_from_id or 0)


def events_in(clips: Iterable[Clip]) -> Iterator[tuple[Clip, list[tuple[int, str]]]]:
    """Each clip that has a log, with its events as times in the clip and names. Other players' are told apart."""
    read: dict[int, list[Event]] = {}
    for clip in clips:
        if log := log_of(clip):
            if log.pk not in read:
                read[log.pk] = _read(log)
            shift = log.offset_ms - (0 if log.match_id == clip.match_id else clip.start_ms)
            inside = [event for event in read[log.pk] if -LEAD_MS <= event.at_ms + shift <= clip.duration_ms]
            own = _names_of_player(clip)
            # A log that never names the clip's player uses other names, so whose events they are cannot be told.
            tells_apart = any(event.player.casefold() in own for event in read[log.pk] if event.player)
            yield clip, [(event.at_ms + shift, _label(event, own) if tells_apart else event.event) for event in inside]


def _read(log: GameLog) -> "list[Event]":
    from judging.formats.game_logs import read_game_log

    with log.file.open("rb") as file:
        return read_game_log(file.read(), log.file_name)


def _names_of_player(clip: Clip) -> set[str]:
    player = clip.match.seats.get().player
    aliases = Seat.objects.filter(match=clip.cut_from_id, player=player).values_list("alias", flat=True)
    return {name.casefold() for name in (player.name, *aliases)}


def _label(event: "Event", own: set[str]) -> str:
    return event.event if not event.player or event.player.casefold() in own else f"{event.event} (another player)"


def _check_offset(offset_ms: int) -> None:
    if abs(offset_ms) > MAX_OFFSET_MS:
        raise InputError("That offset is too large. Give the second of the video at which the log's time is 0.")
