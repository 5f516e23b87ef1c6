"""The Consent page: the consent text and the questionnaires."""

from django import forms
from django.db.models import Count, Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from judging.admin.pages.access import back, page_of, require_valid, show, study_page
from judging.domain.actors import Actor
from judging.domain.participants import consent, questionnaires
from judging.models import Consent, Question, Recorded, Role, Study
from judging.templatetags.markdown import MARKDOWN_HELP


class QuestionForm(forms.ModelForm[Question]):
    class Meta:
        model = Question
        fields = ["text", "when", "kind", "is_required", "choices", "refused", "least", "feeds"]
        widgets = {name: forms.Textarea({"rows": 3}) for name in ("choices", "refused")}


@study_page("GET")
def consent_page(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    people = study.participants.exclude(role=Role.BOT).filter(withdrawn_at=None)
    return show(
        request,
        study,
        "judging/admin/consent.html",
        "Consent and questions",
        texts=list(study.consent_texts.order_by("-version")),
        questions=study.questions.annotate(answered=Count("replies")).order_by("-when", "pk"),
        markdown_help=MARKDOWN_HELP,
        also_recorded=[Recorded.NOTHING, Recorded.VOICE, Recorded.BOTH],
        form=QuestionForm(),
        page=page_of(request, people.prefetch_related(Prefetch("consents", Consent.objects.select_related("text")))),
        withdrawn=study.participants.exclude(withdrawn_at=None).count(),
    )


@study_page("POST")
def publish_text(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    text = consent.publish_text(
        study, request.POST.get("text", ""), also_recorded=request.POST.get("also_recorded"), by=by
    )
    return back(request, study, f"Everyone is asked to agree to version {text.version} before they go on.")


@study_page("POST")
def add_question(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    fields = questionnaires.STANDARD.get(request.GET.get("standard", "")) or require_valid(QuestionForm(request.POST))
    questionnaires.add_question(study, fields, by=by)
    return back(request, study, "The question is added.")


@study_page("POST")
def remove_question(request: HttpRequest, study: Study, by: Actor, pk: int) -> HttpResponse:
    questionnaires.remove_question(get_object_or_404(study.questions, pk=pk), by=by)
    return back(request, study, "The question is removed.")
