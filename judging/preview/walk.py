"""What a judge's and a viewer's previews share: the order of the stages, consent, questionnaires and the banner."""

import secrets
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from typing import Any, ClassVar

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from judging import page_hooks
from judging.consent_words import consent_context
from judging.domain.participants import consent, questionnaires
from judging.languages.activation import in_language
from judging.models import Participant, Question, Role, Study
from judging.models.ballots import receipt_code
from judging.preview import places
from judging.preview.places import Stage
from judging.views import entry_pages
from judging.views.private_pages import study_context


class Walk(ABC):
    """One request of a preview. A stage that the study does not have hands on to the next."""

    route: ClassVar[str]
    role: ClassVar[Role]

    def __init__(self, request: HttpRequest, study: Study, place: str) -> None:
        self.request, self.study, self.place = request, study, places.unpacked(place)

    def respond(self) -> HttpResponse:
        stages: dict[str, Callable[[], HttpResponse]] = {
            Stage.START: self.start,
            Stage.CONSENT: self._consent,
            Stage.DECLINED: self._consent,
            Stage.BEFORE: lambda: self._questionnaire(Question.When.BEFORE, then=Stage.BALLOTS),
            Stage.SCREENED_OUT: self._screened_out,
            Stage.BALLOTS: self.ballot,
            Stage.CORRECTION: self.ballot,
            Stage.AFTER: lambda: self._questionnaire(Question.When.AFTER, then=Stage.END),
            Stage.END: self.end,
        }
        with in_language(self.study.language):
            return stages[self.place.stage]()

    def start(self) -> HttpResponse:
        return self.go(Stage.CONSENT)

    @abstractmethod
    def ballot(self) -> HttpResponse: ...

    @abstractmethod
    def end(self) -> HttpResponse: ...

    def leaving_early(self, *, is_screened_out: bool) -> dict[str, Any]:
        """What the hooks need on the page of someone who has declined or is screened out."""
        return {}

    def path(self, stage: Stage, **changes: Any) -> str:
        place = replace(self.place, stage=stage, **changes)
        return reverse(self.route, args=[self.study.slug, places.packed(place)])

    def go(self, stage: Stage, **changes: Any) -> HttpResponse:
        # A receipt keeps its time until the next ballot.
        clock = {} if self.place.receipt else {"since": time.time()}
        return redirect(self.path(stage, **clock | changes))

    def receipted(self) -> dict[str, Any]:
        """The changes of place that give a ballot its receipt."""
        return {"receipt": receipt_code(secrets.token_hex(4)), "since": time.time()}

    def page(self, template: str, note: str = "", **context: Any) -> HttpResponse:
        is_last = self.place.stage in (Stage.AFTER, Stage.END)
        context["preview"] = {
            "note": note,
            "may_record": self.place.may_record,
            "back": reverse("organise:overview", args=[self.study.slug]),
            "again": reverse(self.route, args=[self.study.slug]),
            "skip": "" if is_last else self.path(Stage.AFTER, receipt="", answers=()),
        }
        context |= Study.objects.filter(pk=self.study.pk).values("pk", **page_hooks.preloaded_from_study()).get()
        context |= {"study": study_context(self.study), "home": self.request.path}
        return render(self.request, template, context)

    def _consent(self) -> HttpResponse:
        if (text := self.study.consent_texts.last()) is None:
            return self.go(Stage.BEFORE)
        if (sent := self.request.POST).get("step") == "consent":
            return self.go(Stage.BEFORE if "takes_part" in sent else Stage.DECLINED, may_record="recorded" in sent)
        recorded = consent.what_is_recorded(Participant(study=self.study, role=self.role), text)
        context = consent_context(text, recorded)
        if self.place.stage == Stage.DECLINED:
            context |= {"earlier": {"takes_part": False}, **self.leaving_early(is_screened_out=False)}
        return self.page("judging/judge/consent.html", **context)

    def _questionnaire(self, when: str, *, then: Stage) -> HttpResponse:
        if not (asked := list(self.study.questions.filter(when=when))):
            return self.go(then)
        form = entry_pages.QuestionsForm(self.request.POST if self.request.POST.get("step") == when else None, asked)
        if not form.is_valid():
            return self.page("judging/judge/questions.html", form=form, step=when)
        is_out = any(questionnaires.screens_out(each, form.cleaned_data[name]) for name, each in form.asked.items())
        return self.go(Stage.SCREENED_OUT if is_out else then)

    def _screened_out(self) -> HttpResponse:
        context = {"debrief": self.study.debrief, **self.leaving_early(is_screened_out=True)}
        return self.page("judging/judge/screened_out.html", "Those answers screen a participant out.", **context)
