"""A viewer's answers. Each is stored with its marks, and the next clip given, in one transaction."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from judging.domain import actors, audit, ballots
from judging.errors import InputError, StudyError
from judging.models import Ballot, Measure
from recordings.domain import admission, crowds, dealing, screening, suggestions
from recordings.models import Crowd, Factor, Mark, Recording, Utterance, Viewer, Viewing

#: Of a clip that must be seen through, since players stop a frame or two short.
WHOLE_CLIP = 0.9
MAX_MARKS = 200
#: Seconds for which reasons gather before tags are suggested for them.
SUGGESTING_DELAY = 120


@dataclass(frozen=True)
class Moment:
    at_ms: int
    polarity: str
    factor: str = ""
    note: str = ""


@dataclass(frozen=True)
class Answer:
    is_human: bool
    rating: int | None = None
    confidence: int | None = None
    reason: str = ""
    check_word: str = ""
    watched_ms: int | None = None
    marks: Sequence[Moment] = ()


@transaction.atomic
def go_on(viewer: Viewer) -> None:
    """Give the viewer a clip, if they may have one."""
    crowd = _resume(viewer)
    if may_answer(crowd, viewer):
        _deal_next(crowd, viewer)


def may_answer(crowd: Crowd, viewer: Viewer) -> bool:
    return crowds.is_open(crowd.study) and admission.has_place(crowd, viewer)


@transaction.atomic
def answer(viewing: Viewing, given: Answer, *, nonce: str) -> None:
    """Store a viewer's one answer on a clip. After the close, or with their place refilled, it is kept as late."""
    viewer = viewing.viewer
    crowd = _resume(viewer)
    viewing.refresh_from_db(fields=["state"])
    if viewing.state != Viewing.State.GIVEN:
        return _require_repeat(viewing, given)
    _require_watched(crowd, viewing, given)
    counts = may_answer(crowd, viewer)
    if not viewing.clip.is_practice:
        state = Ballot.State.CURRENT if counts else Ballot.State.LATE
        ballots.store_ballot(viewing.assignment, _values(viewing, given), state, reason=given.reason, nonce=nonce)
    _close(viewing, given, counts=counts)
    if counts:
        screening.screen(crowd, viewer)
        _deal_next(crowd, viewer)
    return None


@transaction.atomic
def report_unplayable(viewing: Viewing) -> None:
    viewer = viewing.viewer
    crowd = _resume(viewer)
    pending = Viewing.objects.filter(pk=viewing.pk, state=Viewing.State.GIVEN)
    if may_answer(crowd, viewer) and pending.update(state=Viewing.State.UNPLAYABLE, answered_at=timezone.now()):
        audit.record("clip.unplayable", viewing, study_id=crowd.study_id, by=actors.for_judge(viewer.participant))
        _deal_next(crowd, viewer)


def _resume(viewer: Viewer) -> Crowd:
    crowd = crowds.locked_crowd(viewer.participant.study)
    viewer.refresh_from_db(fields=["seen_at", "finished_at", "answers", "flags"])
    return crowd


def _deal_next(crowd: Crowd, viewer: Viewer) -> None:
    viewer.seen_at = timezone.now()
    viewer.save(update_fields=["seen_at", "answers", "flags"])
    dealing.deal(crowd, viewer)


def _values(viewing: Viewing, given: Answer) -> ballots.Values:
    [seat] = ballots.seats_to_judge(viewing.assignment)
    answers = {Measure.TPA: int(given.is_human), Measure.RATING: given.rating}
    return {(seat, measure): value for measure, value in answers.items() if value is not None}


def _require_repeat(viewing: Viewing, given: Answer) -> None:
    stored = viewing.assignment.ballots.filter(
        reason=given.reason, judgements__measure=Measure.TPA, judgements__value=given.is_human
    )
    is_same = stored.exists() and viewing.marks.count() == len(given.marks)
    if viewing.state != Viewing.State.PRACTISED and not is_same:
        raise StudyError(_("You have already dealt with that clip, and your first answer stands."))


def _require_watched(crowd: Crowd, viewing: Viewing, given: Answer) -> None:
    needed = viewing.clip.duration_ms * WHOLE_CLIP
    too_soon = timezone.now() - viewing.given_at < timedelta(milliseconds=needed)
    if crowd.must_watch and (too_soon or (given.watched_ms is not None and given.watched_ms < needed)):
        raise InputError(_("Please watch the whole clip before you answer."))


def _close(viewing: Viewing, given: Answer, *, counts: bool) -> None:
    length = viewing.clip.duration_ms
    answered = Viewing.State.ANSWERED if counts else Viewing.State.LATE
    viewing.state = Viewing.State.PRACTISED if viewing.clip.is_practice else answered
    viewing.answered_at, viewing.confidence = timezone.now(), given.confidence
    viewing.watched_ms = None if given.watched_ms is None else min(given.watched_ms, length)
    viewing.passed_check = given.check_word == viewing.check_word if viewing.check_word else None
    viewing.save()
    if viewing.clip.is_practice:
        return
    viewing.viewer.answers += counts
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
    if given.reason and counts:
        _offer_for_tagging(viewing, given.reason, study_id)


def _offer_for_tagging(viewing: Viewing, reason: str, study_id: int) -> None:
    length, text = viewing.clip.duration_ms, " ".join(reason.split())
    recording = Recording.objects.create(
        study_id=study_id, assignment=viewing.assignment, origin=Recording.Origin.REASON, duration_ms=length
    )
    Utterance.objects.create(recording=recording, start_ms=0, end_ms=length, text=text, first_text=text)
    suggestions.request_suggestions(study_id, SUGGESTING_DELAY)
