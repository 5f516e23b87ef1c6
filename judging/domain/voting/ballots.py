"""Storing a judge's ballot: once, whole, and as a new version that overwrites no earlier one."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter

from django.db import connection, transaction
from django.db.models import F, FilteredRelation
from django.dispatch import Signal
from django.utils.translation import gettext as _

from botprize.base.errors import StudyError
from judging.domain import actors, audit, studies
from judging.domain.access import rights
from judging.domain.access.rights import Right
from judging.domain.actors import Actor
from judging.domain.contest_day import matches
from judging.domain.participants import consent
from judging.domain.voting import ballot_questions, ballot_states, exclusions, filled_ballots
from judging.domain.voting.filled_ballots import FilledBallot
from judging.models import Assignment, Ballot, Match, Participant, Round, Seat
from judging.questions.answers import Answers
from judging.questions.specs import BallotKind

MAX_VERSIONS = 100

#: Sent with `assignment`, inside the transaction in which an organiser lets its late ballot count.
ballot_accepted = Signal()

# Django takes longer to build a query than the database takes to answer it, so these are built once, and their
# few rows are sorted in Python.
_ASSIGNED_SEATS = (
    Seat.objects.select_related("match")
    .only("position", "alias", "player", "match__key")
    .order_by()
    .annotate(
        assignment_id=F("match__assignments__id"),
        judge_id=F("match__assignments__judge"),
        round_state=F("match__round__state"),
    )
)
#: An assignment has a row for each version of its ballot, or one row with no `version`, or none after a withdrawal.
_VERSIONS = (
    Assignment.objects.filter(judge__withdrawn_at=None)
    .annotate(
        version=FilteredRelation("ballots"),
        round_state=F("match__round__state"),
        questions_revision=F("match__study__questions_revision"),
    )
    .select_related("version")  # type: ignore[misc]
)


@dataclass(frozen=True)
class BlankBallot:
    """What a judge's ballot on one live match asks about."""

    assignment: Assignment
    seats: list[Seat]

    @property
    def aliases(self) -> list[str]:
        return [seat.alias for seat in self.seats]


@dataclass(frozen=True)
class _Stored:
    """What is stored for one assignment at the moment that a ballot is added."""

    round_state: str | None
    #: Oldest first.
    versions: list[Ballot]


def seats_to_judge(assignment: Assignment) -> list[Seat]:
    """The seats on the ballot, in the order shown. Judges who play do not judge themselves."""
    return _without_own(Seat.objects.filter(match=assignment.match_id).order_by(), assignment.judge_id)


def blank_ballot(judge: Participant, match_key: str) -> BlankBallot | None:
    """None unless the judge is assigned to this match, and its round has been opened."""
    seats = list(_ASSIGNED_SEATS.filter(match__key=match_key, judge_id=judge.pk))
    if not seats or seats[0].round_state not in (Round.State.OPEN, Round.State.CLOSED):
        return None
    assignment = Assignment(pk=seats[0].assignment_id, match=seats[0].match, judge=judge)
    return BlankBallot(assignment, _without_own(seats, judge.pk))


def aliases_of(assignment: Assignment) -> list[str]:
    return [seat.alias for seat in seats_to_judge(assignment)]


def submit_ballot(assignment: Assignment, answers: Answers, *, nonce: str, seats: Sequence[Seat] = ()) -> Ballot:
    """Store the answers and return their ballot, which is late if the round has closed.

    `nonce` names one filling-in of the form. Sending it again with the same answers returns the first ballot, even
    after a correction, so that a delayed repeat cannot undo one. A caller who has already read `seats_to_judge` can
    pass them as `seats`.
    """
    filled = filled_ballots.checked(
        assignment.judge.study, BallotKind.LIVE, seats or seats_to_judge(assignment), answers
    )
    with transaction.atomic():
        _lock_round(assignment)
        stored = _stored_for(assignment, filled)
        return _add_version(assignment, stored.versions, filled, _state_of_new_ballot(stored), nonce)


@transaction.atomic
def enter_paper_ballot(
    assignment: Assignment, answers: Answers, *, nonce: str, replaces: str | None = None, by: Actor
) -> Ballot:
    """Store what a judge wrote on paper. It counts even after the round's close, as whoever enters it vouches for it.

    `replaces` is the receipt of the ballot that counted when the form was opened, or "" if none did. Only an
    organiser may replace one.
    """
    filled = filled_ballots.checked(assignment.judge.study, BallotKind.LIVE, seats_to_judge(assignment), answers)
    matches.require("add_ballot", assignment.match)
    _lock_round(assignment)
    if not consent.has_agreed(assignment.judge):
        raise StudyError("That judge has not agreed to take part. An organiser can record consent given on paper.")
    current = current_ballot(assignment)
    if current and current.submission_id != _submission_id(assignment, filled, nonce):
        if Right.ORGANISE not in rights.rights_in(assignment.judge.study, by):
            raise StudyError("That judge already has a ballot on this match. Only an organiser can replace it.")
        if replaces not in (None, current.receipt):
            raise StudyError(
                f"Ballot {current.receipt} has arrived for that judge since you opened this form. "
                "To replace it with the paper one, store this again."
            )
    return store_ballot(assignment, filled, Ballot.State.CURRENT, nonce=nonce, entered_by=by)


def current_ballot(assignment: Assignment) -> Ballot | None:
    return assignment.ballots.filter(state=Ballot.State.CURRENT).first()


