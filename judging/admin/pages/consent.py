"""The Consent page: the consent text, and what each participant chose."""

from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse

from judging.admin.pages.access import back, page_of, show, study_page
from judging.domain.actors import Actor
from judging.domain.participants import consent
from judging.models import Consent, Recorded, Role, Study
from judging.templatetags.markdown import MARKDOWN_HELP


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
