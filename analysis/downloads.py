"""Results as HTTP responses, the same for the admin and the API."""

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from analysis.domain import results
from judging.domain.actors import Actor
from judging.models import Study


def csv_response(study: Study, *, by: Actor, for_spreadsheet: bool) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        results.study_csv(study, by=by, for_spreadsheet=for_spreadsheet),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, f"{study.slug}-judgements.csv")},
    )
