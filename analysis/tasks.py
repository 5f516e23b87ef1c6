"""What the worker does for this app."""

from io import BytesIO

from analysis import downloads
from recordings.domain import orders
from recordings.domain.jobs import Lease
from recordings.models import Job
from recordings.speech.progress import Progress
from recordings.tasks import TASKS


def report(lease: Lease, progress: Progress) -> None:
    order, by = orders.begin(lease)
    steps: list[str] = []

    def step(stage: str) -> None:
        # The options decide how many steps there are, so each fills a share of what is left.
        steps.append(stage)
        progress(stage, 1 - 0.7 ** len(steps))

    step("Reading the judgements")
    content, headers = downloads.report_file(orders.study_of(order), by=by, progress=step, **order.details)
    orders.deliver(lease, BytesIO(content), headers)


TASKS[Job.Kind.REPORT] = report
