"""What all pages on a private link share: finding the participant, and a template context that keeps the blind."""

from collections.abc import Callable
from functools import cache, wraps
from typing import Any, Concatenate

from django.core.exceptions import ObjectDoesNotExist
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone, translation
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from botprize.base.errors import StudyError
from judging import page_hooks
from judging.absolute_urls import private_path
from judging.domain import links
from judging.languages import display
from judging.languages.activation import answer_in, locale_of
from judging.models import Participant, Role, Study

View = Callable[..., HttpResponse]


def private_view(view: Callable[Concatenate[HttpRequest, Participant, ...], HttpResponse]) -> View:
    """Turn the private link's token into its participant. No cookie carries authority here, so CSRF is not checked."""

    @csrf_exempt
    @never_cache
    @wraps(view)
    def with_participant(request: HttpRequest, token: str, **arguments: Any) -> HttpResponse:
        if (person := _participant_with(token)) is None:
            return unknown_link(request)
        answer_in(person.study.language)
        if request.method == "GET":
            links.note_visit(person)
        try:
            with timezone.override(person.study.zone):
                return view(request, person, **arguments)
        except (StudyError, ObjectDoesNotExist):
            if _participant_with(token):
                raise
            # They withdrew while this request was under way.
            return unknown_link(request)

    return with_participant


def unknown_link(request: HttpRequest) -> HttpResponse:
    """Nothing says whose link it was, so the page speaks every language."""
    others = [locale for locale in map(locale_of, Study.Language.values) if locale != translation.get_language()]
    return render(request, "judging/judge/unknown_link.html", {"other_languages": others}, status=404)


def _participant_with(token: str) -> Participant | None:
    return next(iter(_participants().filter(link_token=token)[:1]), None)


@cache
def _participants() -> QuerySet[Participant]:
    """Every private page begins with this query, so it is built once, and reads whatever spares the page another."""
    asks_something = Q(study__consent_texts__isnull=False) | Q(study__questions__isnull=False)
    return (
        Participant.objects.filter(study__is_arriving=False)
        .select_related("study")
        .annotate(has_entry_pages=asks_something, **page_hooks.preloaded())  # type: ignore[no-redef]
        .order_by()
    )


def study_context(study: Study) -> dict[str, Any]:
    """The study as plain values, because a template could reach the roster through the model."""
    shown = {name: getattr(study, name) for name in ("name", "simulated", "message", "language")}
    return shown | {"instructions": display.stock(study.instructions)}


def private_page(
    request: HttpRequest, template: str, person: Participant, *, status: int = 200, **context: Any
) -> HttpResponse:
    context |= {"study": study_context(person.study), "token": person.link_token, "home": private_path(person)}
    # One of a crowd has only a made-up name, which would mean nothing to them.
    context["own_name"] = "" if person.role == Role.VIEWER else person.name
    context |= {name: getattr(person, name) for name in page_hooks.preloaded()}
    return render(request, template, context, status=status)
