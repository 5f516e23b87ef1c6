"""A schedule is a draft, free to change, until it is released."""

from dataclasses import asdict

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from botprize.base.errors import InputError, StudyError
from judging.domain import audit
from judging.domain.access import blinding
from judging.domain.actors import Actor
from judging.domain.schedule import plans, practice
from judging.domain.studies import lock_unclosed
from judging.models import Match, Seat, Study
from judging.models.matches import PRACTICE
from judging.scheduling.design import Check, Options


def make_schedule(study: Study, options: Options, *, by: Actor, release: bool = False) -> None:
    """Draw a schedule from the seed, in place of any that has not been played. The rounds keep their times.

    It gets the practice round and the rounds' length that the study's design asks for.
    """
    _refuse_foreign_options(study, options)
    # Planning can take seconds, so it happens before the write lock is taken.
    protocol, roster = study.protocol, plans.roster_of(study)
    plan = plans.scheduler_of(study).plan(roster, options)
    with transaction.atomic():
        _lock_unplayed(study)
        if (study.protocol, plans.roster_of(study)) != (protocol, roster):
            raise StudyError("The study changed while the schedule was being made. Make it again.")
        times = list(study.rounds.values("number", "starts_at", "minutes"))
        _clear(study)
        plans.store(study, plan)
        for kept in times:
            study.rounds.filter(number=kept["number"]).update(**kept)
        if study.protocol_spec.has_slots:
            for name, slot in {name: match.station for match in plan for name in match.judges}.items():
                study.participants.filter(name=name).update(slot=slot)
        study.schedule_options = asdict(options)
        study.save(update_fields=["schedule_options"])
        audit.record("schedule.made", study, study_id=study.pk, by=by, **study.schedule_options)
        if study.schedule_plan.get("practice") and "add" in practice.allowed_actions(study):
            practice.add_practice_round(study, by=by)
        if minutes := study.schedule_plan.get("minutes"):
            study.rounds.exclude(number__in=[kept["number"] for kept in times]).update(minutes=minutes)
        if release:
            release_schedule(study, by=by)


@transaction.atomic
def release_schedule(study: Study, *, by: Actor) -> None:
    _lock_draft(study)
    study.released_at = timezone.now()
    study.save(update_fields=["released_at"])
    audit.record("schedule.released", study, study_id=study.pk, by=by)


@transaction.atomic
def discard_schedule(study: Study, *, by: Actor) -> None:
    _lock_unplayed(study)
    if not study.schedule_options:
        raise StudyError("The study has no schedule.")
    _clear(study)
    audit.record("schedule.discarded", study, study_id=study.pk, by=by)


@transaction.atomic
def swap_seats(study: Study, first_id: int, second_id: int, *, by: Actor) -> None:
    """Exchange the players of two seats. Keeping within one round means that nobody is booked twice."""
    _lock_draft(study)
    seats = Seat.objects.filter(match__study=study, match__kind=Match.Kind.LIVE, pk__in=[first_id, second_id])
    try:
        first, second = seats.select_related("match", "player")
    except ValueError:
        raise InputError("Choose two different seats of the present schedule.") from None
    if first.match != second.match:
        _refuse_unlike_seats(first, second)
    first.player, second.player = second.player, first.player
    Seat.objects.bulk_update([first, second], ["player"])
    audit.record("seats.swapped", study, study_id=study.pk, by=by, seats=[first.pk, second.pk])


def scheduled_matches(study: Study, *, by: Actor) -> QuerySet[Match]:
    return blinding.revealed_matches(study, by=by).filter(kind=Match.Kind.LIVE, voided_because="")


def check_schedule(study: Study, *, by: Actor) -> list[Check]:
    """How balanced the schedule is as it stands, swaps included."""
    plan = plans.as_plan(scheduled_matches(study, by=by).exclude(round__number=PRACTICE))
    return plans.scheduler_of(study).check(plans.roster_of(study), plan) if plan else []


def _refuse_foreign_options(study: Study, options: Options) -> None:
    for name, value in asdict(options).items():
        if value is not None and name not in ("seed", *study.protocol_spec.options):
            raise InputError(f"A {study.protocol} schedule has no option “{name}”. Leave it out.")


def _refuse_unlike_seats(first: Seat, second: Seat) -> None:
    if first.match.round_id != second.match.round_id:
        raise InputError("Those seats are in different rounds. Choose two seats of one round.")
    if first.player.role != second.player.role:
        raise InputError("Between matches, swap a bot with a bot or a human with a human.")
    if first.player == second.player and first.match.study.protocol_spec.has_one_opponent:
        raise InputError(f"{first.player.name} holds both seats, so swapping them would change nothing.")
    for seat, other in (first, second), (second, first):
        if other.match.seats.filter(player=seat.player).exists():
            raise InputError(f"{seat.player.name} already plays in both matches. Swap within one match instead.")


def _lock_unplayed(study: Study) -> None:
    lock_unclosed(study)
    if study.opened_at:
        raise StudyError("A round has been opened, so the schedule can no longer be replaced.")


def _lock_draft(study: Study) -> None:
    lock_unclosed(study)
    if not study.schedule_options:
        raise StudyError("The study has no schedule yet. Make one first.")
    if study.released_at:
        raise StudyError("The schedule has already been released.")


def _clear(study: Study) -> None:
    with plans.keeping_recordings():
        study.rounds.all().delete()
    study.participants.exclude(slot=None).update(slot=None)
    study.schedule_options = study.released_at = None
    study.save(update_fields=["schedule_options", "released_at"])
