"""Who is here on the day, and who stands in for whom."""

from enum import StrEnum, auto

from django.db import transaction
from django.db.models import Q, QuerySet

from botprize.base.errors import InputError, StudyError
from judging.domain import audit, studies
from judging.domain.actors import Actor
from judging.domain.contest_day import matches
from judging.domain.lifecycle import Lifecycle
from judging.domain.participants import questionnaires, roster
from judging.domain.schedule import plans
from judging.formats.names import clean_name
from judging.formats.similar_names import likely_meant
from judging.models import Assignment, Match, Participant, Round, Seat, Study


class State(StrEnum):
    PRESENT = auto()
    ABSENT = auto()
    SCREENED_OUT = auto()
    REPLACED = auto()
    WITHDRAWN = auto()
    STUDY_CLOSED = auto()


LIFECYCLE = Lifecycle(
    actions={
        "mark_absent": {State.PRESENT},
        "mark_back": {State.ABSENT},
        "stand_in": {State.PRESENT, State.ABSENT},
    },
    refusals={
        State.PRESENT: "“{name}” is not marked as absent.",
        State.ABSENT: "“{name}” is already marked as absent.",
        State.SCREENED_OUT: "“{name}” was screened out. To overrule that, count them again on the roster.",
        State.REPLACED: "“{name}” has been replaced by another judge. Give the slot back on the roster.",
        State.WITHDRAWN: "That participant has withdrawn.",
        State.STUDY_CLOSED: studies.CLOSED,
    },
)


def state_of(person: Participant) -> State:
    states = {
        State.STUDY_CLOSED: person.study.closed_at,
        State.WITHDRAWN: person.withdrawn_at,
        State.REPLACED: person.replaced_at,
        State.SCREENED_OUT: questionnaires.is_screened_out(person),
        State.ABSENT: person.is_absent,
    }
    return next((state for state, holds in states.items() if holds), State.PRESENT)


def allowed_actions(person: Participant) -> frozenset[str]:
    return LIFECYCLE.allowed(state_of(person))


@transaction.atomic
def set_absent(person: Participant, absent: bool, *, by: Actor) -> None:
    """An absent judge owes no ballot, and a replan leaves any absent participant out."""
    studies.lock_participant(person)
    LIFECYCLE.require("mark_absent" if absent else "mark_back", state_of(person), name=person.name)
    person.is_absent = absent
    person.save(update_fields=["is_absent"])
    audit.record("participant.absent" if absent else "participant.present", person, study_id=person.study_id, by=by)


def unplayed_matches(study: Study) -> QuerySet[Match]:
    """The matches that have no answer, that the game has not started, and whose round's clock has not run."""
    unclocked = Q(round__state=Round.State.OPEN, round__ends_at=None, round__paused_with_ms=None)
    ahead = plans.standing_matches(study).filter(Q(round__state=Round.State.WAITING) | unclocked, started_at=None)
    return ahead.exclude(pk__in=plans.with_answers(ahead))


@transaction.atomic
def substitute(leaver: Participant, name: str, *, round_: Round | None, is_new: bool | None = None, by: Actor) -> int:
    """Put someone in the leaver's unplayed matches, those of one round or all, and return how many.

    A name that is not on the roster is added to it if `is_new`. Where the user was not asked, it is added unless it
    looks like a slip.
    """
    study = leaver.study
    studies.lock_unclosed(study)
    stand_in = _stand_in(leaver, clean_name(name), is_new, by)
    ahead = plans.involving(unplayed_matches(study), leaver)
    taken = list(ahead.filter(round=round_) if round_ else ahead)
    if not taken:
        raise StudyError(
            f"“{leaver.name}” has no unplayed match among those you chose. Replay the match first, if it has begun."
        )
    matches.require_free(stand_in, taken)
    Seat.objects.filter(match__in=taken, player=leaver).update(player=stand_in)
    with plans.keeping_recordings():
        for assignment in Assignment.objects.filter(match__in=taken, judge=leaver):
            assignment.delete()
            Assignment.objects.create(match_id=assignment.match_id, judge=stand_in)
    Participant.objects.filter(pk=stand_in.pk).update(is_absent=False)
    if round_ is None:
        Participant.objects.filter(pk=leaver.pk).update(is_absent=True)
    ids = [match.pk for match in taken]
    audit.record("participant.substituted", leaver, study_id=study.pk, by=by, stand_in=stand_in.pk, matches=ids)
    return len(taken)


def _stand_in(leaver: Participant, name: str, is_new: bool | None, by: Actor) -> Participant:
    people = {person.name: person for person in plans.on_roster(leaver.study)}
    if known := people.get(name):
        if known.role != leaver.role or known == leaver:
            raise InputError(f"The substitute must be another {leaver.role}.")
        LIFECYCLE.require("stand_in", state_of(known), name=name)
        return known
    meant = likely_meant(name, people)
    if is_new is False or (is_new is None and meant):
        guess = f" Did you mean “{meant}”?" if meant else ""
        raise InputError(f"“{name}” is not on the roster.{guess} Correct the name, or tick that this is someone new.")
    return roster.add_latecomer(leaver.study, name, leaver.role, by=by)
