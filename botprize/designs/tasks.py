"""The worker's jobs for studies whose clips are too large for a page to wait on."""

from collections.abc import Callable
from tempfile import TemporaryFile

from botprize.base.progress import Progress
from botprize.designs import copying, pilots
from botprize.designs.describing import describe
from botprize.designs.files import exporting
from judging.downloads import attachment
from judging.models import Study
from recordings.jobs import file_requests
from recordings.jobs.job_queue import Lease
from recordings.models import FileRequest


def write_design(lease: Lease, progress: Progress) -> None:
    study = file_requests.study_of(file_requests.begin(lease)[0])
    with TemporaryFile() as archive:
        exporting.write_zip(describe(study), archive, progress)
        file_requests.deliver(
            lease, archive, {"Content-Type": "application/zip"} | attachment(f"{study.slug}-design.zip")
        )


def copy_study(lease: Lease, progress: Progress) -> None:
    _make(copying.copy_study, lease, progress)


def start_pilot(lease: Lease, progress: Progress) -> None:
    _make(pilots.start_pilot, lease, progress)


def _make(make: Callable[..., Study], lease: Lease, progress: Progress) -> None:
    file_request, by = file_requests.begin(lease)
    if "made" in file_request.details:
        # An earlier try stored the study, and was stopped before it could mark the job as done.
        return

    def hand_over(made: Study) -> None:
        lease.renew()
        FileRequest.objects.filter(pk=file_request.pk).update(study=made, details={"made": True})

    make(file_requests.study_of(file_request), **file_request.details, by=by, progress=progress, on_made=hand_over)
