"""Responses that a browser saves as files."""

from collections.abc import Iterator

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header


def attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": content_disposition_header(True, name) or ""}


def csv_download(chunks: Iterator[bytes], name: str) -> StreamingHttpResponse:
    return StreamingHttpResponse(chunks, content_type="text/csv; charset=utf-8", headers=attachment(name))
