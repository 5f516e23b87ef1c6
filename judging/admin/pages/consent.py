"""The Consent page: the consent text, what each participant chose, and consent given on paper."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from botprize.base.errors import StudyError
from judging.admin.pages.access import back, page_of, show, study_page
from judging.consent_words import consent_context
from judging.domain.actors import Actor
from judging.domain.participants import consent
from judging.languages.activation import in_language
from judging.models import Consent, Recorded, Role, Study
from judging.templatetags.markdown import MARKDOWN_HELP


class PaperConsentForm(forms.Form):
    #: Asked outright, so that a form sent with nothing ticked is not stored as a refusal.
    takes_part = forms.TypedChoiceField(
        label="Did they tick that they agree to take part?",
        choices=[("yes", "Yes, they agree"), ("no", "No, they decline")],
        coerce=lambda answer: answer == "yes",
        widget=forms.RadioSelect,
        error_messages={"required": "Say whether they agree to take part."},
    )
    recorded = forms.BooleanField(required=False)
    quoted = forms.BooleanField(label="They ticked that their words may be quoted", required=False)
    version = forms.IntegerField(widget=forms.HiddenInput)
    asked_about = forms.ChoiceField(choices=Recorded, required=False, widget=forms.HiddenInput)
    replaces = forms.IntegerField(widget=forms.HiddenInput)


@study_page("GET")
def consent_page(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    people = study.participants.exclude(role=Role.BOT).filter(withdrawn_at=None)
    return show(
        request,
        study,
        "judging/admin/people/consent.html",
        "Consent",
        texts=list(study.consent_texts.order_by("-version")),
        markdown_help=MARKDOWN_HELP,
        also_recorded=[Recorded.NOTHING, Recorded.VOICE, Recorded.BOTH],
        page=page_of(request, people.prefetch_related(Prefetch("consents", Consent.objects.select_related("text")))),
        withdrawn=study.participants.exclude(withdrawn_at=None).count(),
    )


@study_page("POST")
def publish_text(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    text = consent.publish_text(
        study, request.POST.get("text", ""), also_recorded=request.POST.get("also_recorded"), by=by
    )
    return back(request, study, f"Everyone is asked to agree to version {text.version} before they go on.")


@study_page("GET", "POST")
def paper_consent(request: HttpRequest, study: Study, by: Actor, pk: int) -> HttpResponse:
    """One person's consent form to print, and the form into which it is copied once they have signed."""
    people = study.participants.exclude(role__in=[Role.BOT, Role.VIEWER]).filter(withdrawn_at=None)
    person = get_object_or_404(people, pk=pk)
    if (text := study.consent_texts.last()) is None:
        messages.warning(request, "Save a consent text first. Until then, nobody is asked for consent.")
        return redirect("organise:consent", study.slug)
    asked_about, latest = consent.what_is_recorded(person, text), person.consents.last()
    shown = {"version": text.version, "asked_about": asked_about, "replaces": latest.pk if latest else 0}
    form = PaperConsentForm(request.POST or None, initial=shown)
    if form.is_valid():
        given: dict[str, Any] = form.cleaned_data | {"asked_about": Recorded(form.cleaned_data["asked_about"])}
        try:
            consent.record_consent(person, **given, entered_by=by)
        except StudyError as error:
            form.add_error(None, str(error))
            form.data = request.POST.dict() | {"replaces": shown["replaces"]}
        else:
            messages.success(request, f"The choices of {person.name} are stored as given on paper. Keep the form.")
            return redirect("organise:consent", study.slug)
    if asked_about:
        form.fields["recorded"].label = f"They ticked that their {asked_about.label} may be recorded"
    else:
        del form.fields["recorded"]
    with in_language(study.language):
        sheet = consent_context(text, asked_about)
    context = {"form": form, "person": person, "latest": latest, "sheet": sheet}
    return show(request, study, "judging/admin/people/paper_consent.html", "Consent on paper", **context)
