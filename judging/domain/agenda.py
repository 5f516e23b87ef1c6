"""What a judge is shown. It is copied out of the models, so that no template can reach from a seat to a player."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from judging.models import Assignment, Ballot, Judgement, Measure, Participant, Round, Seat
from judging.models.matches import PRACTICE
from judging.prepared import PreparedQuery, Slot


@dataclass(frozen=True)
class Fixture:
    """One of a judge's matches."""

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

    @property
    def title(self) -> str:
        return _("Practice round") if self.round == PRACTICE else _("Round %(round)d") % {"round": self.round}

    @property
    def is_open(self) -> bool:
        return self.round_state == Round.State.OPEN


@dataclass(frozen=True)
class Receipt:
    fixture: Fixture
    code: str
    received_at: datetime
    late: bool
    is_rating: bool
    #: Values by alias.
    answers: dict[str, int]
    reason: str


@dataclass(frozen=True)
class Agenda:
    fixtures: list[Fixture]
    finished: bool

    @property
    def due(self) -> Fixture | None:
        """The earliest open match that has no ballot yet."""
        return next((fixture for fixture in self.fixtures if fixture.is_open and not fixture.has_ballot), None)

    @property
    def upcoming(self) -> list[Fixture]:
        return [fixture for fixture in self.fixtures if fixture.round_state == Round.State.WAITING]

    @property
    def correctable(self) -> list[Fixture]:
        return [fixture for fixture in self.fixtures if fixture.is_open and fixture.has_ballot]

    def fixture(self, key: str) -> Fixture | None:
        return next((fixture for fixture in self.fixtures if fixture.key == key), None)


def scheduled_assignments(judge: Participant, *, with_void: bool = False) -> QuerySet[Assignment]:
    scheduled = judge.assignments.filter(match__round__isnull=False)
    return scheduled if with_void else scheduled.filter(match__voided_because="")


def assignment_for(judge: Participant, fixture: Fixture) -> Assignment | None:
    if assignment := assignments_on.first(judge.pk, fixture.key):
        assignment.judge = judge
    return assignment


@PreparedQuery
def assignments_on(judge: Slot, key: Slot) -> QuerySet[Assignment]:
    return Assignment.objects.filter(judge=judge, match__key=key).select_related("match")


@PreparedQuery
def fixture_rows(judge: Slot) -> QuerySet[Assignment, tuple[Any, ...]]:
    own_seat = Seat.objects.filter(match=OuterRef("match"), player=OuterRef("judge"))
    return (
        Assignment.objects.filter(judge=judge, match__round__isnull=False)
        .annotate(
            own_alias=own_seat.order_by().values("alias")[:1],
            has_ballot=Exists(Ballot.objects.filter(assignment=OuterRef("pk"), state=Ballot.State.CURRENT)),
        )
        .order_by("match__round__number", "match__station")
        .values_list(
            "match__key",
            "match__round__number",
            "match__round__state",
            "match__station",
            "match__round__starts_at",
            "match__round__minutes",
            "match__context__name",
            "own_alias",
            "has_ballot",
            "match__voided_because",
        )
    )


@PreparedQuery
def latest_ballots(judge: Slot) -> QuerySet[Ballot]:
    own = Ballot.objects.filter(assignment__judge=judge)
    scheduled = own.filter(assignment__match__round__isnull=False, assignment__match__voided_because="")
    return scheduled.select_related("assignment__match").order_by("-pk")[:1]


@PreparedQuery
def answers_on(ballot: Slot) -> QuerySet[Judgement, tuple[str, int, str]]:
    answers = Judgement.objects.filter(ballot=ballot).order_by("seat__position")
    return answers.values_list("seat__alias", "value", "measure")


def agenda_of(judge: Participant, *, with_void: bool = False) -> Agenda:
    study = judge.study
    if not study.released_at:
        return Agenda([], finished=bool(study.closed_at))
    fixtures = [
        Fixture(key, number, state, station, starts_at, minutes, context or "", own_alias or "", has_ballot)
        for key, number, state, station, starts_at, minutes, context, own_alias, has_ballot, void in fixture_rows(
            judge.pk
        )
        if with_void or not void
    ]
    done = all(fixture.has_ballot or fixture.round_state == Round.State.CLOSED for fixture in fixtures)
    # Where rounds are shared, a replay or a replan can give anyone another match until the last is under way.
    may_get_more = done and not study.rules.has_slots and study.rounds.filter(state=Round.State.WAITING).exists()
    return Agenda(fixtures, finished=(done and not may_get_more) or bool(study.closed_at))


def latest_receipt(judge: Participant, agenda: Agenda) -> Receipt | None:
    return _receipt(latest_ballots.first(judge.pk), agenda)


def current_receipt(judge: Participant, agenda: Agenda, fixture: Fixture) -> Receipt | None:
    ballots = Ballot.objects.filter(assignment__judge=judge, assignment__match__key=fixture.key)
    return _receipt(ballots.filter(state=Ballot.State.CURRENT).first(), agenda)


def _receipt(ballot: Ballot | None, agenda: Agenda) -> Receipt | None:
    if ballot is None or not (fixture := agenda.fixture(ballot.assignment.match.key)):
        return None
    answers = answers_on(ballot.pk)
    return Receipt(
        fixture=fixture,
        code=ballot.receipt,
        received_at=ballot.received_at,
        late=ballot.state == Ballot.State.LATE,
        is_rating=any(measure == Measure.RATING for _, _, measure in answers),
        answers={alias: value for alias, value, _ in answers},
        reason=ballot.reason,
    )
