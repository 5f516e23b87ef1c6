"""A preview as a judge of live matches, for whom every round is open."""

from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt

from judging.admin.pages.access import study_page
from judging.ballot_form import BallotForm
from judging.domain.actors import Actor
from judging.domain.voting import ballot_questions
from judging.domain.voting.judge_page import Agenda
from judging.domain.voting.receipts import Receipt
from judging.models import Role, Study
from judging.preview.places import Stage
from judging.preview.sample_matches import SampleMatch, sample_matches
from judging.preview.walk import Walk
from judging.questions.answers import MATCH_REASON
from judging.questions.specs import BallotKind


# Participants' forms carry no CSRF token, and a forged request has nothing to change here.
@study_page("GET", "HEAD", "POST")
@csrf_exempt
def walk(request: HttpRequest, study: Study, by: Actor, place: str = "") -> HttpResponse:
    if not study.protocol_spec.has_live_matches:
        raise Http404
    return JudgeWalk(request, study, place).respond()


class JudgeWalk(Walk):
    route, role = "preview-judge", Role.JUDGE

    def ballot(self) -> HttpResponse:
        receipt = self._receipt()
        corrected = receipt if self.place.stage == Stage.CORRECTION else None
        if (number := self.place.done - bool(corrected)) >= len(self._matches):
            return self.go(Stage.AFTER)
        match, sent = self._matches[number], self.request.POST if "match" in self.request.POST else None
        earlier = corrected.answers(match.aliases) if corrected else None
        form = BallotForm(sent, self.study, BallotKind.LIVE, match.aliases, earlier)
        if form.is_valid():
            answers = tuple((*blank, value) for blank, value in sorted(form.answers().items()))
            return self.go(Stage.BALLOTS, done=number + 1, answers=answers, digest=form.digest, **self.receipted())
        context = self._behind(receipt) | {"match": corrected.match if corrected else match.shown, "form": form}
        if corrected or sent:
            context |= {"receipt": None, "keep_url": self.path(Stage.BALLOTS)}
        note = "" if self.study.schedule_options else "There is no schedule yet, so this match is made up."
        return self.page("judging/judge/ballot.html", note, **context)

    def end(self) -> HttpResponse:
        context = self._behind(self._receipt(), finished=True)
        return self.page("judging/judge/waiting.html", debrief=self.study.debrief, **context)

    @cached_property
    def _matches(self) -> list[SampleMatch]:
        return sample_matches(self.study)

    def _behind(self, receipt: Receipt | None, *, finished: bool = False) -> dict[str, Any]:
        """The last ballot's receipt, and the way to correct it."""
        agenda = Agenda([receipt.match] if receipt else [], finished=finished)
        return {"receipt": receipt, "agenda": agenda, "correction_url": self.path(Stage.CORRECTION)}

    def _receipt(self) -> Receipt | None:
        """There is none if the questions or the schedule have changed since, so that the answers no longer fit."""
        place, questions = self.place, ballot_questions.asked_on(self.study, BallotKind.LIVE)
        if not place.receipt or place.digest != ballot_questions.digest_of(questions):
            return None
        if place.done > len(self._matches):
            return None
        match = self._matches[place.done - 1]
        aliases = dict(enumerate(["", *match.aliases]))
        values = {(aliases[seat], key): value for seat, key, value in place.answers if seat in aliases}
        reason = values.pop(("", MATCH_REASON.key), "")
        return Receipt(
            match=replace(match.shown, has_ballot=True),
            code=place.receipt,
            received_at=datetime.fromtimestamp(place.since, UTC),
            late=False,
            questions=questions,
            values=values,
            reason=reason,
        )
