"""Leaving answers out of the results. Nothing is deleted, and each exclusion can be lifted."""

from django.db import transaction

from judging.domain import audit
from judging.domain.actors import Actor
from judging.domain.studies import lock
from judging.errors import InputError, StudyError
from judging.models import Assignment, Ballot, Participant

MAX_REASON = 500


def exclude_ballot(assignment: Assignment, reason: str, *, by: Actor) -> None:
    """Leave out the ballot that counts for this assignment, and any later correction of it."""
    _flag_ballot(assignment, required(reason), "ballot.excluded", by)


def restore_ballot(assignment: Assignment, *, by: Actor) -> None:
    _flag_ballot(assignment, "", "ballot.restored", by)


def exclude_judge(judge: Participant, reason: str, *, by: Actor) -> None:
    """Leave out every answer by this judge. Answers about them as a player still count."""
    _flag_judge(judge, required(reason), "judge.excluded", by)


def restore_judge(judge: Participant, *, by: Actor) -> None:
    _flag_judge(judge, "", "judge.restored", by)


def required(reason: str) -> str:
    reason = reason.strip()
    if not 0 < len(reason) <= MAX_REASON or "\0" in reason:
        raise InputError(f"Give a reason, in at most {MAX_REASON} characters.")
    return reason


@transaction.atomic
def _flag_ballot(assignment: Assignment, reason: str, action: str, by: Actor) -> None:
    if not assignment.ballots.filter(state=Ballot.State.CURRENT).update(excluded_because=reason):
        raise StudyError("No ballot counts for that judge and match.")
    audit.record(action, assignment, study_id=assignment.match.study_id, by=by)


@transaction.atomic
def _flag_judge(judge: Participant, reason: str, action: str, by: Actor) -> None:
    lock(judge.study)
    judge.excluded_because = reason
    judge.save(update_fields=["excluded_because"])
    audit.record(action, judge, study_id=judge.study_id, by=by)
