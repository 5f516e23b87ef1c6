from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, JsonResponse

from recordings.speech.limits import MAX_MEDIA_BYTES

#: Room for a form's other fields, and all that a stranger may send.
FORM_BYTES = 10 * 10**6

Handler = Callable[[HttpRequest], HttpResponse]


def limit_uploads(respond: Handler) -> Handler:
    """Refuse an oversized request by its header. Django would write all of it to disk before any view ran."""

    def middleware(request: HttpRequest) -> HttpResponse:
        declared = request.headers.get("Content-Length", "")
        size = int(declared) if declared.isdecimal() else 0
        if size > FORM_BYTES:
            # The API checks its token before it reads a body.
            trusted = request.path.startswith("/api/") or request.user.is_staff
            if size > (limit := FORM_BYTES + MAX_MEDIA_BYTES * trusted):
                detail = f"The request has {size:,} bytes, and the limit is {limit:,}. Send fewer or smaller files."
                return JsonResponse({"detail": detail}, status=413)
        return respond(request)

    return middleware
