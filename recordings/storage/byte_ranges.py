"""Serves media in byte ranges, which Django's FileResponse ignores."""

import re
from collections.abc import Iterator
from typing import Any

from django.core.files import File
from django.db.models.fields.files import FieldFile
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase

#: An open-ended range is cut to this length, and the media player asks again for more. A range with a stated end is
#: always sent whole, because Apple's players refuse anything shorter.
MAX_BODY = 2 * 2**20
CHUNK_BYTES = 256 * 1024

_RANGE = re.compile(r"bytes=(\d{0,18})-(\d{0,18})")


def media_response(request: HttpRequest, file: FieldFile, media_type: str) -> HttpResponseBase:
    if not file:
        raise Http404
    try:
        opened = file.storage.open(str(file.name))
    except FileNotFoundError:
        raise Http404 from None
    return file_response(request, opened, media_type, max_body=MAX_BODY)


def file_response(request: HttpRequest, opened: File[Any], media_type: str, *, max_body: int) -> HttpResponseBase:
    """Send an open file, and close it. An open-ended range is cut to `max_body` bytes."""
    headers, size = {"Accept-Ranges": "bytes", "Cache-Control": "private, no-store"}, opened.size
    wanted = _wanted(request.headers.get("Range", ""), size, max_body)
    if wanted is None:
        whole = FileResponse(opened, content_type=media_type, headers=headers)
        del whole["Content-Disposition"]
        return whole
    if not wanted:
        opened.close()
        return HttpResponse(status=416, headers=headers | {"Content-Range": f"bytes */{size}"})
    headers |= {"Content-Range": f"bytes {wanted.start}-{wanted.stop - 1}/{size}", "Content-Length": str(len(wanted))}
    return StreamingHttpResponse(_chunks(opened, wanted), status=206, content_type=media_type, headers=headers)


def _chunks(opened: File[Any], wanted: range) -> Iterator[bytes]:
    with opened:
        opened.seek(wanted.start)
        for start in wanted[::CHUNK_BYTES]:
            yield opened.read(min(CHUNK_BYTES, wanted.stop - start))


def _wanted(header: str, size: int, max_body: int) -> range | None:
    """Return the range to send: empty if it cannot be satisfied, and None if the header is to be ignored (RFC 9110)."""
    asked = _RANGE.fullmatch(header.strip())
    if asked is None or not any(asked.groups()):
        return None
    first, last = asked.groups()
    if not first:
        return range(max(size - int(last), 0), size)
    if last and int(last) < int(first):
        return None
    return range(int(first), min(int(last) + 1 if last else int(first) + max_body, size))
