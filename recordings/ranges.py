"""Serves media in byte ranges, which Django's FileResponse ignores."""

import re

from django.db.models.fields.files import FieldFile
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase

#: A paused player stops reading. One bounded body leaves the server's thread free, where a stream would hold it.
MAX_BODY = 2 * 2**20
_RANGE = re.compile(r"bytes=(\d{0,18})-(\d{0,18})")


def media_response(request: HttpRequest, file: FieldFile, media_type: str) -> HttpResponseBase:
    if not file:
        raise Http404
    headers = {"Accept-Ranges": "bytes", "Cache-Control": "private, no-store"}
    opened = file.storage.open(str(file.name))
    size = opened.size
    wanted = _wanted(request.headers.get("Range", ""), size)
    if wanted is None:
        whole = FileResponse(opened, content_type=media_type, headers=headers)
        del whole["Content-Disposition"]
        return whole
    with opened:
        if not wanted:
            return HttpResponse(status=416, headers=headers | {"Content-Range": f"bytes */{size}"})
        sent = wanted[:MAX_BODY]
        opened.seek(sent.start)
        body = opened.read(len(sent))
    headers["Content-Range"] = f"bytes {sent.start}-{sent.stop - 1}/{size}"
    return HttpResponse(body, status=206, content_type=media_type, headers=headers)


def _wanted(header: str, size: int) -> range | None:
    """The bytes asked for, which may be none. None where the header is absent or is to be ignored (RFC 9110)."""
    asked = _RANGE.fullmatch(header.strip())
    if asked is None or not any(asked.groups()):
        return None
    first, last = asked.groups()
    if not first:
        return range(max(size - int(last), 0), size)
    if last and int(last) < int(first):
        return None
    return range(int(first), min(int(last) + 1, size) if last else size)
