"""Converts schedules between the schedulers, which work with names, and the database's rows."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from random import SystemRandom

from django.db.models import Exists, OuterRef, Q, QuerySet, RestrictedError

from botprize.base.errors import StudyError
from judging.models import Assignment, Ballot, Context, Hit, Match, Participant, Role, Round, Seat, Study
from judging.models.matches import PRACTICE
from judging.protocols import Scheduler
from judging.scheduling.design import PlannedMatch, Roster


def scheduler_of(study: Study) -> Scheduler:
    if study.protocol_spec.scheduler is None:
        raise StudyError(f"A {study.protocol_spec.name} study needs no schedule. Add its clips, then open round 1.")
    return study.protocol_spec.scheduler


def on_roster(study: Study) -> QuerySet[Participant]:
    return study.participants.filter(source=None).exclude(role=Role.VIEWER)


def planned_contexts(study: Study) -> QuerySet[Context]:
    return study.contexts.filter(source=None)


def roster_of(study: Study) -> Roster:
    people = list(on_roster(study).values_list("name", "role", "is_absent"))
    judges, humans, bots, absent_bots = (
        tuple(name for name, role, is_absent in people if (role, is_absent) == wanted)
        for wanted in ((Role.JUDGE, False), (Role.HUMAN, False), (Role.BOT, False), (Role.BOT, True))
    )
    return Roster(judges, humans, bots, tuple(planned_contexts(study).values_list("name", flat=True)), absent_bots)


def standing_matches(study: Study) -> QuerySet[Match]:
    """The schedule's matches that are not void."""
    return study.matches.filter(kind=Match.Kind.LIVE, voided_because="")


def involving(matches: QuerySet[Match], person: Participant) -> QuerySet[Match]:
    return matches.filter(Q(seats__player=person) | Q(assignments__judge=person)).distinct()


def with_answers(matches: QuerySet[Match]) -> QuerySet[Match]:
    """The matches that have any ballot or hit, whether or not it counts."""
    ballots = Ballot.objects.filter(assignment__match=OuterRef("pk"))
    return matches.filter(Exists(ballots) | Exists(Hit.objects.filter(match=OuterRef("pk"))))


def played_matches(study: Study) -> QuerySet[Match]:
    """A match that closed without an answer, or whose judge is absent and gave none, was not played."""
    standing = standing_matches(study).exclude(round__number=PRACTICE)
    at_play = Q(round__state=Round.State.OPEN, assignments__judge__is_absent=False)
    return standing.filter(Q(pk__in=with_answers(standing)) | at_play)


def reseated(planned: PlannedMatch) -> PlannedMatch:
    """Shuffle the seats, so that what a judge saw before, such as which alias vanished in a crash, reveals nothing."""
    return replace(planned, seats=tuple(SystemRandom().sample(planned.seats, len(planned.seats))))


@contextmanager
def keeping_recordings() -> Iterator[None]:
    """Turn the database's refusal to delete a match that has a recording into a message for the organiser."""
    try:
        yield
    except RestrictedError:
        raise StudyError("Recordings are tied to those matches, so they can no longer be replaced.") from None


def store(study: Study, plan: Sequence[PlannedMatch]) -> list[Match]:
    people = {person.name: person for person in on_roster(study)}
    contexts = {context.name: context for context in planned_contexts(study)}
    rounds = {round_.number: round_ for round_ in study.rounds.all()}
    for number in sorted({planned.round for planned in plan} - rounds.keys()):
        rounds[number] = Round.objects.create(study=study, number=number, minutes=study.protocol_spec.minutes)
    matches = Match.objects.bulk_create(
        Match(
            study=study,
            kind=Match.Kind.LIVE,
            round=rounds[planned.round],
            station=planned.station,
            context=contexts.get(planned.context),
        )
        for planned in plan
    )
    pairs = list(zip(matches, plan, strict=True))
    Seat.objects.bulk_create(
        Seat(match=match, position=position, alias=f"Player {position}", player=people[name])
        for match, planned in pairs
        for position, name in enumerate(planned.seats, start=1)
    )
    Assignment.objects.bulk_create(
        Assignment(match=match, judge=people[name]) for match, planned in pairs for name in planned.judges
    )
    return matches


def as_plan(matches: Iterable[Match]) -> list[PlannedMatch]:
    return [
        PlannedMatch(
            round=match.round.number,
            station=match.station,
            judges=tuple(assignment.judge.name for assignment in match.assignments.all()),
            seats=tuple(seat.player.name for seat in match.seats.all()),
            context=match.context.name if match.context else "",
        )
        for match in matches
        if match.round and match.station
    ]
