"""The practice round, which never counts."""

from dataclasses import replace
from random import SystemRandom

from django.db import transaction

from botprize.base.errors import StudyError
from judging.domain import audit
from judging.domain.actors import Actor
from judging.domain.schedule import plans, timetable
from judging.domain.studies import lock_unclosed
from judging.models import Study
from judging.models.matches import PRACTICE


def allowed_actions(study: Study) -> frozenset[str]:
    if study.closed_at or not plans.standing_matches(study).exists():
        return frozenset()
    if not study.rounds.filter(number=PRACTICE).exists():
        return frozenset({"add"})
    return frozenset(() if _has_answers(study) else {"remove"})


@transaction.atomic
def add_practice_round(study: Study, *, by: Actor) -> None:
    """Add round 0. It copies the last round's line-up, so that judges have longest to forget those opponents."""
    lock_unclosed(study)
    if "add" not in allowed_actions(study):
        raise StudyError("A study has one practice round at most, and needs a schedule before it can have one.")
    plan = plans.as_plan(plans.standing_matches(study).order_by("round__number", "station"))
    if study.protocol_spec.has_one_opponent:
        # Copying the last round would tell a judge that their last opponent is the one they practised with.
        places = {planned.round: SystemRandom().random() for planned in plan}
        plan.sort(key=lambda planned: places[planned.round])
    last_of = {judge: planned for planned in plan for judge in planned.judges}
    last_round = plan[-1].round
    # Where a judge sits the last round out, their own last match is used, if its players are free.
    chosen = [planned for planned in plan if planned.round == last_round]
    for planned in dict.fromkeys(last_of.values()):
        if all({*planned.judges, *planned.seats}.isdisjoint({*other.judges, *other.seats}) for other in chosen):
            chosen.append(replace(planned, station=max(other.station for other in chosen) + 1))
    plans.store(study, [plans.reseated(replace(planned, round=PRACTICE)) for planned in chosen])
    timetable.time_practice(study)
    audit.record("practice.added", study, study_id=study.pk, by=by)


@transaction.atomic
def remove_practice_round(study: Study, *, by: Actor) -> None:
    lock_unclosed(study)
    # Locking the round keeps a ballot from arriving between the check and the deletion.
    if (round_ := study.rounds.select_for_update().filter(number=PRACTICE).first()) is None:
        raise StudyError("The study has no practice round now.")
    if _has_answers(study):
        raise StudyError("Judges have answered in the practice round, so it cannot be removed. It never counts.")
    with plans.keeping_recordings():
        round_.delete()
    # Otherwise the next schedule would bring it back.
    study.schedule_plan.pop("practice", None)
    study.save(update_fields=["schedule_plan"])
    audit.record("practice.removed", study, study_id=study.pk, by=by)


def _has_answers(study: Study) -> bool:
    return plans.with_answers(study.matches.filter(round__number=PRACTICE)).exists()
