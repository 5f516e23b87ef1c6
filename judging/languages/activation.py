"""A request is answered in English, whatever the browser asks for, unless its view finds a participant's language."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import translation

from judging.models import Study

Handler = Callable[[HttpRequest], HttpResponse]


def locale_of(language: str) -> str:
    return settings.LANGUAGE_CODE if language == Study.Language.ENGLISH else language


def answer_in(language: str) -> None:
    """Use this language until the request ends, so that an error page is in it too.

    An organiser's view shows only a part in the participants' language, and uses `in_language` for that.
    """
    translation.activate(locale_of(language))


def in_language(language: str) -> translation.override:
    return translation.override(locale_of(language))


def reset_language(respond: Handler) -> Handler:
    """A middleware. Django keeps the active language for the thread, which goes on to serve other people."""

    def middleware(request: HttpRequest) -> HttpResponse:
        try:
            return respond(request)
        finally:
            translation.deactivate()

    return middleware
