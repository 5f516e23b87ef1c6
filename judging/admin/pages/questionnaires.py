"""The Questionnaires page: what each participant is asked once, before or after the study."""

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from botprize.base.errors import BotprizeError
from judging.admin.pages.access import show, study_page
from judging.domain.actors import Actor
from judging.domain.participants import questionnaires
from judging.field_groups import FieldGroup
from judging.models import Question, Study


class QuestionForm(forms.ModelForm[Question]):
    field_groups = (
        FieldGroup("Screen people out by their answer", ("least", "refused"), is_folded=True),
        FieldGroup("Use the answer in the report", ("feeds",), is_folded=True),
    )

    class Meta:
        model = Question
        fields = ["text", "when", "kind", "choices", "is_required", "least", "refused", "feeds"]
        widgets = {
            "text": forms.TextInput({"size": 60}),
            **{name: forms.Textarea({"rows": 3}) for name in ("choices", "refused")},
        }
        labels = {
            "text": "The question",
            "when": "When to ask it",
            "kind": "The answer is",
            "choices": "The choices",
            "is_required": "It must be answered",
            "least": "Screen out anyone whose number is below",
            "refused": "Screen out anyone who picks",
            "feeds": "The report takes the answer as",
        }
        help_texts = {
            "text": "As participants will read it, such as “How many hours a week do you play?”",
            "choices": "Only if the answer is one of some choices. One to a line, such as “Never”, then “Often”.",
            "least": "For example 1, so that only those who play at least an hour a week take part.",
            "refused": "One choice to a line, such as “Never”. The question must be asked before the study.",
            "feeds": "The report can relate accuracy to experience (a number), and compare groups (a choice).",
        }


@study_page("GET")
def questionnaires_page(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    return _show(request, study, QuestionForm())


@study_page("POST")
def add_question(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    form = QuestionForm(request.POST)
    if standard := questionnaires.STANDARD.get(request.GET.get("standard", "")):
        questionnaires.add_question(study, standard, by=by)
    elif form.is_valid():
        try:
            questionnaires.add_question(study, form.cleaned_data, by=by)
        except BotprizeError as error:
            form.add_error(None, str(error))
    if not standard and form.errors:
        return _show(request, study, form)
    messages.success(request, "The question is added.")
    return redirect("organise:questionnaires", study.slug)


@study_page("POST")
def remove_question(request: HttpRequest, study: Study, by: Actor, pk: int) -> HttpResponse:
    questionnaires.remove_question(get_object_or_404(study.questions, pk=pk), by=by)
    messages.success(request, "The question is removed.")
    return redirect("organise:questionnaires", study.slug)


def _show(request: HttpRequest, study: Study, form: QuestionForm) -> HttpResponse:
    asked = list(study.questions.annotate(answered=Count("replies")).order_by("pk"))
    texts = {question.text for question in asked}
    return show(
        request,
        study,
        "judging/admin/people/questionnaires.html",
        "Questionnaires",
        has_questions=bool(asked),
        parts={when.label: [each for each in asked if each.when == when] for when in Question.When},
        ready_made={key: each["text"] for key, each in questionnaires.STANDARD.items() if each["text"] not in texts},
        form=form,
    )
