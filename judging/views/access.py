from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from judging.models import Participant

View = Callable[..., HttpResponse]


def judge_page(view: Callable[Concatenate[HttpRequest, Participant, ...], HttpResponse]) -> View:
    """Turn the link's token into its judge. No cookie carries any authority here, so there is no CSRF to check."""

    @csrf_exempt
    @never_cache
    @wraps(view)
    def with_judge(request: HttpRequest, token: str, **arguments: Any) -> HttpResponse:
        try:
            judge = Participant.objects.select_related("study").get(link_token=token)
        except Participant.DoesNotExist:
            return render(request, "judging/judge/unknown_link.html", status=404)
        with timezone.override(judge.study.zone):
            return view(request, judge, **arguments)

    return with_judge