@transaction.atomic
def accept_late_ballot(assignment: Assignment, reason: str, *, by: Actor) -> None:
    """Let the judge's latest ballot count although it was late, in place of any earlier one."""
    studies.lock_unclosed(assignment.judge.study)
    if assignment.match.kind == Match.Kind.LIVE:
        matches.require("add_ballot", assignment.match)
    ballot, earlier = ballot_states.locked_for("accept", assignment), current_ballot(assignment)
    ballot.state, ballot.accepted_because = Ballot.State.CURRENT, exclusions.required(reason)
    # An exclusion is of the judge's answer on the match, whichever version counts.
    ballot.excluded_because = earlier.excluded_because if earlier else ""
    assignment.ballots.filter(state=Ballot.State.CURRENT).update(state=Ballot.State.SUPERSEDED)
    ballot.save(update_fields=["state", "accepted_because", "excluded_because"])
    audit.record("ballot.accepted", ballot, study_id=assignment.judge.study_id, by=by)
    ballot_accepted.send(Ballot, assignment=assignment)


def store_ballot(
    assignment: Assignment, filled: FilledBallot, state: Ballot.State, *, nonce: str, entered_by: Actor | None = None
) -> Ballot:
    """Add a version, unless it is a repeat. The caller has locked the round or the crowd.

    That lock stores two identical submissions once, and puts this one wholly before or after its judge's withdrawal.
    """
    return _add_version(assignment, _stored_for(assignment, filled).versions, filled, state, nonce, entered_by)


def _lock_round(assignment: Assignment) -> None:
    """Lock the round, so that a ballot comes wholly before or after its close, and after an identical submission."""
    # SQLite has no row locks, and needs none: its transaction holds the whole database.
    if connection.features.has_select_for_update:
        rounds = Round.objects.select_for_update(of=["self"]).filter(matches=assignment.match_id)
        list(rounds.values_list("pk"))


def _stored_for(assignment: Assignment, filled: FilledBallot) -> _Stored:
    # This cannot be part of the locking query, which on PostgreSQL sees other tables as they were before it waited.
    if not (rows := list(_VERSIONS.filter(pk=assignment.pk))):
        raise StudyError(_("You have withdrawn from this study."))
    study = assignment.judge.study
    study.questions_revision = rows[0].questions_revision
    if ballot_questions.asked_on(study, filled.questions[0].ballot) != filled.questions:
        raise filled_ballots.QuestionsChangedError
    versions = [version for row in rows if (version := getattr(row, "version", None))]
    return _Stored(rows[0].round_state, sorted(versions, key=attrgetter("pk")))


def _add_version(
    assignment: Assignment,
    versions: list[Ballot],
    filled: FilledBallot,
    state: Ballot.State,
    nonce: str,
    entered_by: Actor | None = None,
) -> Ballot:
    if not entered_by and any(ballot.from_paper and ballot.state == Ballot.State.CURRENT for ballot in versions):
        # A phone that comes back online must not replace the paper ballot that was entered in its place.
        state = Ballot.State.LATE
    submission_id = _submission_id(assignment, filled, nonce)
    if _was_late(versions, submission_id) and state == Ballot.State.CURRENT:
        # The round has been reopened, and the same form now counts.
        submission_id = _submission_id(assignment, filled, submission_id)
    if repeat := _repeat_among(versions, submission_id, filled, state):
        return repeat
    if len(versions) >= MAX_VERSIONS:
        raise StudyError(_("This ballot has been changed too many times. Please speak to the organiser."))
    current = next((ballot for ballot in versions if ballot.state == Ballot.State.CURRENT), None)
    if current and state == Ballot.State.CURRENT:
        Ballot.objects.filter(pk=current.pk).update(state=Ballot.State.SUPERSEDED)
    ballot = Ballot.objects.create(
        assignment=assignment,
        submission_id=submission_id,
        state=state,
        reason=filled.reason,
        from_paper=entered_by is not None,
        # A correction must not lift an organiser's exclusion.
        excluded_because=current.excluded_because if current else "",
    )
    filled.store_on(ballot)
    judge = assignment.judge
    action = "ballot.entered_from_paper" if entered_by else "ballot.stored"
    audit.record(action, ballot, study_id=judge.study_id, by=entered_by or actors.for_judge(judge), state=state)
    return ballot


def _without_own(seats: Iterable[Seat], judge_id: int) -> list[Seat]:
    return sorted((seat for seat in seats if seat.player_id != judge_id), key=attrgetter("position"))


def _submission_id(assignment: Assignment, filled: FilledBallot, nonce: str) -> str:
    # The judge sees part of this id as the receipt, so it is made only of what they already know. The protocol's own
    # measure goes without its key, as in the first release, so that a form sent again across an upgrade is a repeat.
    own_measure = assignment.judge.study.protocol_spec.measure
    shown = [
        (position, value) if key == own_measure else (position, key, value)
        for position, key, value in filled.by_position()
    ]
    content = [assignment.match.key, assignment.judge.link_token, nonce, shown, filled.reason]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()


def _state_of_new_ballot(stored: _Stored) -> Ballot.State:
    match stored.round_state:
        case Round.State.OPEN:
            return Ballot.State.CURRENT
        case Round.State.CLOSED:
            return Ballot.State.LATE
    raise StudyError(_("This match is not open for ballots."))


def _was_late(versions: list[Ballot], submission_id: str) -> bool:
    return bool(versions) and (versions[-1].state, versions[-1].submission_id) == (Ballot.State.LATE, submission_id)


def _repeat_among(
    versions: list[Ballot], submission_id: str, filled: FilledBallot, state: Ballot.State
) -> Ballot | None:
    for ballot in versions:
        if ballot.submission_id == submission_id:
            return ballot
    if not versions:
        return None
    latest = versions[-1]
    # Once a round is reopened, the answers of a late ballot may be sent afresh in order to count.
    counts_anew = latest.state == Ballot.State.LATE and state == Ballot.State.CURRENT
    return latest if not counts_anew and filled.is_stored_on(latest) else None
