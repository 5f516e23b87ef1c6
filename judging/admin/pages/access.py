"""What every page of a study has in common: who may open it, and how it answers."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate

from django import forms
from django.contrib import admin, messages
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_http_methods

from botprize.base.errors import BotprizeError, InputError
from judging.admin.request_actor import actor_of
from judging.domain.access import rights
from judging.domain.access.rights import Right
from judging.domain.actors import Actor
from judging.formats.option_names import worded_for_the_page
from judging.models import Study

StudyView = Callable[Concatenate[HttpRequest, Study, Actor, ...], HttpResponseBase]
View = Callable[..., HttpResponseBase]

LANDINGS = {
    Right.ORGANISE: "organise:overview",
    Right.RUN: "organise:control",
    Right.ANALYSE: "analysis:report-options",
}


def study_page(*methods: str, right: Right = Right.ORGANISE) -> Callable[[StudyView], View]:
    """Fetch the study and check that the user has the right. The domain's refusals become messages."""

    def decorate(view: StudyView) -> View:
        @require_http_methods(list(methods))
        @wraps(view)
        def with_study(request: HttpRequest, slug: str, **arguments: Any) -> Any:
            by = actor_of(request)
            study = get_object_or_404(rights.studies_of(by), slug=slug)
            rights.require(study, right, by=by)
            try:
                with timezone.override(study.zone), worded_for_the_page():
                    return view(request, study, by, **arguments)
            except Http404:
                # This is most often a button on a stale page, for something that has since been deleted.
                missing = show(request, study, "judging/admin/gone.html", "Not there", back=_origin(request, study))
                missing.status_code = 404
                return missing
            except BotprizeError as error:
                messages.error(request, str(error))
                return (
                    back(request, study)
                    if request.method == "POST"
                    else redirect(landing_path(study, by, request.path))
                )

        return admin.site.admin_view(with_study)

    return decorate


def back(request: HttpRequest, study: Study, message: str = "") -> HttpResponse:
    """Return to the page whose button was pressed."""
    if message:
        messages.success(request, message)
    return redirect(_origin(request, study))


def _origin(request: HttpRequest, study: Study) -> str:
    origin = request.headers.get("Referer", "")
    is_ours = url_has_allowed_host_and_scheme(origin, {request.get_host()})
    return origin if is_ours else landing_path(study, actor_of(request))


def landing_path(study: Study, actor: Actor, instead_of: str = "") -> str:
    """The study's first page for this role."""
    granted = rights.rights_in(study, actor)
    paths = (reverse(page, args=[study.slug]) for right, page in LANDINGS.items() if right in granted)
    return next((path for path in paths if path != instead_of), reverse("review:worklist"))


def show(request: HttpRequest, study: Study, template: str, title: str, **context: Any) -> HttpResponse:
    may = dict.fromkeys(map(str, rights.rights_in(study, actor_of(request))), True)
    return render(
        request, template, admin.site.each_context(request) | {"study": study, "title": title, "may": may} | context
    )


def page_of(request: HttpRequest, rows: QuerySet[Any], size: int = 100) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def require_valid(form: forms.BaseForm) -> dict[str, Any]:
    """Raise a form's errors as one refusal. This is for small forms that have no page of their own."""
    if not form.is_valid():
        raise InputError(" ".join(f"{field.label}: {error}" for field in form for error in field.errors))
    return form.cleaned_data
