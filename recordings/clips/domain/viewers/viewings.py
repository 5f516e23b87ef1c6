"""A viewer's answers. Each is stored with its marks, and the next clip given, in one transaction."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from botprize.base.errors import InputError, StudyError
from judging.domain import actors, audit, studies
from judging.domain.voting import ballots, filled_ballots
from judging.domain.voting.filled_ballots import FilledBallot
from judging.measures import CONFIDENCE
from judging.models import Ballot
from judging.questions.answers import Answers
from judging.questions.specs import REASON, BallotKind
from recordings.clips.domain import crowds
from recordings.clips.domain.viewers import (
    clip_assignment,
    counted_viewings,
    crowd_queries,
    viewer_flags,
    viewer_states,
)
from recordings.coding.domain import suggestions
from recordings.models import Crowd, Factor, Mark, Recording, Utterance, Viewer, Viewing

#: Where a clip must be watched to its end, this share of it is enough, since video players stop a frame or two short.
WHOLE_CLIP = 0.9
MAX_MARKS = 200
#: Seconds for which reasons gather before tags are suggested for them.
SUGGESTING_DELAY = 120
#: How often a waiting viewer is noted as present: well within the shortest hold on a place, but not on every refresh.
NOTING_INTERVAL = timedelta(seconds=20)


@dataclass(frozen=True)
class Moment:
    at_ms: int
    polarity: str
    factor: str = ""
    note: str = ""


@dataclass(frozen=True)
class Answer:
    """All that a viewer sends about one clip."""

    answers: Answers
    check_word: str = ""
    watched_ms: int | None = None
    marks: Sequence[Moment] = ()


@transaction.atomic
def go_on(viewer: Viewer) -> None:
    """Give the viewer a clip, if they may have one. One who ended with no answer begins again."""
    crowd = _resume(viewer)
    actions = viewer_states.allowed_actions(crowd, viewer)
    if "try_again" in actions and not clip_assignment.ClipSet(crowd, viewer, afresh=True).is_complete:
        # The fault was most likely their device's, so those clips are offered again and not held against them.
        viewer.viewings.filter(counted_viewings.SKIPPED).update(state=Viewing.State.TAKEN_BACK)
        person = viewer.participant
        audit.record("viewer.began_again", person, study_id=crowd.study_id, by=actors.for_judge(person))
    elif "go_on" not in actions:
        return
    clip_assignment.assign_next_clip(crowd, viewer)


def note_waiting(viewer: Viewer) -> None:
    """Keep the place of a viewer whose waiting page is open."""
    if abs(timezone.now() - viewer.seen_at) > NOTING_INTERVAL:
        Viewer.objects.filter(pk=viewer.pk).update(seen_at=timezone.now())


@transaction.atomic
def answer(viewing: Viewing, given: Answer, *, nonce: str) -> None:
    """Store a viewer's one answer on a clip. After the close, or with their place refilled, it is kept as late."""
    viewer = viewing.viewer
    seats = ballots.seats_to_judge(viewing.assignment)
    filled = filled_ballots.checked(viewer.participant.study, BallotKind.CLIP, seats, given.answers)
    if connection.features.has_select_for_update and crowds.crowd_of(viewer.participant.study).excluding:
        # Excluding locks the study. Accepting a ballot locks it before the crowd, and the other order would deadlock.
        studies.lock(viewer.participant.study)
    crowd = _resume(viewer)
    viewing.state = _present_state(viewing)
    if viewing.state != Viewing.State.GIVEN:
        return _require_repeat(viewing, filled, given)
    require_watched(crowd, viewing, given)
    is_in_time = "answer" in viewer_states.allowed_actions(crowd, viewer)
    if not viewing.clip.is_practice:
        state = Ballot.State.CURRENT if is_in_time else Ballot.State.LATE
        ballots.store_ballot(viewing.assignment, filled, state, nonce=nonce)
    _close(viewing, given, is_in_time=is_in_time)
    if is_in_time:
        if not viewing.clip.is_practice:
            _credit(crowd, viewing, _reasons(viewing, filled.reason, filled.reasons_by_alias()))
        clip_assignment.assign_next_clip(crowd, viewer)
    return None


@transaction.atomic
def take_accepted_answers(viewings: QuerySet[Viewing]) -> None:
    """Do all that a timely answer does, for each of these viewings whose late ballot has been accepted."""
    accepted = viewings.filter(state=Viewing.State.LATE, assignment__ballots__state=Ballot.State.CURRENT)
    for viewing in accepted.select_related("clip"):
        viewer = viewing.viewer
        crowd = _resume(viewer)
        viewing.state = Viewing.State.ANSWERED
        viewing.save(update_fields=["state"])
        ballot = viewing.assignment.ballots.get(state=Ballot.State.CURRENT)
        own = ballot.answers.filter(key=REASON).order_by("seat__position").values_list("seat__alias", "text")
        _credit(crowd, viewing, _reasons(viewing, ballot.reason, dict(own)))
        viewer.save(update_fields=["flags"])
        clip_assignment.finish_if_complete(crowd, viewer)


