"""Who and what a schedule is drawn from: participants and contexts."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from botprize.base.errors import InputError, StudyError
from judging.domain import audit, links
from judging.domain.actors import Actor
from judging.domain.schedule import plans, schedules, slots
from judging.domain.studies import lock, lock_participant, lock_unclosed
from judging.domain.validation import require_valid
from judging.formats.limits import MAX_ROSTER_ENTRIES
from judging.formats.names import clean_name
from judging.formats.rosters import Entry
from judging.models import Context, Participant, Role, Study
from judging.scheduling.limits import MAX_CONTEXTS


@transaction.atomic
def add_participants(study: Study, entries: Sequence[Entry], *, by: Actor) -> list[Participant]:
    """Add all of the entries or none. Where the schedule has slots, a new judge takes a free one."""
    lock_unclosed(study)
    if plans.on_roster(study).count() + len(entries) > MAX_ROSTER_ENTRIES:
        raise InputError(f"A roster holds at most {MAX_ROSTER_ENTRIES:,} names.")
    newcomers = _unsaved(study, entries)
    roles = {entry.role for entry in entries}
    if Role.VIEWER in roles or (Role.EXPERT in roles and not study.protocol_spec.has_clips):
        raise InputError("Viewers join by the crowd's link, and experts need a study with clips. Give another role.")
    take_slots = study.protocol_spec.has_slots and roles == {Role.JUDGE}
    if not take_slots and roles != {Role.EXPERT}:
        _drop_draft(study, by=by)
    Participant.objects.bulk_create(newcomers)
    if take_slots and study.schedule_options:
        for judge in newcomers:
            slots.take_free_slot(study, judge)
    audit.record("roster.added", study, study_id=study.pk, by=by, participants=[person.pk for person in newcomers])
    return newcomers


@transaction.atomic
def add_latecomer(study: Study, name: str, role: str, *, by: Actor) -> Participant:
    """Add someone to a study under way. They play once they are substituted in, or the rest is replanned."""
    lock_unclosed(study)
    if role not in (Role.JUDGE, Role.HUMAN, Role.BOT):
        raise InputError("Choose a role: judge, human or bot.")
    [person] = _unsaved(study, [Entry(name, role)])
    require_valid(person)
    person.save()
    audit.record("roster.added", study, study_id=study.pk, by=by, participants=[person.pk])
    return person


def unused_latecomers(study: Study) -> QuerySet[Participant]:
    """The participants of a released study who are in no match and have given nothing, and so can be removed."""
    people = plans.on_roster(study).filter(study__released_at__isnull=False, withdrawn_at=None, replaced_at=None)
    return people.filter(seats=None, assignments=None, consents=None, replies=None)


@transaction.atomic
def change_participant(person: Participant, changes: Mapping[str, Any], *, by: Actor) -> None:
    lock(person.study)
    old_name, former_names = Participant.objects.values_list("name", "former_names").get(pk=person.pk)
    for name, value in changes.items():
        setattr(person, name, value)
    person.name = clean_name(person.name)
    if person.study.participants.filter(name=person.name).exclude(pk=person.pk).exists():
        raise _already_there(person.name)
    require_valid(person)
    is_renamed = "name" in changes and person.name != old_name
    person.former_names = sorted({*former_names, old_name} - {person.name}) if is_renamed else former_names
    person.save(update_fields=[*changes, "former_names"])
    audit.record("participant.changed", person, study_id=person.study_id, by=by, fields=list(changes))


@transaction.atomic
def remove_participant(person: Participant, *, by: Actor) -> None:
    lock_unclosed(person.study)
    if person.role != Role.EXPERT and not unused_latecomers(person.study).filter(pk=person.pk).exists():
        _drop_draft(person.study, by=by)
    if person.seats.exists() or person.assignments.exists():
        raise StudyError(f"{person.name} appears in clips or imported judgements, and so cannot be removed.")
    audit.record("participant.removed", person, study_id=person.study_id, by=by)
    person.delete()


@transaction.atomic
def replace_judge(leaver: Participant, name: str, *, by: Actor) -> Participant:
    """Hand a judge's slot to a new judge, or back to one who was replaced.

    What the leaver has answered counts unless they are excluded. They keep their link, so that they can withdraw.
    """
    study = leaver.study
    lock_unclosed(study)
    lock_participant(leaver)
    if leaver.slot is None:
        raise StudyError(f"{leaver.name} holds no slot now, so there is nothing to hand over.")
    newcomer = study.participants.filter(name=clean_name(name), replaced_at__isnull=False, withdrawn_at=None).first()
    if newcomer is None:
        [newcomer] = Participant.objects.bulk_create(_unsaved(study, [Entry(name, Role.JUDGE)]))
    slots.hand_over_slot(study, leaver, newcomer)
    audit.record("judge.replaced", leaver, study_id=study.pk, by=by, replacement=newcomer.pk)
    return newcomer


@transaction.atomic
def add_context(study: Study, name: str, *, by: Actor) -> Context:
    lock_unclosed(study)
    name = clean_name(name)
    if study.contexts.filter(name=name).exists():
        raise InputError(f"The study already has a context “{name}”.")
    if plans.planned_contexts(study).count() >= MAX_CONTEXTS:
        raise InputError(f"A study has at most {MAX_CONTEXTS} contexts.")
    _drop_draft(study, by=by)
    context = Context.objects.create(study=study, name=name)
    audit.record("context.added", context, study_id=study.pk, by=by)
    return context


@transaction.atomic
def remove_context(context: Context, *, by: Actor) -> None:
    lock_unclosed(context.study)
    _drop_draft(context.study, by=by)
    if context.matches.exists():
        raise StudyError(f"“{context.name}” appears in clips or imported judgements, and so cannot be removed.")
    audit.record("context.removed", context, study_id=context.study_id, by=by)
    context.delete()


def _unsaved(study: Study, entries: Sequence[Entry]) -> list[Participant]:
    if not entries:
        raise InputError("The roster is empty. Give at least one name and role.")
    places: dict[str, int] = {}
    for place, entry in enumerate(entries, start=1):
        name = clean_name(entry.name)
        if name in places:
            raise InputError(f"“{name}” is listed twice, as entries {places[name]} and {place}. Keep one of them.")
        places[name] = place
    if taken := study.participants.filter(name__in=places).first():
        raise _already_there(taken.name)
    return [
        Participant(
            study=study,
            name=name,
            role=entry.role,
            version=entry.version,
            notes=entry.notes,
            link_token=links.new_token() if entry.role != Role.BOT else None,
        )
        for name, entry in zip(places, entries, strict=True)
    ]


def _already_there(name: str) -> InputError:
    return InputError(f"“{name}” is already in this study. Leave the name out or, for another person, add an initial.")


def _drop_draft(study: Study, *, by: Actor) -> None:
    """Discard a draft schedule, which the changed roster makes wrong. If the schedule is released, refuse."""
    if not study.protocol_spec.has_live_matches:
        return
    if study.opened_at:
        raise StudyError("A round has been opened, so the players and contexts are fixed.")
    if study.released_at:
        raise StudyError("The schedule has been released. Discard it before changing the roster or the contexts.")
    if study.schedule_options:
        schedules.discard_schedule(study, by=by)
