"""Sends a clip's video to a viewer."""

import sys
from tempfile import TemporaryFile
from typing import BinaryIO, cast

from django.core.files import File
from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase

from recordings.models import Clip
from recordings.storage.byte_ranges import file_response, media_response


def video_response(request: HttpRequest, clip: Clip, length_ms: int) -> HttpResponseBase:
    """In a trial, a longer clip is cut to the length of the shortest, so that no length tells who plays."""
    if clip.duration_ms <= length_ms:
        return media_response(request, clip.video, "video/mp4")
    from recordings.video.shortening import write_beginning

    # The copy is made for each request and has no name, so a withdrawal has no further file to erase.
    beginning = TemporaryFile()  # noqa: SIM115 (the response closes it)
    try:
        with clip.video.open("rb") as whole:
            write_beginning(cast(BinaryIO, whole), beginning, length_ms)
    except FileNotFoundError:
        beginning.close()
        raise Http404 from None
    copy = File(beginning, "clip.mp4")
    copy.size = beginning.tell()
    copy.seek(0)
    # An open-ended range is sent whole, since each further request would make the copy again.
    return file_response(request, copy, "video/mp4", max_body=sys.maxsize)
