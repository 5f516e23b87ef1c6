"""Changes to a schedule under way. A match that has been played never changes: at most it is voided."""

from dataclasses import replace
from random import SystemRandom

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, Q, QuerySet

from judging.domain import audit, exclusions, plans, roster
from judging.domain.actors import Actor
from judging.domain.studies import lock_unclosed
from judging.errors import InputError, StudyError
from judging.models import Assignment, Ballot, Hit, Match, Participant, Role, Round, Seat, Study
from judging.models.matches import PRACTICE
from judging.scheduling.design import PlannedMatch


def answered(matches: QuerySet[Match]) -> QuerySet[Match]:
    ballots = Ballot.objects.filter(assignment__match=OuterRef("pk"))
    return matches.filter(Exists(ballots) | Exists(Hit.objects.filter(match=OuterRef("pk"))))


def unplayed_matches(study: Study) -> QuerySet[Match]:
    """Those that nobody has answered on, that the game has not started, and whose round's clock has not run."""
    unclocked = Q(round__state=Round.State.OPEN, round__ends_at=None, round__paused_with_ms=None)
    ahead = plans.standing_matches(study).filter(Q(round__state=Round.State.WAITING) | unclocked, started_at=None)
    return ahead.exclude(pk__in=answered(ahead))


@transaction.atomic
def void_match(match: Match, reason: str, *, by: Actor) -> None:
    """Take the match off the judges' pages, and leave its answers out of the results. They are kept."""
    lock_unclosed(match.study)
    if not plans.standing_matches(match.study).filter(pk=match.pk).update(voided_because=exclusions.required(reason)):
        raise StudyError("That match is already void.")
    audit.record("match.voided", match, study_id=match.study_id, by=by)


@transaction.atomic
def restore_match(match: Match, *, by: Actor) -> None:
    lock_unclosed(match.study)
    if match.replays.exists():
        raise StudyError("That match has been replayed, and so stays void.")
    Match.objects.filter(pk=match.pk).update(voided_because="")
    audit.record("match.restored", match, study_id=match.study_id, by=by)


@transaction.atomic
def replay_match(match: Match, reason: str, *, now: bool, by: Actor) -> Match:
    """Void the match, and seat the same people afresh: in its own round, or in a further one after the last."""
    study = match.study
    void_match(match, reason, by=by)
    [planned] = plans.as_plan([match])
    if study.participants.filter(name__in=[*planned.judges, *planned.seats]).exclude(withdrawn_at=None).exists():
        raise StudyError("Someone in that match has withdrawn. Void it, then substitute them or replan.")
    # A slot's games are its rounds, and practice must stay practice.
    if not (now or study.rules.has_slots or planned.round == PRACTICE):
        last = study.rounds.aggregate(last=Max("number"))["last"]
        planned = replace(planned, round=last + 1, station=1)
    elif match.round and match.round.state == Round.State.CLOSED:
        raise StudyError(f"{match.round} is closed. Reopen it to replay the match in it.")
    [fresh] = plans.store(study, [_reseated(planned)])
    Match.objects.filter(pk=fresh.pk).update(replay_of=match)
    audit.record("match.replayed", fresh, study_id=study.pk, by=by, replay_of=match.pk)
    return fresh


@transaction.atomic
def substitute(leaver: Participant, name: str, *, round_: Round | None, by: Actor) -> int:
    """Put someone, new or known, in the leaver's unplayed matches: those of one round, or all. Return how many."""
    study = leaver.study
    lock_unclosed(study)
    stand_in = plans.on_roster(study).filter(name=name.strip()).first() or roster.add_latecomer(
        study, name, leaver.role, by=by
    )
    if stand_in.role != leaver.role or stand_in == leaver or stand_in.withdrawn_at:
        raise InputError(f"The substitute must be another {leaver.role} who is taking part.")
    ahead = _involving(unplayed_matches(study), leaver)
    matches = list(ahead.filter(round=round_) if round_ else ahead)
    if not matches:
        raise StudyError(f"“{leaver.name}” has no unplayed match there. Replay the match first, if it has begun.")
    _require_free(stand_in, matches)
    Seat.objects.filter(match__in=matches, player=leaver).update(player=stand_in)
    with plans.keeping_recordings():
        for assignment in Assignment.objects.filter(match__in=matches, judge=leaver):
            assignment.delete()
            Assignment.objects.create(match_id=assignment.match_id, judge=stand_in)
    if round_ is None:
        Participant.objects.filter(pk=leaver.pk).update(is_absent=True)
        Participant.objects.filter(pk=stand_in.pk).update(is_absent=False)
    ids = [match.pk for match in matches]
    audit.record("participant.substituted", leaver, study_id=study.pk, by=by, stand_in=stand_in.pk, matches=ids)
    return len(matches)


@transaction.atomic
def set_absent(person: Participant, absent: bool, *, by: Actor) -> None:
    """An absent judge owes no ballot, and a replan leaves any absent participant out."""
    lock_unclosed(person.study)
    if person.withdrawn_at:
        raise StudyError("That participant has withdrawn.")
    Participant.objects.filter(pk=person.pk).update(is_absent=absent)
    audit.record("participant.absent" if absent else "participant.present", person, study_id=person.study_id, by=by)


@transaction.atomic
def add_practice_round(study: Study, *, by: Actor) -> None:
    """Add a round 0 that never counts. It has the last round's line-up, which is furthest from the judges' minds."""
    lock_unclosed(study)
    if not study.schedule_options or study.rounds.filter(number=PRACTICE).exists():
        raise StudyError("A study has one practice round, added once it has a schedule.")
    plan = plans.as_plan(plans.standing_matches(study).order_by("round__number", "station"))
    last_of = {judge: planned for planned in plan for judge in planned.judges}
    last_round = max(planned.round for planned in plan)
    # Where a judge sits the last round out, their own last match is used, if its players are free.
    chosen = [planned for planned in plan if planned.round == last_round]
    for planned in dict.fromkeys(last_of.values()):
        if all({*planned.judges, *planned.seats}.isdisjoint({*other.judges, *other.seats}) for other in chosen):
            chosen.append(replace(planned, station=max(other.station for other in chosen) + 1))
    plans.store(study, [_reseated(replace(planned, round=PRACTICE)) for planned in chosen])
    audit.record("practice.added", study, study_id=study.pk, by=by)


def _reseated(planned: PlannedMatch) -> PlannedMatch:
    """What a judge saw before, such as which alias vanished in a crash, must tell them nothing."""
    return replace(planned, seats=tuple(SystemRandom().sample(planned.seats, len(planned.seats))))


def _involving(matches: QuerySet[Match], person: Participant) -> QuerySet[Match]:
    return matches.filter(Q(seats__player=person) | Q(assignments__judge=person)).distinct()


def _require_free(stand_in: Participant, matches: list[Match]) -> None:
    study = stand_in.study
    busy = _involving(plans.standing_matches(study), stand_in)
    may_be_in_two_places = study.rules.has_slots or (stand_in.role == Role.BOT and study.rules.may_skip_seats)
    if may_be_in_two_places and stand_in.role != Role.JUDGE:
        busy = busy.filter(pk__in=[match.pk for match in matches])
    if clash := busy.filter(round__in=[match.round_id for match in matches]).first():
        raise StudyError(f"“{stand_in.name}” is already in match {clash.station} of {str(clash.round).lower()}.")