@transaction.atomic
def report_unplayable(viewing: Viewing) -> None:
    viewer = viewing.viewer
    crowd = _resume(viewer)
    if _present_state(viewing) != Viewing.State.GIVEN or "skip" not in viewer_states.allowed_actions(crowd, viewer):
        return
    # A retired or lost clip is not served, which is no fault of the viewer's device. Assigning the next clip takes it
    # back.
    if clip_assignment.ClipSet(crowd, viewer).holds_a_clip:
        Viewing.objects.filter(pk=viewing.pk).update(state=Viewing.State.UNPLAYABLE, answered_at=timezone.now())
        audit.record("clip.unplayable", viewing, study_id=crowd.study_id, by=actors.for_judge(viewer.participant))
    clip_assignment.assign_next_clip(crowd, viewer)


def _resume(viewer: Viewer) -> Crowd:
    crowd = crowds.locked_crowd(viewer.participant.study)
    if (present := crowd_queries.progress_of(viewer.pk)) is None:
        raise StudyError(_("You have withdrawn from this study."))
    viewer.seen_at, viewer.finished_at, viewer.is_waiting, viewer.flags = present
    return crowd


def _present_state(viewing: Viewing) -> str:
    # A viewing that was taken back has been deleted if its clip was assigned again.
    return crowd_queries.state_of_viewing(viewing.pk) or Viewing.State.TAKEN_BACK


def _credit(crowd: Crowd, viewing: Viewing, reasons: Sequence[str]) -> None:
    """What follows from an answer, whether it came in time or was accepted later."""
    if reasons:
        _offer_for_tagging(viewing, reasons, crowd.study_id)
    viewer_flags.update_flags(crowd, viewing.viewer)


def _reasons(viewing: Viewing, general: str, by_alias: Mapping[str, str]) -> list[str]:
    """In a trial, a reason about one player starts with their alias, from which the tagger finds its target."""
    own = (f"{alias}: {text}" if viewing.trial_ms else text for alias, text in by_alias.items())
    return [" ".join(text.split()) for text in (general, *own) if text]


def _require_repeat(viewing: Viewing, filled: FilledBallot, given: Answer) -> None:
    if viewing.state == Viewing.State.TAKEN_BACK:
        raise StudyError(_("That clip is no longer one of yours, so no answer on it is needed. Thank you."))
    is_same = any(map(filled.is_stored_on, viewing.assignment.ballots.all())) and viewing.marks.count() == len(
        given.marks
    )
    if viewing.state != Viewing.State.PRACTISED and not is_same:
        raise StudyError(_("You have already dealt with that clip, and your first answer stands."))


def require_watched(crowd: Crowd, viewing: Viewing, given: Answer) -> None:
    needed = viewing.length_ms * WHOLE_CLIP
    # The time is negative if the server's clock has been set back.
    too_soon = timedelta() <= timezone.now() - viewing.given_at < timedelta(milliseconds=needed * crowd.plays_in_a_row)
    if crowd.must_watch and (too_soon or (given.watched_ms is not None and given.watched_ms < needed)):
        if viewing.trial_ms:
            raise InputError(_("Please watch every clip to its end before you answer."))
        raise InputError(_("Please watch the whole clip before you answer."))


def _close(viewing: Viewing, given: Answer, *, is_in_time: bool) -> None:
    length = viewing.length_ms
    answered = Viewing.State.ANSWERED if is_in_time else Viewing.State.LATE
    viewing.state = Viewing.State.PRACTISED if viewing.clip.is_practice else answered
    viewing.answered_at = timezone.now()
    confidences = (value for blank, value in given.answers.items() if blank.key == CONFIDENCE)
    viewing.confidence = next((value for value in confidences if isinstance(value, int)), None)
    viewing.watched_ms = None if given.watched_ms is None else min(given.watched_ms, length)
    viewing.passed_check = given.check_word == viewing.check_word if viewing.check_word else None
    viewing.save()
    if viewing.clip.is_practice:
        return
    study_id = viewing.viewer.participant.study_id
    factors = dict(Factor.objects.filter(study=study_id).values_list("key", "pk")) if given.marks else {}
    Mark.objects.bulk_create(
        Mark(
            viewing=viewing,
            at_ms=min(m.at_ms, length),
            polarity=m.polarity,
            factor_id=factors.get(m.factor),
            note=m.note,
        )
        for m in given.marks
    )


def _offer_for_tagging(viewing: Viewing, reasons: Sequence[str], study_id: int) -> None:
    length = viewing.length_ms
    recording = Recording.objects.create(
        study_id=study_id, assignment=viewing.assignment, origin=Recording.Origin.REASON, duration_ms=length
    )
    for text in reasons:
        Utterance.objects.create(recording=recording, start_ms=0, end_ms=length, text=text, first_text=text)
    suggestions.request_suggestions(study_id, SUGGESTING_DELAY)
