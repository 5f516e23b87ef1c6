"""What a judge is shown. It is copied out of the models, so that no template can reach from a seat to a player."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from judging.models import Assignment, Ballot, Judgement, Measure, Participant, Round, Seat
from judging.models.matches import PRACTICE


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


def agenda_of(judge: Participant, *, with_void: bool = False) -> Agenda:
    study = judge.study
    if not study.released_at:
        return Agenda([], finished=bool(study.closed_at))
    rows = (
        scheduled_assignments(judge, with_void=with_void)
        .annotate(
            own_alias=Seat.objects.filter(match=OuterRef("match"), player=judge).order_by().values("alias")[:1],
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
        )
    )
    fixtures = [
        Fixture(key, number, state, station, starts_at, minutes, context or "", own_alias or "", has_ballot)
        for key, number, state, station, starts_at, minutes, context, own_alias, has_ballot in rows
    ]
    done = all(fixture.has_ballot or fixture.round_state == Round.State.CLOSED for fixture in fixtures)
    # Where rounds are shared, a replay or a replan can give anyone another match until the last is under way.
    may_get_more = done and not study.rules.has_slots and study.rounds.filter(state=Round.State.WAITING).exists()
    return Agenda(fixtures, finished=(done and not may_get_more) or bool(study.closed_at))


def latest_receipt(judge: Participant, agenda: Agenda) -> Receipt | None:
    ballots = Ballot.objects.filter(assignment__in=scheduled_assignments(judge))
    return _receipt(ballots.order_by("-pk"), agenda)


def current_receipt(judge: Participant, agenda: Agenda, fixture: Fixture) -> Receipt | None:
    ballots = Ballot.objects.filter(assignment__judge=judge, assignment__match__key=fixture.key)
    return _receipt(ballots.filter(state=Ballot.State.CURRENT), agenda)


def _receipt(ballots: QuerySet[Ballot], agenda: Agenda) -> Receipt | None:
    ballot = ballots.select_related("assignment__match").first()
    if ballot is None or not (fixture := agenda.fixture(ballot.assignment.match.key)):
        return None
    rows = Judgement.objects.filter(ballot=ballot).order_by("seat__position")
    answers = list(rows.values_list("seat__alias", "value", "measure"))
    return Receipt(
        fixture=fixture,
        code=ballot.receipt,
        received_at=ballot.received_at,
        late=ballot.state == Ballot.State.LATE,
        is_rating=any(measure == Measure.RATING for _, _, measure in answers),
        answers={alias: value for alias, value, _ in answers},
        reason=ballot.reason,
    )
