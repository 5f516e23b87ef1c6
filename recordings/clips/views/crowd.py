"""The public link. Opening it uses up nothing: joining happens on POST."""

import secrets

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from botprize.base.errors import InputError, StudyError
from judging.absolute_urls import private_path
from judging.languages.activation import answer_in
from judging.models import Participant, Role, Study
from judging.views import entry_pages
from judging.views.private_pages import unknown_link
from recordings.clips.domain import crowds
from recordings.clips.domain.viewers import admission, viewings
from recordings.clips.domain.viewers.admission import PlatformIds
from recordings.clips.views.viewer_pages import outline, page
from recordings.models import Crowd

#: Lets someone who came without a platform id find their way back. It carries no authority in a POST.
COOKIE = "viewer"
COOKIE_SECONDS = 30 * 24 * 3600


@csrf_exempt
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def start(request: HttpRequest, token: str) -> HttpResponse:
    study = Study.objects.filter(crowd_token=token).first()
    if study is None or not study.protocol_spec.has_clips:
        return unknown_link(request)
    answer_in(study.language)
    crowd = crowds.crowd_of(study)
    try:
        platform_ids = admission.platform_ids_in(request.GET.dict() | request.POST.dict(), crowd)
        return (
            _join(request, crowd, platform_ids) if request.method == "POST" else _welcome(request, crowd, platform_ids)
        )
    except admission.TooManyJoinsError as error:
        refusal = page(request, "start", crowd, status=429, refusal_reason=str(error))
        refusal["Retry-After"] = round(admission.RATE_WINDOW.total_seconds())
        return refusal
    except (InputError, StudyError) as error:
        return page(
            request, "start", crowd, status=400 if isinstance(error, InputError) else 409, refusal_reason=str(error)
        )


def _welcome(request: HttpRequest, crowd: Crowd, platform_ids: PlatformIds | None) -> HttpResponse:
    is_known = admission.returning_viewer(crowd.study, platform_ids) is not None
    if not is_known:
        admission.refuse_viewer_of_pilot(crowd.study, platform_ids)
    viewers = Participant.objects.filter(study=crowd.study, role=Role.VIEWER)
    earlier = None if platform_ids else viewers.filter(link_token=request.COOKIES.get(COOKIE, "")).first()
    carried = zip(
        (crowd.id_parameter, "STUDY_ID", "SESSION_ID"),
        vars(platform_ids).values() if platform_ids else (),
        strict=False,
    )
    return page(
        request,
        "start",
        crowd,
        refusal_reason="" if is_known else admission.reason_to_refuse(crowd),
        is_known=is_known,
        earlier=earlier and private_path(earlier),
        hidden=[("nonce", secrets.token_hex(16)), *carried],
        outline=outline(crowd),
    )


def _join(request: HttpRequest, crowd: Crowd, platform_ids: PlatformIds | None) -> HttpResponse:
    nonce = request.POST.get("nonce", "")[:64]
    viewer = admission.join(
        crowd.study,
        # A short nonce is replaced, because anyone who guessed it would be sent to its owner's private link.
        nonce=nonce if len(nonce) >= 32 else secrets.token_hex(16),
        address=request.META.get("REMOTE_ADDR", ""),
        platform_ids=platform_ids,
    )
    # Nobody is given a clip before they have consented and been screened.
    if not entry_pages.is_any_due(viewer.participant):
        viewings.go_on(viewer)
    response = redirect(private_path(viewer.participant))
    if not platform_ids:
        token = str(viewer.participant.link_token)
        response.set_cookie(
            COOKIE, token, COOKIE_SECONDS, path=request.path, secure=request.is_secure(), httponly=True, samesite="Lax"
        )
    return response
