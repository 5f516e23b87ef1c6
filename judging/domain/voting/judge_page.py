"""What a judge is shown. It is copied out of the models, so that no template can reach from a seat to a player."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from types import SimpleNamespace
from typing import NamedTuple

from django.db.models import F, FilteredRelation, Q

from judging.domain.contest_day import rounds
from judging.languages import display
from judging.models import Assignment, Ballot, Match, Participant, Round
from judging.models.matches import PRACTICE

# Django takes longer to build a query than the database takes to answer it. Every judge runs this at the same moment,
# so it is built once, a request only adds its filter, and its few rows are sorted in Python.
_AGENDA_ROWS = (
    Assignment.objects.filter(match__kind=Match.Kind.LIVE)
    .alias(own_seat=FilteredRelation("match__seats", condition=Q(match__seats__player=F("judge"))))
    .values(
        key=F("match__key"),
        round=F("match__round__number"),
        round_state=F("match__round__state"),
        station=F("match__station"),
        starts_at=F("match__round__starts_at"),
        minutes=F("match__round__minutes"),
        ends_at=F("match__round__ends_at"),
        paused_with_ms=F("match__round__paused_with_ms"),
        context=F("match__context__name"),
        own_alias=F("own_seat__alias"),
        replay_of=F("match__replay_of"),
        voided_because=F("match__voided_because"),
        ballot=F("ballots__id"),
        ballot_state=F("ballots__state"),
        from_paper=F("ballots__from_paper"),
    )
)


@dataclass(frozen=True)
class ShownMatch:
    """One of a judge's matches, as far as they may know of it."""

    key: str
    round: int
    round_state: str
    station: int | None
    starts_at: datetime | None
    minutes: int
    context: str
    #: The judge's own alias, where judges play.
    own_alias: str
    has_ballot: bool
    #: Someone entered the judge's ballot from paper, and the judge's own page cannot replace it.
    is_on_paper: bool
    has_clock: bool
    is_replay: bool
    is_void: bool

    @cached_property
    def title(self) -> str:
        return display.round_title(self.round)

    @property
    def is_open(self) -> bool:
        return self.round_state == Round.State.OPEN


class SentBallot(NamedTuple):
    id: int
    match_key: str
    state: str


@dataclass(frozen=True)
class Agenda:
    """A judge's matches, in playing order."""

    matches: list[ShownMatch]
    finished: bool
    #: Void matches. A ballot on one is kept, in case the match counts again.
    called_off: list[ShownMatch] = field(default_factory=list)
    #: Every ballot that the judge has sent on these matches, oldest first.
    ballots: list[SentBallot] = field(default_factory=list, repr=False)

    @property
    def due(self) -> ShownMatch | None:
        """The earliest open match that has no ballot yet."""
        return next(iter(self.unanswered), None)

    @property
    def unanswered(self) -> list[ShownMatch]:
        return [match for match in self.matches if match.is_open and not match.has_ballot]

    @property
    def upcoming(self) -> list[ShownMatch]:
        return [match for match in self.matches if match.round_state == Round.State.WAITING]

    @property
    def correctable(self) -> list[ShownMatch]:
        return [match for match in self.matches if match.is_open and match.has_ballot and not match.is_on_paper]

    def match(self, key: str) -> ShownMatch | None:
        return next((match for match in (*self.matches, *self.called_off) if match.key == key), None)


def agenda_of(judge: Participant) -> Agenda:
    study = judge.study
    if judge.replaced_at:
        return Agenda([], finished=True)
    if not study.released_at:
        return Agenda([], finished=bool(study.closed_at))
    # A match has a row for each of the judge's ballots on it, or one row with no ballot.
    rows = [SimpleNamespace(**row) for row in _AGENDA_ROWS.filter(judge=judge.pk)]
    rows.sort(key=attrgetter("round", "station", "key"))
    if any(row.round == PRACTICE and row.round_state == Round.State.WAITING for row in rows):
        skipped = set(study.rounds.filter(rounds.is_skipped()).values_list("number", flat=True))
        rows = [row for row in rows if row.round not in skipped]
    everything = [_shown_match(list(own)) for _key, own in groupby(rows, attrgetter("key"))]
    matches = [match for match in everything if not match.is_void]
    done = all(match.has_ballot or match.round_state == Round.State.CLOSED for match in matches)
    # A judge who has done all their matches is not finished while a round has yet to open, because a replay or a replan
    # could give them another. A judge with a slot plays only that slot.
    may_get_more = done and not study.protocol_spec.has_slots and rounds.still_to_play(study).exists()
    return Agenda(
        matches,
        finished=(done and not may_get_more) or bool(study.closed_at),
        called_off=[match for match in everything if match.is_void],
        ballots=sorted(SentBallot(row.ballot, row.key, row.ballot_state) for row in rows if row.ballot),
    )


def _shown_match(rows: list[SimpleNamespace]) -> ShownMatch:
    row, current = rows[0], [row for row in rows if row.ballot_state == Ballot.State.CURRENT]
    return ShownMatch(
        key=row.key,
        round=row.round,
        round_state=row.round_state,
        station=row.station,
        starts_at=row.starts_at,
        minutes=row.minutes,
        context=row.context or "",
        own_alias=row.own_alias or "",
        has_ballot=bool(current),
        is_on_paper=any(ballot.from_paper for ballot in current),
        has_clock=row.ends_at is not None or row.paused_with_ms is not None,
        is_replay=row.replay_of is not None,
        is_void=bool(row.voided_because),
    )
