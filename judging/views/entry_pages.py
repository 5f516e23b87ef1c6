"""Pages that interrupt a private link: consent, and the questions before and after the study."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from botprize.base.errors import StudyError
from judging.absolute_urls import private_path
from judging.consent_words import consent_context
from judging.domain.participants import consent, questionnaires
from judging.languages import display
from judging.models import ConsentText, Participant, Question, Recorded, Role
from judging.views.private_pages import private_page

MAX_REPLY = 2_000


class QuestionsForm(forms.Form):
    def __init__(self, data: QueryDict | None, asked: Sequence[Question]) -> None:
        super().__init__(data)
        self.asked = {f"question-{question.pk}": question for question in asked}
        self.fields = {name: _field(question) for name, question in self.asked.items()}


def is_any_due(person: Participant) -> bool:
    if not person.has_entry_pages:
        return False
    is_unasked = consent.text_to_agree_to(person) or _questions_before(person)
    return bool(is_unasked) or questionnaires.is_screened_out(person)


def before(request: HttpRequest, person: Participant) -> HttpResponse | None:
    """The page that must come first, or None. A ballot from someone who has agreed to take part is never held up."""
    if not person.has_entry_pages:
        return None
    if "match" in request.POST and consent.has_agreed(person) and not questionnaires.is_screened_out(person):
        return None
    if text := consent.text_to_agree_to(person):
        return ask_consent(request, person, text)
    if questionnaires.is_screened_out(person):
        return private_page(request, "judging/judge/screened_out.html", person, debrief=person.study.debrief)
    if asked := _questions_before(person):
        return _ask(request, person, asked)
    # A second click on a form that has already been accepted.
    return redirect(private_path(person)) if request.POST.get("step") in ("consent", "before") else None


def after(request: HttpRequest, person: Participant) -> HttpResponse | None:
    """The questions for someone who has finished, or None if they have none left."""
    if (
        person.has_entry_pages
        and "match" not in request.POST
        and (asked := questionnaires.unanswered(person, Question.When.AFTER))
    ):
        return _ask(request, person, asked)
    return redirect(private_path(person)) if "step" in request.POST else None


def ask_consent(request: HttpRequest, person: Participant, text: ConsentText) -> HttpResponse:
    problem, recorded = "", consent.what_is_recorded(person, text)
    if request.POST.get("step") == "consent":
        version = request.POST.get("version", "")
        choices: dict[str, Any] = {name: name in request.POST for name in ("takes_part", "recorded", "quoted")}
        # The page says what it asked about, because recording may have been switched on since it was opened.
        shown = request.POST.get("asked_about")
        try:
            consent.record_consent(
                person,
                int(version[:9]) if version.isdecimal() else 0,
                asked_about=Recorded(str(shown)) if shown in Recorded.values else recorded,
                **choices,
            )
        except StudyError as error:
            problem = str(error)
        else:
            return redirect(private_path(person))
    # A new version starts unticked.
    earlier = (
        person.consents.filter(text=text).values("takes_part", "recorded", "asked_about", "quoted", "from_paper").last()
    )
    context: dict[str, Any] = consent_context(text, recorded) | {"earlier": earlier, "problem": problem}
    context["records_more"] = bool(earlier and not Recorded(earlier["asked_about"]).covers(recorded))
    context["has_given_data"] = bool(earlier and not earlier["takes_part"]) and consent.has_taken_part(person)
    return private_page(request, "judging/judge/consent.html", person, **context)


def _questions_before(person: Participant) -> list[Question]:
    if person.role == Role.HUMAN or person.study.closed_at:
        return []
    return questionnaires.unanswered(person, Question.When.BEFORE)


def _ask(request: HttpRequest, person: Participant, asked: Sequence[Question]) -> HttpResponse:
    form = QuestionsForm(request.POST if request.POST.get("step") == asked[0].when else None, asked)
    if form.is_valid():
        questionnaires.record_replies(
            person, {question: form.cleaned_data[name] for name, question in form.asked.items()}
        )
        return redirect(private_path(person))
    return private_page(request, "judging/judge/questions.html", person, form=form, step=asked[0].when)


def _field(question: Question) -> forms.Field:
    label, required = display.stock(question.text), question.is_required
    if question.kind == Question.Kind.NUMBER:
        return forms.FloatField(label=label, required=required, min_value=-(10**9), max_value=10**9)
    if question.kind == Question.Kind.TEXT:
        return forms.CharField(label=label, required=required, max_length=MAX_REPLY, widget=forms.Textarea({"rows": 3}))
    # The choices of an organiser's own question stay as they are, even if one happens to be a stock word.
    is_stock = label != question.text
    choices = [(each, display.stock(each) if is_stock else each) for each in questionnaires.lines_of(question.choices)]
    passing = [] if required else [("", _("I would rather not say"))]
    return forms.ChoiceField(label=label, required=required, choices=[*choices, *passing])
