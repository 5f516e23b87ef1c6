"""What the worker does for each kind of job in `job_kinds`."""

from io import BytesIO

from analysis import downloads
from botprize.base.progress import Progress
from recordings.jobs import file_requests
from recordings.jobs.job_queue import Lease


def report(lease: Lease, progress: Progress) -> None:
    file_request, by = file_requests.begin(lease)
    steps: list[str] = []

    def step(stage: str, fraction: float | None = None) -> None:
        # The options decide how many steps there are, so each fills a share of what is left.
        steps.append(stage)
        progress(stage, 1 - 0.7 ** len(steps) if fraction is None else fraction)

    step("Reading the judgements")
    asked = {name: value for name, value in file_request.details.items() if name != file_requests.FURTHER_STUDIES}
    content, headers = downloads.report_file(file_requests.studies_of(file_request), by=by, progress=step, **asked)
    file_requests.deliver(lease, BytesIO(content), headers)
