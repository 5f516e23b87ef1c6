"""A pilot is a copy of a study that takes real answers, while the study itself stays unlocked."""

import secrets
from collections.abc import Callable
from itertools import count

from django.db import transaction

from botprize.base.errors import InputError, StudyError
from botprize.base.progress import Progress, silent
from botprize.designs import copying
from judging.domain import audit, studies
from judging.domain.access import rights
from judging.domain.access.rights import Right
from judging.domain.actors import Actor
from judging.domain.contest_day import rounds
from judging.domain.participants import roster
from judging.domain.schedule import schedules
from judging.formats.rosters import Entry
from judging.models import Role, Study
from judging.scheduling.design import Options
from judging.scheduling.limits import MAX_IN_ROLE
from recordings.models import Clip

DEFAULT_JUDGES = 3


def why_not(study: Study) -> str:
    """Why no pilot of the study can start now, or "" if one can."""
    if study.is_pilot:
        return "This is a pilot already. Start the next one from the study itself."
    if study.closed_at:
        return studies.CLOSED
    if study.pilots.filter(closed_at=None).exists():
        return "A pilot is already running. End it before you start another."
    in_use = Clip.objects.filter(match__study=study, is_retired=False, is_practice=False)
    if not study.protocol_spec.has_live_matches and not in_use.exists():
        return "A pilot needs clips to show. Upload some first."
    return ""


def start_pilot(
    study: Study,
    *,
    judges: int = DEFAULT_JUDGES,
    by: Actor,
    progress: Progress = silent,
    on_made: Callable[[Study], object] = id,
) -> Study:
    """Copy the study and open the copy. `on_made` is called within its transaction.

    With live matches, the pilot gets this many judges and a schedule. With 0, the organiser adds them as in any study.
    """
    rights.require(study, Right.ORGANISE, by=by)
    if not 0 <= judges <= MAX_IN_ROLE:
        raise InputError(f"A pilot starts with 0 to {MAX_IN_ROLE} judges.")
    _require_can_start(study)
    number, slug = _next_slug(study)
    name = f"{study.name[:180]} (pilot {number})"
    with copying.copied(study, slug=slug, name=name, by=by, progress=progress) as pilot:
        _require_can_start(study)
        pilot.is_pilot, pilot.pilot_of = True, study
        pilot.save(update_fields=["is_pilot", "pilot_of"])
        if not pilot.protocol_spec.has_live_matches:
            rounds.open_round(pilot.rounds.get(), by=by)
        elif judges:
            _open_with_judges(pilot, judges, by)
        audit.record("pilot.started", pilot, study_id=study.pk, by=by)
        on_made(pilot)
    pilot.refresh_from_db()
    return pilot


@transaction.atomic
def end_pilot(pilot: Study, *, by: Actor) -> list[str]:
    """Close the pilot, whose answers stay in it. Return warnings about anyone whom that cuts off."""
    studies.lock(pilot)
    if pilot.closed_at:
        raise StudyError("That pilot has already ended.")
    cut_off = rounds.cut_off_by_closing(pilot)
    studies.close_study(pilot, by=by)
    audit.record("pilot.ended", pilot, study_id=pilot.pilot_of_id, by=by)
    return cut_off


def _require_can_start(study: Study) -> None:
    if reason := why_not(study):
        raise StudyError(reason)


def _next_slug(study: Study) -> tuple[int, str]:
    slugs = ((number, f"{study.slug[:38]}-pilot-{number}") for number in count(study.pilots.count() + 1))
    return next((number, slug) for number, slug in slugs if not Study.with_arriving.filter(slug=slug).exists())


def _open_with_judges(pilot: Study, judges: int, by: Actor) -> None:
    roster.add_participants(pilot, [Entry(f"Pilot judge {n}", Role.JUDGE) for n in range(1, judges + 1)], by=by)
    options = Options(seed=secrets.randbelow(10**9), **pilot.planned_options)
    try:
        schedules.make_schedule(pilot, options, by=by, release=True)
    except InputError as error:
        raise InputError(f"The pilot cannot be scheduled. {error}") from None
    # Judges who take slots play all their games when they come.
    for round_ in list(pilot.rounds.all())[: None if pilot.protocol_spec.has_slots else 1]:
        rounds.open_round(round_, by=by)
