"""Responses that a browser saves as files."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from judging.models import Study


def attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": content_disposition_header(True, name) or ""}


def csv_download(chunks: Iterator[bytes], name: str) -> StreamingHttpResponse:
    return StreamingHttpResponse(chunks, content_type="text/csv; charset=utf-8", headers=attachment(name))


def table_download(
    study: Study, name: str, columns: list[str], rows: Iterable[Any], *, for_spreadsheet: bool
) -> StreamingHttpResponse:
    """One of a study's tables as a CSV file. That of a simulated study or a pilot has a column that says so."""
    # Imported here so that a web process starts without pandas.
    import pandas as pd

    from judging.formats.tables.csv_writer import csv_chunks

    table = pd.DataFrame(rows, columns=columns).convert_dtypes()
    marked = table.assign(simulated="yes") if study.simulated else table
    marked = marked.assign(pilot="yes") if study.is_pilot else marked
    return csv_download(csv_chunks(marked, for_spreadsheet=for_spreadsheet), f"{study.slug}-{name}.csv")
